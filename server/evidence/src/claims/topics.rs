//! Finds the sentences that say that something is missing, open to anyone, never done or to be added.
//! It reads English alone, and errs on the side of finding: nothing here makes a verdict.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use findings_syntax::{Finding, Role};
use findings_text::Span;
use findings_text::phrases::{Cue, Phrases, PhrasesBuilder, Words};
use serde::Deserialize;

use crate::sentence::{describes_code, sentences};

/// A longer finding is a report that was read as one.
const MOST_CLAIMS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Topic {
    /// A check is missing, or a value gets through.
    Check,
    /// Who may call it.
    Access,
    /// What it writes, calls or emits, or never does.
    Effect,
    /// What it does first.
    Order,
    Arithmetic,
    /// A modifier, a visibility or a mutability.
    Header,
    /// What a contract declares.
    Member,
    /// What is to be added.
    Fix,
}

pub(super) struct Claim {
    /// The sentence.
    pub span: Span,
    /// The first words that make it a claim.
    pub cue: Span,
    pub topics: Vec<Topic>,
    /// It says so outright, unlike "a user can…" or "if the amount is zero…".
    pub is_outright: bool,
}

#[derive(Deserialize)]
struct CueFile {
    lists: BTreeMap<String, String>,
    outright: BTreeMap<Topic, Vec<String>>,
    implied: BTreeMap<Topic, Vec<String>>,
}

struct Cues {
    phrases: Phrases,
    /// Each with whether it is outright. Those come first.
    all: Vec<(Topic, bool, Cue)>,
}

static CUES: LazyLock<Cues> = LazyLock::new(|| {
    let file: CueFile = toml::from_str(include_str!("../../data/claims.toml")).expect("valid cues");
    let (mut builder, mut all) = (PhrasesBuilder::with_lists(&file.lists), Vec::new());
    for (is_outright, table) in [(true, &file.outright), (false, &file.implied)] {
        for (topic, cues) in table {
            let cues = cues.iter().map(|cue| builder.cue(cue).expect("a valid cue"));
            all.extend(cues.map(|cue| (*topic, is_outright, cue)));
        }
    }
    Cues { phrases: builder.build().expect("valid phrases"), all }
});

impl Claim {
    pub fn is_about(&self, topic: Topic) -> bool {
        self.topics.contains(&topic)
    }

    pub fn may_be_settled(&self) -> bool {
        (self.is_outright || self.is_about(Topic::Access)) && !self.is_about(Topic::Fix)
    }
}

pub(super) fn claims_in(finding: &Finding) -> Vec<Claim> {
    let claim = |span: Span| {
        let is_fix = finding.role_at(span.start) == Some(Role::Recommendation);
        if !is_fix && !describes_code(finding, span.start) && !is_story(finding, span) {
            return None;
        }
        let found = CUES.phrases.find(&Words::new(finding.slice(span), span.start));
        let fitting = CUES.all.iter().filter(|(topic, ..)| is_fix || *topic != Topic::Fix);
        let met = fitting
            .filter_map(|(topic, is_outright, cue)| Some((*topic, *is_outright, found.cue(cue)?)));
        let met = Vec::from_iter(met);
        let (_, is_outright, words) = met.first()?;
        let topics = met.iter().map(|it| it.0).chain(is_fix.then_some(Topic::Fix)).collect();
        Some(Claim { span, cue: *words.first()?, topics, is_outright: *is_outright })
    };
    let mut all = Vec::from_iter(sentences(finding).filter_map(claim).take(MOST_CLAIMS));
    // Under "Missing access control", a missing check is one of the caller.
    if all.first().is_some_and(|it| {
        it.span == finding.anchor() && it.is_outright && it.is_about(Topic::Access)
    }) {
        all.iter_mut()
            .filter(|it| it.is_about(Topic::Check))
            .for_each(|it| it.topics.push(Topic::Access));
    }
    all
}

/// The steps of a proof of concept say what an attacker can do, too.
fn is_story(finding: &Finding, span: Span) -> bool {
    finding.role_at(span.start) == Some(Role::Poc)
}
