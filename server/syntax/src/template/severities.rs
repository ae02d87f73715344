//! The words that name a severity, in any firm's usage and in several languages.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::Severity;

/// No word for a severity is longer, in bytes.
const LONGEST: usize = 40;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct SeverityWords {
    whole: FxHashMap<String, SeverityWord>,
    stems: Vec<(String, SeverityWord)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SeverityWord {
    pub severity: Severity,
    /// It is an ordinary word too, as "note" is.
    pub is_weak: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScaleWord {
    severity: Severity,
    words: Vec<String>,
    #[serde(default)]
    weak: Vec<String>,
}

impl SeverityWords {
    pub fn builtin() -> Self {
        let entries: Vec<ScaleWord> =
            serde_yaml::from_str(include_str!("../../data/severities.yaml"))
                .expect("the built-in severities are valid");
        let mut all = Self::default();
        for ScaleWord { severity, words, weak } in entries {
            words
                .iter()
                .for_each(|word| all.learn(word, SeverityWord { severity, is_weak: false }));
            weak.iter().for_each(|word| all.learn(word, SeverityWord { severity, is_weak: true }));
        }
        all
    }

    pub fn learn(&mut self, word: &str, meaning: SeverityWord) {
        match word.strip_suffix('*') {
            Some(stem) => self.stems.push((stem.to_lowercase(), meaning)),
            None => drop(self.whole.insert(word.to_lowercase(), meaning)),
        }
    }

    /// A house's own word comes before a platform's.
    pub fn read(&self, word: &str) -> Option<SeverityWord> {
        let word = (word.len() <= LONGEST).then(|| word.to_lowercase())?;
        let of_platform =
            || Some(SeverityWord { severity: Severity::parse(&word)?, is_weak: false });
        let by_stem = || self.stems.iter().find(|(stem, _)| word.starts_with(stem)).map(|it| it.1);
        self.whole.get(&word).copied().or_else(of_platform).or_else(by_stem)
    }
}
