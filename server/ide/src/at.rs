//! Where the user is.

use std::path::Path;
use std::sync::Arc;

use findings_syntax::{Fields, Finding};
use findings_text::{Span, Text, paths};
use findings_workspace::{FileKind, Filed, FindingFile, SourceFile, Workspace};

/// A cursor or a selection, in a finding, a review's file or a source file.
pub struct At<'a> {
    pub ws: &'a Workspace<'a>,
    pub path: &'a Path,
    pub text: Text,
    /// Empty for a cursor. For links and lenses it is the whole file.
    pub span: Span,
    /// The finding, report or review file, if it is one.
    pub file: Option<&'a FindingFile>,
    /// The source file, if it is one.
    pub source: Option<Arc<SourceFile>>,
}

impl<'a> At<'a> {
    /// The whole file at `path`; `None` if it is neither a finding nor code under the root.
    pub fn file(ws: &'a Workspace<'a>, path: &'a Path) -> Option<Self> {
        let file = ws.document(path).map(|file| &**file);
        let source = (file.is_none() && !paths::is_markdown(path))
            .then(|| ws.file_by_path(path).ok())
            .flatten();
        let text =
            file.map(FindingFile::text).or(source.as_ref().map(|source| &source.text))?.clone();
        Some(Self { ws, path, span: text.span(), text, file, source })
    }

    #[must_use]
    pub fn with_span(self, span: Span) -> Self {
        Self { span, ..self }
    }

    pub fn offset(&self) -> usize {
        self.span.start
    }

    /// The line of the cursor, without its ending.
    pub(crate) fn line(&self) -> Span {
        self.text.line_around(self.offset())
    }

    /// The line of the cursor, up to the cursor.
    pub(crate) fn line_before(&self) -> &str {
        self.text.slice(Span::new(self.line().start, self.offset()))
    }

    pub(crate) fn shares_a_line_with(&self, span: Span) -> bool {
        self.text.lines_of(span).overlaps(self.text.lines_of(self.span))
    }

    /// The span of `text`, which ends at the cursor.
    pub(crate) fn typed(&self, text: &str) -> Span {
        Span::new(self.offset() - text.len(), self.offset())
    }

    /// The characters on both sides of the cursor, as far as `is_part` holds for them.
    pub(crate) fn word(&self, is_part: impl Fn(char) -> bool) -> Span {
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(self.offset()));
        let end = self.text.len() - after.trim_start_matches(&is_part).len();
        Span::new(before.trim_end_matches(&is_part).len(), end)
    }

    /// The fields of `finding`, if the cursor is among them.
    pub(crate) fn fields<'f>(&self, finding: &'f Finding) -> Option<&'f Fields> {
        finding.fields.as_ref().filter(|fields| fields.body.touches(self.offset()))
    }

    /// The finding that the cursor is in.
    pub fn finding(&self) -> Option<Filed<'a>> {
        let file = self.file.filter(|file| file.kind == FileKind::Findings)?;
        Some((file, file.document.finding_at(self.offset())?))
    }

    /// The finding, or the other text that is held against the code, that the cursor is in.
    pub fn passage(&self) -> Option<Filed<'a>> {
        let own = self.file?.document.passage_at(self.offset())?;
        self.passages().find(|(_, passage)| passage.span == own.span)
    }

    pub fn passages(&self) -> impl Iterator<Item = Filed<'a>> + use<'a> {
        self.file.into_iter().flat_map(FindingFile::passages)
    }

    /// All the findings of the file.
    pub fn findings(&self) -> impl Iterator<Item = (&'a FindingFile, &'a Finding)> + use<'a> {
        self.file
            .filter(|file| file.kind == FileKind::Findings)
            .into_iter()
            .flat_map(FindingFile::findings)
    }
}
