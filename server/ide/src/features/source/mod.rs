//! Between the code and its findings: what the code's side shows, and quoting code into a finding.
//! A language's own diagnostics and navigation are left to its own server.

mod snippets;

use std::collections::BTreeMap;

use findings_evidence::{Tag, tag_on, tags_in};
use findings_syntax::Severity;
use findings_text::{CommandId, Lines, markdown};
use findings_workspace::{Citing, Target};

use crate::{Action, At, Feature, Hover, Invocation, Lens};

/// The most findings that a hover lists.
const MOST_LISTED: usize = 12;

pub(crate) struct CodeSide;

impl Feature for CodeSide {
    fn hover(&self, at: &At) -> Option<Hover> {
        let citing = findings_at(at);
        if citing.is_empty() {
            return None;
        }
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
        findings_at(at).iter().map(Citing::target).collect()
    }

    fn actions(&self, at: &At) -> Vec<Action> {
        let Some(source) = &at.source else { return snippets::actions(at) };
        let mut actions = Vec::new();
        let tag = tag_on(at.ws, source, at.text.line_of(at.offset()));
        if tag.is_some_and(|tag| tag.written_up.is_empty()) {
            actions.push(Action::quick_fix(
                "Write up this tag as a finding",
                Invocation::new(CommandId::NewFromTag, at.span),
            ));
        }
        // With a bare cursor these would light up every line of the code.
        if !at.span.is_empty() {
            actions.push(Action::refactor(
                "New finding from here",
                Invocation::new(CommandId::NewFromSelection, at.span),
            ));
            if at.ws.findings().next().is_some() {
                actions.push(Action::refactor(
                    "Add to a finding…",
                    Invocation::new(CommandId::AddToFinding, at.span),
                ));
            }
            actions.push(Action::refactor(
                "Copy permalink",
                Invocation::new(CommandId::Permalink, at.span),
            ));
        }
        actions
    }

    fn lenses(&self, at: &At) -> Vec<Lens> {
        let Some(source) = &at.source else { return Vec::new() };
        let citing = at.ws.citing(&source.name);
        let cited = citing.chunk_by(|a, b| a.lines.first == b.lines.first).map(|group| {
            let span = at.text.trim(at.text.line_span(group[0].lines.first));
            let title = match Citing::one_of_each_finding(group.to_vec()).as_slice() {
                [only] => only.finding.rated_heading(),
                several => format!("{} findings", several.len()),
            };
            Lens {
                span,
                title,
                invocation: Invocation::new(CommandId::Citing, span).with("starting", true),
            }
        });
        let open = tags_in(at.ws, source).into_iter().filter(Tag::is_open);
        cited
            .chain(open.map(|tag| Lens {
                span: tag.span,
                title: match tag.inside.as_slice() {
                    [] => "Write up as a finding".to_owned(),
                    _ => "Write up as a finding (inside a cited range)".to_owned(),
                },
                invocation: Invocation::new(CommandId::NewFromTag, tag.span),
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

/// The findings that cite the line of the cursor.
fn findings_at<'a>(at: &At<'a>) -> Vec<Citing<'a>> {
    let line = Lines::one(at.text.line_of(at.offset()));
    at.source.iter().flat_map(|source| at.ws.findings_citing(&source.name, line)).collect()
}

#[cfg(test)]
mod tests;
