//! Setting up, and making findings from the code.

use serde_json::json;

use super::{SOURCE, THEFT, action_titles, editor, of_document, selecting, with};
use crate::support::{Audit, VAULT, git};

const LATE: &str = "        // @audit-high balance is cleared late\n";

/// [`VAULT`] with two tags in `withdraw`.
fn tagged() -> String {
    VAULT
        .replace("        (bool sent", &format!("{LATE}        (bool sent"))
        .replace("require(sent);", "require(sent); // @audit no reason string")
}

fn committed(audit: Audit) -> Audit {
    git(&audit, &["init", "--quiet"]);
    git(&audit, &["add", "src"]);
    git(&audit, &["commit", "--quiet", "--message", "Add the code"]);
    audit
}

#[test]
fn setting_up_asks_for_the_platform_and_pins_the_commit() {
    let audit = committed(Audit::new().with(SOURCE, VAULT));
    let mut client = editor(&audit);
    assert_eq!(client.execute("findings.list", json!({}))["isSetUp"], false);
    assert_eq!(client.execute("findings.init", json!({}))["ask"]["argument"], "platform");
    client.execute("findings.init", json!({ "platform": "sherlock" }));
    let head = git(&audit, &["rev-parse", "HEAD"]);
    let settings = audit.read("findings.toml");
    assert!(settings.contains(&format!("\ncommit = \"{head}\"")), "{settings}");
    assert!(settings.contains("\nplatform = \"sherlock\""), "{settings}");
}

#[test]
fn a_new_finding_on_sherlock_gets_a_severity_and_no_blame_for_what_is_not_typed() {
    let audit = Audit::new().with("findings.toml", "platform = \"sherlock\"").with(SOURCE, VAULT);
    let mut client = editor(&audit);
    let new = json!({ "title": "Fees are lost" });
    let asked = client.execute("findings.new", new.clone());
    assert_eq!(asked["ask"]["argument"], "severity");
    assert_eq!(asked["ask"]["choices"][0]["label"], "High");
    let made = client.execute("findings.new", with(new, json!({ "severity": "Medium" })));
    assert!(made["snippet"].as_str().unwrap().contains("$1"), "{made}");

    let name = "grimoire/findings/fees-are-lost.md";
    client.open(name);
    assert_eq!(client.diagnostics(name, |_| true), [] as [serde_json::Value; 0]);
    let lenses = of_document(&mut client, "textDocument/codeLens", name).to_string();
    assert!(!lenses.contains("/100") && !lenses.contains('✓'), "{lenses}");
    let row = &client.execute("findings.list", json!({}))["findings"][0];
    assert_eq!((&row["severity"], &row["draft"]), (&json!("Medium"), &json!(true)));
    assert!(!audit.problems(&[]).is_empty(), "the command line still says that it is unfinished");
}

#[test]
fn a_selection_that_is_added_twice_is_cited_once_in_the_hidden_context_too() {
    let audit = Audit::new().with("findings.toml", "platform = \"sherlock\"").with(SOURCE, VAULT);
    audit.json(&["new", "Theft", "--from", "src/Vault.sol:5-9"]);
    let mut client = editor(&audit);
    client.open(SOURCE);
    let add = with(selecting(&client, SOURCE, "function deposit()"), json!({ "finding": THEFT }));
    client.execute("findings.addToFinding", add.clone());
    let once = audit.read(THEFT);
    assert!(once.contains("  - src/Vault.sol:5-9\n  - src/Vault.sol:4\n"), "{once}");
    client.execute("findings.addToFinding", add);
    assert_eq!(audit.read(THEFT), once);
}

#[test]
fn writing_up_one_tag_leaves_the_other_open_and_a_second_click_does_no_harm() {
    let audit = Audit::new().with("findings.toml", "").with(SOURCE, tagged());
    let mut client = editor(&audit);
    client.open(SOURCE);
    let place = selecting(&client, SOURCE, "@audit-high");
    let clicks = [(); 2].map(|()| {
        let command = json!({ "command": "findings.newFromTag", "arguments": [place] });
        client.start("workspace/executeCommand", command)
    });
    let name = "grimoire/findings/balance-is-cleared-late.md";
    for click in clicks {
        assert_eq!(client.response(&click)["result"]["opened"], client.uri(name));
    }
    assert_eq!(audit.json(&["list"]).as_array().unwrap().len(), 1);

    audit.json(&["cite", "src/Vault.sol:5-10", "--finding", name]);
    let tags = audit.json(&["tags"]);
    assert_eq!(
        json!([tags[0]["status"], tags[1]["status"], tags[1]["inside_cited_range"]]),
        json!(["written-up", "open", true])
    );
    assert!(action_titles(&mut client, SOURCE, "@audit no")[0].starts_with("Write up"));
}

#[test]
fn with_no_pin_a_citation_outlives_its_tag() {
    let audit = committed(Audit::new().with("findings.toml", "").with(SOURCE, VAULT));
    audit.write(SOURCE, tagged());
    let name =
        audit.json(&["new", "--tag", "src/Vault.sol:6"])["path"].as_str().unwrap().to_owned();
    audit.write(SOURCE, VAULT);
    let mut client = editor(&audit);
    client.open(&name);
    let found = client.ask("textDocument/definition", &name, "- src/Vau");
    assert_eq!(found[0]["range"]["start"]["line"], 5, "{}", audit.read(&name));
}

#[test]
fn with_no_git_a_citation_that_its_deleted_tag_has_shifted_is_reported() {
    let audit = Audit::new().with("findings.toml", "").with(SOURCE, tagged());
    let name =
        audit.json(&["new", "--tag", "src/Vault.sol:6"])["path"].as_str().unwrap().to_owned();
    let before = audit.problems(&[]);
    audit.write(SOURCE, tagged().replace(LATE, ""));
    let after = audit.problems(&[]);
    assert!(after.iter().any(|rule| !before.contains(rule)), "{after:?}\n{}", audit.read(&name));
}

#[test]
fn a_snippet_holds_no_private_note() {
    let audit = Audit::new().with("findings.toml", "").with(SOURCE, tagged());
    audit.json(&["new", "Theft", "--from", "src/Vault.sol:5-10"]);
    let made = audit.read(THEFT);
    assert!(made.contains("require(sent);\n") && !made.contains("@audit"), "{made}");
    assert!(!audit.problems(&[]).contains(&"stale-snippet".to_owned()));
}

#[test]
fn the_cursor_lands_in_a_section_that_is_added() {
    let text = crate::support::FINDING.split("\n## Recommendation").next().unwrap();
    let audit = Audit::vault().with(THEFT, text);
    let mut client = editor(&audit);
    client.open(THEFT);
    client.act(THEFT, "Theft", "Add the `Recommendation`");
    let heading = client.range(THEFT, "## Recommendation")["start"]["line"].as_u64().unwrap();
    assert_eq!(client.take("window/showDocument")["selection"]["start"]["line"], heading + 2);
}
