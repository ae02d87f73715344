//! Which invalidators a finding runs into. A guess must never pass for a verdict: a rule is
//! triggered only by the title, by a certain fact or by the auditor, and only if it is confirmed.

use findings_syntax::{Finding, Reply, Role};
use findings_text::phrases::Found;
use findings_text::{Span, one_line};
use serde::Serialize;

use super::{Criteria, Fact, Invalidator, Prose, Recorded, answers};
use crate::ScoreSettings;

/// Words that match within so many bytes are quoted with what lies between them.
const SHORT_QUOTE: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Triggered,
    /// It may apply. That deducts nothing.
    Suspected,
    /// The auditor, or the settings, say that it does not apply.
    Dismissed,
}

#[derive(Clone, Debug)]
pub struct Raised {
    /// The rule's place in [`Criteria::invalidators`].
    pub index: usize,
    pub state: State,
    /// What raised it: the words that matched, or the auditor's answer.
    pub span: Span,
    /// Why it was raised or dismissed, as a clause.
    pub why: String,
    /// The fact that raised it, if it was one.
    pub fact: Option<Fact>,
    /// Whether the auditor has recorded an answer.
    pub is_answered: bool,
}

/// A fact about a finding.
#[derive(Clone, Debug)]
pub struct Observed {
    pub fact: Fact,
    /// Otherwise it raises only a suspicion.
    pub is_certain: bool,
    pub span: Span,
    /// What was seen, as a clause.
    pub what: String,
}

impl Criteria {
    /// The invalidators that `finding` raises, the triggered ones first.
    pub fn raised(
        &self,
        finding: &Finding,
        prose: &Prose,
        facts: &[Observed],
        settings: &ScoreSettings,
    ) -> Vec<Raised> {
        let find = |sentence: &super::Sentence| self.topics.phrases.find(&sentence.words);
        // A fix speaks of checks and admins without the finding being about them.
        let claims =
            prose.sentences.iter().filter(|sentence| sentence.role != Some(Role::Recommendation));
        let seen = Seen {
            finding,
            facts,
            title: prose.title.as_ref().map(find).unwrap_or_default(),
            sentences: claims.map(find).filter(|it| !it.is_empty()).collect(),
        };
        let recorded: Vec<Recorded> = answers(self, finding).collect();
        let raise = |(index, rule): (usize, &Invalidator)| {
            let sign = self.sign_of(index, &seen);
            let answer =
                recorded.iter().find(|entry| entry.rule.is_some_and(|own| own.id == rule.id));
            let mut raised =
                answer.and_then(|entry| answered(index, entry, sign.as_ref())).or(sign)?;
            if raised.state != State::Dismissed && self.is_off(rule, settings) {
                raised.state = State::Dismissed;
                raised.why = "it is switched off here".into();
            } else if raised.state == State::Triggered && !rule.confirmed {
                raised.state = State::Suspected;
            }
            Some(raised)
        };
        let mut raised: Vec<Raised> =
            self.invalidators.iter().enumerate().filter_map(raise).collect();
        raised.sort_by_key(|raised| raised.state);
        raised
    }

    /// Whether `name`, an entry of `rules-off`, means `rule`: by its id, or by one of its topics.
    pub(super) fn names(&self, name: &str, rule: &Invalidator) -> bool {
        let is_it = |id: &str| {
            id.eq_ignore_ascii_case(&rule.id) || rule.topics.iter().any(|topic| topic == id)
        };
        self.id_in(name).is_some_and(is_it)
    }

    fn is_off(&self, rule: &Invalidator, settings: &ScoreSettings) -> bool {
        settings.rules_off.iter().any(|name| self.names(name, rule))
    }

    /// The strongest sign in the finding that the rule at `index` applies.
    fn sign_of(&self, index: usize, seen: &Seen) -> Option<Raised> {
        let names = self.invalidators[index].topics.iter();
        let topics = Vec::from_iter(names.filter_map(|name| self.topics.get(name)));
        let topics = || topics.iter();
        let sign =
            |state, span, why, fact| Raised { index, state, span, why, fact, is_answered: false };
        let worded = |state, place: &str, spans: Vec<Span>| {
            let quote = |span: &Span| format!("\"{}\"", quoted(seen.finding, *span));
            let span = spans.iter().copied().reduce(Span::join).unwrap_or_default();
            let parts = if span.len() <= SHORT_QUOTE { &[span] } else { spans.as_slice() };
            let words: Vec<String> = parts.iter().map(quote).collect();
            sign(state, span, format!("the {place} says {}", words.join(" and ")), None)
        };
        let observed = |is_certain: bool, state| {
            let is_it = |seen: &&Observed| {
                seen.is_certain == is_certain && topics().any(|topic| topic.fact == Some(seen.fact))
            };
            seen.facts
                .iter()
                .find(is_it)
                .map(|seen| sign(state, seen.span, seen.what.clone(), Some(seen.fact)))
        };
        let in_text = |found| topics().find_map(|topic| topic.hinted_in_sentence(found));
        observed(true, State::Triggered)
            .or_else(|| {
                Some(worded(
                    State::Triggered,
                    "title",
                    topics().find_map(|topic| topic.plainly_in(&seen.title))?,
                ))
            })
            .or_else(|| {
                Some(worded(
                    State::Suspected,
                    "title",
                    topics().find_map(|topic| topic.hinted_in_title(&seen.title))?,
                ))
            })
            .or_else(|| observed(false, State::Suspected))
            .or_else(|| {
                Some(worded(State::Suspected, "text", seen.sentences.iter().find_map(in_text)?))
            })
    }
}

struct Seen<'a> {
    finding: &'a Finding,
    facts: &'a [Observed],
    title: Found,
    sentences: Vec<Found>,
}

fn answered(index: usize, entry: &Recorded, sign: Option<&Raised>) -> Option<Raised> {
    let answer = entry.answer?;
    Some(Raised {
        index,
        state: if answer.reply == Reply::Yes { State::Triggered } else { State::Dismissed },
        span: entry.field.span,
        why: format!("you answered that it {}", answer.as_ruling()),
        fact: sign.and_then(|sign| sign.fact),
        is_answered: true,
    })
}

/// The words at `span` on one line, with the bracket that closes `address(0)`.
fn quoted(finding: &Finding, span: Span) -> String {
    let words = one_line(finding.slice(span)).replace(['`', '*'], "");
    let unclosed = words.matches('(').count() > words.matches(')').count();
    if unclosed { words + ")" } else { words }
}

impl Raised {
    /// Why it was raised, then the rule, its exceptions and its source.
    pub fn explain(&self, criteria: &Criteria) -> String {
        let rule = &criteria.invalidators[self.index];
        format!("{}: {}. {}", rule.name, self.why, rule.describe())
    }
}
