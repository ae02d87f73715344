//! A root as a command sees it: its snapshot, and the findings that the command was pointed at.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use findings_syntax::Finding;
use findings_workspace::{FileKind, FindingFile, Listing, Snapshot, Workspace};

use crate::host::DiskHost;
use crate::loading::{self, SettingsFile};
use crate::shell::Shell;

pub struct Project {
    pub snapshot: Snapshot,
    pub settings_file: SettingsFile,
    /// The documents that the command is about.
    chosen: BTreeSet<PathBuf>,
}

/// Which findings of a root are parsed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Chosen,
    /// The others too, for a command that compares the chosen ones with them.
    WholeRoot,
}

impl Project {
    /// The one root of `paths`, with the findings in them; with no paths, the whole root of the
    /// working directory. What is wrong with the settings or with a file is said on stderr.
    pub fn open(shell: &Shell, paths: &[PathBuf], platform: Option<&str>) -> Result<Self> {
        Self::open_reaching(shell, paths, platform, Reach::Chosen)
    }

    pub fn open_reaching(
        shell: &Shell,
        paths: &[PathBuf],
        platform: Option<&str>,
        reach: Reach,
    ) -> Result<Self> {
        let mut roots = group_by_root(shell, paths)?.into_iter();
        let (root, paths) = roots.next().ok_or_else(|| anyhow!("there is no root; pass --root"))?;
        if let Some((other, _)) = roots.next() {
            bail!(
                "the paths lie in two audits, {} and {}; take one at a time, or pass --root",
                shell.display(&root),
                shell.display(&other)
            );
        }
        let project = Self::load(shell, &root, &paths, platform, reach)?;
        project.warn(shell);
        Ok(project)
    }

    /// The root of the working directory, with no finding parsed.
    pub fn open_empty(shell: &Shell, platform: Option<&str>) -> Result<Self> {
        let root = group_by_root(shell, &[])?.into_keys().next().unwrap_or_default();
        let project = Self::load(shell, &root, &[], platform, Reach::Chosen)?;
        project.warn(shell);
        Ok(project)
    }

    /// Every root that `paths` lie in or hold. Nothing is said on stderr.
    pub fn open_all(
        shell: &Shell,
        paths: &[PathBuf],
        platform: Option<&str>,
        reach: Reach,
    ) -> Result<Vec<Self>> {
        let mut pending = group_by_root(shell, paths)?;
        let mut projects = Vec::new();
        while let Some((root, paths)) = pending.pop_first() {
            let project = Self::load(shell, &root, &paths, platform, reach)?;
            for nested in project.nested_roots(shell) {
                if paths.iter().any(|path| nested.starts_with(path)) {
                    pending.entry(nested.clone()).or_default().push(nested);
                }
            }
            projects.push(project);
        }
        Ok(projects)
    }

    pub fn workspace(&self) -> Workspace<'_> {
        self.snapshot.workspace()
    }

    pub fn root(&self) -> &Path {
        self.snapshot.root()
    }

    /// The chosen documents, by path.
    pub fn files(&self) -> Vec<&FindingFile> {
        let ws = self.workspace();
        self.chosen.iter().filter_map(|path| ws.document(path)).map(|file| &**file).collect()
    }

    /// The findings in the chosen documents.
    pub fn findings(&self) -> Vec<(&FindingFile, &Finding)> {
        self.files()
            .into_iter()
            .filter(|file| file.kind == FileKind::Findings)
            .flat_map(FindingFile::findings)
            .collect()
    }

    /// Says on stderr what `check` would report about the settings and about unread files.
    pub fn warn(&self, shell: &Shell) {
        for problem in &self.settings_file.problems {
            shell.warn(format!("{}: {}", shell.display(&self.settings_file.path), problem.message));
        }
        for file in self.files() {
            let complaints =
                file.document.complaints.iter().filter(|_| file.document.findings.is_empty());
            let why = file
                .unreadable
                .iter()
                .map(|error| format!("it {error}"))
                .chain(complaints.map(|found| found.message.clone()));
            why.for_each(|why| {
                shell.warn(format!("{} is left out: {why}", shell.display(&file.path)))
            });
        }
    }

    fn nested_roots(&self, shell: &Shell) -> Vec<PathBuf> {
        if shell.root.is_some() {
            Vec::new()
        } else {
            loading::nested_roots(self.root(), self.workspace().listing())
        }
    }

    fn load(
        shell: &Shell,
        root: &Path,
        paths: &[PathBuf],
        platform: Option<&str>,
        reach: Reach,
    ) -> Result<Self> {
        let (settings, settings_file) = SettingsFile::load(root, None, platform);
        if let Some(problem) = settings_file.problems.iter().find(|problem| problem.is_fatal) {
            let place = problem.span.map(|span| settings_file.text.line_column(span.start));
            let place = place.map(|(line, column)| {
                format!("{}:{line}:{column}: ", shell.display(&settings_file.path))
            });
            bail!("{}{}", place.unwrap_or_default(), problem.message);
        }
        let mut snapshot = loading::new_snapshot(root, settings);
        snapshot.set_listing(snapshot.walk());
        let mut project = Self { snapshot, settings_file, chosen: BTreeSet::new() };

        // Each file, with the folder whose walk found it; with none if it was named.
        let mut wanted: BTreeMap<PathBuf, Option<&Path>> = BTreeMap::new();
        for path in loading::markdown_files(
            root,
            project.workspace().listing(),
            &project.nested_roots(shell),
        ) {
            if reach == Reach::WholeRoot || paths.iter().any(|given| path.starts_with(given)) {
                wanted.insert(path, Some(root));
            }
        }
        for path in paths {
            let is_walked = project
                .workspace()
                .listing()
                .folders
                .binary_search(&project.workspace().name_of(path))
                .is_ok();
            if !path.is_dir() {
                wanted.insert(path.clone(), None);
            } else if !is_walked {
                let listing = Listing::walk(&DiskHost::new(path), path);
                wanted.extend(
                    loading::markdown_files(path, &listing, &[])
                        .into_iter()
                        .map(|found| (found, Some(path.as_path()))),
                );
            }
        }
        project.read(shell, wanted.into_iter().collect(), paths);
        Ok(project)
    }

    fn read(&mut self, shell: &Shell, wanted: Vec<(PathBuf, Option<&Path>)>, given: &[PathBuf]) {
        let folders: BTreeSet<&Path> = wanted.iter().filter_map(|(_, folder)| *folder).collect();
        let hosts: BTreeMap<&Path, DiskHost> =
            folders.into_iter().map(|folder| (folder, DiskHost::new(folder))).collect();
        let (snapshot, bar) = (&self.snapshot, shell.progress("Reading", Some(wanted.len())));
        let files = snapshot.workspace().par_map(&wanted, |_, (path, folder)| {
            bar.inc(1);
            match folder {
                Some(folder) => loading::read_found(snapshot, &hosts[folder], path),
                None => loading::read_named(snapshot, path),
            }
        });
        for ((path, _), file) in wanted.into_iter().zip(files) {
            self.snapshot.set_document(&path, file);
            if given.iter().any(|given| path.starts_with(given)) {
                self.chosen.insert(path);
            }
        }
    }
}

/// The absolute `paths` of each root.
fn group_by_root(shell: &Shell, paths: &[PathBuf]) -> Result<BTreeMap<PathBuf, Vec<PathBuf>>> {
    if let Some(root) = &shell.root {
        ensure!(
            root.is_dir(),
            "--root {} is not a folder; name the audit's folder",
            shell.display(root)
        );
    }
    let root_of = |folder: &Path| {
        shell.root.clone().unwrap_or_else(|| loading::find_root(folder, &[]).to_owned())
    };
    let mut groups: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
    for given in paths {
        let path = shell.absolute(given);
        ensure!(
            path.symlink_metadata().is_ok(),
            "{} does not exist; check the path",
            given.display()
        );
        let folder = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
        groups.entry(root_of(folder)).or_default().push(path);
    }
    if paths.is_empty() {
        let root = root_of(&shell.cwd);
        groups.insert(root.clone(), vec![root]);
    }
    Ok(groups)
}
