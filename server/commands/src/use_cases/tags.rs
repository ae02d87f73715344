//! `findings tags`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use findings_evidence::{Tag, tags_in};
use findings_text::page::{Inline, code, line_break};
use findings_text::{Page, inline, plural};
use findings_workspace::{Listed, SourceFile, Target};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::arguments::one_or_many;
use crate::audit::{Audit, Opening};
use crate::command::Command;
use crate::{Context, Outcome};

const INSIDE: &str = " (inside a cited range)";

/// List the @audit tags in the code, and which are not written up
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Tags {
    /// Source files or folders [default: the whole root]
    #[serde(deserialize_with = "one_or_many")]
    paths: Vec<PathBuf>,
    /// Only the tags that are not written up
    #[arg(long)]
    open: bool,
}

#[derive(Serialize)]
struct Row {
    file: String,
    line: usize,
    tag: String,
    message: String,
    status: &'static str,
    /// The declaration that it is about.
    symbol: Option<String>,
    findings: Vec<WrittenUp>,
    /// A finding that seems to be about something else cites its code.
    inside_cited_range: bool,
}

#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct WrittenUp {
    path: String,
    line: usize,
}

impl Command for Tags {
    const NAME: &str = "tags";

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let audit = Audit::open(ctx, &[], Opening::default())?;
        let ws = audit.workspace();
        let chosen: Vec<PathBuf> = self.paths.iter().map(|path| ctx.named(path)).collect();
        for path in &chosen {
            let is_under_root = ctx.machine.exists(path) && path.starts_with(ws.root());
            ensure!(
                is_under_root,
                "{} is not under the root; check the path, or choose another root",
                ctx.display(path)
            );
        }
        let sources = ws.sources();
        let files = sources.iter().filter(|file| {
            chosen.is_empty() || chosen.iter().any(|path| file.path.starts_with(path))
        });
        let mut tags: Vec<_> = files
            .flat_map(|file| tags_in(&ws, file).into_iter().map(move |tag| (file, tag)))
            .collect();
        tags.retain(|(_, tag)| !self.open || tag.is_open());

        let rows: Vec<Row> = tags.iter().map(|(file, tag)| row(ctx, file, tag.clone())).collect();
        let outcome = Outcome::of_data(&rows).page(page(&rows));
        if !ctx.wants_json() {
            let open = tags.iter().filter(|(_, tag)| tag.is_open()).count();
            ctx.note(format!("{}, {open} not written up.", plural(tags.len(), "tag")));
        }
        if tags.is_empty() {
            return Ok(outcome.message("The source files have no @audit tags."));
        }
        tags.sort_by_key(|(_, tag)| !tag.is_open());
        Ok(outcome.places("@audit tags", tags.iter().map(|(file, tag)| place(file, tag)).collect()))
    }
}

fn row(ctx: &Context, file: &SourceFile, tag: Tag) -> Row {
    let outline = file.outline();
    let mut findings: Vec<_> = tag
        .written_up
        .iter()
        .map(|citing| WrittenUp {
            path: ctx.display(&citing.file.path),
            line: citing.finding.line(),
        })
        .collect();
    findings.sort_unstable();
    findings.dedup();
    Row {
        file: file.name.clone(),
        line: file.text.line_of(tag.span.start),
        status: tag.status(),
        inside_cited_range: !tag.inside.is_empty(),
        symbol: outline
            .enclosing(tag.lines.first)
            .map(|declaration| outline.qualified_name(declaration)),
        tag: tag.name,
        message: tag.message,
        findings,
    }
}

fn page(rows: &[Row]) -> Page {
    let fact = |row: &Row| {
        let tag = inline![
            code(format!("{}:{}", row.file, row.line)),
            format!("  @{} {}", row.tag, row.message),
            (row.status == "open" && row.inside_cited_range).then_some(INSIDE)
        ];
        let findings = row.findings.iter().map(|it| code(format!("{}:{}", it.path, it.line)));
        (row.status, Inline::join([tag].into_iter().chain(findings), line_break()))
    };
    let mut page = Page::new("@audit tags");
    page.facts(rows.iter().map(fact));
    page
}

fn place(file: &SourceFile, tag: &Tag) -> Listed {
    let line = file.text.line_of(tag.span.start);
    let inside = if tag.is_open() && !tag.inside.is_empty() { INSIDE } else { "" };
    Listed {
        label: format!("@{} {}", tag.name, tag.message).trim_end().to_owned(),
        detail: Some(format!("{}{inside} · {}:{line}", tag.status().replace('-', " "), file.name)),
        target: Target { path: file.path.clone(), text: file.text.clone(), span: tag.span },
    }
}
