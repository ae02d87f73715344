//! Walks a document's headings, and says which of them begin findings and where each ends.
//!
//! Levels alone do not tell: reports put a finding's sections at its own level, and keep whatever
//! headings each author typed.

use findings_text::Span;

use super::entry::FindingHead;
use super::group::SeverityGroup;
use super::headline::Headline;
use super::phrase::{is_about_findings, names_findings, names_known_issues};
use super::source::{LOOKAHEAD, ReportText};
use crate::finding::heading::{Heading, LABEL};
use crate::{Block, Role};

/// The findings that the headings begin.
pub(super) fn findings(source: &ReportText) -> Vec<FindingHead> {
    let mut walk =
        HeadingWalk { source, found: Vec::new(), open: None, group: None, announced: None };
    (0..source.headlines.len()).for_each(|index| walk.visit(index));
    walk.close(source.text.len());
    walk.found
}

struct HeadingWalk<'a> {
    source: &'a ReportText<'a>,
    found: Vec<FindingHead>,
    open: Option<FindingHead>,
    /// The group that the walk is in, and the level of its heading.
    group: Option<(u8, SeverityGroup)>,
    /// The level of the "Findings" heading that the walk is under.
    announced: Option<u8>,
}

impl HeadingWalk<'_> {
    fn visit(&mut self, index: usize) {
        let head = &self.source.headlines[index];
        if let Some(group) = head.group.as_ref()
            && !head.is_title
            && self.heads_group(index)
        {
            self.leave(head);
            self.group = Some((head.level, group.clone()));
        } else if head.is_title || (!self.source.is_shape_stated && self.begins_finding(index)) {
            self.begin(index);
        } else if self.open.is_none() || self.ends_finding(index) {
            self.leave(head);
            self.group = self.group.take().filter(|(level, _)| *level < head.level);
            self.announced = self.announced.filter(|&level| level < head.level);
            if names_findings(head.words) && !names_known_issues(head.words) {
                self.announced = Some(head.level);
            }
        }
    }

    /// Inside a finding, "High" is more likely its severity than the start of a group.
    fn heads_group(&self, index: usize) -> bool {
        let head = &self.source.headlines[index];
        let next = self.source.headlines.get(index + 1);
        let leads = next.is_some_and(|next| next.title.id_severity().is_some());
        // Under a group, "Gas optimizations" with only text below it is the title of one finding.
        if self.is_under_group(head)
            && !leads
            && next.is_none_or(|next| next.level <= head.level || next.role.is_some())
        {
            return false;
        }
        match &self.open {
            Some(open) if open.title.id.is_none() && open.group.is_none() => {
                head.level <= open.level || next.is_some_and(|next| next.level > head.level)
            }
            Some(open) if head.level == open.level => {
                leads || next.is_none_or(|next| next.level > head.level && next.role.is_none())
            }
            Some(open) => head.level < open.level || (leads && self.direct_body(index).is_empty()),
            None => true,
        }
    }

    fn begins_finding(&self, index: usize) -> bool {
        let head = &self.source.headlines[index];
        if head.role.is_some()
            || head.title.words.is_none()
            || (head.title.id.is_none() && names_findings(head.words) && !self.is_under_group(head))
        {
            return false;
        }
        if head.title.id.is_none() && is_about_findings(head.words) {
            return false;
        }
        let Some(open) = &self.open else {
            return head.title.id.is_some()
                || self.is_listed(head)
                || self.source.is_rated(index)
                || self.source.has_sections(index);
        };
        match (&open.title.id, &head.title.id) {
            // Where titles read "Issue H-1", a heading with a bare id is the submitter's own, inside one.
            (Some(_), Some(_)) if open.has_noun && !head.has_noun(self.source.text) => false,
            (Some(own), Some(id)) if head.level > open.level => {
                head.level < LABEL
                    && id.value != own.value
                    && head.title.id_severity().is_some()
                    && open.has_noun == head.has_noun(self.source.text)
            }
            (_, Some(_)) if head.level <= open.level => true,
            (_, Some(_)) => {
                !self.has_begun(open, head)
                    || (head.title.id_severity().is_some() && open.group.is_none())
            }
            (Some(_), None)
                if head.level > open.level
                    || open.has_noun
                    || self.sections_stand_at(open, head) =>
            {
                false
            }
            (Some(_), None) => {
                self.is_listed(head)
                    || (self.has_begun(open, head)
                        && (self.source.is_rated(index) || self.source.has_sections(index)))
            }
            // "High" under a finding's own "Severity" heading.
            (None, None) if head.group.is_some() && head.level > open.level => false,
            (None, None) if head.level > open.level => {
                self.source.is_rated(index) && !self.has_begun(open, head)
            }
            (None, None) => {
                self.is_under_group(head)
                    || self.source.is_rated(index)
                    || self.source.has_sections(index)
            }
        }
    }

    fn ends_finding(&self, index: usize) -> bool {
        let head = &self.source.headlines[index];
        let Some(open) = self.open.as_ref().filter(|open| head.level <= open.level) else {
            return false;
        };
        if head.level == open.level {
            // It is the author's own heading if more of the finding's sections follow.
            let rest = self.source.headlines[index..].iter().take(LOOKAHEAD);
            let mut rest = rest.take_while(|it| {
                it.level >= open.level && it.title.id.is_none() && it.group.is_none()
            });
            return head.role.is_none()
                && !(open.title.id.is_some() && rest.any(|it| it.may_be_section));
        }
        // A chapter has a number or parts of its own, whatever a section may be called.
        let next = self.source.headlines.get(index + 1);
        let has_parts = next.is_some_and(|it| it.level > head.level && it.title.id.is_none())
            && self.direct_body(index).is_empty();
        let chapter = open.head.and_then(|it| self.source.headlines[it].parent);
        let is_chapter = (has_parts || head.title.number.is_some())
            && chapter.is_some_and(|it| self.source.headlines[it].level >= head.level);
        match head.role {
            _ if is_chapter && !self.sections_stand_at(open, head) => true,
            Some(Role::Summary | Role::References | Role::Tools) => {
                self.has_begun(open, head) && !self.sections_stand_at(open, head)
            }
            Some(_) => names_findings(head.words),
            None => !self.sections_stand_at(open, head),
        }
    }

    fn begin(&mut self, index: usize) {
        let head = &self.source.headlines[index];
        self.leave(head);
        // If a severity's heading has the level of the titles, it ends at an id of another severity.
        let holds = |(level, group): &(u8, SeverityGroup)| {
            *level < head.level
                || head
                    .title
                    .id_severity()
                    .is_some_and(|own| group.is_mixed || group.claim.severity == Some(own))
        };
        self.group = self.group.take().filter(holds);
        self.open = Some(FindingHead {
            span: Span::at(self.source.text.line_start(self.source.text.line_of(head.span.start))),
            body: head.span.end,
            title: head.title.clone(),
            group: self.group.as_ref().map(|(_, group)| group.clone()),
            level: head.level,
            is_rated: head.title.id_severity().is_some() || self.source.is_rated(index),
            has_noun: head.has_noun(self.source.text),
            is_announced: self.announced.is_some(),
            is_weak: false,
            head: Some(index),
            chapters: Vec::new(),
            summarised: None,
        });
    }

    /// Ends the open finding at `headline`. With no id, and findings under it, it was only a chapter.
    fn leave(&mut self, head: &Headline) {
        let is_title =
            |open: &FindingHead| open.head.is_some_and(|it| self.source.headlines[it].is_title);
        self.open
            .take_if(|open| open.title.id.is_none() && open.level < head.level && !is_title(open));
        self.close(self.source.text.line_start(self.source.text.line_of(head.span.start)));
    }

    fn close(&mut self, end: usize) {
        self.found.extend(
            self.open
                .take()
                .map(|open| FindingHead { span: Span::new(open.span.start, end), ..open }),
        );
    }

    /// Whether standing under a severity's heading makes it a title. Not if most titles there have ids.
    fn is_listed(&self, head: &Headline) -> bool {
        let start = self.group.as_ref().map_or(0, |(_, group)| group.claim.span.start);
        let recent = || {
            self.found
                .iter()
                .chain(&self.open)
                .rev()
                .take(LOOKAHEAD)
                .filter(|it| it.span.start > start)
        };
        self.is_under_group(head)
            && 2 * recent().filter(|it| it.title.id.is_some()).count() <= recent().count()
    }

    fn is_under_group(&self, head: &Headline) -> bool {
        self.group.as_ref().is_some_and(|(level, _)| *level < head.level)
    }

    /// Whether the open finding has had a section before `headline`.
    fn has_begun(&self, open: &FindingHead, head: &Headline) -> bool {
        self.sections_before(open, head).any(|heading| heading.role != Some(Role::Summary))
    }

    /// Whether the open finding's sections are at `headline`'s level, though that is above its own.
    fn sections_stand_at(&self, open: &FindingHead, head: &Headline) -> bool {
        self.sections_before(open, head).any(|heading| heading.level <= head.level)
    }

    fn sections_before(
        &self,
        open: &FindingHead,
        head: &Headline,
    ) -> impl Iterator<Item = &Heading<'_>> {
        let headings = Heading::within(self.source.headings, Span::new(open.body, head.span.start));
        headings.iter().take(LOOKAHEAD).filter(|heading| heading.role.is_some())
    }

    fn direct_body(&self, index: usize) -> &[Block] {
        self.source.markup.blocks_in(Span::new(
            self.source.headlines[index].span.end,
            self.source.start_of(index + 1),
        ))
    }
}
