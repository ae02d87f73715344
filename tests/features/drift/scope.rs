//! The scope is the audited commit's, and so is what has been reviewed of it.

use serde_json::json;

use super::{commit, pinned_vault};
use crate::support::{Audit, VAULT, git};

#[test]
fn the_scope_and_the_map_are_of_the_audited_commit() {
    let (audit, pin) = pinned_vault();
    std::fs::remove_file(audit.path("src/Vault.sol")).unwrap();
    audit.write("src/New.sol", "contract NeverAudited { function f() external {} }\n");
    commit(&audit);
    let row = json!({ "file": "src/Vault.sol", "language": "solidity", "sloc": 9, "nsloc": 9, "reviewed": 0.0, "reviewed_by": {}, "read_by_one": {} });
    assert_eq!(audit.json(&["scope"]), json!([row]));
    assert_eq!(audit.json(&["scope", "--at", "HEAD"])[0]["file"], "src/New.sol");
    let report = audit.run(&["report", "--format", "html"]).stdout;
    assert!(
        report.contains(&format!("{pin}/src/Vault.sol\"").replace('/', "&#x2f;"))
            && !report.contains("NeverAudited"),
        "{report}"
    );
}

#[test]
fn a_report_says_when_its_scope_is_not_the_commits() {
    let audit = Audit::vault().with("findings.toml", "commit = \"abc1234\"");
    let report = audit.run(&["report"]);
    assert!(report.stderr.contains("the scope is that of the working copy"), "{report:#?}");
    assert!(report.stdout.contains("not at the commit above"), "{report:#?}");
}

#[test]
fn each_auditor_has_a_file_of_marks_and_the_map_shows_what_nobody_has_read() {
    let (audit, _) = pinned_vault();
    git(&audit, &["config", "user.name", "First Auditor"]);
    audit.write("src/Vault.sol", format!("// A note.\n{VAULT}"));
    audit.run(&["scope", "--reviewed", "src/Vault.sol:2-5"]);
    audit.run(&["scope", "--reviewed", "src/Vault.sol:5-8", "--auditor", "second"]);
    assert!(audit.read("grimoire/reviewed/first-auditor.toml").contains("reviewed = \"2-5\""));
    assert_eq!(audit.json(&["scope"])[0]["reviewed"], 6.0 / 9.0);
    let page = audit.run(&["scope"]).stdout;
    assert!(
        page.contains("first-auditor 33%, second 44%") && page.contains("Vault.sol: 8-10\n"),
        "{page}"
    );
    assert!(audit.run(&["map"]).stdout.contains("(3 unread)"));
    assert!(!audit.run(&["report", "--format", "html"]).stdout.contains("unread"));

    audit.run(&["scope", "--reviewed", "src"]);
    assert_eq!(audit.json(&["scope"])[0]["reviewed"], 1.0);
}

#[test]
fn marks_that_cannot_be_read_are_named_and_kept() {
    let audit = Audit::vault().with("grimoire/reviewed/a.toml", "<<<<<<< HEAD\n");
    assert!(audit.run(&["scope"]).stderr.contains("a.toml:1: the marks cannot be read"));
    assert_eq!(audit.run(&["scope", "--reviewed", "src/Vault.sol", "--auditor", "a"]).code, 2);
    assert_eq!(audit.read("grimoire/reviewed/a.toml"), "<<<<<<< HEAD\n");
}

#[test]
fn marks_come_in_from_weaudit() {
    let marked = json!({ "path": "src\\Vault.sol", "author": "a", "startLine": 4, "endLine": 6 });
    let file = json!({ "treeEntries": [], "resolvedEntries": [], "auditedFiles": [], "partiallyAuditedFiles": [marked] });
    let audit = Audit::vault().with(".vscode/a.weaudit", file.to_string());
    assert_eq!(audit.run(&["import", ".vscode/a.weaudit"]).code, 0);
    assert!(audit.read("grimoire/reviewed/a.toml").contains("reviewed = \"5-7\""));
}
