//! An editing session, the same for each server.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Client, memory_of};
use crate::{FINDINGS, cpu_of, percentile, timed};

#[derive(Clone, Copy)]
pub enum Server {
    Findings,
    /// Ours, for a client that is not ours, whose first answer has every error and warning.
    ForOthers,
    Rumdl,
}

/// The files that are edited.
pub struct Subject {
    /// The one nearest to 3 KB that cites lines.
    pub finding: String,
    citation: String,
    /// What the citation means, as `lookup` takes it.
    pub cited_lines: String,
    cited_file: String,
    /// The largest file, and the line after the title of its middle finding.
    report: (String, usize),
}

pub struct Session {
    pub start: f64,
    pub finding_edit: (f64, f64),
    pub report_edit: f64,
    /// From an edit of the finding until all that follows from it is done.
    pub idle_cpu: f64,
    pub hover: f64,
    pub completion: f64,
    pub definition: f64,
    pub peak_memory: f64,
}

impl Subject {
    pub fn choose(root: &Path) -> Self {
        let listed = Command::new(FINDINGS)
            .args(["list", "--format", "json"])
            .current_dir(root)
            .output()
            .unwrap();
        let rows: Vec<Value> = serde_json::from_slice(&listed.stdout).unwrap();
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let size = |row: &Value| root.join(text(&row["path"])).metadata().unwrap().len();
        let cited = |row: &Value| {
            let has_lines = |found: &&Value| {
                found["status"] == "found"
                    && text(&found["text"]).ends_with(|last: char| last.is_ascii_digit())
            };
            row["citations"].as_array().unwrap().iter().find(has_lines).cloned()
        };
        let finding = rows
            .iter()
            .filter(|row| cited(row).is_some())
            .min_by_key(|row| size(row).abs_diff(3000))
            .expect("no finding cites lines");
        let largest = rows.iter().max_by_key(|row| size(row)).unwrap();
        let mut starts: Vec<u64> = rows
            .iter()
            .filter(|row| row["path"] == largest["path"])
            .map(|row| row["line"].as_u64().unwrap())
            .collect();
        starts.sort_unstable();
        println!(
            "{} findings; the edited finding has {} bytes, the report {}.\n",
            rows.len(),
            size(finding),
            size(largest)
        );
        let citation = cited(finding).unwrap();
        let report = (text(&largest["path"]), starts[starts.len() / 2] as usize);
        Self {
            finding: text(&finding["path"]),
            citation: text(&citation["text"]),
            cited_lines: format!("{}:{}", text(&citation["file"]), citation["start_line"]),
            cited_file: text(&citation["file"]),
            report,
        }
    }
}

pub fn session(server: Server, root: &Path, subject: &Subject) -> Session {
    let start = start_time(server, root, &subject.finding);
    let mut client = started(server, root, &subject.finding);
    // Both servers index behind the first diagnostics.
    std::thread::sleep(Duration::from_secs(4));
    let last_line = client.text(&subject.finding).lines().count();
    let edits = edit_times(&mut client, &subject.finding, last_line, &subject.cited_file, 100);
    let idle_cpu = idle_cpu(&mut client, &subject.finding);
    let mut ask = |method: &str| {
        request_time(
            &mut client,
            method,
            &subject.finding,
            &subject.citation[..subject.citation.len() - 1],
        )
    };
    let (hover, completion, definition) = (ask("hover"), ask("completion"), ask("definition"));
    let (report, line) = &subject.report;
    client.open(report);
    client.wait("the report", |client| client.published.get(&client.uri(report)).cloned());
    std::thread::sleep(Duration::from_secs(1));
    let report_edit =
        percentile(edit_times(&mut client, report, *line, &subject.cited_file, 20), 0.5);
    let peak_memory = memory_of(&client.child, "VmHWM").map_or(f64::NAN, |kib| kib as f64 / 1024.0);
    Session {
        start,
        finding_edit: (percentile(edits.clone(), 0.5), percentile(edits, 0.95)),
        report_edit,
        idle_cpu,
        hover,
        completion,
        definition,
        peak_memory,
    }
}

/// A server that has published the diagnostics of `name`.
pub fn started(server: Server, root: &Path, name: &str) -> Client {
    let mut command = Command::new(match server {
        Server::Findings | Server::ForOthers => FINDINGS,
        Server::Rumdl => "rumdl",
    });
    command.arg("server").current_dir(root).stderr(Stdio::null());
    let mut client = Client::start_program(command, root);
    let capabilities = match server {
        Server::Findings => json!({ "experimental": { "findings": {} } }),
        Server::ForOthers | Server::Rumdl => json!({}),
    };
    client.initialize(json!({ "capabilities": capabilities, "workspaceFolders": [{ "uri": client.uri(""), "name": "audit" }] }));
    client.open(name);
    client.wait("the first diagnostics", |client| client.published.get(&client.uri(name)).cloned());
    client
}

pub fn start_time(server: Server, root: &Path, name: &str) -> f64 {
    let once = |_| {
        let mut client = None;
        timed(|| client = Some(started(server, root, name)))
    };
    percentile((0..9).map(once).collect(), 0.5)
}

/// Each edit adds a line that both servers report, or changes it, and is timed until they do.
fn edit_times(
    client: &mut Client,
    name: &str,
    line: usize,
    cited_file: &str,
    count: usize,
) -> Vec<f64> {
    let uri = client.uri(name);
    let lines: Vec<String> = client.text(name).lines().map(str::to_owned).collect();
    let (above, below) = (lines[..line].join("\n"), lines[line..].join("\n"));
    let edit = |number: usize| {
        // The pauses are a typist's, and the long ones let background work start.
        std::thread::sleep(Duration::from_millis(if number.is_multiple_of(4) { 250 } else { 80 }));
        let added = format!("{}See {cited_file}:99999{number}.   ", "\n".repeat(2 + number % 2));
        let at = (line + 1 + number % 2) as u64;
        let change = json!({ "textDocument": { "uri": uri, "version": number + 2 }, "contentChanges": [{ "text": format!("{above}{added}\n{below}\n") }] });
        let is_reported = |item: &Value| {
            item["range"]["start"]["line"] == at
                && (item["code"] == "invalid-line-range" || item["code"] == "MD009")
        };
        timed(|| {
            client.notify("textDocument/didChange", change);
            client.wait("the edit's diagnostic", |client| {
                client.published[&uri]["diagnostics"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .any(is_reported)
                    .then_some(())
            });
        })
    };
    (0..count).map(edit).collect()
}

fn idle_cpu(client: &mut Client, name: &str) -> f64 {
    let text = client.text(name).to_owned();
    client.close(name);
    client.open_with(name, &text);
    std::thread::sleep(Duration::from_secs(2));
    let once = |_| {
        let before = cpu_of(&client.child);
        client.replace(name, " the ", " the very ");
        std::thread::sleep(Duration::from_secs(1));
        cpu_of(&client.child) - before
    };
    percentile((0..9).map(once).collect(), 0.5)
}

pub fn request_time(client: &mut Client, method: &str, name: &str, needle: &str) -> f64 {
    let params = json!({ "textDocument": { "uri": client.uri(name) }, "position": client.range(name, needle)["end"] });
    let once = |_| {
        std::thread::sleep(Duration::from_millis(10));
        timed(|| {
            let id = client.start(&format!("textDocument/{method}"), params.clone());
            client.response(&id);
        })
    };
    percentile((0..41).map(once).collect(), 0.5)
}
