//! Where a value comes from, followed through locals and casts in the order of the text.

use std::ops::{BitOr, Range};

use findings_code::solidity::{Chain, Step, is_elementary_type};
use findings_text::{WordList, has_name_word, word_list};

use super::NodeId;
use super::effects::{EffectReader, MOST_SEARCHED};

/// Casts nest this deep in `IERC20(address(uint160(id)))`.
const DEEPEST_CAST: usize = 4;
static SIZE_WORDS: WordList = word_list!("size-words");

#[derive(Clone, Copy, Default)]
pub struct Origin<'a> {
    /// A bit for each parameter that the value is, or is a part of.
    pub(super) parameters: u64,
    /// A bit for each parameter that it depends on in any way, as `ownerOf(id)` does on `id`.
    pub(super) inputs: u64,
    /// It is read from storage that can change, here or in a contract that this one holds.
    pub(super) is_stored: bool,
    pub is_caller: bool,
    /// It depends on the caller in any way.
    pub(super) uses_caller: bool,
    /// The state variable, or the field of a stored struct, that it is read from.
    pub variable: Option<&'a str>,
    /// The state variable that it lies in, with the node that declares it.
    pub(super) root: Option<(NodeId, &'a str)>,
}

impl BitOr for Origin<'_> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            parameters: self.parameters | other.parameters,
            inputs: self.inputs | other.inputs,
            is_stored: self.is_stored || other.is_stored,
            is_caller: self.is_caller || other.is_caller,
            uses_caller: self.uses_caller || other.uses_caller,
            variable: self.variable.or(other.variable),
            root: self.root.or(other.root),
        }
    }
}

impl<'s, 'a> EffectReader<'s, 'a> {
    /// The origin of the operands of an expression, taken together.
    pub(super) fn origin_in(&self, range: Range<usize>) -> Origin<'a> {
        let own = self.operands(range.clone()).map(|chain| self.origin(chain));
        let all = self.origin_of_all(&range);
        Origin {
            inputs: all.inputs,
            uses_caller: all.uses_caller,
            ..own.fold(Origin::default(), BitOr::bitor)
        }
    }

    /// That of every name in `range`, however deep.
    pub(super) fn origin_of_all(&self, range: &Range<usize>) -> Origin<'a> {
        let chains = self.expressions.chains_in(range).iter().take(MOST_SEARCHED);
        chains.fold(Origin::default(), |all, chain| all | self.origin(chain))
    }

    pub(super) fn operands(&self, range: Range<usize>) -> impl Iterator<Item = &'s Chain<'a>> {
        self.tokens.level(range).filter_map(|at| self.expressions.chains_in(&(at..at + 1)).first())
    }

    pub(super) fn origin(&self, mut chain: &'s Chain<'a>) -> Origin<'a> {
        for _ in 0..DEEPEST_CAST {
            match self.converted(chain) {
                Some(inner) => chain = inner,
                None => break,
            }
        }
        let calls = chain.has_call();
        let asks_size =
            calls && chain.names().last().is_some_and(|name| has_name_word(name, &SIZE_WORDS));
        let mut origin = Origin { is_stored: asks_size, ..Origin::default() };
        if let Some(local) = self.local(chain.tokens.start) {
            origin = origin | local.origin;
        } else if let Some((owner, variable)) = self.system.find_variable(self.node, chain.root) {
            let is_sized = variable.type_.is_sized && chain.steps == [Step::Member("length")];
            origin.is_stored = !is_sized && (!variable.is_fixed() || calls);
            origin.parameters = self.saved.get(chain.root).copied().unwrap_or(0);
            origin.inputs = origin.parameters;
            origin.variable = Some(&variable.name);
            origin.root = Some((owner, &variable.name));
        } else {
            origin.is_caller = match (chain.root, chain.steps.first()) {
                ("msg", Some(Step::Member("sender"))) | ("tx", Some(Step::Member("origin"))) => {
                    true
                }
                ("caller" | "origin", _) => chain.is_assembly,
                (name, _) => name.starts_with("_msgSender"),
            };
            origin.uses_caller = origin.is_caller;
        }
        if origin.is_stored && !calls {
            origin.variable = chain.names().skip(1).last().or(origin.variable);
        }
        origin
    }

    /// The value that a cast or `abi.decode` gives another type to.
    fn converted(&self, chain: &Chain) -> Option<&'s Chain<'a>> {
        let open = match (chain.root, chain.steps.as_slice()) {
            ("abi", [Step::Member("decode"), Step::Call(open), ..]) => *open,
            (root, [Step::Call(open), ..])
                if root == "payable"
                    || is_elementary_type(root)
                    || root.starts_with(|c: char| c.is_ascii_uppercase())
                        && self.tokens.before(chain.tokens.start) != "new"
                        && self.tokens.split(self.tokens.inside(*open), ",").len() == 1 =>
            {
                *open
            }
            _ => return None,
        };
        self.operands(self.tokens.inside(open)).next()
    }
}
