//! What the statements of a function mention: each name with all that is applied to it, and each value
//! that a name is given.

use std::ops::Range;

use super::{Body, Tokens};
use crate::solidity::is_elementary_type;

/// The compiler's stack holds no more.
const LONGEST_TUPLE: usize = 16;

pub struct Expressions<'a> {
    /// In the order in which they start.
    pub chains: Vec<Chain<'a>>,
}

/// A name and all that is applied to it: `pools[id].token.transfer(to, 1)`.
pub struct Chain<'a> {
    /// A name, a type that something is cast to, or the `(` of `(a - b).abs()`.
    pub root: &'a str,
    pub tokens: Range<usize>,
    pub steps: Vec<Step<'a>>,
    pub update: Option<Update>,
    pub is_assembly: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step<'a> {
    Member(&'a str),
    /// Each of these with the token of its opening bracket.
    Index(usize),
    Call(usize),
}

/// How a statement changes what a chain names.
#[derive(Clone, PartialEq, Eq)]
pub enum Update {
    /// With the value.
    Assigned(Range<usize>),
    /// Counted up or down, as a balance is and a parameter is not.
    Counted,
    /// By another operator, such as `|=`.
    Combined,
    Deleted,
}

impl<'a> Expressions<'a> {
    pub fn of(tokens: &'a Tokens, body: &Body) -> Self {
        let mut declared = Vec::from_iter(body.locals.iter().map(|local| local.tokens.clone()));
        declared.sort_by_key(|range| range.start);
        let is_declared = |at: usize| {
            let after = declared.partition_point(|range| range.start <= at);
            declared[..after].last().is_some_and(|range| at < range.end)
        };
        let (mut chains, mut tuples) = (Vec::new(), Vec::new());
        for statement in &body.statements {
            let own = &statement.tokens;
            for at in own.clone().filter(|&at| !is_declared(at)) {
                if tokens.word(at) == "(" && tokens.word(tokens.next(at)) == "=" {
                    tuples.push((at, value_after(tokens, tokens.next(at), own.end)));
                } else if starts_chain(tokens, at, own.start) {
                    chains.push(Chain::read(tokens, at, own, statement.is_assembly));
                }
            }
        }
        for (open, value) in tuples {
            for part in tokens.split(tokens.inside(open), ",").into_iter().take(LONGEST_TUPLE) {
                let first = chains.partition_point(|chain| chain.tokens.start < part.start);
                if let Some(chain) = chains.get_mut(first).filter(|chain| chain.tokens == part) {
                    chain.update = Some(Update::Assigned(value.clone()));
                }
            }
        }
        Self { chains }
    }

    /// The places in `chains` of those that start inside `range`.
    pub fn places_in(&self, range: &Range<usize>) -> Range<usize> {
        let from = |at| self.chains.partition_point(|chain| chain.tokens.start < at);
        from(range.start)..from(range.end.max(range.start))
    }

    pub fn chains_in(&self, range: &Range<usize>) -> &[Chain<'a>] {
        &self.chains[self.places_in(range)]
    }
}

impl<'a> Chain<'a> {
    fn read(tokens: &'a Tokens, root: usize, statement: &Range<usize>, is_assembly: bool) -> Self {
        let (mut at, mut steps) = (tokens.next(root), Vec::new());
        while at < statement.end {
            match tokens.word(at) {
                "." => {
                    at += 1;
                    steps.push(Step::Member(tokens.word(at)));
                }
                "[" => steps.push(Step::Index(at)),
                "(" => steps.push(Step::Call(at)),
                // The options of a call, as in `to.call{value: amount}("")`.
                "{" if tokens.word(at + 2) == ":" => {}
                _ => break,
            }
            at = tokens.next(at);
        }
        let before = if root > statement.start { tokens.before(root) } else { "" };
        let after = if at < statement.end { tokens.word(at) } else { "" };
        let update = match (before, after) {
            (_, "=") => Some(Update::Assigned(value_after(tokens, at, statement.end))),
            ("++" | "--", _) | (_, "+=" | "-=" | "++" | "--") => Some(Update::Counted),
            (_, "*=" | "/=" | "%=" | "^=" | "&=" | "|=" | "<<=" | ">>=") => Some(Update::Combined),
            ("delete", _) => Some(Update::Deleted),
            _ => None,
        };
        Self { root: tokens.word(root), tokens: root..at, steps, update, is_assembly }
    }

    /// Its root and then its members.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        let members = self.steps.iter().filter_map(|step| match step {
            Step::Member(name) => Some(*name),
            _ => None,
        });
        std::iter::once(self.root).chain(members)
    }

    pub fn has_call(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Call(_)))
    }
}

fn starts_chain(tokens: &Tokens, at: usize, first: usize) -> bool {
    let is_type = |word: &str| matches!(word, "payable" | "type") || is_elementary_type(word);
    let (word, before) = (tokens.word(at), if at > first { tokens.before(at) } else { "" });
    if word == "(" {
        let is_call = at > first
            && (tokens.is_name(at - 1) || is_type(before) || matches!(before, ")" | "]" | "}"));
        return !is_call && tokens.word(tokens.next(at)) == ".";
    }
    let is_argument_name = tokens.word(at + 1) == ":" && matches!(before, "{" | ",");
    (tokens.is_name(at) || is_type(word)) && before != "." && !is_argument_name
}

fn value_after(tokens: &Tokens, sign: usize, limit: usize) -> Range<usize> {
    let is_end = |&at: &usize| matches!(tokens.word(at), ";" | "," | ")" | "}" | "=" | "");
    sign + 1..tokens.level(sign + 1..limit).find(is_end).unwrap_or(limit)
}
