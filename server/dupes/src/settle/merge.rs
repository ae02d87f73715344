//! Copies one finding into another: its text section by section, its context, and its severity if
//! that is higher.

use findings_syntax::{Block, BlockKind, Citation, Finding, MERGED_FROM, Role, key, yaml};
use findings_text::{Edit, Span};
use findings_workspace::{Filed, Workspace, history};
use rustc_hash::FxHashSet;

use super::Refusal;
use super::carrying::{Carried, carried, edited};
use super::draft::Merging;
use crate::{label, profile};

pub(super) fn merge(
    ws: &Workspace,
    draft: &mut Merging,
    from: Filed,
    into: Filed,
) -> Result<(), Refusal> {
    let (source, target) = (from.1, &*draft.now(into));
    if source.fences.iter().any(|fence| !fence.closed) {
        return Err(Refusal::UnclosedFence(label(ws, from)));
    }
    let cites_lines = source.citations.iter().any(|it| it.lines.is_some() && it.link.is_none());
    if cites_lines && history::pin_of(ws, source) != history::pin_of(ws, target) {
        return Err(Refusal::DifferentCommits(label(ws, from), label(ws, into)));
    }

    let Carried { edits, definitions } = carried(ws, from, (into.0, target));
    let own = |span: Span| passage(source, span, &edits);

    let known = profile::items(target, key::CONTEXT);
    let mut context = profile::items(source, key::CONTEXT);
    context.retain(|entry| !known.iter().any(|own| covers(own, entry)));
    let mut opening = format!("{MERGED_FROM} {}", source.heading());
    if target.template.frontmatter {
        for entry in &context {
            draft.edit(into, |finding| {
                let mut own =
                    finding.field(key::CONTEXT).into_iter().flat_map(|it| it.value.scalars());
                match own.find(|own| covers(entry, &own.value)) {
                    Some(narrower) => Edit::replace(narrower.outer, yaml::quote_item(entry)),
                    None => finding.push_item(key::CONTEXT, &yaml::quote(entry)),
                }
            })?;
        }
    } else if !context.is_empty() {
        // A platform's form has no such field, so there its readers would never see it.
        opening += &format!(" (`{}`)", context.join("`, `"));
    }
    let opening = [opening, own(source.preamble), definitions];
    let opening = Vec::from_iter(opening.into_iter().filter(|it| !it.is_empty())).join("\n\n");
    let first = target.sections.iter().find(|section| section.role.is_some_and(Role::describes));
    let (role, name) = first.map_or((None, ""), |section| (section.role, &section.heading.value));
    draft.add(into, role, name, opening.trim_end())?;

    let said: FxHashSet<String> =
        target.sections.iter().map(|section| passage(target, section.body, &[])).collect();
    for section in &source.sections {
        let (heading, text) = (section.heading.value.as_str(), own(section.body));
        // A heading such as "Impact: all fees are lost" is part of what the finding says.
        let heading_says_more = section.role.is_some()
            && ws.settings().templates().role_named(heading).is_none()
            && target.sections.iter().all(|own| own.heading.value != heading);
        let is_news = !section.is_empty && !said.contains(&text);
        if heading_says_more {
            let text =
                if is_news { format!("**{heading}**\n\n{text}") } else { format!("**{heading}**") };
            draft.add(into, section.role, "", &text)?;
        } else if is_news {
            draft.add(into, section.role, heading, &text)?;
        }
    }
    if let Some(severity) =
        source.severity().filter(|it| target.severity().is_none_or(|own| *it < own))
    {
        draft.edit(into, |finding| finding.set_severity(severity))?;
    }
    if let Some(key) = source.field_text(key::ROOT_CAUSE_KEY)
        && target.field(key::ROOT_CAUSE_KEY).is_none()
    {
        draft.edit(into, |finding| finding.set_field(key::ROOT_CAUSE_KEY, &yaml::quote(key)))?;
    }
    Ok(())
}

/// Whether the entry `wide` of a context cites all the lines that `narrow` does.
fn covers(wide: &str, narrow: &str) -> bool {
    let read =
        |entry: &str| Citation::parse(entry).and_then(|it| Some((it.path?.value, it.lines?.value)));
    let both = read(wide).zip(read(narrow));
    wide == narrow
        || both.is_some_and(|(a, b)| a.0 == b.0 && a.1.first <= b.1.first && b.1.last <= a.1.last)
}

/// The text of `span` with `edits` made, fit to stand inside a section of another finding: its headings
/// are bold lines, and the comment that holds its fields is left out.
fn passage(finding: &Finding, span: Span, edits: &[Edit]) -> String {
    let headings = finding
        .blocks_in(span)
        .iter()
        .filter(|block| matches!(block.kind, BlockKind::Heading { level } if level < 7));
    let as_bold = |block: &Block| {
        let line = finding.slice(block.span).lines().next().unwrap_or_default();
        let words = finding.text.span_of(line.trim_matches(['#', '*', ' ']));
        [Span::new(block.span.start, words.start), Span::new(words.end, block.span.end)]
            .map(|marks| Edit::replace(marks, "**"))
    };
    let fields = finding.fields.as_ref().map(|fields| Edit::delete(fields.span));
    let all = Vec::from_iter(headings.flat_map(as_bold).chain(fields).chain(edits.iter().cloned()));
    // Indented code at the start keeps its indentation.
    let margin = Span::new(finding.text.line_start(finding.text.line_of(span.start)), span.start);
    let start = if finding.slice(margin).trim().is_empty() { margin.start } else { span.start };
    edited(finding, Span::new(start, span.end), &all).trim_end().replace("\r\n", "\n")
}
