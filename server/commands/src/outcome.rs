//! What a command has to show when it ends.

use std::borrow::Cow;

use findings_text::Page;
use findings_text::page::{Button, Destination};
use findings_workspace::{Change, Listed};
use serde::Serialize;

use crate::Format;

#[derive(Default)]
pub struct Outcome {
    /// For programs. Where it costs time, it is made only if JSON was asked for.
    pub data: Option<Json>,
    /// For people.
    pub page: Option<Page>,
    /// Text that has a format of its own, such as a path, a form's text or SARIF.
    pub text: Option<Printed>,
    /// The client's report as HTML, for an editor that can show it.
    pub preview: Option<String>,
    pub places: Option<Places>,
    /// The finding that was begun, as an LSP snippet with a tab stop in each blank.
    pub snippet: Option<String>,
    /// What was done, for an editor that shows neither the page nor the text.
    pub message: Option<String>,
    /// What an editor may offer beside that message.
    pub offer: Option<Button>,
    /// What was changed. It has been made already.
    pub change: Change,
    pub notes: Vec<Note>,
    pub ending: Ending,
}

/// Written out already, which keeps the order of its keys and the digits of its numbers.
pub struct Json(pub String);

#[derive(Clone)]
pub enum Printed {
    Plain(String),
    Json(String),
    /// With a terminal's colours. What it quotes has passed through [`printable`].
    Coloured(String),
}

/// Places to jump to.
#[derive(Default)]
pub struct Places {
    pub title: String,
    pub items: Vec<Listed>,
    /// What an editor's view shows of each: a PoC's last result, or a finding's row.
    pub facts: Vec<serde_json::Value>,
}

/// What is said beside the result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Note {
    pub level: NoteLevel,
    pub message: String,
    /// The line that it is about.
    #[serde(skip)]
    pub place: Option<Destination>,
}

impl Note {
    pub fn new(level: NoteLevel, message: impl Into<String>) -> Self {
        Self { level, message: message.into(), place: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum NoteLevel {
    Info,
    Warning,
    Error,
}

#[derive(Debug, Default)]
pub enum Ending {
    #[default]
    Clean,
    /// It did its job, and what it looked at is at fault.
    ErrorsFound,
    /// It could not do its job, or not all of it.
    Failed(anyhow::Error),
}

impl Outcome {
    /// What it prints in `format`.
    pub fn printed(&self, format: Format) -> Option<Printed> {
        if format == Format::Json {
            return self.data.as_ref().map(|data| Printed::Json(data.0.clone()));
        }
        let of_page = |page: &Page| match format {
            Format::Markdown => page.markdown(),
            Format::Html => page.html(),
            _ => page.text(),
        };
        self.text.clone().or_else(|| self.page.as_ref().map(of_page).map(Printed::Plain))
    }

    pub(crate) fn of_data(data: &impl Serialize) -> Self {
        match serde_json::to_string_pretty(data) {
            Ok(json) => Self { data: Some(Json(json)), ..Self::default() },
            Err(error) => Self::default().failed(error.into()),
        }
    }

    pub(crate) fn of_page(page: Page) -> Self {
        Self::default().page(page)
    }

    pub(crate) fn of_text(text: impl Into<String>) -> Self {
        Self::default().text(text)
    }

    pub(crate) fn page(self, page: Page) -> Self {
        Self { page: Some(page), ..self }
    }

    pub(crate) fn text(self, text: impl Into<String>) -> Self {
        Self { text: Some(Printed::Plain(text.into())), ..self }
    }

    pub(crate) fn places(self, title: impl Into<String>, items: Vec<Listed>) -> Self {
        Self { places: Some(Places { title: title.into(), items, facts: Vec::new() }), ..self }
    }

    pub(crate) fn message(self, message: impl Into<String>) -> Self {
        Self { message: Some(message.into()), ..self }
    }

    pub(crate) fn with_errors_if(self, has_errors: bool) -> Self {
        if has_errors { Self { ending: Ending::ErrorsFound, ..self } } else { self }
    }

    pub(crate) fn failed(self, error: anyhow::Error) -> Self {
        Self { ending: Ending::Failed(error), ..self }
    }
}

impl Ending {
    /// The exit status of the command line.
    pub const fn code(&self) -> u8 {
        match self {
            Self::Clean => 0,
            Self::ErrorsFound => 1,
            Self::Failed(_) => 2,
        }
    }
}

/// `text` with each control character but tabs and line endings made visible. Findings are full
/// of attack payloads, and none may reach a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_hostile = |(at, character): (usize, char)| match character {
        '\n' | '\t' => false,
        '\r' => !text[at + 1..].starts_with('\n'),
        other => other.is_control(),
    };
    if !text.char_indices().any(is_hostile) {
        return text.into();
    }
    text.char_indices()
        .map(|pair| if is_hostile(pair) { char::REPLACEMENT_CHARACTER } else { pair.1 })
        .collect()
}

impl Printed {
    pub fn without_colours(self) -> String {
        match self {
            Self::Plain(text) | Self::Json(text) => text,
            Self::Coloured(text) => anstream::adapter::strip_str(&text).to_string(),
        }
    }
}
