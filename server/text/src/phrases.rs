//! Finds phrases in text, word by word, with one automaton for all of them.
//!
//! Letter case and punctuation play no part, so `address(0)` is the phrase `address 0`.
//!
//! | Syntax | Matches |
//! |---|---|
//! | `zero address` | Those words, in a row |
//! | `initializ*` | A phrase whose last word starts so |
//! | `a b\|c` | A term: any one of its phrases |
//! | `$missing` | Any phrase of the named list |
//! | `a + b - c` | A cue: text that has the terms `a` and `b`, and not `c` |

use std::collections::BTreeMap;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use rustc_hash::FxHashMap;

use crate::Span;

/// Text reduced to its words, with the place of each. URLs are left out.
#[derive(Debug)]
pub struct Words {
    /// In lower case, with one space before and after each word.
    plain: String,
    /// Where each word starts in `plain`, and its span in the document.
    places: Vec<(usize, Span)>,
}

impl Words {
    /// The words of `text`, which starts at `offset` in its document.
    pub fn new(text: &str, offset: usize) -> Self {
        let mut words = Self {
            plain: String::with_capacity(text.len() + 2),
            places: Vec::with_capacity(text.len() / 5),
        };
        words.plain.push(' ');
        let (mut letters, mut word) = (text.char_indices(), None::<Span>);
        loop {
            let (at, letter) = letters.next().unwrap_or((text.len(), ' '));
            if !letter.is_alphanumeric() {
                if !matches!(letter, '\'' | '’')
                    && let Some(span) = word.take()
                {
                    words.places.last_mut().into_iter().for_each(|place| place.1 = span);
                    words.plain.push(' ');
                }
                if at == text.len() {
                    break;
                }
                continue;
            }
            let starts_url =
                || text[at..].starts_with("http://") || text[at..].starts_with("https://");
            if word.is_none() && letter == 'h' && starts_url() {
                letters.find(|(_, it)| it.is_whitespace() || *it == ')');
                continue;
            }
            let span = word.get_or_insert_with(|| {
                words.places.push((words.plain.len(), Span::default()));
                Span::at(offset + at)
            });
            span.end = offset + at + letter.len_utf8();
            words.plain.push(letter);
        }
        words.plain.make_ascii_lowercase();
        words
    }

    /// The words in lower case, with one space between them.
    pub fn as_str(&self) -> &str {
        self.plain.trim()
    }

    /// Whether one of `phrases` stands here, as whole words or, with a final `*`, as their start.
    pub fn has_any(&self, phrases: &[&str]) -> bool {
        let may_stand = |phrase: &&&str| {
            let rest = phrase.trim_start_matches(|it: char| it.is_ascii_lowercase());
            self.plain.contains(&phrase[..phrase.len() - rest.len()])
        };
        phrases
            .iter()
            .filter(may_stand)
            .filter_map(|it| pattern(it))
            .any(|it| self.plain.contains(&it))
    }

    /// Each word in lower case, with its span.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Span)> {
        self.plain.split_ascii_whitespace().zip(self.places.iter().map(|(_, span)| *span))
    }

    /// The span of the words that the match from `start` to `end` of `plain` lies in.
    fn span(&self, start: usize, end: usize) -> Span {
        let word_at = |at| self.places[self.places.partition_point(|(from, _)| *from <= at) - 1].1;
        word_at(start + 1).join(word_at(end - 1))
    }
}

impl PartialEq for Words {
    fn eq(&self, other: &Self) -> bool {
        self.plain == other.plain
    }
}

/// Some phrases, of which any one will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term(usize);

/// Terms that one piece of text must have, and terms that it must not.
#[derive(Debug)]
pub struct Cue {
    all: Vec<Term>,
    none: Vec<Term>,
}

/// Collects the terms and the cues that one automaton will look for.
#[derive(Default)]
pub struct PhrasesBuilder<'a> {
    lists: Option<&'a BTreeMap<String, String>>,
    terms: FxHashMap<String, Term>,
    patterns: Vec<String>,
    owners: Vec<Term>,
}

impl<'a> PhrasesBuilder<'a> {
    /// A builder whose terms may name one of `lists`, as `$name`.
    pub fn with_lists(lists: &'a BTreeMap<String, String>) -> Self {
        Self { lists: Some(lists), ..Self::default() }
    }

    pub fn cue(&mut self, written: &str) -> Result<Cue, String> {
        let mut parts = written.split(" - ");
        let all = parts.next().unwrap_or_default().split(" + ").map(|term| self.term(term));
        let all = all.collect::<Result<_, _>>()?;
        Ok(Cue { all, none: parts.map(|term| self.term(term)).collect::<Result<_, _>>()? })
    }

    pub fn term(&mut self, written: &str) -> Result<Term, String> {
        if let Some(term) = self.terms.get(written) {
            return Ok(*term);
        }
        let term = Term(self.terms.len());
        for item in written.split('|').map(str::trim) {
            let phrases = match item.strip_prefix('$') {
                Some(name) => {
                    let list = self.lists.and_then(|lists| lists.get(name));
                    list.ok_or_else(|| format!("there is no list of words `{item}`"))?
                }
                None => item,
            };
            for phrase in phrases.split('|').map(str::trim) {
                self.patterns.push(pattern(phrase).ok_or_else(|| {
                    format!("`{phrase}` in `{written}` must have a word, and `*` only at its end")
                })?);
                self.owners.push(term);
            }
        }
        self.terms.insert(written.to_owned(), term);
        Ok(term)
    }

    pub fn build(self) -> Result<Phrases, String> {
        // A DFA would search faster, but takes longer to build than a finding takes to search.
        let mut builder = AhoCorasick::builder();
        // Each pattern starts with a space, so to skip to the next one gains nothing.
        builder.kind(Some(AhoCorasickKind::ContiguousNFA)).prefilter(false).dense_depth(3);
        let automaton = builder.build(&self.patterns);
        Ok(Phrases {
            automaton: automaton.map_err(|error| error.to_string())?,
            owners: self.owners,
        })
    }
}

fn pattern(phrase: &str) -> Option<String> {
    let stem = phrase.strip_suffix('*');
    let mut pattern = Words::new(phrase, 0).plain;
    if stem.is_some() {
        pattern.pop();
    }
    (pattern.len() > 1 && !stem.unwrap_or(phrase).contains('*')).then_some(pattern)
}

#[derive(Debug)]
pub struct Phrases {
    automaton: AhoCorasick,
    /// The term of each pattern.
    owners: Vec<Term>,
}

impl Phrases {
    pub fn find(&self, words: &Words) -> Found {
        let matches = self.automaton.find_overlapping_iter(&words.plain);
        let mut found: Vec<_> = matches
            .map(|hit| (self.owners[hit.pattern()], words.span(hit.start(), hit.end())))
            .collect();
        found.sort_unstable();
        found.dedup_by_key(|(term, _)| *term);
        Found(found)
    }
}

/// The first place of each term that some text has.
#[derive(Debug, Default)]
pub struct Found(Vec<(Term, Span)>);

impl Found {
    pub fn term(&self, term: Term) -> Option<Span> {
        let at = self.0.binary_search_by_key(&term, |(found, _)| *found).ok()?;
        Some(self.0[at].1)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, term: Term) -> bool {
        self.term(term).is_some()
    }

    /// The words that satisfy `cue`, in the order of the text.
    pub fn cue(&self, cue: &Cue) -> Option<Vec<Span>> {
        if !cue.all.iter().all(|term| self.has(*term))
            || cue.none.iter().any(|term| self.has(*term))
        {
            return None;
        }
        let mut spans: Vec<Span> = cue.all.iter().filter_map(|term| self.term(*term)).collect();
        spans.sort_unstable();
        spans.dedup();
        Some(spans)
    }
}

/// The first of `signs` that `text` has at the start of a word, and where.
///
/// This is for text in which punctuation matters, such as `--broadcast`. Letter case matters too.
pub fn find_sign<'s>(text: &str, signs: &[&'s str]) -> Option<(usize, &'s str)> {
    signs.iter().find_map(|sign| {
        let starts_a_word = |at: &usize| {
            !sign.starts_with(char::is_alphanumeric)
                || !text[..*at].ends_with(char::is_alphanumeric)
        };
        places_of(text, sign).find(starts_a_word).map(|at| (at, *sign))
    })
}

/// Where `text` has `part`. It suits a part that is rare, since `contains` is several times faster than a
/// search for the place.
pub fn places_of(text: &str, part: &str) -> impl Iterator<Item = usize> {
    text.contains(part).then(|| text.match_indices(part)).into_iter().flatten().map(|(at, _)| at)
}

/// As [`find_sign`], without the place.
pub fn first_sign<'s>(text: &str, signs: &[&'s str]) -> Option<&'s str> {
    find_sign(text, signs).map(|(_, sign)| sign)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matched<'t>(cue: &str, text: &'t str) -> Option<Vec<&'t str>> {
        let lists = BTreeMap::from([("missing".to_owned(), "no|lack*".to_owned())]);
        let mut builder = PhrasesBuilder::with_lists(&lists);
        let cue = builder.cue(cue).unwrap();
        let spans = builder.build().unwrap().find(&Words::new(text, 0)).cue(&cue)?;
        Some(spans.into_iter().map(|span| &text[span.range()]).collect())
    }

    #[test]
    fn a_cue_needs_all_its_terms_as_whole_words() {
        let cue = "$missing + zero address|address 0 - ecrecover";
        assert_eq!(
            matched(cue, "É: `ADDRESS(0)` check is Lacking").unwrap(),
            ["ADDRESS(0", "Lacking"]
        );
        assert_eq!(matched(cue, "Nobody owns address(0)"), None);
        assert_eq!(matched(cue, "No check of address 01"), None);
        assert_eq!(matched(cue, "No zero address check after ecrecover"), None);
    }

    #[test]
    fn apostrophes_and_urls_play_no_part() {
        assert_eq!(matched("doesnt check", "It doesn’t check it").unwrap(), ["doesn’t check"]);
        assert_eq!(matched("reorg", "See [it](https://example.com/reorg) here"), None);
    }

    #[test]
    fn a_broken_cue_is_refused() {
        for cue in ["a + ", "*", "front* run", "$nothing"] {
            assert!(PhrasesBuilder::default().cue(cue).is_err(), "{cue}");
        }
    }
}
