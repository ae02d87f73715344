//! Records the auditor's answers in the finding.

use findings_platforms::criteria::State;
use findings_score::score;
use findings_syntax::{Answer, Reply, key};
use findings_text::CommandId;
use findings_workspace::Change;

use crate::{Action, At, Invocation};

pub(super) fn actions(at: &At) -> Option<Vec<Action>> {
    let (file, finding) = at.finding()?;
    let is_judged = super::shown_score(at.ws, (file, finding)).is_some();
    let score = score(at.ws, file, finding).ok()?;
    let on_title = at.shares_a_line_with(finding.anchor());
    let mut actions = Vec::new();
    let open = score
        .raised()
        .filter(|(raised, _)| raised.state != State::Dismissed && !raised.is_answered);
    for (_, rule) in open.filter(|(raised, _)| {
        at.shares_a_line_with(raised.span) && (is_judged || raised.state == State::Triggered)
    }) {
        let key = score.criteria.key_of(rule);
        let record = |answer: Answer| {
            let change =
                Change::editing(file, vec![finding.record_answer(key::INVALIDATORS, &key, answer)]);
            Action::quick_fix(format!("{} {} {}", rule.id, rule.name, answer.as_ruling()), change)
        };
        actions.extend(
            rule.exceptions.iter().map(|reason| record(Answer { reply: Reply::No, reason })),
        );
        let ask = Invocation::new(CommandId::DismissInvalidator, finding.anchor())
            .with("rule", key.as_str());
        actions.push(Action::quick_fix(
            format!("{} {} does not apply, because…", rule.id, rule.name),
            ask,
        ));
        actions.push(record(Answer { reply: Reply::Yes, reason: "" }));
    }
    // The validation report has a button for each red flag and each signal.
    if on_title && is_judged && !score.deductions.is_empty() {
        let report = Invocation::new(CommandId::Score, finding.anchor()).with("only", true);
        actions.push(Action::refactor("Show what would raise the score", report));
    }
    Some(actions)
}
