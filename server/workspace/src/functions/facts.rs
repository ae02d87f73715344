//! The facts of one function, as lines of code.

use std::ops::Range;
use std::sync::Arc;

use findings_code::solidity::{Mutability, StatementKind, Visibility};
use findings_text::{Lines, Span, shortened};

use super::effects::ActKind;
use super::run::RunStep;
use super::{Access, CallerCheck, FunctionId, Meaning, NodeId, Run, System};
use crate::{Located, Place, SourceFile, Symbol, Workspace, history};

/// In bytes. A statement may hold a string of any length.
const LONGEST_TEXT: usize = 240;

pub struct FunctionFacts {
    /// Its header, on the line of its first word.
    pub header: CodeLine,
    pub visibility: Visibility,
    pub mutability: Mutability,
    /// As they are written, with their arguments.
    pub modifiers: Vec<String>,
    pub access: Access,
    /// What a call of it does, in order, with all that its modifiers and its internal calls do.
    pub steps: Vec<Fact>,
    /// The statements of its own that are no step, such as its arithmetic.
    pub other_statements: Vec<CodeLine>,
    /// Its own text parses, so its header is as it seems.
    pub is_whole: bool,
    /// All the code that it runs inside the contract was read, so what is not among the steps is absent.
    pub is_complete: bool,
    /// The `pragma` under which all its arithmetic reverts on overflow, if nothing in it can wrap.
    pub checked_by: Option<CodeLine>,
}

/// A statement, or a function's header.
#[derive(Clone, Debug)]
pub struct CodeLine {
    pub file: Arc<SourceFile>,
    pub line: usize,
    /// On one line, and without comments.
    pub text: String,
}

pub struct Fact {
    pub kind: FactKind,
    pub code: CodeLine,
    /// What it writes, calls or emits; empty for a condition.
    pub name: String,
    /// The declaration of what it calls.
    pub callee: Option<Symbol>,
    /// The place among the steps of the call or the modifier that it is reached through.
    pub parent: Option<usize>,
    /// No call of the function can finish without it.
    pub always_runs: bool,
    pub check: CallerCheck,
    /// It is a guard that reverts, and does not only return.
    pub reverts: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FactKind {
    /// A `require`, an `assert`, or an `if` that reverts or returns.
    Guard,
    /// Any other `if`.
    Branch,
    Modifier,
    /// To a function of the contract or of a library.
    Call,
    External,
    Write,
    Emit,
}

impl FunctionFacts {
    pub(super) fn read(system: &System, contract: NodeId, id: FunctionId) -> Self {
        let (function, run) = (system.function(id), Run::of(system, contract, id));
        let tokens = system.tokens(id.0);
        let mut places = Vec::new();
        let mut steps = Vec::new();
        for step in &run.steps {
            places.push(steps.len());
            steps.extend(Fact::of(system, step, step.parent.map(|it| places[it])));
        }
        let acts = &system.effects(id).acts;
        let mut acting = Vec::from_iter(acts.iter().map(|act| act.at));
        acting.sort_unstable();
        let others = function.body.statements.iter().map(|it| &it.tokens).filter(|own| {
            let next = acting.get(acting.partition_point(|&at| at < own.start));
            own.start > function.header.end && next.is_none_or(|&at| at >= own.end)
        });
        Self {
            header: system.header(id),
            visibility: function.visibility,
            mutability: function.mutability,
            modifiers: function.modifiers.iter().map(|it| tokens.quote(it.clone())).collect(),
            access: run.access,
            other_statements: others
                .map(|it| system.code_line(id.0, it.start, it.clone()))
                .collect(),
            checked_by: checked_by(system, &run),
            is_whole: function.is_whole,
            is_complete: run.is_complete,
            steps,
        }
    }

    /// What it checks. A modifier whose code is not at hand counts, since checking is what modifiers do.
    pub fn guards(&self) -> impl Iterator<Item = &Fact> {
        self.steps.iter().filter(|step| step.is_guard())
    }

    pub fn of_kind(&self, kind: FactKind) -> impl Iterator<Item = &Fact> {
        self.steps.iter().filter(move |step| step.kind == kind)
    }

    /// Its own calls, and those to other contracts wherever they are made.
    pub fn calls(&self) -> impl Iterator<Item = &Fact> {
        self.steps.iter().filter(|step| match step.kind {
            FactKind::Call => step.parent.is_none(),
            kind => kind == FactKind::External,
        })
    }

    /// The modifiers and the functions that it runs, and whose code is not at hand.
    pub fn unresolved(&self) -> impl Iterator<Item = &Fact> {
        let inner =
            self.steps.iter().filter(|it| matches!(it.kind, FactKind::Modifier | FactKind::Call));
        inner.filter(|it| !it.callee.as_ref().is_some_and(Symbol::is_implemented))
    }

    /// `step`, then the call that it is reached through, and so on up to the function's own.
    pub fn way_to<'f>(&'f self, step: &'f Fact) -> impl Iterator<Item = &'f Fact> {
        std::iter::successors(Some(step), |step| self.steps.get(step.parent?))
    }
}

impl Fact {
    pub fn is_guard(&self) -> bool {
        let is_unread = self.callee.is_none()
            && (self.kind == FactKind::Modifier || self.check > CallerCheck::None);
        self.kind == FactKind::Guard || is_unread && self.kind != FactKind::Branch
    }

    fn of(system: &System, step: &RunStep, parent: Option<usize>) -> Option<Self> {
        let (id, at) = (step.function, step.act.at);
        let (effects, tokens) = (system.effects(id), system.tokens(id.0));
        let mut callee = step.callee;
        let (kind, name) = match &step.act.kind {
            ActKind::Guard(..) => (FactKind::Guard, String::new()),
            ActKind::Branch(_) => (FactKind::Branch, String::new()),
            ActKind::Modifier(_) => (FactKind::Modifier, system.function(callee?).name.to_string()),
            ActKind::Call(_) => (FactKind::Call, system.qualified_function(callee?)),
            ActKind::External(call) => {
                let call = &effects.externals[*call];
                callee = call.declared;
                (
                    FactKind::External,
                    match call.party {
                        Meaning::Contract(node) => {
                            format!("{}.{}", system.name(node), call.function)
                        }
                        Meaning::Foreign(party) => format!("{party}.{}", call.function),
                        _ => call.function.to_owned(),
                    },
                )
            }
            ActKind::Write(write) => (FactKind::Write, effects.writes[*write].name.clone()),
            ActKind::Emit => {
                let open = (at..step.act.done_at).find(|&it| tokens.word(it) == "(");
                (FactKind::Emit, tokens.before(open?).to_owned())
            }
            ActKind::Unresolved { name, is_modifier: true, .. } => {
                (FactKind::Modifier, (*name).to_owned())
            }
            ActKind::Unresolved { name, .. } | ActKind::Method(name) => {
                (FactKind::Call, (*name).to_owned())
            }
            ActKind::Placeholder => return None,
        };
        Some(Self {
            kind,
            code: system.statement(id, at),
            name,
            callee: callee.and_then(|id| system.symbol(id)),
            parent,
            always_runs: step.always_runs,
            check: step.check,
            reverts: matches!(step.act.kind, ActKind::Guard(_, true)),
        })
    }
}

impl CodeLine {
    /// The code that starts on `lines`.
    pub fn of(file: &Arc<SourceFile>, lines: Lines) -> Self {
        Self::at(file, file.text.lines_span(lines))
    }

    pub fn header_of(symbol: &Symbol) -> Self {
        Self::at(&symbol.file, symbol.declaration().header)
    }

    fn at(file: &Arc<SourceFile>, span: Span) -> Self {
        let tokens = &file.facts().tokens;
        Self::quoting(file, tokens.within(span).start, tokens.within(span))
    }

    /// The tokens `quoted`, on the line of the token `at`.
    fn quoting(file: &Arc<SourceFile>, at: usize, quoted: Range<usize>) -> Self {
        let tokens = &file.facts().tokens;
        let text = shortened(&tokens.quote(quoted), LONGEST_TEXT);
        Self { file: file.clone(), line: tokens.line(at), text }
    }

    /// Where it is in the working copy, if it was read at `commit`.
    pub fn place_now(&self, ws: &Workspace, commit: Option<&str>) -> Option<Place> {
        let is_current = ws.file(&self.file.name).is_ok_and(|now| now.text == self.file.text);
        let commit = commit.filter(|_| !is_current);
        let then = Located::new(self.file.clone(), Some(Lines::one(self.line)), commit);
        history::place_now(ws, &then).filter(|now| now.lines.is_some())
    }

    /// `src/Vault.sol:12`
    pub fn label(&self) -> String {
        format!("{}:{}", self.file.name, self.line)
    }

    pub fn is_at(&self, other: &Self) -> bool {
        self.line == other.line && self.file.name == other.file.name
    }
}

impl System<'_> {
    /// The statement of `function` that has the token `at`, on the line of that token.
    pub(super) fn statement(&self, function: FunctionId, at: usize) -> CodeLine {
        const LONGEST_EXIT: usize = 16;
        let read = self.function(function);
        let range = match read.body.statement_at(at) {
            _ if read.header.contains(&at) => read.header.clone(),
            Some(it)
                if matches!(it.kind, StatementKind::Guard(_))
                    && it.end - it.tokens.end <= LONGEST_EXIT =>
            {
                it.tokens.start..it.end
            }
            statement => statement.map_or(at..at + 1, |it| it.tokens.clone()),
        };
        self.code_line(function.0, at, range)
    }

    pub(super) fn header(&self, function: FunctionId) -> CodeLine {
        self.statement(function, self.function(function).header.start)
    }

    pub(super) fn symbol(&self, function: FunctionId) -> Option<Symbol> {
        let file = self.source(function.0);
        let (tokens, all) = (self.tokens(function.0), &file.outline().declarations);
        let start = self.function(function).tokens.start;
        let index = all.binary_search_by_key(&start, |it| tokens.within(it.span).start).ok()?;
        Some(Symbol { file: file.clone(), index })
    }

    pub(super) fn qualified_function(&self, function: FunctionId) -> String {
        match (self.name(function.0), &self.function(function).name) {
            ("", name) => name.to_string(),
            (contract, name) => format!("{contract}.{name}"),
        }
    }

    fn code_line(&self, node: NodeId, at: usize, quoted: Range<usize>) -> CodeLine {
        CodeLine::quoting(self.source(node), at, quoted)
    }
}

fn checked_by(system: &System, run: &Run) -> Option<CodeLine> {
    let pragma = |function: FunctionId| {
        let file = system.source(function.0);
        let line = file.facts().checked_arithmetic?;
        let text = file.text.line(line).split_inclusive(';').next()?.trim().to_owned();
        Some(CodeLine { file: file.clone(), line, text })
    };
    let is_checked = |function| pragma(function).is_some() && !system.effects(function).may_wrap;
    // What a call that stands alone computes does not come back.
    let gives_a_value = |step: &RunStep| {
        let statement = system.function(step.function).body.statement_at(step.act.at);
        statement.is_none_or(|it| it.tokens != (step.act.at..step.act.done_at + 1))
    };
    let calls_unread = run.steps.iter().any(|step| {
        matches!(step.act.kind, ActKind::Method(_) | ActKind::Unresolved { is_modifier: false, .. })
            && gives_a_value(step)
    });
    let is_sure = !calls_unread && run.visits.iter().all(|visit| is_checked(visit.function));
    pragma(run.visits.first()?.function).filter(|_| is_sure)
}
