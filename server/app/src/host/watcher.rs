//! Hears of changes on disk, whether or not the client watches files.

use std::path::{Path, PathBuf};

use findings_commands::loading::repository_of;
use findings_workspace::Listing;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use rustc_hash::FxHashSet;

use super::Computer;

/// On Linux a recursive watch walks every folder, dependencies too. Elsewhere it is the cheap kind.
const BY_FOLDER: bool = cfg!(target_os = "linux");

pub enum DiskEvent {
    Changed(PathBuf),
    /// Events were lost, so anything may have changed.
    Lost,
}

pub struct Watcher {
    /// `None` if the system refused to make a watcher.
    inner: Option<RecommendedWatcher>,
    folders: FxHashSet<PathBuf>,
    /// The first reason why a folder could not be watched.
    pub failure: Option<String>,
}

impl Watcher {
    pub fn new(root: &Path, tell: impl Fn(DiskEvent) + Send + 'static) -> Self {
        let handler = move |event: notify::Result<notify::Event>| match event {
            Ok(event) if event.need_rescan() => tell(DiskEvent::Lost),
            Ok(event) if !matches!(event.kind, EventKind::Access(_)) => {
                event.paths.into_iter().for_each(|path| tell(DiskEvent::Changed(path)));
            }
            _ => {}
        };
        let watcher = notify::recommended_watcher(handler).and_then(|mut watcher| {
            if !BY_FOLDER {
                watcher.watch(root, RecursiveMode::Recursive)?;
            }
            Ok(watcher)
        });
        let failure = watcher.as_ref().err().map(describe);
        Self { inner: watcher.ok(), folders: FxHashSet::default(), failure }
    }

    /// Watches the folders of `listing` and git's own. Returns whether any is new.
    pub fn follow(&mut self, root: &Path, listing: &Listing) -> bool {
        let repositories = listing
            .repositories
            .iter()
            .map(|name| root.join(name))
            .chain(repository_of(&Computer, root).map(Path::to_owned));
        let of_git = repositories
            .flat_map(|repository| [repository.join(".git"), repository.join(".git/logs")]);
        let mut folders: FxHashSet<PathBuf> =
            listing.folders.iter().map(|name| root.join(name)).chain(of_git).collect();
        let mut has_new = false;
        folders.retain(|folder| {
            let needs_watch =
                !self.folders.contains(folder) && (BY_FOLDER || !folder.starts_with(root));
            let (true, Some(watcher)) = (needs_watch, &mut self.inner) else { return true };
            match watcher.watch(folder, RecursiveMode::NonRecursive) {
                Ok(()) => has_new = true,
                Err(_) if !folder.is_dir() => return false,
                Err(error) => drop(self.failure.get_or_insert_with(|| describe(&error))),
            }
            true
        });
        self.folders = folders;
        has_new
    }

    /// A folder that is removed and made again has lost its watch. Returns whether it had one.
    pub fn forget(&mut self, folder: &Path) -> bool {
        let had = self.folders.contains(folder);
        if had {
            self.folders.retain(|watched| !watched.starts_with(folder));
        }
        had
    }
}

fn describe(error: &notify::Error) -> String {
    match &error.kind {
        notify::ErrorKind::MaxFilesWatch => "the system's limit on watches is reached".to_owned(),
        notify::ErrorKind::Io(cause) => cause.to_string(),
        _ => error.to_string(),
    }
}
