//! Our lines in git's `info/exclude`, which no commit carries. Nothing else in `.git` is ever written.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use findings_commands::loading::repository_of;
use findings_text::paths;

use super::{Computer, git};

/// It stands above each of our lines, so that the user's own are never taken back.
const NOTE: &str = "# Kept out of git by findings; `findings init --shared` takes this back.";

/// Has git ignore `path` in the repository that it lies in. Returns whether that is new.
pub fn add(path: &Path) -> Result<bool> {
    let Some((list, pattern)) = place_of(path) else { return Ok(false) };
    let append = |file: &mut File, old: &str| {
        let is_new = !old.lines().any(|line| line == pattern);
        let gap = if old.is_empty() || old.ends_with('\n') { "" } else { "\n" };
        if is_new {
            file.write_all(format!("{gap}{NOTE}\n{pattern}\n").as_bytes())?;
        }
        Ok(is_new)
    };
    change(&list, append)
}

/// Takes back all that [`add`] did in `folder`.
pub fn remove_under(folder: &Path) -> Result<()> {
    let Some((list, pattern)) = place_of(&folder.join("_")) else { return Ok(()) };
    let ours = format!("{NOTE}\n{}", &pattern[..pattern.len() - 1]);
    let rewrite = |file: &mut File, old: &str| {
        let mut pieces = old.split(&ours);
        let mut new = pieces.next().unwrap_or_default().to_owned();
        new.extend(pieces.filter_map(|piece| Some(piece.split_once('\n')?.1)));
        file.rewind()?;
        file.write_all(new.as_bytes())?;
        file.set_len(new.len() as u64)
    };
    change(&list, rewrite)
}

/// The list of the repository that holds `path`, and the pattern that means `path` there.
fn place_of(path: &Path) -> Option<(PathBuf, String)> {
    let top = repository_of(&Computer, path.parent()?)?;
    let (_, shared) = git::own_and_shared(&top.join(".git"));
    let list = shared.join("info").join("exclude");
    // A `.git` that came in an archive can lead anywhere.
    let is_gits = shared.join("objects").is_dir() && shared.join("HEAD").is_file();
    let is_plain = !list.is_symlink()
        && !shared.join("info").is_symlink()
        && (list.is_file() || !list.exists());
    let escape = |it: char| match it {
        '\\' | '*' | '?' | '[' | ' ' => format!("\\{it}"),
        '\n' | '\r' => "?".to_owned(),
        _ => it.to_string(),
    };
    let pattern = String::from_iter(paths::name_under(top, path)?.chars().map(escape));
    (is_gits && is_plain).then(|| (list, format!("/{pattern}")))
}

/// `edit` gets the file, locked and read to its end, and its text.
fn change<T>(list: &Path, edit: impl FnOnce(&mut File, &str) -> io::Result<T>) -> Result<T> {
    let open = || {
        fs::create_dir_all(list.with_file_name(""))?;
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(list)?;
        let mut old = String::new();
        file.lock()?;
        file.read_to_string(&mut old)?;
        edit(&mut file, &old)
    };
    open().with_context(|| format!("cannot change {}", list.display()))
}
