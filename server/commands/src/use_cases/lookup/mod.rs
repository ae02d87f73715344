//! `findings lookup`: all that an author needs to cite some code rightly, and to say what it does.

pub(crate) mod facts;

use anyhow::Result;
use findings_code::DeclarationKind;
use findings_syntax::Severity;
use findings_text::page::{code, link};
use findings_text::{Lines, Page, inline};
use findings_workspace::{Filed, Place, Symbol, Workspace, history, quoting};
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::facts::Behaviour;
use crate::arguments::one_or_many;
use crate::audit::{Audit, Opening, Reach};
use crate::command::Command;
use crate::position::{Meant, meant_by};
use crate::{Context, Outcome, Question};

/// Give the citation, link and snippet of some code, what it checks, writes and calls, and the findings that cite it
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Lookup {
    /// Names such as `Vault.withdraw`, `withdraw` or `Loan.rate`, or lines of the working copy such as `src/Vault.sol:38-48`. A contract or a file gives a list of what it declares
    #[arg(required = true)]
    #[serde(deserialize_with = "one_or_many")]
    code: Vec<String>,
    /// Give an agent all of each match, where a name has many
    #[arg(skip)]
    full: bool,
}

/// An agent gets only the places of more matches than this.
const MOST_MATCHES_IN_FULL: usize = 2;

/// Its citation and its lines are those of the audited commit.
#[derive(Default, Serialize)]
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
    #[serde(flatten)]
    behaviour: Behaviour,
    declares: Vec<Declared>,
    /// What a contract has from its bases, and does not declare again.
    inherits: Vec<Declared>,
    findings: Vec<Covering<'a>>,
    /// It has only its place.
    #[serde(skip)]
    is_short: bool,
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
        let mut written = self.code;
        if written.is_empty() {
            written.push(ctx.ask("code", None, question)?);
        }
        let audit = Audit::open(ctx, &[], Opening::reaching(Reach::OnDemand))?;
        let (ws, mut meant) = (audit.workspace(), Vec::new());
        for one in written {
            let all = meant_by(ctx, &ws, one.trim())?;
            let is_short = ctx.is_for_an_agent && !self.full && all.len() > MOST_MATCHES_IN_FULL;
            if is_short {
                ctx.note(format!("`{one}` has {} matches, so only their places are given. Look up the one that you mean by its citation.", all.len()));
            }
            meant.extend(all.into_iter().map(|it| (it, is_short)));
        }
        let rows = ws.par_map(&meant, |ws, (it, is_short)| row(ctx, ws, it, *is_short));
        let rows = rows.into_iter().collect::<Result<Vec<Row>>>()?;
        let shown = |row: &Row| match row.is_short {
            true => json!({ "name": row.name, "citation": row.citation }),
            false => json!(row),
        };
        let data = Vec::from_iter(rows.iter().map(shown));
        Ok(Outcome::of_data(&data).page(page(ctx, rows)))
    }
}

fn row<'a>(ctx: &Context, ws: &Workspace<'a>, meant: &Meant, is_short: bool) -> Result<Row<'a>> {
    let Place { file, lines } = meant.place.clone();
    let (outline, pin) = (file.outline(), ws.settings().commit.as_deref());
    let audited = quoting::at_pin(ws, &file, lines, pin)?;
    let place = Row {
        name: meant.name(),
        citation: audited.label(),
        file: audited.file.name.clone(),
        start_line: audited.lines.map(|it| it.first),
        end_line: audited.lines.map(|it| it.last),
        is_short,
        ..Row::default()
    };
    if is_short {
        return Ok(place);
    }
    let within = lines.unwrap_or(Lines::new(1, file.text.line_count()));
    let is_whole = lines.is_none() || outline.contracts().any(|it| it.lines == within);
    let declared = |it: Symbol| Declared {
        name: it.qualified_name(),
        kind: it.declaration().kind.name(),
        citation: history::pinned(ws, &it.file, Some(it.declaration().lines), pin)
            .map(|it| it.label()),
    };
    let declares = Symbol::all_in(&file).filter(|it| {
        let own = it.declaration().lines;
        is_whole && within.overlaps(own) && Some(own) != lines
    });
    let contract = meant.symbol().filter(|it| is_whole && it.declaration().kind.is_contract());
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
        commit: audited.pin.commit().map(str::to_owned),
        permalink: permalink.map(|it| it.url),
        snippet: if is_whole { None } else { quoting::snippet(ws, &audited) },
        behaviour: Behaviour::of(ws, meant, &audited),
        declares: declares.map(declared).collect(),
        inherits: contract.iter().flat_map(|it| inherited(ws, it)).map(declared).collect(),
        findings: findings.collect(),
        ..place
    })
}

/// The functions, modifiers and variables of the bases of `contract`, each as the nearest has it.
fn inherited(ws: &Workspace, contract: &Symbol) -> Vec<Symbol> {
    let is_interface = contract.declaration().kind == DeclarationKind::Interface;
    let is_of_use = |it: &Symbol| match it.declaration().kind {
        DeclarationKind::Variable => true,
        kind => {
            kind.is_callable()
                && it.name() != "constructor"
                && (is_interface || it.is_implemented())
        }
    };
    let (mut all, mut taken) = (Vec::new(), FxHashSet::default());
    for (place, owner) in ws.lineage(contract, None).contracts.iter().enumerate() {
        let new = Vec::from_iter(
            owner.members().filter(|it| is_of_use(it) && !taken.contains(it.name())),
        );
        taken.extend(new.iter().map(|it| it.name().to_owned()));
        all.extend(new.into_iter().filter(|_| place > 0));
    }
    all
}

fn page(ctx: &Context, rows: Vec<Row>) -> Page {
    let mut page = Page::new("Code");
    for row in rows {
        page.heading(2, row.name.as_ref().unwrap_or(&row.file));
        let link_fact = row.permalink.as_ref().map(|url| ("Permalink", code(url)));
        page.facts([("Citation", code(&row.citation))].into_iter().chain(link_fact));
        row.snippet.iter().for_each(|snippet| page.markdown_block(snippet));
        row.behaviour.page.into_iter().for_each(|facts| page.append(facts));
        let declared = |it: &Declared| {
            let place = it.citation.as_ref().map_or("not in the audited commit".into(), code);
            [code(&it.name), it.kind.into(), place]
        };
        for (title, all) in [("Declares", &row.declares), ("Inherits", &row.inherits)] {
            if !all.is_empty() {
                page.table([title, "Kind", "Citation"], all.iter().map(declared));
            }
        }
        let covering = |&Covering { filed: filed @ (file, finding), .. }: &Covering| {
            let title = link(finding.rated_heading(), file.destination(finding));
            inline![title, " (", code(ctx.place_of(filed)), ")"]
        };
        if row.findings.is_empty() && !row.is_short {
            page.paragraph("No finding cites it.");
        }
        page.titled_list("Cited by", row.findings.iter().map(covering));
    }
    page
}
