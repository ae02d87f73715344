//! The answers of `ide`, in the protocol's types.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use findings_ide::{
    self as ide, Action, ActionKind, At, CompletionKind, Effect, Invocation, OutlineItem,
    OutlineKind,
};
use findings_text::Span;
use findings_workspace::{Change, Step, Target};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::{Map, Value, json};
use tower_lsp::lsp_types::{self as lsp, CodeActionKind, CompletionItemKind, SymbolKind};

use super::state::State;
use super::{applying, diagnostics};

pub const FIX_ALL: &str = "source.fixAll.findings";

pub fn hover(state: &State, at: &At) -> Option<lsp::Hover> {
    let hover = ide::hover(at)?;
    let range = Some(state.traits().encoding.range(&at.text, hover.span));
    Some(lsp::Hover {
        contents: lsp::HoverContents::Markup(markup(
            hover.markdown,
            state.traits().has_plain_hovers,
        )),
        range,
    })
}

/// The list is ranked here and is never complete, so the editor asks again at each keystroke.
pub fn completion(state: &State, at: &At) -> Option<lsp::CompletionResponse> {
    let items = ide::completions(at).into_iter().enumerate().map(|(rank, completion)| {
        lsp::CompletionItem {
            kind: Some(match completion.kind {
                CompletionKind::Key => CompletionItemKind::PROPERTY,
                CompletionKind::Value => CompletionItemKind::ENUM_MEMBER,
                CompletionKind::Heading => CompletionItemKind::KEYWORD,
                CompletionKind::File => CompletionItemKind::FILE,
                CompletionKind::Contract => CompletionItemKind::CLASS,
                CompletionKind::Function => CompletionItemKind::FUNCTION,
                CompletionKind::Variable => CompletionItemKind::VARIABLE,
            }),
            text_edit: Some(state.traits().encoding.edit(&at.text, &completion.edit).into()),
            label: completion.label,
            detail: completion.detail,
            documentation: completion.documentation.map(|text| {
                lsp::Documentation::MarkupContent(markup(
                    text,
                    state.traits().has_plain_documentation,
                ))
            }),
            filter_text: completion.filter,
            sort_text: Some(format!("{rank:05}")),
            ..Default::default()
        }
    });
    let items: Vec<_> = items.collect();
    Some(lsp::CompletionList { is_incomplete: !items.is_empty(), items }.into())
}

pub fn locations(state: &State, targets: &[Target]) -> Option<Vec<lsp::Location>> {
    Some(targets.iter().filter_map(|target| location(state, target)).collect::<Vec<_>>())
        .filter(|found| !found.is_empty())
}

pub fn location(state: &State, target: &Target) -> Option<lsp::Location> {
    Some(lsp::Location::new(
        state.documents.uri(&target.path)?,
        state.traits().encoding.range(&target.text, target.span),
    ))
}

pub fn links(state: &State, at: &At) -> Option<Vec<lsp::DocumentLink>> {
    let links = ide::links(at).into_iter().filter_map(|link| {
        let mut target = state.documents.uri(&link.path)?;
        target.set_fragment(link.line.map(|line| format!("L{line}")).as_deref());
        Some(lsp::DocumentLink {
            range: state.traits().encoding.range(&at.text, link.span),
            target: Some(target),
            tooltip: None,
            data: link.line.map(|_| json!({ "uri": state.documents.uri(at.path) })),
        })
    });
    Some(links.collect())
}

pub fn lenses(state: &State, at: &At) -> Option<Vec<lsp::CodeLens>> {
    let lenses = ide::lenses(at).into_iter().map(|lens| lsp::CodeLens {
        range: state.traits().encoding.range(&at.text, lens.span),
        command: Some(command(state, at, lens.title, lens.invocation)),
        data: None,
    });
    Some(lenses.collect())
}

pub fn actions(
    state: &State,
    at: &At,
    only: Option<&[CodeActionKind]>,
) -> Option<lsp::CodeActionResponse> {
    let covers = |asked: &CodeActionKind, kind: &str| {
        asked.as_str().is_empty()
            || kind
                .strip_prefix(asked.as_str())
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let is_asked =
        |kind: &str| only.is_some_and(|only| only.iter().any(|asked| covers(asked, kind)));
    let found = ide::actions(at, &findings_lint::diagnostics_of(at.ws, at.path).diagnostics);
    let mut actions: Vec<_> = found.into_iter().map(|found| action(state, at, found)).collect();
    actions.retain(|action| {
        only.is_none() || action.kind.as_ref().is_some_and(|kind| is_asked(kind.as_str()))
    });
    if !state.traits().takes_action_literals {
        return Some(
            actions.into_iter().filter_map(|action| Some(action.command?.into())).collect(),
        );
    }
    // It re-checks the file several times, so it is made only when it is asked for by name.
    if let Some(file) = at.file
        && is_asked(FIX_ALL)
    {
        let change = ide::fix_all_change(at.ws, file);
        if !change.steps.is_empty() {
            let fix_all = action(state, at, Action::refactor("Make all safe fixes", change));
            actions.push(lsp::CodeAction { kind: Some(FIX_ALL.into()), ..fix_all });
        }
    }
    Some(actions.into_iter().map(Into::into).collect())
}

fn action(state: &State, at: &At, Action { title, kind, effect }: Action) -> lsp::CodeAction {
    // Only the server can move the cursor.
    let stays_here = |change: &Change| {
        (change.caret.is_none() || !state.traits().saves_files)
            && change
                .steps
                .iter()
                .all(|step| matches!(step, Step::Edit { path, .. } if path == at.path))
    };
    let (edit, command) = match effect {
        Effect::Change(change) if stays_here(&change) && state.traits().takes_action_literals => {
            (Some(applying::workspace_edit(state, &change.steps)), None)
        }
        // An editor would leave other files changed but unsaved and unseen, so the server does it.
        Effect::Change(_) => {
            let mut argument = place(state, at, at.span);
            argument.insert("title".to_owned(), title.clone().into());
            let name = applying::APPLY_ACTION.to_owned();
            (None, Some(lsp::Command::new(title.clone(), name, Some(vec![argument.into()]))))
        }
        Effect::Command(invocation) => (None, Some(command(state, at, title.clone(), invocation))),
    };
    let action = lsp::CodeAction { title, edit, command, ..Default::default() };
    match kind {
        ActionKind::Refactor => lsp::CodeAction { kind: Some(CodeActionKind::REFACTOR), ..action },
        ActionKind::QuickFix { of, is_preferred } => lsp::CodeAction {
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: of
                .map(|diagnostic| vec![diagnostics::to_lsp(state, at.ws, &at.text, &diagnostic)]),
            is_preferred: is_preferred.then_some(true),
            ..action
        },
    }
}

fn command(state: &State, at: &At, title: String, invocation: Invocation) -> lsp::Command {
    let mut argument = invocation.arguments;
    argument.extend(place(state, at, invocation.span));
    lsp::Command::new(title, invocation.command.to_string(), Some(vec![argument.into()]))
}

/// The part of a command's argument that says where the user is.
fn place(state: &State, at: &At, span: Span) -> Map<String, Value> {
    let (uri, range) =
        (state.documents.uri(at.path), state.traits().encoding.range(&at.text, span));
    Map::from_iter([("uri".to_owned(), json!(uri)), ("range".to_owned(), json!(range))])
}

pub fn outline(state: &State, at: &At) -> Option<lsp::DocumentSymbolResponse> {
    #[expect(deprecated, reason = "the field must be given")]
    fn symbol(state: &State, at: &At, item: OutlineItem) -> lsp::DocumentSymbol {
        lsp::DocumentSymbol {
            name: item.name,
            detail: item.detail,
            kind: if item.kind == OutlineKind::Finding {
                SymbolKind::EVENT
            } else {
                SymbolKind::STRING
            },
            range: state.traits().encoding.range(&at.text, item.span.join(item.name_span)),
            selection_range: state.traits().encoding.range(&at.text, item.name_span),
            children: Some(
                item.children.into_iter().map(|child| symbol(state, at, child)).collect(),
            ),
            tags: None,
            deprecated: None,
        }
    }
    let nested: Vec<_> =
        ide::outline::outline(at.file?).into_iter().map(|item| symbol(state, at, item)).collect();
    if state.traits().nests_symbols {
        return Some(nested.into());
    }
    Some(flattened(nested, None, &state.documents.uri(at.path)?).into())
}

#[expect(deprecated, reason = "the field must be given")]
fn flattened(
    symbols: Vec<lsp::DocumentSymbol>,
    container: Option<&str>,
    uri: &lsp::Url,
) -> Vec<lsp::SymbolInformation> {
    let with_children = |symbol: lsp::DocumentSymbol| {
        let children = flattened(symbol.children.unwrap_or_default(), Some(&symbol.name), uri);
        let own = lsp::SymbolInformation {
            name: symbol.name,
            kind: symbol.kind,
            location: lsp::Location::new(uri.clone(), symbol.range),
            container_name: container.map(str::to_owned),
            tags: None,
            deprecated: None,
        };
        std::iter::once(own).chain(children)
    };
    symbols.into_iter().flat_map(with_children).collect()
}

pub fn folds(at: &At) -> Option<Vec<lsp::FoldingRange>> {
    let lines = ide::outline::folds(at.file?)
        .into_iter()
        .map(|span| at.text.lines_of(span))
        .filter(|lines| lines.count() > 1);
    Some(
        lines
            .map(|lines| lsp::FoldingRange {
                start_line: lines.first as u32 - 1,
                end_line: lines.last as u32 - 1,
                ..Default::default()
            })
            .collect(),
    )
}

#[expect(deprecated, reason = "the field must be given")]
pub fn search(state: &State, query: &str) -> Vec<lsp::SymbolInformation> {
    state.finish_loading();
    let found = state
        .snapshots()
        .into_iter()
        .flat_map(|snapshot| ide::outline::search(&snapshot.workspace(), query));
    let symbols = found.filter_map(|found| {
        let location = location(state, &found.target)?;
        Some(lsp::SymbolInformation {
            name: found.label,
            kind: SymbolKind::EVENT,
            location,
            container_name: found.detail,
            tags: None,
            deprecated: None,
        })
    });
    symbols.collect()
}

pub fn renamed(state: &State, renames: &[(PathBuf, PathBuf)]) -> Option<lsp::WorkspaceEdit> {
    state.finish_loading();
    let users = renames.iter().filter(|(from, _)| !state.world().moving.contains(from));
    let renames: Vec<(&Path, &Path)> =
        users.map(|(from, to)| (from.as_path(), to.as_path())).collect();
    let steps: Vec<Step> = state
        .snapshots()
        .iter()
        .flat_map(|snapshot| ide::renamed(&snapshot.workspace(), &renames).steps)
        .collect();
    (!steps.is_empty()).then(|| applying::workspace_edit(state, &steps))
}

/// The version of the file, and its diagnostics for a client that pulls.
pub fn pull(state: &State, path: &Path) -> (Option<i32>, lsp::FullDocumentDiagnosticReport) {
    state.signal.wait_for_release();
    while state.must_hold_back(path) {
        state.catch_up();
    }
    let (snapshot, version, checked) = diagnostics::current(state, path, None);
    let items = snapshot
        .map(|snapshot| diagnostics::all_to_lsp(state, &snapshot.workspace(), path, &checked))
        .unwrap_or_default();
    let result_id = format!("{:x}", FxBuildHasher.hash_one(json!(items).to_string()));
    (version, lsp::FullDocumentDiagnosticReport { result_id: Some(result_id), items })
}

/// Every file whose diagnostics are not those that the client has; one that is gone has none.
pub fn pull_all(
    state: &State,
    previous: Vec<lsp::PreviousResultId>,
) -> Vec<lsp::WorkspaceDocumentDiagnosticReport> {
    state.signal.wait_for_release();
    let known: FxHashMap<PathBuf, String> = previous
        .into_iter()
        .filter_map(|known| Some((super::uri::to_path(&known.uri)?, known.value)))
        .collect();
    let mut paths: std::collections::BTreeSet<PathBuf> = known.keys().cloned().collect();
    paths.extend(state.world().checked_paths());
    let reports = paths.iter().filter_map(|path| {
        let (version, report) = pull(state, path);
        let is_news = known
            .get(path)
            .map_or(!report.items.is_empty(), |id| report.result_id.as_ref() != Some(id));
        if !is_news {
            return None;
        }
        let uri = state.documents.uri(path)?;
        Some(
            lsp::WorkspaceFullDocumentDiagnosticReport {
                uri,
                version: version.map(i64::from),
                full_document_diagnostic_report: report,
            }
            .into(),
        )
    });
    reports.collect()
}

fn markup(markdown: String, is_plain: bool) -> lsp::MarkupContent {
    if is_plain {
        lsp::MarkupContent {
            kind: lsp::MarkupKind::PlainText,
            value: findings_text::markdown::plain(&markdown),
        }
    } else {
        lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value: markdown }
    }
}
