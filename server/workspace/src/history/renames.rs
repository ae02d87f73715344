//! Finds a file again after it was renamed. It compares contents, as git does, so it also sees a
//! rename that is not yet committed.

use std::sync::Arc;

use findings_text::paths;
use rustc_hash::FxHashSet;

use super::{names_at, repository_of, version_of};
use crate::{SourceFile, Workspace};

/// The most new files that are read to find one that is gone.
const MOST_CANDIDATES: usize = 200;

struct Renamed(Option<Arc<SourceFile>>);

/// The file that has `name` in the version `from`, as it is in the version `to`.
pub(crate) fn counterpart(
    ws: &Workspace,
    name: &str,
    from: Option<&str>,
    to: Option<&str>,
) -> Option<Arc<SourceFile>> {
    version_of(ws, name, to).or_else(|| {
        let key = (name.to_owned(), from.map(str::to_owned), to.map(str::to_owned));
        ws.memo(key, |ws| Renamed(find_renamed(ws, name, from, to))).0.clone()
    })
}

fn find_renamed(
    ws: &Workspace,
    name: &str,
    from: Option<&str>,
    to: Option<&str>,
) -> Option<Arc<SourceFile>> {
    let old = version_of(ws, name, from)?;
    let repository = repository_of(ws, name);
    let extension = name.rsplit('.').next();
    let is_kin = |other: &str| {
        other.rsplit('.').next() == extension && repository_of(ws, other) == repository
    };
    let names = |revision: Option<&str>| match revision {
        Some(revision) => names_at(ws, revision, is_kin),
        None => ws.listing().files.iter().filter(|other| is_kin(other)).cloned().collect(),
    };
    let before: FxHashSet<String> = names(from).into_iter().collect();
    let mut added: Vec<String> =
        names(to).into_iter().filter(|other| !before.contains(other)).collect();
    added.sort_by_cached_key(|other| {
        (
            strsim::levenshtein(paths::file_name(other), paths::file_name(name)),
            strsim::levenshtein(other, name),
        )
    });
    let old_lines = telling_lines(&old);
    let scored =
        added.iter().take(MOST_CANDIDATES).filter_map(|other| version_of(ws, other, to)).map(
            |new| {
                let new_lines = telling_lines(&new);
                let percent = 200 * old_lines.intersection(&new_lines).count()
                    / (old_lines.len() + new_lines.len()).max(1);
                let keeps_its_name = paths::file_name(&new.name) == paths::file_name(name);
                (percent + if keeps_its_name { 30 } else { 0 }, new.clone())
            },
        );
    scored
        .filter(|(percent, _)| *percent >= 50)
        .min_by_key(|(percent, _)| std::cmp::Reverse(*percent))
        .map(|(_, new)| new)
}

/// The lines that unrelated files do not share.
fn telling_lines(file: &SourceFile) -> FxHashSet<&str> {
    let is_boilerplate =
        |line: &str| ["pragma ", "import ", "// SPDX"].iter().any(|start| line.starts_with(start));
    file.text
        .lines()
        .map(str::trim)
        .filter(|line| line.contains(char::is_alphanumeric) && !is_boilerplate(line))
        .collect()
}
