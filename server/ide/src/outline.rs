//! The outline of a document, its folds, and the search for findings by title.

use std::cmp::Reverse;

use findings_syntax::{Finding, Section, Severity};
use findings_text::Span;
use findings_workspace::{FileKind, FindingFile, Listed, Target, Workspace};
use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};

use crate::{OutlineItem, OutlineKind};

/// An editor asks again at each keystroke, so more than this is never seen.
const MOST_RESULTS: usize = 500;

/// Each finding, with its sections under it.
pub fn outline(file: &FindingFile) -> Vec<OutlineItem> {
    let item = |finding: &Finding| OutlineItem {
        name: finding.heading(),
        detail: finding.severity().map(|severity| severity.to_string()),
        kind: OutlineKind::Finding,
        span: finding.text.trim(finding.span).join(finding.anchor()),
        name_span: finding.anchor(),
        // Editors refuse an entry with no name, as a heading has while it is typed.
        children: finding
            .sections
            .iter()
            .filter(|it| !it.heading.value.trim().is_empty())
            .map(|it| section_item(finding, it))
            .collect(),
    };
    findings_of(file).map(item).collect()
}

/// The findings of a report, and every finding's fields, sections and code blocks.
pub fn folds(file: &FindingFile) -> Vec<Span> {
    let text = file.text();
    let mut folds = Vec::new();
    for finding in findings_of(file) {
        folds.extend(finding.in_report.then_some(finding.span));
        folds.extend(finding.fields.iter().map(|fields| fields.span));
        folds.extend(finding.sections.iter().map(|section| section.span));
        folds.extend(finding.fences.iter().map(|fence| fence.span));
    }
    let mut folds: Vec<Span> = folds
        .into_iter()
        .map(|span| text.trim(span))
        .filter(|span| text.lines_of(*span).count() > 1)
        .collect();
    folds.sort_by_key(|span| (span.start, Reverse(span.end)));
    folds
}

/// The findings whose id and title match `query`: the best match first, then the most severe.
pub fn search(ws: &Workspace, query: &str) -> Vec<Listed> {
    let pattern = Pattern::new(query, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
    let (mut matcher, mut buffer) = (Matcher::new(Config::DEFAULT), Vec::new());
    let mut found = Vec::new();
    for (file, finding) in ws.findings() {
        let label = finding.heading();
        if let Some(score) = pattern.score(Utf32Str::new(&label, &mut buffer), &mut matcher) {
            let severity = finding.severity();
            let listed = Listed {
                label,
                detail: severity.map(|it| it.to_string()),
                target: Target::finding(file, finding),
            };
            found.push(((Reverse(score), Severity::rank(severity)), listed));
        }
    }
    found.sort_by_key(|(rank, _)| *rank);
    found.into_iter().take(MOST_RESULTS).map(|(_, listed)| listed).collect()
}

fn findings_of(file: &FindingFile) -> impl Iterator<Item = &Finding> {
    file.findings().filter(|(file, _)| file.kind == FileKind::Findings).map(|(_, finding)| finding)
}

fn section_item(finding: &Finding, section: &Section) -> OutlineItem {
    OutlineItem {
        name: section.heading.value.clone(),
        detail: section.is_empty.then(|| "empty".into()),
        kind: OutlineKind::Section,
        span: finding.text.trim(section.span),
        name_span: section.heading.span,
        children: Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use findings_workspace::testing::Fixture;

    use super::*;

    #[test]
    fn a_finding_holds_its_named_sections_and_folds_what_spans_lines() {
        let fixture = Fixture::new(
            "--- findings/a.md\n---\ntitle: Drain\nseverity: low\n---\n## Description\n\n```\nf();\n```\n\n## Details\n\n##\n",
        );
        let (file, _) = fixture.finding();
        let [item] = outline(file).try_into().unwrap();
        assert_eq!((item.name.as_str(), item.detail.as_deref()), ("Drain", Some("Low")));
        let sections: Vec<_> =
            item.children.iter().map(|it| (it.name.as_str(), it.detail.as_deref())).collect();
        assert_eq!(sections, [("Description", None), ("Details", Some("empty"))]);
        let lines: Vec<_> =
            folds(file).into_iter().map(|span| file.text().lines_of(span).to_string()).collect();
        assert_eq!(lines, ["1-4", "5-9", "7-9"]);
    }

    #[test]
    fn findings_are_found_by_parts_of_their_titles() {
        let fixture = Fixture::new(
            "--- findings/a.md\n# [L-01] Stale oracle price\n--- findings/b.md\n# [H-01] Reentrancy in withdraw\n",
        );
        let labels = |query| {
            search(&fixture.workspace(), query).into_iter().map(|it| it.label).collect::<Vec<_>>()
        };
        assert_eq!(labels("price ORCL"), ["[L-01] Stale oracle price"]);
        assert_eq!(labels(""), ["[H-01] Reentrancy in withdraw", "[L-01] Stale oracle price"]);
    }
}
