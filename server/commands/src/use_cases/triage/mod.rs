//! `findings triage`. It writes nothing unless it is given `--ledger` or `--revise`.

mod ledger;
mod revision;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail};
use findings_platforms::program::ProgramError;
use findings_syntax::{Finding, Severity};
use findings_text::page::Button;
use findings_text::{Page, Text, plural};
use findings_triage::ledger::{Inputs, LedgerRead};
use findings_triage::{Case, Verdict};
use findings_workspace::{Filed, Workspace, parse_program};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::ledger::{LedgerFile, Saved};
use self::revision::Revised;
use crate::audit::{Audit, Opening};
use crate::command::Command;
use crate::{Context, Outcome, Question, Unanswered};

/// Check a report's eligibility and readiness under a bounty program
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Triage {
    /// The report; a ledger that is resumed knows it
    #[arg(required_unless_present = "ledger")]
    file: Option<PathBuf>,
    /// The program file [default: `program` in findings.toml]
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
    /// In a file of several findings, the id or the line of one
    #[arg(long, value_name = "ID")]
    finding: Option<String>,
    /// Record each phase in DIR/session.jsonl, or resume the session that is there
    #[arg(long, value_name = "DIR")]
    ledger: Option<PathBuf>,
    /// Only check the ledger
    #[arg(long, requires = "ledger", conflicts_with = "revise")]
    verify: bool,
    /// Write a copy with the mechanical fixes, and a list of them, beside the report
    #[arg(long)]
    revise: bool,
}

#[derive(Serialize)]
struct Output<'a> {
    path: String,
    line: usize,
    title: Option<&'a str>,
    #[serde(flatten)]
    triage: findings_triage::Triage,
    #[serde(skip_serializing_if = "Option::is_none")]
    ledger: Option<Saved>,
    #[serde(skip_serializing_if = "Option::is_none")]
    revision: Option<Revised>,
}

/// The program file that a triage goes by.
struct ProgramFile {
    path: PathBuf,
    text: Text,
}

impl Command for Triage {
    const NAME: &str = "triage";

    fn run(mut self, ctx: &Context) -> Result<Outcome> {
        let folder = self.ledger.as_deref().map(|folder| ctx.named(folder));
        if let Some(folder) = folder.as_ref()
            && self.verify
        {
            return ledger::verify(ctx, folder);
        }
        let ledger =
            folder.map(|folder| LedgerFile::open(ctx, &folder, self.revise)).transpose()?;
        let mut root = None;
        if self.file.is_none()
            && let Some(inputs) = ledger.as_ref().and_then(LedgerFile::inputs)
        {
            self.file = Some(inputs.report_path.as_str().into());
            self.program = self.program.or_else(|| inputs.program_path.as_ref().map(PathBuf::from));
            self.finding = self.finding.or_else(|| inputs.finding.clone());
            root = Some(ctx.named(Path::new(&inputs.evidence_root)));
        }
        let given = self.file.clone().context(
            "there is no session to resume in that folder; name the report to begin one",
        )?;
        let audit = Audit::open(
            ctx,
            std::slice::from_ref(&given),
            Opening { root: root.as_deref(), ..Opening::default() },
        )?;
        let filed = choose(&audit, self.finding.as_deref(), &ctx.display(&ctx.named(&given)))?;
        let output = self.triage(ctx, &audit, filed, ledger)?;
        let page = page(ctx, filed, self.program.as_deref(), &output);
        let is_eligible =
            matches!(output.triage.verdict, Verdict::Ready | Verdict::ReadyWithChanges);
        Ok(Outcome::of_data(&output).page(page).with_errors_if(!is_eligible))
    }
}

impl Triage {
    fn triage<'a>(
        &self,
        ctx: &Context,
        audit: &Audit,
        (file, finding): Filed<'a>,
        ledger: Option<LedgerFile>,
    ) -> Result<Output<'a>> {
        let ws = audit.workspace();
        let output = |triage| Output {
            path: ctx.display(&file.path),
            line: finding.line(),
            title: finding.title_text(),
            triage,
            ledger: None,
            revision: None,
        };
        let program_file = ProgramFile::read(ctx, &ws, self.program.as_deref())?;
        let program = match parse_program(&ws.name_of(&program_file.path), &program_file.text) {
            Ok(program) => program,
            Err(why @ ProgramError::UnsupportedPlatform(_)) => {
                return Ok(output(findings_triage::Triage::unsupported(
                    program_file.fault(ctx, &why),
                )));
            }
            Err(why) => bail!(program_file.fault(ctx, &why)),
        };
        let case = Case::new(&ws, file, finding, &program);
        let mut output = output(case.triage());
        let reading = LedgerRead {
            at: ctx.machine.now(),
            report: file.text(),
            program: &program,
            program_text: &program_file.text,
            triage: &output.triage,
        };
        let inputs = Inputs {
            evidence_root: ws.root().display().to_string(),
            program_url: program.url.clone(),
            report_path: file.path.display().to_string(),
            program_path: Some(program_file.path.display().to_string()),
            finding: self.finding.clone(),
        };
        let mut running =
            ledger.map(|ledger| ledger.advance(ctx, ws.root(), inputs, &reading)).transpose()?;
        if self.revise {
            output.revision =
                Some(revision::write(ctx, &ws, &file.path, findings_triage::revise(&case))?);
        }
        if let (Some(running), Some(revised)) = (&mut running, &output.revision) {
            running.record_revision(ctx, ws.root(), &reading, revised)?;
        }
        output.ledger = running.map(|running| running.saved(ctx));
        Ok(output)
    }
}

/// The triage of the one finding of `audit`.
pub(super) fn of(
    ctx: &Context,
    audit: &Audit,
    program: Option<&Path>,
) -> Result<findings_triage::Triage> {
    let command = Triage { program: program.map(Path::to_owned), ..Triage::default() };
    Ok(command.triage(ctx, audit, audit.finding(ctx)?, None)?.triage)
}

/// The impacts of the program that suit the finding's asset, each with its severity.
pub(super) fn which_impact(
    ctx: &Context,
    ws: &Workspace,
    (file, finding): Filed,
    program: Option<&Path>,
) -> Result<Question> {
    let program_file = ProgramFile::read(ctx, ws, program)?;
    let program = parse_program(&ws.name_of(&program_file.path), &program_file.text)
        .map_err(|why| anyhow!(program_file.fault(ctx, &why)))?;
    let case = Case::new(ws, file, finding, &program);
    let suited = || program.impacts.iter().filter(|it| case.suits_asset(it));
    let question = Question::pick(
        "Which impact does the report show?",
        suited().map(|it| (it.line(), it.line())),
    );
    Ok(question.detailed(suited().map(|it| Severity::name_of(it.severity))))
}

fn choose<'a>(audit: &'a Audit, wanted: Option<&str>, shown: &str) -> Result<Filed<'a>> {
    let all = audit.findings();
    let is_it = |finding: &Finding, wanted: &str| {
        let has_line =
            wanted.parse().is_ok_and(|line| finding.span.touches(finding.text.line_start(line)));
        has_line || finding.has_id(wanted)
    };
    match (wanted, all.as_slice()) {
        (_, []) => bail!("{shown} holds no finding that can be read; name a report in Markdown"),
        (None, [only]) => Ok(*only),
        (None, _) => bail!(
            "{shown} holds {}; name one file, and in it one finding with --finding ID or --finding LINE",
            plural(all.len(), "finding")
        ),
        (Some(wanted), _) => {
            let found = all.iter().rfind(|(_, finding)| is_it(finding, wanted));
            found.copied().with_context(|| {
                format!(
                    "{shown} has no finding `{wanted}`; `findings list` shows their ids and lines"
                )
            })
        }
    }
}

impl ProgramFile {
    /// The settings may be the audited repository's, so the file that they name must lie in the root.
    fn read(ctx: &Context, ws: &Workspace, given: Option<&Path>) -> Result<Self> {
        let (path, text) = match (given, &ws.settings().program) {
            (Some(given), _) => (ctx.named(given), ctx.read_text(&ctx.named(given))),
            (None, Some(name)) => (ws.path_of(name), ws.file(name).map(|file| file.text.clone())),
            (None, None) => return Err(Self::lacking(ctx, ws)),
        };
        let text = text.map_err(|why| anyhow!("the program file {} {why}", ctx.display(&path)))?;
        // Opening the audit has warned of the file that the settings name.
        if let Some(caveat) = text.caveat().filter(|_| given.is_some()) {
            ctx.warn(format!("{} {caveat}", ctx.display(&path)));
        }
        Ok(Self { path, text })
    }

    /// The question for one of the root's program files; if there is none, what to do.
    fn lacking(ctx: &Context, ws: &Workspace) -> anyhow::Error {
        let is_program = |name: &&String| {
            (name.ends_with(".yaml") || name.ends_with(".yml"))
                && ws.file(name).is_ok_and(|it| parse_program(name, &it.text).is_ok())
        };
        let files = ws.listing().files.iter().filter(|_| ctx.frontend.can_ask());
        let question = Question::pick_word("Under which program?", files.filter(is_program));
        if !question.choices.is_empty() {
            return Unanswered { argument: "program", question }.into();
        }
        anyhow!(ctx.by_flag_or(
            "no program is set; add `program = \"FILE\"` to findings.toml or pass --program FILE, after `findings import` has made the file",
            "no program is set; import the program's record, or write a program file and add `program = \"FILE\"` to findings.toml",
        ))
    }

    fn fault(&self, ctx: &Context, why: &ProgramError) -> String {
        format!("{} {why}", ctx.display(&self.path))
    }
}

fn page(ctx: &Context, filed: Filed, program: Option<&Path>, output: &Output) -> Page {
    let mut page = Page::marked("Triage");
    page.heading(1, format!("Triage: {}", filed.1.title_line()));
    page.paragraph(ctx.link_to(filed));
    output.triage.describe(&mut page, &|label, command| {
        Button::new(label, command)
            .with("file", filed.0.destination(filed.1).to_string())
            .with("program", program.map(|it| it.display().to_string()))
    });
    if let Some(revised) = &output.revision {
        revised.describe(&mut page);
    }
    if let Some(saved) = &output.ledger {
        page.paragraph(saved.to_string());
    }
    page
}
