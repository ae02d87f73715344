//! Parses a Markdown file into its findings.

mod suppress;

use std::sync::Arc;

use crate::finding::single;
use crate::markdown::{Limit, Markup};
use crate::{Complaint, Document, MAX_DOCUMENT, Problem, Shape, Span, Templates, Text, fields};

/// In a heading or another short line, any finding or report has one of these, or a heading of a
/// template.
const CUES: &[&str] = &[
    "severit",
    "context",
    "recommend",
    "mitigat",
    "remediat",
    "impact",
    "proof",
    "poc",
    "cause",
    "descri",
    "finding",
    "issue",
    "vulnerab",
    "bug",
    "risk",
    "crit",
    "high",
    "med",
    "low",
    "info",
    "gas",
    "qa",
    "-0",
    "-1",
    "01",
];

/// What is known of a document besides its text.
#[derive(Clone, Copy, Debug)]
pub struct ParseOptions<'a> {
    pub templates: &'a Templates,
    /// Only when the user set one. It then sets the dialect, unless the file has a finding's
    /// frontmatter.
    pub platform: Option<&'a str>,
    /// Whether the file lies where Grimoire keeps its findings.
    pub expect_grimoire: bool,
}

impl Document {
    pub fn parse(text: Text, options: &ParseOptions) -> Self {
        if text.len() > MAX_DOCUMENT {
            let (size, limit) = (text.len().div_ceil(1 << 20), MAX_DOCUMENT >> 20);
            let cause = format!("the document takes {size} MiB, past the limit of {limit} MiB");
            return Self::refused(text, None, &cause);
        }
        let start = text.len() - text.trim_start_matches('\u{FEFF}').len();
        let frontmatter = fields::frontmatter(&text, Span::new(start, text.len()));
        let body = frontmatter.as_ref().map_or(start, |read| read.fields.span.end);
        let markup = match Markup::parse(&text, Span::new(body, text.len())) {
            Ok(markup) => markup,
            Err(Limit::Work) => {
                return Self::refused(text, None, "the Markdown is too intricate to parse in time");
            }
            Err(Limit::Nesting(line)) => {
                return Self::refused(
                    text,
                    Some(line),
                    "quotes or lists are nested past the limit of 100 levels",
                );
            }
        };
        let (finding, shape) = single::read(&text, &markup, frontmatter, options);
        let shape =
            if Self::may_be_finding(&text, options.templates) { shape } else { Shape::Other };
        let findings = vec![Arc::new(finding)];
        let suppressions = suppress::read(&text, &markup, &findings);
        Self {
            text,
            shape,
            findings,
            stated_counts: Vec::new(),
            suppressions,
            complaints: Vec::new(),
        }
    }

    /// The same as [`Document::parse`], for a text that is an edit of this one.
    pub fn reparse(&self, text: Text, options: &ParseOptions) -> Self {
        Self::parse(text, options)
    }

    /// A test far cheaper than parsing, which fails only if the shape would be [`Shape::Other`].
    pub fn may_be_finding(text: &str, templates: &Templates) -> bool {
        text.split(['\n', '\r']).any(|line| {
            let is_heading = line.starts_with(['#', '*', '_']);
            let lead = line[..line.floor_char_boundary(60)].to_ascii_lowercase();
            (is_heading || line.len() < 60 || lead.contains(':'))
                && CUES.iter().any(|cue| lead.contains(cue))
                || (is_heading && line.len() < 100 && templates.has_section(line))
        })
    }

    fn refused(text: Text, at: Option<Span>, cause: &str) -> Self {
        let line = at.unwrap_or_else(|| {
            text.lines_in(text.span()).next().map(|it| text.span_of(it)).unwrap_or_default()
        });
        let span = Span::new(line.start, text.floor_char_boundary(line.end.min(line.start + 80)));
        let message = format!("{cause}, so it was not read; split or simplify it");
        let complaints =
            vec![Complaint { problem: Problem::LimitExceeded, span, message, repair: None }];
        Self {
            text,
            shape: Shape::Other,
            findings: Vec::new(),
            stated_counts: Vec::new(),
            suppressions: Vec::new(),
            complaints,
        }
    }
}
