//! The facts of a function as a reader is shown them, each with a link to its line.

use std::sync::Arc;

use findings_text::page::{Inline, code, link};
use findings_text::{Page, inline, paths};

use super::{Access, CodeLine, Fact, FactKind, FunctionFacts, Functions, Site, WayIn};
use crate::Symbol;

/// The most lines of each list in a brief summary.
const MOST_IN_BRIEF: usize = 6;

pub struct Summary {
    pub facts: Arc<FunctionFacts>,
    pub callers: Arc<Vec<Site>>,
    /// Empty unless it is internal.
    pub ways_in: Arc<Vec<WayIn>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// The first guards, callers and writes.
    Brief,
    Whole,
}

impl Summary {
    /// None for what is no Solidity function with a body.
    pub fn of(functions: Functions, function: &Symbol, heir: Option<&Symbol>) -> Option<Self> {
        let facts = functions.facts(function, heir).filter(|_| function.is_implemented())?;
        let is_internal = facts.access == Access::Internal;
        let ways_in = if is_internal { functions.ways_in(function) } else { Arc::default() };
        Some(Self { facts, callers: functions.callers(function), ways_in })
    }

    pub fn write(&self, page: &mut Page, functions: Functions, detail: Detail) {
        let facts = &self.facts;
        let unresolved = distinct(facts.unresolved().map(|it| &it.name), |a, b| a == b);
        let unread = (!unresolved.is_empty()).then(|| {
            ("Not at hand", Inline::listed(unresolved.into_iter().take(MOST_IN_BRIEF).map(code)))
        });
        page.facts(
            [("Who may call it", facts.access.description().into())].into_iter().chain(unread),
        );
        let step = |step: &Fact| {
            let outermost = facts.way_to(step).skip(1).last();
            let through = outermost.map(|call| inline![", through ", code(&call.name)]);
            let doubt = (step.is_guard() && !step.always_runs).then_some(", on some paths");
            functions.linked(&step.code, inline![through, doubt])
        };
        let mut list = |title, mut items: Vec<Inline>| {
            if detail == Detail::Brief && items.len() > MOST_IN_BRIEF {
                let rest = items.split_off(MOST_IN_BRIEF - 1).len();
                items.push(format!("and {rest} more").into());
            }
            page.titled_list(title, items);
        };
        list("Guards", Fact::each_line(facts.guards()).map(step).collect());
        list("Reached through", self.ways_in.iter().map(|it| functions.way_in(it)).collect());
        list("Callers", self.callers.iter().map(|site| functions.site(site)).collect());
        list("Writes", Fact::each_line(facts.of_kind(FactKind::Write)).map(step).collect());
        if detail == Detail::Whole {
            list("Calls", Fact::each_line(facts.calls()).map(step).collect());
            list("Emits", Fact::each_line(facts.of_kind(FactKind::Emit)).map(step).collect());
        }
    }
}

impl Fact {
    /// The first of `steps` on each line of code.
    pub fn each_line<'f>(steps: impl Iterator<Item = &'f Self>) -> impl Iterator<Item = &'f Self> {
        distinct(steps, |a, b| a.code.is_at(&b.code) && a.code.text == b.code.text).into_iter()
    }
}

impl Functions<'_> {
    /// The statement after its place, which leads to where it is now.
    pub fn linked(self, line: &CodeLine, remark: impl Into<Inline>) -> Inline {
        inline![self.place(line), remark.into(), ": ", code(&line.text)]
    }

    pub fn site(self, site: &Site) -> Inline {
        self.linked(&site.code, inline![", in ", code(&site.name)])
    }

    fn way_in(self, way: &WayIn) -> Inline {
        inline![self.place(&way.header), ", ", code(&way.name), ": ", way.access.description()]
    }

    fn place(self, line: &CodeLine) -> Inline {
        let now = line.place_now(self.ws, self.commit).map(|place| place.destination());
        link(format!("{}:{}", paths::file_name(&line.file.name), line.line), now)
    }
}

impl Access {
    /// The answer to "who may call it?"
    pub const fn description(self) -> &'static str {
        match self {
            Self::Anyone => "anyone",
            Self::Restricted => "only accounts that the contract has singled out",
            Self::Conditional => "it checks its caller, but may not shut everyone else out",
            Self::Internal => "only other functions",
            Self::Unknown => "unknown, since some of its code is not at hand",
        }
    }
}

fn distinct<T>(all: impl Iterator<Item = T>, is_same: impl Fn(&T, &T) -> bool) -> Vec<T> {
    /// It keeps a generated function from taking quadratic time.
    const MOST: usize = 2000;
    let mut kept = Vec::new();
    for item in all.take(MOST) {
        if !kept.iter().any(|it| is_same(it, &item)) {
            kept.push(item);
        }
    }
    kept
}
