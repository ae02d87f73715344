//! The one line of JSON that `forge test --json` prints.

use std::collections::BTreeMap;

use findings_text::{WordList, word_list};
use serde::Deserialize;

use super::{Test, TestStatus};
use crate::Plan;

static NEVER_TRIED: WordList = word_list!("never-tried");

#[derive(Deserialize)]
struct Suite {
    test_results: BTreeMap<String, Reported>,
}

#[derive(Deserialize)]
struct Reported {
    status: String,
    reason: Option<String>,
    #[serde(default)]
    decoded_logs: Vec<String>,
}

/// The PoC's tests, and what they printed. Among all of a project's, each is named with its contract.
pub(super) fn read(plan: &Plan, stdout: &str) -> (Vec<Test>, Vec<String>) {
    let read = |line| serde_json::from_str::<BTreeMap<String, Suite>>(line).ok();
    let suites = stdout.lines().rev().find_map(read).unwrap_or_default();
    let ours = suites
        .iter()
        .filter(|(key, _)| key.rsplit_once(':').is_some_and(|(path, _)| plan.is_file(path)));
    let (mut tests, mut logs) = (Vec::new(), Vec::new());
    for (key, suite) in ours {
        let contract = key.rsplit(':').next().filter(|_| plan.file.is_empty());
        for (name, test) in &suite.test_results {
            let shown = contract.map_or(name.clone(), |contract| format!("{contract}::{name}"));
            tests.push(Test::new(&shown, status(name, test), test.reason.as_deref()));
            logs.extend(test.decoded_logs.iter().flat_map(|log| log.lines()).map(str::to_owned));
        }
    }
    (tests, logs)
}

fn status(name: &str, test: &Reported) -> TestStatus {
    match test.status.as_str() {
        "Success" => TestStatus::Passed,
        "Skipped" => TestStatus::Skipped,
        "Failure" if !is_broken(name, test.reason.as_deref().unwrap_or_default()) => {
            TestStatus::Failed
        }
        _ => TestStatus::Broken,
    }
}

/// Whether a Solidity test failed in its setup, or in a cheatcode: a fork that cannot be reached, a
/// variable that is not set.
pub(super) fn is_broken(name: &str, reason: &str) -> bool {
    let in_cheatcode = reason
        .strip_prefix("vm.")
        .is_some_and(|rest| !rest.starts_with("assert") && !rest.starts_with("expect"));
    in_cheatcode
        || NEVER_TRIED.iter().any(|words| reason.contains(words))
        || matches!(name, "setUp()" | "constructor()")
}
