//! The active platform's own definition of what is under the cursor; on the title, the score.

use findings_platforms::criteria::{Criteria, Prose, Source, State};
use findings_score::Score;
use findings_score::pages::prediction;
use findings_score::stated::{self, Axis};
use findings_syntax::{Finding, Severity};
use findings_text::markdown::inline;

use crate::{At, Hover};

pub(super) fn hover(at: &At) -> Option<Hover> {
    let (file, finding) = at.finding()?;
    let criteria = at.ws.criteria(finding).ok()?;
    let of_title = || {
        let span = finding
            .title
            .as_ref()
            .map(|title| title.span)
            .filter(|span| span.touches(at.offset()))?;
        Some(Hover { span, markdown: summary(&super::shown_score(at.ws, (file, finding))?) })
    };
    // A rating comes first: a finding with no other severity may take its claim from the same word.
    rating(at, &criteria, finding)
        .or_else(|| severity(at, &criteria, finding))
        .or_else(|| invalidator(at, &criteria))
        .or_else(|| listed_impact(at, &criteria, finding))
        .or_else(of_title)
}

fn severity(at: &At, criteria: &Criteria, finding: &Finding) -> Option<Hover> {
    let claim = finding.claim.as_ref().filter(|claim| claim.span.touches(at.offset()))?;
    // The format's own definitions are shown for it, and there is no platform's to add.
    if criteria.name == "generic" && finding.template.has_common_scale() {
        return None;
    }
    let markdown = match criteria.level(claim.severity?) {
        Some(level) => defined(
            &format!("{} ({})", level.name, criteria.label),
            &[&level.definition, &criteria.notes],
            &level.source,
        ),
        None => {
            let mut names: Vec<&str> =
                criteria.accepted().map(|level| level.name.as_str()).collect();
            names.dedup();
            inline(&format!(
                "{} has no {} level. It accepts {}.",
                criteria.label,
                claim.severity?,
                names.join(", ")
            ))
        }
    };
    Some(Hover { span: claim.span, markdown })
}

fn rating(at: &At, criteria: &Criteria, finding: &Finding) -> Option<Hover> {
    let prose = Prose::of(finding);
    let under_cursor = |axis: Axis| {
        Some((
            axis,
            axis.rating(finding, &prose).filter(|rating| rating.span.touches(at.offset()))?,
        ))
    };
    let (axis, rating) = Axis::ALL.into_iter().find_map(under_cursor)?;
    let heading = format!("{} {} ({})", rating.value, axis.key(), criteria.label);
    let definition = match &criteria.matrix {
        Some(matrix) => axis
            .ratings(matrix)
            .get(&rating.value)
            .map_or("The matrix has no such rating.", String::as_str),
        None => "This platform has no matrix of impact and likelihood.",
    };
    Some(Hover {
        span: rating.span,
        markdown: defined(&heading, &[definition, &criteria.notes], &criteria.source),
    })
}

fn listed_impact(at: &At, criteria: &Criteria, finding: &Finding) -> Option<Hover> {
    let named = stated::listed_impacts(at.ws, criteria, finding)
        .into_iter()
        .find(|impact| impact.span.touches(at.offset()))?;
    let heading = format!("{} impact ({})", named.value.severity, criteria.label);
    Some(Hover {
        span: named.span,
        markdown: defined(&heading, &[&named.value.name, &criteria.notes], &criteria.source),
    })
}

/// An id anywhere in the finding, bare or with its platform.
fn invalidator(at: &At, active: &Criteria) -> Option<Hover> {
    let span = at.word(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '/'));
    let key = at.text.slice(span);
    let platform = key
        .split_once('/')
        .map(|(name, _)| name.to_owned())
        .filter(|name| at.ws.settings().platforms().contains(name));
    let other = platform.and_then(|name| at.ws.criteria_of(&name).ok());
    let criteria = other.as_deref().unwrap_or(active);
    let rule = criteria.invalidator(criteria.id_in(key)?)?;
    let heading = inline(&format!("{} {} ({})", rule.id, rule.name, criteria.label));
    Some(Hover {
        span,
        markdown: format!("**{heading}**\n\n{}{}", inline(&rule.describe()), link(&rule.source)),
    })
}

fn summary(score: &Score) -> String {
    let severity = &score.severity;
    let mut markdown = format!("**{}**", inline(&super::readiness(score)));
    if severity.predicted() != severity.claimed || severity.is_refused {
        let reasons: String = severity.reasons.iter().map(|reason| format!("; {reason}")).collect();
        markdown += &format!(
            "\n\nClaimed {}, predicted {}{}.",
            Severity::name_of(severity.claimed),
            prediction(score),
            inline(&reasons)
        );
    }
    if !score.deductions.is_empty() {
        markdown += "\n\nWhat would raise it:\n";
    }
    for deduction in &score.deductions {
        markdown += &format!(
            "\n- **+{}** {}",
            deduction.points,
            inline(&format!("{}: {}. {}", deduction.label, deduction.found, deduction.advice))
        );
    }
    let open = score.raised().filter(|(raised, _)| raised.state == State::Suspected);
    let open: Vec<String> = open.map(|(_, rule)| format!("{} {}", rule.id, rule.name)).collect();
    if !open.is_empty() {
        markdown += &format!("\n\nSuspected, and deducting nothing: {}.", inline(&open.join(", ")));
    }
    markdown
}

fn defined(heading: &str, paragraphs: &[&str], source: &Source) -> String {
    let body: String = paragraphs
        .iter()
        .filter(|text| !text.is_empty())
        .map(|text| inline(text) + "\n\n")
        .collect();
    format!(
        "**{}**\n\n{body}Source: {}.{}",
        inline(heading),
        inline(&source.to_string()),
        link(source)
    )
}

fn link(source: &Source) -> String {
    let is_plain = |url: &&String| {
        url.starts_with("https://")
            && !url.contains(|c: char| c.is_whitespace() || "<>()".contains(c))
    };
    source.url.as_ref().filter(is_plain).map(|url| format!(" [Open]({url})")).unwrap_or_default()
}
