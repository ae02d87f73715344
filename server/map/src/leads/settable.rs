//! Parameters and dependencies that can be replaced while the system runs, and who reads them
//! live. A balance is not one: what is counted up or down, or kept for each caller, is left out.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Reachable, Survey};
use crate::signals::DATA;
use findings_code::solidity::Function;
use findings_workspace::functions::{Effects, FunctionId, Meaning, NodeId, Slot};

use crate::{FunctionLine, Settable};
use findings_text::name_words;

#[derive(Default)]
struct Setters {
    entries: BTreeSet<FunctionId>,
    /// The entries, and the helpers that do the writing.
    functions: BTreeSet<FunctionId>,
    holds_contract: bool,
}

impl<'a> Survey<'_, 'a> {
    pub(super) fn settable(&self, contract: NodeId, entries: &[Reachable]) -> Vec<Settable> {
        let system = self.system;
        let mut counted: FxHashSet<Slot> = FxHashSet::default();
        let mut called = FxHashSet::default();
        let mut readers: FxHashMap<Slot, BTreeMap<FunctionId, usize>> = FxHashMap::default();
        let mut getters: FxHashMap<Slot, BTreeSet<&str>> = FxHashMap::default();
        for entry in entries {
            let function = system.function(entry.function);
            let is_live = !self.is_setup(entry);
            for visit in entry.visits.iter().filter(|visit| system.in_scope(visit.function.0)) {
                let effects = system.effects(visit.function);
                counted.extend(&effects.accumulated);
                called.extend(effects.externals.iter().filter_map(|call| call.receiver.variable));
                for &(slot, at) in effects.reads.iter().filter(|_| is_live) {
                    if function.is_view() {
                        getters.entry(slot).or_default().insert(&function.name);
                    }
                    if !(function.is_view()
                        && is_plain_getter(system.function(visit.function), effects))
                    {
                        readers.entry(slot).or_default().entry(visit.function).or_insert(at);
                    }
                }
            }
        }
        let mut leads = Vec::new();
        for (slot, setters) in
            self.setters(entries).into_iter().filter(|(s, _)| !counted.contains(s))
        {
            let mut readers = readers.remove(&slot).unwrap_or_default();
            readers.retain(|function, _| !setters.functions.contains(function));
            let own_getter = slot.structure.is_none().then_some(slot.name);
            for getter in getters.remove(&slot).into_iter().flatten().chain(own_getter) {
                for &(function, at) in self.callers.get(&(contract, getter)).into_iter().flatten() {
                    readers.entry(function).or_insert(at);
                }
            }
            let set_by = setters.entries.iter().map(|&f| self.place(f, system.function(f).line));
            let read_by: Vec<FunctionLine> =
                readers.into_iter().map(|(f, at)| self.place_of(f, at)).collect();
            leads.push(Settable {
                name: slot.structure.map_or(slot.name.to_owned(), |s| format!("{s}.{}", slot.name)),
                is_dependency: setters.holds_contract || called.contains(slot.name),
                set_by: set_by.collect(),
                read_by,
            });
        }
        leads.sort_by_key(|lead| (!lead.is_dependency, lead.read_by.is_empty()));
        leads
    }

    fn setters(&self, entries: &[Reachable]) -> BTreeMap<Slot<'a>, Setters> {
        let mut found: BTreeMap<Slot, Setters> = BTreeMap::new();
        for entry in entries.iter().filter(|entry| !self.is_setup(entry)) {
            let is_setter = self.is_setter(entry);
            for visit in entry.visits.iter().filter(|visit| self.system.in_scope(visit.function.0))
            {
                let effects = self.system.effects(visit.function);
                let only_sets = match visit.function == entry.function {
                    true => effects.externals.iter().all(|call| call.is_view),
                    false => {
                        name_words(&self.system.function(visit.function).name).next() == Some("set")
                    }
                };
                for set in &effects.assignments {
                    // Entries are written by all sorts of bookkeeping, so they need more proof.
                    let counts = if set.is_entry {
                        is_setter && entry.checks_caller && !set.is_callers
                    } else {
                        is_setter || entry.checks_caller && only_sets
                    };
                    if counts && visit.is_chosen(&set.value) {
                        let setters = found.entry(set.slot).or_default();
                        setters.entries.insert(entry.function);
                        setters.functions.extend([entry.function, visit.function]);
                        setters.holds_contract |=
                            matches!(set.meaning, Meaning::Contract(_) | Meaning::Foreign(_));
                    }
                }
            }
        }
        found
    }

    /// `updatePosition` is open to all and does work; `updateFee` asks who calls.
    fn is_setter(&self, entry: &Reachable) -> bool {
        let verb =
            name_words(&self.system.function(entry.function).name).next().unwrap_or_default();
        verb == "set" || entry.checks_caller && DATA.setter_verbs.iter().any(|known| known == verb)
    }

    pub(super) fn is_setup(&self, entry: &Reachable) -> bool {
        self.system.function(entry.function).is_setup(self.system.tokens(entry.function.0))
    }
}

/// It only hands the value out, so those that call it are the real readers.
fn is_plain_getter(function: &Function, effects: &Effects) -> bool {
    function.is_exposed() && effects.chain_count <= function.parameters.len() + 1
}
