//! Reads a claim about a function from the words right before and after its name.

use findings_syntax::Finding;
use findings_text::phrases::Words;
use findings_text::{Span, WordList, split_words, word_list};

use crate::sentence::{Sentence, starts_with_any};

static FILLERS: WordList = word_list!("claim-fillers");
static HEDGES: WordList = word_list!("claim-hedges");
static LIMITS: WordList = word_list!("claim-limits");
static LACKS: WordList = word_list!("lacks");
static LACK_OF: WordList = word_list!("lack-of");
static ACCESS: WordList = word_list!("access-words");
static REENTRANCY: WordList = word_list!("reentrancy-words");
static OPEN_BEFORE: WordList = word_list!("open-before");
static ATTACKED_BEFORE: WordList = word_list!("attacked-before");
static OPEN_ANYWHERE: WordList = word_list!("open-anywhere");
static OPEN_AFTER: WordList = word_list!("open-after");
static HAS: WordList = word_list!("has-modifier");
static AFTER_ATTRIBUTE: WordList = word_list!("after-attribute");
static SILENT_AFTER: WordList = word_list!("silent-after");
const ATTRIBUTES: [&str; 7] =
    ["public", "external", "internal", "private", "view", "pure", "payable"];

pub(super) enum Assertion {
    AnyoneCanCall,
    /// The same, unless the attacker is one of those who may.
    AttackerCalls,
    NoReentrancyGuard,
    NoEvent,
    /// It lacks the modifier or the attribute that is spelt so in lower case.
    Lacks(String),
    /// It has the modifier that is spelt so.
    Has(String),
    /// Unless `is_exact`, the word is used loosely: "public" for `external`.
    Is {
        attribute: &'static str,
        is_exact: bool,
    },
}

impl Assertion {
    /// What `sentence` claims of "this function", and the words that claim it.
    pub fn about_this_function(finding: &Finding, sentence: Span) -> Option<(Self, Span)> {
        let words = Words::new(finding.slice(sentence), sentence.start);
        let words = Vec::from_iter(words.iter());
        let mut phrases = words
            .windows(2)
            .filter(|it| matches!([it[0].0, it[1].0], ["this" | "the", "function"]));
        phrases.find_map(|it| {
            let is_followed_by_name = finding.text[it[1].1.end..].trim_start().starts_with('`');
            Self::about(finding, it[0].1.join(it[1].1)).filter(|_| !is_followed_by_name)
        })
    }

    /// "…, and it is callable by anyone", of the function that was named before.
    pub fn of_sentence(finding: &Finding, sentence: Span) -> Option<(Self, Span)> {
        let words = Words::new(finding.slice(sentence), sentence.start);
        let (plain, spans): (Vec<&str>, Vec<Span>) = words.iter().unzip();
        let found = (0..plain.len()).find_map(|at| {
            let mut phrases = OPEN_ANYWHERE.iter().filter(|it| it.starts_with(plain[at]));
            let phrase = phrases.find(|it| {
                it.split(' ').eq(plain[at..].iter().copied().take(it.split(' ').count()))
            })?;
            Some(at..at + phrase.split(' ').count())
        })?;
        let is_hedged = plain[..found.start].iter().any(|it| HEDGES.contains(it) && *it != "not");
        let is_limited =
            plain.get(found.end).is_some_and(|it| LIMITS.contains(it) && *it != "with");
        (!is_hedged && !is_limited)
            .then(|| (Self::AnyoneCanCall, spans[found.start].join(spans[found.end - 1])))
    }

    /// What the sentence claims of the function that is named at `written`, and the words that claim it.
    pub fn about(finding: &Finding, written: Span) -> Option<(Self, Span)> {
        let sentence = Sentence::around(finding, written);
        let (before, after) = (sentence.words_before(&FILLERS), sentence.words_after(&FILLERS));
        // The function is the subject only of its own clause: not in "the loop in `f()` has no…".
        let is_object =
            before.rsplit(' ').nth(1).is_some_and(|word| LIMITS.contains(&word) || word == "to");
        let follows = (!is_object && !sentence.ends_clause())
            .then(|| Self::after(&after, &sentence))
            .flatten();
        let (claim, lead, rest) = match follows {
            Some((claim, rest)) => (claim, before.as_str(), rest),
            None => Self::before(&before).map(|(claim, lead)| (claim, lead, after.as_str()))?,
        };
        let is_hedged = lead.split(' ').any(|word| HEDGES.contains(&word));
        let is_limited = !matches!(claim, Self::Is { .. } | Self::Has(_))
            && rest
                .split(' ')
                .next()
                .is_some_and(|word| LIMITS.contains(&word) && !is_way_of_calling(word, &claim));
        if is_hedged || is_limited {
            return None;
        }
        let with_ticks = |word: Span| {
            finding
                .code_span_at(word.start)
                .map_or(word, |code| Span::new(code.start - 1, code.end + 1))
        };
        let start = sentence_words(finding, sentence.before, |span| span.end <= written.start)
            .into_iter()
            .rev()
            .take(before[lead.len()..].matches(' ').count())
            .next_back();
        let end = sentence_words(finding, sentence.after, |span| span.start >= written.end)
            .into_iter()
            .take(after[..after.len() - rest.len()].matches(' ').count())
            .next_back();
        Some((claim, [start, end].into_iter().flatten().map(with_ticks).fold(written, Span::join)))
    }

    /// The claim that `words` start with, and the words after it.
    fn after<'w>(words: &'w str, sentence: &Sentence) -> Option<(Self, &'w str)> {
        if let Some(rest) = starts_with_any(words, &OPEN_AFTER) {
            return Some((Self::AnyoneCanCall, rest));
        }
        if let Some(rest) = starts_with_any(words, &SILENT_AFTER) {
            return Some((Self::NoEvent, rest));
        }
        if let Some(rest) = starts_with_any(words, &LACKS) {
            let (word, after_word) = rest.split_once(' ')?;
            return Self::lacking(rest).or(Some((Self::Lacks(word.to_owned()), after_word)));
        }
        if let Some((word, rest)) = starts_with_any(words, &HAS).and_then(|it| it.split_once(' '))
            && let Some(modifier) =
                split_words(sentence.after).find(|it| it.eq_ignore_ascii_case(word))
            && !ATTRIBUTES.contains(&word)
        {
            return Some((Self::Has(modifier.to_owned()), rest));
        }
        let declared =
            starts_with_any(words, &["is declared as", "is declared", "is marked as", "is marked"]);
        let (word, rest) = declared.or_else(|| starts_with_any(words, &["is"]))?.split_once(' ')?;
        let attribute = ATTRIBUTES.into_iter().find(|it| *it == word)?;
        let is_exact = declared.is_some() || sentence.after.contains(&format!("`{attribute}`"));
        // "is an external call" and "is pure bookkeeping" say nothing of how it is declared.
        let next = sentence
            .after
            .split_once(attribute)
            .map(|(_, next)| next.trim_start_matches(['`', ' ']));
        let noun = next
            .filter(|it| it.starts_with(char::is_alphabetic))
            .and_then(|it| split_words(it).next());
        let is_adjective = noun.is_some_and(|it| !AFTER_ATTRIBUTE.has(it));
        (declared.is_some() || !is_adjective).then_some((Self::Is { attribute, is_exact }, rest))
    }

    /// The claim that `words` end with, and the words before it.
    fn before(words: &str) -> Option<(Self, &str)> {
        if let Some(lead) = ends_with_any(words, &OPEN_BEFORE) {
            return Some((Self::AnyoneCanCall, lead));
        }
        if let Some(lead) = ends_with_any(words, &ATTACKED_BEFORE) {
            return Some((Self::AttackerCalls, lead));
        }
        let words = ends_with_any(words, &["in", "on"])?;
        Self::lacks().into_iter().find_map(|(nouns, claim)| {
            Some((claim, ends_with_any(ends_with_any(words, nouns)?, &LACK_OF)?))
        })
    }

    fn lacking(words: &str) -> Option<(Self, &str)> {
        Self::lacks()
            .into_iter()
            .find_map(|(nouns, claim)| Some((claim, starts_with_any(words, nouns)?)))
    }

    /// The words for each thing that a function can be said to lack.
    fn lacks() -> [(&'static WordList, Self); 2] {
        [(&ACCESS, Self::AnyoneCanCall), (&REENTRANCY, Self::NoReentrancyGuard)]
    }
}

/// "Anyone can call `f()` with any amount" still says that anyone can.
fn is_way_of_calling(word: &str, claim: &Assertion) -> bool {
    matches!(claim, Assertion::AnyoneCanCall | Assertion::AttackerCalls) && word == "with"
}

/// What stands before the first of `phrases` that `words` end with.
fn ends_with_any<'w>(words: &'w str, phrases: &[&str]) -> Option<&'w str> {
    let leads = phrases.iter().filter_map(|phrase| words.strip_suffix(' ')?.strip_suffix(phrase));
    leads.into_iter().find(|lead| lead.is_empty() || lead.ends_with(' '))
}

/// The spans of the words of `part` that are no fillers and that `is_kept`.
fn sentence_words(finding: &Finding, part: &str, is_kept: impl Fn(&Span) -> bool) -> Vec<Span> {
    let words = Words::new(part, finding.text.span_of(part).start);
    words
        .iter()
        .filter(|(word, _)| !FILLERS.contains(word))
        .map(|(_, span)| span)
        .filter(is_kept)
        .collect()
}
