//! A finding's id must be its own, and must spell its severity if it spells any.

use std::collections::HashMap;

use findings_syntax::{Finding, Severity, id_key, split_id};
use findings_text::{Edit, Spanned};

use crate::{Check, Context, Level, Rule, Sink};

pub(super) const DUPLICATE_ID: Rule = Rule {
    id: "duplicate-id",
    level: Level::Warning,
    summary: "Two findings of a report have the same id.",
    why: "The client's answers and the fix review refer to findings by id. `H-1` and `H-01` are the same.",
    bad: "# [H-01] Anyone can drain the vault\n\nText.\n\n# [H-01] Deposits can be locked\n\nText.",
    good: "# [H-01] Anyone can drain the vault\n\nText.\n\n# [H-02] Deposits can be locked\n\nText.",
    check: Check::Document(duplicate_id),
};

pub(super) const ID_SEVERITY_MISMATCH: Rule = Rule {
    id: "id-severity-mismatch",
    level: Level::Warning,
    summary: "A finding's id spells one severity, and its group or its text gives another.",
    why: "One of them was left behind when the finding was rated again. Outside a report this is `info`.",
    bad: "# [H-01] Fees round down\n\n**Severity:** Low\n\nText.",
    good: "# [L-01] Fees round down\n\n**Severity:** Low\n\nText.",
    check: Check::Document(id_severity_mismatch),
};

/// An id, taken apart: `H-` and `01`.
struct Id<'a> {
    written: &'a Spanned,
    prefix: &'a str,
    digits: &'a str,
    finding: &'a Finding,
}

impl<'a> Id<'a> {
    fn all(ctx: &Context<'a>) -> impl Iterator<Item = Self> {
        ctx.file.findings().filter_map(|(_, finding)| {
            let written = finding.id.as_ref()?;
            let (prefix, digits) = split_id(&written.value);
            Some(Self { written, prefix, digits, finding })
        })
    }

    fn number(&self) -> u32 {
        self.digits.parse().unwrap_or_default()
    }
}

/// Hands out the number after the highest that each prefix has.
struct Numbering(HashMap<String, u32>);

impl Numbering {
    fn of(ctx: &Context) -> Self {
        let mut highest = HashMap::new();
        for id in Id::all(ctx) {
            let number = highest.entry(id_key(id.prefix)).or_default();
            *number = id.number().max(*number);
        }
        Self(highest)
    }

    /// A free id with that prefix and as many digits as `old`.
    fn next(&mut self, prefix: &str, old: &Id) -> String {
        let number = self.0.entry(id_key(prefix)).or_default();
        *number = number.saturating_add(1);
        format!("{prefix}{number:0width$}", width = old.digits.len())
    }
}

fn duplicate_id(ctx: &Context, out: &mut Sink) {
    let mut numbering = Numbering::of(ctx);
    let mut seen = HashMap::new();
    for id in Id::all(ctx) {
        // Bare numbers may start again in each group.
        let group = id.finding.severity().filter(|_| id.prefix.is_empty());
        let first = *seen.entry((id_key(&id.written.value), group)).or_insert(id.written.span);
        if first != id.written.span {
            let free = numbering.next(id.prefix, &id);
            out.report(
                id.written.span,
                format!(
                    "`{}` is the id of an earlier finding; expected each id once",
                    id.written.value
                ),
            )
            .related(&ctx.file.path, first, "first used here")
            .unsafe_fix(format!("Change the id to `{free}`"), Edit::replace(id.written.span, free));
        }
    }
}

fn id_severity_mismatch(ctx: &Context, out: &mut Sink) {
    let mut numbering = Numbering::of(ctx);
    for id in Id::all(ctx) {
        let Some(claim) = &id.finding.claim else { continue };
        let (Some(spelt), Some(rated)) = (Severity::of_id(&id.written.value), claim.severity)
        else {
            continue;
        };
        let stem = id.prefix.trim_end_matches(['-', '_']);
        let letters = stem.rsplit(['-', '_']).next().unwrap_or(stem);
        if spelt == rated || is_other_code(letters, rated) {
            continue;
        }
        let message =
            format!("`{}` stands for {spelt}, but the finding is rated {rated}", id.written.value);
        let diagnostic =
            out.report(id.written.span, message).related(&ctx.file.path, claim.span, "rated here");
        if !id.finding.in_report {
            diagnostic.at_most(Level::Info);
        }
        if letters.len() == 1 {
            let prefix =
                [&stem[..stem.len() - 1], &rated.name()[..1], &id.prefix[stem.len()..]].concat();
            let free = numbering.next(&prefix, &id);
            diagnostic.unsafe_fix(
                format!("Change the id to `{free}`"),
                Edit::replace(id.written.span, free),
            );
        }
    }
}

/// Letters that name a kind of finding as often as a severity: quality assurance, refactoring,
/// security or suggestion, and centralisation.
fn is_other_code(letters: &str, rated: Severity) -> bool {
    matches!(letters, "R" | "S") || (matches!(letters, "Q" | "QA" | "C") && rated >= Severity::Low)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::case;

    #[test]
    fn a_repeated_id_takes_the_next_free_number() {
        case(
            &DUPLICATE_ID,
            "# [H-1] A\na\n# [H-01] B\n   ^^^^ an earlier finding\nb\n# [H-04] C\nc\n# [M-01] D\nd",
        )
        .fixed("# [H-05] B");
    }

    #[test]
    fn letter_case_makes_no_other_id() {
        case(&DUPLICATE_ID, "# [H-01] A\na\n# [h-1] B\n   ^^^ an earlier finding\nb");
    }

    #[test]
    fn bare_numbers_may_start_again_in_each_group() {
        case(&DUPLICATE_ID, "## High Risk\n### 1. A\na\n## Low Risk\n### 1. B\nb");
        case(&DUPLICATE_ID, "## Low Risk\n### 1. B\nb\n### 1. C\n    ^\nc");
    }

    #[test]
    fn an_id_must_agree_with_its_group_or_its_severity_line() {
        case(
            &ID_SEVERITY_MISMATCH,
            "## Medium Risk\n### [M-01] A\na\n### X-H-01 B\n    ^^^^^^ rated Medium\nb",
        )
        .fixed("### X-M-01 B");
        case(
            &ID_SEVERITY_MISMATCH,
            "# [M-01] A\na\n# [H-01] B\n   ^^^^ stands for High\nSeverity: Medium",
        )
        .fixed("# [M-02] B");
    }

    #[test]
    fn letters_that_are_no_severity_are_left_alone() {
        case(
            &ID_SEVERITY_MISMATCH,
            "## Low Risk\n### [C-01] A\na\n### [QA-1] B\nb\n### [VLT-1] C\nc",
        );
    }
}
