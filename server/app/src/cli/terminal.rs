//! The terminal: stdin, stdout and stderr.
//!
//! Findings are full of attack payloads, so no control character of theirs reaches it.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use findings_commands::{Frontend, Note, NoteLevel, Printed, Progress, printable};
use findings_workspace::{ReadError, Step};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::host::{disk, writing};

pub struct Terminal;

/// It shows only on a terminal, and clears itself.
struct Bar(ProgressBar);

/// Writes `text` to stdout, ending its last line.
pub fn print(text: &str) -> Result<()> {
    write_line(io::stdout().lock(), &printable(text))
}

pub fn print_output(output: &Printed) -> Result<()> {
    match output {
        Printed::Plain(text) => print(text),
        Printed::Json(json) => write_line(io::stdout().lock(), json),
        // The colours stay only on a terminal.
        Printed::Coloured(text) => write_line(anstream::stdout().lock(), text),
    }
}

pub fn tell(message: &str) {
    // With stderr gone there is nobody left to tell.
    let _ = write_line(io::stderr().lock(), &printable(message));
}

pub fn tell_note(Note { level, message, .. }: &Note) {
    let lead = match level {
        NoteLevel::Info => "",
        NoteLevel::Warning => "warning: ",
        NoteLevel::Error => "error: ",
    };
    tell(&format!("{lead}{message}"));
}

impl Frontend for Terminal {
    fn make(&self, folders: &[PathBuf], steps: &[Step]) -> Result<()> {
        writing::make(folders, steps).map(drop)
    }

    fn say(&self, text: &str) -> Result<()> {
        print(text)
    }

    fn confirm(&self, changes: &str, question: &str) -> Result<bool> {
        tell(changes);
        if !io::stdin().is_terminal() {
            return Ok(true);
        }
        tell(&format!("{question} [y/N]"));
        Ok(self.read_line()?.is_some_and(|it| ["y", "yes"].contains(&&*it.trim().to_lowercase())))
    }

    fn read_line(&self) -> Result<Option<String>> {
        io::stdin().lines().next().transpose().context("cannot read the answer")
    }

    fn read_input(&self, limit: usize) -> Result<Vec<u8>, ReadError> {
        disk::read_limited(io::stdin(), limit)
    }

    /// Typing `findings poc` is the user's consent.
    fn is_trusted(&self) -> bool {
        true
    }

    fn progress(&self, label: &str, steps: Option<usize>) -> Box<dyn Progress> {
        let (bar, template) = match steps {
            Some(steps) => (ProgressBar::new(steps as u64), "{msg} {bar:30} {pos}/{len}"),
            None => (ProgressBar::new_spinner(), "{spinner} {msg} {elapsed}"),
        };
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = bar
            .with_style(style)
            .with_message(printable(label).into_owned())
            .with_finish(ProgressFinish::AndClear);
        if steps.is_none() && !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Box::new(Bar(bar))
    }

    /// Ctrl-C ends the whole process.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Progress for Bar {
    fn advance(&self) {
        self.0.inc(1);
    }
}

/// A reader that has seen enough, such as `head`, is no failure.
fn write_line(mut stream: impl Write, text: &str) -> Result<()> {
    let ending = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    match write!(stream, "{text}{ending}").and_then(|()| stream.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write the output")
        }
        _ => Ok(()),
    }
}
