//! The machine as a coding agent may use it. What the agent asks for may have been put into its head
//! by the audited repository, so it reaches nothing outside the root, and does only what its tool says.

use std::any::Any;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use findings_commands::machine::{Finished, Job, Printer, Scratch};
use findings_commands::{Machine, ToolEffect};
use findings_text::paths;
use findings_workspace::{Host, ReadError, Step};
use jiff::Timestamp;
use jiff::civil::Date;

use super::Computer;
use super::bounds::Bounds;

/// A hidden file is read by name only if it is of a kind that audits keep: `.env` is not.
const KEPT_HIDDEN: [&str; 9] =
    ["md", "markdown", "weaudit", "png", "jpg", "jpeg", "gif", "webp", "svg"];

pub struct Confined {
    /// The one folder that may be written to.
    root: [PathBuf; 1],
    bounds: Bounds,
    effect: ToolEffect,
}

impl Confined {
    pub fn new(root: &Path, effect: ToolEffect) -> Self {
        Self { root: [root.to_owned()], bounds: Bounds::new(root), effect }
    }

    fn root(&self) -> &Path {
        &self.root[0]
    }

    fn writable(&self) -> Result<&[PathBuf]> {
        ensure!(self.effect != ToolEffect::Reads, "this tool only reads, so nothing was written");
        Ok(&self.root)
    }
}

impl Machine for Confined {
    /// The root's own host refuses all that lies in a folder outside it.
    fn host(&self, folder: &Path) -> Arc<dyn Host> {
        Computer.host(if self.bounds.planned(folder).is_ok() { folder } else { self.root() })
    }

    fn exists(&self, path: &Path) -> bool {
        Computer.exists(path)
    }

    fn is_file(&self, path: &Path) -> bool {
        Computer.is_file(path)
    }

    fn is_folder(&self, path: &Path) -> bool {
        Computer.is_folder(path)
    }

    fn changed_on(&self, path: &Path) -> Option<Date> {
        Computer.changed_on(path)
    }

    fn read(&self, root: &Path, path: &Path, limit: usize) -> Result<Vec<u8>, ReadError> {
        self.bounds.existing(path)?;
        let is_kept = path
            .extension()
            .is_some_and(|own| KEPT_HIDDEN.iter().any(|it| own.eq_ignore_ascii_case(it)));
        if !is_kept
            && paths::name_under(self.root(), path).is_none_or(|name| paths::is_hidden(&name))
        {
            return Err(ReadError::Hidden);
        }
        Computer.read(root, path, limit)
    }

    fn make(&self, _: &[PathBuf], steps: &[Step]) -> Result<()> {
        Computer.make(self.writable()?, steps)
    }

    fn foresee(&self, _: &[PathBuf], step: &Step) -> Result<()> {
        Computer.foresee(self.writable()?, step)
    }

    fn exclude_from_git(&self, path: &Path) -> Result<bool> {
        let is_inside = path.starts_with(&self.writable()?[0]);
        Ok(is_inside && Computer.exclude_from_git(path)?)
    }

    fn include_in_git(&self, _: &Path) -> Result<()> {
        bail!("only you can share the findings; run `findings init --shared`")
    }

    fn lock(&self, _: &Path, folder: &Path) -> Result<Box<dyn Any>> {
        Computer.lock(&self.writable()?[0], folder)
    }

    fn private_name(&self, root: &Path) -> Result<String> {
        self.writable()?;
        Computer.private_name(root)
    }

    fn scratch(&self, _: &Path, name: &str, above: &BTreeSet<PathBuf>) -> Result<Box<dyn Scratch>> {
        Computer.scratch(&self.writable()?[0], name, above)
    }

    fn find_program(&self, name: &str) -> Option<PathBuf> {
        Computer.find_program(name)
    }

    fn run(&self, job: &Job, keep_going: &mut dyn FnMut(Duration) -> bool) -> io::Result<Finished> {
        if self.effect != ToolEffect::Runs {
            return Err(io::Error::other("this tool runs none of the audited code"));
        }
        Computer.run(job, keep_going)
    }

    fn printer(&self, root: &Path) -> Result<Box<dyn Printer>> {
        self.writable()?;
        Computer.printer(root)
    }

    fn draw(&self, root: &Path, source: &str) -> Result<String> {
        Computer.draw(root, source)
    }

    fn paint(&self, svg: &[u8]) -> Option<(Vec<u8>, u32)> {
        Computer.paint(svg)
    }

    fn user_name(&self, root: &Path) -> Option<String> {
        Computer.user_name(root)
    }

    fn now(&self) -> Timestamp {
        Computer.now()
    }
}
