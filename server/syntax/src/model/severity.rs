//! The one severity scale that every platform's own is read into.

use findings_text::Span;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Ordered as a report lists them: `Critical` is the least, and sorts first.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    strum::IntoStaticStr,
)]
#[strum(const_into_str)]
pub enum Severity {
    Critical,
    High,
    Medium,
    Low,
    Informational,
    Gas,
}

impl Severity {
    pub const ALL: [Self; 6] =
        [Self::Critical, Self::High, Self::Medium, Self::Low, Self::Informational, Self::Gas];

    /// Reads one severity word as any platform spells it, in any letter case.
    pub fn parse(word: &str) -> Option<Self> {
        Some(match word.trim().to_ascii_lowercase().as_str() {
            "critical" | "crit" => Self::Critical,
            "high" => Self::High,
            "medium" | "med" => Self::Medium,
            "low" => Self::Low,
            "informational" | "info" | "qa" | "nc" | "non-critical" | "insight" => {
                Self::Informational
            }
            "gas" => Self::Gas,
            _ => return None,
        })
    }

    /// What it means where no platform defines it.
    pub const fn meaning(self) -> &'static str {
        match self {
            Self::Critical => {
                "Funds are lost or the whole system is taken over, directly and with next to no preconditions."
            }
            Self::High => "The harm is significant, and takes moderate effort or conditions.",
            Self::Medium => {
                "The harm is real, but takes particular conditions, a privileged role or a second flaw."
            }
            Self::Low => {
                "The harm is minor or mostly theoretical. It is reported as defence in depth."
            }
            Self::Informational => {
                "The code departs from good practice, and nothing can be exploited directly."
            }
            Self::Gas => "The same result can be had for less gas, and nothing is at risk.",
        }
    }

    /// A sort key that puts Critical first, and findings with no severity last.
    pub const fn rank(severity: Option<Self>) -> (bool, Option<Self>) {
        (severity.is_none(), severity)
    }

    /// The name of `severity`, or a word for having none.
    pub fn name_of(severity: Option<Self>) -> &'static str {
        severity.map_or("Unrated", Self::name)
    }

    pub const fn name(self) -> &'static str {
        self.into_str()
    }
}

/// A severity as the author wrote it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    pub written: String,
    /// The word alone, so that replacing it changes the severity. In a report it may lie above
    /// the finding, in the heading of its group.
    pub span: Span,
    /// `None` when the word is no severity on any platform.
    pub severity: Option<Severity>,
}
