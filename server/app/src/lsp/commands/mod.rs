//! `workspace/executeCommand`. It turns a request into a command's arguments, and the outcome into a
//! reply of one of a few shapes that the clients know how to show. So a new command needs no code
//! here, and none in a client.

mod arguments;
mod editor;
mod page;
mod reply;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, anyhow};
use findings_commands::{
    Context, Definition, EditorCommand, Ending, Outcome, Shown, Unanswered, all, writable_folders,
};
use findings_ide::features::writing::blanks::with_tab_stops;
use findings_text::Text;
use findings_workspace::{Change, Snapshot, Step};
use serde_json::{Map, Value, json};
use tower_lsp::jsonrpc::{self, Error, ErrorCode};
use tower_lsp::lsp_types::ExecuteCommandParams;

use self::arguments::Arguments;
use self::editor::Editor;
use super::state::State;
use super::{applying, requests};
use crate::host::Computer;

/// Makes the code action of that `title`, for one that reaches beyond the open file. It belongs to
/// the protocol, and is no use case.
pub const APPLY_ACTION: &str = "findings.applyAction";

/// The protocol's code for a request that was valid but could not be carried out.
const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

type Named = (&'static Definition, &'static EditorCommand);

/// A request, with the snapshot of the moment that it was made.
pub struct Job {
    /// `None` for [`APPLY_ACTION`].
    command: Option<Named>,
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

pub fn names() -> impl Iterator<Item = &'static str> {
    commands().map(|(_, command)| command.name.as_str()).chain([APPLY_ACTION])
}

pub fn prepare(
    state: &State,
    params: ExecuteCommandParams,
) -> jsonrpc::Result<(Job, CancelOnDrop)> {
    let command = commands().find(|(_, command)| command.name == params.command);
    if command.is_none() && params.command != APPLY_ACTION {
        return Err(Error::invalid_params(format!("there is no command `{}`", params.command)));
    }
    let arguments = Arguments::new(params.arguments.into_iter().next());
    let is_early = state.is_any_loading();
    let snapshot = snapshot_for(state, &arguments)?;
    let cancelled = Arc::new(AtomicBool::new(false));
    Ok((
        Job { command, arguments, snapshot, is_early, cancelled: cancelled.clone() },
        CancelOnDrop(cancelled),
    ))
}

/// That of the root where the user is, or else of the one with the most findings.
fn snapshot_for(state: &State, arguments: &Arguments) -> jsonrpc::Result<Snapshot> {
    let by_place = arguments
        .path(state)
        .filter(|path| state.holds(path))
        .and_then(|path| state.snapshot_for(&path));
    let with_most_findings =
        || state.snapshots().into_iter().rev().max_by_key(|it| it.workspace().documents().count());
    by_place
        .or_else(with_most_findings)
        .ok_or_else(|| failure("open a folder or a finding first".to_owned()))
}

impl Job {
    pub fn run(mut self, state: &Arc<State>) -> jsonrpc::Result<Value> {
        // A view that refreshes itself is no reason to read the folder of a stray note.
        let is_asked_for = !self.arguments.is_quiet()
            && self.command.is_none_or(|(_, command)| command.shown != Shown::Findings);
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
        let reply = match self.command {
            None => self.apply_action(state),
            Some(named @ (_, command))
                if command.shown == Shown::Findings && !self.arguments.has_format() =>
            {
                self.list_every_root(state, named)
            }
            Some(named) => self.run_command(state, named),
        };
        reply.or_else(|error| match error.downcast_ref::<Unanswered>() {
            Some(unanswered) if state.traits().is_ours => Ok(reply::ask(unanswered)),
            _ if self.cancelled.load(Ordering::Relaxed) => {
                Err(Error { code: ErrorCode::RequestCancelled, ..failure(format!("{error:#}")) })
            }
            _ => Err(failure(format!("{error:#}"))),
        })
    }

    fn run_command(
        &self,
        state: &Arc<State>,
        named @ (definition, command): Named,
    ) -> Result<Value> {
        let turn = begins_findings(definition).then(|| state.making.lock());
        let outcome = self.outcome(state, named, &self.snapshot, &self.arguments)?;
        drop(turn);
        applying::reveal(state, self.snapshot.root(), &outcome.change)?;
        let snippet = begins_findings(definition).then(|| self.snippet(&outcome.change)).flatten();
        let mut reply = reply::of(
            state,
            command,
            outcome,
            self.arguments.format(definition)?,
            self.arguments.is_quiet(),
        )?;
        if let Some(snippet) = snippet.filter(|_| !self.arguments.has_format()) {
            reply["snippet"] = snippet.into();
        }
        Ok(reply)
    }

    /// The finding that `change` made, with a tab stop in each blank.
    fn snippet(&self, change: &Change) -> Option<String> {
        let [Step::Create { path, text }] = change.steps.as_slice() else { return None };
        let file = self.snapshot.admit(path, Ok(Text::new(text.as_str())), true)?;
        let (_, finding) = file.findings().next()?;
        Some(with_tab_stops(&self.snapshot.workspace(), finding))
    }

    fn outcome(
        &self,
        state: &Arc<State>,
        (definition, command): Named,
        snapshot: &Snapshot,
        arguments: &Arguments,
    ) -> Result<Outcome> {
        let json = arguments.for_command(state, &snapshot.workspace(), command)?;
        let runnable = (definition.from_json)(json)
            .map_err(|error| anyhow!("an argument is wrong: {error}"))?;
        let format = arguments.format(definition)?.or(reply::format_for(definition, command.shown));
        let (editor, root) = (
            Editor {
                state,
                snapshot,
                arguments,
                begins_findings: begins_findings(definition),
                cancelled: &self.cancelled,
            },
            snapshot.root(),
        );
        let outcome = runnable.run(Context::new(
            &Computer,
            &editor,
            root.to_owned(),
            Some(root.to_owned()),
            format,
        ));
        log::info!(
            "{} ended with {}: {} notes, {} changes",
            command.name,
            outcome.ending.code(),
            outcome.notes.len(),
            outcome.change.steps.len()
        );
        Ok(outcome)
    }

    /// A client's view holds the findings of all its folders, so the command is run in each root.
    fn list_every_root(&self, state: &Arc<State>, named: Named) -> Result<Value> {
        let (mut rows, mut notes) = (Vec::new(), Vec::new());
        for snapshot in state.snapshots() {
            let outcome = self.outcome(state, named, &snapshot, &self.arguments)?;
            if let Ending::Failed(error) = outcome.ending {
                return Err(error);
            }
            let data: Vec<Map<String, Value>> =
                outcome.data.as_ref().map_or(Ok(Vec::new()), |it| serde_json::from_str(&it.0))?;
            for (mut row, place) in
                data.into_iter().zip(outcome.places.iter().flat_map(|it| &it.items))
            {
                let file = snapshot.workspace().document(&place.target.path);
                let is_draft = file
                    .and_then(|it| it.findings().next())
                    .is_some_and(|it| state.is_draft(&place.target.path, it.1));
                row.insert("draft".to_owned(), json!(is_draft || row["unwritten"] == true));
                row.insert("name".to_owned(), json!(place.detail));
                row.insert("location".to_owned(), json!(requests::location(state, &place.target)));
                rows.push(row);
            }
            notes.extend(outcome.notes);
        }
        rows.sort_by_cached_key(|row| {
            findings_syntax::Severity::rank(serde_json::from_value(row["severity"].clone()).ok())
        });
        let settings = self.snapshot.settings();
        let is_set_up =
            self.snapshot.root().join(findings_workspace::settings::FILE_NAME).is_file();
        Ok(
            json!({ "findings": rows, "platform": settings.platform, "commit": settings.commit, "isSetUp": is_set_up, "notes": notes }),
        )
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

fn begins_findings(definition: &Definition) -> bool {
    definition.name == "new"
}

fn commands() -> impl Iterator<Item = Named> {
    all().iter().flat_map(|definition| {
        definition.in_editors.iter().map(move |command| (definition, command))
    })
}

fn failure(message: String) -> Error {
    Error { code: REQUEST_FAILED, message: message.into(), data: None }
}
