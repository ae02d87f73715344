//! What is drawn over the text without changing it: hints, the colours of names, and marks in the code.

use findings_ide::features::{evidence, source};
use findings_ide::{self as ide, At};
use findings_workspace::marks;
use serde_json::{Value, json};
use tower_lsp::lsp_types as lsp;

use super::state::State;

/// The types are standard ones, so that every theme colours them. Token N has type N and modifier N.
pub fn legend() -> Value {
    json!({ "tokenTypes": ["type", "comment"], "tokenModifiers": ["verified", "unchecked"] })
}

pub fn tokens(state: &State, at: &At) -> Option<lsp::SemanticTokensResult> {
    let mut last = lsp::Position::default();
    let token = |(span, is_verified): (_, bool)| {
        let lsp::Range { start, end } = state.traits().encoding.range(&at.text, span);
        let before = std::mem::replace(&mut last, start);
        let token_type = u32::from(!is_verified);
        lsp::SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character
                - if start.line == before.line { before.character } else { 0 },
            length: end.character - start.character,
            token_type,
            token_modifiers_bitset: 1 << token_type,
        }
    };
    at.file?;
    Some(
        lsp::SemanticTokens {
            result_id: None,
            data: evidence::checked_names(at).into_iter().map(token).collect(),
        }
        .into(),
    )
}

pub fn hints(state: &State, at: &At) -> Option<Vec<lsp::InlayHint>> {
    let hint = |ide::Hint { offset, label, is_link }| {
        let position = state.traits().encoding.position(&at.text, offset);
        let label = match state.documents.uri(at.path).filter(|_| is_link) {
            None => label.into(),
            Some(uri) => {
                let location = Some(lsp::Location::new(uri, lsp::Range::new(position, position)));
                vec![lsp::InlayHintLabelPart { value: label, location, ..Default::default() }]
                    .into()
            }
        };
        lsp::InlayHint {
            position,
            label,
            padding_left: Some(true),
            padding_right: None,
            kind: None,
            text_edits: None,
            tooltip: None,
            data: None,
        }
    };
    Some(ide::hints(at).into_iter().map(hint).collect())
}

/// The answer to `findings/citedLines`.
pub fn cited_lines(_: &State, at: &At) -> Option<Vec<Value>> {
    let run = |(lines, severity): (findings_text::Lines, _)| json!({ "first": lines.first - 1, "last": lines.last - 1, "severity": severity });
    Some(source::cited_runs(at).into_iter().map(run).collect())
}

/// The answer to `findings/reviewedLines`.
pub fn reviewed_lines(_: &State, at: &At) -> Option<Vec<Value>> {
    let marks = Some(marks::marks(at.ws)).filter(|it| !it.is_empty())?;
    let runs = marks.progress(at.source.as_ref()?).read_runs();
    Some(
        runs.iter()
            .map(|lines| json!({ "first": lines.first - 1, "last": lines.last - 1 }))
            .collect(),
    )
}
