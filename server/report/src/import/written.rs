//! Imports Markdown: one finding in any dialect, or a whole report.

use std::sync::Arc;

use findings_syntax::{Citation, Document, Finding, ParseOptions, Shape, key};
use findings_text::{Edit, GENERATED_MARK, Text, one_line};
use findings_workspace::{UNREAD_FINDINGS, Workspace, set_aside_in};

use super::{Candidate, Import, ImportError, ImportSource, labels, rest};
use crate::record::{CitedPlace, Record};

/// A finding in Grimoire's format is copied, not written anew.
pub(super) struct Verbatim(Arc<Finding>);

impl Verbatim {
    pub fn marked(&self, fingerprint: &str) -> String {
        Edit::apply(&self.0.text, [&self.0.set_field(key::IMPORTED, fingerprint)])
    }
}

pub(super) fn read(
    ws: &Workspace,
    source: &ImportSource,
    import: &mut Import,
) -> Result<Vec<Candidate>, ImportError> {
    let document = parse(ws, source.text.trim_start_matches(GENERATED_MARK))?;
    let is_bare = |finding: &Arc<Finding>| {
        finding.blocks.is_empty() || (finding.title.is_none() && finding.sections.is_empty())
    };
    if document.findings.is_empty()
        || (document.shape == Shape::Other && document.findings.iter().all(is_bare))
    {
        return Err(ImportError::Empty);
    }
    if ws.document(source.path).is_some() {
        import.notes.push(format!("{} is itself read as findings; move it out of the root or `exclude` it, or each counts twice", ws.name_of(source.path)));
    }
    for doubt in ws.doubts_of(&document) {
        let (name, line) = (ws.name_of(source.path), document.text.line_of(doubt.span.start));
        import.notes.push(format!("{name}:{line}: {} [{UNREAD_FINDINGS}]", doubt.message));
    }
    let name = source.path.file_stem().unwrap_or_default().to_string_lossy();
    import
        .notes
        .extend(set_aside_in(&document).map(|it| format!("{}:{it}", ws.name_of(source.path))));
    import.rest = rest::kept(ws, &document, &name);
    let candidate = |finding: &Arc<Finding>| {
        let mut record = Record::own(ws, finding, &name);
        place_by_quotes(ws, finding, &mut record);
        keep_commits(ws, &mut record);
        let is_grimoire = finding.template.frontmatter && finding.frontmatter().is_some();
        let mut candidate = Candidate::written(Record { keeps_order: true, ..record }, &name);
        labels::make_sections(ws, &mut candidate.record);
        Candidate { verbatim: is_grimoire.then(|| Verbatim(finding.clone())), ..candidate }
    };
    Ok(document.findings.iter().map(candidate).collect())
}

/// A record whose sections are those of `text`, which is the body of one finding.
pub(super) fn with_text(ws: &Workspace, title: &str, text: &str) -> Result<Record, ImportError> {
    let document = parse(
        ws,
        &format!(
            "---\ntitle: a\nseverity: Low\n---\n\n{}",
            crate::markdown::under(1, &text.replace("\r\n", "\n"))
        ),
    )?;
    let finding = document.findings.first().ok_or(ImportError::Empty)?;
    let Record { parts, .. } = Record::own(ws, finding, title);
    Ok(Record { title: one_line(title), parts, ..Record::default() })
}

pub(super) fn parse(ws: &Workspace, text: &str) -> Result<Document, ImportError> {
    let options = ParseOptions {
        templates: ws.settings().templates(),
        platform: None,
        expect_grimoire: false,
        expect_findings: true,
    };
    let document = Document::parse(Text::new(text), &options);
    match document.complaints.first().filter(|_| document.findings.is_empty()) {
        Some(complaint) => {
            Err(ImportError::Refused(format!("cannot be read: {}", complaint.message)))
        }
        None => Ok(document),
    }
}

/// A finding that cites no lines of this code is placed by the code that it quotes. What a sentence names
/// and the code lacks is no claim for `context`.
fn place_by_quotes(ws: &Workspace, finding: &Finding, record: &mut Record) {
    const MOST_PLACES: usize = 8;
    if !record.text_has_places || !ws.listing().has_source() {
        return;
    }
    record.places.retain(|place| {
        place.located.as_ref().is_some_and(|it| it.lines == it.valid_lines())
            || place.url.is_some() && place.file.is_none()
    });
    let cites_lines = ws.cited_lines(finding).any(|(_, located)| located.valid_lines().is_some());
    let mut quoted: Vec<CitedPlace> = Vec::new();
    for quotation in findings_evidence::quotations(ws, finding).iter().filter(|_| !cites_lines) {
        let source = &quotation.source;
        let place = CitedPlace::new(&source.file.name, source.lines);
        if quoted.len() < MOST_PLACES && !quoted.iter().any(|it| it.is_same(&place)) {
            quoted.push(CitedPlace { located: Some(source.clone()), ..place });
        }
    }
    if !quoted.is_empty() {
        record.places = quoted;
    }
}

/// A link's lines are those of its commit. One commit goes into `commit`, and links to any other
/// stay links.
fn keep_commits(ws: &Workspace, record: &mut Record) {
    let commit_of = |url: &str| Some(Citation::parse(url)?.link?.commit()?.to_owned());
    let ours = record.places.iter().filter(|place| place.located.is_some());
    let first = ours.filter_map(|place| commit_of(place.url.as_ref()?)).next();
    let pinned = record.field(key::COMMIT).or(ws.settings().commit.clone());
    let Some(pin) = pinned.clone().or(first) else { return };
    if pinned.is_none() {
        record.set(key::COMMIT, &pin);
    }
    for place in &mut record.places {
        let is_other = |commit: String| !commit.starts_with(&pin) && !pin.starts_with(&commit);
        if let Some(url) = place.url.as_ref().filter(|url| commit_of(url).is_some_and(is_other)) {
            place.text.clone_from(url);
        }
    }
}
