//! What it takes for a run to say that a fix stops the exploit, and what the report then states.

use serde_json::{Value, json};

use super::{FAILS, NAME, PASSES, audit, install, last};
use crate::support::{Audit, VAULT, git};

const BOTH_PASS: &str = "printf '  ✔ drains\\n  ✔ pays\\n\\n  2 passing (2ms)\\n'";
const ONE_FAILS: &str = "printf '  ✔ pays\\n\\n  1 passing\\n  1 failing\\n\\n  1) drains:\\n  Error: <b onclick=a>*no*\\n'; exit 1";

/// An audit that recommends a `guard`. Its PoC does the one thing `before` the code has that, and the other `after`.
fn with_a_diff(before: &str, after: &str) -> Audit {
    let audit = audit(&script(before, after));
    audit.write(NAME, audit.read(NAME) + "\n```diff\n+ guard();\n  require(sent);\n```\n");
    audit
}

fn script(before: &str, after: &str) -> String {
    format!("if grep -q guard src/Vault.sol; then {after}; fi; {before}")
}

fn proof(audit: &Audit) -> Value {
    serde_json::from_str::<Value>(
        &audit.run(&["poc", "--with-fix", NAME, "--format", "json"]).stdout,
    )
    .unwrap()[0]
        .take()
}

/// An audit pinned at its one commit, whose PoC passes until the code says `guard`.
fn pinned() -> Audit {
    let audit = with_a_diff(PASSES, FAILS);
    audit.write("src/Math.sol", "library Math {}");
    git(&audit, &["init", "--quiet"]);
    let commit = commit_code(&audit);
    audit.with("findings.toml", format!("commit = \"{commit}\"\n"))
}

fn commit_code(audit: &Audit) -> String {
    git(audit, &["add", "src", "hardhat.config.js"]);
    git(audit, &["commit", "--quiet", "--message", "Change the code"]);
    git(audit, &["rev-parse", "HEAD"])
}

fn check_out_the_fix(audit: &Audit) -> String {
    audit.write("src/Vault.sol", VAULT.replace("require(sent);", "guard(); require(sent);"));
    commit_code(audit)
}

/// What the report says of the runs of the PoC.
fn reported(audit: &Audit) -> String {
    let report = audit.run(&["report"]).stdout;
    report.lines().filter(|line| line.contains("PoC result")).collect()
}

#[test]
fn a_proof_of_the_audited_code_outlives_checking_out_the_fix() {
    let audit = pinned();
    audit.write("src/Vault.sol", format!("{VAULT}// @audit A note changes nothing.\n"));
    assert_eq!(audit.run(&["poc", "--with-fix", NAME]).code, 0);
    let proof = reported(&audit);
    assert!(proof.contains("on the audited code") && proof.contains("recommended"), "{proof}");

    let fix = check_out_the_fix(&audit);
    assert_eq!((reported(&audit), &last(&audit)["stale"]), (proof, &json!(true)));
    audit.write("findings.toml", audit.read("findings.toml") + &format!("fix-commit = \"{fix}\""));
    assert_eq!(audit.run(&["poc", NAME]).code, 1);
    let both = reported(&audit);
    assert!(both.contains("on the audited code") && both.contains(&fix[..7]), "{both}");

    audit.write("test/theft.js", "it('does something else')");
    assert_eq!(reported(&audit), "");
}

#[test]
fn a_run_on_changed_code_is_no_run_on_the_audited_commit() {
    let audit = pinned().with("src/Math.sol", "library Math { uint constant WEAKER = 1; }");
    assert_eq!(audit.run(&["poc", "--with-fix", NAME]).code, 0);
    assert_eq!(reported(&audit), "");
    assert!(
        audit.run(&["report"]).stderr.contains("no result for the audited code on this machine")
    );
    check_out_the_fix(&audit);
    assert_eq!(reported(&audit), "");
}

#[test]
fn a_poc_that_passes_only_once_proves_nothing() {
    let audit = with_a_diff(PASSES, FAILS);
    install(&audit, &format!("mkdir $AUDIT/once || {{ {FAILS}; }}; {PASSES}"));
    let proof = proof(&audit);
    assert_eq!([&proof["fix"], &proof["with_fix"]], ["unproven", "not_runnable"]);
    assert!(!reported(&audit).contains("recommended"));
}

#[test]
fn a_test_that_still_passes_is_named_until_it_is_recorded_as_a_control() {
    let audit = with_a_diff(BOTH_PASS, ONE_FAILS);
    let said = audit.run(&["poc", "--with-fix", NAME]);
    assert!(said.code == 1 && said.stdout.contains("poc_controls pays"), "{said:#?}");
    assert!(reported(&audit).ends_with("still passes in part with the recommended change: pays"));

    let mut client = audit.serve();
    client.open(NAME);
    client.act(NAME, "theft.js", "Record `pays` as a control, and no exploit");
    audit.write(NAME, client.text(NAME));
    assert!(reported(&audit).contains("fails with the recommended change: drains"));
    assert_eq!(proof(&audit)["fix"], "stops_the_exploit");
    let html = audit.run(&["report", "--format", "html"]).stdout;
    assert!(html.contains("drains: &lt;b onclick=a&gt;*no*"), "{html}");
    assert!(reported(&audit).ends_with("\\<b onclick=a\\>\\*no\\*"), "{}", reported(&audit));
}

#[test]
fn a_fixed_finding_whose_poc_fails_only_in_part_is_no_good_news() {
    let audit = audit(ONE_FAILS);
    audit.write(NAME, audit.read(NAME).replace("type:", "status: fixed\ntype:"));
    assert_eq!(audit.run(&["poc", NAME]).code, 1);
    assert!(audit.run(&["check"]).stdout.contains("pays still passes"));
}

#[test]
fn a_fix_that_breaks_the_projects_tests_is_not_stated_even_after_a_proof_without_them() {
    let audit = with_a_diff(PASSES, FAILS);
    let said = audit.run(&["poc", "--with-fix", "--with-tests", NAME]);
    assert!(said.code == 1 && said.stdout.contains("breaks 1 test of the project"), "{said:#?}");
    audit.run(&["poc", "--with-fix", NAME]);
    assert!(!reported(&audit).contains("recommended"));
    assert!(audit.run(&["report"]).stderr.contains("breaks 1 test"));
}

#[test]
fn a_proof_turns_stale_with_a_helper_the_settings_a_package_or_the_diff() {
    let audit = pinned()
        .with("test/theft.js", "require('./help'); require('chai'); it('drains')")
        .with("test/help.js", "")
        .with("node_modules/chai/package.json", "{}");
    assert_eq!(proof(&audit)["fix"], "stops_the_exploit");
    for name in ["test/help.js", "hardhat.config.js", "node_modules/chai/package.json"] {
        let old = audit.read(name);
        audit.write(name, "changed");
        assert_eq!(
            (reported(&audit).as_str(), &last(&audit)["stale"]),
            ("", &json!(true)),
            "{name}"
        );
        audit.write(name, old);
    }
    assert!(reported(&audit).contains("recommended"));
    audit.write(NAME, audit.read(NAME).replace("guard()", "guard(1)"));
    assert!(!reported(&audit).contains("recommended"));
}

#[test]
fn a_proof_on_another_commit_is_none_of_the_audited_code() {
    let audit = pinned().with("src/Math.sol", "library Math { uint constant LATER = 1; }");
    let later = commit_code(&audit);
    audit.run(&["poc", "--at", "HEAD~", NAME]);
    assert_eq!(audit.run(&["poc", "--with-fix", "--at", &later, NAME]).code, 0);
    assert!(reported(&audit).contains("Passes") && !reported(&audit).contains("recommended"));
}

#[test]
fn a_failure_at_the_clients_commit_counts_only_beside_a_pass_at_the_audited_one() {
    for (before, verdict, code) in [(PASSES, "stops_the_exploit", 0), (FAILS, "unproven", 1)] {
        let audit = pinned();
        install(&audit, &script(before, FAILS));
        let fix = check_out_the_fix(&audit);
        audit.write(
            NAME,
            audit.read(NAME).replace("type:", &format!("status: fixed\nfixed_in: {fix}\ntype:")),
        );
        assert_eq!(audit.run(&["poc", "--at", &fix, NAME]).code, code);
        assert_eq!(audit.json(&["drift", "--run-pocs", "--to", &fix])[0]["poc"]["fix"], verdict);
        assert_eq!(reported(&audit).contains("with the fix"), code == 0);
        assert!(
            audit
                .run(&["drift", "--to", &fix])
                .stdout
                .contains("after the changes (drains: denied)")
        );
    }
}

#[test]
fn the_fix_review_runs_with_the_auditors_own_settings_and_doubts_a_failure_beside_unchanged_code() {
    let audit = pinned().with("src/Math.sol", "library Math { uint constant PAUSED = 1; }");
    let fix = commit_code(&audit);
    audit.write("hardhat.config.js", "mine");
    install(
        &audit,
        &format!(
            "grep -q mine hardhat.config.js || exit 1; if grep -q PAUSED src/Math.sol; then {FAILS}; fi; {PASSES}"
        ),
    );
    let page = audit.run(&["drift", "--run-pocs", "--to", &fix]).stdout;
    assert!(
        page.contains("passed on the audited code") && page.contains("cited code has not changed"),
        "{page}"
    );
}

#[test]
fn the_final_report_waits_while_a_status_contradicts_the_poc() {
    let audit = pinned();
    let contradictions = || {
        let all = audit.json(&["report", "--final", "--assign-ids"])["obstacles"].take();
        let own = all.as_array().into_iter().flatten().filter(|it| it["kind"] == "contradiction");
        String::from_iter(own.map(|it| it["message"].to_string()))
    };
    let (pin, text) = (audit.read("findings.toml"), audit.read(NAME));
    let with_fix = |fix: String, fields: &str| {
        audit.write("findings.toml", format!("{pin}fix-commit = \"{fix}\""));
        audit.write(NAME, text.replace("type:", &format!("{fields}type:")));
        audit.run(&["drift", "--run-pocs"]);
    };
    audit.write("src/Vault.sol", VAULT.replace("require(sent);", "assert(sent);"));
    with_fix(commit_code(&audit), "status: fixed\nverification: Fixed.\n");
    assert!(contradictions().contains("still passes with the fix"));
    let fix = check_out_the_fix(&audit);
    with_fix(fix.clone(), "");
    assert!(contradictions().contains("is stopped by the client's changes"));
    with_fix(fix, "status: fixed\nverification: Fixed.\n");
    assert_eq!(contradictions(), "");
}
