//! A run as it is kept in `.findings/`, with what it was a run of.
//!
//! Runs lie in a folder whose name only the user can know, so a file that the audited repository
//! ships is never read as one.

use std::sync::Arc;

use findings_syntax::{Finding, slug};
use findings_workspace::{Workspace, history};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::inputs::short_digest;
use crate::{Inputs, Poc, Test, Verdict};

const FOLDER: &str = ".findings/poc";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    #[serde(flatten)]
    pub verdict: Verdict,
    /// The value of `poc_test`.
    pub test: Option<String>,
    /// As `2026-06-15`.
    pub date: String,
    /// The full id of the commit whose code it ran on, if it was one's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The fix that it ran with, as it was applied.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    #[serde(default)]
    pub inputs: Inputs,
    /// The project's own tests that this fix breaks, if they were run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub broken_tests: Option<Vec<Test>>,
    /// How many lines below the start of a pasted PoC the compiler found an error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error_line: Option<isize>,
    /// A later attempt, which could not be run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempt: Option<Arc<Run>>,
}

/// The code that a run was on. Each has a result of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Version {
    WorkingCopy,
    /// By its full id.
    Commit(String),
    /// With the recommended diffs, of which it holds a digest; and the commit that they were applied
    /// to, if that is another than the audited one.
    Fixed(String, Option<String>),
}

impl Version {
    /// With the fix that `finding` recommends.
    pub(crate) fn fixed_by(finding: &Finding, other_commit: Option<String>) -> Self {
        let diffs = crate::fix::diffs(finding).into_iter().map(|fence| finding.slice(fence.code));
        Self::Fixed(short_digest(&String::from_iter(diffs)), other_commit)
    }

    /// That of `revision`, or the working copy; `None` if it cannot be read.
    pub fn at(ws: &Workspace, revision: Option<&str>) -> Option<Self> {
        revision.map_or(Some(Self::WorkingCopy), |it| {
            history::find_commit(ws, it).ok().map(Self::Commit)
        })
    }
}

impl Run {
    pub fn new(ws: &Workspace, poc: &Poc, verdict: Verdict) -> Self {
        Self {
            verdict,
            test: poc.test.clone(),
            date: ws.today().to_string(),
            commit: None,
            diff: None,
            inputs: Inputs::default(),
            broken_tests: None,
            error_line: None,
            attempt: None,
        }
    }

    /// The name of the file that keeps the last run of `poc` on `version`.
    pub fn file_name(private_name: &str, poc: &Poc, version: &Version) -> String {
        let test = poc.test.as_ref().map(|test| format!(".{}", slug(test))).unwrap_or_default();
        let version = match version {
            Version::WorkingCopy => String::new(),
            Version::Commit(commit) => format!("@{commit}"),
            Version::Fixed(digest, None) => format!("@fix-{digest}"),
            Version::Fixed(digest, Some(commit)) => format!("@fix-{digest}@{commit}"),
        };
        format!("{FOLDER}/{private_name}/{}{test}{version}.json", poc.name)
    }

    /// Whether anything has been run in this audit.
    pub fn any(ws: &Workspace) -> bool {
        ws.entry(FOLDER).is_some()
    }

    /// What is kept of `poc` on `version`. A damaged file is no run: it can be made again.
    pub(crate) fn on(ws: &Workspace, poc: &Poc, version: &Version) -> Option<Arc<Self>> {
        ws.entry(FOLDER)?;
        let name = Self::file_name(&ws.private_name()?, poc, version);
        let read = |ws: &Workspace| {
            let file = ws.file(&name).ok();
            file.and_then(|file| serde_json::from_str::<Arc<Self>>(&file.text).ok())
        };
        Option::clone(&ws.memo(name.clone(), read)).filter(|run| run.test == poc.test)
    }

    /// This run if it still holds, else its later attempt if that does.
    pub(crate) fn current(self: &Arc<Self>, ws: &Workspace, cited: &[String]) -> Option<Arc<Self>> {
        let mut both = [self].into_iter().chain(&self.attempt);
        both.find(|run| run.inputs.changed(ws, cited).is_none()).cloned()
    }

    /// What to keep of it where `old` is kept. An attempt that could not run erases nothing.
    pub(crate) fn over(self, old: Option<Arc<Self>>) -> Self {
        match old.filter(|old| old.verdict.outcome.has_run()) {
            Some(old) if !self.verdict.outcome.has_run() => {
                Self { attempt: Some(Arc::new(self)), ..Self::clone(&old) }
            }
            _ => self,
        }
    }

    pub(crate) fn date(&self) -> Option<Date> {
        self.date.parse().ok()
    }
}
