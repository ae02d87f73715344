//! `findings dupes`

mod compare;
mod output;
mod resolve;
mod settle;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use findings_dupes::{Match, Pool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::arguments::one_or_many;
use crate::audit::{Audit, Opening, Reach};
use crate::command::Command;
use crate::{Context, Outcome};

/// Group duplicate findings, and list similar ones
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Dupes {
    /// Findings, reports or folders to compare with each other; a single finding is compared with
    /// the whole root [default: the whole root]
    #[serde(deserialize_with = "one_or_many")]
    paths: Vec<PathBuf>,
    /// Ask, group by group, whether to merge, dismiss, cross-reference or mark as distinct
    #[arg(long)]
    resolve: bool,
    /// Carry out one --decision about this finding and the --other one
    #[arg(long, value_name = "FILE", group = "one", conflicts_with_all = ["paths", "resolve"])]
    settle: Option<PathBuf>,
    /// Keep this finding, and carry out one --decision about the rest of its group
    #[arg(long, value_name = "FILE", group = "one", conflicts_with_all = ["paths", "resolve"])]
    keep: Option<PathBuf>,
    /// Mark this finding as distinct from the rest of its group
    #[arg(long, value_name = "FILE", group = "one", conflicts_with_all = ["paths", "resolve"])]
    take_out: Option<PathBuf>,
    /// Show this finding beside the --other one
    #[arg(long, value_name = "FILE", group = "one", conflicts_with_all = ["paths", "resolve"])]
    compare: Option<PathBuf>,
    /// The other finding: its path from the root, and in a report #ID. Repeat it to name the rest of a group yourself
    #[arg(long, value_name = "FINDING", requires = "one")]
    #[serde(deserialize_with = "one_or_many")]
    other: Vec<String>,
    /// merge, dismiss, cross-reference or distinct. With --settle the other finding is the one that stays
    #[arg(long, requires = "one")]
    decision: Option<String>,
}

impl Command for Dupes {
    const NAME: &str = "dupes";

    fn run(self, ctx: &Context) -> Result<Outcome> {
        if let Some(file) =
            [&self.settle, &self.keep, &self.take_out, &self.compare].into_iter().flatten().next()
        {
            let audit =
                Audit::open(ctx, std::slice::from_ref(file), Opening::reaching(Reach::WholeRoot))?;
            let one = settle::One {
                ctx,
                ws: &audit.workspace(),
                this: audit.finding(ctx)?,
                others: &self.other,
            };
            return match self {
                Self { settle: Some(_), .. } => one.settle(self.decision.clone()),
                Self { keep: Some(_), .. } => one.keep(self.decision.clone()),
                Self { take_out: Some(_), .. } => one.take_out(),
                _ => Ok(compare::outcome(ctx, [one.this, one.other()?])),
            };
        }
        ensure!(
            !self.resolve || !ctx.wants_json(),
            "--resolve asks questions; leave out --format json"
        );
        let is_one_file =
            matches!(self.paths.as_slice(), [path] if !ctx.machine.is_folder(&ctx.named(path)));
        let reach = if is_one_file || self.resolve { Reach::WholeRoot } else { Reach::Chosen };
        let audit = Audit::open(ctx, &self.paths, Opening::reaching(reach))?;
        let ws = audit.workspace();
        let (findings, only) = match audit.findings().as_slice() {
            [(_, only)] if is_one_file => {
                let all: Vec<_> = ws.findings().collect();
                let only = all.iter().position(|(_, finding)| std::ptr::eq(*finding, *only));
                (all, only)
            }
            chosen => (chosen.to_vec(), None),
        };

        let progress = ctx.frontend.progress("Comparing", None);
        let pool = Pool::of(&ws, &findings);
        let mut survey = pool.survey(&ws);
        drop(progress);
        if let Some(only) = only {
            survey.groups.retain(|group| group.members().any(|member| member == only));
            survey.similar.retain(|Match { with, other, .. }| [*with, *other].contains(&only));
        }
        if ctx.wants_json() {
            return Ok(Outcome::of_data(&output::json(ctx, &pool, &survey, only)));
        }
        if self.resolve {
            resolve::ask_about_each_group(ctx, &ws, &pool, &survey)?;
            return Ok(Outcome::default());
        }
        let is_open =
            !survey.groups.is_empty() || survey.similar.iter().any(|pair| !pair.is_settled);
        if is_open && ctx.frontend.takes_flags() {
            ctx.note("Add --resolve to decide group by group.");
        }
        Ok(Outcome::of_page(output::page(ctx, &ws, &pool, &survey)))
    }
}
