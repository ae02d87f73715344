//! What the final report says of a finding's fix. It states only the runs that are on record.

use findings_poc::fix::FixVerdict;
use findings_poc::{PocOutcome, Proved, Version, last_run, runnable};
use findings_syntax::{Finding, Status, is_commit};
use findings_text::one_line;
use findings_workspace::{
    Anchoring, Change, Filed, Reanchored, Workspace, history, revision_in, short_commit,
};

use super::{Location, PocRun};

/// Takes each finding that `drift` moved on to its fix back to the audited commit, so that the report
/// quotes the flaw. The change is only simulated.
pub fn back_to_audited(ws: &Workspace) -> Change {
    let mut change = Change::default();
    for file in ws.documents() {
        let edits = file.findings().filter_map(|(_, finding)| {
            let audited = history::audited_commit_of(ws, finding)
                .filter(|it| Some(it) != history::pin_of(ws, finding).as_ref())?;
            match history::reanchor(
                ws,
                finding,
                Anchoring { from: None, to: Some(&audited), accept_changed: true },
            ) {
                Reanchored::Moved { edits, .. } => Some(edits),
                Reanchored::Held(_) => None,
            }
        });
        change = change.edit(&file.path, file.text(), edits.flatten().collect());
    }
    change
}

/// Those that `finding` names; for a fixed one that names none, the commit of all the fixes.
pub(super) fn links(ws: &Workspace, finding: &Finding) -> Vec<Location> {
    let mut written = finding.fixed_in();
    if written.is_empty() && Status::of(finding).is_some_and(Status::has_fix) {
        written.extend(ws.settings().fix_commit.as_deref());
    }
    let link = |written: &str| {
        let commit = history::find_commit(ws, revision_in(written))
            .ok()
            .or(is_commit(revision_in(written)).then(|| revision_in(written).to_owned()));
        let is_address = crate::html::is_web_address(written);
        let url = if is_address {
            Some(written.to_owned())
        } else {
            commit.as_deref().and_then(|it| history::commit_address(ws, it))
        };
        let pull = written
            .rsplit_once("/pull/")
            .map(|(_, number)| format!("#{}", number.trim_end_matches('/')));
        let name = commit
            .as_deref()
            .map(|it| short_commit(it).to_owned())
            .or(pull)
            .unwrap_or_else(|| one_line(written));
        Location { path: name.clone(), name, url: url.as_deref().map(crate::markdown::destination) }
    };
    written.into_iter().map(link).collect()
}

/// The runs that the report may state, and what its author should know of those that it may not.
pub(super) fn runs(ws: &Workspace, filed @ (file, finding): Filed) -> (Vec<PocRun>, Vec<String>) {
    if runnable(ws, file, finding).iter().all(|poc| poc.frameworks().is_empty()) {
        return Default::default();
    }
    let commit = |revision: Option<String>| Version::at(ws, Some(&revision?));
    // With no pin, the working copy of a fixed finding may well be the fix.
    let is_open = !Status::of(finding).is_some_and(Status::has_fix);
    let audited =
        commit(history::audited_commit_of(ws, finding)).or(is_open.then_some(Version::WorkingCopy));
    let proved = |fixed| Proved::of(ws, filed, audited.as_ref(), fixed).unwrap_or(Proved::UNKNOWN);
    let fixes = Vec::from_iter(
        [ws.settings().fix_commit.clone(), history::fix_commit_of(ws, finding)]
            .into_iter()
            .filter_map(commit),
    );
    let by_client = fixes.iter().map(|fix| (proved(Some(fix)), "fixed", id_of(fix)));
    let recommended = audited
        .iter()
        .filter_map(|it| Some((Proved::of_recommendation(ws, filed, it)?, "recommended", None)));
    let after = by_client.chain(recommended).find(|(proved, ..)| proved.fixed.has_run());

    let (mut runs, mut notes) = (Vec::new(), Vec::new());
    let (Proved { audited: outcome, audited_reason: reason, .. }, commit) =
        (proved(None), audited.as_ref().and_then(id_of));
    if outcome.has_run() {
        runs.push(PocRun {
            outcome,
            version: "audited",
            commit,
            reason,
            still_passing: Vec::new(),
        });
    } else if last_run(ws, file, finding).outcome != PocOutcome::StaticallyVerifiedNotExecuted {
        let at = commit.map(|it| format!(" at {it}")).unwrap_or_default();
        notes.push(format!("has a PoC with no result for the audited code on this machine, so the report states none; run the PoC{at}"));
    }
    if let Some((proved, version, commit)) = after {
        let Proved { fixed: outcome, fixed_reason: reason, fix, still_passing, .. } = proved;
        if fix == FixVerdict::StopsTheExploit || outcome == PocOutcome::ExecutedPass {
            let reason = reason.filter(|_| outcome == PocOutcome::ExecutedFail);
            runs.push(PocRun { outcome, version, commit, reason, still_passing });
        } else {
            let why = reason
                .filter(|_| fix == FixVerdict::BreaksTests)
                .unwrap_or("it has not passed without it".to_owned());
            notes.push(format!(
                "has a PoC that fails with the fix, which the report does not state: {why}"
            ));
        }
    }
    (runs, notes)
}

fn id_of(version: &Version) -> Option<String> {
    let Version::Commit(commit) = version else { return None };
    Some(short_commit(commit).to_owned())
}
