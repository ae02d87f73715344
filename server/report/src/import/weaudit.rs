//! Imports a `.weaudit` file. Its lines count from 0.

use findings_syntax::{Severity, slug};
use findings_text::Lines;
use findings_text::markdown::code;
use findings_workspace::{history, marks};
use serde::Deserialize;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

use super::places::Places;
use super::{Candidate, Import, ImportError, Shelf, typed, written};
use crate::export::tools::{weaudit_severity, weaudit_type};
use crate::markdown;
use crate::record::CitedPlace;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    git_sha: Option<String>,
    tree_entries: Vec<WeAuditEntry>,
    /// Resolving only hides an entry. It does not mean that the flaw was fixed.
    #[serde(default)]
    resolved_entries: Vec<WeAuditEntry>,
    #[serde(default)]
    audited_files: Vec<Audited>,
    #[serde(default)]
    partially_audited_files: Vec<Audited>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Audited {
    path: String,
    #[serde(default)]
    author: String,
    start_line: Option<u32>,
    end_line: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WeAuditEntry {
    label: String,
    /// 0 for a finding, 1 for a note.
    entry_type: u8,
    #[serde(default)]
    author: String,
    #[serde(default)]
    details: Map<String, Value>,
    locations: Vec<Location>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Location {
    path: String,
    start_line: u32,
    end_line: u32,
    label: Option<String>,
    description: Option<String>,
}

pub(super) fn read(
    places: &Places,
    json: Value,
    import: &mut Import,
) -> Result<Vec<Candidate>, ImportError> {
    let File { git_sha, tree_entries, resolved_entries, audited_files, partially_audited_files } =
        typed("weAudit", json)?;
    take_marks(
        places,
        audited_files.into_iter().chain(partially_audited_files),
        git_sha.as_deref(),
        import,
    )?;
    let entries = tree_entries.into_iter().chain(resolved_entries);
    let (findings, notes): (Vec<_>, Vec<_>) = entries.partition(|entry| entry.entry_type == 0);
    import.notes.extend(
        notes
            .iter()
            .map(|it| format!("\"{}\" is a note, not a finding, and is left in weAudit", it.label)),
    );
    let commit = git_sha.filter(|sha| places.ws.settings().commit.as_ref() != Some(sha));
    findings.into_iter().map(|entry| candidate(places, entry, commit.as_deref())).collect()
}

/// weAudit keeps no text, so a mark is taken to be of its commit's code, if that is here.
fn take_marks(
    places: &Places,
    audited: impl Iterator<Item = Audited>,
    commit: Option<&str>,
    import: &mut Import,
) -> Result<(), ImportError> {
    let (ws, mut by_author) = (places.ws, BTreeMap::<String, Vec<_>>::new());
    let commit = commit.filter(|it| history::find_commit(ws, it).is_ok());
    for Audited { path, author, start_line, end_line } in audited {
        let lines = start_line
            .zip(end_line)
            .map(|(first, last)| Lines::new(first as usize + 1, last as usize + 1));
        match history::version_of(ws, &places.name(&path), commit) {
            Some(file) => by_author
                .entry(findings_syntax::file_stem(&author))
                .or_default()
                .push((file, lines)),
            None => import.notes.push(format!("{path} is marked as reviewed, but is not here")),
        }
    }
    for (author, places) in by_author {
        import.marks.extend(
            marks::marking(ws, &author, &places, true).map_err(ImportError::Refused)?.steps,
        );
    }
    Ok(())
}

fn candidate(
    places: &Places,
    mut entry: WeAuditEntry,
    commit: Option<&str>,
) -> Result<Candidate, ImportError> {
    let mut take = |key: &str| match entry.details.shift_remove(key) {
        Some(Value::String(text)) => text.trim().to_owned(),
        _ => String::new(),
    };
    let cited = entry.locations.iter().map(|it| {
        let lines = Lines::new(it.start_line as usize + 1, it.end_line as usize + 1);
        (CitedPlace::new(&places.name(&it.path), Some(lines)), it)
    });
    let cited: Vec<_> = cited.collect();
    let remarks = cited.iter().filter_map(|(place, location)| {
        let words = [&location.label, &location.description].into_iter().flatten();
        let words = markdown::blocks(words);
        (!words.is_empty()).then(|| format!("{}: {words}", code(&place.text)))
    });
    let is_stub = |line: &&str| matches!(line.trim(), "Short term," | "Long term,");
    let advice =
        take("recommendation").lines().filter(|it| !is_stub(it)).collect::<Vec<_>>().join("\n");
    let sections = [
        ("Description", take("description")),
        ("Locations", markdown::blocks(remarks)),
        ("Exploit Scenario", take("exploit")),
        ("Recommendation", advice),
    ];
    let filled = sections.iter().filter(|(_, text)| !text.trim().is_empty());
    let text = markdown::blocks(
        filled.map(|(heading, text)| format!("## {heading}\n\n{}", markdown::under(1, text))),
    );

    let mut record = written::with_text(places.ws, &entry.label, &text)?;
    let (shown, exact) = (take("severity"), Severity::parse(&take("exactSeverity")));
    record.severity = match shown.as_str() {
        "Code Quality" => Some(Severity::Informational),
        // What we exported holds only until the severity is changed in weAudit.
        _ => exact.filter(|_| weaudit_severity(exact) == shown).or(Severity::parse(&shown)),
    };
    // Forks of weAudit have severities of their own, which `check` will then point out.
    if record.severity.is_none() && shown != "Undetermined" {
        record.set("severity", &shown);
    }
    let (shown, exact) = (take("type"), take("exactType"));
    let is_exact = !exact.is_empty() && weaudit_type(Some(&exact)) == shown;
    record.kind = if is_exact { Some(exact) } else { (!shown.is_empty()).then(|| slug(&shown)) };
    record.places = cited.into_iter().map(|(place, _)| place).collect();
    record.set("commit", commit.unwrap_or_default());
    record.set(findings_syntax::key::AUTHOR, &entry.author);
    let shelf = if entry.details.get("resolution").is_some_and(|it| it == "False Positive") {
        Shelf::Dismissed
    } else {
        Shelf::Findings
    };
    // Forks of weAudit add details of their own.
    let is_kept = |(key, value): &(String, Value)| {
        value != "" && !["id", "title", "context"].contains(&key.as_str())
    };
    record.fields.extend(entry.details.into_iter().filter(is_kept));
    Ok(Candidate { shelf, ..Candidate::written(record, &entry.author) })
}
