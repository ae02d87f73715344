//! What an agent asks about one finding, among all the others.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::editing::Subject;
use crate::support::Agent;
use crate::{FINDINGS, percentile, row, timed};

pub fn rows(root: &Path, subject: &Subject) {
    let name = subject.finding.as_str();
    let command = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(root).stderr(Stdio::null());
        command
    };
    let time = |program: &str, arguments: &[&str], input: &str| {
        median(|| {
            let mut command = command(program, arguments);
            let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
            child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
            assert!(child.wait().unwrap().code() <= Some(2), "{command:?}");
        })
    };
    let peer = time("rumdl", &["check", "--no-cache", name], "");
    row("`check` of one file (ms)", time(FINDINGS, &["check", name], ""), peer, 4.0);
    let event = json!({ "hook_event_name": "PostToolUse", "tool_input": { "file_path": name } });
    row("The hook on it (ms)", time(FINDINGS, &["hook"], &event.to_string()), peer, 4.0);
    let lines = subject.cited_lines.as_str();
    row(
        "`lookup` of the lines that it cites (ms)",
        time(FINDINGS, &["lookup", lines], ""),
        peer,
        4.0,
    );
    let mut agent = Agent::of(command(FINDINGS, &["mcp"]), json!({}));
    let call = median(|| assert!(agent.call("check", json!({ "paths": name }))["data"].is_array()));
    row("An MCP call that checks it (ms)", call, peer, 4.0);
}

fn median(mut work: impl FnMut()) -> f64 {
    percentile((0..21).map(|_| timed(&mut work)).collect(), 0.5)
}
