//! What an answer was made from, so that it can be kept until one of those things changes.

use std::hash::BuildHasher;
use std::path::Path;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Snapshot;

/// Something that can change. Two files may share a key, which costs only a needless re-check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    /// The settings, and the state of indexing. Every answer reads it.
    Everything,
    /// The text of one file, or its absence.
    File(u64),
    /// Which files exist.
    Listing,
    /// The text of any Solidity file.
    Sources,
    /// The text of any finding.
    Findings,
    /// Git's branches, commits and remotes.
    History,
}

impl Key {
    pub(crate) fn file(path: &Path) -> Self {
        Self::File(FxBuildHasher.hash_one(path))
    }
}

/// Each thing that was looked at, with the revision at which it had last changed.
#[derive(Clone, Debug, Default)]
pub struct Reads(pub(crate) FxHashMap<Key, u64>);

impl Reads {
    /// Whether asking again in `snapshot` would give the same answer.
    pub fn hold_in(&self, snapshot: &Snapshot) -> bool {
        self.0.iter().all(|(key, stamp)| snapshot.stamp(*key) == *stamp)
    }
}
