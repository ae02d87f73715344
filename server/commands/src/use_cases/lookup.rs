//! `findings lookup`: all that an author needs to cite some code rightly.

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use findings_ide::features::source;
use findings_syntax::{Citation, Severity};
use findings_text::page::{code, link};
use findings_text::{Lines, Page, inline, listed, nearest};
use findings_workspace::{
    Absent, Filed, Located, Place, Resolution, SourceFile, Symbol, Workspace,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::audit::{Audit, Opening};
use crate::command::Command;
use crate::{Context, EditorCommand, Outcome, Question, Shown};

/// Give the exact citation, permalink and snippet of some code, and the findings that cite it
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

    fn in_editors() -> Vec<EditorCommand> {
        vec![EditorCommand::new("findings.lookup", Shown::Page).live()]
    }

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

/// The code in the working copy that a citation names.
pub(super) fn locate(ctx: &Context, ws: &Workspace, written: &str) -> Result<Located> {
    let citation =
        Citation::parse(written).context("name some code, such as src/Vault.sol:12-20")?;
    let now = match ws.resolve_at(&citation, None) {
        Resolution::Found(located) => located,
        Resolution::Ambiguous(names) => {
            bail!("`{written}` may mean {}; give more of the path", names.join(" or "))
        }
        Resolution::Opaque { name, why } => bail!("{name} {why}"),
        Resolution::Missing { what: Absent::Symbol(file), .. } => {
            bail!("`{written}` is not in the code; {}", functions_of(&file))
        }
        _ => {
            bail!("`{written}` is not in the code under {}; check the name", ctx.display(ws.root()))
        }
    };
    let (name, length) = (&now.file.name, now.file.text.line_count());
    ensure!(
        now.lines == now.valid_lines(),
        "{name} has lines 1 to {length}; give a range within them"
    );
    Ok(now)
}

/// What to tell someone who named a function that `file` lacks.
pub(super) fn functions_of(file: &SourceFile) -> String {
    const MOST: usize = 40;
    let callables = file.outline().declarations.iter().filter(|it| it.kind.is_callable());
    let mut names: Vec<&str> = callables.map(|it| it.name.value.as_str()).collect();
    names.dedup();
    let more = if names.len() > MOST { " and more" } else { "" };
    match names.as_slice() {
        [] => format!("{} declares no function", file.name),
        _ => format!("{} declares {}{more}", file.name, listed(names.iter().take(MOST))),
    }
}

/// A name may be declared in several contracts, and a function may be overloaded.
fn places(ctx: &Context, ws: &Workspace, written: &str) -> Result<Vec<Place>> {
    let place =
        |symbol: Symbol| Place { lines: Some(symbol.declaration().lines), file: symbol.file };
    let name = written.trim_matches('`').split('(').next().unwrap_or_default();
    if !name.is_empty() && !name.contains(['.', ':', '/', '\\']) {
        let mut symbols = ws.declarations_named(name);
        if symbols.iter().any(Symbol::is_implemented) {
            symbols.retain(Symbol::is_implemented);
        }
        if symbols.is_empty() {
            return Err(undeclared(ws, name));
        }
        return Ok(symbols.into_iter().map(place).collect());
    }
    let mut path = name.rsplit(['.', ':']).filter(|it| !it.is_empty());
    if let (Some(member), Some(owner)) = (path.next(), path.next()) {
        let members = ws.members_named(owner, member, None);
        if !members.is_empty()
            && ws.contracts_named(owner).is_empty()
            && !findings_code::is_source(name)
        {
            return Ok(members.into_iter().map(place).collect());
        }
    }
    // In a citation `Vault.fee` could be a file, but here a contract of that name settles it.
    let qualified = name.split_once('.').filter(|(owner, member)| {
        member.chars().all(|it| it.is_alphanumeric() || it == '_')
            && !findings_code::is_source(name)
            && !ws.contracts_named(owner).is_empty()
    });
    let spelt = qualified.map(|(owner, member)| format!("{owner}::{member}"));
    let written = spelt.as_deref().unwrap_or(written);
    let Located { file, lines, .. } = locate(ctx, ws, written)?;
    let is_name = Citation::parse(written).is_some_and(|it| it.lines.is_none());
    let named = Symbol::all_in(&file).find(|it| is_name && Some(it.declaration().lines) == lines);
    let Some(named) = named else { return Ok(vec![Place { file, lines }]) };
    let is_overload = |it: &Symbol| {
        it.name() == named.name() && it.declaration().parent == named.declaration().parent
    };
    Ok(Symbol::all_in(&file).filter(is_overload).map(place).collect())
}

fn undeclared(ws: &Workspace, name: &str) -> anyhow::Error {
    let vocabulary = ws.vocabulary(ws.audited_languages()[0], None);
    let meant = nearest(name, vocabulary.words.keys().map(|word| &**word))
        .filter(|meant| !ws.declarations_named(meant).is_empty());
    match meant {
        Some(meant) => anyhow!("the code declares no `{name}`; did you mean `{meant}`?"),
        None => anyhow!("the code declares no `{name}`; look up its contract to see what it has"),
    }
}

fn row<'a>(ctx: &Context, ws: &Workspace<'a>, Place { file, lines }: Place) -> Result<Row<'a>> {
    let (outline, pin) = (file.outline(), ws.settings().commit.as_deref());
    let audited = source::at_pin(ws, &file, lines, pin)?;
    let within = lines.unwrap_or(Lines::new(1, file.text.line_count()));
    let is_whole = lines.is_none() || outline.contracts().any(|it| it.lines == within);
    let declares = outline
        .declarations
        .iter()
        .filter(|it| is_whole && within.overlaps(it.lines) && Some(it.lines) != lines)
        .map(|it| Declared {
            name: outline.qualified_name(it),
            kind: it.kind.name(),
            citation: ws.pinned(&file, Some(it.lines), pin).map(|it| it.label()),
        });
    let mut citing = ws.citing(&file.name);
    citing.retain(|it| it.lines.overlaps(within));
    let findings = source::distinct(citing).into_iter().map(|it| Covering {
        path: ctx.display(&it.file.path),
        line: it.finding.line(),
        title: it.finding.title_text(),
        severity: it.finding.severity(),
        filed: (it.file, it.finding),
    });
    let permalink = ws.permalink(&audited).ok();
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
        snippet: if is_whole { None } else { source::snippet(ws, &audited) },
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
