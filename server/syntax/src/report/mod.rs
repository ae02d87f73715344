//! Splits a report into its findings, or says that it could not.
//!
//! Headings with an id or a severity are read first, and then their siblings. Where those give
//! nothing, other forms of titles are tried. The report's own tables and counts then choose.

mod counts;
mod doubt;
mod entry;
mod fences;
mod group;
mod headline;
mod likeness;
mod outline;
mod phrase;
mod prune;
mod rating;
mod reading;
mod siblings;
mod source;
mod stated;
mod table;
mod unheaded;

use findings_text::{Span, Text};

use self::entry::FindingHead;
pub(crate) use self::group::SeverityGroup;
use self::headline::Headline;
use self::rating::Rated;
use self::source::ReportText;
use crate::finding::Frame;
use crate::finding::heading::Heading;
use crate::markdown::Markup;
use crate::{Doubt, ParseOptions, StatedCount, Templates};

pub(crate) struct Report<'a> {
    /// Each finding, with the headings of its body.
    pub findings: Vec<(Frame, &'a [Heading<'a>])>,
    pub stated_counts: Vec<StatedCount>,
}

/// The report, if the document is one, and what is doubtful either way. `headings` are all of its own.
pub(crate) fn read<'a>(
    text: &'a Text,
    markup: &'a Markup,
    headings: &'a [Heading<'a>],
    options: &ParseOptions<'a>,
) -> (Option<Report<'a>>, Vec<Doubt>) {
    let templates = options.templates;
    let headlines = Headline::all(text, &markup.blocks, templates);
    let source = ReportText {
        text,
        markup,
        headings,
        templates,
        headlines,
        is_expected: options.expect_findings,
        is_shape_stated: false,
    };
    let (reading, doubts) = reading::read(source);
    let report = reading.map(|reading| {
        let rated = reading.entries.into_iter().zip(reading.ratings);
        let findings = rated.map(|(entry, rating)| frame(headings, entry, rating, options));
        Report { findings: findings.collect(), stated_counts: reading.counts }
    });
    (report, doubts)
}

impl Report<'_> {
    /// Where the text must be cut and parsed again, because a fence has swallowed findings.
    pub fn cuts(&self, text: &Text, markup: &Markup, templates: &Templates) -> Vec<usize> {
        let model = self.findings.first().and_then(|(first, _)| text.lines_in(first.span).next());
        model.map(|model| fences::cuts(text, &markup.fences, model, templates)).unwrap_or_default()
    }
}

fn frame<'a>(
    headings: &'a [Heading<'a>],
    entry: FindingHead,
    Rated { claim, overruled }: Rated,
    options: &ParseOptions,
) -> (Frame, &'a [Heading<'a>]) {
    let headings = Heading::within(headings, Span::new(entry.body, entry.span.end));
    let keys = Heading::keys(headings);
    let chosen = options.platform.map(|platform| options.templates.closest_for(platform, &keys));
    let template = chosen.filter(|it| !it.frontmatter).unwrap_or_else(|| {
        // A report may rate on a wider scale than the form that its findings came from.
        let severity = claim.as_ref().and_then(|claim| claim.severity);
        let detected = options.templates.recognise(&keys, false);
        let fitting = detected
            .filter(|it| severity.is_none_or(|severity| it.severity_name(severity).is_some()));
        fitting.unwrap_or_else(|| options.templates.generic())
    });
    let FindingHead { span, body, title, .. } = entry;
    (
        Frame { span, body, template, in_report: true, title, claim, overruled, frontmatter: None },
        headings,
    )
}
