//! A report is a run of siblings with one shape. So a heading that says too little by itself is a title
//! if its siblings are, and a run of headings with no severity may be a report as a whole.

use findings_text::Span;
use rustc_hash::FxHashMap;

use super::entry::FindingHead;
use super::headline::Headline;
use super::phrase::{is_about_findings, names_chapter, names_findings, names_report, says_none};
use super::source::ReportText;
use crate::finding::heading::{Heading, LABEL};
use crate::split_id;

/// Splits the id or the number of a headline at its last number: `2.` and 3 for `2.3`.
fn series<'m>(head: &'m Headline) -> Option<(&'m str, u32)> {
    let (prefix, digits) = split_id(&head.title.key()?.value);
    Some((prefix, digits.parse().ok()?))
}

fn follows(earlier: &Headline, later: &Headline) -> bool {
    series(earlier)
        .zip(series(later))
        .is_some_and(|(a, b)| a.0 == b.0 && a.1.checked_add(1) == Some(b.1))
}

fn could_be_title(headlines: &[Headline], index: usize) -> bool {
    let head = &headlines[index];
    let has_parts = headlines
        .get(index + 1)
        .is_some_and(|next| next.level > head.level && !next.may_be_section);
    head.role.is_none()
        && head.group.is_none()
        && !names_chapter(head.name())
        && !(names_findings(head.name()) && has_parts)
        && !says_none(head.name())
}

/// Gives a title with one `#` too few or too many the level of the titles on both sides of it.
pub(super) fn level_strays(source: &mut ReportText) {
    let is_full = |index: &usize| {
        let head = &source.headlines[*index];
        head.level < LABEL
            && head.role.is_none()
            && head.group.is_none()
            && source.has_sections(*index)
    };
    let titles: Vec<usize> = (0..source.headlines.len()).filter(is_full).collect();
    for run in titles.windows(3) {
        let [before, own, after] = [run[0], run[1], run[2]].map(|it| &source.headlines[it]);
        let is_alike = |other: &Headline| series(other).is_some() == series(own).is_some();
        let is_stray = before.level == after.level && before.level.abs_diff(own.level) == 1;
        if is_stray
            && is_alike(before)
            && is_alike(after)
            && (own.level < before.level || follows(before, own))
        {
            source.headlines[run[1]].level = before.level;
        }
    }
}

/// The headlines that are siblings of the titles of `entries`, and were not taken for titles.
pub(super) fn missed(source: &ReportText, entries: &[FindingHead]) -> Vec<usize> {
    let headlines = &source.headlines;
    let mut is_title = vec![false; headlines.len()];
    entries.iter().filter_map(|entry| entry.head).for_each(|index| is_title[index] = true);
    let was_title = is_title.clone();
    let mut runs: FxHashMap<(u8, Option<usize>, bool), Vec<usize>> = FxHashMap::default();
    for (index, head) in headlines
        .iter()
        .enumerate()
        .filter(|(at, _)| was_title[*at] || could_be_title(headlines, *at))
    {
        // A report with a chapter for each contract may number its findings across the chapters.
        let shared =
            series(head).and_then(|_| source.above(index).find(|it| source.announces(*it)));
        runs.entry((head.level, shared.or(head.parent), series(head).is_some()))
            .or_default()
            .push(index);
    }
    for ((_, parent, is_numbered), run) in runs {
        let Some(first) = run.iter().position(|it| was_title[*it]) else { continue };
        let last = run.iter().rposition(|it| was_title[*it]).unwrap_or(first);
        let titles = run.iter().filter(|it| was_title[**it]).count();
        let is_announced = parent.is_some_and(|it| source.announces(it));
        // The document's title is the parent of its chapters too.
        let has_own_chapter =
            parent.is_some_and(|it| it > 0 && headlines[it].role.is_none()) || is_announced;
        for (place, &index) in run.iter().enumerate() {
            let is_between = (first..last).contains(&place);
            let has_label = || Heading::tell_or_answer(source.own_sections(index));
            let neighbours = [
                place.checked_sub(1).map(|it| (run[it], index)),
                run.get(place + 1).map(|it| (index, *it)),
            ];
            let is_in_order =
                neighbours.iter().flatten().any(|(a, b)| follows(&headlines[*a], &headlines[*b]));
            is_title[index] |= match is_numbered {
                true => {
                    is_announced && headlines[index].parent == parent
                        || is_in_order
                            && (has_own_chapter
                                || has_label()
                                || is_between && 2 * titles >= run.len())
                }
                false => 2 * titles >= run.len() && (is_announced && is_between || has_label()),
            };
        }
    }
    (0..headlines.len()).filter(|index| is_title[*index] && !was_title[*index]).collect()
}

/// The run of headings that is likeliest to be the findings, if one is likely at all.
pub(super) fn best_run(source: &ReportText) -> Option<Vec<usize>> {
    let mut runs: FxHashMap<(Option<usize>, u8, bool), Vec<usize>> = FxHashMap::default();
    for (index, head) in source.headlines.iter().enumerate().filter(|(_, it)| it.role.is_none()) {
        let is_section = |it: &usize| {
            source.headlines[*it].role.is_some() && !names_findings(source.headlines[*it].words)
        };
        if head.group.is_none() && !source.above(index).any(|it| is_section(&it)) {
            let home =
                source.above(index).filter(|it| source.announces(*it)).last().or(head.parent);
            runs.entry((home, head.level, series(head).is_some())).or_default().push(index);
        }
    }
    let runs =
        runs.into_iter().filter_map(|((home, ..), members)| Siblings::of(source, home, &members));
    runs.filter(Siblings::is_likely).max_by_key(Siblings::strength).map(|run| run.titles)
}

/// Sibling headings, with the signs that they are the titles of findings.
struct Siblings {
    titles: Vec<usize>,
    is_numbered: bool,
    /// They are "Finding 1", "Finding 2".
    has_nouns: bool,
    /// They stand under "Findings" or the like.
    is_announced: bool,
    /// Nothing but a report's title or summary stands before them.
    opens: bool,
    is_in_report: bool,
    is_expected: bool,
    /// How many have a section that only a finding has.
    labelled: usize,
    /// How many cite or show code.
    with_code: usize,
}

impl Siblings {
    fn of(source: &ReportText, home: Option<usize>, members: &[usize]) -> Option<Self> {
        let headlines = &source.headlines;
        let titles: Vec<usize> =
            members.iter().copied().filter(|it| could_be_title(headlines, *it)).collect();
        let (first, last) = (*titles.first()?, *titles.last()?);
        let is_numbered = series(&headlines[first]).is_some();
        // "Gas optimizations" may head a run of its own level.
        let is_announced = home.or(source.only_group()).is_some_and(|it| source.announces(it));
        // Where "2. Scope" is numbered with them, they are chapters.
        let chapters = members.len() - titles.len();
        if 4 * chapters >= members.len() && !is_announced {
            return None;
        }
        let end_of = |index: usize| {
            let is_after = |it: &Headline| it.level <= headlines[index].level && it.role.is_none();
            source.start_of(
                index + 1 + headlines[index + 1..].iter().take_while(|it| !is_after(it)).count(),
            )
        };
        let spans: Vec<Span> =
            titles.iter().map(|it| Span::new(headlines[*it].span.start, end_of(*it))).collect();
        let above = Heading::within(source.headings, Span::new(0, headlines[first].span.start));
        let is_in_report = source.is_titled_as_report() && first > 0;
        // One finding has its description above its parts, or its recommendation below them all.
        let has_sections_below = headlines[last + 1..].iter().any(|it| {
            it.level < headlines[last].level && it.role.is_some_and(|it| !it.describes())
        });
        let is_one_finding =
            above.iter().any(Heading::tells) || (has_sections_below && !is_announced);
        let is_lead_in = |it: &Headline| {
            it.group.is_some() || names_report(it.words) || is_about_findings(it.words)
        };
        let has_label =
            |span: &&Span| Heading::tell_or_answer(Heading::within(source.headings, **span));
        let labelled = spans.iter().filter(has_label).count();
        (is_in_report
            || !is_one_finding
            || is_announced && labelled > 1
            || home.is_none() && labelled > 1)
            .then(|| Self {
                is_numbered,
                has_nouns: titles.iter().all(|it| headlines[*it].has_noun(source.text)),
                is_announced,
                opens: home.is_none_or(|it| it == 0 && is_in_report)
                    && (is_numbered || headlines[..first].iter().all(is_lead_in)),
                is_in_report,
                is_expected: source.is_expected,
                labelled,
                with_code: spans.iter().filter(|it| source.shows_code(**it)).count(),
                titles,
            })
    }

    fn is_likely(&self) -> bool {
        let is_most = |count: usize| 2 * count >= self.titles.len();
        let is_wanted = self.is_in_report || self.is_expected;
        match self.titles.len() {
            1 => self.is_announced && self.is_in_report && self.labelled == 1,
            _ if self.is_announced => is_wanted || is_most(self.labelled),
            _ if self.has_nouns || (is_most(self.labelled) && self.labelled > 1) => is_wanted,
            _ if self.is_numbered => {
                self.opens && self.is_expected && (!self.is_in_report || is_most(self.with_code))
            }
            count => {
                let has_code = is_most(self.with_code) || (count > 2 && self.with_code > 0);
                self.opens && self.is_expected && has_code && !self.is_in_report
            }
        }
    }

    /// Of two likely runs, the one with the first better sign wins, and last the earlier one.
    fn strength(&self) -> impl Ord + use<> {
        (
            self.has_nouns,
            self.is_announced,
            self.labelled,
            self.is_numbered,
            self.titles.len(),
            std::cmp::Reverse(self.titles[0]),
        )
    }
}
