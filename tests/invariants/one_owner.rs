//! A question has one owner, so every feature that asks it gets the same answer.

use serde_json::{Value, json};

use crate::support::{Audit, FINDING};

const THEFT: &str = "grimoire/findings/theft.md";

fn mapped_files(audit: &Audit) -> Vec<Value> {
    let map = audit.json(&["map"]);
    map["contracts"].as_array().unwrap().iter().map(|row| row["file"].clone()).collect()
}

fn citing(context: &str) -> String {
    format!("---\ntitle: Deposits are lost\nseverity: High\ncontext: [{context}]\n---\n")
}

/// The level at which a finding that cites only `context` is called out of scope.
fn out_of_scope(audit: &Audit, context: &str) -> Option<Value> {
    audit.write("grimoire/findings/a.md", citing(context));
    let problems = audit.json(&["check", "grimoire/findings/a.md"]);
    let found = problems.as_array().unwrap().iter().find(|it| it["rule"] == "out-of-scope");
    found.map(|problem| problem["level"].clone())
}

#[test]
fn the_scope_and_the_map_follow_the_same_remapping() {
    let audit = Audit::new()
        .with("findings.toml", "")
        .with("scope.txt", "src/Desk.sol\n")
        .with("remappings.txt", "@core/=src/v1/\n")
        .with("src/Desk.sol", "import \"@core/Pool.sol\";\ncontract Desk is Pool {}\n")
        .with("src/v1/Pool.sol", "contract Pool { function borrow() external {} }\n")
        .with("src/v2/Pool.sol", "contract Pool { function swap() external {} }\n");
    // What code in scope imports may count, so it gets the milder level.
    assert_eq!(out_of_scope(&audit, "src/v1/Pool.sol:1"), Some(json!("info")));
    assert_eq!(out_of_scope(&audit, "src/v2/Pool.sol:1"), Some(json!("warning")));
    let map = audit.json(&["map"]).to_string();
    assert!(map.contains("src/v1/Pool.sol") && !map.contains("src/v2/Pool.sol"), "{map}");
}

#[test]
fn a_name_that_only_starts_with_test_is_no_test() {
    let audit = Audit::new()
        .with("findings.toml", "")
        .with("src/Testament.sol", "contract Testament {}\n")
        .with("src/Vault.t.sol", "contract VaultTest {}\n");
    assert_eq!(mapped_files(&audit), ["src/Testament.sol"]);
    assert_eq!(out_of_scope(&audit, "src/Testament.sol:1"), None);
}

#[test]
fn the_map_follows_an_unsaved_scope() {
    let audit = Audit::vault()
        .with("src/Desk.sol", "contract Desk {}\n")
        .with("scope.txt", "src/Vault.sol\n");
    let mut client = audit.serve();
    assert!(!client.execute("findings.map", json!({})).to_string().contains("Desk"));
    client.open("scope.txt");
    client.replace("scope.txt", "src/Vault.sol", "src/Vault.sol\nsrc/Desk.sol");
    assert!(client.execute("findings.map", json!({})).to_string().contains("Desk"));
}

#[test]
fn export_waives_the_poc_where_check_does() {
    for (reputation, is_needed) in [(95, false), (10, true)] {
        let settings = format!("platform = \"cantina\"\n[score]\nreputation = {reputation}\n");
        let audit = Audit::vault().with("findings.toml", settings);
        let checked = audit.run(&["check", "--format", "short"]).stdout;
        let exported = audit.run(&["export", THEFT, "--to", "cantina"]).stderr;
        assert_eq!(
            (checked.contains("PoC"), exported.contains("PoC")),
            (is_needed, is_needed),
            "{checked}{exported}"
        );
    }
}

#[test]
fn the_preview_warns_as_the_command_line_does() {
    let audit = Audit::vault().with(THEFT, FINDING.replace("Vault.sol:5-9", "Gone.sol:2"));
    let mut client = audit.serve();
    assert!(client.execute("findings.report", json!({}))["page"]["html"].is_string());
    let shown = client.take("window/showMessage").to_string();
    assert!(shown.contains("theft.md:1 still has an error"), "{shown}");
}

#[test]
fn a_rule_about_the_settings_can_be_switched_off() {
    let audit = Audit::vault().with("findings.toml", "colour = 1\n");
    assert_eq!(audit.problems(&[]), ["unknown-setting"]);
    audit.write("findings.toml", "colour = 1\n[rules]\nunknown-setting = \"off\"\n");
    assert_eq!(audit.problems(&[]), [""; 0]);
}

#[test]
fn a_finding_is_named_by_its_id_wherever_its_path_is_taken() {
    let report = "## [H-01] One\n\nText.\n\n## [H-02] Two\n\nText.\n";
    let audit = Audit::vault()
        .with(THEFT, FINDING.replace("type:", "id: F-01\ntype:"))
        .with("findings/report.md", report);
    for command in [
        "list",
        "score",
        "evidence",
        "check",
        "drift --from HEAD",
        "poc --last",
        "export --to json",
    ] {
        let run =
            |name| audit.run(&[&Vec::from_iter(command.split(' '))[..], &[name]].concat()).stdout;
        assert_eq!(run("f-1"), run(THEFT), "{command}");
    }
    assert_eq!(audit.json(&["set", "H-2", "status", "fixed"])["line"], 5);
    assert_eq!(audit.json(&["cite", "withdraw", "--finding", "F-01"])["path"], THEFT);

    assert!(audit.run(&["list", "F-09"]).stderr.contains("no finding has that id"));
    audit.write("findings/twin.md", audit.read(THEFT));
    assert!(audit.run(&["dismiss", "F-01"]).stderr.contains("name one by its path"));
}

#[test]
fn code_has_the_same_spellings_in_every_command() {
    for place in
        ["src/Vault.sol:5-9", "Vault.sol:5-9", "Vault.sol#L5-L9", "Vault.withdraw", "withdraw"]
    {
        let audit = Audit::vault();
        assert_eq!(audit.json(&["lookup", place])[0]["citation"], "src/Vault.sol:5-9", "{place}");
        assert_eq!(audit.json(&["list", "--citing", place])[0]["path"], THEFT, "{place}");
        let made = audit.json(&["new", "Dust", "--from", place]);
        assert!(
            audit.read(made["path"].as_str().unwrap()).contains("src/Vault.sol:5-9"),
            "{place}"
        );
        let marked = audit.run(&["scope", "--reviewed", place]);
        assert!(format!("{marked:?}").contains("src/Vault.sol:5-9"), "{marked:#?}");
    }
    let audit =
        Audit::vault().with("src/Pool.sol", "contract Pool { function withdraw() external {} }\n");
    assert!(audit.run(&["new", "Dust", "--from", "withdraw"]).stderr.contains("name one"));
}

#[test]
fn the_map_counts_lines_as_the_scope_does_and_a_tag_takes_any_severity() {
    let code = "pragma solidity 0.8.28;\ncontract Desk {\n    // @audit-informational naming\n    uint a;\n}\n";
    let audit = Audit::new().with("findings.toml", "").with("src/Desk.sol", code);
    assert_eq!(audit.json(&["scope"])[0]["sloc"], 4);
    assert!(audit.run(&["map"]).stdout.contains("4 lines of code"));
    let made = audit.json(&["new", "--tag", "src/Desk.sol:3"]);
    assert!(audit.read(made["path"].as_str().unwrap()).contains("severity: Informational"));
}
