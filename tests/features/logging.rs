//! The server's log.

use std::fs::{self, File};

use serde_json::json;

use crate::support::{Audit, Client, FINDING};

const NAME: &str = "grimoire/findings/quokka.md";

/// What a server logs at `level` while a finding is edited and carried to a form.
fn log_of_some_work(level: &str) -> String {
    let audit = Audit::vault().with(NAME, FINDING.replace("deposits", "quokkas"));
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut command = audit.command(&["server", "--stdio"]);
    command.env("FINDINGS_LOG", level).stderr(File::create(log.path()).unwrap());
    let mut client = Client::start_program(command, audit.root());
    client.initialize(Client::ours());
    client.open(NAME);
    client.replace(NAME, "src/Vault.sol", "src/Quokka.sol");
    client.expect(NAME, "missing-file");
    let uri = client.uri(NAME);
    client.execute("findings.export", json!({"uri": uri, "to": "sherlock"}));
    let refused = client.start("workspace/executeCommand", json!({"command": "quokka"}));
    assert!(client.response(&refused)["error"].is_object());
    fs::read_to_string(log.path()).unwrap()
}

#[test]
fn it_is_off_unless_asked_for() {
    assert_eq!(log_of_some_work(""), "");
}

#[test]
fn it_tells_what_was_done_and_holds_nothing_of_a_finding() {
    let log = log_of_some_work("trace");
    assert!(
        log.contains("findings.export ended") && log.contains("textDocument/didChange"),
        "{log}"
    );
    assert!(!log.to_lowercase().contains("quokka") && !log.contains("Vault"), "{log}");
}
