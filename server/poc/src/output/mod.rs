//! Reads what a framework printed. An exit code proves nothing: all three exit with 0 when no test
//! ran, and with 1 when the code does not compile.

mod forge;
mod mocha;
mod pytest;
#[cfg(test)]
mod tests;

use std::fmt;

use findings_text::{WordList, one_line, shortened, word_list};
use serde::{Deserialize, Serialize};

use crate::{Framework, Plan, PocOutcome};

const NO_COMPILE: &str = "it does not compile";
/// The most characters of a reason, or of a line that a test printed.
const LONGEST: usize = 400;

/// What one run showed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub outcome: PocOutcome,
    /// On one line.
    pub reason: Option<String>,
    #[serde(default)]
    pub tests: Vec<Test>,
    /// What the tests printed, line by line.
    #[serde(default)]
    pub logs: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Test {
    pub name: String,
    pub status: TestStatus,
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TestStatus {
    Passed,
    Failed,
    Skipped,
    /// Its setup or its surroundings failed, so the exploit was not tried.
    Broken,
}

/// `failed  test_drain(): 1 != 2`
impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let status = match self.status {
            TestStatus::Passed => "passed",
            TestStatus::Failed => "failed",
            TestStatus::Skipped => "skipped",
            TestStatus::Broken => "broken",
        };
        write!(f, "{status:7} {}", self.explain(""))
    }
}

impl Test {
    /// Whether the author, or another run, may call it `name`: without its parameters or its suite.
    pub(crate) fn is_named(&self, name: &str) -> bool {
        let own = self.name.rsplit("::").next().unwrap_or_default();
        let rest = own.strip_prefix(name.rsplit("::").next().unwrap_or_default());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['(', '[']))
    }

    /// `None` if it got to the exploit.
    pub(crate) fn why_untried(&self) -> Option<String> {
        match self.status {
            TestStatus::Broken => Some(self.explain(" did not get to the exploit")),
            TestStatus::Skipped => Some(self.explain(" was skipped")),
            TestStatus::Passed | TestStatus::Failed => None,
        }
    }

    /// Whether it died of the network, the disk or the clock, whatever the code does.
    pub(crate) fn is_fault_of_its_surroundings(&self) -> bool {
        self.reason.as_deref().is_some_and(is_fault_of_surroundings)
    }

    pub(crate) fn new(name: &str, status: TestStatus, reason: Option<&str>) -> Self {
        let is_broken =
            status == TestStatus::Failed && reason.is_some_and(is_fault_of_surroundings);
        Self {
            name: brief(name),
            status: if is_broken { TestStatus::Broken } else { status },
            reason: reason.map(brief).filter(|reason| !reason.is_empty()),
        }
    }

    pub(crate) fn explain(&self, what: &str) -> String {
        match &self.reason {
            Some(reason) => format!("{}{what}: {reason}", self.name),
            None => format!("{}{what}", self.name),
        }
    }
}

impl Verdict {
    /// Reads the output of `plan`, which has no escape codes left in it.
    pub fn read(plan: &Plan, succeeded: bool, stdout: &str, stderr: &str) -> Self {
        const MOST_LOGS: usize = 200;
        let (mut tests, logs) = match plan.framework {
            Framework::Foundry => forge::read(plan, stdout),
            Framework::Hardhat => (mocha::tests(plan, stdout), mocha::logs(stdout)),
            Framework::Ape => (pytest::tests(stdout), pytest::logs(stdout)),
        };
        let left_out = logs.len().checked_sub(MOST_LOGS).filter(|count| *count > 0);
        let logs = logs.iter().take(MOST_LOGS).map(|line| shortened(line, LONGEST));
        let logs = logs.chain(left_out.map(|count| format!("… and {count} more lines"))).collect();
        // A failure explains the exit code, even that of a test which does not count.
        let succeeded = succeeded || tests.iter().any(|test| test.status != TestStatus::Passed);
        if let Some(own) = plan.tests.as_ref().filter(|_| mocha::ignores_the_filter(stdout)) {
            // A title may also be given with those of its suites.
            let is_own = |test: &Test, name: &String| {
                test.is_named(name) || name.ends_with(&format!(" {}", test.name))
            };
            tests.retain(|test| own.iter().any(|name| is_own(test, name)));
        }
        let verdict = Self { logs, ..Self::of_tests(tests) };
        let reason = match &verdict.reason {
            Some(_) => return verdict,
            None if !succeeded || (verdict.tests.is_empty() && stderr.starts_with("Error")) => {
                complaint(plan.framework, stdout, stderr)
            }
            None if !verdict.tests.is_empty() => return verdict,
            None if plan.file.is_empty() => "the project has no tests".to_owned(),
            None => format!(
                "no test in {} matched; check the names of its tests, and `poc_test`",
                plan.file
            ),
        };
        Self { outcome: PocOutcome::NotRunnable, reason: Some(reason), ..verdict }
    }

    pub(crate) fn of_tests(tests: Vec<Test>) -> Self {
        let first = |status| tests.iter().find(|test| test.status == status);
        let untried = first(TestStatus::Broken).or(first(TestStatus::Skipped));
        let (outcome, reason) = match (first(TestStatus::Failed), untried) {
            (Some(test), _) => (PocOutcome::ExecutedFail, Some(test.explain(""))),
            (None, Some(test)) => (PocOutcome::NotRunnable, test.why_untried()),
            (None, None) => (PocOutcome::ExecutedPass, None),
        };
        Self { outcome, reason, tests, logs: Vec::new() }
    }

    pub const fn only(outcome: PocOutcome, reason: Option<String>) -> Self {
        Self { outcome, reason, tests: Vec::new(), logs: Vec::new() }
    }

    /// Puts `new` wherever a reason says `old`.
    pub fn reword(&mut self, old: &str, new: &str) {
        let reasons = self.tests.iter_mut().map(|test| &mut test.reason).chain([&mut self.reason]);
        reasons.flatten().for_each(|reason| *reason = reason.replace(old, new));
    }

    pub fn is_compile_error(&self) -> bool {
        self.reason.as_ref().is_some_and(|reason| reason.starts_with(NO_COMPILE))
    }

    pub fn not_runnable(reason: impl Into<String>) -> Self {
        Self::only(PocOutcome::NotRunnable, Some(reason.into()))
    }
}

/// Whether a test in JavaScript or Python died of what a compiler would have refused. Ape also
/// reports a contract that does not compile as an `AttributeError`.
fn is_script_error(reason: &str) -> bool {
    static ERROR_KINDS: WordList = word_list!("error-kinds");
    // Node puts a code after the kind: `TypeError [ERR_INVALID_ARG_TYPE]: …`.
    let kind = reason.split_once(':').and_then(|(label, _)| label.split(" [").next());
    kind.is_some_and(|kind| ERROR_KINDS.iter().any(|known| kind.ends_with(known)))
}

/// A contract may revert with any words, so those of a revert are never taken for such a fault.
fn is_fault_of_surroundings(reason: &str) -> bool {
    static FAULTS: WordList = word_list!("faults-of-surroundings");
    let before_revert = reason.split("reverted").next().unwrap_or_default();
    let is_custom_error =
        reason.split_once('(').is_some_and(|(name, _)| !name.contains([' ', ':']));
    !is_custom_error && FAULTS.iter().any(|fault| before_revert.contains(fault))
}

/// The first error that the tool printed, with its place if it is the compiler's.
fn complaint(framework: Framework, stdout: &str, stderr: &str) -> String {
    let lines: Vec<&str> = stdout
        .lines()
        .chain(stderr.lines())
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let is_error = |line: &str| {
        let label = line.split_once(':').map_or("", |(label, _)| label);
        label.len() < 40
            && (label.contains("Error") || label.starts_with("ERROR"))
            && !line.ends_with(':')
    };
    // Hardhat's own complaint may come before the compiler's.
    let is_compilers = |pair: &[&str]| is_error(pair[0]) && pair[1].starts_with("--> ");
    let at = lines
        .windows(2)
        .position(is_compilers)
        .or_else(|| lines.iter().position(|line| is_error(line)));
    let Some(at) = at else {
        let last = lines.last().map(|line| format!(": {}", brief(line))).unwrap_or_default();
        return format!("{framework} stopped with an error{last}");
    };
    match lines.get(at + 1).and_then(|line| line.strip_prefix("--> ")) {
        Some(place) => brief(&format!("{NO_COMPILE}: {} {}", place, lines[at])),
        None => brief(lines[at]),
    }
}

/// A reason is the audited code's own text, of any length.
fn brief(text: &str) -> String {
    shortened(&one_line(text), LONGEST)
}
