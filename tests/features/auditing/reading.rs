//! Seeing that a finding is right, and handing it in.

use serde_json::json;

use super::{SOURCE, THEFT, action_titles, editor, of_document, selecting, with};
use crate::support::{Audit, FINDING, VAULT, git};

#[test]
fn a_link_leads_to_where_the_code_is_when_it_is_followed() {
    let audit = Audit::vault();
    git(&audit, &["init", "--quiet"]);
    git(&audit, &["add", "src"]);
    git(&audit, &["commit", "--quiet", "--message", "Add the code"]);
    audit.json(&["pin"]);
    let mut client = editor(&audit);
    client.open(THEFT);
    let link = of_document(&mut client, "textDocument/documentLink", THEFT)[0].take();
    client.open_with(SOURCE, &format!("{}{VAULT}", "// A remark.\n".repeat(10)));
    let resolved = client.request("documentLink/resolve", link);
    assert_eq!(resolved["target"], format!("{}#L15", client.uri(SOURCE)));
}

#[test]
fn hints_tokens_and_marks_show_what_is_cited() {
    let audit = Audit::vault();
    let mut client = editor(&audit);
    client.open(THEFT);
    client.open(SOURCE);
    let hints = of_document(&mut client, "textDocument/inlayHint", THEFT);
    assert!(hints[0]["label"].as_str().unwrap().contains("withdraw"), "{hints}");
    assert_eq!(hints[0]["position"], client.range(THEFT, "src/Vault.sol:5-9")["end"]);

    let tokens = of_document(&mut client, "textDocument/semanticTokens/full", THEFT);
    let lengths: Vec<_> = tokens["data"].as_array().unwrap().chunks(5).map(|it| &it[2]).collect();
    assert!(lengths.contains(&&json!("balances".len())), "{tokens}");

    let marks = of_document(&mut client, "findings/citedLines", SOURCE);
    assert_eq!(marks, json!([{ "first": 4, "last": 8, "severity": "High" }]));
}

#[test]
fn a_colon_that_ends_a_sentence_offers_no_lines() {
    let text = format!("{FINDING}\nThe bug is in Vault.sol:\n\nSee Vault.sol:wi\n");
    let audit = Audit::vault().with(THEFT, text);
    let mut client = editor(&audit);
    client.open(THEFT);
    let offered = client.ask("textDocument/completion", THEFT, "is in Vault.sol:");
    assert!(!offered.to_string().contains("label"), "{offered}");
    let offered = client.ask("textDocument/completion", THEFT, "See Vault.sol:wi");
    assert!(offered.to_string().contains("withdraw"), "{offered}");
}

#[test]
fn a_private_audit_shows_no_score_and_ignoring_comes_last() {
    let audit = Audit::vault().with(THEFT, FINDING.replace("Vault.withdraw", "Vault.withdrew"));
    let mut client = editor(&audit);
    client.open(THEFT);
    let lenses = of_document(&mut client, "textDocument/codeLens", THEFT).to_string();
    assert!(!lenses.contains("/100"), "{lenses}");
    let titles = action_titles(&mut client, THEFT, "withdrew");
    assert!(titles[0].contains("withdraw"), "{titles:?}");
    assert!(titles.last().unwrap().starts_with("Ignore"), "{titles:?}");
}

#[test]
fn a_copy_comes_with_each_of_its_warnings() {
    let more = "\nMerged from: Another finding\n\nSee [the trace](../notes/trace.md).\n";
    let audit = Audit::vault().with(THEFT, FINDING.replace(":5-9", ":5-90") + more);
    let mut client = editor(&audit);
    client.open(THEFT);
    let copy = with(selecting(&client, THEFT, "Theft"), json!({ "to": "sherlock" }));
    let reply = client.execute("findings.export", copy);
    let warnings = reply["warnings"].as_array().unwrap();
    for words in ["no line 90", "../notes/trace.md", "Merged from"] {
        let saying = warnings.iter().filter(|it| it.as_str().unwrap().contains(words));
        assert_eq!(saying.count(), 1, "{words}: {warnings:#?}");
    }
}

#[test]
fn an_answer_with_no_reason_is_recorded() {
    let program = "platform: immunefi\nurl: https://example.com/program\nretrieved: 2026-01-01\n\
        assets: [{path: src/Vault.sol, category: smart_contract}]\n\
        impacts: [{name: Theft of funds, severity: High, category: smart_contract}]\n";
    let settings = "platform = \"immunefi\"\nprogram = \"program.yaml\"\n";
    let audit = Audit::vault().with("findings.toml", settings).with("program.yaml", program);
    let mut client = editor(&audit);
    client.open(THEFT);
    let place = selecting(&client, THEFT, "Theft");
    let page = client.execute("findings.triage", place.clone())["page"].take();
    assert!(!page["view"]["body"].as_str().unwrap().contains("exploit_holds"), "{page}");
    let is_yes = |it: &&serde_json::Value| {
        it["argument"]["question"] == "exploit_holds" && it["argument"]["answer"] == "yes"
    };
    let button = page["targets"].as_array().unwrap().iter().find(is_yes).unwrap();
    let argument = with(button["argument"].clone(), json!({ "uri": place["uri"], "reason": "" }));
    client.execute(button["command"].as_str().unwrap(), argument);
    assert!(client.text(THEFT).contains("exploit_holds: \"yes\"\n"), "{}", client.text(THEFT));
}

#[test]
fn an_unsaved_tab_is_checked_against_the_code() {
    let audit = Audit::vault();
    let mut client = editor(&audit);
    let text = FINDING.replace(":5-9", ":5-90");
    let tab = json!({ "uri": "untitled:Untitled-1", "languageId": "markdown", "version": 1, "text": text });
    client.notify("textDocument/didOpen", json!({ "textDocument": tab }));
    client.wait("the tab's diagnostics", |client| {
        let published = client.published.get("untitled:Untitled-1")?.to_string();
        published.contains("invalid-line-range").then_some(())
    });
}
