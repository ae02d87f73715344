//! The review of the client's fixes: which changes belong to each finding, and which to none.
//!
//! A finding's code is the functions that hold its cited lines, since a fix is often a line beside them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use findings_code::FileRole;
use findings_text::Lines;

use super::hunks::LineChange;
use crate::{Commit, DriftRow, HistoryError, Hunk, Located, SourceFile, Workspace, outgoing};

/// What became of one finding's code.
#[derive(Default)]
pub struct FixReview {
    /// For each row of its drift, the commits that changed that code.
    pub commits: Vec<Vec<Commit>>,
    /// Each once, by the name that its file has now.
    pub hunks: BTreeMap<String, Vec<Hunk>>,
}

/// Changes to one declaration, or to a whole file, that touch no finding's code.
#[derive(serde::Serialize)]
pub struct Unexplained {
    /// As it is named after the change; a deleted one, as before.
    pub file: String,
    /// Where the first change is now; `None` if the file is gone.
    pub line: Option<usize>,
    pub name: Option<String>,
    /// `added` or `deleted`, for a whole file; else `changed`.
    pub status: &'static str,
    pub added: usize,
    pub removed: usize,
    pub diff: String,
}

impl FixReview {
    /// The commits of all its rows, each once.
    pub fn all_commits(&self) -> Vec<&Commit> {
        let mut seen = BTreeSet::new();
        self.commits.iter().flatten().filter(|commit| seen.insert(&commit.id)).collect()
    }
}

impl Workspace<'_> {
    /// The changes to the code of `rows` up to `to`, or else the working copy.
    pub fn fix_review(
        &self,
        rows: &[DriftRow],
        to: Option<&str>,
    ) -> Result<FixReview, HistoryError> {
        let mut review = FixReview::default();
        for row in rows {
            let (old, region) = (&outgoing::code(self, &row.before.file), region(&row.before));
            let new = self.counterpart(&old.name, row.before.pin.commit(), to);
            let new = new.map(|it| outgoing::code(self, &it));
            let is_own = |hunk: &Hunk| hunk.changes.iter().any(|change| change.touches(region));
            let own: Vec<Hunk> =
                Hunk::between(Some(old), new.as_deref()).into_iter().filter(is_own).collect();
            let name = &new.as_ref().unwrap_or(old).name;
            review.commits.push(if own.is_empty() {
                Vec::new()
            } else {
                self.commits_of(&row.before, name, to)?
            });
            for hunk in own {
                let known = review.hunks.entry(name.clone()).or_default();
                known.extend((!known.contains(&hunk)).then_some(hunk));
                known.sort_by_key(|hunk| hunk.changes[0].old);
            }
        }
        Ok(review)
    }

    /// The changes from `from` to `to` that touch none of the `cited` code. Tests, mocks and scripts are
    /// left out, unless they are in scope.
    pub fn unexplained(
        &self,
        from: &str,
        to: Option<&str>,
        cited: &[&Located],
    ) -> Vec<Unexplained> {
        let counts = |file: &&Arc<SourceFile>| {
            self.is_in_scope(&file.name)
                || matches!(self.role_of(&file.name), FileRole::Production | FileRole::Interface)
        };
        let (before, after) = (self.audited_sources(Some(from)), self.audited_sources(to));
        let (mut all, mut followed) = (Vec::new(), BTreeSet::new());
        for old in before.iter().filter(counts) {
            let new = self.counterpart(&old.name, Some(from), to);
            followed.extend(new.as_ref().map(|it| it.name.clone()));
            // A citation of a whole file or contract explains no change in it.
            let is_narrow = |it: &&&Located| {
                it.lines.is_some_and(|lines| {
                    old.outline().contracts().all(|contract| contract.lines != lines)
                })
            };
            let own = cited.iter().filter(|it| it.file.name == old.name).filter(is_narrow);
            let regions: Vec<Lines> = own.map(|it| region(it)).collect();
            let (old, new) = (outgoing::code(self, old), new.map(|it| outgoing::code(self, &it)));
            all.extend(unexplained_in(Some(&old), new.as_deref(), &regions));
        }
        let added = after.iter().filter(counts).filter(|it| !followed.contains(&it.name));
        all.extend(
            added.flat_map(|new| unexplained_in(None, Some(&outgoing::code(self, new)), &[])),
        );
        all.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        all
    }

    /// The commits that changed the code around `before`, whose file is now called `name`.
    fn commits_of(
        &self,
        before: &Located,
        name: &str,
        to: Option<&str>,
    ) -> Result<Vec<Commit>, HistoryError> {
        let Some(from) = before.pin.commit() else { return Ok(Vec::new()) };
        let whole = Located { lines: Some(region(before)), ..before.clone() };
        let code_at = |revision: &str| {
            let place = self.trace(&whole, Some(revision)).place?;
            let lines = place.lines?;
            Some(place.file.code_by_line().get(lines.first - 1..lines.last)?.concat())
        };
        let mut commits =
            self.commits_between(from, to.unwrap_or("HEAD"), &[&before.file.name, name])?;
        commits.retain(|commit| code_at(&commit.id) != code_at(&format!("{}^", commit.id)));
        Ok(commits)
    }
}

/// The cited lines, with all of each function that they lie in.
fn region(cited: &Located) -> Lines {
    let lines = cited.lines.unwrap_or(Lines::new(1, cited.file.text.line_count()));
    cited.file.outline().with_callables(lines)
}

fn unexplained_in(
    old: Option<&SourceFile>,
    new: Option<&SourceFile>,
    regions: &[Lines],
) -> Vec<Unexplained> {
    let (file, status) = match (old, new) {
        (Some(_), Some(new)) => (new, "changed"),
        (None, Some(new)) => (new, "added"),
        (Some(old), None) => (old, "deleted"),
        (None, None) => return Vec::new(),
    };
    let name_of = |change: &LineChange| {
        let (side, first, count) = if change.added > 0 {
            (new?, change.new, change.added)
        } else {
            (old?, change.old, change.removed)
        };
        let outline = side.outline();
        let function = outline.callables_in(Lines::new(first, first + count - 1)).next();
        Some(outline.qualified_name(function.or(outline.enclosing(first))?))
            .filter(|_| status == "changed")
    };
    let mut all: Vec<Unexplained> = Vec::new();
    for hunk in Hunk::between(old, new) {
        for change in
            hunk.changes.iter().filter(|it| !regions.iter().any(|region| it.touches(*region)))
        {
            let name = name_of(change);
            if all.last().is_none_or(|last| last.name != name) {
                let line = new.map(|_| change.new);
                all.push(Unexplained {
                    file: file.name.clone(),
                    line,
                    name,
                    status,
                    added: 0,
                    removed: 0,
                    diff: String::new(),
                });
            }
            let Some(entry) = all.last_mut() else { continue };
            (entry.added, entry.removed) =
                (entry.added + change.added, entry.removed + change.removed);
            if !entry.diff.ends_with(&hunk.text) {
                entry.diff += &hunk.text;
            }
        }
    }
    all
}
