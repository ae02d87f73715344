//! An auditor's day in one of our own editors, over the protocol: from setting up to handing in.

mod beginning;
mod deciding;
mod reading;
mod settling;

use serde_json::{Value, json};

use crate::support::{Audit, Client};

const SOURCE: &str = "src/Vault.sol";
const THEFT: &str = "grimoire/findings/theft.md";

/// A client that declares all that the VS Code extension does.
fn editor(audit: &Audit) -> Client {
    let mut params = Client::ours();
    params["capabilities"]["experimental"]["findings"] =
        json!({ "optionalQuestions": true, "pages": "html", "saves": true });
    let mut client = Client::spawn(audit);
    client.initialize(params);
    client
}

/// The argument of a command that is run with the first `needle` selected.
fn selecting(client: &Client, name: &str, needle: &str) -> Value {
    json!({ "uri": client.uri(name), "range": client.range(name, needle) })
}

fn with(mut argument: Value, more: Value) -> Value {
    argument.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    argument
}

/// The message of a command that must fail.
fn refusal(client: &mut Client, command: &str, argument: Value) -> String {
    let id = client
        .start("workspace/executeCommand", json!({ "command": command, "arguments": [argument] }));
    let response = client.response(&id);
    response["error"]["message"].as_str().unwrap_or_else(|| panic!("{response}")).to_owned()
}

fn action_titles(client: &mut Client, name: &str, needle: &str) -> Vec<String> {
    let params = json!({ "textDocument": { "uri": client.uri(name) }, "range": client.range(name, needle), "context": { "diagnostics": [] } });
    let actions = client.request("textDocument/codeAction", params);
    actions.as_array().unwrap().iter().map(|it| it["title"].as_str().unwrap().to_owned()).collect()
}

fn of_document(client: &mut Client, method: &str, name: &str) -> Value {
    let all =
        json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 999, "character": 0 } });
    client.request(method, json!({ "textDocument": { "uri": client.uri(name) }, "range": all }))
}
