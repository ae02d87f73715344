//! The server's roots and what is open in them.
//!
//! The lock is held only to take or to swap snapshots. Parsing and reading the disk happen outside
//! it, and their result is dropped or made again if the world has moved on meanwhile.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use dashmap::DashMap;
use findings_code::is_source;
use findings_commands::Machine;
use findings_commands::loading::{self, Root, SettingsFile};
use findings_syntax::Finding;
use findings_text::{Text, paths};
use findings_workspace::{Change, Snapshot};
use serde_json::Value;
use tokio::runtime::Handle;
use tower_lsp::Client;
use tower_lsp::lsp_types::{MessageType, NumberOrString, Url};

use super::client_traits::ClientTraits;
use super::documents::Documents;
use super::guard::Handshake;
use super::wakeup::Wakeup;
use crate::host::{Computer, Recording};

pub type StartIndexer = fn(Arc<State>, PathBuf, Arc<Recording>) -> Sender<Event>;

pub struct State {
    pub client: Client,
    pub runtime: Handle,
    pub handshake: Arc<Handshake>,
    pub documents: Documents,
    pub signal: Wakeup,
    pub jobs: Jobs,
    /// Held while a command makes a finding, so that a second click finds what the first one made.
    pub making: Mutex<()>,
    traits: OnceLock<ClientTraits>,
    /// `--root`
    pub(super) forced_root: Option<PathBuf>,
    /// An indexer finds further roots, and each gets an indexer of its own.
    start_indexer: StartIndexer,
    world: Mutex<World>,
}

#[derive(Default)]
pub struct World {
    pub roots: BTreeMap<PathBuf, ServedRoot>,
    pub editor_folders: Vec<PathBuf>,
    pub editor_settings: Value,
    /// Each open document, as the snapshots have it.
    pub open: BTreeMap<PathBuf, OpenFile>,
    /// The findings that a command began, until they are closed.
    pub begun: BTreeSet<PathBuf>,
    /// The files that the editor is moving for us, whose references we have mended already.
    pub moving: BTreeSet<PathBuf>,
    /// The last changes of several files, each under its number and with its root; `None` once it is undone.
    pub undoable: BTreeMap<usize, Option<(PathBuf, Change)>>,
    /// The roots whose code the user has agreed to run.
    pub trusted: BTreeSet<PathBuf>,
    /// The open documents that have been seen on disk, if the client may never close them.
    saved: BTreeSet<PathBuf>,
}

pub struct ServedRoot {
    pub root: Root,
    /// `None` until there is a reason to index it: a stray note must not index a home folder.
    pub(super) indexer: Option<Sender<Event>>,
    /// Its indexer has started, and has not been through it once.
    pub(super) is_loading: bool,
    /// The host of its snapshots.
    pub(super) host: Arc<Recording>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct OpenFile {
    pub version: i32,
    pub text: Text,
}

/// What a root's indexer is told.
pub enum Event {
    Changed(PathBuf),
    /// The settings or the nested roots changed, and with them which files are findings.
    Reparse,
    /// Events were lost.
    Rescan,
    /// Someone waits for the events before this one. The sender is dropped once they are handled.
    Awaited(Sender<()>),
    Stop,
}

/// The cancel flag of each job that can be cancelled, by its token.
#[derive(Default)]
pub struct Jobs(pub(super) DashMap<i32, Arc<AtomicBool>>);

impl Jobs {
    pub fn cancel(&self, token: &NumberOrString) {
        if let NumberOrString::Number(token) = token {
            self.0.view(token, |_, flag| flag.store(true, Ordering::Relaxed));
        }
    }

    pub fn cancel_all(&self) {
        self.0.iter().for_each(|flag| flag.store(true, Ordering::Relaxed));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl ServedRoot {
    pub(super) fn tell(&self, event: Event) {
        if let Some(indexer) = &self.indexer {
            // An indexer that has stopped has nothing left to do.
            let _ = indexer.send(event);
        }
    }
}

impl World {
    /// Whether the root of `path` is still on its first pass.
    pub fn is_loading(&self, path: &Path) -> bool {
        self.owner(path).and_then(|root| self.roots.get(root)).is_some_and(|it| it.is_loading)
    }

    /// The root whose finding `path` would be: the innermost.
    pub fn owner(&self, path: &Path) -> Option<&Path> {
        let holder = self.roots.keys().rev().find(|root| path.starts_with(root));
        // Only `--root` leaves a file outside every root, and then there is just the one.
        holder.or(self.roots.keys().next()).map(PathBuf::as_path)
    }

    /// The root that [`World::owner`] names.
    pub fn root_of(&self, path: &Path) -> Option<&Root> {
        Some(&self.roots.get(self.owner(path)?)?.root)
    }

    /// The findings that have been read, and the settings file, of each root that has been loaded.
    pub fn checked_paths(&self) -> Vec<PathBuf> {
        let roots = self.roots.values().map(|served| &served.root);
        let paths = roots.filter(|root| root.snapshot.workspace().is_indexed()).flat_map(|root| {
            let findings =
                root.snapshot.workspace().parsed_documents().map(|file| file.path.to_path_buf());
            findings.chain([root.settings_file.path.clone()])
        });
        paths.collect()
    }

    /// Whether what was parsed under `snapshot` for `path` may still be stored.
    fn is_as_in(&self, snapshot: &Snapshot, path: &Path) -> bool {
        self.root_of(path).is_some_and(|root| root.snapshot.has_settings_of(snapshot))
    }
}

impl State {
    pub fn new(
        client: Client,
        runtime: Handle,
        handshake: Arc<Handshake>,
        forced_root: Option<PathBuf>,
        start_indexer: StartIndexer,
    ) -> Self {
        let (documents, signal, jobs, making, traits, world) = Default::default();
        Self {
            client,
            runtime,
            handshake,
            documents,
            signal,
            jobs,
            making,
            traits,
            forced_root,
            start_indexer,
            world,
        }
    }

    pub fn traits(&self) -> &ClientTraits {
        self.traits.get_or_init(ClientTraits::default)
    }

    pub fn set_traits(&self, traits: ClientTraits) {
        self.traits.get_or_init(|| traits);
    }

    /// A handler that panicked leaves the snapshots whole, so a poisoned lock is still good.
    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn snapshots(&self) -> Vec<Snapshot> {
        self.world().roots.values().map(|served| served.root.snapshot.clone()).collect()
    }

    /// The snapshot of the root at `folder`, as it is now.
    pub fn snapshot_of(&self, folder: &Path) -> Option<Snapshot> {
        Some(self.world().roots.get(folder)?.root.snapshot.clone())
    }

    /// The snapshot to answer from about `path`. For code that is the innermost root that has
    /// findings, since the audited code may be a root of its own.
    pub fn snapshot_for(&self, path: &Path) -> Option<Snapshot> {
        let world = self.world();
        let owner = &world.root_of(path)?.snapshot;
        if paths::is_markdown(path) {
            return Some(owner.clone());
        }
        let holders = world.roots.iter().rev().filter(|(folder, _)| path.starts_with(folder));
        let (owner, snapshots) =
            (owner.clone(), Vec::from_iter(holders.map(|it| it.1.root.snapshot.clone())));
        drop(world);
        let is_only = snapshots.len() == 1;
        let has_findings = |it: &Snapshot| is_only || it.workspace().documents().next().is_some();
        Some(snapshots.into_iter().find(has_findings).unwrap_or(owner))
    }

    /// Whether any root is still on its first pass.
    pub fn is_any_loading(&self) -> bool {
        self.world().roots.values().any(|served| served.is_loading)
    }

    /// Blocks until no root is loading, for work that would be wrong if it missed a finding.
    pub fn finish_loading(&self) {
        while self.is_any_loading() {
            self.catch_up();
        }
    }

    /// `snapshot`; or, if its root is still loading, a newer one after a short wait for that. The wait
    /// may not be enough, so this is for hints such as a hover.
    pub fn once_loaded(&self, snapshot: Snapshot) -> Snapshot {
        if snapshot.workspace().is_indexed() {
            return snapshot;
        }
        self.signal.wait_for_release();
        self.snapshot_of(snapshot.root()).unwrap_or(snapshot)
    }

    /// A tab that was never saved is given a place in the first folder. It is not among the findings'
    /// own folders, so it counts only if it reads as a finding.
    pub fn path_of(&self, uri: &Url) -> Option<PathBuf> {
        if uri.scheme() != "untitled" {
            return super::uri::to_path(uri);
        }
        let name = findings_syntax::file_stem(uri.path());
        Some(self.world().editor_folders.first()?.join(format!("{name} (unsaved).md")))
    }

    /// Whether `finding`, in the file at `path`, is being written for the first time.
    pub fn is_draft(&self, path: &Path, finding: &Finding) -> bool {
        let (is_open, is_begun) = {
            let world = self.world();
            (world.open.contains_key(path) && self.traits().is_ours, world.begun.contains(path))
        };
        (is_open || is_begun)
            && finding.is_unfinished()
            && (is_begun || finding.written_up_to().is_none())
    }

    /// Whether `path` is open or lies under a root.
    pub fn holds(&self, path: &Path) -> bool {
        let world = self.world();
        world.open.contains_key(path) || world.roots.keys().any(|root| path.starts_with(root))
    }

    pub fn has_forced_root(&self) -> bool {
        self.forced_root.is_some()
    }

    pub fn open_text(&self, path: &Path) -> Option<Text> {
        Some(self.world().open.get(path)?.text.clone())
    }

    pub fn open_version(&self, path: &Path) -> Option<i32> {
        Some(self.world().open.get(path)?.version)
    }

    pub fn open(self: &Arc<Self>, path: &Path, version: i32, text: Text) {
        self.add_root_of(path.parent().unwrap_or(path));
        self.edit(path, version, text);
    }

    pub fn edit(self: &Arc<Self>, path: &Path, version: i32, text: Text) {
        self.spread(path, &OpenFile { version, text }, |_| true);
        if !self.traits().is_ours && !self.world().saved.contains(path) && Computer.exists(path) {
            self.world().saved.insert(path.to_owned());
        }
        let owner = self.world().root_of(path).map(|root| root.snapshot.clone());
        if let Some(owner) = owner
            && (is_source(path) || owner.workspace().document(path).is_some())
        {
            self.start_root(owner.root());
        }
        self.signal.edited(path);
    }

    /// Begins to read the root at `folder`, if nothing has yet given a reason to.
    pub fn start_root(self: &Arc<Self>, folder: &Path) {
        if let Some(served) = self.world().roots.get_mut(folder).filter(|it| it.indexer.is_none()) {
            self.start(served);
        }
    }

    pub fn close(&self, path: &Path) {
        let mut world = self.world();
        world.open.remove(path);
        world.begun.remove(path);
        world.saved.remove(path);
        world.roots.values_mut().for_each(|served| served.root.snapshot.set_overlay(path, None));
    }

    /// Closes the documents under `root` whose files have been deleted or renamed, and returns them. A
    /// coding agent never says that it has closed one. Another edit opens it again.
    pub fn close_vanished(&self, root: &Path) -> Vec<PathBuf> {
        if self.traits().is_ours {
            return Vec::new();
        }
        let open =
            Vec::from_iter(self.world().open.keys().filter(|it| it.starts_with(root)).cloned());
        let (there, mut gone): (Vec<_>, Vec<_>) =
            open.into_iter().partition(|it| Computer.exists(it));
        self.world().saved.extend(there);
        gone.retain(|path| self.world().saved.contains(path));
        gone.iter().for_each(|path| self.close(path));
        gone
    }

    /// Whether diagnostics of `path` must wait for its root to load. A coding agent takes the first ones
    /// as the last word, and they would lack all that is checked against the code. Our own editors show
    /// what there is, for the files that are open.
    pub fn must_hold_back(&self, path: &Path) -> bool {
        let world = self.world();
        world.is_loading(path) && !(self.traits().is_ours && world.open.contains_key(path))
    }

    /// The first pass through `root` is over.
    pub fn loaded(&self, root: &Path) {
        self.world().roots.get_mut(root).into_iter().for_each(|served| served.is_loading = false);
        let open =
            Vec::from_iter(self.world().open.keys().filter(|it| it.starts_with(root)).cloned());
        open.iter().for_each(|path| self.signal.edited(path));
        self.signal.release();
        self.signal.changed();
    }

    /// Reads a document that was closed from the disk again. It blocks, so it is not for the async thread.
    pub fn reload_closed(&self, path: &Path) {
        let root = self.world().root_of(path).cloned();
        if let Some(Root { snapshot, .. }) = root
            && paths::is_markdown(path)
        {
            let file = loading::read_found(&snapshot, &**snapshot.host(), path);
            let mut world = self.world();
            // A change of settings has the indexer read every closed finding anyway.
            let is_current = !world.open.contains_key(path) && world.is_as_in(&snapshot, path);
            if is_current && let Some(served) = world.roots.get_mut(snapshot.root()) {
                served.root.snapshot.set_document(path, file);
            }
        }
        self.signal.changed();
    }

    /// Tells the roots that hold `path` that it changed on disk.
    pub fn changed_on_disk(&self, path: &Path) {
        for (_, served) in self.world().roots.iter().filter(|(folder, _)| path.starts_with(folder))
        {
            served.tell(Event::Changed(path.to_owned()));
        }
    }

    /// Blocks until the roots have read the changes that they were told of, or for a few seconds.
    pub fn catch_up(&self) {
        let (waiting, done) = std::sync::mpsc::channel();
        self.world().roots.values().for_each(|it| it.tell(Event::Awaited(waiting.clone())));
        drop(waiting);
        // Nothing is ever sent, so this ends when the last sender is gone.
        let _ = done.recv_timeout(std::time::Duration::from_secs(3));
    }

    pub fn set_editor_settings(&self, settings: Value) {
        let mut world = self.world();
        if world.editor_settings != settings {
            world.editor_settings = settings;
            let roots: Vec<PathBuf> = world.roots.keys().cloned().collect();
            drop(world);
            roots.iter().for_each(|root| self.reload_settings(root));
        }
    }

    pub fn reload_settings(&self, folder: &Path) {
        loop {
            let editor = self.world().editor_settings.clone();
            let Some(snapshot) = self.snapshot_of(folder) else { return };
            let (settings, file) =
                SettingsFile::load(&**snapshot.host(), folder, Some(&editor), None);
            let mut world = self.world();
            if world.editor_settings != editor {
                continue;
            }
            let Some(served) = world.roots.get_mut(folder) else { return };
            if file != *served.root.settings_file {
                self.announce(&file);
            }
            served.root.snapshot.set_settings(settings);
            served.root.settings_file = Arc::new(file);
            served.tell(Event::Reparse);
            break;
        }
        self.spread_all();
    }

    pub fn show(&self, kind: MessageType, message: String) {
        let client = self.client.clone();
        self.runtime.spawn(async move { client.show_message(kind, message).await });
    }

    /// Gives every root the text of the open document at `path`, unless it is no longer `wanted`.
    fn spread(&self, path: &Path, open: &OpenFile, wanted: impl Fn(&World) -> bool) {
        loop {
            let Some(snapshot) = self.world().root_of(path).map(|root| root.snapshot.clone())
            else {
                return;
            };
            let mut parsed = snapshot.parse_unsaved(path, &open.text);
            let mut world = self.world();
            if !wanted(&world) {
                return;
            }
            if !world.is_as_in(&snapshot, path) {
                continue;
            }
            // While a copy is held, a change would copy the map of all documents.
            let owner = snapshot.root().to_owned();
            drop(snapshot);
            for (folder, ServedRoot { root, .. }) in &mut world.roots {
                let is_owner = *folder == owner;
                if is_owner || path.starts_with(folder) {
                    root.snapshot.set_document(path, if is_owner { parsed.take() } else { None });
                    root.snapshot.set_overlay(path, Some(open.text.clone()));
                }
            }
            world.open.insert(path.to_owned(), open.clone());
            return;
        }
    }

    /// Parses the open documents again, after the roots or their settings have changed.
    pub(super) fn spread_all(&self) {
        let open = self.world().open.clone();
        for (path, file) in &open {
            self.spread(path, file, |world| world.open.get(path) == Some(file));
        }
        self.signal.changed();
    }

    pub(super) fn start(self: &Arc<Self>, served: &mut ServedRoot) {
        self.signal.hold();
        served.is_loading = true;
        let root = served.root.snapshot.root().to_owned();
        served.indexer = Some((self.start_indexer)(self.clone(), root, served.host.clone()));
    }

    /// Settings that are ignored must be heard of even where `findings.toml` is not open.
    pub(super) fn announce(&self, file: &SettingsFile) {
        file.faults(&file.path.display().to_string())
            .for_each(|fault| self.show(MessageType::ERROR, fault));
    }
}
