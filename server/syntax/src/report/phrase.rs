//! Tells from its words what a heading of a report stands over.

use findings_text::{WordList, humps, word_list};

use crate::is_contract_file;

static FINDINGS_NOUNS: WordList = word_list!("findings-nouns");
static ABOUT_FINDINGS: WordList = word_list!("about-findings");
static CHAPTER_WORDS: WordList = word_list!("chapter-words");
static REPORT_WORDS: WordList = word_list!("report-words");
static REJECTED: WordList = word_list!("rejected-phrases");
static REVIEW_NOUNS: WordList = word_list!("review-nouns");
static ADVICE: WordList = word_list!("advice-phrases");
static NONE: WordList = word_list!("none-phrases");

/// A longer heading, in bytes, is a title.
const MAX_LENGTH: usize = 80;

/// Whether the phrase is "Findings", "Detailed findings", "Issue details" or the like.
pub(super) fn names_findings(phrase: &str) -> bool {
    let words: Vec<&str> = words(phrase, |it| FINDINGS_NOUNS.has(it)).collect();
    words.len() <= 4 && words.iter().any(|word| FINDINGS_NOUNS.has(word))
}

/// Whether the phrase heads a part of the report that is about the findings and is none of them.
pub(super) fn is_about_findings(phrase: &str) -> bool {
    let words: Vec<&str> = words(phrase, |it| ABOUT_FINDINGS.has(it)).collect();
    let is_tally = words.first().is_some_and(|first| is(first, "total"))
        && phrase.ends_with(|c: char| c.is_ascii_digit());
    let mut ends = [words.first(), words.last()].into_iter().flatten();
    is_tally
        || (words.len() <= 4
            && ends.any(|word| {
                ABOUT_FINDINGS.iter().any(|name| is(word, name)) || ABOUT_FINDINGS.has(word)
            }))
}

/// Whether the phrase is more likely a chapter's name than a finding's title.
pub(super) fn names_chapter(phrase: &str) -> bool {
    let words: Vec<&str> = words(phrase, |_| false).collect();
    let is_chapters = |word: &&str| CHAPTER_WORDS.iter().any(|name| is(word, name));
    // "Oracle usage issues" may be one finding.
    let most = if names_findings(phrase) { 2 } else { 4 };
    is_about_findings(phrase)
        || (words.len() <= most && (most == 2 || words.iter().any(is_chapters)))
}

/// Whether the phrase could be the title of a whole report.
pub(super) fn names_report(phrase: &str) -> bool {
    let lead = &phrase[..phrase.floor_char_boundary(MAX_LENGTH)];
    let mut pieces = lead.split('`').step_by(2);
    pieces.any(|piece| words(piece, |it| REPORT_WORDS.has(it)).any(|word| REPORT_WORDS.has(word)))
}

/// Whether the phrase heads what earlier audits found, as a contest's README lists it.
pub(super) fn names_known_issues(phrase: &str) -> bool {
    phrase.to_ascii_lowercase().contains("known issues")
}

/// Whether the phrase speaks of rejected candidates, or of verdicts on the fixes of another audit.
pub(super) fn names_rejected(phrase: &str) -> bool {
    without_any(&in_plain_words(phrase), &REJECTED).is_some()
}

/// The same, where it cannot be the name of a part of the code, as "Rejected Orders" can.
pub(super) fn names_rejected_findings(phrase: &str) -> bool {
    without_any(&in_plain_words(phrase), &REJECTED).is_some_and(|rest| {
        let mut words = words(&rest, |_| false).peekable();
        words.peek().is_none() || words.any(|word| REVIEW_NOUNS.iter().any(|noun| is(word, noun)))
    })
}

/// Whether the phrase heads general advice, a legend or an appendix.
pub(super) fn names_advice(phrase: &str) -> bool {
    !names_findings(phrase) && without_any(&in_plain_words(phrase), &ADVICE).is_some()
}

/// Whether `text`, which is short, says that nothing was found.
pub(super) fn says_none(text: &str) -> bool {
    let lower = text[..text.floor_char_boundary(2 * MAX_LENGTH)].to_lowercase();
    let lower = lower.trim_start_matches(|c: char| !c.is_alphanumeric());
    let is_denial = lower.starts_with("no ")
        && [" found", " identified", " detected"].iter().any(|it| lower.contains(it));
    is_denial
        || NONE.iter().any(|phrase| {
            let is_alone = lower.strip_prefix(phrase).is_some_and(|rest| rest.len() < 16);
            is_alone
                || (phrase.contains(' ')
                    && lower.contains(phrase)
                    && [" found", " identified", " detected", "there "]
                        .iter()
                        .any(|it| lower.contains(it)))
        })
}

/// In lower case, and without the names of contracts and files.
fn in_plain_words(phrase: &str) -> String {
    let is_name = |word: &&str| {
        humps(word).next().is_some()
            || word.contains('_')
            || is_contract_file(word.trim_matches('*'))
    };
    let words = phrase.split('`').step_by(2).flat_map(str::split_whitespace);
    Vec::from_iter(words.filter(|it| !is_name(it))).join(" ").to_lowercase()
}

/// What is left of `lower` without the first of `phrases` that it has as whole words.
fn without_any(lower: &str, phrases: &WordList) -> Option<String> {
    let mut found = phrases.iter().flat_map(|phrase| lower.match_indices(phrase.trim_end()));
    found.find_map(|(at, phrase)| {
        let (before, after) = (&lower[..at], &lower[at + phrase.len()..]);
        let rest = after.trim_start_matches(char::is_alphabetic);
        let is_whole = ["", "s", "ly", "ated"].contains(&&after[..after.len() - rest.len()]);
        (is_whole && !before.ends_with(char::is_alphabetic)).then(|| format!("{before}{rest}"))
    })
}

/// The words of a short phrase. Chinese and Japanese, which have no spaces, are cut around the words that
/// `is_known`.
pub(super) fn words(phrase: &str, is_known: impl Fn(&str) -> bool) -> impl Iterator<Item = &str> {
    const LONGEST_WORD: usize = 6;
    let is_unspaced = |c: char| c >= '\u{3040}' && c.is_alphabetic();
    let is_letter = |c: char| c.is_alphabetic() && c != 'ℹ';
    let mut rest = if phrase.len() <= MAX_LENGTH && !phrase.contains('`') { phrase } else { "" };
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c| !is_letter(c));
        let first = rest.chars().next()?;
        let known_at = |at: usize| {
            let ends =
                rest[at..].char_indices().take(LONGEST_WORD).map(|(start, c)| start + c.len_utf8());
            ends.filter(|end| is_known(&rest[at..at + end])).last()
        };
        let ends_word = |&(at, c): &(usize, char)| {
            !is_letter(c)
                || is_unspaced(c) != is_unspaced(first)
                || (is_unspaced(c) && known_at(at).is_some())
        };
        let length = is_unspaced(first).then(|| known_at(0)).flatten();
        let length = length.or_else(|| Some(rest.char_indices().skip(1).find(ends_word)?.0));
        let (word, after) = rest.split_at(length.unwrap_or(rest.len()));
        rest = after;
        Some(word)
    })
}

/// Whether `word` is `name` or its plural.
pub(super) fn is(word: &str, name: &str) -> bool {
    word.eq_ignore_ascii_case(name)
        || word.strip_suffix(['s', 'S']).is_some_and(|it| it.eq_ignore_ascii_case(name))
}
