//! Gate 5: does Primacy of Impact let an unlisted asset in?
//!
//! It holds only at the severities that the program names, for what the project owns, and never
//! for a test, a mock or a testnet.

use findings_platforms::program::AssetPlace;
use findings_syntax::{Reply, key};

use super::NamedAsset;
use crate::{Case, GateResult, Question, Remark, Todo, Weight};

impl Case<'_> {
    pub(super) fn primacy(&self) -> Remark {
        let asset = self.asset();
        let remark = |result, text: String| {
            Remark::new(result, asset.span, text).citing(self.program.source(None, false))
        };
        let target = match (asset.result, self.target()) {
            (GateResult::Pass, _) => {
                return remark(GateResult::Pass, "not needed, as the asset is listed".into());
            }
            (GateResult::Fail, Some(target)) => target,
            _ => {
                return remark(
                    GateResult::Uncertain,
                    "it matters only if the asset is not listed, which is not yet known".into(),
                );
            }
        };
        let levels = &self.program.primacy_of_impact;
        if levels.is_empty() {
            return remark(GateResult::Fail, "the program has no Primacy of Impact".into());
        }
        if target.places.iter().all(AssetPlace::is_for_testing) {
            return remark(
                GateResult::Fail,
                "Primacy of Impact does not cover tests, mocks or testnets".into(),
            );
        }
        let Some((category, severity)) = self
            .ratings()
            .min_by_key(|&(category, severity)| (!levels.covers(category, severity), severity))
        else {
            return remark(
                GateResult::Uncertain,
                "Primacy of Impact needs a listed impact, and none is selected".into(),
            );
        };
        if !levels.covers(category, severity) {
            let enabled: Vec<_> = levels.of(category).iter().map(|level| level.name()).collect();
            let enabled = if enabled.is_empty() {
                "no".to_owned()
            } else {
                format!("only {}", enabled.join(" and "))
            };
            return remark(
                GateResult::Fail,
                format!(
                    "Primacy of Impact covers {enabled} {category} impacts, and this one is {severity}"
                ),
            );
        }
        let text = format!(
            "Primacy of Impact covers {severity} {category} impacts on what the project owns"
        );
        let question = format!(
            "Does the project own `{}`, and is it outside the project's other programs?",
            target.shown
        );
        let result =
            if self.seems_the_projects(target) { GateResult::Pass } else { GateResult::Uncertain };
        let remark = remark(result, text).decided_by(
            Question::new(self.finding, "project_owns_asset", question).about(&target.shown),
            Reply::No,
        );
        let change = "on the form, select the Primacy of Impact placeholder as the asset";
        if remark.result == GateResult::Pass {
            remark.needing(Todo::new(Weight::Editorial, key::ASSET, change))
        } else {
            remark
        }
    }

    /// Whether it lies beside a listed asset: in this workspace, in the same account or domain.
    fn seems_the_projects(&self, target: &NamedAsset) -> bool {
        let is_beside = |listed: &AssetPlace| match listed.owner() {
            Some(owner) => target.places.iter().any(|own| {
                own.owner().is_none() && target.is_own_file && own.is_kind_of(listed)
                    || own.owner().as_ref() == Some(&owner)
            }),
            None => target.is_own_file && matches!(listed, AssetPlace::Code { .. }),
        };
        self.program.assets.iter().flat_map(|asset| &asset.places).any(is_beside)
    }
}
