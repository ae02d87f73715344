//! Path arithmetic that never touches the disk.
//!
//! A *name* is a path from the root with forward slashes, as citations and JSON show it. A *path*
//! is absolute.

use std::path::{Component, Path, PathBuf};

/// `path` without its `.` and `..` components.
pub fn normalize(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(result.pop()),
            other => result.push(other),
        }
    }
    result
}

/// The name of `path`, if it lies under `root`.
pub fn name_under(root: &Path, path: &Path) -> Option<String> {
    let parts = path.strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy());
    Some(parts.collect::<Vec<_>>().join("/"))
}

/// `rest` under the folder `folder`, which is empty for the root.
pub fn join(folder: &str, rest: &str) -> String {
    if folder.is_empty() { rest.to_owned() } else { format!("{folder}/{rest}") }
}

/// What follows `folder` in `name`, if `name` lies under it.
pub fn under<'a>(folder: &str, name: &'a str) -> Option<&'a str> {
    if folder.is_empty() { Some(name) } else { name.strip_prefix(folder)?.strip_prefix('/') }
}

pub fn file_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// The folder that holds `name`; empty for the root.
pub fn parent(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Whether `name` ends with the whole components of `suffix`.
pub fn ends_with(name: &str, suffix: &str) -> bool {
    name.strip_suffix(suffix).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

pub fn is_markdown(path: impl AsRef<Path>) -> bool {
    let extension = path.as_ref().extension();
    extension.is_some_and(|found| {
        found.eq_ignore_ascii_case("md") || found.eq_ignore_ascii_case("markdown")
    })
}

pub fn is_solidity(path: impl AsRef<Path>) -> bool {
    path.as_ref().extension().is_some_and(|extension| extension == "sol")
}
