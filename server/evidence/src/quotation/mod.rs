//! Finds where the code blocks of a finding are from, and where they differ from the source.
//!
//! A line is said to differ only when the lines around it show where it is from, or the block is
//! offered as the source. Any other block that is like nothing in the code may be a PoC, a formula or
//! another protocol's, and stays unchecked.

mod block;
mod chain;
mod compare;
mod intent;
mod invention;
mod lines;
mod operator;
mod statement;
mod verdict;

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use findings_code::is_source;
use findings_syntax::{Citation, Fence, Finding, LineStyle, Origin, Role, Tie};
use findings_text::{Lines, Span, WordList, word_list};
use findings_workspace::{Code, Located, Workspace, history};

use self::block::Snippet;
use self::chain::{Anchor, Chain, best_chain};
use self::invention::Unmatched;
pub(crate) use self::lines::{BlockLines, QuotedLine, block_lines};
pub(crate) use self::statement::statement_entries;
use crate::sentence::{Sentence, describes_code};
use crate::{Certainty, Subject};

static NOT_CODE: WordList = word_list!("not-code");
/// The most places that one block is taken to be from.
const MOST_PIECES: usize = 8;
/// The least code, in bytes, that shows where a piece is from.
const LIGHTEST_PIECE: usize = 20;

/// A run of lines in a code block that are from one part of one file.
#[derive(Clone, Debug)]
pub struct Quotation {
    /// The code block.
    pub fence: Span,
    pub source: Located,
    /// It is a diff, whose lines of context say nothing of what is cited.
    pub(crate) is_patch: bool,
    /// The quoted lines that the source has as they are.
    pub(crate) matched: Vec<Span>,
    differences: Vec<Misquote>,
    /// A line differs, and was taken to be changed on purpose.
    has_excused_difference: bool,
}

/// A code block, held against the source.
pub(crate) struct ComparedBlock {
    /// Its first line of code.
    span: Span,
    /// The place, among the finding's citations, of the one that says where it is from.
    pub citation: Option<usize>,
    pub quotations: Vec<Quotation>,
    unmatched: Unmatched,
    /// It has lines that are too many or too long to be compared.
    is_cut_short: bool,
}

#[derive(Clone, Debug)]
struct Misquote {
    /// The code of the quoted line.
    span: Span,
    /// Where the source has it, or would.
    lines: Lines,
    /// What the source has instead; `None` if it has nothing there.
    code: Option<String>,
    certainty: Certainty,
}

/// A file that blocks may be from.
#[derive(Clone)]
struct SourceCandidate {
    located: Located,
    code: Arc<Code>,
    /// The tokens of each range that the finding cites in it.
    cited: Vec<Range<usize>>,
}

struct Piece {
    candidate: SourceCandidate,
    anchors: Vec<Anchor>,
}

/// What the code blocks of `finding` quote. Of a recommendation, only what a diff removes counts.
pub fn quotations(ws: &Workspace, finding: &Finding) -> Vec<Quotation> {
    let blocks = compare_blocks(ws, finding, &Subject::of(ws, finding));
    blocks.into_iter().flat_map(|block| block.quotations).collect()
}

/// The statements that a recommended block adds: those that a diff marks, or else those that the cited files
/// lack.
pub(crate) fn proposed_lines(
    ws: &Workspace,
    finding: &Finding,
    fence: &Fence,
    subject: &Subject,
) -> Vec<Span> {
    let BlockLines { mut lines, added, .. } = block_lines(finding, fence, subject.language);
    if added.is_empty() {
        let cited = Vec::from_iter(subject.files.iter().filter_map(|it| ws.code_of(it)));
        lines.retain(|line| {
            cited.iter().all(|it| it.find(&line.ids, 0..it.ids.len()).next().is_none())
        });
    } else {
        lines = added.into_iter().map(|(_, line)| line).collect();
    }
    let is_header = |line: &QuotedLine| {
        finding.slice(line.span).starts_with(subject.language.basics().function_keyword)
    };
    lines.into_iter().filter(|it| it.weight > 0 && !is_header(it)).map(|it| it.span).collect()
}

pub(crate) fn compare_blocks(
    ws: &Workspace,
    finding: &Finding,
    subject: &Subject,
) -> Vec<ComparedBlock> {
    let is_quoting = |fence: &&Fence| {
        let is_patch = fence.language == "diff"
            && finding.role_at(fence.span.start) == Some(Role::Recommendation);
        fence.closed
            && !NOT_CODE.contains(&fence.language.as_str())
            && (is_patch || describes_code(finding, fence.span.start))
    };
    let fences: Vec<&Fence> = finding.fences.iter().filter(is_quoting).collect();
    if fences.is_empty() {
        return Vec::new();
    }
    let ranges: Vec<Located> =
        ws.cited_lines(finding).map(|(_, located)| located).take(64).collect();
    let in_each = subject.languages.iter().map(|language| {
        let subject = subject.in_language(*language);
        let cited =
            subject.files.iter().cloned().filter_map(|located| candidate(ws, located, &ranges));
        (Vec::from_iter(cited), subject)
    });
    let in_each = Vec::from_iter(in_each);
    let best =
        |fence: &Fence| {
            let mut tries = in_each
                .iter()
                .filter_map(|(cited, subject)| compare(ws, finding, fence, cited, subject));
            let matched = |block: &ComparedBlock| {
                block.quotations.iter().map(|it| it.matched.len()).sum::<usize>()
            };
            let first = tries.next()?;
            Some(tries.fold(
                first,
                |best, next| if matched(&next) > matched(&best) { next } else { best },
            ))
        };
    fences.into_iter().filter_map(best).collect()
}

fn compare(
    ws: &Workspace,
    finding: &Finding,
    fence: &Fence,
    cited: &[SourceCandidate],
    subject: &Subject,
) -> Option<ComparedBlock> {
    let BlockLines { lines, is_cut_short, .. } = block_lines(finding, fence, subject.language);
    let span = lines.first()?.span;
    let citation = citation_of(finding, fence);
    let beside = citation.and_then(|at| ws.resolve(finding, &finding.citations[at]).located());
    // The file beside the block counts however many others the finding cites.
    let is_new =
        |it: &Located| cited.iter().all(|other| !Arc::ptr_eq(&other.located.file, &it.file));
    let own = beside.clone().filter(is_new).and_then(|it| candidate(ws, it.clone(), &[it]));
    let mut candidates: Vec<SourceCandidate> =
        own.into_iter().chain(cited.iter().cloned()).collect();
    let mut pieces = find_pieces(&lines, &candidates);
    let mut is_settled = settled(&lines, &pieces);
    if lines.iter().zip(&is_settled).any(|(line, is_settled)| line.weight > 0 && !is_settled) {
        // Code that is right for the working copy is no mistake, though a commit is pinned.
        let versions = subject.commit.as_deref().map(Some).into_iter().chain([None]);
        let others = versions.flat_map(|revision| {
            let names = ws.files_with(
                subject.language,
                lines.iter().map(|line| line.ids.as_slice()),
                revision,
            );
            names.into_iter().filter_map(move |name| {
                Some(Located::new(history::version_of(ws, &name, revision)?, None, revision))
            })
        });
        let others: Vec<Located> = others
            .filter(|other| candidates.iter().all(|it| it.located.file.text != other.file.text))
            .collect();
        candidates.extend(others.into_iter().filter_map(|located| candidate(ws, located, &[])));
        pieces = find_pieces(&lines, &candidates);
        is_settled = settled(&lines, &pieces);
    }
    let block = Snippet { ws, finding, fence, lines: &lines, stance: OnceCell::new() };
    let quotations: Vec<Quotation> = if pieces.is_empty() {
        block.short_quotation(&candidates, subject).into_iter().collect()
    } else {
        pieces.iter().map(|piece| block.quotation(piece, &mut is_settled)).collect()
    };
    let unmatched = block.unmatched(&quotations, &candidates, beside.as_ref(), subject);
    Some(ComparedBlock { span, citation, quotations, unmatched, is_cut_short })
}

/// The citation that says where the block is from: a comment at its top, or one that stands alone or
/// ends the sentence just above it.
fn citation_of(finding: &Finding, fence: &Fence) -> Option<usize> {
    let (text, all) = (&finding.text, &finding.citations);
    let first_line = text.line_around(fence.code.start);
    let is_place = |it: &&Citation| {
        it.lines.is_some_and(|lines| lines.style != LineStyle::Gutter) || it.path.is_some()
    };
    let inside = first_line
        .select(all, |it| it.span)
        .iter()
        .rfind(is_place)
        .filter(|it| it.beside.is_empty());
    let above = || {
        let block = finding.blocks_in(Span::new(finding.span.start, fence.span.start)).last()?;
        let last =
            text.line_around(block.span.end).select(all, |it| it.span).last().filter(is_place)?;
        let end = finding.link_at(last.span.start).map_or(last.span, |link| link.span).end;
        let is_at_end =
            !finding.slice(Span::new(end, block.span.end)).contains(char::is_alphanumeric);
        // "In `Vault.sol:26-29` the payment comes first:"
        let lead = Sentence::leading_to(finding, fence.span).before;
        let is_only =
            text.span_of(lead).select(all, |it| it.span).iter().filter(is_place).eq([last]);
        let introduces = is_only
            && last.lines.is_some()
            && lead.ends_with(':')
            && lead.get(..3).is_some_and(|it| ["In ", "At ", "On "].contains(&it));
        ((is_at_end || introduces) && last.origin == Origin::Prose).then_some(last)
    };
    let citation = inside.or_else(above).filter(|it| !matches!(it.tie, Tie::After(_)))?;
    Some(all.partition_point(|it| it.span < citation.span))
}

fn candidate(ws: &Workspace, located: Located, ranges: &[Located]) -> Option<SourceCandidate> {
    let code = ws.code_of(&located).filter(|code| is_source(&code.file.name))?;
    let own = ranges.iter().filter(|range| Arc::ptr_eq(&range.file, &located.file));
    let cited = own.filter_map(|range| Some(code.tokens_on(range.lines?))).collect();
    Some(SourceCandidate { located, code, cited })
}

/// The places that a block is from: the best match of all its lines, then of the rest, and so on.
fn find_pieces(lines: &[QuotedLine], candidates: &[SourceCandidate]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut pending: Vec<_> = std::iter::once(0..lines.len()).collect();
    while let Some(among) = pending.pop()
        && pieces.len() < MOST_PIECES
    {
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
