//! Completes `program_impact` and `asset` from the program's lists, and the open questions.

use findings_platforms::program::Program;
use findings_syntax::{Reply, key, yaml};
use findings_text::Span;
use findings_text::markdown::inline;
use findings_triage::Case;

use super::hover;
use crate::features::writing::field_cursor::{FieldCursor, TypedValue};
use crate::{At, Completion, CompletionKind};

pub(super) fn completions(at: &At, program: &Program) -> Option<Vec<Completion>> {
    let (file, finding) = at.finding()?;
    let FieldCursor::Value(typed) = FieldCursor::at(at, finding)? else { return None };
    let case = Case::new(at.ws, file, finding, program);
    match typed.key {
        key::PROGRAM_IMPACT => {
            let mut impacts: Vec<_> = program.impacts.iter().collect();
            impacts.sort_by_cached_key(|impact| (!case.suits_asset(impact), impact.severity));
            let offers = impacts.into_iter().map(|impact| {
                let offer = value(at, &typed, &impact.line(), "").detail(hover::rating(impact));
                offer.documentation(hover::impact(program, impact))
            });
            Some(offers.collect())
        }
        key::ASSET => {
            let offers = program.assets.iter().map(|asset| {
                let description = asset.description.as_deref().unwrap_or_default();
                let detail = Some(description)
                    .filter(|text| !text.is_empty())
                    .map_or(asset.category.to_string(), str::to_owned);
                value(at, &typed, asset.name(), description)
                    .detail(detail)
                    .documentation(hover::asset(program, asset))
            });
            Some(offers.collect())
        }
        key::TRIAGE if at.line_before().starts_with(' ') => Some(answers(at, &case, typed.span)),
        _ => None,
    }
}

/// Replaces what is typed, and its quotes, with `text`. An address is also found by its `alias`.
fn value(at: &At, typed: &TypedValue, text: &str, alias: &str) -> Completion {
    let opening =
        at.text.slice(Span::new(typed.span.start - usize::from(typed.is_quoted), typed.span.start));
    let is_closed = typed.is_quoted && at.text[typed.span.end..].starts_with(opening);
    let span = Span::new(typed.span.start - opening.len(), typed.span.end + usize::from(is_closed));
    let filter = format!("{opening}{}", format!("{alias} {text}").trim_start());
    Completion::new(CompletionKind::Value, span, text)
        .inserting(format!("{}{}", typed.gap, yaml::quote_item(text)))
        .filtered_by(filter)
}

fn answers(at: &At, case: &Case, span: Span) -> Vec<Completion> {
    let open = case.triage().open_questions.into_iter().filter(|open| open.field == key::TRIAGE);
    if let Some((id, typed)) = at.line_before().split_once(": ") {
        let question = open.into_iter().find(|it| it.id == id.trim());
        let span = Span::new(at.offset() - typed.len(), span.end);
        let reply = |reply: Reply| {
            let written = question.as_ref().map_or(reply.to_string(), |it| it.written(reply, ""));
            Completion::new(CompletionKind::Value, span, reply.to_string()).inserting(written)
        };
        return if typed.len() > "yes".len() {
            Vec::new()
        } else {
            [Reply::Yes, Reply::No].map(reply).into()
        };
    }
    let key =
        |id: &str| Completion::new(CompletionKind::Key, span, id).inserting(format!("{id}: "));
    open.map(|open| key(&open.id).documentation(inline(&open.question))).collect()
}
