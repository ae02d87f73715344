//! Tries the ways in which a document may be a report, and chooses one. The counts that it states have no
//! say in that: they are held against the reading afterwards.

use findings_text::Span;
use rustc_hash::FxHashSet;

use super::candidates::Candidate;
use super::corrected::corrected;
use super::entry::{FindingHead, is_inside};
use super::phrase::{is_about_findings, names_chapter, says_none};
use super::rating::{Rated, rate};
use super::source::ReportText;
use super::stated::{Stated, Titles};
use super::unheaded::{Region, regions};
use super::{counts, outline, prune, siblings, table};
use crate::finding::heading::{Heading, LABEL};
use crate::{Severity, StatedCount};

pub(super) struct Division {
    pub entries: Vec<FindingHead>,
    pub ratings: Vec<Rated>,
    /// What has a finding's shape, under a heading which says that the report does not stand by it.
    pub set_aside: Vec<FindingHead>,
    pub counts: Vec<StatedCount>,
}

pub(super) fn read(source: &mut ReportText, stated: &Stated) -> Division {
    let mut set_aside = Vec::new();
    let mut entries = match stated.titles {
        Some(titles) => as_stated(source, titles),
        None => inferred(source, &mut set_aside),
    };
    entries.sort_by_key(|entry| entry.span);
    if !stated.corrections.is_empty() {
        let all = Candidate::all(source);
        entries = corrected(source, &all, &stated.verdicts(&all), entries);
        table::consult(source, &mut entries, table::listings(source, &[]));
    }
    set_aside.retain(|it| !entries.is_empty() && !is_inside(&entries, it.span.start));
    set_aside.sort_by_key(|it| it.span);
    set_aside.dedup_by_key(|it| it.span.start);
    prune::drop_false_ids(&mut entries);
    let spans: Vec<Span> = entries.iter().map(|entry| entry.span).collect();
    let counts = counts::read(source.text, source.markup, &spans, source.templates);
    Division { ratings: rate(source, &entries), entries, set_aside, counts }
}

fn as_stated(source: &mut ReportText, titles: Titles) -> Vec<FindingHead> {
    source.is_shape_stated = true;
    let mut entries = match titles {
        Titles::One => return Vec::new(),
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
    entries
}

fn inferred(source: &mut ReportText, set_aside: &mut Vec<FindingHead>) -> Vec<FindingHead> {
    siblings::level_strays(source);
    let mut entries = by_headings(source);
    set_aside.extend(prune::prune(source, &mut entries));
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
    set_aside.extend(prune::prune(source, &mut entries));
    entries.retain(|entry| !entry.is_weak || headed.is_empty());

    let tables = table::listings(source, &entries);
    if entries.is_empty() {
        let mut rows = in_tables(source, &regions, tables);
        set_aside.extend(prune::prune(source, &mut rows));
        return rows;
    }
    let only_listed = table::consult(source, &mut entries, tables);
    [entries, only_listed].concat()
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
    rows
}

/// Whether it is a report that says that nothing was found.
pub(super) fn finds_nothing(source: &ReportText) -> bool {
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
    pub fn severities(&self) -> Vec<Option<Severity>> {
        self.ratings.iter().map(|it| it.claim.as_ref()?.severity).collect()
    }

    /// Whether the text at `offset` is set aside.
    pub fn sets_aside(&self, offset: usize) -> bool {
        is_inside(&self.set_aside, offset)
    }
}
