//! Tries the ways in which a document may be a report, and chooses one.

use findings_text::Span;
use rustc_hash::FxHashSet;

use super::counts::{self, StatedCounts};
use super::doubt::WhatWasRead;
use super::entry::FindingHead;
use super::phrase::{is_about_findings, names_chapter, says_none};
use super::rating::{Rated, rate};
use super::source::ReportText;
use super::stated::Titles;
use super::unheaded::{Region, regions};
use super::{outline, prune, siblings, table};
use crate::finding::heading::{Heading, LABEL};
use crate::{Doubt, Severity, StatedCount};

pub(super) struct Division {
    pub entries: Vec<FindingHead>,
    pub ratings: Vec<Rated>,
    pub counts: Vec<StatedCount>,
}

pub(super) fn read(mut source: ReportText) -> (Option<Division>, Vec<Doubt>) {
    let stated = Titles::stated(source.text, source.markup);
    if let Some(Ok(titles)) = stated {
        return (as_stated(&mut source, titles), Vec::new());
    }
    let reading = inferred(&mut source);
    let severities = reading.severities();
    let outcome =
        WhatWasRead { source: &source, entries: &reading.entries, severities: &severities };
    let is_wanted = source.is_expected || !reading.entries.is_empty();
    let doubts = is_wanted.then(|| {
        outcome.doubts(&StatedCounts(&reading.counts), &regions(&source, &reading.entries))
    });
    let doubts: Vec<Doubt> =
        stated.and_then(Result::err).into_iter().chain(doubts.into_iter().flatten()).collect();
    let is_report = !reading.entries.is_empty() || (doubts.is_empty() && finds_nothing(&source));
    (is_report.then_some(reading), doubts)
}

fn as_stated(source: &mut ReportText, titles: Titles) -> Option<Division> {
    source.is_shape_stated = true;
    let mut entries = match titles {
        Titles::One => return None,
        Titles::Headings(level) => {
            for head in source.headlines.iter_mut().filter(|it| it.level == level) {
                let is_other = head.role.is_some()
                    || head.group.is_some()
                    || (head.title.id.is_none() && names_chapter(head.name()));
                head.is_title = !is_other;
            }
            outline::findings(source)
        }
        Titles::Lines(forms) => {
            let mut all = regions(source, &[]);
            let is_meant = |it: &Region| it.is_announced || it.group.is_some();
            if all.iter().any(is_meant) {
                all.retain(is_meant);
            }
            all.iter().flat_map(|it| it.findings(source, Some(forms))).collect()
        }
        Titles::Rows => table::listings(source, &[]).concat(),
    };
    let tables = table::listings(source, &entries);
    table::consult(source, &mut entries, tables);
    Some(Division::of(source, entries))
}

fn inferred(source: &mut ReportText) -> Division {
    siblings::level_strays(source);
    let mut entries = by_headings(source);
    let unpruned = entries.clone();
    prune::prune(source, &mut entries);
    if !is_report(source, &entries) {
        entries.clear();
        if let Some(run) = siblings::best_run(source) {
            source.headlines.iter_mut().for_each(|head| head.is_title = false);
            run.into_iter().for_each(|index| source.headlines[index].is_title = true);
            source.is_shape_stated = true;
            entries = outline::findings(source);
        }
    }
    let headed = entries.clone();
    let regions = regions(source, &entries);
    entries.extend(without_headings(source, &regions, &headed));
    entries.sort_by_key(|entry| entry.span);
    source.place(&mut entries);
    prune::prune(source, &mut entries);

    let with_weak = entries.clone();
    entries.retain(|entry| !entry.is_weak || headed.is_empty());

    let tables = table::listings(source, &entries);
    if entries.is_empty() {
        return Division::of(source, in_tables(source, &regions, tables));
    }
    let only_listed = table::consult(source, &mut entries, tables);
    let first = Division::of(source, [&entries[..], &only_listed].concat());
    if first.is_as_counted() {
        return first;
    }
    let runs = prune::runs(source, &entries);
    let runs_to_try = if runs.len() > 1 { runs.len().min(8) } else { 0 };
    let parts = (0..runs_to_try)
        .flat_map(|at| [runs[at].to_vec(), [&runs[..at], &runs[at + 1..]].concat().concat()]);
    let others = [entries.clone(), with_weak, headed, unpruned]
        .into_iter()
        .chain(parts)
        .filter(|it| !it.is_empty());
    // The stated counts are read once, from the text outside the findings of the first reading.
    let counted = |other: &Division| StatedCounts(&first.counts).is_exactly(&other.severities());
    let better = others.map(|entries| Division::of(source, entries)).find(counted);
    better.unwrap_or(first)
}

/// The findings that headings begin, by themselves or as siblings of those.
fn by_headings(source: &mut ReportText) -> Vec<FindingHead> {
    let mut entries = outline::findings(source);
    let missed = siblings::missed(source, &entries);
    if !missed.is_empty() {
        missed.into_iter().for_each(|index| source.headlines[index].is_title = true);
        entries = outline::findings(source);
    }
    source.place(&mut entries);
    entries
}

fn is_report(source: &ReportText, entries: &[FindingHead]) -> bool {
    let groups: FxHashSet<_> =
        entries.iter().filter_map(|it| it.group.as_ref()?.claim.severity).collect();
    let is_ranked = |entry: &FindingHead| {
        entry
            .chapters
            .iter()
            .any(|it| source.headlines[*it].words.to_lowercase().contains("priorit"))
    };
    let is_sure = |entry: &FindingHead| {
        let is_grouped = entry.group.as_ref().is_some_and(|group| {
            group.is_explicit
                || source.is_titled_as_report()
                || (groups.len() > 1 && !is_ranked(entry))
        });
        entry.is_rated
            || is_grouped
            || Heading::tell_and_answer(Heading::within(source.headings, entry.span))
    };
    match entries {
        [only] => {
            is_sure(only)
                && (only.is_announced
                    || only.group.is_some()
                    || only.chapters.first() == Some(&0) && source.is_titled_as_report())
        }
        many => many.iter().any(is_sure),
    }
}

/// The findings whose titles are no headings. If some have headings, only under a new severity.
fn without_headings(
    source: &ReportText,
    regions: &[Region],
    headed: &[FindingHead],
) -> Vec<FindingHead> {
    let rated: FxHashSet<_> =
        rate(source, headed).into_iter().filter_map(|it| it.claim?.severity).collect();
    let is_open = |region: &&Region| {
        let severity = region.group.as_ref().and_then(|it| it.claim.severity);
        let has_new_severity = severity.is_some_and(|it| !rated.contains(&it));
        headed.is_empty() || (region.is_among_findings && has_new_severity)
    };
    let real = || source.headings.iter().filter(|it| it.level < LABEL);
    let has_sections = real().any(Heading::tells) && real().any(Heading::answers);
    let is_one_finding = headed.is_empty() && has_sections && !source.is_titled_as_report();
    if is_one_finding {
        return Vec::new();
    }
    regions.iter().filter(is_open).flat_map(|it| it.findings(source, None)).collect()
}

/// The rows of the tables that stand where findings should, or that rate each row.
fn in_tables(
    source: &ReportText,
    regions: &[Region],
    tables: Vec<Vec<FindingHead>>,
) -> Vec<FindingHead> {
    let mut rows = Vec::new();
    for table in tables {
        let home = table
            .first()
            .and_then(|first| regions.iter().find(|it| it.body.touches(first.span.start)));
        let group = home.and_then(|it| it.group.clone());
        let is_listing = group.as_ref().is_some_and(|it| it.is_explicit)
            || table.iter().all(FindingHead::is_rated_row)
                && (table.iter().all(|it| it.key().is_some())
                    || home.is_some_and(|it| it.is_announced));
        if is_listing
            && (source.is_expected || source.is_titled_as_report())
            && !Heading::tell_and_answer(source.headings)
        {
            rows.extend(table.into_iter().map(|row| FindingHead { group: group.clone(), ..row }));
        }
    }
    source.place(&mut rows);
    prune::prune(source, &mut rows);
    rows
}

/// Whether it is a report that says that nothing was found.
fn finds_nothing(source: &ReportText) -> bool {
    let mut paragraphs = source.markup.blocks.iter().filter(|it| it.kind.is_prose());
    let is_like_a_finding = Heading::tell_or_answer(source.headings);
    let has_chapters =
        source.headlines.iter().any(|it| names_chapter(it.name()) || is_about_findings(it.words));
    source.is_expected
        && !is_like_a_finding
        && has_chapters
        && paragraphs.any(|it| {
            let written = source.text.slice(it.span);
            written.contains(' ') && says_none(written)
        })
}

impl Division {
    fn of(source: &ReportText, mut entries: Vec<FindingHead>) -> Self {
        entries.sort_by_key(|entry| entry.span);
        prune::drop_false_ids(&mut entries);
        let spans: Vec<Span> = entries.iter().map(|entry| entry.span).collect();
        let counts = counts::read(source.text, source.markup, &spans, source.templates);
        Self { ratings: rate(source, &entries), entries, counts }
    }

    fn severities(&self) -> Vec<Option<Severity>> {
        self.ratings.iter().map(|it| it.claim.as_ref()?.severity).collect()
    }

    fn is_as_counted(&self) -> bool {
        StatedCounts(&self.counts).agrees_with(&self.severities())
    }
}
