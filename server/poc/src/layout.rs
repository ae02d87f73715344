//! What a scratch copy of the audit holds: all that the project has, but for what its framework has
//! built of its code. The user's files are copied or linked, and never changed.

use std::collections::{BTreeMap, BTreeSet};

use findings_code::solidity::is_solidity;
use findings_text::{Text, paths};
use findings_workspace::settings::STATE_FOLDER;
use findings_workspace::{EntryKind, HistoryError, Workspace, history};

use crate::inputs::has_own_changes;
use crate::needs::{is_audited_code, is_dependency};
use crate::{Build, Framework, Needs, Project};

/// The folders that other languages' tools fill. They are large, and no fix changes them.
const LINKED: [&str; 2] = ["target", "venv"];

#[derive(Default)]
pub struct Layout {
    /// Each file and folder, by its path from the root.
    pub entries: BTreeMap<String, Content>,
    /// The folders in which what an earlier run has built may stay.
    pub built: Vec<String>,
}

pub enum Content {
    Folder,
    /// What the working copy's file of that name holds.
    Copy,
    /// A link to the working copy's: for the dependencies, which are large, and for what is hidden and
    /// not in git, such as `.env`, whose secrets should lie in one place.
    Link,
    Text(Text),
    /// A file of a commit, in the repository of that name.
    Blob {
        repository: String,
        id: String,
    },
}

impl Layout {
    /// The working copy as it is saved, or the code at `commit`. There the file `poc` stays as it is in
    /// the working copy, and so do the dependencies, the auditor's own changes to what the PoC `needs`
    /// beside the audited code, and all that git does not track.
    pub fn new(
        ws: &Workspace,
        project: &Project,
        needs: &Needs,
        poc: &str,
        commit: Option<&str>,
    ) -> Result<Self, HistoryError> {
        let tracked = BTreeSet::from_iter(history::names_at(ws, "HEAD", |_| true));
        let choice = Choice { ws, needs, build: project.build(ws), tracked };
        let built = [&choice.build.artifacts[..], &choice.build.caches].concat();
        let mut layout = Self { entries: choice.working_copy(), built };
        if let Some(commit) = commit {
            layout.check_out(&choice, poc, &history::find_commit(ws, commit)?);
        }
        if project.framework == Framework::Foundry {
            let is_committed =
                matches!(layout.entries.get(&project.config), Some(Content::Blob { .. }));
            let config = history::version_of(ws, &project.config, commit.filter(|_| is_committed));
            let granted = config.and_then(|it| with_access_through_links(ws, project, &it.text));
            granted.into_iter().for_each(|text| layout.put(&project.config, Text::new(text)));
        }
        Ok(layout)
    }

    pub fn put(&mut self, name: &str, text: Text) {
        self.entries.insert(name.to_owned(), Content::Text(text));
    }

    fn check_out(&mut self, choice @ &Choice { ws, needs, .. }: &Choice, poc: &str, commit: &str) {
        let is_own = |name: &str| {
            name == poc || (needs.files.contains(name) && outranks_the_commit(ws, commit, name))
        };
        let is_of_today = |name: &str| {
            let has_commit = history::tree(ws, history::repository_of(ws, name), commit).is_ok();
            has_commit && (choice.tracked.contains(name) || is_solidity(name))
        };
        self.entries
            .retain(|name, it| !matches!(it, Content::Copy) || is_own(name) || !is_of_today(name));
        for name in history::names_at(ws, commit, |name| !is_own(name) && choice.wants(name)) {
            let is_linked = |folder: &str| matches!(self.entries.get(folder), Some(Content::Link));
            if !paths::folders_above(&name).any(is_linked)
                && let Some(id) = blob(ws, commit, &name)
            {
                let repository = history::repository_of(ws, &name).to_owned();
                self.entries.insert(name, Content::Blob { repository, id });
            }
        }
    }
}

/// Whether a copy of `commit` gets the working copy's file of that name, which a PoC needs.
pub(crate) fn outranks_the_commit(ws: &Workspace, commit: &str, name: &str) -> bool {
    let lacks = |revision: &str| blob(ws, revision, name).is_none();
    if is_dependency(ws, name)
        || history::tree(ws, history::repository_of(ws, name), commit).is_err()
    {
        true
    } else if is_audited_code(ws, name) {
        lacks(commit) && lacks("HEAD")
    } else {
        lacks(commit) || (ws.entry(name).is_some() && has_own_changes(ws, name))
    }
}

fn blob(ws: &Workspace, revision: &str, name: &str) -> Option<String> {
    let repository = history::repository_of(ws, name);
    history::tree(ws, repository, revision)
        .ok()?
        .files
        .get(paths::under(repository, name)?)
        .cloned()
}

/// What decides whether a file is copied, linked or left out.
struct Choice<'a> {
    ws: &'a Workspace<'a>,
    needs: &'a Needs,
    build: Build,
    tracked: BTreeSet<String>,
}

impl Choice<'_> {
    fn working_copy(&self) -> BTreeMap<String, Content> {
        let (mut all, mut pending) = (BTreeMap::new(), vec![String::new()]);
        while let Some(folder) = pending.pop() {
            for (name, kind) in self.ws.entries(&folder) {
                let name = paths::join(&folder, &name);
                let is_built =
                    [&self.build.artifacts, &self.build.caches].iter().any(|it| it.contains(&name));
                let content = match kind {
                    _ if !self.wants(&name) => continue,
                    EntryKind::LinkToFolder if is_built => continue,
                    EntryKind::File if !self.is_secret(&name) => Content::Copy,
                    EntryKind::Folder if !self.is_secret(&name) && !self.is_large(&name) => {
                        Content::Folder
                    }
                    _ => Content::Link,
                };
                pending.extend(matches!(content, Content::Folder).then(|| name.clone()));
                all.insert(name, content);
            }
        }
        all
    }

    /// A copy holds no finding, and nothing that the framework has built of the code: that may be stale.
    fn wants(&self, name: &str) -> bool {
        let is_in =
            |folders: &[String]| folders.iter().any(|folder| paths::is_within(folder, name));
        let is_built = |part: &str| {
            let has_source = || self.ws.listing().ending_with(part).next().is_some();
            let is_asked_for = || self.needs.artifacts.contains(part) || holds(&self.tracked, name);
            part == "build-info" || (part.ends_with(".sol") && (has_source() || !is_asked_for()))
        };
        if name.split('/').any(|part| [".git", STATE_FOLDER, "__pycache__"].contains(&part)) {
            false
        } else if is_in(&self.build.caches) {
            holds(&self.needs.files, name)
        } else if is_in(&self.build.artifacts) {
            !name.split('/').any(is_built)
        } else {
            let findings = self.ws.name_of(&self.ws.findings_folder());
            !paths::is_markdown(name) || findings.is_empty() || !paths::is_within(&findings, name)
        }
    }

    /// Whether it is hidden, and neither came with the repository nor is the audit's own.
    fn is_secret(&self, name: &str) -> bool {
        let listing = self.ws.listing();
        let is_audits = listing.has_folder(name)
            || (listing.contains(name) && !paths::is_hidden(paths::file_name(name)));
        paths::is_hidden(name) && !is_audits && !holds(&self.tracked, name)
    }

    fn is_large(&self, folder: &str) -> bool {
        let listing = self.ws.listing();
        let is_usual =
            LINKED.contains(&paths::file_name(folder)) || folder.ends_with("node_modules");
        listing.packages().any(|it| it == folder) || (is_usual && !listing.has_folder(folder))
    }
}

/// Whether `names` has `name`, or a file in the folder of that name.
fn holds(names: &BTreeSet<String>, name: &str) -> bool {
    let inside = format!("{name}/");
    names.contains(name)
        || names.range(inside.clone()..).next().is_some_and(|it| it.starts_with(&inside))
}

/// Foundry's `config`, granting each path of the working copy what it grants that of the copy: forge
/// follows a link before it looks at `fs_permissions`. `None` if it grants nothing.
fn with_access_through_links(ws: &Workspace, project: &Project, config: &str) -> Option<String> {
    let (mut table, mut grants_any) = (config.parse::<toml::Table>().ok()?, false);
    let profiles = table.get_mut("profile")?.as_table_mut()?.iter_mut();
    for grants in profiles.filter_map(|(_, it)| it.get_mut("fs_permissions")?.as_array_mut()) {
        let of_the_original = |mut grant: toml::Value| {
            let path = grant.get_mut("path")?;
            let original = paths::normalize(&ws.path_of(project.folder()).join(path.as_str()?));
            *path = original.to_str()?.into();
            Some(grant)
        };
        grants.extend(grants.clone().into_iter().filter_map(of_the_original));
        grants_any = true;
    }
    grants_any.then(|| table.to_string())
}

/// The dependencies that git has in another version at `revision` than at `HEAD`.
pub fn outdated_dependencies(ws: &Workspace, revision: &str) -> Vec<String> {
    let differs = |folder: &&String| {
        let repository = history::repository_of(ws, paths::parent(folder));
        let inside = paths::under(repository, folder).unwrap_or(folder);
        let version = |revision: &str| {
            let tree = history::tree(ws, repository, revision).ok()?;
            let entries = tree.submodules.iter().chain(&tree.files);
            let own = entries.filter(|(name, _)| paths::is_within(inside, name));
            Some(Vec::from_iter(own.map(|(_, id)| id.clone())))
        };
        version(revision).is_some_and(|then| !then.is_empty() && Some(then) != version("HEAD"))
    };
    ws.listing().dependencies.iter().filter(differs).cloned().collect()
}
