//! The record of a triage, phase by phase: one JSON event a line, in Free Triager's schema 1.0.
//!
//! It is a stored format. Lines are only ever added, and a ledger with any fault is refused whole.
//! It holds the path and the checksum of the report, and no copy of it.

mod payload;
mod verify;

use findings_platforms::program::{PLATFORM, Program, checksum};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use self::payload::Payloads;
pub use self::verify::Fault;
use crate::remark::named;
use crate::verdict::eligibility;
use crate::{Recommendation, Revision, Triage, Verdict};

pub const FILE_NAME: &str = "session.jsonl";

const SCHEMA_VERSION: &str = "1.0";
const MODE: &str = "dynamic";

named! {
    Phase {
        Init = "init",
        PriorArt = "prior_art",
        ProgramPolicy = "program_policy",
        EligibilityGate = "eligibility_gate",
        TechnicalValidation = "technical_validation",
        VerdictAndImprovement = "verdict_and_improvement",
        ReportRevision = "report_revision",
    }
}

const PHASES: [Phase; 5] = [
    Phase::PriorArt,
    Phase::ProgramPolicy,
    Phase::EligibilityGate,
    Phase::TechnicalValidation,
    Phase::VerdictAndImprovement,
];

named! {
    Status {
        Complete = "complete",
        Terminal = "terminal",
        NeedsInformation = "needs_information",
        Error = "error",
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Event {
    schema_version: String,
    seq: usize,
    timestamp: String,
    session_id: String,
    platform: String,
    mode: String,
    phase: Phase,
    status: Status,
    payload: Map<String, Value>,
}

/// What a session is about. Its paths are absolute.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inputs {
    pub evidence_root: String,
    pub program_url: String,
    pub report_path: String,
    /// A ledger that another tool began has none.
    pub program_path: Option<String>,
    /// Which finding of a report: its id or its line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<String>,
}

/// One run's reading of the report and of the program file, and what it found.
pub struct LedgerRead<'a> {
    pub at: Timestamp,
    pub report: &'a str,
    pub program: &'a Program,
    pub program_text: &'a str,
    pub triage: &'a Triage,
}

/// A verified ledger. It has at least its first event.
#[derive(Debug)]
pub struct Ledger {
    pub inputs: Inputs,
    events: Vec<Event>,
    text: String,
}

impl Ledger {
    pub fn begin(inputs: Inputs, reading: &LedgerRead) -> Self {
        let mut payload = json!(inputs);
        payload["report_sha256"] = json!(checksum(reading.report));
        let mut ledger = Self { inputs, events: Vec::new(), text: String::new() };
        ledger.push(reading.at, Phase::Init, Status::Complete, payload);
        ledger
    }

    /// The text that was read, byte for byte, and then the new lines.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn event_count(&self) -> usize {
        self.events.len()
    }

    /// The phase to run next; `None` once the session is closed.
    pub fn pending(&self) -> Option<Phase> {
        pending(&self.events)
    }

    /// Whether the session ran to its verdict, so that a revision may follow.
    pub fn is_complete(&self) -> bool {
        is_complete(&self.events)
    }

    /// Records the pending phases, as far as the result lets the session go. A phase that is
    /// complete is never reopened: if the fresh reading overturns it, the pending phase says so.
    pub fn advance(&mut self, reading: &LedgerRead) {
        let verdict = reading.triage.verdict;
        let status = match verdict.recommendation() {
            Recommendation::Submit | Recommendation::SubmitAfterChanges => Status::Complete,
            Recommendation::NeedsInformation => Status::NeedsInformation,
            Recommendation::DoNotSubmit => Status::Terminal,
        };
        let last = match verdict {
            _ if eligibility(&reading.triage.gates).is_some() => Phase::EligibilityGate,
            Verdict::InvalidClaim | Verdict::NeedsInformation => Phase::TechnicalValidation,
            _ => Phase::VerdictAndImprovement,
        };
        let payloads = self.payloads(reading);
        while let Some(phase) = self.pending() {
            let status = if phase >= last { status } else { Status::Complete };
            self.push(payloads.at, phase, status, payloads.of_phase(phase, status));
            if phase >= last {
                break;
            }
        }
    }

    /// Records a revised copy, if the session has come far enough to have one.
    pub fn record_revision(
        &mut self,
        reading: &LedgerRead,
        revision: &Revision,
        revised_path: &str,
    ) {
        if self.is_complete() {
            let payloads = self.payloads(reading);
            let payload = payloads.of_revision(revision, &self.inputs.report_path, revised_path);
            self.push(payloads.at, Phase::ReportRevision, Status::Complete, payload);
        }
    }

    fn payloads<'a>(&self, reading: &'a LedgerRead) -> Payloads<'a> {
        // A clock that was set back must not make the ledger fail its own check.
        let latest = self.events.last().and_then(|event| event.timestamp.parse().ok());
        Payloads { at: reading.at.max(latest.unwrap_or(reading.at)), reading }
    }

    fn push(&mut self, at: Timestamp, phase: Phase, status: Status, payload: Value) {
        let session_id = self.events.first().map(|first| first.session_id.clone());
        let event = Event {
            schema_version: SCHEMA_VERSION.into(),
            seq: self.events.len() + 1,
            timestamp: at.to_string(),
            session_id: session_id.unwrap_or_else(|| format!("triage-{}", at.as_millisecond())),
            platform: PLATFORM.into(),
            mode: MODE.into(),
            phase,
            status,
            payload: if let Value::Object(map) = payload { map } else { Map::new() },
        };
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
        self.text.push_str(&format!("{}\n", json!(event)));
        self.events.push(event);
    }
}

fn pending(events: &[Event]) -> Option<Phase> {
    let last = events.last()?;
    match last.status {
        Status::Terminal | Status::Error => None,
        Status::NeedsInformation => Some(last.phase).filter(|phase| PHASES.contains(phase)),
        Status::Complete => PHASES.into_iter().find(|phase| *phase > last.phase),
    }
}

fn is_complete(events: &[Event]) -> bool {
    events.last().is_some_and(|last| match last.phase {
        Phase::VerdictAndImprovement => last.status == Status::Complete,
        Phase::ReportRevision => matches!(last.status, Status::Complete | Status::NeedsInformation),
        _ => false,
    })
}

impl Status {
    /// What a payload calls it.
    fn decision(self) -> Option<&'static str> {
        match self {
            Self::Complete => Some("continue"),
            Self::Terminal => Some("terminal"),
            Self::NeedsInformation => Some("needs_information"),
            Self::Error => None,
        }
    }
}
