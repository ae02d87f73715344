//! A stored run, for the tests of whatever reads one.

use findings_workspace::testing::TODAY;

use crate::{Poc, PocOutcome, Run, Version};

/// Fixture text in which the PoC file `name` last ran with `outcome`. It never turns stale.
pub fn stored_run(name: &str, outcome: PocOutcome, reason: &str) -> String {
    let poc = Poc { name: name.to_owned(), ..Poc::default() };
    let reason = Some(reason).filter(|reason| !reason.is_empty());
    let run =
        serde_json::json!({ "outcome": outcome, "reason": reason, "date": TODAY.to_string() });
    format!("--- {}\n{run}\n", Run::file_name("mine", &poc, &Version::WorkingCopy))
}
