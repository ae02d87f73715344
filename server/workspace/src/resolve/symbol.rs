//! From a citation that names a symbol to its declaration.

use std::sync::Arc;

use findings_code::is_source;
use findings_syntax::{Citation, Origin};

use crate::{Absent, Located, Member, Resolution, Symbol, Workspace, history};

impl Workspace<'_> {
    /// `path:symbol`. A member that the file's contract inherits counts.
    pub(super) fn find_in(&self, located: Located, symbol: &str, origin: Origin) -> Resolution {
        if let Some(own) = Symbol::all_in(&located.file)
            .filter(|own| own.name() == symbol)
            .min_by_key(|own| own.is_second_hand())
        {
            return Resolution::Found(Located { lines: Some(own.declaration().lines), ..located });
        }
        let mut is_missing = is_source(&located.file.name) && !located.file.outline().has_errors;
        for contract in Symbol::contracts_in(&located.file) {
            match self.member_at(&contract, symbol, located.pin.commit()) {
                Member::Found(member) => return self.found_symbol(&member, located.pin.commit()),
                Member::Missing => {}
                Member::Unknown => is_missing = false,
            }
        }
        if is_missing
            && self
                .words(&located.file.name, located.pin.commit())
                .is_some_and(|words| words.usage(symbol).is_none())
        {
            Resolution::Missing {
                what: Absent::Symbol(located.file),
                certain: located.certain && origin == Origin::Context,
            }
        } else {
            Resolution::Found(located)
        }
    }

    /// `Contract::symbol`, at `pin` if it is there and else in the working copy.
    pub(super) fn resolve_name(&self, citation: &Citation, pin: Option<&str>) -> Resolution {
        let (Some(contract), Some(symbol)) = (&citation.contract, &citation.symbol) else {
            return Resolution::Unknown;
        };
        let contracts = self.contracts_at(&contract.value, pin);
        if contracts.is_empty() {
            return match self.members_named(&contract.value, &symbol.value, pin).as_slice() {
                [] => Resolution::Unknown,
                [first, rest @ ..] if rest.iter().all(|it| it.file.name == first.file.name) => {
                    self.found_symbol(first, pin)
                }
                several => {
                    Resolution::Ambiguous(several.iter().map(|it| it.file.name.clone()).collect())
                }
            };
        }
        let answers: Vec<Member> =
            contracts.iter().map(|contract| self.member_at(contract, &symbol.value, pin)).collect();
        let found = answers.iter().filter_map(|answer| match answer {
            Member::Found(symbol) => Some(symbol),
            _ => None,
        });
        let mut found: Vec<&Symbol> = found.collect();
        found.dedup_by_key(|symbol| symbol.file.name.clone());
        let since =
            || pin.and_then(|_| self.resolve_name(citation, None).located()).map(Resolution::Found);
        match (found.as_slice(), contracts.first()) {
            ([only], _) => self.found_symbol(only, pin),
            ([_, ..], _) => {
                Resolution::Ambiguous(found.iter().map(|symbol| symbol.file.name.clone()).collect())
            }
            ([], Some(contract))
                if answers.iter().all(|answer| matches!(answer, Member::Missing)) =>
            {
                since().unwrap_or(Resolution::Missing {
                    what: Absent::Symbol(contract.file.clone()),
                    certain: false,
                })
            }
            ([], _) => Resolution::Unknown,
        }
    }

    fn found_symbol(&self, symbol: &Symbol, revision: Option<&str>) -> Resolution {
        let name = &symbol.file.name;
        let is_from = |revision: &&str| {
            history::version_of(self, name, Some(revision))
                .is_some_and(|file| Arc::ptr_eq(&file, &symbol.file))
        };
        let commit = revision
            .filter(is_from)
            .and_then(|revision| history::commit_of(self, name, revision).ok());
        let lines = Some(symbol.declaration().lines);
        Resolution::Found(Located::new(symbol.file.clone(), lines, commit.as_deref()))
    }
}
