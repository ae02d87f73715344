//! The protocol's methods. Each does what must be in order before its first `await`.

use std::path::PathBuf;
use std::sync::Arc;

use findings_ide::{self as ide, At};
use findings_text::Text;
use serde_json::Value;
use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::client_traits::ClientTraits;
use super::state::State;
use super::{capabilities, commands, decorations, publisher, requests, uri};

pub struct Backend(pub Arc<State>);

impl Backend {
    pub async fn cancel_progress(&self, params: WorkDoneProgressCancelParams) {
        self.0.jobs.cancel(&params.token);
    }

    pub async fn cited_lines(&self, params: CodeLensParams) -> Result<Vec<Value>> {
        Ok(self
            .ask(&params.text_document, None, decorations::cited_lines)
            .await?
            .unwrap_or_default())
    }

    pub async fn reviewed_lines(&self, params: CodeLensParams) -> Result<Vec<Value>> {
        Ok(self
            .ask(&params.text_document, None, decorations::reviewed_lines)
            .await?
            .unwrap_or_default())
    }

    /// Runs `work` on a blocking thread. If it panics, only its request fails.
    async fn off_thread<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Arc<State>) -> T + Send + 'static,
    ) -> Result<T> {
        let state = self.0.clone();
        tokio::task::spawn_blocking(move || work(&state)).await.map_err(|_| Error::internal_error())
    }

    /// Answers about `range` of a document as it is now; about all of it if there is no range.
    async fn ask<T: Send + 'static>(
        &self,
        document: &TextDocumentIdentifier,
        range: Option<Range>,
        answer: impl FnOnce(&State, &At) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(path) = self.0.path_of(&document.uri) else { return Ok(None) };
        let Some(snapshot) = self.0.snapshot_for(&path) else { return Ok(None) };
        self.off_thread(move |state| {
            let snapshot = state.once_loaded(snapshot);
            let ws = snapshot.workspace();
            let at = At::file(&ws, &path)?;
            let span = range.map_or(at.span, |range| state.traits().encoding.span(&at.text, range));
            answer(state, &at.with_span(span))
        })
        .await
    }

    async fn ask_at<T: Send + 'static>(
        &self,
        TextDocumentPositionParams { text_document, position }: TextDocumentPositionParams,
        answer: impl FnOnce(&State, &At) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.ask(&text_document, Some(Range::new(position, position)), answer).await
    }

    /// Asked apart from the handler, which would otherwise block the queue that the answer is in.
    fn fetch_settings(&self) {
        let state = self.0.clone();
        tokio::spawn(async move {
            let item = ConfigurationItem { scope_uri: None, section: Some("findings".to_owned()) };
            let answer = state
                .client
                .configuration(vec![item])
                .await
                .ok()
                .and_then(|mut answers| answers.pop());
            answer
                .filter(Value::is_object)
                .into_iter()
                .for_each(|settings| state.set_editor_settings(settings));
        });
    }
}

fn folder_paths(folders: &[WorkspaceFolder]) -> Vec<PathBuf> {
    folders.iter().filter_map(|folder| uri::to_path(&folder.uri)).collect()
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let state = &self.0;
        let options = params.initialization_options.unwrap_or_default();
        state.set_traits(ClientTraits::new(&state.handshake.client_capabilities(), &options));
        let mut folders = folder_paths(&params.workspace_folders.unwrap_or_default());
        if folders.is_empty() {
            folders.extend(params.root_uri.as_ref().and_then(uri::to_path));
        }
        state.world().editor_folders = folders;
        state.set_editor_settings(options.get("settings").unwrap_or(&options).clone());
        Ok(InitializeResult {
            capabilities: capabilities::offered_to(state.traits())
                .map_err(|_| Error::internal_error())?,
            server_info: Some(ServerInfo {
                name: "findings".to_owned(),
                version: Some(env!("CARGO_PKG_VERSION").to_owned()),
            }),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        let folders = self.0.world().editor_folders.clone();
        folders.iter().for_each(|folder| self.0.add_root_of(folder));
        publisher::spawn(self.0.clone());
        if self.0.traits().gives_configuration {
            self.fetch_settings();
        }
    }

    async fn shutdown(&self) -> Result<()> {
        self.0.jobs.cancel_all();
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let document = params.text_document;
        let is_followed = document.uri.scheme() == "file" || document.language_id == "markdown";
        if is_followed && let Some(path) = self.0.path_of(&document.uri) {
            self.0.documents.open(&path, document.uri, &document.text);
            self.0.open(&path, document.version, Text::new(document.text));
        }
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let state = &self.0;
        if let Some(path) = self.0.path_of(&params.text_document.uri)
            && let Some(text) =
                state.documents.change(&path, &params.content_changes, state.traits().encoding)
        {
            state.edit(&path, params.text_document.version, text);
        }
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.0.path_of(&params.text_document.uri).inspect(|path| self.0.changed_on_disk(path));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        if let Some(path) = self.0.path_of(&params.text_document.uri) {
            self.0.documents.close(&path);
            self.0.close(&path);
            // A panic is in the log already, and a notification has no answer.
            let _ = self.off_thread(move |state| state.reload_closed(&path)).await;
        }
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        params
            .changes
            .iter()
            .filter_map(|change| uri::to_path(&change.uri))
            .for_each(|path| self.0.changed_on_disk(&path));
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        match params.settings.get("findings") {
            Some(settings) => self.0.set_editor_settings(settings.clone()),
            None if self.0.traits().gives_configuration => self.fetch_settings(),
            None => {}
        }
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        self.0.change_folders(
            &folder_paths(&params.event.added),
            &folder_paths(&params.event.removed),
        );
    }

    async fn diagnostic(
        &self,
        params: DocumentDiagnosticParams,
    ) -> Result<DocumentDiagnosticReportResult> {
        let path = self.0.path_of(&params.text_document.uri);
        let report = self
            .off_thread(|state| path.map(|path| requests::pull(state, &path).1))
            .await?
            .unwrap_or_default();
        let report = RelatedFullDocumentDiagnosticReport {
            related_documents: None,
            full_document_diagnostic_report: report,
        };
        Ok(DocumentDiagnosticReport::Full(report).into())
    }

    async fn workspace_diagnostic(
        &self,
        params: WorkspaceDiagnosticParams,
    ) -> Result<WorkspaceDiagnosticReportResult> {
        let items =
            self.off_thread(|state| requests::pull_all(state, params.previous_result_ids)).await?;
        Ok(WorkspaceDiagnosticReport { items }.into())
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.ask_at(params.text_document_position_params, requests::hover).await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        self.ask_at(params.text_document_position, requests::completion).await
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        let answer = |state: &State, at: &At| {
            requests::locations(state, &ide::definition(at)).map(Into::into)
        };
        self.ask_at(params.text_document_position_params, answer).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        if self.0.is_any_loading() {
            self.off_thread(|state| state.finish_loading()).await?;
        }
        self.ask_at(params.text_document_position, |state, at| {
            requests::locations(state, &ide::references(at))
        })
        .await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        self.ask(&params.text_document, None, requests::links).await
    }

    /// The code may have moved since the link was made.
    async fn document_link_resolve(&self, link: DocumentLink) -> Result<DocumentLink> {
        let document = link.data.clone().and_then(|data| serde_json::from_value(data).ok());
        let Some(document) = document else { return Ok(link) };
        let links = self.ask(&document, None, requests::links).await?;
        Ok(links.into_iter().flatten().find(|now| now.range == link.range).unwrap_or(link))
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.ask(&params.text_document, Some(params.range), decorations::hints).await
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        self.ask(&params.text_document, None, decorations::tokens).await
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        self.ask(&params.text_document, None, requests::outline).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.ask(&params.text_document, None, |_, at| requests::folds(at)).await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.ask(&params.text_document, None, requests::lenses).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let only = params.context.only.filter(|only| !only.is_empty());
        self.ask(&params.text_document, Some(params.range), move |state, at| {
            requests::actions(state, at, only.as_deref())
        })
        .await
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<Vec<SymbolInformation>>> {
        self.off_thread(move |state| Some(requests::search(state, &params.query))).await
    }

    async fn will_rename_files(&self, params: RenameFilesParams) -> Result<Option<WorkspaceEdit>> {
        let path = |text: &str| uri::to_path(&Url::parse(text).ok()?);
        let renames: Vec<_> = params
            .files
            .iter()
            .filter_map(|file| path(&file.old_uri).zip(path(&file.new_uri)))
            .collect();
        self.off_thread(move |state| requests::renamed(state, &renames)).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let (job, _cancel_on_drop) = commands::prepare(&self.0, params)?;
        self.off_thread(|state| job.run(state)).await?.map(Some)
    }
}
