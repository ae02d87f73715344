//! Between the code and its findings: what the code's side shows, and quoting code into a finding.
//! A language's own diagnostics and navigation are left to its own server.

mod snippets;
mod writing_up;

use std::collections::BTreeMap;

use findings_evidence::{Tag, tags_in};
use findings_syntax::Severity;
use findings_text::{Lines, markdown};
use findings_workspace::{Citing, Workspace};

pub use self::snippets::snippet;
pub use self::writing_up::{
    add_to_finding, at_pin, finding_on, permalink, selected_lines, title_from_tag, working_title,
};
use crate::{Action, At, Feature, Hover, Invocation, Lens, Listed, Target};

pub const ADD_TO_FINDING: &str = "findings.addToFinding";
pub const PERMALINK: &str = "findings.permalink";
/// Lists the findings that cite the lines of its range.
pub const CITING: &str = "findings.citing";
pub const NEW_FROM_SELECTION: &str = "findings.newFromSelection";
pub const NEW_FROM_TAG: &str = "findings.newFromTag";

/// The most findings that a hover lists.
const MOST_LISTED: usize = 12;

pub(crate) struct Source;

impl Feature for Source {
    fn hover(&self, at: &At) -> Option<Hover> {
        let citing = Some(findings_at(at, false)).filter(|citing| !citing.is_empty())?;
        let row = |citing: &Citing| {
            format!(
                "- {} ({})",
                markdown::inline(&citing.finding.rated_heading()),
                markdown::code(&at.ws.name_of(&citing.file.path))
            )
        };
        let mut rows: Vec<String> = citing.iter().take(MOST_LISTED).map(row).collect();
        rows.extend(
            (citing.len() > MOST_LISTED)
                .then(|| format!("- and {} more", citing.len() - MOST_LISTED)),
        );
        Some(Hover {
            span: at.text.trim(at.line()),
            markdown: format!("Cited by:\n\n{}", rows.join("\n")),
        })
    }

    fn references(&self, at: &At) -> Vec<Target> {
        findings_at(at, false).iter().map(target).collect()
    }

    fn actions(&self, at: &At) -> Vec<Action> {
        if at.source.is_none() {
            return snippets::actions(at);
        }
        let mut actions = Vec::new();
        if tag_at(at).is_some_and(|tag| tag.written_up.is_empty()) {
            actions.push(Action::quick_fix(
                "Write up this tag as a finding",
                Invocation::new(NEW_FROM_TAG, at.span),
            ));
        }
        // With a bare cursor these would light up every line of the code.
        if !at.span.is_empty() {
            actions.push(Action::refactor(
                "New finding from here",
                Invocation::new(NEW_FROM_SELECTION, at.span),
            ));
            if at.ws.findings().next().is_some() {
                actions.push(Action::refactor(
                    "Add to a finding…",
                    Invocation::new(ADD_TO_FINDING, at.span),
                ));
            }
            actions.push(Action::refactor("Copy permalink", Invocation::new(PERMALINK, at.span)));
        }
        actions
    }

    fn lenses(&self, at: &At) -> Vec<Lens> {
        let Some(source) = &at.source else { return Vec::new() };
        let citing = at.ws.citing(&source.name);
        let cited = citing.chunk_by(|a, b| a.lines.first == b.lines.first).map(|group| {
            let span = at.text.trim(at.text.line_span(group[0].lines.first));
            let title = match distinct(group.to_vec()).as_slice() {
                [only] => only.finding.rated_heading(),
                several => format!("{} findings", several.len()),
            };
            Lens { span, title, invocation: Invocation::new(CITING, span).with("starting", true) }
        });
        let open = tags_in(at.ws, source).into_iter().filter(Tag::is_open);
        cited
            .chain(open.map(|tag| Lens {
                span: tag.span,
                title: match tag.inside.as_slice() {
                    [] => "Write up as a finding".to_owned(),
                    _ => "Write up as a finding (inside a cited range)".to_owned(),
                },
                invocation: Invocation::new(NEW_FROM_TAG, tag.span),
            }))
            .collect()
    }
}

/// The cited lines of the source file, in runs, each with the gravest severity of those that cite it.
pub fn cited_runs(at: &At) -> Vec<(Lines, Option<Severity>)> {
    let mut gravest: BTreeMap<usize, Option<Severity>> = BTreeMap::new();
    for citing in at.source.iter().flat_map(|source| at.ws.citing(&source.name)) {
        let own = citing.finding.severity();
        for line in citing.lines.first..=citing.lines.last {
            let severity = gravest.entry(line).or_insert(own);
            *severity = std::cmp::min_by_key(*severity, own, |it| Severity::rank(*it));
        }
    }
    let lines = Vec::from_iter(gravest);
    let runs = lines.chunk_by(|a, b| a.0 + 1 == b.0 && a.1 == b.1);
    runs.map(|run| (Lines::new(run[0].0, run[run.len() - 1].0), run[0].1)).collect()
}

/// The findings that cite the line at `at`; only those whose range starts there, if `starting`.
pub fn findings_at<'a>(at: &At<'a>, starting: bool) -> Vec<Citing<'a>> {
    let line = at.text.line_of(at.offset());
    let mut citing = Vec::from_iter(at.source.iter().flat_map(|source| at.ws.citing(&source.name)));
    citing.retain(|it| it.lines.contains(line) && (!starting || it.lines.first == line));
    distinct(citing)
}

/// The citation as a place to jump to, under the name of its finding.
pub fn listed_citation(ws: &Workspace, citing: &Citing) -> Listed {
    Listed {
        label: citing.finding.rated_heading(),
        detail: Some(ws.name_of(&citing.file.path)),
        target: target(citing),
    }
}

/// The tag on the line at `at`.
pub fn tag_at<'a>(at: &At<'a>) -> Option<Tag<'a>> {
    let line = at.line();

    let source = at.source.as_ref().filter(|_| at.text.slice(line).contains(['/', '*', '@']))?;
    tags_in(at.ws, source).into_iter().find(|tag| line.meets(tag.span))
}

/// One citation of each finding, the most severe first.
pub fn distinct(mut citing: Vec<Citing>) -> Vec<Citing> {
    citing.sort_by_key(|citing| {
        (Severity::rank(citing.finding.severity()), &citing.file.path, citing.citation.span)
    });
    citing.dedup_by(|a, b| std::ptr::eq(a.finding, b.finding));
    citing
}

fn target(citing: &Citing) -> Target {
    Target { span: citing.citation.span, ..Target::finding(citing.file, citing.finding) }
}

#[cfg(test)]
mod tests;
