//! What the client can do.

use serde_json::Value;

use super::convert::PositionUnit;

#[derive(Clone, Debug, Default)]
pub struct ClientTraits {
    pub encoding: PositionUnit,
    /// It asks for diagnostics, and none are pushed.
    pub pulls: bool,
    pub refreshes_lenses: bool,
    pub shows_progress: bool,
    pub shows_documents: bool,
    pub gives_configuration: bool,
    pub applies_edits: bool,
    pub versions_edits: bool,
    pub renames_files: bool,
    pub has_plain_hovers: bool,
    pub has_plain_documentation: bool,
    pub nests_symbols: bool,
    /// It takes code actions with their edits. Any other client takes only commands.
    pub takes_action_literals: bool,
    /// One of our own clients, which show a command's reply and answer its questions.
    pub is_ours: bool,
    /// It shows completions unasked only after a trigger character.
    pub needs_letter_triggers: bool,
    pub wants_optional_questions: bool,
    /// The form in which it shows a page, if it has links and buttons.
    pub pages: Option<PageForm>,
    /// It saves the files that a reply names.
    pub saves_files: bool,
    pub refreshes_hints: bool,
    pub refreshes_tokens: bool,
    /// Whether the user trusts the workspace; `None` if that has to be asked. In a client that
    /// can show no question, the command is the user's word.
    pub is_trusted: Option<bool>,
    /// It shows only errors, as some coding agents do.
    pub wants_warnings_as_errors: bool,
}

#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PageForm {
    Html,
    Lines,
}

impl ClientTraits {
    pub fn new(capabilities: &Value, options: &Value) -> Self {
        let at = |pointer: &str| capabilities.pointer(pointer).unwrap_or(&Value::Null);
        let has = |pointer: &str| at(pointer) == true;
        let lists = |pointer: &str, item: &str| {
            at(pointer).as_array().is_some_and(|items| items.iter().any(|found| found == item))
        };
        // The formats are listed in the order that the client prefers.
        let prefers_plain = |pointer: &str| at(pointer)[0] == "plaintext";
        let is_ours = at("/experimental/findings").is_object();
        // An edit to the code changes a finding's diagnostics, which a client that cannot be told
        // to ask again would never see. Our clients take pushes, which cover closed findings too.
        let can_pull = at("/textDocument/diagnostic").is_object()
            && (has("/workspace/diagnostics/refreshSupport")
                || has("/workspace/diagnostic/refreshSupport"));
        Self {
            encoding: if lists("/general/positionEncodings", "utf-8") {
                PositionUnit::Utf8
            } else {
                PositionUnit::Utf16
            },
            pulls: can_pull && !is_ours,
            refreshes_lenses: has("/workspace/codeLens/refreshSupport"),
            shows_progress: has("/window/workDoneProgress"),
            shows_documents: has("/window/showDocument/support"),
            gives_configuration: has("/workspace/configuration"),
            applies_edits: has("/workspace/applyEdit"),
            versions_edits: has("/workspace/workspaceEdit/documentChanges"),
            renames_files: lists("/workspace/workspaceEdit/resourceOperations", "rename"),
            has_plain_hovers: prefers_plain("/textDocument/hover/contentFormat"),
            has_plain_documentation: prefers_plain(
                "/textDocument/completion/completionItem/documentationFormat",
            ),
            nests_symbols: is_ours
                || has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            takes_action_literals: is_ours
                || at("/textDocument/codeAction/codeActionLiteralSupport").is_object(),
            is_ours,
            needs_letter_triggers: has("/experimental/findings/letterTriggers"),
            pages: serde_json::from_value(at("/experimental/findings/pages").clone()).ok(),
            wants_optional_questions: has("/experimental/findings/optionalQuestions"),
            saves_files: has("/experimental/findings/saves"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            refreshes_tokens: has("/workspace/semanticTokens/refreshSupport"),
            is_trusted: options["trusted"]
                .as_bool()
                .or((!at("/window/showMessage").is_object()).then_some(true)),
            wants_warnings_as_errors: options["warningsAsErrors"] == true,
        }
    }
}
