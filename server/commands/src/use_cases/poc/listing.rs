//! Every PoC that can be run, with how it and the proof of its fix last went, for an editor's list of tests.

use findings_poc::fix::{self, FixVerdict, Judgement};
use findings_poc::{LastRun, PocOutcome, last_run_for, proof_of_fix, runnable};
use findings_text::capitalized;
use findings_workspace::{Listed, Target};
use serde_json::{Value, json};

use crate::Places;
use crate::audit::Audit;

pub(super) fn of(audit: &Audit) -> Places {
    let (ws, mut places) =
        (audit.workspace(), Places { title: "PoCs".to_owned(), ..Places::default() });
    for (file, finding) in audit.findings() {
        for poc in runnable(&ws, file, finding).iter().filter(|it| !it.frameworks().is_empty()) {
            let target = Target { span: poc.span, ..Target::finding(file, finding) };
            places.items.push(Listed {
                label: finding.heading(),
                detail: Some(poc.label().to_owned()),
                target,
            });
            let proof = (!fix::diffs(finding).is_empty())
                .then(|| of_proof(proof_of_fix(&ws, finding, poc)));
            places
                .facts
                .push(json!({ "run": of_run(&last_run_for(&ws, finding, poc)), "proof": proof }));
        }
    }
    places
}

/// `status` is the exit status that the command had, and null if no result holds.
fn of_run(last: &LastRun) -> Value {
    let status = match last.current() {
        _ if last.later.is_some() => Some(2),
        PocOutcome::ExecutedPass => Some(0),
        PocOutcome::ExecutedFail => Some(u8::from(!last.is_stopped)),
        PocOutcome::NotRunnable => Some(2),
        PocOutcome::NotInspected | PocOutcome::StaticallyVerifiedNotExecuted => None,
    };
    json!({ "status": status, "message": format!("The PoC {last}") })
}

fn of_proof(judged: Option<Judgement>) -> Value {
    let status = judged.as_ref().map(|judged| match judged.verdict {
        FixVerdict::StopsTheExploit => 0,
        _ if judged.is_against() => 1,
        _ => 2,
    });
    json!({ "status": status, "message": judged.map(|it| capitalized(&it.sentence())).unwrap_or_default() })
}
