//! Reads the scope that came with the code: `scope.txt`, `out_of_scope.txt` or a contest's README.

use findings_code::{has_outline, is_source};
use findings_text::{Text, paths};
use globset::GlobBuilder;
use rustc_hash::FxHashSet;

use super::readme::Readme;
use crate::Workspace;

const LISTS: [&str; 5] = ["out_of_scope.txt", "scope.txt", "README.md", "Readme.md", "readme.md"];

pub(crate) fn is_scope_list(name: &str) -> bool {
    LISTS.contains(&paths::file_name(name))
}

pub(super) struct ScopeList {
    pub name: String,
    /// The folder whose files it speaks of.
    folder: String,
    included: FxHashSet<String>,
    excluded: FxHashSet<String>,
    /// The files that it names one by one.
    named: FxHashSet<String>,
    /// Only a part of it was understood, so it excludes nothing.
    is_partial: bool,
}

/// A path, a folder or a glob, and whether it is in scope.
pub(super) type ScopeLine = (String, bool);

impl ScopeList {
    /// The lists of the root and of each project, the one that decides first.
    pub fn all(ws: &Workspace) -> Vec<Self> {
        let folders = || {
            std::iter::once("").chain(
                ws.listing()
                    .projects
                    .iter()
                    .map(String::as_str)
                    .filter(|folder| !folder.is_empty()),
            )
        };
        let mut lists = Vec::new();
        for file_name in LISTS {
            for folder in folders() {
                let name = paths::join(folder, file_name);
                let Some(file) =
                    ws.listing().contains(&name).then(|| ws.file(&name).ok()).flatten()
                else {
                    continue;
                };
                let (entries, is_partial) = if paths::is_markdown(file_name) {
                    let holds_code =
                        |entry: &str| files_of(ws, folder, entry).iter().any(has_outline);
                    let Readme { entries, is_partial, .. } = Readme::read(&file.text, &holds_code);
                    (entries, is_partial)
                } else {
                    (text_entries(&file.text, file_name == "scope.txt"), false)
                };
                let files = |wanted: bool| {
                    entries
                        .iter()
                        .filter(|entry| entry.1 == wanted)
                        .flat_map(|entry| files_of(ws, folder, &entry.0))
                        .collect()
                };
                lists.push(Self {
                    name,
                    folder: folder.to_owned(),
                    named: entries
                        .iter()
                        .filter(|it| is_source(&it.0))
                        .flat_map(|it| files_of(ws, folder, &it.0))
                        .collect(),
                    included: files(true),
                    excluded: files(false),
                    is_partial,
                });
            }
        }
        lists
    }

    /// What it says of the file of that name, if anything. A list of no file here says nothing.
    pub fn has(&self, name: &str) -> Option<bool> {
        // A folder in a README does not take in the scripts that lie in it.
        paths::under(&self.folder, name).filter(|_| {
            has_outline(name) || self.named.contains(name) || !paths::is_markdown(&self.name)
        })?;
        let is_in = if self.excluded.contains(name) {
            Some(false)
        } else {
            (!self.included.is_empty()).then(|| self.included.contains(name))
        };
        is_in.filter(|is_in| *is_in || !self.is_partial)
    }
}

fn text_entries(text: &Text, is_in: bool) -> Vec<ScopeLine> {
    let lines = text
        .lines_in(text.span())
        .map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'))
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let entry = |line: &str| {
        let (path, is_in) = line.strip_prefix('!').map_or((line, is_in), |rest| (rest, false));
        let path = super::readme::file_at_start(path).unwrap_or(path);
        (path.trim_start_matches("- ").replace('\\', "/"), is_in)
    };
    lines.map(entry).collect()
}

/// The files under `folder` that `entry` means: from there if it fits, else by their endings.
fn files_of(ws: &Workspace, folder: &str, entry: &str) -> Vec<String> {
    let entry = entry.trim_start_matches("./").trim_matches('/');
    let (listing, full) = (ws.listing(), paths::join(folder, entry));
    if listing.contains(&full) {
        return vec![full];
    }
    let is_under = |name: &&str| paths::under(folder, name).is_some();
    if is_source(entry) && !entry.contains('*') {
        // A list may also start above the root.
        let mut endings = paths::endings(entry);
        let files = |ending| {
            Some(
                listing.ending_with(ending).filter(is_under).map(str::to_owned).collect::<Vec<_>>(),
            )
            .filter(|files| !files.is_empty())
        };
        return endings.find_map(files).unwrap_or_default();
    }
    let glob = GlobBuilder::new(&format!("**/{{{entry},{entry}/**}}"))
        .literal_separator(true)
        .build()
        .map(|glob| glob.compile_matcher());
    let is_match = |name: &&str| {
        glob.as_ref()
            .is_ok_and(|glob| paths::under(folder, name).is_some_and(|rest| glob.is_match(rest)))
    };
    listing.files.iter().map(String::as_str).filter(is_match).map(str::to_owned).collect()
}
