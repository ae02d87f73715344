//! What a command is run with, and what it has said and changed so far.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, anyhow, ensure};
use findings_text::paths;
use findings_workspace::{Change, Filed};

use crate::{Format, Frontend, Machine, Note, NoteLevel, Outcome, Question, Unanswered};
use findings_text::page::{Destination, Inline, code, link};

pub struct Context<'a> {
    pub(crate) machine: &'a dyn Machine,
    pub(crate) frontend: &'a dyn Frontend,
    /// Where relative paths start.
    pub(crate) cwd: PathBuf,
    /// The root of every file, if the front end has settled that.
    pub(crate) root: Option<PathBuf>,
    /// The format that the user asked for, if any.
    pub(crate) format: Option<Format>,
    pub(crate) is_for_an_agent: bool,
    so_far: Mutex<SoFar>,
}

#[derive(Default)]
pub(crate) struct SoFar {
    notes: Vec<Note>,
    pub change: Change,
    pub named: BTreeSet<PathBuf>,
}

impl<'a> Context<'a> {
    /// `cwd` and `root` are absolute.
    pub fn new(
        machine: &'a dyn Machine,
        frontend: &'a dyn Frontend,
        cwd: PathBuf,
        root: Option<PathBuf>,
        format: Option<Format>,
    ) -> Self {
        Self {
            machine,
            frontend,
            cwd,
            root,
            format,
            is_for_an_agent: false,
            so_far: Mutex::default(),
        }
    }

    /// A coding agent names the paths, and the command fails if one lies outside the root. It is the
    /// machine that must keep it from reaching them.
    #[must_use]
    pub fn for_an_agent(self) -> Self {
        Self { is_for_an_agent: true, ..self }
    }

    /// Whether a person will read the output, and not a program.
    pub(crate) fn is_for_reading(&self) -> bool {
        matches!(self.format, None | Some(Format::Text | Format::Markdown | Format::Html))
    }

    pub(crate) fn wants_json(&self) -> bool {
        self.format == Some(Format::Json)
    }

    /// The absolute form of a path that the user gave. Files may then be written beside it.
    pub(crate) fn named(&self, given: &Path) -> PathBuf {
        let path = paths::normalize(&self.cwd.join(given));
        self.so_far().named.insert(path.clone());
        path
    }

    /// `path` from the working directory, where it lies under it.
    pub(crate) fn display(&self, path: &Path) -> String {
        match paths::name_under(&self.cwd, path) {
            Some(name) if name.is_empty() => ".".to_owned(),
            Some(name) => name,
            None => path.display().to_string(),
        }
    }

    /// `path:line` of a finding, as a user would give it to another command.
    pub(crate) fn place_of(&self, (file, finding): Filed) -> String {
        format!("{}:{}", self.display(&file.path), finding.line())
    }

    /// `path:line` of a finding, which in an editor leads to it.
    pub(crate) fn link_to(&self, filed @ (file, finding): Filed) -> Inline {
        link(code(self.place_of(filed)), file.destination(finding))
    }

    /// Says what was done.
    pub(crate) fn note(&self, message: impl Into<String>) {
        self.tell(NoteLevel::Info, message);
    }

    pub(crate) fn warn(&self, message: impl Into<String>) {
        self.tell(NoteLevel::Warning, message);
    }

    pub(crate) fn tell(&self, level: NoteLevel, message: impl Into<String>) {
        self.so_far().notes.push(Note::new(level, message));
    }

    /// Warns of something at `place`, which an editor makes a link of. The `message` names it too.
    pub(crate) fn warn_at(&self, place: Destination, message: impl Into<String>) {
        self.so_far()
            .notes
            .push(Note { place: Some(place), ..Note::new(NoteLevel::Warning, message) });
    }

    /// The wording for a user who types flags, or else that for one in an editor.
    pub(crate) fn by_flag_or<T>(&self, with_flags: T, in_editors: T) -> T {
        if self.frontend.takes_flags() { with_flags } else { in_editors }
    }

    /// The value of `argument`. If it was not `given`, the error has the front end put `question` to
    /// the user and run the command again.
    pub(crate) fn ask(
        &self,
        argument: &'static str,
        given: Option<String>,
        question: Question,
    ) -> Result<String> {
        let is_skipped = question.is_optional() && self.frontend.was_left_blank(argument);
        let default = question.default.clone().filter(|_| is_skipped || !self.frontend.can_ask());
        Ok(given.or(default).ok_or(Unanswered { argument, question })?)
    }

    /// As [`Context::ask`], but only one of the question's choices will do.
    pub(crate) fn ask_choice(
        &self,
        argument: &'static str,
        given: Option<String>,
        question: Question,
    ) -> Result<String> {
        let values: Vec<String> = question.choices.iter().map(|(value, _)| value.clone()).collect();
        let value = self.ask(argument, given, question)?;
        ensure!(
            values.contains(&value),
            "unknown {argument} `{value}`; expected one of {}",
            values.join(", ")
        );
        Ok(value)
    }

    pub(crate) fn has_changed_anything(&self) -> bool {
        !self.so_far().change.steps.is_empty()
    }

    /// Has an editor show the file at `path` when the command ends.
    pub(crate) fn show(&self, path: PathBuf) {
        self.so_far().change.open = Some(path);
    }

    pub(crate) fn finish(self, outcome: Outcome) -> Outcome {
        let SoFar { notes, change, named } = std::mem::take(&mut *self.so_far());
        if let Some(root) = self.root.as_ref().filter(|_| self.is_for_an_agent)
            && let Some(outside) = named.iter().find(|path| !path.starts_with(root))
        {
            let [outside, root] = [outside, root].map(|path| path.display());
            let error = anyhow!("{outside} lies outside the audit; name a path under {root}");
            return Outcome { change, ..Outcome::default().failed(error) };
        }
        Outcome { notes, change, ..outcome }
    }

    pub(crate) fn so_far(&self) -> MutexGuard<'_, SoFar> {
        self.so_far.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
