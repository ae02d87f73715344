//! `findings map`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use findings_code::FileRole;
use findings_code::solidity::is_solidity;
use findings_map::{Contract, Edge, Label, MissingImport, Module, Placement, Skipped, View};
use findings_syntax::{Severity, key, yaml};
use findings_text::page::code;
use findings_text::{Lines, Page, inline, listed, paths};
use findings_workspace::{Change, Listed, Target, Workspace};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::arguments::one_or_many;
use crate::audit::{Audit, Opening, Reach, folder_of};
use crate::command::Command;
use crate::{Context, Format, Outcome, Question};

/// Map the audited system: contracts, labels, modules and where to look
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Map {
    /// Solidity files or folders [default: the audit's scope]
    #[serde(deserialize_with = "one_or_many")]
    paths: Vec<PathBuf>,
    /// Show only the modules, their contracts and their boundaries
    #[arg(long, conflicts_with = "contract")]
    summary: bool,
    /// Show only this contract, by its name or `path:Name`; may be repeated
    #[arg(long, value_name = "NAME")]
    #[serde(deserialize_with = "one_or_many")]
    contract: Vec<String>,
    /// List the places to look at in one --contract
    #[arg(long, conflicts_with = "summary")]
    leads: bool,
    /// Write into this finding the module and the labels of the code that it cites
    #[arg(long, value_name = "FINDING", conflicts_with_all = ["paths", "summary", "contract", "leads"])]
    place: Option<PathBuf>,
}

#[derive(Serialize)]
struct Data<'a> {
    contracts: Vec<ContractRow<'a>>,
    context: &'a [Contract],
    edges: &'a [Edge],
    modules: &'a [Module],
    findings: Vec<PlacedRow>,
    skipped: &'a [Skipped],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    partly_read: &'a [Skipped],
    missing_imports: &'a [MissingImport],
}

#[derive(Serialize)]
struct ContractRow<'a> {
    #[serde(flatten)]
    contract: &'a Contract,
    findings: Vec<FindingRow<'a>>,
}

#[derive(Serialize)]
struct FindingRow<'a> {
    path: String,
    line: usize,
    id: Option<&'a str>,
    title: Option<&'a str>,
    severity: Option<Severity>,
}

#[derive(Serialize)]
struct PlacedRow {
    path: String,
    line: usize,
    module_id: Option<String>,
    labels: Vec<Label>,
}

impl Command for Map {
    const NAME: &str = "map";
    const FORMATS: &[Format] =
        &[Format::Text, Format::Markdown, Format::Json, Format::Mermaid, Format::Html];

    fn run(self, ctx: &Context) -> Result<Outcome> {
        if let Some(file) = &self.place {
            return place(ctx, file);
        }
        let is_part = self.summary || !self.contract.is_empty();
        ensure!(
            self.leads || !is_part || ctx.format != Some(Format::Mermaid),
            "a diagram holds the whole map; leave out `summary` and `contract`"
        );

        let (audit, map) = open(ctx, &self.paths)?;
        let ws = audit.workspace();
        if self.leads {
            return Ok(leads(&ws, one_contract(ctx, &map, self.contract)?));
        }
        let view = View::new(&map).with_findings(&ws);
        Ok(match ctx.format {
            Some(Format::Json) if self.summary => {
                Outcome::of_data(&json!({ "modules": map.modules }))
            }
            Some(Format::Json) if is_part => {
                let (chosen, mut all) = (map.select(&self.contract)?, data(&ws, &view, ctx));
                let is_chosen = |id: &String| chosen.iter().any(|it| it.id == *id);
                all.contracts.retain(|it| is_chosen(&it.contract.id));
                let edges = map.edges.iter().filter(|it| is_chosen(&it.from) || is_chosen(&it.to));
                Outcome::of_data(
                    &json!({ "contracts": all.contracts, "edges": Vec::from_iter(edges) }),
                )
            }
            Some(Format::Json) => Outcome::of_data(&data(&ws, &view, ctx)),
            Some(Format::Mermaid) => Outcome::of_text(view.mermaid()),
            _ if self.summary => Outcome::of_page(view.overview()),
            _ if self.contract.is_empty() => Outcome::of_page(view.whole()),
            _ => Outcome::of_page(view.details(map.select(&self.contract)?)),
        })
    }
}

/// The root that `given` lie in, with all its findings, and the map of `given` or of the scope.
pub(super) fn open(ctx: &Context, given: &[PathBuf]) -> Result<(Audit, Arc<findings_map::Map>)> {
    let given: Vec<PathBuf> = given.iter().map(|path| ctx.named(path)).collect();
    // A named file would be read as a finding, so the root is found from its folder.
    let folder = |path: &PathBuf| {
        if ctx.machine.is_file(path) { folder_of(ctx, path).to_owned() } else { path.clone() }
    };
    let audit = Audit::open(
        ctx,
        &Vec::from_iter(given.iter().map(folder)),
        Opening::reaching(Reach::WholeRoot),
    )?;
    let names: Option<Vec<String>> =
        given.iter().map(|path| paths::name_under(audit.root(), path)).collect();
    let names =
        names.context("only code under the root is mapped; choose a root that holds every path")?;
    let map = map_of(ctx, &audit.workspace(), &names)?;
    Ok((audit, map))
}

/// The contract that `names` has first, which is asked for if there is none.
pub(super) fn one_contract<'m>(
    ctx: &Context,
    map: &'m findings_map::Map,
    names: Vec<String>,
) -> Result<&'m Contract> {
    ensure!(names.len() <= 1, "this is for one contract; name only one");
    let with_code =
        map.contracts.iter().filter(|contract| contract.has_code()).map(|contract| &contract.id);
    let name =
        ctx.ask("contract", names.into_iter().next(), Question::pick_word("Contract", with_code))?;
    match map.select(std::slice::from_ref(&name))?[..] {
        [contract] => Ok(contract),
        _ => bail!("several contracts are called `{name}`; give it as `path:{name}`"),
    }
}

fn map_of(ctx: &Context, ws: &Workspace, names: &[String]) -> Result<Arc<findings_map::Map>> {
    // A quiet refresh does not have the server read a folder, and an empty map would be untrue.
    ensure!(ws.is_indexed(), "this folder has not been read; open it, or a file of its code");
    let _progress = ctx.frontend.progress("Mapping", None);
    let map = match names {
        [] => findings_map::Map::of(ws),
        names => Arc::new(findings_map::Map::within(ws, &chosen(ws, names))),
    };
    for file in &map.partly_read {
        ctx.warn(format!(
            "{} is mapped, but some of it may be missing: it {}",
            file.file, file.reason
        ));
    }
    for skipped in &map.skipped {
        ctx.warn(format!("{} is skipped: it {}", skipped.file, skipped.reason));
    }
    ensure!(
        !map.contracts.is_empty(),
        "no Solidity contract is in scope under {}, and the map reads no other language; name the Solidity files or folders, or set `scope` in findings.toml",
        ws.root().display()
    );
    Ok(map)
}

/// A named file is in scope whatever it is. So is a folder's code, even in `lib` or `test`.
fn chosen(ws: &Workspace, names: &[String]) -> Vec<String> {
    let mut chosen = Vec::new();
    for name in names {
        let solidity_under = |files: &[String]| -> Vec<String> {
            let is_under = |file: &&String| is_solidity(file) && paths::under(name, file).is_some();
            files.iter().filter(is_under).cloned().collect()
        };
        let mut files = solidity_under(&ws.listing().files);
        if is_solidity(name) && files.is_empty() {
            chosen.push(name.clone());
        } else if files.iter().any(|file| ws.is_in_scope(file)) {
            chosen.extend(files.into_iter().filter(|file| ws.is_in_scope(file)));
        } else {
            if files.is_empty() {
                files = solidity_under(&ws.dependency_listing().files);
            }
            let is_code = |file: &String| {
                let is_own = |rest: &str| {
                    ws.listing().contains(file)
                        || !paths::passes_through(rest, &["lib", "node_modules"])
                };
                paths::under(name, file)
                    .is_some_and(|rest| FileRole::of(rest).is_production() && is_own(rest))
            };
            chosen.extend(files.into_iter().filter(is_code));
        }
    }
    chosen
}

fn leads(ws: &Workspace, contract: &Contract) -> Outcome {
    let (title, leads) =
        (format!("Where to look in {}", contract.id), Vec::from_iter(contract.leads.places()));
    let mut page = Page::new(&title);
    page.facts(leads.iter().map(|(place, why)| {
        (format!("{}:{}", place.file, place.line), inline![code(&place.function), ": ", why])
    }));
    let rows = leads.iter().map(|(place, why)| json!({ "file": place.file, "line": place.line, "function": place.function, "why": why }));
    let places = leads.iter().filter_map(|(place, why)| {
        let target = Target::source(&*ws.file(&place.file).ok()?, Some(Lines::one(place.line)));
        Some(Listed { label: place.function.clone(), detail: Some(why.clone()), target })
    });
    Outcome::of_data(&Vec::from_iter(rows)).page(page).places(title, places.collect())
}

fn place(ctx: &Context, given: &Path) -> Result<Outcome> {
    let audit = Audit::open_one(ctx, given)?;
    let (ws, filed @ (file, finding)) = (audit.workspace(), audit.finding(ctx)?);
    ensure!(finding.fields.is_some(), "give the finding its frontmatter first");
    let Placement { module_id, labels } = map_of(ctx, &ws, &[])?.place(&ws, finding);
    let module =
        module_id.as_deref().context("the finding cites no contract in scope; cite one first")?;
    let edits = vec![
        finding.set_field(key::MODULE_ID, &yaml::quote(module)),
        finding.set_field(key::LABELS, &format!("[{}]", listed(&labels))),
    ];
    ctx.apply(ws.root(), &Change::editing(file, edits))?;
    ctx.note(format!("Placed {} in the module {module}.", ctx.place_of(filed)));
    Ok(Outcome::of_data(&PlacedRow {
        path: ctx.display(&file.path),
        line: finding.line(),
        module_id,
        labels,
    }))
}

fn data<'a>(ws: &Workspace, view: &'a View, ctx: &Context) -> Data<'a> {
    let findings_map::Map {
        contracts,
        context,
        edges,
        modules,
        skipped,
        partly_read,
        missing_imports,
        ..
    } = view.map;
    let row = |contract| {
        let findings = view.coverage.of(contract).iter().map(|found| FindingRow {
            path: ctx.display(&found.path),
            line: found.line,
            id: found.id.as_deref(),
            title: found.title.as_deref(),
            severity: found.severity,
        });
        ContractRow { contract, findings: findings.collect() }
    };
    let findings = ws.par_map(&Vec::from_iter(ws.findings()), |ws, (file, finding)| {
        let Placement { module_id, labels } = view.map.place(ws, finding);
        PlacedRow { path: ctx.display(&file.path), line: finding.line(), module_id, labels }
    });
    Data {
        contracts: contracts.iter().map(row).collect(),
        context,
        edges,
        modules,
        findings,
        skipped,
        partly_read,
        missing_imports,
    }
}
