//! The map in the editor: what a contract is part of, and the fields that tie a finding to it.

mod contract;
mod fields;

use crate::{Action, At, Completion, Feature, Hover};

pub(crate) struct Mapping;

impl Feature for Mapping {
    fn hover(&self, at: &At) -> Option<Hover> {
        fields::hover(at).or_else(|| contract::hover(at))
    }

    fn completions(&self, at: &At) -> Vec<Completion> {
        fields::completions(at).unwrap_or_default()
    }

    fn actions(&self, at: &At) -> Vec<Action> {
        contract::actions(at)
            .or_else(|| fields::action(at).map(|action| vec![action]))
            .unwrap_or_default()
    }
}
