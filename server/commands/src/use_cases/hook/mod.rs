//! `findings hook`: checks what a coding agent has written, and answers in its format.
//!
//! It never fails. To an agent, a failing hook means that its own tool call has failed.

mod claims;
mod event;
mod message;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow};
use findings_lint::Level;
use findings_text::paths;
use schemars::JsonSchema;
use serde::Deserialize;

use self::event::{Event, Moment};
use self::message::Message;
use crate::audit::{Audit, Opening, Reach};
use crate::command::Command;
use crate::loading::{self, Root};
use crate::{Context, Format, Outcome};

/// Check the findings that a coding agent has written; its hook runs this
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
#[command(after_help = "The exit status is always 0. `findings init --agent NAME` sets it up.")]
pub(crate) struct Hook {
    /// At the end of a turn, name the warnings that remain too
    #[arg(long)]
    deny_warnings: bool,
}

impl Command for Hook {
    const NAME: &str = "hook";
    const FORMATS: &[Format] = &[Format::Json];

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let event = read_event(ctx).inspect_err(|error| ctx.warn(format!("{error:#}")));
        let Ok(event) = event else { return Ok(Outcome::default()) };
        let message = catch_unwind(AssertUnwindSafe(|| self.message(ctx, &event)))
            .unwrap_or_else(|_| Err(anyhow!("this is a bug in findings; please report it")))
            .unwrap_or_else(|error| Some(format!("findings could not check: {error:#}")));
        Ok(message.map(|text| Outcome::of_data(&event.answer(&text))).unwrap_or_default())
    }
}

impl Hook {
    fn message(&self, ctx: &Context, event: &Event) -> Result<Option<String>> {
        let folder = ctx.cwd.join(event.folder());
        let (paths, least) = match event.moment() {
            Moment::Other => return Ok(None),
            Moment::AfterWriting => {
                let written =
                    event.written().into_iter().map(|it| paths::normalize(&folder.join(it)));
                (written.filter(|path| is_finding(ctx, path)).collect(), Level::Warning)
            }
            Moment::EndOfTurn => {
                let least = if self.deny_warnings { Level::Warning } else { Level::Error };
                (Vec::from_iter(audit_around(ctx, &folder)), least)
            }
        };
        if paths.is_empty() {
            return Ok(None);
        }
        let mut message = Message::new(event.moment(), &folder, least);
        for audit in Audit::open_all(ctx, &paths, Opening::reaching(Reach::WholeRoot))? {
            message.add(&audit);
            if event.moment() == Moment::AfterWriting {
                let untold = claims::untold(ctx, &audit, event.session());
                let told = message.add_claims(&untold);
                // In a folder that cannot be written, the agent hears of them again.
                let _ = claims::remember(ctx, &audit, told);
            }
        }
        Ok(message.finish())
    }
}

fn read_event(ctx: &Context) -> Result<Event> {
    serde_json::from_str(&ctx.read_input(Path::new("-"))?)
        .context("stdin is no event of an agent's hook; to check a file, run `findings check`")
}

/// The root of the files in `folder`, with its settings and nothing else read.
fn root_of(ctx: &Context, folder: &Path) -> Root {
    let root = ctx.root.as_deref().unwrap_or_else(|| loading::find_root(ctx.machine, folder, &[]));
    Root::new(ctx.machine.host(root), root, None, None)
}

/// Whether a check of its whole root would take the file for a finding or a report.
fn is_finding(ctx: &Context, path: &Path) -> bool {
    let Some(folder) = path.parent().filter(|_| paths::is_markdown(path)) else { return false };
    let Root { snapshot, .. } = root_of(ctx, folder);
    loading::read_found(&snapshot, &**snapshot.host(), path).is_some()
}

/// A plugin's hook runs in every project, and one that is no audit is left alone.
fn audit_around(ctx: &Context, folder: &Path) -> Option<PathBuf> {
    let Root { snapshot, .. } = root_of(ctx, folder);
    let is_audit = loading::is_marked(ctx.machine, snapshot.root())
        || ctx.machine.is_folder(&snapshot.workspace().findings_folder());
    is_audit.then(|| snapshot.root().to_owned())
}
