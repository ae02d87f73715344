//! The `findings` binary: a command line and a language server over one engine. This is the only
//! crate that touches the disk, starts a process or knows the protocol.

mod cli;
mod disk;
mod git;
mod host;
mod loading;
mod lsp;
mod poc;
mod private_name;
mod process;
mod project;
mod review;
mod shell;

fn main() -> std::process::ExitCode {
    cli::run()
}
