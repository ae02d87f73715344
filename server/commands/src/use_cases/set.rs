//! `findings set` and `findings dismiss`: what a list of findings lets one do to each.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use findings_syntax::{Finding, Severity, Status, key};
use findings_workspace::blanks::offered_severities;
use findings_workspace::{Change, Workspace};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::reading;
use crate::arguments::{Spelt, Word};
use crate::audit::{Audit, Opening, Reach};
use crate::command::Command;
use crate::{Context, Format, Outcome, Question};

/// Set a finding's severity or status, record a control of its PoC, or correct how a report is read
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Set {
    /// The finding; in a report, as FILE:LINE
    #[arg(required = true)]
    file: PathBuf,
    /// severity, status, poc_controls or reading
    field: Option<String>,
    /// Such as high, fixed, or the name of a test to add. For reading: title, no-finding or other
    value: Option<String>,
}

/// Move a finding to the `dismissed` folder beside it
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Dismiss {
    /// The finding; in a report, as FILE:LINE
    #[arg(required = true)]
    file: PathBuf,
}

impl Command for Set {
    const NAME: &str = "set";
    const FORMATS: &[Format] = Format::OF_A_LINE;

    fn run(self, ctx: &Context) -> Result<Outcome> {
        if self.field.as_deref() == Some(reading::FIELD) {
            return reading::settle(ctx, &self.file, self.value);
        }
        let audit = Audit::open_one(ctx, &self.file)?;
        let (ws, filed @ (file, finding)) = (audit.workspace(), audit.finding(ctx)?);
        let field = ctx.ask_choice(
            "field",
            self.field,
            Question::pick_word(
                "What is to be set?",
                [key::SEVERITY, key::STATUS, key::POC_CONTROLS],
            ),
        )?;
        let done = |value: &str| {
            Outcome::of_data(
                &json!({ "path": ctx.display(&file.path), "line": finding.line(), "field": field, "value": value }),
            )
        };
        if field == key::POC_CONTROLS {
            let test = ctx.ask("value", self.value, Question::text("Which test is a control?"))?;
            ctx.apply(
                ws.root(),
                &Change::editing(file, vec![findings_poc::record_control(finding, &test)]),
            )?;
            ctx.note(format!("{test} is now a control of the PoC of {}.", ctx.place_of(filed)));
            return Ok(done(&test));
        }
        let (value, edit) = if field == key::SEVERITY {
            let severity: Severity =
                read(&ctx.ask("value", self.value, which_severity(&ws, finding))?)?;
            (severity.name(), finding.set_severity(severity))
        } else {
            let choices = Status::ALL.map(|status| (status.name(), status.label()));
            let question =
                Question::pick("Status", choices).detailed(Status::ALL.map(Status::meaning));
            let status: Status = read(&ctx.ask("value", self.value, question)?)?;
            (status.name(), finding.set_field(key::STATUS, status.name()))
        };
        ctx.apply(ws.root(), &Change::editing(file, vec![edit]))?;
        ctx.note(format!("The {field} of {} is now {value}.", ctx.place_of(filed)));
        Ok(done(value))
    }
}

impl Command for Dismiss {
    const NAME: &str = "dismiss";
    const FORMATS: &[Format] = Format::OF_A_LINE;

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let audit = Audit::open(ctx, &[self.file], Opening::reaching(Reach::WholeRoot))?;
        let change = findings_dupes::dismiss(&audit.workspace(), audit.finding(ctx)?)?;
        ctx.apply(audit.root(), &change)?;
        let done = ctx.describe(&change);
        Ok(Outcome::of_data(&json!({ "done": done }))
            .text(done.join("\n"))
            .message(done.join(". ") + "."))
    }
}

/// The severities that the finding's platform accepts, each with its definition.
pub(super) fn which_severity(ws: &Workspace, finding: &Finding) -> Question {
    let offered = offered_severities(ws, finding);
    Question::pick("Severity", offered.iter().map(|it| (it.severity, &it.name)))
        .detailed(offered.iter().map(|it| &it.meaning))
}

fn read<T: Spelt>(word: &str) -> Result<T> {
    word.parse()
        .map(|word: Word<T>| word.0)
        .map_err(|expected| anyhow!("unknown value `{word}`; {expected}"))
}
