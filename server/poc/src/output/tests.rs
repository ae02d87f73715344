//! Each text has the shape that the real tool gave.

use super::*;
use crate::PocOutcome::{ExecutedFail, ExecutedPass, NotRunnable};

#[track_caller]
fn check(framework: Framework, succeeded: bool, stdout: &str, outcome: PocOutcome, reason: &str) {
    let plan = Plan { file: "test/A.sol".to_owned(), ..Plan::bare(framework, "/audit".into()) };
    let verdict = Verdict::read(&plan, succeeded, stdout, "");
    assert_eq!(verdict.outcome, outcome, "{verdict:?}");
    assert!(verdict.reason.as_deref().unwrap_or_default().contains(reason), "{verdict:?}");
}

fn forge(file: &str, name: &str, status: &str, reason: &str) -> String {
    format!(
        r#"{{"{file}:A":{{"test_results":{{"{name}":{{"status":"{status}","reason":"{reason}"}}}}}}}}"#
    )
}

#[test]
fn forge_is_judged_by_its_tests_and_not_by_its_exit_code() {
    for (name, status, reason, outcome, said) in [
        ("test_a()", "Success", "", ExecutedPass, ""),
        ("test_a()", "Failure", "1 != 2", ExecutedFail, "test_a(): 1 != 2"),
        (
            "test_a()",
            "Failure",
            "EVM error; database error: missing trie node",
            NotRunnable,
            "trie",
        ),
        ("test_a()", "Failure", "TimeoutError(5)", ExecutedFail, "TimeoutError"),
        ("test_a()", "Skipped", "", NotRunnable, "test_a() was skipped"),
        (
            "setUp()",
            "Failure",
            "no funds",
            NotRunnable,
            "setUp() did not get to the exploit: no funds",
        ),
        ("test_a()", "Failure", "vm.envString: not found", NotRunnable, "vm.envString"),
        ("testFail_a()", "Failure", "`testFail*` has been removed.", NotRunnable, "testFail"),
        ("invariant_a()", "Failure", "failed to set up invariant testing", NotRunnable, "set up"),
        ("test_a(uint8)", "Failure", "`vm.assume` rejected too many inputs", NotRunnable, "assume"),
    ] {
        check(Framework::Foundry, true, &forge("test/A.sol", name, status, reason), outcome, said);
    }
    check(
        Framework::Foundry,
        true,
        "No tests found in project!",
        NotRunnable,
        "no test in test/A.sol",
    );
}

#[test]
fn a_pass_in_a_namesake_does_not_count() {
    check(
        Framework::Foundry,
        true,
        &forge("src/A.sol", "test_a()", "Success", ""),
        NotRunnable,
        "no test",
    );
}

#[test]
fn a_compile_error_is_named_with_its_place() {
    let text = "Compiler run failed:\nError (7576): Undeclared identifier.\n --> test/A.sol:4:1:\n";
    check(
        Framework::Foundry,
        false,
        text,
        NotRunnable,
        "it does not compile: test/A.sol:4:1: Error (7576): Undeclared",
    );
}

#[test]
fn mocha_is_judged_by_its_last_totals() {
    let hardhat = |succeeded, text: &str, outcome, reason| {
        check(Framework::Hardhat, succeeded, text, outcome, reason)
    };
    hardhat(true, "  A\n    ✔ drains (51ms)\n\n  1 passing (53ms)\n", ExecutedPass, "");
    hardhat(true, "  7 passing (1ms)\n\n  0 passing (1ms)\n", NotRunnable, "no test");
    hardhat(
        true,
        "    ✔ a\n    - drains\n\n  1 passing (1ms)\n  1 pending\n",
        NotRunnable,
        "drains was skipped",
    );
    let failed = "  0 passing (1ms)\n  1 failing\n\n  1) A\n       drains:\n\n      AssertionError: 1 == 2\n";
    hardhat(false, failed, ExecutedFail, "drains: AssertionError: 1 == 2");
    hardhat(
        false,
        &failed.replace("AssertionError", "ReferenceError"),
        NotRunnable,
        "ReferenceError",
    );
    let hook = "  0 passing (1ms)\n  1 failing\n\n  1) A\n   \"before each\" hook for \"x\":\n   Error: no node\n";
    hardhat(false, hook, NotRunnable, "no node");
    hardhat(
        false,
        "1 failing (1 solidity)\n\n  1) A#test_a()\n    Error: denied\n",
        ExecutedFail,
        "test_a(): denied",
    );
    hardhat(false, "    ✔ a\n\n  1 passing (1ms)\n", NotRunnable, "stopped with an error");
}

#[test]
fn pytest_is_judged_by_its_summary() {
    for (line, outcome, reason) in [
        ("PASSED t.py::test_a", ExecutedPass, ""),
        ("FAILED t.py::test_a - assert 1 == 2", ExecutedFail, "test_a: assert 1 == 2"),
        ("ERROR t.py::test_a - RuntimeError: no node", NotRunnable, "no node"),
        (
            "FAILED t.py::test_a - AttributeError: Vault - ParserError: x",
            NotRunnable,
            "ParserError",
        ),
        ("SKIPPED [1] t.py:7: later", NotRunnable, "t.py:7 was skipped: later"),
    ] {
        let text = format!("FAILED t.py::printed\n=== short test summary info ===\n{line}\n");
        check(Framework::Ape, true, &text, outcome, reason);
    }
}

#[test]
fn a_fault_of_the_surroundings_is_no_failure_unless_a_contract_says_it() {
    for (error, outcome) in [
        ("Error: Timeout of 1000ms exceeded. For async tests and hooks, ensure", NotRunnable),
        ("Error: Cannot find module '../build/Pool.json'", NotRunnable),
        ("Error: ENOENT: no such file or directory", NotRunnable),
        ("TypeError [ERR_INVALID_ARG_TYPE]: no string", NotRunnable),
        ("Error: VM Exception: reverted with custom error 'TimeoutError()'", ExecutedFail),
    ] {
        let text =
            format!("  0 passing (1ms)\n  1 failing\n\n  1) A\n       drains:\n     {error}\n");
        check(Framework::Hardhat, false, &text, outcome, "drains");
    }
}

#[test]
fn hardhat_3_gives_mochas_failures_between_two_totals() {
    let text = "Running Mocha tests\n\n\n  A\nstolen: 1\n    ✔ pays\n    1) drains\n\n\n  1 passing (6ms)\n  1 failing\n\n  \
        1) A\n       drains:\n     Error: denied\n\n\n1 passing (1 mocha)\n1 failing (1 mocha)\n";
    let plan = Plan::bare(Framework::Hardhat, "/audit".into());
    let Verdict { tests, logs, .. } = Verdict::read(&plan, false, text, "");
    assert_eq!(
        Vec::from_iter(tests.iter().map(Test::to_string)),
        ["passed  pays", "failed  drains: denied"]
    );
    assert_eq!(logs, ["stolen: 1"]);
    check(Framework::Hardhat, false, &text.replace("Error", "TypeError"), NotRunnable, "TypeError");
}

#[test]
fn node_test_runs_every_test_so_the_named_one_is_picked() {
    let text = "Running node:test tests\n\nstolen: 1\n  A\n    ✔ pays\n    1) drains\n\n  Each\n    2) one\n\n  Once\n    3) two\n\n  3) Once\n\n\n\
        1 passing (1 nodejs)\n2 failing (2 nodejs)\n\n  1) A\n       drains:\n\n   Error: denied\n       at TestContext.<anonymous> (a.js:2:20)\n\n  \
        2) Each\n       one:\n\n   Error: no deploy\n       at async TestContext.<anonymous> (a.js:1:20)\n\n  3) Once:\n\n   Error: no node\n";
    let source = "beforeEach(() => { deploy(); });\nit('drains', () => { split(a); });";
    let read = |test: Option<&str>| {
        let (file, text_of_file, tests) = (
            "a.js".to_owned(),
            findings_text::Text::new(source),
            test.map(|it| vec![it.to_owned()]),
        );
        let plan = Plan {
            file,
            text: text_of_file,
            tests,
            ..Plan::bare(Framework::Hardhat, "/audit".into())
        };
        Verdict::read(&plan, false, text, "")
    };
    let outcomes =
        ["pays", "A pays", "drains", "one", "two", "no such test"].map(|it| read(Some(it)).outcome);
    assert_eq!(
        outcomes,
        [ExecutedPass, ExecutedPass, ExecutedFail, NotRunnable, NotRunnable, NotRunnable]
    );
    assert_eq!(read(None).tests.last().unwrap().to_string(), "broken  Once: no node");
    assert_eq!(read(None).logs, ["stolen: 1"]);
}
