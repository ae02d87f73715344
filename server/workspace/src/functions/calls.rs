//! Which function a name, a method or a modifier calls.

use std::ops::{BitOr, Range};

use findings_code::DeclarationKind;
use findings_code::solidity::{Chain, Location, Step, is_builtin};
use findings_text::{WordList, name_words, word_list};

use super::effects::{ActKind, Call, Dispatch, EffectReader, External};
use super::names::Named;
use super::overloads::{Argument, Choice, Value};
use super::walk::Steps;
use super::{FunctionId, Meaning, NodeId, Origin};

static ADDRESS_CALLS: WordList = word_list!("address-calls");
static READING_WORDS: WordList = word_list!("reading-words");

impl<'s, 'a> EffectReader<'s, 'a> {
    pub(super) fn apply(&mut self, modifier: &Range<usize>) {
        let (system, name) = (self.system, self.tokens.word(modifier.start));
        let open = self.tokens.level(modifier.clone()).find(|&at| self.tokens.word(at) == "(");
        let arguments = open.map(|open| self.arguments(open)).unwrap_or_default();
        let lineage = &system.node(self.node).lineage;
        let kind = match system.choose(lineage, name, &arguments) {
            Some(choice) => ActKind::Modifier(self.note(choice, modifier.start, Dispatch::Virtual)),
            // A constructor lists its bases among its modifiers.
            None if self.is_base(name) || system.resolve(self.node, name).is_some() => return,
            None => ActKind::Unresolved { name, is_modifier: true, arguments: joined(&arguments) },
        };
        self.act(kind, modifier.start, modifier.end);
    }

    pub(super) fn arguments(&self, open: usize) -> Vec<Argument<'a>> {
        let is_named = self.tokens.word(open + 1) == "{";
        let parts = self.tokens.split(self.tokens.inside(open + usize::from(is_named)), ",");
        let argument = |part: Range<usize>| {
            let value =
                if is_named { (part.start + 2).min(part.end)..part.end } else { part.clone() };
            Argument {
                name: is_named.then(|| self.tokens.word(part.start)),
                origin: self.origin_in(value.clone()),
                value: self.value_in(value),
            }
        };
        parts.into_iter().filter(|part| !part.is_empty()).map(argument).collect()
    }

    /// The value of a chain that starts with the name of a function, a contract or a library, and the
    /// steps that are left.
    pub(super) fn start_with_name(&mut self, chain: &'s Chain<'a>) -> (Value<'a>, Steps<'s, 'a>) {
        let (system, at) = (self.system, chain.tokens.start);
        let lineage = &system.node(self.node).lineage;
        if matches!(self.tokens.before(at), "emit" | "revert") {
            self.mention(chain);
            return (Value::default(), &[]);
        }
        match (chain.root, chain.steps.as_slice()) {
            ("super", [Step::Member(name), Step::Call(open), rest @ ..]) => {
                (self.call(&lineage[1..], name, at, *open, Dispatch::Super), rest)
            }
            ("this", steps) => (self.contract(self.node), steps),
            (name, [Step::Call(open), rest @ ..]) if system.offers(self.node, name) => {
                let is_library = system.node(self.node).is(DeclarationKind::Library);
                let dispatch = if is_library { Dispatch::Fixed } else { Dispatch::Virtual };
                (self.call(lineage, name, at, *open, dispatch), rest)
            }
            (name, []) if system.offers(self.node, name) => (Value::of_type("function"), &[]),
            _ => self.start_at_top(chain),
        }
    }

    /// A chain that starts with what a file declares or imports, or with nothing that is at hand.
    fn start_at_top(&mut self, chain: &'s Chain<'a>) -> (Value<'a>, Steps<'s, 'a>) {
        let (system, at) = (self.system, chain.tokens.start);
        let (named, name, steps) = self.mention(chain);
        let is_type = name.starts_with(char::is_uppercase);
        match (named, steps) {
            (Some(Named::Contract(node)), [Step::Call(_), rest @ ..]) => {
                let (effects, is_new) = (&mut self.effects, self.tokens.before(at) == "new");
                if is_new { &mut effects.creations } else { &mut effects.casts }.push((node, at));
                (self.contract(node), rest)
            }
            (Some(Named::Functions(file)), [Step::Call(open), rest @ ..]) => {
                (self.call(&[file], name, at, *open, Dispatch::Fixed), rest)
            }
            (Some(Named::Contract(node)), [Step::Member(name), Step::Call(open), rest @ ..])
                if system.offers(node, name) =>
            {
                (self.call(&system.node(node).lineage, name, at, *open, Dispatch::Fixed), rest)
            }
            (Some(Named::Contract(node)), [Step::Member(name), rest @ ..]) => {
                match system.find_variable(node, name) {
                    Some((owner, variable)) => (system.value_of(owner, variable), rest),
                    None => self.made_as(system.member(Named::Contract(node), name), name, rest),
                }
            }
            (Some(Named::Other), _) if !is_type || name == name.to_uppercase() => {
                (Value::default(), steps)
            }
            (Some(_), _) => self.made_as(named, name, steps),
            (None, [Step::Member("wrap" | "unwrap"), ..]) => self.made_as(None, name, steps),
            (None, [Step::Call(_), rest @ ..]) if is_type => {
                (Value { meaning: Meaning::Foreign(name), ..Value::of_type(name) }, rest)
            }
            (None, [Step::Member(member), Step::Call(open), rest @ ..]) if self.is_base(name) => {
                (self.call(&[], member, at, *open, Dispatch::Fixed), rest)
            }
            // A helper such as `Address.functionCall(target, data)` whose file is absent.
            (None, [Step::Member(helper), Step::Call(open)])
                if is_type && ADDRESS_CALLS.contains(helper) =>
            {
                let target = self.arguments(*open).first().map(|it| it.origin).unwrap_or_default();
                self.low_level(helper, chain.tokens.clone(), target);
                (Value::default(), &[])
            }
            (None, [Step::Member(_), Step::Call(_), ..]) if is_type => (Value::default(), steps),
            (None, [Step::Member(_)]) if is_type => (Value::of_type(name), &[]),
            (None, [Step::Call(_), rest @ ..]) if is_global(name) => {
                let is_hash = matches!(name, "keccak256" | "sha256" | "blockhash");
                (Value::of_type(if is_hash { "bytes32" } else { "" }), rest)
            }
            (None, [Step::Call(open), rest @ ..]) => {
                (self.call(&[], name, at, *open, Dispatch::Virtual), rest)
            }
            // Only a variable of a base that is not at hand is left.
            (None, _) => (Value { location: Some(Location::Storage), ..Value::default() }, steps),
        }
    }

    /// What the first names of `chain` mean, the last of those names, and the steps after it.
    fn mention(&mut self, chain: &'s Chain<'a>) -> (Option<Named>, &'a str, Steps<'s, 'a>) {
        let (mut name, mut steps) = (chain.root, chain.steps.as_slice());
        let mut named = self.system.resolve(self.node, name);
        while let (Some(space @ Named::Namespace(_)), [Step::Member(inner), rest @ ..]) =
            (named, steps)
        {
            (named, name, steps) = (self.system.member(space, inner), inner, rest);
        }
        if let (Some(Named::Contract(node)), [Step::Member(_), ..]) = (named, steps) {
            self.effects.mentions.push((node, chain.tokens.start));
        }
        (named, name, steps)
    }

    /// A new struct, a member of an enum, or a value type that is wrapped or unwrapped.
    fn made_as(
        &self,
        named: Option<Named>,
        name: &'a str,
        steps: Steps<'s, 'a>,
    ) -> (Value<'a>, Steps<'s, 'a>) {
        let made = Value { location: Some(Location::Memory), ..Value::of_type(name) };
        match (named, steps) {
            (Some(Named::Struct(node, index)), [Step::Call(_), rest @ ..]) => {
                (Value { meaning: Meaning::Struct(node, index), ..made }, rest)
            }
            (_, [Step::Member("unwrap"), Step::Call(_), rest @ ..]) => (Value::default(), rest),
            (_, [Step::Member("selector")]) => (Value::of_type("bytes4"), &[]),
            (
                _,
                [Step::Member("wrap"), Step::Call(_), rest @ ..] | [Step::Member(_), rest @ ..],
            ) => (made, rest),
            _ => (Value::default(), &[]),
        }
    }

    /// `receiver.name(…)`: a call to another contract, or to a library that is used for its type.
    pub(super) fn method(
        &mut self,
        start: usize,
        (of, receiver): (Value<'a>, Origin<'a>),
        name: &'a str,
        open: usize,
    ) -> Value<'a> {
        let (system, arguments) = (self.system, self.arguments(open));
        let named_at = (start..open).rfind(|&at| self.tokens.word(at) == name).unwrap_or(start);
        let party = if of.depth == 0 { of.meaning } else { Meaning::Other };
        let (mut declared, mut result) = (None, Value::default());
        let is_view = match party {
            Meaning::Contract(node) if system.offers(node, name) => {
                let choice = system.choose(&system.node(node).lineage, name, &arguments);
                declared = choice.map(|choice| choice.function);
                let getter = system.find_variable(node, name);
                let got =
                    getter.map(|(owner, it)| Value { depth: 0, ..system.value_of(owner, it) });
                result = declared.map(|id| self.result(id)).or(got).unwrap_or_default();
                declared.map_or(getter.is_some(), |id| system.function(id).is_view())
            }
            Meaning::Address if name == "staticcall" => true,
            _ => {
                let own = Argument { name: None, origin: receiver, value: of };
                let used = self.used_method(own, name, &arguments);
                let is_used = used.is_some();
                let used = used.map(|it| self.called(it, named_at, open, Dispatch::Fixed));
                let is_contract = matches!(party, Meaning::Contract(_) | Meaning::Foreign(_));
                let is_address = is_contract || party == Meaning::Address;
                // The helpers around a token's own functions are also the calls that they make.
                if !(is_address && ADDRESS_CALLS.contains(&name) || is_contract && !is_used) {
                    if !is_used {
                        self.act(ActKind::Method(name), named_at, self.tokens.next(open));
                    }
                    return used.unwrap_or_default();
                }
                is_contract && READING_WORDS.has(name_words(name).next().unwrap_or_default())
            }
        };
        let (tokens, arguments) =
            (start..named_at + 1, arguments.iter().map(|it| it.origin).collect());
        self.act(ActKind::External(self.effects.externals.len()), start, self.tokens.next(open));
        let external =
            External { party, function: name, declared, is_view, tokens, receiver, arguments };
        self.effects.externals.push(external);
        result
    }

    pub(super) fn low_level(&mut self, function: &'a str, tokens: Range<usize>, to: Origin<'a>) {
        self.act(ActKind::External(self.effects.externals.len()), tokens.start, tokens.end);
        self.effects.externals.push(External {
            party: Meaning::Address,
            function,
            declared: None,
            is_view: false,
            tokens,
            receiver: to,
            arguments: Vec::new(),
        });
    }

    /// The function that a `using` directive gives to `receiver` under that name.
    fn used_method(
        &self,
        receiver: Argument<'a>,
        name: &str,
        arguments: &[Argument<'a>],
    ) -> Option<Choice<'a>> {
        let system = self.system;
        let mut users = system.node(self.node).lineage.clone();
        users.push(system.file_of(self.node));
        // The file of a struct may give it methods for everyone.
        if let Meaning::Struct(owner, _) = receiver.value.meaning {
            users.push(system.file_of(owner));
        }
        let used = users.into_iter().flat_map(|user| &system.node(user).libraries);
        let libraries = Vec::from_iter(used.map(|(library, _)| *library));
        let choice = system.choose(&libraries, name, &[&[receiver], arguments].concat())?;
        system.is_method_of(choice.function, receiver.value).then_some(choice)
    }

    /// Notes a call to the fitting function of `owners`, and gives what it returns.
    fn call(
        &mut self,
        owners: &[NodeId],
        name: &'a str,
        at: usize,
        open: usize,
        dispatch: Dispatch,
    ) -> Value<'a> {
        let arguments = self.arguments(open);
        if let Some(choice) = self.system.choose(owners, name, &arguments) {
            return self.called(choice, at, open, dispatch);
        }
        if name.starts_with("_msgSender") {
            return Value::of_type("address");
        }
        let unresolved =
            ActKind::Unresolved { name, is_modifier: false, arguments: joined(&arguments) };
        self.act(unresolved, at, self.tokens.next(open));
        Value::default()
    }

    fn called(&mut self, choice: Choice<'a>, at: usize, open: usize, how: Dispatch) -> Value<'a> {
        let result = self.result(choice.function);
        let place = self.note(choice, at, how);
        self.act(ActKind::Call(place), at, self.tokens.next(open));
        result
    }

    /// Gives the place of the call among all.
    fn note(&mut self, choice: Choice<'a>, at: usize, dispatch: Dispatch) -> usize {
        let Choice { function: callee, is_sure, arguments } = choice;
        self.effects.calls.push(Call { callee, dispatch, is_sure, at, arguments });
        self.effects.calls.len() - 1
    }

    fn result(&self, function: FunctionId) -> Value<'a> {
        let first = self.system.function(function).returns.first();
        first.map(|value| self.system.value_of(function.0, value)).unwrap_or_default()
    }

    fn contract(&self, node: NodeId) -> Value<'a> {
        Value { meaning: Meaning::Contract(node), ..Value::of_type(self.system.name(node)) }
    }

    fn is_base(&self, name: &str) -> bool {
        let lineage = self.system.node(self.node).lineage.iter();
        lineage.flat_map(|&it| &self.system.node(it).bases).any(|(base, _)| *base == name)
    }
}

fn joined<'a>(arguments: &[Argument<'a>]) -> Origin<'a> {
    arguments.iter().map(|it| it.origin).fold(Origin::default(), BitOr::bitor)
}

/// Whether the language has a function of that name. A missing base may well have a `transfer` or a `name`.
fn is_global(name: &str) -> bool {
    is_builtin(name)
        && !matches!(name, "transfer" | "send" | "name" | "balance" | "max" | "min" | "call")
}
