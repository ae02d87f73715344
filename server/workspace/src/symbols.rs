//! Finds contracts and their members by name. A file is parsed only when a lookup leads to it.

use std::sync::Arc;

use findings_syntax::solidity::{self, Declaration};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{SourceFile, Workspace, is_noise};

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

struct ContractFiles(FxHashMap<String, Vec<Arc<SourceFile>>>);
struct ContractNames(Vec<String>);

impl Workspace<'_> {
    /// The contracts, interfaces and libraries of that name. Tests and mocks give way to others.
    pub fn contracts_named(&self, name: &str) -> Vec<Symbol> {
        let index = self.memo((), |ws| ws.over_all_sources(Workspace::index_contracts));
        let files = index.0.get(name).map_or(&[][..], Vec::as_slice);
        let has_real = files.iter().any(|file| !is_noise(&file.name));
        let symbol = |file: &Arc<SourceFile>| {
            let is_it = |found: &Declaration| found.kind.is_contract() && found.name.value == name;
            Some(Symbol {
                file: file.clone(),
                index: file.outline().declarations.iter().position(is_it)?,
            })
        };
        files.iter().filter(|file| !(has_real && is_noise(&file.name))).filter_map(symbol).collect()
    }

    /// The member `name` of `contract` or of its bases.
    pub fn member(&self, contract: &Symbol, name: &str) -> Member {
        let mut pending = vec![contract.clone()];
        let mut seen = FxHashSet::default();
        let mut answer = Member::Missing;
        while let Some(contract) = pending.pop() {
            let outline = contract.file.outline();
            let is_it = |found: &Declaration| {
                found.parent == Some(contract.index) && found.name.value == name
            };
            if let Some(index) = outline.declarations.iter().position(is_it) {
                return Member::Found(Symbol { file: contract.file, index });
            }
            if outline.has_errors {
                answer = Member::Unknown;
            }
            for base in
                contract.declaration().bases.iter().filter(|base| seen.insert((*base).clone()))
            {
                let found = self.contracts_named(base);
                if found.is_empty() {
                    answer = Member::Unknown;
                }
                pending.extend(found);
            }
        }
        answer
    }

    fn index_contracts(&self) -> ContractFiles {
        let mut index: FxHashMap<String, Vec<Arc<SourceFile>>> = FxHashMap::default();
        for file in self.sources().iter() {
            let scan = |ws: &Workspace| {
                ContractNames(
                    ws.file(&file.name).map(|file| contract_names(&file.text)).unwrap_or_default(),
                )
            };
            for name in &self.memo(file.name.clone(), scan).0 {
                index.entry(name.clone()).or_default().push(file.clone());
            }
        }
        ContractFiles(index)
    }
}

fn contract_names(text: &str) -> Vec<String> {
    let mut words = solidity::tokens(text).map(|token| &text[token.span.range()]);
    let mut names = Vec::new();
    while words.any(|word| matches!(word, "contract" | "interface" | "library")) {
        names.extend(words.next().map(str::to_owned));
    }
    names.dedup();
    names
}
