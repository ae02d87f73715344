//! The smallest pieces of code, in any language.

use findings_text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    /// Also the words that are special only in places, such as `error`, `revert` and `msg`.
    Identifier,
    /// A reserved word or an elementary type.
    Keyword,
    Number,
    /// With its quotes and any `hex` or `unicode` prefix. An unclosed one ends with its line.
    String,
    Comment,
    /// An operator, a bracket, or a character that the language does not know.
    Punctuation,
}

impl Token {
    /// Its text in `source`, the text that it was read from.
    #[inline]
    pub fn text(self, source: &str) -> &str {
        source.get(self.span.range()).unwrap_or_default()
    }
}
