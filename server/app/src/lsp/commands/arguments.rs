//! From what a client sends to a command's own arguments.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use findings_commands::{Cursor, Definition, EditorCommand, Format, Question, Unanswered};
use findings_ide::At;
use findings_text::{Span, listed, paths};
use findings_workspace::Workspace;
use serde::Deserialize;
use serde_json::{Map, Value};
use tower_lsp::lsp_types::{Range, Url};

use crate::lsp::state::State;

/// The one object that a request carries. Its `uri` and `range` say where the user is.
pub struct Arguments {
    given: Map<String, Value>,
    /// The names of those that were given as empty text.
    blank: Vec<String>,
}

impl Arguments {
    /// An argument that is null or blank counts as absent.
    pub fn new(given: Option<Value>) -> Self {
        let Some(Value::Object(mut given)) = given else {
            return Self { given: Map::new(), blank: Vec::new() };
        };
        let is_blank = |value: &Value| value.as_str().is_some_and(|text| text.trim().is_empty());
        let blank = given
            .iter()
            .filter(|(_, value)| is_blank(value))
            .map(|(name, _)| name.clone())
            .collect();
        given.retain(|_, value| !value.is_null() && !is_blank(value));
        Self { given, blank }
    }

    pub fn was_left_blank(&self, name: &str) -> bool {
        self.blank.iter().any(|blank| blank == name)
    }

    /// The client keeps a page or a view current, so nothing is to be shown of the run itself.
    pub fn is_quiet(&self) -> bool {
        self.is_set("quiet")
    }

    pub fn is_set(&self, flag: &str) -> bool {
        self.given.get(flag) == Some(&Value::Bool(true))
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.given.get(name)?.as_str()
    }

    pub fn path(&self, state: &State) -> Option<PathBuf> {
        state.path_of(&Url::parse(self.text("uri")?).ok()?)
    }

    pub fn format(&self, definition: &Definition) -> Result<Option<Format>> {
        let known = |word| {
            let names = listed(definition.formats);
            Format::among(definition.formats, word)
                .with_context(|| format!("unknown format `{word}`; expected one of {names}"))
        };
        self.text("format").map(known).transpose()
    }

    /// The place that `uri` and `range` name; with no `range`, the start of the file at `path`.
    pub fn at<'a>(
        &self,
        state: &State,
        ws: &'a Workspace<'a>,
        path: Option<&'a Path>,
    ) -> Result<At<'a>> {
        let at = path
            .and_then(|path| At::file(ws, path))
            .context("open a finding or a source file of this audit first")?;
        let range = self.given.get("range").and_then(|range| Range::deserialize(range).ok());
        let span = range.map_or(Span::at(0), |range| state.traits().encoding.span(&at.text, range));
        Ok(at.with_span(span))
    }

    /// The arguments, with those that `command` presets or takes from the cursor.
    pub fn for_command(
        &self,
        state: &State,
        ws: &Workspace,
        command: &EditorCommand,
    ) -> Result<Value> {
        let mut arguments = command.preset.clone();
        arguments.extend(self.given.clone());
        let mut overriding = command.cursor.argument().into_iter().chain(command.instead_of_cursor);
        let needs_cursor = !overriding.any(|name| arguments.contains_key(name));
        if needs_cursor
            && let Some(argument) = command.cursor.argument()
            && let Some(place) = self.cursor(state, ws, command.cursor)?
        {
            arguments.insert(argument.to_owned(), place.into());
        }
        match command.asks {
            Some((argument, prompt, file)) if !arguments.contains_key(argument) => {
                Err(Unanswered { argument, question: Question::file(prompt, file) }.into())
            }
            _ => Ok(arguments.into()),
        }
    }

    fn cursor(&self, state: &State, ws: &Workspace, cursor: Cursor) -> Result<Option<String>> {
        let path = self.path(state);
        let at = self.at(state, ws, path.as_deref());
        let kind = at.as_ref().ok().and_then(|at| Some(at.file?.kind));
        let is_gone =
            |it: &PathBuf| paths::is_markdown(it) && !it.exists() && state.open_text(it).is_none();
        if let Some(path) = path.as_ref().filter(|it| is_gone(it)) {
            anyhow::bail!(
                "the finding {} is gone: it was dismissed, moved or deleted",
                ws.name_of(path)
            );
        }
        let is_narrowed = self.is_set("only");
        Ok(Some(match cursor {
            Cursor::Ignored => return Ok(None),
            Cursor::DocumentIfAny(_, wanted) if kind != Some(wanted) => return Ok(None),
            Cursor::Place(_) if kind.is_none() => {
                anyhow::bail!("put the cursor in a finding first")
            }
            Cursor::Document(_) if kind.is_none() => anyhow::bail!("open a finding first"),
            Cursor::DocumentIfAny(..) if is_narrowed => point(&at?),
            Cursor::Place(_) => point(&at?),
            Cursor::Document(_) | Cursor::DocumentIfAny(..) => at?.path.display().to_string(),
            Cursor::Selection(_) => selection(&at?),
        }))
    }
}

fn point(at: &At) -> String {
    let (line, column) = at.text.line_column(at.offset());
    format!("{}:{line}:{column}", at.path.display())
}

/// In a finding only the start of a selection counts: it is on a citation or it is not.
fn selection(at: &At) -> String {
    if at.source.is_none() {
        return point(at);
    }
    format!("{}:{}", at.path.display(), at.text.lines_of(at.span))
}
