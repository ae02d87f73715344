//! The commands that tie findings to the code: `drift`, `tags` and `permalink`.

mod permalink;
mod review;
mod tags;

use anyhow::Result;

use super::Status;
use crate::shell::Shell;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Tell what became of the cited code since it was audited
    Drift(review::Args),
    /// List the @audit tags in the code, and which are not written up
    Tags(tags::Args),
    /// Print a link to lines of the working copy, at the audited commit
    Permalink(permalink::Args),
}

pub fn run(command: Command, shell: &Shell) -> Result<Status> {
    match command {
        Command::Drift(args) => review::run(&args, shell),
        Command::Tags(args) => tags::run(&args, shell),
        Command::Permalink(args) => permalink::run(&args, shell),
    }?;
    Ok(Status::Clean)
}
