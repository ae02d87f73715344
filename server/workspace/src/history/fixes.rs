//! The review of the client's fixes: which changes belong to each finding, and which to none.
//!
//! A finding's code is the functions that hold its cited lines, since a fix is often a line beside them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use findings_code::FileRole;
use findings_text::{Lines, Text};

use super::hunks::LineChange;
use super::{commits_between, counterpart, trace, version_of};
use crate::{
    Commit, DriftRow, HistoryError, Hunk, Located, SourceFile, Workspace, marks, outgoing,
};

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
    /// The lines to mark as reviewed once it has been read, in the version after the change.
    #[serde(serialize_with = "as_written")]
    pub lines: Vec<Lines>,
    /// Somebody has marked them.
    pub read: bool,
}

fn as_written<S: serde::Serializer>(lines: &[Lines], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(lines.iter().map(ToString::to_string))
}

impl FixReview {
    /// The commits of all its rows, each once.
    pub fn all_commits(&self) -> Vec<&Commit> {
        let mut seen = BTreeSet::new();
        self.commits.iter().flatten().filter(|commit| seen.insert(&commit.id)).collect()
    }
}

/// The changes to the code of `rows` up to `to`, or else the working copy.
pub fn fix_review(
    ws: &Workspace,
    rows: &[DriftRow],
    to: Option<&str>,
) -> Result<FixReview, HistoryError> {
    let mut review = FixReview::default();
    for row in rows {
        let (old, region) = (&outgoing::code(ws, &row.before.file), region_of(&row.before));
        let new = counterpart(ws, &old.name, row.before.pin.commit(), to);
        let new = new.map(|it| outgoing::code(ws, &it));
        let all_regions = rows
            .iter()
            .filter(|it| it.before.file.path == old.path)
            .map(|it| region_of(&it.before));
        let is_cited =
            |change: LineChange| all_regions.clone().any(|it| change.touches(it)).then_some(());
        let is_own = |hunk: &Hunk| hunk.changes.iter().any(|change| change.touches(region));
        let own = Hunk::sorted(Some(old), new.as_deref(), is_cited).into_iter().map(|it| it.1);
        let own = Vec::from_iter(own.filter(is_own));
        let name = &new.as_ref().unwrap_or(old).name;
        review.commits.push(if own.is_empty() {
            Vec::new()
        } else {
            commits_of(ws, &row.before, name, to)?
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
    ws: &Workspace,
    from: &str,
    to: Option<&str>,
    cited: &[&Located],
) -> Vec<Unexplained> {
    let counts = |file: &&Arc<SourceFile>| {
        ws.is_in_scope(&file.name)
            || matches!(ws.role_of(&file.name), FileRole::Production | FileRole::Interface)
    };
    let (before, after) = (ws.audited_sources(Some(from)), ws.audited_sources(to));
    let (mut all, mut followed) = (Vec::new(), BTreeSet::new());
    for old in before.iter().filter(counts) {
        let new = counterpart(ws, &old.name, Some(from), to);
        followed.extend(new.as_ref().map(|it| it.name.clone()));
        // A citation of a whole file or contract explains no change in it.
        let is_narrow = |it: &&&Located| {
            it.lines.is_some_and(|lines| {
                old.outline().contracts().all(|contract| contract.lines != lines)
            })
        };
        let own = cited.iter().filter(|it| it.file.name == old.name).filter(is_narrow);
        let regions: Vec<Lines> = own.map(|it| region_of(it)).collect();
        let (old, new) = (outgoing::code(ws, old), new.map(|it| outgoing::code(ws, &it)));
        all.extend(unexplained_in(Some(&old), new.as_deref(), &regions));
    }
    let added = after.iter().filter(counts).filter(|it| !followed.contains(&it.name));
    all.extend(added.flat_map(|new| unexplained_in(None, Some(&outgoing::code(ws, new)), &[])));
    all.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    let marks = marks::marks(ws);
    for changes in all.chunk_by_mut(|a, b| a.file == b.file).filter(|_| !marks.is_empty()) {
        let unread = marks.progress(&version_to_mark(ws, &changes[0].file, to)).unread;
        for change in changes {
            change.read =
                change.lines.iter().all(|it| unread.range(it.first..=it.last).next().is_none());
        }
    }
    all
}

/// The file of that name at `revision`, for its reviewed marks. One that is not there has a single
/// line, so that its removal can be marked too.
pub fn version_to_mark(ws: &Workspace, name: &str, revision: Option<&str>) -> Arc<SourceFile> {
    let absent =
        || Arc::new(SourceFile::new(ws.path_of(name), name.to_owned(), Text::new("deleted\n")));
    version_of(ws, name, revision).unwrap_or_else(absent)
}

/// The commits that changed the code around `before`, whose file is now called `name`.
fn commits_of(
    ws: &Workspace,
    before: &Located,
    name: &str,
    to: Option<&str>,
) -> Result<Vec<Commit>, HistoryError> {
    let Some(from) = before.pin.commit() else { return Ok(Vec::new()) };
    let whole = Located { lines: Some(region_of(before)), ..before.clone() };
    let code_at = |revision: &str| {
        let place = trace(ws, &whole, Some(revision)).place?;
        let lines = place.lines?;
        Some(place.file.code_by_line().get(lines.first - 1..lines.last)?.concat())
    };
    let mut commits = commits_between(ws, from, to.unwrap_or("HEAD"), &[&before.file.name, name])?;
    commits.retain(|commit| code_at(&commit.id) != code_at(&format!("{}^", commit.id)));
    Ok(commits)
}

/// The cited lines, with all of each function that they lie in.
fn region_of(cited: &Located) -> Lines {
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
    let has_code = new.map(SourceFile::code_by_line).unwrap_or_default();
    let has_code = |line: &usize| has_code.get(line - 1).is_some_and(|it| !it.is_empty());
    // Where lines were only removed, those on both sides of the gap stand for them.
    let lines_of = |change: &LineChange| {
        let own = Lines::new(change.new, change.new + change.added.max(1) - 1);
        if change.added > 0 && (own.first..=own.last).any(|it| has_code(&it)) {
            return own;
        }
        let after = (change.new..=new.map_or(0, |it| it.text.line_count())).find(has_code);
        let before = (1..change.new).rfind(has_code).or(after).unwrap_or(1);
        Lines::new(before, after.unwrap_or(before))
    };
    let owner_of = |change: LineChange| {
        (!regions.iter().any(|it| change.touches(*it))).then(|| name_of(&change))
    };
    let hunks = Hunk::sorted(old, new, owner_of);
    let of_one = |own: &[(Option<String>, Hunk)]| {
        let changes = own.iter().flat_map(|(_, hunk)| &hunk.changes);
        Unexplained {
            file: file.name.clone(),
            line: new.map(|_| own[0].1.changes[0].new),
            name: own[0].0.clone(),
            status,
            added: changes.clone().map(|it| it.added).sum(),
            removed: changes.clone().map(|it| it.removed).sum(),
            diff: own.iter().map(|(_, hunk)| hunk.text.as_str()).collect(),
            lines: changes.map(lines_of).collect(),
            read: false,
        }
    };
    hunks.chunk_by(|a, b| a.0 == b.0).map(of_one).collect()
}
