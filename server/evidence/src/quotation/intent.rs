//! Tells a misquote from code that is like the source on purpose: a PoC made from a test, the
//! original of a fork, the implementation of an interface, or the code as it should be.

use std::ops::Range;

use findings_code::FileRole;
use findings_text::{Lines, Span};
use findings_workspace::{Located, Resolution, SourceFile};

use super::block::{Snippet, Suspect};
use super::compare::Alteration;
use super::{Quotation, SourceCandidate};
use crate::sentence::{Sentence, describes_code};
use findings_syntax::Link;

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
        if !describes_code(self.finding, self.fence.span.start) {
            suspects.retain(|suspect| self.lines[suspect.line].is_removed);
        } else if suspects.len() > matched.len().clamp(1, MOST_DIFFERENCES)
            || (!suspects.is_empty() && self.lead().offers_code())
        {
            suspects.clear();
        }
        suspects.retain(|suspect| {
            !Sentence::of(self.finding.slice(self.lines[suspect.line].remark)).marks_an_edit()
        });
        if self.finding.slice(self.fence.code).contains('{') {
            suspects
                .retain(|suspect| !is_in_signature(&source.file, suspect.difference.lines.first));
        }
        // One changed operator and no other change is a misquote, even in adapted code.
        let is_one_operator =
            matches!(suspects.as_slice(), [only] if only.change == Alteration::Operator);
        if !suspects.is_empty()
            && !is_one_operator
            && (FileRole::of(&source.file.name).is_for_testing()
                || self.is_from_elsewhere(suspects.len()))
        {
            suspects.clear();
        }
        suspects.sort_by_key(|suspect| suspect.line);
        Quotation {
            fence: self.fence.span,
            source,
            matched,
            differences: suspects.into_iter().map(|suspect| suspect.difference).collect(),
        }
    }

    /// Whether the block is a test, a program of its own, or presented as another protocol's code.
    pub(super) fn is_from_elsewhere(&self, differences: usize) -> bool {
        let starts = |words: &[&str]| {
            self.lines.iter().any(|line| {
                words.iter().any(|word| self.finding.slice(line.span).starts_with(word))
            })
        };
        let lead = self.lead();
        let from = self.finding.text.span_of(lead.before).start;
        let within = |span: Span| (from..self.fence.span.end).contains(&span.start);
        let links =
            &self.finding.links[self.finding.links.partition_point(|link| link.span.end < from)..];
        let near = links
            .iter()
            .take_while(|link| link.span.start < self.fence.span.end)
            .filter(|link| within(link.url.span));
        // A link to a manual or an article says nothing of where code is from.
        let leads_to_ours = |link: &Link| match self.finding.citation_at(link.url.span.start) {
            Some(it) => Some(!matches!(self.ws.resolve(self.finding, it), Resolution::External)),
            None => ["#code", "/address/", ".sol"]
                .iter()
                .any(|it| self.finding.slice(link.url.span).contains(it))
                .then_some(false),
        };
        let is_ours = near.filter_map(leads_to_ours).last();
        starts(&["function test", "vm.", "hevm."])
            || (differences > 1 && starts(&["pragma "]))
            || is_ours.map_or_else(|| lead.names_an_original(), |is_ours| !is_ours)
    }

    pub(super) fn lead(&self) -> Sentence<'_> {
        Sentence::leading_to(self.finding, self.fence.span)
    }
}

/// Whether `line` is in a function that has no body.
fn is_in_signature(file: &SourceFile, line: usize) -> bool {
    let function = file.outline().callables_in(Lines::one(line)).next();
    !file.outline().has_errors
        && function.is_some_and(|function| file.text.slice(function.span).ends_with(';'))
}
