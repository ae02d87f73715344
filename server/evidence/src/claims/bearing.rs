//! How much a line of code bears on a claim: by what kind of line it is, and by the words that they share.

use std::rc::Rc;

use findings_text::Span;
use findings_workspace::functions::{Access, CallerCheck, CodeLine, Fact, FactKind, FunctionFacts};
use findings_workspace::{Symbol, Usage};
use rustc_hash::FxHashMap;

use super::about::{Candidate, ClaimReader};
use super::named::{NamedFunction, is_function};
use super::topics::{Claim, Topic};
use crate::terms::{Terms, code_stems, terms};

/// What is left of a line's weight for each call between it and the function.
const PER_CALL: f32 = 0.88;
/// The same for a line of a function that calls it, or of another contract that it calls.
const ACROSS: f32 = 0.7;
/// The same for a line of any other function of the cited contracts.
const BESIDE: f32 = 0.6;
/// Lines of those two kinds must also have this much in common with the claim.
const LEAST_IF_LINKED: f32 = 0.6;
const LEAST_IF_BESIDE: f32 = 1.0;
/// A line with more words than this has some in common with any claim.
const USUAL_STEMS: f32 = 16.0;
const MOST_FOLLOWED: usize = 8;
const MOST_SIBLINGS: usize = 200;
const MOST_STEPS: usize = 300;

/// A line that may be shown.
pub(super) struct Bearing {
    pub code: CodeLine,
    /// The function that the claim is taken to be about, if the line is there.
    pub function: Option<String>,
    pub role: LineRole,
    /// How likely it is to be in the code that the claim is about.
    nearness: f32,
    distance: Distance,
    /// What its words have in common with the claim's own.
    pub overlap: f32,
    pub score: f32,
}

/// Where a line is, from a function that the claim may be about.
#[derive(Clone, Copy)]
enum Distance {
    /// In it, or in what it runs inside its contract.
    Within,
    /// In a function that calls it, or in another contract that it calls.
    Linked,
    /// In another function of the same contracts.
    Beside,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LineRole {
    CallerCheck,
    Guard,
    Branch,
    /// One that has modifiers.
    GuardedHeader,
    Header,
    /// It writes a variable, or calls a function, that the claim names.
    Named,
    Write,
    External,
    Call,
    Emit,
    Statement,
    /// It answers the claim by itself, as a `pragma` or a contract's bases may.
    Answer,
}

impl ClaimReader<'_> {
    /// The lines that bear on `claim`, the weightiest first.
    pub(super) fn bearing_on(&self, claim: &Claim, candidates: &[Candidate]) -> Vec<Bearing> {
        let mut lines = Vec::new();
        for Candidate { meant, likelihood } in candidates {
            self.add_function(&mut lines, claim, meant, *likelihood);
        }
        self.add_siblings(&mut lines);
        self.add_writers(&mut lines, claim);
        self.add_callers(&mut lines, claim);
        self.add_members(&mut lines, claim);
        lines.sort_by(|a, b| {
            (&a.code.file.name, a.code.line).cmp(&(&b.code.file.name, b.code.line))
        });
        let stems = Vec::from_iter(lines.iter().map(|it| self.stems_of(&it.code)));
        let mut frequency = FxHashMap::<&str, f32>::default();
        let distinct =
            (0..lines.len()).filter(|&at| at == 0 || !lines[at].code.is_at(&lines[at - 1].code));
        distinct
            .flat_map(|at| stems[at].iter())
            .for_each(|it| *frequency.entry(it).or_default() += 1.0);
        let (own, around) = (terms(self.finding.slice(claim.span)), self.terms_around(claim.span));
        for (line, stems) in lines.iter_mut().zip(&stems) {
            let shared = |terms: &Terms| -> f32 {
                let weight = |stem: &String| {
                    Some(terms.get(stem)? / frequency.get(stem.as_str())?.sqrt().sqrt())
                };
                stems.iter().filter_map(weight).sum::<f32>()
                    / (stems.len() as f32 / USUAL_STEMS).max(1.0).sqrt()
            };
            line.overlap = shared(&own);
            let is_asked_for = line.role == LineRole::CallerCheck && claim.is_about(Topic::Access);
            let least = match line.distance {
                Distance::Within => 0.0,
                Distance::Linked => {
                    if is_asked_for {
                        0.0
                    } else {
                        LEAST_IF_LINKED
                    }
                }
                Distance::Beside => LEAST_IF_BESIDE,
            };
            if line.overlap < least {
                continue;
            }
            let words = line.overlap + 0.35 * shared(&around);
            let kinds = claim.topics.iter().map(|topic| line.role.weight_for(*topic));
            let kind = kinds.fold(0.0, f32::max);
            line.score = line.nearness * kind * (1.0 + 3.0 * words / (2.0 + words));
        }
        lines.sort_by(|a, b| b.score.total_cmp(&a.score));
        lines
    }

    fn add_function(
        &self,
        lines: &mut Vec<Bearing>,
        claim: &Claim,
        meant: &NamedFunction,
        likelihood: f32,
    ) {
        let Some(facts) = self.functions.facts(&meant.function, meant.heir.as_ref()) else {
            return;
        };
        let name = meant.function.name();
        let mut add = |code: &CodeLine, role, nearness: f32| {
            lines.push(Bearing::new(code, Some(name), role, likelihood * nearness));
        };
        let header =
            if facts.modifiers.is_empty() { LineRole::Header } else { LineRole::GuardedHeader };
        let gate = facts.steps.iter().find(|it| it.kind == FactKind::Modifier);
        add(gate.map_or(&facts.header, |it| &it.code), header, 1.0);
        facts
            .other_statements
            .iter()
            .take(MOST_STEPS)
            .for_each(|it| add(it, LineRole::Statement, 1.0));
        steps(&facts).for_each(|(step, role, nearness)| add(&step.code, role, nearness));
        if claim.is_about(Topic::Arithmetic) {
            facts.checked_by.iter().for_each(|pragma| add(pragma, LineRole::Answer, 1.0));
        }
        let mut called = Vec::<Symbol>::new();
        for declared in
            facts.of_kind(FactKind::External).filter_map(|it| it.callee.as_ref()).take(MOST_STEPS)
        {
            let implementations = self.functions.implementations(declared);
            let new =
                implementations.iter().filter(|it| !called.iter().any(|known| known.is_same(it)));
            called.extend(Vec::from_iter(new.cloned()));
        }
        let neighbours = called
            .into_iter()
            .take(2 * MOST_FOLLOWED)
            .chain(self.callers_of(&meant.function, &facts));
        for theirs in neighbours.filter_map(|it| self.functions.facts(&it, None)) {
            lines.extend(
                steps(&theirs)
                    .filter(|(step, ..)| step.is_guard() || step.kind == FactKind::Branch)
                    .map(|(step, role, nearness)| Bearing {
                        distance: Distance::Linked,
                        ..Bearing::new(&step.code, None, role, likelihood * nearness * ACROSS)
                    }),
            );
        }
    }

    /// What bounds a list, or undoes a step, is often in a function that the finding never names.
    fn add_siblings(&self, lines: &mut Vec<Bearing>) {
        let functions = self.contracts().iter().flat_map(Symbol::members).filter(is_function);
        for facts in functions.take(MOST_SIBLINGS).filter_map(|it| self.functions.facts(&it, None))
        {
            let own = steps(&facts).filter(|(step, ..)| step.parent.is_none());
            lines.extend(own.map(|(step, role, _)| Bearing {
                distance: Distance::Beside,
                ..Bearing::new(&step.code, None, role, BESIDE)
            }));
        }
    }

    /// The calls of a function that is said to be never called.
    fn add_callers(&self, lines: &mut Vec<Bearing>, claim: &Claim) {
        let is_about_calls =
            claim.is_about(Topic::Effect) && self.finding.slice(claim.span).contains("call");
        let named = if is_about_calls { self.functions_named_in(claim.span) } else { Vec::new() };
        for sites in named.iter().take(MOST_FOLLOWED).map(|it| self.functions.callers(&it.function))
        {
            let few = sites.iter().take(MOST_FOLLOWED);
            lines.extend(few.map(|site| Bearing::new(&site.code, None, LineRole::Named, ACROSS)));
        }
    }

    fn stems_of(&self, code: &CodeLine) -> Rc<Vec<String>> {
        let mut known = self.stems.borrow_mut();
        if let Some(stems) = known.get(&code.text) {
            return stems.clone();
        }
        known.entry(code.text.clone()).or_insert_with(|| Rc::new(code_stems(&code.text))).clone()
    }

    /// What only other functions can call is guarded by those too.
    fn callers_of(&self, function: &Symbol, facts: &FunctionFacts) -> Vec<Symbol> {
        if facts.access != Access::Internal {
            return Vec::new();
        }
        let direct = self.functions.callers(function);
        let ways_in = self.functions.ways_in(function);
        let all = ways_in.iter().map(|it| &it.function).chain(direct.iter().map(|it| &it.function));
        all.take(MOST_FOLLOWED).cloned().collect()
    }

    /// The statements that write the variables which `claim` names, and who may run them.
    fn add_writers(&self, lines: &mut Vec<Bearing>, claim: &Claim) {
        let names = self.named_in(self.around(claim.span)).into_iter().filter(|it| it.is_marked);
        for variable in names.take(MOST_FOLLOWED).flat_map(|name| self.variables_meant_by(&name)) {
            for site in self.functions.writers(&variable, None).iter().take(MOST_FOLLOWED) {
                lines.push(Bearing::new(&site.code, None, LineRole::Named, 1.0));
                let writer = self.functions.facts(&site.function, None);
                let gates = writer
                    .iter()
                    .flat_map(|it| it.guards())
                    .filter(|it| it.check > CallerCheck::None);
                for gate in gates.take(1).filter(|_| claim.is_about(Topic::Access)) {
                    let own = writer.iter().flat_map(|it| it.way_to(gate)).last().unwrap_or(gate);
                    lines.push(Bearing::new(&own.code, None, LineRole::CallerCheck, 0.8));
                }
            }
        }
    }

    /// Where a contract that is said to lack a function has it from, or may have it from.
    fn add_members(&self, lines: &mut Vec<Bearing>, claim: &Claim) {
        if !claim.is_about(Topic::Member) {
            return;
        }
        let near = self.around(claim.span);
        let names = self
            .named_in(near)
            .into_iter()
            .filter(|it| it.is_marked && it.usage == Usage::Callable);
        let mut contracts = self.contracts_in(near);
        if contracts.is_empty() {
            contracts = self.last_contract(near.start);
        }
        if self.finding.slice(claim.span).contains("inherit") {
            let headers = contracts.iter().map(CodeLine::header_of);
            lines.extend(headers.map(|it| Bearing::new(&it, None, LineRole::Answer, ACROSS)));
        }
        for name in names.take(MOST_FOLLOWED).map(|it| self.finding.slice(it.span)) {
            for contract in contracts.iter().filter(|it| it.members().all(|it| it.name() != name)) {
                let is_complete = self.ws.lineage(contract, self.functions.commit).is_complete;
                let bases = (!is_complete).then_some((contract.clone(), 0.5));
                let source = self.inherited(contract, name).map(|it| (it, 1.0)).or(bases);
                lines.extend(source.map(|(it, nearness)| {
                    Bearing::new(&CodeLine::header_of(&it), None, LineRole::Answer, nearness)
                }));
            }
        }
    }

    /// `claim`, with the sentence before it in its paragraph.
    pub(super) fn around(&self, claim: Span) -> Span {
        let line = self.finding.text.line_around(claim.start);
        let before = self.sentences().iter().rfind(|it| it.end <= claim.start);
        before.filter(|it| it.meets(line)).map_or(claim, |it| it.join(claim))
    }

    fn terms_around(&self, claim: Span) -> Terms {
        let (title, line) = (self.finding.anchor(), self.finding.text.line_around(claim.start));
        let mut all = terms(self.finding.slice(title));
        if !self.finding.fences.iter().any(|it| it.span.covers(claim)) {
            all.extend(terms(self.finding.slice(line)));
        }
        all
    }
}

impl Bearing {
    fn new(code: &CodeLine, function: Option<&str>, role: LineRole, nearness: f32) -> Self {
        let function = function.map(str::to_owned);
        Self {
            code: code.clone(),
            function,
            role,
            nearness,
            distance: Distance::Within,
            overlap: 0.0,
            score: 0.0,
        }
    }
}

impl LineRole {
    pub const fn is_check(self) -> bool {
        matches!(self, Self::CallerCheck | Self::Guard)
    }

    /// How much such a line says of a claim on `topic`, whatever its words.
    const fn weight_for(self, topic: Topic) -> f32 {
        match (topic, self) {
            (Topic::Member | Topic::Arithmetic, Self::Answer) => 2.5,
            (Topic::Access, Self::CallerCheck) => 2.0,
            (Topic::Access | Topic::Header, Self::GuardedHeader) => 1.1,
            (Topic::Access, Self::Guard) => 0.6,
            (Topic::Header, Self::Header) => 0.7,
            (Topic::Check | Topic::Fix, Self::Guard | Self::CallerCheck) => 1.0,
            (Topic::Check | Topic::Fix, Self::Branch) => 0.75,
            (Topic::Check | Topic::Fix, Self::GuardedHeader) => 0.6,
            (Topic::Effect | Topic::Order, Self::Named) => 1.2,
            (Topic::Effect | Topic::Fix, Self::Write | Self::External) => 0.6,
            (Topic::Effect, Self::Call | Self::Emit) => 0.5,
            (Topic::Order, Self::Write | Self::External) => 0.9,
            (Topic::Arithmetic, Self::Guard | Self::Branch) => 0.8,
            (Topic::Arithmetic, Self::Statement | Self::Write | Self::Call) => 0.6,
            (Topic::Member | Topic::Header, _) => 0.1,
            _ => 0.35,
        }
    }
}

/// Each step of a function, with what is left of its weight.
fn steps(facts: &FunctionFacts) -> impl Iterator<Item = (&Fact, LineRole, f32)> {
    let leads_out = facts.of_kind(FactKind::External).flat_map(|it| facts.way_to(it).last());
    let leads_out = Vec::from_iter(leads_out.take(MOST_STEPS));
    facts.steps.iter().take(MOST_STEPS).filter_map(move |step| {
        let role = match step.kind {
            _ if step.check > CallerCheck::None => LineRole::CallerCheck,
            FactKind::Modifier => return None,
            // A helper that returns early only picks its answer.
            FactKind::Guard if step.reverts || step.parent.is_none() => LineRole::Guard,
            FactKind::Guard | FactKind::Branch => LineRole::Branch,
            FactKind::Write => LineRole::Write,
            FactKind::External => LineRole::External,
            FactKind::Call if leads_out.iter().any(|it| std::ptr::eq(*it, step)) => {
                LineRole::External
            }
            FactKind::Call => LineRole::Call,
            FactKind::Emit => LineRole::Emit,
        };
        let calls = facts.way_to(step).skip(1).filter(|it| it.kind == FactKind::Call);
        Some((step, role, calls.fold(1.0, |weight, _| weight * PER_CALL)))
    })
}
