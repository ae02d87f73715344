//! Builds a finding from its blocks, once its extent, its title and its dialect are known.

pub(crate) mod heading;
pub(crate) mod id;
pub(crate) mod labels;
mod sections;
pub(crate) mod severity;
pub(crate) mod single;
pub(crate) mod status;
pub(crate) mod title;

use std::borrow::Cow;
use std::sync::Arc;

use findings_text::{Edit, Span, Spanned, Text};
use heading::Heading;
use title::Title;

use crate::markdown::{Inlines, Markup};
use crate::remarks::{self, Remarks, SectionStart};
use crate::{
    Block, BlockKind, Citation, Claim, Complaint, Fence, Finding, Holder, Problem, Role, Template,
    citation, fields, key,
};

/// What is known of a finding before its body is read.
pub(crate) struct Frame {
    pub span: Span,
    /// Where the text below the frontmatter and the title starts.
    pub body: usize,
    pub template: Arc<Template>,
    pub in_report: bool,
    pub title: Title,
    /// The severity that its text gives it, which a `severity` field overrides.
    pub claim: Option<Claim>,
    pub overruled: Option<Claim>,
    pub frontmatter: Option<fields::Read>,
}

impl Frame {
    /// `headings` are those of the body.
    pub fn build(self, text: &Text, markup: &Markup, headings: &[Heading]) -> Finding {
        let Self { span, body, template, in_report, title, claim, overruled, frontmatter } = self;
        let body = Span::new(body, span.end);
        let mut blocks = markup.blocks_cut_to(text, body);
        let read = frontmatter.or_else(|| take_comment(text, &mut blocks));
        let (fields, complaints) = read.map(|it| (it.fields, it.complaints)).unzip();
        let below_frontmatter =
            fields.as_ref().filter(|it| it.holder == Holder::Frontmatter).map(|it| it.span.end);
        let written = Span::new(below_frontmatter.unwrap_or(span.start), span.end);
        let (mut remarks, mut headings) = (Remarks::default(), Cow::from(headings));
        if remarks::may_be_in(text.slice(written)) {
            let mut boundaries = vec![SectionStart { at: body.start, has_role: true }];
            boundaries.extend(sections::boundaries(text, &template, &headings));
            remarks =
                Remarks::read(text, written, &markup.blocks_cut_to(text, written), &boundaries);
            headings.to_mut().retain(|it| !remarks.hides(it.span.start));
            blocks = remarks.set_apart(text, blocks);
        }
        let mut fences = markup.fences_in(body).to_vec();
        fences.retain(|it| !remarks.hides(it.span.start));
        let (sections, blocks) = sections::read(text, &template, &headings, &blocks, span.end);
        let first_section = sections.first().map_or(span.end, |section| section.span.start);
        let mut finding = Finding {
            text: text.clone(),
            span,
            template,
            in_report,
            report_file: None,
            id: None,
            title: title.words.clone(),
            claim: None,
            overruled: None,
            fields,
            preamble: text.trim(Span::new(body.start, first_section)),
            sections,
            blocks,
            fences,
            remarks,
            code_spans: Vec::new(),
            links: Vec::new(),
            citations: Vec::new(),
            poc_paths: Vec::new(),
            wiki_links: Vec::new(),
            complaints: complaints.unwrap_or_default(),
            has_parse_error: !markup.errors.is_empty(),
        };
        finding.read_fields();
        finding.title.iter_mut().for_each(|it| remarks::take_from(&mut it.value));
        finding.name(&title);
        finding.rate(claim, overruled);
        finding.read_text();
        finding.complaints.extend(finding.fences.iter().filter_map(|it| unclosed(text, it)));
        finding
    }
}

/// Reads the `<!-- findings` comment, and takes it out of the body.
fn take_comment(text: &Text, blocks: &mut Vec<Block>) -> Option<fields::Read> {
    let mut comments = blocks.iter().enumerate().filter(|(_, it)| it.kind == BlockKind::Comment);
    let (index, read) =
        comments.find_map(|(index, it)| Some((index, fields::comment(text, it.span)?)))?;
    blocks.remove(index);
    Some(read)
}

impl Finding {
    /// Settles the severity: that of the `severity` field, else `claim`.
    pub(crate) fn rate(&mut self, claim: Option<Claim>, overruled: Option<Claim>) {
        let field = self.filled("severity").map(|it| Claim {
            written: it.value,
            span: it.span,
            severity: None,
        });
        self.overruled = overruled.filter(|_| field.is_none());
        self.claim = field.or(claim).map(|claim| Claim {
            severity: self.template.read_severity(&claim.written).or(claim.severity),
            ..claim
        });
    }

    /// Settles the id: that of the title, else the `id` field.
    pub(crate) fn name(&mut self, title: &Title) {
        self.id = title.key().cloned().or_else(|| self.filled(key::ID));
    }

    /// The value of `key`, if it is one scalar and not blank.
    fn filled(&self, key: &str) -> Option<Spanned> {
        let scalar = self.field(key)?.value.scalar()?;
        Some(Spanned::new(scalar.value.trim(), scalar.span))
            .filter(|it: &Spanned| !it.value.is_empty())
    }

    fn read_fields(&mut self) {
        let Some(fields) = &self.fields else { return };
        if fields.holder == Holder::Frontmatter
            && (self.template.frontmatter || self.title.is_none())
        {
            self.title = self.filled("title");
        }

        for entry in fields.get(key::CONTEXT).iter().flat_map(|field| field.value.scalars()) {
            let mut citation = Citation::entry(&self.text, self.text.slice(entry.span));
            // The spans come from the entry as written, and the path from what its escapes mean.
            if let Some(citation) = &mut citation
                && let Some(path) = &mut citation.path
                && let Some(meant) = Citation::parse(&entry.value).and_then(|it| it.path)
            {
                path.value = meant.value;
            }
            self.citations.extend(citation);
        }
    }

    fn read_text(&mut self) {
        let text = self.text.clone();
        let title =
            self.title.as_ref().map(|it| Block { kind: BlockKind::Paragraph, span: it.span });
        let title = self.remarks.set_apart(&text, Vec::from_iter(title));
        for block in title.into_iter().chain(self.blocks.clone()) {
            if block.kind == BlockKind::Comment {
                continue;
            }
            if block.kind == BlockKind::Code {
                self.citations.extend(citation::in_code(&text, block.span));
                continue;
            }
            let inline = Inlines::of(&text, block.span);
            let mut citations = citation::in_prose(&text, block.span, &inline);
            if self.role_at(block.span.start) == Some(Role::Poc) {
                let paths = citation::poc_paths(&text, block.span);
                citations.retain(|it| {
                    let next = paths.partition_point(|path| path.span.end <= it.span.start);
                    paths.get(next).is_none_or(|path| !path.span.meets(it.span))
                });
                self.poc_paths.extend(paths);
            }
            self.citations.extend(citations);
            self.wiki_links.extend(citation::wiki_links(&text, block.span, &inline));
            self.code_spans.extend(inline.code_spans);
            self.links.extend(inline.links);
        }
        self.citations.sort_by_key(|citation| citation.span);
        citation::connect(self);
        // An audit keeps hundreds of findings.
        self.citations.shrink_to_fit();
        self.blocks.shrink_to_fit();
        self.code_spans.shrink_to_fit();
        self.links.shrink_to_fit();
    }
}

fn unclosed(text: &Text, fence: &Fence) -> Option<Complaint> {
    if fence.closed {
        return None;
    }
    let opener = text.lines_in(fence.span).next()?;
    let marks = &opener[..opener.len() - opener.trim_start_matches(['`', '~']).len()];
    // The code most likely ends before the next heading that it swallowed.
    let mut lines = text.lines_in(fence.code);
    let heading =
        lines.find(|line| line.starts_with("##") && line.trim_start_matches('#').starts_with(' '));
    let end = heading.map_or(fence.span.end, |line| text.span_of(line).start);
    let end = text.trim(Span::new(fence.span.start, end)).end;
    let margin =
        text.slice(Span::new(text.line_start(text.line_of(fence.span.start)), fence.span.start));
    let margin: String =
        margin.chars().map(|c| if c == '>' || c == '\t' { c } else { ' ' }).collect();
    Some(Complaint {
        problem: Problem::UnclosedFence,
        span: text.span_of(opener.trim_end()),
        message: format!(
            "this code block is never closed; expected a line of {marks} after the code"
        ),
        repair: Some((
            "Close the code block".into(),
            Edit::insert(end, format!("\n{margin}{marks}")),
        )),
    })
}
