//! What each phase records. The schema also has keys for a reviewer's judgement, such as
//! `steelman`; no machine can fill those, so they are null or empty.

use std::collections::{BTreeMap, BTreeSet};

use findings_platforms::program::{Category, checksum};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{LedgerRead, Phase, Status};
use crate::verdict::eligibility;
use crate::{Gate, GateName, GateResult, Revision, Weight};

pub(super) struct Payloads<'a> {
    pub at: Timestamp,
    pub reading: &'a LedgerRead<'a>,
}

impl Payloads<'_> {
    pub fn of_phase(&self, phase: Phase, status: Status) -> Value {
        let LedgerRead { program, triage, .. } = self.reading;
        let (summary, result) = match phase {
            Phase::PriorArt => (
                format!(
                    "{} known issues and {} audits",
                    program.known_issues.len(),
                    program.audits.len()
                ),
                self.prior_art(),
            ),
            Phase::ProgramPolicy => (
                format!("{} assets and {} impacts", program.assets.len(), program.impacts.len()),
                self.policy(),
            ),
            Phase::EligibilityGate => ("eligible".into(), self.eligibility()),
            Phase::TechnicalValidation => {
                (format!("the claim is {}", triage.human_merits), self.validation())
            }
            _ => (triage.verdict.to_string(), self.verdict()),
        };
        let is_last = status != Status::Complete || phase == Phase::VerdictAndImprovement;
        let mut payload = self.payload(phase, status, result);
        payload["summary"] = json!(if is_last { triage.verdict.to_string() } else { summary });
        if is_last {
            payload["facts"] = triage
                .gates
                .iter()
                .map(|gate| format!("{}: {}: {}", gate.gate, gate.result, gate.evidence))
                .collect();
            let blocking = triage
                .changes
                .iter()
                .filter(|todo| todo.weight == Weight::Blocking)
                .map(|todo| &*todo.change);
            payload["unresolved"] =
                blocking.chain(triage.open_questions.iter().map(|open| &*open.question)).collect();
        }
        payload
    }

    pub fn of_revision(&self, revision: &Revision, original: &str, revised: &str) -> Value {
        let result = json!({
            "original_path": original,
            "revised_path": revised,
            "change_log": revision.change_log,
            "remaining_risks": revision.remaining_risks,
        });
        let mut payload = self.payload(Phase::ReportRevision, Status::Complete, result);
        payload["summary"] = json!(format!("{} changes", revision.change_log.len()));
        payload
    }

    /// `retrieved_at` is when the file was read, and `copy_retrieved` is the date that it bears.
    fn payload(&self, phase: Phase, status: Status, result: Value) -> Value {
        let LedgerRead { program, program_text, report, .. } = self.reading;
        let at = self.at.to_string();
        let mut sources = vec![json!({
            "url": program.url,
            "retrieved_at": at,
            "source_type": "program",
            "copy_retrieved": program.retrieved.to_string(),
            "sha256": checksum(program_text),
        })];
        sources.extend(program.guidance.iter().map(|clause| {
            json!({"url": clause.source.as_deref().unwrap_or("guidance"), "retrieved_at": at, "source_type": "user_supplied_private"})
        }));
        json!({
            "phase": phase,
            "summary": "",
            "decision": status.decision(),
            "facts": [],
            "inferences": [],
            "unresolved": [],
            "sources": sources,
            "report_sha256": checksum(report),
            "result": result,
        })
    }

    fn prior_art(&self) -> Value {
        let program = self.reading.program;
        let (reports, issues): (Vec<_>, Vec<_>) =
            program.known_issues.iter().partition(|issue| issue.earlier_report);
        let unread =
            program.audits.iter().map(|audit| audit.source.as_ref().unwrap_or(&audit.text));
        let remarks = self.gate(GateName::KnownIssue).into_iter().flat_map(|gate| &gate.remarks);
        json!({
            "known_issues": issues,
            "prior_submissions_or_duplicates": reports,
            "audits_and_disclosures": program.audits,
            "access_gaps": unread.collect::<Vec<_>>(),
            "comparison_hooks": remarks.filter_map(|remark| remark.question.as_ref()).collect::<Vec<_>>(),
        })
    }

    fn policy(&self) -> Value {
        let program = self.reading.program;
        let categories: BTreeSet<_> = program.assets.iter().map(|asset| asset.category).collect();
        let row = |category: Category| {
            let poc = program.poc_required.as_ref().map(|levels| levels.of(category));
            (
                category,
                json!({"primacy": program.primacy_of_impact.of(category), "poc_required": poc}),
            )
        };
        json!({
            "assets": program.assets,
            "impacts": program.impacts,
            "exclusions": program.restrictions().collect::<Vec<_>>(),
            "primacy": program.primacy_of_impact,
            "severity_system": program.severity_system,
            "poc_requirements": {"levels": program.poc_required, "terms": program.poc_terms},
            "automation_policy": program.automation,
            "submission_rules": program.terms,
            "category_rule_matrix": categories.into_iter().map(row).collect::<BTreeMap<_, _>>(),
        })
    }

    fn eligibility(&self) -> Value {
        let triage = self.reading.triage;
        let passes = |name| self.gate(name).is_some_and(|gate| gate.result == GateResult::Pass);
        let path =
            [GateName::Asset, GateName::PrimacyOfImpact].into_iter().find(|name| passes(*name));
        json!({
            "gates": triage.gates,
            "known_issue_classification": self.gate(GateName::KnownIssue),
            "applicable_scope_path": path,
            "viable_category_paths": triage.categories,
            "disposition": eligibility(&triage.gates).map_or("continue".into(), |verdict| verdict.to_string()),
        })
    }

    fn validation(&self) -> Value {
        let triage = self.reading.triage;
        let profiles: BTreeMap<_, _> = triage
            .categories
            .iter()
            .map(|category| (category, json!({"poc": triage.poc_checklist})))
            .collect();
        json!({
            "target_classification": {
                "primary_category": triage.target_category,
                "applicable_categories": triage.categories,
                "required_profiles": triage.categories,
                "evidence_mode": match triage.categories.as_slice() {
                    [Category::WebApp] => "black_box",
                    all if all.contains(&Category::WebApp) => "hybrid",
                    _ => "source_assisted",
                },
                "components": triage.asset.as_slice(),
                "classification_evidence": triage.asset.iter().chain(&triage.impact).collect::<Vec<_>>(),
                "system_boundary": {},
                "interfaces": [],
                "actors_and_trust_boundaries": [],
                "technology_context": {},
                "uncertainties": [],
                "confidence": null,
            },
            "profile_results": profiles,
            "claim_matrix": triage.answers.iter().chain(&triage.open_questions).collect::<Vec<_>>(),
            "exploit_path": [],
            "violated_invariant": null,
            "privileged_precondition_analysis": null,
            "poc_validation": {"required": triage.poc_required, "source": triage.poc_required_by},
            "poc_execution_status": triage.poc_execution_status,
            "poc_compliance_checklist": triage.poc_checklist,
            "steelman": null,
            "skeptic": null,
            "technical_verdict": triage.human_merits,
        })
    }

    fn verdict(&self) -> Value {
        let triage = self.reading.triage;
        json!({
            "target_category": triage.target_category,
            "profile_summary": triage.categories,
            "verdict": triage.verdict,
            "severity": triage.severity,
            "severity_basis": triage.impact,
            "likelihood": triage.likelihood,
            "automated_triage_readiness": triage.automated_triage_readiness,
            "human_merits": triage.human_merits,
            "submission_recommendation": triage.submission_recommendation,
            "fee_risk": {"pay_to_submit": self.reading.program.pay_to_submit},
            "rejection_risks": triage.risks(),
            "improvements": triage.changes,
            "report_outline": triage.report_checklist.iter().map(|check| check.item).collect::<Vec<_>>(),
            "template_compliance_checklist": triage.report_checklist,
            "confidence": null,
        })
    }

    fn gate(&self, name: GateName) -> Option<&Gate> {
        self.reading.triage.gates.iter().find(|gate| gate.gate == name)
    }
}
