//! Where a link or a jump to a finding, or to the code that it cites, leads.

use std::path::PathBuf;

use findings_syntax::Finding;
use findings_text::page::Destination;
use findings_text::{Lines, Span, Text};

use crate::{FindingFile, Located, Place, SourceFile, Workspace, history};

/// A place to go to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub path: PathBuf,
    /// The text that `span` refers to.
    pub text: Text,
    pub span: Span,
}

impl Target {
    /// Those lines of `file`, or its start.
    pub fn source(file: &SourceFile, lines: Option<Lines>) -> Self {
        let span = lines.map_or(Span::at(0), |lines| file.text.trim(file.text.lines_span(lines)));
        Self { path: file.path.clone(), text: file.text.clone(), span }
    }

    /// The title of `finding`.
    pub fn finding(file: &FindingFile, finding: &Finding) -> Self {
        Self { path: file.path.to_path_buf(), text: file.text().clone(), span: finding.anchor() }
    }
}

/// A target with the words to list it under.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    pub label: String,
    pub detail: Option<String>,
    pub target: Target,
}

impl FindingFile {
    /// The title of `finding`, which is in this file.
    pub fn destination(&self, finding: &Finding) -> Destination {
        Destination::new(&self.path, self.text().line_of(finding.anchor().start))
    }
}

impl Place {
    /// It must be a place in the working copy.
    pub fn destination(&self) -> Destination {
        Destination::new(&self.file.path, self.lines.map_or(1, |lines| lines.first))
    }
}

impl Workspace<'_> {
    /// Where those lines are now, if they are anywhere.
    pub fn destination(&self, located: &Located) -> Option<Destination> {
        Some(history::place_now(self, located)?.destination())
    }
}
