//! A finding's proof of concept: how to run it, what the run showed, and whether that still holds.
//!
//! Nothing here starts a program. Only a test that is reported by name as passed is a pass, and
//! only a test that ran is a failure.

mod edits;
mod find;
pub mod fix;
mod inputs;
mod last_run;
mod launch;
mod layout;
mod needs;
mod output;
mod pasted;
mod plan;
mod project;
mod proof;
mod proved;
mod scaffold;
mod stored;
#[cfg(any(test, feature = "testing"))]
pub mod testing;

use findings_code::Declaration;
use findings_workspace::SourceFile;
use serde::{Deserialize, Serialize};

pub use self::edits::{create, mark_verified, poc_sections, record_control};
pub use self::find::{Poc, pocs, runnable};
pub use self::inputs::{Inputs, short_digest};
pub use self::last_run::{LastRun, cited_files, last_run, last_run_for, last_run_of};
pub use self::layout::{Content, Layout, outdated_dependencies};
pub use self::needs::Needs;
pub use self::output::{Test, TestStatus, Verdict};
pub use self::pasted::{Assembled, NEW_FILE, Pasted, Unplaced, candidates, extension, pasted};
pub use self::plan::Plan;
pub use self::project::{Build, Framework, Project};
pub use self::proof::{Proof, Strength, identifiers, is_assertion, is_printing, is_test};
pub use self::proved::{Proved, base_of_fix, proof_of_fix, results_of};
pub use self::scaffold::{can_scaffold, free_name, free_name_in, scaffold};
pub use self::stored::{Run, Version};
pub use launch::Shell;

/// Ordered from the worst news to the best.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
)]
#[strum(const_into_str, serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum PocOutcome {
    ExecutedFail,
    /// It could not be tried, which says nothing about the exploit.
    NotRunnable,
    NotInspected,
    /// The auditor's own word. No run yields it.
    StaticallyVerifiedNotExecuted,
    ExecutedPass,
}

impl PocOutcome {
    pub const fn name(self) -> &'static str {
        self.into_str()
    }

    /// Whether the exploit was tried, however that went.
    pub const fn has_run(self) -> bool {
        matches!(self, Self::ExecutedPass | Self::ExecutedFail)
    }

    /// The outcome as it reads after "the PoC".
    pub const fn words(self) -> &'static str {
        match self {
            Self::ExecutedFail => "failed",
            Self::NotRunnable => "could not be run",
            Self::NotInspected => "not run",
            Self::StaticallyVerifiedNotExecuted => "verified by reading, not run",
            Self::ExecutedPass => "passed",
        }
    }
}

/// Where the `}` of `contract` is. One that is never closed may end in any character.
fn closing_brace(file: &SourceFile, contract: &Declaration) -> usize {
    file.text.floor_char_boundary(contract.span.end - 1)
}
