//! Which functions, variables and contracts of the audited Solidity a sentence names, in backticks or not.

use findings_code::DeclarationKind;
use findings_code::solidity::{SOLIDITY, is_solidity};
use findings_text::{Span, split_words};
use findings_workspace::{Member, Symbol, Usage};

use super::ClaimReader;
use crate::sentence::is_written_as_code;

/// A name that more functions bear says nothing of which is meant.
const MOST_MEANT: usize = 6;

/// A word that the code has too.
#[derive(Clone, Copy)]
pub(super) struct Name {
    pub span: Span,
    /// With its contract, its brackets and its backticks.
    pub written: Span,
    /// `Vault` in `Vault.withdraw`, `Vault::withdraw` and `Vault.sol#withdraw`.
    pub owner: Option<Span>,
    /// It is written as code is, or is called a function. Otherwise it may be plain English.
    pub is_marked: bool,
    pub usage: Usage,
}

#[derive(Clone)]
pub struct NamedFunction {
    pub function: Symbol,
    /// The contract that it is named with, which may only inherit it.
    pub heir: Option<Symbol>,
}

impl ClaimReader<'_> {
    pub(super) fn named_in(&self, within: Span) -> Vec<Name> {
        let (finding, text) = (self.finding, &self.finding.text);
        let is_address =
            |span: Span| finding.link_at(span.start).is_some_and(|it| it.url.span.covers(span));
        let name = |word: &str| {
            let (span, usage) = (text.span_of(word), self.usage(word)?);
            let (before, after) = (&text[within.start..span.start], &text[span.end..within.end]);
            let code = finding.code_span_at(span.start);
            let owner = owner_before(before).map(|owner| text.span_of(owner));
            let is_marked = is_written_as_code(finding, span);
            let brackets = if after.starts_with("()") { 2 } else { 0 };
            let plain = Span::new(owner.unwrap_or(span).start, span.end + brackets);
            let written = code.map_or(plain, |code| Span::new(code.start - 1, code.end + 1));
            (!is_address(span)).then_some(Name { span, written, owner, is_marked, usage })
        };
        split_words(finding.slice(within)).filter_map(name).collect()
    }

    /// Every function with a body that `name` may mean, in the version that the finding describes.
    pub(super) fn meant_by(&self, name: &Name) -> Vec<NamedFunction> {
        let word = self.finding.slice(name.span);
        if name.usage != Usage::Callable {
            return Vec::new();
        }
        let of_contracts = |contracts: &[Symbol]| {
            Vec::from_iter(contracts.iter().flat_map(|contract| self.functions_of(contract, word)))
        };
        let owner = name.owner.map(|owner| self.contracts_named(self.finding.slice(owner)));
        let mut found = owner.as_deref().map(of_contracts).unwrap_or_default();
        // `token.transfer` is no function of the contracts at hand, whatever they declare.
        let is_another_contracts = owner.is_some() && found.is_empty();
        if found.is_empty() && !is_another_contracts {
            found = of_contracts(&self.contracts_near(name.span));
        }
        if found.is_empty() && !is_another_contracts {
            found = of_contracts(self.contracts());
        }
        if found.is_empty() && name.is_marked {
            let anywhere = self.declared(word).into_iter().filter(is_function);
            found.extend(anywhere.map(|function| NamedFunction { function, heir: None }));
        }
        let mut distinct = Vec::<NamedFunction>::new();
        for one in found {
            if distinct.iter().all(|it| !it.function.is_same(&one.function)) {
                distinct.push(one);
            }
        }
        if distinct.len() > MOST_MEANT { Vec::new() } else { distinct }
    }

    /// The state variables that `name` may mean.
    pub(super) fn variables_meant_by(&self, name: &Name) -> Vec<Symbol> {
        let word = self.finding.slice(name.span);
        let of_contract = |contract: &Symbol| {
            let spellings = [word.to_owned(), format!("_{word}")].into_iter();
            spellings.filter_map(|it| self.member(contract, &it)).find(is_variable)
        };
        let mut found = Vec::from_iter(self.contracts().iter().filter_map(of_contract));
        if found.is_empty() {
            found.extend(self.declared(word).into_iter().filter(is_variable));
        }
        if found.len() > MOST_MEANT { Vec::new() } else { found }
    }

    /// The contracts of that name, or those of the file that is called so.
    pub(super) fn contracts_named(&self, name: &str) -> Vec<Symbol> {
        let mut found = self.ws.contracts_named(name);
        if found.is_empty() {
            let files = self
                .ws
                .listing()
                .ending_with(&format!("{name}.sol"))
                .map(str::to_owned)
                .collect::<Vec<_>>();
            let files = files.iter().filter_map(|name| self.ws.file(name).ok());
            found.extend(files.flat_map(|file| Symbol::contracts_in(&file)));
        }
        found.iter().filter_map(|it| it.at(self.ws, self.functions.commit)).collect()
    }

    /// The contracts that the sentence around `span` names.
    pub(super) fn contracts_near(&self, span: Span) -> Vec<Symbol> {
        let sentence = self.sentences().iter().find(|it| it.covers(span));
        sentence.map(|it| self.contracts_in(*it)).unwrap_or_default()
    }

    pub(super) fn contracts_in(&self, within: Span) -> Vec<Symbol> {
        let names = self.named_in(within).into_iter().filter(|it| it.usage == Usage::Contract);
        names.flat_map(|it| self.contracts_named(self.finding.slice(it.span))).collect()
    }

    /// The contracts that the last sentence before `offset` which names any names.
    pub(super) fn last_contract(&self, offset: usize) -> Vec<Symbol> {
        let earlier = self.sentences().iter().rev().skip_while(|it| it.start >= offset);
        earlier.map(|it| self.contracts_in(*it)).find(|it| !it.is_empty()).unwrap_or_default()
    }

    /// The functions that have the modifier which `name` means.
    pub(super) fn functions_behind(&self, name: &Name) -> Vec<NamedFunction> {
        let is_modifier = |it: &Symbol| it.declaration().kind == DeclarationKind::Modifier;
        let declared = if name.is_marked && name.usage == Usage::Callable {
            self.declared(self.finding.slice(name.span))
        } else {
            Vec::new()
        };
        let users = declared.into_iter().filter(is_modifier).map(|it| self.functions.callers(&it));
        let all = Vec::from_iter(
            users.flat_map(|sites| Vec::from_iter(sites.iter().map(|it| it.function.clone()))),
        );
        let few = all.iter().filter(|_| all.len() <= MOST_MEANT / 2);
        few.map(|function| NamedFunction { function: function.clone(), heir: None }).collect()
    }

    fn member(&self, contract: &Symbol, name: &str) -> Option<Symbol> {
        match self.ws.member_at(contract, name, self.functions.commit) {
            Member::Found(member) => Some(member),
            Member::Missing | Member::Unknown => None,
        }
    }

    /// The overloads of that name which `contract` declares, or else inherits.
    fn functions_of(&self, contract: &Symbol, name: &str) -> Vec<NamedFunction> {
        let named = |owner: &Symbol| {
            Vec::from_iter(owner.members().filter(|it| it.name() == name && is_function(it)))
        };
        let mut found = named(contract);
        if found.is_empty() {
            let bases = self.ws.lineage(contract, self.functions.commit).contracts;
            found = bases.iter().map(named).find(|it| !it.is_empty()).unwrap_or_default();
        }
        found
            .into_iter()
            .map(|function| NamedFunction { function, heir: Some(contract.clone()) })
            .collect()
    }

    /// What the project's own Solidity declares under that name.
    pub(super) fn declared(&self, name: &str) -> Vec<Symbol> {
        let all = self.ws.declarations_named(name).into_iter();
        let own = all.filter(|it| {
            is_solidity(&it.file.name) && self.ws.role_of(&it.file.name).is_production()
        });
        own.filter_map(|it| it.at(self.ws, self.functions.commit)).collect()
    }

    fn usage(&self, word: &str) -> Option<Usage> {
        let vocabulary = self.vocabulary.get_or_init(|| self.ws.vocabulary(SOLIDITY, None));
        let known =
            vocabulary.words.get(word).filter(|it| it.is_audited && it.usage > Usage::Remark);
        let is_special = matches!(word, "constructor" | "receive" | "fallback");
        if is_special { Some(Usage::Callable) } else { known.map(|it| it.usage) }
    }
}

pub(super) fn is_function(symbol: &Symbol) -> bool {
    symbol.declaration().kind == DeclarationKind::Function && symbol.is_implemented()
}

fn is_variable(symbol: &Symbol) -> bool {
    symbol.declaration().kind == DeclarationKind::Variable
}

/// The contract or the variable that `before` ends with, if a member follows.
fn owner_before(before: &str) -> Option<&str> {
    let joined = before.trim_end_matches('`');
    let owner = ["::", ".", "#", ":"].iter().find_map(|joint| joined.strip_suffix(joint))?;
    let owner = owner.trim_end_matches('`');
    let owner = owner.strip_suffix(".sol").unwrap_or(owner);
    let start = owner
        .rfind(|it| !findings_text::starts_word(it))
        .map_or(0, |at| owner.ceil_char_boundary(at + 1));
    Some(&owner[start..]).filter(|it| !it.is_empty() || owner.ends_with(')'))
}
