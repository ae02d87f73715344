//! What the runs so far show of a finding before and after its fix.

use findings_syntax::Finding;
use findings_workspace::{Filed, Workspace};
use serde::Serialize;

use crate::{Poc, PocOutcome, Run, Version, cited_files, runnable};

/// Each is `not_inspected` unless a run of the PoC as it is now is on record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Proved {
    pub audited: PocOutcome,
    pub fixed: PocOutcome,
}

impl Proved {
    pub const UNKNOWN: Self =
        Self { audited: PocOutcome::NotInspected, fixed: PocOutcome::NotInspected };

    /// At the revisions `audited` and `fixed`, where none means the working copy. `None` if the finding
    /// has no PoC.
    pub fn of(
        ws: &Workspace,
        (file, finding): Filed,
        audited: Option<&str>,
        fixed: Option<&str>,
    ) -> Option<Self> {
        let pocs = runnable(ws, file, finding);
        let at = |revision: Option<&str>| {
            let version = match revision.map(|it| ws.find_commit(it)) {
                None => Version::WorkingCopy,
                Some(Ok(commit)) => Version::Commit(commit),
                Some(Err(_)) => return vec![PocOutcome::NotInspected; pocs.len()],
            };
            Vec::from_iter(pocs.iter().map(|poc| outcome_on(ws, finding, poc, &version)))
        };
        Self::from_outcomes(at(audited), at(fixed))
    }

    /// From the outcomes of each of its PoCs. A fix holds only if it stops them all.
    pub fn from_outcomes(audited: Vec<PocOutcome>, fixed: Vec<PocOutcome>) -> Option<Self> {
        Some(Self { audited: audited.into_iter().min()?, fixed: fixed.into_iter().max()? })
    }

    /// Whether either was run.
    pub fn is_known(self) -> bool {
        self != Self::UNKNOWN
    }
}

/// The outcome of `poc` on `version`, if that still holds.
pub fn outcome_on(ws: &Workspace, finding: &Finding, poc: &Poc, version: &Version) -> PocOutcome {
    let run = Run::on(ws, poc, version)
        .filter(|run| run.inputs.changed(ws, &cited_files(ws, finding)).is_none());
    run.map_or(PocOutcome::NotInspected, |run| run.verdict.outcome)
}

/// The results to keep of a `run` on the working copy, which `version` says was with the fix or without.
///
/// Where the working copy held a commit's code, the run is also one on that commit. So the proof of the
/// audited code outlives checking out the client's fix.
pub fn results_of_working_copy(
    ws: &Workspace,
    finding: &Finding,
    poc: &Poc,
    version: Version,
    run: &Run,
) -> Vec<(Version, Run)> {
    let cited = cited_files(ws, finding);
    let on = |revision: &str| {
        let commit = ws.find_commit(revision).ok().filter(|_| run.verdict.outcome.has_run())?;
        let inputs = run.inputs.beside(ws, poc, &cited, &commit)?;
        Some((Version::Commit(commit), Run { inputs, ..run.clone() }))
    };
    let audited = ws.audited_commit_of(finding).and_then(|it| on(&it));
    if version != Version::WorkingCopy {
        return vec![(version, audited.map_or_else(|| run.clone(), |(_, lasting)| lasting))];
    }
    let head = on("HEAD").filter(|head| Some(head) != audited.as_ref());
    [(version, run.clone())].into_iter().chain(audited).chain(head).collect()
}

/// The commit that a recommended fix is for, unless the working copy has the cited code as it was then.
/// The working copy is better, as it has the auditor's own changes to the tests and the settings.
pub fn base_of_fix(ws: &Workspace, finding: &Finding) -> Option<String> {
    let audited = ws.find_commit(&ws.audited_commit_of(finding)?).ok()?;
    let has_changed = |name: &String| {
        let [then, now] =
            [Some(audited.as_str()), None].map(|revision| ws.version_of(name, revision));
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
        let proved = Proved::of(&fixture.workspace(), fixture.finding(), Some("1234abc"), None);
        let expected = Proved { fixed: PocOutcome::ExecutedPass, ..Proved::UNKNOWN };
        assert_eq!(proved, Some(expected));
    }
}
