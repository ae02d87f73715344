//! The contracts of every loaded file, joined by their imports and their bases.

mod effects;
mod names;
mod origin;
mod walk;

use std::ops::Range;

pub use effects::{Effects, External, Slot};
use findings_code::DeclarationKind;
use findings_workspace::Workspace;
pub use names::{Meaning, Symbol};
pub use origin::Origin;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::{Code, Contract, Facts, Function, Members, Variable};
use crate::files::MappedFile;

/// Real code stays far below both; they keep generated code from taking quadratic time.
const MOST_ANCESTORS: usize = 128;
const MOST_OVERLOADS: usize = 512;

pub type NodeId = usize;
/// A node, and the place of a function among its members.
pub type FunctionId = (NodeId, usize);

pub struct System<'a> {
    pub files: &'a [MappedFile],
    facts: &'a [Facts<'a>],
    /// The first stand for the files, in their order, and hold what is outside any contract.
    pub nodes: Vec<Node<'a>>,
    /// Every name that some file declares at its top level or gives to an import.
    top_level_names: FxHashSet<&'a str>,
}

pub struct Node<'a> {
    pub file: usize,
    pub contract: Option<&'a Contract<'a>>,
    pub members: &'a Members<'a>,
    /// Each base by the name that it is declared with, and its node if its file is at hand.
    pub bases: Vec<(&'a str, Option<NodeId>)>,
    /// Itself and then its ancestors, each before all that it inherits.
    pub lineage: Vec<NodeId>,
    /// In scope, and neither a library, an interface nor the base of another in scope.
    pub is_leaf: bool,
    /// One for each function, and a last for the initialisers.
    pub effects: Vec<Effects<'a>>,
    symbols: FxHashMap<&'a str, Symbol>,
    overloads: FxHashMap<&'a str, Vec<usize>>,
    variables: FxHashMap<&'a str, &'a Variable<'a>>,
    /// The libraries of its `using` directives, each with its token.
    pub libraries: Vec<(NodeId, usize)>,
}

impl<'a> System<'a> {
    pub fn new(ws: &Workspace, files: &'a [MappedFile], facts: &'a [Facts<'a>]) -> Self {
        let free = facts.iter().enumerate().map(|(file, read)| Node::new(file, None, &read.free));
        let contracts = facts.iter().enumerate().flat_map(|(file, read)| {
            read.contracts.iter().map(move |found| Node::new(file, Some(found), &found.members))
        });
        let nodes = free.chain(contracts).collect();
        let mut system = Self { files, facts, nodes, top_level_names: FxHashSet::default() };
        system.declare_names();
        system.fill(ws, Self::resolve_bases, |node, bases| node.bases = bases);
        system.fill(ws, Self::linearise, |node, lineage| node.lineage = lineage);
        system.fill(ws, Self::resolve_usings, |node, libraries| node.libraries = libraries);
        system.fill(ws, Effects::of_node, |node, effects| node.effects = effects);
        system.mark_leaves();
        system
    }

    pub fn code(&self, node: NodeId) -> &'a Code<'a> {
        &self.facts[self.nodes[node].file].code
    }

    pub fn path(&self, node: NodeId) -> &'a str {
        &self.files[self.nodes[node].file].source.name
    }

    pub fn in_scope(&self, node: NodeId) -> bool {
        self.files[self.nodes[node].file].in_scope
    }

    /// The nodes that are contracts, interfaces or libraries.
    pub fn contracts(&self) -> Range<NodeId> {
        self.files.len()..self.nodes.len()
    }

    pub fn contracts_in_scope(&self) -> impl Iterator<Item = NodeId> {
        self.contracts().filter(|&node| self.in_scope(node))
    }

    /// `file:Name`, which tells two contracts of one name apart.
    pub fn qualified_name(&self, node: NodeId) -> String {
        format!("{}:{}", self.path(node), self.nodes[node].name())
    }

    pub fn function(&self, (node, index): FunctionId) -> &'a Function<'a> {
        &self.nodes[node].members.functions[index]
    }

    pub fn effects(&self, (node, index): FunctionId) -> &Effects<'a> {
        &self.nodes[node].effects[index]
    }

    /// The first function of that name and number of parameters in `lineage`, one with a body
    /// before one without.
    pub fn find_function(
        &self,
        lineage: &[NodeId],
        name: &str,
        arity: usize,
    ) -> Option<FunctionId> {
        let all = lineage.iter().flat_map(|&node| {
            let places = self.nodes[node].overloads.get(name).into_iter().flatten();
            places.map(move |&index| (node, index))
        });
        all.filter(|&id| self.function(id).parameters.len() == arity)
            .min_by_key(|&id| !self.function(id).is_implemented)
    }

    /// The state variable of that name that `node` sees, and the node that declares it.
    pub fn find_variable(&self, node: NodeId, name: &str) -> Option<(NodeId, &'a Variable<'a>)> {
        let mut lineage = self.nodes[node].lineage.iter();
        lineage.find_map(|&owner| Some((owner, *self.nodes[owner].variables.get(name)?)))
    }

    /// Whether `node` has a function or a public variable of that name.
    pub fn offers(&self, node: NodeId, name: &str) -> bool {
        self.nodes[node].lineage.iter().any(|&owner| self.nodes[owner].overloads.contains_key(name))
            || self.find_variable(node, name).is_some_and(|(_, variable)| variable.is_public)
    }

    /// The functions of `node`, its own and those that it inherits without overriding them.
    pub fn functions(&self, node: NodeId) -> Vec<FunctionId> {
        let mut seen = FxHashSet::default();
        let all = self.nodes[node].lineage.iter().flat_map(|&owner| {
            (0..self.nodes[owner].members.functions.len()).map(move |index| (owner, index))
        });
        all.filter(|&id| {
            let (function, code) = (self.function(id), self.code(id.0));
            let types = function.parameters.iter().map(|parameter| {
                let element = code.before(parameter.type_.element.end);
                let element = element.strip_suffix("256").unwrap_or(element);
                (element, parameter.type_.is_collection)
            });
            function.is_implemented && seen.insert((function.name, types.collect::<Vec<_>>()))
        })
        .collect()
    }

    fn fill<T: Send>(
        &mut self,
        ws: &Workspace,
        work: fn(&Self, NodeId) -> T,
        store: fn(&mut Node<'a>, T),
    ) {
        let results = crate::par_map(ws, 0..self.nodes.len(), |node| work(self, node));
        self.nodes.iter_mut().zip(results).for_each(|(node, result)| store(node, result));
    }

    /// A depth-first order, reversed: as with the compiler, the last base comes first.
    fn linearise(&self, start: NodeId) -> Vec<NodeId> {
        let (mut order, mut seen, mut stack) = (Vec::new(), vec![start], vec![(start, 0)]);
        while let Some((node, next)) = stack.pop() {
            let Some(&(_, base)) = self.nodes[node].bases.get(next) else {
                order.push(node);
                continue;
            };
            stack.push((node, next + 1));
            if let Some(base) = base.filter(|b| seen.len() < MOST_ANCESTORS && !seen.contains(b)) {
                seen.push(base);
                stack.push((base, 0));
            }
        }
        order.reverse();
        order
    }

    fn mark_leaves(&mut self) {
        let in_scope: Vec<NodeId> = self.contracts_in_scope().collect();
        let inherited: FxHashSet<NodeId> =
            in_scope.iter().flat_map(|&node| &self.nodes[node].lineage[1..]).copied().collect();
        for node in in_scope.into_iter().filter(|node| !inherited.contains(node)) {
            self.nodes[node].is_leaf = self.nodes[node].holds_state();
        }
    }
}

impl<'a> Node<'a> {
    fn new(file: usize, contract: Option<&'a Contract<'a>>, members: &'a Members<'a>) -> Self {
        let mut overloads: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, function) in members.functions.iter().enumerate() {
            let places = overloads.entry(function.name).or_default();
            places.extend((places.len() < MOST_OVERLOADS).then_some(index));
        }
        Self {
            file,
            contract,
            members,
            bases: Vec::new(),
            lineage: Vec::new(),
            is_leaf: false,
            effects: Vec::new(),
            symbols: FxHashMap::default(),
            overloads,
            variables: members.state.iter().map(|variable| (variable.name, variable)).collect(),
            libraries: Vec::new(),
        }
    }

    /// Empty for a file.
    pub fn name(&self) -> &'a str {
        self.contract.map_or("", |contract| &contract.declaration.name.value)
    }

    pub fn is(&self, kind: DeclarationKind) -> bool {
        self.contract.is_some_and(|contract| contract.declaration.kind == kind)
    }

    /// Whether it is a contract proper, abstract or not.
    pub fn holds_state(&self) -> bool {
        self.is(DeclarationKind::Contract) || self.is(DeclarationKind::AbstractContract)
    }
}
