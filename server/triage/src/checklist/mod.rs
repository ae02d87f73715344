//! Checks a PoC against what Immunefi asks of its category. It is read, and never run.

mod categories;

use findings_platforms::program::{Attribution, Category};
use findings_poc::Proof;
use findings_workspace::history;

use self::categories::List;
use crate::hazards::{self, HazardKind};
use crate::{Case, Check, CheckResult, Todo, Weight};

impl Case<'_> {
    /// Whether a PoC is required, and who says so. With no impact chosen, the claim stands in.
    pub(crate) fn needs_poc(&self) -> Option<(bool, Attribution)> {
        let claimed = self
            .finding
            .severity()
            .filter(|_| self.gravest_impact().is_none())
            .map(|severity| (self.category_of(None), severity));
        let answers = self
            .ratings()
            .chain(claimed)
            .map(|(category, severity)| self.program.needs_poc(category, severity));
        answers.max_by_key(|(is_required, _)| *is_required)
    }

    /// What the PoC must show in each category of the report.
    pub(crate) fn poc_checks(&self) -> Vec<Check> {
        let proof = Proof::of(self.ws, self.file, self.finding);
        let is_required = self.needs_poc().is_some_and(|(is_required, _)| is_required);
        let is_hosted = proof.is_attached();
        let is_words_alone =
            proof.code().next().is_none() && !is_hosted && proof.links().next().is_none();
        if is_words_alone && (!is_required || is_bare(&proof)) {
            return vec![absent(is_required)];
        }
        let list = List {
            text: proof.text(),
            weight: if is_required { Weight::Material } else { Weight::Editorial },
            is_hosted,
            proof,
        };
        let mut checks: Vec<Check> = Vec::new();
        for category in self.categories() {
            let own = match category {
                Category::SmartContract => list.for_contracts(),
                Category::BlockchainDlt => list.for_blockchains(self.names_version()),
                Category::WebApp => list.for_web(),
            };
            let is_new = |check: &Check| checks.iter().all(|other| other.item != check.item);
            checks.extend(own.into_iter().filter(is_new).collect::<Vec<_>>());
        }
        checks
    }

    pub(crate) fn safety_checks(&self) -> Vec<Check> {
        let kinds = [
            ("no_live_target", HazardKind::LiveTarget),
            ("no_destructive_payload", HazardKind::DestructivePayload),
            ("no_private_key", HazardKind::PrivateKey),
            ("no_rpc_key", HazardKind::RpcKey),
        ];
        let check = |(item, kind)| {
            let mut hazards =
                hazards::find(self.ws, self.file, self.finding, kind, Some(self.program));
            hazards.retain(|hazard| !hazard.is_harmless);
            let Some(first) = hazards.first() else {
                return Check::new(item, CheckResult::Pass, "none seen");
            };
            let check = Check::new(item, CheckResult::Fail, first.what.as_str());
            let todos = hazards.into_iter().map(|hazard| {
                let change = format!(
                    "on line {}, {}; {}",
                    self.finding.text.line_of(hazard.span.start),
                    hazard.what,
                    hazard.remedy
                );
                Todo { fix: hazard.redaction, ..Todo::new(Weight::Material, "poc", change) }
            });
            Check { todos: todos.collect(), ..check }
        };
        kinds.map(check).into()
    }

    fn names_version(&self) -> bool {
        let text = self.finding.slice(self.finding.span).to_ascii_lowercase();
        let is_version = |word: &str| {
            word.strip_prefix('v').is_some_and(|rest| {
                rest.starts_with(|c: char| c.is_ascii_digit()) && rest.contains('.')
            })
        };
        history::pin_of(self.ws, self.finding).is_some()
            || self.finding.citations.iter().any(|it| it.commit().is_some())
            || text.split([' ', '`', '(', '/', '\n']).any(is_version)
    }
}

fn absent(is_required: bool) -> Check {
    if !is_required {
        return Check::new(
            "poc",
            CheckResult::NotApplicable,
            "none is given, and none is required",
        );
    }
    let todo = Todo::new(
        Weight::Blocking,
        "poc",
        "add a Proof of Concept: the program requires one at this severity",
    );
    Check::new("poc", CheckResult::Fail, "none is given").needing(todo)
}

/// Whether the section is absent, or holds no more than an excuse or a reference to a missing file.
fn is_bare(proof: &Proof) -> bool {
    const FEWEST_WORDS: usize = 12;
    proof.text().split_whitespace().nth(FEWEST_WORDS).is_none()
}
