use serde_json::{Value, json};

use super::{NAME, finding, vault, with_an_invention};
use crate::support::{Agent, Audit, every_command, git};

#[test]
fn a_tool_gives_what_its_command_prints_as_the_disk_is_now() {
    let audit = with_an_invention();
    let mut agent = Agent::start(&audit, &[]);
    for name in ["check", "list", "score", "dupes", "tags", "map"] {
        assert_eq!(agent.call(name, json!({}))["data"], audit.json(&[name]), "{name}");
    }
    assert_eq!(agent.call("template", json!({ "full": true }))["data"], audit.json(&["template"]));
    let invention = audit.json(&["check"])[0]["path"].as_str().unwrap().to_owned();
    let receipt = agent.call("evidence", json!({ "paths": invention }));
    assert_eq!(receipt["data"], audit.json(&["evidence", &invention]));
    audit
        .write("src/Vault.sol", audit.read("src/Vault.sol").replace("convertToAssets", "drainAll"));
    let checked = agent.call("check", json!({ "paths": NAME }));
    assert!(!checked["data"].to_string().contains("unknown-name"), "{checked}");
    assert!(checked["notes"][0]["message"].as_str().unwrap().starts_with("Checked 1 finding"));
}

#[test]
fn a_tool_that_is_marked_read_only_takes_no_argument_that_writes() {
    let audit = every_command::audit();
    let mut agent = Agent::start(&audit, &[]);
    let read_only: Vec<Value> =
        agent.tools().into_iter().filter(|it| it["annotations"]["readOnlyHint"] == true).collect();
    let before = audit.files();
    let mut answered = 0;
    for (_, words, arguments) in every_command::cases() {
        let name = words.split(' ').next().unwrap();
        if read_only.iter().any(|tool| tool["name"] == name) {
            let body = agent.call(name, arguments);
            let error = body["error"].as_str().unwrap_or_default();
            assert!(!error.contains("only reads"), "{words} tried to write");
            answered += usize::from(error.is_empty());
        }
    }
    assert!(answered > 12 && audit.files() == before);
    assert!(agent.error("check", json!({ "fix": true })).contains("has no argument `fix`"));
    assert!(agent.error("set", json!({})).contains("needs the argument `file`"));
    agent.call("new", json!({ "title": "Dust" }));
    assert!(audit.files() != before);
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_root_and_no_secret_is_reached() {
    let outside = Audit::new().with("secret.md", finding("SECRET at src/Vault.sol:900."));
    let audit = vault().with(".env", "SECRET=1");
    std::os::unix::fs::symlink(outside.root(), audit.path("link")).unwrap();
    let (before, mut agent) = (outside.files(), Agent::start(&audit, &[]));
    let file = outside.path("secret.md");
    for (name, arguments) in [
        ("check", json!({ "paths": file })),
        ("list", json!({ "paths": outside.root() })),
        ("evidence", json!({ "paths": "link" })),
        ("export", json!({ "paths": "link/secret.md", "to": "json" })),
        ("fix", json!({ "paths": file, "unsafe_fixes": true })),
        ("dismiss", json!({ "file": "link/secret.md" })),
        ("import", json!({ "files": ".env" })),
        ("import", json!({ "files": "-" })),
        ("lookup", json!({ "code": ".env:1" })),
        ("review_init", json!({ "report": file })),
        ("report", json!({ "output": outside.path("report.md") })),
        ("report", json!({ "output": "link/report.md" })),
        ("report", json!({ "output": "src/Vault.sol", "force": true })),
    ] {
        let body = agent.call(name, arguments);
        assert!(
            body["error"].is_string() && !body.to_string().contains("SECRET"),
            "{name}: {body}"
        );
    }
    assert_eq!(outside.files(), before);
}

#[test]
fn a_poc_is_offered_only_with_the_flag() {
    let audit = vault().with(NAME, finding("It has no PoC."));
    let is_offered = |agent: &mut Agent| agent.tools().iter().any(|tool| tool["name"] == "poc");
    let (mut plain, mut allowed) =
        (Agent::start(&audit, &[]), Agent::start(&audit, &["--allow-poc"]));
    assert!(!is_offered(&mut plain) && is_offered(&mut allowed));
    assert!(plain.error("poc", json!({ "file": NAME })).contains("--allow-poc"));
    assert_eq!(allowed.call("poc", json!({ "file": NAME }))["data"][0]["outcome"], "not_runnable");
}

#[test]
fn a_long_result_comes_in_pages_that_add_up() {
    let claims: String = (900..1400).map(|line| format!("See src/Vault.sol:{line}.\n")).collect();
    let audit = vault().with(NAME, finding(&claims));
    let mut agent = Agent::start(&audit, &[]);
    let (mut rows, mut cursor) = (Vec::new(), Value::Null);
    while rows.is_empty() || cursor.is_string() {
        let mut page = agent.call("evidence", json!({ "cursor": cursor }));
        assert!(page["pages"].as_u64().unwrap() > 2);
        rows.append(page["data"].as_array_mut().unwrap());
        cursor = page["next_cursor"].take();
    }
    assert_eq!(json!(rows), audit.json(&["evidence"]));
}

#[test]
fn a_lookup_is_of_the_audited_commit_and_holds_no_private_note() {
    let audit = vault();
    for words in
        ["init -q", "remote add origin https://github.com/acme/vault", "add src", "commit -qm Code"]
    {
        git(&audit, &words.split(' ').collect::<Vec<_>>());
    }
    audit.run(&["pin"]);
    let noted = "        // @audit mine\n        totalShares -= shares;";
    audit.write(
        "src/Vault.sol",
        "\n\n".to_owned()
            + &audit.read("src/Vault.sol").replace("        totalShares -= shares;", noted),
    );
    for written in ["Vault.withdraw", "withdraw()", "Vault::withdraw", "src/Vault.sol:40-51"] {
        let row = &audit.json(&["lookup", written])[0];
        assert_eq!([&row["name"], &row["citation"]], ["Vault.withdraw", "src/Vault.sol:38-48"]);
        assert!(row["permalink"].as_str().unwrap().ends_with("/src/Vault.sol#L38-L48"));
        let snippet = row["snippet"].as_str().unwrap();
        assert!(snippet.starts_with("```solidity\nfunction withdraw") && !snippet.contains("mine"));
        assert!(row["findings"][0]["title"].as_str().unwrap().starts_with("Theft of all"));
    }
}

#[test]
fn a_lookup_gives_each_overload_and_names_what_there_is() {
    let code = "contract Pool {\n    uint fee;\n    function swap() public {}\n    function swap(uint a) public {}\n}\n";
    let audit = vault().with("src/Pool.sol", code);
    let rows = audit.json(&["lookup", "Pool.swap"]);
    assert_eq!([&rows[0]["start_line"], &rows[1]["start_line"]], [3, 4]);
    assert_eq!(audit.json(&["lookup", "Pool.fee"])[0]["citation"], "src/Pool.sol:2");
    assert_eq!(audit.json(&["lookup", "Pool"])[0]["declares"][0]["name"], "Pool.fee");
    assert!(audit.run(&["lookup", "Pool.drain"]).stderr.contains("src/Pool.sol declares swap"));
    assert!(audit.run(&["lookup", "withdrew"]).stderr.contains("did you mean `withdraw`"));
}

#[test]
fn a_report_cannot_become_an_agents_instructions_or_take_the_repositorys_template() {
    let audit = with_an_invention().with("theme/style.css", "");
    let mut agent = Agent::start(&audit, &[]);
    for name in
        ["CLAUDE.md", "src/AGENTS.md", ".mcp.json", ".claude/settings.json", "opencode.json"]
    {
        agent.error("report", json!({ "output": name }));
        assert!(!audit.path(name).exists(), "{name}");
    }
    assert!(agent.error("report", json!({ "template": "theme" })).contains("may have come with"));
    assert_eq!(agent.call("report", json!({ "output": "draft.md" }))["status"], 0);
}

fn call(id: usize, name: &str, arguments: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": { "name": name, "arguments": arguments } })
}

#[test]
fn every_request_is_answered() {
    let audit = vault();
    let mut agent = Agent::start(&audit, &[]);
    for (line, code) in [
        ("not JSON", -32700),
        ("[]", -32600),
        (r#"{"jsonrpc":"2.0","id":7}"#, -32600),
        (r#"{"id":7,"method":"ping"}"#, -32600),
        (r#"{"jsonrpc":"2.0","id":7,"method":"dance"}"#, -32601),
    ] {
        agent.send(line);
        assert_eq!(agent.next()["error"]["code"], code, "{line}");
    }
    agent.send(
        call(8, "new", json!({ "title": "Theft HALF" })).to_string().replace("HALF", r"\ud83d"),
    );
    assert_eq!(agent.next()["result"]["structuredContent"]["status"], 0);
}

#[test]
fn added_and_empty_arguments_do_no_harm_but_a_misspelt_one_is_refused() {
    let audit = with_an_invention();
    let mut agent = Agent::start(&audit, &[]);
    let plain = agent.call("check", json!({}))["data"].take();
    let filled = json!({ "paths": [""], "platform": "", "format": "", "wait_for_previous": true, "explanation": "To see" });
    assert_eq!(agent.call("check", filled)["data"], plain);
    assert_eq!(
        agent.call("new", json!({ "title": "Dust", "from": "", "context": [] }))["status"],
        0
    );
    for stray in ["path", "file", "platfrom"] {
        assert!(agent.error("fix", json!({ stray: NAME })).contains("has no argument"));
    }
    assert!(agent.call("map", json!({ "summary": true }))["data"]["modules"].is_array());
    assert_eq!(
        agent.call("map", json!({ "contract": "Vault" }))["data"]["contracts"][0]["name"],
        "Vault"
    );
}

#[test]
fn parallel_calls_on_one_finding_all_take_effect() {
    let audit = with_an_invention();
    let mut agent = Agent::start(&audit, &[]);
    let places = [26, 27, 39, 40, 44].map(|line| format!("src/Vault.sol:{line}"));
    (2..).zip(&places).for_each(|(id, code)| {
        agent.send(call(id, "cite", json!({ "code": code, "finding": NAME })))
    });
    for _ in &places {
        assert_eq!(agent.next()["result"]["structuredContent"]["error"], Value::Null);
    }
    assert!(places.iter().all(|it| audit.read(NAME).contains(it)), "{}", audit.read(NAME));
}

#[test]
fn a_server_that_starts_elsewhere_asks_for_the_clients_roots() {
    let (home, other, audit) = (Audit::new(), Audit::new(), vault());
    let mut agent = Agent::declaring(&home, &[], json!({ "roots": {} }));
    agent.send(call(2, "new", json!({ "title": "Dust" })));
    let asked = agent.next();
    assert_eq!(asked["method"], "roots/list");
    let roots = [&other, &audit]
        .map(|it| json!({ "uri": tower_lsp::lsp_types::Url::from_file_path(it.root()).unwrap() }));
    agent.send(json!({ "jsonrpc": "2.0", "id": asked["id"], "result": { "roots": roots } }));
    agent.next();
    assert!(audit.path("grimoire/findings/dust.md").exists());
    assert!(home.files().is_empty() && other.files().is_empty());
}

#[test]
fn the_authors_tools_are_those_of_the_skill_and_their_answers_are_short() {
    let overloads: String =
        (0..9).map(|it| format!("contract C{it} {{ function swap() public {{}} }}\n")).collect();
    let audit = vault().with("src/Many.sol", overloads);
    let mut agent = Agent::start(&audit, &["--tools", "author"]);
    let (tools, skill) =
        (agent.tools(), include_str!("../../../editors/agents/skills/findings/SKILL.md"));
    for name in tools.iter().map(|it| it["name"].as_str().unwrap()) {
        assert!(
            skill.contains(&format!("`{name}`")) || skill.contains(&format!("findings {name}")),
            "{name}"
        );
    }
    // A token of JSON is rarely shorter than three bytes.
    assert!(json!(tools).to_string().len() < 3 * 2500, "{}", json!(tools).to_string().len());
    assert!(agent.error("report", json!({})).contains("only the author's tools"));
    for (name, mut arguments) in
        [("template", json!({ "platform": "immunefi" })), ("lookup", json!({ "code": "swap" }))]
    {
        let short = agent.call(name, arguments.clone()).to_string().len();
        arguments["full"] = true.into();
        assert!(2 * short < agent.call(name, arguments).to_string().len(), "{name}");
    }
}
