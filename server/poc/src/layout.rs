//! What a scratch copy of the audit holds. The user's files are copied or linked, and never changed.

use std::collections::{BTreeMap, BTreeSet};

use findings_code::solidity::is_solidity;
use findings_text::{Text, paths};
use findings_workspace::settings::STATE_FOLDER;
use findings_workspace::{HistoryError, Workspace};

/// Each file and folder, by its path from the root.
#[derive(Default)]
pub struct Layout(pub BTreeMap<String, Content>);

pub enum Content {
    /// What the working copy's file of that name holds.
    Copy,
    /// A link to the working copy's: for the dependencies, which are large, and for hidden files such as
    /// `.env`, whose secrets should lie in one place.
    Link,
    Text(Text),
}

impl Layout {
    /// The working copy, as it is saved.
    pub fn of_working_copy(ws: &Workspace) -> Self {
        let listing = ws.listing();
        let files = listing
            .files
            .iter()
            .filter(|name| !paths::is_markdown(name) && paths::under(STATE_FOLDER, name).is_none())
            .map(|name| {
                (name.clone(), if paths::is_hidden(name) { Content::Link } else { Content::Copy })
            });
        let folders = listing.dependencies.iter().map(String::as_str).chain(listing.links());
        Self(files.chain(folders.map(|name| (name.to_owned(), Content::Link))).collect())
    }

    /// The code at `revision`. The file `own` stays as it is in the working copy, and so do the files
    /// that it imports and the commit lacks, the dependencies, and all that git does not track.
    pub fn at(ws: &Workspace, revision: &str, own: Option<&str>) -> Result<Self, HistoryError> {
        ws.find_commit(revision)?;
        let Self(mut all) = Self::of_working_copy(ws);
        let linked = BTreeSet::from_iter(
            all.iter().filter(|(_, it)| matches!(it, Content::Link)).map(|it| it.0.clone()),
        );
        let is_wanted = |name: &str| {
            !paths::is_markdown(name)
                && !paths::is_hidden(name)
                && !paths::folders_above(name).any(|it| linked.contains(it))
        };
        let tracked = BTreeSet::from_iter(ws.names_at("HEAD", is_wanted));
        let needed = ws.imported_by(own.map(str::to_owned));
        let has_commit = |name: &str| ws.tree(ws.repository_of(name), revision).is_ok();
        let is_of_today = |name: &str| {
            is_wanted(name) && has_commit(name) && (tracked.contains(name) || is_solidity(name))
        };
        all.retain(|name, _| needed.contains(name) || own == Some(name) || !is_of_today(name));
        for name in ws.names_at(revision, |name| is_wanted(name) && own != Some(name)) {
            match ws.file_at(revision, &name) {
                Ok(file) => all.extend(file.map(|file| (name, Content::Text(file.text.clone())))),
                Err(why) if is_solidity(&name) => return Err(why),
                // It is a picture or an archive, say.
                Err(_) => all.extend(ws.listing().contains(&name).then_some((name, Content::Copy))),
            }
        }
        Ok(Self(all))
    }

    pub fn put(&mut self, name: &str, text: Text) {
        self.0.insert(name.to_owned(), Content::Text(text));
    }
}

/// The dependencies that git has in another version at `revision` than at `HEAD`.
pub fn outdated_dependencies(ws: &Workspace, revision: &str) -> Vec<String> {
    let differs = |folder: &&String| {
        let repository = ws.repository_of(paths::parent(folder));
        let inside = paths::under(repository, folder).unwrap_or(folder);
        let version = |revision: &str| {
            let tree = ws.tree(repository, revision).ok()?;
            let entries = tree.submodules.iter().chain(&tree.files);
            let own = entries.filter(|(name, _)| paths::is_within(inside, name));
            Some(Vec::from_iter(own.map(|(_, id)| id.clone())))
        };
        version(revision).is_some_and(|then| !then.is_empty() && Some(then) != version("HEAD"))
    };
    ws.listing().dependencies.iter().filter(differs).cloned().collect()
}
