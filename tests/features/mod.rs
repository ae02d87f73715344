//! What one feature does, shown by examples.

mod agents;
mod auditing;
mod cli;
mod dialects;
mod drift;
mod duplicates;
mod evidence;
mod facts;
mod git_hosts;
mod grimoire;
mod languages;
mod logging;
mod mapping;
mod other_reports;
mod plain_clients;
mod poc;
mod report_and_export;
mod review;
mod scoring;
mod team;
mod triage;
#[cfg(unix)]
mod tutorial;
