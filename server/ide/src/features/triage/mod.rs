//! The program's assets, impacts and questions, where a finding selects or answers them.

mod complete;
mod hover;

use std::sync::Arc;

use findings_platforms::program::Program;
use findings_text::CommandId;
use findings_triage::Case;

use crate::{Action, At, Completion, Feature, Hover, Invocation, Lens};

pub(crate) struct Triage;

impl Feature for Triage {
    fn hover(&self, at: &At) -> Option<Hover> {
        hover::hover(at, &*program(at)?)
    }

    fn completions(&self, at: &At) -> Vec<Completion> {
        program(at).and_then(|program| complete::completions(at, &program)).unwrap_or_default()
    }

    fn actions(&self, at: &At) -> Vec<Action> {
        let answer = || {
            Action::refactor(
                "Answer a triage question…",
                Invocation::new(CommandId::AnswerTriage, at.span),
            )
        };
        at.finding()
            .filter(|(_, it)| {
                at.shares_a_line_with(it.anchor())
                    || it.fields.as_ref().is_some_and(|it| it.span.meets(at.span))
            })
            .and_then(|_| program(at))
            .map(|_| answer())
            .into_iter()
            .collect()
    }

    /// A report's findings get none, as all of them would be triaged again at every edit.
    fn lenses(&self, at: &At) -> Vec<Lens> {
        let lens = || {
            let (file, finding) = at
                .findings()
                .next()
                .filter(|(_, finding)| !finding.in_report && at.ws.is_indexed())?;
            let triage = Case::new(at.ws, file, finding, &*program(at)?).triage();
            let span = finding.anchor();
            Some(Lens {
                span,
                title: format!("Triage: {}", findings_triage::in_words(triage.verdict)),
                invocation: Invocation::new(CommandId::Triage, span),
            })
        };
        lens().into_iter().collect()
    }
}

fn program(at: &At) -> Option<Arc<Program>> {
    at.file.and_then(|_| at.ws.program()?.ok())
}

#[cfg(test)]
mod tests;
