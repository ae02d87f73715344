//! `findings new`

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use findings_syntax::{Severity, file_stem};
use findings_text::{Lines, Text};
use findings_workspace::{Change, Draft, SourceFile, Step, Workspace, blanks, history, quoting};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::arguments::{Word, one_or_many};
use crate::audit::{Audit, Opening, Reach};
use crate::command::Command;
use crate::position::Position;
use crate::{Context, Format, Outcome, Question};

const ASK_TITLE: &str = "Title of the finding: where, how, and with what impact";

/// Start a finding from the platform's template
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct New {
    /// Where, how, and with what impact; the file is named after it
    #[arg(required_unless_present_any = ["from", "tag"])]
    title: Option<String>,
    /// Critical, High, Medium, Low, Informational or Gas
    #[arg(long)]
    severity: Option<Word<Severity>>,
    /// The kind of flaw, such as reentrancy
    #[arg(long = "type", value_name = "TYPE")]
    #[serde(rename = "type")]
    kind: Option<String>,
    /// The affected code, such as src/Vault.sol:40-52; may be repeated
    #[arg(long, value_name = "CITATION")]
    #[serde(deserialize_with = "one_or_many")]
    context: Vec<String>,
    /// Cite and quote these lines of the working copy, as they are at the audited commit
    #[arg(long, value_name = "FILE:LINES")]
    from: Option<PathBuf>,
    /// Write up the @audit tag on this line, which gives the title and the severity
    #[arg(long, value_name = "FILE:LINE", conflicts_with = "from")]
    tag: Option<PathBuf>,
    /// Start from this platform's template
    #[arg(long)]
    platform: Option<String>,
}

impl Command for New {
    const NAME: &str = "new";
    const FORMATS: &[Format] = Format::OF_A_LINE;

    fn run(self, ctx: &Context) -> Result<Outcome> {
        ensure!(
            self.title.as_ref().is_none_or(|title| !title.trim().is_empty()),
            "the title is empty; say where the flaw is, how it works and what it costs"
        );
        ensure!(
            !ctx.is_for_an_agent || self.title.is_some() || self.tag.is_some(),
            "give a `title` that says where the flaw is, how it works and what it costs"
        );
        let opening =
            Opening { platform: self.platform.as_deref(), ..Opening::reaching(Reach::Nothing) };
        let position = self
            .from
            .as_ref()
            .or(self.tag.as_ref())
            .map(|it| Position::of_code(ctx, it))
            .transpose()?;
        let audit = match &position {
            Some(position) => Audit::open_around(ctx, position, opening)?,
            None => Audit::open(ctx, &[], opening)?,
        };
        let ws = audit.workspace();
        let severity = self.severity.map(|word| word.0);
        let (kind, context, author) = (self.kind, self.context, ctx.machine.user_name(ws.root()));
        let mut draft = Draft { title: String::new(), severity, kind, context, author, tag: None };

        let change = match &position {
            None => {
                draft.title =
                    ctx.ask("title", self.title, Question::text(ASK_TITLE).or("New finding"))?;
                let (path, text) = ws.new_finding(&rated(ctx, &ws, draft)?);
                Change::creating(path, text)
            }
            Some(position) if self.tag.is_some() => {
                let (file, lines) = position.code(&ws)?;
                let tag = findings_evidence::tag_on(&ws, &file, lines.first)
                    .context("there is no @audit tag on that line; put the cursor on one first")?;

                draft.title = self.title.unwrap_or_else(|| tag.title(&ws, &file));
                draft.severity = draft.severity.or(tag.severity());
                draft.tag = Some(tag.digest(&file));
                match begun_already(ctx, &ws, &draft, &file, tag.lines) {
                    Some(path) => Change::default().opening(path),
                    None => quoting::finding_on(&ws, &file, tag.lines, rated(ctx, &ws, draft)?),
                }
            }
            Some(position) => {
                let (file, lines) = position.code(&ws)?;
                let question = Question::text(ASK_TITLE).or(quoting::working_title(&file, lines));
                draft.title = ctx.ask("title", self.title, question)?;
                quoting::finding_on(&ws, &file, lines, rated(ctx, &ws, draft)?)
            }
        };
        ctx.apply_privately(&ws, &change)?;
        let snippet = with_tab_stops(&ws, &change);
        let path = change.open.map(|path| ctx.display(&path)).unwrap_or_default();
        Ok(Outcome { snippet, ..Outcome::of_data(&json!({ "path": path })).text(path) })
    }
}

/// The finding that `change` makes.
fn with_tab_stops(ws: &Workspace, change: &Change) -> Option<String> {
    let [Step::Create { path, text }] = change.steps.as_slice() else { return None };
    let file = ws.fork().admit(path, Ok(Text::new(text.as_str())), true)?;
    Some(blanks::with_tab_stops(file.findings().next()?.1))
}

/// `draft`, with the severity that the user picks if it has none.
fn rated(ctx: &Context, ws: &Workspace, mut draft: Draft) -> Result<Draft> {
    if draft.severity.is_some() || !ctx.frontend.wants_optional_questions() {
        return Ok(draft);
    }
    let (path, text) = ws.new_finding(&draft);
    let file = ws.fork().admit(&path, Ok(Text::new(text)), true);
    if let Some((_, finding)) = file.iter().flat_map(|file| file.findings()).next() {
        let mut question = super::set::which_severity(ws, finding).or("");
        question.choices.push((String::new(), "Decide later".to_owned()));
        draft.severity = Severity::parse(&ctx.ask("severity", None, question)?);
    }
    Ok(draft)
}

/// The finding with that title which cites those very lines. It is looked for on disk, since a second
/// click comes before the first one's finding has been read.
fn begun_already(
    ctx: &Context,
    ws: &Workspace,
    draft: &Draft,
    file: &SourceFile,
    lines: Lines,
) -> Option<PathBuf> {
    let path = ws.findings_folder().join(format!("{}.md", file_stem(&draft.title)));
    let found = ws.fork().admit(&path, Ok(ctx.read_text(&path).ok()?), true)?;
    let mut cited = found
        .findings()
        .flat_map(|(_, finding)| ws.cited_lines(finding))
        .filter_map(|(_, it)| history::place_now(ws, &it));
    cited.any(|place| place.file.name == file.name && place.lines == Some(lines)).then_some(path)
}
