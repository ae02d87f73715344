//! The computer that a command runs on: its disk, its clock and its other programs.

use std::any::Any;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
pub use findings_poc::{Content, Layout};
use findings_workspace::{Host, ReadError, Step};
use jiff::Timestamp;
use jiff::civil::Date;

/// The most that a program may print, in bytes.
pub const MAX_OUTPUT: u64 = 64 << 20;

/// Paths are absolute. Unlike a [`Host`], it is not tied to one root: it serves the paths that the
/// user names.
pub trait Machine: Sync {
    /// What reads the files under `root`.
    fn host(&self, root: &Path) -> Arc<dyn Host>;

    /// Whether anything has that name, even a link that leads nowhere.
    fn exists(&self, path: &Path) -> bool;

    fn is_file(&self, path: &Path) -> bool;

    fn is_folder(&self, path: &Path) -> bool;

    /// The day on which the file was last changed.
    fn changed_on(&self, path: &Path) -> Option<Date>;

    /// A regular file of at most `limit` bytes. As a [`Host`] does, it refuses one that really lies
    /// outside `root`, and a link to a hidden one.
    fn read(&self, root: &Path, path: &Path, limit: usize) -> Result<Vec<u8>, ReadError>;

    /// Makes `steps` on disk, all or none. Each path must really lie in the first of `folders` that it
    /// seems to lie in.
    fn make(&self, folders: &[PathBuf], steps: &[Step]) -> Result<()>;

    /// Fails if [`Machine::make`] would refuse `step` as things stand. It writes nothing.
    fn foresee(&self, folders: &[PathBuf], step: &Step) -> Result<()>;

    /// Has the repository that `path` lies in ignore it, on this machine alone. Returns whether that is new.
    fn exclude_from_git(&self, path: &Path) -> Result<bool>;

    /// Takes back all that [`Machine::exclude_from_git`] did in `folder`.
    fn include_in_git(&self, folder: &Path) -> Result<()>;

    /// Waits for the lock of `folder`, and holds it until the result is dropped.
    fn lock(&self, root: &Path, folder: &Path) -> Result<Box<dyn Any>>;

    /// As [`Host::private_name`], but the name is made if there is none yet.
    fn private_name(&self, root: &Path) -> Result<String>;

    /// Waits for the scratch folder of that name, which is the user's alone and is kept between runs.
    /// The copy in it can reach `above`, which lies outside `root`.
    fn scratch(
        &self,
        root: &Path,
        name: &str,
        above: &BTreeSet<PathBuf>,
    ) -> Result<Box<dyn Scratch>>;

    /// The program of that name on `PATH`, for a PoC. It may be the audited project's own.
    fn find_program(&self, name: &str) -> Option<PathBuf>;

    /// Runs `job` to its end. `keep_going` is told the time so far, many times a second.
    fn run(&self, job: &Job, keep_going: &mut dyn FnMut(Duration) -> bool) -> io::Result<Finished>;

    /// What prints PDFs, from outside `root`; else what to install.
    fn printer(&self, root: &Path) -> Result<Box<dyn Printer>>;

    /// `svg` as a PNG, and its width in the SVG's own pixels.
    fn paint(&self, svg: &[u8]) -> Option<(Vec<u8>, u32)>;

    /// The SVG of a Mermaid diagram, by a program from outside `root`.
    fn draw(&self, root: &Path, source: &str) -> Result<String>;

    /// What the user is called: by git, else by the system.
    fn user_name(&self, root: &Path) -> Option<String>;

    fn now(&self) -> Timestamp;
}

/// A folder in `.findings/`. No other run gets it until it is dropped.
pub trait Scratch {
    fn folder(&self) -> &Path;

    /// The copy of the root, inside that folder.
    fn root(&self) -> &Path;

    /// Gives it that `layout`. What the framework has built stays, and so does a file that is right already.
    fn fill(&self, layout: &Layout) -> Result<()>;
}

pub trait Printer {
    /// `html` as a PDF that is to be saved at `output`.
    fn print(&self, html: &str, output: &Path) -> Result<Vec<u8>>;

    /// A PDF with the pages and the anchors of [`Printer::print`], which is made sooner and is not for reading.
    fn lay_out(&self, html: &str, output: &Path) -> Result<Vec<u8>>;

    /// The characters of `text` that no font on this machine has.
    fn lacks(&self, text: &str) -> Vec<char>;
}

/// Another program, to be run with no shell.
pub struct Job<'a> {
    pub program: &'a Path,
    pub arguments: &'a [OsString],
    pub folder: &'a Path,
    /// Added to our own.
    pub environment: &'a [(&'a str, OsString)],
    pub limit: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// With its exit code, unless a signal ended it.
    Exited(Option<i32>),
    TimedOut,
    Cancelled,
    /// It printed more than [`MAX_OUTPUT`].
    Flooded,
}

/// The output has no escape codes.
pub struct Finished {
    pub end: End,
    pub stdout: String,
    pub stderr: String,
}

/// The files that the program at `path` may be. On Windows that is a binary, or a script as npm makes.
pub fn spellings(path: &Path) -> Vec<PathBuf> {
    let extensions: &[&str] = if cfg!(windows) { &["exe", "cmd"] } else { &[""] };
    extensions.iter().map(|it| path.with_added_extension(it)).collect()
}
