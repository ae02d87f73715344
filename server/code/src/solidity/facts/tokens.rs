//! The tokens of one file, without its comments, and with each bracket paired. All facts name code by
//! its tokens.

use std::ops::Range;

use findings_text::{Lines, Span, Text};
use tree_sitter::Node;

use crate::TokenKind;
use crate::solidity::SOLIDITY;

/// Quoted code is cut after this many tokens, so that nesting cannot make quoting quadratic.
const LONGEST_QUOTE: usize = 40;

#[derive(Debug)]
pub struct Tokens {
    text: Text,
    all: Vec<PairedToken>,
}

#[derive(Debug)]
struct PairedToken {
    kind: TokenKind,
    start: u32,
    end: u32,
    /// The closing bracket of an opening one; otherwise the token itself.
    last: u32,
}

impl Tokens {
    pub fn new(text: &Text) -> Self {
        let (mut all, mut open) = (Vec::<PairedToken>::new(), Vec::new());
        for token in SOLIDITY.code_tokens(text) {
            let (at, start, end) = (all.len(), token.span.start as u32, token.span.end as u32);
            all.push(PairedToken { kind: token.kind, start, end, last: at as u32 });
            match token.text(text) {
                "(" | "[" | "{" => open.push(at),
                ")" | "]" | "}" => open.pop().into_iter().for_each(|it| all[it].last = at as u32),
                _ => {}
            }
        }
        all.shrink_to_fit();
        Self { text: text.clone(), all }
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// The text of a token; empty past either end.
    pub fn word(&self, at: usize) -> &str {
        self.all.get(at).map_or("", |it| &self.text[it.start as usize..it.end as usize])
    }

    pub fn before(&self, at: usize) -> &str {
        self.word(at.wrapping_sub(1))
    }

    pub fn words(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = &str> + Clone {
        range.map(|at| self.word(at))
    }

    /// Whether `words` stand in a row from the token `at`.
    pub fn reads(&self, at: usize, words: &[&str]) -> bool {
        self.words(at..at + words.len()).eq(words.iter().copied())
    }

    pub fn kind(&self, at: usize) -> Option<TokenKind> {
        self.all.get(at).map(|token| token.kind)
    }

    pub fn is_name(&self, at: usize) -> bool {
        self.kind(at) == Some(TokenKind::Identifier)
    }

    /// The token after this one, or after its closing bracket.
    pub fn next(&self, at: usize) -> usize {
        self.all.get(at).map_or(at, |token| token.last as usize) + 1
    }

    /// What lies between the bracket at `open` and its partner.
    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..(self.next(open) - 1).max(open + 1)
    }

    /// The tokens of `range` that lie in none of its brackets.
    pub fn level(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&at| Some(self.next(at)))
            .take_while(move |&at| at < range.end)
    }

    /// The parts of `range` between the separators at its own level.
    pub fn split(&self, range: Range<usize>, separator: &str) -> Vec<Range<usize>> {
        let mut start = range.start;
        let cuts = self.level(range.clone()).filter(|&at| self.word(at) == separator);
        cuts.chain((!range.is_empty()).then_some(range.end))
            .map(|cut| std::mem::replace(&mut start, cut + 1)..cut)
            .collect()
    }

    /// Those that start in `span`.
    pub fn within(&self, span: Span) -> Range<usize> {
        let first_from = |offset| self.all.partition_point(|it| (it.start as usize) < offset);
        first_from(span.start)..first_from(span.end)
    }

    pub fn line(&self, at: usize) -> usize {
        self.text.line_of(self.all.get(at).map_or(self.text.len(), |it| it.start as usize))
    }

    pub fn lines(&self, range: &Range<usize>) -> Lines {
        Lines::new(self.line(range.start), self.line(range.end.saturating_sub(1).max(range.start)))
    }

    /// `range` as it is written, on one line and without comments.
    pub fn quote(&self, range: Range<usize>) -> String {
        let mut quote = String::new();
        for at in range.clone().take(LONGEST_QUOTE).take_while(|&at| at < self.count()) {
            let is_spaced = at > range.start && self.all[at - 1].end < self.all[at].start;
            if is_spaced && self.before(at) != "(" && !matches!(self.word(at), ")" | ".") {
                quote.push(' ');
            }
            quote.push_str(self.word(at));
        }
        if range.len() > LONGEST_QUOTE {
            quote.push('…');
        }
        quote
    }
}

/// Finds the tokens of the nodes of one tree, which may be that of a part of the file.
#[derive(Clone, Copy)]
pub(super) struct TreeTokens<'a> {
    pub tokens: &'a Tokens,
    /// What to add to an offset of the tree to get that of the file.
    shift: isize,
}

impl<'a> TreeTokens<'a> {
    pub fn of_file(tokens: &'a Tokens) -> Self {
        Self { tokens, shift: 0 }
    }

    pub fn of_part(tokens: &'a Tokens, start_in_file: usize, start_in_tree: usize) -> Self {
        Self { tokens, shift: start_in_file.cast_signed() - start_in_tree.cast_signed() }
    }

    pub fn range(self, node: Node) -> Range<usize> {
        self.tokens.within(crate::grammar::span_of(node).shifted(self.shift))
    }

    pub fn field(self, node: Node, name: &str) -> Option<Range<usize>> {
        node.child_by_field_name(name).map(|child| self.range(child))
    }

    /// What stands in the first round brackets of `node`.
    pub fn arguments_of(self, node: Node) -> Range<usize> {
        let open = self.tokens.level(self.range(node)).find(|&at| self.tokens.word(at) == "(");
        open.map(|open| self.tokens.inside(open)).unwrap_or_default()
    }
}
