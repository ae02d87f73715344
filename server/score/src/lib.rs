//! How ready a finding is for its judges: 100, less a deduction for each thing that they would hold
//! against it. It is not a probability, and it cannot tell whether the bug is real.
//!
//! Two things must never raise a score: claiming a higher severity, and padding the text.

mod deductions;
mod facts;
mod flags;
pub mod pages;
mod poc;
mod reading;
mod severity;
mod signals;
pub mod stated;
mod terms;

use std::fmt;
use std::sync::Arc;

use findings_platforms::criteria::{Criteria, Invalidator, Prose, Raised};
use findings_syntax::Finding;
use findings_workspace::{CriteriaError, FindingFile, Workspace};

pub use self::deductions::{Deduction, Phase};
pub use self::flags::Flag;
pub use self::poc::{lacks_poc, requires_poc};
use self::reading::Reading;
pub use self::severity::{Alignment, Standing};
pub use self::signals::{Quality, Rating, Signal};
pub use self::terms::settings_for;

pub const CEILING: u32 = 100;
pub const FLOOR: u32 = 5;

#[derive(Debug)]
pub struct Score {
    pub criteria: Arc<Criteria>,
    pub invalidators: Vec<Raised>,
    pub severity: Alignment,
    /// One for each [`Signal`], in order.
    pub signals: Vec<Quality>,
    /// The largest first.
    pub deductions: Vec<Deduction>,
    pub points: u32,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    LikelyValid,
    Borderline,
    LikelyRejected,
}

/// Scores `finding` for the platform that it is judged for.
pub fn score(
    ws: &Workspace,
    file: &FindingFile,
    finding: &Finding,
) -> Result<Score, CriteriaError> {
    let criteria = ws.criteria(finding)?;
    let settings = &*settings_for(ws, &criteria, finding);
    let prose = Prose::of(finding);
    let reading = Reading::of(ws, file, finding, &prose);
    let signals = signals::assess(finding, &reading);
    let flags = flags::raised(finding, &reading, &signals);
    let lacks_poc = requires_poc(&criteria.poc, settings, finding)
        && !poc::counts(&criteria.poc, reading.poc, &signals);
    let grounds = severity::Grounds::of(ws, &criteria, finding, &prose);
    let facts = facts::observe(
        ws,
        &criteria,
        finding,
        &facts::Known { reading: &reading, signals: &signals, grounds: &grounds, lacks_poc },
    );
    let invalidators = criteria.raised(finding, &prose, &facts, settings);
    let severity = grounds.align(&criteria, &invalidators);

    let mut deductions = deductions::for_invalidators(&criteria, &invalidators, &severity);
    deductions.extend(deductions::for_severity(&criteria, &severity));
    deductions.extend(deductions::for_signals(&criteria, &signals));
    deductions.extend(lacks_poc.then(|| deductions::for_required_poc(&criteria, settings)));
    deductions.extend(deductions::for_flags(&criteria, flags));
    deductions.extend(deductions::for_evidence(
        &criteria,
        &findings_evidence::receipt(ws, file, finding),
    ));
    deductions.sort_by_key(|deduction| std::cmp::Reverse(deduction.points));

    let lost: u32 = deductions.iter().map(|deduction| deduction.points).sum();
    let points = CEILING.saturating_sub(lost).max(FLOOR);
    let verdict = match points {
        // To deduct for a claim that is too low would reward raising it, so only the verdict shows it.
        _ if severity.is_refused => Verdict::LikelyRejected,
        70.. => Verdict::LikelyValid,
        40.. => Verdict::Borderline,
        _ => Verdict::LikelyRejected,
    };
    Ok(Score { criteria, invalidators, severity, signals, deductions, points, verdict })
}

/// The quality signals of `finding` alone, which no platform plays a part in.
pub fn quality(ws: &Workspace, file: &FindingFile, finding: &Finding) -> Vec<Quality> {
    signals::assess(finding, &Reading::of(ws, file, finding, &Prose::of(finding)))
}

/// The severity that the statements of `finding` support, before any invalidator.
pub fn alignment(ws: &Workspace, criteria: &Criteria, finding: &Finding) -> Alignment {
    severity::Grounds::of(ws, criteria, finding, &Prose::of(finding)).align(criteria, &[])
}

impl Score {
    /// Each invalidator that was raised, with its rule.
    pub fn raised(&self) -> impl Iterator<Item = (&Raised, &Invalidator)> {
        self.invalidators.iter().map(|raised| (raised, &self.criteria.invalidators[raised.index]))
    }
}

impl Verdict {
    pub const ALL: [Self; 3] = [Self::LikelyValid, Self::Borderline, Self::LikelyRejected];

    /// As bug-validator names it, for the validation report and for programs.
    pub const fn name(self) -> &'static str {
        match self {
            Self::LikelyValid => "LIKELY VALID",
            Self::Borderline => "BORDERLINE",
            Self::LikelyRejected => "LIKELY REJECTED",
        }
    }
}

/// How ready the write-up is, which is all that a score can tell.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::LikelyValid => "ready",
            Self::Borderline => "needs work",
            Self::LikelyRejected => "not ready",
        })
    }
}

#[cfg(test)]
mod tests;
