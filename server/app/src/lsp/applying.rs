//! Makes a change: through the editor for a file that is open there, and on disk for the others,
//! so that nothing is left in a buffer that the user cannot see.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};
use findings_text::{Edit, Text, paths};
use findings_workspace::{Change, Step};
use tower_lsp::lsp_types::{self as lsp, DocumentChangeOperation, DocumentChanges, OneOf};

use super::state::State;
use crate::host::{disk, writing};

/// Makes the code action of that `title`, for one that reaches beyond the open file. It belongs to
/// the protocol, and is no use case.
pub const APPLY_ACTION: &str = "findings.applyAction";

/// Makes all of `steps` or none, and blocks until the editor has answered.
///
/// The disk goes first, because only what was done there can be taken back if the editor refuses.
pub fn make(state: &State, folders: &[PathBuf], steps: &[Step]) -> Result<()> {
    // What one change finds to hold must still hold when the editor has made it.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let (mut in_editor, mut on_disk) = (Vec::new(), Vec::new());
    for step in steps {
        match step {
            Step::Edit { path, .. } if state.open_text(path).is_some() => {
                in_editor.push(step.clone())
            }
            Step::Expect { path, text } if state.open_text(path).is_some() => ensure!(
                path.exists() && state.open_text(path).as_ref() == Some(text),
                "{} changed meanwhile, or was never saved; save it, and try again",
                path.display()
            ),
            Step::Rename { from, to }
                if state.open_text(from).is_some() && state.traits().renames_files =>
            {
                writing::foresee(folders, step)?;
                on_disk.extend(to.parent().map(|folder| Step::Folder { path: folder.to_owned() }));
                in_editor.push(step.clone());
            }
            Step::Rename { from, .. } => {
                let is_edited = in_editor.iter().any(|it| it.paths().contains(&from.as_path()));
                let is_saved = |open: Text| !is_edited && disk::read_text(from) == Ok(open);
                ensure!(
                    state.open_text(from).is_none_or(is_saved),
                    "save {} first, then try again",
                    from.display()
                );
                on_disk.push(step.clone());
            }
            _ => on_disk.push(step.clone()),
        }
    }
    ensure!(
        in_editor.is_empty() || state.traits().applies_edits,
        "this editor takes no edits from a command; close the file and use the command line"
    );
    let made = writing::make(folders, &on_disk)?;
    let sent = if in_editor.is_empty() { Ok(()) } else { send(state, &in_editor) };
    let result = sent.map_err(|error| made.undo(error));
    steps.iter().flat_map(Step::paths).for_each(|path| state.changed_on_disk(path));
    // The user's next command must see what this one wrote.
    state.catch_up();
    result
}

/// The files that `change` has edited and that the client is to save, by the names that they have after it;
/// and a finding that it is not to save, since that would save the user's own unsaved edits too. Of a change
/// to several files all are saved, or the disk would hold half of it.
pub fn to_save<'a>(state: &State, change: &'a Change) -> (Vec<lsp::Url>, Option<&'a Path>) {
    if let [Step::Edit { path, text, edits }] = change.steps.as_slice()
        && paths::is_markdown(path)
        && state.open_text(path).is_some()
        && !disk::read_text(path).is_ok_and(|it| it == *text || *it == Edit::apply(text, edits))
    {
        return (Vec::new(), Some(path));
    }
    let moves = BTreeMap::from_iter(change.moves());
    let edited =
        change.steps.iter().filter(|it| matches!(it, Step::Edit { .. })).flat_map(Step::paths);
    let now = edited.map(|path| moves.get(path).copied().unwrap_or(path));
    (now.filter_map(|it| state.documents.uri(it)).collect(), None)
}

/// Shows the file that `change` opens, if there is one, or else says where it is.
pub fn reveal(state: &State, root: &Path, change: &Change) -> Result<()> {
    let Some(path) = &change.open else { return Ok(()) };
    let selection = change.caret.as_ref().map(|caret| {
        let character = state
            .traits()
            .encoding
            .position(&Text::new(caret.before.as_str()), caret.before.len())
            .character;
        let position = lsp::Position::new(caret.line as u32 - 1, character);
        lsp::Range::new(position, position)
    });
    match state.documents.uri(path) {
        Some(uri) if state.traits().shows_documents => {
            let show =
                lsp::ShowDocumentParams { uri, external: None, take_focus: Some(true), selection };
            state.runtime.block_on(state.client.show_document(show))?;
        }
        _ => state.show(
            lsp::MessageType::INFO,
            format!(
                "Wrote {}",
                paths::name_under(root, path).unwrap_or_else(|| path.display().to_string())
            ),
        ),
    }
    Ok(())
}

/// The edits and renames among `steps`, as one edit for the editor to make.
pub fn workspace_edit(state: &State, steps: &[Step]) -> lsp::WorkspaceEdit {
    let edits = || steps.iter().filter_map(|step| document_edit(state, step));
    let changes = if steps.iter().any(|step| matches!(step, Step::Rename { .. })) {
        let operation = |step| {
            document_edit(state, step)
                .map(DocumentChangeOperation::Edit)
                .or_else(|| rename(state, step))
        };
        DocumentChanges::Operations(steps.iter().filter_map(operation).collect())
    } else if state.traits().versions_edits {
        DocumentChanges::Edits(edits().collect())
    } else {
        let plain = |edit| match edit {
            OneOf::Left(edit) => edit,
            OneOf::Right(lsp::AnnotatedTextEdit { text_edit, .. }) => text_edit,
        };
        let by_uri =
            edits().map(|it| (it.text_document.uri, it.edits.into_iter().map(plain).collect()));
        return lsp::WorkspaceEdit::new(by_uri.collect());
    };
    lsp::WorkspaceEdit { document_changes: Some(changes), ..Default::default() }
}

fn document_edit(state: &State, step: &Step) -> Option<lsp::TextDocumentEdit> {
    let Step::Edit { path, text, edits } = step else { return None };
    let version =
        state.world().open.get(path).filter(|open| open.text == *text).map(|open| open.version);
    Some(lsp::TextDocumentEdit {
        text_document: lsp::OptionalVersionedTextDocumentIdentifier {
            uri: state.documents.uri(path)?,
            version,
        },
        edits: edits
            .iter()
            .map(|edit| OneOf::Left(state.traits().encoding.edit(text, edit)))
            .collect(),
    })
}

fn rename(state: &State, step: &Step) -> Option<DocumentChangeOperation> {
    let Step::Rename { from, to } = step else { return None };
    let (old_uri, new_uri) = (state.documents.uri(from)?, state.documents.uri(to)?);
    let rename = lsp::RenameFile { old_uri, new_uri, options: None, annotation_id: None };
    Some(DocumentChangeOperation::Op(lsp::ResourceOp::Rename(rename)))
}

fn send(state: &State, steps: &[Step]) -> Result<()> {
    let edit = workspace_edit(state, steps);
    for step in steps {
        if let Step::Edit { path, text, .. } = step {
            ensure!(
                state.open_text(path).or_else(|| disk::read_text(path).ok()).as_ref() == Some(text),
                "{} changed meanwhile; try again",
                path.display()
            );
        }
    }
    let moved = steps.iter().filter(|step| matches!(step, Step::Rename { .. }));
    state.world().moving = moved.map(|step| step.paths()[0].to_owned()).collect();
    let answer = state.runtime.block_on(state.client.apply_edit(edit));
    state.world().moving.clear();
    let answer = answer?;
    ensure!(
        answer.applied,
        "the editor did not make the edit: {}",
        answer.failure_reason.as_deref().unwrap_or("it gave no reason")
    );
    Ok(())
}
