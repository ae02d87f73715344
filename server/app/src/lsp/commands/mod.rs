//! `workspace/executeCommand`. It turns a request into a command's arguments, and the outcome into a
//! reply of one of a few shapes that the clients know how to show. So a new command needs no code
//! here, and none in a client.

mod arguments;
mod decisions;
mod editor;
mod page;
mod reply;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, anyhow};
use findings_commands::{
    Context, EditorCommand, NeedsConsent, Shown, Unanswered, editor_commands, writable_folders,
};
use findings_workspace::Snapshot;
use serde_json::Value;
use tower_lsp::jsonrpc::{self, Error, ErrorCode};
use tower_lsp::lsp_types::ExecuteCommandParams;

use self::arguments::Arguments;
use self::decisions::UNDO;
use self::editor::Editor;
use super::applying::{self, APPLY_ACTION};
use super::state::State;
use crate::host::Computer;

/// The protocol's code for a request that was valid but could not be carried out.
const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

/// A request, with the snapshot of the moment that it was made.
pub struct CommandJob {
    /// `None` for [`APPLY_ACTION`] and [`UNDO`].
    command: Option<EditorCommand>,
    is_undo: bool,
    arguments: Arguments,
    snapshot: Snapshot,
    /// A root was loading, so the snapshot may lack findings, and is taken again after that.
    is_early: bool,
    cancelled: Arc<AtomicBool>,
}

/// tower-lsp cancels a request by dropping its future, which a blocking thread would not notice.
pub struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

pub fn names() -> impl Iterator<Item = String> {
    editor_commands()
        .map(|command| command.id.to_string())
        .chain([APPLY_ACTION, UNDO].map(str::to_owned))
}

pub fn prepare(
    state: &State,
    params: ExecuteCommandParams,
) -> jsonrpc::Result<(CommandJob, CancelOnDrop)> {
    let command = editor_commands().find(|command| command.id.to_string() == params.command);
    let is_undo = params.command == UNDO;
    if command.is_none() && params.command != APPLY_ACTION && !is_undo {
        return Err(Error::invalid_params(format!("there is no command `{}`", params.command)));
    }
    let arguments = Arguments::new(params.arguments.into_iter().next());
    let is_early = state.is_any_loading();
    let snapshot = snapshot_for(state, &arguments)?;
    let cancelled = Arc::new(AtomicBool::new(false));
    Ok((
        CommandJob {
            command,
            is_undo,
            arguments,
            snapshot,
            is_early,
            cancelled: cancelled.clone(),
        },
        CancelOnDrop(cancelled),
    ))
}

/// That of the root where the user is, or else of the one with the most findings.
fn snapshot_for(state: &State, arguments: &Arguments) -> jsonrpc::Result<Snapshot> {
    let by_place = arguments
        .path(state)
        .filter(|path| state.holds(path))
        .and_then(|path| state.snapshot_for(&path));
    let size = |it: &Snapshot| it.workspace().parsed_documents().count() + it.workspace().unread();
    let with_most_findings = || state.snapshots().into_iter().rev().max_by_key(size);
    by_place
        .or_else(with_most_findings)
        .ok_or_else(|| failure("open a folder or a finding first".to_owned()))
}

impl CommandJob {
    pub fn run(mut self, state: &Arc<State>) -> jsonrpc::Result<Value> {
        // A view that refreshes itself is no reason to read the folder of a stray note.
        let is_asked_for = !self.arguments.is_quiet()
            && self.command.as_ref().is_none_or(|command| command.shown != Shown::Findings);
        if is_asked_for {
            state.start_root(self.snapshot.root());
        }
        if self.is_early || !self.snapshot.workspace().is_indexed() {
            state.finish_loading();
            self.snapshot = snapshot_for(state, &self.arguments)?;
        }
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(Error::request_cancelled());
        }
        let reply = match &self.command {
            None if self.is_undo => decisions::undo(state, &self.arguments),
            None => self.apply_action(state),
            Some(command) => self.run_command(state, command),
        };
        let is_for_a_person = self.arguments.text("format").is_none();
        reply.or_else(|error| {
            match (error.downcast_ref::<Unanswered>(), error.downcast_ref::<NeedsConsent>()) {
                (Some(unanswered), _) if state.traits().is_ours => Ok(reply::ask(unanswered)),
                (_, Some(needed)) if is_for_a_person && self.can_ask_for(state, needed) => {
                    Ok(reply::confirm(needed))
                }
                (_, Some(NeedsConsent { cause, remedy, .. })) if is_for_a_person => {
                    Err(failure(format!("{cause}; {remedy}")))
                }
                _ if self.cancelled.load(Ordering::Relaxed) => Err(Error {
                    code: ErrorCode::RequestCancelled,
                    ..failure(format!("{error:#}"))
                }),
                _ => Err(failure(format!("{error:#}"))),
            }
        })
    }

    /// A command that has no such flag would put the same question again.
    fn can_ask_for(&self, state: &State, needed: &NeedsConsent) -> bool {
        state.traits().wants_optional_questions && !self.arguments.is_set(needed.argument)
    }

    fn run_command(&self, state: &Arc<State>, command: &EditorCommand) -> Result<Value> {
        let Self { arguments, snapshot, cancelled, .. } = self;
        let json = arguments.for_command(state, &snapshot.workspace(), command)?;
        let runnable = (command.definition.from_json)(json)
            .map_err(|error| anyhow!("an argument is wrong: {error}"))?;
        let (root, named_format) = (snapshot.root(), arguments.format(command.definition)?);
        let begins_findings = command.shown == Shown::NewFinding;
        let editor = Editor {
            state,
            snapshot,
            arguments,
            begins_findings,
            has_made: false.into(),
            cancelled,
        };
        let format = named_format.or(reply::format_for(command));
        let context =
            Context::new(&Computer, &editor, root.to_owned(), Some(root.to_owned()), format);

        let turn = begins_findings.then(|| state.making.lock());
        let outcome = runnable.run(context);
        drop(turn);
        log::info!(
            "{} ended with {}: {} notes, {} changes",
            command.id,
            outcome.ending.code(),
            outcome.notes.len(),
            outcome.change.steps.len()
        );
        if !outcome.change.steps.is_empty() {
            // The user's next request must see what this one stored, such as a PoC's result.
            state.catch_up();
        }
        applying::reveal(state, root, &outcome.change)?;
        let undo = decisions::offer_undo(state, root, &outcome.change);
        let mut reply = reply::of(state, command, outcome, named_format, arguments.is_quiet())?;
        if let Some(undo) = undo.filter(|_| named_format.is_none()) {
            reply["offer"] = undo;
        }
        Ok(reply)
    }

    fn apply_action(&self, state: &Arc<State>) -> Result<Value> {
        let (ws, path) = (self.snapshot.workspace(), self.arguments.path(state));
        let at = self.arguments.at(state, &ws, path.as_deref())?;
        let actions =
            findings_ide::actions(&at, &findings_lint::diagnostics_of(&ws, at.path).diagnostics);
        let effect = actions
            .into_iter()
            .find(|it| Some(it.title.as_str()) == self.arguments.text("title"))
            .map(|it| it.effect);
        let Some(findings_ide::Effect::Change(change)) = effect else {
            return Err(anyhow!("that action no longer applies here; ask for the actions again"));
        };
        applying::make(state, &writable_folders(ws.root(), [at.path]), &change.steps)?;
        applying::reveal(state, ws.root(), &change)?;
        Ok(reply::changed(state, &change))
    }
}

fn failure(message: String) -> Error {
    Error { code: REQUEST_FAILED, message: message.into(), data: None }
}
