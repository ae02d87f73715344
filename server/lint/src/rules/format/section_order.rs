//! Each section of the format stands once, and in the format's order. Entries for a platform are
//! left alone: there a second Impact or PoC tells of a second way to attack.

use findings_syntax::{Finding, Section};
use findings_text::{Edit, Span};

use crate::{Check, Context, Fix, Level, Rule, Sink};

pub(super) const REPEATED_SECTION: Rule = Rule {
    id: "repeated-section",
    level: Level::Warning,
    summary: "A section of Grimoire's format stands twice.",
    why: "Readers and tools stop at the first, so the second is easily lost.",
    bad: "---\nseverity: High\n---\n\n## Description\n\nIt pays twice.\n\n## Description\n\nAnyone can call it.",
    good: "---\nseverity: High\n---\n\n## Description\n\nIt pays twice.\n\nAnyone can call it.",
    check: Check::Finding(repeated_section),
};

pub(super) const MISPLACED_SECTION: Rule = Rule {
    id: "misplaced-section",
    level: Level::Warning,
    summary: "The sections are not in the order of Grimoire's format.",
    why: "A client reads many findings in a row, and expects each part in the same place.",
    bad: "---\nseverity: High\n---\n\n## Recommendation\n\nPay once.\n\n## Description\n\nIt pays twice.",
    good: "---\nseverity: High\n---\n\n## Description\n\nIt pays twice.\n\n## Recommendation\n\nPay once.",
    check: Check::Finding(misplaced_section),
};

fn repeated_section(ctx: &Context, finding: &Finding, out: &mut Sink) {
    let mut firsts = vec![None; finding.template.sections.len()];
    for (slot, section) in slotted(finding) {
        let first: &Section = firsts[slot].get_or_insert(section);
        if first.span != section.span {
            let message = format!(
                "this is a second `{}` section; expected one",
                finding.template.sections[slot].heading
            );
            out.report(section.heading.span, message).related(
                &ctx.file.path,
                first.heading.span,
                "the first one",
            );
        }
    }
}

fn misplaced_section(_: &Context, finding: &Finding, out: &mut Sink) {
    let mut seen: Vec<(usize, &Section)> = Vec::new();
    for (slot, section) in slotted(finding) {
        if seen.iter().any(|(other, _)| *other == slot) {
            continue;
        }
        if let Some((_, later)) = seen.iter().find(|(other, _)| *other > slot) {
            let message = format!(
                "`{}` comes after `{}`; expected it before",
                section.heading.value, later.heading.value
            );
            let diagnostic = out.report(section.heading.span, message);
            // An import keeps the order that its author chose.
            if finding.is_imported() {
                diagnostic.at_most(Level::Info);
            }
            // An open fence would swallow whatever is moved below it.
            if finding.fences.iter().all(|fence| fence.closed) {
                diagnostic.offer(reordering(finding));
            }
            return;
        }
        seen.push((slot, section));
    }
}

fn slotted(finding: &Finding) -> impl Iterator<Item = (usize, &Section)> {
    let sections =
        finding.sections.iter().filter(|_| finding.template.frontmatter && !finding.in_report);
    sections.filter_map(|section| Some((section.slot?, section)))
}

/// A section of the author's own moves with the one above it. The fix needs consent, since the text
/// may say "above" and "below".
fn reordering(finding: &Finding) -> Fix {
    let ends = slotted(finding).skip(1).map(|(_, next)| next.span.start).chain([finding.span.end]);
    let place = |((slot, section), end): ((usize, &Section), usize)| {
        (slot, finding.text.trim(Span::new(section.span.start, end)))
    };
    let places: Vec<(usize, Span)> = slotted(finding).zip(ends).map(place).collect();
    let mut sorted = places.clone();
    sorted.sort();
    let moves = places.iter().zip(&sorted).filter(|(old, new)| old != new);
    let edits = moves.map(|(old, new)| Edit::replace(old.1, finding.slice(new.1))).collect();
    Fix::new("Put the sections in order", edits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::case;

    #[test]
    fn a_repeat_is_not_also_out_of_order() {
        let start =
            "---\nseverity: Low\n---\n## Description\nA.\n## Recommendation\nB.\n## description\n";
        case(&REPEATED_SECTION, &format!("{start}   ^^^^^^^^^^^ second `Description`\nC."));
        case(&MISPLACED_SECTION, &format!("{start}C."));
    }

    #[test]
    fn reordering_keeps_every_section_whole() {
        let text = "---\nseverity: Low\n---\n## Recommendation\nB.\n\n## Notes\nC.\n\n## Description\n   ^^^^^^^^^^^ after `Recommendation`\nA.";
        case(&MISPLACED_SECTION, text)
            .fixed("---\n## Description\nA.\n\n## Recommendation\nB.\n\n## Notes\nC.\n");
    }

    #[test]
    fn a_platforms_entry_may_take_any_order() {
        for rule in [REPEATED_SECTION, MISPLACED_SECTION] {
            case(
                &rule,
                "auditor\n\nHigh\n\n# T\n\n### Impact\nA.\n### Summary\nB.\n### Impact\nC.",
            );
        }
    }
}
