//! Follows one expression from its first name to its last, typing each step and noting what it reads
//! and writes.

use std::ops::Range;

use findings_code::TokenKind;
use findings_code::solidity::{Chain, Location, Step, Update, is_elementary_type};

use super::effects::{ActKind, Assignment, EffectReader, Slot, Write};
use super::overloads::{NUMBER, TEXT, Value};
use super::{Meaning, Origin};

/// Brackets around an expression are followed only this deep.
const DEEPEST: usize = 4;

pub(super) type Steps<'s, 'a> = &'s [Step<'a>];

impl<'s, 'a> EffectReader<'s, 'a> {
    /// Gives the type of the chain at `place`.
    pub(super) fn walk(&mut self, place: usize) -> Value<'a> {
        let (system, chain) = (self.system, &self.expressions.chains[place]);
        if chain.is_assembly {
            self.walk_assembly(chain);
            return Value::default();
        }
        let (mut slots, mut steps) = (Vec::new(), chain.steps.as_slice());
        let local =
            self.local(chain.tokens.start).map(|it| system.value_of(self.node, it.variable));
        let mut value = if let Some(local) = local {
            local
        } else if let Some((owner, variable)) = system.find_variable(self.node, chain.root) {
            slots.extend(
                (!variable.is_fixed()).then_some(Slot { structure: None, name: chain.root }),
            );
            let location = if variable.is_constant { Location::Memory } else { Location::Storage };
            Value { location: Some(location), ..system.value_of(owner, variable) }
        } else {
            let value;
            (value, steps) = self.start(chain);
            value
        };
        let receiver = if steps.len() > 1 { self.origin(chain) } else { Origin::default() };
        while let [step, rest @ ..] = steps {
            steps = rest;
            value = match (*step, rest) {
                (Step::Member("push" | "pop"), [Step::Call(_), rest @ ..]) if is_array(value) => {
                    steps = rest;
                    self.write(chain, &slots, chain.tokens.end);
                    Value { depth: value.depth.saturating_sub(1), ..value }
                }
                (Step::Member(name), [Step::Call(open), rest @ ..]) => {
                    steps = rest;
                    self.method(chain.tokens.start, (value, receiver), name, *open)
                }
                (Step::Member(name), _) => self.field(value, name, &mut slots),
                (Step::Index(open), _) => self.indexed(value, open),
                (Step::Call(open), _) => {
                    let (name, arguments) = (chain.root, Origin::default());
                    let through_pointer =
                        ActKind::Unresolved { name, is_modifier: false, arguments };
                    self.act(through_pointer, chain.tokens.start, self.tokens.next(open));
                    Value::default()
                }
            };
        }
        let moves_pointer = local.is_some() && chain.steps.is_empty();
        match &chain.update {
            Some(update) if value.is_stored() && !moves_pointer => {
                self.update(chain, update, &slots, value);
            }
            Some(_) => {}
            None => self.effects.reads.extend(slots.iter().map(|&it| (it, chain.tokens.start))),
        }
        value
    }

    /// The type of an expression whose chains have been walked.
    pub(super) fn value_in(&self, mut range: Range<usize>) -> Value<'a> {
        let tokens = self.tokens;
        for _ in 0..DEEPEST {
            let has = |signs: &[&str]| {
                tokens.level(range.clone()).find(|&at| signs.contains(&tokens.word(at)))
            };
            if let Some(question) = has(&["?"]) {
                range.start = question + 1;
                continue;
            }
            if has(&["==", "!=", "<", ">", "<=", ">=", "&&", "||", "!", "true", "false"]).is_some()
            {
                return Value::of_type("bool");
            }
            if let Some(first) = self.operands(range.clone()).next() {
                return self.values[self.expressions.places_in(&first.tokens).start];
            }
            match (has(&["("]), tokens.kind(range.start)) {
                (Some(open), _) => range = tokens.inside(open),
                (_, Some(TokenKind::String)) => return Value::of_type(TEXT),
                _ if tokens.word(range.start) == "-" => return Value::of_type("int8"),
                (_, Some(TokenKind::Number)) => return Value::of_type(NUMBER),
                _ => break,
            }
        }
        Value::default()
    }

    fn walk_assembly(&mut self, chain: &'s Chain<'a>) {
        match (chain.root, chain.steps.as_slice()) {
            ("sstore" | "tstore", [Step::Call(_)]) => self.write(chain, &[], chain.tokens.end),
            // The target comes after the gas.
            ("call" | "delegatecall" | "callcode", [Step::Call(open)]) => {
                let target = self.arguments(*open).get(1).map(|it| it.origin).unwrap_or_default();
                self.low_level(chain.root, chain.tokens.clone(), target);
            }
            _ => {}
        }
    }

    fn field(&self, of: Value<'a>, name: &'a str, slots: &mut Vec<Slot<'a>>) -> Value<'a> {
        if let (Meaning::Struct(owner, index), 0) = (of.meaning, of.depth) {
            let structure = &self.system.node(owner).members.structs[index];
            slots.extend(of.is_stored().then_some(Slot { structure: Some(&structure.name), name }));
            let field = structure.fields.iter().find(|field| &*field.name == name);
            let value = field.map(|field| self.system.value_of(owner, field)).unwrap_or_default();
            return Value { location: of.location, ..value };
        }
        let element = match (of.element, name) {
            ("", _) => "",
            (_, "length" | "balance") => "uint256",
            ("address", "code") => "bytes",
            _ => "",
        };
        Value { location: of.location, ..Value::of_type(element) }
    }

    fn indexed(&self, of: Value<'a>, open: usize) -> Value<'a> {
        let mut inside = self.tokens.level(self.tokens.inside(open));
        match of.depth {
            _ if inside.any(|at| self.tokens.word(at) == ":")
                && of.location == Some(Location::Calldata) =>
            {
                of
            }
            0 if of.element.is_empty() => of,
            0 => Value { location: of.location, ..Value::of_type("bytes1") },
            depth => Value { depth: depth - 1, ..of },
        }
    }

    fn update(&mut self, chain: &'s Chain<'a>, how: &Update, slots: &[Slot<'a>], to: Value<'a>) {
        let statement = self.body.statement_at(chain.tokens.start);
        self.write(chain, slots, statement.map_or(chain.tokens.end, |it| it.tokens.end));
        let Some(&slot) = slots.last() else { return };
        let is_same = |it: &Chain| it.root == chain.root && it.tokens.len() == chain.tokens.len();
        match how {
            Update::Counted => self.effects.accumulated.push(slot),
            Update::Assigned(value) if self.operands(value.clone()).any(is_same) => {
                self.effects.accumulated.push(slot);
            }
            Update::Assigned(value) => {
                let (value, key) = (self.origin_of_all(value), self.origin_of_all(&chain.tokens));
                let is_indexed = chain.steps.iter().any(|step| matches!(step, Step::Index(_)));
                self.effects.assignments.extend((value.parameters != 0).then_some(Assignment {
                    slot,
                    meaning: to.meaning,
                    value,
                    is_entry: is_indexed || slots[0].structure.is_some(),
                    is_callers: key.is_caller,
                }));
            }
            Update::Combined | Update::Deleted => {}
        }
    }

    fn write(&mut self, chain: &'s Chain<'a>, slots: &[Slot<'a>], done_at: usize) {
        let names = chain.names().filter(|name| !matches!(*name, "push" | "pop"));
        self.act(ActKind::Write(self.effects.writes.len()), chain.tokens.start, done_at);
        self.effects.writes.push(Write {
            name: Vec::from_iter(names).join("."),
            variable: self.origin(chain).root,
            slots: slots.to_vec(),
            is_callers: self.origin_of_all(&chain.tokens).uses_caller,
        });
    }

    /// The value of a chain that starts with no variable, and the steps that are left.
    fn start(&mut self, chain: &'s Chain<'a>) -> (Value<'a>, Steps<'s, 'a>) {
        let (tokens, at) = (self.tokens, chain.tokens.start);
        let typed = |element, rest| (Value::of_type(element), rest);
        match (chain.root, chain.steps.as_slice()) {
            ("(", steps) => (self.value_in(tokens.inside(at)), steps),
            ("type", [Step::Call(open), Step::Member(member), rest @ ..]) => match *member {
                "min" | "max" => typed(tokens.word(open + 1), rest),
                _ => typed("", rest),
            },
            ("msg" | "tx" | "block", [Step::Member(member), rest @ ..]) => match *member {
                "sender" | "origin" | "coinbase" => typed("address", rest),
                "data" => typed("bytes", rest),
                "sig" => typed("bytes4", rest),
                _ => typed("uint256", rest),
            },
            ("abi", [Step::Member("decode"), Step::Call(_), rest @ ..]) => typed("", rest),
            (root @ ("abi" | "bytes" | "string"), [Step::Member(_), Step::Call(_), rest @ ..]) => {
                typed(if root == "abi" { "bytes" } else { root }, rest)
            }
            (root, [Step::Index(_), ..]) if tokens.before(at) == "new" => {
                (Value { depth: chain.steps.len() - 1, ..Value::of_type(root) }, &[])
            }
            (root, [Step::Call(open), rest @ ..])
                if root == "payable" || is_elementary_type(root) =>
            {
                let from = self.value_in(tokens.inside(*open));
                let to = Value { location: from.location, ..Value::of_type(root) };
                let is_kept = from.element == NUMBER || from.element == to.element;
                self.effects.may_wrap |= root.contains("int") && !is_kept && !widens(from, to);
                (to, rest)
            }
            _ => self.start_with_name(chain),
        }
    }
}

/// Whether `push` on it is the language's own. Of an unknown type in storage, that is the likeliest.
fn is_array(value: Value) -> bool {
    value.is_stored() && (value.depth > 0 || matches!(value.element, "bytes" | ""))
}

fn widens(from: Value, to: Value) -> bool {
    let size = |it: Value| it.element.strip_prefix("uint")?.parse::<u16>().ok();
    size(from).zip(size(to)).is_some_and(|(from, to)| from < to)
}
