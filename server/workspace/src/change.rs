//! A change to several files, described but not made. The editor or the command line makes it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use findings_text::{Edit, Text};

use crate::{FindingFile, Snapshot};

/// It is made whole or not at all. No step deletes a file, and only [`Step::Write`] replaces one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Change {
    /// In order. Put first the steps that copy text, and last those that remove it, so that a power
    /// cut loses none.
    pub steps: Vec<Step>,
    /// A file to show afterwards.
    pub open: Option<PathBuf>,
    /// Where in that file the user will type next.
    pub caret: Option<Caret>,
}

/// A place in a text that is yet to be written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caret {
    /// From 1.
    pub line: usize,
    /// What the line holds before it.
    pub before: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// The spans of `edits` refer to `text`. It fails if the file no longer holds that text.
    Edit { path: PathBuf, text: Text, edits: Vec<Edit> },
    /// Changes nothing, and fails if the file no longer holds `text`.
    Expect { path: PathBuf, text: Text },
    /// Makes the folders too. It fails if the file exists.
    Create { path: PathBuf, text: String },
    /// Makes the folders too. It fails if `to` exists.
    Rename { from: PathBuf, to: PathBuf },
    /// Makes a file that we generate, such as a report, and its folders. Unless it is forced, it fails
    /// if a file is there that we did not generate, or that has been edited.
    Write { path: PathBuf, contents: Vec<u8>, is_forced: bool },
    /// Makes a folder, if it is not there.
    Folder { path: PathBuf },
}

impl Change {
    pub fn editing(file: &FindingFile, edits: Vec<Edit>) -> Self {
        Self::default().edit(&file.path, file.text(), edits)
    }

    /// Makes `edit` and the `others`, and shows the file with the cursor `at` bytes into the new text.
    pub fn typing(file: &FindingFile, edit: Edit, at: usize, mut others: Vec<Edit>) -> Self {
        let above = Text::new(&file.text()[..edit.span.start]);
        let earlier = others.iter().filter(|other| other.span.end <= edit.span.start);
        let before = Edit::apply(&above, earlier) + &edit.text[..at];
        let caret = Caret {
            line: before.split('\n').count(),
            before: before.rsplit('\n').next().unwrap_or_default().to_owned(),
        };
        others.push(edit);
        Self { caret: Some(caret), ..Self::editing(file, others).opening(file.path.to_path_buf()) }
    }

    /// Makes a file and shows it.
    pub fn creating(path: PathBuf, text: String) -> Self {
        Self { open: Some(path.clone()), steps: vec![Step::Create { path, text }], caret: None }
    }

    #[must_use]
    pub fn edit(mut self, path: &Path, text: &Text, edits: Vec<Edit>) -> Self {
        if !edits.is_empty() {
            self.steps.push(Step::Edit { path: path.to_owned(), text: text.clone(), edits });
        }
        self
    }

    #[must_use]
    pub fn rename(mut self, from: &Path, to: PathBuf) -> Self {
        self.steps.push(Step::Rename { from: from.to_owned(), to });
        self
    }

    #[must_use]
    pub fn create(mut self, path: PathBuf, text: impl Into<String>) -> Self {
        self.steps.push(Step::Create { path, text: text.into() });
        self
    }

    #[must_use]
    pub fn write(mut self, path: PathBuf, contents: impl Into<Vec<u8>>, is_forced: bool) -> Self {
        self.steps.push(Step::Write { path, contents: contents.into(), is_forced });
        self
    }

    /// Gives the file at `path` the text `new`. `old` is what it was read to hold, if it was there.
    #[must_use]
    pub fn replace(self, path: PathBuf, old: Option<&Text>, new: &str) -> Self {
        match old {
            Some(old) if old.as_str() == new => self,
            Some(old) => self.edit(&path, old, vec![Edit::between(old, new)]),
            None => self.create(path, new),
        }
    }

    #[must_use]
    pub fn folder(mut self, path: PathBuf) -> Self {
        self.steps.push(Step::Folder { path });
        self
    }

    /// Shows the file at `path` afterwards.
    #[must_use]
    pub fn opening(self, path: PathBuf) -> Self {
        Self { open: Some(path), ..self }
    }

    /// What takes it back once it is made, and fails if a file has changed since. The files that it made stay.
    #[must_use]
    pub fn inverse(&self) -> Self {
        let mut texts = BTreeMap::new();
        for step in &self.steps {
            if let Step::Edit { path, text, edits } = step {
                let new = Text::new(Edit::apply(text, edits));
                texts.entry(path).or_insert((text, Text::default())).1 = new;
            }
        }
        let moves = BTreeMap::from_iter(self.moves());
        let edited = texts.iter().fold(Self::default(), |change, (path, (old, new))| {
            let now = moves.get(path.as_path()).copied().unwrap_or(path);
            change.edit(now, new, vec![Edit::between(new, old)])
        });
        moves.iter().fold(edited, |change, (from, to)| change.rename(to, from.to_path_buf()))
    }

    /// Each file that it moves, and where to.
    pub fn moves(&self) -> impl Iterator<Item = (&Path, &Path)> {
        self.steps.iter().filter_map(|step| match step {
            Step::Rename { from, to } => Some((from.as_path(), to.as_path())),
            _ => None,
        })
    }
}

impl Step {
    /// The files and folders that it changes.
    pub fn paths(&self) -> Vec<&Path> {
        match self {
            Self::Rename { from, to } => vec![from, to],
            Self::Edit { path, .. }
            | Self::Expect { path, .. }
            | Self::Create { path, .. }
            | Self::Write { path, .. }
            | Self::Folder { path } => vec![path],
        }
    }
}

impl Snapshot {
    /// Makes `change` in this snapshot alone, as unsaved text.
    pub fn simulate(&mut self, change: &Change) {
        for step in &change.steps {
            match step {
                Step::Edit { path, text, edits } => {
                    self.set_text(path, Text::new(Edit::apply(text, edits)))
                }
                Step::Create { path, text } => self.set_text(path, Text::new(text.as_str())),
                Step::Expect { .. } => {}
                Step::Write { path, .. } | Step::Folder { path } => self.touch(path),
                Step::Rename { from, to } => {
                    if let Some(file) = self.workspace().document(from).cloned() {
                        self.set_document(from, None);
                        self.set_text(to, file.text().clone());
                    }
                }
            }
        }
    }
}
