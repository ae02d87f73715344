//! The direct relations between contracts. An interface stands for those in scope that implement
//! it, since that is where a call through it lands.

use std::collections::{BTreeMap, BTreeSet};

use findings_code::DeclarationKind;
use findings_text::{WordList, word_list};
use rustc_hash::FxHashMap;

use crate::EdgeKind;
use crate::scoped::ScopedSystem;
use findings_workspace::functions::{Meaning, NodeId, namesakes};

/// An interface with more implementers than this says nothing of which is meant.
const MOST_IMPLEMENTERS: usize = 12;
/// A struct is searched again for each variable of its type, so only this far.
const MOST_FIELDS: usize = 64;
static STANDARD_ENDINGS: WordList = word_list!("standard-endings");

pub struct Link<'a> {
    pub from: NodeId,
    pub to: NodeId,
    pub kind: EdgeKind,
    pub line: usize,
    pub via: Option<NodeId>,
    pub members: BTreeSet<&'a str>,
}

pub struct Implementers(FxHashMap<NodeId, Vec<NodeId>>);

/// The links that start at `from`, by kind.
pub fn links<'a>(
    system: &ScopedSystem<'a>,
    implementers: &Implementers,
    from: NodeId,
) -> Vec<Link<'a>> {
    let (node, code) = (system.node(from), system.tokens(from));
    let mut links = BTreeMap::new();
    let mut add = |kind: EdgeKind, named: NodeId, line: usize, member: Option<&'a str>| {
        let behind = if kind.is_interaction() { implementers.of(named) } else { &[] };
        // A contract that calls its own interface means another of its kind, not itself.
        let others = behind.iter().filter(|&&to| !system.node(to).lineage.contains(&from));
        let mut targets: Vec<_> = others.map(|&to| (to, Some(named))).collect();
        if targets.is_empty() && named != from {
            targets.push((named, None));
        }
        for (to, via) in targets {
            let link = Link { from, to, kind, line, via, members: BTreeSet::new() };
            let link = links.entry((kind, to)).or_insert(link);
            link.line = link.line.min(line);
            link.members.extend(member);
        }
    };
    let first_line = node.contract.map_or(1, |contract| contract.declaration.lines.first);
    for base in node.bases.iter().filter_map(|(_, base)| *base) {
        add(EdgeKind::Inherits, base, first_line, None);
    }
    let is_library = |&found: &NodeId| system.node(found).is(DeclarationKind::Library);
    for (library, at) in node.libraries.iter().filter(|(library, _)| is_library(library)) {
        add(EdgeKind::Library, *library, code.line(*at), None);
    }
    let signatures =
        node.members.functions.iter().flat_map(|f| f.parameters.iter().chain(&f.returns));
    for variable in node.members.state.iter().chain(signatures) {
        if let Meaning::Struct(owner, _) = system.meaning(from, &variable.type_)
            && is_library(&owner)
        {
            add(EdgeKind::Library, owner, code.line(variable.at), None);
        }
    }
    for variable in &node.members.state {
        for held in held_in(system, system.meaning(from, &variable.type_)) {
            add(EdgeKind::Field, held, code.line(variable.at), Some(&variable.name));
        }
    }
    for (index, effects) in system.all_effects(from).enumerate() {
        let function = node.members.functions.get(index);
        if function.is_none_or(|function| function.is_setup(code)) {
            let parameters = function.into_iter().flat_map(|function| &function.parameters);
            for parameter in parameters {
                for given in held_in(system, system.meaning(from, &parameter.type_)) {
                    add(EdgeKind::Wiring, given, code.line(parameter.at), None);
                }
            }
            for &(given, at) in &effects.casts {
                add(EdgeKind::Wiring, given, code.line(at), None);
            }
        }
        for &(made, at) in &effects.creations {
            add(EdgeKind::Creates, made, code.line(at), None);
        }
        for &(library, at) in effects.mentions.iter().filter(|(named, _)| is_library(named)) {
            add(EdgeKind::Library, library, code.line(at), None);
        }
        for call in effects.calls.iter().filter(|call| is_library(&call.callee.0)) {
            let name = &system.function(call.callee).name;
            add(EdgeKind::Library, call.callee.0, code.line(call.at), Some(name));
        }
        for call in &effects.externals {
            if let Meaning::Contract(party) = call.party {
                add(EdgeKind::Call, party, code.line(call.tokens.start), Some(call.function));
            }
        }
    }
    links.into_values().collect()
}

/// The contract that a value is, or those in the fields of a struct.
fn held_in(system: &ScopedSystem, meaning: Meaning) -> Vec<NodeId> {
    let contract = |meaning| match meaning {
        Meaning::Contract(node) => Some(node),
        _ => None,
    };
    let Meaning::Struct(owner, index) = meaning else { return Vec::from_iter(contract(meaning)) };
    let fields = system.node(owner).members.structs[index].fields.iter().take(MOST_FIELDS);
    fields.filter_map(|field| contract(system.meaning(owner, &field.type_))).collect()
}

impl Implementers {
    /// `is_own` tells the project's files from its dependencies, whose interfaces anyone implements.
    pub fn find(system: &ScopedSystem, is_own: impl Fn(&str) -> bool) -> Self {
        let telling = system.contracts().filter(|&node| {
            system.node(node).is(DeclarationKind::Interface)
                && is_own(system.path(node))
                && !is_standard(system.name(node))
        });
        let mut found: FxHashMap<_, Vec<_>> = telling.map(|node| (node, Vec::new())).collect();
        let mut leaves_named: FxHashMap<&str, Vec<NodeId>> = FxHashMap::default();
        for leaf in system.contracts().filter(|&node| system.is_leaf(node)) {
            leaves_named.entry(system.name(leaf)).or_default().push(leaf);
            for ancestor in &system.node(leaf).lineage {
                found.entry(*ancestor).and_modify(|implementers| implementers.push(leaf));
            }
        }
        for (&interface, implementers) in &mut found {
            if implementers.is_empty() {
                implementers.extend(namesake(system, &leaves_named, interface));
            }
        }
        found.retain(|_, implementers| implementers.len() <= MOST_IMPLEMENTERS);
        Self(found)
    }

    pub fn of(&self, interface: NodeId) -> &[NodeId] {
        self.0.get(&interface).map_or(&[], Vec::as_slice)
    }
}

/// The one contract that is named after `interface`, if it stands behind it.
fn namesake(
    system: &ScopedSystem,
    leaves_named: &FxHashMap<&str, Vec<NodeId>>,
    interface: NodeId,
) -> Option<NodeId> {
    let mut named = namesakes(system.name(interface)).filter_map(|name| leaves_named.get(name));
    let &[leaf] = named.next()?.as_slice() else { return None };
    system.is_namesake(interface, leaf).then_some(leaf)
}

fn is_standard(name: &str) -> bool {
    name.strip_prefix("IERC").is_some_and(|rest| {
        let ending = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        STANDARD_ENDINGS.contains(&ending.trim_end_matches("Upgradeable"))
    })
}
