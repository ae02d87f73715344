//! The `review` commands.

use anyhow::Result;

use super::Status;
use crate::shell::Shell;

#[derive(clap::Subcommand)]
pub enum Command {}

pub fn run(command: Command, _shell: &Shell) -> Result<Status> {
    match command {}
}
