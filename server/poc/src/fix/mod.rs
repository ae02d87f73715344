//! Applies the diff that a finding recommends to the code, in memory.
//!
//! A fix that is put in the wrong place would make the proof say something false. So where a diff fits
//! two places equally well, or its removed lines are not in the code, it does not apply.

mod editing;
mod placing;
mod reading;
#[cfg(test)]
mod tests;
mod verdict;

use std::collections::BTreeMap;
use std::sync::Arc;

use findings_code::{FileRole, has_outline};
use findings_syntax::{Fence, Finding, Role};
use findings_text::{Edit, Lines, Text, paths, plural, shortened};
use findings_workspace::{SourceFile, Workspace, history};

use self::placing::Code;
use self::reading::{Hunk, Line, Sign};
pub use self::verdict::{FixVerdict, Judgement, broken_tests};

/// The score below which a hunk's lines could be anywhere: about one short statement.
const LEAST_SCORE: i32 = 3;

/// The code with the fix.
#[derive(Clone, Default)]
pub struct Fixed {
    /// Each changed file by its name, before and after.
    pub files: BTreeMap<String, (Arc<SourceFile>, Arc<SourceFile>)>,
    /// What of the recommendation was left out.
    pub notes: Vec<String>,
}

/// The blocks of the recommendation that have added or removed lines.
pub fn diffs(finding: &Finding) -> Vec<&Fence> {
    let is_diff = |fence: &&Fence| {
        let mut lines = finding.slice(fence.code).lines();
        let is_tagged = matches!(fence.language.as_str(), "diff" | "patch");
        // In plain code, a `+` that is indented far goes on with the line above.
        let is_far = |line: &str| line.len() - line.trim_start().len() > 4;
        lines.any(|line| line.trim_start().starts_with(['+', '-']) && (is_tagged || !is_far(line)))
    };
    finding
        .sections_of(Role::Recommendation)
        .flat_map(|it| finding.fences_in(it.span))
        .filter(is_diff)
        .collect()
}

/// Applies the recommended diffs to the code at `revision`, or to the working copy. The error says why
/// they do not apply.
pub fn apply(ws: &Workspace, finding: &Finding, revision: Option<&str>) -> Result<Fixed, String> {
    let diffs = diffs(finding);
    if diffs.is_empty() {
        return Err("the recommendation has no diff; write the change in a `diff` block, with `-` and `+` lines".to_owned());
    }
    let patcher = Patcher::new(ws, finding, revision);
    let mut fixed = Fixed::default();
    for fence in diffs {
        let (diff, line) = (finding.slice(fence.code), finding.text.line_of(fence.span.start));
        match patcher.applied(diff, &fixed) {
            Ok(next) => fixed = next,
            Err(_)
                if !fixed.files.is_empty() && patcher.applied(diff, &Fixed::default()).is_ok() =>
            {
                fixed.notes.push(format!(
                    "the diff on line {line} is left out, as another way to change the same lines"
                ));
            }
            Err(why) => return Err(format!("the diff on line {line} {why}")),
        }
    }
    fixed.files.retain(|_, (old, new)| {
        !findings_workspace::Hunk::between(Some(old), Some(new)).is_empty()
    });
    if fixed.files.is_empty() {
        return Err(
            "the diff changes no code; mark the lines to remove with `-` and those to add with `+`"
                .to_owned(),
        );
    }
    Ok(fixed)
}

struct Patcher<'a> {
    ws: &'a Workspace<'a>,
    revision: Option<&'a str>,
    /// The files that the finding cites, each with its cited lines.
    cited: Vec<(String, Option<Lines>)>,
}

/// One way to make a hunk's change.
struct Candidate {
    file: Arc<SourceFile>,
    changed: String,
    line: usize,
    /// How well it fits; and, to choose between equals, how near it is to what the finding cites.
    rank: (i32, u8),
    /// The kept lines that are not in the code.
    strays: usize,
}

impl<'a> Patcher<'a> {
    fn new(ws: &'a Workspace<'a>, finding: &Finding, revision: Option<&'a str>) -> Self {
        let located = finding.citations.iter().filter_map(|it| ws.resolve(finding, it).located());
        let places = located.filter_map(|it| history::trace(ws, &it, revision).place);
        let cited = places
            .filter(|it| has_outline(&it.file.name))
            .map(|it| (it.file.name.clone(), it.lines));
        Self { ws, revision, cited: cited.collect() }
    }

    /// `so_far`, with `diff` too. The error follows the words "the diff".
    fn applied(&self, diff: &str, so_far: &Fixed) -> Result<Fixed, String> {
        let mut fixed = so_far.clone();
        let cited = self.files(self.cited.iter().map(|it| it.0.as_str()), &fixed);
        let is_code =
            |line: &str| cited.iter().any(|file| file.text.lines().any(|it| it.trim() == line));
        for hunk in reading::hunks(diff, &is_code) {
            let Candidate { file, changed, strays, .. } = self.place(&hunk, &fixed)?;
            if self.ws.role_of(&file.name) == FileRole::Dependency || !self.is_own(&file.name) {
                return Err(format!("changes {}, and a dependency is never changed", file.name));
            }
            if strays > 0 {
                fixed.notes.push(format!(
                    "{} of the diff had no mark and no match in {}",
                    plural(strays, "line"),
                    file.name
                ));
            }
            let new = Arc::new(SourceFile::new(
                file.path.to_path_buf(),
                file.name.clone(),
                Text::new(changed),
            ));
            let first = fixed.files.remove(&file.name).map_or(file, |(first, _)| first);
            fixed.files.insert(first.name.clone(), (first, new));
        }
        Ok(fixed)
    }

    fn is_own(&self, name: &str) -> bool {
        !self.ws.listing().is_in_dependency(name)
    }

    /// The files of those `names`, each once, with the changes so far.
    fn files<'n>(
        &self,
        names: impl Iterator<Item = &'n str>,
        fixed: &Fixed,
    ) -> Vec<Arc<SourceFile>> {
        let names = std::collections::BTreeSet::from_iter(names);
        let file = |name| {
            fixed
                .files
                .get(name)
                .map(|it| it.1.clone())
                .or_else(|| history::version_of(self.ws, name, self.revision))
        };
        names.into_iter().filter_map(file).collect()
    }

    fn place(&self, hunk: &Hunk, fixed: &Fixed) -> Result<Candidate, String> {
        let sources = self.ws.audited_sources(self.revision);
        let all = || sources.iter().map(|file| file.name.as_str());
        let written = hunk.file.as_ref().map(|path| path.replace('\\', "/"));
        let is_named =
            |name: &&str| written.as_ref().is_some_and(|it| paths::may_be_same(name, it));
        let cited = self.cited.iter().map(|it| it.0.as_str());
        let mut files = self.files(all().filter(is_named), fixed);
        if files.is_empty() {
            let production = all().filter(|name| !FileRole::of(name).is_for_testing());
            files = self.files(production.chain(cited), fixed);
        }
        let mut candidates: Vec<Candidate> =
            files.iter().flat_map(|file| self.candidates(hunk, file)).collect();
        candidates.sort_by_key(|it| std::cmp::Reverse(it.rank));
        candidates.dedup_by(|a, b| a.changed == b.changed);
        match candidates.as_slice() {
            [] => Err(why_not(hunk, &files)),
            [one, other, ..] if one.rank == other.rank => Err(format!(
                "fits {}:{} and {}:{} equally well; add its function's first line, or its file",
                one.file.name, one.line, other.file.name, other.line
            )),
            _ => Ok(candidates.swap_remove(0)),
        }
    }

    fn candidates(&self, hunk: &Hunk, file: &Arc<SourceFile>) -> Vec<Candidate> {
        let candidate = |edits: &[Edit], lines: Lines, score: i32, strays: usize| {
            let (changed, rank) =
                (Edit::apply(&file.text, edits), (score, self.nearness(file, lines)));
            Candidate { file: file.clone(), changed, line: lines.first, rank, strays }
        };
        let old = hunk.lines.iter().filter(|line| line.is_old()).count();
        if old == 0 {
            let added: Vec<&Line> =
                hunk.lines.iter().filter(|line| line.mark == Sign::Added).collect();
            let own = self.cited.iter().filter(|it| it.0 == file.name).filter_map(|it| it.1);
            let is_named = hunk
                .file
                .as_ref()
                .is_some_and(|it| paths::file_name(it) == paths::file_name(&file.name));
            let whole = file.outline().contracts().last().filter(|_| is_named).map(|it| it.lines);
            let placed = |lines: Lines| {
                Some(candidate(&[editing::declaration(file, &added, lines.first)?], lines, 0, 0))
            };
            return own.chain(whole).filter_map(placed).collect();
        }
        // Most files lack some word of the removed lines, and need not be split into tokens.
        let removed = hunk.lines.iter().filter(|line| line.mark == Sign::Removed);
        let words = removed.flat_map(|line| {
            crate::identifiers(line.text.split("//").next().unwrap_or_default()).take(1)
        });
        if words.into_iter().any(|word| !file.text.contains(word)) {
            return Vec::new();
        }
        let code = Code::of(file);
        let placed = code.placements(hunk).into_iter().filter_map(|placement| {
            let strays = old - placement.found.iter().flatten().count();
            if placement.score < LEAST_SCORE || strays * 2 > old {
                return None;
            }
            Some(candidate(
                &editing::edits(&code, hunk, &placement)?,
                code.lines(&placement)?,
                placement.score,
                strays,
            ))
        });
        placed.collect()
    }

    /// 3 if `lines` of `file` are cited, 2 if their function is, 1 if only the file is.
    fn nearness(&self, file: &SourceFile, lines: Lines) -> u8 {
        let function = file.outline().callables_in(lines).next().map_or(lines, |it| it.lines);
        let near = |cited: Option<Lines>| match cited {
            Some(cited) if cited.overlaps(lines) && cited.count() <= function.count() => 3,
            Some(cited)
                if cited.overlaps(function)
                    && !file.outline().contracts().any(|it| it.lines == cited) =>
            {
                2
            }
            _ => 1,
        };
        self.cited.iter().filter(|it| it.0 == file.name).map(|it| near(it.1)).max().unwrap_or(0)
    }
}

fn why_not(hunk: &Hunk, files: &[Arc<SourceFile>]) -> String {
    let codes: Vec<Code> = files.iter().map(|file| Code::of(file)).collect();
    let is_absent =
        |line: &&Line| line.mark == Sign::Removed && !codes.iter().any(|code| code.has(line));
    match hunk.lines.iter().find(is_absent) {
        Some(line) => format!("removes `{}`, which the code does not have; copy the line from the source", shortened(line.text.trim(), 80)),
        None if hunk.lines.iter().any(|line| line.mark == Sign::Removed) => {
            "has lines that the code does not have together and in that order; copy them from the source".to_owned()
        }
        None => "does not show where its lines go; put a line of the source right above or below them".to_owned(),
    }
}

impl Fixed {
    /// The change as a unified diff.
    pub fn diff(&self) -> String {
        let of_file = |(name, (old, new)): (&String, &(Arc<SourceFile>, Arc<SourceFile>))| {
            let hunks: String = findings_workspace::Hunk::between(Some(old), Some(new))
                .into_iter()
                .map(|it| it.text)
                .collect();
            format!("--- a/{name}\n+++ b/{name}\n{hunks}")
        };
        self.files.iter().map(of_file).collect()
    }
}
