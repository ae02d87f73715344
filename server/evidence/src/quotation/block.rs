//! Compares the lines of a block that did not match with the source around those that did.

use std::cell::OnceCell;
use std::ops::Range;

use findings_syntax::{Fence, Finding};
use findings_text::Lines;
use findings_workspace::{Code, Workspace};

use super::compare::{Alteration, likeness, spelling};
use super::lines::QuotedLine;
use super::operator::with_other_operator;
use super::{Piece, Quotation, SourceCandidate};
use crate::Subject;
use crate::stance::{Mismatch, Stance};

/// The most tokens of the source, and the most lines of a block, that are searched for a likeness.
const WIDEST_WINDOW: usize = 600;
const MOST_COMPARED: usize = 24;

/// A difference that may yet turn out to be on purpose.
pub(super) struct Suspect {
    pub line: usize,
    pub mismatch: Mismatch,
    /// Where the source has the line, or would; and what it has instead.
    pub lines: Lines,
    pub code: Option<String>,
}

pub(super) struct Snippet<'a> {
    pub ws: &'a Workspace<'a>,
    pub finding: &'a Finding,
    pub fence: &'a Fence,
    pub lines: &'a [QuotedLine],
    pub stance: OnceCell<Stance>,
}

impl Snippet<'_> {
    /// Compares the lines between the anchors of `piece`, and those at its ends, with the source.
    pub fn quotation(&self, piece: &Piece, is_settled: &mut [bool]) -> Quotation {
        let (code, anchors) = (&*piece.candidate.code, &piece.anchors);
        let (first, last) = (&anchors[0], &anchors[anchors.len() - 1]);
        let reach = |line: usize| 2 * self.lines[line].ids.len() + 16;
        let (mut differences, mut extent) = (Vec::new(), first.tokens.start..last.tokens.end);
        for pair in anchors.windows(2) {
            let (mut from, to) = (pair[0].tokens.end, pair[1].tokens.start);
            for line in (pair[0].line + 1..pair[1].line).filter(|line| !is_settled[*line]) {
                let windows = [
                    from..to.min(from + WIDEST_WINDOW),
                    to.saturating_sub(WIDEST_WINDOW).max(from)..to,
                ];
                let windows = &windows[..if to - from > WIDEST_WINDOW { 2 } else { 1 }];
                match windows
                    .iter()
                    .find_map(|window| self.place(line, code, window.clone(), &mut differences))
                {
                    Some(tokens) => {
                        from = if self.lines[line].weight > 0 || tokens.start == from {
                            tokens.end
                        } else {
                            from
                        }
                    }
                    None if pair[1].line - pair[0].line == 2 => {
                        differences.extend(self.stray(line, code, from..to))
                    }
                    None => {}
                }
            }
        }
        // Outside the matched lines the search has no bound, so it stops at the first that fails.
        for line in (0..first.line).rev() {
            let window = extent.start.saturating_sub(reach(line))..extent.start;
            let is_next = !is_settled[line] && !self.lines[line + 1].follows_a_gap;
            let Some(tokens) =
                is_next.then(|| self.place(line, code, window, &mut differences)).flatten()
            else {
                break;
            };
            (extent.start, is_settled[line]) = (tokens.start, true);
        }
        for (line, is_settled) in is_settled.iter_mut().enumerate().skip(last.line + 1) {
            let window = extent.end..code.ids.len().min(extent.end + reach(line));
            let is_next = !*is_settled && !self.lines[line].follows_a_gap;
            let Some(tokens) =
                is_next.then(|| self.place(line, code, window, &mut differences)).flatten()
            else {
                break;
            };
            (extent.end, *is_settled) = (tokens.end, true);
        }
        let matched = anchors.iter().map(|anchor| self.lines[anchor.line].span).collect();
        self.finish(&piece.candidate, extent, differences, matched)
    }

    /// A block with too little code to be placed by it may still be one line of the source, or a
    /// misquote of the cited lines.
    pub fn short_quotation(
        &self,
        cited: &[SourceCandidate],
        subject: &Subject,
    ) -> Option<Quotation> {
        let mut telling = (0..self.lines.len()).filter(|line| self.lines[*line].weight > 0);
        let (Some(line), None) = (telling.next(), telling.next()) else { return None };
        let quoted = &self.lines[line];
        let exact = cited.iter().find_map(|candidate| {
            let places = candidate.code.find(&quoted.ids, 0..candidate.code.ids.len());
            let is_cited =
                |place: &Range<usize>| candidate.cited.iter().any(|it| it.contains(&place.start));
            Some((candidate, places.take(MOST_COMPARED).min_by_key(|place| !is_cited(place))?))
        });
        if let Some((candidate, tokens)) = exact {
            return Some(self.finish(candidate, tokens, Vec::new(), vec![quoted.span]));
        }
        if let Some((located, code, tokens)) =
            with_other_operator(self.ws, self.finding, quoted, subject)
        {
            let (lines, source) = (code.lines_of(tokens.clone()), spelling(&code, tokens.clone()));
            let slip = Suspect { line, mismatch: Mismatch::Slip, lines, code: Some(source) };
            let candidate = SourceCandidate { located, code, cited: Vec::new() };
            return Some(self.finish(&candidate, tokens, vec![slip], Vec::new()));
        }
        if quoted.ids.len() < 5 {
            return None;
        }
        let ranges = cited.iter().flat_map(|candidate| {
            candidate.cited.iter().map(move |range| (candidate, range.clone()))
        });
        let scored = ranges.filter(|(_, range)| range.len() <= WIDEST_WINDOW).filter_map(
            |(candidate, range)| {
                Some((
                    likeness(self.finding, &self.lines[line], &candidate.code, range)?,
                    candidate,
                ))
            },
        );
        let (best, candidate) = scored
            .max_by_key(|(likeness, _)| likeness.percent)
            .filter(|(likeness, _)| likeness.percent >= 75)?;
        let mut differences = Vec::new();
        let extent = self.place(line, &candidate.code, best.tokens, &mut differences)?;
        Some(self.finish(candidate, extent, differences, Vec::new()))
    }

    /// The tokens `within` that a line was made from. If they differ from it, that is noted.
    fn place(
        &self,
        line: usize,
        code: &Code,
        within: Range<usize>,
        differences: &mut Vec<Suspect>,
    ) -> Option<Range<usize>> {
        let quoted = &self.lines[line];
        if let Some(tokens) = code.find(&quoted.ids, within.clone()).next() {
            return Some(tokens);
        }
        if quoted.ids.len() < 3 || differences.len() >= MOST_COMPARED {
            return None;
        }
        let found = likeness(self.finding, quoted, code, within.clone())?;
        let fills_the_gap = found.tokens == within;
        if found.change == Alteration::Gloss {
            return (found.percent >= 40).then_some(found.tokens);
        }
        let is_like = if fills_the_gap {
            found.percent >= 50
        } else {
            found.percent >= 65 && found.shares_names
        };
        if !is_like {
            return None;
        }
        let (lines, source) =
            (code.lines_of(found.tokens.clone()), spelling(code, found.tokens.clone()));
        let mismatch = match found.change {
            Alteration::Operator => Mismatch::Slip,
            change => Mismatch::other_if(
                change > Alteration::Shortened
                    || (change == Alteration::Shortened && fills_the_gap),
            ),
        };
        differences.push(Suspect { line, mismatch, lines, code: Some(source) });
        Some(found.tokens)
    }

    /// Reports a quoted statement that lies between two matching lines and is not in the source.
    fn stray(&self, line: usize, code: &Code, between: Range<usize>) -> Option<Suspect> {
        let (quoted, text) = (&self.lines[line], self.finding.slice(self.lines[line].span));
        let is_statement = quoted.is_statement && !text.ends_with(['{', ':']);
        let lines = code.lines_of(if between.is_empty() {
            between.start - 1..between.start
        } else {
            between.clone()
        });
        let is_alone =
            !quoted.follows_a_gap && !self.lines[line + 1].follows_a_gap && lines.count() == 1;
        let source = (!between.is_empty()).then(|| spelling(code, between));
        (is_statement && is_alone).then_some(Suspect {
            line,
            mismatch: Mismatch::Other,
            lines,
            code: source,
        })
    }
}
