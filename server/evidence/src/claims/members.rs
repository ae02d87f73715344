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
static STANDARD_FUNCTIONS: WordList = word_list!("standard-functions");
static LIMITS: WordList = word_list!("claim-limits");

/// A contract or a function, by its name or as "this contract" and "such a function".
struct Referent {
    written: Span,
    name: String,
    is_contract: bool,
}

impl ClaimReader<'_> {
    pub(super) fn absent_members(&self, claim: &Claim) -> Option<ReceiptRow> {
        let all =
            if claim.is_about(Topic::Member) { self.referents(claim.span) } else { Vec::new() };
        all.windows(2).find_map(|pair| {
            let (contract, function) = self.denied(&pair[0], &pair[1])?;
            let contracts = self.contracts_named(&contract.name);
            let sources: Option<Vec<_>> =
                contracts.iter().map(|it| self.source_of(it, &function.name)).collect();
            let (base, proof) =
                sources?.into_iter().next().filter(|_| !self.speaks_of_overriding())?;
            let truth = format!("inherits `{}` from `{base}`", function.name);
            let refutation =
                Refutation { truth, proof, through: None, certainty: Certainty::Likely };
            Some(self.refuted(
                pair[0].written.join(pair[1].written),
                contracts[0].name(),
                &refutation,
            ))
        })
    }

    fn referents(&self, sentence: Span) -> Vec<Referent> {
        let referent = |name: Name| {
            let is_contract = name.usage == Usage::Contract
                || self.finding.text[name.span.end..].starts_with(".sol");
            let is_function = name.is_marked && name.usage == Usage::Callable;
            let written = self.finding.slice(name.span).to_owned();
            (is_contract || is_function).then_some(Referent {
                written: name.written,
                name: written,
                is_contract,
            })
        };
        let named = |span| self.named_in(span).into_iter().filter_map(referent);
        let mut all = Vec::from_iter(named(sentence));
        let words = Words::new(self.finding.slice(sentence), sentence.start);
        let words = Vec::from_iter(words.iter().filter(|(word, _)| *word != "a"));
        for pair in words.windows(2) {
            let is_contract = match [pair[0].0, pair[1].0] {
                ["this", "contract"] => true,
                ["such", "function"] => false,
                _ => continue,
            };
            // It means the last one that was named, if the sentence which names that has no other.
            let earlier =
                self.sentences().iter().rev().skip_while(|it| it.start >= sentence.start).take(2);
            let mut earlier = earlier
                .map(|it| Vec::from_iter(named(*it).filter(|it| it.is_contract == is_contract)));
            let last = earlier
                .find(|it| !it.is_empty())
                .filter(|it| it.iter().all(|other| other.name == it[0].name));
            all.extend(
                last.into_iter()
                    .flatten()
                    .take(1)
                    .map(|it| Referent { written: pair[0].1.join(pair[1].1), ..it }),
            );
        }
        all.sort_by_key(|it| it.written);
        all
    }

    /// The contract and the function, if the words around these two deny the one the other.
    fn denied<'r>(
        &self,
        first: &'r Referent,
        second: &'r Referent,
    ) -> Option<(&'r Referent, &'r Referent)> {
        let between = Span::new(first.written.end, second.written.start.max(first.written.end));
        let between = Sentence::of(self.finding.slice(between)).words_before(&FILLERS);
        let before = Sentence::around(self.finding, first.written).words_before(&FILLERS);
        let after = Sentence::around(self.finding, second.written);
        let next = after.words_after(&FILLERS);
        let is_limited = !after.ends_clause()
            && next.split(' ').next().is_some_and(|it| LIMITS.contains(&it) || it == "check");
        if is_limited || Words::new(&before, 0).has_any(&HEDGES) {
            return None;
        }
        let is_none_in = before.ends_with("no ") && matches!(between.trim(), "in" | "on");
        match (first.is_contract, second.is_contract) {
            (true, false) if HAS_NO.contains(&between.trim()) => Some((first, second)),
            (false, true) if is_none_in || IS_NOT_IN.contains(&between.trim()) => {
                Some((second, first))
            }
            _ => None,
        }
    }

    /// The base that gives `contract` the function of that name, and the line that shows it.
    fn source_of(&self, contract: &Symbol, name: &str) -> Option<(String, CodeLine)> {
        if let Some(found) = self.inherited(contract, name) {
            return Some((found.parent()?.name().to_owned(), CodeLine::header_of(&found)));
        }
        let gives_it = |base: &&String| {
            let standard = base.trim_start_matches('I').trim_end_matches("Upgradeable");
            let mut all = STANDARD_FUNCTIONS.iter().filter_map(|it| it.split_once(": "));
            all.any(|(own, functions)| own == standard && functions.split(' ').any(|it| it == name))
                && self.ws.contracts_named(base).is_empty()
        };
        let base = contract.declaration().bases.iter().find(gives_it)?;
        contract
            .members()
            .all(|it| it.name() != name)
            .then(|| (base.clone(), CodeLine::header_of(contract)))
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
