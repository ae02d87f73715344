//! Scores for people to read: in brief, and as the validation report.

mod sections;
mod summary;
mod validation;

use findings_syntax::{Finding, Severity};
use findings_text::page::{Button, Destination};
use findings_text::{CommandId, listed, plural};
use findings_workspace::{CriteriaError, Filed, FindingFile, Workspace};

pub use self::summary::summary;
pub use self::validation::{REPORT_FILE, validation_report};
use crate::{Score, Verdict, score};

/// A finding with its score.
pub struct Scored<'a> {
    pub file: &'a FindingFile,
    pub finding: &'a Finding,
    pub score: Score,
}

impl Scored<'_> {
    /// A button that runs `command` on this finding.
    fn button(&self, label: &str, command: CommandId) -> Button {
        Button::new(label, command)
            .with("file", Destination::new(&self.file.path, self.finding.line()).to_string())
    }
}

/// Scores `findings` on all cores.
pub fn score_all<'a>(
    ws: &Workspace,
    findings: &[Filed<'a>],
) -> Result<Vec<Scored<'a>>, CriteriaError> {
    let scored = ws.par_map(findings, |ws, &(file, finding)| {
        Ok(Scored { file, finding, score: score(ws, file, finding)? })
    });
    scored.into_iter().collect()
}

/// "3 findings analyzed: 2 ready, 1 needs work, 0 not ready."
pub fn tally(scored: &[&Scored]) -> String {
    let count = |verdict| {
        format!("{} {verdict}", scored.iter().filter(|it| it.score.verdict == verdict).count())
    };
    format!("{} analyzed: {}.", plural(scored.len(), "finding"), listed(Verdict::ALL.map(count)))
}

/// The severity that the text supports, as a word.
pub fn prediction(score: &Score) -> &'static str {
    if score.severity.is_invalid { "none" } else { Severity::name_of(score.severity.supported) }
}

fn minus(points: u32) -> String {
    if points == 0 { "0".into() } else { format!("-{points}") }
}
