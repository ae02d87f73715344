//! Solidity files with all that they import. Their words say which contracts they declare, so none is
//! parsed before something is asked about it.

use std::ops::Range;
use std::sync::Arc;

use findings_code::solidity::SOLIDITY;
use rustc_hash::{FxHashMap, FxHashSet};

use super::NodeId;
use crate::{FileWords, SourceFile, Usage, Workspace, history};

#[derive(Default)]
pub struct LinkedFiles {
    /// Those that were asked for come first, in their order.
    pub all: Vec<LinkedFile>,
    places: FxHashMap<String, usize>,
    /// The file and the name of each contract. The first has the node after those of the files.
    pub(super) contracts: Vec<(usize, Box<str>)>,
}

pub struct LinkedFile {
    pub source: Arc<SourceFile>,
    /// The file that each import surely leads to.
    pub imports: Vec<Option<usize>>,
    /// It is no test, mock, script or dependency.
    pub(super) is_production: bool,
    pub(super) words: Arc<FileWords>,
    /// Its part of [`LinkedFiles::contracts`].
    contracts: Range<usize>,
}

impl LinkedFiles {
    /// The files with those names, as they were at `revision` or are in the working copy.
    pub fn gather(ws: &Workspace, names: &[String], revision: Option<&str>) -> Self {
        let mut files = Self::default();
        names.iter().for_each(|name| _ = files.add(ws, name, revision));
        let mut next = 0;
        while let Some(source) = files.all.get(next).map(|file| file.source.clone()) {
            for import in source.imports().iter() {
                // A file that only has the likeliest name could lend the code guards that it lacks.
                let found = ws.imported(&source.name, &import.path.value);
                let certain = found.filter(|found| found.is_certain);
                let target = certain.and_then(|found| files.add(ws, &found.name, revision));
                files.all[next].imports.push(target);
            }
            next += 1;
        }
        files
    }

    /// All the code of one version, or else the file of that name, if nothing imports it.
    pub(super) fn around(ws: &Workspace, name: &str, revision: Option<&str>) -> Arc<Self> {
        let gather = |ws: &Workspace| {
            let sources = ws.sources_in(SOLIDITY, revision);
            Self::gather(ws, &Vec::from_iter(sources.iter().map(|it| it.name.clone())), revision)
        };
        let whole =
            ws.memo(revision.map(str::to_owned), |ws| history::over_version(ws, revision, gather));
        match whole.place_of(name) {
            Some(_) => whole,
            None => Arc::new(Self::gather(ws, &[name.to_owned()], revision)),
        }
    }

    pub(super) fn place_of(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied()
    }

    /// The nodes of the contracts that the file at `place` declares, each with its name.
    pub(super) fn contracts_in(&self, place: usize) -> impl Iterator<Item = (NodeId, &str)> {
        let own = self.all[place].contracts.clone();
        own.map(|at| (self.all.len() + at, &*self.contracts[at].1))
    }

    /// The places of the files whose code has that name.
    pub(super) fn using(&self, name: &str) -> impl Iterator<Item = usize> {
        (0..self.all.len()).filter(move |&at| self.all[at].uses(name))
    }

    /// `place`, and those of the files that import it, directly or not.
    pub(super) fn importing(&self, place: usize) -> FxHashSet<usize> {
        let mut importers = vec![Vec::new(); self.all.len()];
        for (at, file) in self.all.iter().enumerate() {
            file.imports.iter().flatten().for_each(|&imported| importers[imported].push(at));
        }
        let (mut found, mut pending) = (FxHashSet::from_iter([place]), vec![place]);
        while let Some(next) = pending.pop() {
            pending.extend(importers[next].iter().filter(|it| found.insert(**it)));
        }
        found
    }

    /// A file that the commit lacks, such as a submodule's, is taken from the working copy.
    fn add(&mut self, ws: &Workspace, name: &str, revision: Option<&str>) -> Option<usize> {
        if let Some(known) = self.place_of(name) {
            return Some(known);
        }
        let words = ws.words(name, revision).or_else(|| ws.words(name, None))?;
        let (place, first) = (self.all.len(), self.contracts.len());
        self.contracts.extend(words.contracts().map(|name| (place, name.into())));
        self.places.insert(name.to_owned(), place);
        self.all.push(LinkedFile {
            source: words.file.clone(),
            imports: Vec::new(),
            is_production: ws.role_of(name).is_production(),
            contracts: first..self.contracts.len(),
            words,
        });
        Some(place)
    }
}

impl LinkedFile {
    pub(super) fn uses(&self, name: &str) -> bool {
        self.words.usage(name) > Some(Usage::Remark)
    }
}
