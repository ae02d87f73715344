//! One finding, whatever its dialect, alone in its file or inside a report.

use std::hash::BuildHasher;
use std::sync::Arc;

use findings_text::{Span, Spanned, Text, one_line};
use rustc_hash::FxBuildHasher;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Block, Citation, Claim, Complaint, Fence, Field, Fields, Holder, Link, Severity, Template,
};
use crate::{BlockKind, Remarks, Tie};

/// Every span is a range in `text`, and every list is in the order of the text.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// The whole document, of which the finding is `span`.
    pub text: Text,
    pub span: Span,
    /// The template that it is judged by. Its `name` is the dialect.
    pub template: Arc<Template>,
    /// Whether it is one of a report's findings.
    pub in_report: bool,
    /// The path of the one file that its report says it is about, in its title or its opening.
    pub report_file: Option<String>,
    /// `H-01`, without brackets.
    pub id: Option<Spanned>,
    /// Without the id and the severity tag; inline Markdown is kept.
    pub title: Option<Spanned>,
    pub claim: Option<Claim>,
    /// In a report, the severity that it gives itself, where the heading of its group says another.
    pub overruled: Option<Claim>,
    pub fields: Option<Fields>,
    /// Below the title and above the first section; all the body if there is no section.
    pub preamble: Span,
    /// They do not overlap: a subheading with no role of its own stays inside its section.
    pub sections: Vec<Section>,
    /// The blocks of the body: not the frontmatter, the title or the lines that frame it.
    pub blocks: Vec<Block>,
    pub fences: Vec<Fence>,
    /// What they hold is in no other list, and in no title or heading; in `blocks` they are comments.
    pub remarks: Remarks,
    /// What stands between backticks in the title and the prose.
    pub code_spans: Vec<Span>,
    pub links: Vec<Link>,
    pub citations: Vec<Citation>,
    /// The `@path` references of the Proof of Concept. The span is the path as written, without
    /// the `@`; the value is cleaned like a citation's path.
    pub poc_paths: Vec<Spanned>,
    /// What stands inside `[[` and `]]`, without an alias or an anchor.
    pub wiki_links: Vec<Spanned>,
    pub complaints: Vec<Complaint>,
    /// The Markdown parser had to recover, and may have swallowed a heading.
    pub has_parse_error: bool,
}

/// What a section is for, whatever its heading says.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Summary,
    Description,
    Details,
    RootCause,
    Preconditions,
    AttackPath,
    Impact,
    Likelihood,
    /// Where the code is: "Code Snippet", "Lines of code".
    Location,
    Poc,
    Tools,
    Recommendation,
    References,
    /// What came after the finding: the client's response, the judges' discussion, the fix review.
    Discussion,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    /// The heading's words, without `#`, bold marks or a closing colon.
    pub heading: Spanned,
    /// 1 to 6; 7 for a bold line or a bold label.
    pub level: u8,
    pub role: Option<Role>,
    /// The index of the section of the finding's template that this one is.
    pub slot: Option<usize>,
    /// From the start of the heading to the start of the next section.
    pub span: Span,
    /// What follows the heading, trimmed.
    pub body: Span,
    /// It holds nothing but comments, `_No response_` or the template's own prompt.
    pub is_empty: bool,
}

impl Finding {
    pub fn slice(&self, span: Span) -> &str {
        self.text.slice(span)
    }

    /// The line that names the finding in every listing: 1, unless it is inside a report.
    pub fn line(&self) -> usize {
        self.text.line_of(self.span.start)
    }

    /// Where to put what is said of the finding as a whole: its title, else its first line.
    pub fn anchor(&self) -> Span {
        self.title.as_ref().map_or_else(|| self.text.line_span(self.line()), |title| title.span)
    }

    pub fn title_text(&self) -> Option<&str> {
        self.title.as_ref().map(|title| title.value.as_str())
    }

    /// The title on one line, or words that say that there is none.
    pub fn title_line(&self) -> String {
        // What surrounds a report's findings goes by its heading.
        let heading = || {
            let first =
                self.blocks.first().filter(|it| matches!(it.kind, BlockKind::Heading { .. }))?;
            self.in_report
                .then(|| self.slice(first.span).trim_matches(['#', '=', '-', ' ', '\n', '\r']))
        };
        one_line(self.title_text().or_else(heading).unwrap_or("(no title)"))
    }

    /// How it is listed: `[H-01] Title`, or the title alone if it has no id.
    pub fn heading(&self) -> String {
        match &self.id {
            Some(id) => format!("[{}] {}", id.value, self.title_line()),
            None => self.title_line(),
        }
    }

    /// How it is listed where its severity is not shown beside it: `H-01: Title` or `High: Title`.
    pub fn rated_heading(&self) -> String {
        let id = self.id.as_ref().map(|id| id.value.as_str());
        match id.or(self.severity().map(Severity::name)) {
            Some(mark) => format!("{mark}: {}", self.title_line()),
            None => self.title_line(),
        }
    }

    pub fn severity(&self) -> Option<Severity> {
        self.claim.as_ref()?.severity
    }

    /// Whether `findings import` made it, so that what it lacks is what its source lacked.
    pub fn is_imported(&self) -> bool {
        self.field(crate::key::IMPORTED).is_some()
    }

    /// Whether its id is `id`, in any spelling.
    pub fn has_id(&self, id: &str) -> bool {
        self.id.as_ref().is_some_and(|own| crate::id_key(&own.value) == crate::id_key(id))
    }

    /// The `95` of a title line such as `[95] **1. Theft**`.
    pub fn confidence_in_title(&self) -> Option<&str> {
        let (title, text) = (self.title.as_ref()?.span, &self.text);
        let line = text.line_around(title.start);
        let around = [Span::new(line.start, title.start), Span::new(title.end, line.end)];
        let tags = around.into_iter().flat_map(|span| self.slice(span).split('[').skip(1));
        let mut numbers = tags.filter_map(|rest| Some(rest.split_once(']')?.0));
        numbers.find(|it| {
            crate::finding::title::is_confidence(it)
                && self.id.as_ref().is_none_or(|id| id.value != *it)
        })
    }

    pub fn frontmatter(&self) -> Option<&Fields> {
        self.fields.as_ref().filter(|fields| fields.holder == Holder::Frontmatter)
    }

    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields.as_ref()?.get(key)
    }

    /// The value of `key`, if it is one scalar.
    pub fn field_text(&self, key: &str) -> Option<&str> {
        Some(&self.field(key)?.value.scalar()?.value)
    }

    /// The sections of that role that hold something.
    pub fn sections_of(&self, role: Role) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(move |section| section.role == Some(role) && !section.is_empty)
    }

    pub fn section_at(&self, offset: usize) -> Option<&Section> {
        Span::latest(&self.sections, offset, |it| it.span)
            .filter(|section| section.span.touches(offset))
    }

    pub fn role_at(&self, offset: usize) -> Option<Role> {
        self.section_at(offset)?.role
    }

    /// The blocks that start inside `span`.
    pub fn blocks_in(&self, span: Span) -> &[Block] {
        span.select(&self.blocks, |block| block.span)
    }

    /// The spans of the author's sentences inside `span`: no headings, code blocks or comments.
    pub fn prose_in(&self, span: Span) -> impl Iterator<Item = Span> {
        self.blocks_in(span).iter().filter(|block| block.kind.is_prose()).map(|block| block.span)
    }

    /// The end of the last prose that its author typed in a section. A cited place alone is no prose.
    pub fn written_up_to(&self) -> Option<usize> {
        let is_typed = |span: &Span| {
            self.slice(*span).split_whitespace().nth(1).is_some()
                || self.citation_at(span.start + 1).is_none()
        };
        let first = self.sections.first().map_or(self.preamble.start, |section| section.span.start);
        let is_label =
            |span: &Span| span.start < first && self.slice(*span).split_whitespace().count() <= 2;
        self.prose_in(self.span)
            .filter(|span| is_typed(span) && !is_label(span))
            .last()
            .map(|span| span.end)
    }

    /// Whether its author has yet to reach the last section that its template requires.
    pub fn is_unfinished(&self) -> bool {
        let is_required =
            |slot: usize| self.template.sections.get(slot).is_some_and(|it| it.required);
        let last = self.sections.iter().rfind(|section| section.slot.is_some_and(is_required));
        let is_ahead = |section: &Section, end: usize| {
            end < section.span.start
                && self.blocks_in(section.body).iter().all(|it| it.kind == BlockKind::Comment)
        };
        !self.in_report
            && last.is_some_and(|last| self.written_up_to().is_none_or(|end| is_ahead(last, end)))
    }

    /// The blocks that hold code and not mere words, each with the role of its section.
    pub fn code_blocks(&self) -> impl Iterator<Item = (Option<Role>, &str)> {
        let blocks = self.blocks.iter().filter(|block| block.kind == BlockKind::Code);
        blocks
            .map(|block| (self.role_at(block.span.start), self.slice(block.span)))
            .filter(|(_, code)| code.contains(['(', '=', ';']))
    }

    pub fn fences_in(&self, span: Span) -> impl Iterator<Item = &Fence> {
        self.fences.iter().filter(move |fence| span.covers(fence.span))
    }

    pub fn citation_at(&self, offset: usize) -> Option<&Citation> {
        let first = self.citations.partition_point(|citation| citation.span.end < offset);
        self.citations.get(first).filter(|citation| citation.span.touches(offset))
    }

    /// The citation at `index`, and the later items of the list of lines that it starts.
    pub fn list_at(&self, index: usize) -> &[Citation] {
        let from = &self.citations[index..];
        let later = from[1..].iter().take_while(|it| it.tie == Tie::After(from[0].span));
        &from[..=later.count()]
    }

    /// Whether `citation` gives lines, or the text beside it gives lines in its file.
    pub fn has_lines(&self, citation: &Citation) -> bool {
        let index = self.citations.partition_point(|it| it.span < citation.span);
        let mut near = self.citations[index.saturating_sub(1)..].iter().take(4);
        citation.lines.is_some() || near.any(|it| it.tie == Tie::To(citation.span))
    }

    pub fn link_at(&self, offset: usize) -> Option<&Link> {
        holder(&self.links, |link| link.span, offset)
    }

    pub fn fence_at(&self, offset: usize) -> Option<&Fence> {
        holder(&self.fences, |fence| fence.span, offset)
    }

    pub fn block_at(&self, offset: usize) -> Option<&Block> {
        holder(&self.blocks, |block| block.span, offset)
    }

    pub fn code_span_at(&self, offset: usize) -> Option<Span> {
        holder(&self.code_spans, |span| *span, offset).copied()
    }

    /// Differs if anything differs that a check of it depends on, apart from where it stands.
    pub fn fingerprint(&self) -> u64 {
        let claim = self.claim.as_ref();
        let claim = claim.map(|it| (&it.written, it.span.start.wrapping_sub(self.span.start)));
        FxBuildHasher.hash_one((
            self.slice(self.span),
            &self.template.name,
            claim,
            &self.report_file,
            self.id.is_some(),
        ))
    }
}

/// The one of `items`, which are in the order of the text, that holds the byte at `offset`.
fn holder<T>(items: &[T], span: impl Fn(&T) -> Span, offset: usize) -> Option<&T> {
    Span::latest(items, offset, &span).filter(|item| offset < span(item).end)
}
