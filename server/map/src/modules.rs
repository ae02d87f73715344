//! Groups the contracts in scope into modules: what must be read together stays together, and a
//! risky boundary pulls nothing across it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use findings_code::DeclarationKind;
use findings_text::{has_name_word, name_parts, paths};
use findings_workspace::settings::MapSettings;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cluster::cluster;
use crate::graph::{Implementers, Link};
use crate::labels::Tags;
use crate::scoped::ScopedSystem;
use crate::{EdgeKind, Label};
use findings_code::solidity::Function;
use findings_workspace::functions::NodeId;

const MOST_CORES: usize = 3;
/// Far above what a real contract is made of; it keeps a generated chain from taking quadratic time.
const MOST_PARTS: usize = 512;

pub struct Group {
    pub id: String,
    /// The weightiest first.
    pub members: Vec<NodeId>,
    /// How many of the first members are its core.
    pub cores: usize,
}

/// The modules, the weightiest first.
pub fn group(
    system: &ScopedSystem,
    implementers: &Implementers,
    links: &[Link],
    tags: &[Tags],
    settings: &MapSettings,
) -> Vec<Group> {
    let mut members: Vec<NodeId> = system.contracts_in_scope().collect();
    let leaves: Vec<NodeId> =
        members.iter().copied().filter(|&node| system.is_leaf(node)).collect();
    let users = users(system, implementers, links, &leaves);
    let weights = weights(system, &users);
    members.sort_by_key(|&node| {
        (users[node].is_empty(), Reverse((system.is_leaf(node), weights[node])))
    });
    let (count, ties) = ties(system, &leaves, &users, links, tags);
    let clusters = cluster(count, &ties);

    let chosen: FxHashMap<&str, &String> = (settings.modules.iter())
        .flat_map(|(id, names)| names.iter().map(move |name| (name.as_str(), id)))
        .collect();
    let chosen_for = |node: NodeId| {
        let name = system.name(node);
        chosen.get(&*system.qualified_name(node)).or(chosen.get(name)).copied()
    };
    let mut taken: FxHashSet<String> = settings.modules.keys().cloned().collect();
    let mut groups: Vec<Group> = Vec::new();
    let mut places = FxHashMap::default();
    let (mut by_id, mut by_cluster, mut by_folder) =
        (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
    for &node in &members {
        let (is_leaf, folder) = (system.is_leaf(node), paths::parent(system.path(node)));
        // A part goes with most of its users, and one that nothing uses with its folder.
        let known = match chosen_for(node) {
            Some(id) => by_id.get(id).copied(),
            None if is_leaf => by_cluster.get(&clusters[node]).copied(),
            None => commonest(users[node].iter().map(|leaf| places[leaf]))
                .or(by_folder.get(folder).copied()),
        };
        let place = known.unwrap_or_else(|| {
            let id = chosen_for(node)
                .cloned()
                .unwrap_or_else(|| fresh_id(system.name(node), &mut taken));
            by_id.insert(id.clone(), groups.len());
            groups.push(Group { id, members: Vec::new(), cores: 0 });
            groups.len() - 1
        });
        places.insert(node, place);
        by_cluster.entry(clusters[node]).or_insert(place);
        by_folder.entry(folder).or_insert(place);
        let group = &mut groups[place];
        let is_core = group
            .members
            .first()
            .is_none_or(|&first| is_leaf && weights[node] * 3 >= weights[first] * 2);
        group.cores += usize::from(is_core && group.cores < MOST_CORES);
        group.members.push(node);
    }
    groups
}

/// For each node, the leaves that it is a part of: as a base, a library or an interface.
fn users(
    system: &ScopedSystem,
    implementers: &Implementers,
    links: &[Link],
    leaves: &[NodeId],
) -> Vec<Vec<NodeId>> {
    let mut parts = vec![Vec::new(); system.ids().len()];
    for link in links.iter().filter(|link| system.in_scope(link.to)) {
        if !link.kind.is_interaction() || system.node(link.to).is(DeclarationKind::Interface) {
            parts[link.from].push(link.to);
        }
    }
    let mut users = vec![Vec::new(); system.ids().len()];
    for &leaf in leaves {
        let (mut pending, mut budget) = (vec![leaf], 0..MOST_PARTS);
        while let Some(part) = budget.next().and(pending.pop()) {
            if users[part].last() != Some(&leaf) {
                users[part].push(leaf);
                pending.extend(&parts[part]);
            }
        }
    }
    for (node, users) in users.iter_mut().enumerate().filter(|(_, users)| users.is_empty()) {
        users.extend(implementers.of(node));
    }
    users
}

/// The weighted ties between leaves, and the number of their ends. What several leaves have in
/// common (a part, a folder, a label) is an end too, which ties them without a tie for each pair.
fn ties(
    system: &ScopedSystem,
    leaves: &[NodeId],
    users: &[Vec<NodeId>],
    links: &[Link],
    tags: &[Tags],
) -> (usize, Vec<(usize, usize, f64)>) {
    let end = |node: NodeId| if let [only] = users[node][..] { only } else { node };
    let is_tie = |link: &&Link| {
        link.kind.is_interaction() && system.in_scope(link.to) && end(link.from) != end(link.to)
    };
    let links: Vec<&Link> = links.iter().filter(is_tie).collect();
    // What many contracts deal with says little about any one of them.
    let mut dealers: FxHashMap<NodeId, f64> = FxHashMap::default();
    let sides = |link: &Link| link.via.into_iter().chain([link.to]);
    links
        .iter()
        .filter(|link| link.kind == EdgeKind::Call)
        .copied()
        .flat_map(sides)
        .for_each(|side| *dealers.entry(side).or_default() += 1.0);
    let mut ties = Vec::new();
    for link in links.into_iter().filter(|link| tags[end(link.from)].risk(&tags[link.to]).is_none())
    {
        let dealers =
            sides(link).filter_map(|side| dealers.get(&side).copied()).fold(1.0, f64::max);
        let weight = match link.kind {
            EdgeKind::Creates => 4.0,
            EdgeKind::Call => link.members.len().min(4) as f64 / dealers.sqrt(),
            _ => 0.5 / dealers.sqrt(),
        };
        // A vault that deposits in a lending pool is its customer, not a part of it.
        let [near, far] = [link.from, link.to].map(|node| tags[end(node)].main_label());
        let is_foreign = near != far && near != Label::Generic && far != Label::Generic;
        ties.push((end(link.from), end(link.to), if is_foreign { weight / 4.0 } else { weight }));
    }
    for (part, users) in users.iter().enumerate().filter(|(_, users)| users.len() > 1) {
        let count = users.len() as f64;
        let weight = if system.node(part).holds_state() { 4.0 / count.sqrt() } else { 1.0 / count };
        ties.extend(users.iter().map(|&leaf| (leaf, part, weight)));
    }
    let mut lookalikes = BTreeMap::new();
    for &leaf in leaves {
        let (folder, label) = (paths::parent(system.path(leaf)), tags[leaf].main_label());
        let same_label = (label != Label::Generic).then_some((("", label), 1.5));
        for (key, weight) in [((folder, Label::Generic), 0.5)].into_iter().chain(same_label) {
            let next = system.ids().len() + lookalikes.len();
            ties.push((leaf, *lookalikes.entry(key).or_insert(next), weight));
        }
    }
    (system.ids().len() + lookalikes.len(), ties)
}

/// The lowest on a tie, which is the weightiest module.
fn commonest(places: impl Iterator<Item = usize>) -> Option<usize> {
    let mut counts: FxHashMap<usize, usize> = FxHashMap::default();
    places.for_each(|place| *counts.entry(place).or_default() += 1);
    counts.into_iter().max_by_key(|&(place, count)| (count, Reverse(place))).map(|(place, _)| place)
}

/// How much of the system's work each contract does; a leaf's includes its share of its parts'.
fn weights(system: &ScopedSystem, users: &[Vec<NodeId>]) -> Vec<usize> {
    let mut weights = vec![0; users.len()];
    for id in system.contracts_in_scope() {
        let node = system.node(id);
        let changes_state = |f: &&Function| f.is_exposed() && f.is_implemented && !f.is_view();
        let calls = || system.all_effects(id).flat_map(|effects| &effects.externals);
        let moves_funds =
            calls().any(|call| has_name_word(call.function, &["transfer", "mint", "burn", "call"]));
        let weight = system.code_lines(id)
            + 50 * node.members.functions.iter().filter(changes_state).count()
            + 50 * calls().map(|call| call.party).collect::<FxHashSet<_>>().len()
            + 200 * usize::from(moves_funds);
        weights[id] += weight;
        for &leaf in users[id].iter().filter(|&&leaf| leaf != id) {
            weights[leaf] += weight / users[id].len();
        }
    }
    weights
}

fn fresh_id(name: &str, taken: &mut FxHashSet<String>) -> String {
    let stem = Vec::from_iter(name_parts(name)).join("-").to_ascii_lowercase();
    let numbered = (2..).map(|number| format!("{stem}-{number}"));
    let mut ids = std::iter::once(stem.clone()).chain(numbered);
    ids.find(|id| taken.insert(id.clone())).unwrap_or_default()
}
