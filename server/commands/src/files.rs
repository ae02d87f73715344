//! How a command reads the files that the user named, and makes its changes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use findings_syntax::MAX_DOCUMENT;
use findings_text::{Text, encoding};
use findings_workspace::settings::STATE_FOLDER;
use findings_workspace::{Change, Host, ReadError, Step};

use crate::{Context, loading};

/// The largest file of another tool's that is read.
const MAX_INPUT: usize = 64 << 20;

/// Where a change may be made: in the root, and beside the paths outside it that the user `named`.
pub fn writable_folders<'a>(
    root: &'a Path,
    named: impl IntoIterator<Item = &'a Path>,
) -> Vec<PathBuf> {
    let outside = named.into_iter().filter(|path| !path.starts_with(root));
    std::iter::once(root).chain(outside.filter_map(Path::parent)).map(Path::to_owned).collect()
}

impl Context<'_> {
    /// Makes `change` where the user will see it, whole or not at all.
    pub(crate) fn apply(&self, root: &Path, change: &Change) -> Result<()> {
        self.frontend.make(&self.writable(root, change), &change.steps)?;
        self.keep(change);
        Ok(())
    }

    /// As [`Context::apply`], but on disk even if the files are open, because other programs go by them.
    pub(crate) fn save(&self, root: &Path, change: &Change) -> Result<()> {
        self.machine.make(&self.writable(root, change), &change.steps)?;
        change
            .steps
            .iter()
            .flat_map(Step::paths)
            .for_each(|path| self.frontend.changed_on_disk(path));
        self.keep(change);
        Ok(())
    }

    /// What each step of `change` did, in a sentence.
    pub(crate) fn describe(&self, change: &Change) -> Vec<String> {
        let moved = BTreeSet::from_iter(change.moves().map(|(from, _)| from));
        let describe = |step: &Step| {
            Some(match step {
                Step::Edit { path, .. } if moved.contains(path.as_path()) => return None,
                Step::Expect { .. } => return None,
                Step::Edit { path, .. } => format!("Changed {}", self.display(path)),
                Step::Rename { from, to } => {
                    format!("Moved {} to {}", self.display(from), self.display(to))
                }
                Step::Create { path, .. } | Step::Write { path, .. } | Step::Folder { path } => {
                    format!("Wrote {}", self.display(path))
                }
            })
        };
        change.steps.iter().filter_map(describe).collect()
    }

    /// Fails if `change` would be refused, for a command that has other things to do first.
    pub(crate) fn foresee(&self, root: &Path, change: &Change) -> Result<()> {
        let folders = self.writable(root, change);
        change.steps.iter().try_for_each(|step| self.machine.foresee(&folders, step))
    }

    /// A file that the user named. The audited repository may have put a link there for a `*.md` to
    /// find, so it may not lead out of its root.
    pub(crate) fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>, ReadError> {
        self.machine.read(self.root_around(path), path, limit)
    }

    pub(crate) fn read_text(&self, path: &Path) -> Result<Text, ReadError> {
        Ok(encoding::decode(&self.read(path, MAX_DOCUMENT)?)?)
    }

    /// `None` if there is no such file. An error names it.
    pub(crate) fn read_text_if_any(&self, path: &Path) -> Result<Option<Text>> {
        match self.read_text(path) {
            Ok(text) => Ok(Some(text)),
            Err(ReadError::NotFound) => Ok(None),
            Err(why) => Err(anyhow!("{} {why}", self.display(path))),
        }
    }

    /// The text of a file that the user named as input, or of what is piped in for `-`.
    pub(crate) fn read_input(&self, given: &Path) -> Result<Text> {
        let shown = given.display();
        let text = encoding::decode(&self.read_input_bytes(given)?)
            .map_err(|error| anyhow!("{shown} {error}"))?;
        text.caveat().inspect(|caveat| self.warn(format!("{shown} {caveat}")));
        Ok(text)
    }

    pub(crate) fn read_input_bytes(&self, given: &Path) -> Result<Vec<u8>> {
        let bytes = if given == Path::new("-") {
            self.frontend.read_input(MAX_INPUT)
        } else {
            self.read(&self.named(given), MAX_INPUT)
        };
        bytes.map_err(|error| match error {
            ReadError::TooLarge => anyhow!(
                "{} is larger than the limit of {} MiB; split it",
                given.display(),
                MAX_INPUT >> 20
            ),
            error => anyhow!("{} {error}", given.display()),
        })
    }

    /// What reads the files in a folder that the user named, which is judged as a file is.
    pub(crate) fn host_of_folder(&self, folder: &Path) -> Result<Arc<dyn Host>> {
        let around = self.machine.host(self.root_around(folder));
        around.list(folder).map_err(|error| anyhow!("{} {error}", self.display(folder)))?;
        Ok(self.machine.host(folder))
    }

    /// `.findings/`, for results that can be made again. It is made, and ignores itself in git.
    pub(crate) fn state_folder(&self, root: &Path) -> Result<PathBuf> {
        let folder = root.join(STATE_FOLDER);
        let ignore = folder.join(".gitignore");
        // The audited repository may ship one that ignores nothing, and two runs may both find it missing.
        if self.machine.host(root).read(&ignore).as_deref() != Ok("*\n") {
            self.save(root, &Change::default().write(ignore, "*\n", true))?;
        }
        Ok(folder)
    }

    /// The root that the front end has settled, or else that of `folder`.
    pub(crate) fn root_of<'a>(&'a self, folder: &'a Path) -> &'a Path {
        self.root.as_deref().unwrap_or_else(|| loading::find_root(self.machine, folder, &[]))
    }

    /// The root that `path` seems to lie in. A link is never its own root, unless it is the settled one.
    fn root_around<'a>(&'a self, path: &'a Path) -> &'a Path {
        let settled = self.root.as_deref().filter(|root| path.starts_with(root));
        settled
            .unwrap_or_else(|| loading::find_root(self.machine, path.parent().unwrap_or(path), &[]))
    }

    fn writable(&self, root: &Path, change: &Change) -> Vec<PathBuf> {
        if change.steps.iter().flat_map(Step::paths).all(|path| path.starts_with(root)) {
            return vec![root.to_owned()];
        }
        writable_folders(root, self.so_far().named.iter().map(PathBuf::as_path))
    }

    fn keep(&self, change: &Change) {
        let made = &mut self.so_far().change;
        made.steps.extend(change.steps.iter().cloned());
        if change.open.is_some() {
            (made.open, made.caret) = (change.open.clone(), change.caret.clone());
        }
    }
}
