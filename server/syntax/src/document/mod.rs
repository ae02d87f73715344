//! Parses a Markdown file into its findings.

pub(crate) mod kept;
pub(crate) mod shift;
mod splice;
mod suppress;
mod surroundings;

use std::sync::Arc;

use findings_text::{Span, Text, WordList, word_list};
use kept::{Kept, KeptHeadings};
use splice::Splice;
use surroundings::Surroundings;

use crate::finding::heading::Heading;
use crate::finding::single;
use crate::markdown::{Limit, MAX_NESTING, Markup};
use crate::report::Headline;
use crate::{
    Complaint, Document, Finding, MAX_DOCUMENT, Problem, Shape, Template, Templates, fields, report,
};

static FINDING_CUES: WordList = word_list!("finding-cues");

/// What is known of a document besides its text.
#[derive(Clone, Copy, Debug)]
pub struct ParseOptions<'a> {
    pub templates: &'a Templates,
    /// Only when the user set one. It then sets the dialect, unless the file has a finding's
    /// frontmatter.
    pub platform: Option<&'a str>,
    /// Whether the file lies where Grimoire keeps its findings.
    pub expect_grimoire: bool,
    /// Whether the file was named, or lies in a folder of findings. Less then shows that it is a report.
    pub expect_findings: bool,
}

/// What a document was parsed from, kept so that an edit or a review of its reading need not parse it again.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Basis {
    /// Where the text below any frontmatter starts.
    pub body: usize,
    /// Only if the document may be a report.
    pub markup: Option<Markup>,
    pub is_expected: bool,
    /// Only if it is a report whose blocks can be spliced.
    templates: Vec<Arc<Template>>,
    /// The same.
    kept: Option<KeptHeadings>,
}

impl Document {
    pub fn parse(text: Text, options: &ParseOptions) -> Self {
        Self::read(text, options, None)
    }

    /// All of `text` as one passage, whatever findings it holds or seems to.
    pub fn passage(text: Text, templates: &Templates) -> Self {
        let frontmatter = fields::frontmatter(&text, text.span());
        let body = Span::new(frontmatter.as_ref().map_or(0, |it| it.fields.span.end), text.len());
        let markup = Markup::parse(&text, body).unwrap_or_default();
        let passage = surroundings::passage(&text, &markup, body, templates);
        let document = Self {
            findings: vec![Arc::new(Finding { in_report: false, ..passage })],
            stated_counts: crate::report::counts::read(&text, &markup, &[], templates),
            ..Self::empty(text)
        };
        Self { suppressions: suppress::read(&document, &markup), ..document }
    }

    /// The same as [`Document::parse`], for a text that is an edit of this one. In a report, only
    /// the finding that was edited is parsed again.
    pub fn reparse(&self, text: Text, options: &ParseOptions) -> Self {
        Self::read(
            text,
            options,
            Some(self).filter(|old| old.basis.templates.iter().eq(options.templates.iter())),
        )
    }

    /// A test far cheaper than parsing, which fails only if the shape would be [`Shape::Other`].
    pub fn may_be_finding(text: &str, templates: &Templates) -> bool {
        text.split(['\n', '\r']).any(|line| {
            let is_heading = line.starts_with(['#', '*', '_']);
            let lead = line[..line.floor_char_boundary(60)].to_ascii_lowercase();
            (is_heading || line.len() < 60 || lead.contains(':'))
                && (FINDING_CUES.iter().any(|cue| lead.contains(cue))
                    || (is_heading && !lead.is_ascii()))
                || (is_heading && line.len() < 100 && templates.has_section(line))
        })
    }

    fn read(text: Text, options: &ParseOptions, old: Option<&Self>) -> Self {
        if text.len() > MAX_DOCUMENT {
            let (size, limit) = (text.len().div_ceil(1 << 20), MAX_DOCUMENT >> 20);
            let cause = format!("the document takes {size} MiB, past the limit of {limit} MiB");
            return Self::refused(text, None, &cause);
        }
        let start = text.len() - text.trim_start_matches('\u{FEFF}').len();
        let frontmatter = fields::frontmatter(&text, Span::new(start, text.len()));
        let body =
            Span::new(frontmatter.as_ref().map_or(start, |read| read.fields.span.end), text.len());
        let old = old.filter(|old| old.basis.body == body.start);
        let (splice, spliced) = old.and_then(|old| Splice::markup(old, &text)).unzip();
        let markup = spliced.map_or_else(|| Markup::parse(&text, body), Ok);
        let reading = Parsed { text: &text, options, frontmatter, body, splice, is_cut: false };
        match markup.and_then(|markup| reading.finish(markup)) {
            Ok(document) => document,
            Err(Limit::Work) => {
                Self::refused(text, None, "the Markdown has too many blocks to parse in time")
            }
            Err(Limit::Nesting(line)) => {
                let cause =
                    format!("quotes or lists are nested past the limit of {MAX_NESTING} levels");
                Self::refused(text, Some(line), &cause)
            }
        }
    }

    fn refused(text: Text, at: Option<Span>, cause: &str) -> Self {
        let first_line = || text.lines_in(text.span()).next().map(|line| text.span_of(line));
        let line = at.or_else(first_line).unwrap_or_default();
        let span = Span::new(line.start, text.floor_char_boundary(line.end.min(line.start + 80)));
        let message = format!("{cause}, so it was not read; split or simplify it");
        let complaint = Complaint { problem: Problem::LimitExceeded, span, message, repair: None };
        Self { complaints: vec![complaint], ..Self::empty(text) }
    }

    fn empty(text: Text) -> Self {
        Self {
            text,
            shape: Shape::Other,
            findings: Vec::new(),
            surroundings: Vec::new(),
            stated_counts: Vec::new(),
            set_aside: Vec::new(),
            suppressions: Vec::new(),
            complaints: Vec::new(),
            basis: Arc::default(),
        }
    }
}

/// A parse that has yet to make findings of its blocks.
struct Parsed<'a> {
    text: &'a Text,
    options: &'a ParseOptions<'a>,
    frontmatter: Option<fields::Read>,
    body: Span,
    splice: Option<Splice<'a>>,
    /// The blocks come from parsing each finding alone.
    is_cut: bool,
}

impl Parsed<'_> {
    fn finish(self, markup: Markup) -> Result<Document, Limit> {
        let Self { text, options, body, .. } = self;
        let may_be_finding = Document::may_be_finding(text, options.templates);
        let may_be_report = (may_be_finding || options.expect_findings)
            && !single::is_declared(text, &markup, self.frontmatter.as_ref());
        let (headings, headlines) = match &self.splice {
            Some(splice) => splice.headings(text, &markup, options.templates),
            None => {
                let blocks = if may_be_report { &markup.blocks[..] } else { &[] };
                (
                    Heading::all(text, &markup.blocks, options.templates),
                    Headline::all(text, blocks, options.templates),
                )
            }
        };
        let kept_headlines = Kept::of(text, &headlines);
        let report = may_be_report
            .then(|| report::read(text, &markup, &headings, headlines, options))
            .flatten();
        let mut document = Document::empty(text.clone());
        if let Some(report) = report {
            let cuts = if self.is_cut {
                Vec::new()
            } else {
                report.cuts(text, &markup, options.templates)
            };
            if !cuts.is_empty() {
                return Self { splice: None, is_cut: true, ..self }
                    .finish(Markup::parse_apart(text, body, &cuts)?);
            }
            let spans = report.findings.iter().map(|(frame, _)| frame.span);
            let around = Surroundings::read(text, &markup, body, spans, options);
            document.surroundings = around.passages;
            let findings = report.findings.into_iter().map(|(frame, headings)| {
                let kept = self.splice.as_ref().and_then(|splice| splice.finding(text, &frame));
                let finding = kept.unwrap_or_else(|| frame.build(text, &markup, headings));
                Arc::new(Finding { report_file: around.file.clone(), ..finding })
            });
            document.findings = findings.collect();
            document.shape = Shape::Report;
            document.set_aside = report.set_aside;
            document.stated_counts = report.stated_counts;
        } else {
            let (finding, is_finding) =
                single::read(text, &markup, &headings, self.frontmatter, options);
            document.findings = vec![Arc::new(finding)];
            document.shape =
                if is_finding && may_be_finding { Shape::Finding } else { Shape::Other };
        }
        document.suppressions = suppress::read(&document, &markup);
        if may_be_report {
            let can_splice = document.shape == Shape::Report && !self.is_cut;
            document.basis = Arc::new(Basis {
                body: body.start,
                markup: Some(markup),
                is_expected: options.expect_findings,
                templates: options.templates.iter().filter(|_| can_splice).cloned().collect(),
                kept: can_splice.then(|| KeptHeadings {
                    headings: Kept::of(text, &headings),
                    headlines: kept_headlines,
                }),
            });
        }
        Ok(document)
    }
}
