//! Turns a hunk that has been placed into edits.

use findings_text::{Edit, Span, dedented};
use findings_workspace::SourceFile;

use super::placing::{Code, Placement};
use super::reading::{Hunk, Line, Sign};

/// `None` if nothing says where some added lines go.
pub(super) fn edits(code: &Code, hunk: &Hunk, placement: &Placement) -> Option<Vec<Edit>> {
    let span_at = |at: usize| Some(code.span(placement.found.get(at)?.as_ref()?));
    let (mut edits, mut start) = (Vec::new(), 0);
    for run in hunk.lines.chunk_by(|a, b| a.is_change() && b.is_change()) {
        let (first, end) = (start, start + run.len());
        start = end;
        if !run[0].is_change() {
            continue;
        }
        let added: Vec<&Line> = run.iter().filter(|line| line.mark == Sign::Added).collect();
        let removed: Vec<Span> = (first..end).filter_map(span_at).collect();
        edits.extend(removed.iter().map(|span| Edit::delete(with_its_lines(code.file, *span))));
        if added.is_empty() {
            continue;
        }
        let above = first
            .checked_sub(1)
            .filter(|at| ends_where_it_seems(&hunk.lines[*at]))
            .and_then(span_at);
        let text = &code.file.text;
        edits.push(match (removed.first(), above, span_at(end)) {
            (Some(old), ..) => {
                insertion(code.file, with_its_lines(code.file, *old).start, *old, &added)
            }
            (None, Some(above), below)
                if !added[0].is_member()
                    || below.is_some()
                    || text.slice(above).ends_with([';', '}']) =>
            {
                insertion(
                    code.file,
                    with_its_lines(code.file, Span::at(above.end)).end,
                    below.unwrap_or(above),
                    &added,
                )
            }
            (None, _, Some(below)) => insertion(
                code.file,
                with_its_lines(code.file, Span::at(below.start)).start,
                below,
                &added,
            ),
            _ => declaration(code.file, &added, code.lines(placement)?.first)?,
        });
    }
    Some(edits)
}

/// Adds an import, or members of the contract around `line`. They mean the same wherever they stand,
/// except that a new variable at the end moves no other.
pub(super) fn declaration(file: &SourceFile, added: &[&Line], line: usize) -> Option<Edit> {
    let mut contracts = file.outline().contracts();
    if added.iter().all(|it| it.text.trim_start().starts_with("import")) {
        let first = file.with_comment(contracts.next()?).first;
        return Some(insertion(file, file.text.line_start(first), Span::at(0), added));
    }
    let contract = contracts.find(|it| it.lines.contains(line)).filter(|_| added[0].is_member())?;
    let is_declared =
        |name: &str| file.outline().declarations.iter().any(|it| it.name.value == name);
    if added.iter().filter_map(|it| it.declares()).any(is_declared) {
        return None;
    }
    let closing = Span::at(crate::closing_brace(file, contract));
    Some(insertion(file, with_its_lines(file, closing).start, closing, added))
}

/// Of `send(...);` only the start was found, so nothing can be put right after it.
fn ends_where_it_seems(line: &Line) -> bool {
    line.before_ellipsis().is_none() || line.declares().is_some()
}

/// `span`, with the indentation before it and the comment and the line ending after it, on each side
/// where no other code is.
fn with_its_lines(file: &SourceFile, span: Span) -> Span {
    let text = &file.text;
    let (start, end) = (text.line_start(text.line_of(span.start)), text.next_line_start(span.end));
    let is_first = text[start..span.start].trim().is_empty();
    let rest = text[span.end..end].trim();
    let is_last = rest.is_empty() || rest.starts_with("//");
    match (is_first, is_last) {
        (true, true) => Span::new(start, end),
        (true, false) if span.is_empty() => Span::new(start, span.end),
        (false, true) if span.is_empty() => Span::new(span.start, end),
        _ => span,
    }
}

/// Inserts `added` as lines of their own, indented like the line of `neighbour`.
fn insertion(file: &SourceFile, at: usize, neighbour: Span, added: &[&Line]) -> Edit {
    let model = file.text.line(file.text.line_of(neighbour.start));
    let is_inside = if neighbour.start < at {
        model.trim_end().ends_with('{')
    } else {
        model.trim_start().starts_with('}')
    };
    let deeper = if is_inside { "    " } else { "" };
    let margin = &model[..model.len() - model.trim_start().len()];
    let written =
        dedented(&added.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n"));
    let lines: String = written.lines().map(|line| format!("{margin}{deeper}{line}\n")).collect();
    let is_mid_line = at > 0 && !file.text[..at].ends_with('\n');
    Edit::insert(at, if is_mid_line { format!("\n{lines}") } else { lines })
}
