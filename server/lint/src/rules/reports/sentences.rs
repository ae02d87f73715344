//! The numbers of findings that sentences state: "We found three High issues".
//!
//! Such a number may be of a part, such as those that were fixed. So it is taken for the whole only where
//! the sentence says what was found, and narrows that in no way.

use findings_syntax::{Finding, Severity, StatedCount, Status};
use findings_text::{Spanned, WordList, ends_sentence, word_list};

static NUMBERS: WordList = word_list!("numbers");
static FINDINGS: WordList = word_list!("findings");
static FOUND: WordList = word_list!("found");
static NARROWING: WordList = word_list!("narrowing");
static EARLIER: WordList = word_list!("earlier");

pub(super) struct SaidCount {
    pub stated: StatedCount,
    /// If not, it is wrong only where it is more than there are.
    pub is_of_all: bool,
}

pub(super) fn counts(passage: &Finding) -> Vec<SaidCount> {
    let mut all = Vec::new();
    for prose in passage.prose_in(passage.span).map(|span| passage.slice(span)) {
        let ends = prose.char_indices().map(|it| it.0).filter(|at| ends_sentence(prose, *at));
        let mut start = 0;
        for end in ends.chain([prose.len()]) {
            all.extend(in_sentence(passage, prose[start..end].trim_matches(['.', '!', '?'])));
            start = end;
        }
    }
    all
}

fn in_sentence(passage: &Finding, sentence: &str) -> Vec<SaidCount> {
    // Marks of punctuation are words too, since they end a phrase.
    let words = sentence.split([' ', '\n', '\r', '*', '_', '-', '(']).flat_map(|word| {
        let (letters, marks) = word.split_at(word.trim_end_matches([',', ':', ';', ')']).len());
        [letters, marks]
    });
    let words = Vec::from_iter(words.filter(|it| !it.is_empty()));
    if words.iter().any(|it| EARLIER.has(it)) {
        return Vec::new();
    }
    let is_narrowed = sentence.contains('`')
        || words.iter().any(|it| NARROWING.has(it) || Status::parse(it).is_some());
    let says_what_was_found = words.iter().any(|it| FOUND.has(it));
    let count_at = |at: usize| {
        let number = number(words[at])?;
        let after = &words[at + 1..];
        let severity = after.first().and_then(|it| severity_of(it));
        let is_noun = |word: &&str| FINDINGS.has(word);
        let rest = after.get(usize::from(severity.is_some())..)?;
        let ends_its_phrase = rest
            .first()
            .is_none_or(|it| [",", ":", ";", ")", "and", "or", "severity", "risk"].contains(it));
        let is_counted =
            rest.first().is_some_and(is_noun) || (severity.is_some() && ends_its_phrase);
        let noun = rest.iter().position(is_noun).filter(|it| *it < 2);
        let is_placed = noun.and_then(|it| rest.get(it + 1)).is_some_and(|it| {
            ["in", "with", "that", "which", "where", "of", "on", "related", "about"].contains(it)
        });
        is_counted.then(|| SaidCount {
            stated: StatedCount {
                severity,
                count: Spanned::new(number, passage.text.span_of(words[at])),
            },
            is_of_all: says_what_was_found && !is_narrowed && (!is_placed || is_in_total(rest)),
        })
    };
    (0..words.len()).filter_map(count_at).collect()
}

fn is_in_total(words: &[&str]) -> bool {
    words.windows(2).take(4).any(|it| it == ["in", "total"])
}

fn number(word: &str) -> Option<usize> {
    let spelt = || NUMBERS.iter().position(|it| it.eq_ignore_ascii_case(word));
    word.parse().ok().or_else(spelt).or(word.eq_ignore_ascii_case("no").then_some(0))
}

fn severity_of(word: &str) -> Option<Severity> {
    let is_named = |it: &Severity| {
        [word, word.trim_end_matches('s')].iter().any(|word| it.name().eq_ignore_ascii_case(word))
    };
    Severity::ALL.into_iter().find(is_named)
}
