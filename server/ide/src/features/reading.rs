//! How a report was read, and the actions that correct it.

use findings_syntax::{Document, Shape};
use findings_text::{CommandId, Span, plural};
use findings_workspace::{FileKind, FindingFile};

use crate::{Action, At, Feature, Invocation, Lens};

pub(crate) struct Reading;

impl Feature for Reading {
    fn lenses(&self, at: &At) -> Vec<Lens> {
        let report = file(at).filter(|it| it.document.shape == Shape::Report);
        let span = at.text.line_span(1);
        let lens = |it: &FindingFile| Lens {
            span,
            title: how_read(&it.document),
            invocation: Invocation::new(CommandId::ListDocument, span),
        };
        report.map(lens).into_iter().collect()
    }

    fn actions(&self, at: &At) -> Vec<Action> {
        let Some(file) = file(at) else { return Vec::new() };
        let (line, doubts) = (at.text.line_around(at.offset()), at.ws.doubts_in(&file.path));
        let doubt = doubts.iter().find(|it| it.lines().any(|span| span.meets(line)));
        let settling =
            |value: &str| Invocation::new(CommandId::SettleReading, line).with("value", value);
        let (is_title, no_finding) = ("This is a finding's title", "This is no finding");
        let is_read = file
            .document
            .finding_at(line.start)
            .is_some_and(|it| it.in_report && it.span.start == line.start);
        match doubt {
            Some(doubt) => {
                let mut choices = Vec::from_iter(
                    [(is_title, "title"), (no_finding, "no-finding")]
                        .into_iter()
                        .filter(|_| doubt.is_of_titles),
                );
                choices.rotate_left(usize::from(is_read && doubt.is_of_titles));
                choices
                    .extend(doubt.has_other_reading.then_some(("Take the other reading", "other")));
                choices
                    .into_iter()
                    .map(|(title, value)| Action::quick_fix(title, settling(value)))
                    .collect()
            }
            None if is_read => vec![Action::refactor(no_finding, settling("no-finding"))],
            None if is_heading_outside_findings(&file.document, line) => {
                vec![Action::refactor(is_title, settling("title"))]
            }
            None => Vec::new(),
        }
    }
}

fn file<'a>(at: &At<'a>) -> Option<&'a FindingFile> {
    at.ws.document(at.path).map(|it| &**it).filter(|it| it.kind == FileKind::Findings)
}

fn is_heading_outside_findings(document: &Document, line: Span) -> bool {
    document.shape == Shape::Report
        && document.finding_at(line.end).is_none()
        && document.text.slice(line).starts_with(['#', '*'])
}

/// "Read as 12 findings, from `###` headings and rows; 2 set aside"
fn how_read(document: &Document) -> String {
    let mut forms = Vec::new();
    for finding in &document.findings {
        let line = document.text.slice(document.text.line_around(finding.span.start)).trim_start();
        let marks = &line[..line.len() - line.trim_start_matches('#').len()];
        let form = match line.chars().next() {
            Some('#') => format!("{marks} headings"),
            Some('|') => "rows".to_owned(),
            _ if line.starts_with("**") => "bold lines".to_owned(),
            Some('-' | '*' | '+' | '0'..='9') => "list items".to_owned(),
            _ => "lines".to_owned(),
        };
        if !forms.contains(&form) {
            forms.push(form);
        }
    }
    let from =
        if forms.is_empty() { String::new() } else { format!(", from {}", forms.join(" and ")) };
    let aside = match document.set_aside.len() {
        0 => String::new(),
        count => format!("; {count} set aside"),
    };
    format!("Read as {}{from}{aside}", plural(document.findings.len(), "finding"))
}

#[cfg(test)]
mod tests {
    use crate::testing::{action_titles, ask};

    const REPORT: &str = "--- findings/r.md\n# Audit\n\n## High\n\n### [H-1] Theft\n\nIt pays.\n\n### [H-2] Loss\n\nIt keeps.\n\n\
        ## Low\n\n| ID | Title |\n|-|-|\n| L-1 | Dust stays |\n\n## False positives\n\n### [H-3] Reentry\n\nGuarded.\n";

    #[test]
    fn the_first_line_says_how_a_report_was_read() {
        let titles = ask(&REPORT.replace("Theft", "Th$0eft"), |at| {
            Vec::from_iter(crate::lenses(at).into_iter().map(|it| it.title))
        });
        assert_eq!(titles[0], "Read as 2 findings, from ### headings; 1 set aside");
    }

    #[test]
    fn a_doubted_line_is_settled_either_way() {
        let offered = action_titles(&REPORT.replace("Dust", "Du$0st"));
        assert_eq!(offered[..2], ["This is a finding's title", "This is no finding"]);
        assert!(
            action_titles(&REPORT.replace("Theft", "Th$0eft"))
                .contains(&"This is no finding".into())
        );
        assert!(
            !action_titles(&REPORT.replace("It pays", "It$0 pays"))
                .iter()
                .any(|it| it.starts_with("This is"))
        );
    }
}
