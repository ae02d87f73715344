//! One finding of a report, before its body is read.

use findings_text::Span;

use super::group::SeverityGroup;
use crate::Claim;
use crate::finding::heading::LABEL;
use crate::finding::title::Title;

#[derive(Clone)]
pub(super) struct FindingHead {
    pub span: Span,
    /// Where the text below its title starts.
    pub body: usize,
    pub title: Title,
    pub group: Option<SeverityGroup>,
    pub level: u8,
    /// It has a severity of its own: in its id, in its title or just below.
    pub is_rated: bool,
    /// Its heading starts with "Issue" or "Finding".
    pub has_noun: bool,
    /// It stands under a heading such as "Findings".
    pub is_announced: bool,
    /// Its title is a plain item of a list, so it may be a remark and no finding.
    pub is_weak: bool,
    /// The headline that is its title, unless that is a list item or the like.
    pub head: Option<usize>,
    /// The headlines that it stands under, the nearest last.
    pub chapters: Vec<usize>,
    /// The severity that the report's summary table gives it.
    pub summarised: Option<Claim>,
}

impl FindingHead {
    /// A finding whose title is no heading.
    pub fn unheaded(span: Span, body: usize, title: Title, group: Option<SeverityGroup>) -> Self {
        Self {
            span,
            body,
            title,
            group,
            level: LABEL,
            is_rated: false,
            has_noun: false,
            is_announced: true,
            is_weak: false,
            head: None,
            chapters: Vec::new(),
            summarised: None,
        }
    }

    pub fn name(&self) -> &str {
        self.title.words.as_ref().map_or("", |words| &words.value)
    }

    /// Its id or its number.
    pub fn key(&self) -> Option<&str> {
        self.title.key().map(|it| it.value.as_str())
    }

    /// Whether it is a table's row that gives a severity, in a cell or in its id.
    pub fn is_rated_row(&self) -> bool {
        self.summarised.is_some() || self.title.id_severity().is_some()
    }
}

/// Whether `offset` is in one of `entries`, which are in order.
pub(super) fn is_inside(entries: &[FindingHead], offset: usize) -> bool {
    Span::latest(entries, offset, |it| it.span).is_some_and(|entry| offset < entry.span.end)
}
