//! Judges a name that the finding places in a contract or a file which does not have it.

use std::sync::Arc;

use findings_code::DeclarationKind;
use findings_syntax::{Citation, Origin};
use findings_workspace::{SourceFile, Symbol, Usage};

use super::mentions::Mention;
use super::misspelling::{Slip, closest};
use super::{Judge, NameVerdict, UnknownName};
use crate::stance::{Mismatch, Offered, Stance};

impl Judge<'_> {
    /// Judges the symbol of `Vault::withdraw` or `Vault.sol:withdraw`, which `file` does not have.
    pub(super) fn absent_member(
        &self,
        mention: &Mention,
        citation: &Citation,
        file: &Arc<SourceFile>,
    ) -> NameVerdict {
        let name = self.finding.slice(mention.span);
        let is_context = citation.origin == Origin::Context;
        let lineage: Vec<Symbol> = Symbol::contracts_in(file)
            .flat_map(|contract| {
                self.ws.lineage(&contract, self.subject.commit.as_deref()).contracts
            })
            .collect();
        let usage = |contract: &Symbol| {
            self.ws.words(&contract.file.name, self.subject.commit.as_deref())?.usage(name)
        };
        // Authors also write `Vault.x` for a local, a field or a function that `Vault` only calls.
        match lineage.iter().filter_map(usage).max() {
            _ if is_context => {}
            _ if self.subject.language.is_builtin(name) => return NameVerdict::Known,
            Some(Usage::Remark) => return NameVerdict::OnlyRemarked,
            Some(_) => return NameVerdict::Elsewhere,
            None => {}
        }
        let members: Vec<Symbol> =
            lineage.iter().flat_map(Symbol::members).chain(Symbol::all_in(file)).collect();
        let slip = closest(
            name,
            Usage::Identifier,
            members.iter().map(|member| (member.name(), Usage::Identifier, true)),
        );
        let owner = citation.contract.as_ref().map_or(&file.name, |contract| &contract.value);
        let stance = match slip {
            _ if is_context => Stance::Asserts,
            // "Vault::Paying twice…" is how some titles start.
            None if mention.is_plain_word(self.finding) => Stance::SetsApart,
            None if !self.is_known(name) => {
                self.stance_on(mention.span).max(self.stance_of_blocks(name))
            }
            _ => Stance::on(self.ws, self.finding, Offered::Name(citation.span)),
        };
        let elsewhere = if slip.is_none() { self.ws.declarations_named(name) } else { Vec::new() };
        let declarers = elsewhere
            .iter()
            .filter_map(|symbol| symbol.file.outline().parent_of(symbol.declaration()));
        let declarer = declarers.min_by_key(|contract| contract.kind == DeclarationKind::Interface);
        let mismatch = match slip {
            Some((Slip::Swapped, _)) => Mismatch::Typo,
            Some((Slip::Styled, _)) if !is_context => Mismatch::Unfound,
            Some(_) => Mismatch::Slip,
            None if self.is_known(name) => Mismatch::Other,
            None => Mismatch::Slip,
        };
        let unknown = UnknownName::of(mismatch, stance, slip.map(|(_, real)| real));
        let declared_by = declarer.map(|contract| contract.name.value.clone());
        let unknown =
            unknown.map(|it| UnknownName { owner: Some(owner.clone()), declared_by, ..it });
        unknown.map_or(NameVerdict::Unsure, NameVerdict::Unknown)
    }
}
