//! Reads history with the user's `git`.
//!
//! The repository is untrusted, and its configuration can name programs. So only plumbing that
//! reads objects is run: nothing that looks at the working tree or the index (filters, monitors),
//! and nothing may fetch (transports, helpers).

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use findings_syntax::{MAX_DOCUMENT, encoding};
use findings_workspace::{HistoryError, Tree};

/// The repository that a folder lies in.
pub struct Git<'a> {
    folder: &'a Path,
}

impl<'a> Git<'a> {
    pub fn at(folder: &'a Path) -> Result<Self, HistoryError> {
        top_level(folder).map(|_| Self { folder }).ok_or(HistoryError::NoRepository)
    }

    /// The full id of the commit that `revision` names.
    pub fn commit(&self, revision: &str) -> Result<String, HistoryError> {
        match self.line(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &format!("{revision}^{{commit}}"),
        ]) {
            Err(HistoryError::Failed(_)) => {
                match self.line(&["rev-parse", "--is-shallow-repository"])?.as_str() {
                    "true" => Err(HistoryError::Shallow(revision.to_owned())),
                    _ => Err(HistoryError::UnknownCommit(revision.to_owned())),
                }
            }
            other => other,
        }
    }

    pub fn tree(&self, revision: &str) -> Result<Tree, HistoryError> {
        let commit = self.commit(revision)?;
        let listing = self.run(&["ls-tree", "-r", "-z", &commit])?;
        let files = listing.split(|byte| *byte == 0).filter_map(|entry| {
            let (details, name) = str::from_utf8(entry).ok()?.split_once('\t')?;
            // Modes that start with 100 are regular files: no links, no submodules.
            let id = details.strip_prefix("100")?.rsplit(' ').next()?;
            Some((name.to_owned(), id.to_owned()))
        });
        Ok(Tree {
            files: files.collect(),
            prefix: self.line(&["rev-parse", "--show-prefix"])?,
            commit,
        })
    }

    pub fn blob(&self, id: &str) -> Result<String, HistoryError> {
        let bytes = self.run(&["cat-file", "blob", id])?;
        if bytes.len() > MAX_DOCUMENT {
            return Err(HistoryError::Failed("the file is too large at that commit".to_owned()));
        }
        encoding::decode(bytes)
            .map(|(text, _)| text)
            .map_err(|error| HistoryError::Failed(format!("the file {error}")))
    }

    /// The URL of each remote.
    pub fn remotes(&self) -> Vec<String> {
        let lines = self
            .line(&["config", "--local", "--get-regexp", r"^remote\..*\.url$"])
            .unwrap_or_default();
        let mut remotes: Vec<_> = lines.lines().filter_map(|line| line.split_once(' ')).collect();
        remotes.sort_by_key(|(key, _)| *key != "remote.origin.url");
        remotes.into_iter().map(|(_, url)| url.to_owned()).collect()
    }

    fn line(&self, arguments: &[&str]) -> Result<String, HistoryError> {
        Ok(String::from_utf8_lossy(&self.run(arguments)?).trim_end().to_owned())
    }

    fn run(&self, arguments: &[&str]) -> Result<Vec<u8>, HistoryError> {
        let mut git = Command::new("git");
        git.args([
            "--no-pager",
            "--no-replace-objects",
            "-c",
            "core.fsmonitor=false",
            "-c",
            "core.hooksPath=/dev/null",
        ]);
        git.arg("-C").arg(self.folder).args(arguments).stdin(Stdio::null());
        git.envs([
            ("GIT_NO_LAZY_FETCH", "1"),
            ("GIT_ALLOW_PROTOCOL", ""),
            ("GIT_TERMINAL_PROMPT", "0"),
            ("GIT_OPTIONAL_LOCKS", "0"),
        ]);
        // Inside a git hook these point at the hook's repository, whichever folder is asked about.
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        match git.output() {
            Ok(output) if output.status.success() => Ok(output.stdout),
            Ok(output) => Err(HistoryError::Failed(
                String::from_utf8_lossy(&output.stderr)
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .to_owned(),
            )),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(HistoryError::NoGit),
            Err(error) => Err(HistoryError::Failed(error.to_string())),
        }
    }
}

/// The nearest folder, from `folder` upward, that has a `.git`.
pub fn top_level(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|ancestor| ancestor.join(".git").exists())
}
