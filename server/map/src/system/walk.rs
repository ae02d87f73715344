//! Follows one expression from its first name to its last, typing each step and noting its calls.

use findings_code::DeclarationKind;
use findings_text::{WordList, word_list};

use super::effects::{Assignment, Call, EffectReader, External, MOST_SEARCHED, Slot};
use super::origin::Origin;
use super::{FunctionId, Meaning, NodeId, Symbol};
use crate::facts::{Chain, Step};
use crate::words::words;

static ADDRESS_CALLS: WordList = word_list!("address-calls");
static READING_WORDS: WordList = word_list!("reading-words");

type Steps<'s, 'a> = &'s [Step<'a>];

impl<'a> EffectReader<'_, 'a> {
    pub(super) fn walk(&mut self, chain: &'a Chain<'a>) {
        let (system, start) = (self.system, chain.tokens.start);
        let mut slots = Vec::new();
        let (mut is_stored, mut steps) = (false, chain.steps.as_slice());
        let mut meaning = if let Some(local) = self.locals.get(chain.root) {
            is_stored = local.variable.is_pointer;
            system.meaning(self.node, &local.variable.type_)
        } else if let Some((owner, variable)) = system.find_variable(self.node, chain.root) {
            is_stored = !variable.is_fixed;
            slots.extend(is_stored.then_some(Slot { structure: None, name: variable.name }));
            system.meaning(owner, &variable.type_)
        } else {
            let meaning;
            (meaning, steps) = self.start(chain);
            // An accessor such as `_layout().fee` hands out storage.
            is_stored |= matches!(chain.steps[..], [Step::Call(_), Step::Member(_), ..])
                && self.effects.calls.last().is_some_and(|call| {
                    let returns = &system.function(call.callee).returns;
                    call.at == start && returns.first().is_some_and(|value| value.is_pointer)
                });
            meaning
        };
        let receiver = if steps.len() > 1 { self.origin(chain) } else { Origin::default() };
        while let [step, rest @ ..] = steps {
            steps = rest;
            let Step::Member(name) = *step else { continue };
            if let [Step::Call(open), rest @ ..] = rest {
                (meaning, steps, is_stored) =
                    (self.method(start, (meaning, receiver), name, *open), rest, false);
            } else if let Meaning::Struct(owner, index) = meaning {
                let (structure, fields) = &system.nodes[owner].members.structs[index];
                let field = fields.iter().find(|field| field.name == name);
                meaning = field.map_or(Meaning::Other, |field| system.meaning(owner, &field.type_));
                slots.extend(is_stored.then_some(Slot { structure: Some(structure), name }));
            } else {
                meaning = Meaning::Other;
            }
        }
        self.access(chain, &slots, meaning);
    }

    pub(super) fn arguments(&self, open: usize) -> Vec<Origin<'a>> {
        let is_named = self.code.word(open + 1) == "{";
        let parts = self.code.split(self.code.inside(open + usize::from(is_named)), ",");
        // Named arguments come in any order, so only their number is of use.
        parts.into_iter().map(|part| self.origin_in(if is_named { 0..0 } else { part })).collect()
    }

    fn access(&mut self, chain: &'a Chain<'a>, slots: &[Slot<'a>], meaning: Meaning<'a>) {
        let (Some(&slot), at) = (slots.last(), chain.tokens.start) else { return };
        if chain.is_accumulated(self.code) {
            self.effects.accumulated.push(slot);
        } else if let Some(value) = chain.assigned(self.code) {
            let origins = |range| {
                let chains = self.body.chains_in(range).iter().take(MOST_SEARCHED);
                chains.fold(Origin::default(), |all, chain| all | self.origin(chain))
            };
            let (given, key) = (origins(&value), origins(&chain.tokens));
            let is_recomputed = self.operands(value.clone()).any(|operand| {
                operand.root == chain.root && operand.tokens.len() == chain.tokens.len()
            });
            if is_recomputed {
                self.effects.accumulated.push(slot);
            } else if given.parameters != 0 {
                let is_entry = chain.steps.contains(&Step::Index) || slots[0].structure.is_some();
                let is_callers = key.is_caller;
                self.effects.assignments.push(Assignment {
                    slot,
                    meaning,
                    value: given,
                    is_entry,
                    is_callers,
                });
            }
        } else if self.code.before(at) != "delete" {
            self.effects.reads.extend(slots.iter().map(|&slot| (slot, at)));
        }
    }

    /// The value of a chain that starts with no variable, and the steps that are left.
    fn start(&mut self, chain: &'a Chain<'a>) -> (Meaning<'a>, Steps<'a, 'a>) {
        let (system, at) = (self.system, chain.tokens.start);
        let lineage = &system.nodes[self.node].lineage;
        match (chain.root, chain.steps.as_slice()) {
            ("address" | "payable", [Step::Call(_), rest @ ..])
            | ("msg", [Step::Member("sender"), rest @ ..]) => (Meaning::Address, rest),
            ("super", [Step::Member(name), Step::Call(open), rest @ ..]) => {
                (self.call(&lineage[1..], name, at, self.arguments(*open), false), rest)
            }
            ("this", [Step::Member(name), Step::Call(open), rest @ ..]) => {
                (self.call(lineage, name, at, self.arguments(*open), true), rest)
            }
            // In assembly the target comes after the gas.
            ("call" | "delegatecall" | "callcode", [Step::Call(open)]) => {
                let receiver = self.arguments(*open).get(1).copied().unwrap_or_default();
                self.low_level(chain.root, chain.tokens.clone(), receiver);
                (Meaning::Other, &[])
            }
            (name, [Step::Call(open), rest @ ..]) if system.offers(self.node, name) => {
                self.note_guard(name);
                (self.call(lineage, name, at, self.arguments(*open), true), rest)
            }
            (name, [Step::Call(_)]) if name.starts_with('_') => {
                self.note_guard(name);
                self.named(chain)
            }
            _ => self.named(chain),
        }
    }

    /// A chain that starts with the name of a contract, a library or a free function.
    fn named(&mut self, chain: &'a Chain<'a>) -> (Meaning<'a>, Steps<'a, 'a>) {
        let (system, at) = (self.system, chain.tokens.start);
        let (mut name, mut steps) = (chain.root, chain.steps.as_slice());
        let mut symbol = system.resolve(self.node, &[name]);
        while let (Some(space @ Symbol::Namespace(_)), [Step::Member(inner), rest @ ..]) =
            (symbol, steps)
        {
            (symbol, name, steps) = (system.member(space, inner), inner, rest);
        }
        if let (Some(Symbol::Contract(node)), [Step::Member(_), ..]) = (symbol, steps) {
            self.effects.mentions.push((node, at));
        }
        let mut bases =
            system.nodes[self.node].lineage.iter().flat_map(|&n| &system.nodes[n].bases);
        match (symbol, steps) {
            (Some(Symbol::Contract(node)), [Step::Call(_), rest @ ..]) => {
                let EffectReader { effects, code, .. } = self;
                let is_new = code.before(at) == "new";
                if is_new { &mut effects.creations } else { &mut effects.casts }.push((node, at));
                (Meaning::Contract(node), rest)
            }
            (Some(Symbol::Functions(file)), [Step::Call(open), rest @ ..]) => {
                (self.call(&[file], name, at, self.arguments(*open), false), rest)
            }
            (Some(Symbol::Contract(node)), [Step::Member(name), Step::Call(open), rest @ ..]) => {
                let lineage = &system.nodes[node].lineage;
                (self.call(lineage, name, at, self.arguments(*open), false), rest)
            }
            _ if symbol.is_some() || !name.starts_with(char::is_uppercase) => (Meaning::Other, &[]),
            (_, [Step::Call(_), rest @ ..]) => (Meaning::Foreign(name), rest),
            // A helper such as `Address.functionCall(target, data)` whose file is absent.
            (_, [Step::Member(helper), Step::Call(open)])
                if ADDRESS_CALLS.contains(helper) && !bases.any(|(base, _)| *base == name) =>
            {
                let receiver = self.arguments(*open).first().copied().unwrap_or_default();
                self.low_level(helper, chain.tokens.clone(), receiver);
                (Meaning::Other, &[])
            }
            _ => (Meaning::Other, &[]),
        }
    }

    /// `receiver.name(…)`: a call to another contract, or to a library that is used for its type.
    fn method(
        &mut self,
        start: usize,
        (party, receiver): (Meaning<'a>, Origin<'a>),
        name: &'a str,
        open: usize,
    ) -> Meaning<'a> {
        let (system, mut arguments) = (self.system, self.arguments(open));
        let named_at = (start..open).rfind(|&at| self.code.word(at) == name).unwrap_or(start);
        let tokens = start..named_at + 1;
        let is_of_array = matches!(name, "push" | "pop");
        let (is_view, result) = match party {
            Meaning::Contract(node) if system.offers(node, name) => {
                let found =
                    system.find_function(&system.nodes[node].lineage, name, arguments.len());
                match (found, system.find_variable(node, name)) {
                    (Some(id), _) => (system.function(id).is_view, self.result(id)),
                    (_, Some((owner, variable))) => (true, system.meaning(owner, &variable.type_)),
                    _ => (false, Meaning::Other),
                }
            }
            Meaning::Address if ADDRESS_CALLS.contains(&name) => (false, Meaning::Other),
            _ => {
                let nodes = &system.nodes;
                let users = nodes[self.node].lineage.iter().chain([&nodes[self.node].file]);
                let libraries: Vec<NodeId> =
                    users.flat_map(|&user| &nodes[user].libraries).map(|used| used.0).collect();
                arguments.insert(0, receiver);
                let used = system.find_function(&libraries, name, arguments.len());
                let is_contract = matches!(party, Meaning::Contract(_) | Meaning::Foreign(_));
                // The helpers around a token's own functions are shown as the calls they make.
                if is_of_array || !is_contract || used.is_some() && !ADDRESS_CALLS.contains(&name) {
                    return self.call(&libraries, name, start, arguments, false);
                }
                let first = words(name).next().unwrap_or_default();
                (READING_WORDS.has(first), Meaning::Other)
            }
        };
        self.effects.externals.push(External { party, function: name, is_view, tokens, receiver });
        result
    }

    fn low_level(&mut self, function: &'a str, tokens: std::ops::Range<usize>, to: Origin<'a>) {
        let party = Meaning::Address;
        self.effects.externals.push(External {
            party,
            function,
            is_view: false,
            tokens,
            receiver: to,
        });
    }

    /// Notes a call to the first fitting function of `owners`, and gives what it returns.
    fn call(
        &mut self,
        owners: &[NodeId],
        name: &str,
        at: usize,
        arguments: Vec<Origin<'a>>,
        is_virtual: bool,
    ) -> Meaning<'a> {
        let Some(callee) = self.system.find_function(owners, name, arguments.len()) else {
            return Meaning::Other;
        };
        let is_virtual = is_virtual && !self.system.nodes[callee.0].is(DeclarationKind::Library);
        self.effects.calls.push(Call { callee, is_virtual, at, arguments });
        self.result(callee)
    }

    fn result(&self, function: FunctionId) -> Meaning<'a> {
        let first = self.system.function(function).returns.first();
        first.map_or(Meaning::Other, |value| self.system.meaning(function.0, &value.type_))
    }
}
