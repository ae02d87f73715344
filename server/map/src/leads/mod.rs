//! Where to look in a contract. These are leads for the auditor, never diagnostics.
//!
//! Entry points are listed for every contract. The rest needs the whole of what is deployed, so it
//! is listed for the leaves, and may lie in their bases and libraries.

mod settable;

use std::collections::{BTreeMap, BTreeSet};

use findings_code::solidity::Mutability;
use rustc_hash::FxHashMap;

use crate::graph::Implementers;
use crate::scoped::ScopedSystem;
use crate::signals::DATA;
use crate::{ChosenTarget, EntryPoint, FunctionLine, Leads, Loop};
use findings_text::name_words;
use findings_workspace::functions::{External, FunctionId, Meaning, NodeId, Run, Visit};

pub struct Survey<'s, 'a> {
    system: &'s ScopedSystem<'a>,
    /// By contract and function name, the calls that other contracts make, each with its token.
    callers: FxHashMap<(NodeId, &'a str), Vec<(FunctionId, usize)>>,
}

/// A public or external function, and all that it runs inside its contract.
struct Reachable {
    function: FunctionId,
    visits: Vec<Visit>,
    checks_caller: bool,
}

/// The entry points that reach one token of one function.
type Reached<'e, T> = BTreeMap<(FunctionId, usize), (T, Vec<&'e Reachable>)>;

impl<'s, 'a> Survey<'s, 'a> {
    pub fn new(system: &'s ScopedSystem<'a>, implementers: &Implementers) -> Self {
        let mut callers: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for node in system.contracts_in_scope() {
            for index in 0..system.node(node).members.functions.len() {
                for call in &system.effects((node, index)).externals {
                    let Meaning::Contract(party) = call.party else { continue };
                    for &target in implementers.of(party).iter().chain([&party]) {
                        let site = ((node, index), call.tokens.start);
                        callers.entry((target, call.function)).or_default().push(site);
                    }
                }
            }
        }
        Self { system, callers }
    }

    pub fn leads(&self, node: NodeId) -> Leads {
        if !self.system.node(node).holds_state() {
            return Leads::default();
        }
        let exposed = self.system.functions(node).into_iter();
        let exposed = exposed.filter(|&id| self.system.function(id).is_exposed());
        let entries = Vec::from_iter(exposed.map(|function| {
            let run = Run::of(self.system, node, function);
            Reachable { function, checks_caller: run.checks_caller(), visits: run.visits }
        }));
        let changing: Vec<&Reachable> = entries
            .iter()
            .filter(|entry| !self.system.function(entry.function).is_view())
            .collect();
        let entry_points = changing.iter().map(|entry| self.entry_point(entry)).collect();
        if !self.system.is_leaf(node) {
            return Leads { entry_points, ..Leads::default() };
        }
        Leads {
            entry_points,
            loops: self.loops(&changing),
            settable: self.settable(node, &entries),
            chosen_targets: self.chosen_targets(&changing),
        }
    }

    fn entry_point(&self, entry: &Reachable) -> EntryPoint {
        let function = self.system.function(entry.function);
        let code = self.system.tokens(entry.function.0);
        EntryPoint {
            place: self.place(entry.function, function.line),
            modifiers: function.modifiers.iter().map(|tokens| code.quote(tokens.clone())).collect(),
            payable: function.mutability == Mutability::Payable,
            checks_caller: entry.checks_caller,
        }
    }

    fn loops(&self, entries: &[&Reachable]) -> Vec<Loop> {
        let mut reached = Reached::new();
        for entry in entries.iter().filter(|e| is_critical(&self.system.function(e.function).name))
        {
            for visit in entry.visits.iter().filter(|v| self.system.in_scope(v.function.0)) {
                let loops = self.system.effects(visit.function).loops.iter();
                for (keyword, _) in loops.filter(|(_, bound)| visit.is_stored(bound)) {
                    reached
                        .entry((visit.function, *keyword))
                        .or_insert(((), Vec::new()))
                        .1
                        .push(entry);
                }
            }
        }
        let leads = reached.into_iter().map(|((function, at), ((), entries))| {
            let code = self.system.tokens(function.0);
            let (place, header) = (self.place_of(function, at), code.quote(at..code.next(at + 1)));
            Loop { place, header, reached_from: self.names(&entries) }
        });
        leads.collect()
    }

    fn chosen_targets(&self, entries: &[&Reachable]) -> Vec<ChosenTarget> {
        let mut reached = Reached::new();
        for entry in entries {
            // Whoever deploys a contract chooses its neighbours as a matter of course.
            if self.is_setup(entry) {
                continue;
            }
            for visit in entry.visits.iter().filter(|v| self.system.in_scope(v.function.0)) {
                let calls = self.system.effects(visit.function).externals.iter();
                // Plain payments to the caller run none of its code.
                let calls_back = |call: &External| {
                    call.receiver.is_caller && !matches!(call.function, "transfer" | "send")
                };
                for call in calls.filter(|call| {
                    !call.is_view && (visit.is_chosen(&call.receiver) || calls_back(call))
                }) {
                    let site = reached.entry((visit.function, call.tokens.end));
                    site.or_insert((call, Vec::new())).1.push(entry);
                }
            }
        }
        let mut leads = Vec::new();
        for ((function, _), (call, entries)) in reached {
            leads.push(ChosenTarget {
                place: self.place_of(function, call.tokens.start),
                call: self.system.tokens(function.0).quote(call.tokens.clone()),
                low_level: call.party == Meaning::Address
                    && (call.function.to_lowercase().contains("call")
                        || call.function == "sendValue"),
                reached_from: self.names(&entries),
                checks_caller: entries.iter().all(|entry| entry.checks_caller),
            });
        }
        leads.sort_by_key(|lead| (lead.checks_caller, !lead.low_level));
        leads
    }

    fn names(&self, entries: &[&Reachable]) -> Vec<String> {
        let names = entries.iter().map(|entry| &*self.system.function(entry.function).name);
        names.map(str::to_owned).collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn place_of(&self, function: FunctionId, token: usize) -> FunctionLine {
        self.place(function, self.system.tokens(function.0).line(token))
    }

    fn place(&self, function: FunctionId, line: usize) -> FunctionLine {
        FunctionLine {
            contract: self.system.name(function.0).to_owned(),
            function: self.system.function(function).name.to_string(),
            file: self.system.path(function.0).to_owned(),
            line,
        }
    }
}

/// Whether an entry point of that name settles, pays out or answers a callback.
fn is_critical(name: &str) -> bool {
    let verb = name_words(name).next().unwrap_or_default();
    verb == "on"
        || verb != "set"
            && !DATA.setter_verbs.iter().any(|setter| setter == verb)
            && name_words(name)
                .any(|word| DATA.critical_paths.iter().any(|w| w.eq_ignore_ascii_case(word)))
}
