//! Gives a heading its role, however it is dressed.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::Role;

/// A longer heading is a sentence, in which one word proves nothing.
const MAX_WORDS: usize = 5;
const MAX_LENGTH: usize = 100;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct HeadingWords {
    names: FxHashMap<String, Role>,
    words: Vec<(String, Role)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct HeadingRole {
    role: Role,
    names: Vec<String>,
    #[serde(default)]
    words: Vec<String>,
}

impl HeadingWords {
    pub fn builtin() -> Self {
        let entries: Vec<HeadingRole> =
            serde_yaml::from_str(include_str!("../../data/headings.yaml"))
                .expect("the built-in headings are valid");
        let mut vocabulary = Self::default();
        for HeadingRole { role, names, words } in entries {
            names.iter().for_each(|name| vocabulary.learn(name, role));
            vocabulary.words.extend(words.iter().map(|word| (key(word), role)));
        }
        vocabulary
    }

    pub fn learn(&mut self, heading: &str, role: Role) {
        self.names.insert(key(heading), role);
    }

    pub fn named(&self, heading: &str) -> Option<Role> {
        (heading.len() <= MAX_LENGTH).then(|| self.names.get(&key(heading)).copied())?
    }

    /// The role of a long name with one letter wrong, such as "Recomendation".
    fn misspelt(&self, heading: &str) -> Option<Role> {
        let key = (10..30).contains(&heading.len()).then(|| key(heading))?;
        let is_near = |name: &str| {
            let (own, other) = (name.as_bytes(), key.as_bytes());
            // A slip is near one end at most, and the distance is slow to compute.
            own.len().abs_diff(other.len()) <= 1
                && own.first() == other.first()
                && (own.get(..2) == other.get(..2) || own.last() == other.last())
                && strsim::osa_distance(name, &key) <= 1
        };
        self.names.iter().filter(|(name, _)| is_near(name)).map(|(_, role)| *role).min()
    }

    pub fn suggested(&self, heading: &str) -> Option<Role> {
        // Authors run the content into the heading: "Impact: loss of fees", "Code Snippet https://…".
        let lead = heading.split(':').next().unwrap_or(heading);
        let lead = lead.trim_end_matches("https").trim_end_matches("http");
        self.named(lead).or_else(|| self.misspelt(lead)).or_else(|| {
            let is_short = words(lead).nth(MAX_WORDS).is_none();
            let words: Vec<String> = is_short.then(|| words(lead).map(key).collect())?;
            self.words.iter().find(|(word, _)| words.contains(word)).map(|(_, role)| *role)
        })
    }
}

/// What two headings share when they differ only in case, plural, numbering or decoration.
pub(crate) fn key(heading: &str) -> String {
    let mut key = String::with_capacity(heading.len());
    for word in words(heading) {
        if word.is_ascii() {
            key.extend(word.bytes().map(|it| char::from(it.to_ascii_lowercase())));
        } else {
            key.extend(word.chars().flat_map(char::to_lowercase));
        }
        if word.len() > 2 && key.ends_with('s') {
            key.pop();
        }
    }
    key
}

fn words(heading: &str) -> impl Iterator<Item = &str> {
    let is_numeral = |word: &str| word.len() < 5 && word.bytes().all(|b| b"IVX".contains(&b));
    let unnumbered = match heading.split_once(['.', ')']) {
        Some((number, rest)) if number.len() == 1 || is_numeral(number) => rest,
        _ => heading,
    };
    let outside = unnumbered.split('(').enumerate().map(|(index, piece)| match index {
        0 => piece,
        _ => piece.split_once(')').map_or(piece, |(_, after)| after),
    });
    outside.flat_map(|piece| piece.split(|c: char| !c.is_alphabetic())).filter(|w| !w.is_empty())
}
