//! `findings hook`: checks what a coding agent has written, and answers in its format.
//!
//! It never fails. To an agent, a failing hook means that its own tool call has failed.

mod claims;
mod event;
mod message;
mod turn;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context as _, Result, anyhow};
use findings_lint::Level;
use findings_text::paths;
use schemars::JsonSchema;
use serde::Deserialize;

use self::event::{Event, Moment};
use self::message::Message;
use self::turn::Turn;
use crate::audit::{Audit, Opening, Reach};
use crate::command::Command;
use crate::loading::{self, Root};
use crate::{Context, Format, Outcome};

/// Check the findings that a coding agent has written; its hook runs this
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
#[command(after_help = "The exit status is always 0. `findings init --agent NAME` sets it up.")]
pub(crate) struct Hook {
    /// At the end of a turn whose start it was not told of, name warnings too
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
        let moment = event.moment();
        if moment == Moment::Other {
            return Ok(None);
        }
        let folders = Vec::from_iter(event.folders().iter().map(|it| ctx.cwd.join(it)));
        let written = event.written().into_iter().map(|it| paths::normalize(&folders[0].join(it)));
        let written = BTreeSet::from_iter(written);
        // With no earlier look at an audit, the end of a turn can only speak of all of it.
        let (mut changed, mut unknown) = (written.clone(), Vec::new());
        for Root { snapshot, .. } in audits(ctx, &folders) {
            let mut turn = Turn::look(ctx, &snapshot.workspace(), event.session());
            match moment {
                Moment::AfterTool => {
                    let is_first = !turn.is_known();
                    changed.extend(turn.take_news(|path| {
                        written.contains(path) || (is_first && event.commands_name(path))
                    }));
                }
                Moment::EndOfTurn if turn.is_known() => changed.extend(turn.take_all()),
                Moment::EndOfTurn => {
                    unknown.extend(event.is_first_end().then(|| snapshot.root().to_owned()));
                    continue;
                }
                _ => drop(turn.take_all()),
            }
            // In a folder that cannot be written, only what a tool names is checked.
            let _ = turn.store(ctx);
        }
        if moment == Moment::EndOfTurn && !event.may_prolong() {
            return Ok(None);
        }

        let mut message = Message::new(moment, &folders[0]);
        let changed = Vec::from_iter(changed.into_iter().filter(|it| is_finding(ctx, it)));
        for audit in open(ctx, &changed)? {
            let untold = thread::scope(|scope| {
                scope.spawn(|| message.add(&audit, Level::Warning));
                (moment == Moment::AfterTool).then(|| claims::untold(ctx, &audit, event.session()))
            });
            // In a folder that cannot be written, the agent hears of them again.
            let _ = claims::remember(ctx, &audit, message.add_claims(&untold.unwrap_or_default()));
        }
        for audit in open(ctx, &unknown)? {
            message
                .add_others(&audit, if self.deny_warnings { Level::Warning } else { Level::Error });
        }
        Ok(message.finish())
    }
}

fn open(ctx: &Context, paths: &[PathBuf]) -> Result<Vec<Audit>> {
    if paths.is_empty() {
        return Ok(Vec::new());
    }
    Audit::open_all(ctx, paths, Opening::reaching(Reach::WholeRoot))
}

/// Those around and under each of `folders`, each once.
fn audits(ctx: &Context, folders: &[PathBuf]) -> impl Iterator<Item = Root> {
    let folders = ctx.root.as_ref().map_or(folders, std::slice::from_ref);
    let all = folders.iter().flat_map(|it| loading::audits_at(ctx.machine, it));
    BTreeMap::from_iter(all.map(|it| (it.snapshot.root().to_owned(), it))).into_values()
}

fn read_event(ctx: &Context) -> Result<Event> {
    serde_json::from_str(&ctx.read_input(Path::new("-"))?)
        .context("stdin is no event of an agent's hook; to check a file, run `findings check`")
}

/// Whether a check of its whole root would take the file for a finding or a report.
fn is_finding(ctx: &Context, path: &Path) -> bool {
    let Some(folder) = path.parent().filter(|_| paths::is_markdown(path)) else { return false };
    let root = ctx.root_of(folder);
    let Root { snapshot, .. } = Root::new(ctx.machine.host(root), root, None, None);
    loading::read_found(&snapshot, &**snapshot.host(), path).is_some()
}
