//! Finds the marks that may be about a file, among those whose own file is gone. Comparing each file with
//! each mark would take minutes after a large folder is renamed.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{StoredMark, code_lines, without_depth};

/// The places in a list of the marks that have each path, and each digest of a line.
#[derive(Default)]
pub(super) struct Orphans(FxHashMap<String, Vec<usize>>);

impl Orphans {
    pub fn of<'a>(marks: impl Iterator<Item = &'a StoredMark>) -> Self {
        let mut orphans = Self::default();
        marks.enumerate().for_each(|(place, mark)| orphans.add(place, mark));
        orphans
    }

    pub fn add(&mut self, place: usize, mark: &StoredMark) {
        let digests = mark.lines.split(' ').map(without_depth);
        for key in BTreeSet::from_iter(digests.chain([mark.path.as_str()])) {
            self.0.entry(key.to_owned()).or_default().push(place);
        }
    }

    /// A mark that has two thirds of a file's lines has one of any third of them, so the rarest are asked.
    pub fn near(&self, name: &str, digests: &[String]) -> BTreeSet<usize> {
        let holders = |key: &str| self.0.get(key).map_or(&[][..], Vec::as_slice);
        let mut lines = Vec::from_iter(code_lines(digests).map(|it| holders(without_depth(it.1))));
        lines.sort_unstable_by_key(|holders| holders.len());
        lines.truncate(lines.len().div_ceil(3));
        lines.into_iter().chain([holders(name)]).flatten().copied().collect()
    }
}
