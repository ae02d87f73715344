//! Where copies of the findings lie for a moment. No other user can read them, git ignores them, and
//! what a killed run has left is removed by the next that needs such a folder in the same place.

use std::collections::{BTreeMap, BTreeSet, btree_map};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tempfile::{TempDir, TempPath};

const PREFIX: &str = ".findings-tmp-";
/// Locked for as long as the folder is in use. The system frees it if we die.
const LOCK: &str = ".lock";
/// Written once the lock is held, and before anything else.
const IGNORE: &str = ".gitignore";

pub struct TemporaryFolder {
    /// It is closed first, because Windows removes no open file.
    _lock: File,
    folder: TempDir,
}

impl TemporaryFolder {
    pub fn inside(parent: &Path) -> io::Result<Self> {
        sweep_once(parent);
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).tempdir_in(parent)?;
        let lock = File::create(folder.path().join(LOCK))?;
        // Where the disk has no locks, no other run gets this one either.
        let _ = lock.lock();
        fs::write(folder.path().join(IGNORE), "*\n")?;
        Ok(Self { _lock: lock, folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// The new files of one change, each on the disk of its place, so that it can be renamed there.
#[derive(Default)]
pub struct Staging(BTreeMap<PathBuf, TemporaryFolder>);

impl Staging {
    /// A file with `contents`, and with the permissions of the one at `path`, if there is one.
    pub fn write(&mut self, path: &Path, contents: &[u8]) -> io::Result<TempPath> {
        let parent = path.parent().unwrap_or(path);
        let folder = match self.0.entry(parent.to_owned()) {
            btree_map::Entry::Occupied(made) => made.into_mut(),
            btree_map::Entry::Vacant(free) => free.insert(TemporaryFolder::inside(parent)?),
        };
        let builder = &mut tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut copy = builder.tempfile_in(folder.path())?;
        if let Some(old) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) {
            copy.as_file().set_permissions(old.permissions())?;
        }
        copy.as_file_mut().write_all(contents)?;
        copy.as_file().sync_all()?;
        Ok(copy.into_temp_path())
    }
}

/// Removes `folder` if it is a temporary one that no run is using.
pub fn remove_if_abandoned(folder: &Path) {
    let is_ours = folder.file_name().is_some_and(|it| it.to_string_lossy().starts_with(PREFIX))
        && !folder.is_symlink()
        && [LOCK, IGNORE].iter().all(|name| folder.join(name).is_file());
    if is_ours && File::open(folder.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok()) {
        // What is left is tried again by the next run.
        let _ = fs::remove_dir_all(folder);
    }
}

/// A folder may hold thousands of findings, and each may be written on its own.
fn sweep_once(parent: &Path) {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if SWEPT.lock().unwrap_or_else(PoisonError::into_inner).insert(parent.to_owned()) {
        let entries = fs::read_dir(parent).into_iter().flatten().flatten();
        entries.for_each(|entry| remove_if_abandoned(&entry.path()));
    }
}
