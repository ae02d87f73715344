//! Puts the gates, the checklists and the answers together into one result.
//!
//! How a report is presented and whether its claim holds are judged apart: a sound report that is
//! badly presented needs changes, and is never an invalid claim.

use findings_platforms::program::Clause;
use findings_poc::PocOutcome;
use findings_syntax::{Reply, Role, key};

use crate::{
    Case, CheckResult, Gate, GateName, GateResult, Merits, Question, Quoted, Readiness,
    TargetCategory, Todo, Triage, Verdict, Weight, excerpt, parts,
};

impl Case<'_> {
    pub fn triage(&self) -> Triage {
        let gates = self.gates();
        let claims = self.claims();
        let run = findings_poc::last_run(self.ws, self.file, self.finding);
        let report_checklist = parts::checks(self.finding);
        let poc_checklist = [self.poc_checks(), self.safety_checks()].concat();

        let remarks = || gates.iter().flat_map(|gate| &gate.remarks);
        let of_checks =
            report_checklist.iter().chain(&poc_checklist).flat_map(|check| &check.todos);
        let mut changes: Vec<_> =
            remarks().filter_map(|remark| remark.todo.as_ref()).chain(of_checks).cloned().collect();
        changes.extend(self.severity_todo().into_iter().chain(run_todo(&run)));
        changes.extend(self.evidence_todo());
        changes.sort_by_key(|todo| todo.weight);
        changes.dedup_by(|a, b| a.change == b.change && a.fix == b.fix);
        let questions =
            remarks().filter_map(|remark| remark.question.as_ref()).chain(&claims).cloned();
        let (answers, open_questions): (Vec<_>, Vec<_>) =
            questions.partition(|question| question.answer.is_some());

        let eligibility = eligibility(&gates);
        let human_merits = merits(&claims, run.current());
        let gravest = changes.first().map(|todo| todo.weight);
        let verdict = match (eligibility, gravest) {
            (Some(rejection), _) if rejection != Verdict::NeedsInformation => rejection,
            _ if human_merits == Merits::Refuted => Verdict::InvalidClaim,
            (Some(_), _) | (_, Some(Weight::Blocking)) => Verdict::NeedsInformation,
            _ if gravest == Some(Weight::Material) || !open_questions.is_empty() => {
                Verdict::ReadyWithChanges
            }
            _ => Verdict::Ready,
        };

        let outdated = self.program.warnings(self.ws.today());
        let lacks_poc = poc_checklist
            .iter()
            .any(|check| check.item == "poc" && check.result == CheckResult::Fail);
        let is_automation_open = !self.program.automation.is_empty()
            && open_questions.iter().any(|question| question.id == "terms_kept");
        let automated_triage_readiness = match eligibility {
            Some(rejection) if rejection != Verdict::NeedsInformation => Readiness::Fail,
            _ if lacks_poc => Readiness::Fail,
            _ if eligibility.is_some()
                || gravest.is_some_and(|weight| weight != Weight::Editorial)
                || is_automation_open =>
            {
                Readiness::AtRisk
            }
            _ if !outdated.is_empty() => Readiness::Unknown,
            _ => Readiness::Pass,
        };

        let categories: Vec<_> = self.categories().into_iter().collect();
        let (poc_required, poc_required_by) = self.needs_poc().unzip();
        let quoted = |clauses: &[Clause]| {
            let quote = |clause: &Clause| Quoted {
                text: clause.to_string(),
                source: self.program.source(clause.source.as_deref(), clause.user_supplied),
            };
            clauses.iter().map(quote).collect()
        };
        Triage {
            verdict,
            submission_recommendation: verdict.recommendation(),
            severity: self.gravest_impact().and_then(|impact| impact.severity),
            claimed_severity: self.finding.severity(),
            impact: self.gravest_impact().map(|impact| impact.line()),
            likelihood: self.likelihood(),
            asset: self.target().map(|target| target.shown.clone()),
            target_category: Some(TargetCategory::of(&categories)),
            categories,
            automated_triage_readiness,
            human_merits,
            gates,
            report_checklist,
            poc_required,
            poc_required_by,
            poc_execution_status: run.current(),
            poc_checklist,
            changes,
            open_questions,
            answers,
            poc_terms: quoted(&self.program.poc_terms),
            automation_policy: quoted(&self.program.automation),
            guidance: quoted(&self.program.guidance),
            warnings: outdated
                .into_iter()
                .chain(self.program.unknown_keys())
                .map(|warning| format!("the program file {warning}"))
                .collect(),
        }
    }

    /// The parts of the report that it lacks.
    pub fn missing_parts(&self) -> Vec<Todo> {
        let checks = parts::checks(self.finding).into_iter().chain(self.poc_checks());
        checks.flat_map(|check| check.todos).collect()
    }

    fn evidence_todo(&self) -> Option<Todo> {
        let objection = findings_evidence::receipt(self.ws, self.file, self.finding).objection()?;
        let change =
            format!("correct what `findings evidence` lists as wrong: the report {objection}");
        Some(Todo::new(Weight::Material, "evidence", change))
    }

    fn claims(&self) -> [Question; 2] {
        let impact = self
            .gravest_impact()
            .map_or("the chosen impact".into(), |impact| format!("\"{}\"", excerpt(&impact.name)));
        [
            Question::new(
                self.finding,
                "exploit_holds",
                "Does the exploit hold on the deployed code, under the conditions that the report states?",
            ),
            Question::new(
                self.finding,
                "impact_shown",
                format!("Does the evidence show {impact}, and nothing less?"),
            )
            .about(self.gravest_impact().map_or("", |impact| &impact.name)),
        ]
    }

    fn likelihood(&self) -> Option<String> {
        let stated = || {
            self.finding
                .sections_of(Role::Likelihood)
                .next()
                .map(|section| self.finding.slice(section.body))
        };
        self.finding.field_text(key::LIKELIHOOD).or_else(stated).map(excerpt)
    }
}

/// The verdict at which the gates stop, if they do. A gate that fails outweighs an earlier doubt,
/// since no answer could then save the report.
pub(crate) fn eligibility(gates: &[Gate]) -> Option<Verdict> {
    let rejection = gates.iter().filter(|gate| gate.result == GateResult::Fail).find_map(|gate| {
        match gate.gate {
            GateName::KnownIssue => Some(Verdict::KnownIssue),
            // An unlisted asset is left to Primacy of Impact.
            GateName::Asset => None,
            GateName::ProgramRules => Some(Verdict::RulesViolation),
            GateName::Impact | GateName::PrimacyOfImpact => Some(Verdict::OutOfScope),
        }
    });
    let is_shut_out = gates
        .iter()
        .any(|gate| gate.gate == GateName::PrimacyOfImpact && gate.result == GateResult::Fail);
    match rejection {
        // The asset's gate comes before that of the rules.
        Some(Verdict::RulesViolation) if is_shut_out => Some(Verdict::OutOfScope),
        None => gates
            .iter()
            .any(|gate| gate.result == GateResult::Uncertain)
            .then_some(Verdict::NeedsInformation),
        rejection => rejection,
    }
}

fn merits(claims: &[Question], run: PocOutcome) -> Merits {
    if claims.iter().any(|claim| claim.answer == Some(Reply::No)) {
        return Merits::Refuted;
    }
    match run {
        _ if claims.iter().any(|claim| claim.answer.is_none()) => Merits::Uncertain,
        PocOutcome::ExecutedFail => Merits::Uncertain,
        PocOutcome::ExecutedPass => Merits::Proven,
        _ => Merits::Supported,
    }
}

/// A PoC that fails may only be broken, and one that cannot be run here has not failed.
fn run_todo(run: &findings_poc::LastRun) -> Option<Todo> {
    let weight = match run.current() {
        PocOutcome::ExecutedFail => Weight::Blocking,
        PocOutcome::NotRunnable => Weight::Editorial,
        _ => return None,
    };
    Some(Todo::new(
        weight,
        "poc",
        format!("get the PoC to pass with `findings poc`; last run: {run}"),
    ))
}
