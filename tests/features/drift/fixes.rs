//! The fix review, and the final report after it.

use serde_json::json;

use super::{FINDING, commit, pinned_vault};
use crate::support::{Audit, VAULT, git};

/// The vault with a fix and an unrelated new function, and the audited and the fixed commit.
fn fixed_vault() -> (Audit, String, String) {
    let (audit, pin) = pinned_vault();
    let fixed = VAULT.replace("withdraw() external {", "withdraw() external nonReentrant {");
    audit.write("src/Vault.sol", &fixed);
    git(&audit, &["commit", "--quiet", "--all", "--message", "Lock the withdrawal"]);
    let sweep =
        "    function sweep() external {\n        owner.call(\"\");\n    }\n    function deposit";
    audit.write("src/Vault.sol", fixed.replace("    function deposit", sweep));
    let last = commit(&audit);
    audit.write("findings.toml", format!("commit = \"{pin}\"\nfix-commit = \"{last}\"\n"));
    (audit, pin, last)
}

#[test]
fn an_entry_names_its_commits_and_the_rest_is_unexplained() {
    let (audit, ..) = fixed_vault();
    let fix =
        json!({ "commit": git(&audit, &["rev-parse", "HEAD~"]), "subject": "Lock the withdrawal" });
    assert_eq!(audit.json(&["drift"])[0]["commits"], json!([fix]));

    let (before, page) = (audit.read(FINDING), audit.run(&["drift"]).stdout);
    let (entry, rest) = page.split_once("Changes that no finding explains").unwrap();
    assert_eq!(entry.matches("nonReentrant").count(), 1, "{page}");
    assert!(rest.contains("Vault.sweep") && !rest.contains("withdraw"), "{page}");
    assert!(audit.run(&["drift", "--unexplained"]).stdout.contains("+        owner.call"));
    assert_eq!(audit.read(FINDING), before);
}

#[test]
fn a_verification_cites_the_fix_and_a_fixed_finding_is_left_in_peace() {
    let (audit, pin, last) = fixed_vault();
    let verified = "\n## Verification\n\nFixed: src/Vault.sol:12 now ends a locked function.\n";
    audit.write(FINDING, audit.read(FINDING) + verified);
    assert_eq!(audit.problems(&[]), [""; 0]);
    assert!(!audit.run(&["check"]).stdout.contains("changed-code"));
    let report = audit.run(&["report"]).stdout;
    for link in [format!("{pin}/src/Vault.sol#L5-L9"), format!("{last}/src/Vault.sol#L12")] {
        assert!(report.contains(&link), "{report}");
    }
    assert!(report.contains(&format!("/commit/{last})")), "{report}");
}

#[test]
fn the_report_quotes_the_flaw_after_the_finding_has_moved_to_its_fix() {
    let (audit, pin, last) = fixed_vault();
    audit.run(&["drift", "--apply", "--accept-changed"]);
    assert!(audit.read(FINDING).contains(&last[..7]));
    let report = audit.run(&["report"]).stdout;
    assert!(report.contains("function withdraw() external {"), "{report}");
    assert!(report.contains(&format!("{pin}/src/Vault.sol#L5-L9")), "{report}");
}

#[test]
fn the_page_names_its_commits_and_a_change_can_be_marked_as_read() {
    let (audit, pin, last) = fixed_vault();
    audit.write(FINDING, audit.read(FINDING) + "\n## Response\n\nFixed. We lock it.\n");
    // The working copy is not the fix.
    audit.write("src/Vault.sol", VAULT);
    let page = audit.run(&["drift"]).stdout;
    let compared = format!("This compares {} with {}.", &pin[..7], &last[..7]);
    for said in ["Fix review", &compared, "We lock it.", "+        owner.call", "read: 0 of 1"] {
        assert!(page.contains(said), "{said}: {page}");
    }

    let change = || audit.json(&["drift", "--unexplained"])[0].clone();
    let place = format!("src/Vault.sol:{}", change()["lines"][0].as_str().unwrap());
    for (flag, is_read) in [("--reviewed", true), ("--unreviewed", false)] {
        assert_eq!(audit.run(&["scope", flag, &place, "--at", &last]).code, 0);
        assert_eq!(change()["read"], is_read);
    }
}

#[test]
fn neighbours_show_only_their_own_diffs() {
    let (audit, _) = pinned_vault();
    let other =
        audit.read(FINDING).replace("Vault.sol:5-9", "Vault.sol:4").replace("Theft", "Dust");
    audit.write("grimoire/findings/dust.md", other);
    let fixed = VAULT
        .replace("payable {", "payable whenOpen {")
        .replace("require(sent);", "require(sent, \"failed\");");
    audit.write("src/Vault.sol", fixed);
    for row in audit.json(&["drift"]).as_array().unwrap() {
        let (diff, is_dust) =
            (row["diff"].to_string(), row["path"].as_str().unwrap().ends_with("dust.md"));
        assert_eq!(
            (diff.contains("whenOpen"), diff.contains("failed")),
            (is_dust, !is_dust),
            "{row}"
        );
    }
    let page = audit.run(&["drift"]).stdout;
    assert_eq!(
        (page.matches("whenOpen").count(), page.matches("failed").count()),
        (1, 1),
        "{page}"
    );
}

#[test]
fn a_finding_on_code_that_the_fix_brought_in_says_where_it_lies() {
    let (audit, _, last) = fixed_vault();
    let made = audit.run(&["new", "Sweep", "--severity", "low", "--from", "src/Vault.sol:4-6"]);
    let text = audit.read(made.stdout.trim());
    assert!(text.contains("src/Vault.sol:4-6") && text.contains(&last[..7]), "{text}");
    let said = format!("`{}`, which is not the audited commit", &last[..7]);
    assert_eq!(audit.run(&["report"]).stdout.matches(&said).count(), 1);
}
