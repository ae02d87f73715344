//! Keeps citations true while the code moves: says where it went, re-anchors, and follows renames.

mod rename;

use std::path::Path;

use findings_syntax::key;
use findings_text::markdown;
use findings_workspace::{
    Anchoring, Change, Drift as Became, DriftRow, Reanchored, Workspace, history, is_place,
    short_commit,
};

use crate::{Action, At, Feature, Hover};

pub(crate) struct Drift;

impl Feature for Drift {
    fn hover(&self, at: &At) -> Option<Hover> {
        let (_, finding) = at.passage()?;
        let citation = finding.citation_at(at.offset())?;
        let before =
            at.ws.resolve(finding, citation).located().filter(|located| {
                located.pin.commit().is_some() && located.valid_lines().is_some()
            })?;
        let row = DriftRow { citation, after: history::trace(at.ws, &before, None), before };
        let since = short_commit(row.before.pin.commit()?);
        let markdown = match (row.after.drift, row.place()) {
            (Became::Unchanged, _) => return None,
            (Became::Changed, Some(now)) => format!(
                "Changed since `{since}`, and now at {}:\n\n{}",
                markdown::code(&now.label()),
                markdown::fence("diff", &row.diff(at.ws))
            ),
            (_, Some(now)) => format!("Now at {}.", markdown::code(&now.label())),
            (_, None) => format!("Deleted since `{since}`."),
        };
        Some(Hover { span: citation.span, markdown })
    }

    fn actions(&self, at: &At) -> Vec<Action> {
        let Some((file, finding)) = at.passage() else { return Vec::new() };
        let line = at.text.lines_span(at.text.lines_of(at.span));
        let is_on_a_citation = finding
            .citations
            .iter()
            .any(|citation| is_place(citation) && citation.span.meets(line));
        if !is_on_a_citation
            && !finding.field(key::COMMIT).is_some_and(|field| field.span.meets(line))
        {
            return Vec::new();
        }
        let offer = |accept_changed: bool| match history::reanchor(
            at.ws,
            finding,
            Anchoring { accept_changed, ..Anchoring::default() },
        ) {
            Reanchored::Moved { edits, commit: Some(commit) } if !edits.is_empty() => {
                let caveat = if accept_changed { ", changed code included" } else { "" };
                Some(Action::refactor(
                    format!("Re-anchor this finding to {}{caveat}", short_commit(&commit)),
                    Change::editing(file, edits),
                ))
            }
            _ => None,
        };
        offer(false).or_else(|| offer(true)).into_iter().collect()
    }

    fn renamed(&self, ws: &Workspace, renames: &[(&Path, &Path)]) -> Change {
        rename::follow(ws, renames)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{action_titles, after_action, hover};

    fn files(now: &str) -> String {
        format!(
            "--- A.sol @abc1234\nuint constant FEE = 1;\n--- A.sol @HEAD\n{now}\n--- A.sol\n{now}\n--- findings/a.md\n---\ncommit: abc1234\ncontext: [A.sol:1$0]\n---\n"
        )
    }

    #[test]
    fn the_hover_says_what_became_of_the_code() {
        assert!(hover(&files("\nuint constant FEE = 1;")).ends_with("Now at `A.sol:2`."));
        assert!(
            hover(&files("uint constant FEE = 2;"))
                .ends_with("-uint constant FEE = 1;\n+uint constant FEE = 2;\n```")
        );
    }

    #[test]
    fn a_finding_is_re_anchored_unless_its_code_is_gone() {
        let after =
            after_action(&files("\nuint constant FEE = 1;"), "Re-anchor this finding to HEAD");
        assert!(
            after
                .workspace()
                .file("findings/a.md")
                .unwrap()
                .text
                .contains("commit: HEAD\ncontext: [A.sol:2]")
        );
        let offered = |now| {
            action_titles(&files(now)).into_iter().find(|title| title.starts_with("Re-anchor"))
        };
        assert!(offered("uint constant FEE = 2;").unwrap().ends_with("changed code included"));
        assert_eq!(offered(""), None);
    }
}
