//! Reads the text of a report that lies outside its findings, for the code that it cites.

use std::sync::Arc;

use findings_text::{Span, Text, paths};

use crate::finding::Frame;
use crate::markdown::Markup;
use crate::{BlockKind, Citation, Finding, ParseOptions, Templates};

pub(super) struct Surroundings {
    /// The pieces that cite lines.
    pub passages: Vec<Arc<Finding>>,
    /// See [`Finding::report_file`].
    pub file: Option<String>,
}

impl Surroundings {
    /// `findings` are the spans of the report's findings, in order, within its `body`.
    pub fn read(
        text: &Text,
        markup: &Markup,
        body: Span,
        findings: impl Iterator<Item = Span>,
        options: &ParseOptions,
    ) -> Self {
        let (mut pieces, mut start) = (Vec::new(), body.start);
        let mut opening = None;
        for finding in findings.chain([Span::at(body.end)]) {
            let between = cut_at_headings(markup, Span::new(start, finding.start));
            pieces.extend(between.map(|span| passage(text, markup, span, options.templates)));
            opening.get_or_insert(pieces.len());
            start = finding.end;
        }
        let file = subject(&pieces[..opening.unwrap_or(0)]);
        pieces.retain(|piece| piece.citations.iter().any(|citation| citation.lines.is_some()));
        let with_file = |piece| Arc::new(Finding { report_file: file.clone(), ..piece });
        Self { passages: pieces.into_iter().map(with_file).collect(), file }
    }
}

fn cut_at_headings(markup: &Markup, span: Span) -> impl Iterator<Item = Span> {
    let runs =
        markup.blocks_in(span).chunk_by(|_, next| !matches!(next.kind, BlockKind::Heading { .. }));
    runs.map(move |run| Span::new(run[0].span.start, run[run.len() - 1].span.end.min(span.end)))
}

pub(super) fn passage(text: &Text, markup: &Markup, span: Span, templates: &Templates) -> Finding {
    let frame = Frame {
        span,
        body: span.start,
        template: templates.generic(),
        in_report: true,
        title: Default::default(),
        claim: None,
        overruled: None,
        frontmatter: None,
    };
    frame.build(text, markup, &[])
}

/// The only file that the title names; else the only one that the first piece with files names.
fn subject(opening: &[Finding]) -> Option<String> {
    let first = opening.first()?;
    let title = first.blocks.first()?.span.select(&first.citations, |it| it.span);
    let runs = [title].into_iter().chain(opening.iter().map(|piece| piece.citations.as_slice()));
    let files_of = |run: &[Citation]| -> Vec<String> {
        run.iter().filter_map(Citation::contract_file).map(str::to_owned).collect()
    };
    let files = runs.map(files_of).find(|files| !files.is_empty())?;
    let longest = files.iter().max_by_key(|path| path.len())?;
    files.iter().all(|path| paths::ends_with(longest, path)).then(|| longest.clone())
}
