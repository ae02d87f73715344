//! `findings bundle`

use findings_syntax::MAX_DOCUMENT;
use findings_workspace::Step;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use findings_map::{Label, View};
use findings_text::plural;
use findings_workspace::{Change, Workspace};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::map;
use crate::arguments::one_or_many;
use crate::command::Command;
use crate::seal::{is_untouched, sealed};
use crate::{Context, Format, Outcome, Question};

/// Write a brief for an agent to review each contract and each risky boundary
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Bundle {
    /// Solidity files or folders [default: the audit's scope]
    #[serde(deserialize_with = "one_or_many")]
    paths: Vec<PathBuf>,
    /// Write only the bundles of this contract, by its name or `path:Name`; may be repeated
    #[arg(long, value_name = "NAME")]
    #[serde(deserialize_with = "one_or_many")]
    contract: Vec<String>,
    /// The folder to write to [default: .findings/bundles in the root]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Replace files there even if they were edited, or findings did not write them
    #[arg(long)]
    force: bool,
    /// Write nothing, and print the bundle of one --contract
    #[arg(long, conflicts_with = "output")]
    print: bool,
    /// With --print, the label to review it under [default: its first]
    #[arg(long, requires = "print")]
    label: Option<String>,
}

#[derive(Serialize)]
struct Row<'a> {
    path: String,
    module_id: Option<&'a str>,
    contracts: Vec<&'a str>,
    labels: &'a [Label],
    risk: Option<&'a str>,
}

impl Command for Bundle {
    const NAME: &str = "bundle";
    const FORMATS: &[Format] = Format::OF_A_LINE;

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let (audit, map) = map::open(ctx, &self.paths)?;
        // The view has no findings: bundles are handed to others.
        let (ws, view) = (audit.workspace(), View::new(&map));
        if self.print { self.one(ctx, &ws, &view) } else { self.write(ctx, &ws, &view) }
    }
}

impl Bundle {
    fn one(self, ctx: &Context, ws: &Workspace, view: &View) -> Result<Outcome> {
        let contract = map::one_contract(ctx, view.map, self.contract)?;
        let mut bundles = view.bundles();
        bundles.retain(|bundle| bundle.boundary.is_none() && bundle.is_about(contract));
        if let [first, _, ..] = bundles.as_slice() {
            let question =
                Question::pick_word("Review it as", bundles.iter().map(|bundle| bundle.labels[0]));
            let label = ctx.ask("label", self.label, question.or(first.labels[0].name()))?;
            bundles.retain(|bundle| Label::parse(&label) == Some(bundle.labels[0]));
        }
        let bundle = bundles.first().with_context(|| {
            format!("`{}` has no such bundle; the map shows its labels", contract.id)
        })?;
        let page = view.bundle(ws, bundle);
        let markdown = page.markdown();
        Ok(Outcome::of_data(&json!({ "markdown": markdown })).text(markdown).page(page))
    }

    fn write(self, ctx: &Context, ws: &Workspace, view: &View) -> Result<Outcome> {
        let (mut bundles, chosen) = (view.bundles(), view.map.select(&self.contract)?);
        bundles.retain(|bundle| {
            chosen.is_empty() || chosen.iter().any(|contract| bundle.is_about(contract))
        });
        let folder = match &self.output {
            Some(folder) => ctx.named(folder),
            None => ctx.state_folder(ws.root())?.join("bundles"),
        };

        let progress = ctx.frontend.progress("Writing", Some(bundles.len()));
        let steps = ws.par_map(&Vec::from_iter(&bundles), |ws, &bundle| {
            progress.advance();
            let contents = sealed(view.bundle(ws, bundle).markdown(), Format::Markdown);
            Step::Write { path: folder.join(&bundle.file_name), contents, is_forced: self.force }
        });
        ctx.apply_privately(ws, &Change { steps, ..Change::default() })?;
        let rows = Vec::from_iter(bundles.iter().map(|bundle| Row {
            path: ctx.display(&folder.join(&bundle.file_name)),
            module_id: bundle.contracts[0].module_id.as_deref(),
            contracts: bundle.contracts.iter().map(|contract| contract.id.as_str()).collect(),
            labels: &bundle.labels,
            risk: bundle.boundary.and_then(|edge| edge.risk.as_deref()),
        }));
        ctx.note(format!("Wrote {} to {}.", plural(rows.len(), "bundle"), ctx.display(&folder)));
        if self.paths.is_empty() && self.contract.is_empty() {
            warn_of_leftovers(
                ctx,
                &folder,
                bundles.iter().map(|it| it.file_name.as_str()).collect(),
            );
        }
        Ok(Outcome::of_data(&rows)
            .text(rows.iter().map(|row| format!("{}\n", row.path)).collect::<String>()))
    }
}

/// They are not removed, because a reviewer may still be working from them.
fn warn_of_leftovers(ctx: &Context, folder: &Path, current: BTreeSet<&str>) {
    let names = BTreeSet::from_iter(
        ctx.machine.host(folder).list(folder).into_iter().flatten().map(|(name, _)| name),
    );
    let earlier =
        names.iter().filter(|name| name.contains("--") && !current.contains(name.as_str()));
    let is_ours =
        |path: &PathBuf| ctx.read(path, MAX_DOCUMENT).is_ok_and(|file| is_untouched(&file));
    for path in earlier.map(|name| folder.join(name)).filter(is_ours) {
        ctx.warn(format!("{} is from an earlier map; delete it", ctx.display(&path)));
    }
}
