//! What a template is given, and what `findings report --format json` prints. Firms' templates
//! depend on these names.
//!
//! A `title` is one line of Markdown. A `text` is Markdown that runs and fetches nothing.

use std::collections::BTreeSet;

use findings_syntax::{Role, Severity, Status};
use findings_workspace::settings::Paper;
use serde::Serialize;

use crate::diagrams::Drawn;

#[derive(Debug, Serialize)]
pub struct Report {
    pub project: String,
    pub client: Option<String>,
    pub firm: Option<String>,
    pub auditors: Vec<String>,
    pub date: String,
    pub version: Option<String>,
    pub paper: Paper,
    /// What follows the contents, in order.
    pub parts: Vec<ReportPart>,
    pub summary: Option<String>,
    /// What the severities mean, as a `text`.
    pub definitions: String,
    /// They stand in the summary, as no part is set aside for them.
    pub summary_defines: bool,
    /// The severities that the chart shows, highest first.
    pub severities: Vec<Tally>,
    pub total: Tally,
    /// How many findings were filtered out, or lie beside those that were named.
    pub left_out: usize,
    pub scope: Scope,
    pub modules: Vec<Module>,
    /// The map as SVG, if there is any contract.
    pub drawing: Option<String>,
    pub findings: Vec<Entry>,
    pub conclusions: Option<String>,
    pub risks: Option<String>,
    pub disclaimer: Option<String>,
    pub confidence_threshold: u8,
    #[serde(skip)]
    pub diagrams: Drawn,
}

#[derive(Clone, Debug, Serialize)]
pub struct ReportPart {
    /// As in `report.sections`; for a built-in part, the name of its block in the templates.
    pub name: String,
    pub anchor: String,
    pub title: String,
    /// For one of the firm's own files.
    pub text: Option<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Tally {
    /// `None` for findings with no severity, and for the total.
    pub severity: Option<Severity>,
    pub count: usize,
    pub open: usize,
    pub acknowledged: usize,
    pub partially_fixed: usize,
    pub fixed: usize,
    pub disputed: usize,
    pub dismissed: usize,
}

#[derive(Debug, Serialize)]
pub struct Scope {
    pub text: Option<String>,
    pub mode: Option<String>,
    /// `github.com/owner/name`
    pub repository: Option<String>,
    pub commit: Option<String>,
    /// The commit could not be read, so the files are listed as they are now.
    pub is_working_copy: bool,
    /// The commit at which the fixes were reviewed.
    pub fix_commit: Option<String>,
    /// The folder that all the files lie in: empty, or ending in `/`.
    pub folder: String,
    pub files: Vec<File>,
    pub labels: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct File {
    /// From the scope's folder.
    pub path: String,
    pub url: Option<String>,
    pub contracts: Vec<String>,
    pub language: String,
    /// The lines that are neither blank nor only a comment.
    pub lines: usize,
    /// The same, with each function's signature counted as one line.
    pub nsloc: usize,
}

#[derive(Debug, Default, Serialize)]
pub struct Module {
    pub id: String,
    pub core_contracts: Vec<String>,
    pub contracts: Vec<String>,
    pub labels: Vec<String>,
    /// The auditor's conclusion.
    pub text: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Entry {
    /// Its place in this report, from 1.
    pub number: usize,
    pub id: Option<String>,
    /// The id, else the number.
    pub label: String,
    /// Fit for a URL's fragment, and unique.
    pub anchor: String,
    pub title: String,
    pub severity: Option<Severity>,
    pub status: Status,
    /// What the client says, which is no verdict of ours.
    pub client_status: Option<Status>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub module: Option<String>,
    /// That one, and each other that has a contract which it cites, or an heir of one.
    pub modules: BTreeSet<String>,
    pub labels: Vec<String>,
    /// From 0 to 100, or the author's word.
    pub confidence: Option<String>,
    pub broken_invariant: Option<String>,
    /// What `report.fields` chooses of all that, and of its other fields.
    pub facts: Vec<Fact>,
    pub locations: Vec<Location>,
    /// The cited code, for a finding that quotes none itself.
    pub excerpts: Vec<Excerpt>,
    /// How many more places it cites than there are excerpts, if there are any.
    pub more_places: usize,
    pub sections: Vec<Section>,
    /// Its confidence is below the threshold, so its recommendation is not among the sections.
    pub fix_withheld: bool,
    /// The commits and pull requests that fix it.
    pub fixes: Vec<Location>,
    /// The runs of its PoC that are on record: on the audited code, and then with the fix.
    pub runs: Vec<PocRun>,
}

#[derive(Debug, Serialize)]
pub struct Fact {
    pub name: String,
    pub label: String,
    /// A `title`. It is empty for `location`, `fix` and `poc`, which have lists of their own.
    pub text: String,
}

#[derive(Debug, Serialize)]
pub struct PocRun {
    /// `executed_pass` or `executed_fail`.
    pub outcome: findings_poc::PocOutcome,
    /// `audited`, `fixed`, or `recommended` for the audited code with the recommendation's diff.
    pub version: &'static str,
    /// Short; `None` for the working copy.
    pub commit: Option<String>,
    /// Why it failed.
    pub reason: Option<String>,
    /// The tests that pass with a fix, if others fail.
    pub still_passing: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Location {
    /// `src/Vault.sol:40-52`
    pub path: String,
    /// `Vault.sol:40-52`
    pub name: String,
    pub url: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Excerpt {
    pub location: Location,
    pub language: String,
    pub first_line: usize,
    pub code: String,
}

#[derive(Debug, Serialize)]
pub struct Section {
    /// Empty for the text above the first heading.
    pub title: String,
    pub role: Option<Role>,
    pub text: String,
}

impl Tally {
    pub(super) fn of<'a>(
        severity: Option<Severity>,
        entries: impl Iterator<Item = &'a Entry>,
    ) -> Self {
        let mut tally = Self { severity, ..Self::default() };
        for entry in entries {
            tally.count += 1;
            *match entry.status {
                Status::Open => &mut tally.open,
                Status::Acknowledged => &mut tally.acknowledged,
                Status::PartiallyFixed => &mut tally.partially_fixed,
                Status::Dismissed => &mut tally.dismissed,
                Status::Fixed => &mut tally.fixed,
                Status::Disputed => &mut tally.disputed,
            } += 1;
        }
        tally
    }
}
