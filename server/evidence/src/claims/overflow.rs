//! "It wraps around", of arithmetic that the compiler checks.

use findings_text::phrases::Words;
use findings_text::{WordList, word_list};

use super::about::ClaimReader;
use super::topics::{Claim, Topic};
use super::verdict::Refutation;
use crate::sentence::describes_code;
use crate::{Certainty, ReceiptRow};

static WRAPPING: WordList = word_list!("wrapping");
static OVERFLOW_CHECK: WordList = word_list!("overflow-check");
static KNOWING: WordList = word_list!("knows-of-checks");

impl ClaimReader<'_> {
    /// The claim is refuted only if no function that the finding names, cites or quotes can wrap.
    pub(super) fn silent_overflow(&self, claim: &Claim) -> Option<ReceiptRow> {
        if !claim.is_about(Topic::Arithmetic) {
            return None;
        }
        let finding = self.finding;
        let says = |span, phrases: &[&str]| Words::new(finding.slice(span), 0).has_any(phrases);
        let describing = || self.sentences().iter().filter(|it| describes_code(finding, it.start));
        let tells_of = |phrases: &[&str]| describing().any(|it| says(*it, phrases));
        let wraps = says(claim.span, &["overflow*", "underflow*", "wrap around", "wraps around"])
            && !says(claim.span, &["not", "no", "cannot", "never", "prevent*"])
            && says(claim.span, &WRAPPING);
        let is_unguarded = says(claim.span, &OVERFLOW_CHECK)
            && says(claim.span, &["not", "no", "lack*", "without", "missing"]);
        if !(wraps || is_unguarded) || tells_of(&KNOWING) {
            return None;
        }
        let candidates = self.candidates(claim.span);
        let pragmas = candidates.iter().map(|it| {
            self.functions.facts(&it.meant.function, it.meant.heir.as_ref())?.checked_by.clone()
        });
        let proof = pragmas.collect::<Option<Vec<_>>>()?.into_iter().next()?;
        let truth = "reverts on an overflow or an underflow, and does not wrap".to_owned();
        let refutation = Refutation { truth, proof, through: None, certainty: Certainty::Likely };
        Some(self.refuted(claim.span, candidates[0].meant.function.name(), &refutation))
    }
}
