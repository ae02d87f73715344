//! Holds a plain assertion about a function against its facts.

use std::sync::Arc;

use findings_code::DeclarationKind;
use findings_code::solidity::{SOLIDITY, Visibility};
use findings_text::{Span, WordList, word_list};
use findings_workspace::Located;
use findings_workspace::functions::{Access, CallerCheck, CodeLine, Fact, FactKind, FunctionFacts};

use super::about::ClaimReader;
use super::named::NamedFunction;
use super::reading::Assertion;
use super::topics::Claim;
use crate::sentence::{prose_words, uses_in_prose};
use crate::stance::{Offered, Stance};
use crate::{Certainty, Fault, Kind, Mistake, ReceiptRow};

static PRIVILEGED: WordList = word_list!("privileged");

/// A function is judged in so many of the contracts that inherit it.
const MOST_HEIRS: usize = 8;

pub(super) enum Truth {
    Refuted(Refutation),
    Borne,
    Open,
}

pub(super) struct Refutation {
    /// What holds instead, to follow the function's name.
    pub truth: String,
    pub proof: CodeLine,
    /// The modifier or the helper that refutes the claim, if one does.
    pub through: Option<String>,
    pub certainty: Certainty,
}

impl ClaimReader<'_> {
    /// A row for each function of which `claim` plainly asserts something.
    pub(super) fn assertions(&self, claim: &Claim) -> Vec<ReceiptRow> {
        if self.subject.language != SOLIDITY {
            return Vec::new();
        }
        let names = self.named_in(claim.span).into_iter().filter(|it| it.is_marked);
        let named = names.filter_map(|name| {
            let (assertion, span) = Assertion::about(self.finding, name.written)?;
            self.judge(&assertion, span, &self.meant_by(&name))
        });
        let mut rows = Vec::from_iter(named);
        if rows.is_empty() {
            let referred = Assertion::about_this_function(self.finding, claim.span);
            let loose = || Assertion::of_sentence(self.finding, claim.span);
            rows.extend(referred.or_else(loose).and_then(|(assertion, span)| {
                self.judge(&assertion, span, &self.last_named(claim.span, span))
            }));
        }
        rows
    }

    /// What "this function" or "it" at `span` means: the only one that is named before it, in its sentence
    /// and the one before.
    fn last_named(&self, sentence: Span, span: Span) -> Vec<NamedFunction> {
        let all = self.functions_named_in(Span::new(self.around(sentence).start, span.start));
        let is_one = all.iter().all(|it| it.function.name() == all[0].function.name());
        if is_one { all } else { Vec::new() }
    }

    fn judge(
        &self,
        assertion: &Assertion,
        span: Span,
        meant: &[NamedFunction],
    ) -> Option<ReceiptRow> {
        let first = &meant.first()?.function;
        if matches!(assertion, Assertion::Has(name) if !self.is_modifier(name)) {
            return None;
        }
        // An attacker may hold a role, and then the finding says so.
        if matches!(assertion, Assertion::AttackerCalls)
            && prose_words(self.finding).any(|it| PRIVILEGED.has(it))
        {
            return None;
        }
        let all = meant.iter().flat_map(|it| self.facts_wherever_deployed(it, assertion));
        let answers = Vec::from_iter(all.map(|facts| assertion.held_against(&facts)));
        let place = Located::new(
            first.file.clone(),
            Some(first.declaration().lines),
            self.functions.commit,
        );
        let row = match answers.first()? {
            Truth::Refuted(refutation)
                if answers.iter().all(|it| matches!(it, Truth::Refuted(_))) =>
            {
                match &refutation.through {
                    Some(name) if name != first.name() && self.is_discussed(name, span) => {
                        ReceiptRow::unchecked(
                            Kind::Claim,
                            span,
                            format!(
                                "`{name}` would refute it, but the finding itself discusses that"
                            ),
                        )
                    }
                    _ => self.refuted(span, first.name(), refutation),
                }
            }
            _ if answers.iter().all(|it| matches!(it, Truth::Borne)) => {
                ReceiptRow::verified(Kind::Claim, span, "the function's code bears it out")
            }
            _ => {
                ReceiptRow::unchecked(Kind::Claim, span, "the function does not plainly refute it")
            }
        };
        Some(row.at(&place))
    }

    pub(super) fn refuted(&self, span: Span, name: &str, refutation: &Refutation) -> ReceiptRow {
        let Refutation { truth, proof, certainty, .. } = refutation;
        let message = format!("`{name}` {truth}: {} has `{}`", proof.label(), proof.text);
        let fault = Fault::new(Mistake::FalseClaim, *certainty, span, message);
        ReceiptRow::faulted(Kind::Claim, span, self.proven_by(fault, proof, "this refutes it"))
    }

    pub(super) fn proven_by(&self, fault: Fault, proof: &CodeLine, note: &'static str) -> Fault {
        Fault {
            proof: proof.place_now(self.ws, self.functions.commit).map(|it| (it, note)),
            ..fault
        }
    }

    /// An heir may override the hook that checks the caller, or add one.
    fn facts_wherever_deployed(
        &self,
        meant: &NamedFunction,
        assertion: &Assertion,
    ) -> Vec<Arc<FunctionFacts>> {
        let contract = meant.heir.clone().or_else(|| meant.function.parent());
        let heirs = contract
            .as_ref()
            .filter(|_| assertion.depends_on_heirs())
            .map(|it| self.functions.heirs(it));
        let heirs = heirs.iter().flat_map(|it| it.iter()).take(MOST_HEIRS).map(Some);
        let contracts = [contract.as_ref()].into_iter().chain(heirs);
        contracts.filter_map(|contract| self.functions.facts(&meant.function, contract)).collect()
    }

    /// Whether the code declares a modifier of that name, or the usual libraries do.
    fn is_modifier(&self, name: &str) -> bool {
        let declared = self.ws.declarations_named(name);
        declared.iter().any(|it| it.declaration().kind == DeclarationKind::Modifier)
            || declared.is_empty()
                && ["only", "nonReentrant", "when"]
                    .iter()
                    .any(|it| name.len() > 5 && name.starts_with(it))
    }

    /// Whether the finding speaks of `guard` as a thing that is there, outside the claim at `claim`. The
    /// flaw may then be in the guard.
    fn is_discussed(&self, guard: &str, claim: Span) -> bool {
        uses_in_prose(self.finding, guard).any(|span| {
            !claim.covers(span)
                && Stance::on(self.ws, self.finding, Offered::Name(span)) != Stance::SetsApart
        })
    }
}

impl Assertion {
    const fn depends_on_heirs(&self) -> bool {
        matches!(self, Self::AnyoneCanCall | Self::AttackerCalls | Self::NoEvent)
    }

    fn held_against(&self, facts: &FunctionFacts) -> Truth {
        let modifiers = || facts.of_kind(FactKind::Modifier);
        let own_modifier = |is_wanted: &dyn Fn(&str) -> bool| {
            modifiers().find(|it| it.parent.is_none() && is_wanted(&it.name))
        };
        let refuted = |step: &Fact, truth: String| {
            let own = facts.way_to(step).last().unwrap_or(step);
            let through =
                own.name.rsplit('.').next().filter(|it| !it.is_empty()).map(str::to_owned);
            let proof = if own.kind == FactKind::Modifier { own } else { step }.code.clone();
            Truth::Refuted(Refutation { truth, proof, through, certainty: Certainty::Likely })
        };
        let by_header = |truth: String, certainty| {
            Truth::Refuted(Refutation {
                truth,
                proof: facts.header.clone(),
                through: None,
                certainty,
            })
        };
        let (visibility, mutability) = (facts.visibility.name(), facts.mutability.name());
        let is_exposed = facts.access != Access::Internal;
        let borne_if = |is_so: bool| if is_so { Truth::Borne } else { Truth::Open };
        match self {
            _ if !facts.is_whole => Truth::Open,
            Self::AnyoneCanCall | Self::AttackerCalls => {
                match facts.steps.iter().find(|it| it.check == CallerCheck::Full) {
                    Some(check) if is_exposed => refuted(check, "checks its caller".into()),
                    _ => borne_if(facts.access == Access::Anyone),
                }
            }
            Self::NoReentrancyGuard => match own_modifier(&|it| {
                it.to_lowercase().starts_with("nonreentrant")
            }) {
                Some(guard) => refuted(guard, "has a reentrancy guard".into()),
                None => borne_if(is_exposed && facts.is_complete && modifiers().next().is_none()),
            },
            // An event under a condition may be the very one that is left out.
            Self::NoEvent => {
                match facts.of_kind(FactKind::Emit).find(|it| it.always_runs && it.parent.is_none())
                {
                    Some(event) => refuted(event, "emits an event".into()),
                    None => borne_if(
                        facts.is_complete && facts.of_kind(FactKind::Emit).next().is_none(),
                    ),
                }
            }
            Self::Lacks(name) if [visibility, mutability].contains(&name.as_str()) => {
                by_header(format!("is `{name}`"), Certainty::Likely)
            }
            Self::Lacks(name) => own_modifier(&|it| it.eq_ignore_ascii_case(name))
                .map_or(Truth::Open, |it| refuted(it, format!("is `{}`", it.name))),
            Self::Has(name) if own_modifier(&|it| it == name).is_some() => Truth::Borne,
            // Its callers, or a function that it calls, may have the modifier.
            Self::Has(name)
                if !is_exposed || modifiers().any(|it| it.name.eq_ignore_ascii_case(name)) =>
            {
                Truth::Open
            }
            Self::Has(name) => {
                let does_its_work = name.starts_with("only")
                    && facts.steps.iter().any(|it| it.check > CallerCheck::None);
                by_header(format!("has no `{name}`"), Certainty::likely_if(!does_its_work))
            }
            Self::Is { attribute, .. } if [visibility, mutability].contains(attribute) => {
                Truth::Borne
            }
            Self::Is { attribute, is_exact } => {
                let is_visibility = attribute.parse::<Visibility>().is_ok();
                match if is_visibility { visibility } else { mutability } {
                    actual if !is_exact && are_alike(actual, attribute) => Truth::Open,
                    "nonpayable" => by_header(format!("is not `{attribute}`"), Certainty::Likely),
                    actual => {
                        by_header(format!("is `{actual}`, not `{attribute}`"), Certainty::Likely)
                    }
                }
            }
        }
    }
}

fn are_alike(one: &str, other: &str) -> bool {
    let pairs = [["public", "external"], ["internal", "private"], ["view", "pure"]];
    pairs.iter().any(|pair| pair.contains(&one) && pair.contains(&other))
}
