//! From a path as an author wrote it to a file: from the root, then from each project under it,
//! then as a unique suffix. No path leads outside the root.

use findings_code::solidity::is_solidity;
use findings_text::{nearest, paths};

use crate::{HistoryError, Workspace, history};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathMatch {
    /// The name of a file or a folder.
    One(String),
    Several(Vec<String>),
    None,
    OutsideRoot,
    /// The index is loading.
    Unknown,
}

impl PathMatch {
    fn among(mut names: Vec<String>) -> Option<Self> {
        names.sort_unstable();
        names.dedup();
        match names.len() {
            0 | 1 => names.pop().map(Self::One),
            _ => Some(Self::Several(names)),
        }
    }
}

impl Workspace<'_> {
    /// What `path` means in the working copy.
    pub fn find_path(&self, path: &str) -> PathMatch {
        // Several rules ask about each citation at each keystroke, and a miss costs system calls.
        PathMatch::clone(&self.memo(path.to_owned(), |ws| ws.search_path(path)))
    }

    fn search_path(&self, path: &str) -> PathMatch {
        let name = match paths::name_under(self.root(), &self.path_of(path)) {
            Some(name) => name,
            // `/src/A.sol` is often written for `src/A.sol`.
            None => match path
                .strip_prefix('/')
                .map(|rest| self.find_path(rest.trim_start_matches('/')))
            {
                Some(found @ (PathMatch::One(_) | PathMatch::Several(_) | PathMatch::Unknown)) => {
                    return found;
                }
                _ => return PathMatch::OutsideRoot,
            },
        };
        let listing = self.listing();
        if self.is_spelt_so(&name) {
            return PathMatch::One(name);
        }
        if !self.is_indexed() {
            return PathMatch::Unknown;
        }
        let existing_under = |folders: &[String]| {
            let names = folders.iter().map(|folder| paths::join(folder, &name));
            PathMatch::among(names.filter(|name| self.is_spelt_so(name)).collect())
        };
        let in_dependencies = || {
            let listing = is_solidity(&name).then(|| self.dependency_listing())?;
            PathMatch::among(listing.ending_with(&name).map(str::to_owned).collect())
        };
        existing_under(&listing.projects)
            .or_else(|| PathMatch::among(listing.ending_with(&name).map(str::to_owned).collect()))
            .or_else(|| existing_under(&listing.dependencies))
            .or_else(in_dependencies)
            .unwrap_or(PathMatch::None)
    }

    /// Whether something has exactly that name. A disk that ignores case also has `SRC/Vault.sol`, which
    /// would be missing for git, in a link and on the next machine.
    fn is_spelt_so(&self, name: &str) -> bool {
        let listing = self.listing();
        let is_respelt = || {
            let known = listing
                .files
                .iter()
                .chain(&listing.folders)
                .filter(|it| it.eq_ignore_ascii_case(name));
            known.map(|it| it != name).min() == Some(true)
        };
        listing.contains(name) || (self.entry(name).is_some() && !is_respelt())
    }

    /// An absolute path on the author's machine, such as `/home/ann/audit/src/A.sol`, from our root.
    /// The same for one that climbs to the root from the finding's folder, as a link does: `../../src/A.sol`.
    pub(super) fn without_other_root<'p>(&self, path: &'p str) -> &'p str {
        let climbed = path.trim_start_matches("../");
        if climbed.len() < path.len() && climbed.contains('/') && self.listing().contains(climbed) {
            return climbed;
        }
        let is_absolute = path.starts_with(['/', '~']);
        let is_ours =
            |ending: &&str| is_absolute && ending.contains('/') && self.listing().contains(ending);
        paths::endings(path).find(is_ours).unwrap_or(path)
    }

    /// What `path` means at `revision`, given what it means `now`.
    pub(super) fn find_path_at(
        &self,
        revision: &str,
        path: &str,
        now: &PathMatch,
    ) -> Result<PathMatch, HistoryError> {
        let listing = self.listing();
        let repositories: Vec<&str> = match now {
            PathMatch::One(name) => vec![history::repository_of(self, name)],
            PathMatch::OutsideRoot => return Ok(PathMatch::OutsideRoot),
            _ => listing.repositories.iter().map(String::as_str).chain([""]).collect(),
        };
        let mut answer = Err(HistoryError::NoRepository);
        for repository in repositories {
            match history::tree(self, repository, revision) {
                Ok(tree) => {
                    let current = if let PathMatch::One(name) = now { name.as_str() } else { path };
                    let exact =
                        [paths::under(repository, current), Some(path)].into_iter().flatten();
                    let mut exact = exact.filter(|name| tree.files.contains_key(*name));
                    let names = match exact.next() {
                        Some(name) => vec![name],
                        None => tree
                            .files
                            .keys()
                            .map(String::as_str)
                            .filter(|name| paths::ends_with(name, path))
                            .collect(),
                    };
                    match PathMatch::among(
                        names.into_iter().map(|name| paths::join(repository, name)).collect(),
                    ) {
                        Some(found) => return Ok(found),
                        None => answer = Ok(PathMatch::None),
                    }
                }
                Err(why) if answer == Err(HistoryError::NoRepository) => answer = Err(why),
                Err(_) => {}
            }
        }
        answer
    }

    /// The file that a `path` which does not exist is most likely a slip for.
    pub fn nearest_path(&self, path: &str) -> Option<String> {
        let listing = self.listing();
        let (stem, extension) = split_extension(paths::file_name(path));
        let stems = listing
            .file_names()
            .map(split_extension)
            .filter(|name| name.1 == extension || name.0 == stem);
        let stem = nearest(stem, stems.map(|name| name.0))?;
        let namesakes = listing.file_names().filter(|name| split_extension(name).0 == stem);
        let candidates = namesakes.flat_map(|file_name| listing.ending_with(file_name));
        // A mock is no likely meaning of a name that is no mock's.
        let is_for_testing = |name: &str| self.role_of(name).is_for_testing();
        let candidates = candidates.filter(|name| {
            !is_for_testing(name)
                || is_for_testing(path)
                || paths::file_name(name) == paths::file_name(path)
        });
        let rank = |name: &&str| {
            (
                split_extension(name).1 != extension,
                strsim::osa_distance(name, path),
                name.to_string(),
            )
        };
        candidates.min_by_key(rank).map(str::to_owned)
    }
}

fn split_extension(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}
