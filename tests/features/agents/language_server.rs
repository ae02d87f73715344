use std::fs;

use serde_json::{Value, json};

use super::{NAME, with_an_invention};
use crate::support::{Audit, Client};

fn start(audit: &Audit, options: Value) -> Client {
    let mut client = Client::spawn(audit);
    client.initialize(json!({ "capabilities": {}, "initializationOptions": options }));
    client
}

#[test]
fn the_first_diagnostics_are_whole_in_a_large_root() {
    let audit = with_an_invention();
    for number in 0..600 {
        audit.write(&format!("src/C{number}.sol"), format!("contract C{number} {{}}\n"));
        audit.write(&format!("docs/{number}.md"), "# Notes\n\nText.\n".repeat(50));
    }
    let mut client = start(&audit, Value::Null);
    client.open(NAME);
    let first = client.diagnostics(NAME, |_| true);
    assert!(
        first.iter().any(|it| it["code"] == "unknown-name" && it["severity"] == 2),
        "{first:?}"
    );
}

#[test]
fn warnings_are_errors_on_request() {
    let audit = with_an_invention();
    let mut client = start(&audit, json!({ "warningsAsErrors": true }));
    client.open(NAME);
    assert_eq!(client.expect(NAME, "unknown-name")["severity"], 1);
}

#[test]
fn a_file_that_is_renamed_but_never_closed_goes_away() {
    const NEW: &str = "grimoire/findings/renamed.md";
    let audit = with_an_invention();
    let mut client = start(&audit, Value::Null);
    client.open(NAME);
    client.expect(NAME, "unknown-name");
    fs::rename(audit.path(NAME), audit.path(NEW)).unwrap();
    let uri = client.uri(NAME);
    client.wait("the old name to go", |it| {
        (it.published[&uri]["diagnostics"] == json!([])).then_some(())
    });
    client.expect(NEW, "unknown-name");
    client.expect_no(NEW, "likely-duplicate");
    client.replace(NAME, "drainAll", "drainMore");
    client.expect(NAME, "unknown-name");
}
