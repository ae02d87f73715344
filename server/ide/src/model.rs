//! The answers that features give.

use std::path::{Path, PathBuf};

use findings_lint::Diagnostic;
use findings_text::{CommandId, Edit, Span};
use findings_workspace::Change;
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    pub span: Span,
    pub markdown: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// Its span lies on the cursor's line and holds the cursor.
    pub edit: Edit,
    /// What the editor matches the replaced text against, if not the label.
    pub filter: Option<String>,
    /// A few words beside the label.
    pub detail: Option<String>,
    /// Markdown.
    pub documentation: Option<String>,
}

impl Completion {
    /// Replaces `span` with `label`.
    pub fn new(kind: CompletionKind, span: Span, label: impl Into<String>) -> Self {
        let label = label.into();
        Self {
            edit: Edit::replace(span, label.as_str()),
            label,
            kind,
            filter: None,
            detail: None,
            documentation: None,
        }
    }

    #[must_use]
    pub fn inserting(mut self, text: impl Into<String>) -> Self {
        self.edit.text = text.into();
        self
    }

    #[must_use]
    pub fn filtered_by(self, filter: impl Into<String>) -> Self {
        Self { filter: Some(filter.into()), ..self }
    }

    #[must_use]
    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }

    #[must_use]
    pub fn documentation(self, markdown: impl Into<String>) -> Self {
        Self { documentation: Some(markdown.into()), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Key,
    Value,
    Heading,
    File,
    Contract,
    Function,
    Variable,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub span: Span,
    pub path: PathBuf,
    pub line: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub title: String,
    pub kind: ActionKind,
    pub effect: Effect,
}

impl Action {
    /// An action that no diagnostic asks for.
    pub fn refactor(title: impl Into<String>, effect: impl Into<Effect>) -> Self {
        Self { title: title.into(), kind: ActionKind::Refactor, effect: effect.into() }
    }

    /// An answer to a diagnostic that is not one of its own fixes.
    pub fn quick_fix(title: impl Into<String>, effect: impl Into<Effect>) -> Self {
        Self {
            title: title.into(),
            kind: ActionKind::QuickFix { of: None, is_preferred: false },
            effect: effect.into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ActionKind {
    QuickFix { of: Option<Box<Diagnostic>>, is_preferred: bool },
    Refactor,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Change(Change),
    /// For what is slow, or must ask the user something first.
    Command(Invocation),
}

impl From<Change> for Effect {
    fn from(change: Change) -> Self {
        Self::Change(change)
    }
}

impl From<Invocation> for Effect {
    fn from(invocation: Invocation) -> Self {
        Self::Command(invocation)
    }
}

/// One of the server's commands, to be run at a place in the file that was asked about.
#[derive(Clone, Debug, PartialEq)]
pub struct Invocation {
    pub command: CommandId,
    pub span: Span,
    pub arguments: serde_json::Map<String, Value>,
}

impl Invocation {
    pub fn new(command: CommandId, span: Span) -> Self {
        Self { command, span, arguments: serde_json::Map::new() }
    }

    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.arguments.insert(name.to_owned(), value.into());
        self
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lens {
    pub span: Span,
    pub title: String,
    pub invocation: Invocation,
}

/// An entry of the outline. It folds over its `span`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutlineItem {
    pub name: String,
    pub detail: Option<String>,
    pub kind: OutlineKind,
    pub span: Span,
    /// The title or the heading, inside `span`.
    pub name_span: Span,
    pub children: Vec<OutlineItem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutlineKind {
    Finding,
    Section,
}

impl Link {
    pub fn new(span: Span, path: &Path, line: Option<usize>) -> Self {
        Self { span, path: path.to_owned(), line }
    }
}

/// Words that an editor shows in the line, and that are not in the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub offset: usize,
    pub label: String,
    /// It shows the hover at its offset, and leads where "go to definition" there does.
    pub is_link: bool,
}
