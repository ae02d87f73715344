//! Times the release binary beside `rumdl`, in one run: `cargo bench --bench peers [-- FOLDER]`.
//!
//! FOLDER is a root with findings, their source and a long report; without it one is generated. It
//! is only read. `--peers`, `--large`, `--scaling` or `--front-ends` runs that table alone. This is a
//! measurement and not a test: it prints figures and never fails on them.

#![allow(
    clippy::unwrap_used,
    clippy::print_stdout,
    reason = "a benchmark prints, and may stop at a fault"
)]

mod commands;
mod editing;
mod front_ends;
mod large;
mod one_file;
mod scaling;
#[path = "../support/mod.rs"]
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
mod support;

use std::path::Path;
use std::process::Command;

use fastrand::Rng;

use self::editing::{Server, Subject};
use self::support::generated;

const FINDINGS: &str = env!("CARGO_BIN_EXE_findings");

fn main() {
    let tables: [(&str, fn()); 4] = [
        ("--peers", beside_rumdl),
        ("--large", large::all),
        ("--scaling", scaling::all),
        ("--front-ends", front_ends::all),
    ];
    let is_named = |flag: &str| std::env::args().any(|argument| argument == flag);
    let is_any_named = tables.iter().any(|(flag, _)| is_named(flag));
    for (flag, table) in tables {
        if is_named(flag) || !is_any_named {
            table();
        }
    }
}

fn beside_rumdl() {
    assert!(
        Command::new("rumdl").arg("--version").output().is_ok(),
        "rumdl is not on PATH; run `pip install rumdl`"
    );
    let generated = generated::audit(600, 120)
        .with("report.md", generated::report(&mut Rng::with_seed(2), 120, 100));
    let given = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    // Cargo runs a benchmark in its package's folder, and `PWD` still names the user's.
    let given = given.map(|folder| {
        Path::new(&std::env::var("PWD").unwrap_or_default()).join(folder).canonicalize().unwrap()
    });
    let root = given.as_deref().unwrap_or(generated.root());
    let subject = Subject::choose(root);

    println!("| Measure | findings | rumdl | Ratio | Target |\n|---|---|---|---|---|");
    let [ours, peer] =
        [Server::Findings, Server::Rumdl].map(|server| editing::session(server, root, &subject));
    row("Edit to diagnostics, finding, p50 (ms)", ours.finding_edit.0, peer.finding_edit.0, 1.0);
    row("Edit to diagnostics, finding, p95 (ms)", ours.finding_edit.1, peer.finding_edit.1, 1.0);
    row("Edit to diagnostics, report, p50 (ms)", ours.report_edit, peer.report_edit, 0.1);
    row("Start to first diagnostics (ms)", ours.start, peer.start, 4.0);
    let for_others = editing::start_time(Server::ForOthers, root, &subject.finding);
    row("The same for a client that is not ours (ms)", for_others, peer.start, 4.0);
    row("Hover (ms)", ours.hover, peer.hover, 2.0);
    row("Completion, beside its hover (ms)", ours.completion, peer.hover, 2.0);
    row("Definition, beside its hover (ms)", ours.definition, peer.hover, 2.0);
    row("Peak memory of the server (MiB)", ours.peak_memory, peer.peak_memory, 1.0);
    let cost = |program: &str, arguments: &[&str]| {
        commands::measure(|| {
            let mut command = Command::new(program);
            command.args(arguments).current_dir(root);
            command
        })
    };
    let (rumdl, check) = (cost("rumdl", &["check", "--no-cache", "."]), cost(FINDINGS, &["check"]));
    row("`check` on the folder (ms)", check.time, rumdl.time, 2.0);
    row("CPU from a keystroke until idle, beside our `check` (ms)", ours.idle_cpu, check.cpu, 0.03);
    one_file::rows(root, &subject);
}

fn row(measure: &str, ours: f64, peer: f64, target: f64) {
    let missed = if ours > peer * target { ", missed" } else { "" };
    println!("| {measure} | {ours:.2} | {peer:.2} | {:.3} | {target}{missed} |", ours / peer);
}

/// The value that `share` of `values` do not exceed.
fn percentile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).round() as usize]
}

/// The milliseconds that `work` takes.
fn timed(work: impl FnOnce()) -> f64 {
    let started = std::time::Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1000.0
}

/// The milliseconds of CPU that the living threads of a process have used, on Linux.
fn cpu_of(child: &std::process::Child) -> f64 {
    let threads = std::fs::read_dir(format!("/proc/{}/task", child.id())).into_iter().flatten();
    let used = threads.filter_map(|thread| {
        let figures = std::fs::read_to_string(thread.ok()?.path().join("schedstat")).ok()?;
        figures.split(' ').next()?.parse::<f64>().ok()
    });
    used.sum::<f64>() / 1e6
}
