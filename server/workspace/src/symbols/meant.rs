//! Which declaration a finding means by a name.

use findings_code::DeclarationKind;
use findings_syntax::Finding;

use crate::{Symbol, Workspace, history};

/// The declarations of `name`: those in the files that `finding` cites, if there are any.
pub fn declarations_meant(ws: &Workspace, finding: &Finding, name: &str) -> Vec<Symbol> {
    let mut symbols: Vec<Symbol> =
        cited_symbols(ws, finding).filter(|symbol| symbol.name() == name).collect();
    if symbols.iter().all(is_in_interface) {
        symbols = ws.declarations_named(name);
    }
    if !symbols.iter().all(is_in_interface) {
        symbols.retain(|symbol| !is_in_interface(symbol));
    }
    symbols
}

/// What the files that `finding` cites declare in the working copy.
pub fn cited_symbols(ws: &Workspace, finding: &Finding) -> impl Iterator<Item = Symbol> + use<> {
    let mut files: Vec<_> = ws
        .cited_files(finding)
        .iter()
        .filter_map(|located| Some(history::place_now(ws, located)?.file))
        .collect();
    files.sort_by(|a, b| a.name.cmp(&b.name));
    files.dedup_by(|a, b| a.name == b.name);
    files.into_iter().flat_map(|file| Symbol::all_in(&file))
}

fn is_in_interface(symbol: &Symbol) -> bool {
    symbol.declaration().kind.is_callable()
        && symbol
            .file
            .outline()
            .parent_of(symbol.declaration())
            .is_some_and(|parent| parent.kind == DeclarationKind::Interface)
}
