//! Findings as rows, in JSON and CSV.

use findings_syntax::key;
use findings_workspace::{Filed, Workspace};
use serde_json::{Value, json};

use crate::answers::{SENT_COLUMN, stamp_of_row};
use crate::record::Record;

const COLUMNS: [&str; 8] =
    ["id", "title", "severity", "type", "status", "commit", "context", "text"];
/// A spreadsheet runs a cell that starts with one of these, even after white space.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub(super) fn json(ws: &Workspace, findings: &[Filed], records: &[Record]) -> Value {
    let rows = findings.iter().zip(records).map(|(&(file, finding), record)| {
        let citations = record.places.iter().map(|place| {
            let (start_line, end_line) = place.lines.map(|lines| (lines.first, lines.last)).unzip();
            json!({ "text": place.text, "file": place.file, "start_line": start_line, "end_line": end_line, "url": place.url })
        });
        json!({
            "path": ws.name_of(&file.path),
            "line": finding.line(),
            "id": record.id,
            "title": record.title,
            "severity": record.severity,
            "type": record.kind,
            "dialect": finding.template.name,
            "fields": record.fields,
            "citations": citations.collect::<Value>(),
            "text": record.text(2),
        })
    });
    rows.collect()
}

pub(super) fn csv(findings: &[Filed], records: &[Record]) -> csv::Result<String> {
    let row = |((_, finding), record): (&Filed, &Record)| {
        let context: Vec<&str> = record.places.iter().map(|place| place.text.as_str()).collect();
        let cells = [
            record.id.clone(),
            Some(record.title.clone()),
            record.severity.map(|it| it.name().to_owned()),
            record.kind.clone(),
            record.field(key::STATUS),
            record.field(key::COMMIT),
            Some(context.join("\n")),
            Some(record.text(2)),
        ];
        let cells = cells.map(Option::unwrap_or_default);
        let stamp = stamp_of_row(finding, &COLUMNS, &cells.clone().map(guarded));
        cells.into_iter().chain([stamp]).collect()
    };
    sheet(&[&COLUMNS[..], &[SENT_COLUMN]].concat(), findings.iter().zip(records).map(row))
}

/// CSV, in which no spreadsheet takes a cell for a formula.
pub fn sheet(columns: &[&str], rows: impl Iterator<Item = Vec<String>>) -> csv::Result<String> {
    let mut writer =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(Vec::new());
    writer.write_record(columns)?;
    for row in rows {
        writer.write_record(row.into_iter().map(guarded))?;
    }
    writer.flush()?;
    Ok(String::from_utf8_lossy(writer.get_ref()).into_owned())
}

fn needs_guard(cell: &str) -> bool {
    cell.trim_start_matches('\'').trim_start().starts_with(FORMULA_STARTS)
        || cell.starts_with(['\t', '\r'])
}

/// A leading apostrophe makes a cell text.
fn guarded(cell: String) -> String {
    if needs_guard(&cell) { format!("'{cell}") } else { cell }
}

pub(crate) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}
