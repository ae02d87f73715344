//! What a name means where it is written.

use std::sync::Arc;

use findings_code::{DeclarationKind, Import, ImportGraph, Imported, Visible};

use super::{NodeId, System};

use crate::facts::Type;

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
        for (node, file) in self.nodes.iter().zip(self.files) {
            self.top_level_names.extend(node.symbols.keys());
            for import in file.source.imports().iter() {
                match &import.names {
                    Imported::Namespace(name) => self.top_level_names.extend([&**name]),
                    Imported::Names(names) => {
                        let renamed = names.iter().filter(|(declared, alias)| declared != alias);
                        self.top_level_names.extend(renamed.map(|(_, alias)| &**alias));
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
            Symbol::Contract(found) if self.nodes[found].is(DeclarationKind::Library) => {
                Some(found)
            }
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
        let imports = self.files[file].source.imports();
        imports
            .iter()
            .find_map(|import| import.names.declared_name(name))
            .map_or(name, |declared| declared)
    }

    fn inner(&self, node: NodeId, name: &str) -> Option<Symbol> {
        let mut lineage = self.nodes[node].lineage.iter();
        lineage.find_map(|&owner| self.nodes[owner].symbols.get(name).copied())
    }

    fn visible(&self, file: usize, name: &str) -> Option<Symbol> {
        if !self.top_level_names.contains(name) {
            return None;
        }
        Some(match self.look_up(file, name)? {
            Visible::Declared(symbol) => symbol,
            Visible::Namespace(file) => Symbol::Namespace(file),
        })
    }
}

impl ImportGraph for System<'_> {
    type File = usize;
    type Symbol = Symbol;

    fn declared(&self, &file: &usize, name: &str) -> Option<Symbol> {
        self.nodes[file].symbols.get(name).copied()
    }

    fn imports(&self, &file: &usize) -> Arc<[Import]> {
        self.files[file].source.imports().clone()
    }

    fn target(&self, &file: &usize, index: usize) -> Option<usize> {
        self.files[file].imports[index]
    }
}

/// Whether a type that cannot be looked up is named as only contracts are.
fn is_interface_name(name: &str) -> bool {
    matches!(name.as_bytes(), [b'I', b'A'..=b'Z', ..])
        || name.starts_with("ERC")
        || name.ends_with("Interface")
}
