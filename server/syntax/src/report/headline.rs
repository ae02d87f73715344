//! A heading of a report, read as everything that it might be: a title, a group or a section.

use findings_text::{Span, Text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::group::SeverityGroup;
use super::phrase::{is_about_findings, names_findings};
use crate::document::kept::OfBlock;
use crate::document::shift::Shift;
use crate::finding::heading::LABEL;
use crate::finding::severity;
use crate::finding::title::Title;
use crate::markdown::heading_text;
use crate::{Block, BlockKind, Role, Templates};

/// A heading, or a bold line that starts with an id.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Headline<'a> {
    pub span: Span,
    pub level: u8,
    pub words: &'a str,
    pub title: Title,
    pub group: Option<SeverityGroup>,
    /// Its role, if it is a section's name and nothing more.
    pub role: Option<Role>,
    /// Its words suggest a role.
    pub may_be_section: bool,
    /// The nearest heading above it with a higher level.
    pub parent: Option<usize>,
    /// Its siblings show that it begins a finding, whatever it says itself.
    pub is_title: bool,
}

impl OfBlock for Headline<'_> {
    type With<'t> = Headline<'t>;

    fn span(&self) -> Span {
        self.span
    }

    fn words(&self) -> &str {
        self.words
    }

    fn moved<'t>(&self, words: &'t str, by: isize) -> Headline<'t> {
        let Self {
            span, level, mut title, mut group, role, may_be_section, parent, is_title, ..
        } = self.clone();
        title.shift(by);
        group.shift(by);
        Headline {
            span: span.shifted(by),
            level,
            words,
            title,
            group,
            role,
            may_be_section,
            parent,
            is_title,
        }
    }
}

impl<'a> Headline<'a> {
    /// The headlines of `blocks` in order, each as it reads alone.
    pub fn all(text: &'a Text, blocks: &[Block], templates: &Templates) -> Vec<Self> {
        // Each finding of a report repeats the same sections, and those are read once.
        let mut sections: FxHashMap<&str, Self> = FxHashMap::default();
        let read = |block: &Block| {
            if !matches!(block.kind, BlockKind::Heading { .. }) {
                return Self::read(text, block, templates);
            }
            let written = text.slice(block.span);
            if let Some(twin) = sections.get(written) {
                let by = block.span.start.cast_signed() - twin.span.start.cast_signed();
                return Some(twin.moved(text.slice(text.span_of(twin.words).shifted(by)), by));
            }
            let head = Self::read(text, block, templates)?;
            sections.extend(head.may_be_section.then(|| (written, head.clone())));
            Some(head)
        };
        blocks.iter().filter_map(read).collect()
    }

    /// Reads the `headlines` of a whole document in the light of each other.
    pub(super) fn relate(headlines: &mut [Self]) {
        for index in 1..headlines.len() {
            let mut above = std::iter::successors(Some(index - 1), |at| headlines[*at].parent);
            headlines[index].parent =
                above.find(|at| headlines[*at].level < headlines[index].level);
        }
        // "Notes" is a group only beside the group of another severity.
        let is_strong = |head: &&Self| head.group.as_ref().is_some_and(|it| !it.is_weak);
        let homes: FxHashSet<_> =
            headlines.iter().filter(is_strong).map(|it| (it.level, it.parent)).collect();
        for head in headlines.iter_mut().filter(|it| it.group.as_ref().is_some_and(|it| it.is_weak))
        {
            if homes.contains(&(head.level, head.parent)) && head.role != Some(Role::Recommendation)
            {
                head.role = None;
            } else {
                head.group = None;
            }
        }
    }

    fn read(text: &'a Text, block: &Block, templates: &Templates) -> Option<Self> {
        let written = text.slice(block.span);
        let (span, level, words) = match block.kind {
            BlockKind::Heading { level } => (block.span, level, heading_text(written)),
            BlockKind::Paragraph if written.starts_with("**") => {
                let line = text.lines_in(block.span).next()?.trim_end();
                (text.span_of(line), LABEL, line.ends_with("**").then_some(line)?)
            }
            _ => return None,
        };
        let title = Title::read(text, words, true, templates);
        let is_plain = title.id.is_none();
        let may_be_group = is_plain && !is_about_findings(words);
        let group = if may_be_group { SeverityGroup::read(text, words, templates) } else { None };
        let is_severity = severity::is_label(
            words.split([':', '：']).next()?.trim_matches(|c: char| !c.is_alphabetic()),
        );
        let role = templates.role_named(words).or(is_severity.then_some(Role::Impact));
        let may_be_section = role.is_some() || templates.role_of(words).is_some();
        let head = Self {
            span,
            level,
            words,
            title,
            group,
            role: role.filter(|_| is_plain),
            may_be_section,
            parent: None,
            is_title: false,
        };
        // A `---` typed straight under a sentence makes a heading of it, though none was meant.
        let is_meant = written.starts_with('#')
            || (level < LABEL
                && (level == 1
                    || head.group.is_some()
                    || head.role.is_some()
                    || head.title.number.is_some()
                    || names_findings(words)));
        (is_meant || head.title.id_severity().is_some()).then_some(head)
    }

    /// Its words without its number, its id and its tag.
    pub fn name(&self) -> &str {
        self.title.words.as_ref().map_or(self.words, |words| &words.value)
    }

    pub fn has_noun(&self, text: &Text) -> bool {
        let lead = |id: Span| text.slice(Span::new(text.span_of(self.words).start, id.start));
        self.title
            .id
            .as_ref()
            .is_some_and(|id| lead(id.span).contains(|c: char| c.is_ascii_alphabetic()))
    }
}
