//! Makes the map: files, their facts, the system that they form, and what follows from it.

use std::collections::{BTreeMap, BTreeSet};

use findings_code::DeclarationKind;
use findings_workspace::{Size, Workspace};
use rustc_hash::FxHashMap;

use crate::files::Files;
use crate::graph::{self, Implementers, Link};
use crate::labels::{self, Tags};
use crate::leads::Survey;
use crate::modules::{self, Group};
use crate::scoped::ScopedSystem;
use crate::{Boundary, Contract, Edge, EdgeKind, Label, Leads, Map, Module};
use findings_workspace::functions::NodeId;

pub fn build(ws: &Workspace, names: &[String]) -> Map {
    let files = Files::gather(ws, names);
    let system = ScopedSystem::new(ws, &files);
    let implementers = Implementers::find(&system, |name| ws.listing().contains(name));
    let in_scope: Vec<NodeId> = system.contracts_in_scope().collect();
    let links = ws.par_map(&in_scope, |_, &node| graph::links(&system, &implementers, node));
    let links: Vec<Link> = links.into_iter().flatten().collect();
    let tags = labels::classify(ws, &system);
    let groups = modules::group(&system, &implementers, &links, &tags, &ws.settings().map);

    let outside: BTreeSet<NodeId> =
        links.iter().map(|link| link.to).filter(|&node| !system.in_scope(node)).collect();
    let module_of = groups.iter().enumerate();
    let assembly = Assembly {
        system: &system,
        tags: &tags,
        ids: ids(&system, in_scope.iter().chain(&outside).copied()),
        module_of: module_of.flat_map(|(at, g)| g.members.iter().map(move |&n| (n, at))).collect(),
        groups: &groups,
    };
    let survey = Survey::new(&system, &implementers);
    Map {
        contracts: ws.par_map(&in_scope, |_, &node| assembly.contract(node, survey.leads(node))),
        context: outside.iter().map(|&node| assembly.contract(node, Leads::default())).collect(),
        edges: imports(&files).chain(links.iter().map(|link| assembly.edge(link))).collect(),
        modules: assembly.modules(&links),
        sloc: files.all_in_scope().map(|it| Size::of(&it.source).sloc).sum(),
        skipped: files.skipped.clone(),
        partly_read: files.partly_read.clone(),
        missing_imports: files.missing_imports(),
        unknown_contracts: Vec::new(),
    }
}

fn ids(
    system: &ScopedSystem,
    nodes: impl Iterator<Item = NodeId> + Clone,
) -> FxHashMap<NodeId, String> {
    let mut bearers = FxHashMap::default();
    nodes.clone().for_each(|node| *bearers.entry(system.name(node)).or_insert(0) += 1);
    let id = |node: NodeId| match system.name(node) {
        name if bearers[name] == 1 => name.to_owned(),
        _ => system.qualified_name(node),
    };
    nodes.map(|node| (node, id(node))).collect()
}

fn imports(files: &Files) -> impl Iterator<Item = Edge> {
    files.all_in_scope().flat_map(move |file| {
        let written = file.source.imports().iter().map(|import| &import.path);
        written.zip(&file.imports).filter_map(move |(path, &target)| {
            Some(Edge {
                from: file.source.name.clone(),
                to: files.linked.all[target?].source.name.clone(),
                kind: EdgeKind::Import,
                line: file.source.text.line_of(path.span.start),
                via: None,
                members: Vec::new(),
                risk: None,
            })
        })
    })
}

/// Turns nodes into the owned values of the map.
struct Assembly<'s, 'a> {
    system: &'s ScopedSystem<'a>,
    tags: &'s [Tags<'s>],
    groups: &'s [Group],
    ids: FxHashMap<NodeId, String>,
    module_of: FxHashMap<NodeId, usize>,
}

impl Assembly<'_, '_> {
    fn contract(&self, id: NodeId, leads: Leads) -> Contract {
        let node = self.system.node(id);
        let contract = node.contract.expect("an edge joins contracts, not files");
        Contract {
            id: self.ids[&id].clone(),
            name: self.system.name(id).to_owned(),
            file: self.system.path(id).to_owned(),
            line: contract.declaration.lines.first,
            end_line: contract.declaration.lines.last,
            kind: contract.declaration.kind.name(),
            code_lines: self.system.code_lines(id),
            inherits: node.bases.iter().map(|(name, _)| (*name).to_owned()).collect(),
            labels: self.tags[id].labels(),
            module_id: self.module_id(id),
            leads,
        }
    }

    fn edge(&self, link: &Link) -> Edge {
        Edge {
            from: self.ids[&link.from].clone(),
            to: self.ids[&link.to].clone(),
            kind: link.kind,
            line: link.line,
            via: link.via.map(|interface| self.system.name(interface).to_owned()),
            members: link.members.iter().map(|&member| member.to_owned()).collect(),
            risk: self.risk(link.from, link.to).filter(|_| link.kind.is_interaction()),
        }
    }

    fn modules(&self, links: &[Link]) -> Vec<Module> {
        let mut modules: Vec<Module> = self.groups.iter().map(|group| self.module(group)).collect();
        let mut pairs: BTreeMap<_, Vec<EdgeKind>> = BTreeMap::new();
        for link in links.iter().filter(|link| link.kind.is_interaction()) {
            pairs.entry((link.from, link.to)).or_default().push(link.kind);
        }
        for ((from, to), kinds) in pairs {
            let (near, far) = (self.module_of[&from], self.module_of.get(&to).copied());
            let (risk, other) = (self.risk(from, to), far.filter(|&far| far != near));
            if risk.is_some() || other.is_some() {
                let boundary = Boundary {
                    from: self.ids[&from].clone(),
                    to: self.ids[&to].clone(),
                    from_module: self.groups[near].id.clone(),
                    to_module: self.module_id(to),
                    kinds,
                    risk,
                };
                for side in other.into_iter().chain([near]) {
                    modules[side].boundary_edges.push(boundary.clone());
                }
            }
        }
        modules
    }

    fn module(&self, group: &Group) -> Module {
        let contracts: Vec<String> = group.members.iter().map(|n| self.ids[n].clone()).collect();
        let mut labels_present = Vec::new();
        let with_code = group
            .members
            .iter()
            .filter(|&&node| !self.system.node(node).is(DeclarationKind::Interface));
        for labelled in with_code.flat_map(|&node| self.tags[node].labels()) {
            if labelled.label != Label::Generic && !labels_present.contains(&labelled.label) {
                labels_present.push(labelled.label);
            }
        }
        if labels_present.is_empty() {
            labels_present.push(Label::Generic);
        }
        Module {
            module_id: group.id.clone(),
            core_contracts: contracts[..group.cores].to_vec(),
            contracts,
            labels_present,
            boundary_edges: Vec::new(),
        }
    }

    fn module_id(&self, node: NodeId) -> Option<String> {
        self.module_of.get(&node).map(|&at| self.groups[at].id.clone())
    }

    fn risk(&self, from: NodeId, to: NodeId) -> Option<String> {
        self.tags[from].risk(&self.tags[to])
    }
}
