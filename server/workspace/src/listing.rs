//! Which files lie under the root.
//!
//! Ignore files are not honoured: findings are often kept out of git, and the audited repository
//! must not be able to hide its own code. Dependencies and build output are told by their place,
//! and are never entered here, so their size costs nothing.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use findings_code::solidity::is_solidity;
use findings_code::{is_source, language_or_default, languages};
use findings_text::{WordList, paths, word_list};
use rustc_hash::FxHashMap;

use crate::{EntryKind, Host, ReadError, Settings, Workspace};

static PROJECT_FILES: WordList = word_list!("project-files");
static BUILD_FOLDERS: WordList = word_list!("build-folders");
/// A walk stops here, so that a file opened in a home folder does not index the whole disk.
const MOST_FILES: usize = 500_000;

/// Every list holds names from the root, sorted.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Listing {
    pub files: Vec<String>,
    /// The folders that were entered; the first is the root, whose name is empty.
    pub folders: Vec<String>,
    /// The folders under the root that have a `.git` of their own.
    pub repositories: Vec<String>,
    /// Those, and the folders with the project file of a language or a framework; the root if it is one.
    pub projects: Vec<String>,
    /// `node_modules`, and the packages in a `lib`. They were not entered.
    pub dependencies: Vec<String>,
    /// Other languages' copies of their packages. They are never walked, though a file in them can be cited.
    pub(crate) vendored: Vec<String>,
    /// What might hold findings, and was not entered.
    pub(crate) passed_over: Vec<(String, PassedOver)>,
    by_file_name: FxHashMap<String, Vec<usize>>,
    has_source: bool,
}

/// Why a folder was not entered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum PassedOver {
    /// It is a link to another folder of the root, whose files are listed under their own names.
    Alias,
    /// It is hidden, and has a folder of findings.
    Hidden,
    Unreadable(ReadError),
    TooManyFiles,
}

impl Listing {
    pub(crate) fn empty() -> &'static Self {
        static EMPTY: LazyLock<Listing> = LazyLock::new(Listing::default);
        &EMPTY
    }

    /// Lists the files under `root`.
    pub fn walk(host: &dyn Host, root: &Path, settings: &Settings) -> Self {
        let mut walk =
            Walk { host, root, settings, listing: Self::default(), pending: vec![String::new()] };
        while let Some(folder) = walk.pending.pop() {
            if walk.listing.files.len() >= MOST_FILES {
                walk.listing.passed_over.push((folder, PassedOver::TooManyFiles));
                break;
            }
            match host.list(&root.join(&folder)) {
                Ok(entries) => walk.enter(folder, &entries),
                Err(ReadError::NotFound) => {}
                Err(why) => walk.listing.passed_over.push((folder, PassedOver::Unreadable(why))),
            }
        }
        walk.listing.sorted()
    }

    fn sorted(mut self) -> Self {
        let Self { files, folders, repositories, projects, dependencies, .. } = &mut self;
        for names in [files, folders, repositories, projects, dependencies] {
            names.sort_unstable();
        }
        self.passed_over.sort_by(|a, b| a.0.cmp(&b.0));
        for (at, name) in self.files.iter().enumerate() {
            self.by_file_name.entry(paths::file_name(name).to_owned()).or_default().push(at);
        }
        self.has_source = self.files.iter().any(is_source);
        self
    }

    /// Whether `name` lies in one of its dependencies.
    pub fn is_in_dependency(&self, name: &str) -> bool {
        self.dependencies.iter().any(|folder| paths::under(folder, name).is_some())
    }

    /// Whether a walk would come upon a file of that name, if there were one.
    pub(crate) fn would_list(&self, name: &str, settings: &Settings) -> bool {
        let is_skipped = |folder: &str| {
            let is_built = BUILD_FOLDERS.contains(&paths::file_name(folder))
                && self.projects.iter().any(|it| it == paths::parent(folder));
            is_built
                || folder.ends_with("node_modules")
                || self.dependencies.iter().chain(&self.vendored).any(|it| it == folder)
        };
        settings.may_read(name) && !paths::folders_above(name).any(is_skipped)
    }

    /// The same projects and dependencies, with other files.
    pub(crate) fn with_files(&self, folders: BTreeSet<String>, files: Vec<String>) -> Self {
        Self {
            files,
            folders: folders.into_iter().collect(),
            repositories: self.repositories.clone(),
            projects: self.projects.clone(),
            dependencies: self.dependencies.clone(),
            vendored: self.vendored.clone(),
            ..Self::default()
        }
        .sorted()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.files.binary_search_by(|file| file.as_str().cmp(name)).is_ok()
    }

    /// Whether the walk entered the folder of that name.
    pub fn has_folder(&self, name: &str) -> bool {
        self.folders.binary_search_by(|folder| folder.as_str().cmp(name)).is_ok()
    }

    /// The files whose last components are `suffix`.
    pub fn ending_with<'a>(&'a self, suffix: &str) -> impl Iterator<Item = &'a str> {
        let namesakes = self.by_file_name.get(paths::file_name(suffix)).into_iter().flatten();
        namesakes
            .map(|&at| self.files[at].as_str())
            .filter(move |name| paths::ends_with(name, suffix))
    }

    /// The links to folders, and the folders that could not be read. None was entered.
    pub fn links(&self) -> impl Iterator<Item = &str> {
        let is_link =
            |why: &PassedOver| matches!(why, PassedOver::Alias | PassedOver::Unreadable(_));
        self.passed_over.iter().filter(move |(_, why)| is_link(why)).map(|(name, _)| name.as_str())
    }

    /// Each last component, once, in no order.
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.by_file_name.keys().map(String::as_str)
    }

    /// Whether there is any code to check findings against.
    pub fn has_source(&self) -> bool {
        self.has_source
    }

    /// The innermost project that holds `name`.
    pub fn project_of(&self, name: &str) -> Option<&str> {
        self.projects
            .iter()
            .rev()
            .map(String::as_str)
            .find(|folder| paths::under(folder, name).is_some())
    }
}

struct Walk<'a> {
    host: &'a dyn Host,
    root: &'a Path,
    settings: &'a Settings,
    listing: Listing,
    pending: Vec<String>,
}

impl Walk<'_> {
    fn enter(&mut self, folder: String, entries: &[(String, EntryKind)]) {
        let has = |start: &str| entries.iter().any(|(name, _)| name.starts_with(start));
        let is_repository = entries.iter().any(|(name, _)| name == ".git");
        let is_package = is_repository || PROJECT_FILES.iter().any(|file| has(file));
        let vendoring = Vec::from_iter(
            languages().filter_map(|it| it.vendoring()).filter(|(file, _)| has(file)),
        );
        let is_project = is_package || !vendoring.is_empty();
        // A Solidity package may have tools of its own, but a crate in `lib` is the project's.
        let is_own = !is_repository && !vendoring.is_empty() && !has("foundry.toml");
        if is_package && !is_own && paths::file_name(paths::parent(&folder)) == "lib" {
            self.listing.dependencies.push(folder);
            return;
        }
        let keeps_contracts = || has("foundry.toml") || has("hardhat.config.");
        let keeps_packages = (folder.is_empty() && vendoring.is_empty())
            || has("foundry.toml")
            || has(".gitmodules");
        let libraries = if has("foundry.toml") { self.libraries_of(&folder) } else { Vec::new() };
        let is_hidden = paths::is_hidden(&folder);
        for (name, kind) in entries {
            let full = paths::join(&folder, name);
            match (kind, name.as_str()) {
                (_, ".git") => {}
                (EntryKind::File, _) if is_hidden && !self.settings.may_read(&full) => {}
                (EntryKind::File, _) => self.listing.files.push(full),
                (EntryKind::LinkToFolder, _) => self.pass_over_link(full),
                (_, "node_modules") => self.listing.dependencies.push(full),
                (_, name)
                    if vendoring.iter().any(|it| it.1.contains(&name))
                        && (!keeps_contracts() || self.is_vendored(&full)) =>
                {
                    self.listing.vendored.push(full)
                }
                (_, "lib") if keeps_packages && self.holds_only_folders(&full) => {
                    self.listing.dependencies.push(full);
                }
                (_, "dependencies") if has("soldeer.lock") => self.listing.dependencies.push(full),
                _ if libraries.contains(name) && self.holds_only_folders(&full) => {
                    self.listing.dependencies.push(full);
                }
                _ if !self.settings.may_enter(&full) => self.pass_over_hidden(full),
                _ if self.settings.leads_to_findings(&full) => self.pending.push(full),
                (_, "__pycache__" | "venv") => {}
                (_, name) if is_project && BUILD_FOLDERS.contains(&name) => {}
                _ => self.pending.push(full),
            }
        }
        if is_repository && !folder.is_empty() {
            self.listing.repositories.push(folder.clone());
        }
        if is_project {
            self.listing.projects.push(folder.clone());
        }
        self.listing.folders.push(folder);
    }

    /// The folders in which the project at `folder` says that it keeps its packages.
    fn libraries_of(&self, folder: &str) -> Vec<String> {
        let read = |file: &str| self.host.read(&self.root.join(folder).join(file)).ok();
        language_or_default([]).package_folders(&read)
    }

    /// Foundry's `lib` holds packages; a `lib` with files of its own is the project's code.
    fn holds_only_folders(&self, folder: &str) -> bool {
        let entries = self.host.list(&self.root.join(folder)).unwrap_or_default();
        entries.iter().all(|(name, kind)| *kind != EntryKind::File || name.starts_with('.'))
    }

    /// Beside contracts, a folder of that name may hold Solidity. Cargo and Go each leave a list in theirs.
    fn is_vendored(&self, folder: &str) -> bool {
        let entries = self.host.list(&self.root.join(folder)).unwrap_or_default();
        let has = |name: &str| self.host.entry(&self.root.join(folder).join(name)).is_some();
        has("modules.txt")
            || entries.iter().take(3).any(|(name, _)| has(&format!("{name}/.cargo-checksum.json")))
    }

    fn pass_over_link(&mut self, name: String) {
        let why = match self.host.read(&self.root.join(&name)) {
            Ok(_) | Err(ReadError::NotAFile) => PassedOver::Alias,
            Err(why) => PassedOver::Unreadable(why),
        };
        self.listing.passed_over.push((name, why));
    }

    fn pass_over_hidden(&mut self, name: String) {
        let has = |folder: &&str| {
            self.host.entry(&self.root.join(&name).join(folder)) == Some(EntryKind::Folder)
        };
        if ["findings", "grimoire/findings"].iter().any(has) {
            self.listing.passed_over.push((name, PassedOver::Hidden));
        }
    }
}

impl Workspace<'_> {
    /// The Solidity files of the dependencies. The first call walks them, which may be slow.
    pub fn dependency_listing(&self) -> Arc<Listing> {
        let walk = |ws: &Workspace| {
            let mut listing = Listing::default();
            let mut pending = ws.listing().dependencies.clone();
            while let Some(folder) = pending.pop()
                && listing.files.len() < MOST_FILES
            {
                for (name, kind) in
                    ws.snapshot.host.list(&ws.root().join(&folder)).unwrap_or_default()
                {
                    let name = paths::join(&folder, &name);
                    match kind {
                        _ if paths::is_hidden(&name) => {}
                        EntryKind::File if is_solidity(&name) => listing.files.push(name),
                        EntryKind::Folder => pending.push(name),
                        _ => {}
                    }
                }
            }
            listing.sorted()
        };
        self.memo((), walk)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    #[test]
    fn dependencies_and_build_output_are_not_entered() {
        let fixture = Fixture::new(
            "--- app/foundry.toml\n--- app/src/A.sol\n--- app/src/lib/Math.sol\n--- app/src/cache/B.sol\n\
             --- app/lib/oz/C.sol\n--- app/out/A.json\n--- app/node_modules/x/D.sol\n--- lib/own.js\n",
        );
        let ws = fixture.workspace();
        let own = [
            "app/foundry.toml",
            "app/src/A.sol",
            "app/src/cache/B.sol",
            "app/src/lib/Math.sol",
            "lib/own.js",
        ];
        assert_eq!(ws.listing().files, own);
        assert_eq!(ws.dependency_listing().files, ["app/lib/oz/C.sol", "app/node_modules/x/D.sol"]);
        assert_eq!(ws.listing().project_of("app/src/A.sol"), Some("app"));
    }
}
