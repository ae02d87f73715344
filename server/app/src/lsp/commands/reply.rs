//! From a command's outcome to what the client is sent. docs/protocol.md describes the shapes.

use std::path::Path;

use anyhow::Result;
use findings_commands::{
    EditorCommand, Ending, Format, NeedsConsent, Note, NoteLevel, Outcome, Places, Printed, Shown,
    Unanswered,
};
use findings_text::page::{Inline, PageTarget, link};
use findings_text::{Page, capitalized, inline, paths, plural};
use findings_workspace::{Change, Listed, Step};
use serde_json::{Value, json};
use tower_lsp::lsp_types::MessageType;

use crate::lsp::state::State;
use crate::lsp::{applying, requests};

/// The format to run a command in when the client names none.
pub fn format_for(command: &EditorCommand) -> Option<Format> {
    let is_page = command.shown == Shown::Page && !command.definition.chooses_its_format;
    is_page.then_some(Format::Markdown)
}

pub fn ask(Unanswered { argument, question }: &Unanswered) -> Value {
    let choices =
        question.choices.iter().map(|(value, label)| json!({ "value": value, "label": label }));
    let mut choices: Vec<Value> = choices.collect();
    for (choice, detail) in choices.iter_mut().zip(&question.details) {
        choice["detail"] = json!(detail);
    }
    let (prompt, optional, file) = (&question.prompt, question.is_optional(), question.file);
    json!({ "ask": { "argument": argument, "prompt": prompt, "choices": choices, "optional": optional, "file": file } })
}

/// A question whose one choice sets a flag.
pub fn confirm(NeedsConsent { argument, cause, consent, .. }: &NeedsConsent) -> Value {
    let choices = [json!({ "value": true, "label": consent })];
    json!({ "ask": { "argument": argument, "prompt": sentence(cause), "choices": choices, "optional": false, "file": null } })
}

pub fn changed(state: &State, change: &Change) -> Value {
    let opened = change.open.as_ref().and_then(|path| state.documents.uri(path));
    let is_dismissed =
        |path: &&Path| state.snapshot_for(path).is_some_and(|it| it.workspace().is_dismissed(path));
    let gone = change.moves().map(|(_, to)| to).filter(is_dismissed);
    let close = Vec::from_iter(gone.filter_map(|it| state.documents.uri(it)));
    json!({ "opened": opened, "save": applying::to_save(state, change).0, "close": close })
}

/// A command that failed with nothing to show is an error. If the client named a `format`, it is a
/// program, and gets what the command line would print.
pub fn of(
    state: &State,
    command: &EditorCommand,
    mut outcome: Outcome,
    format: Option<Format>,
    is_quiet: bool,
) -> Result<Value> {
    let shown = command.shown;
    let notes = json!(outcome.notes);
    if let Some(page) = outcome
        .page
        .as_mut()
        .filter(|_| shown == Shown::Page && format.is_none() && state.traits().pages.is_some())
    {
        put_warnings_on_top(page, &std::mem::take(&mut outcome.notes));
    }
    outcome.notes.retain(|_| !is_quiet);
    let status = outcome.ending.code();
    let printed = format.and_then(|format| outcome.printed(format));
    let has_result = printed.is_some()
        || outcome.message.is_some()
        || (shown == Shown::Page && outcome.page.is_some());
    let error = match std::mem::take(&mut outcome.ending) {
        Ending::Failed(error) if !has_result => {
            // A question is followed by another run, which will say the same.
            if !error.is::<Unanswered>() && !error.is::<NeedsConsent>() {
                show_warnings(state, &outcome.notes);
            }
            return Err(error);
        }
        Ending::Failed(error) => Some(format!("{error:#}")),
        _ => None,
    };
    if let (_, Some(path)) = applying::to_save(state, &outcome.change)
        && state.traits().saves_files
        && outcome.change.open.is_none()
    {
        let name = path.to_string_lossy();
        let unsaved = format!(
            "{} had unsaved edits, so this change is not on disk yet; save the file",
            paths::file_name(&name)
        );
        outcome.notes.push(Note::new(NoteLevel::Warning, unsaved));
    }
    let mut reply = match (format, printed) {
        (None, _) => for_a_person(state, shown, &outcome, status, error.as_deref()),
        (_, Some(Printed::Json(json))) => json!({ "data": serde_json::from_str::<Value>(&json)? }),
        (_, Some(printed)) => json!({ "output": printed.without_colours() }),
        (_, None) => json!({}),
    };
    if let Some(page) = reply.get_mut("page") {
        page["live"] =
            (command.is_live && shown == Shown::Page && outcome.change.steps.is_empty()).into();
    }
    if let Some(button) = outcome.offer.take().filter(|_| format.is_none()) {
        let label = button.label.clone();
        reply["offer"] = super::page::target(state, PageTarget::Command(button));
        reply["offer"]["label"] = label.into();
    }
    reply["notes"] = notes;
    reply["status"] = status.into();
    if let Some(error) = error {
        reply["error"] = error.into();
    }
    Ok(reply)
}

fn for_a_person(
    state: &State,
    shown: Shown,
    outcome: &Outcome,
    status: u8,
    error: Option<&str>,
) -> Value {
    let change = &outcome.change;
    let shows_warnings = state.traits().pages.is_some();
    let mut reply = match (shown, &outcome.page, &outcome.places, &outcome.text) {
        (Shown::Page, Some(page), ..) => {
            json!({ "page": super::page::of(state, page, outcome), "save": applying::to_save(state, change).0 })
        }
        (Shown::Locations, _, Some(places), _) => locations(state, places),
        (Shown::Findings, _, Some(places), _) => return findings(state, outcome, places),
        (Shown::SideBySide, _, Some(places), _) => {
            json!({ "beside": places.items.iter().map(|it| requests::location(state, &it.target)).collect::<Vec<_>>() })
        }
        (Shown::Change | Shown::NewFinding, ..)
            if !change.steps.is_empty() || change.open.is_some() =>
        {
            let mut reply = changed(state, change);
            if let Some(snippet) = &outcome.snippet {
                reply["snippet"] = json!(snippet);
            }
            // The user sees an edit to the open file, but not what was done to another, or left undone.
            let is_unseen = |step: &Step| matches!(step, Step::Edit { path, .. } if state.open_text(path).is_none());
            let said = message(outcome, false);
            if !said.is_empty()
                && (outcome.message.is_some()
                    || change.open.is_none() && change.steps.iter().any(is_unseen)
                    || change.steps.is_empty())
            {
                tell_other_clients(state, status, &said);
                reply["message"] = said.into();
            }
            reply
        }
        (Shown::Copy, .., Some(Printed::Plain(text))) => {
            let no_clipboard = "This editor has no clipboard for the server; use the command line.";
            tell_other_clients(
                state,
                status,
                if text.contains('\n') { no_clipboard } else { text },
            );
            return json!({ "copy": text, "message": message(outcome, true), "done": message(outcome, false), "warnings": warnings(&outcome.notes) });
        }
        _ => {
            let message = message(outcome, !shows_warnings);
            tell_other_clients(state, status, &message);
            let mut reply = changed(state, change);
            if !message.is_empty() || !shows_warnings {
                reply["message"] = message.into();
            }
            if shows_warnings {
                add_warnings(state, &mut reply, outcome);
            }
            return reply;
        }
    };
    if shows_warnings {
        add_warnings(state, &mut reply, outcome);
    } else {
        show_warnings(state, &outcome.notes);
    }
    if let Some(error) = error {
        state.show(MessageType::ERROR, unlinked(&sentence(error)));
    }
    reply
}

/// A notification has room for one warning and for no link, so the others get a page.
fn add_warnings(state: &State, reply: &mut Value, outcome: &Outcome) {
    let all = listed_warnings(&outcome.notes);
    let fits = all.len() <= 1 && outcome.notes.iter().all(|it| it.place.is_none());
    if fits || reply.get("message").is_none() {
        reply["warnings"] = warnings(&outcome.notes).into();
        return;
    }
    let mut page = Page::new("Warnings");
    page.heading(1, plural(all.len(), "warning"));
    page.paragraph(message(outcome, false));
    page.list(all);
    reply["page"] = super::page::of(state, &page, &Outcome::default());
}

/// There they follow the user's edits, as the rest of the page does.
fn put_warnings_on_top(page: &mut Page, notes: &[Note]) {
    const MOST_UNFOLDED: usize = 3;
    let (all, mut list, mut top) = (listed_warnings(notes), Page::default(), Page::default());
    let count = all.len();
    if count > 0 {
        list.list(all);
        top.fold_unless(count <= MOST_UNFOLDED, 2, format!("⚠ {}", plural(count, "warning")), list);
        page.prepend(top);
    }
}

/// Each with a link on the place that it starts with.
fn listed_warnings(notes: &[Note]) -> Vec<Inline> {
    let linked = |note: &Note| {
        let text = sentence(&note.message);
        let (first, rest) = text.split_at(text.find(' ').unwrap_or(text.len()));
        inline![link(first, note.place.clone()), rest]
    };
    notes.iter().filter(|it| it.level > NoteLevel::Info).map(linked).collect()
}

fn locations(state: &State, Places { title, items, facts }: &Places) -> Value {
    let item = |it: &Listed| json!({ "label": it.label, "detail": it.detail, "location": requests::location(state, &it.target) });
    let mut items = Vec::from_iter(items.iter().map(item));
    items.iter_mut().zip(facts).for_each(|(item, result)| item["result"] = result.clone());
    json!({ "locations": { "title": title, "items": items } })
}

fn findings(state: &State, outcome: &Outcome, Places { items, facts, .. }: &Places) -> Value {
    let mut rows = facts.clone();
    for (row, item) in rows.iter_mut().zip(items) {
        row["location"] = json!(requests::location(state, &item.target));
    }
    let about = outcome.data.as_ref().and_then(|data| serde_json::from_str(&data.0).ok());
    let mut reply: Value = about.unwrap_or_default();
    reply["findings"] = rows.into();
    reply
}

/// What was done, and then perhaps every warning.
fn message(outcome: &Outcome, with_warnings: bool) -> String {
    let done = outcome.notes.iter().filter(|note| note.level == NoteLevel::Info);
    let mut sentences: Vec<String> = match &outcome.message {
        Some(message) => vec![message.clone()],
        None => done.map(|note| sentence(&note.message)).collect(),
    };
    if with_warnings {
        sentences.extend(warnings(&outcome.notes));
    }
    unlinked(&sentences.join(" "))
}

fn warnings(notes: &[Note]) -> Vec<String> {
    notes
        .iter()
        .filter(|note| note.level > NoteLevel::Info)
        .map(|note| unlinked(&sentence(&note.message)))
        .collect()
}

fn show_warnings(state: &State, notes: &[Note]) {
    if let warnings @ [_, ..] = warnings(notes).as_slice() {
        state.show(MessageType::WARNING, warnings.join("\n"));
    }
}

/// Other clients drop a command's result, so they are shown what fits in a message.
fn tell_other_clients(state: &State, status: u8, text: &str) {
    let level = match status {
        0 => MessageType::INFO,
        1 => MessageType::WARNING,
        _ => MessageType::ERROR,
    };
    if !state.traits().is_ours {
        state.show(level, text.to_owned());
    }
}

/// A note as a sentence. One that starts with a file's name keeps its first letter.
fn sentence(note: &str) -> String {
    let starts_with_a_name = note.split(' ').next().is_some_and(|word| word.contains(['.', '/']));
    let text = if starts_with_a_name { note.to_owned() } else { capitalized(note) };
    if text.ends_with(['.', '?']) { text } else { text + "." }
}

/// Some editors make a link in a message clickable, and a message may quote the audited code.
fn unlinked(message: &str) -> String {
    message.replace("](", "] (")
}
