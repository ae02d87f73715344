//! Finds contracts and their members by name. A file is parsed only when a lookup leads to it.

pub(crate) mod code;
mod imports;
mod line_index;
pub(crate) mod words;

use std::sync::Arc;

use findings_syntax::solidity::Declaration;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::words::split_words;
use self::words::{Usage, Words};
use crate::{SourceFile, Workspace, is_noise, paths};

/// A declaration and its file.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub file: Arc<SourceFile>,
    /// Its place in the file's outline.
    pub index: usize,
}

impl Symbol {
    pub fn declaration(&self) -> &Declaration {
        &self.file.outline().declarations[self.index]
    }

    /// Every declaration of `file`.
    pub fn all_in(file: &Arc<SourceFile>) -> impl Iterator<Item = Self> + use<> {
        let file = file.clone();
        (0..file.outline().declarations.len()).map(move |index| Self { file: file.clone(), index })
    }

    /// What this contract itself declares.
    pub fn members(&self) -> impl Iterator<Item = Self> + use<> {
        let contract = self.index;
        Self::all_in(&self.file).filter(move |member| member.declaration().parent == Some(contract))
    }

    pub fn name(&self) -> &str {
        &self.declaration().name.value
    }
}

/// The answer to a lookup of a contract's member.
#[derive(Clone, Debug)]
pub enum Member {
    Found(Symbol),
    /// The contract and all its bases were read, and none declares it.
    Missing,
    /// A base could not be read.
    Unknown,
}

/// A contract, then its bases.
pub struct Lineage {
    pub contracts: Vec<Symbol>,
    /// Whether every base was found, and read without errors.
    pub is_complete: bool,
}

/// The names of the files that declare each contract.
struct ContractFiles(FxHashMap<String, Vec<String>>);

impl Workspace<'_> {
    /// The contracts, interfaces and libraries of that name. Tests and mocks give way to others,
    /// and the dependencies count when the code itself has none.
    pub fn contracts_named(&self, name: &str) -> Vec<Symbol> {
        self.contracts_at(name, None)
    }

    /// The member `name` of `contract` or of its bases.
    pub fn member(&self, contract: &Symbol, name: &str) -> Member {
        self.member_at(contract, name, None)
    }

    /// Every declaration of that name in the working copy, outside the dependencies if it has any.
    pub fn declarations_named(&self, name: &str) -> Vec<Symbol> {
        let among = |files: &[Arc<Words>]| -> Vec<Symbol> {
            let users = files.iter().filter(|words| words.usage(name) > Some(Usage::Remark));
            users
                .flat_map(|words| Symbol::all_in(&words.file))
                .filter(|symbol| symbol.name() == name)
                .collect()
        };
        let own = among(&self.vocabulary(None).files);
        without_noise(if own.is_empty() { among(&self.imported_dependencies().files) } else { own })
    }

    /// `contract` and its bases, as they were at `revision` or are in the working copy.
    pub fn lineage(&self, contract: &Symbol, revision: Option<&str>) -> Lineage {
        let mut lineage = Lineage { contracts: Vec::new(), is_complete: true };
        let (mut pending, mut seen) = (vec![contract.clone()], FxHashSet::default());
        while let Some(contract) = pending.pop() {
            lineage.is_complete &= !contract.file.outline().has_errors;
            for base in
                contract.declaration().bases.iter().filter(|base| seen.insert((*base).clone()))
            {
                let found = self.contracts_at(base, revision);
                lineage.is_complete &= !found.is_empty();
                pending.extend(found);
            }
            lineage.contracts.push(contract);
        }
        lineage
    }

    pub(crate) fn member_at(
        &self,
        contract: &Symbol,
        name: &str,
        revision: Option<&str>,
    ) -> Member {
        let declared_by =
            |contract: &Symbol| contract.members().find(|member| member.name() == name);
        if let Some(own) = declared_by(contract) {
            return Member::Found(own);
        }
        let lineage = self.lineage(contract, revision);
        match lineage.contracts.iter().find_map(declared_by) {
            Some(inherited) => Member::Found(inherited),
            None if lineage.is_complete => Member::Missing,
            None => Member::Unknown,
        }
    }

    /// To read a whole commit is slow, so the working copy says which of its files to read. One
    /// that the commit lacks, such as a submodule's, is taken from the working copy.
    pub(crate) fn contracts_at(&self, name: &str, revision: Option<&str>) -> Vec<Symbol> {
        let declared_in = |file: Arc<SourceFile>| {
            Symbol::all_in(&file)
                .find(|symbol| symbol.declaration().kind.is_contract() && symbol.name() == name)
        };
        let at_revision = |file: &String| {
            let then = revision.and_then(|_| self.counterpart(file, None, revision));
            declared_in(then.or_else(|| self.version_of(file, None))?)
        };
        let among = |index: &ContractFiles| -> Vec<Symbol> {
            index.0.get(name).into_iter().flatten().filter_map(at_revision).collect()
        };
        let mut found = among(&self.memo(false, |ws| {
            ws.over_all_sources(|ws| {
                index_contracts(ws.sources().iter().filter_map(|file| ws.words(&file.name, None)))
            })
        }));
        if let (true, Some(revision)) = (found.is_empty(), revision) {
            let file_name = format!("{name}.sol");
            let namesakes = self.names_at(revision, |file| paths::file_name(file) == file_name);
            found.extend(
                namesakes
                    .iter()
                    .filter_map(|file| declared_in(self.version_of(file, Some(revision))?)),
            );
        }
        if found.is_empty() {
            found = among(&self.memo(true, |ws| {
                index_contracts(ws.imported_dependencies().files.iter().cloned())
            }));
        }
        without_noise(found)
    }
}

fn index_contracts(files: impl Iterator<Item = Arc<Words>>) -> ContractFiles {
    let mut index: FxHashMap<String, Vec<String>> = FxHashMap::default();
    for words in files {
        for (name, _) in words.iter().filter(|(_, usage)| *usage == Usage::Contract) {
            index.entry(name.to_owned()).or_default().push(words.file.name.clone());
        }
    }
    ContractFiles(index)
}

fn without_noise(mut symbols: Vec<Symbol>) -> Vec<Symbol> {
    if symbols.iter().any(|symbol| !is_noise(&symbol.file.name)) {
        symbols.retain(|symbol| !is_noise(&symbol.file.name));
    }
    symbols
}
