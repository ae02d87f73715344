//! Diagnostics in the protocol's form.

use std::path::Path;
use std::sync::Arc;

use findings_ide::features::writing::blanks::is_premature;
use findings_lint::{Diagnostic, FileDiagnostics, Level};
use findings_text::{Text, paths};
use findings_workspace::{Snapshot, Workspace};
use tower_lsp::lsp_types::{self as lsp, DiagnosticSeverity};

use super::state::State;

pub fn to_lsp(
    state: &State,
    ws: &Workspace,
    text: &Text,
    diagnostic: &Diagnostic,
) -> lsp::Diagnostic {
    let encoding = state.traits().encoding;
    let related = diagnostic.related.iter().filter_map(|related| {
        let text = ws.document(&related.path).map(|file| file.text().clone());
        let text = text.or_else(|| Some(ws.file_by_path(&related.path).ok()?.text.clone()))?;
        let location = lsp::Location::new(
            state.documents.uri(&related.path)?,
            encoding.range(&text, related.span),
        );
        Some(lsp::DiagnosticRelatedInformation { location, message: related.note.clone() })
    });
    lsp::Diagnostic {
        range: encoding.range(text, diagnostic.span),
        severity: Some(match diagnostic.level {
            Level::Error => DiagnosticSeverity::ERROR,
            Level::Warning if state.traits().wants_warnings_as_errors => DiagnosticSeverity::ERROR,
            Level::Warning => DiagnosticSeverity::WARNING,
            Level::Info => DiagnosticSeverity::INFORMATION,
            Level::Hint => DiagnosticSeverity::HINT,
        }),
        code: Some(lsp::NumberOrString::String(diagnostic.rule.to_owned())),
        source: Some("findings".to_owned()),
        message: diagnostic.message.clone(),
        related_information: Some(related.collect::<Vec<_>>())
            .filter(|related| !related.is_empty()),
        ..Default::default()
    }
}

/// Those of the file at `path`. A finding that is being written is not told what it has not come to.
pub fn all_to_lsp(
    state: &State,
    ws: &Workspace,
    path: &Path,
    file: &FileDiagnostics,
) -> Vec<lsp::Diagnostic> {
    let draft = ws
        .document(path)
        .and_then(|it| it.findings().next())
        .filter(|it| state.is_draft(path, it.1));
    let shown = file
        .diagnostics
        .iter()
        .filter(|it| draft.is_none_or(|(_, finding)| !is_premature(finding, it)));
    shown.map(|diagnostic| to_lsp(state, ws, &file.text, diagnostic)).collect()
}

/// The diagnostics of the file at `path` now, with their snapshot and the version that they are of.
/// For `before`, see [`findings_lint::first_diagnostics_of`].
pub fn current(
    state: &State,
    path: &Path,
    before: Option<(&FileDiagnostics, Level)>,
) -> (Option<Snapshot>, Option<i32>, Arc<FileDiagnostics>) {
    let world = state.world();
    let version = world.open.get(path).map(|open| open.version);
    let Some(root) = world.root_of(path) else {
        return (None, version, Arc::default());
    };
    let is_early = state.traits().is_ours && world.is_loading(path);
    let snapshot = if is_early { root.snapshot.unindexed() } else { root.snapshot.clone() };
    let settings = root.settings_file.clone();
    drop(world);
    let checked = if settings.path == path {
        Arc::new(FileDiagnostics {
            text: settings.text.clone(),
            diagnostics: settings.diagnostics(&snapshot.workspace()),
        })
    } else if paths::is_markdown(path) {
        let ws = snapshot.workspace();
        match before {
            Some((before, level)) => findings_lint::first_diagnostics_of(&ws, path, before, level),
            None => findings_lint::diagnostics_of(&ws, path),
        }
    } else {
        // A source file is marked only while it is open.
        let snapshot = version.and_then(|_| state.snapshot_for(path));
        snapshot
            .map(|snapshot| findings_lint::diagnostics_of(&snapshot.workspace(), path))
            .unwrap_or_default()
    };
    (Some(snapshot), version, checked)
}
