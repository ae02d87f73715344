//! Carries the text of a finding into another file, so that all it refers to stays the same.

use std::path::Path;

use findings_syntax::{BracketedKind, Finding};
use findings_text::{Edit, Span, Text};
use findings_workspace::{Filed, FindingFile, Moving, Standpoint, Workspace};

use super::labels;

pub(super) struct Carried {
    /// For its own text.
    pub edits: Vec<Edit>,
    /// Those that it uses and that stand elsewhere in its report, as they are to be written.
    pub definitions: String,
}

/// What has to change if `from` is to stand in `into`.
pub(super) fn carried(ws: &Workspace, from @ (file, source): Filed, into: Filed) -> Carried {
    let (mut edits, borrowed) = relinked(ws, from, into.into());
    let whole = ws.passage(&file.path, file.text().clone());
    let mut own = source.bracketed();
    own.extend(only(&whole).bracketed().into_iter().filter(|it| borrowed.contains(&it.whole)));

    let mut theirs = into.1.bracketed();
    let all = ws.passage(&into.0.path, into.1.text.clone());
    theirs.extend(
        only(&all).bracketed().into_iter().filter(|it| it.kind == BracketedKind::Definition),
    );
    let is_rewritten = |span: Span| edits.iter().any(|edit| span.covers(edit.span));
    edits.extend(labels::kept_apart((source, &own), (into.1, &theirs), is_rewritten));
    let mut lacking = Vec::from_iter(borrowed.iter().map(|it| written(source, &[*it], &edits)));
    lacking.retain(|definition| !into.1.text.contains(definition.as_str()));
    Carried { definitions: lacking.join("\n\n"), edits }
}

/// The text of a report's finding, for a file of its own at `path`, and what must stay in its place.
pub(super) fn cut_out(
    ws: &Workspace,
    from @ (file, finding): Filed,
    path: &Path,
) -> (String, String) {
    let (edits, borrowed) = relinked(ws, from, Standpoint { path, in_report: false });
    let whole = ws.passage(&file.path, file.text().clone());
    let (_, lent) = labels::shared_definitions(only(&whole), finding.span);
    let with_gap = |lines: String| if lines.is_empty() { lines } else { format!("\n{lines}\n\n") };
    let definitions =
        with_gap(written(finding, &borrowed, &edits)).replace('\n', file.text().newline());
    (edited(finding, finding.span, &edits) + &definitions, with_gap(written(finding, &lent, &[])))
}

/// `span` of the text, with those of `edits` made that start in it.
pub(super) fn edited(finding: &Finding, span: Span, edits: &[Edit]) -> String {
    let inside = edits.iter().filter(|it| span.touches(it.span.start)).map(|edit| {
        let own = Span::new(edit.span.start, edit.span.end.min(span.end));
        Edit::replace(own.shifted(-span.start.cast_signed()), &edit.text)
    });
    Edit::apply(&Text::new(finding.slice(span)), &Vec::from_iter(inside))
}

/// The edits for its paths and names at `to`, and the definitions that it must take along.
fn relinked(
    ws: &Workspace,
    from @ (file, finding): Filed,
    to: Standpoint,
) -> (Vec<Edit>, Vec<Span>) {
    let moving = Moving::new(ws, Vec::new());
    let mut edits = moving.edits(from, to);
    if !finding.in_report {
        return (edits, Vec::new());
    }
    let whole = ws.passage(&file.path, file.text().clone());
    let (borrowed, _) = labels::shared_definitions(only(&whole), finding.span);
    let of_the_file = moving.edits((&whole, only(&whole)), to).into_iter();
    edits.extend(of_the_file.filter(|edit| borrowed.iter().any(|it| it.covers(edit.span))));
    (edits, borrowed)
}

fn written(finding: &Finding, definitions: &[Span], edits: &[Edit]) -> String {
    let each = definitions.iter().map(|it| edited(finding, *it, edits).replace("\r\n", "\n"));
    Vec::from_iter(each).join("\n\n")
}

fn only(passage: &FindingFile) -> &Finding {
    &passage.document.findings[0]
}
