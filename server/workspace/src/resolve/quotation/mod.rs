//! Finds where the code blocks of a finding are from, and where they differ from the source.
//!
//! A line is said to differ only when the lines around it show where it is from. A block that is
//! like nothing in the code is a PoC, a formula or another protocol's, and is left alone.

mod chain;
mod compare;
mod lines;

use std::ops::Range;
use std::sync::Arc;

use findings_syntax::solidity::TokenKind;
use findings_syntax::{Fence, Finding, Lines, Role, Span};

use self::chain::{Anchor, Chain, best_chain};
use self::compare::{Change, likeness, spelling};
use self::lines::{QuotedLine, quoted_lines};
use super::stance::{Wording, describes_code};
use crate::symbols::code::Code;
use crate::{Located, Pin, Workspace, paths};

/// Blocks with these tags hold output or data. Any other tag may stand over Solidity.
const NOT_CODE: [&str; 14] = [
    "bash",
    "sh",
    "zsh",
    "shell",
    "console",
    "terminal",
    "powershell",
    "log",
    "json",
    "toml",
    "yaml",
    "math",
    "latex",
    "mermaid",
];
/// The most places that one block is taken to be from.
const MOST_PIECES: usize = 8;
/// The least code, in bytes, that shows where a piece is from.
const LIGHTEST_PIECE: usize = 20;
/// The most tokens of the source, and the most lines of a block, that are searched for a likeness.
const WIDEST_WINDOW: usize = 600;
const MOST_COMPARED: usize = 24;

/// A run of lines in a code block that are from one stretch of one file.
#[derive(Clone, Debug)]
pub struct Quotation {
    /// The code block.
    pub fence: Span,
    pub source: Located,
    pub differences: Vec<Difference>,
}

#[derive(Clone, Debug)]
pub struct Difference {
    /// The code of the quoted line.
    pub span: Span,
    /// Where the source has it, or would.
    pub lines: Lines,
    /// What the source has instead; `None` if it has nothing there.
    pub code: Option<String>,
    /// Whether the quote is nearly surely wrong, and not edited to make a point.
    pub is_sure: bool,
}

/// A file that blocks may be from.
#[derive(Clone)]
struct Candidate {
    located: Located,
    code: Arc<Code>,
    /// The tokens of each range that the finding cites in it.
    cited: Vec<Range<usize>>,
}

struct Piece {
    candidate: Candidate,
    anchors: Vec<Anchor>,
}

impl Workspace<'_> {
    /// What the code blocks of `finding` quote. Of a recommendation, only what a diff removes counts.
    pub fn quotations(&self, finding: &Finding) -> Vec<Quotation> {
        let is_quoting = |fence: &&Fence| {
            let is_patch = fence.language == "diff"
                && finding.role_at(fence.span.start) == Some(Role::Recommendation);
            fence.closed
                && !NOT_CODE.contains(&fence.language.as_str())
                && (is_patch || describes_code(finding, fence.span.start))
        };
        let fences: Vec<&Fence> = finding.fences.iter().filter(is_quoting).collect();
        if fences.is_empty() || !self.listing().has_solidity() {
            return Vec::new();
        }
        let files = self.cited_files(finding);
        let commit = self.commit_read_for(finding, &files);
        let ranges: Vec<Located> =
            self.cited_lines(finding).map(|(_, located)| located).take(64).collect();
        let cited: Vec<Candidate> =
            files.into_iter().filter_map(|located| self.candidate(located, &ranges)).collect();
        fences
            .into_iter()
            .flat_map(|fence| self.quotations_in(finding, fence, &cited, commit.as_deref()))
            .collect()
    }

    fn quotations_in(
        &self,
        finding: &Finding,
        fence: &Fence,
        cited: &[Candidate],
        commit: Option<&str>,
    ) -> Vec<Quotation> {
        let lines = quoted_lines(finding, fence);
        let mut pieces = find_pieces(&lines, cited);
        let mut is_settled = settled(&lines, &pieces);
        if lines.iter().zip(&is_settled).any(|(line, is_settled)| line.weight > 0 && !is_settled) {
            // Code that is right for the working copy is no mistake, though a commit is pinned.
            let versions = commit.map(Some).into_iter().chain([None]);
            let others = versions.flat_map(|revision| {
                let pin =
                    revision.map_or(Pin::None, |commit| Pin::Read { commit: commit.to_owned() });
                let names = self.files_with(lines.iter().map(|line| line.ids.as_slice()), revision);
                names.into_iter().filter_map(move |name| {
                    Some(Located {
                        file: self.version_of(&name, revision)?,
                        lines: None,
                        pin: pin.clone(),
                        certain: true,
                    })
                })
            });
            let others = others.filter(|other| {
                cited.iter().all(|candidate| candidate.located.file.text != other.file.text)
            });
            let all: Vec<Candidate> = cited
                .iter()
                .cloned()
                .chain(others.filter_map(|located| self.candidate(located, &[])))
                .collect();
            pieces = find_pieces(&lines, &all);
            is_settled = settled(&lines, &pieces);
        }
        let block = Block { finding, fence, lines: &lines };
        if pieces.is_empty() {
            return block.quotation_of_cited(cited).into_iter().collect();
        }
        pieces.iter().map(|piece| block.quotation(piece, &mut is_settled)).collect()
    }

    fn candidate(&self, located: Located, ranges: &[Located]) -> Option<Candidate> {
        let code = self
            .code(&located.file.name, located.pin.commit())
            .filter(|code| paths::is_solidity(&code.file.name))?;
        let own = ranges.iter().filter(|range| Arc::ptr_eq(&range.file, &located.file));
        let cited = own.filter_map(|range| Some(code.tokens_on(range.lines?))).collect();
        Some(Candidate { located, code, cited })
    }
}

/// The best chain among all the lines, then the best among those that it leaves, and so on.
fn find_pieces(lines: &[QuotedLine], candidates: &[Candidate]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut pending: Vec<_> = std::iter::once(0..lines.len()).collect();
    while let Some(among) = pending.pop().filter(|_| pieces.len() < MOST_PIECES) {
        let chains = candidates.iter().map(|candidate| {
            (best_chain(lines, among.clone(), &candidate.code, &candidate.cited), candidate)
        });
        let best = chains.min_by_key(|(chain, _)| std::cmp::Reverse(chain.score));
        let Some((Chain { anchors, .. }, candidate)) =
            best.filter(|(chain, _)| chain.score >= LIGHTEST_PIECE)
        else {
            continue;
        };
        // One line between two that match is no piece of its own, even if it stands elsewhere.
        let between = anchors.windows(2).map(|pair| pair[0].line + 1..pair[1].line);
        pending.extend(
            between
                .filter(|gap| gap.len() > 1 || gap.clone().any(|line| lines[line].follows_a_gap)),
        );
        pending
            .extend([among.start..anchors[0].line, anchors[anchors.len() - 1].line + 1..among.end]);
        pieces.push(Piece { candidate: candidate.clone(), anchors });
    }
    pieces
}

fn settled(lines: &[QuotedLine], pieces: &[Piece]) -> Vec<bool> {
    let mut is_settled = vec![false; lines.len()];
    pieces
        .iter()
        .flat_map(|piece| &piece.anchors)
        .for_each(|anchor| is_settled[anchor.line] = true);
    is_settled
}

struct Block<'a> {
    finding: &'a Finding,
    fence: &'a Fence,
    lines: &'a [QuotedLine],
}

impl Block<'_> {
    /// Compares the lines between the anchors of `piece`, and those at its ends, with the source.
    fn quotation(&self, piece: &Piece, is_settled: &mut [bool]) -> Quotation {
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
        // At the ends nothing closes the search in, so it stops at the first line with no source.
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
        for line in last.line + 1..self.lines.len() {
            let window = extent.end..code.ids.len().min(extent.end + reach(line));
            let is_next = !is_settled[line] && !self.lines[line].follows_a_gap;
            let Some(tokens) =
                is_next.then(|| self.place(line, code, window, &mut differences)).flatten()
            else {
                break;
            };
            (extent.end, is_settled[line]) = (tokens.end, true);
        }
        // Much that differs is another version of the code, or the author's own.
        let is_own_code = differences.len() > anchors.len().max(1) || differences.len() > 6;
        self.finish(&piece.candidate, extent, differences, is_own_code)
    }

    /// A block with no line that matches may still be a short quote of the cited lines.
    fn quotation_of_cited(&self, cited: &[Candidate]) -> Option<Quotation> {
        let mut telling = (0..self.lines.len()).filter(|line| self.lines[*line].weight > 0);
        let line = telling
            .next()
            .filter(|line| telling.next().is_none() && self.lines[*line].ids.len() >= 5)?;
        let ranges = cited.iter().flat_map(|candidate| {
            candidate.cited.iter().map(move |range| (candidate, range.clone()))
        });
        let scored = ranges.filter(|(_, range)| range.len() <= WIDEST_WINDOW).filter_map(
            |(candidate, range)| {
                Some((likeness(&self.lines[line], &candidate.code, range)?, candidate))
            },
        );
        let (best, candidate) = scored
            .max_by_key(|(likeness, _)| likeness.percent)
            .filter(|(likeness, _)| likeness.percent >= 75)?;
        let mut differences = Vec::new();
        let extent = self.place(line, &candidate.code, best.tokens, &mut differences)?;
        Some(self.finish(candidate, extent, differences, false))
    }

    /// The tokens `within` that a line was made from. If they differ from it, that is noted.
    fn place(
        &self,
        line: usize,
        code: &Code,
        within: Range<usize>,
        differences: &mut Vec<Difference>,
    ) -> Option<Range<usize>> {
        let quoted = &self.lines[line];
        if let Some(tokens) = code.find(&quoted.ids, within.clone()).next() {
            return Some(tokens);
        }
        if quoted.ids.len() < 3 || differences.len() >= MOST_COMPARED {
            return None;
        }
        let found = likeness(quoted, code, within.clone())?;
        let fills_the_gap = found.tokens == within;
        if found.change == Change::Gloss {
            return (found.percent >= 40).then_some(found.tokens);
        }
        if found.percent < if fills_the_gap { 50 } else { 65 } {
            return None;
        }
        let (lines, source) =
            (code.lines_of(found.tokens.clone()), spelling(code, found.tokens.clone()));
        let is_sure = found.change == Change::Altered || fills_the_gap;
        differences.push(Difference { span: quoted.span, lines, code: Some(source), is_sure });
        Some(found.tokens)
    }

    /// A statement between two lines that match, where the source has another or none.
    fn stray(&self, line: usize, code: &Code, between: Range<usize>) -> Option<Difference> {
        let (quoted, text) = (&self.lines[line], self.finding.slice(self.lines[line].span));
        let is_statement = quoted.weight > 0
            && text.ends_with(';')
            && !quoted
                .kinds
                .windows(3)
                .any(|run| run.iter().all(|kind| *kind == TokenKind::Identifier));
        let is_probe = text.starts_with("console") || text.starts_with("emit log");
        let lines = code.lines_of(if between.is_empty() {
            between.start - 1..between.start
        } else {
            between.clone()
        });
        let is_alone =
            !quoted.follows_a_gap && !self.lines[line + 1].follows_a_gap && lines.count() == 1;
        let source = (!between.is_empty()).then(|| spelling(code, between));
        (is_statement && !is_probe && is_alone).then_some(Difference {
            span: quoted.span,
            lines,
            code: source,
            is_sure: true,
        })
    }

    /// Drops the differences that the author made on purpose.
    fn finish(
        &self,
        candidate: &Candidate,
        extent: Range<usize>,
        mut differences: Vec<Difference>,
        is_own_code: bool,
    ) -> Quotation {
        if !differences.is_empty() {
            let is_patch = !describes_code(self.finding, self.fence.span.start);
            let lead = Wording::leading_to(self.finding, self.fence.span);
            let is_offered = !is_patch && (lead.offers_code() || is_own_code);
            differences.retain(|difference| {
                let line = self.lines.iter().find(|line| line.span == difference.span);
                !is_offered
                    && line.is_some_and(|line| {
                        if is_patch {
                            line.is_removed
                        } else {
                            !Wording::of(self.finding.slice(line.remark)).marks_an_edit()
                        }
                    })
            });
            differences.sort_by_key(|difference| difference.span);
        }
        let source =
            Located { lines: Some(candidate.code.lines_of(extent)), ..candidate.located.clone() };
        Quotation { fence: self.fence.span, source, differences }
    }
}
