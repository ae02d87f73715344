//! How much code there is.

use std::sync::Arc;

use findings_code::{DeclarationKind, inline_tests};
use findings_text::{Lines, Span};

use crate::SourceFile;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// The lines that are neither blank, nor only a comment, nor part of a test.
    pub sloc: usize,
    /// The same, with each function's signature counted as one line.
    pub nsloc: usize,
}

/// For each line of a file, whether it counts towards [`Size::sloc`].
pub struct CountedLines(Vec<bool>);

impl CountedLines {
    pub fn of(file: &SourceFile) -> Self {
        let mut counts = Vec::from_iter(file.code_by_line().iter().map(|it| !it.trim().is_empty()));
        for test in inline_tests(&file.text, file.language_or_default()) {
            let lines = file.text.lines_of(test);
            counts[lines.first - 1..lines.last].fill(false);
        }
        Self(counts)
    }

    pub fn within(&self, lines: Lines) -> usize {
        self.0.iter().take(lines.last).skip(lines.first - 1).filter(|it| **it).count()
    }
}

impl Size {
    pub fn of(file: &Arc<SourceFile>) -> Self {
        let counted = CountedLines::of(file);
        let sloc = counted.within(Lines::new(1, file.text.line_count()));
        let functions =
            file.outline().declarations.iter().filter(|it| it.kind == DeclarationKind::Function);
        let folded = functions.map(|function| {
            // The bracket that opens the body belongs to the signature.
            let rest = file.text.slice(Span::new(function.header.end, file.text.len()));
            let next = file.language_or_default().code_tokens(rest).next();
            let end = function.header.end
                + next.filter(|it| it.text(rest) == "{").map_or(0, |it| it.span.end);
            counted
                .within(file.text.lines_of(Span::new(function.header.start, end)))
                .saturating_sub(1)
        });
        Self { sloc, nsloc: sloc.saturating_sub(folded.sum()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn comments_do_not_count_and_a_signature_is_one_line() {
        let fixture = Fixture::new(
            "--- hardhat.config.js\nx\n--- src/Free.sol\n/* a\n b */\n\nfunction f(\n  uint a, // c\n  // d\n  uint b\n)\n{\n  g(\"//\");\n}",
        );
        let sizes = Vec::from_iter(fixture.workspace().scope_files().files.iter().map(Size::of));
        assert_eq!(sizes, [Size { sloc: 7, nsloc: 3 }]);
    }

    #[test]
    fn nested_comments_and_inline_tests_are_not_priced() {
        let fixture = Fixture::new(
            "--- a.rs\n/* a /* b */\nfn old() {}\n*/\nfn f() {}\n#[cfg(test)]\nmod tests {\n  fn t(\n  ) {}\n}",
        );
        assert_eq!(
            Size::of(&fixture.workspace().file("a.rs").unwrap()),
            Size { sloc: 1, nsloc: 1 }
        );
    }
}
