//! Updates the findings that cite or refer to a file which is being renamed.

use std::path::Path;

use findings_syntax::{Citation, Finding};
use findings_text::{Edit, paths};
use findings_workspace::{Change, Moving, PathMatch, Resolution, Workspace, history};

pub(super) fn follow(ws: &Workspace, renames: &[(&Path, &Path)]) -> Change {
    let moving =
        Moving::new(ws, renames.iter().map(|&(from, to)| (from.into(), to.into())).collect());
    let new_name = |old: &str| {
        paths::name_under(ws.root(), &moving.new_path(&ws.path_of(old))).filter(|new| new != old)
    };
    ws.referrers().iter().fold(Change::default(), |change, file| {
        let mut all = moving.edits_of(file);
        let cited = file.passages().flat_map(|(_, finding)| edits(ws, finding, &new_name));
        let cited =
            Vec::from_iter(cited.filter(|it| all.iter().all(|own| !own.span.meets(it.span))));
        all.extend(cited);
        change.edit(&file.path, file.text(), all)
    })
}

fn edits(
    ws: &Workspace,
    finding: &Finding,
    new_name: &dyn Fn(&str) -> Option<String>,
) -> Vec<Edit> {
    // A link to a commit stays right: the file keeps its old name there.
    let may_move = |citation: &&Citation| citation.path.is_some() && citation.commit().is_none();
    let cited = finding.citations.iter().filter(may_move).filter_map(|citation| {
        let old = match ws.resolve_at(citation, None) {
            Resolution::Found(located) => located.file.name.clone(),
            Resolution::Opaque { name, .. } => name,
            _ => return None,
        };
        let edit = history::repath(ws, citation, &old, &new_name(&old)?)?;
        Some(finding.respell(citation, edit.span, &edit.text))
    });
    let proofs = finding.poc_paths.iter().filter_map(|path| match ws.find_path(&path.value) {
        PathMatch::One(old) => Some(Edit::replace(path.span, new_name(&old)?)),
        _ => None,
    });
    // A proof's path may be a citation too.
    let mut edits: Vec<Edit> = proofs.chain(cited).collect();
    edits.sort_by_key(|edit| edit.span.end);
    edits.dedup_by(|next, kept| next.span.meets(kept.span));
    edits
}

#[cfg(test)]
mod tests {
    use findings_text::Edit;
    use findings_workspace::testing::Fixture;

    const FILES: &str =
        "--- app/foundry.toml\n--- app/src/Vault.sol\none\n--- app/test/A.t.sol\n--- findings/a.md
---
context:
  - app/src/Vault.sol:1
---
src/Vault.sol#L1, `Vault.sol`, https://github.com/o/r/blob/abc1234/src/Vault.sol
## Proof of Concept
@app/test/A.t.sol
";

    fn after(from: &str, to: &str) -> String {
        let fixture = Fixture::new(FILES);
        let mut snapshot = fixture.snapshot.clone();
        snapshot.simulate(&crate::renamed(
            &fixture.workspace(),
            &[(&fixture.path(from), &fixture.path(to))],
        ));
        snapshot.workspace().file("findings/a.md").unwrap().text.to_string()
    }

    #[test]
    fn each_path_stays_as_short_as_it_was() {
        let text = after("app/src/Vault.sol", "app/src/core/Pool.sol");
        assert!(text.contains("- app/src/core/Pool.sol:1\n---\nsrc/core/Pool.sol#L1, `Pool.sol`, https://github.com/o/r/blob/abc1234/src/Vault.sol\n"), "{text}");
    }

    #[test]
    fn a_folder_takes_its_files_along() {
        let text = after("app", "@v2");
        assert!(
            text.contains("@v2/src/Vault.sol:1\"\n---\n@v2/src/Vault.sol#L1, `Vault.sol`")
                && text.ends_with("@@v2/test/A.t.sol\n"),
            "{text}"
        );
    }

    #[test]
    fn a_name_with_a_comma_is_quoted_in_a_flow_list() {
        let fixture = findings_workspace::testing::Fixture::new(
            "--- src/A.sol\n--- findings/a.md\n---\ncontext: [src/A.sol:1, src/B.sol]\n---",
        );
        let (old, new) = (fixture.path("src/A.sol"), fixture.path("src/A,2.sol"));
        let change = crate::renamed(&fixture.workspace(), &[(&old, &new)]);
        let [findings_workspace::Step::Edit { text, edits, .. }] = &change.steps[..] else {
            panic!("{change:?}")
        };
        assert!(Edit::apply(text, edits).contains("context: [\"src/A,2.sol:1\", src/B.sol]"));
    }
}
