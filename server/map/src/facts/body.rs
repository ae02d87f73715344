//! What the statements of a function mention: its locals, expressions, loops and conditions.

use std::ops::Range;

use findings_code::solidity::is_elementary_type;

use super::types::path_end;
use super::{Code, Variable};

/// The compiler's stack holds no more.
const LONGEST_TUPLE: usize = 16;

#[derive(Default)]
pub struct Body<'a> {
    pub locals: Vec<Variable<'a>>,
    /// In the order in which they start.
    pub chains: Vec<Chain<'a>>,
    /// Each `name = value`, declarations included, in order.
    pub bindings: Vec<(&'a str, Range<usize>)>,
    /// The keyword of each loop, and the part of its header that decides how long it runs.
    pub loops: Vec<(usize, Range<usize>)>,
    /// The conditions whose failure reverts.
    pub requirements: Vec<Range<usize>>,
}

/// A name and all that is applied to it: `pools[id].token.transfer(to, 1)`.
pub struct Chain<'a> {
    pub root: &'a str,
    pub tokens: Range<usize>,
    pub steps: Vec<Step<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step<'a> {
    Member(&'a str),
    Index,
    /// With the token of its opening bracket.
    Call(usize),
}

impl<'a> Body<'a> {
    /// Adds what stands in `range`, which must follow all that was read before.
    pub fn read(&mut self, code: &Code<'a>, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            match code.word(at) {
                "for" | "while" if code.word(at + 1) == "(" => self.read_loop(code, at),
                "require" | "assert" if code.word(at + 1) == "(" => {
                    self.requirements.extend(code.split(code.inside(at + 1), ",").drain(..).next());
                }
                "if" => self.read_branch(code, at),
                "(" if code.word(code.next(at)) == "=" => self.read_tuple(code, at, range.end),
                _ if code.before(at) != "." => at = self.read_word(code, at, range.end),
                _ => {}
            }
            at += 1;
        }
    }

    /// The chains that start inside `range`.
    pub fn chains_in(&self, range: &Range<usize>) -> &[Chain<'a>] {
        let from = |at| self.chains.partition_point(|chain| chain.tokens.start < at);
        self.chains.get(from(range.start)..from(range.end)).unwrap_or_default()
    }

    /// Reads a declaration or a chain, and gives the last token that needs no second look.
    fn read_word(&mut self, code: &Code<'a>, at: usize, limit: usize) -> usize {
        let word = code.word(at);
        let is_type = word == "payable" || is_elementary_type(word);
        if !is_type && !code.is_name(at) {
            return at;
        }
        if let Some(name) = declared_name(code, at) {
            self.locals.push(Variable::read(code, at..name + 1));
            self.bind(code, name, name + 1, limit);
            return name;
        }
        let is_argument_name = code.word(at + 1) == ":" && matches!(code.before(at), "{" | ",");
        if !is_argument_name {
            self.bind(code, at, at + 1, limit);
            self.chains.push(Chain::read(code, at));
        }
        at
    }

    fn bind(&mut self, code: &Code<'a>, name: usize, sign: usize, limit: usize) {
        if code.word(sign) == "=" {
            self.bindings.push((code.word(name), value_after(code, sign, limit)));
        }
    }

    fn read_tuple(&mut self, code: &Code<'a>, open: usize, limit: usize) {
        let value = value_after(code, code.next(open), limit);
        let names = code.split(code.inside(open), ",").into_iter().map(|part| part.end - 1);
        let names = names.filter(|&at| code.is_name(at) && code.before(at) != ".");
        self.bindings
            .extend(names.take(LONGEST_TUPLE).map(|name| (code.word(name), value.clone())));
    }

    fn read_loop(&mut self, code: &Code, keyword: usize) {
        let counts_down = |step: &Range<usize>| {
            code.level(step.clone()).any(|at| matches!(code.word(at), "--" | "-="))
        };
        // A bisection halves what it searches, so it never runs long.
        let body = code.words(code.inside(code.next(keyword + 1)));
        let halves =
            body.windows(2).any(|it| matches!(it, ["/", "2"] | [">>", "1"] | ["average", "("]));
        match code.split(code.inside(keyword + 1), ";").as_slice() {
            [_] if halves => {}
            [start, _, step] if counts_down(step) => self.loops.push((keyword, start.clone())),
            [_, condition, _] | [condition] => self.loops.push((keyword, condition.clone())),
            _ => {}
        }
    }

    fn read_branch(&mut self, code: &Code, keyword: usize) {
        let then = code.next(keyword + 1);
        let first = code.word(then + usize::from(code.word(then) == "{"));
        if code.word(keyword + 1) == "(" && matches!(first, "revert" | "_revert" | "throw") {
            self.requirements.push(code.inside(keyword + 1));
        }
    }
}

impl<'a> Chain<'a> {
    fn read(code: &Code<'a>, root: usize) -> Self {
        let (mut at, mut steps) = (root + 1, Vec::new());
        loop {
            match code.word(at) {
                "." => {
                    at += 1;
                    steps.push(Step::Member(code.word(at)));
                }
                "[" => steps.push(Step::Index),
                "(" => steps.push(Step::Call(at)),
                // The options of a call, as in `to.call{value: amount}("")`.
                "{" if code.word(at + 2) == ":" => {}
                _ => return Self { root: code.word(root), tokens: root..at, steps },
            }
            at = code.next(at);
        }
    }

    /// Its root and then its members.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        let members = self.steps.iter().filter_map(|step| match step {
            Step::Member(name) => Some(*name),
            _ => None,
        });
        std::iter::once(self.root).chain(members)
    }

    /// The value that it is given, if it stands before a plain `=`.
    pub fn assigned(&self, code: &Code) -> Option<Range<usize>> {
        let sign = self.tokens.end;
        (code.word(sign) == "=").then(|| value_after(code, sign, usize::MAX))
    }

    /// Whether it is counted up or down, as a balance is and a parameter is not.
    pub fn is_accumulated(&self, code: &Code) -> bool {
        matches!(code.word(self.tokens.end), "+=" | "-=" | "++" | "--")
            || matches!(code.before(self.tokens.start), "++" | "--")
    }
}

/// The name, if a declaration such as `Lib.Loan[] memory loans` starts at `first`.
fn declared_name(code: &Code, first: usize) -> Option<usize> {
    let mut at = path_end(code, first);
    while matches!(code.word(at), "[" | "payable" | "memory" | "storage" | "calldata") {
        at = code.next(at);
    }
    let ends = matches!(code.word(at + 1), "=" | ";" | "," | ")");
    (code.is_name(at) && ends).then_some(at)
}

fn value_after(code: &Code, sign: usize, limit: usize) -> Range<usize> {
    let is_end = |&at: &usize| matches!(code.word(at), ";" | "," | ")" | "}" | "=" | "");
    sign + 1..code.level(sign + 1..limit).find(is_end).unwrap_or(limit)
}
