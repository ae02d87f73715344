//! Finds the part of a file that quoted lines are from: the run with the most code that stands
//! there in the same order.

use std::ops::Range;

use findings_workspace::Code;

use super::lines::QuotedLine;

/// The most places of one line that are tried, and how many earlier matches each may follow.
const MOST_PLACES: usize = 24;
const LOOK_BACK: usize = 160;

/// A quoted line that is in the file as it is.
#[derive(Clone)]
pub(super) struct Anchor {
    pub line: usize,
    pub tokens: Range<usize>,
}

#[derive(Default)]
pub(super) struct Chain {
    pub anchors: Vec<Anchor>,
    pub score: usize,
}

/// The best chain of those of `lines` that are `among`. `favoured` are tokens that the finding
/// cites, which settle a tie between copies.
pub(super) fn best_chain(
    lines: &[QuotedLine],
    among: Range<usize>,
    code: &Code,
    favoured: &[Range<usize>],
) -> Chain {
    // Each match, the score of the best chain that ends with it, and the match before it there.
    let mut links: Vec<(Anchor, usize, Option<usize>)> = Vec::new();
    for line in among.filter(|line| lines[*line].weight > 0) {
        let earlier = links.len();
        for tokens in code.find(&lines[line].ids, 0..code.ids.len()).take(MOST_PLACES) {
            let before = (earlier.saturating_sub(LOOK_BACK)..earlier)
                .filter(|at| links[*at].0.tokens.end <= tokens.start);
            let best = before
                .map(|at| {
                    (
                        links[at].1.saturating_sub(gap_cost(tokens.start - links[at].0.tokens.end)),
                        at,
                    )
                })
                .max()
                .filter(|(score, _)| *score > 0);
            let favour = usize::from(favoured.iter().any(|cited| cited.contains(&tokens.start)));
            let score = lines[line].weight + favour + best.map_or(0, |(score, _)| score);
            links.push((Anchor { line, tokens }, score, best.map(|(_, at)| at)));
        }
    }
    let last = (0..links.len()).rev().max_by_key(|at| links[*at].1);
    let mut anchors: Vec<Anchor> =
        std::iter::successors(last, |at| links[*at].2).map(|at| links[at].0.clone()).collect();
    anchors.reverse();
    Chain { anchors, score: last.map_or(0, |at| links[at].1) }
}

/// What it costs to leave out that many tokens between two lines.
fn gap_cost(skipped: usize) -> usize {
    if skipped == 0 { 0 } else { (2 + skipped / 16).min(40) }
}
