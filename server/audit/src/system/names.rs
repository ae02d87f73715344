//! What a name means where it is written. As with the compiler, a file sees only what it declares
//! and imports, so equal names in different files stay apart.

use std::collections::VecDeque;

use findings_syntax::solidity::Kind;
use rustc_hash::FxHashSet;

use super::{NodeId, System};
use crate::facts::{Imported, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Symbol {
    Contract(NodeId),
    /// A node, and the place of the struct among its members.
    Struct(NodeId, usize),
    /// `import * as Name`, with the node of the imported file.
    Namespace(NodeId),
    /// Free functions, with the node of their file.
    Functions(NodeId),
}

/// What a value is, as far as the map cares.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Meaning<'a> {
    Contract(NodeId),
    /// A contract of a type whose file is not at hand.
    Foreign(&'a str),
    Address,
    Struct(NodeId, usize),
    Other,
}

impl<'a> System<'a> {
    /// What the dotted name `path` means inside `node`. The dots may be among its words.
    pub fn resolve(&self, node: NodeId, path: &[&'a str]) -> Option<Symbol> {
        let mut names = path.iter().filter(|&&word| word != ".");
        let first = names.next()?;
        let symbol = self.inner(node, first).or_else(|| self.visible(self.nodes[node].file, first));
        names.try_fold(symbol?, |symbol, name| self.member(symbol, name))
    }

    pub fn member(&self, symbol: Symbol, name: &'a str) -> Option<Symbol> {
        match symbol {
            Symbol::Namespace(file) => self.visible(file, name),
            Symbol::Contract(node) => self.inner(node, name),
            Symbol::Struct(..) | Symbol::Functions(_) => None,
        }
    }

    /// What the elements of `type_`, which is written in `node`, are.
    pub fn meaning(&self, node: NodeId, type_: &Type) -> Meaning<'a> {
        let path = self.code(node).words(type_.element.clone());
        match (self.resolve(node, path), path) {
            (Some(Symbol::Contract(node)), _) => Meaning::Contract(node),
            (Some(Symbol::Struct(node, index)), _) => Meaning::Struct(node, index),
            (_, ["address"]) => Meaning::Address,
            (None, [name]) if is_interface_name(name) => Meaning::Foreign(name),
            _ => Meaning::Other,
        }
    }

    pub(super) fn declare_names(&mut self) {
        for id in 0..self.nodes.len() {
            let node = &mut self.nodes[id];
            let structs = node.members.structs.iter().enumerate();
            node.symbols.extend(structs.map(|(at, (name, _))| (*name, Symbol::Struct(id, at))));
            if node.contract.is_some() {
                let (file, name) = (node.file, node.name());
                self.nodes[file].symbols.insert(name, Symbol::Contract(id));
            } else {
                let functions = node.members.functions.iter();
                node.symbols.extend(functions.map(|free| (free.name, Symbol::Functions(id))));
            }
        }
        for (node, facts) in self.nodes.iter().zip(self.facts) {
            self.top_level_names.extend(node.symbols.keys());
            for imported in &facts.imports {
                match imported {
                    Imported::Namespace(name) => self.top_level_names.extend([name]),
                    Imported::Names(names) => {
                        let renamed = names.iter().filter(|(declared, here)| declared != here);
                        self.top_level_names.extend(renamed.map(|(_, here)| here));
                    }
                    Imported::Everything => {}
                }
            }
        }
    }

    pub(super) fn resolve_bases(&self, node: NodeId) -> Vec<(&'a str, Option<NodeId>)> {
        let Some(contract) = self.nodes[node].contract else { return Vec::new() };
        let file = self.nodes[node].file;
        let resolve = |written: &'a String| {
            let path: Vec<&str> = written.split('.').collect();
            match self.resolve(file, &path) {
                Some(Symbol::Contract(base)) => (self.nodes[base].name(), Some(base)),
                _ => (self.declared_as(file, path.last().unwrap_or(&"")), None),
            }
        };
        contract.declaration.bases.iter().map(resolve).collect()
    }

    pub(super) fn resolve_usings(&self, node: NodeId) -> Vec<(NodeId, usize)> {
        let file = self.nodes[node].file;
        let paths = self.nodes[node].members.usings.iter();
        let library = |path: &[&'a str]| match self.resolve(file, path)? {
            Symbol::Contract(found) if self.nodes[found].is(Kind::Library) => Some(found),
            Symbol::Functions(found) => Some(found),
            _ => None,
        };
        // In `using {Lib.add} for T` the library is all but the last name.
        paths
            .filter_map(|tokens| {
                let path = self.code(node).words(tokens.clone());
                Some((library(path).or_else(|| library(path.split_last()?.1))?, tokens.start))
            })
            .collect()
    }

    /// The name behind an alias, for when the imported file is absent.
    fn declared_as(&self, file: usize, name: &'a str) -> &'a str {
        let mut aliases = self.facts[file].imports.iter().flat_map(|imported| match imported {
            Imported::Names(names) => names.as_slice(),
            _ => &[],
        });
        aliases.find(|(_, here)| *here == name).map_or(name, |(declared, _)| declared)
    }

    fn inner(&self, node: NodeId, name: &str) -> Option<Symbol> {
        let mut lineage = self.nodes[node].lineage.iter();
        lineage.find_map(|&owner| self.nodes[owner].symbols.get(name).copied())
    }

    /// Searches `file` and then its imports, nearest first. Imports may form a cycle.
    fn visible(&self, file: usize, name: &'a str) -> Option<Symbol> {
        if !self.top_level_names.contains(name) {
            return None;
        }
        let mut seen = FxHashSet::default();
        let mut queue = VecDeque::from([(file, name)]);
        while let Some((file, name)) = queue.pop_front() {
            if let Some(&symbol) = self.nodes[file].symbols.get(name) {
                return Some(symbol);
            }
            for (imported, &target) in
                self.facts[file].imports.iter().zip(&self.files[file].imports)
            {
                let there = match imported {
                    Imported::Everything => Some(name),
                    Imported::Namespace(here) if *here == name => {
                        return target.map(Symbol::Namespace);
                    }
                    Imported::Namespace(_) => None,
                    Imported::Names(names) => {
                        names.iter().find(|(_, here)| *here == name).map(|(declared, _)| *declared)
                    }
                };
                queue.extend(target.zip(there).filter(|&next| seen.insert(next)));
            }
        }
        None
    }
}

/// Whether a type that cannot be looked up is named as only contracts are.
fn is_interface_name(name: &str) -> bool {
    matches!(name.as_bytes(), [b'I', b'A'..=b'Z', ..])
        || name.starts_with("ERC")
        || name.ends_with("Interface")
}
