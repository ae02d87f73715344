//! The command line. Exit 0: done, no errors. 1: errors found. 2: could not do the job.

mod check;
mod delivery;
mod drift;
mod duplicates;
mod init;
mod list;
mod mapping;
pub mod new;
mod poc;
mod reference;
mod review;
mod scoring;
mod triage;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand, ValueEnum};

pub use self::delivery::read_image;
use crate::lsp;
use crate::shell::{Shell, printable};

const NO_FINDINGS: &str = "No findings here. Start one with `findings new`, or name a file.";

/// Checks security findings against the code and the platform's rules, and carries them through
/// to the contest form or the client's report.
#[derive(Parser)]
#[command(name = "findings", version, max_term_width = 100)]
#[command(after_help = "Exit status: 0 done, no errors; 1 errors found; 2 could not do the job.")]
struct Cli {
    /// The audit's folder, from which cited paths start [default: the nearest with findings.toml or GRIMOIRE.md]
    #[arg(long, global = true, value_name = "DIR", display_order = 100)]
    root: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Set up a folder for an audit
    Init(init::Args),
    /// Start a finding from the platform's template
    New(new::Args),
    /// Report what is wrong in findings, and fix what can be fixed
    Check(check::Args),
    /// List findings, Critical first
    List(list::Args),
    #[command(flatten)]
    Drift(drift::Command),
    #[command(flatten)]
    Scoring(scoring::Command),
    #[command(flatten)]
    Duplicates(duplicates::Command),
    #[command(flatten)]
    Triage(triage::Command),
    #[command(flatten)]
    Mapping(mapping::Command),
    #[command(flatten)]
    Delivery(delivery::Command),
    #[command(flatten)]
    Poc(poc::Command),
    #[command(flatten)]
    Review(review::Command),
    #[command(flatten)]
    Reference(reference::Command),
    /// Run the language server on stdin and stdout
    Server {
        /// Accepted for clients that pass it; there is no other transport
        #[arg(long)]
        stdio: bool,
    },
}

/// How a command that did its job ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Clean,
    ErrorsFound,
}

/// The formats of a command that has no others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

pub fn run() -> ExitCode {
    let cli = Cli::parse();
    let outcome =
        std::panic::catch_unwind(|| dispatch(cli.command, &Shell::new(cli.root.as_deref())?));
    match outcome
        .unwrap_or_else(|_| Err(anyhow::anyhow!("this is a bug in findings; please report it")))
    {
        Ok(Status::Clean) => ExitCode::SUCCESS,
        Ok(Status::ErrorsFound) => ExitCode::from(1),
        Err(error) => {
            anstream::eprintln!("error: {}", printable(&format!("{error:#}")));
            ExitCode::from(2)
        }
    }
}

fn dispatch(command: Command, shell: &Shell) -> Result<Status> {
    match command {
        Command::Init(args) => init::run(args, shell),
        Command::New(args) => new::run(args, shell),
        Command::Check(args) => check::run(args, shell),
        Command::List(args) => list::run(args, shell),
        Command::Drift(command) => drift::run(command, shell),
        Command::Scoring(command) => scoring::run(command, shell),
        Command::Duplicates(command) => duplicates::run(command, shell),
        Command::Triage(command) => triage::run(command, shell),
        Command::Mapping(command) => mapping::run(command, shell),
        Command::Delivery(command) => delivery::run(command, shell),
        Command::Poc(command) => poc::run(command, shell),
        Command::Review(command) => review::run(command, shell),
        Command::Reference(command) => reference::run(command, shell),
        Command::Server { stdio: _ } => lsp::serve(shell.root.clone()),
    }
}
