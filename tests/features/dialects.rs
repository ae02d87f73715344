//! Platforms' entries, a team's own template and whole reports, through the real binary.

use serde_json::{Value, json};

use crate::support::{Audit, FINDING};

const ENTRY: &str = "\
auditor

high

# A depositor will drain the vault

## Summary

`Vault::withdraw` pays before it clears the balance.

## Vulnerability Detail

See src/Vault.sol#L5-L9, and https://github.com/other/library/blob/main/Guard.sol#L900 for a guard.

## Impact

All deposits are lost.

## Code Snippet

https://github.com/example/vault/blob/main/src/Vault.sol#L6C9-L8C34

## Tool used

_No response_

## Recommendation

Clear the balance first.
";

const REPORT: &str = "\
# Vault review

- High: 1
- Low: 1

## High Risk

### [H-01] A depositor can drain the vault

**Description:** The call at src/Vault.sol:6 comes before the update.

**Recommendation:** Swap them.

## Low Risk

### [L-01] Deposits emit no event

**Description:** `Vault.deposit()` is silent.
";

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a Value> {
    rows.as_array().into_iter().flatten().map(|row| &row[key]).collect()
}

#[test]
fn a_contest_entry_is_found_anywhere_and_needs_no_frontmatter() {
    let audit =
        Audit::vault().with("notes/001.md", ENTRY).with("README.md", "# Vault\n\n## Tests\n");
    let listed = audit.json(&["list"]);
    assert_eq!(column(&listed, "dialect"), ["grimoire", "sherlock-legacy"]);
    assert_eq!(
        (&listed[1]["title"], &listed[1]["severity"]),
        (&json!("A depositor will drain the vault"), &json!("High"))
    );
    assert_eq!(column(&listed[1]["citations"], "status"), ["found", "found", "external", "found"]);
    assert_eq!(audit.problems(&["notes"]), [""; 0]);
}

#[test]
fn an_entry_is_judged_by_its_own_scale_and_its_citations_are_checked() {
    let wrong = ENTRY.replace("high", "Critical").replace("#L5-L9", "#L5-L90");
    let audit = Audit::vault().with("entry.md", wrong);
    assert_eq!(audit.problems(&["entry.md"]), ["invalid-severity", "invalid-line-range"]);
    assert_eq!(audit.problems(&["entry.md", "--platform", "immunefi"]), ["invalid-line-range"]);
}

#[test]
fn a_new_finding_starts_from_its_platforms_template() {
    for platform in ["sherlock", "code4rena", "cantina", "immunefi", "codehawks", "hackenproof"] {
        let audit = Audit::new().with("findings.toml", "");
        let made = audit.run(&["new", "Fees round down", "--platform", platform]);
        assert_eq!(made.code, 0, "{made:?}");
        assert_eq!(column(&audit.json(&["list"]), "dialect"), [platform]);
    }
}

#[test]
fn a_team_describes_its_own_template() {
    let settings = r#"
        [[templates]]
        name = "house"
        severities = [{ name = "Severe", severity = "High" }]
        sections = [
            { heading = "What goes wrong", role = "description", required = true },
            { heading = "What to do", role = "recommendation", required = true },
        ]
    "#;
    let finding = "# Fees round down\n\nSeverity: Severe\n\n## What goes wrong\n\nDust is lost.\n\n## What to do\n\nRound up.\n";
    let audit = Audit::new().with("findings.toml", settings).with("a.md", finding);
    let listed = audit.json(&["list"]);
    assert_eq!((&listed[0]["dialect"], &listed[0]["severity"]), (&json!("house"), &json!("High")));
    audit.write("a.md", finding.replace("Severe", "Low"));
    assert_eq!(audit.problems(&[]), ["invalid-severity"]);
}

#[test]
fn a_report_lists_each_finding_at_its_line() {
    let audit = Audit::vault().with("report.md", REPORT);
    let listed = audit.json(&["list", "report.md"]);
    assert_eq!(column(&listed, "id"), ["H-01", "L-01"]);
    assert_eq!(column(&listed, "line"), [8, 16]);
    assert_eq!(audit.problems(&["report.md"]), [""; 0]);
}

#[test]
fn typing_in_a_report_keeps_its_ids_and_its_summary_honest() {
    let audit = Audit::vault().with("report.md", REPORT);
    let mut client = audit.serve();
    client.open("report.md");
    client.replace("report.md", "## Low Risk\n\n### [L-01]", "### [H-01]");
    client.expect("report.md", "duplicate-id");
    client.expect("report.md", "count-mismatch");
    client.act("report.md", "H-01] Deposits", "Change the id to `H-02`");
    client.expect_no("report.md", "duplicate-id");
    client.replace("report.md", "Vault.sol:6", "Vault.sol:60");
    assert_eq!(
        client.expect("report.md", "invalid-line-range")["range"],
        client.range("report.md", "60")
    );
}

#[test]
fn a_report_has_an_outline_and_folds_and_its_citations_lead_to_the_code() {
    let audit = Audit::vault().with("report.md", REPORT);
    let mut client = audit.serve();
    client.open("report.md");
    let document = json!({"textDocument": {"uri": client.uri("report.md")}});
    let symbols = client.request("textDocument/documentSymbol", document.clone()).to_string();
    assert!(symbols.contains("H-01") && symbols.contains("Deposits emit no event"), "{symbols}");
    let folds = client.request("textDocument/foldingRange", document);
    assert!(
        [7, 15].iter().all(|line| column(&folds, "startLine").contains(&&json!(line))),
        "{folds}"
    );
    for citation in ["src/Vault.so", "Vault.depo"] {
        assert!(client.hover("report.md", citation).contains("msg.sender"), "{citation}");
        let target = client.ask("textDocument/definition", "report.md", citation).to_string();
        assert!(target.contains("src/Vault.sol"), "{citation}: {target}");
    }
}

#[test]
fn other_encodings_are_read() {
    let text = ENTRY.replace("A depositor", "A naïve depositor");
    let utf16 = utf16(&text);
    let windows: Vec<u8> = text.chars().map(|c| c as u8).collect();
    let audit = Audit::new().with("findings/a.md", &utf16).with("findings/b.md", windows);
    assert_eq!(
        column(&audit.json(&["list"]), "title"),
        ["A naïve depositor will drain the vault"; 2]
    );
    audit.write("findings/a.md", &utf16[2..]);
    assert!(audit.run(&["check"]).stdout.contains("UTF-16"));
}

#[test]
fn an_entry_is_completed_and_mended_from_its_own_template() {
    let entry =
        ENTRY.replace("## Impact\n\nAll deposits are lost.", "See src/Vault.sol:deposit too.");
    let audit = Audit::vault().with("entry.md", entry + "\n## Im");
    let mut client = audit.serve();
    client.open("entry.md");
    assert!(client.hover("entry.md", "sol:depo").contains("msg.value"));
    let offered = client.ask("textDocument/completion", "entry.md", "## Im").to_string();
    assert!(offered.contains("Impact") && !offered.contains("References"), "{offered}");
    client.replace("entry.md", "\n## Im", "");
    client.expect("entry.md", "missing-section");
    client.act("entry.md", "A depositor", "Add the `Impact` section");
    assert!(client.text("entry.md").contains("too.\n\n## Impact\n\n\n\n## Code Snippet"));
}

#[test]
fn a_link_in_context_becomes_a_path_and_the_file_keeps_its_encoding() {
    let linked = FINDING.replace(
        "src/Vault.sol:5-9",
        "https://github.com/example/vault/blob/main/src/Vault.sol#L5-L9",
    );
    let name = "grimoire/findings/theft.md";
    let audit = Audit::vault().with(name, utf16(&linked));
    audit.run(&["check", "--fix", "--unsafe-fixes"]);
    assert_eq!(std::fs::read(audit.path(name)).unwrap(), utf16(FINDING));
}
