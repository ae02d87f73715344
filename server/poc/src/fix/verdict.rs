//! What the tests of a PoC say of a change to the code. Every test counts.

use findings_text::{listed, plural};
use serde::Serialize;

use crate::{PocOutcome, Test, TestStatus, Verdict};

/// The most tests whose reasons are given in one sentence.
const MOST_EXPLAINED: usize = 3;

/// Ordered from the worst news to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FixVerdict {
    DoesNotStopTheExploit,
    /// The exploit fails with it, and so does a control or one of the project's tests.
    BreaksTests,
    DoesNotApply,
    DoesNotCompile,
    /// The PoC does not pass without it, or with it not every test gets to the exploit and fails.
    Unproven,
    StopsTheExploit,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Judgement {
    #[serde(rename = "fix")]
    pub verdict: FixVerdict,
    #[serde(rename = "fix_reason")]
    pub reason: Option<String>,
    /// The tests that are no controls and pass with the change, if others fail.
    pub still_passing: Vec<String>,
}

impl FixVerdict {
    pub const fn words(self) -> &'static str {
        match self {
            Self::StopsTheExploit => "the fix stops the exploit",
            Self::DoesNotStopTheExploit => "the fix does not stop the exploit",
            Self::BreaksTests => "the fix breaks more than the exploit",
            Self::DoesNotApply => "the fix does not apply",
            Self::DoesNotCompile => "the fix does not compile",
            Self::Unproven => "nothing is proven of the fix",
        }
    }

    pub(crate) fn because(self, reason: impl Into<Option<String>>) -> Judgement {
        Judgement { verdict: self, reason: reason.into(), still_passing: Vec::new() }
    }
}

impl Judgement {
    pub fn does_not_apply(why: String) -> Self {
        FixVerdict::DoesNotApply.because(why)
    }

    /// Of a PoC with those `controls`, which ran as `before` without the change and as `after` with it.
    pub fn of(before: &Verdict, after: &Verdict, controls: &[String]) -> Self {
        if before.outcome != PocOutcome::ExecutedPass {
            return FixVerdict::Unproven.because("the PoC must pass without it".to_owned());
        }
        let judged = Self::of_run(after, controls);
        let (ran, all) = (after.tests.len(), before.tests.len());
        match judged.verdict {
            FixVerdict::StopsTheExploit if ran < all => {
                FixVerdict::Unproven.because(format!("only {ran} of its {all} tests ran with it"))
            }
            _ => judged,
        }
    }

    /// The same, where the PoC is known to have passed without the change.
    pub(crate) fn of_run(after: &Verdict, controls: &[String]) -> Self {
        let is_control = |test: &Test| controls.iter().any(|name| test.is_named(name));
        let having = |status: TestStatus, is_a_control: bool| {
            let all = after.tests.iter();
            Vec::from_iter(all.filter(|it| it.status == status && is_control(it) == is_a_control))
        };
        let (passed, failed) =
            (having(TestStatus::Passed, false), having(TestStatus::Failed, false));
        let broken_controls = having(TestStatus::Failed, true);
        let mut untried = after.tests.iter().filter_map(Test::why_untried);

        if after.is_compile_error() {
            FixVerdict::DoesNotCompile.because(after.reason.clone())
        } else if !passed.is_empty() && !failed.is_empty() {
            let still_passing = Vec::from_iter(passed.iter().map(|test| test.name.clone()));
            let verb = if passed.len() == 1 { "passes" } else { "pass" };
            let reason =
                format!("{} still {verb}, while {}", listed(&still_passing), failures(&failed));
            // Until the controls are recorded, those that pass may be none of the exploit.
            let verdict = if controls.is_empty() {
                FixVerdict::Unproven
            } else {
                FixVerdict::DoesNotStopTheExploit
            };
            Self { still_passing, ..verdict.because(reason) }
        } else if let Some(why) = untried.next() {
            FixVerdict::Unproven.because(why)
        } else if !after.outcome.has_run() {
            FixVerdict::Unproven.because(after.reason.clone())
        } else if !after.tests.is_empty() && after.tests.iter().all(is_control) {
            FixVerdict::Unproven.because("each of its tests is under `poc_controls`".to_owned())
        } else if !passed.is_empty() || after.outcome == PocOutcome::ExecutedPass {
            let broken = (!broken_controls.is_empty())
                .then(|| format!("only {}", failures(&broken_controls)));
            FixVerdict::DoesNotStopTheExploit.because(broken)
        } else if !broken_controls.is_empty() {
            FixVerdict::BreaksTests.because(format!("the control {}", failures(&broken_controls)))
        } else {
            let explained = (!failed.is_empty()).then(|| explained(&failed, ""));
            FixVerdict::StopsTheExploit.because(explained.or(after.reason.clone()))
        }
    }

    /// The same, now that the change is known to break those tests of the project.
    pub fn with_broken(self, tests: Option<&[Test]>) -> Self {
        let tests = tests.unwrap_or_default();
        if tests.is_empty() || self.verdict != FixVerdict::StopsTheExploit {
            return self;
        }
        let (count, all) = (plural(tests.len(), "test"), Vec::from_iter(tests));
        FixVerdict::BreaksTests
            .because(format!("it breaks {count} of the project: {}", explained(&all, "")))
    }

    /// Whether a test spoke against the change, as opposed to the change not having been tried.
    pub fn is_against(&self) -> bool {
        self.verdict <= FixVerdict::BreaksTests || !self.still_passing.is_empty()
    }

    /// "the fix stops the exploit: test_drain(): not the owner"
    pub fn sentence(&self) -> String {
        let reason = self.reason.as_ref().map(|reason| format!(": {reason}"));
        format!("{}{}", self.verdict.words(), reason.unwrap_or_default())
    }
}

/// The project's tests that pass `before` and no longer do `after`, but for those of the PoC, which
/// are `exploits`; else why the two runs cannot be compared.
pub fn broken_tests(
    before: &Verdict,
    after: &Verdict,
    exploits: &[Test],
) -> Result<Vec<Test>, String> {
    let has_passed = |test: &&Test| test.status == TestStatus::Passed;
    let is_own = |test: &&Test| exploits.iter().all(|exploit| !test.is_named(&exploit.name));
    let mut lost = Vec::from_iter(before.tests.iter().filter(has_passed).filter(is_own));
    if lost.is_empty() {
        let why = before.reason.as_ref().map(|reason| format!(": {reason}"));
        return Err(format!("none of them passes without the fix{}", why.unwrap_or_default()));
    }
    if after.tests.is_empty() && !after.is_compile_error() {
        return Err(after.reason.clone().unwrap_or_default());
    }
    // Two suites may each have a test of one name.
    for test in after.tests.iter().filter(has_passed) {
        lost.iter().position(|it| it.name == test.name).map(|at| lost.remove(at));
    }
    let new_faults =
        || after.tests.iter().filter(|it| !has_passed(it) && !before.tests.contains(it));
    if let Some(test) = new_faults().find(|it| it.is_fault_of_its_surroundings()) {
        return Err(test.why_untried().unwrap_or_default());
    }
    let as_it_went = |test: &Test| {
        let own = new_faults().find(|it| it.name == test.name).cloned();
        // One that is not reported at all went down with its setup, or with the build.
        let setup = new_faults().find_map(Test::why_untried).or(after.reason.clone());
        own.unwrap_or_else(|| Test::new(&test.name, TestStatus::Broken, setup.as_deref()))
    };
    Ok(lost.into_iter().map(as_it_went).collect())
}

fn failures(tests: &[&Test]) -> String {
    explained(tests, " fails")
}

fn explained(tests: &[&Test], what: &str) -> String {
    let mut each = Vec::from_iter(tests.iter().take(MOST_EXPLAINED).map(|test| test.explain(what)));
    each.extend(
        (tests.len() > MOST_EXPLAINED)
            .then(|| format!("and {} more", tests.len() - MOST_EXPLAINED)),
    );
    each.join("; ")
}

#[cfg(test)]
mod tests {
    use super::FixVerdict::*;
    use super::*;

    /// `a+` passed, `a-` failed, and `a?` did not get past its setup.
    fn run(tests: &str) -> Verdict {
        let test = |word: &str| {
            let (name, mark) = word.split_at(word.len() - 1);
            let status = match mark {
                "+" => TestStatus::Passed,
                "-" => TestStatus::Failed,
                _ => TestStatus::Broken,
            };
            Test::new(&format!("{name}()"), status, (mark != "+").then_some("denied"))
        };
        Verdict::of_tests(tests.split(' ').map(test).collect())
    }

    #[test]
    fn the_exploit_is_stopped_only_if_each_of_its_tests_fails_and_each_control_passes() {
        for (before, after, control, verdict, said) in [
            ("a+ b+", "a- b-", "", StopsTheExploit, "a(): denied; b(): denied"),
            ("a+ b+", "a- b+", "", Unproven, "b() still passes, while a() fails: denied"),
            ("a+ b+", "a- b+", "b", StopsTheExploit, "a(): denied"),
            ("a+ b+", "a+ b-", "b", DoesNotStopTheExploit, "only b() fails"),
            ("a+ b+", "a- b-", "b", BreaksTests, "the control b() fails"),
            ("a+ b+ c+", "a- b+ c+", "c", DoesNotStopTheExploit, "b() still passes"),
            ("a+ b+", "a- b?", "", Unproven, "b() did not get to the exploit"),
            ("a+ b+", "a-", "", Unproven, "only 1 of its 2"),
            ("a+", "a-", "a", Unproven, "poc_controls"),
            ("a-", "a-", "", Unproven, "must pass without it"),
            ("a+", "a+", "", DoesNotStopTheExploit, ""),
        ] {
            let controls = Vec::from_iter(control.split_terminator(' ').map(str::to_owned));
            let judged = Judgement::of(&run(before), &run(after), &controls);
            assert!(
                judged.verdict == verdict && judged.sentence().contains(said),
                "{after}: {judged:?}"
            );
        }
    }

    #[test]
    fn a_test_is_broken_by_the_fix_only_if_it_passed_before_and_is_no_exploit() {
        let broken = |before, after| {
            let found = broken_tests(&run(before), &run(after), &run("x+").tests);
            found.map(|all| Vec::from_iter(all.into_iter().map(|test| test.name)).join(" "))
        };
        assert_eq!(broken("a+ b+ c- x+", "a+ b- c- x-").unwrap(), "b()");
        assert_eq!(broken("a+ a+ b+", "a+ setUp?").unwrap(), "a() b()");
        assert!(broken("c- x+", "c- x-").is_err());
    }
}
