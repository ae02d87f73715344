//! The command line. It turns words into a command's arguments, and its outcome into what is printed.
//! Exit 0: done, no errors. 1: errors found. 2: could not do the job.

mod grammar;
mod terminal;

use std::ffi::OsString;
use std::panic::UnwindSafe;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result, anyhow};
use clap::ArgMatches;
use findings_commands::{Context, Definition, Ending, Format, Runnable, ToolSet};
use findings_text::paths;

use self::terminal::Terminal;
use crate::host::Computer;

/// What the user asked for.
pub enum Mode {
    Command(Request),
    Server { root: Option<PathBuf> },
    Mcp { cwd: PathBuf, root: Option<PathBuf>, tools: ToolSet, allows_poc: bool },
    Supervise { program: OsString, arguments: Vec<OsString> },
}

pub struct Request {
    definition: &'static Definition,
    command: Runnable,
    cwd: PathBuf,
    root: Option<PathBuf>,
    format: Option<Format>,
}

/// It exits by itself after help, a usage error or a completion script.
pub fn parse() -> Result<Mode> {
    let matches = grammar::command_line().get_matches();
    let (name, matches) = innermost(&matches);
    let cwd = std::env::current_dir()
        .context("cannot tell the working directory; change to one that exists")?;
    let root = matches.get_one::<PathBuf>("root").map(|root| paths::normalize(&cwd.join(root)));
    match name.as_str() {
        grammar::SERVER => return Ok(Mode::Server { root }),
        grammar::MCP => {
            let tools = matches.get_one("tools").copied().unwrap_or_default();
            return Ok(Mode::Mcp { cwd, root, tools, allows_poc: matches.get_flag("allow-poc") });
        }
        grammar::SUPERVISE => {
            let mut words = matches.get_many::<OsString>("words").into_iter().flatten().cloned();
            return Ok(Mode::Supervise {
                program: words.next().unwrap_or_default(),
                arguments: words.collect(),
            });
        }
        grammar::COMPLETIONS => {
            terminal::print(&grammar::completions(matches))?;
            std::process::exit(0)
        }
        _ => {}
    }
    let definition =
        Definition::named(&name).with_context(|| format!("there is no command `{name}`"))?;
    let command = (definition.from_command_line)(matches).unwrap_or_else(|error| error.exit());
    let format = matches.try_get_one::<Format>("format").ok().flatten().copied();
    Ok(Mode::Command(Request { definition, command, cwd, root, format }))
}

/// Runs `work`, and prints its error or its panic.
pub fn exit_code(work: impl FnOnce() -> Result<u8> + UnwindSafe) -> ExitCode {
    let result = std::panic::catch_unwind(work);
    match result.unwrap_or_else(|_| Err(anyhow!("this is a bug in findings; please report it"))) {
        Ok(code) => code.into(),
        Err(error) => {
            terminal::tell(&format!("error: {error:#}"));
            Ending::Failed(error).code().into()
        }
    }
}

impl Request {
    pub fn run(self) -> Result<u8> {
        let outcome =
            self.command.run(Context::new(&Computer, &Terminal, self.cwd, self.root, self.format));
        let printed = outcome.printed(self.format.unwrap_or(self.definition.formats[0]));
        let written = printed.as_ref().map_or(Ok(()), terminal::print_output);
        outcome.notes.iter().for_each(terminal::tell_note);
        written?;
        match outcome.ending {
            Ending::Failed(error) => Err(error),
            ending => Ok(ending.code()),
        }
    }
}

/// The words of the subcommand that was given, and its arguments.
fn innermost(mut matches: &ArgMatches) -> (String, &ArgMatches) {
    let mut words = Vec::new();
    while let Some((word, inner)) = matches.subcommand() {
        words.push(word);
        matches = inner;
    }
    (words.join(" "), matches)
}
