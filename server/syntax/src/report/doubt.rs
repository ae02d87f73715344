//! Says where a text looks like more findings than were read, or counts them differently.

use findings_text::{Span, plural, split_words};

use super::counts::StatedCounts;
use super::entry::FindingHead;
use super::phrase::says_none;
use super::source::ReportText;
use super::stated::REMEDY;
use super::unheaded::Region;
use crate::finding::heading::Heading;
use crate::{BlockKind, Doubt, Role, Severity, split_id};

/// The most doubts that one document draws.
const MOST_SAID: usize = 3;

/// What was made of a document.
pub(super) struct WhatWasRead<'a> {
    pub source: &'a ReportText<'a>,
    /// Empty if it is taken for one finding.
    pub entries: &'a [FindingHead],
    pub severities: &'a [Option<Severity>],
}

impl WhatWasRead<'_> {
    pub fn doubts(&self, tally: &StatedCounts, regions: &[Region]) -> Vec<Doubt> {
        let places = regions
            .iter()
            .filter_map(|it| self.of_empty_group(it))
            .chain(self.of_repeated_sections());
        let all = self
            .of_count(tally)
            .into_iter()
            .chain(places)
            .chain(self.of_missing_ids())
            .chain(self.of_unread_severities());
        let doubt = |(span, cause)| Doubt { span, message: format!("{cause}; {REMEDY}") };
        all.take(MOST_SAID).map(doubt).collect()
    }

    fn of_count(&self, tally: &StatedCounts) -> Option<(Span, String)> {
        let (stated, span) = tally.total()?;
        let is_one = self.entries.is_empty();
        let read = match self.entries.len() {
            0 => "it is read as one".to_owned(),
            1 => "1 was read".to_owned(),
            count => format!("{count} were read"),
        };
        let unrated = self.severities.iter().filter(|it| it.is_none()).count();
        let cause = match tally.agrees_with(self.severities) {
            false if !(is_one && stated < 2) => read,
            true if unrated > 0 && tally.lacks(self.severities) >= unrated => {
                format!("the severity of {unrated} was not read")
            }
            _ => return None,
        };
        Some((span, format!("the report counts {}, and {cause}", plural(stated, "finding"))))
    }

    fn of_empty_group(&self, region: &Region) -> Option<(Span, String)> {
        let source = self.source;
        let blocks = source.markup.blocks_in(region.body);
        let is_read = match &region.group {
            Some(group) => {
                self.severities.contains(&group.claim.severity)
                    || (group.is_mixed && !self.entries.is_empty())
            }
            None => !self.entries.is_empty(),
        };
        let is_meant = region.is_announced || (region.group.is_some() && !self.entries.is_empty());
        let is_listing = blocks.iter().any(|it| {
            matches!(it.kind, BlockKind::Item { .. } | BlockKind::Table | BlockKind::Html)
        });
        let has_findings = (source.shows_code(region.body)
            || (is_listing && region.group.is_some() && self.entries.is_empty()))
            && !says_none(source.text.slice(blocks.first()?.span));
        (is_meant
            && region.is_among_findings
            && !is_read
            && has_findings
            && !region.head.is_empty())
        .then(|| (region.head, "no finding was read under this heading".to_owned()))
    }

    /// A finding has one description and one recommendation. Several of each are several findings.
    fn of_repeated_sections(&self) -> impl Iterator<Item = (Span, String)> {
        let whole = self.entries.is_empty().then(|| self.source.text.span());
        self.entries.iter().map(|entry| entry.span).chain(whole).filter_map(|span| {
            let headings = Heading::within(self.source.headings, span);
            let own = headings
                .iter()
                .take_while(|it| it.role != Some(Role::Discussion) || it.key != "discussion");
            let mut rounds = own
                .filter(|it| {
                    it.role == Some(Role::Description) || it.role == Some(Role::Recommendation)
                })
                .collect::<Vec<_>>();
            rounds.dedup_by_key(|it| it.role);
            let again = rounds.windows(4).find(|it| {
                it[0].role == Some(Role::Description)
                    && it[0].key == it[2].key
                    && it[1].key == it[3].key
            })?;
            Some((
                again[2].span,
                format!(
                    "a second `{}` follows a `{}`, as if another finding began here",
                    again[2].words, again[1].words
                ),
            ))
        })
    }

    /// Most findings have no severity, though they speak of one.
    fn of_unread_severities(&self) -> Option<(Span, String)> {
        let ReportText { text, templates, .. } = self.source;
        let speaks = |line: &&str| {
            let lead = &line[..line.floor_char_boundary(60)];
            let is_severity = |word| templates.severity_word(word).is_some_and(|it| !it.is_weak);
            lead.to_ascii_lowercase().contains("severity") && split_words(lead).any(is_severity)
        };
        let unrated = self.entries.iter().zip(self.severities).filter(|(_, it)| it.is_none());
        let lines: Vec<&str> =
            unrated.filter_map(|(it, _)| text.lines_in(it.span).find(speaks)).collect();
        let is_most = 2 * lines.len() > self.entries.len();
        let first = is_most.then(|| lines[0])?;
        Some((
            text.span_of(first),
            format!(
                "the severity of {} was not read; expected a line such as `Severity: High`",
                plural(lines.len(), "finding")
            ),
        ))
    }

    /// An id that the series skips, and that starts a line which is no title.
    fn of_missing_ids(&self) -> impl Iterator<Item = (Span, String)> {
        let text = self.source.text;
        self.entries.windows(2).filter_map(|pair| {
            let [own, next] =
                [&pair[0], &pair[1]].map(|it| it.title.id.as_ref().map(|id| id.value.as_str()));
            let (prefix, digits) = split_id(own?);
            let skipped = format!(
                "{prefix}{:0width$}",
                digits.parse::<u32>().ok()?.checked_add(1)?,
                width = digits.len()
            );
            let is_read = next? == skipped
                || prefix.is_empty()
                || self.entries.iter().any(|it| it.key() == Some(&skipped));
            if is_read {
                return None;
            }
            let line = text.lines_in(Span::new(pair[0].body, pair[1].span.start)).find(|line| {
                line.trim_start_matches(['#', '*', '[', '-', ' ']).starts_with(&skipped)
            })?;
            Some((
                text.span_of(line),
                format!("`{skipped}` starts this line, and was not read as a finding"),
            ))
        })
    }
}
