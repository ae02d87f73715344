//! Help with the form of a finding: its fields, its severity, its sections and its file.

mod actions;
pub mod blanks;
mod complete;
pub(super) mod field_cursor;
mod glossary;
mod hover;

use crate::{Action, At, Completion, Feature, Hover};

pub(crate) struct Writing;

impl Feature for Writing {
    fn hover(&self, at: &At) -> Option<Hover> {
        hover::hover(at.ws, at.finding()?.1, at.offset())
    }

    fn completions(&self, at: &At) -> Vec<Completion> {
        at.finding().map(|(_, finding)| complete::completions(at, finding)).unwrap_or_default()
    }

    fn actions(&self, at: &At) -> Vec<Action> {
        let alone = at.finding().filter(|(_, finding)| !finding.in_report);
        alone.map(|(file, finding)| actions::actions(at, file, finding)).unwrap_or_default()
    }
}
