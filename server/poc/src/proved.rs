//! What the runs so far show of a finding before and after its fix.

use std::sync::Arc;

use findings_syntax::Finding;
use findings_workspace::{Filed, Workspace, history};
use serde::Serialize;

use crate::fix::{FixVerdict, Judgement};
use crate::{Poc, PocOutcome, Run, Verdict, Version, cited_files, runnable};

/// How all the PoCs of a finding went on two versions of the code. An outcome is `not_inspected` unless
/// a run of the PoC as it is now is on record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Proved {
    pub audited: PocOutcome,
    /// It is a failure only if each test of the exploit failed, and a pass if any passed.
    pub fixed: PocOutcome,
    pub audited_reason: Option<String>,
    pub fixed_reason: Option<String>,
    pub fix: FixVerdict,
    #[serde(skip)]
    pub still_passing: Vec<String>,
}

impl Proved {
    pub const UNKNOWN: Self = Self {
        audited: PocOutcome::NotInspected,
        fixed: PocOutcome::NotInspected,
        audited_reason: None,
        fixed_reason: None,
        fix: FixVerdict::Unproven,
        still_passing: Vec::new(),
    };

    /// By the runs on record. `None` if the finding has no PoC.
    pub fn of(
        ws: &Workspace,
        (file, finding): Filed,
        audited: Option<&Version>,
        fixed: Option<&Version>,
    ) -> Option<Self> {
        let of_poc = |poc: Poc| {
            let [before, after] = [audited, fixed].map(|version| {
                let run = version.and_then(|version| run_on(ws, finding, &poc, version));
                run.map_or(Verdict::only(PocOutcome::NotInspected, None), |run| run.verdict.clone())
            });
            Self::of_runs(&poc, &before, &after)
        };
        Self::worst(runnable(ws, file, finding).into_iter().map(of_poc))
    }

    /// The same, with the recommended diffs in place of a fixed version. On a commit, only a proof
    /// that was made on that commit's code counts.
    pub fn of_recommendation(
        ws: &Workspace,
        (file, finding): Filed,
        audited: &Version,
    ) -> Option<Self> {
        let of_poc = |poc: Poc| {
            let is_of_that_code = |run: &Arc<Run>| match (audited, &run.commit) {
                (Version::Commit(commit), None) => {
                    run.inputs.beside(ws, &poc.name, &cited_files(ws, finding), commit).is_some()
                }
                _ => true,
            };
            let after = fixed_run(ws, finding, &poc).filter(is_of_that_code);
            let (Some(before), Some(after)) = (run_on(ws, finding, &poc, audited), after) else {
                return Self::UNKNOWN;
            };
            let proved = Self::of_runs(&poc, &before.verdict, &after.verdict);
            let judged = proved
                .fix
                .because(proved.fixed_reason.clone())
                .with_broken(after.broken_tests.as_deref());
            Self { fix: judged.verdict, fixed_reason: judged.reason, ..proved }
        };
        Self::worst(runnable(ws, file, finding).into_iter().map(of_poc))
    }

    /// Of one PoC.
    pub fn of_runs(poc: &Poc, before: &Verdict, after: &Verdict) -> Self {
        let (judged, alone) =
            (Judgement::of(before, after, &poc.controls), Judgement::of_run(after, &poc.controls));
        let has_control = before.outcome == PocOutcome::ExecutedPass;
        let Judgement { verdict, reason, still_passing } =
            if has_control { judged.clone() } else { alone };
        let fixed = match verdict {
            FixVerdict::StopsTheExploit | FixVerdict::BreaksTests => PocOutcome::ExecutedFail,
            FixVerdict::DoesNotStopTheExploit => PocOutcome::ExecutedPass,
            _ if !still_passing.is_empty() => PocOutcome::ExecutedPass,
            _ if after.outcome == PocOutcome::NotInspected => after.outcome,
            _ => PocOutcome::NotRunnable,
        };
        Self {
            audited: before.outcome,
            fixed,
            audited_reason: before.reason.clone(),
            fixed_reason: reason,
            fix: judged.verdict,
            still_passing,
        }
    }

    /// Of all the PoCs of a finding. A fix holds only if it stops them all.
    pub fn worst(each: impl Iterator<Item = Self>) -> Option<Self> {
        each.reduce(|a, b| {
            let before = if b.audited < a.audited { &b } else { &a };
            let (audited, audited_reason) = (before.audited, before.audited_reason.clone());
            let fix = a.fix.min(b.fix);
            let after = if (b.fixed, a.fix) > (a.fixed, b.fix) { b } else { a };
            Self { audited, audited_reason, fix, ..after }
        })
    }

    /// Whether either was run.
    pub fn is_known(&self) -> bool {
        [self.audited, self.fixed] != [PocOutcome::NotInspected; 2]
    }
}

/// What the last proof showed of the fix that `finding` recommends, if that still holds.
pub fn proof_of_fix(ws: &Workspace, finding: &Finding, poc: &Poc) -> Option<Judgement> {
    // It is kept as a run only if the PoC passed without the fix.
    let run = fixed_run(ws, finding, poc)?;
    Some(Judgement::of_run(&run.verdict, &poc.controls).with_broken(run.broken_tests.as_deref()))
}

fn fixed_run(ws: &Workspace, finding: &Finding, poc: &Poc) -> Option<Arc<Run>> {
    let run = run_on(ws, finding, poc, &Version::fixed_by(finding, None))?;
    (run.commit.is_none() || run.commit == history::audited_id_of(ws, finding)).then_some(run)
}

/// The run of `poc` on `version`, if that still holds.
fn run_on(ws: &Workspace, finding: &Finding, poc: &Poc, version: &Version) -> Option<Arc<Run>> {
    let current = |version| Run::on(ws, poc, version)?.current(ws, &cited_files(ws, finding));
    let Version::Commit(commit) = version else { return current(version) };
    // The commit may have been pinned, or made, only after the run.
    let is_of_its_code = |run: &Arc<Run>| {
        run.inputs.beside(ws, &poc.name, &cited_files(ws, finding), commit).is_some()
    };
    current(version).or_else(|| current(&Version::WorkingCopy).filter(is_of_its_code))
}

/// The results to keep of `run`, which `is_fixed` says was with the recommended fix or without. A
/// review's PoC has no `finding`.
///
/// Where the working copy held a commit's code, the run is also one on that commit. So the proof of the
/// audited code outlives checking out the client's fix.
pub fn results_of(
    ws: &Workspace,
    finding: Option<&Finding>,
    poc: &Poc,
    run: &Run,
    is_fixed: bool,
) -> Vec<(Version, Run)> {
    let on = |commit: Option<String>| {
        let commit = commit.filter(|_| run.commit.is_none() && run.verdict.outcome.has_run())?;
        let inputs = run.inputs.beside(ws, &poc.name, &cited_files(ws, finding?), &commit)?;
        Some(Run { inputs, commit: Some(commit), ..run.clone() })
    };
    let audited = finding.and_then(|it| history::audited_id_of(ws, it));
    let mut results = Vec::new();
    if let Some(finding) = finding.filter(|_| is_fixed) {
        let other_commit = run.commit.clone().filter(|_| run.commit != audited);
        results
            .push((Version::fixed_by(finding, other_commit), on(audited).unwrap_or(run.clone())));
    } else {
        let head =
            history::find_commit(ws, "HEAD").ok().filter(|head| Some(head) != audited.as_ref());
        for run in [run.clone()].into_iter().chain(on(audited)).chain(on(head)) {
            results.push((run.commit.clone().map_or(Version::WorkingCopy, Version::Commit), run));
        }
    }
    let with_the_old = |(version, mut run): (Version, Run)| {
        let old = Run::on(ws, poc, &version);
        // A proof that leaves the project's tests out does not clear the fix of what they showed.
        if let Some(old) = old.as_ref().filter(|old| old.inputs == run.inputs) {
            run.broken_tests = run.broken_tests.or(old.broken_tests.clone());
        }
        (version, run.over(old))
    };
    results.into_iter().map(with_the_old).collect()
}

/// The commit that a recommended fix is for, unless the working copy has the cited code as it was then.
/// The working copy is better, as it has the auditor's own changes to the tests and the settings.
pub fn base_of_fix(ws: &Workspace, finding: &Finding) -> Option<String> {
    let audited = history::audited_id_of(ws, finding)?;
    let has_changed = |name: &String| {
        let [then, now] =
            [Some(audited.as_str()), None].map(|revision| history::version_of(ws, name, revision));
        then.is_some()
            && !findings_workspace::Hunk::between(then.as_deref(), now.as_deref()).is_empty()
    };
    let cited = finding.citations.iter().filter_map(|it| ws.resolve(finding, it).located());
    let names = Vec::from_iter(
        cited.map(|it| it.file.name.clone()).filter(|name| ws.role_of(name).is_production()),
    );
    names.iter().any(has_changed).then_some(audited)
}

#[cfg(test)]
mod tests {
    use findings_workspace::testing::Fixture;

    use super::*;
    use crate::testing::stored_run;

    #[test]
    fn a_run_on_the_working_copy_is_none_on_a_commit_that_cannot_be_read() {
        let run = stored_run("test/A.t.sol", PocOutcome::ExecutedPass, "");
        let fixture = Fixture::new(&format!(
            "--- test/A.t.sol\n{run}--- findings/a.md\n# Theft\n## Proof of Concept\n@test/A.t.sol\n"
        ));
        let ws = fixture.workspace();
        let audited = Version::at(&ws, Some("1234abc"));
        let proved =
            Proved::of(&ws, fixture.finding(), audited.as_ref(), Some(&Version::WorkingCopy));
        let expected = Proved { fixed: PocOutcome::ExecutedPass, ..Proved::UNKNOWN };
        assert_eq!(proved, Some(expected));
    }
}
