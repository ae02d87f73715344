//! An editor gets only the forms that it says it understands.

use serde_json::json;

use crate::support::{Audit, Client, FINDING};

const THEFT: &str = "grimoire/findings/theft.md";

#[test]
fn hovers_are_plain_symbols_flat_and_actions_commands() {
    let audit = Audit::vault().with(THEFT, FINDING.replace(":5-9", ":9-5"));
    let mut client = Client::spawn(&audit);
    client.initialize(json!({ "capabilities": {
        "textDocument": { "hover": { "contentFormat": ["plaintext"] } },
        "workspace": { "applyEdit": true, "workspaceEdit": { "documentChanges": true } },
    } }));
    client.open(THEFT);
    let document = json!({ "uri": client.uri(THEFT) });

    let symbols =
        client.request("textDocument/documentSymbol", json!({ "textDocument": document }));
    assert_eq!(
        (&symbols[1]["name"], &symbols[1]["containerName"]),
        (&json!("Description"), &symbols[0]["name"])
    );
    assert_eq!(symbols[1]["location"]["uri"], document["uri"]);

    let asked = json!({ "textDocument": document, "range": client.range(THEFT, "9-5"), "context": { "diagnostics": [] } });
    let fix = client.request("textDocument/codeAction", asked)[0].take();
    client.execute(fix["command"].as_str().unwrap(), fix["arguments"][0].clone());
    assert_eq!(client.text(THEFT), FINDING);

    let hover = &client.ask("textDocument/hover", THEFT, "src/Vault")["contents"];
    let text = hover["value"].as_str().unwrap();
    assert!(
        hover["kind"] == "plaintext" && text.contains("function withdraw()") && !text.contains('`'),
        "{hover}"
    );
}
