//! What `findings poc` shows.

use findings_poc::fix::{FixVerdict, Judgement};
use findings_poc::{LastRun, PocOutcome, Shell, Test, Verdict};
use findings_syntax::key;
use findings_text::page::{Inline, code, line_break};
use findings_text::{Page, capitalized, inline, shortened};
use findings_workspace::short_commit;
use serde::Serialize;

use super::running::Attempt;

/// How much of the framework's output is shown when it ran no test.
const LINES_SHOWN: usize = 30;
const LONGEST_LINE: usize = 200;

#[derive(Serialize)]
pub(super) struct Row {
    path: String,
    line: usize,
    /// The PoC, from the root. For one in the finding's text, the test file that it was put into.
    file: Option<String>,
    #[serde(flatten)]
    pub verdict: Verdict,
    date: Option<String>,
    stale: bool,
    command: Option<String>,
    /// What it ran on, if not on the working copy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    #[serde(flatten)]
    pub proof: Option<Proof>,
    /// What to call the PoC, if there is one.
    #[serde(skip)]
    label: Option<String>,
    /// Its finding is fixed, and it fails.
    #[serde(skip)]
    pub is_stopped: bool,
    /// What is shown instead of the reason: the framework's own output, or when it last ran.
    #[serde(skip)]
    details: Vec<String>,
}

/// How it went with the recommended fix, or at a commit that is held against the audited one.
#[derive(Serialize)]
pub(super) struct Proof {
    pub with_fix: PocOutcome,
    #[serde(flatten)]
    pub judged: Judgement,
    pub tests_with_fix: Vec<Test>,
    /// The fix as it was applied.
    pub diff: Option<String>,
    /// The project's tests that the fix breaks, if they were compared.
    pub broken_tests: Option<Vec<Test>>,
    /// Why they could not be.
    pub tests_error: Option<String>,
}

impl Proof {
    pub(super) const fn new(with_fix: PocOutcome, judged: Judgement) -> Self {
        Self {
            with_fix,
            judged,
            tests_with_fix: Vec::new(),
            diff: None,
            broken_tests: None,
            tests_error: None,
        }
    }

    fn sentence(&self) -> String {
        let mut sentences = vec![self.judged.sentence()];
        if self.judged.verdict == FixVerdict::Unproven && !self.judged.still_passing.is_empty() {
            sentences
                .push("If what passes is a control and no exploit, record it as one".to_owned());
        }
        if self.broken_tests.as_ref().is_some_and(Vec::is_empty) {
            sentences.push("It breaks none of the project's tests".to_owned());
        }
        sentences.extend(
            self.tests_error
                .iter()
                .map(|why| format!("The project's tests could not be compared: {why}")),
        );
        sentences.join(". ")
    }
}

impl Row {
    pub(super) const fn new(path: String, line: usize, verdict: Verdict) -> Self {
        let details = Vec::new();
        Self {
            path,
            line,
            file: None,
            verdict,
            date: None,
            stale: false,
            command: None,
            commit: None,
            proof: None,
            label: None,
            is_stopped: false,
            details,
        }
    }

    pub(super) fn attempted(path: String, line: usize, label: &str, attempt: Attempt) -> Self {
        let Attempt { run, file, command, output } = attempt;
        let mut details = Vec::new();
        if run.verdict.tests.is_empty() {
            let lines = output.lines().filter(|line| !line.trim().is_empty()).take(LINES_SHOWN);
            details.extend(lines.map(|line| format!("| {}", shortened(line, LONGEST_LINE))));
        }
        let (date, label) = (Some(run.date), Some(label.to_owned()));
        Self { file, date, command, label, details, ..Self::new(path, line, run.verdict) }
    }

    pub(super) fn last(
        path: String,
        line: usize,
        poc: Option<&findings_poc::Poc>,
        last: LastRun,
    ) -> Self {
        let details = last.date.iter().map(|_| last.to_string()).collect();
        Self {
            file: poc.filter(|it| it.pasted.is_none()).map(|it| it.name.clone()),
            label: poc.map(|it| it.label().to_owned()),
            date: last.date.map(|date| date.to_string()),
            stale: last.stale.is_some(),
            details,
            ..Self::new(path, line, Verdict::only(last.outcome, last.reason))
        }
    }

    /// "The fix stops the exploit: test_drain(): not the owner"
    pub(super) fn conclusion(&self) -> Option<String> {
        let stopped =
            self.is_stopped.then(|| "it fails, as it should once the finding is fixed".to_owned());
        let proven = self.proof.as_ref().map(Proof::sentence);
        proven.or(stopped)
    }

    /// Whether the PoC failed where it should pass, or a test spoke against the fix.
    pub(super) fn is_bad_news(&self) -> bool {
        (self.verdict.outcome == PocOutcome::ExecutedFail && !self.is_stopped)
            || self.proof.as_ref().is_some_and(|proof| proof.judged.is_against())
    }

    /// Why the question that was asked has no answer.
    pub(super) fn why_untried(&self) -> Option<String> {
        let is_open = |proof: &&Proof| {
            proof.judged.verdict != FixVerdict::StopsTheExploit || proof.tests_error.is_some()
        };
        match &self.verdict.reason {
            Some(why) if self.verdict.outcome == PocOutcome::NotRunnable => {
                Some(format!("the PoC could not be run: {why}"))
            }
            _ => self.proof.as_ref().filter(is_open).map(Proof::sentence),
        }
    }

    fn at(&self) -> String {
        self.commit.as_ref().map(|it| format!(" at {}", short_commit(it))).unwrap_or_default()
    }
}

fn after_colon(reason: Option<&String>) -> String {
    reason.map(|reason| format!(": {reason}")).unwrap_or_default()
}

pub(super) fn page(rows: &[Row]) -> Page {
    let mut page = Page::new("PoC");
    for row in rows {
        let Verdict { outcome, reason, tests, logs } = &row.verdict;
        let file = row.file.as_ref().map(|file| inline![" (", code(file), ")"]);
        let place = code(format!("{}:{}", row.path, row.line));
        let mut lines = vec![inline![
            place,
            format!(": {outcome}{}", row.at()),
            row.stale.then_some(", stale"),
            file
        ]];
        let mut details: Vec<String> =
            tests.iter().map(ToString::to_string).chain(row.details.clone()).collect();
        if details.is_empty() {
            details.extend(reason.clone());
        }
        details.extend(logs.iter().map(|line| format!("| {line}")));
        if *outcome != PocOutcome::ExecutedPass && !row.is_stopped {
            details.extend(row.command.iter().map(|command| format!("by hand: {command}")));
        }
        lines.extend(details.iter().map(|detail| inline!["  ", detail]));
        page.paragraph(Inline::join(lines, line_break()));
        row.proof
            .iter()
            .filter_map(|it| it.diff.as_ref())
            .for_each(|diff| page.code_block("diff", diff));
        row.conclusion().iter().for_each(|it| page.paragraph(capitalized(it)));
        if let Some(Proof { judged, broken_tests, .. }) = &row.proof {
            let offered =
                judged.still_passing.iter().filter(|_| judged.verdict == FixVerdict::Unproven);
            let record = |test: &String| {
                let place = format!("{}:{}", row.path, row.line);
                let words = [&place, key::POC_CONTROLS, test.trim_end_matches("()")];
                code(format!("findings set {}", words.map(|it| Shell::USUAL.word(it)).join(" ")))
            };
            let broken = broken_tests.iter().flatten().map(|test| Inline::from(test.to_string()));
            let lines =
                Vec::from_iter(offered.map(record).chain(broken).map(|line| inline!["  ", line]));
            if !lines.is_empty() {
                page.paragraph(Inline::join(lines, line_break()));
            }
        }
    }
    page
}

/// A line on each PoC, such as "Theft.t.sol passed"; `None` if there is none.
pub(super) fn message(rows: &[Row]) -> Option<String> {
    let line = |row: &Row| {
        let (name, outcome) = (row.label.as_ref()?, row.verdict.outcome.words());
        let (stale, reason) =
            (if row.stale { " (stale)" } else { "" }, after_colon(row.verdict.reason.as_ref()));
        let conclusion =
            row.conclusion().map(|it| format!(". {}", capitalized(&it))).unwrap_or_default();
        let logs = row
            .verdict
            .logs
            .first()
            .filter(|_| row.proof.is_none())
            .map_or("", |_| ". Hover on it for its logs");
        Some(format!("{name} {outcome}{}{stale}{reason}{conclusion}{logs}", row.at()))
    };
    Some(rows.iter().filter_map(line).collect::<Vec<_>>().join("\n"))
        .filter(|text| !text.is_empty())
}
