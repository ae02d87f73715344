//! The server under stress ends where a fresh `check` begins.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Audit, Client, generated, memory_of};

const PIECES: [&str; 16] = [
    "",
    "x",
    " ",
    "\n",
    "\n\n## ",
    "```",
    "`",
    "---\n",
    ": ",
    "9",
    "é",
    "[",
    "{",
    "}",
    "src/Vault0.sol:999 ",
    "`depositVualt0()`",
];
const REQUESTS: [&str; 7] = [
    "hover",
    "completion",
    "definition",
    "codeAction",
    "codeLens",
    "documentSymbol",
    "documentLink",
];

/// 10,000 edits take minutes in a debug build, so `cargo test` makes fewer.
fn edits() -> usize {
    std::env::var("FINDINGS_STRESS_EDITS").map_or(1000, |count| count.parse().unwrap())
}

#[test]
fn random_edits_end_with_the_diagnostics_of_a_fresh_check() {
    let (audit, mut rng) = (generated::audit(54, 4), Rng::with_seed(7));
    audit.write("report.md", generated::report(&mut rng, 4, 6));
    let sources = (0..4).map(|number| format!("src/{}.sol", generated::contract_name(number)));
    let names: Vec<String> = (0..45)
        .map(generated::finding_name)
        .chain(sources)
        .chain(["report.md".to_owned()])
        .collect();
    let mut client = audit.serve();
    names.iter().for_each(|name| client.open(name));

    let mut memory_midway = None;
    for done in 0..edits() {
        let name = &names[rng.usize(..names.len())];
        let range = random_range(&mut rng, client.text(name));
        client.change(
            &client.uri(name),
            &[json!({ "range": range, "newText": PIECES[rng.usize(..PIECES.len())] })],
        );
        if rng.usize(..5) == 0 {
            let params = json!({ "textDocument": { "uri": client.uri(name) }, "position": range["start"], "range": range, "context": { "diagnostics": [], "triggerKind": 1 } });
            let id = client
                .start(&format!("textDocument/{}", REQUESTS[rng.usize(..REQUESTS.len())]), params);
            if rng.bool() {
                client.notify("$/cancelRequest", json!({ "id": id }));
            }
            let error = client.response(&id)["error"].take();
            assert!(error.is_null() || error["code"] == -32800, "{error}");
        }
        if done == edits() / 2 {
            memory_midway = memory_of(&client.child, "VmRSS");
        }
    }
    if let Some((midway, end)) = memory_midway.zip(memory_of(&client.child, "VmRSS")) {
        println!("resident memory: {midway} KiB midway, {end} KiB at the end");
        assert!(end < midway * 3 / 2);
    }

    // The server's own files stay unsaved, so that it cannot catch up from the disk.
    let saved = generated::audit(54, 4);
    names.iter().for_each(|name| saved.write(name, client.text(name)));
    wait_until_equal(&mut client, &saved);
}

#[test]
fn a_branch_switch_under_its_feet_is_followed() {
    let audit = generated::audit(20, 6).with("src/Vault0.sol", "");
    let mut client = audit.serve();
    client.open(&generated::finding_name(0));
    wait_until_equal(&mut client, &audit);
    let mut rng = Rng::with_seed(3);
    for contracts in [2, 6, 3] {
        audit.remove("src");
        for number in 0..contracts {
            audit.write(
                &format!("src/{}.sol", generated::contract_name(number)),
                "\n".repeat(contracts) + &generated::contract(number),
            );
            audit
                .write(&generated::finding_name(rng.usize(1..30)), generated::finding(&mut rng, 6));
        }
        audit.remove(&generated::finding_name(10 + contracts));
    }
    wait_until_equal(&mut client, &audit);
}

fn random_range(rng: &mut Rng, text: &str) -> Value {
    let lines: Vec<&str> = text.split('\n').collect();
    let line = rng.usize(..lines.len());
    let length = lines[line].chars().count();
    let start = rng.usize(..=length);
    let end = if rng.usize(..10) == 0 && line + 1 < lines.len() {
        (line + 1, 0)
    } else {
        (line, length.min(start + rng.usize(..4)))
    };
    json!({ "start": { "line": line, "character": start }, "end": { "line": end.0, "character": end.1 } })
}

/// Waits until the client has been told of each finding exactly what `check` says in `saved`.
#[track_caller]
fn wait_until_equal(client: &mut Client, saved: &Audit) {
    let mut fresh: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for row in saved.json(&["check"]).as_array().unwrap() {
        assert_ne!(row["rule"], "internal-error", "{row}");
        let said = format!("{}:{} {} {}", row["line"], row["column"], row["rule"], row["message"]);
        fresh.entry(client.uri(row["path"].as_str().unwrap())).or_default().push(said);
    }
    assert!(!fresh.is_empty());
    let told = |client: &Client| -> BTreeMap<String, Vec<String>> {
        let said = |item: &Value| {
            let from_one = |key: &str| item["range"]["start"][key].as_u64().unwrap() + 1;
            format!(
                "{}:{} {} {}",
                from_one("line"),
                from_one("character"),
                item["code"],
                item["message"]
            )
        };
        let all = client.published.iter().map(|(uri, params)| {
            (
                uri.clone(),
                params["diagnostics"].as_array().unwrap().iter().map(said).collect::<Vec<_>>(),
            )
        });
        all.filter(|(uri, said)| uri.ends_with(".md") && !said.is_empty()).collect()
    };
    // The server says when it has finished a pass; one that was under way may be outdated.
    let settled = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        while told(client) != fresh {
            client.take("findings/changed");
        }
    }));
    if settled.is_err() {
        let told = told(client);
        let uri =
            fresh.keys().chain(told.keys()).find(|uri| told.get(*uri) != fresh.get(*uri)).unwrap();
        panic!(
            "{uri}: the server says {:#?}, and `check` says {:#?}",
            told.get(uri),
            fresh.get(uri)
        );
    }
}

#[test]
fn fixes_settle_and_lose_no_sentence() {
    let (audit, mut rng) = (generated::audit(0, 4), Rng::with_seed(11));
    let slips = [
        ("title: ", "title: `a`: "),
        ("severity: ", "Severity: x"),
        ("type: logic-error\n", ""),
        ("## Details", "##Details"),
        ("\n---\n", "\n"),
        (".sol:", ".sol:9"),
        ("## Description", "## References"),
        ("src/", "scr/"),
        ("```\n", ""),
    ];
    let names: Vec<String> = (0..150).map(generated::finding_name).collect();
    for name in &names {
        let mut text = generated::finding(&mut rng, 4)
            .replace(".\n", ". KEEP\n")
            .replace("title: ", "title: KEEP ");
        for (right, wrong) in rng.choose_multiple(slips, 3) {
            text = text.replacen(right, wrong, 1);
        }
        for _ in 0..3 {
            let spaces: Vec<usize> = text.match_indices([' ', '\n']).map(|(at, _)| at).collect();
            text.insert_str(spaces[rng.usize(..spaces.len())], PIECES[rng.usize(..PIECES.len())]);
        }
        audit.write(name, text);
    }
    let texts = || names.iter().map(|name| audit.read(name)).collect::<Vec<_>>();
    for flags in [&["check", "--fix"][..], &["check", "--fix", "--unsafe-fixes"]] {
        let before = texts();
        assert!(audit.run(flags).stderr.starts_with("Made "));
        let after = texts();
        for (before, after) in before.iter().zip(&after) {
            assert_eq!(
                before.matches("KEEP").count(),
                after.matches("KEEP").count(),
                "{before}\n{after}"
            );
        }
        audit.run(flags);
        assert!(texts() == after, "{flags:?} do not settle");
    }
}
