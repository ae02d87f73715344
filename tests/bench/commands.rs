//! The time and the memory of whole commands.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use fastrand::Rng;

use crate::support::{Audit, generated};
use crate::{FINDINGS, percentile, timed};

pub struct Cost {
    /// In milliseconds: the median of five runs.
    pub time: f64,
    /// In MiB.
    pub peak_memory: f64,
}

pub fn measure(program: &str, arguments: &[&str], root: &Path) -> Cost {
    let spawn = || {
        Command::new(program)
            .args(arguments)
            .current_dir(root)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let times = (0..5).map(|_| timed(|| assert!(spawn().wait().unwrap().code() < Some(2))));
    let time = percentile(times.collect(), 0.5);
    // The peak is gone once the process ends, so it is sampled in a run of its own.
    let (mut child, mut peak) = (spawn(), f64::NAN);
    while child.try_wait().unwrap().is_none() {
        peak = crate::support::memory_of(&child, "VmHWM").map_or(peak, |kib| kib as f64 / 1024.0);
        std::thread::sleep(Duration::from_millis(1));
    }
    Cost { time, peak_memory: peak }
}

pub fn scaling() {
    let check = |audit: &Audit| measure(FINDINGS, &["check"], audit.root());
    let with_report = |findings| {
        generated::audit(0, 120)
            .with("report.md", generated::report(&mut Rng::with_seed(2), 120, findings))
    };
    let sizes: [(&str, &dyn Fn(usize) -> Audit); 3] = [
        ("findings (600 to 6,000)", &|times| generated::audit(600 * times, 120)),
        ("sources (120 to 1,200 files)", &|times| generated::audit(600, 120 * times)),
        ("file size (a report of 100 to 1,000 findings)", &|times| with_report(100 * times)),
    ];
    for (what, audit) in sizes {
        let (small, large) = (check(&audit(1)), check(&audit(10)));
        let (time, memory) = (large.time / small.time, large.peak_memory / small.peak_memory);
        println!(
            "| `check` with ten times the {what} | {time:.1} × the time, {memory:.1} × the memory |"
        );
    }
    let audit = generated::audit(1000, 120);
    let dupes = measure(FINDINGS, &["dupes"], audit.root());
    println!(
        "| `dupes` and `check` on 1,000 findings | {:.0} ms, {:.0} ms |",
        dupes.time,
        check(&audit).time
    );
    let dupes = measure(FINDINGS, &["dupes"], generated::audit(10_000, 120).root());
    println!(
        "| `dupes` on 10,000 findings | {:.1} s, {:.0} MiB |",
        dupes.time / 1000.0,
        dupes.peak_memory
    );
}
