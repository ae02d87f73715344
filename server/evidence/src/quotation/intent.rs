//! Tells a misquote from code that is like the source on purpose: a PoC made from a test, the
//! original of a fork, the implementation of an interface, or the code as it should be.

use std::ops::Range;

use findings_code::FileRole;
use findings_text::{Lines, Span};
use findings_workspace::{Located, SourceFile};

use super::block::{Snippet, Suspect};
use super::{Misquote, Quotation, SourceCandidate};
use crate::sentence::{Sentence, describes_code};
use crate::stance::{Mismatch, Offered, Stance, quoted_part};

/// More differences than this make another version of the code, and no quote.
const MOST_DIFFERENCES: usize = 6;

impl Snippet<'_> {
    /// The quotation of the tokens in `extent`, of which the lines `matched` are right.
    pub(super) fn finish(
        &self,
        candidate: &SourceCandidate,
        extent: Range<usize>,
        mut suspects: Vec<Suspect>,
        matched: Vec<Span>,
    ) -> Quotation {
        let source =
            Located { lines: Some(candidate.code.lines_of(extent)), ..candidate.located.clone() };
        let suspected = suspects.len();
        let is_patch = !describes_code(self.finding, self.fence.span.start);
        if is_patch {
            suspects.retain(|suspect| self.lines[suspect.line].is_removed);
        } else if suspects.len() > matched.len().clamp(1, MOST_DIFFERENCES) {
            suspects.clear();
        }
        let has_body = self.finding.slice(self.fence.code).contains('{');
        suspects.retain(|suspect| {
            let line = &self.lines[suspect.line];
            let is_edited = Sentence::of(self.finding.slice(line.remark)).marks_an_edit()
                || line.span.start > quoted_part(self.finding, self.fence.span).end;
            !(is_edited || has_body && is_in_signature(&source.file, suspect.lines.first))
        });
        // One changed operator and no other change is a misquote, even in adapted code.
        let is_one_slip = matches!(suspects.as_slice(), [only] if only.mismatch == Mismatch::Slip);
        let is_adapted = || {
            FileRole::of(&source.file.name).is_for_testing()
                || self.is_a_program(suspects.len())
                || self.stance() == Stance::Unclear
        };
        if !suspects.is_empty() && !is_one_slip && is_adapted() {
            suspects.clear();
        }
        suspects.sort_by_key(|suspect| suspect.line);
        let misquote = |Suspect { line, mismatch, lines, code }| {
            let certainty =
                mismatch.level(if is_patch { Stance::Asserts } else { self.stance() })?;
            Some(Misquote { span: self.lines[line].span, lines, code, certainty })
        };
        let differences = Vec::from_iter(suspects.into_iter().filter_map(misquote));
        let has_excused_difference = differences.len() < suspected;
        Quotation {
            fence: self.fence.span,
            source,
            is_patch,
            matched,
            differences,
            has_excused_difference,
        }
    }

    pub(super) fn stance(&self) -> Stance {
        let on = |offered| Stance::on(self.ws, self.finding, offered);
        *self.stance.get_or_init(|| match self.lines {
            [_] if on(Offered::Statement(self.fence.span)) == Stance::SetsApart => {
                Stance::SetsApart
            }
            _ => on(Offered::Block(self.fence.span)),
        })
    }

    /// Whether the block is a test, or a program of its own.
    pub(super) fn is_a_program(&self, differences: usize) -> bool {
        let starts = |words: &[&str]| {
            self.lines.iter().any(|line| {
                words.iter().any(|word| self.finding.slice(line.span).starts_with(word))
            })
        };
        starts(&["function test", "vm.", "hevm."]) || (differences > 1 && starts(&["pragma "]))
    }
}

/// Whether `line` is in a function that has no body.
fn is_in_signature(file: &SourceFile, line: usize) -> bool {
    let function = file.outline().callables_in(Lines::one(line)).next();
    !file.outline().has_errors
        && function.is_some_and(|function| file.text.slice(function.span).ends_with(';'))
}
