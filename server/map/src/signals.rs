//! The signals of `data/signals.yaml` with the settings' changes, indexed for matching.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use findings_workspace::settings::{LabelSignals, MapSettings};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::Label;
use findings_text::name_words;

pub static DATA: LazyLock<Data> = LazyLock::new(|| {
    serde_yaml::from_str(include_str!("../data/signals.yaml")).expect("the signals are valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Data {
    labels: BTreeMap<Label, LabelSignals>,
    roles: BTreeMap<String, LabelSignals>,
    pub risky_boundaries: Vec<(Label, String)>,
    pub critical_paths: Vec<String>,
    pub setter_verbs: Vec<String>,
}

/// Where a signal is looked for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SignalSource {
    Function,
    State,
    Call,
    Base,
    Neighbour,
    Name,
}

pub struct Signal<'s> {
    /// The name of a label or a role.
    pub tag: &'s str,
    pub source: SignalSource,
    pub weight: u8,
}

#[derive(Default)]
pub struct Signals<'s> {
    pub all: Vec<Signal<'s>>,
    by_first_word: FxHashMap<(SignalSource, String), Vec<Phrase>>,
}

struct Phrase {
    signal: usize,
    words: Vec<String>,
    at_start: bool,
    at_end: bool,
}

impl<'s> Signals<'s> {
    pub fn new(settings: &'s MapSettings) -> Self {
        let mut signals = Self::default();
        let none = LabelSignals::default();
        for (label, built_in) in &DATA.labels {
            signals.add(label.name(), built_in, settings.signals.get(label).unwrap_or(&none));
        }
        for (role, built_in) in &DATA.roles {
            signals.add(role, built_in, &none);
        }
        signals
    }

    /// The signals that `name` gives when it is found in `source`.
    pub fn matching(&self, source: SignalSource, name: &str) -> Vec<usize> {
        let name = lower_words(name);
        let mut found = Vec::new();
        for (at, word) in name.iter().enumerate() {
            let phrases = self.by_first_word.get(&(source, word.clone())).into_iter().flatten();
            let fitting = phrases.filter(|phrase| {
                name[at..].starts_with(&phrase.words)
                    && (!phrase.at_start || at == 0)
                    && (!phrase.at_end || at + phrase.words.len() == name.len())
            });
            found.extend(fitting.map(|phrase| phrase.signal));
        }
        found
    }

    fn add(&mut self, tag: &'s str, built_in: &LabelSignals, changes: &LabelSignals) {
        for ((source, built_in), (_, changes)) in tables(built_in).into_iter().zip(tables(changes))
        {
            // A phrase in the settings takes the place of the same one here.
            let changed: Vec<_> =
                changes.keys().flat_map(|key| key.split('|')).map(lower_words).collect();
            for (is_built_in, table) in [(true, built_in), (false, changes)] {
                for (phrases, &weight) in table.iter().filter(|(_, weight)| **weight > 0) {
                    for written in phrases.split('|').map(str::trim) {
                        if !(is_built_in && changed.contains(&lower_words(written))) {
                            self.index(source, written);
                        }
                    }
                    self.all.push(Signal { tag, source, weight: weight.min(100) });
                }
            }
        }
    }

    /// Adds a phrase of the signal that is about to be pushed.
    fn index(&mut self, source: SignalSource, written: &str) {
        let words = lower_words(written);
        let Some(first) = words.first().cloned() else { return };
        let (at_start, at_end) = (written.starts_with('^'), written.ends_with('$'));
        let phrase = Phrase { signal: self.all.len(), words, at_start, at_end };
        self.by_first_word.entry((source, first)).or_default().push(phrase);
    }
}

fn tables(signals: &LabelSignals) -> [(SignalSource, &BTreeMap<String, u8>); 6] {
    [
        (SignalSource::Function, &signals.functions),
        (SignalSource::State, &signals.state),
        (SignalSource::Call, &signals.calls),
        (SignalSource::Base, &signals.bases),
        (SignalSource::Neighbour, &signals.neighbours),
        (SignalSource::Name, &signals.name),
    ]
}

fn lower_words(name: &str) -> Vec<String> {
    name_words(name).map(str::to_ascii_lowercase).collect()
}
