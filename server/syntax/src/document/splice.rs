//! Re-parses only the part between the two headings around an edit.
//!
//! A `#` heading at the margin closes every open block, so what lies beyond it parses as before,
//! provided that it is still a heading. So does a bold line at the margin, after a blank one.

use findings_text::{Edit, Span, Text};

use super::kept::{Kept, KeptHeadings, OfBlock};
use super::shift::Shift;
use crate::finding::Frame;
use crate::finding::heading::Heading;
use crate::markdown::Markup;
use crate::report::Headline;
use crate::{Block, BlockKind, Document, Finding, Templates};

/// An earlier parse, and the part of it that an edit has made stale.
pub(super) struct Splice<'a> {
    old: &'a Document,
    kept: &'a KeptHeadings,
    /// In the old text. It starts at a heading, and ends before another or at the end.
    stale: Span,
    growth: isize,
}

impl<'a> Splice<'a> {
    /// The blocks of `text`, if they can be had without parsing all of it.
    pub fn markup(old: &'a Document, text: &Text) -> Option<(Self, Markup)> {
        let (before, kept) = (old.basis.markup.as_ref()?, old.basis.kept.as_ref()?);
        let edited =
            old.text.lines_span(old.text.lines_of(widened(Edit::between(&old.text, text).span)));
        let is_seam = |block: &&Block| {
            let written = old.text.slice(block.span);
            let follows_blank = || {
                old.text
                    .line_of(block.span.start)
                    .checked_sub(1)
                    .is_some_and(|above| old.text.line(above).is_empty())
            };
            let closes_all = match block.kind {
                BlockKind::Heading { .. } => written.starts_with('#'),
                BlockKind::Paragraph => written.starts_with(['*', '[']) && follows_blank(),
                _ => false,
            };
            closes_all && old.text.line_around(block.span.end).start == block.span.start
        };
        let first = before.blocks_in(Span::new(0, edited.start)).iter().rfind(is_seam)?;
        let next = before.blocks_in(Span::new(edited.end + 1, old.text.len())).iter().find(is_seam);
        let stale = Span::new(first.span.start, next.map_or(old.text.len(), |it| it.span.start));
        let growth = text.len().checked_signed_diff(old.text.len())?;

        let seam = next.map(|it| Block { span: it.span.shifted(growth), ..*it });
        let end = seam.map_or(text.len(), |it| text.next_line_start(it.span.end));
        let mut fresh = Markup::parse(text, Span::new(stale.start, end)).ok()?;
        // How the parser recovers from an error may depend on text that is far away.
        let is_clean = before.errors.is_empty() && fresh.errors.is_empty();
        if !is_clean || (seam.is_some() && fresh.blocks.pop() != seam) {
            return None;
        }
        let (above, below) = (Span::new(0, stale.start), Span::new(stale.end, old.text.len()));
        let markup = Markup {
            blocks: joined(before.blocks_in(above), fresh.blocks, before.blocks_in(below), growth),
            fences: joined(before.fences_in(above), fresh.fences, before.fences_in(below), growth),
            errors: Vec::new(),
        };
        Some((Self { old, kept, stale, growth }, markup))
    }

    /// All those of `markup`, of which only the edited part is read.
    pub fn headings<'t>(
        &self,
        text: &'t Text,
        markup: &Markup,
        templates: &Templates,
    ) -> (Vec<Heading<'t>>, Vec<Headline<'t>>) {
        let edited = Span::new(self.stale.start, self.stale.shifted(self.growth).end);
        let blocks = markup.blocks_in(edited);
        (
            self.around(&self.kept.headings, text, Heading::all(text, blocks, templates)),
            self.around(&self.kept.headlines, text, Headline::all(text, blocks, templates)),
        )
    }

    fn around<'t, T: OfBlock>(
        &self,
        kept: &Kept<T>,
        text: &'t Text,
        fresh: Vec<T::With<'t>>,
    ) -> Vec<T::With<'t>> {
        let above = kept.moved(Span::new(0, self.stale.start), text, 0);
        let below = kept.moved(Span::new(self.stale.end, usize::MAX), text, self.growth);
        above.chain(fresh).chain(below).collect()
    }

    /// The finding that `frame` would build, if the old document has it untouched.
    pub fn finding(&self, text: &Text, frame: &Frame) -> Option<Finding> {
        let is_above = frame.span.end <= self.stale.start;
        let by = if is_above { 0 } else { self.growth };
        let was = frame.span.shifted(-by);
        let old = self.old.finding_at(was.start).filter(|old| {
            (is_above || was.start >= self.stale.end)
                && old.in_report
                && old.span == was
                && old.title.as_ref().map(|it| &it.value)
                    == frame.title.words.as_ref().map(|it| &it.value)
                && old.template == frame.template
        })?;
        let mut finding = Finding { text: text.clone(), ..Finding::clone(old) };
        finding.shift(by);
        // Its group's heading lies outside it, and may have changed.
        finding.name(&frame.title);
        finding.rate(frame.claim.clone(), frame.overruled.clone());
        Some(finding)
    }
}

/// An edit at the very start or end of a line may join that line to its neighbour.
fn widened(span: Span) -> Span {
    Span::new(span.start.saturating_sub(1), span.end + 1)
}

fn joined<T: Shift + Clone>(above: &[T], fresh: Vec<T>, below: &[T], growth: isize) -> Vec<T> {
    let mut below = below.to_vec();
    below.shift(growth);
    [above, &fresh, &below].concat()
}
