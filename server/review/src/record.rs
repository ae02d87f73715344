//! Turns a reviewer's judgement into the finding's document and its result.
//!
//! A document that the reviewer has written is kept: what is given is set in it, and what is not
//! given is read from it.

use findings_poc::{Framework, last_run_of};
use findings_syntax::Severity;
use findings_text::markdown::{self, Setting};
use findings_text::{Edit, Text, one_line, paths};
use findings_workspace::{ReadError, Workspace};

use crate::entry::or_blank;
use crate::sheet::{cell, table_head, table_row};
use crate::{
    Confidence, DIMENSIONS, DocumentKind, Grade, Item, Review, ReviewEntry, Sheet, Status,
    poc_file, score_text,
};

#[derive(Clone, Debug, Default)]
pub struct Judgement {
    pub status: Option<Status>,
    pub claimed: Option<Severity>,
    pub assessed: Option<Severity>,
    pub marks: Option<[u8; 3]>,
    pub validity_confidence: Option<Confidence>,
    pub severity_confidence: Option<Confidence>,
    pub duplicate_of: Option<String>,
    pub summary: Option<String>,
    /// Headings, with the text to add under each.
    pub sections: Vec<(String, String)>,
    /// It comes from an editor, where all is written in the document and there are no flags.
    pub is_from_an_editor: bool,
}

#[derive(Clone, Debug)]
pub struct Recorded {
    /// The whole text of the document.
    pub document: Text,
    pub entry: ReviewEntry,
}

impl Review {
    /// What to write for `item`; else what is lacking, and the remedy.
    pub fn record(
        &self,
        ws: &Workspace,
        item: &Item,
        judgement: &Judgement,
    ) -> Result<Recorded, String> {
        let id = &item.listed.id;
        let kind = match (judgement.status, item.documents.as_slice()) {
            _ if !item.has_folder() => {
                return Err(format!("`{id}` cannot name a folder; change the id in STATE.md"));
            }
            (Some(status), _) => status.kind(),
            (None, [only]) => only.kind,
            (None, _) => {
                return Err(format!(
                    "say what {id} is: confirmed, overstated, disputed or duplicate"
                ));
            }
        };
        let name = self.name_in(id, kind.layout().file_name);
        let text = match ws.file(&name) {
            Ok(file) => file.text.clone(),
            Err(ReadError::NotFound) => Text::new(self.skeleton(item, kind)),
            Err(error) => return Err(format!("{name} {error}")),
        };
        let sheet = self.fill(ws, item, kind, Sheet::parse(&text), judgement)?;
        let grade = Grade::read(kind, &sheet);
        let entry = self.entry(item, &grade, judgement)?;
        let score = format!("{}/5", score_text(entry.score));
        let sheet = match sheet.field("Finding Score") {
            None if kind == DocumentKind::Issue => sheet.edited(&[sheet.append(
                "Quality Assessment",
                "\n\n",
                &format!("**Finding Score:** {score}"),
            )]),
            _ => sheet.edited(&[sheet.set_field("Finding Score", &score)]),
        };
        Ok(Recorded { document: sheet.text, entry })
    }

    /// A new document for `item`, with all that is known before it is judged.
    pub fn skeleton(&self, item: &Item, kind: DocumentKind) -> String {
        let (layout, listed) = (kind.layout(), &item.listed);
        let title = if listed.title.is_empty() { &listed.id } else { &listed.title };
        let mut text =
            format!("{}{}\n\n", layout.title, markdown::escape(&one_line(title), Setting::Prose));
        for field in layout.fields {
            let value = match *field {
                "Source" => format!("{}, Finding {}", self.report_name(), listed.id),
                "Severity" | "Claimed Severity" => {
                    or_blank(listed.severity.or(item.entry().and_then(|entry| entry.claimed)))
                }
                "Status" => kind.status().name().to_owned(),
                "Finding Score" => "0/5".to_owned(),
                _ => String::new(),
            };
            text += format!("**{field}:** {value}").trim_end();
            text += "\n";
        }
        for (heading, _) in layout.sections {
            let usual = poc_file(self.state.framework().unwrap_or(Framework::Foundry));
            let body = match *heading {
                "Quality Assessment" => {
                    format!("**Finding Score:**\n\n{}", marks_table(&DIMENSIONS))
                }
                "Proof of Concept" => format!(
                    "`{}`, beside this file.",
                    item.poc.as_deref().map_or(usual, paths::file_name)
                ),
                "Affected Code" => affected(item),
                _ => String::new(),
            };
            text += format!("\n## {heading}\n\n{body}").trim_end();
            text += "\n";
        }
        text
    }

    fn fill(
        &self,
        ws: &Workspace,
        item: &Item,
        kind: DocumentKind,
        mut sheet: Sheet,
        judgement: &Judgement,
    ) -> Result<Sheet, String> {
        let layout = kind.layout();
        for (field, value) in self.fields(item, &Grade::read(kind, &sheet), judgement)? {
            if layout.fields.contains(&field) {
                sheet = sheet.edited(&[sheet.set_field(field, &value)]);
            }
        }
        if let Some(marks) = judgement.marks
            && kind == DocumentKind::Issue
        {
            sheet = with_marks(sheet, marks);
        }
        for (given, text) in &judgement.sections {
            let headings = || layout.sections.iter().map(|(heading, _)| *heading);
            let heading = headings().find(|heading| heading.eq_ignore_ascii_case(given.trim()));
            let heading = heading.ok_or_else(|| {
                format!(
                    "{} has no section `{given}`; it has {}",
                    layout.file_name,
                    headings().collect::<Vec<_>>().join(", ")
                )
            })?;
            if !sheet.body(heading).replace('\r', "").contains(text.trim()) {
                sheet = sheet.edited(&[sheet.append(heading, "\n\n", text.trim())]);
            }
        }
        let evidence = if kind == DocumentKind::Issue { "Verification" } else { "Evidence" };
        for (heading, text) in
            [(layout.sections[0].0, judgement.summary.clone()), (evidence, test_output(ws, item))]
        {
            if let Some(text) = text
                && sheet.section(heading).is_some()
                && sheet.body(heading).is_empty()
            {
                sheet = sheet.edited(&[sheet.append(heading, "", text.trim())]);
            }
        }
        Ok(sheet)
    }

    /// The fields that `judgement` changes in a document that says `old`.
    fn fields(
        &self,
        item: &Item,
        old: &Grade,
        judgement: &Judgement,
    ) -> Result<Vec<(&'static str, String)>, String> {
        let mut fields = Vec::new();
        if judgement.claimed.is_some() || judgement.assessed.is_some() {
            let claimed = judgement.claimed.or(old.claimed);
            let assessed =
                judgement.assessed.or(old.assessed.filter(|_| old.assessed != old.claimed));
            let change = assessed
                .filter(|_| old.kind == DocumentKind::Issue && assessed != claimed)
                .map(|level| format!(" → Assessed: {level}"));
            fields
                .push((old.kind.severity_field(), or_blank(claimed) + &change.unwrap_or_default()));
        }
        let of_severity = judgement
            .severity_confidence
            .or(judgement.validity_confidence.filter(|_| old.severity_confidence.is_none()));
        fields.extend(
            judgement.validity_confidence.map(|level| ("Validity Confidence", level.to_string())),
        );
        fields.extend(of_severity.map(|level| ("Severity Confidence", level.to_string())));
        if let Some(id) = &judgement.duplicate_of {
            let original = &self.items[self.position(id)?].listed;
            if old.kind != DocumentKind::Duplicate {
                return Err(format!(
                    "only a duplicate has an original; record {} as `duplicate`, or leave out --of",
                    item.listed.id
                ));
            }
            fields.push(("Duplicate Of", format!("{} - {}", original.id, cell(&original.title))));
        }
        Ok(fields)
    }

    fn entry(
        &self,
        item: &Item,
        grade: &Grade,
        judgement: &Judgement,
    ) -> Result<ReviewEntry, String> {
        let (id, kind) = (&item.listed.id, grade.kind);
        let lacks = |what: &str, flag: &str| {
            let or = if judgement.is_from_an_editor {
                String::new()
            } else {
                format!("pass {flag}, or ")
            };
            format!("{id} has no {what}; {or}write it in {}", kind.layout().file_name)
        };
        if kind == DocumentKind::Issue && grade.assessed.is_none() {
            return Err(lacks("assessed severity", "--severity"));
        } else if judgement.status == Some(Status::Overstated)
            && grade.status() != Status::Overstated
        {
            return Err(format!(
                "{id} is overstated only if it is below the auditor's {}; pass a lower --severity",
                or_blank(grade.claimed)
            ));
        } else if kind != DocumentKind::Duplicate && grade.validity_confidence.is_none() {
            return Err(lacks("validity confidence", "--confidence"));
        }
        let mut entry = ReviewEntry {
            id: id.clone(),
            status: grade.status(),
            claimed: grade.claimed.or(item.listed.severity),
            assessed: grade.assessed,
            score: grade.score().ok_or_else(|| lacks("three marks from 0 to 3", "--marks"))?,
            validity_confidence: grade.validity_confidence.or(judgement.validity_confidence),
            severity_confidence: grade.severity_confidence,
            summary: judgement
                .summary
                .clone()
                .or_else(|| {
                    Some(item.entry().filter(|old| old.status.kind() == kind)?.summary.clone())
                })
                .unwrap_or_else(|| item.listed.title.clone()),
            duplicate_of: None,
            notes: Vec::new(),
            missing: Vec::new(),
        };
        if kind == DocumentKind::Duplicate {
            let original = &self.items[self
                .position(grade.duplicate_of.as_ref().ok_or_else(|| lacks("original", "--of"))?)?];
            let name = &original.listed.id;
            match original.entry() {
                _ if name == id => {
                    return Err(format!(
                        "{id} cannot be a duplicate of itself; name another finding"
                    ));
                }
                Some(ReviewEntry { duplicate_of: Some(first), .. }) => {
                    return Err(format!(
                        "{name} is itself a duplicate of {first}; name an original"
                    ));
                }
                Some(_) => {}
                None => entry.notes.push("VALIDATION: WARN:dup-ref-unprocessed".to_owned()),
            }
            entry.duplicate_of = Some(name.clone());
        }
        Ok(entry)
    }
}

fn marks_table(dimensions: &[&str]) -> String {
    let rows = dimensions.iter().map(|dimension| table_row([dimension, "", ""]));
    [table_head(&["Dimension", "Score", "Notes"])]
        .into_iter()
        .chain(rows)
        .collect::<Vec<_>>()
        .join("\n")
}

fn with_marks(mut sheet: Sheet, marks: [u8; 3]) -> Sheet {
    let absent: Vec<&str> = DIMENSIONS
        .into_iter()
        .filter(|dimension| Grade::mark_cell(&sheet, dimension).is_none())
        .collect();
    if !absent.is_empty() {
        sheet = sheet.edited(&[sheet.append("Quality Assessment", "\n\n", &marks_table(&absent))]);
    }
    let edits = DIMENSIONS.iter().zip(marks).filter_map(|(dimension, mark)| {
        let span = Grade::mark_cell(&sheet, dimension)?.span;
        // An empty cell's span is at its start, before both of its spaces.
        let is_padded = span.is_empty() && sheet.text[span.start..].starts_with("  ");
        Some(Edit::replace(span.shifted(isize::from(is_padded)), mark.to_string()))
    });
    sheet.edited(&edits.collect::<Vec<_>>())
}

/// A file is named alone only if no lines of it are.
fn affected(item: &Item) -> String {
    let places = &item.listed.places;
    let with_lines: rustc_hash::FxHashSet<&str> =
        places.iter().filter_map(|place| Some(place.split_once(':')?.0)).collect();
    let bullets = places.iter().filter(|place| !with_lines.contains(place.as_str()));
    bullets.map(|place| format!("- `{place}` - cited by the auditor\n")).collect()
}

/// The tests of the PoC's last run, while that still holds.
fn test_output(ws: &Workspace, item: &Item) -> Option<String> {
    let last = last_run_of(ws, &item.runnable()?, || item.listed.cited());
    let run = last.run.filter(|run| last.stale.is_none() && !run.verdict.tests.is_empty())?;
    let lines: String = run.verdict.tests.iter().map(|test| format!("{test}\n")).collect();
    Some(format!("```text\n{lines}```"))
}
