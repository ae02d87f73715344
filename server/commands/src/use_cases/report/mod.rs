//! `findings report`

mod checklist;
mod numbering;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use findings_report::answers::{stamped_markdown, stamped_word};
use findings_report::diagrams::{self, Drawn};
use findings_report::report::{self, Look};
use findings_syntax::MAX_DOCUMENT;
use findings_text::{CommandId, Page, one_line, plural, shortened};
use findings_workspace::{Change, Filed, Workspace, provenance, report_texts};
use schemars::JsonSchema;
use serde::Deserialize;

use self::checklist::Checklist;
use super::export::warn_of;
use crate::arguments::{Filter, one_or_many};
use crate::audit::{Audit, Opening, Reach};
use crate::command::Command;
use crate::seal::sealed;
use crate::{Context, Format, Json, Outcome, tools};
use findings_text::page::{Button, Destination};

/// Write the client's report, as Markdown, HTML, PDF or Word
///
/// As JSON it prints what the templates are given.
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Report {
    /// Findings, reports or folders [default: the whole root]
    #[serde(deserialize_with = "one_or_many")]
    paths: Vec<PathBuf>,
    /// The file to write; its extension sets the format [default: Markdown on stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file even if it was edited, or findings did not write it
    #[arg(long, requires = "output")]
    force: bool,
    #[command(flatten)]
    #[serde(flatten)]
    filter: Filter,
    /// First write an id into each finding that has none
    #[arg(long)]
    assign_ids: bool,
    /// First number all findings afresh in the report's order, and rewrite every reference to them
    #[arg(long, conflicts_with_all = ["assign_ids", "severity", "status", "id"])]
    renumber: bool,
    /// With --renumber, only show what would change
    #[arg(long, requires = "renumber", conflicts_with_all = ["output", "is_final"])]
    dry_run: bool,
    /// Write nothing, and exit with 1, while anything stands in the way of signing the report
    #[arg(long = "final")]
    #[serde(rename = "final")]
    is_final: bool,
    /// A folder with your firm's style.css, logo, templates and reference.docx
    #[arg(long, value_name = "DIR")]
    template: Option<PathBuf>,
    /// Also give the report as HTML, for an editor to show
    #[arg(skip)]
    preview: bool,
}

impl Command for Report {
    const NAME: &str = "report";
    const FORMATS: &[Format] =
        &[Format::Markdown, Format::Html, Format::Pdf, Format::Docx, Format::Json];
    const CHOOSES_ITS_FORMAT: bool = true;

    fn run(self, ctx: &Context) -> Result<Outcome> {
        // All that can be refused is refused before an id is written.
        let format = self.format(ctx)?;

        let mut audit = Audit::open(ctx, &self.paths, Opening::reaching(Reach::WholeRoot))?;
        audit.add_dismissed(self.filter.asks_for_dismissed());
        let look =
            self.template.as_deref().map(|folder| read_look(ctx, &audit.workspace(), folder));
        let look = look.transpose()?.unwrap_or_default();
        let printer =
            (format == Format::Pdf).then(|| ctx.machine.printer(audit.root())).transpose()?;
        let output = self.output.as_ref().map(|path| ctx.named(path));
        if let Some(path) = &output {
            ensure_no_input(ctx, &audit.workspace(), path)?;
            ensure!(
                !ctx.is_for_an_agent
                    || !tools::may_steer_an_agent(&audit.workspace().name_of(path)),
                "a coding agent could take {} for its instructions or settings; name a file such as report.md",
                ctx.display(path)
            );
            ctx.foresee(audit.root(), &Change::default().write(path.clone(), [], self.force))?;
        }
        let numbered = numbering::plan(ctx, &audit, &self)?;
        if self.dry_run {
            return Ok(numbered.preview(&self));
        }
        audit.snapshot.simulate(&numbered.change);
        let gate = (self.is_final || self.preview).then(|| Checklist::of(&audit, &self));
        if let Some(gate) = gate.as_ref().filter(|it| self.is_final && !it.is_clear()) {
            return Ok(gate.refusal(ctx));
        }
        numbered.carry_out(ctx, &audit.workspace())?;

        let moved_back = report::back_to_audited(&audit.workspace());
        audit.snapshot.simulate(&moved_back);

        let _progress = ctx.frontend.progress("Writing the report", None);
        let (findings, left_out) = chosen(&audit, &self.filter);
        audit.name_withheld(ctx, &self.filter);
        let read_image = |path: &Path| ctx.machine.read(audit.root(), path, MAX_DOCUMENT);
        let (mut report, notes) =
            report::build(&audit.workspace(), &findings, left_out, &read_image)?;
        warn_of(ctx, &notes);
        if self.paths.is_empty() {
            warn_of_other_reports(ctx, &audit.workspace(), &findings);
        }
        if self.preview || [Format::Html, Format::Pdf, Format::Docx].contains(&format) {
            report.diagrams = drawn(ctx, audit.root(), &findings, &report.markdown(&look)?);
        }
        let html = || report.html(&look, &BTreeMap::new());
        let text = match format {
            Format::Html | Format::Pdf => html()?,
            Format::Docx => String::new(),
            Format::Json => serde_json::to_string_pretty(&report)? + "\n",
            _ => stamped_markdown(&findings, &report.markdown(&look)?),
        };

        let Some(path) = output else {
            let mut page = Page::new(format!("Security Review — {}", report.project));
            page.buttons([
                Button::new("Save the draft…", CommandId::SaveReport),
                Button::new("Save the final report…", CommandId::SaveFinalReport),
            ]);
            if let Some(gate) = gate.filter(|_| self.preview) {
                page.append(gate.folded(ctx));
            }
            page.markdown_block(text.as_str());
            if self.preview {
                page.mentions(mentions(&audit.workspace(), &findings));
            }
            let data = (format == Format::Json).then(|| Json(text.clone()));
            let preview = self.preview.then(html).transpose()?;
            return Ok(Outcome { data, preview, ..Outcome::of_text(text).page(page) });
        };
        let contents = match printer {
            Some(printer) => {
                let lacking = String::from_iter(printer.lacks(&text));
                if !lacking.is_empty() {
                    ctx.warn(format!("no font on this machine has {}, so the PDF lacks that; install one that does, such as Noto", shortened(&lacking, 20)));
                }
                let pages = report::pages(&printer.lay_out(&text, &path)?);
                printer.print(&report.html(&look, &pages)?, &path)?
            }
            None if format == Format::Docx => {
                stamped_word(&findings, report.word(&look, &|svg| ctx.machine.paint(svg))?)
            }
            _ => text.into(),
        };
        let change = Change::default().write(path.clone(), sealed(contents, format), self.force);
        ctx.apply_privately(&audit.workspace(), &change)?;
        ctx.note(format!(
            "Wrote {} with {}.",
            ctx.display(&path),
            plural(findings.len(), "finding")
        ));
        Ok(Outcome::default())
    }
}

impl Report {
    fn format(&self, ctx: &Context) -> Result<Format> {
        match (ctx.format, &self.output) {
            (Some(Format::Pdf), None) => bail!("a PDF needs a file; add -o report.pdf"),
            (Some(Format::Docx), None) => bail!("Word needs a file; add -o report.docx"),
            (Some(format), _) => Ok(format),
            (None, None) => Ok(Format::Markdown),
            (None, Some(path)) => {
                let format = Format::among(
                    Self::FORMATS,
                    &path.extension().unwrap_or_default().to_string_lossy(),
                );
                format.with_context(|| format!("cannot tell a format from the name {}; end it in .md, .html, .pdf or .docx{}", path.display(), ctx.by_flag_or(", or pass --format", "")))
            }
        }
    }
}

/// The titles and the places that the report shows, each with where it leads.
fn mentions(ws: &Workspace, findings: &[Filed]) -> Vec<(String, Destination)> {
    let of_one = |ws: &Workspace, &(file, finding): &Filed| {
        let mut mentions = vec![(finding.title_line(), file.destination(finding))];
        for (_, located) in ws.cited_lines(finding) {
            let Some(destination) = ws.destination(&located) else { continue };
            let label = located.label();
            mentions
                .push((findings_text::paths::file_name(&label).to_owned(), destination.clone()));
            mentions.push((label, destination));
        }
        mentions
    };
    ws.par_map(findings, of_one).concat()
}

fn ensure_no_input(ctx: &Context, ws: &Workspace, path: &Path) -> Result<()> {
    let is_input = ws.document(path).is_some() || report_texts::is_one(ws, path);
    ensure!(
        !is_input,
        "{} is one of the audit's own files, and would be lost; write the report to another",
        ctx.display(path)
    );
    Ok(())
}

/// An earlier audit that lies beside the code must not reach the client as this one's work.
fn warn_of_other_reports(ctx: &Context, ws: &Workspace, findings: &[Filed]) {
    let mut counts: BTreeMap<&Path, usize> = BTreeMap::new();
    for (file, _) in findings.iter().filter(|(_, finding)| finding.in_report) {
        *counts.entry(&file.path).or_default() += 1;
    }
    // The report itself names those that the audited commit has.
    counts.retain(|path, _| !provenance::came_with_the_code(ws, &ws.name_of(path)));
    for (path, count) in counts.into_iter().filter(|(_, count)| *count < findings.len()) {
        ctx.warn(format!(
            "{} is a report of its own, and adds {}; if it is not yours, put it under `exclude` in findings.toml",
            ctx.display(path), plural(count, "finding")
        ));
    }
}

/// The findings to report, and how many others lie in the same folders.
fn chosen<'a>(audit: &'a Audit, filter: &Filter) -> (Vec<Filed<'a>>, usize) {
    let ws = audit.workspace();
    let mut findings = audit.findings_to_hand_on(filter);
    // A report is whole by itself, whatever lies beside it.
    let alone = findings.iter().filter(|(_, finding)| !finding.in_report);
    let folders: BTreeSet<_> = alone.map(|(file, _)| file.path.parent()).collect();
    let named: BTreeSet<_> = findings.iter().map(|(file, _)| &file.path).collect();
    let is_beside =
        |(file, _): &Filed| folders.contains(&file.path.parent()) && !named.contains(&file.path);
    let all =
        findings.len() + ws.findings().filter(|it| !it.1.is_withheld()).filter(is_beside).count();
    findings.retain(|finding| filter.admits(finding));
    let left_out = all - findings.len();
    (findings, left_out)
}

/// Only the user names a template, never the settings: the audited repository could ship one that
/// sends the findings home. It could also talk an agent into naming that one.
fn read_look(ctx: &Context, ws: &Workspace, given: &Path) -> Result<Look> {
    let (folder, shown) = (ctx.named(given), given.display());
    ensure!(ctx.machine.is_folder(&folder), "cannot read {shown}; --template takes a folder");
    ensure!(
        !ctx.is_for_an_agent || provenance::is_added_by_the_user(ws, &ws.name_of(&folder)),
        "{shown} may have come with the audited code, so a tool does not take it for a template; run `findings report --template` yourself"
    );
    let mut files = BTreeMap::new();
    for (name, _) in ctx
        .host_of_folder(&folder)?
        .list(&folder)?
        .into_iter()
        .filter(|(name, _)| Look::takes(name))
    {
        let bytes = ctx.machine.read(&folder, &folder.join(&name), MAX_DOCUMENT);
        let bytes = bytes.map_err(|error| anyhow!("{} {error}", given.join(&name).display()))?;
        files.insert(name, bytes);
    }
    ensure!(
        !files.is_empty(),
        "{shown} holds no template; put a style.css, a logo.png, a report.html or a reference.docx in it"
    );
    Ok(Look(files))
}

/// The diagrams of `report`, which is in Markdown. It warns of each that stays as it was typed.
fn drawn(ctx: &Context, root: &Path, findings: &[Filed], report: &str) -> Drawn {
    let draw = |source: &str| ctx.machine.draw(root, source).map_err(|why| format!("{why:#}"));
    let (drawn, left) = diagrams::draw_all(report, &draw);
    for (source, why) in left {
        let source = one_line(&source);
        let holder = findings.iter().find(|(_, it)| one_line(it.slice(it.span)).contains(&source));
        let fault =
            format!("has a diagram that is shown as typed, \"{}\": {why}", shortened(&source, 40));
        match holder {
            Some(it) => {
                ctx.warn_at(it.0.destination(it.1), format!("{} {fault}", ctx.place_of(*it)))
            }
            None => ctx.warn(format!("the report {fault}")),
        }
    }
    drawn
}
