//! The map, bundles and merging, through the real binary.

use serde_json::{Value, json};

use crate::support::Audit;

const DESK: &str = "\
import {IFeed} from 'feeds/IFeed.sol';
contract Desk {
    IFeed feed;
    function setFeed(IFeed to) external onlyOwner { feed = to; }
    function borrow() external { feed.latestAnswer(); }
    function repay() external {}
    function liquidate() external {}
}
";

fn audit() -> Audit {
    Audit::vault()
        .with("foundry.toml", "")
        .with("src/Desk.sol", DESK)
        .with(
            "lib/feeds/src/IFeed.sol",
            "interface IFeed { function latestAnswer() external view; }",
        )
        .with("test/Desk.t.sol", "contract DeskTest {}")
}

fn names(map: &Value) -> Vec<&str> {
    map["contracts"].as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap()).collect()
}

#[test]
fn the_map_has_contracts_edges_modules_and_findings() {
    let map = audit().json(&["map"]);
    assert_eq!(names(&map), ["Desk", "Vault"]);
    let (desk, vault) = (&map["contracts"][0], &map["contracts"][1]);
    assert_eq!(
        (&desk["file"], &desk["kind"], &desk["inherits"]),
        (&json!("src/Desk.sol"), &json!("contract"), &json!([]))
    );
    assert_eq!(
        desk["labels"][0],
        json!({"label": "Lending", "confidence": 70, "evidence": ["function borrow", "function repay", "function liquidate"]})
    );
    assert_eq!(desk["settable"][0]["read_by"][0]["function"], "borrow");
    assert_eq!(
        (&desk["findings"], &vault["findings"][0]["path"]),
        (&json!([]), &json!("grimoire/findings/theft.md"))
    );
    assert_eq!(
        map["edges"][0],
        json!({"from": "src/Desk.sol", "to": "lib/feeds/src/IFeed.sol", "kind": "import", "line": 1})
    );
    assert_eq!(map["findings"][0]["module_id"], "vault");
    let module = map["modules"]
        .as_array()
        .unwrap()
        .iter()
        .find(|module| module["module_id"] == "desk")
        .unwrap();
    assert_eq!(module["boundary_edges"][0]["risk"], "Lending-Oracle");
}

#[test]
fn the_map_is_shown_whole_in_part_and_as_a_diagram() {
    let audit = audit();
    let shown = |arguments: &[&str]| audit.run(&[&["map"], arguments].concat()).stdout;
    assert!(shown(&[]).contains("Module desk") && shown(&[]).contains("read live in borrow"));
    assert!(!shown(&["--summary"]).contains("Entry points"));
    assert!(shown(&["--contract", "Vault"]).starts_with("Vault\n-----\n"));
    assert!(shown(&["--format", "mermaid"]).starts_with("flowchart LR\n"));
    let slip = audit.run(&["map", "--contract", "Dsek"]);
    assert!(slip.code == 2 && slip.stderr.contains("did you mean `Desk`?"), "{slip:?}");
}

#[test]
fn named_paths_are_the_scope_wherever_they_lie() {
    let audit = audit();
    assert_eq!(
        names(&audit.json(&["map", "src/Vault.sol", "test/Desk.t.sol"])),
        ["Vault", "DeskTest"]
    );
    assert_eq!(names(&audit.json(&["map", "lib/feeds"])), ["IFeed"]);
    assert_eq!(names(&audit.json(&["map", "."])), ["Desk", "Vault"]);
}

#[test]
fn a_file_that_cannot_be_mapped_is_named_and_the_rest_are() {
    let audit = audit()
        .with("src/Half.sol", "contract Half { function f( }")
        .with("src/Blob.sol", b"\0\x01\0\0\xff\0");
    let output = audit.run(&["map", "--summary"]);
    assert_eq!(output.code, 0);
    assert!(
        output.stderr.contains("src/Half.sol is mapped, but")
            && output.stderr.contains("src/Blob.sol is skipped"),
        "{output:?}"
    );
    assert!(output.stdout.contains("3 contracts"));
    let empty = Audit::new().run(&["map"]);
    assert!(
        empty.code == 2 && empty.stderr.contains("no Solidity contract is in scope"),
        "{empty:?}"
    );
}

#[test]
fn bundles_hold_no_findings_and_replace_only_bundles() {
    let audit = audit();
    let written = audit.json(&["bundle", "--contract", "Vault"]);
    assert_eq!(written[0]["path"], ".findings/bundles/vault--Vault--Generic.md");
    let text = audit.read(".findings/bundles/vault--Vault--Generic.md");
    assert!(text.contains("contract Vault {") && !text.contains("Theft of deposits"));

    for _ in 0..2 {
        assert_eq!(audit.run(&["bundle", "-o", "grimoire/findings"]).code, 0);
    }
    assert_eq!(audit.json(&["list"]).as_array().unwrap().len(), 1, "a bundle is not a finding");
    audit.write("src/Desk.sol", "");
    assert!(
        audit
            .run(&["bundle", "-o", "grimoire/findings"])
            .stderr
            .contains("desk--Desk--Lending.md is from an earlier map")
    );
    audit.write("notes/vault--Vault--Generic.md", "My notes.");
    assert_eq!(audit.run(&["bundle", "-o", "notes"]).code, 2);
    assert_eq!(audit.read("notes/vault--Vault--Generic.md"), "My notes.");
}

#[test]
fn merge_goes_on_past_a_bad_file_and_then_fails() {
    let finding = |title, confidence| json!({"title": title, "root_cause_key": "k", "confidence": confidence});
    let audit = Audit::new()
        .with("a.json", json!({"findings": [finding("Weak", 50)]}).to_string())
        .with("bad.json", "{");
    let input = json!({"final_findings": [finding("Strong", 90)]}).to_string();
    let output = audit.run_with_input(&["merge", "a.json", "bad.json", "-"], &input);
    let merged: Value = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!(
        merged,
        json!({"final_findings": [finding("Strong", 90)], "module_conclusions": []})
    );
    assert!(output.code == 2 && output.stderr.contains("bad.json: it is not JSON"), "{output:?}");
    assert_eq!(audit.run(&["merge", "a.json"]).code, 0);
}

#[test]
fn the_editor_shows_the_map_and_follows_unsaved_code() {
    let audit = audit().with("grimoire/findings/a.md", "---\nmodule_id: desc\n---\n");
    let mut client = audit.serve();
    client.open("grimoire/findings/a.md");
    client.expect("grimoire/findings/a.md", "unknown-module");
    client.open("src/Desk.sol");
    assert!(client.hover("src/Desk.sol", "Desk").contains("Lending (70)"));
    let markdown = |reply: Value| reply["page"]["markdown"].as_str().unwrap().to_owned();
    assert!(
        markdown(client.execute("findings.map", json!({}))).contains("## Module `desk` (Lending")
    );
    assert!(
        markdown(client.act("src/Desk.sol", "Desk", "Show the map of")).starts_with("## `Desk`")
    );
    let leads = client.act("src/Desk.sol", "Desk", "List where to look").to_string();
    assert!(leads.contains("reads the settable feed live"), "{leads}");
    let bundle = client.execute("findings.bundle", json!({"contract": "Desk", "label": "Lending"}));
    assert!(markdown(bundle).contains("## Lending checks"));

    client.replace("src/Desk.sol", "contract Desk", "contract Desc");
    client.expect_no("grimoire/findings/a.md", "unknown-module");
}

#[test]
fn an_action_writes_the_module_and_labels_that_the_citations_give() {
    let (audit, name) = (audit(), "grimoire/findings/theft.md");
    let mut client = audit.serve();
    client.open(name);
    client.execute("findings.map", json!({}));
    client.act(name, "severity", "Add the module");
    assert!(
        client.text(name).contains("Vault.sol:5-9\nmodule_id: vault\nlabels: [Generic]\n---\n"),
        "{}",
        client.text(name)
    );
}

#[test]
fn only_the_loop_that_bisects_is_passed_over() {
    let code = "contract List {\n uint[] all;\n function add() external { all.push(1); }\n function withdraw() external {\n  uint mid; uint high = all.length;\n  while (mid < high) { high = (mid + high) / 2; }\n  for (uint i; i < all.length; i++) { all[i] = mid; }\n }\n}\n";
    let map = Audit::new().with("findings.toml", "").with("src/List.sol", code).json(&["map"]);
    let map = map.to_string();
    let loops = map.split_once("\"loops\":").unwrap().1.split_once("}]").unwrap().0;
    assert!(loops.contains("\"line\":7") && !loops.contains("\"line\":6"), "{loops}");
}
