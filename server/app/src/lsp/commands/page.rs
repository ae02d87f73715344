//! A page in the form that the client asked for, with where its links lead and what its buttons run.

use findings_commands::Outcome;
use findings_text::Page;
use findings_text::page::PageTarget;
use serde_json::{Value, json};
use tower_lsp::lsp_types::{Position, Range};

use crate::lsp::client_traits::PageForm;
use crate::lsp::state::State;

pub fn of(state: &State, page: &Page, outcome: &Outcome) -> Value {
    let mut reply = json!({ "title": page.title, "markdown": page.markdown() });
    if let Some(html) = &outcome.preview {
        reply["html"] = html.as_str().into();
    }
    let (view, targets) = match state.traits().pages {
        None => return reply,
        Some(PageForm::Html) => {
            let view = if outcome.preview.is_some() {
                page.webview_without_markdown()
            } else {
                page.webview()
            };
            (json!({ "body": view.body, "mentions": view.mentions }), view.targets)
        }
        Some(PageForm::Lines) => {
            let view = page.lines();
            (json!({ "lines": view.lines, "marks": view.marks, "folds": view.folds }), view.targets)
        }
    };
    reply["view"] = view;
    reply["targets"] = targets.into_iter().map(|it| target(state, it)).collect();
    reply
}

pub fn target(state: &State, target: PageTarget) -> Value {
    match target {
        PageTarget::Place(place) => {
            let start = Position::new(place.line.saturating_sub(1) as u32, 0);
            json!({ "location": { "uri": state.documents.uri(&place.path), "range": Range::new(start, start) } })
        }
        PageTarget::Command(button) => {
            json!({ "command": button.command.to_string(), "argument": button.arguments })
        }
    }
}
