//! The audit as it would be with a commit checked out, for what must speak of that commit alone.

use std::collections::BTreeSet;
use std::sync::Arc;

use findings_code::is_source;
use findings_text::{paths, plural};

use super::{file_at, find_commit, names_at, repository_of, tree, version_of};
use crate::scope::is_scope_list;
use crate::{HistoryError, ScopeFiles, Snapshot, Workspace};

pub struct Checkout {
    /// It has the code and the settings, and no findings.
    pub snapshot: Snapshot,
    /// The code that lies in no repository with that commit, and so is the working copy's.
    uncommitted: BTreeSet<String>,
    /// The code that the commit has, and that git cannot give.
    unreadable: Vec<(String, HistoryError)>,
}

pub fn checkout(ws: &Workspace, revision: &str) -> Result<Arc<Checkout>, HistoryError> {
    find_commit(ws, revision)?;
    Ok(ws.memo(revision.to_owned(), |ws| ws.over_all_sources(|ws| check_out(ws, revision))))
}

fn check_out(ws: &Workspace, revision: &str) -> Checkout {
    let listing = ws.listing();
    let has_commit = |name: &str| tree(ws, repository_of(ws, name), revision).is_ok();
    let text_at = |name: &str, revision| version_of(ws, name, revision).map(|it| it.text.clone());
    // A list that the auditor has written or edited says what was audited.
    let is_shipped =
        |name: &str| is_scope_list(name) && text_at(name, None) == text_at(name, Some("HEAD"));
    let wanted = |name: &str| {
        (is_source(name) || is_shipped(name)) && listing.would_list(name, ws.settings())
    };

    let mut snapshot = Snapshot::new(ws.root(), ws.snapshot.host.clone(), Default::default());
    snapshot.settings = ws.snapshot.settings.clone();
    let mut files =
        Vec::from_iter(listing.files.iter().filter(|it| !wanted(it) || !has_commit(it)).cloned());
    let uncommitted = files.iter().filter(|it| is_source(it)).cloned().collect();
    let mut unreadable = Vec::new();
    for name in names_at(ws, revision, wanted) {
        match file_at(ws, revision, &name) {
            Ok(Some(file)) => {
                snapshot.set_overlay(&file.path, Some(file.text.clone()));
                files.push(name);
            }
            Ok(None) => {}
            Err(why) => unreadable.push((name, why)),
        }
    }
    let folders = files.iter().flat_map(|name| paths::folders_above(name)).map(str::to_owned);
    snapshot.set_listing(listing.with_files(folders.collect(), files));
    Checkout { snapshot, uncommitted, unreadable }
}

impl Checkout {
    /// What to say if `scope`, which is its own, is not all of the commit and nothing else.
    pub fn caveats(&self, scope: &ScopeFiles) -> Vec<String> {
        let strays =
            Vec::from_iter(scope.files.iter().filter(|it| self.uncommitted.contains(&it.name)));
        let uncommitted = strays.first().map(|first| {
            format!(
                "the scope has {} as in the working copy, such as {}, because no repository around them has that commit; narrow `scope` in findings.toml, or commit them",
                plural(strays.len(), "file"),
                first.name
            )
        });
        let ws = self.snapshot.workspace();
        let lost = self.unreadable.iter().filter(|(name, _)| ws.is_in_scope(name));
        let lost = lost.map(|(name, why)| {
            format!("the scope lacks {name}, which cannot be read at that commit: {why}")
        });
        uncommitted.into_iter().chain(lost).collect()
    }
}
