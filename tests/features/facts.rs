//! What `lookup` says that code does, and the code that `evidence` and the editor put beside a claim.

use serde_json::{Value, json};

use crate::support::Audit;

const CODE: &str = "pragma solidity 0.8.20;
contract Base {
    struct Raffle { uint256 cap;
        uint256 totalRaised; }
    mapping(uint256 => Raffle) raffles;
    function fund(uint256 id) external payable {
        _admit(id);
        raffles[id].totalRaised += msg.value;
        emit Funded(id);
    }
    function _admit(uint256 id) internal virtual {}
}
contract Club is Base {
    address keeper;
    function _admit(uint256 id) internal override {
        require(msg.sender == keeper); // @audit private
        if (raffles[id].totalRaised > raffles[id].cap) revert Full();
    }
}
";

fn lines(rows: &Value) -> Vec<u64> {
    rows.as_array().unwrap().iter().map(|it| it["line"].as_u64().unwrap()).collect()
}

fn club() -> Audit {
    Audit::new().with("src/Club.sol", CODE)
}

#[test]
fn an_inherited_function_has_the_facts_of_the_contract_that_it_is_named_with() {
    let rows = club().json(&["lookup", "Club.fund", "Base.fund", "Club._admit"]);
    let [heir, base, hook] = [0, 1, 2].map(|at| &rows[at]["facts"]);
    assert_eq!(
        [&heir["access"], &base["access"], &hook["access"]],
        ["restricted", "anyone", "internal"]
    );
    assert_eq!(
        ["guards", "writes", "calls", "emits"].map(|it| lines(&heir[it])),
        [vec![16, 17], vec![8], vec![7], vec![9]]
    );
    assert_eq!(heir["guards"][0]["text"], "require(msg.sender == keeper);");
    assert_eq!(
        (lines(&hook["callers"]), &hook["entry_points"][0]["access"]),
        (vec![7], &json!("restricted"))
    );
    assert!(club().json(&["lookup", "Club"])[0]["inherits"].to_string().contains("Base.fund"));
}

#[test]
fn a_field_and_a_state_variable_come_with_their_writers() {
    for name in ["Raffle.totalRaised", "totalRaised", "Base.Raffle.totalRaised", "Club.raffles"] {
        assert_eq!(lines(&club().json(&["lookup", name])[0]["writers"]), [8], "{name}");
    }
    let cap = &club().json(&["lookup", "Raffle.cap"])[0];
    assert_eq!((&cap["citation"], &cap["writers"]), (&json!("src/Club.sol:3"), &json!([])));
}

#[test]
fn a_variable_is_written_by_a_distant_heir_and_not_where_a_namesake_is() {
    let audit = Audit::new()
        .with("src/Base.sol", "contract Base { uint fee; }")
        .with("src/Middle.sol", "import './Base.sol'; contract Middle is Base {}")
        .with(
            "src/Heir.sol",
            "import './Middle.sol'; contract Heir is Middle { function a() external { fee = 1; } }",
        )
        .with(
            "src/Other.sol",
            "import './Base.sol'; contract Other { uint fee; function b() external { fee = 2; } }",
        );
    let writers = &audit.json(&["lookup", "Base.fee"])[0]["writers"];
    assert_eq!(
        Vec::from_iter(writers.as_array().unwrap().iter().map(|it| &it["name"])),
        ["Heir.a"]
    );
}

#[test]
fn a_claim_gets_the_same_lines_on_the_command_line_and_in_the_editor() {
    const NAME: &str = "grimoire/findings/a.md";
    let audit = club()
        .with(NAME, "# Too much\n\n## Description\n\n`Club.fund()` does not check the cap.\n");
    let rows = audit.json(&["evidence"]);
    let claim = rows.as_array().unwrap().iter().find(|it| it["kind"] == "claim").unwrap();
    assert_eq!((&claim["status"], lines(&claim["shown"])[0]), (&json!("unchecked"), 17));

    let mut client = audit.serve();
    client.open(NAME);
    let document = json!({ "uri": client.uri(NAME) });
    let range =
        json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 5, "character": 0 } });
    client.execute("findings.check", json!({}));
    let hints = client
        .request("textDocument/inlayHint", json!({ "textDocument": document, "range": range }));
    let position = &hints[0]["label"][0]["location"]["range"]["start"];
    let places = client.request(
        "textDocument/definition",
        json!({ "textDocument": document, "position": position }),
    );
    let opened = places
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["range"]["start"]["line"].as_u64().unwrap() + 1);
    assert_eq!(Vec::from_iter(opened), lines(&claim["shown"]));
}

#[test]
fn lookup_lists_a_finding_that_gives_only_a_line_number() {
    let audit = crate::support::Audit::vault();
    audit.write("grimoire/findings/bare.md", "# Dust\n\n## Description\n\nSee line 6.\n");
    let citing = audit.json(&["lookup", "src/Vault.sol:6"])[0]["findings"].to_string();
    assert!(citing.contains("bare.md"), "{citing}");
}
