//! Quotes cited lines into a finding, and cites the lines that it quotes.

use findings_evidence::quotations;
use findings_syntax::{BlockKind, Finding, Origin};
use findings_text::{Edit, Span};
use findings_workspace::quoting::{add_evidence, below, snippet};
use findings_workspace::{Change, Located, Pin, history};

use crate::{Action, At};

pub(super) fn actions(at: &At) -> Vec<Action> {
    let Some((file, finding)) = at.finding() else { return Vec::new() };
    let offers = [
        ("Insert the cited lines as a snippet", quote_citation(at, finding)),
        ("Add the location to this snippet", cite_snippet(at, finding)),
    ];
    offers
        .into_iter()
        .filter_map(|(title, edit)| {
            Some(Action::refactor(title, Change::editing(file, vec![edit?])))
        })
        .collect()
}

fn quote_citation(at: &At, finding: &Finding) -> Option<Edit> {
    let citation =
        finding.citation_at(at.offset()).filter(|citation| citation.origin != Origin::Fence)?;
    let snippet = snippet(at.ws, &at.ws.resolve(finding, citation).located()?)?;
    let block = finding
        .blocks
        .iter()
        .find(|block| block.span.covers(citation.span) && block.kind != BlockKind::Comment);
    let edit = block.map_or_else(
        || add_evidence(finding, &snippet),
        |block| below(finding, block.span.end, &snippet),
    );
    (!finding.slice(finding.span).replace("\r\n", "\n").contains(&snippet)).then_some(edit)
}

fn cite_snippet(at: &At, finding: &Finding) -> Option<Edit> {
    let fence = finding.fences.iter().find(|fence| fence.span.touches(at.offset()))?;
    let pin = history::pin_of(at.ws, finding);
    let quoted =
        quotations(at.ws, finding).into_iter().filter(|quotation| quotation.fence == fence.span);
    let mut places: Vec<Located> = quoted
        .filter_map(|quotation| match &quotation.source.pin {
            // It may have been found at a link's own commit, which a plain citation does not mean.
            Pin::Read { commit }
                if pin
                    .as_ref()
                    .and_then(|pin| {
                        history::commit_of(at.ws, &quotation.source.file.name, pin).ok()
                    })
                    .as_ref()
                    == Some(commit) =>
            {
                Some(quotation.source)
            }
            _ => history::place_now(at.ws, &quotation.source).and_then(|now| {
                history::pinned(at.ws, &now.file, Some(now.lines?), pin.as_deref())
            }),
        })
        .collect();
    let around = |at: usize| finding.blocks.get(at).map(|block| block.span);
    let place = finding.blocks.partition_point(|block| block.span.end <= fence.span.start);
    let near = [place.checked_sub(1).and_then(around), around(place + 1)]
        .into_iter()
        .flatten()
        .fold(fence.span, Span::join);
    for (_, cited) in at.ws.cited_lines(finding).filter(|(citation, _)| near.covers(citation.span))
    {
        places.retain(|place| {
            place.file.name != cited.file.name
                || place.lines.zip(cited.lines).is_none_or(|(a, b)| !a.overlaps(b))
        });
    }
    let margin = finding.slice(Span::new(
        finding.text.line_start(finding.text.line_of(fence.span.start)),
        fence.span.start,
    ));
    let margin: String =
        margin.chars().map(|character| if character == '>' { '>' } else { ' ' }).collect();
    let comments: String =
        places.iter().map(|place| format!("{margin}// {}\n", place.label())).collect();
    (!comments.is_empty()).then(|| {
        Edit::insert(finding.text.line_start(finding.text.line_of(fence.code.start)), comments)
    })
}
