//! What each fault costs, the rule that says so, and what to do about it.

use findings_platforms::ScoreSettings;
use findings_platforms::criteria::{Consequence, Criteria, Fact, Level, Raised, State};
use serde::Serialize;

use crate::{Alignment, Flag, Quality, Rating, Signal, Standing};
use findings_evidence::Receipt;

#[derive(Clone, Debug)]
pub struct Deduction {
    pub points: u32,
    pub phase: Phase,
    /// A few words: "AI-4 Zero address", "PoC missing".
    pub label: String,
    /// What was found, as a clause.
    pub found: String,
    /// What to add or to change, as a sentence.
    pub advice: String,
    /// The rule that it rests on, in sentences, with its source.
    pub rule: String,
    /// The red flag that it is for, if it is for one.
    pub flag: Option<Flag>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    Invalidator,
    Severity,
    Quality,
    RequiredPoc,
    RedFlag,
    Evidence,
}

impl Deduction {
    fn new(
        points: u32,
        phase: Phase,
        label: String,
        found: String,
        advice: String,
        rule: String,
    ) -> Self {
        Self { points, phase, label, found, advice, rule, flag: None }
    }

    /// All of it, in sentences.
    pub fn reason(&self) -> String {
        format!("{}: {}. {} {}", self.label, self.found, self.advice, self.rule)
    }
}

pub(crate) fn for_invalidators(
    criteria: &Criteria,
    raised: &[Raised],
    severity: &Alignment,
) -> Vec<Deduction> {
    let deduct = |raised: &Raised| {
        let rule = &criteria.invalidators[raised.index];
        let points = match (rule.result, rule.result.cap()) {
            // It would reward a higher claim. The verdict shows it instead.
            _ if raised.fact == Some(Fact::BelowScale) => return None,
            (_, Some(cap)) if severity.claimed.is_some_and(|claimed| claimed >= cap) => {
                return None;
            }
            (_, Some(_)) => 40,
            (Consequence::Downgrade, _) => 25,
            _ => 60,
        };
        let otherwise = match rule.result.cap() {
            Some(cap) => format!("claim no more than {cap}"),
            None if rule.result == Consequence::Downgrade => "expect one level less".into(),
            None => "do not submit it".into(),
        };
        let advice = match (raised.fact, rule.exceptions.first()) {
            (Some(Fact::FailedPoc), _) => "Mend the PoC, and run it again.".into(),
            (_, Some(exception)) => {
                format!("Show that {exception}, and record that answer; else {otherwise}.")
            }
            (_, None) => {
                format!("Lead with a harm that this rule does not cover; else {otherwise}.")
            }
        };
        let label = format!("{} {}", rule.id, rule.name);
        Some(Deduction::new(
            points,
            Phase::Invalidator,
            label,
            raised.why.clone(),
            advice,
            rule.describe(),
        ))
    };
    raised.iter().filter(|raised| raised.state == State::Triggered).filter_map(deduct).collect()
}

pub(crate) fn for_severity(criteria: &Criteria, severity: &Alignment) -> Option<Deduction> {
    let (Standing::Inflated(levels), Some(claimed), Some(supported)) =
        (severity.standing, severity.claimed, severity.supported)
    else {
        return None;
    };
    let advice = match criteria.level(claimed) {
        _ if criteria.is_below_scale(supported) => {
            format!("Show a harm that reaches {claimed}; {supported} is not accepted.")
        }
        Some(_) => format!("Claim {supported}, or show what makes it {claimed}."),
        None => format!("Claim {supported}."),
    };
    let level = criteria.level(claimed).or(criteria.level(supported));
    let rule = level.map_or_else(|| standard(criteria), definition);
    let label = format!("Severity {}", severity.standing);
    Some(Deduction::new(
        if levels == 1 { 10 } else { 25 },
        Phase::Severity,
        label,
        severity.reasons.join("; "),
        advice,
        rule,
    ))
}

pub(crate) fn for_signals(
    criteria: &Criteria,
    signals: &[Quality],
) -> impl Iterator<Item = Deduction> {
    signals.iter().filter(|quality| quality.points() > 0).map(|quality| {
        let advice = match (quality.signal, quality.rating) {
            (Signal::RootCause | Signal::Snippets, _) => "Cite and quote the faulty lines, and say by name what they do and what they should do.",
            (Signal::Impact, _) => "State outright who loses what, and how much at worst.",
            (Signal::Poc, _) => "Give a test that passes and asserts the harm, inline or as an `@path`.",
            (Signal::Steps | Signal::Preconditions, _) => "Number the steps from the first call to the harm, each with its actor.",
            (Signal::Remediation, Rating::Missing) => "Say what to change, best as a diff.",
            (Signal::Remediation, _) => "Give a fix that removes the root cause.",
        };
        let rule = if quality.signal == Signal::Poc { poc_rule(criteria) } else { standard(criteria) };
        let label = format!("{} {}", quality.signal.label(), quality.rating);
        Deduction::new(quality.points(), Phase::Quality, label, quality.why.to_string(), advice.into(), rule)
    })
}

pub(crate) fn for_required_poc(criteria: &Criteria, settings: &ScoreSettings) -> Deduction {
    let poc = &criteria.poc;
    let (found, rule) = match settings.poc_required {
        Some(_) => ("the settings require one".into(), "`score.poc-required` is set.".into()),
        None => (format!("{} requires one of this finding", criteria.label), poc_rule(criteria)),
    };
    let add = if poc.written_suffices {
        "Add a PoC, or numbered steps that reproduce it"
    } else {
        "Add a coded PoC"
    };
    let waiver = match (poc.waived_by_reputation, poc.waived_by_signal) {
        _ if settings.poc_required.is_some() => String::new(),
        (Some(least), _) if settings.reputation.is_none() => {
            format!(", or set `score.reputation` if yours is {least} or more")
        }
        (_, Some(least)) if settings.signal.is_none() => {
            format!(", or set `score.signal` if yours is {least} or more")
        }
        _ => ", or set `score.poc-required = false` if it is waived here".into(),
    };
    Deduction::new(
        25,
        Phase::RequiredPoc,
        "Required PoC missing".into(),
        found,
        format!("{add}{waiver}."),
        rule,
    )
}

/// One slip costs about what a weak signal does; past a few, a judge has stopped counting.
pub(crate) fn for_evidence(criteria: &Criteria, receipt: &Receipt) -> Option<Deduction> {
    const FOR_EACH: u32 = 10;
    const MOST_COUNTED: usize = 4;
    let found = format!("it {}", receipt.objection()?);
    let count = receipt.totals().wrong.min(MOST_COUNTED);
    Some(Deduction::new(
        FOR_EACH * u32::try_from(count).unwrap_or(1),
        Phase::Evidence,
        "Evidence wrong".into(),
        found,
        "Correct what `findings evidence` lists as wrong.".into(),
        format!("A judge holds each line, name and quote against the code. {}", standard(criteria)),
    ))
}

pub(crate) fn for_flags(
    criteria: &Criteria,
    flags: Vec<(Flag, String)>,
) -> impl Iterator<Item = Deduction> {
    flags.into_iter().map(|(flag, found)| {
        let (advice, rule) = match flag {
            Flag::UnrealisticPreconditions => (
                "Show how the conditions arise in the deployed protocol.",
                "A harm counts only under conditions that can arise.",
            ),
            Flag::Symptom => (
                "Name the function and the line that cause it.",
                "A report of the effect alone does not identify the bug.",
            ),
            Flag::CommonPattern => (
                "Expect duplicates, and lead the title with what is particular to this protocol.",
                "Patterns from a checklist are the most duplicated and the most often rejected.",
            ),
            Flag::SpeculativeImpact => (
                "Replace the guess with the harm that you can show.",
                "Only an impact that is shown counts.",
            ),
        };
        let rule = format!("{rule} {}", standard(criteria));
        Deduction {
            flag: Some(flag),
            ..Deduction::new(
                flag.points(),
                Phase::RedFlag,
                flag.label().into(),
                found,
                advice.into(),
                rule,
            )
        }
    })
}

/// What `level` means, with its source.
pub(crate) fn definition(level: &Level) -> String {
    sourced(&format!("{}: {}", level.name, level.definition), &level.source)
}

fn standard(criteria: &Criteria) -> String {
    sourced(&criteria.standard, &criteria.source)
}

fn poc_rule(criteria: &Criteria) -> String {
    sourced(&criteria.poc.rule, &criteria.poc.source)
}

fn sourced(rule: &str, source: &findings_platforms::criteria::Source) -> String {
    format!("{rule} Source: {source}.").trim_start().to_owned()
}
