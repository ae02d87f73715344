//! Splits code into tokens, by a few facts about its language. It never fails, so it also serves for
//! quoted fragments.

use crate::TokenKind;

pub struct Syntax {
    pub line_comment: &'static str,
    /// What opens and what closes a comment of several lines.
    pub block_comment: (&'static str, &'static str),
    /// Such a comment may hold another.
    pub nests_comments: bool,
    /// Indentation says which block a statement is in.
    pub is_indented: bool,
    /// Each opens a string that ends with its line, if it is left open.
    pub quotes: &'static [u8],
    /// Each opens a string that may run over several lines.
    pub long_quotes: &'static [u8],
    /// What stands between a type and its member.
    pub separator: &'static str,
    /// A statement ends with a semicolon, and not with its line.
    pub has_semicolons: bool,
    /// `@` is part of its code, so one in a quoted line need not start the auditor's remark.
    pub has_at_sign: bool,
}

impl Syntax {
    pub(crate) const LIKE_C: Self = Self {
        line_comment: "//",
        block_comment: ("/*", "*/"),
        nests_comments: false,
        is_indented: false,
        quotes: b"\"'",
        long_quotes: b"",
        separator: ".",
        has_semicolons: true,
        has_at_sign: false,
    };

    pub(crate) const LIKE_PYTHON: Self = Self {
        line_comment: "#",
        block_comment: ("\"\"\"", "\"\"\""),
        is_indented: true,
        has_semicolons: false,
        ..Self::LIKE_C
    };

    #[inline]
    pub(crate) fn first_token(
        &self,
        text: &str,
        is_keyword: impl Fn(&str) -> bool,
    ) -> Option<(TokenKind, usize)> {
        let (bytes, (open, close)) = (text.as_bytes(), self.block_comment);
        Some(match bytes {
            [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$', ..] => {
                let in_word =
                    |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$');
                let word = &text[..bytes.iter().take_while(in_word).count()];
                (
                    if is_keyword(word) { TokenKind::Keyword } else { TokenKind::Identifier },
                    word.len(),
                )
            }
            [b'0'..=b'9', ..] => (TokenKind::Number, number_length(bytes)),
            _ if text.starts_with(self.line_comment) => (TokenKind::Comment, line_length(text)),
            _ if self.nests_comments && text.starts_with(open) => {
                (TokenKind::Comment, nested_length(bytes, open.as_bytes(), close.as_bytes()))
            }
            _ if text.starts_with(open) => {
                let end = memchr::memmem::find(&bytes[open.len()..], close.as_bytes());
                (TokenKind::Comment, end.map_or(bytes.len(), |at| open.len() + at + close.len()))
            }
            [quote, ..] if self.quotes.contains(quote) => {
                (TokenKind::String, string_length(bytes, false))
            }
            [quote, ..] if self.long_quotes.contains(quote) => {
                (TokenKind::String, string_length(bytes, true))
            }
            [b':', b':', ..] if self.separator == "::" => (TokenKind::Punctuation, 2),
            [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => (TokenKind::Punctuation, 3),
            [b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'*' | b'/' | b'%' | b':', b'=', ..]
            | [b'&' | b'|' | b'^', b'=', ..]
            | [b'=' | b'-', b'>', ..] => (TokenKind::Punctuation, 2),
            [first @ (b'+' | b'-' | b'*' | b'&' | b'|' | b'<' | b'>'), next, ..]
                if first == next =>
            {
                (TokenKind::Punctuation, 2)
            }
            _ => (TokenKind::Punctuation, text.chars().next()?.len_utf8()),
        })
    }
}

pub(crate) fn line_length(text: &str) -> usize {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())
}

fn nested_length(bytes: &[u8], open: &[u8], close: &[u8]) -> usize {
    let (mut at, mut depth) = (open.len(), 1);
    while depth > 0 && at < bytes.len() {
        if bytes[at..].starts_with(close) {
            (at, depth) = (at + close.len(), depth - 1);
        } else if bytes[at..].starts_with(open) {
            (at, depth) = (at + open.len(), depth + 1);
        } else {
            at += 1;
        }
    }
    at
}

fn number_length(bytes: &[u8]) -> usize {
    let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let mut at = 1;
    loop {
        at += match &bytes[at..] {
            [b'e' | b'E', b'-', b'0'..=b'9', ..] if !is_hex => 3,
            [b'.', b'0'..=b'9', ..] => 2,
            [byte, ..] if byte.is_ascii_alphanumeric() || *byte == b'_' => 1,
            _ => return at,
        };
    }
}

/// Of the string that `bytes` start with. Between backticks, a backslash escapes nothing.
pub(crate) fn string_length(bytes: &[u8], is_long: bool) -> usize {
    let mut at = 1;
    loop {
        at += match &bytes[at..] {
            [] => return at,
            [b'\n' | b'\r', ..] if !is_long => return at,
            [quote, ..] if *quote == bytes[0] => return at + 1,
            _ if bytes[0] == b'`' => 1,
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', _, ..] => 2,
            _ => 1,
        };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::solidity::tokens;

    fn texts(source: &str) -> Vec<&str> {
        tokens(source).map(|token| token.text(source)).collect()
    }

    #[test]
    fn each_kind_is_told_apart() {
        use TokenKind::*;
        let kinds: Vec<_> =
            tokens("uint96 uint7 = 1e-3 hex'0a' /* c */").map(|token| token.kind).collect();
        assert_eq!(kinds, [Keyword, Identifier, Punctuation, Number, String, Comment]);
    }

    #[test]
    fn operators_and_literals_stay_whole() {
        assert_eq!(texts("a>>=1_0.5**b=>c"), ["a", ">>=", "1_0.5", "**", "b", "=>", "c"]);
        assert_eq!(texts("0x1e-2"), ["0x1e", "-", "2"]);
        assert_eq!(texts(r#""a\"//b" c"#), [r#""a\"//b""#, "c"]);
    }

    #[test]
    fn what_is_left_open_ends_with_its_line_or_the_text() {
        assert_eq!(texts("it's\r\nx … /*/ y"), ["it", "'s", "x", "…", "/*/ y"]);
    }

    proptest! {
        #[test]
        fn nothing_but_white_space_is_dropped(source in "[a1e.é'\"\\\\/*=\r\n ]{0,24}") {
            let squeezed = |text: &str| text.split_whitespace().collect::<String>();
            prop_assert_eq!(squeezed(&texts(&source).concat()), squeezed(&source));
        }
    }
}
