//! Writing a finding: its format and its citations, on the command line and in the editor.

use serde_json::{Value, json};

use crate::support::{Audit, Client, FINDING, Output, VAULT};

const THEFT: &str = "grimoire/findings/theft.md";

#[test]
fn the_example_audit_shows_its_slips_and_passes() {
    let audit = Audit::fixture("vault-audit");
    assert_eq!(audit.run(&["check"]).code, 0);
    let problems = audit.problems(&[]);
    for rule in ["missing-poc-file", "invalid-line-range"] {
        assert_eq!(problems.iter().filter(|it| *it == rule).count(), 1, "{problems:?}");
    }
    let clean = "grimoire/findings/theft-of-all-deposits-via-reentrancy-in-vault-withdraw.md";
    assert_eq!(audit.problems(&[clean]), [""; 0]);
}

/// Each way to save or type the same finding.
fn ordinary_forms(finding: &str) -> Vec<(&'static str, String)> {
    let swap = |old: &str, new: &str| {
        assert!(finding.contains(old), "{old}");
        finding.replace(old, new)
    };
    let entry = finding.lines().find_map(|line| line.strip_prefix("  - ")).unwrap();
    vec![
        ("CRLF", swap("\n", "\r\n")),
        ("a BOM", format!("\u{FEFF}{finding}")),
        ("no final newline", finding.trim_end().to_owned()),
        ("trailing spaces", swap("\n", "  \n")),
        (
            "quoted values",
            swap("High\ntype: reentrancy", "\"high\"\ntype: 'reentrancy'")
                .replace(entry, &format!("\"{entry}\"")),
        ),
        (
            "YAML comments",
            swap("High\ntype", "High # for now\n# a note\ntype")
                .replace(entry, &format!("{entry} # here")),
        ),
        ("a flow list", swap(&format!("\n  - {entry}"), &format!(" [{entry}]"))),
        ("backslashes", swap("src/Vault", "src\\Vault")),
        ("anchors", swap(entry, &entry.replace(':', "#L").replace('-', "-L"))),
        ("a leading dot", swap("src/Vault", "./src/Vault")),
        ("non-ASCII text", swap("sends ether", "sends “éther” 💸")),
        (
            "a heading in a fence",
            swap(
                "## Recommendation",
                "```md\n## Description\n## References\n```\n\n## Recommendation",
            ),
        ),
    ]
}

#[test]
fn ordinary_files_give_the_same_result_as_clean_ones() {
    let wrong = FINDING.replace(":5-9", ":5-90");
    for (finding, expected) in [(FINDING, vec![]), (&wrong, vec!["invalid-line-range"])] {
        for (form, text) in ordinary_forms(finding) {
            let audit = Audit::vault().with(THEFT, text);
            assert_eq!(audit.problems(&[]), expected, "{form}");
            let listed = &audit.json(&["list"])[0];
            let cited = &listed["citations"][0];
            let read =
                json!([listed["severity"], listed["type"], cited["file"], cited["start_line"]]);
            assert_eq!(read, json!(["High", "reentrancy", "src/Vault.sol", 5]), "{form}");
        }
    }
}

#[test]
fn names_may_be_in_any_script_and_the_command_may_run_anywhere() {
    let audit = Audit::vault()
        .with("src/金库 é.sol", VAULT)
        .with(THEFT, FINDING.replace("Vault.sol:5-9", "金库 é.sol:5-11"));
    for (folder, path) in [("", THEFT), ("grimoire/findings", "theft.md")] {
        let output = Output::of(
            audit.command(&["check", "--format", "json"]).current_dir(audit.path(folder)),
            "",
        );
        let rows: Vec<Value> = serde_json::from_str(&output.stdout).unwrap();
        let errors = rows.iter().filter(|row| row["level"] == "error");
        let errors: Vec<_> = errors
            .map(|row| json!([row["path"], row["rule"], row["line"], row["column"]]))
            .collect();
        assert_eq!(errors, [json!([path, "invalid-line-range", 6, 18])]);
    }
}

#[test]
fn companions_and_dismissed_findings_are_not_checked() {
    let audit = Audit::vault();
    for name in ["_index.md", ".scope-memo.md", "drain.red-team.md", "dismissed/drain.md"] {
        audit.write(&format!("grimoire/sigil-findings/{name}"), "---\nseverity: Dire\n");
    }
    assert_eq!(audit.problems(&[]), [""; 0]);
    audit.write("grimoire/sigil-findings/drain.md", "---\nseverity: Dire\n");
    assert!(audit.problems(&[]).contains(&"invalid-severity".into()));
}

#[test]
fn one_broken_key_hides_no_other_and_fix_mends_only_what_is_safe() {
    let broken = FINDING
        .replace("Theft of", "`withdraw`: theft of")
        .replace("High\n", "Hihg\n")
        .replace(":5-9", ":9-5")
        .replace('\n', "\r\n");
    let audit = Audit::vault().with(THEFT, &broken);
    assert_eq!(audit.problems(&[]), ["invalid-yaml", "invalid-severity", "invalid-line-range"]);
    assert_eq!(audit.run(&["check", "--fix"]).code, 1);
    let quoted = broken.replace("title: ", "title: \"").replace("withdraw()\r", "withdraw()\"\r");
    assert_eq!(audit.read(THEFT), quoted);
    assert_eq!(audit.run(&["check", "--fix", "--unsafe-fixes"]).code, 0);
    assert_eq!(audit.read(THEFT), quoted.replace("Hihg", "High").replace(":9-5", ":5-9"));
}

#[test]
fn no_fix_makes_an_unwritten_finding_pass() {
    let audit = Audit::vault().with(THEFT, "A note to come back to.\n");
    assert_eq!(audit.run(&["check", "--fix", "--unsafe-fixes"]).code, 1);
    let expected =
        ["missing-field", "missing-field", "missing-field", "empty-context", "empty-section"];
    assert_eq!(audit.problems(&[]), expected);
    assert!(audit.read(THEFT).contains("\nA note to come back to.\n"));
}

fn editing(audit: &Audit) -> Client {
    let mut client = audit.serve();
    client.open(THEFT);
    client
}

/// Takes the completion with that label, offered just after `needle`.
#[track_caller]
fn complete(client: &mut Client, needle: &str, label: &str) {
    let list = client.ask("textDocument/completion", THEFT, needle);
    let item = list["items"].as_array().unwrap().iter().find(|item| item["label"] == label);
    let edit = item.unwrap_or_else(|| panic!("no {label:?} in {list:#}"))["textEdit"].clone();
    client.change(&client.uri(THEFT), &[edit]);
}

#[test]
fn a_citation_is_completed_shown_and_followed() {
    let audit = Audit::vault().with(THEFT, FINDING.replace("src/Vault.sol:5-9", "vlt"));
    let mut client = editing(&audit);
    client.expect(THEFT, "missing-file");
    complete(&mut client, "- vlt", "src/Vault.sol");
    client.replace(THEFT, "src/Vault.sol", "src/Vault.sol:");
    complete(&mut client, "Vault.sol:", "withdraw");
    assert_eq!(client.text(THEFT), FINDING);
    client.expect_no(THEFT, "missing-file");

    let shown = client.hover(THEFT, "src/Va");
    assert!(
        shown.contains("`withdraw` in contract `Vault`") && shown.contains("require(sent);"),
        "{shown}"
    );
    let place = &client.ask("textDocument/definition", THEFT, "src/Va")[0];
    assert_eq!(
        (&place["uri"], &place["range"]["start"]["line"]),
        (&json!(client.uri("src/Vault.sol")), &json!(4))
    );
    let links = client.request(
        "textDocument/documentLink",
        json!({ "textDocument": { "uri": client.uri(THEFT) } }),
    );
    assert!(
        links
            .as_array()
            .unwrap()
            .iter()
            .any(|link| link["range"] == client.range(THEFT, "src/Vault.sol:5-9")),
        "{links:#}"
    );
}

#[test]
fn unsaved_code_and_a_new_poc_change_the_diagnostics_of_a_finding() {
    let with_poc = FINDING.replace(
        "## Recommendation",
        "## Proof of Concept\n\n@test/Theft.t.sol\n\n## Recommendation",
    );
    let audit = Audit::vault().with(THEFT, with_poc);
    let mut client = editing(&audit);
    client.expect(THEFT, "missing-poc-file");
    client.act(THEFT, "test/Theft", "Create `test/Theft.t.sol`");
    client.expect_no(THEFT, "missing-poc-file");
    assert!(audit.read("test/Theft.t.sol").contains("Theft of deposits"));

    client.open_with("src/Vault.sol", "contract Vault {}\n");
    assert!(
        client.expect(THEFT, "invalid-line-range")["message"]
            .as_str()
            .unwrap()
            .contains("has 1 line")
    );
}

#[test]
fn an_inline_poc_moves_into_a_file_and_the_file_takes_the_title() {
    let code =
        format!("function test_theft() public {{\n{}}}", "    vault.withdraw();\n".repeat(20));
    let with_poc = FINDING.replace(
        "## Recommendation",
        &format!("## Proof of Concept\n\n```solidity\n{code}\n```\n\n## Recommendation"),
    );
    let audit = Audit::vault().with(THEFT, with_poc);
    let mut client = editing(&audit);
    client.expect(THEFT, "long-inline-poc");
    client.act(THEFT, "```solidity", "Move the PoC");
    client.expect_no(THEFT, "missing-poc-file");
    let name = client.text(THEFT).lines().find_map(|line| line.strip_prefix('@')).unwrap();
    assert_eq!(audit.read(name).matches("vault.withdraw();").count(), 20);

    client.act(THEFT, "Theft of", "Rename the file");
    assert!(
        audit
            .path("grimoire/findings/theft-of-deposits-via-reentrancy-in-vault-withdraw.md")
            .exists()
    );
}

#[test]
fn findings_are_outlined_and_found_by_title() {
    let report = "# Report\n\n## [H-01] Fees can be stolen\n\n### Description\n\nA.\n\n## [L-01] An event is missing\n\n### Description\n\nB.\n";
    let audit = Audit::vault().with("findings/report.md", report);
    let mut client = editing(&audit);
    client.open("findings/report.md");
    client.expect_no(THEFT, "missing-file");
    let document = json!({ "textDocument": { "uri": client.uri("findings/report.md") } });
    let names = |items: &Value| {
        items.as_array().unwrap().iter().map(|item| item["name"].clone()).collect::<Vec<_>>()
    };
    let outline = client.request("textDocument/documentSymbol", document.clone());
    assert_eq!(names(&outline), ["[H-01] Fees can be stolen", "[L-01] An event is missing"]);
    let folds = client.request("textDocument/foldingRange", document);
    assert_eq!((&folds[0]["startLine"], &folds[0]["endLine"]), (&json!(2), &json!(6)));
    let found = client.request("workspace/symbol", json!({ "query": "reentr" }));
    assert_eq!(names(&found), ["Theft of deposits via reentrancy in Vault.withdraw()"]);
}
