//! A document that may be a report, and what its headings say of the text under them.

use findings_text::{Span, Text};

use super::entry::FindingHead;
use super::group::SeverityGroup;
use super::headline::Headline;
use super::phrase::{is_about_findings, names_findings, names_report};
use crate::finding::heading::Heading;
use crate::finding::severity;
use crate::markdown::Markup;
use crate::{Claim, Templates};

/// How many headings ahead are searched, which keeps the reading linear.
pub(super) const LOOKAHEAD: usize = 24;

pub(super) struct ReportText<'a> {
    pub text: &'a Text,
    pub markup: &'a Markup,
    pub headings: &'a [Heading<'a>],
    pub templates: &'a Templates,
    pub headlines: Vec<Headline<'a>>,
    /// The file was named, or lies where findings do.
    pub is_expected: bool,
    /// A comment says which headlines are titles, so no other is.
    pub is_shape_stated: bool,
}

impl<'a> ReportText<'a> {
    pub fn new(
        text: &'a Text,
        markup: &'a Markup,
        headings: &'a [Heading<'a>],
        mut headlines: Vec<Headline<'a>>,
        templates: &'a Templates,
        is_expected: bool,
    ) -> Self {
        Headline::relate(&mut headlines);
        Self { text, markup, headings, templates, headlines, is_expected, is_shape_stated: false }
    }

    /// Whether a severity is in the heading, just under it, or in a section that comes first.
    pub fn is_rated(&self, index: usize) -> bool {
        let head = &self.headlines[index];
        let sections = self.headlines[index + 1..]
            .iter()
            .take(3)
            .take_while(|next| next.level > head.level && next.title.id.is_none());
        let stated = sections
            .take_while(|next| {
                next.role.is_some() || next.words.to_ascii_lowercase().contains("severity")
            })
            .count();
        let own = Span::new(head.span.end, self.start_of(index + 1 + stated));
        head.title.tag.is_some() || self.severity_in(own).is_some_and(|it| it.severity.is_some())
    }

    pub fn severity_in(&self, span: Span) -> Option<Claim> {
        severity::stated(self.text, &self.markup.blocks_cut_to(self.text, span), self.templates)
    }

    /// Each `Severity: High` of the document, in order.
    pub fn severity_labels(&self) -> Vec<Claim> {
        let blocks = &self.markup.blocks;
        let from = |at: usize| &blocks[at..blocks.len().min(at + 2)];
        let each = (0..blocks.len())
            .filter_map(|at| severity::stated(self.text, from(at), self.templates));
        let mut labels = Vec::from_iter(each.filter(|it| it.severity.is_some()));
        labels.dedup_by_key(|it| it.span);
        labels
    }

    pub fn has_severity_word(&self, line: &str) -> bool {
        let mut words = line.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty());
        words.any(|word| self.templates.severity_word(word).is_some_and(|it| !it.is_weak))
    }

    /// Whether the heading has both a description and a recommendation or a PoC under it.
    pub fn has_sections(&self, index: usize) -> bool {
        Heading::tell_and_answer(self.own_sections(index))
    }

    /// The sections under the heading, up to the first other heading.
    pub fn own_sections(&self, index: usize) -> &[Heading<'_>] {
        let head = &self.headlines[index];
        let below = self.headlines[index + 1..]
            .iter()
            .take(LOOKAHEAD)
            .take_while(|next| next.level > head.level);
        let own = below.take_while(|next| next.role.is_some()).count();
        Heading::within(self.headings, Span::new(head.span.end, self.start_of(index + 1 + own)))
    }

    pub fn start_of(&self, index: usize) -> usize {
        self.headlines.get(index).map_or(self.text.len(), |head| head.span.start)
    }

    /// The headlines that the one at `index` stands under, the nearest first.
    pub fn above(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.headlines[index].parent, |at| self.headlines[*at].parent)
    }

    /// The group that the heading is, or speaks of.
    pub fn group_of(&self, index: usize) -> Option<SeverityGroup> {
        let head = &self.headlines[index];
        let tagged = || {
            let claim = head.title.tag.clone()?;
            Some(SeverityGroup { claim, is_mixed: false, is_explicit: false, is_weak: false })
        };
        let mentioned = || SeverityGroup::mentioned(self.text, head.words, self.templates);
        head.group
            .clone()
            .or_else(tagged)
            .or_else(mentioned)
            .filter(|_| !is_about_findings(head.words))
    }

    /// Whether the heading says that findings stand under it.
    pub fn announces(&self, index: usize) -> bool {
        let words = self.headlines[index].words;
        (names_findings(words) && !is_about_findings(words))
            || self.group_of(index).is_some_and(|group| group.is_explicit)
    }

    /// Its first heading, if that is a group and no other is.
    pub fn only_group(&self) -> Option<usize> {
        let (_, others) = self.headlines.split_first()?;
        self.group_of(0)
            .filter(|group| group.is_explicit && others.iter().all(|it| it.group.is_none()))
            .map(|_| 0)
    }

    /// Whether its first heading is a report's title.
    pub fn is_titled_as_report(&self) -> bool {
        self.headlines.first().is_some_and(|first| names_report(first.words))
    }

    /// Gives each of `entries` the headings that it stands under. Those inside a finding are its own.
    pub fn place(&self, entries: &mut [FindingHead]) {
        let (mut headlines, mut open) = (self.headlines.iter().enumerate().peekable(), Vec::new());
        let leave =
            |open: &mut Vec<usize>, level| open.retain(|it| self.headlines[*it].level < level);
        for entry in entries {
            while let Some((index, head)) =
                headlines.next_if(|(_, it)| it.span.start < entry.span.end)
            {
                if head.span.start < entry.span.start {
                    leave(&mut open, head.level);
                    open.push(index);
                }
            }
            leave(&mut open, entry.level);
            entry.chapters.clone_from(&open);
        }
    }

    /// Whether the text at `span` names a file of code or shows code.
    pub fn shows_code(&self, span: Span) -> bool {
        let written = self.text.slice(span);
        !self.markup.fences_in(span).is_empty()
            || ["#L", ".sol", ".rs", ".vy", ".go", ".move", ".cairo"]
                .iter()
                .any(|it| written.contains(it))
    }
}
