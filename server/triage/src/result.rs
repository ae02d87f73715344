//! The result of a triage. Its names and values are those of the command's JSON.

use findings_platforms::program::{Attribution, Category};
use findings_poc::PocOutcome;
use findings_syntax::Severity;
use serde::Serialize;

use crate::remark::named;
use crate::{Check, Gate, Question, Todo};

named! {
    Verdict {
        Ready = "ready",
        ReadyWithChanges = "ready_with_changes",
        NeedsInformation = "needs_information",
        KnownIssue = "known_issue",
        OutOfScope = "out_of_scope",
        RulesViolation = "rules_violation",
        InvalidClaim = "invalid_claim",
        UnsupportedPlatform = "unsupported_platform",
    }
}

named! {
    Recommendation {
        Submit = "submit",
        SubmitAfterChanges = "submit_after_changes",
        NeedsInformation = "needs_information",
        DoNotSubmit = "do_not_submit",
    }
}

named! {
    /// Whether the platform's automated first check is likely to let the report through.
    Readiness {
        Pass = "pass",
        AtRisk = "at_risk",
        Fail = "fail",
        Unknown = "unknown",
    }
}

named! {
    /// Whether the claim holds.
    Merits {
        /// The auditor says so, and the PoC has passed.
        Proven = "proven",
        Supported = "supported",
        Uncertain = "uncertain",
        Refuted = "refuted",
    }
}

named! {
    TargetCategory {
        SmartContract = "smart_contract",
        WebApp = "web_app",
        BlockchainDlt = "blockchain_dlt",
        Mixed = "mixed",
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Triage {
    pub verdict: Verdict,
    pub submission_recommendation: Recommendation,
    /// That of the chosen impact.
    pub severity: Option<Severity>,
    pub claimed_severity: Option<Severity>,
    pub impact: Option<String>,
    /// As the report states it. It never changes the severity.
    pub likelihood: Option<String>,
    pub asset: Option<String>,
    pub target_category: Option<TargetCategory>,
    pub categories: Vec<Category>,
    pub automated_triage_readiness: Readiness,
    pub human_merits: Merits,
    pub gates: Vec<Gate>,
    pub report_checklist: Vec<Check>,
    pub poc_required: Option<bool>,
    pub poc_required_by: Option<Attribution>,
    pub poc_execution_status: PocOutcome,
    pub poc_checklist: Vec<Check>,
    /// The gravest first.
    pub changes: Vec<Todo>,
    pub open_questions: Vec<Question>,
    pub answers: Vec<Question>,
    /// Terms that no program can check, in their own words.
    pub poc_terms: Vec<Quoted>,
    pub automation_policy: Vec<Quoted>,
    pub guidance: Vec<Quoted>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Quoted {
    pub text: String,
    pub source: Attribution,
}

impl Verdict {
    pub fn recommendation(self) -> Recommendation {
        match self {
            Self::Ready => Recommendation::Submit,
            Self::ReadyWithChanges => Recommendation::SubmitAfterChanges,
            Self::NeedsInformation | Self::UnsupportedPlatform => Recommendation::NeedsInformation,
            Self::KnownIssue | Self::OutOfScope | Self::RulesViolation | Self::InvalidClaim => {
                Recommendation::DoNotSubmit
            }
        }
    }
}

impl TargetCategory {
    pub(crate) fn of(categories: &[Category]) -> Self {
        match categories {
            [Category::SmartContract] => Self::SmartContract,
            [Category::WebApp] => Self::WebApp,
            [Category::BlockchainDlt] => Self::BlockchainDlt,
            _ => Self::Mixed,
        }
    }
}

impl Triage {
    /// The result under a program of a platform with no adapter. It judges nothing.
    pub fn unsupported(why: String) -> Self {
        Self {
            verdict: Verdict::UnsupportedPlatform,
            submission_recommendation: Verdict::UnsupportedPlatform.recommendation(),
            severity: None,
            claimed_severity: None,
            impact: None,
            likelihood: None,
            asset: None,
            target_category: None,
            categories: Vec::new(),
            automated_triage_readiness: Readiness::Unknown,
            human_merits: Merits::Uncertain,
            gates: Vec::new(),
            report_checklist: Vec::new(),
            poc_required: None,
            poc_required_by: None,
            poc_execution_status: PocOutcome::NotInspected,
            poc_checklist: Vec::new(),
            changes: Vec::new(),
            open_questions: Vec::new(),
            answers: Vec::new(),
            poc_terms: Vec::new(),
            automation_policy: Vec::new(),
            guidance: Vec::new(),
            warnings: vec![why],
        }
    }
}
