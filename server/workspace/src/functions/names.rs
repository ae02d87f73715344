//! What a name means where it is written.

use std::ops::Range;
use std::sync::{Arc, PoisonError};

use findings_code::solidity::Type;
use findings_code::{DeclarationKind, Import, ImportGraph, Visible};

use super::{NodeId, System};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Named {
    Contract(NodeId),
    /// A node, and the place of the struct among its members.
    Struct(NodeId, usize),
    /// `import * as Name`, with the node of the imported file.
    Namespace(NodeId),
    /// Free functions, with the node of their file.
    Functions(NodeId),
    /// An enum, a value type, an error, an event or a constant.
    Other,
}

/// What a value is, as far as its calls and its fields depend on that.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Meaning<'a> {
    Contract(NodeId),
    /// A contract of a type whose file is not at hand.
    Foreign(&'a str),
    Address,
    Struct(NodeId, usize),
    #[default]
    Other,
}

impl<'a> System<'a> {
    /// What the elements of `type_`, which is written in `node`, are.
    pub fn meaning(&self, node: NodeId, type_: &Type) -> Meaning<'a> {
        let first = self.tokens(node).word(type_.element.start);
        if !self.tokens(node).is_name(type_.element.start) {
            return if first == "address" { Meaning::Address } else { Meaning::Other };
        }
        let mut names = self.dotted(node, type_.element.clone()).skip(1);
        let named = self.resolve(node, first);
        match named.and_then(|it| names.try_fold(it, |named, name| self.member(named, name))) {
            Some(Named::Contract(node)) => Meaning::Contract(node),
            Some(Named::Struct(node, index)) => Meaning::Struct(node, index),
            None if type_.element.len() == 1 && is_interface_name(first) => Meaning::Foreign(first),
            _ => Meaning::Other,
        }
    }

    pub(super) fn resolve(&self, node: NodeId, name: &'a str) -> Option<Named> {
        self.inner(node, name).or_else(|| self.visible(self.file_of(node), name))
    }

    pub(super) fn member(&self, named: Named, name: &'a str) -> Option<Named> {
        match named {
            Named::Namespace(file) => self.visible(file, name),
            Named::Contract(node) => self.inner(node, name),
            _ => None,
        }
    }

    pub(super) fn resolve_bases(&self, node: NodeId) -> Vec<(&'a str, Option<NodeId>)> {
        let (file, (contract, _)) = (self.file_of(node), self.declared_as(node));
        let resolve = |written: &'a String| match self.at_top(file, written.split('.')) {
            Some(Named::Contract(base)) => (self.name(base), Some(base)),
            _ => (self.behind_alias(file, written.rsplit('.').next().unwrap_or_default()), None),
        };
        contract.iter().flat_map(|it| &it.declaration.bases).map(resolve).collect()
    }

    pub(super) fn resolve_usings(&self, node: NodeId) -> Vec<(NodeId, usize)> {
        let is_library = |found: NodeId| {
            let (contract, _) = self.declared_as(found);
            contract.is_some_and(|it| it.declaration.kind == DeclarationKind::Library)
        };
        let library = |path: &Range<usize>| match self
            .at_top(self.file_of(node), self.dotted(node, path.clone()))?
        {
            Named::Contract(found) if is_library(found) => Some((found, path.start)),
            Named::Functions(found) => Some((found, path.start)),
            _ => None,
        };
        self.declared_as(node).1.usings.iter().filter_map(library).collect()
    }

    fn dotted(&self, node: NodeId, path: Range<usize>) -> impl Iterator<Item = &'a str> + use<'a> {
        self.tokens(node).words(path).filter(|word| *word != ".")
    }

    /// What `path` leads to through the namespaces of `file`: of `Lib.add`, the library.
    fn at_top(&self, file: usize, path: impl Iterator<Item = &'a str>) -> Option<Named> {
        let mut named = Named::Namespace(file);
        for name in path {
            let Named::Namespace(file) = named else { break };
            named = self.visible(file, name)?;
        }
        Some(named)
    }

    /// The name that an import gives `name` to, for when the imported file is absent.
    fn behind_alias(&self, file: usize, name: &'a str) -> &'a str {
        let mut imports = self.files.all[file].source.imports().iter();
        imports.find_map(|import| import.names.declared_name(name)).map_or(name, |it| it)
    }

    fn inner(&self, node: NodeId, name: &str) -> Option<Named> {
        let mut lineage = self.node(node).lineage.iter();
        lineage.find_map(|&owner| Some(Named::Struct(owner, *self.node(owner).structs.get(name)?)))
    }

    fn visible(&self, file: usize, name: &'a str) -> Option<Named> {
        let mut known = self.visible[file].lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry(name).or_insert_with(|| {
            Some(match self.look_up(file, name)? {
                Visible::Declared(named) => named,
                Visible::Namespace(file) => Named::Namespace(file),
            })
        })
    }
}

impl ImportGraph for System<'_> {
    type File = usize;
    type Symbol = Named;

    fn declared(&self, &file: &usize, name: &str) -> Option<Named> {
        let linked = Some(&self.files.all[file]).filter(|it| it.uses(name))?;
        if let Some((node, _)) = self.files.contracts_in(file).find(|(_, it)| *it == name) {
            return Some(Named::Contract(node));
        }
        let free = &linked.source.facts().free;
        let mut all = linked.source.outline().declarations.iter();
        Some(match all.find(|it| it.parent.is_none() && it.name.value == name)?.kind {
            DeclarationKind::Function => Named::Functions(file),
            DeclarationKind::Struct => {
                Named::Struct(file, free.structs.iter().position(|it| &*it.name == name)?)
            }
            _ => Named::Other,
        })
    }

    fn imports(&self, &file: &usize) -> Arc<[Import]> {
        self.files.all[file].source.imports().clone()
    }

    fn target(&self, &file: &usize, index: usize) -> Option<usize> {
        self.files.all[file].imports[index]
    }
}

/// Whether a type that cannot be looked up is named as only contracts are.
fn is_interface_name(name: &str) -> bool {
    matches!(name.as_bytes(), [b'I', b'A'..=b'Z', ..])
        || name.starts_with("ERC")
        || name.ends_with("Interface")
}
