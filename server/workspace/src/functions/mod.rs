//! What Solidity functions do, followed through their modifiers, bases, libraries and internal calls.
//! The map, the claims, hover and `lookup` all ask here.
//!
//! Nothing is compiled. What cannot be resolved is unknown, and never absent.

mod caller;
mod calls;
mod effects;
mod facts;
mod linked;
mod names;
mod origin;
mod overloads;
mod run;
mod summary;
mod system;
#[cfg(test)]
mod tests;
mod users;
mod walk;

use std::sync::Arc;

use findings_code::DeclarationKind;
use findings_code::solidity::{SOLIDITY, is_solidity};

pub use self::caller::CallerCheck;
pub use self::effects::{Effects, External, Slot};
pub use self::facts::{CodeLine, Fact, FactKind, FunctionFacts};
pub use self::linked::{LinkedFile, LinkedFiles};
pub use self::names::Meaning;
pub use self::origin::Origin;
pub use self::run::{Access, Run, Visit};
pub use self::summary::{Detail, Summary};
pub use self::system::{FunctionId, Node, NodeId, System, namesakes};
use self::users::Storage;
pub use self::users::{Site, WayIn};
use crate::{Symbol, Usage, Workspace};

/// Answers about the code of one commit, or of the working copy. Each symbol must be from that version.
#[derive(Clone, Copy)]
pub struct Functions<'w> {
    pub ws: &'w Workspace<'w>,
    pub commit: Option<&'w str>,
}

impl Functions<'_> {
    /// What `function` does in the contract that declares it, or in `heir`, which may override what it calls.
    pub fn facts(self, function: &Symbol, heir: Option<&Symbol>) -> Option<Arc<FunctionFacts>> {
        let read = |system: &System| {
            let id = system.function_of(function)?;
            let contract = heir.and_then(|heir| system.node_of(heir));
            let contract = contract.filter(|&it| system.node(it).lineage.contains(&id.0));
            Some(Arc::new(FunctionFacts::read(system, contract.unwrap_or(id.0), id)))
        };
        Option::clone(&self.ask(function, heir.map(key_of), read))
    }

    /// Each call of `function`, from its own contract or from another.
    pub fn callers(self, function: &Symbol) -> Arc<Vec<Site>> {
        self.ask(function, (), |system| {
            system.function_of(function).map(|id| system.callers(id)).unwrap_or_default()
        })
    }

    /// The functions that can be called from outside and reach `function` inside their contract.
    pub fn ways_in(self, function: &Symbol) -> Arc<Vec<WayIn>> {
        self.ask(function, (), |system| {
            system.function_of(function).map(|id| system.ways_in(id)).unwrap_or_default()
        })
    }

    /// Each statement that writes the state variable `symbol`, or that `field` of the struct `symbol`.
    pub fn writers(self, symbol: &Symbol, field: Option<&str>) -> Arc<Vec<Site>> {
        self.ask(symbol, field.map(str::to_owned), |system| {
            let Some(node) = system.holder_of(symbol) else { return Vec::new() };
            let name = |name: &str| system.own_name(node, name);
            let storage = match field {
                Some(field) => name(field).map(|field| {
                    Storage::Field(Slot { structure: name(symbol.name()), name: field })
                }),
                None => name(symbol.name()).map(|name| Storage::Variable(node, name)),
            };
            storage.map(|storage| system.writers(storage)).unwrap_or_default()
        })
    }

    /// The functions with a body that a call of `declared` on another contract may run.
    pub fn implementations(self, declared: &Symbol) -> Arc<Vec<Symbol>> {
        self.ask(declared, (), |system| {
            let all =
                system.function_of(declared).into_iter().flat_map(|id| system.implementations(id));
            all.filter_map(|id| system.symbol(id)).collect()
        })
    }

    /// The contracts that inherit `base`.
    pub fn heirs(self, base: &Symbol) -> Arc<Vec<Symbol>> {
        self.ask(base, (), |system| {
            let heirs = system.node_of(base).into_iter().flat_map(|node| system.heirs(node));
            heirs
                .filter_map(|node| Symbol::contract_in(system.source(node), system.name(node)))
                .collect()
        })
    }

    /// The fields of that name in the working copy, each with its struct and its line.
    pub fn fields_named(ws: &Workspace, name: &str) -> Vec<(Symbol, usize)> {
        let vocabulary = ws.vocabulary(SOLIDITY, None);
        let users = vocabulary.files.iter().filter(|words| words.usage(name) > Some(Usage::Remark));
        let mut found = Vec::new();
        for file in users.map(|words| &words.file) {
            let facts = file.facts();
            let holders = facts.contracts.iter().map(|it| &it.members).chain([&facts.free]);
            for structure in holders.flat_map(|members| &members.structs) {
                let field = structure.fields.iter().find(|field| &*field.name == name);
                let line = field.map(|field| facts.tokens.line(field.at));
                let declares = |it: &Symbol| {
                    it.name() == &*structure.name
                        && line.is_some_and(|line| it.declaration().lines.contains(line))
                };
                found.extend(Symbol::all_in(file).find(declares).zip(line));
            }
        }
        found
    }

    /// Keeps the answer to a question about `symbol` until the code changes.
    #[track_caller]
    fn ask<K, T>(self, symbol: &Symbol, more: K, answer: impl FnOnce(&System) -> T) -> Arc<T>
    where
        K: std::hash::Hash + Eq + Send + 'static,
        T: Default + Send + Sync + 'static,
    {
        self.ws.memo((key_of(symbol), self.commit.map(str::to_owned), more), |ws| {
            if !is_solidity(&symbol.file.name) {
                return T::default();
            }
            answer(&System::new(&LinkedFiles::around(ws, &symbol.file.name, self.commit)))
        })
    }
}

fn key_of(symbol: &Symbol) -> (String, usize, String) {
    (symbol.file.name.clone(), symbol.index, symbol.name().to_owned())
}

impl<'a> System<'a> {
    fn node_of(&self, contract: &Symbol) -> Option<NodeId> {
        let mut declared = self.files.contracts_in(self.files.place_of(&contract.file.name)?);
        declared.find_map(|(node, name)| (name == contract.name()).then_some(node))
    }

    /// The contract or the file that declares `member`.
    fn holder_of(&self, member: &Symbol) -> Option<NodeId> {
        member
            .parent()
            .map_or_else(|| self.files.place_of(&member.file.name), |it| self.node_of(&it))
    }

    fn function_of(&self, symbol: &Symbol) -> Option<FunctionId> {
        let is_callable = matches!(
            symbol.declaration().kind,
            DeclarationKind::Function | DeclarationKind::Modifier
        );
        let holder = [self.holder_of(symbol).filter(|_| is_callable)?];
        let mut namesakes = self.overloads(&holder, symbol.name());
        namesakes.find(|&id| self.symbol(id).is_some_and(|it| it.index == symbol.index))
    }

    /// `name` as the file of `node` has it.
    fn own_name(&self, node: NodeId, name: &str) -> Option<&'a str> {
        let tokens = self.tokens(node);
        tokens.words(0..tokens.count()).find(|word| *word == name)
    }
}
