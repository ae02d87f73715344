//! The inputs of one audit at one moment. A clone is cheap, and never changes under its holder.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use findings_code::is_source;
use findings_text::{Text, paths};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::documents::Slot;
use crate::memo::Memos;
use crate::reads::Input;
use crate::{FindingFile, Host, Listing, Settings, Workspace};

#[derive(Clone)]
pub struct Snapshot {
    pub(crate) root: Arc<Path>,
    pub(crate) host: Arc<dyn Host>,
    pub(crate) settings: Arc<Settings>,
    pub(crate) listing: Option<Arc<Listing>>,
    pub(crate) documents: Arc<BTreeMap<Arc<Path>, Arc<Slot>>>,
    /// Set once none of those is unread. Copies share it until one of them gets unread ones.
    pub(crate) is_all_read: Arc<AtomicBool>,
    /// Unsaved text, which counts instead of the disk's.
    pub(crate) overlays: Arc<FxHashMap<Arc<Path>, Text>>,
    /// Shared by all the snapshots of a root; each entry knows which of them it is true for.
    pub(crate) memos: Arc<Memos>,
    stamps: Arc<FxHashMap<Input, u64>>,
    /// Its latest stamp. Two snapshots that share memos and have one version have the same stamps.
    pub(crate) version: u64,
}

impl Snapshot {
    /// A snapshot with no findings that is not yet indexed. `root` is absolute.
    pub fn new(root: &Path, host: Arc<dyn Host>, settings: Settings) -> Self {
        Self {
            root: root.into(),
            host,
            settings: Arc::new(settings),
            listing: None,
            documents: Arc::default(),
            is_all_read: Arc::default(),
            overlays: Arc::default(),
            memos: Arc::default(),
            stamps: Arc::default(),
            version: 0,
        }
    }

    /// A copy that is not indexed, and waits for no answer that this one is making.
    pub fn unindexed(&self) -> Self {
        Self { listing: None, memos: Arc::default(), ..self.clone() }
    }

    /// A view to ask questions through.
    pub fn workspace(&self) -> Workspace<'_> {
        Workspace::new(self)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Walks the root. The result is for [`Snapshot::set_listing`].
    pub fn walk(&self) -> Listing {
        Listing::walk(&*self.host, &self.root, &self.settings)
    }

    /// Documents that were parsed under the old settings stay until they are set again.
    pub fn set_settings(&mut self, settings: Settings) {
        self.settings = Arc::new(settings);
        self.mark(Input::Everything);
    }

    /// Makes the snapshot indexed: from now on, what cannot be found is missing.
    pub fn set_listing(&mut self, listing: Listing) {
        match &self.listing {
            Some(old) if **old == listing => return,
            Some(_) => self.mark(Input::Listing),
            None => self.mark(Input::Everything),
        }
        self.listing = Some(Arc::new(listing));
    }

    /// Sets what [`Snapshot::admit`] made of the file at `path`.
    pub fn set_document(&mut self, path: &Path, file: Option<FindingFile>) {
        if file.is_none() && !self.documents.contains_key(path) {
            return;
        }
        let documents = Arc::make_mut(&mut self.documents);
        match file {
            Some(file) => documents.insert(file.path.clone(), Arc::new(Slot::of(file))),
            None => documents.remove(path),
        };
        self.mark(Input::file(path));
        self.mark(Input::Findings);
    }

    /// Adds Markdown files that a walk came upon, each to be read when it is first asked for.
    pub fn add_unread(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        let mut unread =
            BTreeMap::from_iter(paths.into_iter().map(|it| (it.into(), Arc::default())));
        let documents = Arc::make_mut(&mut self.documents);
        unread.append(documents);
        *documents = unread;
        self.is_all_read = Arc::default();
        self.mark(Input::Everything);
    }

    /// Sets the unsaved text of a file, or goes back to the disk's.
    pub fn set_overlay(&mut self, path: &Path, text: Option<Text>) {
        let overlays = Arc::make_mut(&mut self.overlays);
        match text {
            Some(text) => overlays.insert(path.into(), text),
            None => overlays.remove(path),
        };
        self.touch(path);
    }

    /// What reads its files.
    pub fn host(&self) -> &Arc<dyn Host> {
        &self.host
    }

    /// Sets the unsaved text of a file and, if it is Markdown, parses it.
    pub fn set_text(&mut self, path: &Path, text: Text) {
        self.set_document(path, self.parse_unsaved(path, &text));
        self.set_overlay(path, Some(text));
    }

    /// The document that the file at `path` is if it has `text`, if it is one.
    pub fn parse_unsaved(&self, path: &Path, text: &Text) -> Option<FindingFile> {
        let old = self.documents.get(path).and_then(|it| it.parsed());
        if old.is_none() && !paths::is_markdown(path) {
            return None;
        }
        self.admit(path, Ok(text.clone()), old.is_some_and(|file| file.named))
    }

    /// Whether the two are of one root under the same settings, so that a parse holds for both.
    pub fn has_settings_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.settings, &other.settings)
    }

    /// Notes that the file at `path` was written, made or removed.
    pub fn touch(&mut self, path: &Path) {
        self.mark(Input::file(path));
        if is_source(path) {
            self.mark(Input::Sources);
        }
    }

    /// Notes that the file at `path` changed on disk. If it is open, its unsaved text still counts.
    pub fn touch_saved(&mut self, path: &Path) {
        self.mark(Input::saved(path));
        if !self.overlays.contains_key(path) {
            self.touch(path);
        }
    }

    /// Notes that files came or went where the listing does not reach, as in a dependency.
    pub fn touch_unlisted(&mut self) {
        self.mark(Input::Listing);
    }

    /// Notes that git's branches, commits or remotes changed. Of the revisions that were read, each in
    /// its folder, only those that have `moved` now mean something else.
    pub fn touch_history(&mut self, moved: &[(PathBuf, String)]) {
        self.mark(Input::History);
        moved.iter().for_each(|(folder, revision)| self.mark(Input::revision(folder, revision)));
    }

    /// Notes that anything may have changed.
    pub fn touch_everything(&mut self) {
        self.mark(Input::Everything);
    }

    pub(crate) fn stamp(&self, key: Input) -> u64 {
        match key {
            // The date changes with nobody to mark it.
            Input::Today => FxBuildHasher.hash_one(self.host.today()),
            _ => self.stamps.get(&key).copied().unwrap_or(0),
        }
    }

    /// Stamps are unique in the process, because snapshots fork (a fix is tried on a copy) and the
    /// forks share their memos.
    fn mark(&mut self, key: Input) {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        self.version = NEXT.fetch_add(1, Ordering::Relaxed);
        Arc::make_mut(&mut self.stamps).insert(key, self.version);
    }
}
