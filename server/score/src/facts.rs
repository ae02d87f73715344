//! What raises an invalidator apart from wording: the claim, the PoC, the scope.

use findings_platforms::criteria::{Criteria, Fact, Observed};
use findings_poc::Strength;
use findings_syntax::{Finding, key};
use findings_text::Span;
use findings_workspace::{Workspace, history};

use crate::reading::Reading;
use crate::severity::Grounds;
use crate::{Quality, Rating, Signal, Standing};

/// What the other phases have found.
pub(crate) struct Known<'a> {
    pub reading: &'a Reading<'a>,
    pub signals: &'a [Quality],
    pub grounds: &'a Grounds,
    pub lacks_poc: bool,
}

pub(crate) fn observe(
    ws: &Workspace,
    criteria: &Criteria,
    finding: &Finding,
    known: &Known,
) -> Vec<Observed> {
    let mut facts = Vec::new();
    let mut note = |fact, span: Span, what: String| {
        // The others rest on what we can see, and a PoC or a program's list may lie elsewhere.
        let is_certain = matches!(fact, Fact::BelowScale | Fact::FailedPoc);
        facts.push(Observed { fact, is_certain, span, what });
    };
    let title = finding.anchor();
    let claim = finding
        .claim
        .as_ref()
        .map(|claim| claim.span)
        .filter(|span| finding.span.covers(*span))
        .unwrap_or(title);
    if let Some(claimed) = finding.severity().filter(|claimed| criteria.is_below_scale(*claimed)) {
        note(Fact::BelowScale, claim, format!("the finding claims {claimed}"));
    }
    if let standing @ Standing::Inflated(2..) = known.grounds.standing() {
        note(Fact::Inflated, claim, format!("the severity is {standing}"));
    }
    if known.lacks_poc {
        note(Fact::NoPoc, title, "the finding has no PoC that counts".into());
    }
    if known.reading.poc == Strength::Failing && !Signal::Poc.of(known.signals).is_own {
        let why = known.reading.poc_failure.as_ref().map(|reason| format!(" ({reason})"));
        note(
            Fact::FailedPoc,
            title,
            format!("the PoC's last run failed{}", why.unwrap_or_default()),
        );
    }
    if [Signal::RootCause, Signal::Poc, Signal::Steps]
        .iter()
        .all(|signal| signal.of(known.signals).rating == Rating::Missing)
    {
        note(Fact::Unclear, title, "the root cause, the steps and the PoC are all missing".into());
    }
    // A program's own list replaces the standard one, and triage checks against that.
    let impacts = finding.field(key::PROGRAM_IMPACT).filter(|_| ws.settings().program.is_none());
    if let Some(impact) = impacts
        .into_iter()
        .flat_map(|field| field.value.scalars())
        .find(|impact| criteria.impact(&impact.value).is_none())
    {
        note(
            Fact::UnlistedImpact,
            impact.span,
            format!("\"{}\" is not a standard impact", impact.value),
        );
    }
    if history::pin_of(ws, finding).is_none()
        && !finding.citations.iter().any(|citation| citation.commit().is_some())
    {
        note(
            Fact::NoCommit,
            title,
            "neither the finding, its links nor the settings pin a commit".into(),
        );
    }
    if let files @ [first, ..] = known.reading.cited.files.as_slice()
        && !files.iter().any(|name| ws.is_in_scope(name))
    {
        note(
            Fact::OutOfScope,
            title,
            format!("it cites only code outside the scope, such as `{first}`"),
        );
    }
    facts
}
