//! What users stored with an earlier release still opens whole. `fixtures/stored-format-1` was
//! written by commit c3904d1 and `stored-format-2` by 2ea9711. Neither may ever be regenerated.

use serde_json::json;

use crate::support::Audit;

const THEFT: &str = "grimoire/findings/theft-of-all-deposits-via-reentrancy-in-vault-withdraw.md";
const REVIEW: &str = "grimoire/pocs/audit_review/report-abc1234";

fn stored() -> Audit {
    Audit::fixture("stored-format-1")
}

#[test]
fn settings_fields_and_answers_are_all_understood() {
    let audit = stored();
    let mut rules = audit.problems(&[]);
    rules.sort();
    rules.dedup();
    // These are faults that the findings were written with.
    assert_eq!(
        rules,
        ["invalid-line-range", "missing-poc-file", "review-missing-artifact", "unknown-name"]
    );
    assert_eq!(audit.json(&["list"]).as_array().unwrap().len(), 6);
    assert_eq!(audit.json(&["report"])["client"], "Harbor Labs");

    let score = &audit.json(&["score", THEFT, "--platform", "sherlock"])[0];
    let answered = score["invalidators"].as_array().unwrap().iter().find(|it| it["id"] == "AI-21");
    assert_eq!(answered.unwrap()["state"], "dismissed");
    assert_eq!(score["signals"]["poc"], "strong");
}

#[test]
fn a_program_file_and_a_ledger_open() {
    let audit = stored();
    let triage = audit.json(&["triage", THEFT, "--program", "programs/harbor.yaml"]);
    assert_eq!(triage["impact"], "Direct theft of user funds");
    let open = triage["open_questions"].as_array().unwrap();
    assert!(open.iter().all(|question| question["id"] != "exploit_holds"), "{open:?}");
    assert_eq!(audit.json(&["triage", "--ledger", "runs/theft", "--verify"])["status"], "pass");
}

#[test]
fn a_review_keeps_its_results_and_its_state() {
    let audit = stored();
    let state = audit.read(&format!("{REVIEW}/STATE.md"));
    assert_eq!(audit.json(&["review", "status", REVIEW])["processed"], 2);
    assert_eq!(audit.json(&["review", "scorecard", REVIEW])["score"], 69.33);
    assert_eq!(audit.read(&format!("{REVIEW}/STATE.md")), state);
}

#[test]
fn what_was_imported_is_still_known() {
    let imported = stored().json(&["import", "incoming/report.md"]);
    assert_eq!(imported["created"], json!([]));
    assert_eq!(imported["known"].as_array().unwrap().len(), 2);
}

/// The folder of PoC results, which is named after the user's secret and the root.
#[cfg(target_os = "linux")]
fn results_folder(audit: &Audit) -> String {
    use sha2::{Digest, Sha256};

    audit.write("../home/.local/state/findings/secret", "secret");
    let digest = Sha256::digest(format!("secret{}", audit.root().display()));
    format!(".findings/poc/{}", hex::encode(&digest[..12]))
}

#[cfg(target_os = "linux")]
#[test]
fn a_poc_result_is_found_and_is_still_current() {
    let audit = stored();
    audit.write(
        &format!("{}/grimoire/pocs/WithdrawReentrancy.t.sol.json", results_folder(&audit)),
        include_str!("../../fixtures/stored-format-1-poc-run.json"),
    );
    let last = &audit.json(&["poc", THEFT, "--last"])[0];
    assert_eq!((&last["outcome"], &last["stale"]), (&json!("executed_pass"), &json!(false)));
}

/// The escrow at the commit that `stored-format-2` was written on.
#[cfg(target_os = "linux")]
fn stored_with_history() -> Audit {
    use crate::support::git;

    let layers = ["escrow-poc/code", "escrow-poc/hardhat", "escrow-poc/hardhat-pasted"];
    let audit = layers.into_iter().fold(Audit::new(), Audit::with_fixture);
    git(&audit, &["init", "--quiet"]);
    git(&audit, &["add", "contracts", "test", "package.json", "hardhat.config.js"]);
    git(&audit, &["commit", "--quiet", "--message", "Audited"]);
    audit.with_fixture("stored-format-2")
}

#[cfg(target_os = "linux")]
#[test]
fn marks_the_clients_answers_and_proofs_by_commit_are_kept() {
    let audit = stored_with_history();
    let folder = audit.path(&results_folder(&audit));
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::rename(audit.path("results"), folder.join("pasted")).unwrap();

    assert_eq!(audit.json(&["scope"])[0]["read_by_one"], json!({ "ada": "12-17" }));
    let report = audit.run(&["report"]).stdout;
    for kept in [
        "**Status:** Acknowledged",
        "We will restrict it to the buyer.",
        "Passes on the audited code (b1d6e42); fails with the recommended change",
    ] {
        assert!(report.contains(kept), "{kept}: {report}");
    }
    assert_eq!(audit.json(&["import", "--update", "answers.csv"])["updated"], json!([]));
}
