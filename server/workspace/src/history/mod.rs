//! The code as it was at a commit, and the way from there to another version.
//!
//! Where a revision is optional, none means the working copy.

mod address;
mod anchor;
mod checkout;
mod drift;
mod fixes;
mod hunks;
mod line_map;
mod permalink;
mod renames;
mod trace;

use std::sync::Arc;

use findings_syntax::{Finding, Status, key};
use findings_text::{Lines, Span, paths};

pub use self::anchor::{Anchoring, Reanchored, reanchor, recite, repath};
pub use self::checkout::{Checkout, checkout};
pub use self::drift::{DriftRow, FindingDrift, drift};
pub use self::fixes::{FixReview, Unexplained, fix_review, unexplained, version_to_mark};
pub use self::hunks::Hunk;
pub use self::permalink::{
    Doubt, NoPermalink, Permalink, commit_address, committed, doubt_about, may_pin, permalink,
    remotes, repository_of_link, web_address,
};
pub(crate) use self::renames::counterpart;
pub use self::trace::{Drift, Trace, trace};
use crate::reads::Input;
use crate::{Commit, EntryKind, HistoryError, Located, Pin, SourceFile, Tree, Workspace};

/// A file, or some of its lines, in one version.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: Arc<SourceFile>,
    pub lines: Option<Lines>,
}

impl Place {
    /// As it would be cited: `src/Vault.sol:12-20`.
    pub fn label(&self) -> String {
        crate::resolve::label(&self.file, self.lines)
    }
}

/// The commit that the lines of `finding` mean, unless a link names its own.
pub fn pin_of(ws: &Workspace, finding: &Finding) -> Option<String> {
    finding.field_text(key::COMMIT).or(ws.settings().commit.as_deref()).map(str::to_owned)
}

/// The commit that was audited, even if `finding` has been moved on to the fix.
pub fn audited_commit_of(ws: &Workspace, finding: &Finding) -> Option<String> {
    finding.field_text(key::AUDITED_COMMIT).map(str::to_owned).or_else(|| pin_of(ws, finding))
}

/// Its full id, if it is here.
pub fn audited_id_of(ws: &Workspace, finding: &Finding) -> Option<String> {
    find_commit(ws, &audited_commit_of(ws, finding)?).ok()
}

/// The commit that holds the fix of `finding`: the last of its own that is here, else the audit's.
pub fn fix_commit_of(ws: &Workspace, finding: &Finding) -> Option<String> {
    let mut own = finding.fixed_in().into_iter().rev();
    own.find_map(|written| find_commit(ws, revision_in(written)).ok())
        .or(ws.settings().fix_commit.clone())
}

/// The commit whose lines the text at `span` means. A reply speaks of the fix, which is in the
/// working copy if no commit is named.
pub fn pin_at(ws: &Workspace, finding: &Finding, span: Span) -> Option<String> {
    if !finding.is_in_reply(span) {
        return pin_of(ws, finding);
    }
    let has_fix = || Status::of(finding).is_some_and(Status::has_fix);
    fix_commit_of(ws, finding).or_else(|| pin_of(ws, finding).filter(|_| !has_fix()))
}

/// The commits after `from` and up to `to` that changed a file of those `names`, the oldest first.
pub fn commits_between(
    ws: &Workspace,
    from: &str,
    to: &str,
    names: &[&str],
) -> Result<Vec<Commit>, HistoryError> {
    let repository = names.first().map_or("", |name| repository_of(ws, name));
    let (from, to) = (tree(ws, repository, from)?, tree(ws, repository, to)?);
    let inside: Vec<String> =
        names.iter().filter_map(|name| paths::under(repository, name)).map(str::to_owned).collect();
    let key = (repository.to_owned(), from.commit.clone(), to.commit.clone(), inside.clone());
    let read = |ws: &Workspace| {
        ws.snapshot.host.log(&ws.path_of(repository), &from.commit, &to.commit, &inside)
    };
    (*ws.memo(key, read)).clone()
}

/// Where the cited code is in the working copy: `None` if its file is gone, and a place with no
/// lines if the lines are.
pub fn place_now(ws: &Workspace, located: &Located) -> Option<Place> {
    match located.pin {
        Pin::Read { .. } => trace(ws, located, None).place,
        _ => Some(Place { file: located.file.clone(), lines: located.lines }),
    }
}

/// What a finding that is pinned to `pin` must cite to mean `lines` of the working copy's
/// `file`; `None` if the pinned commit does not have that code.
pub fn pinned(
    ws: &Workspace,
    file: &Arc<SourceFile>,
    lines: Option<Lines>,
    pin: Option<&str>,
) -> Option<Located> {
    let now = Located::new(file.clone(), lines, None);
    let Some(pin) = pin else { return Some(now) };
    match commit_of(ws, &file.name, pin) {
        Ok(commit) => {
            let trace = trace(ws, &now, Some(&commit));
            if !trace.drift.is_same_code() && lines.is_some() {
                return None;
            }
            let place = trace.place?;
            Some(Located::new(place.file, place.lines, Some(&commit)))
        }
        Err(why) => Some(Located {
            pin: Pin::Unreadable { commit: pin.to_owned(), why },
            certain: false,
            ..now
        }),
    }
}

/// The full id of `revision` in the repository that holds the file of that name.
pub fn commit_of(ws: &Workspace, name: &str, revision: &str) -> Result<String, HistoryError> {
    Ok(tree(ws, repository_of(ws, name), revision)?.commit.clone())
}

/// The full id of `revision` in whichever repository has it.
pub fn find_commit(ws: &Workspace, revision: &str) -> Result<String, HistoryError> {
    let answers =
        repositories(ws).map(|repository| Ok(tree(ws, repository, revision)?.commit.clone()));
    // That the root itself is no repository says least.
    answers
        .min_by_key(|answer| (answer.is_err(), *answer == Err(HistoryError::NoRepository)))
        .unwrap_or(Err(HistoryError::NoRepository))
}

/// The folder of the innermost git repository under the root that holds `name`; else the root.
pub fn repository_of<'n>(ws: &Workspace, name: &'n str) -> &'n str {
    let listing = ws.listing();
    let is_in_dependency = listing.is_in_dependency(name);
    // Dependencies are not walked. In one that is a submodule, `.git` is a file.
    let is_submodule = |folder: &str| {
        *ws.memo(folder.to_owned(), |ws| {
            ws.entry(&paths::join(folder, ".git")) == Some(EntryKind::File)
        })
    };
    let is_repository = |folder: &&str| {
        listing.repositories.iter().any(|it| it == folder)
            || (is_in_dependency && is_submodule(folder))
    };
    paths::folders_above(name).find(is_repository).unwrap_or("")
}

/// The files under `repository`, a folder's name, at `revision`. For a submodule, a commit of the
/// repository around it means the commit that the submodule had then.
pub fn tree(ws: &Workspace, repository: &str, revision: &str) -> Result<Arc<Tree>, HistoryError> {
    let read = |ws: &Workspace| {
        let at = |revision: &str| {
            let folder = ws.path_of(repository);
            ws.note(Input::revision(&folder, revision));
            ws.snapshot.host.tree(&folder, revision).map(Arc::new)
        };
        at(revision).or_else(|why| at(&commit_of_submodule(ws, repository, revision).ok_or(why)?))
    };
    (*ws.memo((repository.to_owned(), revision.to_owned()), read)).clone()
}

fn commit_of_submodule(ws: &Workspace, folder: &str, outer_revision: &str) -> Option<String> {
    if folder.is_empty() {
        return None;
    }
    let outer = repository_of(ws, folder);
    tree(ws, outer, outer_revision).ok()?.submodules.get(paths::under(outer, folder)?).cloned()
}

/// The file of that name at `revision`; `None` if the commit has no such file.
pub fn file_at(
    ws: &Workspace,
    revision: &str,
    name: &str,
) -> Result<Option<Arc<SourceFile>>, HistoryError> {
    let repository = repository_of(ws, name);
    let tree = tree(ws, repository, revision)?;
    let blob = paths::under(repository, name).and_then(|rest| tree.files.get(rest));
    let Some(blob) = blob.filter(|_| ws.settings().may_read(name)) else {
        return Ok(None);
    };
    let read = |ws: &Workspace| -> Result<_, HistoryError> {
        let text = ws.snapshot.host.blob(&ws.path_of(repository), blob)?;
        Ok(Some(Arc::new(SourceFile::new(ws.path_of(name), name.to_owned(), text))))
    };
    (*ws.memo((name.to_owned(), blob.clone()), read)).clone()
}

/// The file of that name at `revision`, or in the working copy.
pub fn version_of(ws: &Workspace, name: &str, revision: Option<&str>) -> Option<Arc<SourceFile>> {
    match revision {
        Some(revision) => file_at(ws, revision, name).ok()?,
        None => ws.file(name).ok(),
    }
}

/// The names of the `wanted` files at `revision`, in whichever repository has that commit.
pub fn names_at(ws: &Workspace, revision: &str, wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let mut names = Vec::new();
    for repository in repositories(ws) {
        if let Ok(tree) = tree(ws, repository, revision) {
            names.extend(
                tree.files
                    .keys()
                    .map(|rest| paths::join(repository, rest))
                    .filter(|name| wanted(name)),
            );
        }
    }
    names
}

/// The root, then each repository under it.
pub(crate) fn repositories<'w>(ws: &'w Workspace) -> impl DoubleEndedIterator<Item = &'w str> {
    std::iter::once("").chain(ws.listing().repositories.iter().map(String::as_str))
}

/// Runs `ask`, which reads all the code of one version. An edit outdates no commit.
pub(crate) fn over_version<T>(
    ws: &Workspace,
    revision: Option<&str>,
    ask: impl FnOnce(&Workspace) -> T,
) -> T {
    if revision.is_some() { ask(ws) } else { ws.over_all_sources(|ws| ask(ws)) }
}

/// A commit id as git shortens it; any other revision as it is.
pub fn short_commit(revision: &str) -> &str {
    if revision.len() >= 40 && revision.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        &revision[..7]
    } else {
        revision
    }
}

/// The commit in a link to one; anything else as it is.
pub fn revision_in(written: &str) -> &str {
    let in_link = written.rsplit_once("/commit/").or(written.rsplit_once("/commits/"));
    in_link.map_or(written, |(_, rest)| rest.split(['#', '?', '/']).next().unwrap_or(rest))
}

#[cfg(test)]
mod tests;
