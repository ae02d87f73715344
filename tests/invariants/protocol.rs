//! The protocol holds: sync, positions, push and pull, roots, settings, bad frames and exits.

use serde_json::{Value, json};

use crate::support::{Audit, Client, FINDING, VAULT};

const THEFT: &str = "grimoire/findings/theft.md";

fn initialized(audit: &Audit, params: Value) -> (Client, Value) {
    let mut client = Client::spawn(audit);
    let capabilities = client.initialize(params)["capabilities"].take();
    (client, capabilities)
}

fn with_poc(path: &str) -> String {
    FINDING.replace(
        "## Recommendation",
        &format!("## Proof of Concept\n\n@{path}\n\n## Recommendation"),
    )
}

#[test]
fn a_diagnostic_follows_the_typing() {
    let audit = Audit::vault();
    let mut client = audit.serve();
    client.open(THEFT);
    assert_eq!(client.diagnostics(THEFT, |_| true), [] as [Value; 0]);
    client.replace(THEFT, "High", "Hihg");
    assert_eq!(client.expect(THEFT, "invalid-severity")["range"], client.range(THEFT, "Hihg"));
    client.act(THEFT, "Hihg", "Change");
    assert_eq!(client.text(THEFT), FINDING);
    client.expect_no(THEFT, "invalid-severity");
}

#[test]
fn a_request_sees_every_edit_before_it() {
    let audit = Audit::vault();
    let mut client = audit.serve();
    client.open(THEFT);
    for _ in 0..300 {
        client.replace(THEFT, "deposits via", "deposits x via");
        client.replace(THEFT, "deposits x via", "deposits via");
    }
    client.replace(THEFT, "5-9", "4");
    assert!(client.hover(THEFT, "src/Vau").contains("function deposit"));
}

#[test]
fn columns_count_in_the_agreed_encoding() {
    let audit = Audit::vault();
    let text = FINDING
        .replace("context:\n  - src/Vault.sol:5-9", "context: [src/😀é.md, src/Vault.sol:5-99]");
    audit.write("src/😀é.md", "");
    for (encodings, agreed, column) in
        [(json!(null), "utf-16", 36), (json!(["utf-8", "utf-16"]), "utf-8", 39)]
    {
        let (mut client, capabilities) = initialized(
            &audit,
            json!({ "capabilities": { "general": { "positionEncodings": encodings } } }),
        );
        assert_eq!(capabilities["positionEncoding"], agreed);
        client.open_with(THEFT, &text);
        assert_eq!(
            client.expect(THEFT, "invalid-line-range")["range"]["start"],
            json!({ "line": 4, "character": column })
        );
        let range = json!({ "start": { "line": 4, "character": column + 3 }, "end": { "line": 4, "character": column + 4 } });
        let document = json!({ "uri": client.uri(THEFT), "version": 1 });
        client.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "range": range, "text": "" }] }),
        );
        client.expect_no(THEFT, "invalid-line-range");
    }
}

#[test]
fn unsaved_solidity_counts_for_a_closed_finding() {
    let audit = Audit::vault();
    let mut client = audit.serve();
    client.open_with("src/Vault.sol", "contract Vault {}\n");
    client.expect(THEFT, "invalid-line-range");
    client.close("src/Vault.sol");
    client.expect_no(THEFT, "invalid-line-range");
}

#[test]
fn changes_on_disk_count_where_the_client_watches_nothing() {
    let audit = Audit::vault().with(THEFT, with_poc("pocs/new/Theft.t.sol"));
    let mut client = audit.serve();
    client.open(THEFT);
    client.expect(THEFT, "missing-poc-file");
    audit.write("pocs/new/Theft.t.sol", "contract Theft {}");
    client.expect_no(THEFT, "missing-poc-file");

    audit.remove("src");
    audit.write("src/Vault.sol", "contract Vault {}\n");
    client.expect(THEFT, "invalid-line-range");
    audit.write("src/Vault.sol", VAULT);
    client.expect_no(THEFT, "invalid-line-range");

    audit.write("grimoire/findings/new.md", "Only a note.");
    client.expect("grimoire/findings/new.md", "missing-frontmatter");
    audit.remove("grimoire/findings/new.md");
    client.diagnostics("grimoire/findings/new.md", <[Value]>::is_empty);
}

#[test]
fn other_markdown_gets_nothing() {
    let audit = Audit::vault().with("README.md", "# Vault\n\nSee `Gone.sol:99` and src/\n");
    let mut client = audit.serve();
    client.open("README.md");
    assert_eq!(client.ask("textDocument/completion", "README.md", "src/"), Value::Null);
    client.take("findings/changed");
    assert!(client.published.is_empty(), "{:?}", client.published);
}

#[test]
fn a_client_that_pulls_is_pushed_nothing() {
    let audit = Audit::vault().with("grimoire/findings/closed.md", "A note.");
    let capabilities = json!({ "textDocument": { "diagnostic": {} }, "workspace": { "diagnostics": { "refreshSupport": true } } });
    let (mut client, offered) = initialized(&audit, json!({ "capabilities": capabilities }));
    assert_eq!(offered["diagnosticProvider"]["workspaceDiagnostics"], true);
    client.open(THEFT);
    client.take("workspace/diagnostic/refresh");
    let all = client.request("workspace/diagnostic", json!({ "previousResultIds": [] }));
    assert_eq!(all["items"][0]["uri"], client.uri("grimoire/findings/closed.md"));
    let known = json!([{ "uri": all["items"][0]["uri"], "value": all["items"][0]["resultId"] }]);
    assert_eq!(
        client.request("workspace/diagnostic", json!({ "previousResultIds": known }))["items"],
        json!([])
    );

    client.open_with("src/Vault.sol", "contract Vault {}\n");
    client.take("workspace/diagnostic/refresh");
    let report = client.request(
        "textDocument/diagnostic",
        json!({ "textDocument": { "uri": client.uri(THEFT) } }),
    );
    assert!(
        report["items"].as_array().unwrap().iter().any(|it| it["code"] == "invalid-line-range")
    );
    assert!(client.published.is_empty());
}

#[test]
fn a_client_that_cannot_be_told_to_pull_again_is_pushed_to() {
    let audit = Audit::vault();
    let (mut client, offered) =
        initialized(&audit, json!({ "capabilities": { "textDocument": { "diagnostic": {} } } }));
    assert!(offered["diagnosticProvider"].is_null());
    client.open_with(THEFT, "");
    client.expect(THEFT, "missing-frontmatter");
}

#[test]
fn with_no_root_a_finding_finds_its_own() {
    let audit = Audit::vault();
    let (mut client, _) = initialized(&audit, json!({ "capabilities": {}, "rootUri": null }));
    client.open_with(THEFT, &FINDING.replace("5-9", "5-99"));
    client.expect(THEFT, "invalid-line-range");
}

#[test]
fn each_of_several_roots_has_its_own_code() {
    let audit = Audit::new()
        .with("a/src/Vault.sol", VAULT)
        .with("a/findings/theft.md", FINDING)
        .with("b/findings/theft.md", FINDING);
    audit.write("a/inner/GRIMOIRE.md", "");
    audit.write("a/inner/findings/theft.md", FINDING);
    let mut client = Client::spawn(&audit);
    let [a, b] = ["a", "b"].map(|name| json!([{ "uri": client.uri(name), "name": name }]));
    client.initialize(json!({ "capabilities": {}, "workspaceFolders": a }));
    client.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": { "added": b, "removed": [] } }),
    );
    client.expect("b/findings/theft.md", "missing-file");
    client.expect("a/inner/findings/theft.md", "missing-file");
    client.open("a/findings/theft.md");
    client.expect_no("a/findings/theft.md", "missing-file");
    client.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": { "added": [], "removed": b } }),
    );
    client.diagnostics("b/findings/theft.md", <[Value]>::is_empty);
}

#[test]
fn settings_change_in_the_editor_and_in_the_file() {
    let name = "grimoire/findings/[H-01] Théft.md";
    let audit = Audit::vault().with(name, FINDING);
    let mut client = audit.serve();
    client.open(name);
    assert_eq!(client.expect(name, "file-name")["severity"], 2);
    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "findings": { "rules": { "file-name": "off" } } } }),
    );
    client.expect_no(name, "file-name");
    audit.write("findings.toml", "exlude = []\n[rules]\nfile-name = \"error\"\n");
    assert_eq!(client.expect(name, "file-name")["severity"], 1);
    assert!(
        client.expect("findings.toml", "unknown-setting")["message"]
            .as_str()
            .unwrap()
            .contains("`exclude`")
    );
    audit.write("findings.toml", "[rules\n");
    assert!(
        client.take("window/showMessage")["message"].as_str().unwrap().contains("findings.toml:1")
    );
    client.expect("findings.toml", "invalid-settings");
}

#[test]
fn indexing_shows_progress() {
    let audit = Audit::vault();
    let mut client = audit.serve();
    let token = client.take("window/workDoneProgress/create")["token"].take();
    for kind in ["begin", "end"] {
        let progress = client.take("$/progress");
        assert_eq!((&progress["token"], progress["value"]["kind"].as_str()), (&token, Some(kind)));
    }
}

/// A root so large that the server answers its editor before it has read it all.
fn large_audit() -> Audit {
    let audit = Audit::vault();
    (0..300).for_each(|n| audit.write(&format!("grimoire/findings/{n}.md"), FINDING));
    audit
}

#[test]
fn a_command_asked_for_during_the_load_sees_every_finding() {
    let audit = large_audit();
    let reply = audit.serve().execute("findings.list", json!({ "format": "json" }));
    let expected = audit.json(&["list"]);
    assert_eq!(reply["data"].as_array().unwrap().len(), expected.as_array().unwrap().len());
}

#[test]
fn a_rename_during_the_load_reaches_every_finding() {
    let audit = large_audit();
    let mut client = audit.serve();
    let file =
        json!({ "oldUri": client.uri("src/Vault.sol"), "newUri": client.uri("src/Bank.sol") });
    let edit = client.request("workspace/willRenameFiles", json!({ "files": [file] })).to_string();
    assert!((0..300).all(|n| edit.contains(&format!("/{n}.md"))), "{edit}");
}

#[test]
fn references_asked_for_during_the_load_reach_every_finding() {
    let audit = large_audit();
    let mut client = audit.serve();
    client.open("src/Vault.sol");
    let places = client.ask("textDocument/references", "src/Vault.sol", "msg.sender.call");
    let places = places.to_string();
    assert!((0..300).all(|n| places.contains(&format!("/{n}.md"))), "{places}");
}

#[test]
fn a_command_reads_a_folder_of_which_only_a_note_is_open() {
    let audit = Audit::new()
        .with("note.md", "To do.")
        .with("A.sol", "contract A {} // @audit-low no event");
    let (mut client, _) = initialized(&audit, json!({ "capabilities": {}, "rootUri": null }));
    client.open("note.md");
    let refresh = json!({ "command": "findings.map", "arguments": [{ "quiet": true }] });
    let id = client.start("workspace/executeCommand", refresh);
    let refused = client.response(&id).to_string();
    assert!(refused.contains("this folder has not been read"), "{refused}");
    let reply = client.execute("findings.tags", json!({ "format": "json" }));
    assert_eq!(reply["data"].as_array().unwrap().len(), 1, "{reply}");
}

#[test]
fn a_request_that_waits_can_be_cancelled() {
    let audit = Audit::vault();
    let mut client = audit.serve();
    // The command waits for the editor to show the file, and this editor has not looked yet.
    let id = client.start(
        "workspace/executeCommand",
        json!({ "command": "findings.new", "arguments": [{ "title": "Slow" }] }),
    );
    client.is_unresponsive = true;
    client.take("window/showDocument");
    client.notify("$/cancelRequest", json!({ "id": id }));
    assert_eq!(client.response(&id)["error"]["code"], -32800);
}

#[test]
fn no_bad_message_stops_the_server() {
    let audit = Audit::vault();
    let mut client = audit.serve();
    for (body, code) in [
        ("{not json", -32700),
        ("[]", -32600),
        ("{\"a\":1}", -32600),
        (&"[".repeat(100_000), -32700),
    ] {
        client.send(body);
        assert_eq!(client.response(&Value::Null)["error"]["code"], code, "{body:.20}");
    }
    for (method, code) in
        [("no/such", -32601), ("$/no/such", -32601), ("textDocument/hover", -32602)]
    {
        let id = client.start(method, json!({}));
        assert_eq!(client.response(&id)["error"]["code"], code, "{method}");
    }
    client.notify("textDocument/didChange", json!({ "textDocument": 3 }));
    client.send_raw("content-type: application/json\r\ncontent-length: 2\r\n\r\n{}");

    let document = json!({ "uri": client.uri(THEFT), "languageId": "markdown", "version": 1, "text": "LONE BYTE" });
    let open = json!({ "jsonrpc": "2.0", "method": "textDocument/didOpen", "params": { "textDocument": document } }).to_string();
    let (before, after) = open.split_once("LONE BYTE").unwrap();
    client.send([before.as_bytes(), br"\ud83d ", b"\xFF", after.as_bytes()].concat());
    client.expect(THEFT, "missing-frontmatter");

    let far = json!({ "line": 4_000_000_000_u32, "character": 4_000_000_000_u32 });
    let change =
        json!({ "range": { "start": far, "end": { "line": 0, "character": 0 } }, "text": FINDING });
    client.notify("textDocument/didChange", json!({ "textDocument": { "uri": client.uri(THEFT), "version": 2 }, "contentChanges": [change] }));
    client.expect_no(THEFT, "missing-frontmatter");
    client.request(
        "textDocument/hover",
        json!({ "textDocument": { "uri": client.uri(THEFT) }, "position": far }),
    );
    assert_eq!(
        client.request(
            "textDocument/hover",
            json!({ "textDocument": { "uri": "untitled:1" }, "position": far })
        ),
        Value::Null
    );
}

#[test]
fn the_exit_code_says_whether_shutdown_came_first() {
    let audit = Audit::vault();
    let mut client = audit.serve();
    let id = client.start("shutdown", json!({}));
    client.notify("exit", Value::Null);
    assert_eq!(client.response(&id), json!({ "jsonrpc": "2.0", "result": null, "id": id }));
    assert_eq!(client.exit_code(), 0);

    let endings: [fn(&mut Client); 3] = [
        |client| client.notify("exit", Value::Null),
        Client::hang_up,
        |client| client.send_raw("Content-Length: 99999999999\r\n\r\n"),
    ];
    for end in endings {
        let mut client = audit.serve();
        end(&mut client);
        assert_eq!(client.exit_code(), 1);
    }
}

#[test]
fn a_request_before_initialize_is_refused() {
    let audit = Audit::new();
    let mut client = Client::spawn(&audit);
    let id = client.start("workspace/symbol", json!({ "query": "" }));
    assert_eq!(client.response(&id)["error"]["code"], -32002);
}

#[test]
fn a_command_asks_our_clients_and_gives_others_a_default() {
    let audit = Audit::vault();
    let mut client = audit.serve();
    assert_eq!(client.execute("findings.new", json!({}))["ask"]["argument"], "title");
    client.execute("findings.new", json!({ "title": "Fees are lost" }));
    assert_eq!(
        client.take("window/showDocument")["uri"],
        client.uri("grimoire/findings/fees-are-lost.md")
    );

    let (mut other, _) = initialized(&audit, json!({ "capabilities": {} }));
    other.execute("findings.new", json!({}));
    assert_eq!(
        other.take("window/showMessage")["message"],
        "Wrote grimoire/findings/new-finding.md"
    );
}

#[test]
fn every_warning_can_be_ignored_where_it_stands() {
    let name = "grimoire/findings/Theft.md";
    let audit = Audit::new()
        .with("findings.toml", "")
        .with("a/Vault.sol", VAULT)
        .with("b/Vault.sol", VAULT);
    let mut client = audit.serve();
    client.open_with(name, &with_poc("Gone.t.sol").replace("src/Vault.sol", "Vault.sol"));
    for (rule, at) in
        [("missing-poc-file", "Gone"), ("ambiguous-file", "Vault.sol"), ("file-name", "Theft of")]
    {
        client.expect(name, rule);
        client.act(name, at, &format!("Ignore `{rule}`"));
        client.expect_no(name, rule);
    }
    assert!(
        client.diagnostics(name, |_| true).iter().all(|left| left["severity"].as_u64() > Some(2))
    );
}
