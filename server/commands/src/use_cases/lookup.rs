//! `findings lookup`: all that an author needs to cite some code rightly.

use anyhow::Result;
use findings_syntax::Severity;
use findings_text::page::{code, link};
use findings_text::{Lines, Page, inline};
use findings_workspace::{Filed, Place, Workspace, history, quoting};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::audit::{Audit, Opening};
use crate::command::Command;
use crate::position::places;
use crate::{Context, Outcome, Question};

/// Give the citation, link and snippet of some code, and the findings that cite it
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Lookup {
    /// A name such as `Vault.withdraw` or `withdraw`, or lines of the working copy such as `src/Vault.sol:38-48`. A contract or a file gives a list of what it declares
    #[arg(required = true)]
    code: Option<String>,
}

/// Its citation and its lines are those of the audited commit.
#[derive(Serialize)]
struct Row<'a> {
    name: Option<String>,
    citation: String,
    file: String,
    start_line: Option<usize>,
    end_line: Option<usize>,
    commit: Option<String>,
    permalink: Option<String>,
    /// In a fence, ready to paste.
    snippet: Option<String>,
    declares: Vec<Declared>,
    findings: Vec<Covering<'a>>,
}

#[derive(Serialize)]
struct Declared {
    name: String,
    kind: &'static str,
    /// `None` if the audited commit does not have it.
    citation: Option<String>,
}

#[derive(Serialize)]
struct Covering<'a> {
    path: String,
    line: usize,
    title: Option<&'a str>,
    severity: Option<Severity>,
    #[serde(skip)]
    filed: Filed<'a>,
}

impl Command for Lookup {
    const NAME: &str = "lookup";

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let question = Question::text("A function, a contract, or lines such as Vault.sol:38-48");
        let written = ctx.ask("code", self.code, question)?;
        let audit = Audit::open(ctx, &[], Opening::default())?;
        let ws = audit.workspace();
        let rows = places(ctx, &ws, written.trim())?.into_iter().map(|it| row(ctx, &ws, it));
        let rows = rows.collect::<Result<Vec<Row>>>()?;
        Ok(Outcome::of_data(&rows).page(page(ctx, &rows)))
    }
}

fn row<'a>(ctx: &Context, ws: &Workspace<'a>, Place { file, lines }: Place) -> Result<Row<'a>> {
    let (outline, pin) = (file.outline(), ws.settings().commit.as_deref());
    let audited = quoting::at_pin(ws, &file, lines, pin)?;
    let within = lines.unwrap_or(Lines::new(1, file.text.line_count()));
    let is_whole = lines.is_none() || outline.contracts().any(|it| it.lines == within);
    let declares = outline
        .declarations
        .iter()
        .filter(|it| is_whole && within.overlaps(it.lines) && Some(it.lines) != lines)
        .map(|it| Declared {
            name: outline.qualified_name(it),
            kind: it.kind.name(),
            citation: history::pinned(ws, &file, Some(it.lines), pin).map(|it| it.label()),
        });
    let findings = ws.findings_citing(&file.name, within).into_iter().map(|it| Covering {
        path: ctx.display(&it.file.path),
        line: it.finding.line(),
        title: it.finding.title_text(),
        severity: it.finding.severity(),
        filed: (it.file, it.finding),
    });
    let permalink = history::permalink(ws, &audited).ok();
    if let Some(doubt) = permalink.as_ref().and_then(|it| it.doubt.as_ref()) {
        ctx.warn(format!("the link may be dead: {doubt}"));
    }
    Ok(Row {
        name: lines.and_then(|it| outline.enclosing(it.first)).map(|it| outline.qualified_name(it)),
        citation: audited.label(),
        file: audited.file.name.clone(),
        start_line: audited.lines.map(|it| it.first),
        end_line: audited.lines.map(|it| it.last),
        commit: audited.pin.commit().map(str::to_owned),
        permalink: permalink.map(|it| it.url),
        snippet: if is_whole { None } else { quoting::snippet(ws, &audited) },
        declares: declares.collect(),
        findings: findings.collect(),
    })
}

fn page(ctx: &Context, rows: &[Row]) -> Page {
    let mut page = Page::new("Code");
    for row in rows {
        page.heading(2, row.name.as_ref().unwrap_or(&row.file));
        let link_fact = row.permalink.as_ref().map(|url| ("Permalink", code(url)));
        page.facts([("Citation", code(&row.citation))].into_iter().chain(link_fact));
        row.snippet.iter().for_each(|snippet| page.markdown_block(snippet));
        let declared = |it: &Declared| {
            let place = it.citation.as_ref().map_or("not in the audited commit".into(), code);
            [code(&it.name), it.kind.into(), place]
        };
        if !row.declares.is_empty() {
            page.table(["Declares", "Kind", "Citation"], row.declares.iter().map(declared));
        }
        let covering = |&Covering { filed: filed @ (file, finding), .. }: &Covering| {
            let title = link(finding.rated_heading(), file.destination(finding));
            inline![title, " (", code(ctx.place_of(filed)), ")"]
        };
        if row.findings.is_empty() {
            page.paragraph("No finding cites it.");
        }
        page.titled_list("Cited by", row.findings.iter().map(covering));
    }
    page
}
