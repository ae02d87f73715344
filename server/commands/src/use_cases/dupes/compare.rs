//! Two findings side by side.

use findings_text::Page;
use findings_workspace::{Filed, Listed, Target};
use serde_json::json;

use crate::{Context, Outcome};

/// Of each side, in characters.
const COLUMN: usize = 58;

pub(super) fn outcome(ctx: &Context, both: [Filed; 2]) -> Outcome {
    let data = both.map(|(file, it)| json!({ "path": ctx.display(&file.path), "line": it.line(), "text": it.slice(it.span) }));
    let places = both.map(|(file, it)| Listed {
        label: it.heading(),
        detail: None,
        target: Target::finding(file, it),
    });
    Outcome::of_data(&data).page(page(ctx, both)).places("Compare", places.into())
}

/// Sections of one role start on the same line.
pub(super) fn page(ctx: &Context, both @ [(_, left), (_, right)]: [Filed; 2]) -> Page {
    let mut rows = vec![both.map(|filed| {
        format!(
            "{}\n{}\n\n{}",
            ctx.place_of(filed),
            filed.1.rated_heading(),
            filed.1.slice(filed.1.preamble)
        )
    })];
    let mut unpaired: Vec<_> = right.sections.iter().filter(|it| !it.is_empty).collect();
    for section in left.sections.iter().filter(|it| !it.is_empty) {
        let pair =
            unpaired.iter().position(|it| it.role == section.role).map(|at| unpaired.remove(at));
        rows.push([
            left.slice(section.span).to_owned(),
            pair.map_or("", |it| right.slice(it.span)).to_owned(),
        ]);
    }
    rows.extend(unpaired.iter().map(|it| [String::new(), right.slice(it.span).to_owned()]));

    let mut lines = String::new();
    for row in rows.iter().map(|row| {
        row.each_ref().map(|it| it.trim_end().replace('\r', "").replace('\t', "  ") + "\n")
    }) {
        let [a, b] = row.each_ref().map(|text| textwrap::wrap(text, COLUMN));
        for at in 0..a.len().max(b.len()) {
            let [a, b] = [&a, &b].map(|side| side.get(at).map_or("", |line| line));
            lines += format!("{a:COLUMN$} │ {b}").trim_end();
            lines.push('\n');
        }
    }
    let mut page = Page::marked("Compare");
    page.code_block("text", crate::printable(&lines));
    page
}
