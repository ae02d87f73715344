//! The numbers in a report's summary must be those of its findings.

use findings_syntax::{Severity, StatedCount};
use findings_text::{Edit, Spanned, plural};
use findings_workspace::FileKind;

use super::sentences;
use crate::{Check, Context, Level, Rule, Sink};

pub(super) const COUNT_MISMATCH: Rule = Rule {
    id: "count-mismatch",
    level: Level::Warning,
    summary: "A report states a number of findings that is not the number it holds.",
    why: "The summary is what most readers see, and it goes stale whenever a finding is added or rated again. In the report's own texts, such as `summary.md`, a sentence like \"We found three High issues\" counts too.",
    bad: "- High: 2\n\n# Findings\n\n## [H-01] Anyone can drain the vault\n\nText.",
    good: "- High: 1\n\n# Findings\n\n## [H-01] Anyone can drain the vault\n\nText.",
    check: Check::Document(count_mismatch),
};

fn count_mismatch(ctx: &Context, out: &mut Sink) {
    let document = &ctx.file.document;
    let is_text = ctx.file.kind == FileKind::ReportText;
    let in_prose =
        document.findings.iter().filter(|_| is_text).flat_map(|it| sentences::counts(it));
    let in_prose = Vec::from_iter(in_prose);
    if document.stated_counts.is_empty() && in_prose.is_empty() {
        return;
    }
    let findings = match is_text {
        true => Vec::from_iter(ctx.findings().filter(|it| !it.1.is_withheld())),
        false => Vec::from_iter(ctx.file.findings()),
    };
    let has_unrated = findings.iter().any(|it| it.1.severity().is_none());
    // An unrated finding might belong to any severity.
    let checked = Severity::ALL.into_iter().map(Some).filter(|_| !has_unrated).chain([None]);
    for severity in checked {
        let held = findings.iter().filter(|it| severity.is_none() || it.1.severity() == severity);
        let held = held.count();
        let mut report = |count: &Spanned<usize>| {
            let kind = severity.map_or(String::new(), |severity| format!("{severity} "));
            let stated = plural(count.value, &format!("{kind}finding"));
            let edit = Edit::replace(count.span, held.to_string());
            out.report(count.span, format!("states {stated}, but the report holds {held}"))
                .unsafe_fix(format!("Change to {held}"), edit);
        };
        for said in in_prose.iter().filter(|it| it.stated.severity == severity) {
            let count = &said.stated.count;
            if count.value > held || (said.is_of_all && count.value < held) {
                report(count);
            }
        }
        let stated: Vec<&StatedCount> =
            document.stated_counts.iter().filter(|it| it.severity == severity).collect();
        // The number may be given in parts: by contract, or as notes and as non-critical issues.
        if stated.iter().fold(0_usize, |sum, it| sum.saturating_add(it.count.value)) == held {
            continue;
        }
        stated.into_iter().filter(|it| it.count.value != held).for_each(|it| report(&it.count));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::case;

    const FINDINGS: &str = "\n\n# [H-01] A\na\n# [I-01] B\nb\n# [NC-01] C\nc";

    #[test]
    fn a_stale_number_is_reported_and_corrected() {
        let summary = "| Severity | Count |\n|-|-|\n| High | 2 |\n         ^ 2 High findings, but the report holds 1\n| Low | 0 |\n| Total | 4 |\n          ^ holds 3";
        case(&COUNT_MISMATCH, &format!("{summary}{FINDINGS}")).fixed("| High | 1 |");
    }

    #[test]
    fn the_reports_own_sentences_are_held_against_the_findings() {
        let with = |summary: &str| {
            let rated =
                |(at, severity)| format!("--- findings/{at}.md\n---\nseverity: {severity}\n---\n");
            let findings =
                ["High", "High", "Low", "Low\nstatus: dismissed"].into_iter().enumerate();
            format!("{}--- report/summary.md\n{summary}", String::from_iter(findings.map(rated)))
        };
        case(&COUNT_MISMATCH, &with("We found 3 High and one Low.\n         ^ holds 2"))
            .fixed("2 High");
        case(
            &COUNT_MISMATCH,
            &with("The review identified two issues.\n                      ^^^ holds 3"),
        );
        case(&COUNT_MISMATCH, &with("Three high-severity bugs were fixed.\n^^^^^"));
        case(&COUNT_MISMATCH, &with("We found no Low issues.\n         ^^"));
        case(&COUNT_MISMATCH, &with("- High: 1\n        ^"));
        let quiet = "We found 3 issues: two High, 1 Low and no Critical ones. One High finding is fixed. \
                     We found one High issue in `Vault`. The previous audit found 9 High issues. \
                     There are 5 low-level calls, and 4 high value pools. No High issues remain.";
        case(&COUNT_MISMATCH, &with(quiet));
    }

    #[test]
    fn parts_that_add_up_are_right() {
        case(&COUNT_MISMATCH, &format!("- Informational: 1\n- Non-critical: 1{FINDINGS}"));
    }

    #[test]
    fn an_unrated_finding_leaves_the_question_open() {
        case(&COUNT_MISMATCH, &format!("- High: 2{FINDINGS}\n# [VLT-4] D\nd"));
    }
}
