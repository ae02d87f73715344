//! The time and the memory of whole commands.

use std::process::{Command, Stdio};
use std::time::Duration;

use crate::{percentile, timed};

pub struct Cost {
    /// In milliseconds: the median of three runs.
    pub time: f64,
    /// In milliseconds, on all cores.
    pub cpu: f64,
    /// In MiB.
    pub peak_memory: f64,
}

/// `prepare` is called before each of the four runs, and is not timed.
pub fn measure(prepare: impl Fn() -> Command) -> Cost {
    let quiet = || {
        let mut command = prepare();
        command.stdout(Stdio::null()).stderr(Stdio::null());
        command
    };
    let once = |_| {
        let (mut command, before) = (quiet(), cpu_of_ended_children());
        let time = timed(|| assert!(command.status().unwrap().code() < Some(2), "{command:?}"));
        (time, cpu_of_ended_children() - before)
    };
    let (times, cpus): (Vec<f64>, Vec<f64>) = (0..3).map(once).unzip();
    let (time, cpu) = (percentile(times, 0.5), cpus.iter().sum::<f64>() / 3.0);
    // The peak is gone once the process ends, so it is sampled in a run of its own.
    let (mut child, mut peak) = (quiet().spawn().unwrap(), f64::NAN);
    while child.try_wait().unwrap().is_none() {
        peak = crate::support::memory_of(&child, "VmHWM").map_or(peak, |kib| kib as f64 / 1024.0);
        std::thread::sleep(Duration::from_millis(1));
    }
    Cost { time, cpu, peak_memory: peak }
}

/// In milliseconds, on Linux, which counts hundredths of a second.
fn cpu_of_ended_children() -> f64 {
    let figures = std::fs::read_to_string("/proc/self/stat").unwrap_or_default();
    let ticks = figures.split(' ').skip(15).take(2).filter_map(|it| it.parse::<f64>().ok());
    ticks.sum::<f64>() * 10.0
}
