//! "`Vault` has no `sweep()`", of a function that `Vault` inherits.

use findings_code::DeclarationKind;
use findings_text::phrases::Words;
use findings_text::{Span, WordList, word_list};
use findings_workspace::functions::{Access, CodeLine};
use findings_workspace::{Symbol, Usage};

use super::about::ClaimReader;
use super::named::Name;
use super::topics::{Claim, Topic};
use super::verdict::Refutation;
use crate::sentence::{Sentence, prose_words};
use crate::{Certainty, ReceiptRow};

static FILLERS: WordList = word_list!("member-fillers");
static HAS_NO: WordList = word_list!("has-no");
static IS_NOT_IN: WordList = word_list!("is-not-in");
static HEDGES: WordList = word_list!("claim-hedges");
static LIMITS: WordList = word_list!("claim-limits");

impl ClaimReader<'_> {
    pub(super) fn absent_members(&self, claim: &Claim) -> Option<ReceiptRow> {
        let names =
            if claim.is_about(Topic::Member) { self.named_in(claim.span) } else { Vec::new() };
        let names =
            Vec::from_iter(names.iter().filter(|it| it.is_marked || it.usage == Usage::Contract));
        names.windows(2).find_map(|pair| {
            let (contract, function) = self.denied(pair[0], pair[1])?;
            let (owner, name) =
                (self.finding.slice(contract.span), self.finding.slice(function.span));
            let contracts = self.contracts_named(owner);
            let inherited: Option<Vec<Symbol>> =
                contracts.iter().map(|it| self.inherited(it, name)).collect();
            let found = inherited?.into_iter().next().filter(|_| !self.speaks_of_overriding())?;
            let refutation = Refutation {
                truth: format!("inherits `{name}` from `{}`", found.parent()?.name()),
                proof: CodeLine::header_of(&found),
                through: None,
                certainty: Certainty::Likely,
            };
            Some(self.refuted(pair[0].written.join(pair[1].written), owner, &refutation))
        })
    }

    /// The contract and the function, if the words around these two names deny the one the other.
    fn denied<'n>(&self, first: &'n Name, second: &'n Name) -> Option<(&'n Name, &'n Name)> {
        let between = Span::new(first.written.end, second.written.start.max(first.written.end));
        let between = Sentence::of(self.finding.slice(between)).words_before(&FILLERS);
        let before = Sentence::around(self.finding, first.written).words_before(&FILLERS);
        let after = Sentence::around(self.finding, second.written);
        let is_limited = !after.ends_clause()
            && after
                .words_after(&FILLERS)
                .split(' ')
                .next()
                .is_some_and(|it| LIMITS.contains(&it) || it == "check");
        if is_limited || Words::new(&before, 0).has_any(&HEDGES) {
            return None;
        }
        let is_none_in = before.ends_with("no ") && matches!(between.trim(), "in" | "on");
        match (first.usage, second.usage) {
            (Usage::Contract, Usage::Callable) if HAS_NO.contains(&between.trim()) => {
                Some((first, second))
            }
            (Usage::Callable, Usage::Contract)
                if is_none_in || IS_NOT_IN.contains(&between.trim()) =>
            {
                Some((second, first))
            }
            _ => None,
        }
    }

    /// The function of that name that others can call on `contract`, if a base gives it.
    pub(super) fn inherited(&self, contract: &Symbol, name: &str) -> Option<Symbol> {
        let is_interface = contract.declaration().kind == DeclarationKind::Interface;
        if contract.members().any(|it| it.name() == name) {
            return None;
        }
        let bases = self.ws.lineage(contract, self.functions.commit).contracts;
        let mut members = bases.iter().flat_map(Symbol::members).filter(|it| it.name() == name);
        let found = members.find(|it| is_interface || it.is_implemented())?;
        (self.functions.facts(&found, None)?.access != Access::Internal).then_some(found)
    }

    /// Its author then knows of the base, and means that the contract has none of its own.
    fn speaks_of_overriding(&self) -> bool {
        prose_words(self.finding).any(|it| it.starts_with("overrid") || it.starts_with("inherit"))
    }
}
