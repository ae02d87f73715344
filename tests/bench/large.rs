//! The server on generated audits that are large in one way each.

use std::thread::sleep;
use std::time::Duration;

use fastrand::Rng;

use crate::editing::{Server, request_time, start_time, started};
use crate::support::{Client, generated, git};
use crate::{cpu_of, percentile, timed};

pub fn all() {
    println!("\n| On generated audits | Result |\n|---|---|");
    long_report();
    typing_while_loading();
    fetch();
    folders();
}

/// The time from each of `count` keystrokes after `needle` until its diagnostics.
fn keystrokes(client: &mut Client, name: &str, needle: &str, count: usize) -> Vec<f64> {
    let (uri, end) = (client.uri(name), client.range(name, needle)["end"].clone());
    let once = |number: usize| {
        sleep(Duration::from_millis(80));
        let version = number + 2;
        let change = serde_json::json!({
            "textDocument": { "uri": uri, "version": version },
            "contentChanges": [{ "range": { "start": end, "end": end }, "text": "a" }],
        });
        timed(|| {
            client.notify("textDocument/didChange", change);
            client.wait("the keystroke's diagnostics", |client| {
                (client.published[&uri]["version"] == version).then_some(())
            });
        })
    };
    (0..count).map(once).collect()
}

fn long_report() {
    let [short, long] = [100, 1000].map(|findings| {
        let report = generated::report(&mut Rng::with_seed(2), 120, findings);
        let audit = generated::audit(0, 120).with("report.md", report);
        let mut client = started(Server::Findings, audit.root(), "report.md");
        sleep(Duration::from_secs(4));
        percentile(keystrokes(&mut client, "report.md", "It changes ", 20), 0.5)
    });
    println!(
        "| A keystroke in a report of 100 findings, and of 1,000 | {short:.1} ms, {long:.1} ms |"
    );
}

fn typing_while_loading() {
    let (audit, name) = (generated::audit(1, 3000), generated::finding_name(0));
    audit.write(&name, audit.read(&name).replace("context:", "module_id: vault\ncontext:"));
    let mut client = started(Server::Findings, audit.root(), &name);
    let times = keystrokes(&mut client, &name, "It changes ", 60);
    println!(
        "| Typing while 3,000 sources load, with `module_id` set: p50, p95, slowest | {:.1} ms, {:.1} ms, {:.1} ms |",
        percentile(times.clone(), 0.5),
        percentile(times.clone(), 0.95),
        percentile(times, 1.0)
    );
}

fn fetch() {
    let audit = generated::audit(200, 120);
    git(&audit, &["init", "--quiet"]);
    git(&audit, &["add", "src"]);
    for name in (0..200).map(generated::finding_name) {
        git(&audit, &["commit", "--quiet", "--allow-empty", "--message", &name]);
        let pin = format!("commit: {}\ncontext:", git(&audit, &["rev-parse", "HEAD"]));
        audit.write(&name, audit.read(&name).replace("context:", &pin));
    }
    let client = started(Server::Findings, audit.root(), &generated::finding_name(0));
    sleep(Duration::from_secs(12));
    let cpu_during = |work: &dyn Fn()| {
        let before = cpu_of(&client.child);
        work();
        sleep(Duration::from_secs(3));
        cpu_of(&client.child) - before
    };
    let idle = cpu_during(&|| ());
    let fetch = cpu_during(&|| drop(git(&audit, &["update-ref", "refs/remotes/origin/x", "HEAD"])));
    println!(
        "| The server's CPU in 3 s with 200 pins: idle, and after a new remote branch | {idle:.0} ms, {fetch:.0} ms |"
    );
}

fn folders() {
    let (audit, name) = (generated::audit(600, 120), generated::finding_name(0));
    let before = start_time(Server::Findings, audit.root(), &name);
    (0..50_000).for_each(|number| {
        audit.write(&format!("node_modules/package-{}/File{number}.sol", number / 20), "")
    });
    let after = start_time(Server::Findings, audit.root(), &name);
    println!(
        "| Start, without and with 50,000 files in `node_modules` | {before:.1} ms, {after:.1} ms |"
    );

    (0..20_000).for_each(|number| {
        audit.write(&format!("src/module-{}/Part{number}.sol", number / 20), "")
    });
    let mut client = started(Server::Findings, audit.root(), &name);
    client.replace(&name, "context:\n", "context:\n  - src/mod12part\n");
    while client.ask("textDocument/completion", &name, "mod12part")["items"][0].is_null() {
        sleep(Duration::from_millis(200));
    }
    sleep(Duration::from_secs(4));
    println!(
        "| Completion among 20,000 paths | {:.1} ms |",
        request_time(&mut client, "completion", &name, "mod12part")
    );
}
