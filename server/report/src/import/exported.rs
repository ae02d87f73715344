//! Imports what `findings export` wrote as JSON or CSV.

use findings_syntax::Severity;
use findings_workspace::Workspace;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Candidate, ImportError, typed, written};
use crate::export::table::unguarded;
use crate::record::{CitedPlace, Record};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Row {
    pub id: Option<String>,
    pub title: String,
    pub severity: Option<Severity>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub fields: Map<String, Value>,
    pub context: Vec<String>,
    pub citations: Vec<Cited>,
    pub text: String,
}

#[derive(Deserialize)]
pub(super) struct Cited {
    text: String,
}

impl Row {
    pub fn candidate(self, ws: &Workspace) -> Result<Candidate, ImportError> {
        let Self { id, title, severity, kind, mut fields, context, citations, text } = self;
        fields.retain(|key, _| !["id", "title", "type", "context"].contains(&key.as_str()));
        let entries = context.into_iter().chain(citations.into_iter().map(|cited| cited.text));
        let places = entries.filter_map(|entry| CitedPlace::written(&entry)).collect();
        let record = written::with_text(ws, &title, &text)?;
        Ok(Candidate::written(Record { id, severity, kind, fields, places, ..record }, "export"))
    }
}

pub(super) fn json(ws: &Workspace, json: Value) -> Result<Vec<Candidate>, ImportError> {
    if json[0].get("text").is_none() {
        return Err(ImportError::Refused(
            "lists findings without their text; use `findings export --to json`".to_owned(),
        ));
    }
    typed::<Vec<Row>>("export", json)?.into_iter().map(|row| row.candidate(ws)).collect()
}

/// A reader of the rows of `text` after the one that names a `title` and a `text`, which may follow
/// up to `preamble` others. A spreadsheet may have saved it with another separator, and with
/// columns moved or added.
pub(super) fn csv_reader(text: &str, preamble: usize) -> Option<(csv::Reader<&[u8]>, Vec<String>)> {
    let is_header =
        |row: &[String]| ["title", "text"].iter().all(|name| row.iter().any(|it| it == name));
    let mut reader = reader(text, separator(text, preamble, &is_header)?);
    let columns = reader.records().flatten().map(names).find(|row| is_header(row))?;
    Some((reader, columns))
}

/// The one with which a row of `text` satisfies `is_header`, given its cells in lower case. Up to
/// `preamble` others may stand above that row.
pub(crate) fn separator(
    text: &str,
    preamble: usize,
    is_header: &dyn Fn(&[String]) -> bool,
) -> Option<u8> {
    b",;\t".iter().copied().find(|separator| {
        reader(text, *separator)
            .into_records()
            .take(preamble + 1)
            .flatten()
            .any(|row| is_header(&names(row)))
    })
}

pub(crate) fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .flexible(true)
        .has_headers(false)
        .from_reader(text.as_bytes())
}

fn names(row: csv::StringRecord) -> Vec<String> {
    row.iter().map(|it| it.trim().to_lowercase()).collect()
}

pub(super) fn csv(
    ws: &Workspace,
    reader: csv::Reader<&[u8]>,
    columns: &[String],
) -> Result<Vec<Candidate>, ImportError> {
    let mut candidates = Vec::new();
    for cells in reader.into_records() {
        let cells = cells.map_err(|error| ImportError::Malformed("CSV", error.to_string()))?;
        let line = cells.position().map_or(0, csv::Position::line);
        let mut fields = Map::new();
        for (at, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.trim().is_empty()) {
            let name =
                columns.get(at).filter(|name| !name.is_empty() && !fields.contains_key(*name));
            let Some(name) = name else {
                let remedy =
                    "name that column once, or put quotes around a cell that holds the separator";
                return Err(ImportError::Malformed(
                    "CSV",
                    format!("cell {} on line {line} has no column of its own; {remedy}", at + 1),
                ));
            };
            fields.insert(name.clone(), unguarded(cell).into());
        }
        // A table that was copied out of a chat ends with the line that closes its fence.
        if fields.is_empty() || cells.as_slice().trim() == "```" {
            continue;
        }
        let severity = fields.get("severity").and_then(Value::as_str).and_then(Severity::parse);
        let mut take = |name: &str| Some(fields.shift_remove(name)?.as_str()?.to_owned());
        let Some(title) = take("title") else {
            return Err(ImportError::Malformed(
                "CSV",
                format!("the row on line {line} has no title; give it one, or remove it"),
            ));
        };
        take(crate::answers::SENT_COLUMN);
        let context = take("context").unwrap_or_default().lines().map(str::to_owned).collect();
        let (id, kind, text) = (take("id"), take("type"), take("text").unwrap_or_default());
        candidates.push(
            Row { id, title, severity, kind, fields, context, text, ..Row::default() }
                .candidate(ws)?,
        );
    }
    Ok(candidates)
}
