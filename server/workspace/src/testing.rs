//! A workspace written as text, for tests and for the examples on the rules' pages.
//!
//! ```text
//! --- src/Vault.sol             starts a file
//! --- src/Vault.sol @abc1234    the file as it was at that commit
//! See Vault.sol#L9-L3$0.        `$0` is the cursor; a second one ends a selection
//!               ^^^^^ message   marks the line above
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use findings_syntax::Finding;
use findings_text::{Span, Text, paths};
use jiff::civil::{Date, date};

use crate::settings::{self, Layers};
use crate::{
    EntryKind, FindingFile, HistoryError, Host, ReadError, Remote, Settings, Snapshot, Tree,
    Workspace,
};

const ROOT: &str = if cfg!(windows) { r"C:\audit" } else { "/audit" };
/// The date in every fixture.
pub const TODAY: Date = date(2026, 6, 15);

pub struct Fixture {
    /// Indexed, with all its findings parsed.
    pub snapshot: Snapshot,
    pub marks: Vec<MarkedSpan>,
    /// The file and the span of the `$0`.
    pub cursor: Option<(PathBuf, Span)>,
    today: Arc<OnceLock<Date>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MarkedSpan {
    pub name: String,
    pub span: Span,
    pub note: String,
}

impl Fixture {
    pub fn new(files: &str) -> Self {
        Self::with_newline(files, "\n")
    }

    /// # Panics
    /// If the fixture's `findings.toml` is broken.
    pub fn with_newline(files: &str, newline: &str) -> Self {
        let mut host = MemoryHost::default();
        let (mut marks, mut cursor) = (Vec::new(), None::<(PathBuf, Span)>);
        let (mut key, mut last_line) = ((String::new(), String::new()), 0);
        for line in files.lines() {
            if let Some(header) =
                line.strip_prefix("--- ").filter(|header| !header.starts_with("a/"))
            {
                let (name, commit) = header.split_once(" @").unwrap_or((header, ""));
                key = (commit.to_owned(), name.to_owned());
                host.files.insert(key.clone(), String::new());
            } else if let Some(text) = host.files.get_mut(&key) {
                if let Some((span, note)) = mark(line, &text[last_line.min(text.len())..]) {
                    marks.push(MarkedSpan {
                        name: key.1.clone(),
                        span: span.shifted(last_line.cast_signed()),
                        note,
                    });
                    continue;
                }
                last_line = text.len();
                for (at, part) in line.split("$0").enumerate() {
                    if at > 0 {
                        let start = cursor.as_ref().map_or(text.len(), |(_, span)| span.start);
                        cursor = Some((Path::new(ROOT).join(&key.1), Span::new(start, text.len())));
                    }
                    text.push_str(part);
                }
                text.push_str(newline);
            }
        }
        Self { today: host.today.clone(), snapshot: host.into_snapshot(), marks, cursor }
    }

    pub fn workspace(&self) -> Workspace<'_> {
        self.snapshot.workspace()
    }

    /// Moves the date on, once.
    pub fn set_today(&self, date: Date) {
        self.today.get_or_init(|| date);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        Path::new(ROOT).join(name)
    }

    /// The first finding, by path.
    ///
    /// # Panics
    /// If there is none.
    pub fn finding(&self) -> (&FindingFile, &Finding) {
        self.workspace().findings().next().expect("the fixture has no finding")
    }
}

/// The span in `above` that the carets of `line` point at, and the words after them.
fn mark(line: &str, above: &str) -> Option<(Span, String)> {
    let carets = line.trim_start_matches(' ');
    let note = carets.strip_prefix('^')?.trim_start_matches('^');
    let offset = |column: usize| above.char_indices().nth(column).map_or(above.len(), |(at, _)| at);
    Some((
        Span::new(offset(line.len() - carets.len()), offset(line.len() - note.len())),
        note.trim().to_owned(),
    ))
}

/// Texts by commit (empty for the working copy) and name.
#[derive(Default)]
struct MemoryHost {
    files: BTreeMap<(String, String), String>,
    /// The date, once a test has moved it on from [`TODAY`].
    today: Arc<OnceLock<Date>>,
}

impl MemoryHost {
    fn into_snapshot(self) -> Snapshot {
        let root = Path::new(ROOT);
        let file = self.read(&root.join(settings::FILE_NAME)).ok();
        let (settings, problems) =
            Settings::load(Layers { file: file.as_deref(), ..Layers::default() });
        assert!(!problems.iter().any(|problem| problem.is_fatal), "{problems:?}");
        let markdown: Vec<_> = self
            .at("")
            .filter(|(name, _)| paths::is_markdown(name))
            .map(|(name, text)| (root.join(name), Text::new(text)))
            .collect();
        let mut snapshot = Snapshot::new(root, Arc::new(self), settings);
        snapshot.set_listing(snapshot.walk());
        for (path, text) in markdown {
            snapshot.set_document(&path, snapshot.admit(&path, Ok(text), false));
        }
        snapshot
    }

    fn at<'a>(&'a self, commit: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.files
            .iter()
            .filter(move |(key, _)| key.0 == commit)
            .map(|(key, text)| (key.1.as_str(), text.as_str()))
    }
}

fn name_of(path: &Path) -> String {
    paths::name_under(Path::new(ROOT), path).unwrap_or_default()
}

fn blob_id(text: &str) -> String {
    format!("{:x}", rustc_hash::FxBuildHasher.hash_one(text))
}

impl Host for MemoryHost {
    fn read(&self, path: &Path) -> Result<Text, ReadError> {
        let is_folder = self.list(path).is_ok_and(|entries| !entries.is_empty());
        let absent = if is_folder { ReadError::NotAFile } else { ReadError::NotFound };
        self.files
            .get(&(String::new(), name_of(path)))
            .map(|it| Text::new(it.as_str()))
            .ok_or(absent)
    }

    fn entry(&self, path: &Path) -> Option<EntryKind> {
        match self.read(path) {
            Ok(_) => Some(EntryKind::File),
            Err(why) => (why == ReadError::NotAFile).then_some(EntryKind::Folder),
        }
    }

    fn list(&self, folder: &Path) -> Result<Vec<(String, EntryKind)>, ReadError> {
        let folder = name_of(folder);
        let entries =
            self.at("").filter_map(|(name, _)| paths::under(&folder, name)).map(|rest| match rest
                .split_once('/')
            {
                Some((first, _)) => (first.to_owned(), EntryKind::Folder),
                None => (rest.to_owned(), EntryKind::File),
            });
        Ok(entries.collect::<BTreeSet<_>>().into_iter().collect())
    }

    fn remotes(&self, _: &Path) -> Vec<Remote> {
        Vec::new()
    }

    fn is_unpushed(&self, _: &Path, _: &str) -> bool {
        false
    }

    fn tree(&self, folder: &Path, revision: &str) -> Result<Tree, HistoryError> {
        let folder = name_of(folder);
        let files = self.at(revision).filter_map(|(name, text)| {
            Some((paths::under(&folder, name)?.to_owned(), blob_id(text)))
        });
        match files.collect::<BTreeMap<_, _>>() {
            _ if self.files.keys().all(|key| key.0.is_empty()) => Err(HistoryError::NoRepository),
            files if files.is_empty() => Err(HistoryError::UnknownCommit(revision.to_owned())),
            files => Ok(Tree { commit: revision.to_owned(), files, ..Tree::default() }),
        }
    }

    /// Its commits have no order.
    fn log(
        &self,
        _: &Path,
        _: &str,
        _: &str,
        _: &[String],
    ) -> Result<Vec<crate::Commit>, HistoryError> {
        Ok(Vec::new())
    }

    fn blob(&self, _: &Path, id: &str) -> Result<Text, HistoryError> {
        let text = self.files.values().find(|text| blob_id(text) == id);
        text.map(|it| Text::new(it.as_str()))
            .ok_or_else(|| HistoryError::Failed(format!("no blob {id}")))
    }

    fn last_change(&self, _: &Path, to: &str, _: &[String]) -> Option<String> {
        Some(to.to_owned())
    }

    fn today(&self) -> Date {
        self.today.get().copied().unwrap_or(TODAY)
    }

    fn private_name(&self) -> Option<String> {
        Some("mine".to_owned())
    }
}
