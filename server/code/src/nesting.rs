//! How deep each statement lies, in the languages where only its indentation tells.

use findings_text::Text;

use crate::Language;

/// The first line of each statement, with the number of blocks around it. The width of the indentation
/// does not count. It is empty for a language with braces.
pub fn nesting(text: &Text, language: &'static dyn Language) -> Vec<(usize, usize)> {
    if !language.basics().syntax.is_indented {
        return Vec::new();
    }
    let (mut statements, mut widths) = (Vec::new(), Vec::new());
    let (mut brackets, mut ended_on, mut goes_on) = (0_usize, 0, false);
    for token in language.code_tokens(text) {
        let line = text.line_of(token.span.start);
        if line > ended_on && brackets == 0 && !goes_on {
            let width = token.span.start - text.line_start(line);
            widths.retain(|outer| *outer < width);
            statements.push((line, widths.len()));
            widths.push(width);
        }
        match token.text(text) {
            "(" | "[" | "{" => brackets += 1,
            ")" | "]" | "}" => brackets = brackets.saturating_sub(1),
            _ => {}
        }
        (ended_on, goes_on) = (text.line_of(token.span.end), token.text(text) == "\\");
    }
    statements
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_statement_that_goes_on_is_one_and_the_width_does_not_count() {
        let of = |code: &str| nesting(&Text::new(code), crate::language_of("a.vy").unwrap());
        assert_eq!(
            of("def f():\n  if a:\n       b(\n1)\n  # c\n  d"),
            [(1, 0), (2, 1), (3, 2), (6, 1)]
        );
    }
}
