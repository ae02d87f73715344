//! The contracts of some files, joined by their imports and their bases. Each part is worked out when it
//! is first asked for.

use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use findings_code::DeclarationKind;
use findings_code::solidity::{Contract, Function, Members, Tokens, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Named;
use super::{Effects, LinkedFiles};
use crate::SourceFile;

/// Real code stays far below both; they keep generated code from taking quadratic time.
const MOST_ANCESTORS: usize = 128;
const MOST_OVERLOADS: usize = 512;

/// The first nodes stand for the files, in their order, and hold what is outside any contract.
pub type NodeId = usize;
/// A node, and the place of a function among its members.
pub type FunctionId = (NodeId, usize);

pub struct System<'a> {
    pub files: &'a LinkedFiles,
    nodes: Vec<OnceLock<Box<Node<'a>>>>,
    /// What each name that was asked about means at the top of each file.
    pub(super) visible: Vec<Mutex<FxHashMap<&'a str, Option<Named>>>>,
}

pub struct Node<'a> {
    pub file: usize,
    pub contract: Option<&'a Contract>,
    pub members: &'a Members,
    /// Each base by the name that it is declared with, and its node if its file is at hand.
    pub bases: Vec<(&'a str, Option<NodeId>)>,
    /// Itself and then its ancestors, each before all that it inherits.
    pub lineage: Vec<NodeId>,
    /// The libraries of its `using` directives, each with its token.
    pub libraries: Vec<(NodeId, usize)>,
    /// One for each function, and a last for the initialisers.
    effects: Vec<OnceLock<Box<Effects<'a>>>>,
    overloads: FxHashMap<&'a str, Vec<usize>>,
    variables: FxHashMap<&'a str, &'a Variable>,
    pub(super) structs: FxHashMap<&'a str, usize>,
}

impl<'a> System<'a> {
    pub fn new(files: &'a LinkedFiles) -> Self {
        let count = files.all.len() + files.contracts.len();
        Self {
            files,
            nodes: (0..count).map(|_| OnceLock::new()).collect(),
            visible: files.all.iter().map(|_| Mutex::default()).collect(),
        }
    }

    pub fn ids(&self) -> Range<NodeId> {
        0..self.nodes.len()
    }

    pub fn node(&self, id: NodeId) -> &Node<'a> {
        self.nodes[id].get_or_init(|| Box::new(self.link(id)))
    }

    pub fn file_of(&self, node: NodeId) -> usize {
        node.checked_sub(self.files.all.len()).map_or(node, |at| self.files.contracts[at].0)
    }

    /// Empty for a file.
    pub fn name(&self, node: NodeId) -> &'a str {
        node.checked_sub(self.files.all.len()).map_or("", |at| &self.files.contracts[at].1)
    }

    pub fn source(&self, node: NodeId) -> &'a Arc<SourceFile> {
        &self.files.all[self.file_of(node)].source
    }

    pub fn tokens(&self, node: NodeId) -> &'a Tokens {
        &self.source(node).facts().tokens
    }

    pub fn path(&self, node: NodeId) -> &'a str {
        &self.source(node).name
    }

    pub fn function(&self, (node, index): FunctionId) -> &'a Function {
        &self.node(node).members.functions[index]
    }

    pub fn effects(&self, (node, index): FunctionId) -> &Effects<'a> {
        self.node(node).effects[index].get_or_init(|| Box::new(Effects::of(self, node, index)))
    }

    /// Those of each function of `node`, and last those of its initialisers.
    pub fn all_effects(&self, node: NodeId) -> impl Iterator<Item = &Effects<'a>> {
        (0..self.node(node).effects.len()).map(move |index| self.effects((node, index)))
    }

    /// The functions of that name that `owners` declare, in their order.
    pub(super) fn overloads(
        &self,
        owners: &[NodeId],
        name: &str,
    ) -> impl Iterator<Item = FunctionId> {
        owners.iter().flat_map(move |&node| {
            let places = self.node(node).overloads.get(name).into_iter().flatten();
            places.map(move |&index| (node, index))
        })
    }

    /// The state variable of that name that `node` sees, and the node that declares it.
    pub fn find_variable(&self, node: NodeId, name: &str) -> Option<(NodeId, &'a Variable)> {
        let mut owners = self.node(node).lineage.iter().copied().chain([self.file_of(node)]);
        owners.find_map(|owner| Some((owner, *self.node(owner).variables.get(name)?)))
    }

    /// Whether `node` has a function or a public variable of that name.
    pub fn offers(&self, node: NodeId, name: &str) -> bool {
        self.overloads(&self.node(node).lineage, name).next().is_some()
            || self.find_variable(node, name).is_some_and(|(_, variable)| variable.is_public)
    }

    /// The functions of `node`, its own and those that it inherits without overriding them.
    pub fn functions(&self, node: NodeId) -> Vec<FunctionId> {
        let mut seen = FxHashSet::default();
        let all = self.node(node).lineage.iter().flat_map(|&owner| self.own_functions(owner));
        all.filter(|&id| {
            let function = self.function(id);
            function.is_implemented && seen.insert((&function.name, self.signature(id)))
        })
        .collect()
    }

    pub fn own_functions(&self, node: NodeId) -> impl Iterator<Item = FunctionId> + use<> {
        (0..self.node(node).members.functions.len()).map(move |index| (node, index))
    }

    /// Whether every base of `node` is at hand.
    pub fn has_all_bases(&self, node: NodeId) -> bool {
        let mut bases = self.node(node).lineage.iter().flat_map(|&it| &self.node(it).bases);
        bases.all(|(_, base)| base.is_some())
    }

    /// Projects often declare `IPool` or `IPool_Router` without `Pool` inheriting it. A contract of
    /// that name stands behind the interface if it has every function.
    pub fn is_namesake(&self, interface: NodeId, contract: NodeId) -> bool {
        if !namesakes(self.name(interface)).any(|name| name == self.name(contract)) {
            return false;
        }
        let functions = &self.node(interface).members.functions;
        let offered = functions.iter().filter(|it| self.offers(contract, &it.name)).count();
        // A base that is not at hand may supply the rest.
        offered == functions.len()
            || !self.has_all_bases(contract) && offered * 2 >= functions.len()
    }

    /// What the file's text says of the node, with nothing resolved.
    pub(super) fn declared_as(&self, node: NodeId) -> (Option<&'a Contract>, &'a Members) {
        static NONE: LazyLock<Members> = LazyLock::new(Members::default);
        let (facts, name) = (self.source(node).facts(), self.name(node));
        if name.is_empty() {
            return (None, &facts.free);
        }
        let contract = facts.contracts.iter().find(|it| it.declaration.name.value == name);
        (contract, contract.map_or(&NONE, |contract| &contract.members))
    }

    /// It asks for no other node, so that bases which form a cycle cannot make it wait for itself.
    fn link(&self, id: NodeId) -> Node<'a> {
        let (contract, members) = self.declared_as(id);
        let mut overloads: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, function) in members.functions.iter().enumerate() {
            let places = overloads.entry(&*function.name).or_default();
            places.extend((places.len() < MOST_OVERLOADS).then_some(index));
        }
        Node {
            file: self.file_of(id),
            contract,
            members,
            bases: self.resolve_bases(id),
            lineage: self.linearise(id),
            libraries: self.resolve_usings(id),
            effects: (0..=members.functions.len()).map(|_| OnceLock::new()).collect(),
            overloads,
            variables: members.state.iter().map(|variable| (&*variable.name, variable)).collect(),
            structs: members.structs.iter().enumerate().map(|(at, it)| (&*it.name, at)).collect(),
        }
    }

    /// A depth-first order, reversed: as with the compiler, the last base comes first.
    fn linearise(&self, start: NodeId) -> Vec<NodeId> {
        let bases = |node| self.resolve_bases(node).into_iter().filter_map(|(_, base)| base);
        let (mut order, mut seen, mut stack) =
            (Vec::new(), vec![start], vec![(start, bases(start))]);
        while let Some((node, left)) = stack.last_mut() {
            match left.next() {
                Some(base) if seen.len() < MOST_ANCESTORS && !seen.contains(&base) => {
                    seen.push(base);
                    stack.push((base, bases(base)));
                }
                Some(_) => {}
                None => {
                    order.push(*node);
                    stack.pop();
                }
            }
        }
        order.reverse();
        order
    }
}

impl Node<'_> {
    pub fn is(&self, kind: DeclarationKind) -> bool {
        self.contract.is_some_and(|contract| contract.declaration.kind == kind)
    }

    /// Whether it is a contract proper, abstract or not.
    pub fn holds_state(&self) -> bool {
        self.is(DeclarationKind::Contract) || self.is(DeclarationKind::AbstractContract)
    }
}

/// The names of the contracts that an interface of that name may be for.
pub fn namesakes(interface: &str) -> impl Iterator<Item = &str> {
    interface.split('_').chain([interface]).filter_map(|name| name.strip_prefix('I'))
}
