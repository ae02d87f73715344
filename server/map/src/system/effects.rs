//! What one function does by itself: whom it calls, and what storage it reads and sets.

use std::ops::Range;

use findings_text::{WordList, word_list};
use rustc_hash::FxHashMap;

use super::origin::Origin;
use super::{FunctionId, Meaning, NodeId, System};
use crate::facts::{Body, Chain, Code, Function, Variable};
use crate::words::{has_word, words};

/// Only so many expressions of one condition or value are searched, since those can nest.
pub(super) const MOST_SEARCHED: usize = 20;
static GUARD_WORDS: WordList = word_list!("guard-words");
static NOT_GUARD_WORDS: WordList = word_list!("not-guard-words");
static CHECKED_WORDS: WordList = word_list!("checked-words");
static PERMISSION_WORDS: WordList = word_list!("permission-words");

#[derive(Default)]
pub struct Effects<'a> {
    /// Calls that stay in the contract: to its functions, its modifiers and libraries.
    pub calls: Vec<Call<'a>>,
    pub externals: Vec<External<'a>>,
    /// The contracts that an address is cast to, each with its token.
    pub casts: Vec<(NodeId, usize)>,
    pub creations: Vec<(NodeId, usize)>,
    /// The contracts and libraries whose constants, types, errors or events it names.
    pub mentions: Vec<(NodeId, usize)>,
    /// Each with its token.
    pub reads: Vec<(Slot<'a>, usize)>,
    pub assignments: Vec<Assignment<'a>>,
    /// What it counts up or down.
    pub accumulated: Vec<Slot<'a>>,
    /// The keyword of each loop, with the origin of its bound.
    pub loops: Vec<(usize, Origin<'a>)>,
    pub checks_caller: bool,
}

pub struct Call<'a> {
    pub callee: FunctionId,
    /// An heir's override runs in its place.
    pub is_virtual: bool,
    pub at: usize,
    pub arguments: Vec<Origin<'a>>,
}

pub struct External<'a> {
    pub party: Meaning<'a>,
    pub function: &'a str,
    pub is_view: bool,
    /// From the receiver to the name of the function.
    pub tokens: Range<usize>,
    pub receiver: Origin<'a>,
}

/// A state variable, or a field of every stored struct of one type.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot<'a> {
    pub structure: Option<&'a str>,
    pub name: &'a str,
}

/// Storage that is given the value of a parameter.
pub struct Assignment<'a> {
    pub slot: Slot<'a>,
    pub meaning: Meaning<'a>,
    pub value: Origin<'a>,
    /// It is one entry of a mapping or an array.
    pub is_entry: bool,
    /// It is the caller's own entry.
    pub is_callers: bool,
}

pub(super) struct EffectReader<'s, 'a> {
    pub system: &'s System<'a>,
    pub node: NodeId,
    pub code: &'a Code<'a>,
    pub body: &'a Body<'a>,
    pub locals: FxHashMap<&'a str, Local<'a>>,
    /// The parameters that the function puts in each state variable.
    pub saved: FxHashMap<&'a str, u64>,
    pub effects: Effects<'a>,
}

pub(super) struct Local<'a> {
    pub variable: &'a Variable<'a>,
    pub origin: Origin<'a>,
}

impl<'a> Effects<'a> {
    pub(super) fn of_node(system: &System<'a>, node: NodeId) -> Vec<Self> {
        let members = system.nodes[node].members;
        let bodies = members.functions.iter().map(|function| (&function.body, Some(function)));
        let read = |(body, function)| {
            let (code, locals) = (system.code(node), FxHashMap::default());
            EffectReader {
                system,
                node,
                code,
                body,
                locals,
                saved: FxHashMap::default(),
                effects: Self::default(),
            }
            .read(function)
        };
        bodies.chain([(&members.initialisers, None)]).map(read).collect()
    }
}

impl<'a> EffectReader<'_, 'a> {
    fn read(mut self, function: Option<&'a Function<'a>>) -> Effects<'a> {
        if let Some(function) = function {
            self.declare_locals(function);
            function.modifiers.iter().for_each(|modifier| self.apply(modifier));
        }
        self.body.chains.iter().for_each(|chain| self.walk(chain));
        self.effects.checks_caller |= self.body.requirements.iter().any(|r| self.tests_caller(r));
        let loops = self.body.loops.iter().map(|(at, bound)| (*at, self.origin_in(bound.clone())));
        self.effects.loops = loops.collect();
        self.effects
    }

    fn declare_locals(&mut self, function: &'a Function<'a>) {
        let bits = (0..u64::BITS).map(|bit| 1 << bit).chain(std::iter::repeat(0));
        let others = function.returns.iter().chain(&self.body.locals).map(|local| (local, 0));
        for (variable, parameters) in function.parameters.iter().zip(bits).chain(others) {
            let origin = Origin { parameters, is_stored: variable.is_pointer, ..Origin::default() };
            self.locals.entry(variable.name).or_insert(Local { variable, origin });
        }
        for (name, value) in &self.body.bindings {
            let origin = self.origin_in(value.clone());
            match self.locals.get_mut(name) {
                Some(local) => local.origin = local.origin | origin,
                None => *self.saved.entry(name).or_default() |= origin.parameters,
            }
        }
    }

    fn apply(&mut self, modifier: &Range<usize>) {
        let name = self.code.word(modifier.start);
        let has_arguments = self.code.word(modifier.start + 1) == "(";
        let arguments = if has_arguments { self.arguments(modifier.start + 1) } else { Vec::new() };
        let lineage = &self.system.nodes[self.node].lineage;
        let found = self.system.find_function(lineage, name, arguments.len());
        // `onlyListed(token)` is about its argument, which only its body can tell.
        self.effects.checks_caller |= has_word(name, &GUARD_WORDS)
            && !has_word(name, &NOT_GUARD_WORDS)
            && (found.is_none() || !has_arguments);
        if let Some(callee) = found {
            self.effects.calls.push(Call {
                callee,
                is_virtual: true,
                at: modifier.start,
                arguments,
            });
        }
    }

    /// Notes a call to a helper that restricts the caller, whose body may not be at hand.
    pub(super) fn note_guard(&mut self, name: &str) {
        self.effects.checks_caller |=
            matches!(words(name).next(), Some("check" | "only" | "require"))
                && has_word(name, &CHECKED_WORDS);
    }

    fn tests_caller(&self, condition: &Range<usize>) -> bool {
        let is_caller = |chain| self.origin(chain).is_caller;
        let is_compared = |chain: &Chain| {
            let sides = [self.code.before(chain.tokens.start), self.code.word(chain.tokens.end)];
            sides.iter().any(|side| matches!(*side, "==" | "!="))
        };
        let asks_permission = |chain: &Chain| {
            chain.names().any(|name| has_word(name, &PERMISSION_WORDS))
                && self.body.chains_in(&chain.tokens).iter().take(MOST_SEARCHED).any(is_caller)
        };
        let mut chains = self.body.chains_in(condition).iter().take(MOST_SEARCHED);
        chains.any(|chain| is_caller(chain) && is_compared(chain) || asks_permission(chain))
    }
}
