//! A score as JSON.

use findings_ide::features::scoring::report::Scored;
use serde_json::{Value, json};

use crate::shell::Shell;

pub(super) fn row(shell: &Shell, Scored { file, finding, score }: &Scored) -> Value {
    let invalidators = score.raised().map(|(raised, rule)| {
        json!({
            "id": rule.id,
            "state": raised.state,
            "reason": raised.explain(&score.criteria),
            "name": rule.name,
            "line": finding.text.line_of(raised.span.start),
            "confirmed": rule.confirmed,
            "exceptions": rule.exceptions,
        })
    });
    let deductions = score.deductions.iter().map(|deduction| {
        json!({ "points": deduction.points, "reason": deduction.reason(), "phase": deduction.phase, "advice": deduction.advice })
    });
    let signals = score
        .signals
        .iter()
        .map(|quality| (quality.signal.key().to_owned(), json!(quality.rating.name())));
    json!({
        "path": shell.display(&file.path),
        "line": finding.line(),
        "title": finding.title_text(),
        "platform": score.criteria.name,
        "claimed": score.severity.claimed,
        "predicted": score.severity.predicted(),
        "score": score.points,
        "verdict": score.verdict.name(),
        "invalidators": invalidators.collect::<Value>(),
        "deductions": deductions.collect::<Value>(),
        "signals": signals.collect::<Value>(),
    })
}
