//! Each thing that `report --final` waits for. The PoC's part is with the tests of proofs.

use serde_json::json;

use super::{FIXED, THEFT, commit, finding, obstacles, succeed};
use crate::support::{Audit, VAULT, git};

fn ready() -> Audit {
    Audit::vault().with(THEFT, finding("Theft", "High", "id: F-01\n"))
}

/// The kinds of what stands in the way, once `old` in the finding has become `new`.
fn kinds_with(old: &str, new: &str) -> String {
    let audit = ready();
    audit.write(THEFT, audit.read(THEFT).replace(old, new));
    Vec::from_iter(obstacles(&audit).iter().map(|it| it.split(' ').next().unwrap())).join(" ")
}

#[test]
fn nothing_is_written_while_anything_stands_in_the_way() {
    let audit = Audit::vault().with(
        "grimoire/findings/b.md",
        finding("Loss", "Low", "").replace("Clear the", "TODO: clear the"),
    );
    let before = audit.files();
    let refused = audit.run(&["report", "--final", "--assign-ids", "-o", "r.md"]);
    assert!(
        refused.code == 1 && refused.stdout.contains("grimoire/findings/b.md:16: `TODO`"),
        "{refused:#?}"
    );
    assert_eq!(audit.files(), before);
    audit.remove("grimoire/findings/b.md");
    succeed(&audit, &["report", "--final", "--assign-ids", "-o", "r.md"]);
    assert!(audit.read("r.md").contains("[F-01] Theft"));
}

#[test]
fn an_error_or_a_wrong_reference() {
    assert_eq!(kinds_with("5-9", "5-99"), "error");
    assert_eq!(kinds_with("`withdraw()`", "`Vault.drainAll()`"), "error");
    assert_eq!(kinds_with("stolen.", "stolen, as in F-07."), "error");
}

#[test]
fn an_open_remark_or_a_todo_even_with_its_rule_off() {
    for words in
        ["<!-- sure? -->", "%% sure? %%", "TODO: the loss", "\n\n@bo I do not believe this"]
    {
        assert_eq!(kinds_with("stolen.", &format!("stolen. {words}")), "unfinished", "{words}");
    }
    let audit = ready().with("findings.toml", "[rules]\nopen-remark = 'off'\n");
    audit.write(THEFT, audit.read(THEFT) + "\n<!-- sure? -->\n");
    audit.run(&["check", "--fix", "--unsafe-fixes"]);
    assert_eq!(obstacles(&audit), [format!("unfinished {THEFT}:18")]);
}

#[test]
fn a_status_against_its_verification_or_with_none() {
    for (fields, verification, kinds) in [
        ("status: fixed", "Not fixed. The call comes first.", "contradiction"),
        ("status: fixed", "Partially fixed.", "contradiction"),
        ("status: fixed", "We ran it again. The attack is still possible.", "contradiction"),
        ("status: fixed", "Fixed for ether, but not for tokens.", "contradiction"),
        ("status: acknowledged", "Fixed in 1a2b3c4.", "contradiction"),
        ("status: fixed", "Fixed. A depositor can still withdraw.", ""),
        ("status: fixed", "The balance is now cleared first.", ""),
        ("status: acknowledged", "Not fixed.", ""),
        ("status: fixed", "", "unverified-fix"),
        ("status: partially-fixed", "", "unverified-fix"),
        ("client_status: fixed", "", "unverified-fix"),
    ] {
        let fields = format!("id: F-01\n{fields}\nverification: '{verification}'")
            .replace("\nverification: ''", "");
        assert_eq!(kinds_with("id: F-01", &fields), kinds, "{fields}");
    }
}

#[test]
fn a_change_that_nobody_has_read() {
    let audit = ready();
    git(&audit, &["init", "--quiet"]);
    let pin = commit(&audit, "src");
    audit.write("src/Vault.sol", VAULT.replace("require(sent);", FIXED).replace("+=", "="));
    let fix = commit(&audit, "src");
    audit.write("findings.toml", format!("commit = '{pin}'\nfix-commit = '{fix}'\n"));
    assert_eq!(
        obstacles(&audit),
        ["unread-change src/Vault.sol:4", "unread-change src/Vault.sol:7"]
    );
    audit.write(THEFT, audit.read(THEFT) + "\n## Verification\n\nNot fixed.\n");
    assert_eq!(obstacles(&audit), ["unread-change src/Vault.sol:4"]);
    succeed(&audit, &["scope", "--reviewed", "src/Vault.sol:4", "--at", &fix, "--auditor", "Bo"]);
    assert_eq!(obstacles(&audit), [""; 0]);
    audit.write("findings.toml", format!("commit = '{pin}'\nfix-commit = 'gone'\n"));
    assert!(obstacles(&audit).contains(&"unread-change findings.toml:1".to_owned()));
}

#[test]
fn a_missing_or_clashing_id() {
    assert_eq!(kinds_with("id: F-01\n", ""), "id");
    let audit = ready().with("grimoire/findings/more/b.md", finding("Loss", "Low", "id: f-1\n"));
    assert_eq!(
        obstacles(&audit),
        ["id grimoire/findings/more/b.md:7".to_owned(), format!("id {THEFT}:7")]
    );
}

#[test]
fn a_finding_that_came_with_the_code() {
    let audit = ready();
    git(&audit, &["init", "--quiet"]);
    audit.write("findings.toml", format!("commit = '{}'\n", commit(&audit, ".")));
    assert_eq!(obstacles(&audit), [format!("not-ours {THEFT}:2")]);
}

#[test]
fn with_two_auditors_a_finding_that_no_colleague_has_approved() {
    let audit = ready().with("findings.toml", "[report]\nauditors = ['Ada', 'Bo']\n");
    let unapproved = [format!("unapproved {THEFT}:2")];
    audit.write(THEFT, finding("Theft", "High", "id: F-01\nauthor: Ada\nreviewed_by: Bo\n"));
    assert_eq!(obstacles(&audit), unapproved);
    succeed(&audit, &["set", THEFT, "reviewed_by", "Bo"]);
    assert_eq!(obstacles(&audit), [""; 0]);
    succeed(&audit, &["set", THEFT, "severity", "critical"]);
    assert_eq!(obstacles(&audit), unapproved);
}

#[test]
fn the_names_lines_and_counts_of_the_reports_own_texts() {
    const SUMMARY: &str = "grimoire/report/summary.md";
    let text = "We found 3 High issues.\n\nThe worst is in `Vault.withdrew()`.\n\nSee src/Vault.sol:99.\n\nThe audit rates F-04 highest.\n\nTODO: more\n";
    let audit = ready().with(SUMMARY, text);
    let errors = [1, 3, 5, 7].map(|line| format!("error {SUMMARY}:{line}"));
    assert_eq!(obstacles(&audit), [&errors[..], &[format!("unfinished {SUMMARY}:9")]].concat());
    assert_eq!(audit.json(&["list"]).as_array().unwrap().len(), 1);

    let mut client = audit.serve();
    client.open(SUMMARY);
    client.expect(SUMMARY, "count-mismatch");
    let preview = |client: &mut crate::support::Client| {
        client.execute("findings.report", json!({}))["page"]["markdown"].to_string()
    };
    assert!(preview(&mut client).contains("5 things stand in the way"));
    client.replace(SUMMARY, text, "We found one High issue, F-01, in `Vault.withdraw()`.\n");
    assert!(preview(&mut client).contains("Nothing stands in the way"));
}
