//! Writes SARIF 2.1.0.

use findings_lint::{Diagnostic, Level, rules};
use findings_syntax::Text;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

const NOT_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// A file with its diagnostics.
pub struct Checked {
    /// As the user should see it.
    pub path: String,
    pub text: Text,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn of_diagnostics(files: &[Checked]) -> Value {
    let all = || {
        files
            .iter()
            .flat_map(|file| file.diagnostics.iter().map(move |diagnostic| (file, diagnostic)))
    };
    let rules = rules::all().filter(|rule| all().any(|(_, diagnostic)| diagnostic.rule == rule.id)).map(|rule| {
        json!({ "id": rule.id, "shortDescription": { "text": rule.summary }, "fullDescription": { "text": rule.why } })
    });
    let results = all().map(|(file, diagnostic)| {
        let (start, end) = (file.text.line_column(diagnostic.span.start), file.text.line_column(diagnostic.span.end));
        let level = match diagnostic.level {
            Level::Error => "error",
            Level::Warning => "warning",
            Level::Info | Level::Hint => "note",
        };
        let location = json!({
            "artifactLocation": { "uri": utf8_percent_encode(&file.path, NOT_IN_A_PATH).to_string() },
            "region": { "startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1 },
        });
        json!({ "ruleId": diagnostic.rule, "level": level, "message": { "text": diagnostic.message }, "locations": [{ "physicalLocation": location }] })
    });
    let driver = json!({ "name": "findings", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Vec<_>>() });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results.collect::<Vec<_>>() }],
    })
}
