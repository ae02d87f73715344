//! What is known today of a finding's PoC.

use std::fmt;
use std::sync::Arc;

use findings_syntax::{Finding, Status, key};
use findings_workspace::{FindingFile, Workspace};
use jiff::civil::Date;

use crate::fix::{FixVerdict, Judgement};
use crate::{Poc, PocOutcome, Run, Version, runnable};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LastRun {
    pub outcome: PocOutcome,
    /// Why it failed, or could not be run.
    pub reason: Option<String>,
    /// Why the outcome may no longer hold: "src/Vault.sol has changed".
    pub stale: Option<String>,
    pub date: Option<Date>,
    /// It is good news that it failed: its finding is fixed, and each test of the exploit failed.
    pub is_stopped: bool,
    /// Why an attempt since then could not be run.
    pub later: Option<String>,
    pub run: Option<Arc<Run>>,
}

/// The last run of the PoC of `finding`; of several files, the one with the worst news.
pub fn last_run(ws: &Workspace, file: &FindingFile, finding: &Finding) -> LastRun {
    let pocs = if Run::any(ws) { runnable(ws, file, finding) } else { Vec::new() };
    let runs =
        pocs.iter().map(|poc| last_run_of(ws, poc, || cited_files(ws, finding)).of(finding, poc));
    let worst = runs
        .filter(|run| !run.is_stopped)
        .min_by_key(|run| (run.current(), run.outcome))
        .unwrap_or(LastRun::only(PocOutcome::NotInspected));
    worst.or_verified(finding)
}

/// The last run of `poc`, which is one of those of `finding`.
pub fn last_run_for(ws: &Workspace, finding: &Finding, poc: &Poc) -> LastRun {
    last_run_of(ws, poc, || cited_files(ws, finding)).of(finding, poc).or_verified(finding)
}

/// The last run of one file. `cited` is asked only if there is a run.
pub fn last_run_of(ws: &Workspace, poc: &Poc, cited: impl FnOnce() -> Vec<String>) -> LastRun {
    let Some(kept) = Run::on(ws, poc, &Version::WorkingCopy) else {
        return LastRun::only(PocOutcome::NotInspected);
    };
    let cited = cited();
    let run = kept.current(ws, &cited).unwrap_or(kept);
    let stale = run.inputs.changed(ws, &cited).map(|name| format!("{name} has changed"));
    let later = run.attempt.as_ref().filter(|it| it.inputs.changed(ws, &cited).is_none());
    LastRun { stale, later: later.and_then(|it| it.verdict.reason.clone()), ..LastRun::from(run) }
}

impl From<Arc<Run>> for LastRun {
    fn from(run: Arc<Run>) -> Self {
        let (outcome, reason, date) = (run.verdict.outcome, run.verdict.reason.clone(), run.date());
        Self { reason, date, run: Some(run), ..Self::only(outcome) }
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
        Self {
            outcome,
            reason: None,
            stale: None,
            date: None,
            is_stopped: false,
            later: None,
            run: None,
        }
    }

    /// What it means for `finding`, whose `poc` it is a run of.
    pub fn of(self, finding: &Finding, poc: &Poc) -> Self {
        let is_fixed = Status::of(finding).is_some_and(Status::has_fix);
        let Some(run) =
            self.run.as_ref().filter(|_| is_fixed && self.outcome == PocOutcome::ExecutedFail)
        else {
            return self;
        };
        let Judgement { verdict, reason, .. } = Judgement::of_run(&run.verdict, &poc.controls);
        Self { is_stopped: verdict == FixVerdict::StopsTheExploit, reason, ..self }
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
        }?;
        self.later.iter().try_for_each(|why| write!(f, "; a later attempt could not be run: {why}"))
    }
}

#[cfg(test)]
mod tests {
    use findings_text::Text;
    use findings_workspace::testing::Fixture;

    use super::*;
    use crate::testing::stored_run;
    use crate::{Inputs, Needs, Project, Verdict, pocs};

    const CODE: &str = "--- foundry.toml\n--- lib/std/src/Test.sol\n--- remappings.txt\n@core/=src/v1/\n--- src/v1/Pool.sol\n--- src/v2/Pool.sol\n\
        --- src/Vault.sol\nimport './Math.sol'; contract Vault {}\n--- src/Math.sol\n\
        --- src/Oracle.sol\n--- src/Other.sol\n--- test/A.t.sol\nimport 'src/Vault.sol'; import '@core/Pool.sol'; import 'std/Test.sol';\n";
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
        let project = Project::of(&ws, poc, &poc.name, &[]).unwrap();
        let needs = Needs::of(&ws, Some(&project), &ws.file(&poc.name).unwrap());
        let inputs = Inputs::take(&ws, &poc.name, &needs, &[]);
        let run =
            Run { inputs, ..Run::new(&ws, poc, Verdict::only(PocOutcome::ExecutedPass, None)) };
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
    fn a_run_turns_stale_with_the_poc_its_imports_the_settings_and_the_cited_code() {
        for name in [
            "test/A.t.sol",
            "src/Math.sol",
            "src/v1/Pool.sol",
            "src/Oracle.sol",
            "foundry.toml",
            "package.json",
            "lib/std/src/Test.sol",
        ] {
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
