//! Settles the severity of each finding of a report, which may be stated in several places.

use findings_text::Span;

use super::entry::FindingHead;
use super::source::ReportText;
use crate::finding::heading::{Heading, LABEL};
use crate::{Claim, Severity};

#[derive(Clone, Default)]
pub(super) struct Rated {
    pub claim: Option<Claim>,
    /// The finding's own statement, if its group says otherwise.
    pub overruled: Option<Claim>,
}

pub(super) fn rate(source: &ReportText, entries: &[FindingHead]) -> Vec<Rated> {
    let mut all: Vec<Rated> = entries.iter().map(|entry| of(source, entry)).collect();
    // In a report that has both "Low" and "Warning", a warning is the less severe.
    let is_warning = |claim: &Claim| {
        let word = source.templates.severity_word(claim.written.trim_end_matches(['s', 'S']));
        word.is_some_and(|it| it.is_weak && it.severity == Severity::Low)
    };
    let mut claims = all.iter().filter_map(|it| it.claim.as_ref());
    if claims.any(|it| it.severity == Some(Severity::Low) && !is_warning(it)) {
        let warnings =
            all.iter_mut().filter_map(|it| it.claim.as_mut()).filter(|it| is_warning(it));
        warnings.for_each(|claim| claim.severity = Some(Severity::Informational));
    }
    all
}

/// A published report files a finding under the severity that it was given in the end, and numbers
/// it so, while its text may still hold what its author first claimed.
fn of(source: &ReportText, entry: &FindingHead) -> Rated {
    let headings = Heading::within(source.headings, Span::new(entry.body, entry.span.end));
    let sections = headings.iter().find(|heading| heading.level < LABEL && heading.role.is_some());
    let sections = sections.map_or(entry.span.end, |heading| heading.span.start);
    let foremost = source.severity_in(Span::new(entry.body, sections));
    match &entry.group {
        Some(group) if !group.is_mixed => Rated {
            claim: Some(group.claim.clone()),
            overruled: foremost.filter(|own| own.severity != group.claim.severity),
        },
        group => {
            // Among low-risk notes, `C-01` is about centralisation and `M-01` was downgraded.
            let highest =
                group.as_ref().and_then(|it| it.claim.severity).map(|it| it.min(Severity::Low));
            let (known, unknown): (Option<Claim>, Option<Claim>) = match foremost {
                Some(claim) if claim.severity.is_none() => (None, Some(claim)),
                other => (other, None),
            };
            let of_chapter = || {
                entry.chapters.iter().copied().rev().find_map(|it| source.group_of(it)).or_else(
                    || source.group_of(source.only_group().filter(|it| Some(*it) != entry.head)?),
                )
            };
            let claim = known
                .or_else(|| {
                    entry.title.tag.clone().filter(|_| entry.title.is_tag_last && !entry.has_noun)
                })
                .or_else(|| entry.summarised.clone())
                .or_else(|| entry.title.id_claim(source.text).filter(|id| id.severity >= highest))
                .or(unknown)
                .or_else(|| entry.title.tag.clone())
                .or_else(|| source.severity_in(Span::new(sections, entry.span.end)))
                .or_else(|| Some(group.clone().or_else(of_chapter)?.claim));
            Rated { claim, overruled: None }
        }
    }
}
