//! What an answer was made from, so that it can be kept until one of those things changes.

use std::hash::BuildHasher;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use findings_code::is_source;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Snapshot;

/// Something that can change. Two files may share a key, which costs only a needless re-check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Input {
    /// The settings, and the state of indexing. Every answer reads it.
    Everything,
    /// The text of one source file, or its absence.
    Source(u64),
    /// The text of any other one file, or its absence.
    File(u64),
    /// What the disk holds of one file, even while it is open.
    Saved(u64),
    /// Which files exist.
    Listing,
    /// The text of any source file.
    Sources,
    /// The text of any finding.
    Findings,
    /// Git's branches, commits and remotes.
    History,
    /// Which commit one revision names in one folder, if any.
    Revision(u64),
    /// The date.
    Today,
}

impl Input {
    pub(crate) fn file(path: &Path) -> Self {
        let hash = FxBuildHasher.hash_one(path);
        if is_source(path) { Self::Source(hash) } else { Self::File(hash) }
    }

    pub(crate) fn revision(folder: &Path, revision: &str) -> Self {
        Self::Revision(FxBuildHasher.hash_one((folder, revision)))
    }

    pub(crate) fn saved(path: &Path) -> Self {
        Self::Saved(FxBuildHasher.hash_one(path))
    }
}

/// Each thing that was looked at, with the revision at which it had last changed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reads {
    own: FxHashMap<Input, u64>,
    /// The reads of the large answers that it was made from, by their addresses.
    shared: FxHashMap<usize, Arc<Shared>>,
}

/// The reads of an answer about many files, such as a review. Each of those files may ask for it, so
/// they are neither copied nor gone through for each.
#[derive(Debug)]
struct Shared {
    reads: Reads,
    /// The last [`Snapshot::version`] in which they were seen to hold.
    held_in: AtomicU64,
}

impl Reads {
    pub fn note(&mut self, input: Input, snapshot: &Snapshot) {
        self.own.insert(input, snapshot.stamp(input));
    }

    pub fn adopt(&mut self, other: &Self) {
        self.own.extend(&other.own);
        self.shared.extend(other.shared.iter().map(|(address, shared)| (*address, shared.clone())));
    }

    /// Adopts all of `other` but its single source files.
    pub fn adopt_without_sources(&mut self, other: &Self) {
        self.own.extend(other.own.iter().filter(|(input, _)| !matches!(input, Input::Source(_))));
        other.shared.values().for_each(|shared| self.adopt_without_sources(&shared.reads));
    }

    /// The same reads, made in `snapshot`, in a form that is cheap to adopt and to ask again.
    pub fn into_kept(mut self, snapshot: &Snapshot) -> Self {
        const WORTH_SHARING: usize = 64;
        self.own.shrink_to_fit();
        if self.own.len() + self.shared.len() < WORTH_SHARING {
            return self;
        }
        // The date changes within one version.
        let own = self.own.remove_entry(&Input::Today).into_iter().collect();
        let shared = Arc::new(Shared { reads: self, held_in: snapshot.version.into() });
        Self { own, shared: FxHashMap::from_iter([(Arc::as_ptr(&shared).addr(), shared)]) }
    }

    /// Whether asking again in `snapshot` would give the same answer.
    pub fn hold_in(&self, snapshot: &Snapshot) -> bool {
        self.own.iter().all(|(input, stamp)| snapshot.stamp(*input) == *stamp)
            && self.shared.values().all(|shared| shared.hold_in(snapshot))
    }
}

impl Shared {
    fn hold_in(&self, snapshot: &Snapshot) -> bool {
        let hold = self.held_in.load(Ordering::Relaxed) == snapshot.version
            || self.reads.hold_in(snapshot);
        if hold {
            self.held_in.store(snapshot.version, Ordering::Relaxed);
        }
        hold
    }
}
