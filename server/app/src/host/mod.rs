//! The real machine: its disk, git, other programs, and the watching of files.

mod bounds;
mod chromium;
mod confined;
pub mod disk;
mod excludes;
mod fonts;
mod git;
mod mermaid;
mod private_name;
mod process;
mod recording;
mod root;
mod scratch;
mod temporary;
mod watcher;
pub mod writing;

use std::any::Any;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use findings_commands::Machine;
use findings_commands::machine::{Finished, Job, Printer, Scratch};
use findings_workspace::{Host, ReadError, Step};
use jiff::civil::Date;
use jiff::{Timestamp, ZonedDateTime};

use self::bounds::Bounds;
use self::chromium::Chromium;
pub use self::confined::Confined;
pub use self::process::supervisor::supervise;
pub use self::recording::{Aspect, Recording};
use self::root::RootHost;
pub use self::watcher::{DiskEvent, Watcher};

pub struct Computer;

impl Machine for Computer {
    fn host(&self, root: &Path) -> Arc<dyn Host> {
        Arc::new(RootHost::new(root))
    }

    fn exists(&self, path: &Path) -> bool {
        path.symlink_metadata().is_ok()
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn changed_on(&self, path: &Path) -> Option<Date> {
        Some(ZonedDateTime::try_from(path.metadata().ok()?.modified().ok()?).ok()?.date())
    }

    fn read(&self, root: &Path, path: &Path, limit: usize) -> Result<Vec<u8>, ReadError> {
        disk::read_bytes(&Bounds::new(root).existing(path)?, limit)
    }

    fn make(&self, folders: &[PathBuf], steps: &[Step]) -> Result<()> {
        writing::make(folders, steps).map(drop)
    }

    fn foresee(&self, folders: &[PathBuf], step: &Step) -> Result<()> {
        writing::foresee(folders, step)
    }

    fn exclude_from_git(&self, path: &Path) -> Result<bool> {
        excludes::add(path)
    }

    fn include_in_git(&self, folder: &Path) -> Result<()> {
        excludes::remove_under(folder)
    }

    fn lock(&self, root: &Path, folder: &Path) -> Result<Box<dyn Any>> {
        Ok(Box::new(writing::lock(root, folder)?))
    }

    fn private_name(&self, root: &Path) -> Result<String> {
        private_name::ensure(root)
    }

    fn scratch(
        &self,
        root: &Path,
        name: &str,
        above: &BTreeSet<PathBuf>,
    ) -> Result<Box<dyn Scratch>> {
        Ok(Box::new(scratch::ScratchFolder::open(root, name, above)?))
    }

    fn find_program(&self, name: &str) -> Option<PathBuf> {
        process::find(name, &[])
    }

    fn run(&self, job: &Job, keep_going: &mut dyn FnMut(Duration) -> bool) -> io::Result<Finished> {
        process::run(job, keep_going)
    }

    fn printer(&self, root: &Path) -> Result<Box<dyn Printer>> {
        Ok(Box::new(Chromium::find(root)?))
    }

    fn draw(&self, root: &Path, source: &str) -> Result<String> {
        mermaid::draw(root, source)
    }

    fn paint(&self, svg: &[u8]) -> Option<(Vec<u8>, u32)> {
        fonts::paint(svg)
    }

    fn user_name(&self, root: &Path) -> Option<String> {
        let login = || ["USER", "USERNAME"].into_iter().find_map(|it| std::env::var(it).ok());
        git::Git::at(root, root)
            .ok()
            .and_then(|git| git.user_name())
            .or_else(login)
            .or_else(|| Some(dirs::home_dir()?.file_name()?.to_str()?.to_owned()))
    }

    fn now(&self) -> Timestamp {
        Timestamp::now()
    }
}
