//! Completes the names of code inside backticks.

use std::collections::HashSet;

use findings_code::DeclarationKind;
use findings_syntax::Finding;
use findings_text::Span;
use findings_workspace::{Symbol, cited_symbols};
use nucleo_matcher::pattern::{Atom, AtomKind, CaseMatching, Normalization};
use nucleo_matcher::{Config, Matcher, Utf32Str};

use super::describe;
use crate::{At, Completion, CompletionKind};

const MOST_OFFERED: usize = 60;

pub(super) fn completions(at: &At, finding: &Finding) -> Option<Vec<Completion>> {
    let line = at.line_before();
    let is_in_code = line.matches('`').count() % 2 == 1
        && !line.trim_start().starts_with("```")
        && !finding.fences.iter().any(|fence| fence.span.touches(at.offset()));
    // With a slash or an extension it is a path, which the citations complete.
    let (_, code) = line.rsplit_once('`').filter(|(_, code)| {
        is_in_code && !code.contains('/') && !code.split(':').any(findings_code::has_outline)
    })?;
    let is_part = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '$');
    let before = code.trim_end_matches(is_part);
    let typed = &code[before.len()..];
    let span = at.word(is_part);
    let owner = before
        .strip_suffix("::")
        .or_else(|| before.strip_suffix('.'))
        .map(|rest| &rest[rest.trim_end_matches(is_part).len()..]);
    let contracts = owner.map(|owner| at.ws.contracts_named(owner)).unwrap_or_default();
    // The nearest come first: a contract's members, else what is cited, then the rest.
    let candidates: Vec<(bool, Symbol)> = if contracts.is_empty() {
        let sources = at.ws.audited_sources(None);
        let all = sources
            .iter()
            .filter(|file| {
                at.ws.role_of(&file.name).is_production() || at.ws.is_in_scope(&file.name)
            })
            .flat_map(Symbol::all_in);
        let members = Vec::from_iter(
            all.clone().filter(|it| owner.is_some_and(|owner| it.belongs_to(owner))),
        );
        if members.is_empty() {
            cited_symbols(at.ws, finding)
                .map(|symbol| (true, symbol))
                .chain(all.map(|symbol| (false, symbol)))
                .collect()
        } else {
            members.into_iter().map(|symbol| (true, symbol)).collect()
        }
    } else {
        let lineage = contracts.iter().flat_map(|contract| at.ws.lineage(contract, None).contracts);
        lineage.flat_map(|contract| contract.members()).map(|member| (true, member)).collect()
    };
    let pattern =
        Atom::new(typed, CaseMatching::Ignore, Normalization::Never, AtomKind::Fuzzy, false);
    let (mut matcher, mut buffer, mut seen) =
        (Matcher::new(Config::DEFAULT), Vec::new(), HashSet::new());
    let distinct = candidates.iter().filter(|(_, symbol)| seen.insert(symbol.name()));
    let mut matches: Vec<_> = distinct
        .filter_map(|(is_near, symbol)| {
            Some((
                pattern.score(Utf32Str::new(symbol.name(), &mut buffer), &mut matcher)?,
                *is_near,
                symbol,
            ))
        })
        .collect();
    matches.sort_by_key(|(score, is_near, _)| std::cmp::Reverse((*score, *is_near)));
    Some(
        matches
            .into_iter()
            .take(MOST_OFFERED)
            .map(|(.., symbol)| completion(span, symbol))
            .collect(),
    )
}

fn completion(span: Span, symbol: &Symbol) -> Completion {
    let declaration = symbol.declaration();
    let kind = match declaration.kind {
        kind if kind.is_callable() => CompletionKind::Function,
        DeclarationKind::Variable => CompletionKind::Variable,
        _ => CompletionKind::Contract,
    };
    let owner = symbol
        .file
        .outline()
        .parent_of(declaration)
        .map(|parent| format!(" of {}", parent.name.value));
    Completion::new(kind, span, symbol.name())
        .detail(format!("{}{}", declaration.kind.name(), owner.unwrap_or_default()))
        .documentation(describe(symbol))
}
