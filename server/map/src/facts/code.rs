//! The tokens of one file, without its comments, and with each bracket paired.
//!
//! Expressions are read from these rather than from the syntax tree, whose precedence is wrong.

use std::ops::Range;

use findings_code::TokenKind;
use findings_code::solidity::SOLIDITY;
use findings_text::{Span, Text};

/// Quoted code is cut after this many tokens, so that nesting cannot make quoting quadratic.
const LONGEST_QUOTE: usize = 40;

pub struct Code<'a> {
    text: &'a Text,
    words: Vec<&'a str>,
    marks: Vec<TokenAt>,
}

struct TokenAt {
    kind: TokenKind,
    offset: usize,
    /// The closing bracket of an opening one; otherwise the token itself.
    last: usize,
}

impl<'a> Code<'a> {
    pub fn new(text: &'a Text) -> Self {
        let (mut words, mut marks, mut open) = (Vec::new(), Vec::<TokenAt>::new(), Vec::new());
        for token in SOLIDITY.code_tokens(text) {
            let (word, at) = (token.text(text), words.len());
            words.push(word);
            marks.push(TokenAt { kind: token.kind, offset: token.span.start, last: at });
            match word.as_bytes() {
                [b'(' | b'[' | b'{'] => open.push(at),
                [b')' | b']' | b'}'] => {
                    if let Some(opening) = open.pop() {
                        marks[opening].last = at;
                    }
                }
                _ => {}
            }
        }
        Self { text, words, marks }
    }

    /// The text of a token; empty past either end.
    pub fn word(&self, at: usize) -> &'a str {
        self.words.get(at).copied().unwrap_or_default()
    }

    pub fn before(&self, at: usize) -> &'a str {
        self.word(at.wrapping_sub(1))
    }

    pub fn words(&self, range: Range<usize>) -> &[&'a str] {
        self.words.get(range).unwrap_or_default()
    }

    pub fn is_name(&self, at: usize) -> bool {
        self.marks.get(at).is_some_and(|mark| mark.kind == TokenKind::Identifier)
    }

    /// The token after this one, or after its closing bracket.
    pub fn next(&self, at: usize) -> usize {
        self.marks.get(at).map_or(at, |mark| mark.last) + 1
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

    pub fn tokens_of(&self, span: Span) -> Range<usize> {
        let first_from = |offset| self.marks.partition_point(|mark| mark.offset < offset);
        first_from(span.start)..first_from(span.end)
    }

    pub fn line(&self, at: usize) -> usize {
        self.text.line_of(self.marks.get(at).map_or(self.text.len(), |mark| mark.offset))
    }

    /// `range` as it is written, on one line and without comments.
    pub fn quote(&self, range: Range<usize>) -> String {
        let mut quote = String::new();
        for at in range.clone().take(LONGEST_QUOTE).take_while(|&at| at < self.words.len()) {
            let is_spaced = at > range.start
                && self.marks[at - 1].offset + self.before(at).len() < self.marks[at].offset;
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
