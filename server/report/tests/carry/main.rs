//! Findings on their way out to platforms and tools, and in again.

#![allow(clippy::unwrap_used)]

mod export;
mod import;
mod round_trip;
mod sarif;

use findings_report::export::Exported;
use findings_report::import::{Import, ImportSource};
use findings_workspace::testing::Fixture;
use findings_workspace::{Snapshot, Step};

const TILL: &str = "contract Till {\n    uint256 total;\n    function pay() external {\n        total = 0;\n    }\n}\n";
const LINK: &str = "https://github.com/acme/till/blob/abc1234/src/Till.sol";

/// An audit with a pinned commit and a web address, and then `files`.
fn audit(files: &str) -> Snapshot {
    let settings = "repository = \"https://github.com/acme/till\"\ncommit = \"abc1234\"";
    Fixture::new(&format!("--- findings.toml\n{settings}\n--- src/Till.sol\n{TILL}--- src/Till.sol @abc1234\n{TILL}{files}")).snapshot
}

fn exported(snapshot: &Snapshot, target: &str) -> Exported {
    let ws = snapshot.workspace();
    findings_report::export::export(&ws, &Vec::from_iter(ws.findings()), target, None, false)
        .unwrap()
}

/// Imports `text` into `snapshot`, and returns the name and the text of each new file.
fn imported(snapshot: &mut Snapshot, name: &str, text: &str) -> (Vec<(String, String)>, Import) {
    let ws = snapshot.workspace();
    let import = findings_report::import::import(
        &ws,
        &findings_report::import::Ledger::of(&ws),
        &ImportSource {
            path: &ws.path_of(name),
            text,
            is_piped: name == "stdin",
            is_forced: false,
            read_image: &|_| Err(findings_workspace::ReadError::NotFound),
        },
    )
    .unwrap();
    let created = import.change.steps.iter().map(|step| match step {
        Step::Create { path, text } => (ws.name_of(path), text.clone()),
        other => panic!("an import only creates files: {other:?}"),
    });
    let created = created.collect();
    snapshot.simulate(&import.change);
    (created, import)
}

#[track_caller]
fn assert_in_order(text: &str, pieces: &[&str]) {
    let mut rest = text;
    for piece in pieces {
        rest = rest
            .split_once(piece)
            .unwrap_or_else(|| panic!("no {piece:?} in its place in:\n{text}"))
            .1;
    }
}
