//! Shared text with a line index.
//!
//! Lines end at LF, CRLF or a lone CR, as in LSP, and count from 1, as in a citation. No method
//! here panics on a range or a line that does not fit: it is clamped.

use crate::encoding::Encoding;
use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use crate::{Lines, Span, Spanned};

/// Immutable text that is cheap to clone.
#[derive(Clone, Default)]
pub struct Text(Arc<Inner>);

#[derive(Default)]
struct Inner {
    string: Box<str>,
    encoding: Encoding,
    line_starts: OnceLock<Box<[usize]>>,
}

impl Text {
    pub fn new(string: impl Into<Box<str>>) -> Self {
        Self::decoded(string, Encoding::default())
    }

    pub(crate) fn decoded(string: impl Into<Box<str>>, encoding: Encoding) -> Self {
        Self(Arc::new(Inner { string: string.into(), encoding, line_starts: OnceLock::new() }))
    }

    /// That of the file which it was read from; UTF-8 for any other text.
    pub fn encoding(&self) -> Encoding {
        self.0.encoding
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0.string
    }

    pub fn span(&self) -> Span {
        Span::new(0, self.len())
    }

    #[inline]
    pub fn slice(&self, span: Span) -> &str {
        self.get(span.start..span.end).unwrap_or_else(|| self.clamped(span))
    }

    #[cold]
    fn clamped(&self, span: Span) -> &str {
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

    /// The line that `offset` is on, without its ending.
    pub fn line_around(&self, offset: usize) -> Span {
        self.line_span(self.line_of(offset))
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
    #[track_caller]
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
    pub fn next_line_start(&self, offset: usize) -> usize {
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

    #[inline]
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

    #[test]
    #[should_panic = "not a slice"]
    fn a_copy_of_a_part_has_no_span() {
        Text::new("vault").span_of(&String::from("vault"));
    }
}
