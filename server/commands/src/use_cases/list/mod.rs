//! `findings list`

mod table;

use std::path::PathBuf;

use anyhow::Result;
use findings_lint::Level;
use findings_syntax::{Citation, Finding, Severity, Status, key};
use findings_text::page::{code, line_break};
use findings_text::{Page, inline, plural};
use findings_workspace::{
    Citing, Filed, FindingFile, Listed, Resolution, Settings, Target, Workspace, team,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::table::{Judged, Order};
use crate::arguments::{Filter, one_or_many};
use crate::audit::{Audit, NO_FINDINGS, Opening, Reach};
use crate::command::Command;
use crate::position::Position;
use crate::{Context, Format, Outcome, Places};

/// List findings, Critical first
///
/// As CSV it is one table, with each finding's status, author, group of duplicates, readiness and wrong references.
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
    #[command(flatten)]
    #[serde(flatten)]
    filter: Filter,
    /// The order [default: severity]
    #[arg(long, value_name = "COLUMN")]
    sort: Option<Order>,
    /// Show every column of the table, in an editor
    #[arg(skip)]
    table: bool,
    /// Give the table as CSV, in an editor
    #[arg(skip)]
    csv: bool,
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
    author: Option<&'a str>,
    /// Those whose approval holds.
    reviewed_by: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dismissed_because: Option<String>,
    #[serde(flatten)]
    judged: Option<Judged>,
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
        &[Format::Text, Format::Tsv, Format::Csv, Format::Json, Format::Markdown, Format::Html];

    fn run(self, ctx: &Context) -> Result<Outcome> {
        // Whether a finding has a duplicate depends on the others.
        let reach = if self.problems { Reach::WholeRoot } else { Reach::Chosen };
        let opening = Opening { platform: self.platform.as_deref(), ..Opening::reaching(reach) };
        if let Some(given) = &self.citing {
            return self.list_citing(ctx, &Position::of_code(ctx, given)?, opening);
        }
        // A program that names a format gets what the command line would print.
        let is_view = self.view && ctx.format.is_none();
        let mut audits = match is_view {
            true => Audit::open_served(ctx, opening)?,
            false => Audit::open_all(ctx, &self.paths, opening)?,
        };
        audits.iter_mut().for_each(|it| it.add_dismissed(self.filter.asks_for_dismissed()));
        let (order, is_csv) =
            (self.sort.unwrap_or_default(), self.csv || ctx.format == Some(Format::Csv));
        let mut rows = Vec::new();
        for audit in &audits {
            audit.warn(ctx);
            let (ws, findings) = (audit.workspace(), audit.findings());
            let mut own = ws.par_map(&findings, |ws, &filed| self.row(ctx, ws, filed));
            if is_csv || self.table || order.needs_judging() {
                table::judge(&ws, &mut own, &rows)?;
            }
            rows.extend(own);
        }
        let unfiltered = rows.len();
        rows.retain(|row| self.filter.admits(&row.filed));
        order.sort(&mut rows);
        if rows.is_empty() && ctx.is_for_reading() && !is_view && !self.table {
            ctx.note(if unfiltered == 0 { NO_FINDINGS } else { "No finding passes the filters." });
        }
        if self.csv {
            return Ok(Outcome::of_text(table::csv(&rows)?).message("Copied the table as CSV."));
        }
        if self.table {
            return Ok(Outcome::of_page(table::page(&self, &rows)));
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
        let citing = Vec::from_iter(
            citing.into_iter().filter(|it| self.filter.admits(&(it.file, it.finding))),
        );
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
            status: file.status_of(finding).name(),
            author: team::author(finding),
            reviewed_by: team::approvers(finding),
            dismissed_because: (file.status_of(finding) == Status::Dismissed)
                .then(|| why_dismissed(finding))
                .flatten(),
            judged: None,
            unwritten: finding.is_unfinished() && finding.written_up_to().is_none(),
            citations: (ctx.wants_json() && !self.problems).then(citations),
            problems: self.problems.then(|| problems(ws, filed)),
            filed,
        }
    }
}

fn why_dismissed(finding: &Finding) -> Option<String> {
    let duplicate = || Some(format!("A duplicate of {}", finding.field_text(key::DUPLICATE_OF)?));
    finding.field_text(key::DISMISSED_BECAUSE).map(str::to_owned).or_else(duplicate)
}

/// What `files` set aside is shown to a reader.
fn outcome(ctx: &Context, rows: &[Row], files: &[&FindingFile]) -> Outcome {
    match ctx.format {
        Some(Format::Json) => Outcome::of_data(&rows),
        Some(Format::Csv) => {
            table::csv(rows).map_or_else(|why| Outcome::default().failed(why), Outcome::of_text)
        }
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
            inline![row.filed.1.heading(), line_break(), place, counts, table::details(row)],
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
