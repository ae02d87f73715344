//! The same questions through the command line, the language server and MCP, on ten times the findings too.

use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::commands::measure;
use crate::editing::{Server, started};
use crate::scaling::{FIRST, commit};
use crate::support::{Agent, Audit, generated, git};
use crate::{percentile, timed};

struct Question {
    words: String,
    /// The server's command. The agent's tool is named as the first of the words.
    command: &'static str,
    arguments: Value,
}

pub fn all() {
    let ask =
        |words: &str, command, arguments| Question { words: words.to_owned(), command, arguments };
    let questions = [
        ask(
            "lookup Vault0.depositVault0",
            "findings.lookup",
            json!({ "code": "Vault0.depositVault0" }),
        ),
        ask(
            "lookup Vault0.totalSupply",
            "findings.lookup",
            json!({ "code": "Vault0.totalSupply" }),
        ),
        ask(&format!("evidence {FIRST}"), "findings.evidence", json!({ "paths": FIRST })),
        ask("scope", "findings.scope", json!({})),
        ask("list --sort readiness", "findings.table", json!({ "sort": "readiness" })),
        ask("drift", "findings.drift", json!({})),
        ask("report", "findings.report", json!({})),
    ];
    let [small, large] = [300, 3000].map(|findings| {
        let audit = generated::audit(findings, 120);
        commit(&audit);
        audit.write(
            "findings.toml",
            format!("commit = \"{}\"\n", git(&audit, &["rev-parse", "HEAD"])),
        );
        times(&audit, &questions)
    });
    println!(
        "\n| On 300 findings, and on 3,000 (ms) | Command line | Server, at first | Server, again | MCP |"
    );
    println!("|---|---|---|---|---|");
    for (question, (small, large)) in questions.iter().zip(small.into_iter().zip(large)) {
        let cells = small.iter().zip(large).map(|(small, large)| format!("{small:.0}, {large:.0}"));
        println!("| `{}` | {} |", question.words, Vec::from_iter(cells).join(" | "));
    }
}

fn times(audit: &Audit, questions: &[Question]) -> Vec<[f64; 4]> {
    let mut client = started(Server::Findings, audit.root(), FIRST);
    let mut agent = Agent::start(audit, &[]);
    // The closed findings are checked in the background.
    sleep(Duration::from_secs(8));
    let median =
        |work: &mut dyn FnMut()| percentile((0..3).map(|_| timed(&mut *work)).collect(), 0.5);
    let of_one = |Question { words, command, arguments }: &Question| {
        let words = Vec::from_iter(words.split(' '));
        let mut execute =
            || assert!(client.execute(command, arguments.clone())["page"].is_object());
        let mut call = || assert!(agent.call(words[0], arguments.clone())["error"].is_null());
        [
            measure(|| audit.command(&words)).time,
            timed(&mut execute),
            median(&mut execute),
            median(&mut call),
        ]
    };
    questions.iter().map(of_one).collect()
}
