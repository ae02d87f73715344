//! Splits a report into its findings, or says that it could not.
//!
//! Headings with an id or a severity are read first, and then their siblings. Where those give
//! nothing, other forms of titles are tried. The accounts and a second reader then check that reading.

mod accounts;
mod candidates;
mod corrected;
pub(crate) mod counts;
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
mod review;
pub mod second;
mod selection;
mod siblings;
mod source;
mod stated;
mod table;
mod unheaded;

use findings_text::{Span, Text};

use self::entry::FindingHead;
pub(crate) use self::group::SeverityGroup;
pub(crate) use self::headline::Headline;
use self::rating::Rated;
use self::review::Review;
use self::source::ReportText;
use self::stated::{Stated, Titles};
use crate::finding::Frame;
use crate::finding::heading::Heading;
use crate::markdown::Markup;
use crate::{ParseOptions, SetAside, StatedCount, Templates};

pub(crate) struct Report<'a> {
    /// Each finding, with the headings of its body.
    pub findings: Vec<(Frame, &'a [Heading<'a>])>,
    pub set_aside: Vec<SetAside>,
    pub stated_counts: Vec<StatedCount>,
}

/// The report, if the document is one. `headings` and `headlines` are all of its own.
pub(crate) fn read<'a>(
    text: &'a Text,
    markup: &'a Markup,
    headings: &'a [Heading<'a>],
    headlines: Vec<Headline<'a>>,
    options: &ParseOptions<'a>,
) -> Option<Report<'a>> {
    let mut source = ReportText::new(
        text,
        markup,
        headings,
        headlines,
        options.templates,
        options.expect_findings,
    );
    let stated = Stated::read(text, markup);
    let mut reading = reading::read(&mut source, &stated);
    let aside = |entry: &FindingHead| SetAside {
        span: entry.span,
        title: entry.name().to_owned(),
        is_rated: entry.is_rated || entry.group.is_some(),
    };
    let set_aside = reading.set_aside.iter().map(aside).collect();
    if reading.entries.is_empty() && stated.titles.is_none_or(|it| it == Titles::One) {
        if stated.titles.is_some() || !reading::finds_nothing(&source) {
            return None;
        }
        let review = Review::of(source, stated, reading);
        if !review.accounts().is_empty() {
            return None;
        }
        reading = review.reading;
    }
    let rated = reading.entries.into_iter().zip(reading.ratings);
    let findings = rated.map(|(entry, rating)| frame(headings, entry, rating, options));
    Some(Report { findings: findings.collect(), set_aside, stated_counts: reading.counts })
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
