//! The receipt, and every verdict that listens to it.

use serde_json::{Value, json};

use crate::support::{Audit, FINDING, VAULT};

const THEFT: &str = "grimoire/findings/theft.md";

/// The ordinary finding, with `text` in its description.
fn saying(text: &str) -> Audit {
    Audit::vault()
        .with(THEFT, FINDING.replace("## Recommendation", &format!("{text}\n\n## Recommendation")))
}

fn with_status<'a>(rows: &'a Value, status: &str) -> Vec<&'a str> {
    let own = rows
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["status"] == status && row["kind"] != "claim");
    own.map(|row| row["text"].as_str().unwrap()).collect()
}

#[test]
fn each_reference_is_verified_wrong_or_unchecked() {
    let audit = saying("`Vault.drainAll()` is open, at line 900. It loses `lostAmount`.");
    let rows = audit.json(&["evidence"]);
    assert_eq!(with_status(&rows, "wrong"), ["drainAll", "line 900"]);
    assert_eq!(with_status(&rows, "unchecked"), ["lostAmount"]);
    let cited = rows.as_array().unwrap().iter().find(|row| row["kind"] == "citation").unwrap();
    assert_eq!(
        [&cited["file"], &cited["start_line"], &cited["end_line"]],
        [&json!("src/Vault.sol"), &json!(5), &json!(9)]
    );

    let totals = format!("{} verified, 2 wrong, 1 unchecked", with_status(&rows, "verified").len());
    assert!(audit.run(&["check"]).stderr.lines().last().unwrap().contains(&totals));
    assert!(audit.run(&["evidence", THEFT]).stdout.contains(&totals));
    let mut client = audit.serve();
    client.open(THEFT);
    client.expect(THEFT, "unknown-name");
    let lenses = client
        .request("textDocument/codeLens", json!({ "textDocument": { "uri": client.uri(THEFT) } }));
    assert!(lenses.to_string().contains(&totals), "{lenses}");
}

#[test]
fn with_no_source_nothing_passes_for_checked() {
    let audit = Audit::new()
        .with("findings.toml", "")
        .with("findings/a.md", "# Theft\n\n`withdraw()` pays first, at Vault.sol:7.\n");
    assert!(audit.run(&["check"]).stdout.contains("info[unchecked-code]: no source code"));
    assert_eq!(with_status(&audit.json(&["evidence"]), "unchecked"), ["withdraw", "Vault.sol:7"]);
}

#[test]
fn every_verdict_listens() {
    let (right, wrong) =
        (saying("`withdraw()` is open."), saying("`withdrawEverything()` is open."));
    let points = |audit: &Audit| audit.json(&["score"])[0]["score"].as_u64().unwrap();
    assert!(points(&wrong) < points(&right));
    for command in [&["export", "--to", "sherlock"][..], &["report", "-o", "out.html"]] {
        assert!(wrong.run(command).stderr.contains("wrong reference on line"), "{command:?}");
        assert!(!right.run(command).stderr.contains("wrong reference"), "{command:?}");
    }
    let copied =
        wrong.serve().execute("findings.export", json!({ "paths": THEFT, "to": "sherlock" }));
    assert!(copied.to_string().contains("with 1 wrong reference"), "{copied}");
}

#[test]
fn notes_and_the_text_around_findings_are_checked_and_lead_to_the_code() {
    let report = "# Audit of Vault.sol\n\nWe read `withdraw` (line 6) and line 700.\n\n## [H-01] Theft\n\nSee line 7.\n\n## [L-01] Dust\n\nSee line 8.\n";
    let audit = Audit::new()
        .with("findings.toml", "")
        .with("src/Vault.sol", VAULT)
        .with("findings/report.md", report)
        .with("grimoire/cartography/flow.md", "# Flow\n\n`drainAll()` starts it.\n");
    assert_eq!(with_status(&audit.json(&["evidence"]), "wrong"), ["line 700", "drainAll"]);
    assert_eq!(audit.json(&["list"]).as_array().unwrap().len(), 2);
    let mut client = audit.serve();
    client.open("findings/report.md");
    client.expect("findings/report.md", "invalid-line-range");
    assert!(client.hover("findings/report.md", "line 6").contains("src/Vault.sol:6"));
    let target = client.ask("textDocument/definition", "findings/report.md", "line 6");
    assert!(target.to_string().contains("Vault.sol"), "{target}");
}

#[test]
fn a_named_file_that_is_not_markdown_is_no_finding() {
    let audit = Audit::vault();
    let alone = audit.run(&["check", "--fix", "--unsafe-fixes", "src/Vault.sol"]);
    assert!(alone.code == 2 && alone.stderr.contains("is no finding"), "{alone:#?}");
    let among = audit.run(&["check", "--fix", "--unsafe-fixes", "src/Vault.sol", THEFT]);
    assert!(among.code == 0 && among.stderr.contains("is no finding"), "{among:#?}");
    assert_eq!(audit.read("src/Vault.sol"), VAULT);
}

#[test]
fn a_quote_is_held_against_its_own_file_however_many_are_cited() {
    let code = |name: &str, test: &str| {
        format!(
            "contract {name} {{\n    function pay(uint256 amount) external {{\n        if (amount {test} 0) {{\n            revert Refused(amount);\n        }}\n    }}\n}}\n"
        )
    };
    let cited: String = (1..=14).map(|it| format!("src/Box{it}.sol:3\n\n")).collect();
    let audit = saying(&format!(
        "{cited}src/Zed.sol:3\n\n```solidity\nif (amount > 0) {{\n    revert Refused(amount);\n```"
    ));
    audit.write("src/Zed.sol", code("Zed", ">"));
    (1..=14)
        .for_each(|it| audit.write(&format!("src/Box{it}.sol"), code(&format!("Box{it}"), "==")));
    assert_eq!(with_status(&audit.json(&["evidence"]), "wrong"), [""; 0]);
}
