//! Where a review stands, for people and for programs.

use findings_poc::PocOutcome;
use findings_text::Page;
use findings_workspace::Workspace;
use serde::Serialize;

use crate::{IndexEntry, Item, Progress, Review, ReviewEntry, score_text};

#[derive(Serialize)]
pub struct ReviewStatus<'a> {
    total: usize,
    processed: usize,
    in_progress: usize,
    remaining: usize,
    findings: Vec<ItemStatus<'a>>,
    /// Missing files first.
    pub problems: Vec<String>,
}

#[derive(Serialize)]
pub struct ItemStatus<'a> {
    #[serde(flatten)]
    listed: &'a IndexEntry,
    state: &'static str,
    result: Option<&'a ReviewEntry>,
    missing: &'a [String],
    /// How its PoC last ran; `not_inspected` if that is stale.
    poc: Option<PocOutcome>,
    /// Why it failed, or could not be run.
    poc_reason: Option<String>,
}

impl<'a> ReviewStatus<'a> {
    pub fn new(ws: &Workspace, review: &'a Review) -> Self {
        let findings: Vec<ItemStatus> =
            review.items.iter().map(|item| ItemStatus::new(ws, item)).collect();
        let count = |state| findings.iter().filter(|row| row.state == state).count();
        let lacking = findings.iter().filter(|row| !row.missing.is_empty());
        let lacking =
            lacking.map(|row| format!("{} lacks {}", row.listed.id, row.missing.join(" and ")));
        let failing = findings
            .iter()
            .filter(|row| row.result.is_some() && row.poc == Some(PocOutcome::ExecutedFail));
        let failing = failing.map(|row| {
            let why = row.poc_reason.as_ref().map(|why| format!(" ({why})")).unwrap_or_default();
            format!("{} has a PoC that failed{why}; mend the test, or the outcome", row.listed.id)
        });
        let problems = lacking.chain(review.problems()).chain(failing).collect();
        Self {
            total: findings.len(),
            processed: count("processed"),
            in_progress: count("in_progress"),
            remaining: count("remaining"),
            problems,
            findings,
        }
    }

    pub fn counts(&self) -> String {
        format!(
            "{} of {} processed, {} in progress, {} remaining",
            self.processed, self.total, self.in_progress, self.remaining
        )
    }

    pub fn page(&self, report_name: &str) -> Page {
        let title = format!("Review of {report_name}");
        let mut page = Page::new(&title);
        page.heading(1, title);
        page.table(
            ["ID", "Status", "Severity", "Score", "PoC", "Title"],
            self.findings.iter().map(ItemStatus::cells),
        );
        page.titled_list("Errors", &self.problems);
        page.paragraph(format!("{}.", self.counts()));
        page
    }
}

impl<'a> ItemStatus<'a> {
    pub fn new(ws: &Workspace, item: &'a Item) -> Self {
        let state = match item.entry() {
            Some(_) => "processed",
            None if item.is_pending() => "in_progress",
            None if item.progress == Progress::Remaining => "remaining",
            None => "unreadable",
        };
        let last =
            item.runnable().map(|poc| findings_poc::last_run_of(ws, &poc, || item.listed.cited()));
        let (poc, poc_reason) = (
            last.as_ref().map(|it| it.current()),
            last.and_then(|it| it.reason.filter(|_| it.stale.is_none())),
        );
        Self {
            listed: &item.listed,
            state,
            result: item.entry(),
            missing: item.missing(),
            poc,
            poc_reason,
        }
    }

    fn cells(&self) -> [String; 6] {
        let claimed = self.result.and_then(|entry| entry.claimed).or(self.listed.severity);
        let assessed = self
            .result
            .and_then(|entry| entry.assessed)
            .filter(|assessed| Some(*assessed) != claimed);
        let severities: Vec<_> =
            [claimed, assessed].into_iter().flatten().map(|severity| severity.name()).collect();
        [
            self.listed.id.clone(),
            self.result.map_or(self.state, |entry| entry.status.name()).replace('_', " "),
            severities.join(" → "),
            self.result.map(|entry| format!("{}/5", score_text(entry.score))).unwrap_or_default(),
            self.poc.map(|outcome| outcome.words().to_owned()).unwrap_or_default(),
            self.listed.title.clone(),
        ]
    }
}

/// What a reviewer needs to take `item` on: a line that names it, and its details.
pub fn briefing(review: &Review, item: &Item) -> (String, Vec<String>) {
    let listed = &item.listed;
    let severity = listed.severity.map(|severity| format!(" [{severity}]")).unwrap_or_default();
    let mut lines = Vec::new();
    lines.extend(
        listed
            .report_lines
            .iter()
            .map(|span| format!("report: {}:{span}", review.state.sheet.value("Report"))),
    );
    lines.extend(
        Some(listed.files().join(", "))
            .filter(|files| !files.is_empty())
            .map(|files| format!("files: {files}")),
    );
    lines.extend(listed.validity.iter().map(|label| format!("the auditor's label: {label}")));
    for other in listed.similar.iter().flatten().filter_map(|similar| review.item(&similar.id)) {
        let status = other.entry().map_or("not reviewed yet", |entry| entry.status.name());
        lines.push(format!("may duplicate {} ({status}): {}", other.listed.id, other.listed.title));
    }
    (format!("{}{severity} {}", listed.id, listed.title), lines)
}
