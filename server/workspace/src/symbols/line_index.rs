//! Finds the files that hold a line of code, without searching them all.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::sync::Arc;

use findings_code::Language;
use findings_text::Lines;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::code::{Code, TokenId, token_id};
use crate::{SourceFile, Workspace, history};

/// A line that more files than this share says nothing of where code is from.
const MOST_SHARERS: usize = 24;
const MOST_FILES: usize = 3;

struct FileKeys(Vec<u32>);

struct LineIndex {
    files: Arc<Vec<Arc<SourceFile>>>,
    /// A key and the place of a file in `files`, sorted.
    keys: Vec<(u32, u32)>,
}

impl Workspace<'_> {
    /// The names of the few files that hold most of `lines`, the best first.
    pub fn files_with<'l>(
        &self,
        language: &'static dyn Language,
        lines: impl Iterator<Item = &'l [TokenId]>,
        revision: Option<&str>,
    ) -> Vec<String> {
        let index = self.memo((language.name(), revision.map(str::to_owned)), |ws| {
            history::over_version(ws, revision, |ws| ws.index_lines(language, revision))
        });
        let mut votes: FxHashMap<u32, usize> = FxHashMap::default();
        for line in lines {
            for key in keys(language, line) {
                let from = &index.keys[index.keys.partition_point(|entry| entry.0 < key)..];
                let sharers = &from[..from.partition_point(|entry| entry.0 == key)];
                for (_, file) in sharers.iter().filter(|_| sharers.len() <= MOST_SHARERS) {
                    *votes.entry(*file).or_default() += line.len();
                }
            }
        }
        let mut ranked: Vec<_> =
            votes.into_iter().map(|(file, votes)| (Reverse(votes), file)).collect();
        ranked.sort_unstable();
        ranked
            .iter()
            .take(MOST_FILES)
            .map(|(_, file)| index.files[*file as usize].name.clone())
            .collect()
    }

    fn index_lines(&self, language: &'static dyn Language, revision: Option<&str>) -> LineIndex {
        let files = self.sources_in(language, revision);
        let mut keys = Vec::new();
        for (place, file) in (0..).zip(files.iter()) {
            let scan = |ws: &Workspace| {
                FileKeys(
                    history::version_of(ws, &file.name, revision)
                        .map(file_keys)
                        .unwrap_or_default(),
                )
            };
            let own = self.memo((file.name.clone(), revision.map(str::to_owned)), scan);
            keys.extend(own.0.iter().map(|key| (*key, place)));
        }
        keys.sort_unstable();
        LineIndex { files, keys }
    }
}

fn file_keys(file: Arc<SourceFile>) -> Vec<u32> {
    let code = Code::new(file);
    let lines = (1..=code.file.text.line_count()).map(|line| code.ids_on(Lines::one(line)));
    let mut all: Vec<u32> =
        lines.flat_map(|line| keys(code.file.language_or_default(), line)).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// The whole line and, since signatures are often wrapped anew, the name of a function it starts.
fn keys(language: &dyn Language, line: &[TokenId]) -> impl Iterator<Item = u32> + use<> {
    let whole = Some(line).filter(|line| line.len() > 2);
    let name = line
        .get(..2)
        .filter(|head| head[0] == token_id(language, language.basics().function_keyword));
    [whole, name].map(|ids| ids.map(|ids| FxBuildHasher.hash_one(ids) as u32)).into_iter().flatten()
}
