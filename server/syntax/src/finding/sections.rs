//! Decides which headings open sections, and which part of the template each section is.

use findings_text::{Span, Text};
use rustc_hash::FxHashMap;

use super::heading::{Heading, LABEL};
use crate::markdown::bold_label;
use crate::remarks::{self, SectionStart};
use crate::template::key;
use crate::{Block, BlockKind, Role, Section, Status, Template};

/// The sections of a finding that ends at `end`, and its blocks with labels split off as headings.
pub(super) fn read(
    text: &Text,
    template: &Template,
    headings: &[Heading],
    blocks: &[Block],
    end: usize,
) -> (Vec<Section>, Vec<Block>) {
    let slots = Slots::of(template);
    let openers = openers(text, &slots, headings);
    let blocks = split_at_labels(text, blocks, &openers);
    let ends = openers.iter().skip(1).map(|next| next.span.start).chain([end]);
    let mut sections: Vec<Section> = openers
        .iter()
        .zip(ends)
        .map(|(heading, end)| section(text, &slots, heading, &blocks, end))
        .collect();
    if !template.frontmatter {
        slots.fill_by_role(&mut sections);
    }
    // What was typed under a heading may begin with a heading of its own.
    for index in (1..sections.len()).rev() {
        let (above, next) = (&sections[index - 1], &sections[index]);
        let is_own =
            !template.frontmatter && next.slot.is_none() && next.role != Some(Role::Discussion);
        let is_inside = is_own || (next.level > above.level && !template.frontmatter);
        if is_inside && !next.is_empty && above.body.is_empty() {
            sections[index - 1].is_empty = false;
        }
    }
    (sections, blocks)
}

/// Where each section starts, if no heading lies in a remark.
pub(super) fn boundaries(
    text: &Text,
    template: &Template,
    headings: &[Heading],
) -> Vec<SectionStart> {
    let slots = Slots::of(template);
    let boundary = |heading: &Heading| SectionStart {
        at: heading.span.start,
        has_role: heading.role.is_some() || slots.named(heading).is_some(),
    };
    openers(text, &slots, headings).into_iter().map(boundary).collect()
}

fn openers<'a>(text: &Text, slots: &Slots, headings: &'a [Heading<'a>]) -> Vec<&'a Heading<'a>> {
    let strict = slots.template.frontmatter;
    // In a strict template only its own sections count; elsewhere, every role.
    let part = |heading: &Heading| match slots.named(heading) {
        Some(slot) => Some(slots.template.sections[slot].role),
        None => heading.role.filter(|_| !strict),
    };
    let mut highest = FxHashMap::default();
    for heading in headings {
        let level = highest.entry(part(heading)).or_insert(heading.level);
        *level = heading.level.min(*level);
    }
    let has_real = headings.iter().any(|it| it.level < LABEL && part(it).is_some());
    let mut openers: Vec<&Heading> = Vec::new();
    for heading in headings {
        let opens = match (openers.last(), part(heading)) {
            (Some(open), _) if strict && is_reply_after(text, open, heading) => true,
            (_, None) if heading.level == LABEL => false,
            _ if strict && heading.level == LABEL && has_real => false,
            (None, _) => true,
            (Some(open), None) if strict => heading.level <= open.level && open.level < LABEL,
            (Some(open), None) => {
                // On a platform's form, every other heading was typed inside one of the fields.
                let is_field = !slots.template.telltales.is_empty() && open.role.is_some();
                let is_bare = text.trim(Span::new(open.span.end, heading.span.start)).is_empty();
                heading.level <= open.level
                    && open.level < LABEL
                    && !is_field
                    && !(is_bare && open.role.is_some())
            }
            (Some(open), Some(_)) if heading.level <= open.level => true,
            (Some(open), Some(role)) => {
                let is_new = highest.get(&Some(role)) == Some(&heading.level);
                // What closes a finding may also come first, as its credits do.
                let has_closed = is_closing(open.role) && openers.len() > 1;
                is_new
                    && part(open) != Some(role)
                    && (strict || is_closing(Some(role)) || !has_closed)
            }
        };
        if opens {
            openers.push(heading);
        }
    }
    openers
}

/// Whether `heading` is a label such as `**Team Response:** Fixed.` after the finding's last part, or
/// a real heading that ends such a reply.
fn is_reply_after(text: &Text, open: &Heading, heading: &Heading) -> bool {
    let is_label = |it: &Heading| it.level == LABEL && it.role == Some(Role::Discussion);
    let states_status = || Status::opening(text[heading.span.end..].trim_start()).is_some();
    let may_follow = is_label(open) || open.role == Some(Role::Recommendation);
    (is_label(heading) && may_follow && states_status())
        || (is_label(open) && heading.level < LABEL)
}

/// The parts that follow the account of the flaw. A "Scenario" under one of them is not a return
/// to that account.
fn is_closing(role: Option<Role>) -> bool {
    matches!(
        role,
        Some(Role::Poc | Role::Recommendation | Role::Tools | Role::References | Role::Discussion)
    )
}

fn section(text: &Text, slots: &Slots, heading: &Heading, blocks: &[Block], end: usize) -> Section {
    let inside = Span::new(heading.span.end, end).select(blocks, |block| block.span);
    let slot = slots.named(heading);
    let own = slot.map(|slot| &slots.template.sections[slot]);
    let is_filler = |block: &Block| {
        let written = text.slice(block.span).trim_matches(['_', '*']);
        matches!(block.kind, BlockKind::Comment | BlockKind::Heading { level: 1..=6 })
            || written.eq_ignore_ascii_case("no response")
            || own.is_some_and(|own| own.purpose == written)
    };
    let last = inside.last().map_or(heading.span.end, |block| block.span.end);
    let mut words = text.spanned(heading.words);
    remarks::take_from(&mut words.value);
    Section {
        heading: words,
        level: heading.level,
        role: own.map(|own| own.role).or(heading.role),
        slot,
        span: Span::new(heading.span.start, end),
        body: text.trim(Span::new(heading.span.end, last)),
        is_empty: inside.iter().all(is_filler),
    }
}

fn split_at_labels(text: &Text, blocks: &[Block], openers: &[&Heading]) -> Vec<Block> {
    let heading = BlockKind::Heading { level: LABEL };
    let mut labels = openers.iter().filter(|it| it.level == LABEL).map(|it| it.span).peekable();
    let mut split = Vec::with_capacity(blocks.len());
    for &(mut block) in blocks {
        while let Some(label) = labels.next_if(|label| label.start < block.span.end) {
            split
                .push(Block { span: text.trim(Span::new(block.span.start, label.start)), ..block });
            split.push(Block { kind: heading, span: label });
            block = Block {
                kind: BlockKind::Paragraph,
                span: text.trim(Span::new(label.end, block.span.end)),
            };
        }
        let written = text.slice(block.span);
        let is_bold_line = bold_label(written).is_some_and(|(_, rest)| rest.is_empty())
            && !written.contains(['.', '`']);
        let follows_label = split.last().is_some_and(|it: &Block| it.kind == heading);
        if block.kind == BlockKind::Paragraph && is_bold_line && !follows_label {
            block.kind = heading;
        }
        split.push(block);
    }
    split.retain(|block| !block.span.is_empty());
    split
}

struct Slots<'a> {
    template: &'a Template,
    keys: Vec<String>,
}

impl<'a> Slots<'a> {
    fn of(template: &'a Template) -> Self {
        Self { template, keys: template.sections.iter().map(|it| key(&it.heading)).collect() }
    }

    /// The section of the template that the heading names.
    fn named(&self, heading: &Heading) -> Option<usize> {
        self.keys.iter().position(|key| *key == heading.key).or_else(|| {
            // Grimoire accepts "Description of the flaw", and "PoC" is only an abbreviation.
            let mut sections = self.template.sections.iter().zip(&self.keys);
            let is_top = self.template.frontmatter && heading.level <= self.template.level;
            sections.position(|(section, key)| {
                is_top
                    && (heading.key.starts_with(key)
                        || (section.role == Role::Poc && heading.key == "poc"))
            })
        })
    }

    /// Gives each slot that no heading names to a section that does its job.
    fn fill_by_role(&self, sections: &mut [Section]) {
        let same: fn(Role, Role) -> bool = |a, b| a == b;
        let alike: fn(Role, Role) -> bool = |a, b| a.describes() && b.describes();
        for fits in [same, alike] {
            for (slot, wanted) in self.template.sections.iter().enumerate() {
                if sections.iter().any(|section| section.slot == Some(slot)) {
                    continue;
                }
                let free = sections.iter_mut().filter(|it| {
                    it.slot.is_none() && it.role.is_some_and(|role| fits(role, wanted.role))
                });
                if let Some(section) = free.min_by_key(|section| section.is_empty) {
                    section.slot = Some(slot);
                }
            }
        }
    }
}
