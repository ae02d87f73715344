//! Follows lines from one version of a file to another.

use findings_syntax::{Lines, Text};
use similar::{Algorithm, DiffOp};

/// The runs of lines that two versions share. Line endings do not count.
#[derive(Debug)]
pub struct LineMap {
    /// The first old line, the first new line and the length of each run, in order.
    runs: Vec<(usize, usize, usize)>,
    new_count: usize,
}

impl LineMap {
    pub fn new(old: &Text, new: &Text) -> Self {
        fn lines(text: &Text) -> Vec<&str> {
            (1..=text.line_count()).map(|line| text.line(line)).collect()
        }
        let operations =
            similar::capture_diff_slices(Algorithm::Patience, &lines(old), &lines(new));
        let runs = operations.into_iter().filter_map(|operation| match operation {
            DiffOp::Equal { old_index, new_index, len } => {
                Some((old_index + 1, new_index + 1, len))
            }
            _ => None,
        });
        Self { runs: runs.collect(), new_count: new.line_count() }
    }

    /// Where `lines` are in the new version. An end that was changed takes in what replaced it.
    pub fn follow(&self, lines: Lines) -> Lines {
        let run_at =
            |line: usize| self.runs.partition_point(|(old, _, length)| old + length <= line);
        let exact = |line: usize| {
            self.runs.get(run_at(line)).filter(|run| run.0 <= line).map(|run| run.1 + line - run.0)
        };
        let after_previous =
            || self.runs[..run_at(lines.first)].last().map_or(1, |run| run.1 + run.2);
        let before_next =
            || self.runs.get(run_at(lines.last)).map_or(self.new_count, |run| run.1 - 1);
        let first =
            exact(lines.first).unwrap_or_else(after_previous).clamp(1, self.new_count.max(1));
        Lines::new(first, exact(lines.last).unwrap_or_else(before_next).max(first))
    }
}
