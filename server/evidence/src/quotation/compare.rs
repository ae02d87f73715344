//! Finds the code that a quoted line was made from, and says how the two differ. Tokens are
//! compared, so it does not matter how either is wrapped.

use std::ops::Range;

use findings_code::{Token, TokenKind};
use findings_syntax::Finding;
use findings_text::{Lines, starts_word};
use findings_workspace::Code;

use super::lines::QuotedLine;
use super::operator::is_operator;
use crate::sentence::is_actor;

/// The source that is most like a quoted line.
pub(super) struct Nearest {
    pub tokens: Range<usize>,
    /// How much of the longer of the two is in both.
    pub percent: usize,
    /// Whether most of the line's names, or all but one, are there too.
    pub shares_names: bool,
    pub change: Alteration,
}

/// The gravest comes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Alteration {
    /// Done to explain: values in place of names, no message, other brackets, or words around it.
    Gloss,
    /// A message's capitals, or an underscore.
    Slight,
    /// Some of the source is left out.
    Shortened,
    /// One operator stands for another.
    Operator,
    Altered,
}

pub(super) fn likeness(
    finding: &Finding,
    line: &QuotedLine,
    code: &Code,
    within: Range<usize>,
) -> Option<Nearest> {
    let pairs = align(line, code, within.clone());
    let (&(first_quoted, first), &(last_quoted, last)) = (pairs.first()?, pairs.last()?);
    // Unmatched tokens at the ends of the quote are compared with the rest of the source's line.
    let own_lines = code.tokens_on(code.lines_of(first..last + 1));
    let (lead, tail) = (first_quoted, line.ids.len() - 1 - last_quoted);
    let start = if lead == 0 { first } else { own_lines.start.max(within.start) };
    let end = if tail == 0 { last + 1 } else { own_lines.end.min(within.end) };
    let mut differences =
        vec![(0..lead, start..first), (last_quoted + 1..line.ids.len(), last + 1..end)];
    differences.retain(|(_, source)| !source.is_empty());
    differences
        .extend(pairs.windows(2).map(|pair| (pair[0].0 + 1..pair[1].0, pair[0].1 + 1..pair[1].1)));
    let changes = differences
        .into_iter()
        .map(|(quoted, source)| judge(finding, &line.tokens[quoted], code, source));
    let change = changes.max().unwrap_or(Alteration::Gloss);
    let shares_a_word =
        pairs.iter().any(|(_, token)| code.text_of(*token).starts_with(starts_word));
    let is_name = |token: &Token| token.kind == TokenKind::Identifier;
    let shared_names = pairs.iter().filter(|(quoted, _)| is_name(&line.tokens[*quoted])).count();
    let other_names = line.tokens.iter().filter(|token| is_name(token)).count() - shared_names;
    shares_a_word.then(|| Nearest {
        shares_names: shared_names > 0 && (other_names <= 1 || other_names < shared_names),
        tokens: start..end,
        percent: 100 * pairs.len() / line.ids.len().max(end - start),
        change,
    })
}

/// What it means that `quoted` stands where the source has the tokens `source`.
fn judge(finding: &Finding, quoted: &[Token], code: &Code, source: Range<usize>) -> Alteration {
    let ours: Vec<&str> = quoted.iter().map(|token| finding.slice(token.span)).collect();
    let theirs: Vec<&str> = source.map(|token| code.text_of(token)).collect();
    let is_string = |text: &&str| text.starts_with(['"', '\'']);
    let is_name = |text: &&str| text.starts_with(|c: char| starts_word(c) && !c.is_ascii_digit());
    let is_value =
        quoted.iter().any(|token| token.kind == TokenKind::Number) && !ours.iter().any(is_name);
    match (ours.as_slice(), theirs.as_slice()) {
        ([], _) if theirs.iter().all(|text| *text == "," || is_string(text)) => Alteration::Gloss,
        (["=", ..], [other, ..]) if is_value && other.len() == 2 && other.ends_with('=') => {
            Alteration::Altered
        }
        ([one], [_]) if is_actor(one) => Alteration::Gloss,
        _ if is_value && (theirs.iter().any(is_name) || ours[0] == "=") => Alteration::Gloss,
        _ if ours.iter().chain(&theirs).all(|text| matches!(*text, "(" | ")" | "{" | "}")) => {
            Alteration::Gloss
        }
        (["("], _) => Alteration::Gloss,
        ([one], [other]) if is_string(one) && one.eq_ignore_ascii_case(other) => Alteration::Slight,
        ([one], [other]) if one.trim_matches('_') == other.trim_matches('_') => Alteration::Slight,
        ([one], [other]) if is_operator(one) && is_operator(other) => Alteration::Operator,
        ([], _) => Alteration::Shortened,
        _ => Alteration::Altered,
    }
}

/// The pairs of a quoted token and a source token that are equal, where the fewest edits turn some
/// run of the tokens `within` into the line.
fn align(line: &QuotedLine, code: &Code, within: Range<usize>) -> Vec<(usize, usize)> {
    let (quoted, source) = (&line.ids, &code.ids[within.clone()]);
    let width = source.len() + 1;
    // A token of the source that is left out costs less than one that is changed, so that a
    // shortened line is aligned with the whole of its source.
    const LEFT_OUT: u16 = 1;
    const CHANGED: u16 = 3;
    let mut costs = vec![0_u16; (quoted.len() + 1) * width];
    for (row, id) in (1..).zip(quoted) {
        let (above, own) = costs[(row - 1) * width..][..2 * width].split_at_mut(width);
        own[0] = above[0] + CHANGED;
        let mut left = own[0];
        for ((cost, above), other) in own[1..].iter_mut().zip(above.windows(2)).zip(source) {
            let diagonal = above[0] + if id == other { 0 } else { CHANGED };
            left = diagonal.min(above[1] + CHANGED).min(left + LEFT_OUT);
            *cost = left;
        }
    }
    let mut row = quoted.len();
    let mut column = (0..width).min_by_key(|column| costs[row * width + column]).unwrap_or(0);
    let mut pairs = Vec::new();
    while row > 0 && column > 0 {
        let at = row * width + column;
        let is_equal = quoted[row - 1] == source[column - 1];
        if costs[at] == costs[at - width - 1] + if is_equal { 0 } else { CHANGED } {
            (row, column) = (row - 1, column - 1);
            pairs.extend(is_equal.then_some((row, within.start + column)));
        } else if costs[at] == costs[at - 1] + LEFT_OUT {
            column -= 1;
        } else {
            row -= 1;
        }
    }
    pairs.reverse();
    pairs
}

/// `tokens` as the source spells them, on one line and without comments.
pub(super) fn spelling(code: &Code, tokens: Range<usize>) -> String {
    let mut text = String::new();
    for token in tokens.clone() {
        let is_apart = token > tokens.start && code.spans[token - 1].end < code.spans[token].start;
        let is_wrapped = || {
            code.lines_of(token - 1..token + 1) != Lines::one(code.lines_of(token..token + 1).first)
        };
        let hugs = || text.ends_with(['(', '[']) || matches!(code.text_of(token), ")" | "]" | ".");
        if is_apart && !(is_wrapped() && hugs()) {
            text.push(' ');
        }
        text.push_str(code.text_of(token));
    }
    text
}
