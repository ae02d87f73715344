//! `findings set`

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, ensure};
use findings_syntax::{Finding, Severity, Status, key, yaml};
use findings_workspace::blanks::offered_severities;
use findings_workspace::{Change, Filed, Workspace, team};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{dismiss, reading};
use crate::arguments::{Spelt, Word};
use crate::audit::{Audit, Opening, Reach};
use crate::command::Command;
use crate::position::Position;
use crate::{Context, Format, Outcome, Question};

const REMARK: &str = "remark";
const RESOLVED: &str = "resolved";

/// Set a finding's severity or status, approve it, resolve a remark, or correct how a report is read
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Set {
    /// The finding; in a report, as FILE:LINE
    #[arg(required = true)]
    file: PathBuf,
    /// severity, status, program_impact, reviewed_by, poc_controls, remark or reading
    field: Option<String>,
    /// Such as high or fixed. For reviewed_by, a name [default: yours]; for poc_controls, a test; for remark, resolved; for reading, title, no-finding or other
    value: Option<String>,
    /// The program file whose impacts an editor offers
    #[arg(skip)]
    program: Option<PathBuf>,
}

impl Command for Set {
    const NAME: &str = "set";
    const FORMATS: &[Format] = Format::OF_A_LINE;

    fn run(self, ctx: &Context) -> Result<Outcome> {
        if self.field.as_deref() == Some(reading::FIELD) {
            return reading::settle(ctx, &self.file, self.value);
        }
        if self.field.as_deref() == Some(REMARK) {
            return resolve_remark(ctx, &self.file, self.value.as_deref());
        }
        let audit = Audit::open_one(ctx, &self.file)?;
        let (ws, filed @ (file, finding)) = (audit.workspace(), audit.finding(ctx)?);
        let field = ctx.ask_choice(
            "field",
            self.field,
            Question::pick_word(
                "What is to be set?",
                [
                    key::SEVERITY,
                    key::STATUS,
                    key::PROGRAM_IMPACT,
                    key::REVIEWED_BY,
                    key::POC_CONTROLS,
                ],
            ),
        )?;
        let done = |value: &str| {
            Outcome::of_data(
                &json!({ "path": ctx.display(&file.path), "line": finding.line(), "field": field, "value": value }),
            )
        };
        if field == key::REVIEWED_BY {
            return Ok(done(&approve(ctx, &ws, filed, self.value)?));
        }
        if field == key::PROGRAM_IMPACT {
            let which = || super::triage::which_impact(ctx, &ws, filed, self.program.as_deref());
            let impact = self.value.map_or_else(|| ctx.ask("value", None, which()?), Ok)?;
            let edit = finding.set_field(key::PROGRAM_IMPACT, &yaml::quote(&impact));
            ctx.apply(ws.root(), &Change::editing(file, vec![edit]))?;
            ctx.note(format!("The impact of {} is now \"{impact}\".", ctx.place_of(filed)));
            return Ok(done(&impact));
        }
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
            if status == Status::Dismissed
                || ws.is_dismissed(&file.path)
                || Status::of(finding) == Some(Status::Dismissed)
            {
                // The others may refer to it.
                let audit = Audit::open(ctx, &[self.file], Opening::reaching(Reach::WholeRoot))?;
                let steps =
                    dismiss::set_status(ctx, &audit.workspace(), audit.finding(ctx)?, status)?;
                return Ok(dismiss::told(done(status.name()), &steps));
            }
            (status.name(), finding.set_field(key::STATUS, status.name()))
        };
        ctx.apply(ws.root(), &Change::editing(file, vec![edit]))?;
        ctx.note(format!("The {field} of {} is now {value}.", ctx.place_of(filed)));
        Ok(done(value))
    }
}

/// Adds the approval of `name`, or else of the user.
fn approve(
    ctx: &Context,
    ws: &Workspace,
    filed @ (file, finding): Filed,
    name: Option<String>,
) -> Result<String> {
    ensure!(!ctx.is_for_an_agent, "an approval is a person's word; ask your user to give it");
    let name = name.or_else(|| ctx.machine.user_name(ws.root()));
    let name = ctx.ask("value", name, Question::text("Who approves it?"))?;
    ensure!(!name.trim().is_empty(), "the name is empty; say who approves it");
    ensure!(
        !team::author(finding).is_some_and(|it| team::is_same_person(it, &name)),
        "{name} wrote this finding; ask a colleague to approve it"
    );
    ctx.apply(ws.root(), &Change::editing(file, vec![team::approve(finding, &name)]))?;
    ctx.note(format!("{name} has approved {}.", ctx.place_of(filed)));
    Ok(name)
}

/// Deletes the first remark on the line that `given` names.
fn resolve_remark(ctx: &Context, given: &Path, value: Option<&str>) -> Result<Outcome> {
    ensure!(value.is_none_or(|it| it == RESOLVED), "a remark can only be `{RESOLVED}`");
    let (audit, position) = (Audit::open_one(ctx, given)?, Position::of(ctx, given));
    let ws = audit.workspace();
    let on_the_line = |(file, finding)| {
        let mut remarks = findings_lint::open_remarks(&ws, finding).into_iter();
        let place = position.span(&finding.text)?;
        Some((file, remarks.find(|it| it.span.meets(place))?))
    };
    let (file, remark) = audit.passages().into_iter().find_map(on_the_line).with_context(|| {
        format!("there is no remark at {}; name its line as FILE:LINE", given.display())
    })?;
    remark.fixes.iter().try_for_each(|fix| ctx.apply(ws.root(), &fix.change(file)))?;
    ctx.note(format!("Deleted {}", findings_text::one_line(file.text().slice(remark.span))));
    let line = file.text().line_of(remark.span.start);
    Ok(Outcome::of_data(
        &json!({ "path": ctx.display(&file.path), "line": line, "field": REMARK, "value": RESOLVED }),
    ))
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
