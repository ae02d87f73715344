//! The title, the fields and the sections that each of a review's files must have.

use findings_review::{DocumentKind, Layout, Sheet};
use findings_text::{Edit, Span};

use crate::rules::empty_section_message;
use crate::{Check, Context, Level, Rule, Sink};

pub(super) const RULE: Rule = Rule {
    id: "review-incomplete",
    level: Level::Warning,
    summary: "A review's file lacks its title, a field or a section, or has them out of order.",
    why: "The names and their order are fixed, so that every tool and every reader finds them.",
    bad: "--- test/audit_review/acme/findings/H-02/DUPLICATE.md\n# Duplicate: The vault can be drained\n\n**Status:** Duplicate",
    good: "--- test/audit_review/acme/findings/H-02/DUPLICATE.md\n# Duplicate: The vault can be drained\n\n\
           **Source:** acme, Finding H-02\n**Claimed Severity:** High\n**Status:** Duplicate\n\
           **Duplicate Of:** H-01 - Anyone can drain the vault\n**Finding Score:** 0/5\n\n\
           ## Reasoning\n\nBoth are the missing check in `withdraw`.",
    check: Check::Review(check),
};

fn check(ctx: &Context, out: &mut Sink) {
    let Some(layout) = Layout::of(&ctx.file.path) else { return };
    let sheet = Sheet::parse(ctx.file.text());
    let top = sheet.title.as_ref().map_or(sheet.text.line_span(1), |title| title.span);
    if !sheet.title.as_ref().is_some_and(|title| title.value.starts_with(layout.title)) {
        out.report(
            top,
            format!("expected a first line that starts with `{}`", layout.title.trim_end()),
        );
    }
    fields(layout, &sheet, top, out);
    sections(layout, &sheet, top, DocumentKind::of(&ctx.file.path).is_some(), out);
}

fn fields(layout: &Layout, sheet: &Sheet, top: Span, out: &mut Sink) {
    let mut above = None;
    for name in layout.fields {
        match sheet.field(name) {
            None => {
                let add = above.map_or_else(
                    || {
                        Edit::insert(
                            sheet.fields.first().map_or(sheet.text.len(), |first| first.line.start),
                            format!("**{name}:**\n"),
                        )
                    },
                    |above: Span| Edit::insert(above.end, format!("\n**{name}:**")),
                );
                let diagnostic = out.report(top, format!("the field `{name}` is missing"));
                if !sheet.fields.is_empty() {
                    diagnostic.unsafe_fix(format!("Add `{name}`"), add);
                }
            }
            Some(field) if field.value.value.is_empty() => {
                out.report(field.name.span, format!("`{name}` has no value"));
            }
            Some(field) if above.is_some_and(|above| field.line < above) => {
                out.report(
                    field.name.span,
                    format!("`{name}` is out of order; expected {}", layout.fields.join(", ")),
                )
                .at_most(Level::Info);
            }
            Some(_) => {}
        }
        above = sheet.field(name).map(|field| field.line).or(above);
    }
}

fn sections(layout: &Layout, sheet: &Sheet, top: Span, must_be_written: bool, out: &mut Sink) {
    let mut above = 0;
    for (at, (heading, purpose)) in layout.sections.iter().enumerate() {
        let Some(section) = sheet.section(heading) else {
            let next = layout.sections[at..].iter().find_map(|(later, _)| sheet.section(later));
            let start =
                next.map(|next| sheet.text.line_start(sheet.text.line_of(next.heading.span.start)));
            let add = start.map_or_else(
                || sheet.append(heading, "", ""),
                |start| Edit::insert(start, format!("## {heading}\n\n")),
            );
            out.report(top, format!("the section `{heading}` is missing"))
                .unsafe_fix(format!("Add `## {heading}`"), add);
            continue;
        };
        if section.body.start < above {
            out.report(
                section.heading.span,
                format!(
                    "`{heading}` is out of order; it belongs after `{}`",
                    layout.sections[at - 1].0
                ),
            )
            .at_most(Level::Info);
        } else if must_be_written && sheet.body(heading).is_empty() {
            out.report(section.heading.span, empty_section_message(heading, purpose))
                .at_most(Level::Info);
        }
        above = section.body.start;
    }
}
