//! The system of contracts, with what the map adds to it: which are in scope, and which are deployed.

use std::ops::Deref;

use findings_workspace::Workspace;
use findings_workspace::functions::{NodeId, System};
use rustc_hash::FxHashSet;

use crate::files::Files;

pub struct ScopedSystem<'a> {
    system: System<'a>,
    files: &'a Files,
    leaves: FxHashSet<NodeId>,
}

impl<'a> ScopedSystem<'a> {
    pub fn new(ws: &Workspace, files: &'a Files) -> Self {
        let system = System::new(&files.linked);
        ws.par_map(&files.linked.all, |_, file| _ = file.source.facts());
        let mut scoped = Self { system, files, leaves: FxHashSet::default() };
        let bases = scoped.contracts_in_scope().flat_map(|node| &scoped.node(node).lineage[1..]);
        let inherited = FxHashSet::from_iter(bases.copied());
        let is_leaf = |node: &NodeId| !inherited.contains(node) && scoped.node(*node).holds_state();
        scoped.leaves = scoped.contracts_in_scope().filter(is_leaf).collect();
        scoped
    }

    pub fn in_scope(&self, node: NodeId) -> bool {
        self.files.is_in_scope(self.file_of(node))
    }

    /// In scope, and neither a library, an interface nor the base of another in scope.
    pub fn is_leaf(&self, node: NodeId) -> bool {
        self.leaves.contains(&node)
    }

    /// The nodes that are contracts, interfaces or libraries.
    pub fn contracts(&self) -> impl Iterator<Item = NodeId> {
        self.ids().filter(|&id| self.node(id).contract.is_some())
    }

    pub fn contracts_in_scope(&self) -> impl Iterator<Item = NodeId> {
        self.contracts().filter(|&node| self.in_scope(node))
    }

    /// `file:Name`, which tells two contracts of one name apart.
    pub fn qualified_name(&self, node: NodeId) -> String {
        format!("{}:{}", self.path(node), self.name(node))
    }

    pub fn code_lines(&self, node: NodeId) -> usize {
        let lines = self.node(node).contract.map(|contract| contract.declaration.lines);
        lines.map_or(0, |lines| self.files.counted(self.file_of(node)).within(lines))
    }
}

impl<'a> Deref for ScopedSystem<'a> {
    type Target = System<'a>;

    fn deref(&self) -> &Self::Target {
        &self.system
    }
}
