//! Which files lie under the root.
//!
//! Ignore files are not honoured: findings are often kept out of git, and the audited repository
//! must not be able to hide its own code. Dependencies and build output are told by their place,
//! and are never entered here, so their size costs nothing.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use findings_code::solidity::{SOLIDITY, is_solidity};
use findings_code::{Language, is_source, languages};
use findings_text::paths;
use rustc_hash::FxHashMap;

use crate::{EntryKind, Host, ReadError, Settings, Workspace};

/// It marks a package of contracts, unless a project in another language has it for its tools.
const NPM_PROJECT: &str = "package.json";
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
    /// What the projects' tools have written. It was not entered.
    pub(crate) output: Vec<String>,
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
        let Self { files, folders, repositories, projects, dependencies, vendored, output, .. } =
            &mut self;
        for names in [files, folders, repositories, projects, dependencies, vendored, output] {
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
            folder.ends_with("node_modules") || self.unentered().any(|it| it == folder)
        };
        settings.may_read(name) && !paths::folders_above(name).any(is_skipped)
    }

    /// The folders of other people's code.
    pub fn packages(&self) -> impl Iterator<Item = &String> + Clone {
        self.dependencies.iter().chain(&self.vendored)
    }

    fn unentered(&self) -> impl Iterator<Item = &String> {
        self.packages().chain(&self.output)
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
            output: self.output.clone(),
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
        let is_marked = |language: &&dyn Language| {
            language.project_layout().is_some_and(|it| it.marks.iter().any(|file| has(file)))
        };
        let others = Vec::from_iter(languages().filter(|it| *it != SOLIDITY).filter(is_marked));
        let keeps_contracts = is_marked(&SOLIDITY) || (has(NPM_PROJECT) && others.is_empty());
        let is_project = is_repository || keeps_contracts || !others.is_empty();
        // A crate or a Go module in `lib` is the project's own.
        let is_package = is_repository || keeps_contracts;
        let is_in_lib = paths::file_name(paths::parent(&folder)) == "lib";
        if is_package && is_in_lib && !self.settings.leads_to_scope(&folder) {
            self.listing.dependencies.push(folder);
            return;
        }
        let keeps_packages =
            has("foundry.toml") || (others.is_empty() && (folder.is_empty() || has(".gitmodules")));
        let layouts = Vec::from_iter(others.iter().filter_map(|it| it.project_layout()));
        let is_output = |walk: &Self, name: &str, full: &str| {
            let of_contracts =
                SOLIDITY.project_layout().is_some_and(|it| it.output.contains(&name));
            layouts.iter().any(|it| it.output.contains(&name))
                || (keeps_contracts && of_contracts && !walk.has_code_in(full, &others))
        };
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
                    if layouts.iter().any(|it| it.vendored.contains(&name))
                        && (!keeps_contracts || self.is_vendored(&full)) =>
                {
                    self.listing.vendored.push(full)
                }
                (_, "lib") if keeps_packages && self.holds_only_packages(&full) => {
                    self.pass_over_packages(full);
                }
                (_, "dependencies") if has("soldeer.lock") => self.listing.dependencies.push(full),
                _ if libraries.contains(name) && self.holds_only_packages(&full) => {
                    self.pass_over_packages(full);
                }
                _ if !self.settings.may_enter(&full) => self.pass_over_hidden(full),
                _ if self.settings.leads_to_findings(&full) => self.pending.push(full),
                (_, "__pycache__" | "venv") => {}
                (_, name)
                    if is_output(self, name, &full) && !self.settings.leads_to_scope(&full) =>
                {
                    self.listing.output.push(full)
                }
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
        SOLIDITY.package_folders(&read)
    }

    /// Foundry's `lib` holds packages; a `lib` with code of its own is the project's.
    fn holds_only_packages(&self, folder: &str) -> bool {
        let entries = self.host.list(&self.root.join(folder)).unwrap_or_default();
        !entries.iter().any(|(name, kind)| *kind == EntryKind::File && is_source(name))
    }

    /// Only a package that `scope` spells out is entered.
    fn pass_over_packages(&mut self, folder: String) {
        if !self.settings.leads_to_scope(&folder) {
            return self.listing.dependencies.push(folder);
        }
        for (name, kind) in self.host.list(&self.root.join(&folder)).unwrap_or_default() {
            let package = paths::join(&folder, &name);
            match kind {
                EntryKind::File => {}
                EntryKind::Folder if self.settings.leads_to_scope(&package) => {
                    self.pending.push(package);
                }
                _ => self.listing.dependencies.push(package),
            }
        }
        self.listing.folders.push(folder);
    }

    /// Whether `folder` is itself a package of one of `languages`, as a `cache` or a `build` may be.
    fn has_code_in(&self, folder: &str, languages: &[&'static dyn Language]) -> bool {
        let is_of = |language: &&'static dyn Language| {
            let marks = language.project_layout().map_or(&[][..], |it| it.marks);
            let entries = self.host.list(&self.root.join(folder)).unwrap_or_default();
            entries
                .iter()
                .any(|(name, _)| language.has_file(name) || marks.contains(&name.as_str()))
        };
        languages.iter().any(is_of)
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
    /// All that lies in the folder of that name, whether or not it is listed.
    pub fn entries(&self, folder: &str) -> Vec<(String, EntryKind)> {
        self.snapshot.host.list(&self.path_of(folder)).unwrap_or_default()
    }

    /// The Solidity files of the dependencies. The first call walks them, which may be slow.
    pub fn dependency_listing(&self) -> Arc<Listing> {
        let walk = |ws: &Workspace| {
            let mut listing = Listing::default();
            let mut pending = ws.listing().dependencies.clone();
            while let Some(folder) = pending.pop()
                && listing.files.len() < MOST_FILES
            {
                for (name, kind) in ws.entries(&folder) {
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

    #[test]
    fn each_language_has_its_own_output_and_packages() {
        for (project, own, unlisted) in [
            (
                "go.mod package.json .gitmodules",
                "build/v/a.go cache/a.go lib/x/a.go out/a.go",
                "vendor/x/a.go",
            ),
            ("Cargo.toml", "cache/src/lib.rs build/src/lib.rs", "target/a.rs"),
            ("go.mod foundry.toml", "cache/a.go", "out/A.sol lib/oz/A.sol"),
            ("Move.toml", "sources/a.move", "build/a.move"),
            ("foundry.toml lib/README.md", "src/lib/A.sol", "lib/oz/A.sol"),
        ] {
            let names = [project, own, unlisted].join(" ");
            let fixture =
                Fixture::new(&String::from_iter(names.split(' ').map(|it| format!("--- {it}\n"))));
            let listing = fixture.workspace().listing();
            assert!(own.split(' ').all(|it| listing.contains(it)), "{listing:?}");
            assert!(!unlisted.split(' ').any(|it| listing.contains(it)), "{listing:?}");
        }
    }

    #[test]
    fn a_package_that_the_scope_spells_out_is_entered() {
        let fixture = Fixture::new(
            "--- findings.toml\nscope = ['lib/core/src/**']\n--- foundry.toml\n--- lib/oz/A.sol\n\
             --- lib/core/foundry.toml\n--- lib/core/src/B.sol\n--- lib/core/lib/oz/C.sol",
        );
        let ws = fixture.workspace();
        assert!(ws.listing().contains("lib/core/src/B.sol"));
        assert_eq!(ws.listing().dependencies, ["lib/core/lib", "lib/oz"]);
    }
}
