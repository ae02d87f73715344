//! What in a review's file leads somewhere: ids, the report's lines, the PoC and the code.

use findings_review::{DocumentKind, Grade, Item, Review, STATE_FILE, Sheet};
use findings_syntax::Citation;
use findings_text::{Lines, Span, paths};
use findings_workspace::Target;

use crate::At;

pub(super) fn pointers(at: &At) -> Vec<(Span, Target)> {
    let sheet = Sheet::parse(&at.text);
    let code = sheet.places().into_iter().filter_map(|place| {
        let located = at.ws.resolve_at(&Citation::parse(&place.value)?, None).located()?;
        Some((place.span, Target::source(&located.file, located.valid_lines())))
    });
    let mut all: Vec<_> = code.collect();
    let Some(review) = Review::around(at.ws, at.path) else { return all };
    let report = review.report_file(at.ws);
    let in_report = |item: &Item| {
        Some(Target::source(report.as_ref()?, Some(lines(item.listed.report_lines.as_ref()?)?)))
    };
    let document = |item: &Item| {
        let name = review.name_in(&item.listed.id, item.documents.first()?.kind.layout().file_name);
        Some(Target::source(&*at.ws.file(&name).ok()?, None))
    };
    let finding =
        |id: &str| review.item(id).and_then(|item| document(item).or_else(|| in_report(item)));
    let field = |name| sheet.field(name).map(|field| field.value.span);
    if at.path.ends_with(STATE_FILE) {
        all.extend(field("Report").zip(report.as_ref().map(|report| Target::source(report, None))));
        for row in review.state.rows() {
            all.extend(finding(row.cell(0)).map(|target| (row.cells[0].span, target)));
            let last = row.cells.last().filter(|cell| lines(&cell.value).is_some());
            all.extend(
                last.and_then(|cell| Some((cell.span, in_report(review.item(row.cell(0))?)?))),
            );
            all.extend(
                row.cells.iter().filter_map(|cell| {
                    Some((cell.span, finding(cell.value.strip_prefix("dup:")?)?))
                }),
            );
        }
    } else if let Some(item) = review.item_of(at.path) {
        all.extend(field("Source").zip(in_report(item)));
        all.extend(field("Duplicate Of").zip(
            Grade::read(DocumentKind::Duplicate, &sheet).duplicate_of.and_then(|id| finding(&id)),
        ));
        if let Some(poc) = item.poc.as_ref().and_then(|name| at.ws.file(name).ok()) {
            let mentions = at.text.match_indices(paths::file_name(&poc.name));
            all.extend(mentions.map(|(start, name)| {
                (Span::new(start, start + name.len()), Target::source(&poc, None))
            }));
        }
    }
    all
}

/// `12-40`
fn lines(text: &str) -> Option<Lines> {
    let (first, last) = text.split_once(['-', '–'])?;
    Some(Lines::new(first.trim().parse().ok()?, last.trim().parse().ok()?))
}
