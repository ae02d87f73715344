//! Path arithmetic that never touches the disk.
//!
//! A *name* is a path from the root with forward slashes, as citations and JSON show it. A *path*
//! is absolute.

use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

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

/// Whether `name` is `folder`, or lies under it.
pub fn is_within(folder: &str, name: &str) -> bool {
    folder == name || under(folder, name).is_some()
}

/// Whether a folder on the way to `name` is called one of `called`.
pub fn passes_through(name: &str, called: &[&str]) -> bool {
    parent(name).split('/').any(|folder| called.contains(&folder))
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

/// Whether `a` and `b` may name one file: one author gives the path from the root, another only its end.
pub fn may_be_same(a: &str, b: &str) -> bool {
    ends_with(a, b) || ends_with(b, a)
}

pub fn is_markdown(path: impl AsRef<Path>) -> bool {
    let extension = path.as_ref().extension();
    extension.is_some_and(|found| {
        found.eq_ignore_ascii_case("md") || found.eq_ignore_ascii_case("markdown")
    })
}

/// `name` as the path of a URL.
pub fn url_encoded(name: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'-')
        .remove(b'.')
        .remove(b'_')
        .remove(b'~')
        .remove(b'@');
    utf8_percent_encode(name, ESCAPED).to_string()
}

/// The folders that hold `name`, from the innermost to the root.
pub fn folders_above(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(name)), |folder| (!folder.is_empty()).then(|| parent(folder)))
}

/// `a/b/c`, then `b/c`, then `c`.
pub fn endings(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |rest| Some(rest.split_once('/')?.1))
}

/// The files and folders on the way to `name` whose own names start with a dot, innermost first. The
/// stores that package managers link into, such as `node_modules/.pnpm`, do not count.
pub fn hidden_parts(name: &str) -> impl Iterator<Item = &str> {
    let is_hidden =
        |it: &&str| file_name(it).starts_with('.') && !ends_with(parent(it), "node_modules");
    std::iter::once(name).chain(folders_above(name)).filter(is_hidden)
}

/// Whether the file or folder `name` is hidden, or lies in a folder that is. Secrets are kept there.
pub fn is_hidden(name: &str) -> bool {
    hidden_parts(name).next().is_some()
}

/// The way from `folder` to `name`, both from the root: `../src/Vault.sol`.
pub fn relative(folder: &str, name: &str) -> String {
    match under(folder, name) {
        Some(rest) => rest.to_owned(),
        None => format!("../{}", relative(parent(folder), name)),
    }
}
