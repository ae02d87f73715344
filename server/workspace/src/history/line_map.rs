//! Follows lines through a diff of two versions. Comments and indentation do not tell lines apart.

use findings_text::diff::{self, DiffOp};
use findings_text::{Lines, starts_word};

use crate::symbols::code::{Code, TokenId, token_id};

/// The most lines of a rewritten part that are searched for the likeness of one line.
const MOST_COMPARED: usize = 200;

pub(super) struct LineMap {
    /// In the order of the old lines.
    parts: Vec<DiffPart>,
}

/// Old lines, and the new lines that they stayed as or were replaced by.
struct DiffPart {
    old: Lines,
    new: Lines,
    is_kept: bool,
}

impl LineMap {
    /// Compares some lines of each version.
    pub fn new(old: &Code, old_lines: Lines, new: &Code, new_lines: Lines) -> Self {
        fn keys(code: &Code, lines: Lines) -> Vec<Result<&[TokenId], TokenId>> {
            let key = |line| {
                Some(code.ids_on(Lines::one(line))).filter(|ids| !ids.is_empty()).ok_or_else(|| {
                    token_id(code.file.language_or_default(), code.file.text.line(line).trim())
                })
            };
            (lines.first..=lines.last).map(key).collect()
        }
        let operations = diff::steps(&keys(old, old_lines), &keys(new, new_lines));
        let lines = |range: std::ops::Range<usize>, of: Lines| {
            Lines::new(of.first + range.start, of.first + range.end - 1)
        };
        let parts = operations
            .iter()
            .filter(|operation| matches!(operation, DiffOp::Equal { .. } | DiffOp::Replace { .. }))
            .map(|operation| DiffPart {
                old: lines(operation.old_range(), old_lines),
                new: lines(operation.new_range(), new_lines),
                is_kept: matches!(operation, DiffOp::Equal { .. }),
            });
        Self { parts: parts.collect() }
    }

    /// What is left of `lines`, as it was or edited; `None` if nothing but brackets is.
    pub fn follow(&self, old: &Code, lines: Lines, new: &Code) -> Option<Lines> {
        let is_bare = !old.has_words(lines);
        let (mut found, mut has_survivor) = (Vec::new(), false);
        for part in self.over(lines) {
            let cited = Lines::new(part.old.first.max(lines.first), part.old.last.min(lines.last));
            if part.is_kept {
                let first = part.new.first + (cited.first - part.old.first);
                let is_telling = is_bare || old.has_words(cited);
                // A diff may pair a bracket or a blank line with the wrong one, so the whole range
                // is first tried where this part of it went.
                let shifted = (first + lines.first)
                    .checked_sub(cited.first)
                    .filter(|start| is_telling && found.len() < 4 && *start > 0);
                let shifted = shifted.map(|start| Lines::new(start, start + lines.count() - 1));
                if shifted.is_some_and(|shifted| is_same_text(old, lines, new, shifted)) {
                    return shifted;
                }
                has_survivor |= is_telling;
                found.extend([first, first + cited.count() - 1]);
            } else {
                let edited = (cited.first..=cited.last)
                    .take(MOST_COMPARED)
                    .filter_map(|line| likeness(old, line, new, part.new));
                let before = found.len();
                found.extend(edited);
                has_survivor |= found.len() > before;
                if cited == part.old && (found.len() == before || cited.count() > 1) {
                    found.extend([part.new.first, part.new.last]);
                }
            }
        }
        has_survivor.then_some(Lines::new(*found.iter().min()?, *found.iter().max()?))
    }

    /// The code that stands where `lines` stood, however unlike them.
    pub fn replacement(&self, old: &Code, lines: Lines, new: &Code) -> Option<Lines> {
        let unclaimed = |part: &DiffPart| {
            // What the lines around the cited ones turned into replaces nothing.
            let edited = |line| likeness(old, line, new, part.new);
            let above = (part.old.first..lines.first).rev().take(MOST_COMPARED).find_map(edited);
            let below = (lines.last + 1..=part.old.last).take(MOST_COMPARED).find_map(edited);
            let left = Lines::new(
                above.map_or(part.new.first, |line| line + 1),
                below.map_or(part.new.last, |line| line - 1),
            );
            Some(left).filter(|left| left.first <= left.last && new.has_words(*left))
        };
        self.over(lines)
            .filter(|part| !part.is_kept)
            .filter_map(unclaimed)
            .reduce(|first, last| Lines::new(first.first, last.last))
    }

    /// The new line that is most like one of `lines`, wherever in the compared lines it stands.
    pub fn rewritten(&self, old: &Code, lines: Lines, new: &Code, within: Lines) -> Option<Lines> {
        let is_new =
            |line: &usize| !self.parts.iter().any(|part| part.is_kept && part.new.contains(*line));
        let mut cited = (lines.first..=lines.last).take(MOST_COMPARED);
        cited.find_map(|line| likeness(old, line, new, within).filter(is_new)).map(Lines::one)
    }

    fn over(&self, lines: Lines) -> impl Iterator<Item = &DiffPart> {
        let first = self.parts.partition_point(|part| part.old.last < lines.first);
        self.parts[first..].iter().take_while(move |part| part.old.first <= lines.last)
    }
}

/// Whether the lines are the same, byte for byte but for their endings.
pub(super) fn is_same_text(old: &Code, old_lines: Lines, new: &Code, new_lines: Lines) -> bool {
    old_lines.count() == new_lines.count()
        && new_lines.last <= new.file.text.line_count()
        && (0..old_lines.count()).all(|at| {
            old.file.text.line(old_lines.first + at) == new.file.text.line(new_lines.first + at)
        })
}

/// The line `among` the new ones that shares most of its words with the old `line`, if half.
fn likeness(old: &Code, line: usize, new: &Code, among: Lines) -> Option<usize> {
    fn words(code: &Code, line: usize) -> Vec<TokenId> {
        let words = code.tokens_on(Lines::one(line)).filter(|&token| {
            code.text_of(token).starts_with(starts_word) && code.text_of(token) != "function"
        });
        words.take(MOST_COMPARED).map(|token| code.ids[token]).collect()
    }
    let wanted = words(old, line);
    let percent = |other: Vec<TokenId>| {
        let shared = wanted.iter().filter(|word| other.contains(word)).count().min(other.len());
        200 * shared / (wanted.len() + other.len()).max(1)
    };
    let scored = (among.first..=among.last)
        .take(MOST_COMPARED)
        .map(|line| (percent(words(new, line)), std::cmp::Reverse(line)));
    scored.max().filter(|(percent, _)| *percent >= 50).map(|(_, line)| line.0)
}
