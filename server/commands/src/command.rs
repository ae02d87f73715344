//! What a command is, and the form in which the front ends see it.

use anyhow::Result;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Context, Format, Outcome};

/// The arguments of a use case. The doc comments of the type and of its fields are its help, on the
/// command line and in docs/commands.md.
pub(crate) trait Command: clap::Args + DeserializeOwned + JsonSchema + 'static {
    /// Its words on the command line: `check`, or `review init`.
    const NAME: &'static str;

    /// What it can print. The first is the default.
    const FORMATS: &'static [Format] = Format::OF_A_PAGE;

    /// Whether it picks a format itself when the user names none, as from the name of its output.
    const CHOOSES_ITS_FORMAT: bool = false;

    fn run(self, ctx: &Context) -> Result<Outcome>;
}

pub struct Definition {
    pub name: &'static str,
    /// The heading that it stands under in the help.
    pub stage: &'static str,
    pub formats: &'static [Format],
    pub chooses_its_format: bool,
    /// Adds its help and its arguments to a subcommand.
    pub describe: fn(clap::Command) -> clap::Command,
    pub from_command_line: fn(&clap::ArgMatches) -> Result<Runnable, clap::Error>,
    pub from_json: fn(Value) -> serde_json::Result<Runnable>,
    pub schema: fn() -> Schema,
}

type Run = dyn FnOnce(&Context) -> Result<Outcome>;

/// A command with its arguments.
pub struct Runnable(Box<Run>);

impl Definition {
    pub fn named(name: &str) -> Option<&'static Self> {
        crate::all().iter().find(|it| it.name == name)
    }

    pub(crate) fn of<C: Command>(stage: &'static str) -> Self {
        Self {
            name: C::NAME,
            stage,
            formats: C::FORMATS,
            chooses_its_format: C::CHOOSES_ITS_FORMAT,
            describe: C::augment_args,
            from_command_line: |matches| C::from_arg_matches(matches).map(Runnable::new),
            from_json: |arguments| serde_json::from_value::<C>(arguments).map(Runnable::new),
            schema: || schemars::schema_for!(C),
        }
    }
}

impl Runnable {
    fn new(command: impl Command) -> Self {
        Self(Box::new(|ctx| command.run(ctx)))
    }

    /// A command that fails has an outcome too, with the notes and the changes that it had made.
    pub fn run(self, ctx: Context) -> Outcome {
        let outcome = (self.0)(&ctx).unwrap_or_else(|error| Outcome::default().failed(error));
        ctx.finish(outcome)
    }
}
