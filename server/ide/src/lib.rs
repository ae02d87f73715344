//! What the editor shows and offers: hover, completion, navigation, actions and lenses.
//!
//! Everything is in bytes and paths. No protocol type appears here, and nothing here changes a
//! file: an action only describes its change.

mod at;
mod feature;
pub mod features;
mod fixes;
mod model;
pub mod outline;
#[cfg(test)]
mod testing;

use std::path::Path;

use findings_lint::Diagnostic;
use findings_workspace::{Change, Target, Workspace};

pub use at::At;
pub(crate) use feature::Feature;
pub use fixes::fix_all_change;
pub use model::*;

/// The hovers of all features, stacked.
pub fn hover(at: &At) -> Option<Hover> {
    features::ALL.iter().filter_map(|feature| feature.hover(at)).reduce(|above, below| Hover {
        span: above.span,
        markdown: format!("{}\n\n---\n\n{}", above.markdown.trim_end(), below.markdown),
    })
}

/// The best come first.
pub fn completions(at: &At) -> Vec<Completion> {
    features::ALL.iter().flat_map(|feature| feature.completions(at)).collect()
}

/// The answer of the first feature that has one.
pub fn definition(at: &At) -> Vec<Target> {
    features::ALL
        .iter()
        .map(|feature| feature.definition(at))
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}

pub fn references(at: &At) -> Vec<Target> {
    features::ALL.iter().flat_map(|feature| feature.references(at)).collect()
}

pub fn links(at: &At) -> Vec<Link> {
    features::ALL.iter().flat_map(|feature| feature.links(at)).collect()
}

/// The fixes of those of the file's `diagnostics` that are at the cursor, then all other actions, and
/// last those that ignore a diagnostic.
pub fn actions(at: &At, diagnostics: &[Diagnostic]) -> Vec<Action> {
    let mut actions = fixes::actions(at, diagnostics);
    let mut others: Vec<Action> =
        features::ALL.iter().flat_map(|feature| feature.actions(at)).collect();
    others.sort_by_key(|action| action.kind == ActionKind::Refactor);
    for action in others.into_iter().chain(fixes::suppressions(at, diagnostics)) {
        if actions.iter().all(|offered| offered.title != action.title) {
            actions.push(action);
        }
    }
    actions
}

pub fn lenses(at: &At) -> Vec<Lens> {
    features::ALL.iter().flat_map(|feature| feature.lenses(at)).collect()
}

pub fn hints(at: &At) -> Vec<Hint> {
    features::ALL.iter().flat_map(|feature| feature.hints(at)).collect()
}

/// The edits that keep findings true when files or folders are about to be renamed.
pub fn renamed(ws: &Workspace, renames: &[(&Path, &Path)]) -> Change {
    Change {
        steps: features::ALL
            .iter()
            .flat_map(|feature| feature.renamed(ws, renames).steps)
            .collect(),
        ..Change::default()
    }
}
