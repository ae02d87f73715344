//! The platform's criteria and the score, in the editor.

mod actions;
mod completion;
mod hover;

use findings_platforms::criteria::Mode;
use findings_score::{CEILING, Score, score};
use findings_text::{CommandId, plural};
use findings_workspace::{Filed, Workspace};

use crate::{Action, At, Completion, Feature, Hover, Invocation, Lens};

pub(crate) struct Scoring;

impl Feature for Scoring {
    fn hover(&self, at: &At) -> Option<Hover> {
        hover::hover(at)
    }

    fn completions(&self, at: &At) -> Vec<Completion> {
        completion::completions(at).unwrap_or_default()
    }

    fn actions(&self, at: &At) -> Vec<Action> {
        actions::actions(at).unwrap_or_default()
    }

    fn lenses(&self, at: &At) -> Vec<Lens> {
        let findings: Vec<_> = at.findings().collect();
        let lenses = at.ws.par_map(&findings, |ws, (file, finding)| {
            let title = readiness(&shown_score(ws, (file, finding))?);
            let invocation = Invocation::new(CommandId::Score, finding.anchor()).with("only", true);
            Some(Lens { span: finding.anchor(), title, invocation })
        });
        lenses.into_iter().flatten().collect()
    }
}

/// Nobody judges a private audit, and a finding that is half written has no score to speak of.
fn shown_score(ws: &Workspace, (file, finding): Filed) -> Option<Score> {
    let is_judged = ws.criteria(finding).ok()?.mode != Mode::Audit;
    (is_judged && !finding.is_unfinished()).then(|| score(ws, file, finding).ok())?
}

/// The score says how complete the write-up is, and nothing of whether the bug is real.
fn readiness(score: &Score) -> String {
    let left = match score.deductions.len() {
        _ if score.severity.is_refused => ": it takes no finding of this severity".to_owned(),
        0 => String::new(),
        count => format!(": {} to improve", plural(count, "thing")),
    };
    format!("Readiness {}/{CEILING} for {}{left}", score.points, score.criteria.label)
}

#[cfg(test)]
mod tests;
