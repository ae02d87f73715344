//! The one line of a `RESULT`, which `STATE.md` repeats.

use std::fmt;

use findings_syntax::Severity;
use findings_text::Spanned;
use serde::Serialize;

use crate::sheet::cell;
use crate::{Confidence, Row, Status, is_blank, score_text, severity};

const FIELDS: usize = 8;
const PENDING: &str = "IN_PROGRESS";

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ReviewEntry {
    #[serde(skip)]
    pub id: String,
    pub status: Status,
    pub claimed: Option<Severity>,
    pub assessed: Option<Severity>,
    pub score: f64,
    pub validity_confidence: Option<Confidence>,
    pub severity_confidence: Option<Confidence>,
    pub summary: String,
    pub duplicate_of: Option<String>,
    /// The `VALIDATION:` fields, whole.
    pub notes: Vec<String>,
    /// The files that `STATE.md` says are missing.
    #[serde(skip)]
    pub missing: Vec<String>,
}

/// A line under Processed Findings.
#[derive(Clone, Debug, PartialEq)]
pub enum StateLine {
    Pending,
    Done(ReviewEntry),
    /// What is wrong with it, and where.
    Unreadable(Spanned),
}

impl StateLine {
    pub fn read(row: &Row) -> Self {
        if row.cell(1).eq_ignore_ascii_case(PENDING) {
            Self::Pending
        } else {
            ReviewEntry::read(row).map_or_else(Self::Unreadable, Self::Done)
        }
    }

    pub(crate) fn pending(id: &str) -> String {
        format!("{id}|{PENDING}|||||||dispatched")
    }
}

impl ReviewEntry {
    pub fn read(row: &Row) -> Result<Self, Spanned> {
        if row.cells.len() < FIELDS {
            return Err(Spanned::new(
                format!("expected {FIELDS} fields parted by `|`, found {}", row.cells.len()),
                row.line,
            ));
        }
        let statuses = "Confirmed, Confirmed (overstated), Disputed or Duplicate";
        let severities = "Critical, High, Medium, Low or Informational";
        let status =
            optional(row, 1, Status::parse, statuses)?.ok_or_else(|| wrong(row, 1, statuses))?;
        let is_real = matches!(status, Status::Confirmed | Status::Overstated);
        let score = optional(row, 4, read_score, "a score from 0 to 5")?;
        let mut entry = Self {
            id: row.cell(0).to_owned(),
            status,
            claimed: optional(row, 2, severity, severities)?,
            // The format leaves open what a dispute or a duplicate says here.
            assessed: if is_real {
                optional(row, 3, severity, severities)?
            } else {
                severity(row.cell(3))
            },
            score: score
                .or((!is_real).then_some(0.0))
                .ok_or_else(|| wrong(row, 4, "a score from 1 to 5"))?,
            validity_confidence: optional(row, 5, Confidence::parse, "High, Medium or Low")?,
            severity_confidence: optional(row, 6, Confidence::parse, "High, Medium or Low")?,
            summary: String::new(),
            duplicate_of: None,
            notes: Vec::new(),
            missing: Vec::new(),
        };
        // Trailing fields come in any order. All else is the summary, with a `|` that nobody escaped.
        let mut summary = vec![row.cells[FIELDS - 1].value.as_str()];
        for field in row.cells[FIELDS..].iter().map(|cell| cell.value.as_str()) {
            if let Some(id) = field.strip_prefix("dup:") {
                entry.duplicate_of = Some(id.trim().to_owned());
            } else if let Some(file) = field.strip_prefix("MISSING:") {
                entry.missing.push(file.trim().to_owned());
            } else if field.starts_with("VALIDATION:") {
                entry.notes.push(field.to_owned());
            } else {
                summary.push(field);
            }
        }
        entry.summary = summary.join("|");
        Ok(entry)
    }
}

/// `4.33` or `4.33/5`.
pub(crate) fn read_score(text: &str) -> Option<f64> {
    text.split('/').next()?.trim().parse().ok().filter(|score| (0.0..=5.0).contains(score))
}

fn optional<T>(
    row: &Row,
    index: usize,
    parse: fn(&str) -> Option<T>,
    expected: &str,
) -> Result<Option<T>, Spanned> {
    let text = row.cell(index);
    if is_blank(text) {
        Ok(None)
    } else {
        parse(text).map(Some).ok_or_else(|| wrong(row, index, expected))
    }
}

fn wrong(row: &Row, index: usize, expected: &str) -> Spanned {
    Spanned::new(format!("expected {expected}, found `{}`", row.cell(index)), row.cells[index].span)
}

/// `value`, or the format's word for none.
pub(crate) fn or_blank(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "N/A".to_owned(), |value| value.to_string())
}

impl fmt::Display for ReviewEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [claimed, assessed] = [self.claimed, self.assessed].map(or_blank);
        let [validity, severity] =
            [self.validity_confidence, self.severity_confidence].map(or_blank);
        let (id, status, score) = (&self.id, self.status.name(), score_text(self.score));
        write!(
            f,
            "{id}|{status}|{claimed}|{assessed}|{score}|{validity}|{severity}|{}",
            cell(&self.summary)
        )?;
        self.duplicate_of.iter().try_for_each(|id| write!(f, "|dup:{id}"))?;
        self.notes.iter().try_for_each(|note| write!(f, "|{}", cell(note)))?;
        self.missing.iter().try_for_each(|file| write!(f, "|MISSING:{file}"))
    }
}
