//! Rates each part of a write-up as strong, weak or missing. The auditor's own rating overrides ours.

use std::borrow::Cow;

use findings_poc::Strength;
use findings_syntax::{Finding, Origin, Role, key};
use serde::Serialize;

use crate::reading::{Reading, Statement, Wording};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    RootCause,
    Impact,
    Poc,
    Steps,
    Remediation,
    Snippets,
    Preconditions,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    strum::Display,
    strum::IntoStaticStr,
)]
#[strum(const_into_str, serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Rating {
    Missing,
    Weak,
    Strong,
}

#[derive(Clone, Debug)]
pub struct Quality {
    pub signal: Signal,
    pub rating: Rating,
    /// The rating is the auditor's.
    pub is_own: bool,
    /// What the rating rests on, as a clause.
    pub why: Cow<'static, str>,
}

pub(crate) fn assess(finding: &Finding, reading: &Reading) -> Vec<Quality> {
    let own = |signal: Signal| {
        let written = finding.field(key::SIGNALS)?.value.get(signal.key())?.scalar()?;
        Rating::parse(&written.value)
    };
    let rate = |signal| {
        let (rating, why) = match (own(signal), signal) {
            (Some(rating), _) => (rating, "that is your own rating"),
            (_, Signal::RootCause) => root_cause(finding, reading),
            (_, Signal::Impact) => impact(reading),
            (_, Signal::Poc) => poc(finding, reading.poc),
            (_, Signal::Steps) => steps(reading),
            (_, Signal::Remediation) => remediation(finding, reading),
            (_, Signal::Snippets) => snippets(reading),
            (_, Signal::Preconditions) => preconditions(reading),
        };
        let is_own = own(signal).is_some();
        let why = match reading.poc_failure.as_ref().filter(|_| signal == Signal::Poc && !is_own) {
            Some(reason) => format!("{why} ({reason})").into(),
            None => why.into(),
        };
        Quality { signal, rating, is_own, why }
    };
    Signal::ALL.map(rate).to_vec()
}

type Rated = (Rating, &'static str);

fn root_cause(finding: &Finding, reading: &Reading) -> Rated {
    let places = || {
        finding
            .citations
            .iter()
            .filter(|citation| citation.lines.is_some() || citation.origin == Origin::Context)
    };
    let role = |citation: &findings_syntax::Citation| finding.role_at(citation.span.start);
    let is_placed = places().any(|citation| {
        citation.origin == Origin::Context || role(citation) == Some(Role::RootCause)
    });
    let is_explained_in_place = places().any(|citation| role(citation) != Some(Role::Location));
    let states_fault = reading.states_fault();
    if !reading.quotes_code
        && reading.names < 3
        && reading.names_in_code < 2
        && !(is_explained_in_place && states_fault)
    {
        (Rating::Missing, "the explanation quotes no code, and names next to none")
    } else if reading.cited.is_absent {
        (Rating::Weak, "none of the cited places exists in this workspace")
    } else if reading.names_in_code >= 2 {
        (Rating::Strong, "the explanation speaks of the code that it shows")
    } else if is_placed && states_fault {
        (Rating::Strong, "the explanation cites the code and says what is wrong with it")
    } else if reading.quotes_code {
        (Rating::Weak, "the explanation hardly speaks of the code that it quotes")
    } else {
        (Rating::Weak, "the explanation names code, but does not show the faulty lines")
    }
}

fn impact(reading: &Reading) -> Rated {
    let says_something = |statement: &Statement| {
        statement.is_concrete()
            || statement.has(Wording::Harm)
            || statement.has(Wording::Amiss)
            || statement.states_harm()
    };
    if reading.impact().any(|statement| statement.states_harm() && !statement.has(Wording::Hedge)) {
        (Rating::Strong, "a harm is stated outright")
    } else if reading.impact().any(Statement::states_harm) {
        (Rating::Weak, "the harm is stated only with a \"could\" or an \"if\"")
    } else if reading.of_role(Role::Impact).any(says_something)
        || reading.claims().any(Statement::states_harm)
    {
        (Rating::Weak, "the impact does not say who loses what")
    } else {
        (Rating::Missing, "no harm is stated")
    }
}

fn poc(finding: &Finding, poc: Strength) -> Rated {
    match poc {
        Strength::Passing => (Rating::Strong, "its last run passed"),
        Strength::Asserting => (Rating::Strong, "a test shows the outcome"),
        Strength::Coded => (Rating::Weak, "no test that checks an outcome can be seen in its code"),
        Strength::Failing => (Rating::Weak, "its last run failed"),
        Strength::Written => (Rating::Weak, "it is in words, and not in code"),
        Strength::Absent if !finding.poc_paths.is_empty() => {
            (Rating::Missing, "the file that it names is not there, or holds no code")
        }
        Strength::Absent => (Rating::Missing, "there is no test and no worked scenario"),
    }
}

fn steps(reading: &Reading) -> Rated {
    let path = || {
        reading.claims().filter(|statement| statement.sentence.role != Some(Role::Preconditions))
    };
    let numbered =
        path().filter(|statement| statement.sentence.opens_step && statement.is_concrete()).count();
    let acted = path().filter(|statement| statement.has(Wording::Actor)).count();
    let narrates = |statement: &Statement| {
        statement.has(Wording::Move) || (statement.names_code() && statement.has(Wording::Action))
    };
    if numbered >= 3 || acted >= 3 {
        (Rating::Strong, "the path is given step by step")
    } else if reading.poc.shows_outcome() {
        (Rating::Strong, "the test gives the steps")
    } else if numbered + acted > 0 || path().any(narrates) {
        (Rating::Weak, "the path is told in fewer than three distinct steps")
    } else {
        (Rating::Missing, "no sequence of calls is given")
    }
}

/// Whether a fix is wrong cannot be told from its text, so only the auditor rates one weak.
fn remediation(finding: &Finding, reading: &Reading) -> Rated {
    if fix_has_code(finding, reading)
        || reading
            .of_role(Role::Recommendation)
            .any(|statement| statement.has(Wording::Fix) || statement.is_concrete())
    {
        (Rating::Strong, "a fix is given")
    } else {
        (Rating::Missing, "no fix is given")
    }
}

pub(crate) fn fix_has_code(finding: &Finding, reading: &Reading) -> bool {
    finding.code_blocks().any(|(role, _)| role == Some(Role::Recommendation))
        || reading.of_role(Role::Recommendation).any(Statement::names_code)
}

fn snippets(reading: &Reading) -> Rated {
    match (reading.quotes_code, reading.cited.files.is_empty()) {
        (true, _) => (Rating::Strong, "the code is quoted"),
        (false, false) => (Rating::Weak, "the code is cited, and not quoted"),
        (false, true) => (Rating::Missing, "no code is quoted"),
    }
}

fn preconditions(reading: &Reading) -> Rated {
    if reading.claims().any(|statement| statement.has(Wording::Unrealistic)) {
        (Rating::Weak, "the text itself doubts them")
    } else if reading
        .of_role(Role::Preconditions)
        .chain(reading.of_role(Role::Likelihood))
        .next()
        .is_some()
    {
        (Rating::Strong, "they are stated")
    } else {
        (Rating::Missing, "they have no section of their own")
    }
}

impl Signal {
    pub const ALL: [Self; 7] = [
        Self::RootCause,
        Self::Impact,
        Self::Poc,
        Self::Steps,
        Self::Remediation,
        Self::Snippets,
        Self::Preconditions,
    ];

    /// Its key under `signals:` in a finding.
    pub const fn key(self) -> &'static str {
        self.names().0
    }

    pub const fn label(self) -> &'static str {
        self.names().1
    }

    const fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::RootCause => ("root_cause", "Root cause"),
            Self::Impact => ("impact", "Max impact"),
            Self::Poc => ("poc", "PoC"),
            Self::Steps => ("steps", "Step-by-step"),
            Self::Remediation => ("remediation", "Remediation"),
            Self::Snippets => ("snippets", "Code snippets"),
            Self::Preconditions => ("preconditions", "Preconditions"),
        }
    }

    pub(crate) fn of(self, signals: &[Quality]) -> &Quality {
        &signals[self as usize]
    }
}

impl Quality {
    /// The points that it costs. Snippets and preconditions count through the root cause and the
    /// red flags. A wrong fix costs more than none.
    pub const fn points(&self) -> u32 {
        let (weak, missing) = match self.signal {
            Signal::RootCause => (5, 20),
            Signal::Impact => (5, 15),
            Signal::Poc => (10, 15),
            Signal::Steps => (5, 10),
            Signal::Remediation => (5, 3),
            Signal::Snippets | Signal::Preconditions => (0, 0),
        };
        match self.rating {
            Rating::Strong => 0,
            Rating::Weak => weak,
            Rating::Missing => missing,
        }
    }
}

impl Rating {
    pub const ALL: [Self; 3] = [Self::Strong, Self::Weak, Self::Missing];

    pub fn parse(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|rating| rating.name().eq_ignore_ascii_case(word.trim()))
    }

    pub const fn name(self) -> &'static str {
        self.into_str()
    }
}
