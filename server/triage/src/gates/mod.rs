//! The five gates of eligibility, in their fixed order.

mod asset;
mod impact;
mod known;
mod primacy;
mod resemblance;
mod rules;

use findings_platforms::program::Attribution;
use findings_syntax::Reply;
use serde::Serialize;

pub(crate) use self::asset::NamedAsset;
pub(crate) use self::impact::Choice;
pub use self::rules::TESTED_LIVE;
use crate::remark::named;
use crate::{Case, GateResult, Question, Remark};

named! {
    GateName {
        KnownIssue = "known_issue",
        Asset = "asset",
        ProgramRules = "program_rules",
        Impact = "impact",
        PrimacyOfImpact = "primacy_of_impact",
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Gate {
    pub gate: GateName,
    pub result: GateResult,
    pub evidence: String,
    pub sources: Vec<Attribution>,
    /// The worst first.
    #[serde(skip)]
    pub remarks: Vec<Remark>,
}

impl Case<'_> {
    pub fn gate(&self, gate: GateName) -> Gate {
        let mut remarks = match gate {
            GateName::KnownIssue => self.known_issues(),
            GateName::Asset => vec![self.asset()],
            GateName::ProgramRules => self.program_rules(),
            GateName::Impact => self.impact(),
            GateName::PrimacyOfImpact => vec![self.primacy()],
        };
        remarks.sort_by_key(|remark| std::cmp::Reverse(remark.result));
        let mut sources = Vec::new();
        for source in remarks.iter().filter_map(|remark| remark.source.as_ref()) {
            if !sources.contains(source) {
                sources.push(source.clone());
            }
        }
        let result = remarks.first().map_or(GateResult::Pass, |worst| worst.result);
        let evidence =
            remarks.iter().map(|remark| remark.text.as_str()).collect::<Vec<_>>().join("; ");
        Gate { gate, result, evidence, sources, remarks }
    }

    pub(crate) fn gates(&self) -> Vec<Gate> {
        use GateName::{Asset, Impact, KnownIssue, PrimacyOfImpact, ProgramRules};
        [KnownIssue, Asset, ProgramRules, Impact, PrimacyOfImpact]
            .map(|gate| self.gate(gate))
            .into()
    }
}

impl Remark {
    /// Lets the answer to `question` decide: `bad` fails the gate and its opposite passes it. With
    /// no answer the remark stands as it is.
    fn decided_by(mut self, question: Question, bad: Reply) -> Self {
        if let Some(said) = question.said() {
            let fails = question.answer == Some(bad);
            self.result = if fails { GateResult::Fail } else { GateResult::Pass };
            self.text = format!("{}, and {said}", self.text);
            self.span = question.span.unwrap_or(self.span);
            self.todo = None;
        }
        self.asking(question)
    }
}

/// The id of a question about the term that has the id `own`, or else those `words`.
fn question_id(prefix: &str, own: Option<&str>, words: &str) -> String {
    match own {
        Some(id) => {
            format!("{prefix}_{}", id.replace(|c: char| !c.is_alphanumeric(), "_").to_lowercase())
        }
        // The checksum keeps apart terms that start alike, and reopens a term that was reworded.
        None => format!(
            "{prefix}_{}_{}",
            findings_platforms::program::Vocabulary::key(words),
            &findings_platforms::program::checksum(words)[..4]
        ),
    }
}
