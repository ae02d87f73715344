//! A recommended diff that adds what its function already has.

use std::ops::Range;
use std::sync::Arc;

use findings_code::solidity::{SOLIDITY, Tokens};
use findings_syntax::{Fence, Role};
use findings_text::Text;
use findings_workspace::functions::{CodeLine, FactKind};
use findings_workspace::{Code, Symbol, TokenId, token_id};

use super::about::ClaimReader;
use super::named::is_function;
use crate::quotation::{BlockLines, QuotedLine, block_lines};
use crate::{Certainty, Fault, Kind, Mistake, ReceiptRow};

const MOST_ADDED: usize = 40;

/// An added statement, and the lines of the source around it.
struct Addition<'b> {
    line: &'b QuotedLine,
    above: &'b [QuotedLine],
    below: &'b [QuotedLine],
}

impl ClaimReader<'_> {
    pub(super) fn redundant_fixes(&self) -> Vec<ReceiptRow> {
        let finding = self.finding;
        let is_diff = |fence: &&Fence| {
            let mut lines = finding.text.lines_in(fence.code).map(str::trim_start);
            finding.role_at(fence.span.start) == Some(Role::Recommendation)
                && lines.any(|line| line.starts_with('+') || line.starts_with("require"))
        };
        let fences =
            finding.fences.iter().filter(is_diff).filter(|_| self.subject.language == SOLIDITY);
        let blocks = Vec::from_iter(fences.map(|fence| block_lines(finding, fence, SOLIDITY)));
        let mut rows = Vec::new();
        for BlockLines { lines, added, .. } in &blocks {
            if added.is_empty() {
                rows.extend(
                    (0..lines.len().min(MOST_ADDED))
                        .filter_map(|at| self.reworded_guard(lines, at)),
                );
            }
            for (place, line) in added.iter().take(MOST_ADDED) {
                // A line that the recommendation takes out is moved, and one that it shows is wanted twice.
                let mut old = blocks.iter().flat_map(|block| &block.lines);
                let is_new =
                    old.all(|it| !it.ids.windows(line.ids.len()).any(|run| run == line.ids));
                let (above, below) = lines.split_at(*place);
                let is_whole = line.ids.len() > 2 && finding.slice(line.span).ends_with(';');
                let is_alone = added
                    .iter()
                    .filter(|(other, _)| other == place)
                    .all(|(_, it)| finding.slice(it.span).ends_with(';'));
                if is_new && is_whole && is_alone {
                    rows.extend(self.already_there(&Addition { line, above, below }));
                }
            }
        }
        rows
    }

    /// In a function that is written out anew, a guard that the source has in other words is meant as new.
    fn reworded_guard(&self, lines: &[QuotedLine], at: usize) -> Option<ReceiptRow> {
        let addition = Addition { line: &lines[at], above: &lines[..at], below: &[] };
        let is_new = |function: &Symbol| {
            self.find(function, &lines[at].ids[..lines[at].ids.len().min(4)]).is_none()
        };
        let is_guard = self.finding.slice(lines[at].span).starts_with("require");
        (is_guard && self.targets(&addition).iter().all(is_new))
            .then(|| self.already_there(&addition))?
    }

    /// Every function that the diff may be for must have the statement, at that place.
    fn already_there(&self, addition: &Addition) -> Option<ReceiptRow> {
        let found: Option<Vec<_>> = (self.targets(addition).into_iter())
            .map(|function| Some((self.find_in(&function, addition)?, function)))
            .collect();
        let (proof, function) = found?.into_iter().next()?;
        let (span, name) = (addition.line.span, function.name());
        let message = format!("`{name}` already has this: {} has `{}`", proof.label(), proof.text);
        let fault = Fault::new(Mistake::RedundantFix, Certainty::Likely, span, message);
        Some(ReceiptRow::faulted(Kind::Claim, span, self.proven_by(fault, &proof, "it is here")))
    }

    /// The functions of the cited contracts, or else of any, that have the diff's header and the lines beside the addition.
    fn targets(&self, addition: &Addition) -> Vec<Symbol> {
        let header = addition.above.iter().rev().find_map(|it| self.declared_by(it));
        let beside = [addition.above.last(), addition.below.first()];
        let beside = Vec::from_iter(beside.into_iter().flatten().filter(|it| it.weight > 0));
        let fits = |function: &Symbol| match header {
            Some(name) => function.name() == name,
            None => {
                let has = |line: &&QuotedLine| self.find(function, &line.ids).is_some();
                !beside.is_empty() && beside.iter().all(has)
            }
        };
        let cited = self.contracts().iter().flat_map(Symbol::members);
        let mut found = Vec::from_iter(cited.filter(|it| is_function(it) && fits(it)));
        if found.is_empty() {
            found.extend(
                header.into_iter().flat_map(|name| self.declared(name)).filter(is_function),
            );
        }
        found
    }

    fn find_in(&self, function: &Symbol, addition: &Addition) -> Option<CodeLine> {
        let own = &addition.line.ids[..];
        let after =
            addition.above.last().filter(|it| !it.is_removed && !addition.line.follows_a_gap);
        let joined = after
            .map(|it| [&it.ids, own].concat())
            .filter(|_| after.is_some_and(|it| it.weight > 0));
        let same_place = joined
            .and_then(|ids| self.find(function, &ids))
            .map(|(code, found)| code.lines_of(found.end - own.len()..found.end));
        match same_place {
            Some(lines) => Some(CodeLine::of(&function.file, lines)),
            None => self.same_opening_guard(function, addition),
        }
    }

    /// The guard that the function opens with, if the addition asks the same at its top in other words.
    fn same_opening_guard(&self, function: &Symbol, addition: &Addition) -> Option<CodeLine> {
        let since_header =
            addition.above.iter().rev().take_while(|it| self.declared_by(it).is_none());
        let mut between = since_header.map(|it| self.finding.slice(it.span));
        let is_at_top = addition.above.iter().any(|it| self.declared_by(it).is_some())
            && between.all(|it| !it.ends_with(';') || Requirement::of(it).is_some());
        let wanted =
            Requirement::of(self.finding.slice(addition.line.span)).filter(|_| is_at_top)?;
        let facts = self.functions.facts(function, None)?;
        let opening = facts.steps.iter().filter(|it| it.parent.is_none());
        let mut guards = opening
            .take_while(|it| it.kind != FactKind::Write)
            .filter(|it| it.is_guard() && it.always_runs);
        let same = guards.find(|it| Requirement::of(&it.code.text).as_ref() == Some(&wanted))?;
        // The diff may show the guard, which it then replaces or keeps on purpose.
        let mut shown = addition.above.iter().chain(addition.below);
        let is_shown = shown.any(|it| {
            it.is_removed
                && same
                    .code
                    .text
                    .starts_with(self.finding.slice(it.span).trim_end_matches([' ', '{']))
        });
        (!is_shown).then(|| same.code.clone())
    }

    fn declared_by(&self, line: &QuotedLine) -> Option<&str> {
        let words =
            Vec::from_iter(line.tokens.iter().take(3).map(|it| self.finding.slice(it.span)));
        SOLIDITY.function_name(&words).map(|at| words[at])
    }

    fn find(&self, function: &Symbol, ids: &[TokenId]) -> Option<(Arc<Code>, Range<usize>)> {
        let name = &function.file.name;
        let code =
            self.ws.code(name, self.functions.commit).or_else(|| self.ws.code(name, None))?;
        let found = code.find(ids, code.tokens_on(function.declaration().lines)).next()?;
        Some((code, found))
    }
}

/// What a guard of one comparison asks, however it is written: `require(a <= b)` or `if (a > b) revert`.
#[derive(PartialEq, Eq)]
struct Requirement {
    sides: [Vec<TokenId>; 2],
    /// Whether the first side may be less than the second, equal to it, and greater.
    admits: [bool; 3],
}

impl Requirement {
    fn of(statement: &str) -> Option<Self> {
        let tokens = Tokens::new(&Text::new(statement));
        let (condition, must_be) = match tokens.word(0) {
            "require" => (tokens.split(tokens.inside(1), ",").into_iter().next()?, true),
            "if" if tokens.words(tokens.next(1)..tokens.next(1) + 2).any(|it| it == "revert") => {
                (tokens.inside(1), false)
            }
            _ => return None,
        };
        let is_joint = |at: &usize| {
            matches!(tokens.word(*at), "&&" | "||" | "?" | "==" | "!=" | "<" | "<=" | ">" | ">=")
        };
        let ids = |range| Vec::from_iter(tokens.words(range).map(|it| token_id(SOLIDITY, it)));
        let (mut sides, sign) =
            match Vec::from_iter(tokens.level(condition.clone()).filter(is_joint))[..] {
                [] if tokens.word(condition.start) == "!" => {
                    ([ids(condition.start + 1..condition.end), Vec::new()], "!=")
                }
                [] => ([ids(condition), Vec::new()], "=="),
                [at] if tokens.word(at).contains(['=', '<', '>']) => {
                    ([ids(condition.start..at), ids(at + 1..condition.end)], tokens.word(at))
                }
                _ => return None,
            };
        let is_unequal = sign == "!=";
        let mut admits = [
            sign.contains('<') || is_unequal,
            sign.contains('=') && !is_unequal,
            sign.contains('>') || is_unequal,
        ]
        .map(|it| it == must_be);
        if sides[0] > sides[1] {
            sides.reverse();
            admits.reverse();
        }
        Some(Self { sides, admits })
    }
}
