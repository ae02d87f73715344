//! The words and names that tell one finding from another, each weighed by where it stands.
//!
//! Headings, links, template prompts and quoted code count for nothing. Everyone who writes about
//! a function quotes the same lines, so a snippet says where a bug is and not which bug it is. Only
//! the lines that the author marked or changed are read.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use findings_syntax::{Block, BlockKind, Finding, Role, key};
use findings_text::{Span, WordList, name_parts, word_list};
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

const TITLE: f32 = 6.0;
/// A name counts whole as well as by its parts, so the whole counts for less.
const WHOLE_NAME: f32 = 0.5;
/// Anything longer is an address, a hash or encoded data.
const LONGEST_WORD: usize = 40;
/// A finding has said what it is about long before this many different words.
const MOST_WORDS: usize = 2000;
static POINTERS: WordList = word_list!("pointers");

static STOP_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let lines = include_str!("stop_words.txt").lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).collect()
});

#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub id: u32,
    pub weight: f32,
    /// Where a word that holds it starts, from the start of the finding.
    at: u32,
}

impl Term {
    /// The word as `finding`, whose term this is, writes it.
    pub fn spelling(self, finding: &Finding) -> &str {
        let rest = Span::new(finding.span.start + self.at as usize, finding.span.end);
        words(finding.slice(rest)).next().unwrap_or_default()
    }
}

/// The terms of `finding`, in the order of their ids.
pub(crate) fn of(finding: &Finding) -> Vec<Term> {
    let stemmer = Stemmer::create(Algorithm::English);
    // The flag says that the term is a whole name.
    let mut found: Vec<(Term, bool)> = Vec::new();
    for (word, weight) in weighed_words(finding) {
        let at = finding.text.span_of(word).start.saturating_sub(finding.span.start) as u32;
        let mut add = |text: &str, is_name: bool| {
            found.push((Term { id: id_of((text, is_name)), weight, at }, is_name));
        };
        for part in parts(word).filter(|part| part.len() > 1).map(str::to_lowercase) {
            if !STOP_WORDS.contains(part.as_str()) {
                add(&stemmer.stem(&part), false);
            }
        }
        if parts(word).nth(1).is_some() {
            add(&word.trim_matches('_').to_lowercase(), true);
        }
    }
    found.sort_unstable_by_key(|(term, _)| (term.id, term.at));
    let summed = found.chunk_by(|a, b| a.0.id == b.0.id).map(|uses| {
        let count: f32 = uses.iter().map(|(term, _)| term.weight).sum();
        let (first, is_name) = uses[0];
        Term { weight: count.ln_1p() * if is_name { WHOLE_NAME } else { 1.0 }, ..first }
    });
    summed.collect()
}

fn id_of(value: impl std::hash::Hash) -> u32 {
    let hash = FxBuildHasher.hash_one(value);
    (hash ^ (hash >> 32)) as u32
}

/// Each different word once, so that it is split and stemmed once.
fn weighed_words(finding: &Finding) -> FxHashMap<&str, f32> {
    let kind =
        finding.field(key::TYPE).and_then(|field| field.value.scalar()).map(|kind| kind.span);
    let named = finding.title.iter().map(|title| title.span).chain(kind);
    let mut passages: Vec<(&str, f32)> = named.map(|span| (finding.slice(span), TITLE)).collect();
    for block in &finding.blocks {
        let section = finding.section_at(block.span.start);
        if !section.is_some_and(|section| section.is_empty) {
            passages.extend(read(finding, block, section.and_then(|section| section.role)));
        }
    }
    let mut weights = FxHashMap::with_capacity_and_hasher(256, FxBuildHasher);
    for (passage, weight) in passages {
        let unlinked = passage.split_ascii_whitespace().map(without_link);
        for word in unlinked.flat_map(words).filter(|word| word.len() <= LONGEST_WORD) {
            if weights.len() < MOST_WORDS {
                *weights.entry(word).or_default() += weight;
            }
        }
    }
    weights
}

/// The passages of `block` that count, with their weight.
fn read<'a>(finding: &'a Finding, block: &Block, role: Option<Role>) -> Vec<(&'a str, f32)> {
    let weight = match role {
        Some(Role::Tools | Role::References | Role::Discussion) => return Vec::new(),
        // One fix for both is the best sign of one root cause.
        Some(Role::Recommendation) => 3.0,
        Some(Role::Summary | Role::RootCause) => 2.0,
        Some(Role::Poc | Role::AttackPath | Role::Preconditions) => 0.5,
        _ => 1.0,
    };
    let text = finding.slice(block.span);
    let is_singled_out = |line: &&str| match role {
        Some(Role::Recommendation) => line.trim_start().starts_with(['+', '-']),
        _ => POINTERS.iter().any(|mark| line.contains(mark)),
    };
    match block.kind {
        kind if kind.is_prose() => vec![(text, weight)],
        BlockKind::Code if role != Some(Role::Poc) => {
            text.lines().filter(is_singled_out).map(|line| (line, 1.0)).collect()
        }
        _ => Vec::new(),
    }
}

fn without_link(token: &str) -> &str {
    let scheme = token.match_indices(':').find(|(at, _)| token[*at..].starts_with("://"));
    scheme.map_or(token, |(at, _)| token[..at].trim_end_matches(|c: char| c.is_ascii_alphabetic()))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    runs.filter(|word| word.starts_with(|c: char| !c.is_numeric()))
}

/// `_getUSDPrice2` is `get`, `USD` and `Price`.
fn parts(word: &str) -> impl Iterator<Item = &str> {
    name_parts(word).flat_map(|part| part.split(char::is_numeric)).filter(|part| !part.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_split_where_its_case_changes() {
        let split = |word| parts(word).collect::<Vec<_>>().join(" ");
        assert_eq!(split("_getUSDPrice2"), "get USD Price");
        assert_eq!(split("MAX_FEE"), "MAX FEE");
        assert_eq!(split("ERC20Überfall"), "ERC Überfall");
    }

    #[test]
    fn a_link_keeps_only_its_text() {
        assert_eq!(without_link("[Vault.sol:12](https://example.com/a)"), "[Vault.sol:12](");
    }
}
