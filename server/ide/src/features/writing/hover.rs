//! What a severity, a type, a key or a section means.

use findings_syntax::{FieldInfo, Finding, key};
use findings_text::markdown;

use super::glossary::{self, FACTORS};
use crate::Hover;
use findings_workspace::Workspace;

pub(super) fn hover(ws: &Workspace, finding: &Finding, offset: usize) -> Option<Hover> {
    let is_judged = || ws.criteria(finding).is_ok_and(|criteria| criteria.name != "generic");
    let general = severity(finding, offset).filter(|_| !is_judged());
    general.or_else(|| [kind, key, section].iter().find_map(|explain| explain(finding, offset)))
}

fn severity(finding: &Finding, offset: usize) -> Option<Hover> {
    let claim = finding
        .claim
        .as_ref()
        .filter(|claim| claim.span.touches(offset) && finding.template.has_common_scale())?;
    let severity = claim.severity?;
    Some(Hover {
        span: claim.span,
        markdown: format!("**{severity}**: {}\n\n{FACTORS}", severity.meaning()),
    })
}

fn kind(finding: &Finding, offset: usize) -> Option<Hover> {
    let kind =
        finding.field(key::TYPE)?.value.scalar().filter(|kind| kind.outer.touches(offset))?;
    let meaning = glossary::meaning_of_type(&kind.value)?;
    Some(Hover { span: kind.span, markdown: format!("**{}**: {meaning}", kind.value) })
}

fn key(finding: &Finding, offset: usize) -> Option<Hover> {
    let key = finding
        .fields
        .as_ref()?
        .entries
        .iter()
        .map(|field| &field.key)
        .find(|key| key.span.touches(offset))?;
    let meaning = FieldInfo::named(&key.value)?.meaning;
    Some(Hover { span: key.span, markdown: format!("**{}**: {meaning}", key.value) })
}

fn section(finding: &Finding, offset: usize) -> Option<Hover> {
    let section =
        finding.section_at(offset).filter(|section| offset <= section.heading.span.end)?;
    let own = finding.template.sections.get(section.slot?)?;
    let need = if own.required { "required" } else { "optional" };
    // A team's template comes from the audited repository.
    let [heading, label, purpose] =
        [&own.heading, &finding.template.label, &own.purpose].map(|text| markdown::inline(text));
    Some(Hover {
        span: section.heading.span,
        markdown: format!("**{heading}**, {need} in the {label} template\n\n{purpose}"),
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::hover;

    #[test]
    fn a_severity_has_its_definition_and_its_factors() {
        let shown = hover("--- findings/a.md\n---\nseverity: med$0ium\n---");
        assert!(
            shown.starts_with("**Medium**: The harm is real")
                && shown.contains("| Reversibility |"),
            "{shown}"
        );
        assert!(
            !hover("--- findings/a.md\nauditor\n\nHi$0gh\n\n# T\n\n### Summary\nA.")
                .contains("| Reversibility |")
        );
    }

    #[test]
    fn known_types_and_keys_are_explained() {
        assert!(hover("--- findings/a.md\n---\ntype: d$0os\n---").contains("Denial of service"));
        assert!(hover("--- findings/a.md\n---\ncon$0text:\n---").contains("affected files"));
        assert_eq!(hover("--- findings/a.md\n---\ntype: no$0vel\n---"), "");
    }

    #[test]
    fn a_heading_is_explained_by_its_own_template() {
        let shown = hover(
            "--- findings/a.md\nauditor\n\nHigh\n\n# T\n\n### Root$0 Cause\nA.\n### Attack Path\n### Internal Pre-conditions",
        );
        assert!(
            shown.starts_with("**Root Cause**, required in the Sherlock template\n\nA link"),
            "{shown}"
        );
        assert_eq!(hover("--- findings/a.md\n# T\n## Description\nTe$0xt."), "");
    }

    #[test]
    fn under_a_platform_only_its_own_definition_is_shown() {
        let shown = hover(
            "--- findings.toml\nplatform = \"sherlock\"\n--- findings/a.md\n---\nseverity: Hi$0gh\n---",
        );
        assert!(
            shown.starts_with("**High (Sherlock)**") && !shown.contains("Reversibility"),
            "{shown}"
        );
    }
}
