//! Which lines the auditors have read.
//!
//! Each auditor's marks lie in a file of their own, so that git merges a team's. A mark keeps a digest of
//! every line of the file that it was made in. So it follows the code into any other version with no
//! history, and lapses on the lines that changed.

mod orphans;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use findings_syntax::file_stem;
use findings_text::diff::{self, DiffOp};
use findings_text::{Lines, listed, paths};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use self::orphans::Orphans;
use crate::{Change, ReadError, SourceFile, Workspace, provenance};

const HEADER: &str =
    "# The code that one auditor has reviewed. `findings scope --reviewed` writes this file.\n\n";
/// The digest of a line with no code.
const BLANK: &str = ".";
/// Where indentation is code, this and the depth of the line follow its digest.
const DEPTH: char = '>';

#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(default)]
    file: Vec<StoredMark>,
    /// Marks that came with the audited code were left out.
    #[serde(skip)]
    had_shipped: bool,
}

/// What was read of one version of one file.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct StoredMark {
    path: String,
    /// `1-20, 40-55`
    reviewed: String,
    /// A digest of each line, with spaces between them.
    lines: String,
}

/// By the file that they were made in; under `None` if that is gone, and any file may be its successor.
type ByFile<T> = FxHashMap<Option<String>, Vec<T>>;

/// The marks of the whole team.
#[derive(Default)]
pub struct Marks {
    /// Each with its auditor.
    all: ByFile<(String, StoredMark)>,
    /// Of those under `None`.
    orphans: OnceLock<Orphans>,
    /// What is wrong with a file of marks.
    pub problems: Vec<String>,
}

/// How far the review of one file has come. Only lines of code count.
#[derive(Debug, Default)]
pub struct ReadLines {
    pub read: BTreeSet<usize>,
    pub unread: BTreeSet<usize>,
    /// What each auditor has read, by the name of their file.
    pub by_auditor: BTreeMap<String, BTreeSet<usize>>,
}

pub fn marks(ws: &Workspace) -> Arc<Marks> {
    ws.memo((), |ws| marks_for(ws, ws))
}

/// The marks that are stored here, for the files of `version`, which may be a checkout.
pub fn marks_for(ws: &Workspace, version: &Workspace) -> Marks {
    let (folder, mut marks) = (ws.name_of(&marks_folder(ws)), Marks::default());
    for name in ws.listing().files.iter().filter(|it| paths::parent(it) == folder) {
        let Some(auditor) = paths::file_name(name).strip_suffix(".toml") else { continue };
        match stored_marks(ws, name) {
            Ok(stored) => {
                marks.problems.extend(stored.had_shipped.then(|| format!("{name} came with the audited code, so the marks that it had then do not count")));
                for mark in stored.file {
                    let of_file = marks.all.entry(file_of(version, &mark)).or_default();
                    of_file.push((auditor.to_owned(), mark));
                }
            }
            Err(why) => marks.problems.push(why),
        }
    }
    marks
}

/// The change by which `auditor` marks those lines as read, or takes their marks back. A whole file loses
/// those of every version.
pub fn marking(
    ws: &Workspace,
    auditor: &str,
    places: &[(Arc<SourceFile>, Option<Lines>)],
    is_read: bool,
) -> Result<Change, String> {
    let path = marks_folder(ws).join(format!("{}.toml", file_stem(auditor)));
    let name = ws.name_of(&path);
    let mut marks = ByFile::default();
    for mark in stored_marks(ws, &name)?.file {
        marks.entry(file_of(ws, &mark)).or_default().push(mark);
    }
    let mut orphans = Orphans::of(marks.get(&None).into_iter().flatten());
    for (file, lines) in places {
        let (digests, mut read) = (digests(file), BTreeSet::new());
        let chosen = code_lines(&digests)
            .map(|it| it.0)
            .filter(|it| lines.is_none_or(|own| own.contains(*it)));
        let chosen = BTreeSet::from_iter(chosen);
        // An older version keeps only what the new one cannot say: the lines that have changed since.
        let [own, gone] = marks.get_disjoint_mut([&Some(file.name.clone()), &None]);
        let near = orphans.near(&file.name, &digests);
        let gone = gone.into_iter().flatten().enumerate().filter(|it| near.contains(&it.0));
        let near = own.into_iter().flatten().chain(gone.map(|it| it.1));
        for mark in near.filter(|it| it.is_about(file, &digests)) {
            let mut old = if is_read || lines.is_some() { mark.read() } else { BTreeSet::new() };
            for (then, now) in mark.pairs(&digests) {
                read.extend(old.remove(&then).then_some(now));
            }
            mark.reviewed = written(&old, &mark.digests());
        }
        let read = if is_read { &read | &chosen } else { &read - &chosen };
        let reviewed = written(&read, &digests);
        let mark = StoredMark { path: file.name.clone(), reviewed, lines: digests.join(" ") };
        let owner = file_of(ws, &mark);
        if owner.is_none() {
            orphans.add(marks.get(&None).map_or(0, Vec::len), &mark);
        }
        marks.entry(owner).or_default().push(mark);
    }
    let mut stored = Stored { file: marks.into_values().flatten().collect(), had_shipped: false };
    stored.file.retain(|it| !it.reviewed.is_empty());
    stored.file.sort_by(|a, b| a.path.cmp(&b.path));
    let text = toml::to_string(&stored).map_err(|error| error.to_string())?;
    let old = ws.file(&name).ok();
    Ok(Change::default().replace(path, old.as_ref().map(|it| &it.text), &format!("{HEADER}{text}")))
}

fn marks_folder(ws: &Workspace) -> PathBuf {
    ws.beside_findings("reviewed")
}

/// Without those that came with the audited code.
fn stored_marks(ws: &Workspace, name: &str) -> Result<Stored, String> {
    let read = |file: &SourceFile| {
        toml::from_str::<Stored>(&file.text).map_err(|error| {
            let line = error.span().map_or(1, |it| file.text.line_of(it.start));
            format!("{name}:{line}: the marks cannot be read ({}); restore the file from git, or remove it", error.message().trim())
        })
    };
    let mut stored = match ws.file(name) {
        Ok(file) => read(&file)?,
        Err(ReadError::NotFound) => return Ok(Stored::default()),
        Err(why) => return Err(format!("{name} {why}")),
    };
    if let Some(Ok(shipped)) = provenance::as_shipped(ws, name).map(|it| read(&it)) {
        let before = stored.file.len();
        stored.file.retain(|mark| !shipped.file.contains(mark));
        stored.had_shipped = stored.file.len() < before;
    }
    Ok(stored)
}

fn file_of(ws: &Workspace, mark: &StoredMark) -> Option<String> {
    ws.listing().contains(&mark.path).then(|| mark.path.clone())
}

impl Marks {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Those who have marked anything.
    pub fn auditors(&self) -> BTreeSet<&str> {
        self.all.values().flatten().map(|it| it.0.as_str()).collect()
    }

    /// Drops the marks of all others.
    pub fn keep_only(&mut self, auditor: &str) {
        let stem = file_stem(auditor);
        self.all.values_mut().for_each(|marks| marks.retain(|it| it.0 == stem));
        self.orphans.take();
    }

    pub fn progress(&self, file: &SourceFile) -> ReadLines {
        let (digests, mut progress) = (digests(file), ReadLines::default());
        let [own, gone] = [Some(file.name.clone()), None]
            .map(|it| self.all.get(&it).map_or(&[][..], Vec::as_slice));
        let orphans = self.orphans.get_or_init(|| Orphans::of(gone.iter().map(|it| &it.1)));
        let near = orphans.near(&file.name, &digests).into_iter().map(|place| &gone[place]);
        for (auditor, mark) in own.iter().chain(near).filter(|(_, it)| it.is_about(file, &digests))
        {
            let read = mark.followed_to(&digests);
            if !read.is_empty() {
                progress.by_auditor.entry(auditor.clone()).or_default().extend(&read);
            }
            progress.read.extend(read);
        }
        progress.unread =
            code_lines(&digests).map(|it| it.0).filter(|it| !progress.read.contains(it)).collect();
        progress
    }
}

impl ReadLines {
    /// From 0 to 1. A file with no code leaves nothing to read.
    pub fn share(&self) -> f64 {
        self.share_of(&self.read)
    }

    pub fn share_of(&self, lines: &BTreeSet<usize>) -> f64 {
        let all = self.read.len() + self.unread.len();
        if all == 0 { 1.0 } else { lines.len() as f64 / all as f64 }
    }

    /// For each auditor, the stretches that nobody else has read.
    pub fn read_alone(&self) -> BTreeMap<&str, Vec<Lines>> {
        let readers =
            |line: &usize| self.by_auditor.values().filter(|it| it.contains(line)).count();
        let of_one = |own: &BTreeSet<usize>| {
            let alone = own.iter().copied().filter(|line| readers(line) == 1).collect();
            let has_no_code = |gap: Range<usize>| {
                [&self.read, &self.unread].iter().all(|it| it.range(gap.clone()).next().is_none())
            };
            runs(&alone, has_no_code)
        };
        let each = self.by_auditor.iter().map(|(name, own)| (name.as_str(), of_one(own)));
        each.filter(|it| !it.1.is_empty()).collect()
    }

    /// The stretches that have been read, each with the comments inside it.
    pub fn read_runs(&self) -> Vec<Lines> {
        runs(&self.read, |gap| self.unread.range(gap).next().is_none())
    }

    pub fn unread_runs(&self) -> Vec<Lines> {
        runs(&self.unread, |gap| self.read.range(gap).next().is_none())
    }
}

impl StoredMark {
    /// Whether it was made in `file`. Ask only a mark of that name, or one whose own file is gone.
    fn is_about(&self, file: &SourceFile, digests: &[String]) -> bool {
        let longer = || code_lines(digests).count().max(code_lines(&self.digests()).count());
        self.path == file.name || self.pairs(digests).len() * 3 > longer() * 2
    }

    fn digests(&self) -> Vec<String> {
        self.lines.split(' ').map(str::to_owned).collect()
    }

    fn read(&self) -> BTreeSet<usize> {
        let range = |written: &str| {
            let (first, last) = written.split_once('-').unwrap_or((written, written));
            Some(Lines::new(first.trim().parse().ok()?, last.trim().parse().ok()?))
        };
        let ranges = Vec::from_iter(self.reviewed.split(',').filter_map(range));
        code_lines(&self.digests())
            .map(|it| it.0)
            .filter(|line| ranges.iter().any(|it| it.contains(*line)))
            .collect()
    }

    fn followed_to(&self, digests: &[String]) -> Vec<usize> {
        let read = self.read();
        self.pairs(digests).into_iter().filter(|it| read.contains(&it.0)).map(|it| it.1).collect()
    }

    /// Each unchanged line of code, then and now. The line after a deleted one counts as changed, or
    /// a dropped check would leave nothing to read again.
    fn pairs(&self, digests: &[String]) -> Vec<(usize, usize)> {
        let own = self.digests();
        let [(old_lines, old), (new_lines, mut new)]: [(Vec<usize>, Vec<&str>); 2] =
            [&own[..], digests].map(|it| code_lines(it).unzip());
        // A stored mark that has no depths is judged without them.
        if !self.lines.contains(DEPTH) {
            new.iter_mut().for_each(|it| *it = without_depth(it));
        }
        let (mut pairs, mut skipped) = (Vec::new(), 0);
        for step in diff::steps(&old, &new) {
            if let DiffOp::Equal { old_index, new_index, len } = step {
                pairs.extend(
                    (skipped..len).map(|at| (old_lines[old_index + at], new_lines[new_index + at])),
                );
            }
            skipped = usize::from(matches!(step, DiffOp::Delete { .. }));
        }
        pairs
    }
}

fn digests(file: &SourceFile) -> Vec<String> {
    let digest = |line: String| {
        let code = line.replace(char::is_whitespace, "");
        if code.is_empty() {
            return BLANK.to_owned();
        }
        let digest = hex::encode(&Sha256::digest(code)[..4]);
        match file.language_or_default().basics().syntax.is_indented {
            true => format!("{digest}{DEPTH}{}", line.len() - line.trim_start_matches('\t').len()),
            false => digest,
        }
    };
    file.code_by_line().into_iter().map(digest).collect()
}

fn without_depth(digest: &str) -> &str {
    digest.split_once(DEPTH).map_or(digest, |it| it.0)
}

fn code_lines(digests: &[String]) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(digests.iter().map(String::as_str)).filter(|it| it.1 != BLANK)
}

fn written(lines: &BTreeSet<usize>, digests: &[String]) -> String {
    listed(runs(lines, |mut gap| gap.all(|line| digests[line - 1] == BLANK)))
}

fn runs(lines: &BTreeSet<usize>, may_span: impl Fn(Range<usize>) -> bool) -> Vec<Lines> {
    let lines = Vec::from_iter(lines.iter().copied());
    lines
        .chunk_by(|a, b| may_span(a + 1..*b))
        .map(|run| Lines::new(run[0], run[run.len() - 1]))
        .collect()
}

#[cfg(test)]
mod tests {
    use findings_text::Text;

    use super::*;
    use crate::Step;
    use crate::testing::Fixture;

    const OLD: &str = "a();\n// note\nb();\ncheck();\nc();\nd();\ne();\nf();\ng();\nh();\n";

    /// The text of Ada's marks, once she has marked `lines` of `code`.
    fn marked(marks: &str, code: &str, lines: Option<Lines>, is_read: bool) -> String {
        let fixture =
            Fixture::new(&format!("--- grimoire/reviewed/ada.toml\n{marks}\n--- A.sol\n{code}"));
        let ws = fixture.workspace();
        let change = marking(&ws, "Ada", &[(ws.file("A.sol").unwrap(), lines)], is_read).unwrap();
        let [Step::Edit { text, edits, .. }] = &change.steps[..] else { panic!("{change:?}") };
        findings_text::Edit::apply(&Text::new(text.as_str()), edits)
    }

    fn unread(marks: &str, name: &str, code: &str) -> String {
        let fixture =
            Fixture::new(&format!("--- grimoire/reviewed/ada.toml\n{marks}\n--- {name}\n{code}"));
        let ws = fixture.workspace();
        listed(super::marks(&ws).progress(&ws.file(name).unwrap()).unread_runs())
    }

    #[test]
    fn a_mark_follows_the_code_and_lapses_where_it_changes() {
        let marks = marked("", OLD, Some(Lines::new(1, 6)), true);
        assert_eq!(unread(&marks, "A.sol", OLD), "7-10");
        assert_eq!(
            unread(&marks, "A.sol", &format!("// new\n\n{}", OLD.replace("b()", "b( )"))),
            "9-12"
        );
        assert_eq!(unread(&marks, "A.sol", &OLD.replace("b()", "b(1)")), "3, 7-10");
        assert_eq!(unread(&marks, "A.sol", &OLD.replace("check();\n", "")), "4, 6-9");
        assert_eq!(unread(&marks, "src/Renamed.sol", OLD), "7-10");
        assert_eq!(unread(&marks, "Other.sol", "a();\nx();\n"), "1-2");
    }

    #[test]
    fn a_renamed_file_is_compared_only_with_marks_that_share_its_rarest_lines() {
        let code = |number: usize| format!("a{number}();\nshared();\nb{number}();\n}}\n");
        let digests =
            |code: &str| digests(&SourceFile::new("B.sol".into(), "B.sol".into(), Text::new(code)));
        let marks = Vec::from_iter((0..50).map(|number| StoredMark {
            path: format!("{number}.sol"),
            reviewed: "1-4".into(),
            lines: digests(&code(number)).join(" "),
        }));
        let orphans = Orphans::of(marks.iter());
        assert_eq!(orphans.near("B.sol", &digests(&code(7).replace("a7", "new"))), [7].into());
        assert_eq!(orphans.near("9.sol", &digests("other();\n")), [9].into());
    }

    #[test]
    fn reading_the_fix_keeps_the_audited_version_read() {
        let new = OLD.replace("b()", "b(1)");
        let marks = marked(&marked("", OLD, None, true), &new, Some(Lines::one(3)), true);
        assert_eq!([OLD, &new].map(|code| unread(&marks, "A.sol", code)), ["", ""]);
        assert_eq!(
            unread(&marked(&marks, &new, Some(Lines::new(5, 6)), false), "A.sol", OLD),
            "5-6"
        );
    }

    #[test]
    fn where_indentation_is_code_a_line_that_moves_into_a_block_is_unread() {
        let code = "def f():\n    if a:\n        b()\n    check()\n";
        let digests = digests(&SourceFile::new("a.vy".into(), "a.vy".into(), Text::new(code)));
        let marks =
            |lines: String| format!("[[file]]\npath = 'a.vy'\nreviewed = '1-4'\nlines = '{lines}'");
        let own = marks(digests.join(" "));
        assert_eq!(unread(&own, "a.vy", &code.replace("    ", "  ")), "");
        assert_eq!(unread(&own, "a.vy", &code.replace("check", "    check")), "4");
        let without_depths = Vec::from_iter(digests.iter().map(|it| &it[..8])).join(" ");
        assert_eq!(unread(&marks(without_depths), "a.vy", code), "");
    }
}
