//! Hands findings out, so that no two in progress touch the same file.

use findings_syntax::Severity;
use findings_text::paths;
use findings_workspace::Workspace;
use rustc_hash::FxHashSet;

use crate::{Item, Progress, Review, StateLine, list_with_duplicates};

impl Review {
    /// Looks for likely duplicates in the report, if the review was started without doing so.
    pub fn find_duplicates(&mut self, ws: &Workspace) {
        if self.items.iter().all(|item| item.listed.similar.is_none())
            && let Some(report) = self.report(ws)
        {
            self.learn(&list_with_duplicates(ws, &report));
        }
    }

    /// Marks findings as in progress until `slots` are, the gravest first, and returns their places.
    pub fn hand_out(&mut self, slots: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.items.len())
            .filter(|at| self.items[*at].progress == Progress::Remaining)
            .collect();
        order.sort_by_key(|at| {
            let listed = &self.items[*at].listed;
            (listed.is_self_invalid(), Severity::rank(listed.severity))
        });
        let pending = || self.items.iter().filter(|item| item.is_pending());
        let free = slots.saturating_sub(pending().count());
        let mut busy: FxHashSet<&str> = pending().flat_map(claims).collect();
        let is_clear = |at: &usize| {
            let item = &self.items[*at];
            let is_clear = item.has_folder()
                && !files(item).chain([item.listed.id.as_str()]).any(|claim| busy.contains(claim));
            busy.extend(claims(item).filter(|_| is_clear));
            is_clear
        };
        let chosen: Vec<usize> = order.into_iter().filter(is_clear).take(free).collect();
        for at in &chosen {
            self.items[*at].progress = Progress::Taken(StateLine::Pending);
        }
        chosen
    }

    /// Puts a finding that has no result back among the remaining ones.
    pub fn release(&mut self, id: &str) -> Result<(), String> {
        let at = self.position(id)?;
        if self.items[at].entry().is_some() {
            return Err(format!("{id} has a result; to change it, record another in its place"));
        }
        self.items[at].progress = Progress::Remaining;
        Ok(())
    }
}

/// What nobody else may take meanwhile: its files, and its likely duplicates, since one of two can
/// be called a duplicate only after the other is done.
fn claims(item: &Item) -> impl Iterator<Item = &str> {
    files(item).chain(item.listed.similar.iter().flatten().map(|similar| similar.id.as_str()))
}

/// By their last component, because a report may cite one file by several paths.
fn files(item: &Item) -> impl Iterator<Item = &str> {
    item.listed.files().into_iter().map(paths::file_name)
}
