//! What the final report says of a finding's fix. It states only the runs that are on record.

use findings_poc::{PocOutcome, Proved, Version, base_of_fix, outcome_on, runnable};
use findings_syntax::{Finding, Status, is_commit};
use findings_text::one_line;
use findings_workspace::{
    Anchoring, Change, Filed, Reanchored, Workspace, revision_in, short_commit,
};

use super::{Location, PocRun};

/// Takes each finding that `drift` moved on to its fix back to the audited commit, so that the report
/// quotes the flaw. The change is only simulated.
pub fn back_to_audited(ws: &Workspace) -> Change {
    let mut change = Change::default();
    for file in ws.documents() {
        let edits = file.findings().filter_map(|(_, finding)| {
            let audited = ws
                .audited_commit_of(finding)
                .filter(|it| Some(it) != ws.pin_of(finding).as_ref())?;
            match ws.reanchor(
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
        let commit = ws
            .find_commit(revision_in(written))
            .ok()
            .or(is_commit(revision_in(written)).then(|| revision_in(written).to_owned()));
        let is_address = crate::html::is_web_address(written);
        let url = if is_address {
            Some(written.to_owned())
        } else {
            commit.as_deref().and_then(|it| ws.commit_address(it))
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

pub(super) fn runs(ws: &Workspace, filed @ (file, finding): Filed) -> Vec<PocRun> {
    if !findings_poc::Run::any(ws) {
        return Vec::new();
    }
    let commit = |revision: Option<String>| ws.find_commit(&revision?).ok();
    let audited = commit(ws.audited_commit_of(finding));
    let at = |revision: Option<&str>| {
        Proved::of(ws, filed, revision, revision).unwrap_or(Proved::UNKNOWN)
    };
    let run = |outcome: PocOutcome, version, commit: Option<&str>| {
        outcome.has_run().then(|| PocRun {
            outcome,
            version,
            commit: commit.map(|it| short_commit(it).to_owned()),
        })
    };
    // With no pin, the working copy of a fixed finding may well be the fix.
    let is_still_audited = || match audited {
        Some(_) => base_of_fix(ws, finding).is_none(),
        None => !Status::of(finding).is_some_and(Status::has_fix),
    };
    let before = audited.as_deref().and_then(|it| run(at(Some(it)).audited, "audited", Some(it)));
    let before =
        before.or_else(|| run(at(None).audited, "audited", None).filter(|_| is_still_audited()));
    let mut fixes = [ws.settings().fix_commit.clone(), ws.fix_commit_of(finding)]
        .into_iter()
        .filter_map(commit);
    let recommended = || {
        let outcomes = runnable(ws, file, finding)
            .into_iter()
            .map(|poc| outcome_on(ws, finding, &poc, &Version::fixed_by(finding)));
        run(outcomes.max()?, "recommended", None)
    };
    let after =
        fixes.find_map(|it| run(at(Some(&it)).fixed, "fixed", Some(&it))).or_else(recommended);
    before.into_iter().chain(after).collect()
}
