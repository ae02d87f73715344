//! The receipt in the text: its totals on each title, and what became of each name.

use findings_evidence::{Kind, Status, receipt};
use findings_text::{CommandId, Span};

use crate::{At, Feature, Invocation, Lens};

pub(crate) struct Evidence;

impl Feature for Evidence {
    fn lenses(&self, at: &At) -> Vec<Lens> {
        let titled: Vec<_> = at
            .passages()
            .filter(|(_, it)| (it.title.is_some() || !it.in_report) && !is_blank(it))
            .collect();
        at.ws.par_map(&titled, |ws, (file, finding)| {
            let (totals, span) = (receipt(ws, file, finding).totals(), finding.anchor());
            let title = if totals.is_empty() {
                "No reference to the code".to_owned()
            } else {
                format!("Evidence: {totals}")
            };
            Lens { span, title, invocation: Invocation::new(CommandId::Evidence, span) }
        })
    }
}

fn is_blank(finding: &findings_syntax::Finding) -> bool {
    finding.citations.is_empty() && finding.fences.is_empty() && finding.is_unfinished()
}

/// The names of the code in the file, in order, and whether each was found there. A wrong one has a
/// diagnostic instead.
pub fn checked_names(at: &At) -> Vec<(Span, bool)> {
    let passages: Vec<_> = at.passages().collect();
    let entries = at.ws.par_map(&passages, |ws, (file, finding)| {
        Vec::from_iter(receipt(ws, file, finding).entries())
    });
    let names = entries
        .into_iter()
        .flatten()
        .filter(|it| it.kind == Kind::Name && it.status != Status::Wrong);
    let mut names: Vec<_> = names.map(|it| (it.span, it.status == Status::Verified)).collect();
    names.retain(|(span, _)| at.text.lines_of(*span).count() == 1);
    names.sort_unstable();
    names.dedup_by(|next, first| next.0.start < first.0.end);
    names
}

#[cfg(test)]
mod tests {
    use crate::testing::ask;

    #[test]
    fn the_title_shows_the_totals() {
        let files = "--- A.sol\ncontract A {\n    function pay() external {}\n}\n--- findings/a.md\n\
                     # Anyone$0 is paid\n`pay()` is at A.sol:2, unlike A.sol:9 and `somethingElse`.";
        let titles =
            ask(files, |at| crate::lenses(at).into_iter().map(|it| it.title).collect::<Vec<_>>());
        assert!(
            titles.contains(&"Evidence: 2 verified, 1 wrong, 1 unchecked".into()),
            "{titles:?}"
        );
    }

    #[test]
    fn a_verified_name_is_told_from_an_unchecked_one() {
        let files = "--- A.sol\ncontract A {\n    function pay() external {}\n}\n--- findings/a.md\n# Anyone$0 is paid\n`pay()` is unlike `somethingElse`.";
        let names = ask(files, |at| {
            Vec::from_iter(
                super::checked_names(at).iter().map(|it| (at.text.slice(it.0).to_owned(), it.1)),
            )
        });
        assert_eq!(names, [("pay".into(), true), ("somethingElse".into(), false)]);
    }
}
