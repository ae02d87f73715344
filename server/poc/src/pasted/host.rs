//! Finds the test file that a pasted PoC belongs in. It goes by what the finding says, and never guesses.

use std::sync::Arc;

use findings_code::FileRole;
use findings_syntax::{Finding, key, slug};
use findings_text::{Span, paths};
use findings_workspace::{SourceFile, Workspace, history};
use rustc_hash::FxHashSet;

use super::{Pasted, Unplaced};
use crate::{Framework, Project, cited_files, identifiers};

/// The value of `poc_into` for a PoC that needs none of the project's tests.
pub const NEW_FILE: &str = "new";

const SCRIPT_ENDINGS: [&str; 6] = [".js", ".ts", ".cjs", ".mjs", ".cts", ".mts"];

pub(super) struct Search<'a> {
    pub ws: &'a Workspace<'a>,
    pub finding: &'a Finding,
    pub pasted: &'a Pasted,
    pub revision: Option<&'a str>,
}

/// The project's test files that `pasted` could go into. Those that have most of its names come first.
pub fn candidates(ws: &Workspace, pasted: &Pasted) -> Vec<String> {
    let used: FxHashSet<&str> = identifiers(&pasted.block.code).collect();
    let mut files = test_files(ws, pasted);
    files.sort_by_cached_key(|file| {
        let own: FxHashSet<&str> = identifiers(&file.text).collect();
        used.difference(&own).count()
    });
    files.iter().map(|file| file.name.clone()).collect()
}

fn test_files(ws: &Workspace, pasted: &Pasted) -> Vec<Arc<SourceFile>> {
    let names = ws.listing().files.iter().filter(|name| may_be_test(name, pasted));
    let signs: &[&str] = if pasted.extension == "sol" {
        &["function test", "function setUp"]
    } else {
        &["describe("]
    };
    names
        .filter_map(|name| ws.file(name).ok())
        .filter(|file| signs.iter().any(|it| file.text.contains(it)))
        .collect()
}

fn may_be_test(name: &str, pasted: &Pasted) -> bool {
    has_its_ending(name, pasted) && FileRole::of(name).is_for_testing() && !paths::is_hidden(name)
}

fn has_its_ending(name: &str, pasted: &Pasted) -> bool {
    match pasted.extension {
        "sol" => name.ends_with(".sol"),
        _ => SCRIPT_ENDINGS.iter().any(|ending| name.ends_with(ending)),
    }
}

impl Search<'_> {
    /// The file to add the PoC to; `None` if it gets one of its own.
    pub fn host(&self) -> Result<Option<Arc<SourceFile>>, Unplaced> {
        let files = test_files(self.ws, self.pasted);
        let file = match self.finding.field_text(key::POC_INTO) {
            Some(NEW_FILE) => return Ok(None),
            Some(name) => self
                .ws
                .file(name)
                .ok()
                .filter(|_| has_its_ending(name, self.pasted) && !paths::is_hidden(name))
                .ok_or(Unplaced::Absent(name.to_owned()))?,
            None if files.is_empty() => return Ok(None),
            None => self
                .words()
                .find_map(|word| only_one_named(word, &files))
                .ok_or(Unplaced::Unsaid)?,
        };
        Ok(Some(history::version_of(self.ws, &file.name, self.revision).unwrap_or(file)))
    }

    /// The words that may name a file or a contract, the nearest first: those above the PoC's code, and
    /// then those below.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let (finding, block) = (self.finding, self.pasted.span);
        let is_header =
            |line: &&str| ["//", "+++", "diff "].iter().any(|it| line.trim_start().starts_with(it));
        let head = finding.text.lines_in(block).skip(1).take(4).filter(is_header);
        let prose = |span: Span| {
            Vec::from_iter(
                finding
                    .blocks_in(span)
                    .iter()
                    .filter(|it| finding.fence_at(it.span.start).is_none()),
            )
        };
        let above = prose(Span::new(finding.span.start, block.start)).into_iter().rev();
        let below = prose(Span::new(block.end, finding.span.end));
        let texts = head.chain(above.chain(below).map(|it| finding.slice(it.span)));
        let words = texts
            .flat_map(|text| text.split(|it: char| !it.is_alphanumeric() && !"._-/".contains(it)));
        words.map(|word| word.trim_end_matches('.')).filter(|word| word.len() > 3)
    }

    /// The folder for a file of its own, whose `imports` must resolve from there: the one that the finding
    /// names, else the project's test folder or one under it.
    pub fn folder(&self, imports: &[&str]) -> String {
        let cited = cited_files(self.ws, self.finding);
        let project = Project::find(self.ws, &Framework::ALL, cited.iter().map(String::as_str));
        let (base, tests) = project.map_or((String::new(), "test".to_owned()), |it| {
            (it.folder().to_owned(), it.test_folder(self.ws))
        });
        let named =
            self.words().filter(|word| may_be_test(word, self.pasted) && !word.contains(".."));
        let named = named.flat_map(|word| {
            [word.to_owned(), paths::join(&base, word.trim_start_matches(['.', '/']))]
        });
        let named = named
            .map(|name| paths::parent(&name).to_owned())
            .filter(|it| paths::under(&tests, &paths::join(it, "_")).is_some());
        let below = self
            .ws
            .listing()
            .folders
            .iter()
            .filter(|it| paths::under(&tests, it).is_some())
            .cloned();
        let deeper = [paths::join(&tests, "poc"), paths::join(&tests, "poc/poc")];
        let resolves = |folder: &String| {
            imports.iter().filter(|path| path.starts_with('.')).all(|path| {
                let name = self.ws.name_of(&paths::normalize(&self.ws.path_of(folder).join(path)));
                [""].iter()
                    .chain(&SCRIPT_ENDINGS)
                    .any(|ending| self.ws.entry(&format!("{name}{ending}")).is_some())
            })
        };
        named
            .chain([tests.clone()])
            .chain(below)
            .chain(deeper)
            .find(resolves)
            .unwrap_or(tests.clone())
    }

    /// A name in `folder` that no file has, after the finding's title.
    pub fn free_name(&self, folder: &str, extension: Option<&str>) -> String {
        let ending = match extension.unwrap_or(self.pasted.extension) {
            "sol" => "t.sol",
            other => other,
        };
        crate::scaffold::free_name_in(
            self.ws,
            folder,
            &slug(self.finding.title_text().unwrap_or("poc")),
            ending,
        )
    }
}

/// The test file that `word` names by its path, its name or a contract of its own.
fn only_one_named(word: &str, files: &[Arc<SourceFile>]) -> Option<Arc<SourceFile>> {
    let path = word.trim_start_matches(['.', '/']);
    let is_at_path = |file: &&Arc<SourceFile>| paths::may_be_same(&file.name, path);
    let is_namesake = |file: &&Arc<SourceFile>| {
        let own = paths::file_name(&file.name);
        own == paths::file_name(path)
            || own.strip_suffix(".sol").is_some_and(|it| it == path && it.ends_with(".t"))
    };
    let declares = |file: &&Arc<SourceFile>| {
        word.to_lowercase().contains("test")
            && word.len() > "tests".len()
            && file.outline().contracts().any(|it| it.name.value == word)
    };
    let tests = [&is_at_path as &dyn Fn(&&Arc<SourceFile>) -> bool, &is_namesake, &declares];
    tests.into_iter().find_map(|test| {
        match files.iter().filter(test).collect::<Vec<_>>().as_slice() {
            [only] => Some((*only).clone()),
            _ => None,
        }
    })
}
