//! Ranges of bytes and of lines.

use std::fmt;
use std::ops::Range;

/// A byte range, end excluded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The empty span at `offset`.
    pub const fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    /// Where `part`, a slice of `whole`, lies in it.
    ///
    /// # Panics
    /// If `part` is not a slice of `whole`. The span would be meaningless, and an edit made with it
    /// would damage the author's text.
    #[track_caller]
    pub fn within(whole: &str, part: &str) -> Self {
        let start = part.as_ptr().addr().checked_sub(whole.as_ptr().addr());
        match start {
            Some(start) if start + part.len() <= whole.len() => {
                Self::new(start, start + part.len())
            }
            _ => panic!("the part is not a slice of the text"),
        }
    }

    /// Those of `items`, which are in the order of the text, that start inside this span.
    pub fn select<T>(self, items: &[T], span_of: impl Fn(&T) -> Span) -> &[T] {
        let rest = &items[items.partition_point(|item| span_of(item).start < self.start)..];
        &rest[..rest.partition_point(|item| span_of(item).start < self.end)]
    }

    /// The last of `items`, which are in the order of the text, that starts no later than `offset`.
    pub fn latest<T>(items: &[T], offset: usize, span_of: impl Fn(&T) -> Span) -> Option<&T> {
        items[..items.partition_point(|item| span_of(item).start <= offset)].last()
    }

    /// Whether one of `spans`, which are in the order of the text, holds the byte at `offset`.
    pub fn any_holds(spans: &[Span], offset: usize) -> bool {
        Self::latest(spans, offset, |it| *it).is_some_and(|it| offset < it.end)
    }

    pub const fn len(self) -> usize {
        self.end.saturating_sub(self.start)
    }

    pub const fn is_empty(self) -> bool {
        self.end <= self.start
    }

    /// Whether a cursor at `offset` is on the span; a cursor just after its last character is.
    pub const fn touches(self, offset: usize) -> bool {
        self.start <= offset && offset <= self.end
    }

    pub const fn covers(self, inner: Span) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }

    /// Whether the spans share a byte or an end.
    pub const fn meets(self, other: Span) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    /// The smallest span that covers both.
    pub fn join(self, other: Span) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
    }

    pub const fn shifted(self, by: isize) -> Self {
        Self::new(self.start.saturating_add_signed(by), self.end.saturating_add_signed(by))
    }

    pub const fn range(self) -> Range<usize> {
        self.start..self.end
    }

    /// `spans` in order, with those that overlap made one.
    pub fn merged(mut spans: Vec<Self>) -> Vec<Self> {
        spans.sort_unstable();
        spans.dedup_by(|next, kept| {
            let overlaps = next.start < kept.end;
            if overlaps {
                *kept = kept.join(*next);
            }
            overlaps
        });
        spans
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

/// A value and the text that it was read from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spanned<T = String> {
    pub value: T,
    pub span: Span,
}

impl<T> Spanned<T> {
    pub fn new(value: impl Into<T>, span: Span) -> Self {
        Self { value: value.into(), span }
    }
}

/// A range of lines, counted from 1, both ends included. As written it may run backwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lines {
    pub first: usize,
    pub last: usize,
}

impl Lines {
    pub const fn new(first: usize, last: usize) -> Self {
        Self { first, last }
    }

    pub const fn one(line: usize) -> Self {
        Self::new(line, line)
    }

    pub const fn count(self) -> usize {
        self.last.saturating_add(1).saturating_sub(self.first)
    }

    pub const fn contains(self, line: usize) -> bool {
        self.first <= line && line <= self.last
    }

    pub const fn overlaps(self, other: Lines) -> bool {
        self.first <= other.last && other.first <= self.last
    }

    /// The smallest range that covers both.
    pub fn join(self, other: Lines) -> Self {
        Self::new(self.first.min(other.first), self.last.max(other.last))
    }
}

/// `12` or `12-20`.
impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.first == self.last {
            write!(f, "{}", self.first)
        } else {
            write!(f, "{}-{}", self.first, self.last)
        }
    }
}
