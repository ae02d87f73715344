//! Reads a code block as auditors write one: with pointers, line numbers, remarks, cuts and diff
//! signs, none of which is in the source.

use findings_code::{Language, Token, TokenKind};
use findings_syntax::{Fence, Finding, MarginedLine};
use findings_text::{Span, Text, starts_word};
use findings_workspace::{TokenId, token_id};

/// The most lines of a block, and the most tokens of a line, that are compared.
const MOST_LINES: usize = 400;
const MOST_TOKENS: usize = 120;
/// A line with less code than this, in bytes, is too common to say where a block is from.
const SHORTEST_ANCHOR: usize = 10;

/// The code on one line of a block.
pub(crate) struct QuotedLine {
    /// From its first token to its last, in the finding.
    pub span: Span,
    pub ids: Vec<TokenId>,
    /// Their spans are in the finding.
    pub tokens: Vec<Token>,
    /// The bytes of its tokens; 0 if it cannot say where a block is from.
    pub weight: usize,
    /// What follows the code on its line.
    pub remark: Span,
    /// A diff takes it out.
    pub is_removed: bool,
    /// Code was cut, or a diff adds some, just above it.
    pub follows_a_gap: bool,
    /// It is a whole statement or opens a block, unlike a formula, a sentence or a debugging line.
    pub is_statement: bool,
}

impl QuotedLine {
    pub fn names<'f>(&self, finding: &'f Finding) -> impl Iterator<Item = &'f str> {
        let names = self.tokens.iter().filter(|it| it.kind == TokenKind::Identifier);
        names.map(|token| finding.slice(token.span))
    }

    /// The code at `span`, which is made of `tokens` of `source`, a slice of `text`.
    pub fn of(
        text: &Text,
        span: Span,
        source: &str,
        tokens: &[Token],
        language: &dyn Language,
    ) -> Self {
        let bytes: usize = tokens.iter().map(|token| token.span.len()).sum();
        let is_anchor = bytes >= SHORTEST_ANCHOR
            && tokens.len() > 1
            && tokens.iter().any(|token| token.kind == TokenKind::Identifier);
        let written = text.slice(span);
        let is_probe = ["console", "emit log", "print", "fmt.Print", "dbg!"]
            .iter()
            .any(|it| written.starts_with(it));
        let acts = || {
            written.ends_with([':', ')'])
                || written.starts_with("return ")
                || written.contains("= ")
        };
        let is_whole = written.ends_with([';', '{'])
            || (!language.basics().syntax.has_semicolons && !written.ends_with(',') && acts());
        Self {
            span,
            is_statement: is_anchor && is_whole && !is_probe,
            ids: tokens.iter().map(|token| token_id(language, token.text(source))).collect(),
            tokens: tokens
                .iter()
                .map(|token| Token { span: text.span_of(token.text(source)), ..*token })
                .collect(),
            weight: if is_anchor { bytes } else { 0 },
            remark: Span::at(span.end),
            is_removed: false,
            follows_a_gap: false,
        }
    }
}

/// The code of a block.
pub(crate) struct BlockLines {
    /// Those that are offered as the source.
    pub lines: Vec<QuotedLine>,
    /// Those that a diff adds, each with how many of `lines` stand above it.
    pub added: Vec<(usize, QuotedLine)>,
    /// A limit left some out.
    pub is_cut_short: bool,
}

pub(crate) fn block_lines(
    finding: &Finding,
    fence: &Fence,
    language: &'static dyn Language,
) -> BlockLines {
    let (mut added, mut follows_a_cut) = (Vec::new(), false);
    let text = &finding.text;
    let mut is_cut_short = text.lines_of(fence.code).count() > MOST_LINES;
    let is_diff = matches!(fence.language.as_str(), "diff" | "patch");
    let (syntax, mut lines) = (&language.basics().syntax, Vec::<QuotedLine>::new());
    let ((opening, closing), mut depth) = (syntax.block_comment, 0_usize);
    let (mut in_comment, mut follows_a_gap, mut starts_statement) = (false, false, true);
    for line in text.lines_in(fence.code).take(MOST_LINES) {
        let mut rest = MarginedLine::of(line).code;
        // No statement starts with an operator, so there it is the sign of a diff.
        let sign = rest.chars().next().filter(|sign| {
            matches!(sign, '+' | '-')
                && (starts_statement
                    || line.starts_with(*sign)
                    || (is_diff && line.len() - rest.len() < 2))
        });
        if let Some(sign) = sign {
            rest = MarginedLine::of(rest.trim_start_matches(sign)).code;
        }
        // `*total += 1` is code.
        let is_starred = rest
            .strip_prefix('*')
            .is_some_and(|it| !it.starts_with(starts_word) || !rest.contains('='));
        if in_comment || (starts_statement && is_starred && closing == "*/") {
            let after = rest.split_once(closing);
            in_comment &= after.is_none() && (is_starred || !rest.trim_end().ends_with([';', '{']));
            rest = after.map_or(&rest[rest.len()..], |(_, after)| after);
        }
        // Auditors write `//` comments in a quote, whatever its language.
        if rest.starts_with("//") {
            continue;
        }
        let mut tokens: Vec<_> = language.tokens(rest).take(MOST_TOKENS + 1).collect();
        in_comment |= tokens
            .last()
            .and_then(|last| last.text(rest).strip_prefix(opening))
            .is_some_and(|it| !it.ends_with(closing));
        let is_cut =
            tokens.iter().any(|token| match token.kind {
                TokenKind::String => {
                    token.text(rest).trim_end_matches(['"', '\'', '`']).ends_with("...")
                        || token.text(rest).contains('…')
                }
                _ => token.text(rest).contains('…'),
            }) || tokens.windows(2).any(|pair| pair.iter().all(|token| token.text(rest) == "."))
                || (tokens.len() == 1
                    && (tokens[0].text(rest) == "." || tokens[0].text(rest).contains("..")));
        // A Markdown formatter puts a backslash before `_` and `*`.
        tokens.retain(|token| token.kind != TokenKind::Comment && token.text(rest) != "\\");
        tokens.truncate(code_length(
            &tokens.iter().map(|token| token.text(rest)).collect::<Vec<_>>(),
            syntax.has_at_sign,
        ));
        for token in &tokens {
            depth = match token.text(rest) {
                "(" | "[" => depth + 1,
                ")" | "]" => depth.saturating_sub(1),
                _ => depth,
            };
        }
        if let Some(last) = tokens.last() {
            starts_statement = is_cut
                || (!syntax.has_semicolons && depth == 0)
                || matches!(last.text(rest), ";" | "{" | "}");
        }
        follows_a_gap |= sign == Some('+');
        if is_cut || line.starts_with("@@") || rest.starts_with("import ") {
            (follows_a_gap, follows_a_cut) = (true, true);
        } else if tokens.len() > MOST_TOKENS {
            (follows_a_gap, is_cut_short) = (true, is_cut_short || sign != Some('+'));
        } else if let (Some(first), Some(last)) = (tokens.first(), tokens.last()) {
            let span = text.span_of(&rest[first.span.start..last.span.end]);
            let read = QuotedLine {
                remark: Span::new(span.end, text.span_of(line).end),
                is_removed: sign == Some('-'),
                ..QuotedLine::of(text, span, rest, &tokens, language)
            };
            if sign == Some('+') {
                added.push((lines.len(), QuotedLine { follows_a_gap: follows_a_cut, ..read }));
            } else {
                lines.push(QuotedLine { follows_a_gap, ..read });
                (follows_a_gap, follows_a_cut) = (false, false);
            }
        }
    }
    BlockLines { lines, added, is_cut_short }
}

/// How many of a line's tokens come before a remark that is no comment, such as `<-- here`.
fn code_length(tokens: &[&str], has_at_sign: bool) -> usize {
    let starts_remark = |at: usize| match tokens[at] {
        "@" if has_at_sign
            && at > 0
            && matches!(tokens[at - 1], ":" | "(" | "," | "=" | "==" | "!=" | "->" | "<") =>
        {
            tokens.get(at + 1).is_none_or(|next| *next == "audit" || *next == ">")
        }
        "@" | "#" | "`" => true,
        "<" | "<<" | "<=" | "--" | "->" | "=>"
            if at > 0 && matches!(tokens[at - 1], ";" | "{" | "}" | ",") =>
        {
            tokens[at] != "--"
                || tokens.get(at + 1).is_none_or(|next| !next.starts_with(starts_word))
        }
        "<" | "<<" | "<=" => {
            matches!(tokens.get(at + 1), Some(&("@" | "--" | "<" | "<<" | "=" | "==")))
        }
        other => !other.starts_with(|c: char| c.is_ascii()),
    };
    (0..tokens.len()).find(|at| starts_remark(*at)).unwrap_or(tokens.len())
}
