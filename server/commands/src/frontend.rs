//! Whoever asked for a command: a terminal, an editor with files open in it, or a coding agent.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use findings_syntax::Finding;
use findings_text::Text;
use findings_workspace::{ReadError, Step};
use serde_json::Value;

use crate::loading::Root;

/// The defaults are those of a front end that keeps nothing open and cannot talk to its user.
pub trait Frontend: Sync {
    /// The root at `folder`, if this front end keeps it loaded. It counts instead of the disk.
    fn loaded_root(&self, _folder: &Path) -> Option<Root> {
        None
    }

    /// The folders of all those that it keeps.
    fn loaded_roots(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Whether the user is writing `finding`, in the file at `path`, for the first time.
    fn is_draft(&self, _path: &Path, _finding: &Finding) -> bool {
        false
    }

    /// The user's own settings, which `findings.toml` overrides.
    fn settings(&self) -> Option<Value> {
        None
    }

    /// The text of the file at `path`, if it is open.
    fn open_text(&self, _path: &Path) -> Option<Text> {
        None
    }

    /// As [`crate::Machine::make`], but where the user will see it: in a file's buffer if it is open.
    fn make(&self, folders: &[PathBuf], steps: &[Step]) -> Result<()>;

    /// Hears that the file at `path` was changed on disk, and not through [`Frontend::make`].
    fn changed_on_disk(&self, _path: &Path) {}

    /// Whether it can put an [`Unanswered`] question to the user, and run the command again.
    fn can_ask(&self) -> bool {
        false
    }

    /// Whether it also wants the questions that a command can do without, such as a new finding's severity.
    fn wants_optional_questions(&self) -> bool {
        false
    }

    /// Whether a message may name a flag of the command line.
    fn takes_flags(&self) -> bool {
        true
    }

    /// Whether the user was asked for `argument`, and gave nothing.
    fn was_left_blank(&self, _argument: &str) -> bool {
        false
    }

    /// Shows `text` now, in the middle of a command.
    fn say(&self, _text: &str) -> Result<()> {
        bail!("this asks in a terminal; run it on the command line")
    }

    /// Shows the `changes` that are about to be made, and asks `question` if a person is there to answer.
    /// An editor has shown them on a page of their own.
    fn confirm(&self, _changes: &str, _question: &str) -> Result<bool> {
        Ok(true)
    }

    /// The next line that the user types; `None` when there are no more.
    fn read_line(&self) -> Result<Option<String>> {
        Ok(None)
    }

    /// All that is piped in, which the user names as `-`.
    fn read_input(&self, _limit: usize) -> Result<Vec<u8>, ReadError> {
        Err(ReadError::NotAFile)
    }

    /// Whether the audited repository's own code may be run.
    fn is_trusted(&self) -> bool;

    /// Shows that something slow is under way, until the result is dropped.
    fn progress(&self, _label: &str, _steps: Option<usize>) -> Box<dyn Progress> {
        Box::new(Unseen)
    }

    fn is_cancelled(&self) -> bool;
}

pub trait Progress: Sync {
    /// One more of its steps is done.
    fn advance(&self) {}

    /// Another second has passed.
    fn tick(&self, _seconds: u64) {}
}

/// Progress that nobody is shown.
pub struct Unseen;

impl Progress for Unseen {}

#[derive(Debug)]
pub struct Question {
    pub prompt: String,
    /// The value and the label of each; none for free text.
    pub choices: Vec<(String, String)>,
    /// More about each choice, or none.
    pub details: Vec<String>,
    /// The answer is a file, which an editor may let the user browse for.
    pub file: Option<FileUse>,
    pub(crate) default: Option<String>,
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FileUse {
    Open,
    Save,
}

/// The error of a command that lacks an argument which the user could give.
#[derive(Debug)]
pub struct Unanswered {
    pub argument: &'static str,
    pub question: Question,
}

/// The error of a command that goes on only if its flag `argument` is set. An editor asks instead.
#[derive(Debug)]
pub struct NeedsConsent {
    pub argument: &'static str,
    /// What stands in the way, as a clause.
    pub cause: String,
    /// What the user can do instead.
    pub remedy: String,
    /// The words on the button that sets the flag.
    pub consent: &'static str,
}

impl fmt::Display for NeedsConsent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}, or pass --{}", self.cause, self.remedy, self.argument.replace('_', "-"))
    }
}

impl std::error::Error for NeedsConsent {}

impl Question {
    pub fn text(prompt: impl Into<String>) -> Self {
        Self {
            prompt: prompt.into(),
            choices: Vec::new(),
            details: Vec::new(),
            file: None,
            default: None,
        }
    }

    pub fn file(prompt: impl Into<String>, file: FileUse) -> Self {
        Self { file: Some(file), ..Self::text(prompt) }
    }

    /// Whether an empty answer will do.
    pub fn is_optional(&self) -> bool {
        self.default.as_deref() == Some("")
    }

    pub(crate) fn detailed(self, details: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { details: details.into_iter().map(|it| it.to_string()).collect(), ..self }
    }

    /// Each choice is a value and its label.
    pub(crate) fn pick(
        prompt: impl Into<String>,
        choices: impl IntoIterator<Item = (impl ToString, impl ToString)>,
    ) -> Self {
        let choices =
            choices.into_iter().map(|(value, label)| (value.to_string(), label.to_string()));
        Self { choices: choices.collect(), ..Self::text(prompt) }
    }

    /// Each choice is its own label.
    pub(crate) fn pick_word(
        prompt: impl Into<String>,
        words: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        Self::pick(prompt, words.into_iter().map(|word| (word.to_string(), word)))
    }

    /// The answer for a front end that cannot ask.
    pub(crate) fn or(self, default: impl Into<String>) -> Self {
        Self { default: Some(default.into()), ..self }
    }
}

impl fmt::Display for Unanswered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_SHOWN: usize = 12;
        write!(f, "the command needs the argument `{}` ({})", self.argument, self.question.prompt)?;
        let values = self.question.choices.iter().map(|(value, _)| value);
        match values.len() {
            1..=MOST_SHOWN => write!(f, "; choose from {}", findings_text::listed(values)),
            _ => Ok(()),
        }
    }
}

impl std::error::Error for Unanswered {}
