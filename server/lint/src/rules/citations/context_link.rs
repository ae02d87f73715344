//! A link pasted into `context`, where the format wants a path.

use findings_syntax::{Citation, Finding, Origin, key, yaml};
use findings_text::Edit;
use findings_workspace::history;

use crate::{Check, Context, Fix, Level, Rule, Sink};

pub(super) const LINK_IN_CONTEXT: Rule = Rule {
    id: "link-in-context",
    level: Level::Info,
    summary: "An entry of `context` is a link to one of the audit's own files.",
    why: "Other tools expect a path from the root there. The fix keeps the link's commit as the finding's `commit`.",
    bad: "--- src/Vault.sol\ncontract Vault {}\n--- findings/drain.md\n---\ncontext:\n  - https://github.com/example/harbor/blob/main/src/Vault.sol#L1\n---",
    good: "--- findings/drain.md\n---\ncontext:\n  - src/Vault.sol:1\n---",
    check: Check::Finding(link_in_context),
};

fn link_in_context(ctx: &Context, finding: &Finding, out: &mut Sink) {
    for entry in finding.field(key::CONTEXT).iter().flat_map(|field| field.value.scalars()) {
        let is_its_link = |it: &&Citation| {
            it.origin == Origin::Context && it.link.is_some() && entry.span.covers(it.span)
        };
        let Some(citation) = finding.citations.iter().find(is_its_link) else { continue };
        let Some(located) = ctx.resolve(finding, citation).located() else { continue };
        let pin = history::pin_of(ctx, finding);
        let new_pin = citation
            .commit()
            .filter(|commit| !pin.as_deref().is_some_and(|pin| is_same_commit(pin, commit)));
        // Only a link can cite a second commit.
        if new_pin.is_some() && finding.field_text(key::COMMIT).is_some() {
            continue;
        }
        let name = &located.file.name;
        let path = citation.lines.map_or(name.clone(), |lines| format!("{name}:{}", lines.value));
        let mut edits = vec![Edit::replace(entry.outer, yaml::quote_item(&path))];
        edits.extend(new_pin.map(|commit| finding.set_field(key::COMMIT, &yaml::quote(commit))));
        let title = match new_pin {
            Some(commit) => format!("Change to `{path}`, and pin the finding to {commit:.7}"),
            None => format!("Change to `{path}`"),
        };
        // A new pin changes what all the finding's other line numbers mean.
        let moves_others = new_pin.is_some()
            && finding.citations.iter().any(|it| it.lines.is_some() && it.commit().is_none());
        let fix = Fix { is_safe: located.certain && !moves_others, ..Fix::new(title, edits) };
        out.report(citation.span, format!("found a link; expected the path `{path}`")).offer(fix);
    }
}

/// Either may be abbreviated.
fn is_same_commit(a: &str, b: &str) -> bool {
    a.bytes().zip(b.bytes()).all(|(a, b)| a.eq_ignore_ascii_case(&b))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::case;

    fn files(fields: &str, marked: bool, body: &str) -> String {
        let link = "https://github.com/o/r/blob/abc1234/src/A.sol#L1-L2";
        let carets = if marked {
            format!("    {} `src/A.sol:1-2`\n", "^".repeat(link.len()))
        } else {
            String::new()
        };
        format!(
            "--- findings.toml\nrepository = \"https://github.com/o/r\"\n--- src/A.sol\n1\n2\n--- src/A.sol @abc1234\n1\n2\n\
             --- findings/a.md\n---\n{fields}context:\n  - {link}\n{carets}---\n{body}"
        )
    }

    #[test]
    fn the_links_commit_becomes_the_pin() {
        let case = case(&LINK_IN_CONTEXT, &files("", true, ""))
            .fixed("  - src/A.sol:1-2\ncommit: abc1234\n---");
        assert!(case.diagnostics()[0].1.fixes[0].is_safe);
    }

    #[test]
    fn a_pin_that_would_move_other_citations_needs_consent() {
        assert!(
            !case(&LINK_IN_CONTEXT, &files("", true, "See A.sol:2.")).diagnostics()[0].1.fixes[0]
                .is_safe
        );
    }

    #[test]
    fn a_link_stays_if_no_path_could_say_the_same() {
        case(&LINK_IN_CONTEXT, &files("commit: abc1234ffff\n", true, ""))
            .fixed("ffff\ncontext:\n  - src/A.sol:1-2\n---");
        case(&LINK_IN_CONTEXT, &files("commit: def5678\n", false, ""));
        case(
            &LINK_IN_CONTEXT,
            "---\ncontext: [https://github.com/other/repo/blob/main/B.sol]\n---",
        );
    }
}
