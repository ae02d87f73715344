//! Shared text with a line index, and the ranges that point into it.
//!
//! Lines end at LF, CRLF or a lone CR, as in LSP, and count from 1, as in a citation. No method
//! here panics on a range or a line that does not fit: it is clamped.

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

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
    pub(crate) fn within(whole: &str, part: &str) -> Self {
        let start = part.as_ptr().addr().wrapping_sub(whole.as_ptr().addr());
        debug_assert!(start <= whole.len(), "{part:?} is not a slice of the text");
        Self::new(start, start + part.len())
    }

    /// Those of `items`, which are in the order of the text, that start inside this span.
    pub(crate) fn select<T>(self, items: &[T], span_of: impl Fn(&T) -> Span) -> &[T] {
        let rest = &items[items.partition_point(|item| span_of(item).start < self.start)..];
        &rest[..rest.partition_point(|item| span_of(item).start < self.end)]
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

/// Immutable text that is cheap to clone.
#[derive(Clone, Default)]
pub struct Text(Arc<Inner>);

#[derive(Default)]
struct Inner {
    string: Box<str>,
    line_starts: OnceLock<Box<[usize]>>,
}

impl Text {
    pub fn new(string: impl Into<Box<str>>) -> Self {
        Self(Arc::new(Inner { string: string.into(), line_starts: OnceLock::new() }))
    }

    pub fn as_str(&self) -> &str {
        &self.0.string
    }

    pub fn span(&self) -> Span {
        Span::new(0, self.len())
    }

    pub fn slice(&self, span: Span) -> &str {
        let end = self.floor_char_boundary(span.end);
        &self.as_str()[self.floor_char_boundary(span.start).min(end)..end]
    }

    /// The number of lines as an auditor counts them: a final line ending starts no new line.
    pub fn line_count(&self) -> usize {
        let starts = self.line_starts();
        starts.len() - usize::from(starts.last() == Some(&self.len()))
    }

    /// The line that holds `offset`.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The lines that `span` lies on. A span that ends with a line ending stays on that line.
    pub fn lines_of(&self, span: Span) -> Lines {
        let last = span.end.saturating_sub(1).max(span.start);
        Lines::new(self.line_of(span.start), self.line_of(last))
    }

    /// The line and the column of `offset`, both from 1; columns count characters.
    pub fn line_column(&self, offset: usize) -> (usize, usize) {
        let line = self.line_of(offset);
        let before = self.slice(Span::new(self.line_start(line), offset));
        (line, before.chars().count() + 1)
    }

    /// Where `line` starts; the end of the text for a line past it.
    pub fn line_start(&self, line: usize) -> usize {
        self.line_starts().get(line.saturating_sub(1)).copied().unwrap_or(self.len())
    }

    /// `line` without its ending.
    pub fn line_span(&self, line: usize) -> Span {
        let whole = Span::new(self.line_start(line), self.line_start(line.saturating_add(1)));
        let length = self.slice(whole).trim_end_matches(['\r', '\n']).len();
        Span::new(whole.start, whole.start + length)
    }

    pub fn line(&self, line: usize) -> &str {
        self.slice(self.line_span(line))
    }

    /// From the start of the first line to the end of the last, without its ending.
    pub fn lines_span(&self, lines: Lines) -> Span {
        Span::new(self.line_start(lines.first), self.line_span(lines.last).end)
    }

    /// `span` without the white space at either end.
    pub fn trim(&self, span: Span) -> Span {
        let text = self.slice(span);
        let start = span.start + text.len() - text.trim_start().len();
        Span::new(start, start + text.trim().len())
    }

    /// The span of `part`, which must be a slice of this text.
    pub fn span_of(&self, part: &str) -> Span {
        Span::within(self, part)
    }

    /// `part`, which must be a slice of this text, with its span.
    pub fn spanned(&self, part: &str) -> Spanned {
        Spanned::new(part, self.span_of(part))
    }

    /// The lines of `span`, cut to it and without their endings.
    pub fn lines_in(&self, span: Span) -> impl Iterator<Item = &str> {
        let mut rest = self.slice(span);
        std::iter::from_fn(move || {
            let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
            let (line, ending) = rest.split_at(end);
            let more = !rest.is_empty();
            rest = ending.strip_prefix("\r\n").or(ending.get(1..)).unwrap_or(ending);
            more.then_some(line)
        })
    }

    /// Where the line after the one that holds `offset` starts.
    pub(crate) fn next_line_start(&self, offset: usize) -> usize {
        self.line_start(self.line_of(offset) + 1)
    }

    /// The line ending that new lines should take: that of the first line.
    pub fn newline(&self) -> &'static str {
        match memchr::memchr(b'\n', self.as_bytes()) {
            Some(at) if at > 0 && self.as_bytes()[at - 1] == b'\r' => "\r\n",
            _ => "\n",
        }
    }

    fn line_starts(&self) -> &[usize] {
        self.0.line_starts.get_or_init(|| {
            let bytes = self.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
                .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
            std::iter::once(0).chain(ends.map(|at| at + 1)).collect()
        })
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.as_str() == other.as_str()
    }
}

impl Eq for Text {}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Text({} bytes)", self.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_end_where_lsp_ends_them() {
        let text = Text::new("a\r\nb\rc\u{2028}d\n");
        assert_eq!(text.line_count(), 3);
        assert_eq!([text.line(1), text.line(2), text.line(3)], ["a", "b", "c\u{2028}d"]);
        assert_eq!(text.newline(), "\r\n");
        assert_eq!(Text::new("").line_count(), 0);
        assert_eq!(Text::new("a\nb").line_count(), 2);
    }

    #[test]
    fn ranges_that_do_not_fit_are_clamped() {
        let text = Text::new("é\nb");
        assert_eq!(text.slice(Span::new(1, 99)), "é\nb");
        assert_eq!(text.slice(Span::new(4, 2)), "");
        assert_eq!(text.line(usize::MAX), "");
        assert_eq!(text.line_column(2), (1, 2));
    }
}
