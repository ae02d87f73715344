//! `findings list`

use std::path::PathBuf;

use anyhow::Result;
use findings_syntax::{Citation, Finding, Severity};
use findings_workspace::{Resolution, Workspace};
use serde::Serialize;

use super::Status;
use crate::cli::NO_FINDINGS;
use crate::project::{Project, Reach};
use crate::shell::Shell;

#[derive(clap::Args)]
pub struct Args {
    /// Findings, reports or folders [default: the whole root]
    paths: Vec<PathBuf>,
    /// Read the findings as this platform's
    #[arg(long)]
    platform: Option<String>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    /// File, title, severity and type, with no header
    Tsv,
    Json,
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
    citations: Vec<CitationRow<'a>>,
}

#[derive(Serialize)]
struct CitationRow<'a> {
    text: &'a str,
    file: Option<String>,
    start_line: Option<usize>,
    end_line: Option<usize>,
    status: &'static str,
}

pub fn run(args: Args, shell: &Shell) -> Result<Status> {
    let projects = Project::open_all(shell, &args.paths, args.platform.as_deref(), Reach::Chosen)?;
    let mut rows = Vec::new();
    for project in &projects {
        project.warn(shell);
        rows.extend(project.workspace().par_map(&project.findings(), |ws, &(file, finding)| {
            let citations = finding.citations.iter().filter(|_| args.format == Format::Json);
            Row {
                path: shell.display(&file.path),
                line: finding.line(),
                end_line: finding.text.lines_of(finding.span).last,
                id: finding.id.as_ref().map(|id| id.value.as_str()),
                title: finding.title_text(),
                severity: finding.severity(),
                kind: finding.field_text("type"),
                dialect: &finding.template.name,
                citations: citations.map(|citation| citation_row(ws, finding, citation)).collect(),
            }
        }));
    }
    rows.sort_by(|a, b| {
        (Severity::rank(a.severity), &a.path, a.line).cmp(&(
            Severity::rank(b.severity),
            &b.path,
            b.line,
        ))
    });
    match args.format {
        Format::Json => shell.json(&rows)?,
        Format::Tsv => shell.print(rows.iter().map(tsv).collect::<String>())?,
        Format::Text if rows.is_empty() => shell.note(NO_FINDINGS),
        Format::Text => shell.print(text(&rows))?,
    }
    Ok(Status::Clean)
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

fn one_line(text: &str) -> String {
    text.replace(['\t', '\r', '\n'], " ")
}

fn tsv(row: &Row) -> String {
    let cells = [Some(row.path.as_str()), row.title, row.severity.map(Severity::name), row.kind];
    cells.map(|cell| one_line(cell.unwrap_or_default())).join("\t") + "\n"
}

fn text(rows: &[Row]) -> String {
    let severity = |row: &Row| row.severity.map_or("Unrated", Severity::name);
    let width = rows.iter().map(|row| severity(row).len()).max().unwrap_or(0);
    let entry = |row: &Row| {
        let id = row.id.map(|id| format!("[{id}] ")).unwrap_or_default();
        let title = one_line(row.title.unwrap_or("(no title)"));
        format!(
            "{:width$}  {id}{title}\n{:width$}  {}:{}\n",
            severity(row),
            "",
            one_line(&row.path),
            row.line
        )
    };
    rows.iter().map(entry).collect()
}
