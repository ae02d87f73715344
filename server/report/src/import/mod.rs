//! `findings import`: Grimoire files from other dialects, whole reports and other tools' files.
//!
//! An import only ever creates files. It never edits or replaces one.

mod aderyn;
pub(crate) mod exported;
mod images;
mod labels;
mod ledger;
mod places;
mod rest;
mod review;
mod sarif;
mod slither;
mod weaudit;
mod written;

use std::path::{Path, PathBuf};

use findings_syntax::key;
use findings_text::paths;
use findings_workspace::{Change, Step, Workspace};
use rustc_hash::FxHashSet;
use serde_json::Value;

use self::ledger::Fingerprint;
pub use self::ledger::Ledger;
use crate::form;
use crate::record::Record;
use crate::report::ReadImage;

/// A file to import.
pub struct ImportSource<'a> {
    /// For stdin, a name in the working directory.
    pub path: &'a Path,
    pub text: &'a str,
    pub is_piped: bool,
    /// Whether a finding whose text has changed since it was imported is imported again.
    pub is_forced: bool,
    /// Reads an image that the file shows.
    pub read_image: ReadImage<'a>,
}

/// What importing would do.
#[derive(Debug, Default)]
pub struct Import {
    pub change: Change,
    /// The files of the findings that were imported before.
    pub known: Vec<PathBuf>,
    /// The names of those among them whose source has changed since.
    pub outdated: Vec<String>,
    pub notes: Vec<String>,
    /// The copies of the images that the new findings show.
    pub images: Vec<Step>,
    /// The file that keeps what a report says outside its findings.
    pub rest: Option<Step>,
    /// The marks of what has been reviewed.
    pub marks: Vec<Step>,
}

/// Each message follows the file's name.
#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("is not valid JSON: {0}; write it again with the tool that made it")]
    Json(serde_json::Error),
    #[error("is not a well-formed {0} file: {1}")]
    Malformed(&'static str, String),
    #[error(
        "is in no format that can be imported; expected Markdown, .weaudit, SARIF, or the JSON of Slither, Aderyn, a review or `findings export`"
    )]
    Unknown,
    #[error("holds no finding; expected a title and text, or a report")]
    Empty,
    #[error("{0}")]
    Refused(String),
}

/// One finding of a source.
struct Candidate {
    record: Record,
    fingerprint: Fingerprint,
    shelf: Shelf,
    /// The file to write, if the source is in Grimoire's format already.
    verbatim: Option<written::Verbatim>,
    /// New candidates of one group become one finding.
    group: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shelf {
    Findings,
    Scanned,
    /// The source itself calls it a false positive.
    Dismissed,
}

impl Candidate {
    /// A finding that a person wrote is known by its title and its `origin`: two people often give
    /// their findings one title.
    fn written(record: Record, origin: &str) -> Self {
        let files = record.places.iter().filter_map(|it| it.file.as_deref()).map(paths::file_name);
        let words = record.parts.iter().map(|part| part.body.as_str()).chain(files);
        let content = format!(
            "{} {:?} {}",
            record.title,
            record.severity,
            words.collect::<Vec<_>>().join(" ")
        );
        let fingerprint = Fingerprint::new(&format!("{origin} {}", record.title), &content);
        Self { record, fingerprint, shelf: Shelf::Findings, verbatim: None, group: None }
    }

    fn scanned(record: Record, identity: &str, detail: &str) -> Self {
        let fingerprint = Fingerprint::new(identity, &format!("{identity} {detail}"));
        Self { record, fingerprint, shelf: Shelf::Scanned, verbatim: None, group: None }
    }
}

pub fn import(
    ws: &Workspace,
    ledger: &Ledger,
    source: &ImportSource,
) -> Result<Import, ImportError> {
    let mut import = Import::default();
    let mut candidates = read(ws, source, &mut import)?;
    let name = (!source.is_piped).then(|| ws.name_of(source.path));
    for candidate in candidates.iter_mut().filter(|it| it.shelf != Shelf::Scanned) {
        candidate.fingerprint.tie_to(name.as_deref());
    }
    let new = ledger.sift(ws, candidates, source.is_forced, &mut import);

    // A rest that was edited or deleted comes again only with new findings.
    import.rest.take_if(|_| new.is_empty());

    let grimoire = ws.settings().templates().for_platform("grimoire");
    let mut taken = FxHashSet::default();
    let mut ids = FxHashSet::default();
    let mut is_taken = |id: &str| {
        ledger.has_id_outside(id, source.path) || !ids.insert(findings_syntax::id_key(id))
    };
    for group in grouped(new) {
        let fingerprints: Vec<String> = group.iter().map(|it| it.fingerprint.to_string()).collect();
        let Some(Candidate { mut record, shelf, verbatim, .. }) = group.into_iter().reduce(merged)
        else {
            continue;
        };
        let path = ws.free_path(&folder(ws, shelf), &record.title, |path| taken.contains(path));
        taken.insert(path.clone());
        record.set(key::IMPORTED, &fingerprints.join(" "));
        if let Some(id) = record.id.take_if(|id| verbatim.is_none() && is_taken(id)) {
            record.set(key::SOURCE_ID, &id);
        }
        import
            .notes
            .extend(record.notes.iter().map(|note| format!("{} {note}", ws.name_of(&path))));
        let text = match verbatim {
            Some(verbatim) => verbatim.marked(&fingerprints.join(" ")),
            None => form::with_frontmatter(&grimoire, &record),
        };
        let text = images::carry(ws, source, &path, &text, &mut import);
        import.change.steps.push(Step::Create { path, text });
    }
    if let Some(Step::Create { path, text }) = import.rest.take() {
        let text = images::carry(ws, source, &path, &text, &mut import);
        import.rest = Some(Step::Create { path, text });
    }
    Ok(import)
}

fn read(
    ws: &Workspace,
    source: &ImportSource,
    import: &mut Import,
) -> Result<Vec<Candidate>, ImportError> {
    let text = aderyn::unwrapped(source.text).trim_start();
    let extension = source.path.extension().unwrap_or_default().to_ascii_lowercase();
    let opens_json = text.starts_with('{')
        || text.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', ']']));
    // A spreadsheet puts a `sep=;` line or a title above the header. Other text must start with it.
    let preamble = if extension == "csv" || text.starts_with("sep=") { 10 } else { 0 };
    if let Some((reader, columns)) = exported::csv_reader(text, preamble)
        && !opens_json
    {
        return exported::csv(ws, reader, &columns);
    } else if extension == "csv" {
        return Err(ImportError::Malformed(
            "CSV",
            "one of its first rows must name the columns, `title` and `text` among them".to_owned(),
        ));
    } else if !opens_json && !["json", "sarif", "weaudit"].iter().any(|it| extension == *it) {
        return written::read(ws, source, import);
    }
    let json: Value = match serde_json::from_str(text) {
        Ok(json) => json,
        // A review may be one JSON value on each line.
        Err(error) => return review::read(ws, text, import).map_err(|_| ImportError::Json(error)),
    };
    let has = |key: &str| json.get(key).is_some();
    let places = places::Places::beside(ws, source.path);
    if has("treeEntries") {
        weaudit::read(&places, json, import)
    } else if has("runs") {
        sarif::read(&places, json, import)
    } else if has("success") && has("results") {
        slither::read(&places, json)
    } else if has("high_issues") || has("low_issues") {
        aderyn::read(&places, json)
    } else if json.get(0).is_some_and(|row| row.get("dialect").is_some()) {
        exported::json(ws, json)
    } else {
        review::read(ws, text, import)
    }
}

fn typed<T: serde::de::DeserializeOwned>(
    format: &'static str,
    json: Value,
) -> Result<T, ImportError> {
    serde_json::from_value(json).map_err(|error| ImportError::Malformed(format, error.to_string()))
}

fn grouped(candidates: Vec<Candidate>) -> Vec<Vec<Candidate>> {
    let mut groups: Vec<Vec<Candidate>> = Vec::new();
    for candidate in candidates {
        match groups.last_mut() {
            Some(last) if candidate.group.is_some() && last[0].group == candidate.group => {
                last.push(candidate)
            }
            _ => groups.push(vec![candidate]),
        }
    }
    groups
}

/// The members of a group differ only in their places and in what they list of them.
fn merged(mut all: Candidate, next: Candidate) -> Candidate {
    all.record.places.extend(next.record.places);
    for part in next.record.parts {
        match all.record.parts.iter_mut().find(|known| known.heading == part.heading) {
            Some(known) if known.body != part.body => {
                known.body.push_str(&format!("\n{}", part.body))
            }
            Some(_) => {}
            None => all.record.parts.push(part),
        }
    }
    all
}

fn folder(ws: &Workspace, shelf: Shelf) -> PathBuf {
    match shelf {
        Shelf::Findings => ws.findings_folder(),
        Shelf::Scanned => ws.beside_findings("sigil-findings"),
        Shelf::Dismissed => ws.beside_findings("sigil-findings").join("dismissed"),
    }
}
