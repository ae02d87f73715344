//! All that one call of a function runs inside its contract, in order: its modifiers, its bases'
//! functions and its libraries.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::caller::{CallerCheck, check_by_name, check_elsewhere};
use super::effects::{Act, ActKind, Call, Dispatch};
use super::{FunctionId, NodeId, Origin, System};

/// Far above what real functions reach; they keep generated code from taking quadratic time, or the stack.
const MOST_VISITS: usize = 256;
const DEEPEST_CALL: usize = 32;

pub struct Run<'s, 'a> {
    /// The function, its modifiers and all that they call. One that is given other arguments comes again.
    pub visits: Vec<Visit>,
    pub(super) steps: Vec<RunStep<'s, 'a>>,
    pub access: Access,
    /// All the code that it runs inside the contract was read.
    pub(super) is_complete: bool,
}

/// Who may call a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    /// All its code was read, and none checks the caller.
    Anyone,
    /// Every path checks that the caller is an account which the contract has singled out.
    Restricted,
    /// It checks the caller on some paths only, or as the owner of what its arguments name.
    Conditional,
    /// Only through other functions.
    Internal,
    /// No check was seen, but some of its code is not at hand.
    Unknown,
}

/// A function, and what its parameters hold. Each number has a bit for each parameter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Visit {
    pub function: FunctionId,
    /// What the outside caller passed.
    chosen: u64,
    /// Anything that depends on the caller or on what it passed.
    varied: u64,
    stored: u64,
    caller: u64,
}

pub(super) struct RunStep<'s, 'a> {
    pub function: FunctionId,
    pub act: &'s Act<'a>,
    /// The function that it really calls.
    pub callee: Option<FunctionId>,
    /// The step that called its function.
    pub parent: Option<usize>,
    /// No call of the first function can finish without it.
    pub always_runs: bool,
    pub check: CallerCheck,
}

pub(super) struct Runner<'s, 'a> {
    pub system: &'s System<'a>,
    /// The contract that is deployed, whose overrides count.
    pub contract: NodeId,
    seen: FxHashSet<(Visit, bool)>,
    run: Run<'s, 'a>,
}

/// A visit, and how it was reached.
#[derive(Clone, Copy)]
struct Frame {
    visit: Visit,
    parent: Option<usize>,
    always_runs: bool,
    depth: usize,
}

impl<'s, 'a> Run<'s, 'a> {
    /// A call of `function`, which `contract` declares or inherits.
    pub fn of(system: &'s System<'a>, contract: NodeId, function: FunctionId) -> Self {
        let run = Self {
            visits: Vec::new(),
            steps: Vec::new(),
            access: Access::Unknown,
            is_complete: true,
        };
        let mut runner = Runner { system, contract, seen: FxHashSet::default(), run };
        let visit = Visit { function, chosen: u64::MAX, varied: u64::MAX, stored: 0, caller: 0 };
        runner.enter(Frame { visit, parent: None, always_runs: true, depth: 0 });
        let mut run = runner.run;
        run.access = match run.caller_check() {
            _ if !system.function(function).is_exposed() => Access::Internal,
            CallerCheck::Full => Access::Restricted,
            CallerCheck::Partial => Access::Conditional,
            CallerCheck::None if run.is_complete => Access::Anyone,
            CallerCheck::None => Access::Unknown,
        };
        run
    }

    pub fn checks_caller(&self) -> bool {
        self.caller_check() > CallerCheck::None
    }

    fn caller_check(&self) -> CallerCheck {
        self.steps.iter().map(|step| step.check).max().unwrap_or(CallerCheck::None)
    }
}

impl<'s, 'a> Runner<'s, 'a> {
    /// Runs a function, or a modifier up to its `_`, and gives the acts that are left for later.
    fn enter(&mut self, frame: Frame) -> &'s [Act<'a>] {
        let (system, visit) = (self.system, frame.visit);
        let is_within_limits = self.run.visits.len() < MOST_VISITS && frame.depth < DEEPEST_CALL;
        let function = system.function(visit.function);
        self.run.is_complete &= is_within_limits && function.is_whole && function.is_implemented;
        if !is_within_limits || !self.seen.insert((visit, frame.always_runs)) {
            return &[];
        }
        self.run.visits.push(visit);
        let acts = &system.effects(visit.function).acts;
        let body = acts.iter().position(|act| matches!(act.kind, ActKind::Placeholder));
        let (before, after) = acts.split_at(body.unwrap_or(acts.len()));
        self.perform(
            before,
            Frame { always_runs: frame.always_runs && function.is_whole, ..frame },
        );
        after
    }

    fn perform(&mut self, acts: &'s [Act<'a>], frame: Frame) {
        let (visit, effects) = (frame.visit, self.system.effects(frame.visit.function));
        let mut endings = Vec::new();
        for act in acts {
            let mut always_runs = frame.always_runs && act.always_runs;
            let (mut check, mut inner) = (CallerCheck::None, None);
            match &act.kind {
                ActKind::Guard(condition, reverts) => {
                    let limit = if *reverts { CallerCheck::Full } else { CallerCheck::Partial };
                    check = self.check(condition, true, visit).min(limit);
                }
                ActKind::Branch(condition) => {
                    let either_way = [true, false].map(|truth| self.check(condition, truth, visit));
                    check = either_way[0].max(either_way[1]).min(CallerCheck::Partial);
                }
                ActKind::Modifier(call) | ActKind::Call(call) => {
                    let call = &effects.calls[*call];
                    self.run.is_complete &= call.is_sure;
                    always_runs &= call.is_sure;
                    inner = Some(self.entered(call, visit));
                }
                ActKind::External(call) => {
                    check = check_elsewhere(&effects.externals[*call], visit)
                }
                ActKind::Unresolved { name, is_modifier, arguments } => {
                    self.run.is_complete = false;
                    check = check_by_name(name, *is_modifier, arguments.inputs & visit.varied != 0);
                }
                _ => {}
            }
            self.run.steps.push(RunStep {
                function: visit.function,
                act,
                callee: inner.map(|inner| inner.function),
                parent: frame.parent,
                always_runs,
                check: if always_runs { check } else { check.min(CallerCheck::Partial) },
            });
            if let Some(visit) = inner {
                let parent = Some(self.run.steps.len() - 1);
                let inner = Frame { visit, parent, always_runs, depth: frame.depth + 1 };
                endings.push((self.enter(inner), inner));
            }
        }
        endings.into_iter().rev().for_each(|(acts, frame)| self.perform(acts, frame));
    }

    /// The visit that `call` makes from `from`.
    pub(super) fn entered(&self, call: &Call<'a>, from: Visit) -> Visit {
        let lineage = &self.system.node(self.contract).lineage;
        let own_place = lineage.iter().position(|&node| node == from.function.0);
        let heirs = match (call.dispatch, own_place) {
            (Dispatch::Virtual, Some(_)) => &lineage[..],
            (Dispatch::Super, Some(place)) => &lineage[place + 1..],
            _ => &[],
        };
        let bits = |holds: fn(&Visit, &Origin) -> bool| {
            let arguments = call.arguments.iter().zip(0..u64::BITS);
            arguments.fold(0, |bits, (origin, bit)| bits | u64::from(holds(&from, origin)) << bit)
        };
        Visit {
            function: self.system.override_in(heirs, call.callee).unwrap_or(call.callee),
            chosen: bits(Visit::is_chosen),
            varied: bits(Visit::varies),
            stored: bits(Visit::is_stored),
            caller: bits(Visit::is_caller),
        }
    }
}

impl Visit {
    pub fn is_chosen(&self, origin: &Origin) -> bool {
        origin.parameters & self.chosen != 0
    }

    pub fn is_stored(&self, origin: &Origin) -> bool {
        origin.is_stored || origin.parameters & self.stored != 0
    }

    pub(super) fn varies(&self, origin: &Origin) -> bool {
        origin.uses_caller || origin.inputs & self.varied != 0
    }

    /// Whether the value is the caller, and can be nothing else.
    pub(super) fn is_caller(&self, origin: &Origin) -> bool {
        let may_be_other = origin.parameters & !self.caller != 0 || origin.variable.is_some();
        (origin.is_caller || origin.parameters != 0) && !may_be_other
    }
}
