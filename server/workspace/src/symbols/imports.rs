//! Follows imports into the dependencies, of which only what is imported is ever read.
//!
//! Remappings are not read: they may come from a script, which is never run. An import is matched
//! by its longest ending instead.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::words::{Words, split_words};
use crate::{Listing, Workspace, paths};

/// The files of the dependencies that the code imports, directly or not.
pub(crate) struct Imported {
    pub files: Vec<Arc<Words>>,
    /// Whether every import was found, so that what these files lack does not exist.
    pub is_complete: bool,
}

struct Import(Option<String>);

impl Workspace<'_> {
    /// The name of the file that `import "path"` means in the file named `from`.
    pub fn imported(&self, from: &str, path: &str) -> Option<String> {
        let folder = paths::parent(from);
        self.memo((folder.to_owned(), path.to_owned()), |ws| Import(ws.find_import(folder, path)))
            .0
            .clone()
    }

    pub(crate) fn imported_dependencies(&self) -> Arc<Imported> {
        let follow = |ws: &Workspace| {
            let mut imported = Imported { files: Vec::new(), is_complete: true };
            let mut pending: Vec<_> =
                ws.sources().iter().filter_map(|file| ws.words(&file.name, None)).collect();
            let mut seen: FxHashSet<String> =
                pending.iter().map(|words| words.file.name.clone()).collect();
            while let Some(importer) = pending.pop() {
                for path in &importer.imports {
                    let found = ws.imported(&importer.file.name, path);
                    imported.is_complete &= found.is_some();
                    if let Some(words) = found
                        .filter(|name| seen.insert(name.clone()))
                        .and_then(|name| ws.words(&name, None))
                    {
                        imported.files.push(words.clone());
                        pending.push(words);
                    }
                }
            }
            imported
        };
        self.memo((), |ws| ws.over_all_sources(follow))
    }

    fn find_import(&self, folder: &str, path: &str) -> Option<String> {
        let listing = self.listing();
        let existing = |base: &str| {
            let name = paths::name_under(self.root(), &self.path_of(&paths::join(base, path)))?;
            (listing.contains(&name) || self.entry(&name).is_some()).then_some(name)
        };
        if path.starts_with('.') {
            return existing(folder);
        }
        let above = std::iter::successors(Some(folder), |folder| {
            (!folder.is_empty()).then(|| paths::parent(folder))
        });
        let mut bases =
            above.flat_map(|folder| [folder.to_owned(), paths::join(folder, "node_modules")]);
        bases.find_map(|base| existing(&base)).or_else(|| {
            let dependencies = self.dependency_listing();
            let mut endings =
                std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1));
            endings.find_map(|ending| likeliest([listing, &dependencies], ending, folder, path))
        })
    }
}

/// Among the files that end with `ending`, the one most like `path`, then the one nearest `folder`.
fn likeliest(listings: [&Listing; 2], ending: &str, folder: &str, path: &str) -> Option<String> {
    let rank = |name: &&str| {
        let shared_words = split_words(path).filter(|word| name.contains(word)).count();
        let shared_folders =
            name.split('/').zip(folder.split('/')).take_while(|(a, b)| a == b).count();
        (shared_words, shared_folders, std::cmp::Reverse(name.len()))
    };
    listings
        .into_iter()
        .flat_map(|listing| listing.ending_with(ending))
        .max_by_key(rank)
        .map(str::to_owned)
}
