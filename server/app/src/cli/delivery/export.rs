//! `findings export`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use findings_report::export::export;

use super::{Filter, Status};
use crate::project::Project;
use crate::shell::Shell;

#[derive(clap::Args)]
pub struct Args {
    /// Findings, reports or folders [default: the whole root]
    paths: Vec<PathBuf>,
    /// sherlock, code4rena, cantina, immunefi, codehawks, hackenproof, github, generic, a template
    /// of your own, grimoire, json, sarif, csv or weaudit
    #[arg(long, value_name = "TARGET")]
    to: String,
    #[command(flatten)]
    filter: Filter,
}

pub fn run(args: Args, shell: &Shell) -> Result<Status> {
    let project = Project::open(shell, &args.paths, None)?;
    let mut findings = project.findings();
    ensure!(
        !findings.is_empty(),
        "there is no finding to export; name a finding, a report or a folder of them"
    );
    findings.retain(|finding| args.filter.admits(finding));
    ensure!(
        !findings.is_empty(),
        "no finding passes the filters; `findings list` shows what there is"
    );
    let exported = export(&project.workspace(), &findings, &args.to)?;
    shell.print(exported.text)?;
    super::warn_of(shell, &exported.notes);
    Ok(Status::Clean)
}
