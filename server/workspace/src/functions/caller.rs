//! Whether a condition shuts other callers out. It is the only place that says so.

use std::ops::Range;

use findings_code::solidity::{Chain, Step};
use findings_text::{WordList, has_name_word, name_words, word_list};

use super::effects::{EffectReader, External};
use super::run::Runner;
use super::{NodeId, Origin, Visit};

/// Conditions, and the functions that answer them, are followed only this deep.
const DEEPEST: usize = 8;
static PERMISSION_WORDS: WordList = word_list!("permission-words");
static GUARD_WORDS: WordList = word_list!("guard-words");
static NOT_GUARD_WORDS: WordList = word_list!("not-guard-words");
static CHECKED_WORDS: WordList = word_list!("checked-words");
static LIBRARY_GUARDS: WordList = word_list!("library-guards");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CallerCheck {
    None,
    /// It asks who calls, but anyone may pass: as the owner of what they name, or by another way.
    Partial,
    /// Only accounts that the contract has singled out pass.
    Full,
}

pub(super) enum Condition<'a> {
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
    Same(Origin<'a>, Origin<'a>),
    /// An entry of a state variable is set, as in `isKeeper[who]`. With its keys.
    Listed(Option<(NodeId, &'a str)>, Vec<Origin<'a>>),
    /// A function says yes.
    Asked {
        name: &'a str,
        call: Option<usize>,
        arguments: Vec<Origin<'a>>,
    },
    Other,
}

impl Condition<'_> {
    pub fn being(self, truth: bool) -> Self {
        if truth { self } else { Self::Not(Box::new(self)) }
    }
}

impl<'s, 'a> EffectReader<'s, 'a> {
    pub(super) fn condition(&self, range: Range<usize>) -> Condition<'a> {
        self.nested_condition(range, 0)
    }

    fn nested_condition(&self, range: Range<usize>, depth: usize) -> Condition<'a> {
        let (tokens, read) = (self.tokens, |range| self.nested_condition(range, depth + 1));
        let find = |signs: &[&str]| {
            tokens.level(range.clone()).find(|&at| signs.contains(&tokens.word(at)))
        };
        let parts = |sign| tokens.split(range.clone(), sign).into_iter().map(read).collect();
        if depth > DEEPEST || range.is_empty() || find(&["?"]).is_some() {
            Condition::Other
        } else if find(&["||"]).is_some() {
            Condition::Any(parts("||"))
        } else if find(&["&&"]).is_some() {
            Condition::All(parts("&&"))
        } else if let Some(sign) = find(&["==", "!=", ">"]) {
            self.comparison(range.start..sign, sign + 1..range.end, depth)
        } else if tokens.word(range.start) == "!" {
            read(range.start + 1..range.end).being(false)
        } else if let Some(chain) = self.only_chain(&range) {
            self.truth_of(chain, depth)
        } else if tokens.word(range.start) == "(" && tokens.next(range.start) == range.end {
            read(tokens.inside(range.start))
        } else {
            Condition::Other
        }
    }

    fn comparison(&self, left: Range<usize>, right: Range<usize>, depth: usize) -> Condition<'a> {
        let (sign, read) =
            (self.tokens.word(left.end), || self.nested_condition(left.clone(), depth + 1));
        let is_permission =
            || self.only_chain(&left).is_some_and(|it| it.names().any(is_permission_word));
        let literal = if right.len() == 1 { self.tokens.word(right.start) } else { "" };
        match (sign, literal) {
            ("==", "true") | ("!=", "false") => read(),
            ("==", "false") | ("!=", "true") => read().being(false),
            ("==", "1") | ("!=" | ">", "0") if is_permission() => read(),
            ("==", "0") | ("!=", "1") if is_permission() => read().being(false),
            (">", _) => Condition::Other,
            _ => self.sameness(left.clone(), right).being(sign == "=="),
        }
    }

    fn sameness(&self, left: Range<usize>, right: Range<usize>) -> Condition<'a> {
        let is_of_account = |side: &Range<usize>| {
            matches!(self.tokens.before(side.end), "balance" | "length" | "codehash")
        };
        if is_of_account(&left) || is_of_account(&right) {
            return Condition::Other;
        }
        Condition::Same(self.origin_in(left), self.origin_in(right))
    }

    fn truth_of(&self, chain: &'s Chain<'a>, depth: usize) -> Condition<'a> {
        let (tokens, read) = (self.tokens, |range| self.nested_condition(range, depth + 1));
        match chain.steps.as_slice() {
            [Step::Call(open)] if chain.is_assembly => {
                match (chain.root, &tokens.split(tokens.inside(*open), ",")[..]) {
                    ("iszero", [inner]) => read(inner.clone()).being(false),
                    ("eq", [left, right]) => self.sameness(left.clone(), right.clone()),
                    ("or", parts) => Condition::Any(parts.iter().cloned().map(read).collect()),
                    _ => Condition::Other,
                }
            }
            [] => {
                let value = self.local(chain.tokens.start).and_then(|local| local.value.clone());
                value.map_or(Condition::Other, read)
            }
            [.., Step::Call(open)] => {
                let is_its = |at: usize| at == chain.tokens.start || at + 1 == *open;
                Condition::Asked {
                    name: chain.names().last().unwrap_or_default(),
                    call: self.effects.calls.iter().position(|call| is_its(call.at)).filter(
                        |&it| {
                            Some(&*self.system.function(self.effects.calls[it].callee).name)
                                == chain.names().last()
                        },
                    ),
                    arguments: self.arguments(*open).iter().map(|it| it.origin).collect(),
                }
            }
            steps => {
                let keys = steps.iter().filter_map(|step| match step {
                    Step::Index(open) => Some(self.origin_in(tokens.inside(*open))),
                    _ => None,
                });
                Condition::Listed(self.origin(chain).root, keys.collect())
            }
        }
    }

    fn only_chain(&self, range: &Range<usize>) -> Option<&'s Chain<'a>> {
        self.expressions.chains_in(range).first().filter(|chain| chain.tokens == *range)
    }
}

impl<'a> Runner<'_, 'a> {
    /// How far it shuts other callers out that `condition` must be `truth` in `visit`.
    pub(super) fn check(
        &self,
        condition: &Condition<'a>,
        truth: bool,
        visit: Visit,
    ) -> CallerCheck {
        self.nested_check(condition, truth, visit, 0)
    }

    fn nested_check(
        &self,
        condition: &Condition<'a>,
        truth: bool,
        visit: Visit,
        depth: usize,
    ) -> CallerCheck {
        let of_part = |part| self.nested_check(part, truth, visit, depth);
        match (condition, truth) {
            (Condition::Not(inner), _) => self.nested_check(inner, !truth, visit, depth),
            (Condition::All(parts), true) | (Condition::Any(parts), false) => {
                parts.iter().map(of_part).max().unwrap_or(CallerCheck::None)
            }
            (Condition::Any(ways), true) | (Condition::All(ways), false) => {
                let weakest_counts =
                    |one: CallerCheck, other| if one == other { one } else { CallerCheck::Partial };
                ways.iter().map(of_part).reduce(weakest_counts).unwrap_or(CallerCheck::None)
            }
            (Condition::Same(one, other), true) => {
                match (visit.is_caller(one), visit.is_caller(other)) {
                    (true, false) => full_unless(visit.varies(other)),
                    (false, true) => full_unless(visit.varies(one)),
                    _ => CallerCheck::None,
                }
            }
            (Condition::Listed(list, keys), true) => {
                let is_open = || list.is_some_and(|list| self.lets_callers_join(list));
                match lookup(keys, visit) {
                    CallerCheck::Full => full_unless(is_open()),
                    weaker => weaker,
                }
            }
            (Condition::Asked { name, call, arguments }, _) => {
                let call = call.filter(|_| depth < DEEPEST / 2);
                let inner = call
                    .map(|at| self.entered(&self.system.effects(visit.function).calls[at], visit));
                let effects = inner.map(|inner| self.system.effects(inner.function));
                let answer = inner.zip(effects.and_then(|effects| effects.answer.as_ref()));
                let by_code = answer
                    .map(|(inner, answer)| self.nested_check(answer, truth, inner, depth + 1));
                match by_code {
                    Some(check @ (CallerCheck::Full | CallerCheck::Partial)) => check,
                    _ if !truth || !is_permission_word(name) => CallerCheck::None,
                    _ if effects.is_some_and(|effects| effects.reads_caller) => {
                        CallerCheck::Partial
                    }
                    // Its code is at hand, and does not show that much.
                    _ if effects.is_some() => lookup(arguments, visit).min(CallerCheck::Partial),
                    _ => lookup(arguments, visit),
                }
            }
            _ => CallerCheck::None,
        }
    }

    /// Whether some function writes the caller's own entry of `list`.
    fn lets_callers_join(&self, list: (NodeId, &str)) -> bool {
        let functions = self.system.functions(self.contract).into_iter();
        let mut later =
            functions.filter(|&it| !self.system.function(it).is_setup(self.system.tokens(it.0)));
        later.any(|function| {
            let mut writes = self.system.effects(function).writes.iter();
            writes.any(|write| write.is_callers && write.variable == Some(list))
        })
    }
}

/// What a modifier or a helper whose code is not at hand does by its name. Those of the usual libraries
/// are known; any other may or may not shut all others out.
pub(super) fn check_by_name(name: &str, is_modifier: bool, is_varied: bool) -> CallerCheck {
    let is_helper = matches!(name_words(name).next(), Some("check" | "only" | "require"))
        && has_name_word(name, &CHECKED_WORDS);
    let is_gate =
        is_modifier && has_name_word(name, &GUARD_WORDS) && !has_name_word(name, &NOT_GUARD_WORDS);
    match (LIBRARY_GUARDS.contains(&name), is_helper || is_gate) {
        (true, _) => full_unless(is_varied),
        (_, true) => CallerCheck::Partial,
        _ => CallerCheck::None,
    }
}

/// A call such as `roles.checkRole(ADMIN, msg.sender)` may revert in the other contract.
pub(super) fn check_elsewhere(call: &External, visit: Visit) -> CallerCheck {
    let is_about_caller = call.arguments.iter().any(|argument| visit.is_caller(argument));
    let by_name = check_by_name(call.function, true, true);
    if is_about_caller { by_name } else { CallerCheck::None }
}

/// The check that it is to look the caller up under `keys`.
fn lookup(keys: &[Origin], visit: Visit) -> CallerCheck {
    let (callers, others): (Vec<&Origin>, Vec<_>) = keys.iter().partition(|it| visit.is_caller(it));
    if callers.is_empty() {
        return CallerCheck::None;
    }
    full_unless(others.into_iter().any(|key| visit.varies(key)))
}

const fn full_unless(anyone_may_pass: bool) -> CallerCheck {
    if anyone_may_pass { CallerCheck::Partial } else { CallerCheck::Full }
}

fn is_permission_word(name: &str) -> bool {
    has_name_word(name, &PERMISSION_WORDS)
}
