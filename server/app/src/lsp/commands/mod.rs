//! `workspace/executeCommand`. A command takes one object, and its reply has one of a few shapes
//! that the clients know how to show, so a new command needs no new client code.

mod basics;
mod call;
mod delivery;
mod drift;
mod duplicates;
mod mapping;
mod poc;
mod review;
mod scoring;
mod triage;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use findings_ide::Listed;
use findings_workspace::{Change, Snapshot};
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{self, Error, ErrorCode};
use tower_lsp::lsp_types::{ExecuteCommandParams, MessageType};

pub use self::basics::APPLY_ACTION;
use self::call::{Call, Question, Unanswered};
use super::state::State;
use super::{applying, requests};

/// The protocol's code for a request that was valid but could not be carried out.
const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

pub struct Command {
    pub name: &'static str,
    run: fn(&Call) -> anyhow::Result<Reply>,
}

enum Reply {
    /// For a program.
    Data(Value),
    Message(String),
    /// The server makes it.
    Change(Change),
    Page {
        title: String,
        markdown: String,
    },
    /// A self-contained page, with Markdown for an editor that cannot show it.
    Html {
        title: String,
        html: String,
        markdown: String,
    },
    /// For the clipboard, with a few words on what it is and what it lacks.
    Copy {
        text: String,
        message: String,
    },
    Locations {
        title: String,
        items: Vec<Listed>,
    },
}

pub fn all() -> impl Iterator<Item = &'static Command> {
    let families = [
        basics::COMMANDS,
        drift::COMMANDS,
        scoring::COMMANDS,
        duplicates::COMMANDS,
        triage::COMMANDS,
        mapping::COMMANDS,
        delivery::COMMANDS,
        poc::COMMANDS,
        review::COMMANDS,
    ];
    families.into_iter().flatten()
}

/// A command, with the snapshot of the moment that it was asked for.
pub struct Job {
    command: &'static Command,
    arguments: Value,
    snapshot: Snapshot,
    cancelled: Arc<AtomicBool>,
}

/// tower-lsp cancels a request by dropping its future, which a blocking thread would not notice.
pub struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

pub fn prepare(
    state: &State,
    params: ExecuteCommandParams,
) -> jsonrpc::Result<(Job, CancelOnDrop)> {
    let command = all().find(|command| command.name == params.command);
    let command = command.ok_or_else(|| {
        Error::invalid_params(format!("there is no command `{}`", params.command))
    })?;
    let arguments =
        params.arguments.into_iter().next().filter(Value::is_object).unwrap_or_else(|| json!({}));
    let by_place = call::path_in(&arguments)
        .filter(|path| state.holds(path))
        .and_then(|path| state.snapshot_for(&path));
    let with_most = || {
        state
            .snapshots()
            .into_iter()
            .rev()
            .max_by_key(|snapshot| snapshot.workspace().documents().count())
    };
    let snapshot = by_place
        .or_else(with_most)
        .ok_or_else(|| failure("open a folder or a finding first".to_owned()))?;
    let cancelled = Arc::new(AtomicBool::new(false));
    Ok((
        Job { command, arguments, snapshot, cancelled: cancelled.clone() },
        CancelOnDrop(cancelled),
    ))
}

impl Job {
    pub fn run(self, state: &Arc<State>) -> jsonrpc::Result<Value> {
        let snapshot = state.once_loaded(self.snapshot);
        let ws = snapshot.workspace();
        let call = Call::new(state, &ws, &self.arguments, self.cancelled);
        match (self.command.run)(&call).and_then(|reply| deliver(state, &snapshot, reply)) {
            Ok(value) => Ok(value),
            Err(error) => match error.downcast_ref::<Unanswered>() {
                Some(Unanswered { argument, question }) if state.traits().is_ours => {
                    Ok(json!({ "ask": question.to_json(argument) }))
                }
                _ => Err(failure(format!("{error:#}"))),
            },
        }
    }
}

fn deliver(state: &State, snapshot: &Snapshot, reply: Reply) -> anyhow::Result<Value> {
    // Other clients drop a command's result, so they are shown what fits in a message.
    let tell_others = |text: &str| {
        if !state.traits().is_ours {
            state.show(MessageType::INFO, text.to_owned());
        }
    };
    Ok(match reply {
        Reply::Data(value) => value,
        Reply::Message(message) => {
            tell_others(&message);
            json!({ "message": message })
        }
        Reply::Change(change) => {
            applying::apply(state, snapshot.root(), &change)?;
            json!({ "opened": change.open.and_then(|path| state.documents.uri(&path)) })
        }
        Reply::Page { title, markdown } => {
            json!({ "page": { "title": title, "markdown": markdown } })
        }
        Reply::Html { title, html, markdown } => {
            json!({ "page": { "title": title, "markdown": markdown, "html": html } })
        }
        Reply::Copy { text, message } => {
            tell_others(if text.contains('\n') {
                "This editor has no clipboard for the server; use the command line."
            } else {
                &text
            });
            json!({ "copy": text, "message": message })
        }
        Reply::Locations { title, items } => {
            let item = |item: &Listed| json!({ "label": item.label, "detail": item.detail, "location": requests::location(state, &item.target) });
            json!({ "locations": { "title": title, "items": items.iter().map(item).collect::<Vec<_>>() } })
        }
    })
}

fn failure(message: String) -> Error {
    Error { code: REQUEST_FAILED, message: message.into(), data: None }
}
