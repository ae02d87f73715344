//! Where a link leads, and what a button does.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::CommandId;

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Destination {
    pub path: PathBuf,
    /// From 1.
    pub line: usize,
}

/// Runs one of the server's commands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Button {
    pub label: String,
    pub command: CommandId,
    pub arguments: Map<String, Value>,
}

/// An editor is given these in a list, and the page names each by its place in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PageTarget {
    Place(Destination),
    Command(Button),
}

impl Destination {
    pub fn new(path: &Path, line: usize) -> Self {
        Self { path: path.to_owned(), line }
    }

    /// `file:///audit/Vault.sol#L12`, which editors open at that line.
    pub(super) fn url(&self) -> String {
        let path = self.path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        format!(
            "file:///{}#L{}",
            crate::paths::url_encoded(path.trim_start_matches('/')),
            self.line
        )
    }
}

impl Button {
    pub fn new(label: impl Into<String>, command: CommandId) -> Self {
        Self { label: label.into(), command, arguments: Map::new() }
    }

    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.arguments.insert(name.to_owned(), value.into());
        self
    }
}

impl PageTarget {
    /// Adds it to `targets`, and gives its place there.
    pub(super) fn among(self, targets: &mut Vec<Self>) -> usize {
        targets.push(self);
        targets.len() - 1
    }
}

/// `FILE:LINE`, as a command takes it.
impl std::fmt::Display for Destination {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.path.display(), self.line)
    }
}
