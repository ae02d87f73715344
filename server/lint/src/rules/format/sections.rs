//! The sections that a template requires. Only a template with frontmatter is a format; the others
//! are forms whose platforms accept entries with parts left out, so there it is only advice.

use findings_syntax::{BlockKind, Finding, Role, Section};
use findings_text::{Edit, Span, nearest};

use super::broken_heading::broken_headings;
use crate::rules::empty_section_message;
use crate::{Check, Context, Level, Rule, Sink};

pub(super) const MISSING_SECTION: Rule = Rule {
    id: "missing-section",
    level: Level::Error,
    summary: "A section that the finding's template requires is absent.",
    why: "Readers look for it by its heading. Outside Grimoire's format this is `info`, unless the \
          flaw is described nowhere.",
    bad: "---\nseverity: High\n---\n\n## Description\n\nAnyone can drain the vault.",
    good: "---\nseverity: High\n---\n\n## Description\n\nAnyone can drain the vault.\n\n## Recommendation\n\nCheck the caller.",
    check: Check::Finding(missing_section),
};

pub(super) const EMPTY_SECTION: Rule = Rule {
    id: "empty-section",
    level: Level::Error,
    summary: "A required section holds nothing but comments or `_No response_`.",
    why: "The heading promises what the finding does not give. Outside Grimoire's format this is \
          `info`, unless the flaw is described nowhere.",
    bad: "---\nseverity: High\n---\n\n## Recommendation",
    good: "---\nseverity: High\n---\n\n## Recommendation\n\nCheck the caller.",
    check: Check::Finding(empty_section),
};

/// This much prose under Impact or PoC is an account of the flaw, as older templates placed it.
const SHORTEST_ACCOUNT: usize = 120;

fn missing_section(ctx: &Context, finding: &Finding, out: &mut Sink) {
    let template = &finding.template;
    let mut advised = Vec::new();
    for (slot, level) in wanted_slots(finding) {
        let wanted = &template.sections[slot];
        let heading = &wanted.heading;
        // The generic template is nobody's form, so the account may stand under any heading.
        let is_told_elsewhere =
            template.severities.is_empty() && wanted.role.describes() && level == Level::Info;
        if finding.sections.iter().any(|it| it.slot == Some(slot))
            || is_told_elsewhere
            || may_be_swallowed(finding, heading)
        {
            continue;
        }
        let stands_in = |it: &&Section| {
            let is_alike = it.role == Some(wanted.role)
                || nearest(&it.heading.value, [heading.as_str()]).is_some();
            it.slot.is_none() && is_alike && (template.frontmatter || it.role.is_none())
        };
        match finding.sections.iter().find(stands_in).map(|it| &it.heading) {
            Some(other) => {
                let message = format!(
                    "found the heading `{}`; the {} template expects `{heading}`",
                    other.value, template.label
                );
                out.report(other.span, message).at_most(level).unsafe_fix(
                    format!("Change the heading to `{heading}`"),
                    Edit::replace(other.span, heading),
                );
            }
            None if level == Level::Info => advised.push(slot),
            None => report_absent(ctx, finding, &[slot], level, out),
        }
    }
    // An entry that ignores its platform's form is told so once.
    if !advised.is_empty() {
        report_absent(ctx, finding, &advised, Level::Info, out);
    }
}

fn report_absent(ctx: &Context, finding: &Finding, slots: &[usize], level: Level, out: &mut Sink) {
    let template = &finding.template;
    let names: Vec<String> =
        slots.iter().map(|slot| format!("`{}`", template.sections[*slot].heading)).collect();
    let wanted = if slots.len() == 1 { "one" } else { "each" };
    let message = format!(
        "there is no {} section; the {} template expects {wanted}",
        super::either(&names),
        template.label
    );
    let diagnostic = out.report(finding.anchor(), message).at_most(level);
    // The section may be there, under a heading that has its own fix.
    if broken_headings(ctx, finding).next().is_some() {
        return;
    }
    for (slot, name) in slots.iter().zip(names) {
        diagnostic.unsafe_fix(format!("Add the {name} section"), finding.add_section(*slot, ""));
    }
}

fn empty_section(_: &Context, finding: &Finding, out: &mut Sink) {
    for (slot, level) in wanted_slots(finding) {
        let mut sections = finding.sections.iter().filter(|it| it.slot == Some(slot));
        let Some(first) = sections.next() else { continue };
        // A flaw may well have no preconditions.
        if first.is_empty
            && sections.all(|it| it.is_empty)
            && first.role != Some(Role::Preconditions)
        {
            let purpose = &finding.template.sections[slot].purpose;
            out.report(first.heading.span, empty_section_message(&first.heading.value, purpose))
                .at_most(level.min(super::level_of_gaps(finding)));
        }
    }
}

/// The required sections that are worth a word, each with the level of its absence.
fn wanted_slots(finding: &Finding) -> Vec<(usize, Level)> {
    let template = &finding.template;
    let required = || template.sections.iter().enumerate().filter(|(_, section)| section.required);
    let with_role =
        |wanted: fn(Role) -> bool| required().find(|(_, it)| wanted(it.role)).map(|(slot, _)| slot);
    let description =
        with_role(|role| role == Role::Description).or_else(|| with_role(Role::describes));
    if finding.in_report {
        let has_text = finding.blocks.iter().any(|block| is_text(block.kind));
        return description
            .filter(|_| !has_text)
            .map(|slot| (slot, Level::Warning))
            .into_iter()
            .collect();
    }
    let is_needed =
        |slot| template.frontmatter || (Some(slot) == description && !is_described(finding));
    required()
        .map(|(slot, _)| (slot, if is_needed(slot) { Level::Error } else { Level::Info }))
        .collect()
}

/// Whether the flaw is told anywhere, under whatever heading.
fn is_described(finding: &Finding) -> bool {
    let prose = |span: Span| finding.prose_in(span).map(Span::len).sum::<usize>();
    let tells = |section: &Section| match section.role {
        Some(Role::Tools | Role::References | Role::Recommendation | Role::Discussion) => false,
        Some(role) if !role.describes() => prose(section.span) >= SHORTEST_ACCOUNT,
        _ => !section.is_empty,
    };
    let states_severity = |span: &Span| {
        span.len() < 40 && finding.claim.as_ref().is_some_and(|it| span.covers(it.span))
    };
    finding.prose_in(finding.preamble).any(|span| !states_severity(&span))
        || finding.sections.iter().any(tells)
}

fn is_text(kind: BlockKind) -> bool {
    !matches!(kind, BlockKind::Heading { .. } | BlockKind::Comment)
}

/// Whether the heading is written, but the parser may have taken it for something else.
fn may_be_swallowed(finding: &Finding, heading: &str) -> bool {
    let open_fence = finding.fences.last().filter(|fence| !fence.closed).map(|fence| fence.span);
    let doubtful = finding.has_parse_error.then_some(finding.span).or(open_fence);
    doubtful.is_some_and(|span| {
        let heading = heading.to_lowercase();
        let mut marked =
            finding.slice(span).lines().filter(|line| line.trim_start().starts_with(['#', '*']));
        marked.any(|line| line.to_lowercase().contains(&heading))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Case, case, with_header};

    const FIELDS: &str = "---\ntitle: T\nseverity: Low\n---\n";

    fn levels(rule: &Rule, text: &str) -> Vec<Level> {
        Case::unchecked(rule, &with_header(text))
            .diagnostics()
            .iter()
            .map(|(_, it)| it.level)
            .collect()
    }

    #[test]
    fn a_missing_section_is_added_in_its_place() {
        let text = "---\ntitle: T\n       ^ no `Recommendation` section\nseverity: Low\n---\n\
                    ## Description\n\n```md\n## Recommendation\n```\n\n## References\n\n[1] A";
        case(&MISSING_SECTION, text).fixed("```\n\n## Recommendation\n\n## References");
    }

    #[test]
    fn a_heading_that_stands_in_is_renamed() {
        for heading in ["Mitigation", "Recomendation"] {
            let carets = "^".repeat(heading.len());
            case(&MISSING_SECTION, &format!("{FIELDS}## Description\n\nA.\n\n## {heading}\n   {carets} expects `Recommendation`\n\nB."))
                .fixed("## Recommendation\n\nB.");
        }
    }

    #[test]
    fn a_heading_that_a_fence_swallowed_is_not_missing() {
        case(
            &MISSING_SECTION,
            &format!("{FIELDS}## Description\n\n```\ncode\n\n## Recommendation\n\nB."),
        );
    }

    #[test]
    fn only_required_sections_must_hold_text() {
        case(
            &EMPTY_SECTION,
            &format!(
                "{FIELDS}## Description\n   ^^^^^^^^^^^ expected the component\n<!-- later -->\n## Details\n## Recommendation\nB."
            ),
        );
    }

    #[test]
    fn on_a_platform_only_the_lack_of_any_description_is_an_error() {
        let entry = |summary: &str| {
            format!(
                "auditor\n\nHigh\n\n# T\n\n### Summary\n\n{summary}\n\n### Internal Pre-conditions\n\n_No response_\n\n\
                     ### External Pre-conditions\n\n### Attack Path\n\n_No response_\n\n### Impact\n\nLoss."
            )
        };
        assert_eq!(levels(&MISSING_SECTION, &entry("It pays twice.")), [Level::Info]);
        assert_eq!(levels(&EMPTY_SECTION, &entry("It pays twice.")), [Level::Info]);
        assert_eq!(levels(&EMPTY_SECTION, &entry("_No response_")), [Level::Error, Level::Info]);
    }

    #[test]
    fn an_entry_that_ignores_the_form_is_told_so_once() {
        let note = "`External Pre-conditions`, `Attack Path` or `Impact` section";
        case(
            &MISSING_SECTION,
            &format!(
                "auditor\n\nHigh\n\n# T\n  ^ {note}\n### Summary\nA.\n### Root Cause\nB.\n### Internal Pre-conditions"
            ),
        );
    }

    #[test]
    fn plain_text_under_a_title_is_a_description() {
        assert_eq!(levels(&MISSING_SECTION, "# T\n\nIt pays twice.\n\n## Fix\n\nPay once."), []);
        assert_eq!(
            levels(&MISSING_SECTION, "# T\n\n**Severity:** High\n\n## Fix\n\nPay once."),
            [Level::Error]
        );
    }
}
