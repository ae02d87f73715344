//! `likely-duplicate`

use findings_dupes::{Closest, Likeness};

use crate::{Check, Context, Level, Rule, Sink};

pub(super) const RULES: &[Rule] = &[LIKELY_DUPLICATE];

const LIKELY_DUPLICATE: Rule = Rule {
    id: "likely-duplicate",
    level: Level::Info,
    summary: "Another finding seems to report the same root cause in the same code.",
    why: "One bug is one finding. The likeness is one of words and cited lines, so read both: then merge them, dismiss one, cross-reference them or mark them as distinct.",
    bad: "--- findings/a.md\n# Stale oracle price in borrow()\n\nThe age of the round is never checked at Pool.sol:40.\n\
          --- findings/b.md\n# borrow() accepts a stale price from the oracle\n\nPool.sol:40 never checks the age of the round.",
    good: "--- findings/a.md\n# Stale oracle price in borrow()\n\nThe age of the round is never checked at Pool.sol:40.\n\
           --- findings/b.md\n# borrow() rounds the fee down to zero\n\nPool.sol:40 divides before it multiplies.",
    check: Check::AcrossAll(check),
};

fn check(ctx: &Context, out: &mut Sink) {
    let findings: Vec<_> = ctx.file.findings().collect();
    let closest =
        ctx.par_map(&findings, |ws, own| findings_dupes::closest(ws, *own, Likeness::Duplicate));
    for (own, closest) in findings.into_iter().zip(closest) {
        if let Some(Closest { other, reasons, .. }) = closest {
            let message = format!(
                "likely a duplicate of {}: {}",
                findings_dupes::label(ctx, other),
                reasons.join("; ")
            );
            out.report(own.1.anchor(), message).related(
                &other.0.path,
                other.1.anchor(),
                other.1.heading(),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::case;

    #[test]
    fn an_equal_key_settles_it_until_the_auditor_says_otherwise() {
        case(
            &LIKELY_DUPLICATE,
            "
--- findings/a.md
---
title: Fees vanish
       ^^^^^^^^^^^ findings/b.md: same root_cause_key index
root_cause_key: index
---
--- findings/b.md
---
title: Late lenders earn more
       ^^^^^^^^^^^^^^^^^^^^^^ findings/a.md
root_cause_key: index
---
--- findings/c.md
---
title: Debt is forgiven
root_cause_key: index
distinct_from: [findings/a.md, findings/b.md]
---
",
        );
    }

    #[test]
    fn findings_that_are_only_begun_or_cite_other_files_stay_quiet() {
        let begun = "---\ntitle: New finding\n---\n\n## Description\n\n## Recommendation\n";
        case(&LIKELY_DUPLICATE, &format!("--- findings/a.md\n{begun}--- findings/b.md\n{begun}"));
        let text =
            "# Ownership is handed over in a single step\n\nA mistyped owner locks every setter in";
        case(
            &LIKELY_DUPLICATE,
            &format!(
                "--- findings/a.md\n{text} Pool.sol:9.\n--- findings/b.md\n{text} Gauge.sol:9.\n"
            ),
        );
    }
}
