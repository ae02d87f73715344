//! The code that a review's document points at: the audited code, and the PoC beside it.

use findings_code::solidity::is_solidity;
use findings_poc::last_run_of;
use findings_review::{DocumentKind, Item, Review, Sheet, breaches};
use findings_syntax::Citation;
use findings_text::Span;
use findings_workspace::Resolution;

use crate::rules::poc::say;
use crate::{Check, Context, Level, Rule, Sink};

pub(super) const MISSING_CODE: Rule = Rule {
    id: "review-missing-code",
    level: Level::Warning,
    summary: "A bullet under Affected Code names a file or lines that do not exist.",
    why: "The auditor who disputes the review will look there first.",
    bad: concat!(
        "--- src/Vault.sol\ncontract Vault {}\n",
        issue!("## Affected Code\n\n- `src/Vault.sol:40-42` - no check")
    ),
    good: issue!("## Affected Code\n\n- `src/Vault.sol:1` - no check"),
    check: Check::ReviewedCode(missing_code),
};

/// A review whose one finding has a PoC with that text, followed by more files.
macro_rules! with_poc {
    ($rest:literal) => {
        concat!(
            state!("**Processed:** 0", "H-01|IN_PROGRESS|||||||dispatched"),
            issue!("## Proof of Concept\n\nSee `POC.sol`.\n"),
            "--- test/audit_review/acme/findings/H-01/POC.sol\n",
            $rest
        )
    };
}

pub(super) const POC_FAILED: Rule = Rule {
    id: "review-poc-unproven",
    level: Level::Warning,
    summary: "The PoC beside a review's document failed, could not be run, or has changed since it ran.",
    why: "The test decides the outcome, for a dispute as for a confirmation, so it has to pass.",
    bad: with_poc!(
        "--- .findings/poc/mine/test/audit_review/acme/findings/H-01/POC.sol.json\n{\"outcome\": \"executed_fail\", \"reason\": \"test_drain(): no revert\", \"date\": \"2026-06-15\"}"
    ),
    good: with_poc!(
        "--- .findings/poc/mine/test/audit_review/acme/findings/H-01/POC.sol.json\n{\"outcome\": \"executed_pass\", \"date\": \"2026-06-15\"}"
    ),
    check: Check::Review(|ctx, out| {
        if let Some((item, span)) = with_poc(ctx)
            && let Some(poc) = item.runnable()
        {
            say(&last_run_of(ctx, &poc, || item.listed.cited()), span, out);
        }
    }),
};

pub(super) const BAN: Rule = Rule {
    id: "review-poc-ban",
    level: Level::Hint,
    summary: "A review's PoC logs, expects any revert, asserts roughly or against a boolean, has an empty test, calls an exposed internal function, or asserts twice in one exercise function.",
    why: "Each lets a test pass without showing the exact failure that the finding claims.",
    bad: with_poc!("function test_drain() public { vm.expectRevert(); this.exercise(); }"),
    good: with_poc!(
        "function test_drain() public { vm.expectRevert(\"drained\"); this.exercise(); }"
    ),
    check: Check::Review(bans),
};

pub(super) const BANNED_CODE: Rule = Rule {
    id: "review-banned-code",
    summary: "A line of a review's `POC.sol`, open in the editor, breaks one of the bans of `review-poc-ban`.",
    check: Check::Source(|ws, file, out| {
        let review = file
            .path
            .ends_with("POC.sol")
            .then(|| Review::around(ws, &file.path.with_file_name("ISSUE.md")));
        for breach in review.flatten().map(|_| breaches(file)).unwrap_or_default() {
            out.report(breach.span, format!("the PoC {}", breach.message));
        }
    }),
    ..BAN
};

fn missing_code(ctx: &Context, out: &mut Sink) {
    // A review that is opened on its own has its PoCs, but no audited code.
    let has_code = || ctx.listing().file_names().any(|name| is_solidity(name) && name != "POC.sol");
    if DocumentKind::of(&ctx.file.path).is_none() || !has_code() {
        return;
    }
    for place in Sheet::parse(ctx.file.text()).places() {
        match Citation::parse(&place.value)
            .filter(|citation| citation.path.is_some())
            .map(|citation| ctx.resolve_at(&citation, None))
        {
            Some(Resolution::Missing { certain: true, .. }) if place.value.contains('.') => {
                out.report(place.span, format!("`{}` is not under the root", place.value));
            }
            Some(Resolution::Found(located))
                if located.lines.is_some() && located.valid_lines().is_none() =>
            {
                out.report(
                    place.span,
                    format!(
                        "expected lines from 1 to {} of {}",
                        located.file.text.line_count(),
                        located.file.name
                    ),
                );
            }
            _ => {}
        }
    }
}

/// A hint is drawn on the document, and leads to the line of the PoC.
fn bans(ctx: &Context, out: &mut Sink) {
    const MOST: usize = 20;
    let Some((item, span)) = with_poc(ctx) else { return };
    let Some(poc) = item.poc.and_then(|name| ctx.file(&name).ok()) else { return };
    for breach in breaches(&poc).into_iter().take(MOST) {
        let line = poc.text.line_of(breach.span.start);
        out.report(span, format!("line {line} of the PoC {}", breach.message)).related(
            &poc.path,
            breach.span,
            "here",
        );
    }
}

/// The finding of this document, and where the document speaks of its PoC.
fn with_poc(ctx: &Context) -> Option<(Item, Span)> {
    DocumentKind::of(&ctx.file.path).filter(|kind| *kind != DocumentKind::Duplicate)?;
    let item = Review::around(ctx, &ctx.file.path)?.item_of(&ctx.file.path)?.clone();
    Some((item, Sheet::parse(ctx.file.text()).poc_anchor()))
}
