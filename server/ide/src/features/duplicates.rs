//! The actions that settle duplicates, offered on the title. They agree with the Duplicates page.

use findings_dupes::{Closest, Decision, Likeness, are_as_good, group_of, is_withdrawn, label};
use findings_text::CommandId;
use findings_workspace::{Filed, Target};

use crate::{Action, At, Feature, Invocation};

pub(crate) struct Duplicates;

impl Feature for Duplicates {
    fn actions(&self, at: &At) -> Vec<Action> {
        let Some((own, Closest { other, kind, .. })) = closest_on_title(at, Likeness::Similar)
        else {
            return Vec::new();
        };
        let group = group_of(at.ws, own);
        let is_keeper = group.first().is_some_and(|keeper| std::ptr::eq(keeper.1, own.1));
        let other = group.get(usize::from(is_keeper)).copied().unwrap_or(other);
        let name = label(at.ws, other);
        let offer = if kind == Likeness::Duplicate || !group.is_empty() {
            Action::quick_fix
        } else {
            Action::refactor
        };
        let with_other = |command| Invocation::new(command, at.span).with("other", name.as_str());
        let settling = |decision: Decision| {
            offer(
                decision.label("this", &name),
                with_other(CommandId::SettleDuplicate).with("decision", decision.name()),
            )
        };
        let keeping = |decision: Decision| {
            let rest = if group.len() == 2 {
                name.clone()
            } else {
                format!("its {} duplicates", group.len() - 1)
            };
            offer(
                decision.label(&rest, "this"),
                Invocation::new(CommandId::KeepDuplicate, at.span)
                    .with("decision", decision.name()),
            )
        };
        let mut actions =
            vec![offer(format!("Compare with {name}"), with_other(CommandId::Compare))];
        actions.extend(match (is_keeper, group.is_empty() && kind == Likeness::Similar) {
            (true, _) => Vec::from([Decision::Merge, Decision::Dismiss].map(keeping)),
            (false, _) if is_withdrawn(other.1) && !is_withdrawn(own.1) => Vec::new(),
            (false, false) => [Decision::Merge, Decision::Dismiss].map(settling).into(),
            // Each of two similar findings holds something that the other lacks.
            (false, true) => [Decision::CrossReference, Decision::Merge].map(settling).into(),
        });
        if is_keeper && group.len() == 2 && are_as_good(at.ws, [own, other]) {
            actions.push(settling(Decision::Merge));
        }
        actions.push(settling(Decision::Distinct));
        actions.push(Action::refactor(
            "Settle this and another finding…",
            Invocation::new(CommandId::SettleDuplicate, at.span),
        ));
        actions
    }

    fn definition(&self, at: &At) -> Vec<Target> {
        let closest = closest_on_title(at, Likeness::Duplicate);
        closest
            .map(|(_, Closest { other, .. })| Target::finding(other.0, other.1))
            .into_iter()
            .collect()
    }
}

fn closest_on_title<'a>(at: &At<'a>, least: Likeness) -> Option<(Filed<'a>, Closest<'a>)> {
    let own = at.finding().filter(|(_, finding)| at.shares_a_line_with(finding.anchor()))?;
    Some((own, findings_dupes::closest(at.ws, own, least)?))
}
