//! Who calls a function, who writes a variable, and who inherits a contract. Only the files that have
//! the name are parsed, and tests, mocks and dependencies do not count.

use std::collections::VecDeque;

use findings_code::DeclarationKind;
use rustc_hash::FxHashSet;

use super::effects::{ActKind, Dispatch, Write};
use super::{Access, CodeLine, FunctionId, Meaning, NodeId, Run, Slot, System};
use crate::Symbol;

/// Far above what leads to a real function; it keeps generated code from taking quadratic time.
const MOST_FOLLOWED: usize = 256;

/// A statement of some function.
pub struct Site {
    pub code: CodeLine,
    pub function: Symbol,
    /// `Vault.withdraw`
    pub name: String,
}

/// A function that can be called from outside.
pub struct WayIn {
    pub header: CodeLine,
    pub function: Symbol,
    pub name: String,
    pub access: Access,
}

/// A state variable with the node that declares it, or a field of a struct.
#[derive(Clone, Copy)]
pub(super) enum Storage<'a> {
    Variable(NodeId, &'a str),
    Field(Slot<'a>),
}

impl<'a> System<'a> {
    /// Each call of `function`, from its own contract or from another.
    pub(super) fn callers(&self, function: FunctionId) -> Vec<Site> {
        self.sites(self.calls_of(function, true))
    }

    /// The functions that can be called from outside and reach `function` inside their contract.
    pub(super) fn ways_in(&self, function: FunctionId) -> Vec<WayIn> {
        let (mut seen, mut queue) = (FxHashSet::from_iter([function]), VecDeque::from([function]));
        let mut found = Vec::new();
        while let Some(callee) = queue.pop_front()
            && seen.len() < MOST_FOLLOWED
        {
            for (caller, _) in self.calls_of(callee, false) {
                if seen.insert(caller) {
                    queue.push_back(caller);
                    found.extend(self.function(caller).is_exposed().then_some(caller));
                }
            }
        }
        let way_in = |id: FunctionId| {
            // A base's function may reach it only as the override in an heir.
            let is_inherited = self.node(function.0).lineage.contains(&id.0);
            let access = Run::of(self, if is_inherited { function.0 } else { id.0 }, id).access;
            let (header, name) = (self.header(id), self.qualified_function(id));
            Some(WayIn { header, function: self.symbol(id)?, name, access })
        };
        found.into_iter().filter_map(way_in).collect()
    }

    /// Each statement that writes `storage`, or hands it to a function that may.
    pub(super) fn writers(&self, storage: Storage<'a>) -> Vec<Site> {
        let (Storage::Variable(_, name) | Storage::Field(Slot { name, .. })) = storage;
        let is_hit = |write: &Write| match storage {
            Storage::Variable(node, name) => write.variable == Some((node, name)),
            Storage::Field(slot) => write.slots.contains(&slot),
        };
        let mut found = Vec::new();
        // Many contracts have a variable of one name, and those that cannot see this one are not parsed.
        let seeing = match storage {
            Storage::Variable(node, _) => self.files.importing(self.file_of(node)),
            Storage::Field(_) => (0..self.files.all.len()).collect(),
        };
        for id in self.functions_with(name, |file| seeing.contains(&file)) {
            let effects = self.effects(id);
            let hands_over = |call: usize| {
                let (call, Storage::Variable(node, name)) = (&effects.calls[call], storage) else {
                    return false;
                };
                let callee = self.function(call.callee);
                let mut given = callee.parameters.iter().zip(&call.arguments);
                !callee.is_view()
                    && given.any(|(it, from)| it.is_pointer() && from.root == Some((node, name)))
            };
            let writing = effects.acts.iter().filter(|act| match act.kind {
                ActKind::Write(write) => is_hit(&effects.writes[write]),
                ActKind::Call(call) => hands_over(call),
                _ => false,
            });
            found.extend(writing.map(|act| (id, act.at)));
        }
        self.sites(found)
    }

    /// The contracts that inherit `base`.
    pub(super) fn heirs(&self, base: NodeId) -> Vec<NodeId> {
        let (mut found, mut next) = (vec![base], 0);
        while let Some(&base) = found.get(next).filter(|_| next < MOST_FOLLOWED) {
            let direct = self.nodes_with(self.name(base));
            let direct =
                direct.filter(|&it| self.node(it).bases.iter().any(|it| it.1 == Some(base)));
            let new = Vec::from_iter(direct.filter(|it| !found.contains(it)));
            found.extend(new);
            next += 1;
        }
        found.split_off(1)
    }

    /// The functions with a body that a call of `declared` on another contract may run.
    pub(super) fn implementations(&self, declared: FunctionId) -> Vec<FunctionId> {
        let name = &self.function(declared).name;
        let owners = Vec::from_iter(self.nodes_with(name));
        let fitting =
            self.overloads(&owners, name).filter(|&id| self.is_behind(declared.0, declared, id));
        fitting.filter(|&id| self.function(id).is_implemented).collect()
    }

    fn calls_of(&self, function: FunctionId, from_outside_too: bool) -> Vec<(FunctionId, usize)> {
        let lineage = &self.node(function.0).lineage;
        let mut found = Vec::new();
        for id in self.functions_with(&self.function(function).name, |_| true) {
            let effects = self.effects(id);
            let inner = effects.calls.iter().filter(|call| {
                let is_replaced = call.dispatch == Dispatch::Virtual
                    && lineage.contains(&id.0)
                    && self.override_in(lineage, call.callee) == Some(function);
                call.callee == function || is_replaced
            });
            let outer = effects.externals.iter().filter(|call| match (call.party, call.declared) {
                (Meaning::Contract(party), Some(declared)) => {
                    from_outside_too && self.is_behind(party, declared, function)
                }
                _ => false,
            });
            let mut places =
                Vec::from_iter(inner.map(|it| it.at).chain(outer.map(|it| it.tokens.start)));
            places.sort_unstable();
            found.extend(places.into_iter().map(|at| (id, at)));
        }
        found
    }

    /// Whether a call of `declared` on a `party` may run `function`. Anyone implements the interfaces of
    /// the dependencies, so those say nothing of who is called.
    fn is_behind(&self, party: NodeId, declared: FunctionId, function: FunctionId) -> bool {
        let is_same = self.function(declared).name == self.function(function).name
            && self.signature(declared) == self.signature(function);
        let is_party = |contract: NodeId| {
            self.node(contract).lineage.contains(&party)
                || self.node(party).is(DeclarationKind::Interface)
                    && self.is_namesake(party, contract)
        };
        declared == function
            || is_same
                && self.files.all[self.file_of(party)].is_production
                && (is_party(function.0) || self.heirs(function.0).into_iter().any(is_party))
    }

    fn nodes_with(&self, name: &str) -> impl Iterator<Item = NodeId> {
        let files = self.files.using(name).filter(|&file| self.files.all[file].is_production);
        files.flat_map(|file| self.files.contracts_in(file).map(|(node, _)| node).chain([file]))
    }

    /// The functions whose text has `name`, in the files whose places are wanted.
    fn functions_with(
        &self,
        name: &str,
        is_wanted: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = FunctionId> {
        let nodes = self.nodes_with(name).filter(move |&node| is_wanted(self.file_of(node)));
        let all = nodes.flat_map(|node| self.own_functions(node));
        all.filter(move |&id| {
            self.tokens(id.0).words(self.function(id).tokens.clone()).any(|it| it == name)
        })
    }

    fn sites(&self, places: Vec<(FunctionId, usize)>) -> Vec<Site> {
        let site = |(id, at)| {
            let (code, name) = (self.statement(id, at), self.qualified_function(id));
            Some(Site { code, function: self.symbol(id)?, name })
        };
        let mut all = Vec::from_iter(places.into_iter().filter_map(site));
        all.dedup_by(|next, first| next.code.is_at(&first.code));
        all
    }
}
