//! Reads a phrase that names a class of findings: "High Risk Findings (6)".

use findings_text::{Text, WordList, word_list};

use super::phrase::{is, words};
use crate::finding::title::claim;
use crate::{Claim, Severity, Templates};

static GROUP_NOUNS: WordList = word_list!("group-nouns");
static GROUP_FILLERS: WordList = word_list!("group-fillers");
/// Names of two words, which mean Informational.
const PAIRS: &[(&str, &str)] = &[
    ("non", "critical"),
    ("quality", "assurance"),
    ("best", "practice"),
    ("code", "quality"),
    ("additional", "information"),
];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SeverityGroup {
    /// The first severity that it names.
    pub claim: Claim,
    /// It names several severities, so the one that a finding states itself wins.
    pub is_mixed: bool,
    /// It says that it holds findings, where a bare "High" might head anything.
    pub is_explicit: bool,
    /// It is only an ordinary word, such as "Notes".
    pub is_weak: bool,
}

impl SeverityGroup {
    /// The group that a longer heading speaks of: "Gas optimizations for the vault".
    pub fn mentioned(text: &Text, phrase: &str, templates: &Templates) -> Option<Self> {
        let words: Vec<&str> = words(phrase, |_| false).collect();
        let runs = (2..=4).rev().flat_map(|length| words.windows(length));
        let phrases =
            runs.map(|run| text.slice(text.span_of(run[0]).join(text.span_of(run[run.len() - 1]))));
        let mut groups = phrases.filter_map(|it| Self::read(text, it, templates));
        groups.find(|it| it.is_explicit && !it.claim.written.to_lowercase().starts_with("optimi"))
    }

    /// `phrase` is a slice of `text`.
    pub fn read(text: &Text, phrase: &str, templates: &Templates) -> Option<Self> {
        let read = |word: &str| {
            templates
                .severity_word(word)
                .or_else(|| templates.severity_word(word.strip_suffix(['s', 'S'])?))
        };
        let is_in = |list: &WordList, word: &str| {
            list.has(word) || word.strip_suffix(['s', 'S']).is_some_and(|it| list.has(it))
        };
        let is_known =
            |word: &str| read(word).is_some() || GROUP_NOUNS.has(word) || GROUP_FILLERS.has(word);
        let mut words = words(phrase, is_known).peekable();
        let (mut named, mut weak): (Vec<Claim>, Vec<Claim>) = Default::default();
        let (mut is_mixed, mut is_explicit) = (false, false);
        while let Some(word) = words.next() {
            let pairs = |next: &&str| PAIRS.iter().any(|(a, b)| is(word, a) && is(next, b));
            if let Some(next) = words.next_if(pairs) {
                let both = text.slice(text.span_of(word).join(text.span_of(next)));
                named.push(claim(text, both, Severity::Informational));
                is_mixed |= is(word, "quality");
            } else if let Some(meant) = read(word) {
                is_explicit |= meant.severity == Severity::Gas && !is(word, "gas");
                if meant.is_weak { &mut weak } else { &mut named }.push(claim(
                    text,
                    word,
                    meant.severity,
                ));
                // At Code4rena a QA report holds the Low findings too.
                is_mixed |= is(word, "qa");
            } else if is_in(&GROUP_NOUNS, word) {
                is_explicit = true;
            } else if !is_in(&GROUP_FILLERS, word) && word.len() > 1 {
                return None;
            }
        }
        is_mixed |= named.iter().any(|other| other.severity != named[0].severity);
        let is_weak = named.is_empty();
        Some(Self {
            claim: named.into_iter().chain(weak).next()?,
            is_mixed,
            is_explicit: is_explicit && !is_weak,
            is_weak,
        })
    }
}
