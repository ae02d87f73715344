//! The command line and the language server give the same result for every command: the same
//! output, notes and status, and the same files afterwards.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::support::Audit;
use crate::support::every_command::{Case, audit, cases, committed};

#[derive(Debug, PartialEq)]
struct Observed {
    output: Value,
    notes: String,
    status: i64,
}

fn on_the_command_line(audit: &Audit, words: &str, format: &str) -> Observed {
    // `export` has one format, and so no flag for it.
    let flag = if words.starts_with("export") { vec![] } else { vec!["--format", format] };
    let words: Vec<&str> = words.split(' ').chain(flag).collect();
    let ran = audit.run(&words);
    let is_data = format == "json" && !ran.stdout.is_empty();
    let output = if is_data {
        serde_json::from_str(&ran.stdout).unwrap()
    } else {
        json!(ran.stdout.trim_end())
    };
    // A terminal shows new ids before it writes them, where an editor has a page for that.
    let notes =
        ran.stderr.find("Renumbered").map_or(&*ran.stderr, |at| &ran.stderr[at..]).to_owned();
    Observed { output, notes, status: ran.code.into() }
}

fn in_the_server(audit: &Audit, name: &str, mut arguments: Value, format: &str) -> Observed {
    arguments["format"] = format.into();
    let reply = audit.serve().execute(&format!("findings.{name}"), arguments);
    let line =
        |note: &Value| match (note["level"].as_str().unwrap(), note["message"].as_str().unwrap()) {
            ("info", message) => format!("{message}\n"),
            (level, message) => format!("{level}: {message}\n"),
        };
    let error = reply["error"].as_str().map(|error| format!("error: {error}\n"));
    let text = || json!(reply["output"].as_str().unwrap_or_default().trim_end());
    Observed {
        output: reply.get("data").cloned().unwrap_or_else(text),
        notes: reply["notes"].as_array().unwrap().iter().map(line).chain(error).collect(),
        status: reply["status"].as_i64().unwrap(),
    }
}

/// Each name in the server, with the formats of its command.
fn formats_by_name() -> BTreeMap<String, Vec<String>> {
    let strings = |list: &Value| serde_json::from_value::<Vec<String>>(list.clone()).unwrap();
    let commands = Audit::new().json(&["schema", "commands"]);
    let named = commands.as_array().unwrap().iter().flat_map(|command| {
        strings(&command["in_editors"]).into_iter().map(|name| (name, strings(&command["formats"])))
    });
    named.collect()
}

#[test]
fn every_command_has_a_case() {
    let tested: BTreeSet<_> = cases().iter().map(|(name, ..)| format!("findings.{name}")).collect();
    assert_eq!(tested, formats_by_name().into_keys().collect());
}

fn reads_history((_, words, _): &Case) -> bool {
    ["drift", "permalink", "pin"].iter().any(|it| words.starts_with(it))
}

#[test]
fn both_front_ends_give_the_same_result() {
    compare(cases().into_iter().filter(|it| !reads_history(it)), audit);
}

#[test]
fn both_front_ends_read_the_same_history() {
    compare(cases().into_iter().filter(reads_history), committed);
}

fn compare(cases: impl Iterator<Item = Case>, audit: fn() -> Audit) {
    let formats = formats_by_name();
    for (name, words, arguments) in cases {
        // The default format, and JSON.
        let own = &formats[&format!("findings.{name}")];
        for format in own.iter().filter(|format| *format == &own[0] || *format == "json") {
            let (first, second) = (audit(), audit());
            let expected = on_the_command_line(&first, &words, format);
            // The one finding with a diff has no PoC, so that no framework is needed.
            assert!(expected.status < 2 || name.starts_with("proveFix"), "{words}: {expected:#?}");
            assert_eq!(
                in_the_server(&second, name, arguments.clone(), format),
                expected,
                "{words}"
            );
            assert_eq!(first.files(), second.files(), "{words}");
        }
    }
}
