//! The real disk, git and calendar, confined to one root.

use std::fs;
use std::path::Path;

use findings_text::Text;
use findings_workspace::{Commit, EntryKind, HistoryError, Host, ReadError, Remote, Tree};
use jiff::civil::Date;

use super::bounds::Bounds;
use super::git::Git;
use super::{disk, private_name};

pub struct RootHost(Bounds);

impl RootHost {
    pub fn new(root: &Path) -> Self {
        Self(Bounds::new(root))
    }

    /// See [`Git::commits`].
    pub fn commits(
        &self,
        folder: &Path,
        revisions: Vec<String>,
    ) -> Option<Vec<Result<String, HistoryError>>> {
        Git::at(&self.0.real_root, folder).and_then(|git| git.commits(revisions)).ok()
    }
}

impl Host for RootHost {
    fn read(&self, path: &Path) -> Result<Text, ReadError> {
        disk::read_text(&self.0.existing(path)?)
    }

    fn entry(&self, path: &Path) -> Option<EntryKind> {
        let is_link = fs::symlink_metadata(path).ok()?.is_symlink();
        match self.0.existing(path) {
            Ok(real) if real.is_dir() => Some(EntryKind::Folder),
            Ok(_) => Some(EntryKind::File),
            Err(_) => is_link.then_some(EntryKind::File),
        }
    }

    fn list(&self, folder: &Path) -> Result<Vec<(String, EntryKind)>, ReadError> {
        let entries = fs::read_dir(self.0.existing(folder)?).map_err(disk::read_error)?;
        let described = entries.flatten().filter_map(|entry| {
            let kind = match entry.file_type().ok()? {
                kind if kind.is_dir() => EntryKind::Folder,
                kind if kind.is_symlink() && entry.path().is_dir() => EntryKind::LinkToFolder,
                _ => EntryKind::File,
            };
            Some((entry.file_name().to_string_lossy().into_owned(), kind))
        });
        Ok(described.collect())
    }

    fn remotes(&self, folder: &Path) -> Vec<Remote> {
        Git::at(&self.0.real_root, folder).map(|git| git.remotes()).unwrap_or_default()
    }

    fn is_unpushed(&self, folder: &Path, commit: &str) -> bool {
        Git::at(&self.0.real_root, folder).is_ok_and(|git| git.is_unpushed(commit))
    }

    fn tree(&self, folder: &Path, revision: &str) -> Result<Tree, HistoryError> {
        Git::at(&self.0.real_root, folder)?.tree(revision)
    }

    fn blob(&self, folder: &Path, id: &str) -> Result<Text, HistoryError> {
        Git::at(&self.0.real_root, folder)?.blob(id)
    }

    fn log(
        &self,
        folder: &Path,
        from: &str,
        to: &str,
        files: &[String],
    ) -> Result<Vec<Commit>, HistoryError> {
        Git::at(&self.0.real_root, folder)?.log(from, to, files)
    }

    fn last_change(&self, folder: &Path, to: &str, paths: &[String]) -> Option<String> {
        Git::at(&self.0.real_root, folder).ok()?.last_change(to, paths)
    }

    fn today(&self) -> Date {
        jiff::ZonedDateTime::now().date()
    }

    fn private_name(&self) -> Option<String> {
        private_name::of(&self.0.real_root)
    }
}
