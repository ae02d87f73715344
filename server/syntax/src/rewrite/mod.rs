//! Edits to a finding that leave every other byte as it was.

mod fields;
mod lines;

use findings_text::{Edit, Span};

use crate::template::SEVERITY_LABEL;
use crate::{BlockKind, Citation, Finding, key, yaml};

impl Finding {
    /// Adds the template's section number `slot`, in the template's order. `body` may be empty.
    pub fn add_section(&self, slot: usize, body: &str) -> Edit {
        let Some(wanted) = self.template.sections.get(slot) else {
            return Edit::insert(self.span.end, "");
        };
        let model = self.sections.iter().find(|section| section.slot.is_some());
        let heading = match model.map(|section| section.level) {
            Some(7) => format!("**{}**", wanted.heading),
            Some(level) => format!("{} {}", "#".repeat(level.into()), wanted.heading),
            None if self.in_report => format!("**{}**", wanted.heading),
            None => format!("{} {}", self.template.heading_marks(), wanted.heading),
        };
        let section = format!("{heading}\n\n{}", body.trim_end());
        let section = section.trim_end();
        let after = self.sections.iter().rposition(|it| it.slot.is_some_and(|other| other < slot));
        if let Some(start) = self
            .orphaned_account()
            .filter(|_| wanted.role.describes() && after.is_none() && body.is_empty())
        {
            return Edit::insert(start, format!("{section}\n\n"));
        }
        let later = &self.sections[after.map_or(0, |index| index + 1)..];
        let closes = |it: &&crate::Section| {
            it.slot.is_some_and(|other| other > slot) || it.role == Some(crate::Role::Discussion)
        };
        match later.iter().find(closes) {
            Some(next) => {
                let above = &self.text[..next.span.start];
                let is_spaced =
                    above.is_empty() || above.ends_with("\n\n") || above.ends_with("\n\r\n");
                Edit::insert(
                    next.span.start,
                    format!("{}{section}\n\n", if is_spaced { "" } else { "\n" }),
                )
            }
            None => self.append(self.content_end(), section),
        }
    }

    /// Where the text above the first heading starts, if it is more than a label or a byline.
    fn orphaned_account(&self) -> Option<usize> {
        let is_account = |block: &&crate::Block| {
            let text = self.slice(block.span);
            let is_label = text.starts_with(SEVERITY_LABEL)
                || self
                    .claim
                    .as_ref()
                    .is_some_and(|it| block.span.covers(it.span) && text.len() < 40);
            !is_label && !matches!(block.kind, BlockKind::Comment | BlockKind::Heading { .. })
        };
        let first = self.blocks_in(self.preamble).iter().find(is_account)?;
        Some(self.text.line_around(first.span.start).start).filter(|_| !self.in_report)
    }

    /// Adds a section that the template does not have, after all others.
    pub fn append_section(&self, heading: &str, body: &str) -> Edit {
        self.append(self.content_end(), &self.section_text(heading, body))
    }

    /// Adds `body` to the client's words: to the last Response, or in a new one above the Verification.
    pub fn add_response(&self, body: &str) -> Edit {
        const HEADING: &str = "Response";
        let is_response = |it: &&crate::Section| {
            !it.is_verification() && it.heading.value.to_lowercase().ends_with("response")
        };
        let above = self.replies().find(|it| it.is_verification());
        match (self.replies().filter(is_response).last(), above) {
            (Some(own), _) => {
                let end = own.body.end.max(self.text.line_around(own.heading.span.end).end);
                Edit::insert(end, format!("\n\n{body}"))
            }
            (None, Some(next)) => {
                let end = self.text.trim(Span::new(0, next.span.start)).end;
                self.append(end, &self.section_text(HEADING, body))
            }
            (None, None) => self.append_section(HEADING, body),
        }
    }

    fn section_text(&self, heading: &str, body: &str) -> String {
        let heading = match self.sections.first().map(|section| section.level) {
            Some(level @ ..7) => format!("{} {heading}", "#".repeat(level.into())),
            None if !self.in_report => format!("{} {heading}", self.template.heading_marks()),
            _ => format!("**{heading}**"),
        };
        format!("{heading}\n\n{body}")
    }

    /// Changes the word where the finding states it. An id's letter or a group's heading is not the
    /// finding's own to change, so there a field overrides it.
    pub fn set_severity(&self, severity: crate::Severity) -> Edit {
        let name = self.template.severity_name(severity).unwrap_or(severity.name());
        match (&self.claim, self.blank_severity()) {
            (Some(claim), _) if self.span.covers(claim.span) && claim.written.len() > 1 => {
                Edit::replace(claim.span, name)
            }
            (None, Some(label)) => Edit::replace(label, format!("{SEVERITY_LABEL} {name}")),
            _ => self.set_field(crate::key::SEVERITY, name),
        }
    }

    /// The line that a new finding has for its severity, while nothing is filled in.
    pub fn blank_severity(&self) -> Option<findings_text::Span> {
        let line = self.text.lines_in(self.span).find(|line| line.trim_end() == SEVERITY_LABEL)?;
        Some(self.text.span_of(line))
    }

    /// The end of the last line that the author wrote, before a rule or the fields' comment.
    fn content_end(&self) -> usize {
        let last = self.blocks.last().map(|block| block.span.end);
        let framed =
            [self.title.as_ref().map(|it| it.span.end), self.frontmatter().map(|it| it.span.end)];
        let end = framed.into_iter().fold(last, Option::max).unwrap_or(self.span.start);
        self.text.trim(Span::new(0, end)).end.min(end)
    }

    /// Inserts `block` as a block of its own, below the line that ends at or after `at`.
    fn append(&self, at: usize, block: &str) -> Edit {
        let line = self.text.line_around(at);
        if self.text[..line.end].trim_start_matches('\u{FEFF}').trim().is_empty() {
            return Edit::insert(line.end, format!("{block}\n"));
        }
        let next = self.text.line(self.text.line_of(at) + 1);
        let needs_gap = line.end == self.text.len() || !next.trim().is_empty();
        Edit::insert(line.end, format!("\n\n{block}{}", if needs_gap { "\n" } else { "" }))
    }

    /// Replaces `span`, a part of `citation`. In `context` the entry gets quotes if it now needs them.
    pub fn respell(&self, citation: &Citation, span: Span, new: &str) -> Edit {
        let mut entries =
            self.field(key::CONTEXT).into_iter().flat_map(|field| field.value.scalars());
        let Some(entry) = entries.find(|entry| entry.span.covers(citation.span)) else {
            return Edit::replace(span, new);
        };
        let (before, after) =
            (Span::new(entry.span.start, span.start), Span::new(span.end, entry.span.end));
        let value = [self.slice(before), new, self.slice(after)].concat();
        match yaml::quote_item(&value) {
            plain if plain == value => Edit::replace(span, new),
            quoted => Edit::replace(entry.outer, quoted),
        }
    }
}

/// Starts the text that a merge copies from another finding.
pub const MERGED_FROM: &str = "Merged from:";
