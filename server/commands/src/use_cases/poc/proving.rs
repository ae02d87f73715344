//! Holds a run on changed code against its control, which is the same PoC in the same kind of copy
//! without the change. It also shows how a recommended fix applies.

use anyhow::{Result, ensure};
use findings_poc::fix::{self, FixVerdict, Fixed, Judgement};
use findings_poc::{PocOutcome, Run, Test, Verdict};
use findings_text::{Page, capitalized};
use findings_workspace::{Filed, Workspace};
use serde_json::json;

use super::output::Proof;
use super::running::{Attempt, Subject, Tests, Trial};
use crate::{Context, Outcome};

/// A run that a later one is held against.
#[derive(Clone, Copy)]
pub(crate) struct Control<'a> {
    pub trial: Trial<'a>,
    pub run: &'a Run,
}

/// Runs `subject` in `trial`, and keeps nothing. A node that has gone away, or a test that passes only
/// once, would look like a fix. So before a failure counts, the `control` has to pass once more.
pub(crate) fn run_against(
    ctx: &Context,
    ws: &Workspace,
    subject: &Subject,
    control: Control,
    trial: Trial,
) -> Result<Attempt> {
    let mut attempt = subject.attempt(ctx, ws, trial, Tests::OfThePoc)?;
    let outcomes = [control.run.verdict.outcome, attempt.run.verdict.outcome];
    if outcomes == [PocOutcome::ExecutedPass, PocOutcome::ExecutedFail] {
        let again = subject.attempt(ctx, ws, control.trial, Tests::OfThePoc)?.run.verdict;
        if let Some(why) = again.reason {
            attempt.run.verdict = Verdict::not_runnable(format!(
                "the PoC then failed on the unchanged code too, so the change may not be the cause: {why}"
            ));
        }
    }
    Ok(attempt)
}

/// Tries the recommended fix where the PoC has run as `control`. With `project_tests`, those are run too.
pub(super) fn prove(
    ctx: &Context,
    ws: &Workspace,
    subject: &Subject,
    control: Control,
    project_tests: Option<Tests>,
) -> Result<Proof> {
    let before = &control.run.verdict;
    let applied = subject
        .filed
        .ok_or("a review's PoC has no recommendation".to_owned())
        .and_then(|it| applied(ctx, ws, it, control.trial.commit));
    let keep_untried = |judged: &Judgement, run: &Run| {
        let verdict = Verdict::not_runnable(judged.reason.clone().unwrap_or_default());
        subject.filed.inspect(|_| subject.keep(ctx, ws, &Run { verdict, ..run.clone() }, true));
    };
    let fixed = match applied {
        Ok(fixed) if before.outcome == PocOutcome::ExecutedPass => fixed,
        untried => {
            let (outcome, judged) = match untried {
                Ok(_) => (PocOutcome::NotInspected, Judgement::of(before, before, &[])),
                Err(why) => (PocOutcome::NotRunnable, Judgement::does_not_apply(why)),
            };
            keep_untried(&judged, control.run);
            return Ok(Proof::new(outcome, judged));
        }
    };
    let trial = Trial { fix: Some(&fixed), ..control.trial };
    let mut after = run_against(ctx, ws, subject, control, trial)?.run;
    let judged = Judgement::of(before, &after.verdict, &subject.poc.controls);
    let compared = project_tests
        .filter(|_| judged.verdict == FixVerdict::StopsTheExploit)
        .map(|tests| compare_projects_tests(ctx, ws, subject, control, trial, tests))
        .transpose()?;
    after.broken_tests = compared.clone().and_then(Result::ok);
    if after.verdict.outcome.has_run() && after.verdict.tests.len() < before.tests.len() {
        keep_untried(&judged, &after);
    } else {
        subject.keep(ctx, ws, &after, true);
    }
    let judged = judged.with_broken(after.broken_tests.as_deref());
    Ok(Proof {
        diff: after.diff,
        tests_with_fix: after.verdict.tests,
        broken_tests: after.broken_tests,
        tests_error: compared.and_then(Result::err),
        ..Proof::new(after.verdict.outcome, judged)
    })
}

/// Those that pass in the control's trial and not in `trial`; else why that cannot be told.
fn compare_projects_tests(
    ctx: &Context,
    ws: &Workspace,
    subject: &Subject,
    control: Control,
    trial: Trial,
    tests: Tests,
) -> Result<Result<Vec<Test>, String>> {
    let before = subject.attempt(ctx, ws, control.trial, tests)?.run.verdict;
    let after = subject.attempt(ctx, ws, trial, tests)?.run.verdict;
    // Only a PoC that is one test of the project's own file is still among them.
    let is_among_them = subject.poc.pasted.is_none() && subject.poc.test.is_some();
    let exploits = if is_among_them { &control.run.verdict.tests[..] } else { &[] };
    Ok(fix::broken_tests(&before, &after, exploits))
}

/// Each recommended diff as it applies to the code at `commit`.
pub(super) fn show_fixes(
    ctx: &Context,
    ws: &Workspace,
    findings: &[Filed],
    commit: Option<&str>,
) -> Result<Outcome> {
    let with_diffs = Vec::from_iter(findings.iter().filter(|it| !fix::diffs(it.1).is_empty()));
    ensure!(
        !with_diffs.is_empty(),
        "no recommendation here has a diff; write the change in a `diff` block"
    );
    let results = ws.par_map(&with_diffs, |ws, filed| {
        let base = commit.map(str::to_owned).or_else(|| findings_poc::base_of_fix(ws, filed.1));
        fix::apply(ws, filed.1, base.as_deref())
    });
    let (mut page, mut rows) = (Page::new("The fix"), Vec::new());
    for (&filed, result) in with_diffs.into_iter().zip(&results) {
        page.paragraph(ctx.link_to(filed));
        let (diff, notes) = result.as_ref().map(|it| (it.diff(), &it.notes)).ok().unzip();
        diff.iter().for_each(|diff| page.code_block("diff", diff));
        let reason = result.as_ref().err();
        notes
            .into_iter()
            .flatten()
            .chain(reason)
            .for_each(|it| page.paragraph(capitalized(it) + "."));
        let (path, line) = (ctx.display(&filed.0.path), filed.1.line());
        rows.push(json!({ "path": path, "line": line, "applies": reason.is_none(), "reason": reason, "diff": diff, "notes": notes }));
    }
    Ok(Outcome::of_data(&rows).page(page).with_errors_if(results.iter().any(Result::is_err)))
}

fn applied(
    ctx: &Context,
    ws: &Workspace,
    filed: Filed,
    commit: Option<&str>,
) -> Result<Fixed, String> {
    let fixed = fix::apply(ws, filed.1, commit)?;
    fixed.notes.iter().for_each(|note| ctx.warn(format!("{}: {note}", ctx.place_of(filed))));
    Ok(fixed)
}
