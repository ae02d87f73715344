//! Walks a document's headings, and says which of them begin findings and where each ends.
//!
//! Levels alone do not tell: reports put a finding's sections at its own level, and keep whatever
//! headings each author typed.

use findings_text::Span;

use super::entry::Entry;
use super::group::Group;
use super::mark::Mark;
use super::phrase::{names_apparatus, names_findings, names_known_issues};
use super::source::{LOOKAHEAD, Source};
use crate::finding::heading::{Heading, LABEL};
use crate::{Block, Role};

/// The findings that the headings begin.
pub(super) fn findings(source: &Source) -> Vec<Entry> {
    let mut walk =
        Walk { source, found: Vec::new(), open: None, group: None, announced: None, muted: None };
    (0..source.marks.len()).for_each(|index| walk.visit(index));
    walk.close(source.text.len());
    walk.found
}

struct Walk<'a> {
    source: &'a Source<'a>,
    found: Vec<Entry>,
    open: Option<Entry>,
    /// The group that the walk is in, and the level of its heading.
    group: Option<(u8, Group)>,
    /// The level of the "Findings" heading that the walk is under.
    announced: Option<u8>,
    /// The level of the "Known issues" heading that the walk is under.
    muted: Option<u8>,
}

impl Walk<'_> {
    fn visit(&mut self, index: usize) {
        let mark = &self.source.marks[index];
        self.muted = self.muted.filter(|&level| level < mark.level);
        if self.muted.is_some() {
            return;
        }
        if let Some(group) = mark.group.as_ref()
            && !mark.is_title
            && self.heads_group(index)
        {
            self.leave(mark);
            self.group = Some((mark.level, group.clone()));
        } else if mark.is_title || (!self.source.is_shape_stated && self.begins_finding(index)) {
            self.begin(index);
        } else if self.open.is_none() || self.ends_finding(index) {
            self.leave(mark);
            self.group = self.group.take().filter(|(level, _)| *level < mark.level);
            self.announced = self.announced.filter(|&level| level < mark.level);
            if names_known_issues(mark.words) {
                self.muted = Some(mark.level);
            } else if names_findings(mark.words) {
                self.announced = Some(mark.level);
            }
        }
    }

    /// Inside a finding, "High" is more likely its severity than the start of a group.
    fn heads_group(&self, index: usize) -> bool {
        let mark = &self.source.marks[index];
        let next = self.source.marks.get(index + 1);
        let leads = next.is_some_and(|next| next.title.id_severity().is_some());
        // Under a group, "Gas optimizations" with only text below it is the title of one finding.
        if self.is_under_group(mark)
            && !leads
            && next.is_none_or(|next| next.level <= mark.level || next.role.is_some())
        {
            return false;
        }
        match &self.open {
            Some(open) if open.title.id.is_none() && open.group.is_none() => {
                mark.level <= open.level || next.is_some_and(|next| next.level > mark.level)
            }
            Some(open) if mark.level == open.level => {
                leads || next.is_none_or(|next| next.level > mark.level && next.role.is_none())
            }
            Some(open) => mark.level < open.level || (leads && self.direct_body(index).is_empty()),
            None => true,
        }
    }

    fn begins_finding(&self, index: usize) -> bool {
        let mark = &self.source.marks[index];
        if mark.role.is_some()
            || mark.title.words.is_none()
            || (mark.title.id.is_none() && names_findings(mark.words) && !self.is_under_group(mark))
        {
            return false;
        }
        if mark.title.id.is_none() && names_apparatus(mark.words) {
            return false;
        }
        let Some(open) = &self.open else {
            return mark.title.id.is_some()
                || self.is_listed(mark)
                || self.source.is_rated(index)
                || self.source.has_sections(index);
        };
        match (&open.title.id, &mark.title.id) {
            // Where findings are headed "Issue H-1", a bare id is one that an author gave.
            (Some(_), Some(_)) if open.has_noun && !mark.has_noun(self.source.text) => false,
            (Some(own), Some(id)) if mark.level > open.level => {
                mark.level < LABEL
                    && id.value != own.value
                    && mark.title.id_severity().is_some()
                    && open.has_noun == mark.has_noun(self.source.text)
            }
            (_, Some(_)) if mark.level <= open.level => true,
            (_, Some(_)) => {
                !self.has_begun(open, mark)
                    || (mark.title.id_severity().is_some() && open.group.is_none())
            }
            (Some(_), None)
                if mark.level > open.level
                    || open.has_noun
                    || self.sections_stand_at(open, mark) =>
            {
                false
            }
            (Some(_), None) => {
                self.is_listed(mark)
                    || (self.has_begun(open, mark)
                        && (self.source.is_rated(index) || self.source.has_sections(index)))
            }
            // "High" under a finding's own "Severity" heading.
            (None, None) if mark.group.is_some() && mark.level > open.level => false,
            (None, None) if mark.level > open.level => {
                self.source.is_rated(index) && !self.has_begun(open, mark)
            }
            (None, None) => {
                self.is_under_group(mark)
                    || self.source.is_rated(index)
                    || self.source.has_sections(index)
            }
        }
    }

    fn ends_finding(&self, index: usize) -> bool {
        let mark = &self.source.marks[index];
        let Some(open) = self.open.as_ref().filter(|open| mark.level <= open.level) else {
            return false;
        };
        if mark.level == open.level {
            // It is the author's own heading if more of the finding's sections follow.
            let rest = self.source.marks[index..].iter().take(LOOKAHEAD);
            let mut rest = rest.take_while(|it| {
                it.level >= open.level && it.title.id.is_none() && it.group.is_none()
            });
            return mark.role.is_none()
                && !(open.title.id.is_some() && rest.any(|it| it.may_be_section));
        }
        match mark.role {
            Some(Role::Summary | Role::References | Role::Tools) => {
                self.has_begun(open, mark) && !self.sections_stand_at(open, mark)
            }
            Some(_) => names_findings(mark.words),
            None => !self.sections_stand_at(open, mark),
        }
    }

    fn begin(&mut self, index: usize) {
        let mark = &self.source.marks[index];
        self.leave(mark);
        // A group with the level of its findings lasts only while their ids agree with it.
        let holds = |(level, group): &(u8, Group)| {
            *level < mark.level
                || mark
                    .title
                    .id_severity()
                    .is_some_and(|own| group.is_mixed || group.claim.severity == Some(own))
        };
        self.group = self.group.take().filter(holds);
        self.open = Some(Entry {
            span: Span::at(self.source.text.line_start(self.source.text.line_of(mark.span.start))),
            body: mark.span.end,
            title: mark.title.clone(),
            group: self.group.as_ref().map(|(_, group)| group.clone()),
            level: mark.level,
            is_rated: mark.title.id_severity().is_some() || self.source.is_rated(index),
            has_noun: mark.has_noun(self.source.text),
            is_announced: self.announced.is_some(),
            is_weak: false,
            mark: Some(index),
            chapters: Vec::new(),
            summarised: None,
        });
    }

    /// Ends the open finding at `mark`. With no id, and findings under it, it was only a chapter.
    fn leave(&mut self, mark: &Mark) {
        let is_title = |open: &Entry| open.mark.is_some_and(|it| self.source.marks[it].is_title);
        self.open
            .take_if(|open| open.title.id.is_none() && open.level < mark.level && !is_title(open));
        self.close(self.source.text.line_start(self.source.text.line_of(mark.span.start)));
    }

    fn close(&mut self, end: usize) {
        self.found.extend(
            self.open.take().map(|open| Entry { span: Span::new(open.span.start, end), ..open }),
        );
    }

    /// Whether its place under a group makes it a finding. Where most of the group have ids, it does not.
    fn is_listed(&self, mark: &Mark) -> bool {
        let start = self.group.as_ref().map_or(0, |(_, group)| group.claim.span.start);
        let recent = || {
            self.found
                .iter()
                .chain(&self.open)
                .rev()
                .take(LOOKAHEAD)
                .filter(|it| it.span.start > start)
        };
        self.is_under_group(mark)
            && 2 * recent().filter(|it| it.title.id.is_some()).count() <= recent().count()
    }

    fn is_under_group(&self, mark: &Mark) -> bool {
        self.group.as_ref().is_some_and(|(level, _)| *level < mark.level)
    }

    /// Whether the open finding has had a section before `mark`.
    fn has_begun(&self, open: &Entry, mark: &Mark) -> bool {
        self.sections_before(open, mark).any(|heading| heading.role != Some(Role::Summary))
    }

    /// Whether the open finding's sections are at `mark`'s level, though that is above its own.
    fn sections_stand_at(&self, open: &Entry, mark: &Mark) -> bool {
        self.sections_before(open, mark).any(|heading| heading.level <= mark.level)
    }

    fn sections_before(&self, open: &Entry, mark: &Mark) -> impl Iterator<Item = &Heading<'_>> {
        let headings = Heading::within(self.source.headings, Span::new(open.body, mark.span.start));
        headings.iter().take(LOOKAHEAD).filter(|heading| heading.role.is_some())
    }

    fn direct_body(&self, index: usize) -> &[Block] {
        self.source.markup.blocks_in(Span::new(
            self.source.marks[index].span.end,
            self.source.start_of(index + 1),
        ))
    }
}
