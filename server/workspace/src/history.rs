//! The code as it was at a commit, and the way from there to the working copy.

use std::sync::Arc;

use findings_syntax::{Finding, Lines, Text};

use crate::reads::Key;
use crate::{HistoryError, LineMap, Located, Pin, SourceFile, Tree, Workspace, paths};

/// A place in the working copy.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: Arc<SourceFile>,
    pub lines: Option<Lines>,
}

struct Remotes(Vec<String>);

impl Workspace<'_> {
    /// The commit that the lines of `finding` mean, unless a link names its own.
    pub fn pin_of(&self, finding: &Finding) -> Option<String> {
        finding.field_text("commit").or(self.settings().commit.as_deref()).map(str::to_owned)
    }

    /// The files under `repository`, a folder's name, at `revision`.
    pub fn tree(&self, repository: &str, revision: &str) -> Result<Arc<Tree>, HistoryError> {
        let read = |ws: &Workspace| {
            ws.note(Key::History);
            ws.snapshot.host.tree(&ws.path_of(repository), revision).map(Arc::new)
        };
        (*self.memo((repository.to_owned(), revision.to_owned()), read)).clone()
    }

    /// The file of that name at `revision`; `None` if the commit has no such file.
    pub fn file_at(
        &self,
        revision: &str,
        name: &str,
    ) -> Result<Option<Arc<SourceFile>>, HistoryError> {
        let repository = self.listing().repository_of(name);
        let tree = self.tree(repository, revision)?;
        let Some(blob) = paths::under(repository, name).and_then(|rest| tree.files.get(rest))
        else {
            return Ok(None);
        };
        let read = |ws: &Workspace| -> Result<_, HistoryError> {
            let text = Text::new(ws.snapshot.host.blob(&ws.path_of(repository), blob)?);
            Ok(Some(Arc::new(SourceFile::new(ws.path_of(name), name.to_owned(), text))))
        };
        (*self.memo((name.to_owned(), blob.clone()), read)).clone()
    }

    /// Where the cited code is in the working copy; `None` if its file is gone.
    pub fn place_now(&self, located: &Located) -> Option<Place> {
        let Pin::Read { commit } = &located.pin else {
            return Some(Place { file: located.file.clone(), lines: located.lines });
        };
        let name = &located.file.name;
        let file = self.file(name).ok()?;
        let map = self.memo((commit.clone(), name.clone()), |ws| {
            let now = ws.file(name).map(|file| file.text.clone()).unwrap_or_default();
            LineMap::new(&located.file.text, &now)
        });
        Some(Place { file, lines: located.lines.map(|lines| map.follow(lines)) })
    }

    /// The `host/owner/name` of each remote of `repository`, a folder's name.
    pub fn remotes(&self, repository: &str) -> Vec<String> {
        let read = |ws: &Workspace| {
            ws.note(Key::History);
            let urls = ws.snapshot.host.remotes(&ws.path_of(repository));
            Remotes(
                ws.settings()
                    .repository
                    .iter()
                    .chain(&urls)
                    .filter_map(|url| remote_name(url))
                    .collect(),
            )
        };
        self.memo(repository.to_owned(), read).0.clone()
    }
}

/// `github.com/owner/name` from an HTTPS or SSH URL. Credentials are dropped.
fn remote_name(url: &str) -> Option<String> {
    let address = url.split_once("://").map_or(url, |(_, rest)| rest);
    let address = address.rsplit_once('@').map_or(address, |(_, rest)| rest);
    let (host, path) = address
        .split_once([':', '/'])
        .filter(|(host, _)| host.contains('.') && !host.starts_with('.'))?;
    let path = path.trim_end_matches('/');
    Some(format!("{host}/{}", path.strip_suffix(".git").unwrap_or(path)))
}
