//! Takes out what has a finding's shape and is none: legends, and the chapters that repeat findings. Sets aside
//! advice, rejected candidates and verdicts on earlier audits.

use findings_text::Span;
use rustc_hash::FxHashSet;

use super::entry::FindingHead;
use super::group::SeverityGroup;
use super::likeness::Initials;
use super::phrase::{names_advice, names_known_issues, names_rejected_findings, says_none};
use super::source::ReportText;
use super::table::is_same_key;
use crate::finding::heading::Heading;
use crate::{BlockKind, Severity, split_id};

/// The most runs, and the most findings of each, that are compared with each other.
const MOST_RUNS: usize = 24;
const MOST_COMPARED: usize = 200;

/// Gives those that are set aside.
pub(super) fn prune(source: &ReportText, entries: &mut Vec<FindingHead>) -> Vec<FindingHead> {
    // A summary may list the findings as headings, with nothing under them.
    let has_body =
        |entry: &FindingHead| !source.text.trim(Span::new(entry.body, entry.span.end)).is_empty();
    let name = |entry: &FindingHead| {
        entry.title.id.as_ref().or(entry.title.words.as_ref()).map(|it| it.value.clone())
    };
    let told: FxHashSet<_> = entries.iter().filter(|entry| has_body(entry)).map(name).collect();
    entries.retain(|entry| has_body(entry) || !told.contains(&name(entry)));
    // "No check was found for the zero address" may be a finding.
    let is_denial = |entry: &FindingHead| {
        let has_sections = Heading::tell_or_answer(Heading::within(source.headings, entry.span));
        entry.title.id.is_none() && !entry.is_rated && !has_sections && says_none(entry.name())
    };
    entries.retain(|entry| !is_legend(source, entry) && !is_denial(entry));

    let is_under = |entry: &FindingHead, names: fn(&str) -> bool| {
        let chapters = entry.chapters.iter().filter(|it| **it > 0).map(|it| &source.headlines[*it]);
        chapters.filter(|it| it.group.is_none()).any(|it| names(it.words))
    };
    let is_apart = |entry: &FindingHead| {
        // `R-1` and `S-1` number recommendations and suggestions.
        let is_advice = |id: &str| matches!(split_id(id).0.trim_end_matches('-'), "R" | "S");
        let is_graded =
            entry.group.is_some() || (entry.is_rated && !entry.key().is_some_and(is_advice));
        is_under(entry, names_rejected_findings) || (is_under(entry, names_advice) && !is_graded)
    };
    let has_others = !entries.iter().all(is_apart);
    let is_known = |entry: &FindingHead| {
        entry.chapters.iter().any(|it| names_known_issues(source.headlines[*it].words))
    };
    let set_aside =
        entries.extract_if(.., |entry| is_known(entry) || has_others && is_apart(entry)).collect();
    let repeats = repeats(source, entries);
    entries.retain(|entry| !repeats.contains(&entry.span.start));
    set_aside
}

/// "A.2.1 - Minor" defines a severity, and "Low Risk" over a table lists findings.
fn is_legend(source: &ReportText, entry: &FindingHead) -> bool {
    let has_no_words = entry.name().matches(char::is_alphabetic).count() < 2;
    let is_only_a_tag = entry.title.tag.is_some() && has_no_words && entry.key().is_none();
    let group = entry.title.words.as_ref().filter(|_| entry.title.id.is_none());
    let group = group.and_then(|it| {
        SeverityGroup::read(source.text, source.text.slice(it.span), source.templates)
    });
    let first = source.markup.blocks_in(Span::new(entry.body, entry.span.end)).first();
    // Under a group, "Gas savings" with some text is the title of one finding.
    let is_told = entry.group.is_some()
        && first.is_some_and(|it| {
            it.kind != BlockKind::Table && !says_none(source.text.slice(it.span))
        });
    is_only_a_tag || (group.is_some() && !is_told)
}

/// Splits the findings where their level or their chapter changes. A severity's heading splits nothing.
fn runs<'e>(source: &ReportText, entries: &'e [FindingHead]) -> Vec<&'e [FindingHead]> {
    let home = |entry: &FindingHead| {
        let mut chapters = entry.chapters.iter().copied().rev();
        (entry.level, chapters.find(|it| source.headlines[*it].group.is_none()))
    };
    entries.chunk_by(|a, b| home(a) == home(b)).collect()
}

/// The starts of findings that are only listed in a summary, and described in full elsewhere.
fn repeats<'e>(source: &ReportText, entries: &'e [FindingHead]) -> FxHashSet<usize> {
    let mut repeats = FxHashSet::default();
    let runs = runs(source, entries);
    if runs.len() < 2 {
        return repeats;
    }
    let named = |run: &&'_ [FindingHead]| {
        run.iter().take(MOST_COMPARED).map(|it| Initials::of(it.name())).collect::<Vec<_>>()
    };
    let names: Vec<Vec<Initials>> = runs.iter().take(MOST_RUNS).map(named).collect();
    for (one, other) in (0..names.len()).flat_map(|one| (0..one).map(move |other| (one, other))) {
        let twin = |(entry, name): (&'e FindingHead, &Initials)| {
            let mut candidates = runs[other].iter().zip(&names[other]);
            // Two titles with the same id, such as `H-01`, need fewer words in common to be one finding.
            let lettered = |it: &'e FindingHead| {
                it.title
                    .id
                    .as_ref()
                    .map(|id| id.value.as_str())
                    .filter(|id| id.starts_with(char::is_alphabetic))
            };
            let is_twin = |(it, other): &(&'e FindingHead, &Initials)| match lettered(entry)
                .zip(lettered(it))
            {
                Some((a, b)) => {
                    is_same_key(a, b) && (other.shared(name) > 1 || other.is_like(name))
                }
                None => other.is_like(name),
            };
            candidates.find(is_twin).map(|(it, _)| [entry.span, it.span])
        };
        let pairs: Vec<[Span; 2]> = runs[one].iter().zip(&names[one]).filter_map(twin).collect();
        let [own, others] =
            [0, 1].map(|side| pairs.iter().map(|pair| pair[side].len()).sum::<usize>());
        let shape = |entry: &FindingHead| {
            (entry.level, entry.key().map(|it| Severity::of_id(it).is_some()))
        };
        // Two contracts may each have a finding of one title, told at the same length.
        let differs = shape(&runs[one][0]) != shape(&runs[other][0])
            || 3 * own.min(others) < 2 * own.max(others);
        if differs && 2 * pairs.len() > runs[one].len().min(runs[other].len()) {
            repeats.extend(pairs.iter().map(|pair| pair[usize::from(others < own)].start));
        }
    }
    repeats
}

/// Numbers that restart in each group, or that say how sure the author is, name no finding.
pub(super) fn drop_false_ids(entries: &mut [FindingHead]) {
    let is_number = |key: &&str| key.bytes().all(|it| it.is_ascii_digit() || it == b'.');
    let numbers: Vec<&str> =
        entries.iter().filter_map(FindingHead::key).filter(is_number).collect();
    // A number that is repeated within one chapter stays, so that `duplicate-id` reports it.
    let home = |entry: &FindingHead| {
        (entry.chapters.last().copied(), entry.group.as_ref().map(|it| it.claim.span))
    };
    let placed: FxHashSet<_> =
        entries.iter().filter_map(|it| Some((it.key().filter(is_number)?, home(it)))).collect();
    let restarts = numbers.iter().collect::<FxHashSet<_>>().len() < placed.len();
    let is_confidence = |it: &&str| crate::finding::title::is_confidence(it);
    if restarts || (numbers.iter().all(is_confidence) && !numbers.is_sorted()) {
        for title in entries.iter_mut().map(|entry| &mut entry.title) {
            title.number = None;
            title.id.take_if(|id| is_number(&id.value.as_str()));
        }
    }
}
