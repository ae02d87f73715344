//! The changes to one file's code between two versions.

use std::fmt::Write;

use findings_text::Lines;
use findings_text::diff::{self, ChangeTag, DiffOp, DiffTag};

use crate::SourceFile;

/// Changes that lie close together, with the lines around them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    /// As in a unified diff, from its `@@` line.
    pub text: String,
    /// Each change to code, and not only to comments or layout.
    pub(super) changes: Vec<LineChange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LineChange {
    /// The first line of each side, from 1. If a side has no lines, it is the line below the gap.
    pub old: usize,
    pub new: usize,
    pub removed: usize,
    pub added: usize,
}

impl LineChange {
    /// Whether it changes one of the old `lines`, or adds lines between two of them.
    pub fn touches(self, lines: Lines) -> bool {
        match self.removed {
            0 => lines.first < self.old && self.old <= lines.last,
            removed => lines.overlaps(Lines::new(self.old, self.old + removed - 1)),
        }
    }
}

impl Hunk {
    /// The hunks that change code. A file that is not there counts as empty.
    pub fn between(old: Option<&SourceFile>, new: Option<&SourceFile>) -> Vec<Self> {
        Self::sorted(old, new, |_| Some(())).into_iter().map(|(_, hunk)| hunk).collect()
    }

    /// The same, where no hunk holds changes of two owners, or one that `owner_of` gives none.
    pub(super) fn sorted<Owner: PartialEq + Clone>(
        old: Option<&SourceFile>,
        new: Option<&SourceFile>,
        owner_of: impl Fn(LineChange) -> Option<Owner>,
    ) -> Vec<(Owner, Self)> {
        let [old_lines, new_lines] = [old, new].map(|file| {
            Vec::from_iter(file.into_iter().flat_map(|it| it.text.lines_in(it.text.span())))
        });
        let steps = diff::steps(&old_lines, &new_lines);
        let [old_code, new_code] =
            [old, new].map(|file| file.map(SourceFile::code_by_line).unwrap_or_default());
        let changes_code = |step: &&DiffOp| {
            step.tag() != DiffTag::Equal
                && old_code[step.old_range()].concat() != new_code[step.new_range()].concat()
        };
        let change = |step: &DiffOp| {
            let (old, new) = (step.old_range(), step.new_range());
            LineChange {
                old: old.start + 1,
                new: new.start + 1,
                removed: old.len(),
                added: new.len(),
            }
        };
        let hunk = |steps: Vec<DiffOp>| Self {
            changes: steps.iter().filter(changes_code).map(change).collect(),
            text: written(&steps, (1, &old_lines), (1, &new_lines)),
        };
        let owned = steps.iter().enumerate().filter(|(_, step)| changes_code(step));
        let owned = Vec::from_iter(owned.map(|(at, step)| (at, owner_of(change(step)))));
        let runs = Vec::from_iter(owned.chunk_by(|a, b| a.1 == b.1));
        let mut all = Vec::new();
        for (at, run) in runs.iter().enumerate() {
            let Some(owner) = &run[0].1 else { continue };
            let start =
                at.checked_sub(1).map_or(0, |before| runs[before][runs[before].len() - 1].0 + 1);
            let end = runs.get(at + 1).map_or(steps.len(), |next| next[0].0);
            let hunks = diff::hunks(steps[start..end].to_vec(), 2).into_iter().map(hunk);
            all.extend(hunks.filter(|it| !it.changes.is_empty()).map(|it| (owner.clone(), it)));
        }
        all
    }
}

/// One hunk of a unified diff. Each side is the number of its first line, and its lines.
pub(super) fn written(
    steps: &[DiffOp],
    (old_first, old): (usize, &[&str]),
    (new_first, new): (usize, &[&str]),
) -> String {
    let Some(start) = steps.first() else { return String::new() };
    let old_count: usize = steps.iter().map(|step| step.old_range().len()).sum();
    let new_count: usize = steps.iter().map(|step| step.new_range().len()).sum();
    let (old_start, new_start) =
        (old_first + start.old_range().start, new_first + start.new_range().start);
    let mut text = format!("@@ -{old_start},{old_count} +{new_start},{new_count} @@\n");
    for change in steps.iter().flat_map(|step| step.iter_changes(old, new)) {
        let sign = match change.tag() {
            ChangeTag::Equal => ' ',
            ChangeTag::Delete => '-',
            ChangeTag::Insert => '+',
        };
        let _ = writeln!(text, "{sign}{}", change.value());
    }
    text
}

#[cfg(test)]
mod tests {
    use findings_text::Text;

    use super::*;

    fn hunks(name: &str, old: &str, new: &str) -> usize {
        let [old, new] =
            [old, new].map(|it| SourceFile::new(name.into(), name.into(), Text::new(it)));
        Hunk::between(Some(&old), Some(&new)).len()
    }

    #[test]
    fn only_comments_and_layout_are_no_change() {
        assert_eq!(hunks("a.go", "q = `\nlimit 1\n`\n", "q = `\nlimit 2\n`\n"), 1);
        assert_eq!(hunks("a.toml", "url = https://a.org\n", "url = https://b.org\n"), 1);
        assert_eq!(hunks("A.sol", "h(\"a, b\");\n", "h(\"a,b\");\n"), 1);
        assert_eq!(hunks("A.sol", "a;\rb;\rc;\r", "a;\rb;\rd;\r"), 1);
        assert_eq!(hunks("a.vy", "if a:\n  b\nc\n", "if a:\n  b\n  c\n"), 1);
        assert_eq!(hunks("A.sol", "h(a, b); // one\n", "h(a,b); // two\n"), 0);
    }
}
