//! Where a value comes from, followed through locals and casts in the order of the text.

use std::ops::{BitOr, Range};

use findings_code::solidity::is_elementary_type;
use findings_text::{WordList, word_list};

use super::effects::EffectReader;
use crate::facts::{Chain, Step};
use crate::words::has_word;

/// Casts nest this deep in `IERC20(address(uint160(id)))`.
const DEEPEST_CAST: usize = 4;
static SIZE_WORDS: WordList = word_list!("size-words");

#[derive(Clone, Copy, Default)]
pub struct Origin<'a> {
    /// A bit for each parameter that the value is, or is a part of.
    pub parameters: u64,
    /// It is read from storage that can change, here or in a contract that this one holds.
    pub is_stored: bool,
    pub is_caller: bool,
    /// The state variable, or the field of a stored struct, that it is read from.
    pub variable: Option<&'a str>,
}

impl BitOr for Origin<'_> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            parameters: self.parameters | other.parameters,
            is_stored: self.is_stored || other.is_stored,
            is_caller: self.is_caller || other.is_caller,
            variable: self.variable.or(other.variable),
        }
    }
}

impl<'a> EffectReader<'_, 'a> {
    /// The origin of the operands of an expression, taken together.
    pub(super) fn origin_in(&self, range: Range<usize>) -> Origin<'a> {
        self.operands(range).fold(Origin::default(), |all, chain| all | self.origin(chain))
    }

    pub(super) fn operands(&self, range: Range<usize>) -> impl Iterator<Item = &'a Chain<'a>> {
        self.code.level(range).filter_map(|at| self.body.chains_in(&(at..at + 1)).first())
    }

    pub(super) fn origin(&self, mut chain: &'a Chain<'a>) -> Origin<'a> {
        for _ in 0..DEEPEST_CAST {
            match self.converted(chain) {
                Some(inner) => chain = inner,
                None => break,
            }
        }
        let calls = chain.steps.iter().any(|step| matches!(step, Step::Call(_)));
        let asks_size =
            calls && chain.names().last().is_some_and(|name| has_word(name, &SIZE_WORDS));
        let mut origin = Origin { is_stored: asks_size, ..Origin::default() };
        if let Some(local) = self.locals.get(chain.root) {
            origin = origin | local.origin;
        } else if let Some((_, variable)) = self.system.find_variable(self.node, chain.root) {
            let is_sized = variable.type_.is_sized && chain.steps == [Step::Member("length")];
            origin.is_stored = !is_sized && (!variable.is_fixed || calls);
            origin.parameters = self.saved.get(chain.root).copied().unwrap_or(0);
            origin.variable = Some(variable.name);
        } else {
            origin.is_caller = chain.root.starts_with("_msgSender")
                || matches!(
                    (chain.root, chain.steps.first()),
                    ("msg", Some(Step::Member("sender"))) | ("tx", Some(Step::Member("origin")))
                );
        }
        if origin.is_stored && !calls {
            origin.variable = chain.names().skip(1).last().or(origin.variable);
        }
        origin
    }

    /// The value that a cast or `abi.decode` gives another type to.
    fn converted(&self, chain: &Chain) -> Option<&'a Chain<'a>> {
        let open = match (chain.root, chain.steps.as_slice()) {
            ("abi", [Step::Member("decode"), Step::Call(open), ..]) => *open,
            (root, [Step::Call(open), ..])
                if root == "payable"
                    || is_elementary_type(root)
                    || root.starts_with(|c: char| c.is_ascii_uppercase())
                        && self.code.before(chain.tokens.start) != "new"
                        && self.code.split(self.code.inside(*open), ",").len() == 1 =>
            {
                *open
            }
            _ => return None,
        };
        self.operands(self.code.inside(open)).next()
    }
}
