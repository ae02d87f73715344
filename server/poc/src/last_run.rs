//! What is known today of a finding's PoC.

use std::fmt;

use findings_syntax::{Finding, Status, key};
use findings_workspace::{FindingFile, Workspace};
use jiff::civil::Date;

use crate::{Poc, PocOutcome, Run, runnable};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LastRun {
    pub outcome: PocOutcome,
    /// Why it failed, or could not be run.
    pub reason: Option<String>,
    /// Why the outcome may no longer hold: "src/Vault.sol has changed".
    pub stale: Option<String>,
    pub date: Option<Date>,
}

/// The last run of the PoC of `finding`; of several files, the one with the worst news.
pub fn last_run(ws: &Workspace, file: &FindingFile, finding: &Finding) -> LastRun {
    let pocs = if Run::any(ws) { runnable(ws, file, finding) } else { Vec::new() };
    let runs = pocs.iter().map(|poc| last_run_of(ws, poc, || cited_files(ws, finding)));
    let runs = runs.filter(|run| !is_stopped_by_the_fix(finding, run.outcome));
    let worst = runs
        .min_by_key(|run| (run.current(), run.outcome))
        .unwrap_or(LastRun::only(PocOutcome::NotInspected));
    worst.or_verified(finding)
}

/// The last run of `poc`, which is one of those of `finding`.
pub fn last_run_for(ws: &Workspace, finding: &Finding, poc: &Poc) -> LastRun {
    last_run_of(ws, poc, || cited_files(ws, finding)).or_verified(finding)
}

/// Whether `outcome` is good news: the finding is fixed, and its exploit no longer works.
pub fn is_stopped_by_the_fix(finding: &Finding, outcome: PocOutcome) -> bool {
    outcome == PocOutcome::ExecutedFail && Status::of(finding).is_some_and(Status::has_fix)
}

/// The last run of one file. `cited` is asked only if there is a run.
pub fn last_run_of(ws: &Workspace, poc: &Poc, cited: impl FnOnce() -> Vec<String>) -> LastRun {
    let Some(run) = Run::of(ws, poc) else { return LastRun::only(PocOutcome::NotInspected) };
    let stale = run.inputs.changed(ws, &cited()).map(|name| format!("{name} has changed"));
    LastRun {
        outcome: run.verdict.outcome,
        reason: run.verdict.reason.clone(),
        stale,
        date: run.date(),
    }
}

/// The names of the files that `finding` cites, in the working copy, each once and in order.
pub fn cited_files(ws: &Workspace, finding: &Finding) -> Vec<String> {
    let mut seen = rustc_hash::FxHashSet::default();
    let located = finding
        .citations
        .iter()
        .filter_map(|citation| ws.resolve_in(finding, citation, None).located());
    located
        .map(|located| located.file.name.clone())
        .filter(|name| seen.insert(name.clone()))
        .collect()
}

impl LastRun {
    const fn only(outcome: PocOutcome) -> Self {
        Self { outcome, reason: None, stale: None, date: None }
    }

    /// The auditor's own word, where `finding` has it and no current run has executed the PoC.
    fn or_verified(self, finding: &Finding) -> Self {
        let verified = PocOutcome::StaticallyVerifiedNotExecuted;
        let is_open = matches!(self.current(), PocOutcome::NotRunnable | PocOutcome::NotInspected);
        if is_open && finding.field_text(key::POC_STATUS) == Some(verified.name()) {
            Self::only(verified)
        } else {
            self
        }
    }

    /// The outcome that may be relied on: a stale run proves nothing.
    pub const fn current(&self) -> PocOutcome {
        if self.stale.is_some() { PocOutcome::NotInspected } else { self.outcome }
    }
}

impl fmt::Display for LastRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.outcome.words())?;
        if let Some(date) = self.date {
            write!(f, " on {date}")?;
        }
        match (&self.stale, &self.reason) {
            (Some(stale), _) => write!(f, " (stale: {stale})"),
            (None, Some(reason)) => write!(f, ": {reason}"),
            (None, None) => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use findings_text::Text;
    use findings_workspace::testing::Fixture;

    use super::*;
    use crate::testing::stored_run;
    use crate::{Inputs, Verdict, Version, pocs};

    const CODE: &str = "--- remappings.txt\n@core/=src/v1/\n--- src/v1/Pool.sol\n--- src/v2/Pool.sol\n\
        --- src/Vault.sol\nimport './Math.sol'; contract Vault {}\n--- src/Math.sol\n\
        --- src/Oracle.sol\n--- src/Other.sol\n--- test/A.t.sol\nimport 'src/Vault.sol'; import '@core/Pool.sol';\n";
    const VERIFIED: &str = "poc_status: statically_verified_not_executed\n";

    fn files(fields: &str) -> String {
        format!(
            "{CODE}--- findings/a.md\n---\ntitle: A\ncontext: [src/Oracle.sol]\n{fields}---\n## Proof of Concept\n@test/A.t.sol\n"
        )
    }

    fn outcome(files: &str) -> PocOutcome {
        let fixture = Fixture::new(files);
        let (file, finding) = fixture.finding();
        last_run(&fixture.workspace(), file, finding).outcome
    }

    /// Why a pass is stale after the file `name` has been given `text`.
    fn stale_after(name: &str, text: &str) -> Option<String> {
        let before = Fixture::new(&files(""));
        let (ws, (file, finding)) = (before.workspace(), before.finding());
        let poc = &pocs(&ws, file, finding)[0];
        let inputs = Inputs::take(&ws, &poc.name, None, &[]);
        let verdict = Verdict::only(PocOutcome::ExecutedPass, None);
        let run = Run { verdict, test: None, date: String::new(), inputs, error_line: None };
        let mut after = Fixture::new(&format!(
            "{}--- {}\n{}",
            files(""),
            Run::file_name("mine", poc, &Version::WorkingCopy),
            serde_json::to_string(&run).unwrap()
        ));
        after.snapshot.set_text(&after.path(name), Text::new(text));
        let (file, finding) = after.finding();
        let last = last_run(&after.workspace(), file, finding);
        assert_eq!(last.outcome, PocOutcome::ExecutedPass);
        last.stale
    }

    #[test]
    fn a_run_turns_stale_with_the_poc_its_imports_and_the_cited_code() {
        for name in ["test/A.t.sol", "src/Math.sol", "src/v1/Pool.sol", "src/Oracle.sol"] {
            assert_eq!(stale_after(name, "contract New {}"), Some(format!("{name} has changed")));
        }
    }

    #[test]
    fn comments_and_unrelated_code_leave_a_run_current() {
        assert_eq!(stale_after("src/Other.sol", "contract New {}"), None);
        assert_eq!(stale_after("src/v2/Pool.sol", "contract New {}"), None);
        assert_eq!(
            stale_after(
                "src/Vault.sol",
                "import './Math.sol';\r\n// @audit why?\r\ncontract Vault { }"
            ),
            None
        );
    }

    #[test]
    fn a_run_that_the_repository_ships_is_not_read() {
        let run = stored_run("test/A.t.sol", PocOutcome::ExecutedPass, "");
        assert_eq!(outcome(&(files("") + &run)), PocOutcome::ExecutedPass);
        assert_eq!(
            outcome(&(files("") + &run.replace("/mine/", "/theirs/"))),
            PocOutcome::NotInspected
        );
    }

    #[test]
    fn only_an_execution_overrules_the_auditor() {
        let with = |ran| outcome(&(files(VERIFIED) + &stored_run("test/A.t.sol", ran, "why")));
        assert_eq!(with(PocOutcome::NotRunnable), PocOutcome::StaticallyVerifiedNotExecuted);
        assert_eq!(with(PocOutcome::ExecutedFail), PocOutcome::ExecutedFail);
        assert_eq!(outcome(&files("poc_status: executed_pass\n")), PocOutcome::NotInspected);
    }
}
