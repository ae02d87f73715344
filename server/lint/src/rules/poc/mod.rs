//! What the last run of a PoC says of its finding.

use findings_poc::{LastRun, PocOutcome, Run};
use findings_syntax::{Finding, key};
use findings_text::Span;

use crate::{Check, Context, Level, Rule, Sink};

pub(super) const RULES: &[Rule] = &[FAILED, NOT_RUNNABLE, STALE, INVALID_STATUS];

/// A finding whose PoC has `$run` as its stored run.
macro_rules! example {
    ($run:literal) => {
        concat!(
            "--- findings/drain.md\n# Anyone can drain the vault\n## Proof of Concept\n@test/Drain.t.sol\n",
            "--- test/Drain.t.sol\n--- .findings/poc/mine/test/Drain.t.sol.json\n",
            $run
        )
    };
}

const PASSED: &str = example!(r#"{"outcome": "executed_pass", "date": "2026-06-15"}"#);

const FAILED: Rule = Rule {
    id: "poc-failed",
    level: Level::Warning,
    summary: "The PoC ran, and a test in it failed.",
    why: "A judge who runs it will see the same. Either the test is wrong or the bug is not in this code. Once the finding is marked as fixed, a failure is the good outcome.",
    bad: example!(
        r#"{"outcome": "executed_fail", "reason": "test_drain(): not the owner", "date": "2026-06-15"}"#
    ),
    good: PASSED,
    check: Check::Finding(|ctx, finding, out| report(ctx, finding, PocOutcome::ExecutedFail, out)),
};

const NOT_RUNNABLE: Rule = Rule {
    id: "poc-not-runnable",
    level: Level::Info,
    summary: "The last attempt to run the PoC did not reach the exploit.",
    why: "A missing tool, a compile error or a skipped test neither proves the finding nor refutes it.",
    bad: example!(
        r#"{"outcome": "not_runnable", "reason": "test_drain() was skipped", "date": "2026-06-15"}"#
    ),
    good: PASSED,
    check: Check::Finding(|ctx, finding, out| report(ctx, finding, PocOutcome::NotRunnable, out)),
};

const STALE: Rule = Rule {
    id: "poc-stale",
    level: Level::Info,
    summary: "The PoC, what it needs, the framework's settings or the cited code has changed since the PoC ran.",
    why: "The result was about other code, and no longer counts in the score or in triage.",
    bad: example!(
        r#"{"outcome": "executed_pass", "date": "2026-06-15", "inputs": {"used": {"test/Drain.t.sol": "9f2c"}, "others": {}}}"#
    ),
    good: PASSED,
    check: Check::Finding(|ctx, finding, out| report(ctx, finding, PocOutcome::NotInspected, out)),
};

const INVALID_STATUS: Rule = Rule {
    id: "invalid-poc-status",
    level: Level::Warning,
    summary: "`poc_status` holds something other than `statically_verified_not_executed`.",
    why: "Every other outcome comes from a run, so the field is ignored.",
    bad: "---\ntitle: Anyone can drain the vault\npoc_status: executed_pass\n---",
    good: "---\ntitle: Anyone can drain the vault\npoc_status: statically_verified_not_executed\n---",
    check: Check::Finding(|_, finding, out| {
        let expected = PocOutcome::StaticallyVerifiedNotExecuted.name();
        if let Some(found) = finding
            .field(key::POC_STATUS)
            .and_then(|field| field.value.scalar())
            .filter(|found| found.value != expected)
        {
            out.report(
                found.span,
                format!(
                    "expected `{expected}`, found `{}`; for any other outcome, run the PoC",
                    found.value
                ),
            );
        }
    }),
};

/// Reports each PoC whose last run counts as `current` today.
fn report(ctx: &Context, finding: &Finding, current: PocOutcome, out: &mut Sink) {
    if !ctx.is_indexed() || !Run::any(ctx) {
        return;
    }
    for poc in findings_poc::runnable(ctx, ctx.file, finding) {
        let last = findings_poc::last_run_for(ctx, finding, &poc);
        if last.current() != current || last.is_stopped {
            continue;
        }
        let below = last.run.as_ref().and_then(|run| run.error_line).unwrap_or(0);
        let line = finding.text.line_of(poc.span.start).saturating_add_signed(below);
        let of_block = poc.pasted.as_ref().map(|_| finding.text.trim(finding.text.line_span(line)));
        say(&last, of_block.unwrap_or(poc.span), out);
    }
}

/// Says what is amiss with `last`, if anything.
pub(super) fn say(last: &LastRun, span: Span, out: &mut Sink) {
    let words = last.outcome.words();
    match (&last.stale, &last.reason) {
        (Some(stale), reason) => {
            let reason = reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
            out.report(span, format!("{stale} since the PoC {words}{reason}; run it again"))
                .at_most(Level::Info);
        }
        (None, Some(reason)) if last.outcome == PocOutcome::ExecutedFail => {
            out.report(span, format!("the PoC {words}: {reason}"));
        }
        (None, Some(reason)) => {
            out.report(span, format!("the PoC {words}: {reason}")).at_most(Level::Info);
        }
        (None, None) => {}
    }
}

#[cfg(test)]
mod tests {
    use findings_poc::testing::stored_run;

    use super::*;
    use crate::testing::case;

    #[test]
    fn the_reason_is_on_the_path_of_the_poc_that_failed() {
        let runs = stored_run("t/A.t.sol", PocOutcome::ExecutedPass, "")
            + &stored_run("t/B.t.sol", PocOutcome::ExecutedFail, "test_b(): denied");
        let files = "--- t/A.t.sol\n--- t/B.t.sol\n--- findings/a.md\n# Drain\n## Proof of Concept\n@t/A.t.sol\n@t/B.t.sol\n";
        case(&FAILED, &format!("{files} ^^^^^^^^^ the PoC failed: test_b(): denied\n{runs}"));
        case(&NOT_RUNNABLE, &format!("{files}{runs}"));
        case(&STALE, &format!("{files}{runs}"));
    }
}
