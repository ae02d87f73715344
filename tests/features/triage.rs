//! Triage, as a command and in the editor.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::Audit;

const REPORT: &str = "findings/freeze.md";

const TEXT: &str = "# A one-wei donation blocks every withdrawal from the vault

<!-- findings
severity: High
asset: src/Vault.sol
program_impact: Permanent freezing of funds
-->

## Brief/Intro

A donation stops `withdraw` for good.

## Vulnerability Details

`withdraw` demands that the balance equal the books.

## Impact Details

Every deposit stays in the vault for ever.
";

fn program(retrieved: &str) -> String {
    format!(
        "platform: immunefi\nurl: https://example.com/program\nretrieved: {retrieved}\n\
         assets: [{{path: src/Vault.sol, category: smart_contract}}]\n\
         impacts: [{{name: Permanent freezing of funds, severity: Critical, category: smart_contract}}]\n\
         poc_required: []\nautomation: [Reports written by a model are closed]\n"
    )
}

fn fresh() -> String {
    program(&jiff::Timestamp::now().to_string())
}

fn audit() -> Audit {
    Audit::vault()
        .with("findings.toml", "program = \"program.yaml\"\n")
        .with("program.yaml", fresh())
        .with(REPORT, TEXT)
}

fn entries(folder: &Path) -> usize {
    let inside = std::fs::read_dir(folder).into_iter().flatten();
    inside.map(|entry| 1 + entries(&entry.unwrap().path())).sum()
}

#[test]
fn by_default_it_reports_and_writes_nothing() {
    let audit = audit().with("old.yaml", program("2020-01-01"));
    let before = entries(audit.root());
    let result = audit.json(&["triage", REPORT]);
    assert_eq!(
        (&result["verdict"], &result["severity"]),
        (&json!("ready_with_changes"), &json!("Critical"))
    );
    assert_eq!(
        (&result["gates"][1]["gate"], &result["gates"][1]["result"]),
        (&json!("asset"), &json!("pass"))
    );
    let text = audit.run(&["triage", REPORT, "--program", "old.yaml"]);
    assert_eq!(text.code, 0, "{text:?}");
    for expected in [
        "claim Critical, not High",
        "on 2020-01-01",
        "Reports written by a model are closed",
        "exploit_holds",
    ] {
        assert!(text.stdout.contains(expected), "no {expected:?} in {}", text.stdout);
    }
    assert_eq!(entries(audit.root()), before);
}

#[test]
fn another_platform_is_unsupported_and_gets_no_ledger() {
    let audit = audit().with("program.yaml", fresh().replace("immunefi", "cantina"));
    let output = audit.run(&["triage", REPORT, "--ledger", "run", "--format", "json"]);
    let result: Value = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!(
        (output.code, &result["verdict"], &result["gates"]),
        (1, &json!("unsupported_platform"), &json!([]))
    );
    assert!(!audit.path("run").exists());
}

#[test]
fn what_cannot_be_triaged_says_why() {
    let two =
        "# Audit\n\n## [H-01] Drain\n\nAnyone can drain it.\n\n## [M-01] Dust\n\nDust is lost.\n";
    let audit = audit().with("bad.yaml", fresh() + "ends: soon\n").with("two.md", two);
    let cases: [(&[&str], &str); 4] = [
        (&["triage", REPORT, "--program", "gone.yaml"], "gone.yaml does not exist"),
        (&["triage", REPORT, "--program", "bad.yaml"], "`soon` is not a date"),
        (&["triage", "two.md"], "--finding"),
        (&["triage", "--ledger", "none"], "no session"),
    ];
    for (arguments, cause) in cases {
        let output = audit.run(arguments);
        assert!(output.code == 2 && output.stderr.contains(cause), "{output:?}");
    }
    assert!(
        audit.run(&["triage", "two.md", "--finding", "m-01"]).stdout.starts_with("Triage: Dust")
    );
}

#[test]
fn a_session_resumes_with_the_program_read_afresh() {
    let audit = audit()
        .with("program.yaml", fresh().replace("[]", "[Critical]"))
        .with("run/.gitignore", "notes");
    assert_eq!(audit.run(&["triage", REPORT, "--ledger", "run"]).code, 1);
    assert_eq!(audit.read("run/.gitignore"), "notes\n/session.jsonl\n");
    let waiting = audit.read("run/session.jsonl");
    assert_eq!(
        audit.json(&["triage", "--ledger", "run", "--verify"])["ledger"]["next_phase"],
        "technical_validation"
    );
    let other = audit.run(&["triage", "grimoire/findings/theft.md", "--ledger", "run"]);
    assert!(other.code == 2 && other.stderr.contains("a ledger of its own"), "{other:?}");

    audit.write("program.yaml", fresh());
    assert_eq!(audit.json(&["triage", "--ledger", "run"])["verdict"], "ready_with_changes");
    assert!(audit.read("run/session.jsonl").starts_with(&waiting));
    assert!(audit.run(&["triage", "--ledger", "run"]).stderr.contains("closed"));
    assert_eq!(audit.json(&["triage", "--ledger", "run", "--revise"])["ledger"]["events"], 8);
    assert_eq!(audit.json(&["triage", "--ledger", "run", "--verify"])["status"], "pass");
}

#[test]
fn a_torn_ledger_is_refused_and_left_alone() {
    let audit = audit();
    audit.run(&["triage", REPORT, "--ledger", "run"]);
    let whole = audit.read("run/session.jsonl");
    let torn = &whole[..whole.len() - 30];
    audit.write("run/session.jsonl", torn);
    let (verified, resumed) = (
        audit.run(&["triage", "--ledger", "run", "--verify"]),
        audit.run(&["triage", "--ledger", "run"]),
    );
    assert!(
        verified.code == 1 && verified.stdout.contains("line 6: the event is torn"),
        "{verified:?}"
    );
    assert!(resumed.code == 2 && resumed.stderr.contains("line 6"), "{resumed:?}");
    assert_eq!(audit.read("run/session.jsonl"), torn);
}

/// The sample is what the first release wrote. It must verify for ever, and never be made again.
#[test]
fn a_ledger_of_the_first_release_verifies() {
    let audit = Audit::new()
        .with("run/session.jsonl", include_str!("../../fixtures/triage-ledger-1.0.jsonl"));
    assert_eq!(audit.json(&["triage", "--ledger", "run", "--verify"])["ledger"]["events"], 8);
}

#[test]
fn a_revision_is_a_new_copy_and_no_second_finding() {
    let crlf = TEXT.replace('\n', "\r\n");
    let audit = audit().with(REPORT, &crlf).with("findings/freeze.revised.md", "Mine.");
    let listed = audit.json(&["list"]);
    let revision = &audit.json(&["triage", REPORT, "--revise"])["revision"];
    assert_eq!(revision["path"], "findings/freeze-2.revised.md");
    assert_eq!(audit.read("findings/freeze-2.revised.md"), crlf.replace("High", "Critical"));
    assert!(audit.read("findings/freeze-2.changes.md").contains("- claim Critical, not High"));
    assert_eq!(
        (audit.read(REPORT), audit.read("findings/freeze.revised.md")),
        (crlf, "Mine.".into())
    );
    assert_eq!(audit.json(&["list"]), listed);
}

#[test]
fn the_editor_follows_the_program_file_and_records_answers() {
    let audit = audit();
    let mut client = audit.serve();
    client.open(REPORT);
    client.expect(REPORT, "impact-severity-mismatch");
    assert!(client.hover(REPORT, "Permanent").contains("**Critical, smart contract**"));

    let uri = client.uri(REPORT);
    client.execute("findings.answerTriage", json!({ "uri": uri, "question": "exploit_holds", "answer": "no", "reason": "a guard stops it" }));
    assert!(
        client.text(REPORT).contains("triage:\n  exploit_holds: no, a guard stops it\n"),
        "{}",
        client.text(REPORT)
    );
    assert!(
        client
            .execute("findings.triage", json!({ "uri": uri, "format": "json" }))
            .to_string()
            .contains("invalid_claim")
    );

    audit.write("program.yaml", fresh().replace("src/Vault.sol", "src/Router.sol"));
    client.expect(REPORT, "unlisted-asset");
}

#[test]
fn an_imported_program_is_triaged_under_and_never_loses_an_edit() {
    let record = |severity: &str| {
        let asset = json!({ "type": "smart_contract", "url": "https://github.com/acme/core/tree/main/src" });
        let impact = json!({ "type": "smart_contract", "severity": severity, "title": "Permanent freezing of funds" });
        json!({ "slug": "acme", "assets": [asset], "impacts": [impact], "pocPerTypeAndSeverity": [] }).to_string()
    };
    let audit = audit();
    for severity in ["Critical", "Medium"] {
        assert_eq!(audit.run_with_input(&["import", "-"], &record(severity)).code, 0);
        let result = audit.json(&["triage", REPORT, "--program", "programs/acme.yaml"]);
        assert_eq!(
            (&result["verdict"], &result["severity"]),
            (&json!("ready_with_changes"), &json!(severity))
        );
    }
    let edited = audit.read("programs/acme.yaml") + "guidance: [The old gauge is unused]\n";
    audit.write("programs/acme.yaml", &edited);
    assert_eq!(audit.run_with_input(&["import", "-"], &record("Low")).code, 2);
    assert_eq!(audit.read("programs/acme.yaml"), edited);
}
