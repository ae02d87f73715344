//! Loads one root and then keeps it in step with the disk, on a thread of its own.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use findings_code::is_source;
use findings_commands::{Machine, loading};
use findings_lint::{Level, first_diagnostics_of};
use findings_text::paths;
use findings_workspace::{FindingFile, Listing, Snapshot, settings};
use tower_lsp::lsp_types::MessageType;

use super::progress::ProgressBar;
use super::state::{Event, State};
use crate::host::{Aspect, Computer, DiskEvent, Recording, Watcher};

/// A root with no more sources than this is loaded before anything is published even
/// to our own editors, so that their first diagnostics are whole.
const SMALL_ROOT: usize = 60;
/// Changes come in bursts, such as a branch switch. They are gathered until it is this quiet.
const QUIET: Duration = Duration::from_millis(25);
const LONGEST_BURST: Duration = Duration::from_millis(500);
/// How often all that was read is compared with the disk, where that is cheap.
const LOOK_EVERY: Duration = Duration::from_secs(1);
/// Where it is not, the pause is this many times as long as the looking took.
const PAUSE_PER_LOOK: u32 = 100;

pub fn spawn(state: Arc<State>, root: PathBuf, host: Arc<Recording>) -> Sender<Event> {
    let (sender, events) = mpsc::channel();
    let for_watcher = sender.clone();
    std::thread::spawn(move || {
        let tell = move |event| {
            // The indexer may have stopped, and then nobody needs to know.
            let _ = for_watcher.send(match event {
                DiskEvent::Changed(path) => Event::Changed(path),
                DiskEvent::Lost => Event::Rescan,
            });
        };
        let watcher = Watcher::new(&root, tell);
        Indexer { state, root, watcher, host, has_told_of_polling: false }.run(&events);
    });
    sender
}

struct Indexer {
    state: Arc<State>,
    root: PathBuf,
    watcher: Watcher,
    host: Arc<Recording>,
    has_told_of_polling: bool,
}

#[derive(Default)]
struct Batch {
    paths: BTreeSet<PathBuf>,
    /// The folders in which names came or went.
    folders: Vec<PathBuf>,
    /// If git's files changed, the revisions that moved.
    history: Option<Vec<(PathBuf, String)>>,
    reparse: bool,
    rescan: bool,
    waiting: Option<Sender<()>>,
}

/// What a batch of events has changed.
struct Changes {
    /// In the folders that are indexed.
    paths: BTreeSet<PathBuf>,
    /// Elsewhere, as in a dependency, whose files may still have been read on demand.
    unindexed: BTreeSet<PathBuf>,
    /// Whether files came or went in such a folder.
    is_unlisted_changed: bool,
    history: Option<Vec<(PathBuf, String)>>,
    /// A new listing, if files came or went.
    listing: Option<Listing>,
}

impl Changes {
    fn are_none(&self, old: &Listing) -> bool {
        self.paths.is_empty()
            && self.unindexed.is_empty()
            && !self.is_unlisted_changed
            && self.history.is_none()
            && self.listing.as_ref().is_none_or(|new| new == old)
    }
}

impl Indexer {
    fn run(mut self, events: &Receiver<Event>) {
        let progress = ProgressBar::begin(&self.state, "Indexing findings", None);
        self.guarded(Batch { rescan: true, ..Batch::default() });
        let _ = catch_unwind(AssertUnwindSafe(|| self.warm_up()));
        self.state.loaded(&self.root);
        drop(progress);
        let mut next_look = Instant::now() + LOOK_EVERY;
        while let Some(mut batch) = next_batch(events, next_look) {
            let started = Instant::now();
            let is_due = started >= next_look;
            batch.paths.extend(self.state.close_vanished(&self.root));
            self.look(&mut batch, is_due);
            if is_due {
                next_look = Instant::now() + LOOK_EVERY.max(started.elapsed() * PAUSE_PER_LOOK);
            }
            self.guarded(batch);
        }
    }

    /// The first check against the code reads all of it. That is done here, so that no keystroke waits.
    fn warm_up(&self) {
        let Some(snapshot) = self.state.snapshot_of(&self.root) else { return };
        let open: Vec<PathBuf> = self.state.world().open.keys().cloned().collect();
        for path in open.iter().filter(|path| paths::is_markdown(path)) {
            first_diagnostics_of(&snapshot.workspace(), path, &Default::default(), Level::Warning);
        }
    }

    /// Adds to `batch` the changes that no event told of: all of them, or only git's.
    fn look(&self, batch: &mut Batch, at_everything: bool) {
        // An event in git's folder only says that it is time to look there.
        let is_in_git =
            |path: &PathBuf| path.parent().is_some_and(|it| it.iter().any(|part| part == ".git"));
        let has_git_event = batch.paths.extract_if(.., is_in_git).count() > 0;
        batch.paths.iter().for_each(|path| self.host.forget(path));
        if !at_everything && !has_git_event {
            return;
        }
        let differences = self.host.differences(|aspect| at_everything || aspect.is_of_git());
        if differences.iter().any(|(aspect, _)| aspect.is_of_git()) {
            let is_all = differences.iter().any(|(aspect, _)| *aspect == Aspect::Repository);
            batch.history = Some(self.host.moved_revisions(is_all));
        }
        for (aspect, path) in differences {
            match aspect {
                Aspect::Contents | Aspect::Kind => drop(batch.paths.insert(path)),
                Aspect::Names => batch.folders.push(path),
                Aspect::History | Aspect::Repository => {}
            }
        }
    }

    fn guarded(&mut self, batch: Batch) {
        // The panic's place is in the log, and the next change gets another try.
        let _ = catch_unwind(AssertUnwindSafe(|| self.update(&batch)));
    }

    fn update(&mut self, batch: &Batch) {
        let started = Instant::now();
        let Some(before) = self.state.snapshot_of(&self.root) else { return };
        let mut changes = self.sort(before.workspace().listing(), batch);
        let are_settings_changed = batch.paths.contains(&self.root.join(settings::FILE_NAME));
        if are_settings_changed || (batch.rescan && before.workspace().is_indexed()) {
            self.state.reload_settings(&self.root);
        }
        let Some(snapshot) = self.state.snapshot_of(&self.root) else { return };
        let is_whole = batch.reparse || batch.rescan;
        // The walk goes by a project's settings, and by what lies in folders that it does not enter.
        let may_steer_walk =
            |path: &PathBuf| !paths::is_markdown(path) && !is_source(path) && Computer.exists(path);
        let must_walk = is_whole
            || !batch.folders.is_empty()
            || changes.paths.iter().any(may_steer_walk)
            || !changes.unindexed.is_empty();
        self.relist(&snapshot, &mut changes, must_walk);
        if batch.rescan || batch.paths.iter().any(|path| loading::decides_roots(path)) {
            self.follow_roots();
        }
        if !is_whole && changes.are_none(snapshot.workspace().listing()) {
            return;
        }
        let is_first = !snapshot.workspace().is_indexed();
        let documents =
            if is_first { Vec::new() } else { self.read(&snapshot, &changes, is_whole) };
        if let Some(listing) = changes.listing.as_ref().filter(|_| is_first) {
            self.add_unread(listing);
        }
        log::info!(
            "{} paths changed; read {} Markdown files in {:.1?}",
            changes.paths.len(),
            documents.len(),
            started.elapsed()
        );
        let is_relisted = changes.listing.is_some();
        self.store(changes, documents, batch.rescan);
        if is_relisted {
            self.state.drop_former_roots();
        }
    }

    fn sort(&self, listing: &Listing, batch: &Batch) -> Changes {
        let is_indexed = |folder: &Path| {
            paths::name_under(&self.root, folder).is_some_and(|name| listing.has_folder(&name))
        };
        let (paths, unindexed): (BTreeSet<_>, BTreeSet<_>) = batch
            .paths
            .iter()
            .cloned()
            .partition(|path| *path == self.root || path.parent().is_some_and(is_indexed));
        Changes {
            paths,
            unindexed,
            is_unlisted_changed: !batch.folders.iter().all(|folder| is_indexed(folder)),
            history: batch.history.clone(),
            listing: None,
        }
    }

    /// Has the server reconsider its roots, now and when a file that marks one comes or goes above.
    fn follow_roots(&self) {
        loading::root_markers_from(&self.root)
            .for_each(|marker| self.host.note(Aspect::Kind, &marker));
        self.state.drop_former_roots();
    }

    /// Walks the root again if files came or went, and adds those files to `changes`.
    fn relist(&mut self, snapshot: &Snapshot, changes: &mut Changes, must: bool) {
        let ws = snapshot.workspace();
        let old = ws.listing();
        let remade_folders: Vec<PathBuf> =
            changes.paths.iter().filter(|path| self.watcher.forget(path)).cloned().collect();
        let came_or_went =
            |path: &PathBuf| old.contains(&ws.name_of(path)) != Computer.exists(path);
        if !must && remade_folders.is_empty() && !changes.paths.iter().any(came_or_went) {
            return;
        }
        let new = self.walk(snapshot);
        if ws.is_indexed() {
            let is_remade = |name: &str| {
                remade_folders.iter().any(|folder| self.root.join(name).starts_with(folder))
            };
            let came = new.files.iter().filter(|name| !old.contains(name) || is_remade(name));
            let went = old.files.iter().filter(|name| !new.contains(name));
            changes.paths.extend(came.chain(went).map(|name| self.root.join(name)));
        }
        changes.listing = Some(new);
    }

    /// The first pass reads no finding: the open ones need few of the others, and the rest can follow.
    fn add_unread(&self, listing: &Listing) {
        if listing.files.iter().filter(|name| is_source(name)).nth(SMALL_ROOT).is_some() {
            self.state.signal.release();
            self.state.signal.wait_for_edits();
        }
        let mut found = loading::markdown_files(&self.root, listing, &[]);
        let world = &mut *self.state.world();
        found
            .retain(|path| world.owner(path) == Some(&self.root) && !world.open.contains_key(path));
        if let Some(served) = world.roots.get_mut(&self.root) {
            served.root.snapshot.add_unread(found);
        }
    }

    /// Parses the Markdown files that changed or, if `is_whole`, all of them.
    fn read(
        &self,
        snapshot: &Snapshot,
        changes: &Changes,
        is_whole: bool,
    ) -> Vec<(PathBuf, Option<FindingFile>)> {
        let ws = snapshot.workspace();
        let listing = changes.listing.as_ref().unwrap_or(ws.listing());
        let mut stale: BTreeSet<PathBuf> =
            changes.paths.iter().filter(|path| paths::is_markdown(path)).cloned().collect();
        if is_whole {
            stale.extend(loading::markdown_files(&self.root, listing, &[]));
            stale.extend(ws.parsed_documents().map(|file| file.path.to_path_buf()));
        }
        ws.par_map(&Vec::from_iter(stale), |ws, path| {
            let is_ours = self.state.world().owner(path) == Some(&self.root)
                && listing.contains(&ws.name_of(path));
            (
                path.clone(),
                if is_ours { loading::read_found(snapshot, &*self.host, path) } else { None },
            )
        })
    }

    /// What is open in the editor counts instead of the disk, so it is left alone.
    fn store(
        &self,
        changes: Changes,
        documents: Vec<(PathBuf, Option<FindingFile>)>,
        is_rescan: bool,
    ) {
        let world = &mut *self.state.world();
        let Some(served) = world.roots.get_mut(&self.root) else { return };
        let (live, is_closed) =
            (&mut served.root.snapshot, |path: &Path| !world.open.contains_key(path));
        for (path, file) in documents.into_iter().filter(|(path, _)| is_closed(path)) {
            live.set_document(&path, file);
        }
        changes.paths.iter().chain(&changes.unindexed).for_each(|path| live.touch_saved(path));
        if changes.is_unlisted_changed {
            live.touch_unlisted();
        }
        if let Some(listing) = changes.listing {
            live.set_listing(listing);
        }
        if is_rescan {
            live.touch_everything();
        } else if let Some(moved) = &changes.history {
            live.touch_history(moved);
        }
        self.state.signal.changed();
    }

    /// A file may be made between listing a folder and watching it, so new folders are listed twice.
    fn walk(&mut self, snapshot: &Snapshot) -> Listing {
        const MOST_WALKS: usize = 4;
        let mut listing = snapshot.walk();
        for _ in 1..MOST_WALKS {
            if !self.watcher.follow(&self.root, &listing) {
                break;
            }
            listing = snapshot.walk();
        }
        if let Some(why) = &self.watcher.failure
            && !std::mem::replace(&mut self.has_told_of_polling, true)
        {
            let root = self.root.display();
            let message = format!(
                "Cannot watch {root}, because {why}. Changes on disk are polled for instead, and may show a second late."
            );
            self.state.show(MessageType::WARNING, message);
        }
        if !self.state.has_forced_root() {
            loading::nested_roots(&self.root, snapshot.settings(), &listing)
                .iter()
                .for_each(|nested| self.state.add_root_of(nested));
        }
        listing
    }
}

/// It is empty if nothing happens `until` then; `None` when the root is no longer served.
fn next_batch(events: &Receiver<Event>, until: Instant) -> Option<Batch> {
    let mut batch = Batch::default();
    let mut next = match events.recv_timeout(until.saturating_duration_since(Instant::now())) {
        Err(RecvTimeoutError::Disconnected) => return None,
        received => received.ok(),
    };
    let started = Instant::now();
    while let Some(event) = next {
        match event {
            Event::Changed(path) => drop(batch.paths.insert(path)),
            Event::Reparse => batch.reparse = true,
            Event::Rescan => batch.rescan = true,
            Event::Awaited(waiting) => {
                batch.waiting = Some(waiting);
                break;
            }
            Event::Stop => return None,
        }
        next =
            (started.elapsed() < LONGEST_BURST).then(|| events.recv_timeout(QUIET).ok()).flatten();
    }
    Some(batch)
}
