//! What the report holds, and what it refuses.

use serde_json::{Value, json};

use crate::support::{Audit, Output};

fn finding(title: &str, severity: &str, fields: &str) -> String {
    format!(
        "---\ntitle: {title}\nseverity: {severity}\ntype: logic\ncontext: [src/Vault.sol:2]\n{fields}\n---\n\n\
         ## Description\n\nAbout it.\n\n## Recommendation\n\nMend the {severity}.\n"
    )
}

fn audit() -> Audit {
    Audit::vault()
        .with("grimoire/findings/theft.md", finding("Theft", "High", "confidence: 75"))
        .with(
            "grimoire/findings/dust.md",
            finding("\"Dust | `a|b`\\nleft\"", "Low", "status: fixed\nconfidence: 74"),
        )
}

fn column(report: &Value, key: &str) -> Value {
    report["findings"].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn the_parts_come_in_order_and_the_report_is_no_finding() {
    let audit = audit();
    assert_eq!(audit.run(&["report", "-o", "grimoire/findings/report.md"]).code, 0);
    let text = audit.read("grimoire/findings/report.md");
    let parts: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("## ")).collect();
    let expected = [
        "Contents",
        "Summary",
        "Scope",
        "Module Map",
        "Findings",
        "Findings List",
        "Module Conclusions",
        "Residual Risks",
        "Disclaimer",
    ];
    assert_eq!(parts, expected);
    assert!(text.contains("| Dust \\| `a\\|b` left | Low | Fixed | vault |\n"), "{text}");
    assert_eq!(audit.json(&["list"]).as_array().unwrap().len(), 2);
    assert_eq!(audit.run(&["report", "-o", "grimoire/findings/report.md"]).code, 0);
}

#[test]
fn the_fix_is_left_out_below_the_threshold() {
    let text = audit().run(&["report"]).stdout;
    assert!(text.contains("Mend the High.") && !text.contains("Mend the Low."));
    let lenient = audit().with("findings.toml", "[report]\nconfidence-threshold = 50");
    assert!(lenient.run(&["report"]).stdout.contains("Mend the Low."));
}

#[test]
fn the_auditors_words_come_from_files_and_are_asked_for() {
    let audit = audit()
        .with("grimoire/report/summary.md", "# Summary\n\nIt went well. <!-- too well -->\n");
    audit.write("grimoire/report/conclusions.md", "In all, sound.\n\n## Vault\n\nNot this one.\n");
    let report = audit.json(&["report"]);
    assert_eq!((&report["summary"], &report["risks"]), (&json!("It went well."), &Value::Null));
    assert_eq!(
        (&report["conclusions"], &report["modules"][0]["text"]),
        (&json!("In all, sound."), &json!("Not this one."))
    );
    assert!(audit.run(&["report"]).stderr.contains("grimoire/report/: risks.md\n"));
}

#[test]
fn a_filtered_report_says_that_it_is_an_extract() {
    for filter in [
        ["--severity", "critical,high"],
        ["--status", "open"],
        ["--", "grimoire/findings/theft.md"],
    ] {
        let text = audit().run(&["report", filter[0], filter[1]]).stdout;
        assert!(
            text.contains("1 finding: 1 High. It is an extract, and leaves out 1 other.")
                && !text.contains("Dust"),
            "{text}"
        );
    }
}

#[test]
fn ids_are_given_once_and_survive_a_change_of_severity() {
    let audit =
        audit().with("grimoire/findings/dismissed/old.md", finding("Old", "Low", "id: F-01"));
    assert_eq!(column(&audit.json(&["report"]), "id"), json!([null, null]));
    assert_eq!(column(&audit.json(&["report", "--assign-ids"]), "id"), json!(["F-02", "F-03"]));
    let raised =
        audit.read("grimoire/findings/dust.md").replace("severity: Low", "severity: Critical");
    audit.write("grimoire/findings/dust.md", raised);
    audit.write("findings/new.md", "# Another\n\nSeverity: Medium\n\n## Description\nText.\n");
    assert_eq!(
        column(&audit.json(&["report", "--assign-ids"]), "id"),
        json!(["F-03", "F-02", "F-04"])
    );
}

#[test]
fn an_id_picks_its_finding_however_it_is_padded() {
    let audit = audit().with("grimoire/findings/old.md", finding("Old", "Low", "id: F-07"));
    for id in ["F-07", "f-7"] {
        assert_eq!(column(&audit.json(&["report", "--id", id]), "id"), json!(["F-07"]));
    }
}

#[test]
fn it_warns_of_a_finding_with_errors() {
    let broken = finding("Theft", "High", "").replace("Vault.sol:2", "Gone.sol:2");
    let output = audit().with("grimoire/findings/theft.md", broken).run(&["report"]);
    assert!(
        output.code == 0 && output.stderr.contains("theft.md:1 still has an error"),
        "{}",
        output.stderr
    );
    assert!(!output.stderr.contains("dust.md:1 still"));
}

#[test]
fn a_reply_is_not_taken_for_a_status() {
    let audit = audit().with(
        "grimoire/findings/theft.md",
        finding("Theft", "High", "") + "\n## Discussion\n\nFixed, they say.\n",
    );
    assert_eq!(column(&audit.json(&["report"]), "status"), json!(["Open", "Fixed"]));
    assert!(audit.run(&["report"]).stderr.contains("theft.md:1 has a reply but no `status`"));
}

#[test]
fn a_firm_restyles_it_but_cannot_drop_the_policy() {
    let audit = audit()
        .with("firm/style.css", ":root { --brand: teal }")
        .with("firm/logo.svg", "<svg/>")
        .with("firm/report.html", "{% extends 'builtin/report.html' %}{% block disclaimer %}Ours, for {{ total.count }}.{% endblock %}");
    let html = audit.run(&["report", "--format", "html", "--template", "firm"]).stdout;
    for piece in
        ["--brand: teal", "svg+xml;base64,", "Ours, for 2.", "default-src 'none'", "id=\"scope\""]
    {
        assert!(html.contains(piece), "no {piece}");
    }
    audit.write("firm/finding.html", "\n{{ finding.titel }}");
    let output = audit.run(&["report", "--format", "html", "--template", "firm"]);
    assert!(output.code == 2 && output.stderr.contains("finding.html:2"), "{}", output.stderr);
}

#[test]
fn what_it_cannot_do_is_refused_before_anything_is_written() {
    let audit = audit();
    let before = audit.read("grimoire/findings/theft.md");
    for (output, remedy) in [("a.pdf", "Chromium"), ("grimoire/findings/theft.md", "another")] {
        let done = Output::of(
            audit.command(&["report", "--assign-ids", "-o", output]).env("PATH", ""),
            "",
        );
        assert!(done.code == 2 && done.stderr.contains(remedy), "{done:?}");
    }
    assert_eq!(audit.read("grimoire/findings/theft.md"), before);
}

#[test]
fn an_audit_with_no_findings_still_gets_a_report() {
    let audit = Audit::new().with("findings.toml", "");
    for format in ["markdown", "html"] {
        assert!(audit.run(&["report", "--format", format]).stdout.contains("holds no findings."));
    }
}

#[test]
fn only_an_earlier_report_is_replaced_without_force() {
    let audit = audit();
    for name in ["notes.md", "notes.html", "notes.json"] {
        audit.write(name, "{}");
        let refused = audit.run(&["report", "-o", name]);
        assert!(refused.code == 2 && refused.stderr.contains("--force"), "{refused:?}");
        assert_eq!(audit.read(name), "{}");
        assert_eq!(audit.run(&["report", "-o", name, "--force"]).code, 0);
        assert_eq!(audit.run(&["report", "-o", name]).code, 0, "{name}");
        assert!(audit.read(name).contains("Theft"));
    }
}
