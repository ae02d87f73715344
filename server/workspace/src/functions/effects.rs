//! What one function does by itself: what it checks, whom it calls, and what storage it reads and sets.

use std::ops::Range;

use findings_code::solidity::{
    Body, Expressions, Function, Statement, StatementKind, Tokens, Update, Variable,
};
use rustc_hash::FxHashMap;

use super::caller::Condition;
use super::overloads::Value;
use super::{FunctionId, Meaning, NodeId, Origin, System};

/// Only so many expressions of one condition or value are searched, since those can nest.
pub(super) const MOST_SEARCHED: usize = 20;

#[derive(Default)]
pub struct Effects<'a> {
    /// In the order in which they happen. Its modifiers come first.
    pub(super) acts: Vec<Act<'a>>,
    /// Calls that stay in the contract: to its functions, its modifiers and libraries.
    pub calls: Vec<Call<'a>>,
    pub externals: Vec<External<'a>>,
    pub(super) writes: Vec<Write<'a>>,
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
    /// How many names its statements have, each with what is applied to it.
    pub chain_count: usize,
    /// What it returns, if that is all it does.
    pub(super) answer: Option<Condition<'a>>,
    pub(super) reads_caller: bool,
    /// It has arithmetic that no compiler checks: `unchecked`, assembly, a shift or a cast.
    pub(super) may_wrap: bool,
}

pub(super) struct Act<'a> {
    pub kind: ActKind<'a>,
    /// The token that names it.
    pub at: usize,
    /// The token at which it is done.
    pub done_at: usize,
    pub always_runs: bool,
}

pub(super) enum ActKind<'a> {
    /// With what must hold for the function to go on, and whether it reverts otherwise.
    Guard(Condition<'a>, bool),
    Branch(Condition<'a>),
    /// Each of these four with its place in its list.
    Modifier(usize),
    Call(usize),
    External(usize),
    Write(usize),
    Emit,
    Placeholder,
    /// A modifier or a function of this contract whose code is not at hand.
    Unresolved {
        name: &'a str,
        is_modifier: bool,
        arguments: Origin<'a>,
    },
    /// A function that a library which is not at hand gives to some value.
    Method(&'a str),
}

pub struct Call<'a> {
    pub callee: FunctionId,
    pub(super) dispatch: Dispatch,
    /// No other overload fits as well.
    pub(super) is_sure: bool,
    pub at: usize,
    pub(super) arguments: Vec<Origin<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dispatch {
    Fixed,
    /// An heir's override runs in its place.
    Virtual,
    /// It is the next in the order of the bases of the contract that is deployed.
    Super,
}

pub struct External<'a> {
    pub party: Meaning<'a>,
    pub function: &'a str,
    /// Its declaration in the party's type.
    pub(super) declared: Option<FunctionId>,
    pub is_view: bool,
    /// From the receiver to the name of the function.
    pub tokens: Range<usize>,
    pub receiver: Origin<'a>,
    pub(super) arguments: Vec<Origin<'a>>,
}

pub(super) struct Write<'a> {
    /// As it is written, without its indexes: `pools.owner`.
    pub name: String,
    /// The state variable that it lies in, with the node that declares it.
    pub variable: Option<(NodeId, &'a str)>,
    /// The fields on the way to it.
    pub slots: Vec<Slot<'a>>,
    /// It is the caller's own entry.
    pub is_callers: bool,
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
    pub tokens: &'a Tokens,
    pub body: &'a Body,
    pub expressions: &'s Expressions<'a>,
    /// The type of each chain that has been walked.
    pub values: Vec<Value<'a>>,
    /// Those of one name are in the order of the text.
    locals: FxHashMap<&'a str, Vec<Binding<'a>>>,
    /// The parameters that the function puts in each state variable.
    pub saved: FxHashMap<&'a str, u64>,
    pub effects: Effects<'a>,
}

/// A parameter or a local.
pub(super) struct Binding<'a> {
    pub variable: &'a Variable,
    pub origin: Origin<'a>,
    /// What it was declared with, unless it is changed later.
    pub value: Option<Range<usize>>,
    first_value: Range<usize>,
    scope: Range<usize>,
}

impl<'a> Effects<'a> {
    /// Those of the function at `index` of `node`; past the last, those of its initialisers.
    pub(super) fn of(system: &System<'a>, node: NodeId, index: usize) -> Self {
        let (members, tokens) = (system.node(node).members, system.tokens(node));
        let function = members.functions.get(index);
        let body = function.map_or(&members.initialisers, |function| &function.body);
        let expressions = Expressions::of(tokens, body);
        let chain_count = expressions.chains.len();
        let reader = EffectReader {
            system,
            node,
            tokens,
            body,
            expressions: &expressions,
            values: vec![Value::default(); chain_count],
            locals: FxHashMap::default(),
            saved: FxHashMap::default(),
            effects: Self { chain_count, ..Self::default() },
        };
        reader.read(function)
    }
}

impl<'a> EffectReader<'_, 'a> {
    fn read(mut self, function: Option<&'a Function>) -> Effects<'a> {
        function.inspect(|function| self.declare(function));
        self.bind();
        // An argument starts after the call that it is passed to, and its type is needed first.
        (0..self.values.len()).rev().for_each(|place| self.values[place] = self.walk(place));
        function.iter().flat_map(|it| &it.modifiers).for_each(|modifier| self.apply(modifier));
        self.body.statements.iter().for_each(|statement| self.read_statement(statement));
        if let [.., last] = &self.body.statements[..]
            && self.tokens.word(last.tokens.start) == "return"
            && last.always_runs
        {
            self.effects.answer = Some(self.condition(last.tokens.start + 1..last.tokens.end - 1));
        }
        let is_caller = |chain| self.origin(chain).is_caller;
        self.effects.reads_caller = self.expressions.chains.iter().any(is_caller);
        self.effects.acts.sort_by_key(|act| act.done_at);
        self.effects.reads.reverse();
        self.effects
    }

    fn declare(&mut self, function: &'a Function) {
        let bits = (0..u64::BITS).map(|bit| 1 << bit).chain(std::iter::repeat(0));
        let given = function.parameters.iter().zip(bits);
        let in_header = given.chain(function.returns.iter().map(|it| (it, 0)));
        let in_header = in_header.map(|(it, bit)| (it, bit, function.tokens.clone(), None));
        let in_body = self.body.locals.iter();
        let in_body =
            in_body.map(|it| (&it.variable, 0, it.variable.at..it.scope_end, it.value.clone()));
        for (variable, parameters, scope, value) in in_header.chain(in_body) {
            let is_stored = variable.is_pointer();
            let origin = Origin { parameters, inputs: parameters, is_stored, ..Origin::default() };
            let first_value = value.clone().unwrap_or_default();
            let binding = Binding { variable, origin, value, first_value, scope };
            self.locals.entry(&variable.name).or_default().push(binding);
        }
    }

    /// Gives each local the origins of all its values, in the order of the text.
    fn bind(&mut self) {
        let declared = self.body.locals.iter();
        let declared = declared.filter_map(|it| Some((it.variable.at, it.value.clone()?, false)));
        let whole = self.expressions.chains.iter().filter(|chain| chain.steps.is_empty());
        let assigned = whole.filter_map(|chain| match chain.update.as_ref()? {
            Update::Assigned(value) => Some((chain.tokens.start, value.clone(), true)),
            _ => None,
        });
        let mut all = Vec::from_iter(declared.chain(assigned));
        all.sort_by_key(|(at, ..)| *at);
        for (at, value, is_later) in all {
            let (name, origin) = (self.tokens.word(at), self.origin_in(value));
            let namesakes = self.locals.get_mut(name).into_iter().flatten();
            match namesakes.rev().take(MOST_SEARCHED).find(|it| it.scope.contains(&at)) {
                Some(local) => {
                    local.origin = local.origin | origin;
                    local.value.take_if(|_| is_later);
                }
                None => *self.saved.entry(name).or_default() |= origin.parameters,
            }
        }
    }

    /// The parameter or the local that the name at the token `at` means.
    pub(super) fn local(&self, at: usize) -> Option<&Binding<'a>> {
        let namesakes = self.locals.get(self.tokens.word(at))?;
        let declared = &namesakes[..namesakes.partition_point(|it| it.scope.start <= at)];
        // In `uint fee = fee();` the local is not there yet.
        let sees = |it: &&Binding| it.scope.contains(&at) && !it.first_value.contains(&at);
        declared.iter().rev().take(MOST_SEARCHED).find(sees)
    }

    fn read_statement(&mut self, statement: &Statement) {
        let (own, mut at) = (&statement.tokens, statement.tokens.start);
        let shifts = || self.tokens.words(own.clone()).any(|it| matches!(it, "<<" | "<<="));
        let is_step = own.len() == 3 && self.tokens.words(own.clone()).any(|it| it == "++");
        let is_counter = is_step && own.clone().any(|at| self.local(at).is_some());
        self.effects.may_wrap |=
            statement.is_assembly || statement.is_unchecked && !is_counter || shifts();
        let kind = match &statement.kind {
            StatementKind::Guard(guard) => {
                at = guard.condition.start;
                let condition = self.condition(guard.condition.clone());
                ActKind::Guard(condition.being(guard.must_be), guard.reverts)
            }
            StatementKind::Branch => ActKind::Branch(self.condition(own.start + 1..own.end)),
            StatementKind::Loop(Some(bound)) => {
                return self.effects.loops.push((own.start, self.origin_in(bound.clone())));
            }
            StatementKind::Emit => ActKind::Emit,
            StatementKind::Placeholder => ActKind::Placeholder,
            StatementKind::Plain | StatementKind::Revert | StatementKind::Loop(None) => return,
        };
        let always_runs = statement.always_runs;
        self.effects.acts.push(Act { kind, at, done_at: own.end, always_runs });
    }

    /// Notes what the expression from `at` to `done_at` does.
    pub(super) fn act(&mut self, kind: ActKind<'a>, at: usize, done_at: usize) {
        const LONGEST_LEAD: usize = 200;
        let always_runs = self.body.statement_at(at).is_none_or(|statement| {
            let mut lead = self.tokens.words(statement.tokens.start..at).take(LONGEST_LEAD);
            statement.always_runs && !lead.any(|word| matches!(word, "?" | "&&" | "||" | "try"))
        });
        self.effects.acts.push(Act { kind, at, done_at, always_runs });
    }
}
