//! Proposes which of a group of duplicates to keep.

use std::cmp::Reverse;

use findings_poc::Strength;
use findings_syntax::{Finding, Status, key};
use findings_workspace::{Filed, Workspace};

/// The index of the surest finding where all state a confidence; among equals, of one with a PoC,
/// then of the one that lacks least, and then of the broader and longer one. A live finding comes
/// before any that was withdrawn.
pub(crate) fn most_complete(ws: &Workspace, group: &[Filed]) -> usize {
    let merits = merits(ws, group);
    let rank = |&at: &usize| (&merits[at], group[at].1.span.len(), Reverse(at));
    (0..group.len()).max_by_key(rank).unwrap_or_default()
}

/// Whether nothing but length speaks for keeping one rather than the other.
pub fn are_as_good(ws: &Workspace, pair: [Filed; 2]) -> bool {
    let merits = merits(ws, &pair);
    merits[0] == merits[1]
}

pub fn is_withdrawn(finding: &Finding) -> bool {
    Status::of(finding) == Some(Status::Dismissed)
}

fn merits(ws: &Workspace, group: &[Filed]) -> Vec<impl Ord + use<>> {
    let confidence = |(_, finding): &Filed| {
        let written = finding.field_text(key::CONFIDENCE)?.trim_end_matches('%');
        written.trim().parse::<f32>().ok().map(|number| (number * 100.0) as u32)
    };
    let confidences: Option<Vec<u32>> = group.iter().map(confidence).collect();
    let merit = |(at, &(file, finding)): (usize, &Filed)| {
        let lacks: u32 =
            findings_score::quality(ws, file, finding).iter().map(|it| it.points()).sum();
        let breadth = finding.field(key::CONTEXT).map_or(0, |field| field.value.scalars().count());
        let sureness = confidences.as_ref().map(|all| all[at]);
        let has_poc = Strength::of_code(ws, file, finding).is_code();
        (!is_withdrawn(finding), sureness, has_poc, Reverse(lacks), breadth)
    };
    group.iter().enumerate().map(merit).collect()
}
