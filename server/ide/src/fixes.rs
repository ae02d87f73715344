//! The actions that come from diagnostics: their fixes, their suppression, and all fixes at once.

use findings_lint::{Diagnostic, Fix, Level, Safety, fix_all};
use findings_text::{CommandId, Edit, Span};
use findings_workspace::{Change, FindingFile, Moving, Workspace};

use crate::{Action, ActionKind, At};

pub(crate) fn actions(at: &At, diagnostics: &[Diagnostic]) -> Vec<Action> {
    let Some(file) = at.file else { return Vec::new() };
    let here = at_the_cursor(at, diagnostics);
    let mut actions = Vec::new();
    for &diagnostic in &here {
        for (place, fix) in diagnostic.fixes.iter().enumerate() {
            actions.push(Action {
                title: fix.title.clone(),
                kind: ActionKind::QuickFix {
                    of: Some(Box::new(diagnostic.clone())),
                    is_preferred: place == 0,
                },
                effect: to_fill_in(file, fix)
                    .unwrap_or_else(|| Moving::around(at.ws, fix.change(file)))
                    .into(),
            });
        }
    }
    let safe = diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.bulk_fix(Safety::SafeOnly).is_some())
        .count();
    if safe > 1 && !here.is_empty() {
        actions.push(Action::quick_fix(
            "Make all safe fixes in this file",
            crate::Invocation::new(CommandId::FixAll, at.span),
        ));
    }
    actions
}

/// They name no diagnostic, since an editor lists an action that does above all others.
pub(crate) fn suppressions(at: &At, diagnostics: &[Diagnostic]) -> Vec<Action> {
    let Some(file) = at.file else { return Vec::new() };
    let ignore = |diagnostic: &Diagnostic| {
        let change = Change::editing(file, vec![suppression(file, diagnostic)]);
        Action::quick_fix(format!("Ignore `{}` here", diagnostic.rule), change)
    };
    at_the_cursor(at, diagnostics)
        .into_iter()
        .filter(|it| it.level < Level::Error)
        .map(ignore)
        .collect()
}

/// The whole line counts, since few editors leave the cursor on the very word.
fn at_the_cursor<'d>(at: &At, diagnostics: &'d [Diagnostic]) -> Vec<&'d Diagnostic> {
    let lines = at.text.lines_span(at.text.lines_of(at.span));
    let mut here: Vec<&Diagnostic> =
        diagnostics.iter().filter(|diagnostic| diagnostic.span.meets(lines)).collect();
    here.sort_by_key(|diagnostic| {
        (!diagnostic.span.meets(at.span), std::cmp::Reverse(diagnostic.level))
    });
    here
}

/// A fix that adds an empty section or field leaves the cursor where its text is to go.
fn to_fill_in(file: &FindingFile, fix: &Fix) -> Option<Change> {
    let [edit] = fix.edits.as_slice() else { return None };
    let added = Some(edit.text.trim()).filter(|it| edit.span.is_empty() && !it.contains('\n'))?;
    let is_empty_below = || {
        let mut preambles = file.document.findings.iter().map(|it| it.preamble);
        !preambles
            .any(|it| it.start <= edit.span.start && edit.span.start < file.text().trim(it).end)
    };
    let room = match added {
        _ if added.starts_with('#') && is_empty_below() => "\n\n",
        _ if added.ends_with(':') => " ",
        _ => return None,
    };
    let (above, below) = edit.text.split_at(edit.text.trim_end().len());
    let edit =
        Edit::insert(edit.span.start, format!("{above}{room}{}", below.trim_start_matches(' ')));
    Some(Change::typing(file, edit, above.len() + room.len(), Vec::new()))
}

/// Every safe fix in `file`, as one change; it has no steps if there is nothing to fix.
pub fn fix_all_change(ws: &Workspace, file: &FindingFile) -> Change {
    let fixed = fix_all(ws, file, Safety::SafeOnly);
    Change::editing(
        file,
        fixed.map(|fixed| Edit::between(file.text(), &fixed.text)).into_iter().collect(),
    )
}

/// A comment on a line of its own, which changes neither the title nor a quoted line.
fn suppression(file: &FindingFile, diagnostic: &Diagnostic) -> Edit {
    let (text, rule, at) = (file.text(), diagnostic.rule, diagnostic.span.start);
    let above = |offset: usize, comment: String| {
        let line = text.line_around(offset);
        let indent = text.slice(Span::new(line.start, text.trim(line).start));
        Edit::insert(line.start, format!("{indent}{comment}\n"))
    };
    let finding = file.document.finding_at(at);
    let block =
        finding.and_then(|finding| finding.blocks.iter().find(|block| block.span.touches(at)));
    match (finding.and_then(|finding| finding.fields.as_ref()), block) {
        (Some(fields), _) if fields.body.touches(at) => {
            above(at, format!("# findings-ignore: {rule}"))
        }
        (_, Some(block)) => above(block.span.start, format!("<!-- findings-ignore: {rule} -->")),
        _ => {
            let end = text.trim(finding.map_or(text.span(), |finding| finding.span)).end;
            Edit::insert(end, format!("\n\n<!-- findings-ignore-all: {rule} -->"))
        }
    }
}
