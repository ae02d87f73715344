//! What a finding's document says of it, and the score that follows from that.

use findings_syntax::Severity;
use findings_text::Spanned;

use crate::entry::read_score;
use crate::{Confidence, DIMENSIONS, DocumentKind, ReviewEntry, Sheet, Status, severity};

/// Whatever the document leaves out or misspells is `None`.
#[derive(Clone, Debug, PartialEq)]
pub struct Grade {
    pub kind: DocumentKind,
    pub claimed: Option<Severity>,
    pub assessed: Option<Severity>,
    /// In the order of [`DIMENSIONS`].
    pub marks: Option<[f64; 3]>,
    pub stated_score: Option<f64>,
    pub validity_confidence: Option<Confidence>,
    pub severity_confidence: Option<Confidence>,
    pub duplicate_of: Option<String>,
}

impl Grade {
    pub fn read(kind: DocumentKind, sheet: &Sheet) -> Self {
        let (claimed, assessed) = Self::severities(sheet.value(kind.severity_field()));
        let marks =
            DIMENSIONS.map(|dimension| Self::mark(&Self::mark_cell(sheet, dimension)?.value));
        Self {
            kind,
            claimed: severity(claimed),
            assessed: severity(assessed.unwrap_or(claimed)).filter(|_| kind == DocumentKind::Issue),
            marks: marks
                .into_iter()
                .collect::<Option<Vec<_>>>()
                .and_then(|marks| marks.try_into().ok()),
            stated_score: read_score(sheet.value("Finding Score")),
            validity_confidence: Confidence::parse(sheet.value("Validity Confidence")),
            severity_confidence: Confidence::parse(sheet.value("Severity Confidence")),
            duplicate_of: sheet
                .value("Duplicate Of")
                .split_whitespace()
                .next()
                .map(|id| id.trim_end_matches(':').to_owned()),
        }
    }

    /// The two words of `High → Assessed: Medium`.
    pub fn severities(value: &str) -> (&str, Option<&str>) {
        match value.split_once('→').or_else(|| value.split_once("->")) {
            Some((claimed, rest)) => (claimed.trim(), rest.rsplit(':').next().map(str::trim)),
            None => (value.trim(), None),
        }
    }

    /// The cell that holds the mark for `dimension`.
    pub fn mark_cell<'a>(sheet: &'a Sheet, dimension: &str) -> Option<&'a Spanned> {
        sheet.rows.iter().find(|row| row.cell(0).eq_ignore_ascii_case(dimension))?.cells.get(1)
    }

    /// `2` or `2/3`.
    pub fn mark(cell: &str) -> Option<f64> {
        read_score(cell.trim_matches('*')).filter(|mark| *mark <= 3.0)
    }

    pub fn status(&self) -> Status {
        // A lower severity sorts later.
        let is_overstated =
            self.claimed.zip(self.assessed).is_some_and(|(claimed, assessed)| assessed > claimed);
        if is_overstated { Status::Overstated } else { self.kind.status() }
    }

    /// The score by the marks, not rounded.
    pub fn score(&self) -> Option<f64> {
        match self.kind {
            DocumentKind::Issue => self.score_for(self.claimed, Some(self.assessed?)),
            DocumentKind::Dispute | DocumentKind::Duplicate => Some(0.0),
        }
    }

    /// One point for being real, one for the right severity, and the mean of the marks.
    pub(crate) fn score_for(
        &self,
        claimed: Option<Severity>,
        assessed: Option<Severity>,
    ) -> Option<f64> {
        Some(
            1.0 + f64::from(claimed.is_some() && claimed == assessed)
                + self.marks?.iter().sum::<f64>() / 3.0,
        )
    }

    /// The first thing in which `entry` says otherwise, in the entry's words.
    pub fn disagreement(&self, entry: &ReviewEntry) -> Option<String> {
        let differ = |ours: Option<Severity>, theirs: Option<Severity>| {
            ours.zip(theirs).filter(|(a, b)| a != b).map(|(_, theirs)| theirs)
        };
        if self.kind != entry.status.kind() {
            Some(format!("the status {}", entry.status.name()))
        } else if let Some(claimed) = differ(self.claimed, entry.claimed) {
            Some(format!("the auditor's severity {claimed}"))
        } else if let Some(assessed) = differ(self.assessed, entry.assessed) {
            Some(format!("the assessed severity {assessed}"))
        } else if let Some((_, id)) =
            self.duplicate_of.as_ref().zip(entry.duplicate_of.as_ref()).filter(|(a, b)| a != b)
        {
            Some(format!("a duplicate of {id}"))
        } else {
            self.score()
                .filter(|score| !Self::rounds_to(*score, entry.score))
                .map(|_| format!("the score {}", score_text(entry.score)))
        }
    }

    /// The format does not say how to round, so one decimal is as good as two.
    pub fn rounds_to(score: f64, stated: f64) -> bool {
        (score - stated).abs() < 0.051
    }
}

/// `4.33`, `3`.
pub fn score_text(score: f64) -> String {
    format!("{score:.2}").trim_end_matches('0').trim_end_matches('.').to_owned()
}
