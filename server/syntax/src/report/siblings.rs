//! A report is a run of siblings with one shape. So a heading that says too little by itself is a title
//! if its siblings are, and a run of headings with no severity may be a report as a whole.

use findings_text::Span;
use rustc_hash::FxHashMap;

use super::entry::Entry;
use super::mark::Mark;
use super::phrase::{names_apparatus, names_chapter, names_findings, names_report, says_none};
use super::source::Source;
use crate::finding::heading::{Heading, LABEL};
use crate::split_id;

/// What numbers a mark: the text before its last number, and that number.
fn series<'m>(mark: &'m Mark) -> Option<(&'m str, u32)> {
    let (prefix, digits) = split_id(&mark.title.key()?.value);
    Some((prefix, digits.parse().ok()?))
}

fn follows(earlier: &Mark, later: &Mark) -> bool {
    series(earlier)
        .zip(series(later))
        .is_some_and(|(a, b)| a.0 == b.0 && a.1.checked_add(1) == Some(b.1))
}

fn could_be_title(marks: &[Mark], index: usize) -> bool {
    let mark = &marks[index];
    let has_parts =
        marks.get(index + 1).is_some_and(|next| next.level > mark.level && !next.may_be_section);
    mark.role.is_none()
        && mark.group.is_none()
        && !names_chapter(mark.name())
        && !(names_findings(mark.name()) && has_parts)
        && !says_none(mark.name())
}

/// Gives a title with one `#` too few or too many the level of the titles on both sides of it.
pub(super) fn level_strays(source: &mut Source) {
    let is_full = |index: &usize| {
        let mark = &source.marks[*index];
        mark.level < LABEL
            && mark.role.is_none()
            && mark.group.is_none()
            && source.has_sections(*index)
    };
    let titles: Vec<usize> = (0..source.marks.len()).filter(is_full).collect();
    for run in titles.windows(3) {
        let [before, own, after] = [run[0], run[1], run[2]].map(|it| &source.marks[it]);
        let is_alike = |other: &Mark| series(other).is_some() == series(own).is_some();
        let is_stray = before.level == after.level && before.level.abs_diff(own.level) == 1;
        if is_stray
            && is_alike(before)
            && is_alike(after)
            && (own.level < before.level || follows(before, own))
        {
            source.marks[run[1]].level = before.level;
        }
    }
}

/// The marks that are siblings of the titles of `entries`, and were not taken for titles.
pub(super) fn missed(source: &Source, entries: &[Entry]) -> Vec<usize> {
    let marks = &source.marks;
    let mut is_title = vec![false; marks.len()];
    entries.iter().filter_map(|entry| entry.mark).for_each(|index| is_title[index] = true);
    let was_title = is_title.clone();
    let mut runs: FxHashMap<(u8, Option<usize>, bool), Vec<usize>> = FxHashMap::default();
    for (index, mark) in
        marks.iter().enumerate().filter(|(at, _)| was_title[*at] || could_be_title(marks, *at))
    {
        // Numbers run on through the chapters of each contract.
        let shared =
            series(mark).and_then(|_| source.above(index).find(|it| source.announces(*it)));
        runs.entry((mark.level, shared.or(mark.parent), series(mark).is_some()))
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
            parent.is_some_and(|it| it > 0 && marks[it].role.is_none()) || is_announced;
        for (place, &index) in run.iter().enumerate() {
            let is_between = (first..last).contains(&place);
            let has_label = || Heading::tell_or_answer(source.own_sections(index));
            let neighbours = [
                place.checked_sub(1).map(|it| (run[it], index)),
                run.get(place + 1).map(|it| (index, *it)),
            ];
            let is_in_order =
                neighbours.iter().flatten().any(|(a, b)| follows(&marks[*a], &marks[*b]));
            is_title[index] |= match is_numbered {
                true => {
                    is_announced && marks[index].parent == parent
                        || is_in_order
                            && (has_own_chapter
                                || has_label()
                                || is_between && 2 * titles >= run.len())
                }
                false => 2 * titles >= run.len() && (is_announced && is_between || has_label()),
            };
        }
    }
    (0..marks.len()).filter(|index| is_title[*index] && !was_title[*index]).collect()
}

/// The run of headings that is likeliest to be the findings, if one is likely at all.
pub(super) fn best_run(source: &Source) -> Option<Vec<usize>> {
    let mut runs: FxHashMap<(Option<usize>, u8, bool), Vec<usize>> = FxHashMap::default();
    for (index, mark) in source.marks.iter().enumerate().filter(|(_, it)| it.role.is_none()) {
        let is_section = |it: &usize| {
            source.marks[*it].role.is_some() && !names_findings(source.marks[*it].words)
        };
        if mark.group.is_none() && !source.above(index).any(|it| is_section(&it)) {
            let home =
                source.above(index).filter(|it| source.announces(*it)).last().or(mark.parent);
            runs.entry((home, mark.level, series(mark).is_some())).or_default().push(index);
        }
    }
    let runs = runs.into_iter().filter_map(|((home, ..), members)| Run::of(source, home, &members));
    runs.filter(Run::is_likely).max_by_key(Run::strength).map(|run| run.titles)
}

/// Sibling headings, and what speaks for their being findings.
struct Run {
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

impl Run {
    fn of(source: &Source, home: Option<usize>, members: &[usize]) -> Option<Self> {
        let marks = &source.marks;
        let titles: Vec<usize> =
            members.iter().copied().filter(|it| could_be_title(marks, *it)).collect();
        let (first, last) = (*titles.first()?, *titles.last()?);
        let is_numbered = series(&marks[first]).is_some();
        // "Gas optimizations" may head a run of its own level.
        let is_announced = home.or(source.only_group()).is_some_and(|it| source.announces(it));
        // Where "2. Scope" is numbered with them, they are chapters.
        let chapters = members.len() - titles.len();
        if 4 * chapters >= members.len() && !is_announced {
            return None;
        }
        let end_of = |index: usize| {
            let is_after = |it: &Mark| it.level <= marks[index].level && it.role.is_none();
            source.start_of(
                index + 1 + marks[index + 1..].iter().take_while(|it| !is_after(it)).count(),
            )
        };
        let spans: Vec<Span> =
            titles.iter().map(|it| Span::new(marks[*it].span.start, end_of(*it))).collect();
        let above = Heading::within(source.headings, Span::new(0, marks[first].span.start));
        let is_in_report = source.is_titled_as_report() && first > 0;
        // One finding has its description above its parts, or its recommendation below them all.
        let has_sections_below = marks[last + 1..]
            .iter()
            .any(|it| it.level < marks[last].level && it.role.is_some_and(|it| !it.describes()));
        let is_one_finding =
            above.iter().any(Heading::tells) || (has_sections_below && !is_announced);
        let is_lead_in =
            |it: &Mark| it.group.is_some() || names_report(it.words) || names_apparatus(it.words);
        let has_label =
            |span: &&Span| Heading::tell_or_answer(Heading::within(source.headings, **span));
        let labelled = spans.iter().filter(has_label).count();
        (is_in_report
            || !is_one_finding
            || is_announced && labelled > 1
            || home.is_none() && labelled > 1)
            .then(|| Self {
                is_numbered,
                has_nouns: titles.iter().all(|it| marks[*it].has_noun(source.text)),
                is_announced,
                opens: home.is_none_or(|it| it == 0 && is_in_report)
                    && (is_numbered || marks[..first].iter().all(is_lead_in)),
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

    fn strength(&self) -> (bool, bool, usize, bool, usize, std::cmp::Reverse<usize>) {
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
