//! The real binary, as a command and over stdio. One test program, so that it is linked once.

#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod agents;
mod auditing;
mod cli;
mod defaults;
mod dialects;
mod drift;
mod duplicates;
mod encodings;
mod evidence;
mod fresh;
mod git_hosts;
mod grimoire;
mod hostile;
mod languages;
mod logging;
mod mapping;
mod other_reports;
mod owners;
mod parity;
mod plain_clients;
mod poc;
mod protocol;
mod report_and_export;
mod repository;
mod review;
mod scoring;
mod stored;
mod stress;
mod support;
mod systems;
mod triage;
#[cfg(unix)]
mod tutorial;
mod untrusted;
mod writing;
