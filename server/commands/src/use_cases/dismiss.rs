//! `findings dismiss`, and the way back. To give a finding the status `dismissed` does the same.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use findings_syntax::Status;
use findings_text::plural;
use findings_workspace::{Change, Filed, Workspace};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::arguments::one_or_many;
use crate::audit::{Audit, Opening, Reach};
use crate::command::Command;
use crate::position::Position;
use crate::{Context, Format, Outcome, Question};

/// Dismiss findings, which moves them to the `dismissed` folder beside them
///
/// To undo it, give one another status: `findings set F-03 status open`.
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Dismiss {
    /// The findings; in a report, as FILE:LINE
    #[arg(required = true)]
    #[serde(deserialize_with = "one_or_many")]
    file: Vec<PathBuf>,
    /// Why, for `findings list --status dismissed`
    #[arg(long)]
    reason: Option<String>,
}

impl Command for Dismiss {
    const NAME: &str = "dismiss";
    const FORMATS: &[Format] = Format::OF_A_LINE;

    fn run(self, ctx: &Context) -> Result<Outcome> {
        ensure!(!self.file.is_empty(), "name the findings to dismiss");
        let audit = Audit::open(ctx, &self.file, Opening::reaching(Reach::WholeRoot))?;
        let (ws, findings) = (audit.workspace(), audit.findings());
        // A slip of the hand must not empty a folder or a report.
        for given in &self.file {
            let position = Position::of_findings(ctx, given)?;
            match findings.iter().filter(|it| position.holds(it)).count() {
                1 => {}
                0 => bail!(
                    "there is no finding at {}; name one, or put the cursor in a finding first",
                    given.display()
                ),
                count => bail!(
                    "{} holds {}; name each, in a report as FILE:LINE",
                    given.display(),
                    plural(count, "finding")
                ),
            }
        }
        let question = Question::text("Why is it dismissed?").or("");
        let reason = match self.reason {
            None if !ctx.frontend.wants_optional_questions() => String::new(),
            given => ctx.ask("reason", given, question)?,
        };
        let reason = Some(reason.as_str()).filter(|it| !it.trim().is_empty());
        let done = dismiss(ctx, &ws, &findings, reason)?;
        Ok(told(Outcome::of_data(&json!({ "done": done })), &done))
    }
}

/// Gives `finding` that `status`, where it is dismissed or is to be. Returns what was done.
pub(super) fn set_status(
    ctx: &Context,
    ws: &Workspace,
    finding: Filed,
    status: Status,
) -> Result<Vec<String>> {
    match status {
        Status::Dismissed => dismiss(ctx, ws, &[finding], None),
        _ => made(ctx, ws, &findings_dupes::restore(ws, finding, status)?),
    }
}

pub(super) fn told(outcome: Outcome, done: &[String]) -> Outcome {
    outcome.text(done.join("\n")).message(done.join(". ") + ".")
}

fn dismiss(
    ctx: &Context,
    ws: &Workspace,
    findings: &[Filed],
    reason: Option<&str>,
) -> Result<Vec<String>> {
    if let Some(gone) = findings.iter().find(|it| ws.is_dismissed(&it.0.path)) {
        bail!("{} is dismissed already; to bring it back, set another status", ctx.place_of(*gone));
    }
    made(ctx, ws, &findings_dupes::dismiss(ws, findings, reason)?)
}

fn made(ctx: &Context, ws: &Workspace, change: &Change) -> Result<Vec<String>> {
    ctx.apply(ws.root(), change)?;
    Ok(ctx.describe(change))
}
