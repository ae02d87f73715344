//! The one door to the world outside: the disk, git and the calendar.

use findings_text::Text;
use std::collections::BTreeMap;
use std::path::Path;

use findings_syntax::MAX_DOCUMENT;
use findings_text::encoding::EncodingError;
use jiff::civil::Date;

/// Serves one root. Paths are absolute. A host refuses whatever really lies outside its root, and
/// never runs a program that the audited repository configures.
pub trait Host: Send + Sync {
    /// The text of a regular file.
    fn read(&self, path: &Path) -> Result<Text, ReadError>;

    /// What is at `path`. A link that is followed counts as what it leads to, and any other as a file.
    fn entry(&self, path: &Path) -> Option<EntryKind>;

    /// The names in a folder.
    fn list(&self, folder: &Path) -> Result<Vec<(String, EntryKind)>, ReadError>;

    /// The git remotes of the repository that `folder` lies in, `origin` first.
    fn remotes(&self, folder: &Path) -> Vec<Remote>;

    /// Whether that repository has fetched branches, and `commit` is on none of them and on no tag.
    fn is_unpushed(&self, folder: &Path, commit: &str) -> bool;

    /// The files under `folder` at a revision of the repository that it lies in.
    fn tree(&self, folder: &Path, revision: &str) -> Result<Tree, HistoryError>;

    /// The text of a blob that [`Host::tree`] named.
    fn blob(&self, folder: &Path, id: &str) -> Result<Text, HistoryError>;

    /// The commits after `from` and up to `to`, two full ids, that changed any of `files`, whose paths
    /// start at `folder`. The oldest comes first, and merges are left out.
    fn log(
        &self,
        folder: &Path,
        from: &str,
        to: &str,
        files: &[String],
    ) -> Result<Vec<Commit>, HistoryError>;

    /// The last commit up to `to`, a full id, that changed any of `paths`, which start at `folder`.
    fn last_change(&self, folder: &Path, to: &str, paths: &[String]) -> Option<String>;

    fn today(&self) -> Date;

    /// A name for this root that only this user can know, so that the audited repository cannot
    /// ship a file under it. There is none until it is first needed.
    fn private_name(&self) -> Option<String>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EntryKind {
    File,
    Folder,
    /// Only [`Host::list`] tells it from a folder, so that a walk cannot loop.
    LinkToFolder,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree {
    /// The full id.
    pub commit: String,
    /// Where the folder lies in its repository: empty, or ending in `/`.
    pub prefix: String,
    /// Blob ids, by path from the folder.
    pub files: BTreeMap<String, String>,
    /// The paths of its symbolic links.
    pub links: Vec<String>,
    /// The commit of each submodule, by its path from the folder.
    pub submodules: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Commit {
    /// The full id.
    #[serde(rename = "commit")]
    pub id: String,
    pub subject: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remote {
    pub url: String,
    /// The URL after git's `insteadOf` settings.
    pub rewritten: String,
}

/// Each message follows the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    #[error("does not exist")]
    NotFound,
    #[error("lies outside the root, so it is not read; move it in, or choose another root")]
    OutsideRoot,
    #[error(
        "is a link to a hidden file or folder, which may hold secrets, so it is not followed; replace the link"
    )]
    LinkToHidden,
    #[error("is hidden and may hold secrets, so it is not read; give it a visible name")]
    Hidden,
    #[error("is not a regular file; name a file instead")]
    NotAFile,
    #[error("is larger than the limit of {} MiB; split it", MAX_DOCUMENT >> 20)]
    TooLarge,
    #[error(transparent)]
    Encoding(#[from] EncodingError),
    #[error("cannot be read ({0}); check its permissions")]
    Io(String),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HistoryError {
    #[error("git is not on PATH outside the audited code; install it to read pinned commits")]
    NoGit,
    #[error("the code is not in a git repository; clone it with its history")]
    NoRepository,
    #[error("`{0}` is not in this shallow clone; run `git fetch --unshallow`")]
    Shallow(String),
    #[error("`{0}` is not a commit of this repository; correct it, or run `git fetch`")]
    UnknownCommit(String),
    #[error("git gave no answer in {0} seconds; see whether `git log` works in the repository")]
    TimedOut(u64),
    #[error("git failed: {0}")]
    Failed(String),
}
