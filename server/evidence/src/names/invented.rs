//! Judges a name that is like none in the code. Only a function, or the contract written before one,
//! is expected to exist, because authors rightly make up variables.

use findings_code::Language;
use findings_syntax::{Fence, Role};
use findings_text::{name_parts, split_words};
use findings_workspace::{Symbol, Usage};

use super::{Judge, Mention, UnknownName};
use crate::sentence::{Sentence, is_protocol};
use crate::stance::{Mismatch, Offered, Stance};

impl Judge<'_> {
    pub(super) fn invented(&self, mention: &Mention) -> Option<UnknownName> {
        let name = self.finding.slice(mention.span);
        let is_expected = match mention.owns {
            Some(_) => !is_protocol(name) && !name.contains("ERC"),
            None => is_plausible_function(name, mention, self.subject.language),
        };
        if !is_expected {
            return self.misnamed_contract(mention).or_else(|| self.longer_than_quoted(mention));
        }
        let stance = self.stance_on(mention.span).max(self.stance_of_blocks(name));
        let vocabulary = &self.vocabularies()[0];
        let functions =
            vocabulary.words.iter().filter(|(_, it)| it.usage == Usage::Callable && it.is_audited);
        let longer = functions.map(|(real, _)| &**real).filter(|real| is_misremembered(name, real));
        let nearest = longer
            .min_by_key(|real| (real.starts_with('_') != name.starts_with('_'), real.len(), *real));
        // A package has no function that is named so like one of the audit's own.
        if nearest.is_some_and(|real| !self.ws.declarations_named(real).is_empty()) {
            return UnknownName::of(Mismatch::Slip, stance, nearest);
        }
        let may_be_imported = self.subject.lacks_imports(self.ws);
        let mismatch = Mismatch::other_if(!may_be_imported && !vocabulary.has_generated);
        Some(UnknownName { may_be_imported, ..UnknownName::of(mismatch, stance, nearest)? })
    }

    /// "`vote()` in the `Voting` contract", where `Voter` has that function.
    fn misnamed_contract(&self, mention: &Mention) -> Option<UnknownName> {
        const SHARED_START: usize = 3;
        let (name, sentence) =
            (self.finding.slice(mention.span), Sentence::around(self.finding, mention.span));
        let lead = sentence
            .before
            .strip_suffix(" in the `")
            .filter(|_| sentence.after.starts_with("` contract"))?;
        let function = split_words(lead).rfind(|it| *it != "function")?;
        let declared = self.ws.declarations_named(function);
        let mut owners =
            declared.iter().filter(|it| it.is_implemented()).filter_map(Symbol::parent);
        let owner = owners.find(|it| it.name().get(..SHARED_START) == name.get(..SHARED_START))?;
        UnknownName::of(Mismatch::Other, self.stance_on(mention.span), Some(owner.name()))
    }

    /// `tabLength`, where the code that the finding quotes has `tabLen`.
    fn longer_than_quoted(&self, mention: &Mention) -> Option<UnknownName> {
        let (name, own) = (self.finding.slice(mention.span), self.own_words());
        let is_short_for_it = |real: &&&str| {
            let count = name_parts(real).count();
            count > 1
                && count == name_parts(name).count()
                && name_parts(name)
                    .zip(name_parts(real))
                    .all(|(ours, theirs)| ours.starts_with(theirs) && theirs.len() > 2)
                && self.usage(real) > Some(Usage::Remark)
        };
        let is_alone = !mention.is_in_phrase && !own.in_code.contains(name);
        let real = own.in_code.iter().filter(|_| is_alone).filter(is_short_for_it).min()?;
        UnknownName::of(Mismatch::Unfound, self.stance_on(mention.span), Some(real))
    }

    /// What it means that the finding's own code blocks have `name`. An attacker's contract declares
    /// its own functions, but a proof that only calls `name`, or a fix that restates it, shares the
    /// finding's mistake.
    pub(super) fn stance_of_blocks(&self, name: &str) -> Stance {
        let finding = self.finding;
        let of_block = |fence: &Fence| {
            let code = finding.slice(fence.code);
            let words: Vec<&str> =
                if code.contains(name) { split_words(code).collect() } else { Vec::new() };
            let declares = words.windows(2).any(|pair| {
                pair[1] == name && self.subject.language.declared_by(pair[0]).is_some()
            });
            match finding.role_at(fence.span.start) {
                _ if !words.contains(&name) => Stance::Asserts,
                Some(Role::Poc) if !declares => Stance::Asserts,
                Some(Role::Recommendation) => Stance::Unclear,
                _ if declares
                    && Stance::on(self.ws, finding, Offered::Statement(fence.span))
                        == Stance::Asserts =>
                {
                    Stance::Unclear
                }
                _ => Stance::SetsApart,
            }
        };
        finding.fences.iter().map(of_block).max().unwrap_or(Stance::Asserts)
    }
}

/// Whether `name` is `real` without one of its later words, as `renewLock` is `renewLockPosition`; or with
/// its last word cut short or spelt out.
fn is_misremembered(name: &str, real: &str) -> bool {
    if name_parts(name).next() != name_parts(real).next() {
        return false;
    }
    let (ours, theirs) = (Vec::from_iter(name_parts(name)), Vec::from_iter(name_parts(real)));
    let shared = ours.iter().zip(&theirs).take_while(|(a, b)| a == b).count();
    match (&ours[shared..], &theirs[shared..]) {
        ([ours], [theirs]) => {
            shared > 1
                && ours.len().min(theirs.len()) > 2
                && (ours.starts_with(theirs) || theirs.starts_with(ours))
        }
        (ours, [_, theirs @ ..]) => shared > 0 && ours == theirs,
        _ => false,
    }
}

/// One short word is as likely a step of an attack or a formula: `attack()`, `floor(x)`.
fn is_plausible_function(name: &str, mention: &Mention, language: &dyn Language) -> bool {
    let is_called = mention.is_call || mention.of.is_some();
    let is_specific =
        name.starts_with('_') || name.chars().skip(1).any(|c| c.is_ascii_uppercase() || c == '_');
    let is_type = name.starts_with(char::is_uppercase) && !language.capitalises_functions();
    let is_own = is_type || name.starts_with("test") || name.starts_with("Test");
    is_called && is_specific && !is_own && !mention.is_member && !mention.is_in_phrase
}
