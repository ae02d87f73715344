//! What a rule says, and what it offers to do about it.

use std::path::{Path, PathBuf};

use findings_text::{Edit, Span};
use findings_workspace::settings::RuleLevel;
use findings_workspace::{Change, FindingFile, Step};
use serde::Serialize;

/// Errors are certain, warnings are nearly always right, and the rest is advice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Hint,
    Info,
    Warning,
    Error,
}

impl Level {
    /// `None` if the rule is switched off.
    pub(crate) const fn set_by(setting: RuleLevel) -> Option<Self> {
        match setting {
            RuleLevel::Error => Some(Self::Error),
            RuleLevel::Warning => Some(Self::Warning),
            RuleLevel::Info => Some(Self::Info),
            RuleLevel::Hint => Some(Self::Hint),
            RuleLevel::Off => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub rule: &'static str,
    pub level: Level,
    pub span: Span,
    /// What was found and what was expected, in lower case and with no full stop.
    pub message: String,
    /// The best comes first.
    pub fixes: Vec<Fix>,
    pub related: Vec<Related>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    /// A safe fix preserves the claim. One that changes the severity, quoted code or cited lines
    /// needs consent.
    pub is_safe: bool,
    /// It deletes what a person wrote, so it is never made along with others.
    pub is_for_one: bool,
    /// To the file of the diagnostic.
    pub edits: Vec<Edit>,
    /// Files to make or rename. A fix with any is offered in the editor, but never made in bulk.
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    pub path: PathBuf,
    pub span: Span,
    pub note: String,
}

impl Diagnostic {
    /// Lowers the level, for a case in which the rule is less sure.
    pub fn at_most(&mut self, level: Level) -> &mut Self {
        self.level = self.level.min(level);
        self
    }

    pub fn fix(&mut self, title: impl Into<String>, edit: Edit) -> &mut Self {
        self.offer(Fix { is_safe: true, ..Fix::new(title, vec![edit]) })
    }

    pub fn unsafe_fix(&mut self, title: impl Into<String>, edit: Edit) -> &mut Self {
        self.offer(Fix::new(title, vec![edit]))
    }

    /// Offers to make or rename a file.
    pub fn file_fix(&mut self, title: impl Into<String>, step: Step) -> &mut Self {
        self.offer(Fix { steps: vec![step], ..Fix::new(title, Vec::new()) })
    }

    pub fn offer(&mut self, fix: Fix) -> &mut Self {
        self.fixes.reserve_exact(1);
        self.fixes.push(fix);
        self
    }

    pub fn related(&mut self, path: &Path, span: Span, note: impl Into<String>) -> &mut Self {
        self.related.push(Related { path: path.to_owned(), span, note: note.into() });
        self
    }

    /// The same diagnostic after its finding, in the file at `path`, has moved by `by` bytes.
    pub(crate) fn shifted(&self, path: &Path, by: isize) -> Self {
        let mut moved = self.clone();
        let edits =
            moved.fixes.iter_mut().flat_map(|fix| &mut fix.edits).map(|edit| &mut edit.span);
        let related = moved
            .related
            .iter_mut()
            .filter(|related| related.path == path)
            .map(|related| &mut related.span);
        for span in edits.chain(related).chain([&mut moved.span]) {
            *span = span.shifted(by);
        }
        moved
    }
}

impl Fix {
    /// One that needs consent.
    pub fn new(title: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self { title: title.into(), is_safe: false, is_for_one: false, edits, steps: Vec::new() }
    }

    /// Whether it may be made along with others, unseen.
    pub fn is_bulk(&self) -> bool {
        self.steps.is_empty() && !self.is_for_one
    }

    /// The fix as a change to `file`, the file of its diagnostic. A file that it makes is shown.
    pub fn change(&self, file: &FindingFile) -> Change {
        let (made, rest): (Vec<_>, Vec<_>) =
            self.steps.iter().cloned().partition(|step| matches!(step, Step::Create { .. }));
        let open = made.iter().find_map(|step| match step {
            Step::Create { path, .. } => Some(path.clone()),
            _ => None,
        });
        let mut change = Change { steps: made, open, caret: None }.edit(
            &file.path,
            file.text(),
            self.edits.clone(),
        );
        change.steps.extend(rest);
        change
    }
}
