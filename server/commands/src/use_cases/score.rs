//! `findings score`

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use findings_platforms::criteria::unknown_rules_off;
use findings_score::pages::{self, REPORT_FILE, Scored};
use findings_workspace::{Change, Workspace};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::arguments::one_or_many;
use crate::audit::{Audit, NO_FINDINGS, Opening};
use crate::command::Command;
use crate::seal::sealed;
use crate::{Context, Format, Outcome};

/// Score findings by a platform's judging criteria, and say what would raise them
///
/// As Markdown or HTML it prints the whole validation report.
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Score {
    /// Findings, reports or folders [default: the whole root]
    #[serde(deserialize_with = "one_or_many")]
    paths: Vec<PathBuf>,
    /// Judge by this platform's criteria [default: the settings', else that of each finding's template]
    #[arg(long)]
    platform: Option<String>,
    /// Save the validation report as Validation-Report.md beside the input
    #[arg(long)]
    write: bool,
    /// Replace that file even if it was edited, or findings did not write it
    #[arg(long, requires = "write")]
    force: bool,
}

impl Command for Score {
    const NAME: &str = "score";

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let audit = Audit::open(
            ctx,
            &self.paths,
            Opening { platform: self.platform.as_deref(), ..Opening::default() },
        )?;
        let ws = audit.workspace();
        let scored = pages::score_all(&ws, &audit.findings())?;
        let all: Vec<&Scored> = scored.iter().collect();
        for name in
            unknown_rules_off(&ws.settings().score, all.iter().map(|it| &*it.score.criteria))
        {
            ctx.warn(format!(
                "`score.rules-off` has `{name}`, which is no invalidator or topic of this platform"
            ));
        }
        let outcome = match ctx.format.unwrap_or(Format::Text) {
            Format::Json => {
                Outcome::of_data(&all.iter().map(|entry| row(ctx, entry)).collect::<Vec<_>>())
            }
            _ if all.is_empty() => {
                ctx.note(NO_FINDINGS);
                Outcome::default()
            }
            Format::Text => Outcome::of_page(pages::summary(&all, |path| ctx.display(path))),
            Format::Markdown if self.write => {
                ctx.note(pages::tally(&all));
                Outcome::default()
            }
            _ => Outcome::of_page(pages::validation_report(&ws, &all)),
        };
        Ok(match self.write.then(|| save(ctx, &ws, &all, self.force)) {
            Some(Err(error)) => outcome.failed(error),
            _ => outcome,
        })
    }
}

/// Saves one report in each folder that holds a scored finding.
fn save(ctx: &Context, ws: &Workspace, all: &[&Scored], is_forced: bool) -> Result<()> {
    let mut reports: BTreeMap<PathBuf, Vec<&Scored>> = BTreeMap::new();
    for entry in all {
        reports.entry(entry.file.path.with_file_name(REPORT_FILE)).or_default().push(entry);
    }
    let change = reports.iter().fold(Change::default(), |change, (path, scored)| {
        let page = pages::validation_report(ws, scored);
        change.write(path.clone(), sealed(page.markdown(), Format::Markdown), is_forced)
    });
    ctx.apply_privately(ws, &change)?;
    reports.keys().for_each(|path| ctx.note(format!("Saved {}", ctx.display(path))));
    Ok(())
}

fn row(ctx: &Context, Scored { file, finding, score }: &Scored) -> Value {
    let invalidators = score.raised().map(|(raised, rule)| {
        json!({
            "id": rule.id,
            "state": raised.state,
            "reason": raised.explain(&score.criteria),
            "name": rule.name,
            "line": finding.text.line_of(raised.span.start),
            "confirmed": rule.confirmed,
            "exceptions": rule.exceptions,
        })
    });
    let deductions = score.deductions.iter().map(|deduction| {
        json!({ "points": deduction.points, "reason": deduction.reason(), "phase": deduction.phase, "advice": deduction.advice })
    });
    let signals = score
        .signals
        .iter()
        .map(|quality| (quality.signal.key().to_owned(), json!(quality.rating.name())));
    json!({
        "path": ctx.display(&file.path),
        "line": finding.line(),
        "title": finding.title_text(),
        "platform": score.criteria.name,
        "claimed": score.severity.claimed,
        "predicted": score.severity.predicted(),
        "score": score.points,
        "verdict": score.verdict.name(),
        "invalidators": invalidators.collect::<Value>(),
        "deductions": deductions.collect::<Value>(),
        "signals": signals.collect::<Value>(),
    })
}
