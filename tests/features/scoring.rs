//! The score and the platforms' criteria, through the real binary.

use serde_json::json;

use crate::support::Audit;

const NAME: &str = "findings/treasury.md";
const FINDING: &str = "---\ntitle: No zero address check in the setter\nseverity: High\n---\n\n\
                       ## Description\n\nUsers lose their fees.\n\n## Recommendation\n\nAdd the check.\n";

fn audit() -> Audit {
    Audit::new().with("findings.toml", "platform = \"sherlock\" # for now\n").with(NAME, FINDING)
}

#[test]
fn json_gives_each_deduction_and_the_flag_overrides_the_platform() {
    let audit = audit();
    let row = &audit.json(&["score"])[0];
    assert_eq!(
        (&row["path"], &row["claimed"], &row["predicted"]),
        (&json!(NAME), &json!("High"), &json!(null))
    );
    assert_eq!((&row["score"], &row["verdict"]), (&json!(5), &json!("LIKELY REJECTED")));
    assert_eq!(
        (&row["invalidators"][0]["id"], &row["invalidators"][0]["state"]),
        (&json!("AI-4"), &json!("triggered"))
    );
    let points: Vec<_> =
        row["deductions"].as_array().unwrap().iter().map(|part| &part["points"]).collect();
    assert_eq!(json!(points), json!([60, 20, 15, 10]));
    let row = &audit.json(&["score", "--platform", "codehawks"])[0];
    assert_eq!(
        (&row["score"], &row["invalidators"][0]["state"]),
        (&json!(55), &json!("suspected"))
    );
}

#[test]
fn text_cites_each_rule_once_and_counts_the_verdicts() {
    let output = audit().with("findings/again.md", FINDING).run(&["score"]);
    assert_eq!((output.code, output.stdout.matches("VII.3").count()), (0, 1), "{output:?}");
    assert!(output.stdout.ends_with("2 findings analyzed: 0 ready, 0 needs work, 2 not ready.\n"));
}

#[test]
fn the_report_is_saved_beside_a_whole_report_and_is_not_read_back() {
    let audit = audit().with("out/report.md", "# Audit\n\n## [H-01] Shares are minted twice\n\nText.\n\n## [M-01] Fees round down\n\nText.\n");
    let printed = audit.run(&["score", "out/report.md", "--format", "markdown"]).stdout;
    assert!(
        printed.contains("**Total findings analyzed**: 2")
            && printed.contains("### [M-01] Fees round down"),
        "{printed}"
    );
    let before = audit.json(&["score"]);
    for _ in 0..2 {
        assert_eq!(audit.run(&["score", "out/report.md", "--write"]).code, 0);
    }
    assert!(audit.read("out/Validation-Report.md").starts_with(&printed));
    assert_eq!(audit.json(&["score"]), before);
}

#[test]
fn a_report_that_someone_else_wrote_is_kept() {
    let audit = audit().with("findings/Validation-Report.md", "My notes.\n");
    let output = audit.run(&["score", "--write"]);
    assert!(output.code == 2 && output.stderr.contains("move it away"), "{output:?}");
    assert_eq!(audit.read("findings/Validation-Report.md"), "My notes.\n");
}

#[test]
fn bad_settings_are_named() {
    let audit = audit().with("findings.toml", "platform = \"sherlock\"\n[score]\nrules-off = [\"AI-4\", \"AI-44\", \"cantina/X-1\", \"dust\"]\n");
    let output = audit.run(&["score"]);
    assert!(output.stderr.contains("`AI-44`") && output.stderr.lines().count() == 1, "{output:?}");
    assert!(output.stdout.contains("dismissed: it is switched off here"));
    audit.write("findings.toml", "platform = \"acme\"\n[score.platforms]\nacme = \"acme.yaml\"\n");
    let output = audit.run(&["score"]);
    assert!(output.code == 2 && output.stderr.contains("acme.yaml"), "{output:?}");
}

#[test]
fn the_editor_switches_platform_and_keeps_the_comment() {
    let audit = audit();
    let mut client = audit.serve();
    client.open(NAME);
    client.expect(NAME, "triggered-invalidator");
    assert!(client.hover(NAME, "High").contains("1% and $10"));
    let question = client.execute("findings.switchPlatform", json!({}));
    let choices = question["ask"]["choices"].as_array().unwrap();
    for (value, label) in
        [("immunefi", "Immunefi"), ("grimoire", "A private audit, with the Grimoire template")]
    {
        assert!(choices.contains(&json!({ "value": value, "label": label })), "{choices:#?}");
    }
    client.execute("findings.switchPlatform", json!({ "platform": "immunefi" }));
    assert_eq!(audit.read("findings.toml"), "platform = \"immunefi\" # for now\n");
    client.expect_no(NAME, "triggered-invalidator");
    assert!(client.hover(NAME, "High").contains("Unclaimed yield"));
}

#[test]
fn switching_platform_makes_the_settings_file() {
    let audit = Audit::new().with(NAME, FINDING);
    let mut client = audit.serve();
    client.open(NAME);
    client.execute("findings.switchPlatform", json!({ "platform": "sherlock" }));
    assert_eq!(audit.read("findings.toml"), "platform = \"sherlock\"\n");
    client.expect(NAME, "triggered-invalidator");
}

#[test]
fn answers_given_in_the_editor_change_the_lens_and_the_report() {
    let audit = audit();
    let mut client = audit.serve();
    client.open(NAME);
    let uri = client.uri(NAME);
    assert_eq!(
        client.act(NAME, "zero address", "AI-4 Zero address does not apply")["ask"]["argument"],
        "reason"
    );
    client.execute(
        "findings.dismissInvalidator",
        json!({ "uri": uri, "rule": "AI-4", "reason": "fees: all burnt" }),
    );
    client.execute(
        "findings.rateSignal",
        json!({ "uri": uri, "signal": "root_cause", "rating": "strong" }),
    );
    let recorded = "invalidators:\n  sherlock/AI-4: \"does not apply, because fees: all burnt\"\nsignals:\n  root_cause: strong\n---";
    assert!(client.text(NAME).contains(recorded), "{}", client.text(NAME));
    let lenses = client.request("textDocument/codeLens", json!({ "textDocument": { "uri": uri } }));
    let lens = lenses
        .as_array()
        .unwrap()
        .iter()
        .map(|lens| &lens["command"])
        .find(|lens| lens["command"] == "findings.score")
        .unwrap();
    assert_eq!(lens["title"], "Readiness 75/100 for Sherlock: 2 things to improve");
    let page = client.execute("findings.score", lens["arguments"][0].clone());
    assert!(page["page"]["markdown"].as_str().unwrap().contains("**Acceptance Score**: 75/100"));
}
