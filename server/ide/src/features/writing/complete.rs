//! Completes keys, severities, types and headings.

use findings_syntax::{FIELDS, FieldInfo, FieldUse, Finding, Holder, key};
use findings_text::{Edit, Span, markdown};
use findings_workspace::blanks::{Offered, offered_severities};

use super::field_cursor::FieldCursor;
use super::glossary::TYPES;
use crate::{At, Completion, CompletionKind};

pub(super) fn completions(at: &At, finding: &Finding) -> Vec<Completion> {
    match FieldCursor::at(at, finding) {
        Some(FieldCursor::Key(span)) => keys(finding, span),
        Some(FieldCursor::Value(value)) => {
            let values = match value.key {
                "severity" => severities(at, finding, value.span),
                "type" => types(value.span),
                _ => Vec::new(),
            };
            values
                .into_iter()
                .map(|it| Completion {
                    edit: Edit::replace(value.span, format!("{}{}", value.gap, it.label)),
                    ..it
                })
                .collect()
        }
        None if at.fields(finding).is_some() => Vec::new(),
        None if finding.fences.iter().any(|fence| fence.code.touches(at.offset())) => Vec::new(),
        None => severity_in_text(at, finding)
            .map_or_else(|| headings(at, finding), |span| severities(at, finding, span)),
    }
}

fn keys(finding: &Finding, span: Span) -> Vec<Completion> {
    let is_comment = finding.fields.as_ref().is_some_and(|fields| fields.holder == Holder::Comment);
    let is_wanted = |key: &str| {
        finding.field(key).is_none_or(|field| field.key.span == span)
            && !(is_comment && key == key::TITLE)
    };
    let has_colon = finding.text[span.end..].starts_with(':');
    let offer = |&FieldInfo { key, usage, meaning }| {
        let tail = match key {
            _ if has_colon => "",
            key::CONTEXT => ":\n  - ",
            _ => ": ",
        };
        let need = if usage == FieldUse::Core && finding.template.frontmatter {
            "required"
        } else {
            "optional"
        };
        Completion::new(CompletionKind::Key, span, key)
            .inserting(format!("{key}{tail}"))
            .detail(need)
            .documentation(meaning)
    };
    FIELDS
        .iter()
        .filter(|field| field.usage != FieldUse::Internal && is_wanted(field.key))
        .map(offer)
        .collect()
}

fn severities(at: &At, finding: &Finding, span: Span) -> Vec<Completion> {
    let offer = |Offered { name, meaning, judge, .. }| {
        let completion = Completion::new(CompletionKind::Value, span, name);
        Completion { detail: judge, ..completion.documentation(markdown::inline(&meaning)) }
    };
    offered_severities(at.ws, finding).into_iter().map(offer).collect()
}

fn types(span: Span) -> Vec<Completion> {
    TYPES
        .iter()
        .map(|(name, meaning)| {
            Completion::new(CompletionKind::Value, span, *name).documentation(*meaning)
        })
        .collect()
}

/// The word at the cursor, if it follows `Severity:` or stands on the line that a byline gives it.
fn severity_in_text(at: &At, finding: &Finding) -> Option<Span> {
    const BYLINE: usize = 3;
    let (offset, before) = (at.offset(), at.line_before());
    let lead = before.trim_end_matches(char::is_alphabetic);
    let is_labelled = lead.contains(':')
        && lead.trim_matches(|it: char| !it.is_alphabetic()).eq_ignore_ascii_case("severity");
    let is_byline = finding.template.byline
        && lead.is_empty()
        && at.text.line_of(offset) == BYLINE
        && offset < finding.anchor().start;
    (is_labelled || is_byline).then(|| at.word(char::is_alphabetic))
}

/// The template's sections that the finding still lacks.
fn headings(at: &At, finding: &Finding) -> Vec<Completion> {
    let (template, before) = (&finding.template, at.line_before());
    let words = before.trim_start_matches('#');
    let typed = before.len() - words.len();
    let is_title = typed == 1 && template.level > 1 && !words.is_empty();
    if !(1..=6).contains(&typed) || is_title {
        return Vec::new();
    }
    let marks = "#".repeat(if words.is_empty() { typed.max(template.level.into()) } else { typed });
    let line = at.line();
    let is_elsewhere = |slot| {
        finding.sections.iter().any(|it| it.slot == Some(slot) && !line.covers(it.heading.span))
    };
    let lacking = template.sections.iter().enumerate().filter(|(slot, _)| !is_elsewhere(*slot));
    lacking
        .map(|(_, section)| {
            let heading = format!("{marks} {}", section.heading);
            Completion::new(CompletionKind::Heading, line, &section.heading)
                .inserting(&heading)
                .filtered_by(heading)
                .detail(if section.required { "required" } else { "optional" })
                .documentation(markdown::inline(&section.purpose))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use findings_workspace::testing::Fixture;

    use super::*;
    use crate::testing::{completed_line, completion_labels};

    fn fields(lines: &str) -> String {
        format!("--- grimoire/findings/a.md\n---\ntitle: T\n{lines}\n---\n")
    }

    #[test]
    fn the_keys_that_are_lacking_come_first() {
        assert_eq!(
            completion_labels(&fields("type: dos\n$0"))[..3],
            ["severity", "context", "commit"]
        );
        assert_eq!(completed_line(&fields("sev$0"), "severity"), "severity: ");
        assert_eq!(completed_line(&fields("se$0vrity: Low"), "severity"), "severity: Low");
        assert_eq!(completed_line("--- grimoire/findings/a.md\n---\nti$0", "title"), "title: ");
    }

    #[test]
    fn a_value_replaces_the_word_and_keeps_what_surrounds_it() {
        assert_eq!(completed_line(&fields("severity:$0"), "High"), "severity: High");
        assert_eq!(
            completed_line(&fields("severity: \"L$0ow\" # for now"), "High"),
            "severity: \"High\" # for now"
        );
        assert_eq!(
            completed_line(&fields("type: access-$0"), "access-control"),
            "type: access-control"
        );
        assert!(completion_labels(&fields("severity: Low # $0")).is_empty());
    }

    #[test]
    fn severities_are_those_of_the_template() {
        let rest = "\n\n# T\n\n### Summary\n### Root Cause\n### Internal Pre-conditions\n### External Pre-conditions\n### Impact";
        assert_eq!(
            completion_labels(&format!("--- findings/a.md\nauditor\n\n$0{rest}")),
            ["High", "Medium"]
        );
        assert_eq!(
            completed_line("--- findings/a.md\n# T\n\n**Severity:** g$0\n", "Gas"),
            "**Severity:** Gas"
        );
    }

    #[test]
    fn a_chosen_platform_narrows_the_scale() {
        let files =
            format!("--- findings.toml\nplatform = \"sherlock\"\n{}", fields("severity: $0"));
        assert_eq!(completion_labels(&files), ["High", "Medium"]);
    }

    /// Editors drop a completion whose range leaves the cursor or its line.
    #[test]
    fn wherever_the_cursor_is_a_completion_replaces_text_around_it() {
        let text = "---\ntitle: é\nseverity:\t'H\ntype:é # é\ncontext: [é.sol:, \"é\n  -é.sol#\n- \n---\n#é\n## PoC\n@é.sol: [[é\nSeverity:é";
        let fixture = Fixture::with_newline(
            &format!("--- é.sol\ncontract A {{}}\n--- findings/a.md\n{text}"),
            "\r\n",
        );
        let (ws, path) = (fixture.workspace(), fixture.path("findings/a.md"));
        let text = At::file(&ws, &path).unwrap().text;
        let mut offered = 0;
        for (offset, _) in text.char_indices().filter(|(_, it)| *it != '\n') {
            let line = text.line_around(offset);
            for completion in
                crate::completions(&At::file(&ws, &path).unwrap().with_span(Span::at(offset)))
            {
                assert!(
                    completion.edit.span.touches(offset) && line.covers(completion.edit.span),
                    "at {offset}: {completion:?}"
                );
                offered += 1;
            }
        }
        assert!(offered > 100);
    }

    #[test]
    fn headings_are_those_not_yet_written() {
        let body = |rest: &str| {
            format!("{}## Description\nA.\n## Details\n{rest}", fields("severity: Low"))
        };
        assert_eq!(
            completion_labels(&body("## $0")),
            ["Proof of Concept", "Recommendation", "References"]
        );
        assert_eq!(completed_line(&body("#$0"), "References"), "## References");
        assert!(completion_labels(&body("```python\n## $0\n```")).is_empty());
        assert!(completion_labels(&body("Some text$0")).is_empty());
    }
}
