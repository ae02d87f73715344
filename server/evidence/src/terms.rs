//! The words that a sentence and a line of code may have in common.

use findings_text::{WordList, name_words, split_words, word_list};
use rustc_hash::FxHashMap;

static COMMON_WORDS: WordList = word_list!("common-words");
static CODE_MEANINGS: WordList = word_list!("code-meanings");

/// The weight of each word, by its stem.
pub(crate) type Terms = FxHashMap<String, f32>;

/// A whole name weighs more than each of its words.
pub(crate) fn terms(text: &str) -> Terms {
    let prose = text.split_whitespace().filter(|piece| !piece.contains("://"));
    let mut all = Terms::default();
    for word in prose.flat_map(|piece| piece.split(|it| !findings_text::starts_word(it))) {
        let parts = Vec::from_iter(name_words(word).filter(|it| !COMMON_WORDS.has(it)));
        let share: f32 = if name_words(word).nth(1).is_some() { 0.5 } else { 1.0 };
        let whole = (share < 1.0).then(|| (whole_name(word), 2.0));
        for (stem, weight) in parts.into_iter().map(|it| (stem(it), share)).chain(whole) {
            all.entry(stem).and_modify(|it| *it = weight.max(*it)).or_insert(weight);
        }
    }
    all
}

/// The stems of the words of a statement, and of the English for what it does.
pub(crate) fn code_stems(code: &str) -> Vec<String> {
    let numbers =
        code.split(|it| !findings_text::starts_word(it)).filter(|it| it.parse::<u64>().is_ok());
    let meanings = CODE_MEANINGS.iter().filter_map(|entry| entry.split_once(": "));
    let meant =
        meanings.filter(|(sign, _)| code.contains(sign)).flat_map(|(_, words)| words.split(' '));
    let words = split_words(code).flat_map(name_words).chain(numbers).chain(meant);
    let mut all = Vec::from_iter(words.map(stem).chain(split_words(code).map(whole_name)));
    all.sort_unstable();
    all.dedup();
    all
}

/// Its start is enough to tell "expires" from "exceeds", and to match it with "expiry".
fn stem(word: &str) -> String {
    const LENGTH: usize = 5;
    let word = word.to_lowercase();
    let plain =
        ["ing", "ed", "e"].iter().find_map(|it| word.strip_suffix(it)).filter(|it| it.len() > 2);
    plain.unwrap_or(&word).chars().take(LENGTH).collect()
}

fn whole_name(name: &str) -> String {
    format!("`{}", name.trim_matches('_').to_lowercase())
}
