//! The things that triage observes, and the changes that follow from them.

use findings_platforms::program::Attribution;
use findings_text::{Edit, Span};
use serde::Serialize;

use crate::Question;

/// Gives each variant of an enum the one name that it has in JSON and in text.
macro_rules! named {
    ($(#[$doc:meta])* $name:ident { $($(#[$own:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$own])* #[serde(rename = $text)] $variant,)*
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(match self { $(Self::$variant => $text,)* })
            }
        }
    };
}
pub(crate) use named;

named! {
    /// From best to worst.
    GateResult {
        Pass = "pass",
        Uncertain = "uncertain",
        Fail = "fail",
    }
}

named! {
    CheckResult {
        Pass = "pass",
        Fail = "fail",
        Unknown = "unknown",
        NotApplicable = "not_applicable",
    }
}

named! {
    /// How much a change matters, the gravest first.
    Weight {
        /// No verdict can be reached without it.
        Blocking = "blocking",
        Material = "material",
        Editorial = "editorial",
    }
}

/// One thing that a gate saw.
#[derive(Clone, Debug)]
pub struct Remark {
    pub result: GateResult,
    pub span: Span,
    /// In lower case, with no full stop.
    pub text: String,
    pub source: Option<Attribution>,
    pub todo: Option<Todo>,
    pub question: Option<Question>,
}

/// One line of a checklist.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub item: &'static str,
    pub result: CheckResult,
    pub evidence: String,
    #[serde(skip)]
    pub todos: Vec<Todo>,
}

/// A change to make to the report.
#[derive(Clone, Debug, Serialize)]
pub struct Todo {
    pub weight: Weight,
    /// The field or the part of the report.
    pub field: &'static str,
    pub change: String,
    /// It is a guess if the change is blocking, and mechanical otherwise.
    #[serde(skip)]
    pub fix: Option<Edit>,
}

impl Remark {
    pub(crate) fn new(result: GateResult, span: Span, text: impl Into<String>) -> Self {
        Self { result, span, text: text.into(), source: None, todo: None, question: None }
    }

    pub(crate) fn citing(self, source: Attribution) -> Self {
        Self { source: Some(source), ..self }
    }

    pub(crate) fn needing(self, todo: Todo) -> Self {
        Self { todo: Some(todo), ..self }
    }

    pub(crate) fn asking(self, question: Question) -> Self {
        Self { question: Some(question), ..self }
    }
}

impl Check {
    pub(crate) fn new(
        item: &'static str,
        result: CheckResult,
        evidence: impl Into<String>,
    ) -> Self {
        Self { item, result, evidence: evidence.into(), todos: Vec::new() }
    }

    pub(crate) fn needing(mut self, todo: Todo) -> Self {
        self.todos.push(todo);
        self
    }
}

impl Todo {
    pub(crate) fn new(weight: Weight, field: &'static str, change: impl Into<String>) -> Self {
        Self { weight, field, change: change.into(), fix: None }
    }

    pub(crate) fn made_by(self, fix: Edit) -> Self {
        Self { fix: Some(fix), ..self }
    }
}
