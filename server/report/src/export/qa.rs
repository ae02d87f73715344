//! The one report in which a platform takes all of an entrant's findings below Medium.

use findings_syntax::{Severity, slug};
use findings_text::markdown::inline;
use findings_workspace::Filed;

use super::platform::{Input, Submission, leftovers, parts_with_places};
use crate::markdown;
use crate::record::{Peer, Peers, Record};

const TITLE: &str = "QA report";

/// Whether the finding is one that goes into a QA report.
pub fn is_below_medium((_, finding): &Filed) -> bool {
    finding.severity().is_some_and(|it| it >= Severity::Low)
}

/// `L-01`, `L-02`, `I-01` and so on, for `findings` that are sorted by severity.
pub(super) fn numbers(findings: &[Filed]) -> Vec<String> {
    let numbered = |same: &[Filed]| {
        let letter = &Severity::name_of(same[0].1.severity())[..1];
        Vec::from_iter((1..=same.len()).map(|number| format!("{letter}-{number:02}")))
    };
    findings.chunk_by(|a, b| a.1.severity() == b.1.severity()).flat_map(numbered).collect()
}

/// A platform makes anchors in its own way, so a reference is only the number.
pub(super) fn peers(findings: &[Filed]) -> Peers {
    let mut peers = Peers::default();
    for (&filed, name) in findings.iter().zip(numbers(findings)) {
        peers.add(filed, Peer { name, anchor: None });
    }
    peers
}

pub(super) fn write(records: &mut [Record], numbers: &[String]) -> Submission {
    let rows = records
        .iter()
        .zip(numbers)
        .map(|(it, number)| format!("\n| {number} | {} |", inline(&it.title)));
    let mut pieces = vec![format!("| ID | Title |\n|---|---|{}", String::from_iter(rows))];
    for (record, number) in records.iter_mut().zip(numbers) {
        let mut parts = parts_with_places(record);
        let mut bodies = Vec::from_iter(parts.iter_mut().map(|part| &mut part.body));
        let footnotes = markdown::make_self_contained(&mut bodies, &slug(number));
        let text = markdown::blocks(parts.iter().map(|part| part.written(3)).chain([footnotes]));
        record.notes.extend(leftovers(&text));
        pieces.extend([markdown::heading(2, &format!("[{number}] {}", record.title)), text]);
    }
    let body = markdown::blocks(pieces);
    Submission {
        text: format!("# {TITLE}\n\n{body}\n"),
        inputs: vec![
            Input::new("title", "Title", TITLE.to_owned()),
            Input::new("body", "Body", body),
        ],
    }
}
