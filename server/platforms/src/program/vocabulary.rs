//! The telling words of a piece of text, for seeing whether a finding is about what a clause is.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use findings_text::phrases::Words;
use findings_text::{WordList, humps, word_list};
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;

static COMMON: WordList = word_list!("common");

const SHORT_TEXT: usize = 6;

#[derive(Debug, Default)]
pub struct Vocabulary {
    /// Each stem, with the first word that had it.
    words: BTreeMap<String, String>,
    /// The names of code among them, in lower case, each with its spelling.
    names: BTreeMap<String, String>,
    /// In a short text, the stems of the words after its first that have a capital.
    proper_nouns: Vec<String>,
}

impl Vocabulary {
    pub fn of(text: &str) -> Self {
        let stemmer = Stemmer::create(Algorithm::English);
        let mut vocabulary = Self::default();
        for word in Words::new(text, 0).as_str().split(' ') {
            let is_telling =
                word.len() > 2 && word.len() < 40 && word.starts_with(char::is_alphabetic);
            if is_telling && !is_common(word) {
                vocabulary
                    .words
                    .entry(stemmer.stem(word).into_owned())
                    .or_insert_with(|| word.to_owned());
            }
        }
        let outside_links = text.split_whitespace().filter(|piece| !piece.contains("://"));
        let tokens =
            outside_links.flat_map(|piece| piece.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let tokens: Vec<_> = tokens.map(|token| token.trim_matches('_')).collect();
        // A clause that opens with "Reward Gauge" is about `RewardGauge`.
        let is_capitalised =
            |word: &&str| word.starts_with(char::is_uppercase) && !is_common(&word.to_lowercase());
        let opening =
            tokens.get(..2).filter(|pair| pair.iter().all(is_capitalised)).map(<[_]>::concat);
        if vocabulary.len() <= SHORT_TEXT {
            let is_proper =
                |word: &&&str| is_capitalised(word) && word.ends_with(char::is_lowercase);
            let nouns = tokens.iter().skip(1).filter(is_proper);
            vocabulary.proper_nouns =
                nouns.map(|noun| stemmer.stem(&noun.to_lowercase()).into_owned()).collect();
        }
        for name in tokens.into_iter().chain(opening.as_deref()).filter(|token| is_name(token)) {
            vocabulary.names.insert(name.to_ascii_lowercase(), name.to_owned());
        }
        vocabulary
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// The words that both have, as `other` spells them.
    pub fn shared_words<'a>(&self, other: &'a Self) -> Vec<&'a str> {
        shared(&self.words, &other.words)
    }

    pub fn shared_names<'a>(&self, other: &'a Self) -> Vec<&'a str> {
        shared(&self.names, &other.names)
    }

    /// The words of `other` that are proper nouns here, if it has them all.
    pub fn proper_nouns_in<'a>(&self, other: &'a Self) -> Vec<&'a str> {
        let found = self.proper_nouns.iter().map(|stem| other.words.get(stem).map(String::as_str));
        found.collect::<Option<_>>().unwrap_or_default()
    }

    /// A name for the text that lasts as long as its words do.
    pub fn key(text: &str) -> String {
        const WORDS: usize = 3;
        let words = Words::new(text, 0);
        let telling = words.as_str().split(' ').filter(|word| word.len() > 2 && !is_common(word));
        telling.take(WORDS).collect::<Vec<_>>().join("_")
    }
}

fn is_common(word: &str) -> bool {
    static SET: LazyLock<FxHashSet<&str>> = LazyLock::new(|| COMMON.iter().copied().collect());
    SET.contains(word)
}

fn shared<'a>(one: &BTreeMap<String, String>, other: &'a BTreeMap<String, String>) -> Vec<&'a str> {
    one.keys().filter_map(|key| other.get(key)).map(String::as_str).collect()
}

/// Whether `word` is long enough to be one thing's name, and is in camel case or has underscores.
fn is_name(word: &str) -> bool {
    word.len() >= 8 && (humps(word).next().is_some() || word.contains('_'))
}
