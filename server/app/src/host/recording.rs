//! Remembers the state of all that the server has read, so that a change to it can be found by looking.
//!
//! File events are quicker, but they cover only the folders that are indexed, and some disks give none.
//! This covers whatever an answer was made from: dependencies, link targets, git's refs.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use dashmap::{DashMap, DashSet};
use findings_text::Text;
use findings_workspace::{Commit, EntryKind, HistoryError, Host, ReadError, Remote, Tree};
use jiff::civil::Date;

use super::git;
use super::root::RootHost;

/// A host that notes what it is asked about.
pub struct Recording {
    host: RootHost,
    stamps: DashMap<(Aspect, PathBuf), Option<Stamp>>,
    /// The folders whose repositories' files are among the stamps.
    repositories: DashSet<PathBuf>,
    /// For each folder, what each revision was found to name.
    revisions: DashMap<PathBuf, BTreeMap<String, Result<String, HistoryError>>>,
}

/// Which fact about a path was read, and so is watched for a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aspect {
    Contents,
    /// Only whether it is a file, a folder or absent.
    Kind,
    /// The names in a folder.
    Names,
    /// It is one of git's files.
    History,
    /// Whether a `.git` is at that path.
    Repository,
}

#[derive(Default, PartialEq, Eq)]
struct Stamp {
    is_folder: bool,
    size: u64,
    modified: Option<SystemTime>,
    /// The inode and when it last changed, which a copy that keeps the file's date does not keep.
    identity: (u64, i64, i64),
}

impl Recording {
    pub fn new(root: &Path) -> Self {
        let (stamps, repositories, revisions) = Default::default();
        Self { host: RootHost::new(root), stamps, repositories, revisions }
    }

    /// Notes the state of `path` before it is read. An earlier note stands, as answers still rest on it.
    pub fn note(&self, aspect: Aspect, path: &Path) {
        self.stamps.entry((aspect, path.to_owned())).or_insert_with(|| Stamp::of(aspect, path));
    }

    /// For a change that is known of already. The next read notes the path again.
    pub fn forget(&self, path: &Path) {
        for aspect in [Aspect::Contents, Aspect::Kind] {
            self.stamps.remove(&(aspect, path.to_owned()));
        }
    }

    /// Those of the `wanted` notes that no longer hold. Each is told once.
    pub fn differences(&self, wanted: impl Fn(Aspect) -> bool) -> Vec<(Aspect, PathBuf)> {
        let mut found = Vec::new();
        self.stamps.retain(|key @ (aspect, path), stamp| {
            let holds = !wanted(*aspect) || Stamp::of(*aspect, path) == *stamp;
            found.extend((!holds).then(|| key.clone()));
            holds
        });
        if found.iter().any(|(aspect, _)| aspect.is_of_git()) {
            self.repositories.clear();
        }
        found
    }

    /// The revisions that were read and no longer name the same, each with its folder. One call of git
    /// asks about all of a folder. If repositories came or went, `is_all` says so.
    pub fn moved_revisions(&self, is_all: bool) -> Vec<(PathBuf, String)> {
        let mut moved = Vec::new();
        let noted =
            Vec::from_iter(self.revisions.iter().map(|it| (it.key().clone(), it.value().clone())));
        for (folder, known) in noted {
            // Memos that stay valid will not read git's files again, so those are noted anew here.
            self.note_history(&folder);
            let now = self.host.commits(&folder, Vec::from_iter(known.keys().cloned()));
            let mut now = now.into_iter().flatten();
            for (revision, was) in known {
                if is_all || now.next() != Some(was) {
                    self.revisions.get_mut(&folder).map(|mut it| it.remove(&revision));
                    moved.push((folder.clone(), revision));
                }
            }
        }
        moved
    }

    fn note_history(&self, folder: &Path) {
        if !self.repositories.insert(folder.to_owned()) {
            return;
        }
        for dot_git in folder.ancestors().map(|it| it.join(".git")) {
            self.note(Aspect::Repository, &dot_git);
            if dot_git.exists() {
                git::state_files(&dot_git).iter().for_each(|file| self.note(Aspect::History, file));
                break;
            }
        }
    }
}

impl Aspect {
    pub fn is_of_git(self) -> bool {
        matches!(self, Self::History | Self::Repository)
    }
}

impl Stamp {
    fn of(aspect: Aspect, path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        let is_folder = metadata.is_dir();
        if matches!(aspect, Aspect::Kind | Aspect::Repository) {
            return Some(Self { is_folder, ..Self::default() });
        }
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let identity = Default::default();
        Some(Self { is_folder, size: metadata.len(), modified: metadata.modified().ok(), identity })
    }
}

impl Host for Recording {
    fn read(&self, path: &Path) -> Result<Text, ReadError> {
        self.note(Aspect::Contents, path);
        self.host.read(path)
    }

    fn entry(&self, path: &Path) -> Option<EntryKind> {
        self.note(Aspect::Kind, path);
        self.host.entry(path)
    }

    fn list(&self, folder: &Path) -> Result<Vec<(String, EntryKind)>, ReadError> {
        self.note(Aspect::Names, folder);
        self.host.list(folder)
    }

    fn remotes(&self, folder: &Path) -> Vec<Remote> {
        self.note_history(folder);
        self.host.remotes(folder)
    }

    fn tree(&self, folder: &Path, revision: &str) -> Result<Tree, HistoryError> {
        self.note_history(folder);
        let tree = self.host.tree(folder, revision);
        let commit = tree.as_ref().map(|it| it.commit.clone()).map_err(HistoryError::clone);
        self.revisions
            .entry(folder.to_owned())
            .or_default()
            .entry(revision.to_owned())
            .or_insert(commit);
        tree
    }

    fn is_unpushed(&self, folder: &Path, commit: &str) -> bool {
        self.note_history(folder);
        self.host.is_unpushed(folder, commit)
    }

    fn blob(&self, folder: &Path, id: &str) -> Result<Text, HistoryError> {
        self.host.blob(folder, id)
    }

    fn log(
        &self,
        folder: &Path,
        from: &str,
        to: &str,
        files: &[String],
    ) -> Result<Vec<Commit>, HistoryError> {
        self.host.log(folder, from, to, files)
    }

    fn last_change(&self, folder: &Path, to: &str, paths: &[String]) -> Option<String> {
        self.host.last_change(folder, to, paths)
    }

    fn today(&self) -> Date {
        self.host.today()
    }

    fn private_name(&self) -> Option<String> {
        self.host.private_name()
    }
}
