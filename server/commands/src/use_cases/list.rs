//! `findings list`

use std::path::PathBuf;

use anyhow::Result;
use findings_lint::Level;
use findings_syntax::{Citation, Finding, Severity, Status, key};
use findings_text::page::{code, line_break};
use findings_text::{Page, inline, plural};
use findings_workspace::{
    Citing, Filed, FindingFile, Listed, Resolution, Settings, Target, Workspace,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::arguments::one_or_many;
use crate::audit::{Audit, NO_FINDINGS, Opening, Reach};
use crate::command::Command;
use crate::position::Position;
use crate::{Context, Format, Outcome, Places};

/// List findings, Critical first
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct List {
    /// Findings, reports or folders [default: the whole root]
    #[serde(deserialize_with = "one_or_many")]
    paths: Vec<PathBuf>,
    /// Read the findings as this platform's
    #[arg(long)]
    platform: Option<String>,
    /// Only the findings that cite this line of the code
    #[arg(long, value_name = "FILE:LINE", conflicts_with = "paths")]
    citing: Option<PathBuf>,
    /// With --citing, only those whose cited lines start there
    #[arg(long, requires = "citing")]
    starting: bool,
    /// Count each finding's errors and warnings; JSON has these instead of its citations
    #[arg(long)]
    problems: bool,
    /// List every root that an editor serves, for its own view of the findings
    #[arg(skip)]
    view: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    path: String,
    line: usize,
    end_line: usize,
    id: Option<&'a str>,
    title: Option<&'a str>,
    severity: Option<Severity>,
    #[serde(rename = "type")]
    kind: Option<&'a str>,
    dialect: &'a str,
    status: &'static str,
    /// Whether nothing but its title and its code is there yet.
    unwritten: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    citations: Option<Vec<CitationRow<'a>>>,
    #[serde(flatten)]
    problems: Option<Problems>,
    #[serde(skip)]
    filed: Filed<'a>,
}

#[derive(Clone, Copy, Serialize)]
struct Problems {
    errors: usize,
    warnings: usize,
}

#[derive(Serialize)]
struct CitationRow<'a> {
    text: &'a str,
    file: Option<String>,
    start_line: Option<usize>,
    end_line: Option<usize>,
    status: &'static str,
}

impl Command for List {
    const NAME: &str = "list";
    const FORMATS: &[Format] =
        &[Format::Text, Format::Tsv, Format::Json, Format::Markdown, Format::Html];

    fn run(self, ctx: &Context) -> Result<Outcome> {
        // Whether a finding has a duplicate depends on the others.
        let reach = if self.problems { Reach::WholeRoot } else { Reach::Chosen };
        let opening = Opening { platform: self.platform.as_deref(), ..Opening::reaching(reach) };
        if let Some(given) = &self.citing {
            return self.list_citing(ctx, &Position::of_code(ctx, given)?, opening);
        }
        // A program that names a format gets what the command line would print.
        let is_view = self.view && ctx.format.is_none();
        let audits = match is_view {
            true => Audit::open_served(ctx, opening)?,
            false => Audit::open_all(ctx, &self.paths, opening)?,
        };
        let mut rows = Vec::new();
        for audit in &audits {
            audit.warn(ctx);
            rows.extend(
                audit.workspace().par_map(&audit.findings(), |ws, &filed| self.row(ctx, ws, filed)),
            );
        }
        rows.sort_by_cached_key(|row| (Severity::rank(row.severity), row.path.clone(), row.line));
        if rows.is_empty() && ctx.is_for_reading() && !is_view {
            ctx.note(NO_FINDINGS);
        }
        let files = Vec::from_iter(audits.iter().flat_map(Audit::files));
        if is_view { view(ctx, &audits, &rows) } else { Ok(outcome(ctx, &rows, &files)) }
    }
}

impl List {
    fn list_citing(&self, ctx: &Context, position: &Position, opening: Opening) -> Result<Outcome> {
        let audit = Audit::open_around(ctx, position, opening)?;
        let ws = audit.workspace();
        let (file, lines) = position.code(&ws)?;
        let mut citing = ws.citing(&file.name);
        citing.retain(|it| {
            it.lines.overlaps(lines) && (!self.starting || it.lines.first == lines.first)
        });
        let citing = Citing::one_of_each_finding(citing);
        let rows: Vec<_> =
            citing.iter().map(|it| self.row(ctx, &ws, (it.file, it.finding))).collect();
        let listed = |it: &Citing| Listed {
            label: it.finding.rated_heading(),
            detail: Some(ws.name_of(&it.file.path)),
            target: it.target(),
        };
        let places = citing.iter().map(listed).collect();
        Ok(outcome(ctx, &rows, &[]).places("Findings that cite these lines", places))
    }

    fn row<'a>(
        &self,
        ctx: &Context,
        ws: &Workspace,
        filed @ (file, finding): Filed<'a>,
    ) -> Row<'a> {
        let citations =
            || finding.citations.iter().map(|it| citation_row(ws, finding, it)).collect();
        Row {
            path: ctx.display(&file.path),
            line: finding.line(),
            end_line: finding.text.lines_of(finding.span).last,
            id: finding.id.as_ref().map(|id| id.value.as_str()),
            title: finding.title_text(),
            severity: finding.severity(),
            kind: finding.field_text(key::TYPE),
            dialect: &finding.template.name,
            status: Status::of(finding).unwrap_or_default().name(),
            unwritten: finding.is_unfinished() && finding.written_up_to().is_none(),
            citations: (ctx.wants_json() && !self.problems).then(citations),
            problems: self.problems.then(|| problems(ws, filed)),
            filed,
        }
    }
}

/// What `files` set aside is shown to a reader.
fn outcome(ctx: &Context, rows: &[Row], files: &[&FindingFile]) -> Outcome {
    match ctx.format {
        Some(Format::Json) => Outcome::of_data(&rows),
        Some(Format::Tsv) => Outcome::of_text(rows.iter().map(tsv).collect::<String>()),
        _ => Outcome::of_page(page(ctx, rows, files)),
    }
}

/// The rows as places, and what the view says of the root in which the user is.
fn view(ctx: &Context, audits: &[Audit], rows: &[Row]) -> Result<Outcome> {
    let mut places = Places::default();
    for row in rows {
        let (file, finding) = row.filed;
        let holder = audits.iter().find(|it| it.workspace().document(&file.path).is_some());
        let mut facts = serde_json::to_value(row)?;
        facts["name"] = holder.map(|it| it.workspace().name_of(&file.path)).into();
        facts["draft"] = (row.unwritten || ctx.frontend.is_draft(&file.path, finding)).into();
        places.facts.push(facts);
        let (label, target) = (finding.rated_heading(), Target::finding(file, finding));
        places.items.push(Listed { label, detail: None, target });
    }
    let current = Audit::open_quietly(ctx, Reach::Nothing)?;
    let Settings { platform, commit, .. } = current.snapshot.settings();
    let is_set_up = ctx.machine.is_file(&current.settings_file.path);
    let about = json!({ "platform": platform, "commit": commit, "isSetUp": is_set_up });
    Ok(Outcome { places: Some(places), ..Outcome::of_data(&about) })
}

fn problems(ws: &Workspace, (file, finding): Filed) -> Problems {
    let checked = findings_lint::diagnostics_of(ws, &file.path);
    let is_own = |at: usize| !finding.in_report || finding.span.range().contains(&at);
    let count = |level: Level| {
        checked.diagnostics.iter().filter(|it| it.level == level && is_own(it.span.start)).count()
    };
    Problems { errors: count(Level::Error), warnings: count(Level::Warning) }
}

fn citation_row<'a>(ws: &Workspace, finding: &'a Finding, citation: &Citation) -> CitationRow<'a> {
    let written = (
        citation.path.as_ref().map(|path| path.value.clone()),
        citation.lines.map(|lines| lines.value),
    );
    let (status, (file, lines)) = match ws.resolve(finding, citation) {
        Resolution::Found(located) => ("found", (Some(located.file.name.clone()), located.lines)),
        Resolution::Opaque { name, .. } => ("found", (Some(name), written.1)),
        Resolution::Ambiguous(_) => ("ambiguous", written),
        Resolution::Missing { .. } => ("missing", written),
        Resolution::Unknown if citation.is_bare() => ("ambiguous", written),
        Resolution::External | Resolution::Unknown => ("external", written),
    };
    CitationRow {
        text: finding.slice(citation.span),
        file,
        start_line: lines.map(|lines| lines.first),
        end_line: lines.map(|lines| lines.last),
        status,
    }
}

fn tsv(row: &Row) -> String {
    let cells = [Some(row.path.as_str()), row.title, row.severity.map(Severity::name), row.kind];
    cells.map(|cell| cell.unwrap_or_default().replace(['\t', '\r', '\n'], " ")).join("\t") + "\n"
}

fn page(ctx: &Context, rows: &[Row], files: &[&FindingFile]) -> Page {
    let fact = |row: &Row| {
        let counts = row.problems.map(|it| {
            format!(" ({}, {})", plural(it.errors, "error"), plural(it.warnings, "warning"))
        });
        let place = code(format!("{}:{}", row.path, row.line));
        (
            Severity::name_of(row.severity),
            inline![row.filed.1.heading(), line_break(), place, counts],
        )
    };
    let mut page = Page::new("Findings");
    let aside = files.iter().flat_map(|file| {
        file.document.set_aside.iter().map(|it| {
            let line = file.text().line_of(it.span.start);
            let place = code(format!("{}:{line}", ctx.display(&file.path)));
            ("Set aside", inline![it.title.clone(), line_break(), place])
        })
    });
    page.facts(rows.iter().map(fact).chain(aside));
    page
}
