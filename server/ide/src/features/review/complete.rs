//! Completes a review's fields, their values, its headings, its results and the affected files.

use findings_code::has_outline;
use findings_review::{DIMENSIONS, Layout, Review, STATE_FILE, Sheet, Status};

use crate::{At, Completion, CompletionKind};

pub(super) fn completions(at: &At, layout: &Layout) -> Vec<Completion> {
    let (sheet, before) = (Sheet::parse(&at.text), at.line_before());
    let section = sheet.sections.iter().find(|section| section.body.touches(at.offset()));
    let heading = section.map(|section| section.heading.value.as_str());
    if let Some(field) = sheet
        .fields
        .iter()
        .find(|field| field.line.touches(at.offset()) && before.matches("**").count() >= 2)
    {
        values(at, layout, &field.name.value)
    } else if before.starts_with('#') && !before.starts_with("# ") {
        let absent = layout.sections.iter().filter(|(heading, _)| sheet.section(heading).is_none());
        absent
            .map(|(heading, purpose)| {
                Completion::new(CompletionKind::Heading, at.typed(before), format!("## {heading}"))
                    .documentation(*purpose)
            })
            .collect()
    } else if heading.is_none() && (before.is_empty() || before.starts_with('*')) {
        let absent = layout.fields.iter().filter(|name| sheet.field(name).is_none());
        absent
            .map(|name| {
                Completion::new(CompletionKind::Key, at.typed(before), format!("**{name}:**"))
                    .inserting(format!("**{name}:** "))
            })
            .collect()
    } else if heading == Some("Affected Code") && before.matches('`').count() == 1 {
        let span = at.typed(before.rsplit('`').next().unwrap_or_default());
        let sources = at
            .ws
            .listing()
            .files
            .iter()
            .filter(|name| has_outline(name) && at.ws.is_in_scope(name));
        sources.map(|name| Completion::new(CompletionKind::File, span, name)).collect()
    } else {
        cells(at, layout, heading == Some("Processed Findings") && at.path.ends_with(STATE_FILE))
    }
}

fn values(at: &At, layout: &Layout, field: &str) -> Vec<Completion> {
    let value = at.line_before().rsplit("**").next().unwrap_or_default().trim_start_matches(':');
    let word = value.rsplit(':').next().unwrap_or_default();
    let gap = if word.starts_with(' ') { "" } else { " " };
    let offer = |label: String| {
        Completion::new(CompletionKind::Value, at.typed(word.trim_start()), &label)
            .inserting(format!("{gap}{label}"))
    };
    if field == "Duplicate Of" {
        let Some(review) = Review::around(at.ws, at.path) else { return Vec::new() };
        let own = review.item_of(at.path).map(|item| &item.listed);
        let likely = |id: &str| {
            own.is_some_and(|own| own.similar.iter().flatten().any(|similar| similar.id == id))
        };
        let mut others: Vec<_> = review
            .items
            .iter()
            .map(|item| &item.listed)
            .filter(|other| Some(*other) != own)
            .collect();
        others.sort_by_key(|other| !likely(&other.id));
        return others
            .into_iter()
            .map(|other| offer(format!("{} - {}", other.id, other.title)))
            .collect();
    }
    match word.trim_start().split_once(' ') {
        Some((claimed, rest)) if field == "Severity" && !value.contains(':') => {
            let others = layout.choices(field).into_iter().filter(|level| level != claimed);
            others
                .map(|level| {
                    Completion::new(
                        CompletionKind::Value,
                        at.typed(rest),
                        format!("→ Assessed: {level}"),
                    )
                    .filtered_by(level)
                })
                .collect()
        }
        _ => layout.choices(field).into_iter().map(offer).collect(),
    }
}

/// In a result, or in the table of marks.
fn cells(at: &At, layout: &Layout, is_result: bool) -> Vec<Completion> {
    let cells: Vec<&str> = at.line_before().split('|').map(str::trim_start).collect();
    let choices = match (is_result, cells.as_slice()) {
        (true, [_, _]) => Status::ALL.map(|status| status.name().to_owned()).into(),
        (true, [_, _, _] | [_, _, _, _]) => layout.choices("Severity"),
        (true, all) if matches!(all.len(), 6 | 7) => layout.choices("Validity Confidence"),
        (false, ["", dimension, _]) if DIMENSIONS.contains(&dimension.trim_end()) => {
            (0..=3).map(|mark| mark.to_string()).collect()
        }
        _ => Vec::new(),
    };
    let span = at.typed(cells.last().copied().unwrap_or_default());
    choices.into_iter().map(|label| Completion::new(CompletionKind::Value, span, label)).collect()
}
