//! A change that moves or edits many files is confirmed first, and can be taken back afterwards.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use findings_commands::{NeedsConsent, writable_folders};
use findings_text::{listed, paths, plural};
use findings_workspace::{Change, Step};
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::reply;
use crate::lsp::applying;
use crate::lsp::state::State;

/// Takes back the change with that `id`, or else the last one. It belongs to the protocol, and is no use case.
pub const UNDO: &str = "findings.undo";
/// The argument by which a client says that the user has agreed.
const CONFIRMED: &str = "confirmed";
/// A pair of findings is settled with no question.
const MOST_UNASKED: usize = 2;
const MOST_KEPT: usize = 20;

pub fn ensure_confirmed(arguments: &Arguments, steps: &[Step]) -> Result<()> {
    let (moved, edited) = touched(steps);
    let counts = [("moves", moved.len()), ("changes", edited.len())].into_iter();
    let parts =
        counts.filter(|it| it.1 > 0).map(|(verb, it)| format!("{verb} {}", plural(it, "file")));
    ensure!(
        moved.len() + edited.len() <= MOST_UNASKED || arguments.is_set(CONFIRMED),
        NeedsConsent {
            argument: CONFIRMED,
            cause: format!("this {}, and can be undone", Vec::from_iter(parts).join(" and ")),
            remedy: "leave it".to_owned(),
            consent: "Go on",
        }
    );
    Ok(())
}

/// Keeps `change` if the editor's own undo could not take it back, and gives the button that does.
pub fn offer_undo(state: &State, root: &Path, change: &Change) -> Option<Value> {
    let (moved, edited) = touched(&change.steps);
    if moved.is_empty() && edited.len() < 2 {
        return None;
    }
    let made = &mut state.world().undoable;
    let id = made.last_key_value().map_or(1, |(id, _)| id + 1);
    made.insert(id, Some((root.to_owned(), change.clone())));
    made.retain(|old, _| id - old < MOST_KEPT);
    Some(json!({ "label": "Undo", "command": UNDO, "argument": { "id": id.to_string() } }))
}

pub fn undo(state: &Arc<State>, arguments: &Arguments) -> Result<Value> {
    let is_meant = |id: &usize| arguments.text("id").is_none_or(|it| it.parse() == Ok(*id));
    let made = state.world().undoable.clone();
    let last =
        made.into_iter().rev().find_map(|(id, it)| it.filter(|_| is_meant(&id)).map(|it| (id, it)));
    let (id, (root, change)) = last.context(
        "there is no decision to undo; to bring a dismissed finding back, set its status",
    )?;
    let inverse = change.inverse();
    let folders = writable_folders(&root, inverse.steps.iter().flat_map(Step::paths));
    applying::make(state, &folders, &inverse.steps).context("nothing was undone")?;
    state.world().undoable.insert(id, None);

    let created = change.steps.iter().filter(|it| matches!(it, Step::Create { .. }));
    let copies = created.flat_map(Step::paths).filter(|it| paths::is_markdown(it));
    let copies = listed(copies.filter_map(|it| paths::name_under(&root, it)));
    let rest = if copies.is_empty() { copies } else { format!(" What it made stays: {copies}.") };
    let mut reply = reply::changed(state, &inverse);
    reply["message"] = format!("Undone.{rest}").into();
    Ok(reply)
}

/// The files that `steps` move, and the others that they edit.
fn touched(steps: &[Step]) -> (BTreeSet<&Path>, BTreeSet<&Path>) {
    let of_kind = |is_it: fn(&Step) -> bool| {
        BTreeSet::from_iter(steps.iter().filter(|it| is_it(it)).map(|it| it.paths()[0]))
    };
    let moved = of_kind(|it| matches!(it, Step::Rename { .. }));
    let edited = &of_kind(|it| matches!(it, Step::Edit { .. })) - &moved;
    (moved, edited)
}
