//! A colleague's approval of a finding.

use findings_syntax::Finding;
use findings_text::{CommandId, listed};
use findings_workspace::team::{self, Standing};

use crate::{Action, At, Feature, Invocation, Lens};

pub(crate) struct Team;

impl Feature for Team {
    fn actions(&self, at: &At) -> Vec<Action> {
        let Some((_, finding)) = at.finding() else { return Vec::new() };
        let is_on_an_entry = |span| {
            finding.field(findings_syntax::key::REVIEWED_BY).is_some_and(|it| it.span.meets(span))
        };
        let is_offered = finding.anchor().meets(at.span) || is_on_an_entry(at.span);
        Vec::from_iter(
            is_offered.then(|| Action::refactor("Approve this finding", approving(finding))),
        )
    }

    /// An auditor who works alone sees none.
    fn lenses(&self, at: &At) -> Vec<Lens> {
        let is_a_team = team::is_a_team(at.ws);
        let lens = |finding: &Finding| {
            let approvals = team::approvals(finding);
            let names = |standing| {
                let own = approvals.iter().filter(|it| it.standing == standing).map(|it| it.name);
                Some(listed(own)).filter(|it| !it.is_empty())
            };
            let title = match (names(Standing::Holds), names(Standing::Lapsed)) {
                (Some(names), _) => format!("Approved by {names}"),
                (_, Some(names)) => format!("Changed since {names} approved it"),
                _ if is_a_team => "Not yet approved".to_owned(),
                _ => return None,
            };
            Some(Lens { span: finding.anchor(), title, invocation: approving(finding) })
        };
        at.findings().filter_map(|(_, finding)| lens(finding)).collect()
    }
}

fn approving(finding: &Finding) -> Invocation {
    Invocation::new(CommandId::Approve, finding.anchor())
}
