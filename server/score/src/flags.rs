//! The red flags: what makes a judge doubt a finding that is otherwise complete.

use findings_syntax::{Answer, Finding, Reply, Role, key};
use findings_text::{Span, one_line};

use crate::reading::{Reading, Statement, Wording};
use crate::signals::fix_has_code;
use crate::{Quality, Rating, Signal};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(const_into_str, serialize_all = "snake_case")]
pub enum Flag {
    UnrealisticPreconditions,
    Symptom,
    CommonPattern,
    SpeculativeImpact,
}

/// The flags that `finding` raises, each with why.
pub(crate) fn raised(
    finding: &Finding,
    reading: &Reading,
    signals: &[Quality],
) -> Vec<(Flag, String)> {
    let says =
        |place: &str, span: Span| format!("the {place} says \"{}\"", one_line(finding.slice(span)));
    let in_text = |wording| {
        reading
            .claims()
            .find_map(|statement| statement.find(wording))
            .map(|span| says("text", span))
    };
    let seen = |flag| match flag {
        Flag::UnrealisticPreconditions => match Signal::Preconditions.of(signals) {
            Quality { is_own: true, rating, .. } => {
                (*rating == Rating::Weak).then(|| "you rate them weak".to_owned())
            }
            _ => in_text(Wording::Unrealistic),
        },
        Flag::Symptom => {
            let cause = Signal::RootCause.of(signals);
            let is_symptom = !cause.is_own
                && cause.rating == Rating::Weak
                && !reading.states_fault()
                && !fix_has_code(finding, reading);
            is_symptom
                .then(|| "neither the explanation nor the fix says which code is wrong".to_owned())
        }
        Flag::CommonPattern => Some(says("title", reading.title.as_ref()?.find(Wording::Common)?)),
        Flag::SpeculativeImpact => {
            let impact = Signal::Impact.of(signals);
            if reading.poc.shows_outcome() || (impact.is_own && impact.rating == Rating::Strong) {
                return None;
            }
            // One "could lead to" is a turn of phrase, and two are a habit.
            let guess = |statement: &Statement| statement.find(Wording::Guess);
            let is_habit = reading.claims().chain(&reading.title).filter_map(guess).count() >= 2;
            let in_claim = reading
                .of_role(Role::Impact)
                .chain(&reading.title)
                .find_map(guess)
                .filter(|_| is_habit);
            in_claim
                .map(|span| says("text", span))
                .or_else(|| in_text(Wording::Vague))
                .map(|why| why + ", and no test shows the harm")
        }
    };
    let raise = |flag: Flag| match flag.answer_in(finding) {
        Some(answer) => (answer.reply == Reply::Yes)
            .then(|| (flag, format!("you answered that it {}", answer.as_ruling()))),
        None => Some((flag, seen(flag)?)),
    };
    Flag::ALL.into_iter().filter_map(raise).collect()
}

impl Flag {
    pub const ALL: [Self; 4] = [
        Self::UnrealisticPreconditions,
        Self::Symptom,
        Self::CommonPattern,
        Self::SpeculativeImpact,
    ];

    pub(crate) fn answer_in(self, finding: &Finding) -> Option<Answer<'_>> {
        Answer::of(finding.entry(key::RED_FLAGS, self.key())?)
    }

    /// Its key under `red_flags:` in a finding.
    pub const fn key(self) -> &'static str {
        self.into_str()
    }

    pub const fn label(self) -> &'static str {
        match self {
            Self::UnrealisticPreconditions => "Unrealistic preconditions",
            Self::Symptom => "Symptom, not root cause",
            Self::CommonPattern => "Common pattern",
            Self::SpeculativeImpact => "Speculative impact",
        }
    }

    pub const fn points(self) -> u32 {
        match self {
            Self::CommonPattern => 10,
            Self::UnrealisticPreconditions | Self::Symptom | Self::SpeculativeImpact => 15,
        }
    }
}
