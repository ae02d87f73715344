use serde_json::json;

use super::{FINDING, pinned_vault, with_two_comments};
use crate::support::Audit;

const SOURCE: &str = "src/Vault.sol";

#[test]
fn an_unsaved_edit_to_the_code_rechecks_the_findings() {
    let audit = Audit::vault();
    let mut client = audit.serve();
    client.open(FINDING);
    client.open(SOURCE);
    client.expect_no(FINDING, "unknown-name");
    client.replace(SOURCE, "withdraw", "wihtdraw");
    client.expect(FINDING, "unknown-name");
    client.replace(SOURCE, "wihtdraw", "withdraw");
    client.expect_no(FINDING, "unknown-name");
}

#[test]
fn pinned_citations_follow_the_code_and_are_marked_when_it_changes() {
    let (audit, pin) = pinned_vault();
    let mut client = audit.serve();
    client.open(FINDING);
    client.open_with(SOURCE, &with_two_comments());
    assert_eq!(
        client.ask("textDocument/definition", FINDING, "- src/Vau")[0]["range"]["start"]["line"],
        6
    );
    assert!(client.hover(SOURCE, "require(").contains("Theft of deposits"));
    let place =
        json!({ "uri": client.uri(SOURCE), "range": client.range(SOURCE, "require(sent)") });
    assert_eq!(
        client.execute("findings.permalink", place)["copy"],
        format!("https://github.com/acme/vault/blob/{pin}/src/Vault.sol#L7")
    );

    client.expect_no(FINDING, "changed-code");
    client.replace(SOURCE, "require(sent)", "require(sent && open)");
    client.expect(FINDING, "changed-code");
    let page = client.execute("findings.drift", json!({}));
    assert!(
        page["page"]["markdown"].as_str().unwrap().contains("+        require(sent && open);"),
        "{page}"
    );
}

#[test]
fn a_tag_is_marked_until_one_action_writes_it_up() {
    let (audit, _) = pinned_vault();
    audit.write(SOURCE, with_two_comments());
    let mut client = audit.serve();
    client.open(SOURCE);
    client.expect(SOURCE, "unwritten-tag");
    assert_eq!(
        client.execute("findings.tags", json!({}))["locations"]["items"][0]["label"],
        "@audit-low no event"
    );
    client.act(SOURCE, "@audit-low", "Write up");
    let made = audit.read("grimoire/findings/no-event.md");
    assert!(
        made.contains("severity: Low")
            && made.contains("- src/Vault.sol:4\n")
            && made.contains("function deposit()"),
        "{made}"
    );
    client.expect_no(SOURCE, "unwritten-tag");
}

#[test]
fn a_selection_joins_a_finding_or_starts_one() {
    let audit = Audit::vault();
    let mut client = audit.serve();
    client.open(SOURCE);
    let mut place =
        json!({ "uri": client.uri(SOURCE), "range": client.range(SOURCE, "function deposit()") });
    place["finding"] = client.execute("findings.addToFinding", place.clone())["ask"]["choices"][0]
        ["value"]
        .clone();
    client.execute("findings.addToFinding", place.clone());
    assert!(audit.read(FINDING).contains("  - src/Vault.sol:5-9\n  - src/Vault.sol:4\n"));
    place["title"] = json!("Deposits have no cap");
    client.execute("findings.newFromSelection", place);
    assert!(
        audit.read("grimoire/findings/deposits-have-no-cap.md").contains("- src/Vault.sol:4\n")
    );
}

#[test]
fn renaming_a_file_updates_its_citations_and_keeps_the_pin_true() {
    let (audit, _) = pinned_vault();
    let mut client = audit.serve();
    client.open(FINDING);
    client.expect_no(FINDING, "missing-file");
    let files = json!({ "files": [{ "oldUri": client.uri(SOURCE), "newUri": client.uri("src/Bank.sol") }] });
    let edit = client.request("workspace/willRenameFiles", files);
    client.apply(&edit);
    audit.write(FINDING, client.text(FINDING));
    std::fs::rename(audit.path(SOURCE), audit.path("src/Bank.sol")).unwrap();
    let row = &audit.json(&["drift"])[0];
    assert_eq!(
        json!([row["text"], row["status"], row["file"]]),
        json!(["src/Bank.sol:5-9", "moved", "src/Bank.sol"])
    );
}
