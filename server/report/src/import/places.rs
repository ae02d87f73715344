//! From the paths and positions in another tool's file to citations.

use std::path::Path;

use findings_text::{Lines, Span, paths};
use findings_workspace::{PathMatch, Workspace, history};

use crate::record::{CitedPlace, Record};

pub(super) struct Places<'a> {
    pub ws: &'a Workspace<'a>,
    /// The folder that the tool most likely ran in.
    base: String,
}

impl<'a> Places<'a> {
    pub fn beside(ws: &'a Workspace<'a>, source: &Path) -> Self {
        let name = paths::name_under(ws.root(), source).unwrap_or_default();
        let folder = paths::parent(&name);
        let base =
            if paths::file_name(folder) == ".vscode" { paths::parent(folder) } else { folder };
        Self { ws, base: base.to_owned() }
    }

    /// The name from the root; `path` itself if no one file has it.
    pub fn name(&self, path: &str) -> String {
        let path = path.replace('\\', "/");
        let beside = self.ws.name_of(&self.ws.path_of(&paths::join(&self.base, &path)));
        match self.ws.find_path(&path) {
            _ if self.ws.entry(&beside).is_some() => beside,
            PathMatch::One(name) => name,
            _ => self.local_name(&path).unwrap_or(path),
        }
    }

    /// For an absolute path such as `/home/ci/build/src/A.sol`, its longest ending that is a path from
    /// the root or from one of its projects.
    fn local_name(&self, path: &str) -> Option<String> {
        if !path.starts_with('/') && path.get(1..3) != Some(":/") {
            return None;
        }
        let projects = self.ws.listing().projects.iter().map(String::as_str);
        let starts: Vec<&str> = [self.base.as_str(), ""].into_iter().chain(projects).collect();
        let mut names = paths::endings(path)
            .skip(1)
            .flat_map(|ending| starts.iter().map(move |start| paths::join(start, ending)));
        names.find(|name| self.ws.entry(name).is_some())
    }

    /// The lines that hold those bytes, if the file is here and is long enough.
    pub fn lines_of_bytes(&self, name: &str, offset: usize, length: usize) -> Option<Lines> {
        let text = &self.ws.file(name).ok()?.text;
        let end = offset.checked_add(length).filter(|end| *end <= text.len())?;
        Some(text.lines_of(Span::new(offset, end)))
    }

    /// A scanner reads the working copy, but a citation means the pinned commit.
    pub fn scanned(&self, record: &mut Record, name: &str, lines: Option<Lines>) -> CitedPlace {
        let now = CitedPlace::new(name, lines);
        let (Some(pin), Ok(file)) = (&self.ws.settings().commit, self.ws.file(name)) else {
            return now;
        };
        let pinned = history::pinned(self.ws, &file, lines, Some(pin));
        if pinned.is_none() {
            record.notes.push(format!(
                "cites {}, which is not in the pinned commit; check its lines",
                now.text
            ));
        }
        pinned.map_or(now, |located| CitedPlace::new(&located.file.name, located.lines))
    }
}
