//! What a PoC needs beside its own file, as far as its text tells.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use findings_code::solidity::{SOLIDITY, is_solidity};
use findings_code::{TokenKind, has_outline, is_source};
use findings_text::paths;
use findings_workspace::{EntryKind, SourceFile, Workspace};
use regex::Regex;

use crate::{Project, identifiers};

/// What a module's path may leave out.
const ENDINGS: [&str; 8] = ["", ".js", ".ts", ".cjs", ".mjs", ".json", "/index.js", "/index.ts"];
/// A Solidity test that has none of these can deploy no contract by its name.
const SIGNS_OF_ARTIFACTS: [&str; 3] = ["Code(", "CodeTo(", ".json"];
const LONGEST_PATH: usize = 260;

#[derive(Default)]
pub struct Needs {
    /// What it imports or names at any depth, the dependencies too, and the project's settings. It holds
    /// the PoC, unless that is pasted into a new file. A file of settings may be absent.
    pub(crate) files: BTreeSet<String>,
    /// The Solidity files that it deploys by name, and that nothing may import.
    pub(crate) by_name: BTreeSet<String>,
    /// The names of the Solidity files whose artifacts it asks for, with or without a source.
    pub(crate) artifacts: BTreeSet<String>,
    /// What the project reaches for outside the root: each lies right in a folder above it.
    pub above: BTreeSet<PathBuf>,
}

impl Needs {
    /// Those of the file `test`. With no `project` to run it in, it needs only itself.
    pub fn of(ws: &Workspace, project: Option<&Project>, test: &SourceFile) -> Self {
        let files = BTreeSet::from_iter(ws.entry(&test.name).map(|_| test.name.clone()));
        let needs = Self { files, ..Self::default() };
        let Some(project) = project else { return needs };
        let mut search =
            Search { ws, project, caches: project.build(ws).caches, needs, pending: Vec::new() };
        project.settings().into_iter().for_each(|name| search.add(name));
        search.read(test, true);
        while let Some(file) = search.pending.pop() {
            let is_helper = !is_audited_code(ws, &file.name) && !is_dependency(ws, &file.name);
            search.read(&file, is_helper);
        }
        ws.sources_in(SOLIDITY, None).iter().for_each(|file| search.note_paths_upward(file));
        search.needs
    }
}

/// Whether the file of that name is the client's own contract code, and no test, helper or setting.
pub(crate) fn is_audited_code(ws: &Workspace, name: &str) -> bool {
    let folder = ws.name_of(&ws.audit_folder());
    let is_auditors = !folder.is_empty() && paths::under(&folder, name).is_some();
    has_outline(name) && !is_auditors && (ws.role_of(name).is_production() || ws.is_in_scope(name))
}

pub(crate) fn is_dependency(ws: &Workspace, name: &str) -> bool {
    ws.listing().is_in_dependency(name)
}

struct Search<'a> {
    ws: &'a Workspace<'a>,
    project: &'a Project,
    caches: Vec<String>,
    needs: Needs,
    pending: Vec<Arc<SourceFile>>,
}

impl Search<'_> {
    fn add(&mut self, name: String) {
        let file = self.ws.file(&name).ok();
        if self.needs.files.insert(name) {
            self.pending.extend(file);
        }
    }

    /// Only a test or its helper is searched for more than imports.
    fn read(&mut self, file: &SourceFile, is_helper: bool) {
        let ws = self.ws;
        for import in file.imports().iter() {
            ws.imported(&file.name, &import.path.value)
                .into_iter()
                .for_each(|it| self.add(it.name));
        }
        if !is_helper {
            return;
        }
        self.note_paths_upward(file);
        if !is_source(&file.name) {
            return;
        }
        let is_import = |text: &str| file.imports().iter().any(|it| it.path.value == text);
        let tokens = file.language_or_default().tokens(&file.text);
        let strings = tokens.filter(|token| token.kind == TokenKind::String);
        let strings = strings.map(|token| token.text(&file.text).trim_matches(['"', '\'', '`']));
        let strings =
            Vec::from_iter(strings.filter(|it| it.len() < LONGEST_PATH && !is_import(it)));
        for string in &strings {
            self.follow_path(file, string);
        }
        let words = match is_solidity(&file.name) {
            true if !SIGNS_OF_ARTIFACTS.iter().any(|sign| file.text.contains(sign)) => return,
            true => BTreeSet::from_iter(strings),
            false => identifiers(&file.text).map(|it| it.trim_end_matches("__factory")).collect(),
        };
        for source in ws.sources_in(SOLIDITY, None).iter() {
            if source.outline().contracts().any(|it| words.contains(it.name.value.as_str())) {
                self.build(source.name.clone());
            }
        }
        if file.name.ends_with(".py") {
            self.follow_modules(file, &words);
        }
    }

    /// Takes `string` for an artifact, a module, a package or a file of data, if there is such a one.
    fn follow_path(&mut self, file: &SourceFile, string: &str) {
        let ws = self.ws;
        if let Some(source) = string.split(['/', ':']).find(|part| is_solidity(part)) {
            let mut found = Vec::from_iter(ws.listing().ending_with(source).map(str::to_owned));
            if found.is_empty() {
                let packages = ws.dependency_listing();
                found.extend(packages.ending_with(source).map(str::to_owned));
                found.truncate(usize::from(found.len() == 1));
            }
            self.needs.artifacts.insert(source.to_owned());
            if !found.is_empty() {
                return found.into_iter().for_each(|name| self.build(name));
            }
        }
        let beside = ws.name_of(&paths::normalize(&file.path.with_file_name(string)));
        let package = string.split('/').take(1 + usize::from(string.starts_with('@')));
        let manifest = format!("node_modules/{}/package.json", Vec::from_iter(package).join("/"));
        let mut names = Vec::from_iter(self.project.name_of(ws, string));
        if !is_solidity(&file.name) {
            names.extend(ENDINGS.map(|ending| format!("{beside}{ending}")));
            names.extend(beside.strip_suffix(".js").map(|stem| format!("{stem}.ts")));
            let folders = [""].into_iter().chain(paths::folders_above(&file.name));
            names.extend(folders.map(|folder| paths::join(folder, &manifest)));
        }
        let is_generated = |name: &str| {
            is_source(name) && self.caches.iter().any(|folder| paths::is_within(folder, name))
        };
        names.retain(|name| ws.entry(name) == Some(EntryKind::File) && !is_generated(name));
        names.into_iter().for_each(|name| self.add(name));
    }

    /// The Python modules that `words` name, and the fixtures that pytest loads by itself.
    fn follow_modules(&mut self, file: &SourceFile, words: &BTreeSet<&str>) {
        let ws = self.ws;
        for folder in [""].into_iter().chain(paths::folders_above(&file.name)) {
            let modules = words.iter().chain(&["conftest"]);
            let names = modules.map(|word| paths::join(folder, &format!("{word}.py")));
            names.filter(|name| ws.listing().contains(name)).for_each(|name| self.add(name));
        }
    }

    fn build(&mut self, name: String) {
        self.needs.by_name.insert(name.clone());
        self.add(name);
    }

    fn note_paths_upward(&mut self, file: &SourceFile) {
        static UPWARD: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(\.\./)+[\w@.-]+").expect("a valid pattern"));
        let (root, project) = (self.ws.root(), self.ws.path_of(self.project.folder()));
        for written in UPWARD.find_iter(&file.text).map(|found| found.as_str()) {
            let from_project = (!is_solidity(&file.name)).then(|| project.join(written));
            for path in from_project.into_iter().chain([file.path.with_file_name(written)]) {
                let path = paths::normalize(&path);
                let is_beside =
                    |folder: &std::path::Path| root.starts_with(folder) && folder != root;
                self.needs.above.extend(path.parent().is_some_and(is_beside).then_some(path));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use findings_workspace::testing::Fixture;

    use super::*;
    use crate::Framework;

    /// Its files are given without the settings.
    fn needs(files: &str, test: &str) -> (Vec<String>, Needs) {
        let fixture = Fixture::new(files);
        let ws = fixture.workspace();
        let project = Project::find(&ws, &Framework::ALL, [test]).unwrap();
        let needs = Needs::of(&ws, Some(&project), &ws.file(test).unwrap());
        let files = needs.files.iter().filter(|name| !project.settings().contains(name));
        (files.cloned().collect(), needs)
    }

    #[test]
    fn a_solidity_test_needs_what_it_imports_deploys_by_name_and_reads() {
        let (files, needs) = needs(
            "--- foundry.toml\nprofile.default.libs = ['lib', '../shared']\n--- lib/std/src/Test.sol\n--- data/a.json\n--- data/b.json\n\
             --- test/Mock.sol\n--- test/Fakes.sol\ncontract Fake {}\n--- test/Other.sol\ncontract Other {}\n\
             --- test/A.t.sol\nimport 'std/Test.sol'; f(getCode('Mock.sol:Mock'), getCode('Fake'), read('./data/a.json'), Other);",
            "test/A.t.sol",
        );
        assert_eq!(
            files,
            [
                "data/a.json",
                "lib/std/src/Test.sol",
                "test/A.t.sol",
                "test/Fakes.sol",
                "test/Mock.sol"
            ]
        );
        assert_eq!(Vec::from_iter(needs.by_name), ["test/Fakes.sol", "test/Mock.sol"]);
        assert!(needs.above.len() == 1 && needs.above.iter().all(|it| it.ends_with("shared")));
    }

    #[test]
    fn a_script_needs_its_modules_its_packages_and_the_contracts_that_it_names() {
        let (files, _) = needs(
            "--- hardhat.config.js\n--- node_modules/@a/b/package.json\n--- test/util/index.ts\nimport '../../deploy.js'\n\
             --- deploy.ts\nnew Thief__factory()\n--- contracts/T.sol\ncontract Thief {}\n--- test/other.js\n\
             --- test/a.js\nrequire('./util'); require('@a/b/c');",
            "test/a.js",
        );
        assert_eq!(
            files,
            [
                "contracts/T.sol",
                "deploy.ts",
                "node_modules/@a/b/package.json",
                "test/a.js",
                "test/util/index.ts"
            ]
        );
    }
}
