//! What a feature may contribute. Each answers for what it knows and says nothing of the rest.

use std::path::Path;

use findings_workspace::{Change, Target, Workspace};

use crate::{Action, At, Completion, Hint, Hover, Lens, Link};

pub(crate) trait Feature: Sync {
    fn hover(&self, _at: &At) -> Option<Hover> {
        None
    }

    fn completions(&self, _at: &At) -> Vec<Completion> {
        Vec::new()
    }

    fn definition(&self, _at: &At) -> Vec<Target> {
        Vec::new()
    }

    fn references(&self, _at: &At) -> Vec<Target> {
        Vec::new()
    }

    fn links(&self, _at: &At) -> Vec<Link> {
        Vec::new()
    }

    /// Asked at every move of the cursor, so it must be cheap.
    fn actions(&self, _at: &At) -> Vec<Action> {
        Vec::new()
    }

    fn lenses(&self, _at: &At) -> Vec<Lens> {
        Vec::new()
    }

    /// Those in the span of `at`.
    fn hints(&self, _at: &At) -> Vec<Hint> {
        Vec::new()
    }

    /// Each pair is the old and the new path of a file or a folder.
    fn renamed(&self, _ws: &Workspace, _renames: &[(&Path, &Path)]) -> Change {
        Change::default()
    }
}
