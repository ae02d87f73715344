//! The map, as it is kept and as `findings map --format json` prints it.
//!
//! A contract's `id` is its name, or `file:Name` where two in the map share one.

use findings_code::DeclarationKind;
use findings_text::{Lines, nearest, paths};
use serde::Serialize;

use crate::Label;

#[derive(Debug, Default)]
pub struct Map {
    /// Those in scope, by file and line.
    pub contracts: Vec<Contract>,
    /// Those out of scope that an edge leads to.
    pub context: Vec<Contract>,
    pub edges: Vec<Edge>,
    /// The weightiest first. Every contract in scope is in exactly one.
    pub modules: Vec<Module>,
    /// Of the files that are mapped, as `findings scope` counts it.
    pub sloc: usize,
    pub skipped: Vec<Skipped>,
    /// The files that are mapped though they have a syntax error, so that calls may be missing.
    pub partly_read: Vec<Skipped>,
    pub missing_imports: Vec<MissingImport>,
    /// The contracts that `[map]` in the settings names, and that the map lacks.
    pub unknown_contracts: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Contract {
    pub id: String,
    pub name: String,
    pub file: String,
    pub line: usize,
    pub end_line: usize,
    /// `contract`, `abstract contract`, `interface` or `library`.
    pub kind: &'static str,
    /// Its lines that are neither blank nor comments.
    pub code_lines: usize,
    /// Its direct bases, by the names that they are declared with.
    pub inherits: Vec<String>,
    /// The most confident first; `Generic` alone if no other has enough evidence.
    pub labels: Vec<Labelled>,
    /// None out of scope.
    pub module_id: Option<String>,
    #[serde(flatten)]
    pub leads: Leads,
}

#[derive(Clone, Debug, Serialize)]
pub struct Labelled {
    pub label: Label,
    /// From 0 to 100: a weighing of signals, not a probability.
    pub confidence: u8,
    pub evidence: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Edge {
    /// Files for an import; otherwise the ids of contracts.
    pub from: String,
    pub to: String,
    pub kind: EdgeKind,
    /// The first line in the file of `from` that shows it.
    pub line: usize,
    /// The interface that the code names, which `to` implements.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
    /// The functions that are called, or the fields that hold it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<String>,
    /// The kind of risky boundary that it crosses, such as `Lending-Oracle`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EdgeKind {
    Import,
    Inherits,
    Library,
    Field,
    /// It is handed to the constructor or an initializer.
    Wiring,
    Creates,
    Call,
}

#[derive(Debug, Serialize)]
pub struct Module {
    pub module_id: String,
    pub core_contracts: Vec<String>,
    /// The core contracts too.
    pub contracts: Vec<String>,
    pub labels_present: Vec<Label>,
    /// Its dealings with other modules, either way, and every risky one.
    pub boundary_edges: Vec<Boundary>,
}

/// All the edges from one contract to another, taken as one.
#[derive(Clone, Debug, Serialize)]
pub struct Boundary {
    pub from: String,
    pub to: String,
    pub from_module: String,
    /// None when `to` is out of scope.
    pub to_module: Option<String>,
    pub kinds: Vec<EdgeKind>,
    pub risk: Option<String>,
}

/// Where to look. None of it says that anything is wrong.
#[derive(Debug, Default, Serialize)]
pub struct Leads {
    /// Inherited ones too.
    pub entry_points: Vec<EntryPoint>,
    pub loops: Vec<Loop>,
    pub settable: Vec<Settable>,
    pub chosen_targets: Vec<ChosenTarget>,
}

/// A function, and a line in it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct FunctionLine {
    /// Empty for a free function.
    pub contract: String,
    pub function: String,
    pub file: String,
    pub line: usize,
}

#[derive(Debug, Serialize)]
pub struct EntryPoint {
    #[serde(flatten)]
    pub place: FunctionLine,
    /// As written, with their arguments.
    pub modifiers: Vec<String>,
    pub payable: bool,
    /// It, a modifier or a function that it calls reverts depending on who the caller is.
    pub checks_caller: bool,
}

#[derive(Debug, Serialize)]
pub struct Loop {
    #[serde(flatten)]
    pub place: FunctionLine,
    /// As written: `for (uint i; i < holders.length; i++)`.
    pub header: String,
    /// The settlement, claim and callback entry points that reach it.
    pub reached_from: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Settable {
    /// A state variable, or `Struct.field`.
    pub name: String,
    /// It holds a contract that is called, rather than a parameter.
    pub is_dependency: bool,
    pub set_by: Vec<FunctionLine>,
    /// In other contracts too, through its getters.
    pub read_by: Vec<FunctionLine>,
}

#[derive(Debug, Serialize)]
pub struct ChosenTarget {
    #[serde(flatten)]
    pub place: FunctionLine,
    pub call: String,
    /// It is a raw `call` or `delegatecall`, not one through an interface.
    pub low_level: bool,
    pub reached_from: Vec<String>,
    /// Every one of those entry points checks its caller.
    pub checks_caller: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Skipped {
    pub file: String,
    /// It follows the file's name.
    pub reason: String,
}

#[derive(Debug, Serialize)]
pub struct MissingImport {
    pub file: String,
    pub line: usize,
    pub path: String,
}

#[derive(Debug, thiserror::Error)]
#[error("no contract in the map is called `{name}`; {remedy}")]
pub struct NoSuchContract {
    name: String,
    remedy: String,
}

impl Map {
    /// The contracts in scope that a file declares.
    pub fn contracts_in(&self, file: &str) -> &[Contract] {
        let first = self.contracts.partition_point(|contract| contract.file.as_str() < file);
        let rest = &self.contracts[first..];
        &rest[..rest.partition_point(|contract| contract.file == file)]
    }

    /// The contracts in scope that have one of `names`, each a name or `path:Name`.
    pub fn select(&self, names: &[String]) -> Result<Vec<&Contract>, NoSuchContract> {
        let mut selected = Vec::new();
        for given in names {
            let (file, name) = given.rsplit_once(':').unwrap_or(("", given));
            let is_it = |c: &&Contract| {
                c.name == name && (file.is_empty() || paths::ends_with(&c.file, file))
            };
            let before = selected.len();
            selected.extend(self.contracts.iter().filter(is_it));
            if selected.len() == before {
                let near =
                    nearest(name, self.contracts.iter().map(|contract| contract.name.as_str()));
                let remedy =
                    near.filter(|near| *near != name).map(|near| format!("did you mean `{near}`?"));
                let remedy = remedy.unwrap_or_else(|| "`findings map` lists them".to_owned());
                return Err(NoSuchContract { name: given.clone(), remedy });
            }
        }
        Ok(selected)
    }

    pub fn module(&self, id: &str) -> Option<&Module> {
        self.modules.iter().find(|module| module.module_id == id)
    }

    /// Each once.
    pub fn risky_boundaries(&self) -> impl Iterator<Item = &Boundary> {
        self.modules.iter().flat_map(|module| {
            let edges = module.boundary_edges.iter();
            edges.filter(|edge| edge.risk.is_some() && edge.from_module == module.module_id)
        })
    }
}

impl Contract {
    /// Whether it is anything but an interface.
    pub fn has_code(&self) -> bool {
        self.kind != DeclarationKind::Interface.name()
    }

    pub fn lines(&self) -> Lines {
        Lines::new(self.line, self.end_line)
    }
}

impl EdgeKind {
    /// Whether it joins two deployed contracts, rather than two pieces of source.
    pub fn is_interaction(self) -> bool {
        self >= Self::Field
    }

    /// What `from` does to `to`.
    pub fn verb(self) -> &'static str {
        match self {
            Self::Import => "imports",
            Self::Inherits => "inherits",
            Self::Library => "uses",
            Self::Field => "holds",
            Self::Wiring => "is given",
            Self::Creates => "creates",
            Self::Call => "calls",
        }
    }
}
