//! What `lookup` says that a Solidity function does, and who writes a variable or a field.

use std::sync::Arc;

use findings_code::DeclarationKind;
use findings_code::solidity::is_solidity;
use findings_text::Page;
use findings_workspace::functions::{
    Access, CodeLine, Detail, Fact, FactKind, Functions, Site, Summary,
};
use findings_workspace::{Located, Symbol, Workspace};
use serde::Serialize;

use crate::position::Meant;

#[derive(Default, Serialize)]
pub(super) struct Behaviour {
    facts: Option<FactsRow>,
    writers: Option<Vec<LineRow>>,
    #[serde(skip)]
    pub page: Option<Page>,
}

#[derive(Serialize)]
struct FactsRow {
    visibility: &'static str,
    mutability: &'static str,
    modifiers: Vec<String>,
    access: Access,
    guards: Vec<LineRow>,
    writes: Vec<LineRow>,
    calls: Vec<LineRow>,
    callers: Vec<LineRow>,
    emits: Vec<LineRow>,
    entry_points: Vec<EntryPointRow>,
    unresolved: Vec<LineRow>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct LineRow {
    file: String,
    line: usize,
    text: String,
    /// What is written, called or emitted; or the function that calls or writes.
    #[serde(skip_serializing_if = "String::is_empty")]
    name: String,
    /// Where what is called is declared.
    #[serde(skip_serializing_if = "Option::is_none")]
    declared_at: Option<String>,
    /// It is a call to another contract.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    external: bool,
    /// The function's own modifier or call by which the line is reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    through: Option<String>,
}

#[derive(Serialize)]
struct EntryPointRow {
    #[serde(flatten)]
    header: LineRow,
    access: Access,
}

impl Behaviour {
    /// That of what is `meant`, as it is in the `audited` code.
    pub fn of(ws: &Workspace, meant: &Meant, audited: &Located) -> Self {
        let functions = Functions { ws, commit: audited.pin.commit() };
        let symbol = meant.symbol().and_then(|it| it.at(ws, functions.commit));
        let Some(symbol) = symbol.filter(|it| is_solidity(&it.file.name)) else {
            return Self::default();
        };
        match (symbol.declaration().kind, &meant.field) {
            (DeclarationKind::Variable, _) | (DeclarationKind::Struct, Some(_)) => {
                Self::of_storage(functions, &functions.writers(&symbol, meant.field.as_deref()))
            }
            _ => Self::of_function(functions, &symbol, meant.heir.as_ref()).unwrap_or_default(),
        }
    }

    fn of_function(functions: Functions, function: &Symbol, heir: Option<&Symbol>) -> Option<Self> {
        let (summary, mut page) = (Summary::of(functions, function, heir)?, Page::new(""));
        summary.write(&mut page, functions, Detail::Whole);
        let facts = &summary.facts;
        let rows = |steps: &mut dyn Iterator<Item = &Fact>| {
            let mut rows = Vec::from_iter(steps.map(|step| LineRow {
                declared_at: step.callee.as_ref().map(declared_at),
                external: step.kind == FactKind::External,
                through: facts.way_to(step).skip(1).last().map(|call| call.name.clone()),
                ..LineRow::named(&step.code, &step.name)
            }));
            let mut seen = rustc_hash::FxHashSet::default();
            rows.retain(|it| {
                seen.insert(LineRow {
                    through: it.through.as_ref().map(|_| String::new()),
                    ..it.clone()
                })
            });
            rows
        };
        let entry_points = summary.ways_in.iter().map(|way| EntryPointRow {
            header: LineRow::named(&way.header, &way.name),
            access: way.access,
        });
        let facts = FactsRow {
            visibility: facts.visibility.name(),
            mutability: facts.mutability.name(),
            modifiers: facts.modifiers.clone(),
            access: facts.access,
            guards: rows(&mut facts.guards()),
            writes: rows(&mut facts.of_kind(FactKind::Write)),
            calls: rows(&mut facts.calls()),
            callers: sites(&summary.callers),
            emits: rows(&mut facts.of_kind(FactKind::Emit)),
            entry_points: entry_points.collect(),
            unresolved: rows(&mut facts.unresolved()),
        };
        Some(Self { facts: Some(facts), writers: None, page: Some(page) })
    }

    fn of_storage(functions: Functions, writers: &Arc<Vec<Site>>) -> Self {
        let mut page = Page::new("");
        if writers.is_empty() {
            page.paragraph("No function was seen to write it by name.");
        }
        page.titled_list("Written by", writers.iter().map(|site| functions.site(site)));
        Self { facts: None, writers: Some(sites(writers)), page: Some(page) }
    }
}

impl LineRow {
    pub fn of(code: &CodeLine) -> Self {
        Self::named(code, "")
    }

    fn named(code: &CodeLine, name: &str) -> Self {
        let (file, text) = (code.file.name.clone(), code.text.clone());
        Self {
            file,
            line: code.line,
            text,
            name: name.to_owned(),
            declared_at: None,
            external: false,
            through: None,
        }
    }
}

fn sites(all: &[Site]) -> Vec<LineRow> {
    all.iter().map(|site| LineRow::named(&site.code, &site.name)).collect()
}

fn declared_at(symbol: &Symbol) -> String {
    format!("{}:{}", symbol.file.name, symbol.declaration().lines.first)
}
