//! Finds a root and loads it. Every command and the language server load through here.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use findings_lint::{Diagnostic, rules};
use findings_text::{Span, Text, paths};
use findings_workspace::settings::{self, Layers, SettingsProblem};
use findings_workspace::{
    FindingFile, Host, Listing, REVIEWS, ReadError, Settings, Snapshot, Workspace,
};
use serde_json::Value;

use crate::Machine;

const ROOT_MARKERS: [&str; 2] = [settings::FILE_NAME, "GRIMOIRE.md"];

/// One audit: what is known of it, and the file that configures it.
#[derive(Clone)]
pub struct Root {
    pub snapshot: Snapshot,
    pub settings_file: Arc<SettingsFile>,
}

/// `findings.toml` and what is wrong with it.
#[derive(Clone, Debug, PartialEq)]
pub struct SettingsFile {
    pub path: PathBuf,
    pub text: Text,
    pub problems: Vec<SettingsProblem>,
}

impl Root {
    /// The root at `folder` with its settings read. Its files are not listed yet.
    pub fn new(
        host: Arc<dyn Host>,
        folder: &Path,
        editor: Option<&Value>,
        platform: Option<&str>,
    ) -> Self {
        let (settings, file) = SettingsFile::load(&*host, folder, editor, platform);
        Self { snapshot: Snapshot::new(folder, host, settings), settings_file: Arc::new(file) }
    }
}

impl SettingsFile {
    pub fn load(
        host: &dyn Host,
        root: &Path,
        editor: Option<&Value>,
        platform: Option<&str>,
    ) -> (Settings, Self) {
        let path = root.join(settings::FILE_NAME);
        let text = host.read(&path);
        let layers =
            Layers { editor, file: text.as_deref().ok(), platform, rule_ids: &rules::ids() };
        let (settings, mut problems) = Settings::load(layers);
        if let Some(error) = text.as_ref().err().filter(|error| **error != ReadError::NotFound) {
            let message = format!("the file {error}");
            problems.push(SettingsProblem { span: Some(Span::at(0)), message, is_fatal: true });
        }
        (settings, Self { path, text: text.unwrap_or_default(), problems })
    }

    /// What is wrong with the file, or with the root of `ws` as a whole.
    pub fn diagnostics(&self, ws: &Workspace) -> Vec<Diagnostic> {
        findings_lint::check_root(ws, &self.text, &self.problems)
    }

    /// What keeps the settings from being what the user asked for, each after its place in `shown`.
    pub fn faults<'a>(&'a self, shown: &'a str) -> impl Iterator<Item = String> + 'a {
        self.problems.iter().filter(|problem| problem.is_fatal).map(move |problem| {
            match problem.span {
                Some(span) => {
                    let (line, column) = self.text.line_column(span.start);
                    format!("{shown}:{line}:{column}: {}", problem.message)
                }
                None => problem.message.clone(),
            }
        })
    }
}

/// The root of the files in `folder`.
pub fn find_root<'a>(
    machine: &dyn Machine,
    folder: &'a Path,
    editor_folders: &[PathBuf],
) -> &'a Path {
    let by_editor =
        || folder.ancestors().find(|ancestor| editor_folders.iter().any(|open| open == ancestor));
    // Grimoire's layout tells where its root is even before anything marks it.
    let above_grimoire = || folder.parent().filter(|parent| parent.ends_with("grimoire"))?.parent();
    // A review lies among the tests of the project that it is about.
    let above_review = || {
        let review = folder.ancestors().find(|it| it.ends_with(REVIEWS))?;
        let builds = ["foundry.toml", "package.json", "ape-config.yaml"];
        review.ancestors().find(|it| builds.iter().any(|name| machine.is_file(&it.join(name))))
    };
    let marked = folder.ancestors().find(|ancestor| is_marked(machine, ancestor));
    marked
        .or_else(by_editor)
        .or_else(|| repository_of(machine, folder))
        .or_else(above_grimoire)
        .or_else(above_review)
        .unwrap_or(folder)
}

pub fn is_marked(machine: &dyn Machine, folder: &Path) -> bool {
    ROOT_MARKERS.iter().any(|marker| machine.is_file(&folder.join(marker)))
}

/// Whether the coming or going of `path` can change which folders are roots.
pub fn decides_roots(path: &Path) -> bool {
    ROOT_MARKERS.iter().any(|marker| path.ends_with(marker))
}

/// The files that would mark `folder` or a folder above it as a root.
pub fn root_markers_from(folder: &Path) -> impl Iterator<Item = PathBuf> {
    folder.ancestors().flat_map(|ancestor| ROOT_MARKERS.map(|marker| ancestor.join(marker)))
}

/// The nearest folder, from `folder` upward, that has a `.git`.
pub fn repository_of<'a>(machine: &dyn Machine, folder: &'a Path) -> Option<&'a Path> {
    folder.ancestors().find(|ancestor| machine.exists(&ancestor.join(".git")))
}

/// The folders under `root` that are roots of their own, and that `settings` do not exclude.
pub fn nested_roots(root: &Path, settings: &Settings, listing: &Listing) -> Vec<PathBuf> {
    let markers = ROOT_MARKERS.iter().flat_map(|marker| listing.ending_with(marker));
    let mut roots: Vec<_> = markers
        .filter(|marker| !settings.excludes(marker))
        .map(paths::parent)
        .filter(|folder| !folder.is_empty())
        .map(|folder| root.join(folder))
        .collect();
    roots.sort();
    roots.dedup();
    roots
}

/// The Markdown files of `listing` that lie in none of `except`.
pub fn markdown_files(folder: &Path, listing: &Listing, except: &[PathBuf]) -> Vec<PathBuf> {
    let files =
        listing.files.iter().filter(|name| paths::is_markdown(name)).map(|name| folder.join(name));
    files.filter(|path| !except.iter().any(|root| path.starts_with(root))).collect()
}

/// Reads a Markdown file that a walk of `folder` came upon; it may not lead out of that folder.
pub fn read_found(snapshot: &Snapshot, folder: &dyn Host, path: &Path) -> Option<FindingFile> {
    match folder.read(path) {
        Err(ReadError::NotFound) => None,
        text => snapshot.admit(path, text, false),
    }
}

/// The audit that `folder` lies in, and those under it. A folder that is neither marked nor has findings
/// is no audit, since an agent's plugin runs in every project.
pub fn audits_at(machine: &dyn Machine, folder: &Path) -> Vec<Root> {
    let walked = |folder: &Path| {
        let mut root = Root::new(machine.host(folder), folder, None, None);
        root.snapshot.set_listing(root.snapshot.walk());
        root
    };
    let around = walked(find_root(machine, folder, &[]));
    let ws = around.snapshot.workspace();
    let mut nested = nested_roots(ws.root(), ws.settings(), ws.listing());
    let unmarked =
        ws.listing().folders.iter().filter_map(|it| it.strip_suffix("/grimoire/findings"));
    let unmarked = unmarked.filter(|it| !ws.settings().excludes(it)).map(|it| ws.path_of(it));
    let is_audit = is_marked(machine, ws.root()) || machine.is_folder(&ws.findings_folder());
    nested.extend(unmarked.filter(|it| !is_audit && !is_marked(machine, it)));
    let nested = Vec::from_iter(nested.iter().map(|it| walked(it)));
    is_audit.then_some(around).into_iter().chain(nested).collect()
}
