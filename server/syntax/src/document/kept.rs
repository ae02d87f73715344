//! What was read of each heading by itself, kept apart from the text so that an edit reads only its own.

use findings_text::{Span, Text};

use crate::finding::heading::Heading;
use crate::report::Headline;

/// What depends on one block alone, and borrows its words from the text.
pub(crate) trait OfBlock {
    type With<'t>: OfBlock;

    fn span(&self) -> Span;
    fn words(&self) -> &str;
    /// The same after it has moved by `by` bytes, where it has those `words`.
    fn moved<'t>(&self, words: &'t str, by: isize) -> Self::With<'t>;
}

/// Each has no words, but comes with their span.
#[derive(Debug, PartialEq)]
pub(crate) struct Kept<T>(Vec<(T, Span)>);

#[derive(Debug, PartialEq)]
pub(crate) struct KeptHeadings {
    pub headings: Kept<Heading<'static>>,
    pub headlines: Kept<Headline<'static>>,
}

impl<T: OfBlock> Kept<T> {
    pub fn of(text: &Text, all: &[impl OfBlock<With<'static> = T>]) -> Self {
        Self(Vec::from_iter(all.iter().map(|it| (it.moved("", 0), text.span_of(it.words())))))
    }

    /// Those that started inside `span`, in a `text` that has them `by` bytes further on.
    pub fn moved<'t>(
        &self,
        span: Span,
        text: &'t Text,
        by: isize,
    ) -> impl Iterator<Item = T::With<'t>> {
        let inside = span.select(&self.0, |(kept, _)| kept.span());
        inside.iter().map(move |(kept, words)| kept.moved(text.slice(words.shifted(by)), by))
    }
}
