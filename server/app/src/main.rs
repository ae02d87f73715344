//! The `findings` binary. This is the only crate that touches the disk, starts a process or knows the
//! protocol. `host` is the machine; `cli`, `lsp` and `mcp` are front ends, which never use
//! each other.

mod cli;
mod host;
mod json_rpc;
mod lsp;
mod mcp;

use std::process::ExitCode;

use cli::Mode;

fn main() -> ExitCode {
    cli::exit_code(|| match cli::parse()? {
        Mode::Command(command) => command.run(),
        Mode::Server { root } => lsp::serve(root),
        Mode::Mcp { cwd, root, tools, allows_poc } => mcp::serve(cwd, root, tools, allows_poc),
        Mode::Supervise { program, arguments } => host::supervise(&program, &arguments),
    })
}
