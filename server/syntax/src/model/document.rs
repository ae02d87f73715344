//! A parsed Markdown file.

use std::sync::Arc;

use findings_text::{Span, Spanned, Text};

use super::{Complaint, Finding, Severity};
use crate::document::Basis;

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub text: Text,
    pub shape: Shape,
    /// Exactly one, unless the document is a report or is past a limit.
    pub findings: Vec<Arc<Finding>>,
    /// The text of a report outside its findings, cut at each heading. A piece is read as a finding
    /// is, but has no title and no sections, and only those that cite lines are kept.
    pub surroundings: Vec<Arc<Finding>>,
    /// The counts that a report's summary states.
    pub stated_counts: Vec<StatedCount>,
    pub set_aside: Vec<SetAside>,
    pub suppressions: Vec<Suppression>,
    /// Those that belong to no finding.
    pub complaints: Vec<Complaint>,
    pub(crate) basis: Arc<Basis>,
}

/// What the text alone says that a document is. Its place on disk may say more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// It has finding frontmatter, or a template's headings.
    Finding,
    Report,
    /// Any other Markdown. It is still read as one finding, for when it lies in a findings folder.
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StatedCount {
    /// `None` for the total.
    pub severity: Option<Severity>,
    pub count: Spanned<usize>,
}

/// What has a finding's shape, under a heading such as "False positives" or "General recommendations".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SetAside {
    pub span: Span,
    pub title: String,
    pub is_rated: bool,
}

/// A place where the text may hold other findings than were read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubt {
    pub span: Span,
    /// The cause and the remedy, in lower case and with no full stop.
    pub message: String,
    /// Further lines of which the same holds.
    pub others: Vec<Span>,
    /// The text itself shows it. Otherwise it is the second reader's opinion.
    pub is_sure: bool,
    /// Its lines could be titles, so that [`Decision::Line`] applies to them.
    pub is_of_titles: bool,
    /// The second reader reads the document otherwise, here or elsewhere.
    pub has_other_reading: bool,
}

impl Doubt {
    pub(crate) fn sure(span: Span, message: String) -> Self {
        Self {
            span,
            message,
            others: Vec::new(),
            is_sure: true,
            is_of_titles: false,
            has_other_reading: false,
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = Span> {
        [self.span].into_iter().chain(self.others.iter().copied())
    }
}

/// What a user says of the reading of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// The line at this offset is a finding's title, or is none; and so are the lines like it.
    Line { at: usize, is_title: bool },
    /// The second reader is right wherever it differs.
    OtherReading,
}

/// Why a [`Decision`] cannot be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Undecidable {
    #[error(
        "its frontmatter or its byline makes it one finding; remove that to have it read as a report"
    )]
    OneFinding,
    #[error(
        "this line cannot be a title; name a heading, a line that starts in bold, a list item or a table's row"
    )]
    NoCandidate,
    #[error(
        "the second reading is the same; say of one line that it is a title, or that it is no finding"
    )]
    NoOtherReading,
    #[error("it could not be read; `findings check` says why")]
    Unread,
    #[error("its titles have too many shapes to state; give them one form")]
    TooManyShapes,
    #[error("a comment says so already")]
    AlreadyStated,
}

/// `<!-- findings-ignore: rule, rule -->`, or `# findings-ignore: rule` in frontmatter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suppression {
    /// The comment.
    pub span: Span,
    pub rules: Vec<Spanned>,
    /// The text that it speaks for: the line that it ends or, on a line of its own, the next block
    /// (in frontmatter, the next line). `findings-ignore-all` speaks for the whole finding.
    pub covers: Span,
}

impl Document {
    pub fn finding_at(&self, offset: usize) -> Option<&Arc<Finding>> {
        holder(&self.findings, offset)
    }

    /// All the text that may cite code: the findings, and then the surroundings.
    pub fn passages(&self) -> impl Iterator<Item = &Arc<Finding>> {
        self.findings.iter().chain(&self.surroundings)
    }

    pub fn passage_at(&self, offset: usize) -> Option<&Arc<Finding>> {
        self.finding_at(offset).or_else(|| holder(&self.surroundings, offset))
    }

    /// Whether a `findings-ignore` comment switches `rule` off at `offset`.
    pub fn ignores(&self, rule: &str, offset: usize) -> bool {
        let mut here = self.suppressions.iter().filter(|it| it.covers.touches(offset));
        here.any(|it| it.rules.iter().any(|named| named.value == rule))
    }
}

fn holder(passages: &[Arc<Finding>], offset: usize) -> Option<&Arc<Finding>> {
    Span::latest(passages, offset, |it| it.span).filter(|passage| passage.span.touches(offset))
}
