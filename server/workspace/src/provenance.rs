//! Which files came with the audited code. Its findings, settings and marks are not the auditor's.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use findings_code::is_source;
use findings_syntax::is_commit;
use findings_text::paths;

use crate::settings::{FILE_NAME, Layers, RuleLevel};
use crate::{Settings, SourceFile, Workspace, history};

/// The rule that names such findings. Switching it off says that they are all the auditor's.
pub const CAME_WITH_THE_CODE: &str = "came-with-the-code";
/// The most folders that git is asked about in one command line.
const MOST_FOLDERS: usize = 200;

/// Whether the audited commit has a file of that name, and the auditor has not claimed it.
pub fn came_with_the_code(ws: &Workspace, name: &str) -> bool {
    let is_claimed = || {
        ws.settings().rules.get(CAME_WITH_THE_CODE) == Some(&RuleLevel::Off)
            && !shipped_levels(ws).contains_key(CAME_WITH_THE_CODE)
    };
    commit_with(ws, name).is_some() && !is_claimed()
}

/// That file as it came.
pub fn as_shipped(ws: &Workspace, name: &str) -> Option<Arc<SourceFile>> {
    let commit = commit_with(ws, name).filter(|_| came_with_the_code(ws, name))?;
    history::version_of(ws, name, Some(&commit))
}

/// The levels that the audited commit's own settings give to rules, and that are in force.
pub fn shipped_levels(ws: &Workspace) -> BTreeMap<String, RuleLevel> {
    let own = &ws.settings().rules;
    let shipped = (!own.is_empty()).then(|| shipped_settings(ws)).flatten();
    let mut levels = shipped.map(|it| it.rules).unwrap_or_default();
    levels.retain(|rule, level| own.get(rule) == Some(level));
    levels
}

/// The same for the globs of `exclude`.
pub fn shipped_exclusions(ws: &Workspace) -> Vec<String> {
    let own = &ws.settings().exclude;
    let shipped = (!own.is_empty()).then(|| shipped_settings(ws)).flatten();
    shipped.into_iter().flat_map(|it| it.exclude).filter(|glob| own.contains(glob)).collect()
}

/// Whether git shows that nothing in the folder of that name was cloned. Without git, nothing does.
pub fn is_added_by_the_user(ws: &Workspace, folder: &str) -> bool {
    let is_inside = |name: &String| paths::under(folder, name).is_some();
    let inside = paths::join(folder, "_");
    // A folder that was not entered may be a link or a package.
    ws.listing().has_folder(folder)
        && history::repository_of(ws, &inside).is_empty()
        && history::tree(ws, "", "HEAD")
            .is_ok_and(|head| !head.files.keys().chain(&head.links).any(is_inside))
}

/// Whether files have been committed in the folder of that name since the code came.
pub fn has_own_commits(ws: &Workspace, folder: &str) -> bool {
    let names = history::names_at(ws, "HEAD", |name| paths::under(folder, name).is_some());
    names.iter().any(|name| !came_with_the_code(ws, name))
}

fn shipped_settings(ws: &Workspace) -> Option<Settings> {
    let file = history::version_of(ws, FILE_NAME, Some(&commit_with(ws, FILE_NAME)?))?;
    Some(Settings::load(Layers { file: Some(&file.text), ..Layers::default() }).0)
}

/// The audited commit, if it has the file of that name. A team commits its findings on top of the code.
/// So where no commit id is pinned, the audited one is the last that changed code in scope.
fn commit_with(ws: &Workspace, name: &str) -> Option<String> {
    let repository = history::repository_of(ws, name);
    let tree_with = |revision: &str| {
        let tree = history::tree(ws, repository, revision).ok()?;
        tree.files.contains_key(paths::under(repository, name)?).then_some(tree)
    };
    let pin = ws.settings().commit.as_deref();
    let tip = tree_with(pin.unwrap_or("HEAD"))?.commit.clone();
    if pin.is_some_and(is_commit) {
        return Some(tip);
    }
    let last_change = |ws: &Workspace| {
        let in_scope = ws.listing().files.iter().filter(|it| is_source(it) && ws.is_in_scope(it));
        let audits_own = ws.name_of(&ws.audit_folder());
        let code =
            in_scope.filter(|it| audits_own.is_empty() || paths::under(&audits_own, it).is_none());
        let inside = code.filter_map(|name| paths::under(repository, name));
        let places = inside
            .map(|name| Some(paths::parent(name)).filter(|it| !it.is_empty()).unwrap_or(name));
        let places = BTreeSet::from_iter(places).into_iter().take(MOST_FOLDERS).map(str::to_owned);
        let places = Some(Vec::from_iter(places)).filter(|it| !it.is_empty())?;
        ws.snapshot.host.last_change(&ws.path_of(repository), &tip, &places)
    };
    let audited = ws.memo((repository.to_owned(), tip.clone()), last_change);
    Some(tree_with(audited.as_deref()?)?.commit.clone())
}
