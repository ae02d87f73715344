//! Judges a name that the finding places in a contract or a file which does not have it.

use std::sync::Arc;

use findings_code::DeclarationKind;
use findings_syntax::{Citation, Origin};
use findings_text::has_identifier;
use findings_workspace::{SourceFile, Symbol, Usage};

use super::invented::Excuse;
use super::mentions::Mention;
use super::misspelling::{Slip, closest};
use super::{Judge, NameVerdict, UnknownName};
use crate::sentence::Sentence;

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
        // Authors also write `Vault.x` for a local, a field or a function that `Vault` only calls.
        if !is_context
            && (self.subject.language.is_builtin(name)
                || lineage.iter().any(|contract| has_identifier(&contract.file.text, name)))
        {
            return NameVerdict::Known;
        }
        let members: Vec<Symbol> =
            lineage.iter().flat_map(Symbol::members).chain(Symbol::all_in(file)).collect();
        let slip = closest(
            name,
            Usage::Identifier,
            members.iter().map(|member| (member.name(), Usage::Identifier, true)),
        );
        let wording = Sentence::around(self.finding, citation.span);
        let owner = citation.contract.as_ref().map_or(&file.name, |contract| &contract.value);
        let is_interface = !lineage.is_empty()
            && lineage
                .iter()
                .all(|contract| contract.declaration().kind == DeclarationKind::Interface);
        let excuse = if slip.is_none() { self.excuse(name, &wording) } else { Excuse::None };
        let is_excused =
            wording.sets_apart() || (slip.is_none() && (is_interface || excuse == Excuse::Full));
        if !is_context && is_excused {
            return NameVerdict::Unsure;
        }
        let elsewhere = if slip.is_none() { self.ws.declarations_named(name) } else { Vec::new() };
        let declarers = elsewhere
            .iter()
            .filter_map(|symbol| symbol.file.outline().parent_of(symbol.declaration()));
        let declarer = declarers.min_by_key(|contract| contract.kind == DeclarationKind::Interface);
        // Authors often write a base's name before a member of the contract that extends it.
        let extends_owner = |symbol: &Symbol| {
            symbol.parent().is_some_and(|contract| {
                self.ws
                    .lineage(&contract, None)
                    .contracts
                    .iter()
                    .any(|base| base.file.name == file.name)
            })
        };
        if !is_context && elsewhere.iter().any(extends_owner) {
            return NameVerdict::Known;
        }
        let is_loose = slip.is_some_and(|(likeness, _)| likeness == Slip::Styled);
        NameVerdict::Unknown(UnknownName {
            owner: Some(owner.clone()),
            nearest: slip.map(|(_, real)| real.to_owned()),
            declared_by: declarer.map(|contract| contract.name.value.clone()),
            is_sure: is_context || (!is_loose && (excuse == Excuse::None || !self.is_known(name))),
            may_be_imported: false,
        })
    }
}
