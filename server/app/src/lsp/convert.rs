//! Between byte offsets and the editor's positions. No other module counts columns.

use findings_text::{Edit, Span, Text};
use ropey::Rope;
use tower_lsp::lsp_types::{Position, Range, TextEdit};

/// What the client's columns count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PositionUnit {
    Utf8,
    #[default]
    Utf16,
}

impl PositionUnit {
    pub fn position(self, text: &Text, offset: usize) -> Position {
        let line = text.line_of(offset);
        let before = text.slice(Span::new(text.line_start(line), offset));
        let column = if self == Self::Utf8 || before.is_ascii() {
            before.len()
        } else {
            before.encode_utf16().count()
        };
        Position::new(line as u32 - 1, column as u32)
    }

    pub fn range(self, text: &Text, span: Span) -> Range {
        Range::new(self.position(text, span.start), self.position(text, span.end))
    }

    pub fn edit(self, text: &Text, edit: &Edit) -> TextEdit {
        TextEdit::new(self.range(text, edit.span), edit.text_for(text))
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(self, text: &Text, position: Position) -> usize {
        let line = text.line_span(position.line as usize + 1);
        line.start
            + self
                .within(text.slice(line).chars(), position.character)
                .map(char::len_utf8)
                .sum::<usize>()
    }

    pub fn span(self, text: &Text, range: Range) -> Span {
        let (start, end) = (self.offset(text, range.start), self.offset(text, range.end));
        Span::new(start.min(end), start.max(end))
    }

    /// As [`PositionUnit::offset`], in characters of a rope.
    pub fn char_index(self, rope: &Rope, position: Position) -> usize {
        let Some(line) = rope.get_line(position.line as usize) else { return rope.len_chars() };
        let characters = line.chars().take_while(|character| !matches!(character, '\r' | '\n'));
        rope.line_to_char(position.line as usize)
            + self.within(characters, position.character).count()
    }

    /// The characters that lie wholly before `column`.
    fn within(
        self,
        characters: impl Iterator<Item = char>,
        column: u32,
    ) -> impl Iterator<Item = char> {
        let mut used = 0;
        characters.take_while(move |character| {
            used += if self == Self::Utf8 { character.len_utf8() } else { character.len_utf16() };
            used <= column as usize
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rope_and_a_text_agree_on_every_position() {
        let source = "a😀é\r\nb\u{2028}c\rd\n";
        let (text, rope) = (Text::new(source), Rope::from_str(source));
        for encoding in [PositionUnit::Utf8, PositionUnit::Utf16] {
            for position in
                (0..6).flat_map(|line| (0..9).map(move |column| Position::new(line, column)))
            {
                assert_eq!(
                    rope.char_to_byte(encoding.char_index(&rope, position)),
                    encoding.offset(&text, position)
                );
            }
        }
        assert_eq!(PositionUnit::Utf16.position(&text, 5), Position::new(0, 3));
        assert_eq!(PositionUnit::Utf8.position(&text, 5), Position::new(0, 5));
    }
}
