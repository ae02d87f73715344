//! What the server offers.

use serde_json::json;
use tower_lsp::lsp_types::ServerCapabilities;

use super::client_traits::ClientTraits;
use super::convert::PositionUnit;
use super::{commands, decorations, requests};

pub fn offered_to(traits: &ClientTraits) -> serde_json::Result<ServerCapabilities> {
    let mut triggers = vec![':', '/', '@', '`', '#', '.'];
    if traits.needs_letter_triggers {
        triggers.extend(('a'..='z').chain('A'..='Z').chain([' ']));
    }
    let extensions =
        Vec::from_iter(findings_code::languages().flat_map(|it| it.basics().extensions));
    let kinds = json!({ "codeActionKinds": ["quickfix", "refactor", requests::FIX_ALL] });
    let pull = json!({ "identifier": "findings", "interFileDependencies": true, "workspaceDiagnostics": true });
    serde_json::from_value(json!({
        "positionEncoding": if traits.encoding == PositionUnit::Utf8 { "utf-8" } else { "utf-16" },
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "diagnosticProvider": traits.pulls.then_some(pull),
        "hoverProvider": true,
        "completionProvider": { "triggerCharacters": triggers },
        "definitionProvider": true,
        "referencesProvider": true,
        "documentLinkProvider": { "resolveProvider": true },
        "inlayHintProvider": true,
        "semanticTokensProvider": { "legend": decorations::legend(), "full": true },
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "foldingRangeProvider": true,
        "codeLensProvider": {},
        "codeActionProvider": if traits.takes_action_literals { kinds } else { json!(true) },
        "executeCommandProvider": { "commands": commands::names().collect::<Vec<_>>() },
        "experimental": { "findings": { "codeExtensions": extensions } },
        "workspace": {
            "workspaceFolders": { "supported": true, "changeNotifications": true },
            "fileOperations": { "willRename": { "filters": [{ "scheme": "file", "pattern": { "glob": "**/*" } }] } },
        },
    }))
}
