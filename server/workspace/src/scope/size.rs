//! How much code there is.

use std::sync::Arc;

use findings_code::{DeclarationKind, has_outline, is_source};
use findings_text::{Lines, Span};

use super::ScopeSource;
use crate::{SourceFile, Workspace};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// The lines that are neither blank nor only a comment.
    pub sloc: usize,
    /// The same, with each function's signature counted as one line.
    pub nsloc: usize,
}

impl Workspace<'_> {
    /// The files of code under audit, in any language. The scripts and the settings that lie beside
    /// contracts count only if the scope is stated and has them.
    pub fn files_in_scope(&self) -> Vec<Arc<SourceFile>> {
        let names = self.listing().files.iter().filter(|name| is_source(name));
        let mut scoped =
            Vec::from_iter(names.map(|name| (name, self.scope_of(name))).filter(|it| it.1.is_in));
        if scoped.iter().any(|(name, _)| has_outline(name)) {
            scoped.retain(|(name, scope)| has_outline(name) || scope.by != ScopeSource::Default);
        }
        scoped.into_iter().filter_map(|(name, _)| self.file(name).ok()).collect()
    }
}

impl Size {
    pub fn of(file: &Arc<SourceFile>) -> Self {
        let by_line = file.code_by_line();
        let count = |lines: Lines| {
            by_line[lines.first - 1..lines.last].iter().filter(|it| !it.trim().is_empty()).count()
        };
        let sloc = count(Lines::new(1, by_line.len()));
        let functions =
            file.outline().declarations.iter().filter(|it| it.kind == DeclarationKind::Function);
        let folded = functions.map(|function| {
            // The bracket that opens the body belongs to the signature.
            let rest = file.text.slice(Span::new(function.header.end, file.text.len()));
            let next = file.language_or_default().code_tokens(rest).next();
            let end = function.header.end
                + next.filter(|it| it.text(rest) == "{").map_or(0, |it| it.span.end);
            count(file.text.lines_of(Span::new(function.header.start, end))).saturating_sub(1)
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
        let sizes = Vec::from_iter(fixture.workspace().files_in_scope().iter().map(Size::of));
        assert_eq!(sizes, [Size { sloc: 7, nsloc: 3 }]);
    }
}
