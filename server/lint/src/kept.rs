//! The diagnostics of a file, kept until something that they depend on changes.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use findings_code::is_source;
use findings_text::{Edit, Span, Text};
use findings_workspace::Workspace;

use crate::engine::{check_across, check_alone, in_order};
use crate::{Check, Diagnostic, Level, Rule, check_source, rules};

#[derive(Default)]
pub struct FileDiagnostics {
    pub text: Text,
    pub diagnostics: Vec<Diagnostic>,
}

/// Nothing, for a file that is neither a finding nor a source file.
pub fn diagnostics_of(ws: &Workspace, path: &Path) -> Arc<FileDiagnostics> {
    with_across(alone(ws, path), across_rules().flat_map(|rule| across(ws, path, rule).to_vec()))
}

/// The same, for a file that has just been edited. Of the rules that read the whole audit, those up to
/// `level` are not run: what they said `before` is carried over.
pub fn first_diagnostics_of(
    ws: &Workspace,
    path: &Path,
    before: &FileDiagnostics,
    level: Level,
) -> Arc<FileDiagnostics> {
    let own = alone(ws, path);
    let waits = |rule: &&Rule| {
        rule.level_in(ws.settings()) <= Some(level) || matches!(rule.check, Check::AfterAPause(_))
    };
    let fresh =
        across_rules().filter(|it| !waits(it)).flat_map(|rule| across(ws, path, rule).to_vec());
    let mut edit = None;
    let carried = before
        .diagnostics
        .iter()
        .filter(|it| across_rules().filter(waits).any(|rule| rule.id == it.rule));
    let carried = carried.map(|it| {
        let Edit { span, text } =
            edit.get_or_insert_with(|| Edit::between(&before.text, &own.text));
        let moved = |offset: usize| {
            if offset < span.end {
                offset.min(span.start)
            } else {
                offset + text.len() - span.len()
            }
        };
        Diagnostic { span: Span::new(moved(it.span.start), moved(it.span.end)), ..it.clone() }
    });
    let others = Vec::from_iter(fresh.chain(carried));
    with_across(own, others.into_iter())
}

fn with_across(
    own: Arc<FileDiagnostics>,
    others: impl Iterator<Item = Diagnostic>,
) -> Arc<FileDiagnostics> {
    let mut diagnostics = Vec::from_iter(others);
    if diagnostics.is_empty() {
        return own;
    }
    diagnostics.extend(own.diagnostics.iter().cloned());
    Arc::new(FileDiagnostics { text: own.text.clone(), diagnostics: in_order(diagnostics) })
}

fn across_rules() -> impl Iterator<Item = &'static Rule> {
    static ALL: LazyLock<Vec<&Rule>> = LazyLock::new(|| {
        rules::all()
            .filter(|it| {
                matches!(
                    it.check,
                    Check::Across(_)
                        | Check::AcrossAll(_)
                        | Check::AfterAPause(_)
                        | Check::Provenance(_)
                )
            })
            .collect()
    });
    ALL.iter().copied()
}

fn across(ws: &Workspace, path: &Path, rule: &'static Rule) -> Arc<Vec<Diagnostic>> {
    ws.memo((path.to_owned(), rule.id), |ws| {
        ws.document(path).map(|file| check_across(ws, file, rule)).unwrap_or_default()
    })
}

fn alone(ws: &Workspace, path: &Path) -> Arc<FileDiagnostics> {
    ws.memo(path.to_owned(), |ws| match ws.document(path) {
        Some(file) => FileDiagnostics {
            text: file.text().clone(),
            diagnostics: check_alone(ws, file, &|_| true),
        },
        None => match is_source(path).then(|| ws.file_by_path(path)) {
            Some(Ok(file)) => {
                FileDiagnostics { text: file.text.clone(), diagnostics: check_source(ws, &file) }
            }
            _ => FileDiagnostics::default(),
        },
    })
}
