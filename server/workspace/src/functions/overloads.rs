//! Which of the functions of one name a call means. Types are followed only as far as that needs.

use findings_code::solidity::{Location, SOLIDITY, Variable};

use super::{FunctionId, Meaning, NodeId, Origin, System};

/// The elements that literals have, since they take the type of what they are passed to.
pub(super) const NUMBER: &str = "a number";
pub(super) const TEXT: &str = "a text";

/// The type of an expression.
#[derive(Clone, Copy, Default)]
pub(super) struct Value<'a> {
    pub meaning: Meaning<'a>,
    /// The last word of the type of its elements; empty if nothing is known.
    pub element: &'a str,
    /// How many mappings and arrays lie around them.
    pub depth: usize,
    pub location: Option<Location>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Argument<'a> {
    /// As in `f({to: a})`.
    pub name: Option<&'a str>,
    pub origin: Origin<'a>,
    pub value: Value<'a>,
}

pub(super) struct Choice<'a> {
    pub function: FunctionId,
    /// No other overload fits as well.
    pub is_sure: bool,
    /// In the order of its parameters.
    pub arguments: Vec<Origin<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fit {
    No,
    Perhaps,
    Exact,
}

impl<'a> Value<'a> {
    pub fn of_type(element: &'a str) -> Self {
        let element = if element == "payable" { "address" } else { element };
        let meaning = if element == "address" { Meaning::Address } else { Meaning::Other };
        Self { meaning, element: SOLIDITY.usual_spelling(element), ..Self::default() }
    }

    pub fn is_stored(self) -> bool {
        self.location == Some(Location::Storage)
    }
}

impl<'a> System<'a> {
    pub(super) fn value_of(&self, node: NodeId, variable: &Variable) -> Value<'a> {
        let type_ = &variable.type_;
        Value {
            meaning: self.meaning(node, type_),
            depth: type_.depth,
            location: variable.location,
            ..Value::of_type(self.tokens(node).before(type_.element.end))
        }
    }

    /// What an override has in common with the function that it replaces, beside the name.
    pub(super) fn signature(&self, function: FunctionId) -> Vec<(&'a str, usize)> {
        let element = |it: &Variable| self.tokens(function.0).before(it.type_.element.end);
        let parameters = self.function(function).parameters.iter();
        parameters.map(|it| (SOLIDITY.usual_spelling(element(it)), it.type_.depth)).collect()
    }

    /// The first function of `owners` that has a body and takes the place of `function`.
    pub(super) fn override_in(
        &self,
        owners: &[NodeId],
        function: FunctionId,
    ) -> Option<FunctionId> {
        let signature = self.signature(function);
        let mut namesakes = self.overloads(owners, &self.function(function).name);
        namesakes.find(|&it| self.function(it).is_implemented && self.signature(it) == signature)
    }

    /// The function of `owners` that fits `arguments` best: the first, and one with a body before one
    /// without.
    pub(super) fn choose(
        &self,
        owners: &[NodeId],
        name: &str,
        arguments: &[Argument<'a>],
    ) -> Option<Choice<'a>> {
        let takes = |id: FunctionId| Some((id, self.arranged(id, arguments)?));
        let mut all = Vec::from_iter(self.overloads(owners, name).filter_map(takes));
        let rank = |(id, arguments): &(FunctionId, Vec<Argument<'a>>)| {
            let pairs = self.function(*id).parameters.iter().zip(arguments);
            let fits = Vec::from_iter(pairs.map(|(it, given)| self.fit(given.value, id.0, it)));
            (fits.contains(&Fit::No), fits.iter().filter(|it| **it != Fit::Exact).count())
        };
        if all.len() > 1 {
            all.sort_by_cached_key(|it| (rank(it), !self.function(it.0).is_implemented));
        }
        let [best, others @ ..] = &all[..] else { return None };
        let rival = others.iter().find(|it| self.signature(it.0) != self.signature(best.0));
        Some(Choice {
            function: best.0,
            is_sure: rival.is_none_or(|rival| rank(rival) != rank(best)),
            arguments: best.1.iter().map(|argument| argument.origin).collect(),
        })
    }

    /// Whether a library's `function` can be called on a `receiver`.
    pub(super) fn is_method_of(&self, function: FunctionId, receiver: Value) -> bool {
        let first = self.function(function).parameters.first();
        first.is_some_and(|first| self.fit(receiver, function.0, first) != Fit::No)
    }

    fn arranged(&self, id: FunctionId, arguments: &[Argument<'a>]) -> Option<Vec<Argument<'a>>> {
        let parameters = &self.function(id).parameters;
        let given = |(parameter, at_place): (&Variable, &Argument<'a>)| match at_place.name {
            Some(_) => arguments.iter().find(|it| it.name == Some(&parameter.name)).copied(),
            None => Some(*at_place),
        };
        let has_as_many = parameters.len() == arguments.len();
        has_as_many.then(|| parameters.iter().zip(arguments).map(given).collect())?
    }

    fn fit(&self, given: Value, node: NodeId, parameter: &Variable) -> Fit {
        let wanted = self.value_of(node, parameter);
        let family = |element: &str| element.trim_end_matches(|it: char| it.is_ascii_digit()).len();
        let (given_family, given_size) = given.element.split_at(family(given.element));
        let (wanted_family, wanted_size) = wanted.element.split_at(family(wanted.element));
        let is_wider = matches!(
            (given_size.parse::<u16>(), wanted_size.parse::<u16>()),
            (Ok(given), Ok(wanted)) if given < wanted
        );
        let needs_its_place =
            matches!(wanted.location, Some(Location::Storage | Location::Calldata));
        let is_elsewhere = given.location.is_some() && given.location != wanted.location;
        let converts = match (given.meaning, wanted.meaning) {
            _ if given.element.is_empty() => true,
            _ if given.depth != wanted.depth || needs_its_place && is_elsewhere => false,
            (Meaning::Struct(..), Meaning::Struct(..)) if given.meaning != wanted.meaning => false,
            _ if given.element == wanted.element => return Fit::Exact,
            (Meaning::Contract(heir), Meaning::Contract(base)) => {
                self.node(heir).lineage.contains(&base) || !self.has_all_bases(heir)
            }
            (Meaning::Contract(_) | Meaning::Foreign(_), Meaning::Foreign(_))
            | (Meaning::Foreign(_), Meaning::Contract(_)) => true,
            _ if given.element == NUMBER => {
                if wanted.element == "uint256" {
                    return Fit::Exact;
                }
                matches!(wanted_family, "uint" | "int" | "bytes" | "address")
            }
            _ if given.element == TEXT => matches!(wanted_family, "string" | "bytes"),
            _ => given_family == wanted_family && is_wider && given.depth == 0,
        };
        if converts { Fit::Perhaps } else { Fit::No }
    }
}
