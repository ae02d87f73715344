//! What a contract inherits from.

use std::sync::Arc;

use findings_code::{Import, ImportGraph, Visible};
use rustc_hash::FxHashSet;

use super::words::Usage;
use crate::{SourceFile, Symbol, Workspace, history};

/// A contract, then its bases.
pub struct Lineage {
    pub contracts: Vec<Symbol>,
    /// Whether every base was found, and read without errors.
    pub is_complete: bool,
}

impl Workspace<'_> {
    /// `contract` and its bases, as they were at `revision` or are in the working copy.
    pub fn lineage(&self, contract: &Symbol, revision: Option<&str>) -> Lineage {
        let mut lineage = Lineage { contracts: Vec::new(), is_complete: true };
        let (mut pending, mut seen) = (vec![contract.clone()], FxHashSet::default());
        while let Some(contract) = pending.pop() {
            if !seen.insert((contract.file.name.clone(), contract.index)) {
                continue;
            }
            lineage.is_complete &= !contract.file.outline().has_errors;
            for base in &contract.declaration().bases {
                let found = self.base(&contract.file.name, base, revision);
                lineage.is_complete &= !found.is_empty();
                pending.extend(found.iter().cloned());
            }
            lineage.contracts.push(contract);
        }
        lineage
    }

    /// Whether a contract of one file inherits from a contract of the other.
    pub fn are_kin(
        &self,
        one: &Arc<SourceFile>,
        other: &Arc<SourceFile>,
        revision: Option<&str>,
    ) -> bool {
        let inherits = |heir: &Arc<SourceFile>, base: &SourceFile| {
            let contracts = Symbol::contracts_in(heir);
            let mut all =
                contracts.flat_map(|contract| self.lineage(&contract, revision).contracts);
            all.any(|contract| contract.file.name == base.name)
        };
        inherits(one, other) || inherits(other, one)
    }

    /// The contract that `written`, such as `Base` or `Lib.Base`, means in the file named `heir`.
    /// Where its imports lead nowhere, as when the dependencies are absent, any of that name may be.
    fn base(&self, heir: &str, written: &str, revision: Option<&str>) -> Arc<Vec<Symbol>> {
        let find = |ws: &Workspace| {
            let graph = AtRevision { ws, revision };
            let mut file = heir.to_owned();
            for name in written.split('.') {
                match graph.look_up(file, name) {
                    Some(Visible::Declared(base)) => return vec![base],
                    Some(Visible::Namespace(imported)) => file = imported,
                    None => break,
                }
            }
            ws.contracts_at(written, revision)
        };
        let key = (heir.to_owned(), written.to_owned(), revision.map(str::to_owned));
        self.memo(key, |ws| ws.over_all_sources(find))
    }
}

/// The files of one commit, or of the working copy.
struct AtRevision<'a> {
    ws: &'a Workspace<'a>,
    revision: Option<&'a str>,
}

impl AtRevision<'_> {
    /// A file that the commit lacks, such as a submodule's, is taken from the working copy.
    fn file(&self, name: &str) -> Option<(Arc<SourceFile>, Option<&str>)> {
        let mut versions = [self.revision, None].into_iter();
        versions
            .find_map(|revision| Some((history::version_of(self.ws, name, revision)?, revision)))
    }
}

impl ImportGraph for AtRevision<'_> {
    type File = String;
    type Symbol = Symbol;

    fn declared(&self, name: &String, contract: &str) -> Option<Symbol> {
        let (file, revision) = self.file(name)?;
        // Its words rule most files out, so that they are not parsed.
        if self.ws.words(name, revision)?.usage(contract) != Some(Usage::Contract) {
            return None;
        }
        Symbol::contract_in(&file, contract)
    }

    fn imports(&self, name: &String) -> Arc<[Import]> {
        self.file(name).map(|(file, _)| file.imports().clone()).unwrap_or_default()
    }

    fn target(&self, name: &String, index: usize) -> Option<String> {
        let imported = self.ws.imported(name, &self.imports(name).get(index)?.path.value)?;
        imported.is_certain.then_some(imported.name)
    }
}
