//! What a Solidity function's own text plainly shows: its attributes, its modifiers and its events.

use findings_code::solidity::SOLIDITY;
use findings_code::{Token, TokenKind};
use findings_text::{Span, WordList, word_list};
use findings_workspace::{Located, Member, Symbol, Workspace};

use super::reading::Assertion;

static CALLER_MODIFIERS: WordList = word_list!("caller-modifiers");
const VISIBILITIES: [&str; 4] = ["public", "external", "internal", "private"];

pub(super) enum Truth {
    Refuted(Refutation),
    Borne,
    Open,
}

pub(super) struct Refutation {
    /// What holds instead, to follow the function's name.
    pub truth: String,
    pub line: usize,
    /// The modifier that refutes the claim, if one does.
    pub modifier: Option<String>,
}

pub(super) struct FunctionText {
    symbol: Symbol,
    pub located: Located,
}

/// A word of the code, with how many brackets are open around it.
#[derive(Clone, Copy)]
struct CodeWord<'a> {
    text: &'a str,
    kind: TokenKind,
    start: usize,
    depth: usize,
}

impl FunctionText {
    pub fn new(symbol: Symbol, file: &Located) -> Self {
        Self {
            located: Located { lines: Some(symbol.declaration().lines), ..file.clone() },
            symbol,
        }
    }

    pub fn answer(&self, ws: &Workspace, claim: &Assertion) -> Truth {
        let declaration = self.symbol.declaration();
        let header =
            words(&self.symbol, Span::new(declaration.name.span.end, declaration.header.end));
        let attributes =
            || header.iter().filter(|word| word.depth == 0 && word.kind != TokenKind::Punctuation);
        let mut modifiers = attributes().filter(|word| word.kind == TokenKind::Identifier);
        let find = |wanted: &[&str]| attributes().find(|word| wanted.contains(&word.text));
        let refuted = |word: &CodeWord, truth: String| {
            let modifier = (word.kind == TokenKind::Identifier).then(|| word.text.to_owned());
            Truth::Refuted(Refutation {
                truth,
                line: self.symbol.file.text.line_of(word.start),
                modifier,
            })
        };
        match claim {
            Assertion::AnyoneCanCall => modifiers
                .find(|word| {
                    has_only_constants(&header, word) && self.restricts_caller(ws, word.text)
                })
                .map_or(Truth::Open, |word| {
                    refuted(word, format!("checks its caller with `{}`", word.text))
                }),
            Assertion::NoReentrancyGuard => match modifiers
                .clone()
                .find(|it| it.text.to_ascii_lowercase().starts_with("nonreentrant"))
            {
                Some(word) => refuted(word, "has a reentrancy guard".into()),
                None if modifiers.next().is_none() => Truth::Borne,
                None => Truth::Open,
            },
            Assertion::NoEvent => {
                // An event under a condition may be the very one that is left out.
                let body = body_of(&self.symbol);
                let always = body.windows(2).find(|pair| {
                    pair[1].text == "emit"
                        && pair[1].depth == 1
                        && matches!(pair[0].text, ";" | "{" | "}")
                });
                always.map_or(Truth::Open, |pair| refuted(&pair[1], "emits an event".into()))
            }
            Assertion::Lacks(name) => attributes()
                .find(|word| {
                    word.text.eq_ignore_ascii_case(name)
                        && !matches!(word.text, "returns" | "override" | "virtual")
                })
                .map_or(Truth::Open, |word| refuted(word, format!("is `{}`", word.text))),
            Assertion::Is { attribute, .. } if find(&[attribute]).is_some() => Truth::Borne,
            Assertion::Is { attribute, is_exact } => {
                let is_near = |word: &&CodeWord| !is_exact && are_alike(word.text, attribute);
                let Some(visibility) = find(&VISIBILITIES) else { return Truth::Open };
                let actual = if VISIBILITIES.contains(attribute) {
                    Some(visibility)
                } else {
                    find(&["view", "pure", "payable"])
                };
                match actual {
                    Some(word) if is_near(&word) => Truth::Open,
                    Some(word) => refuted(word, format!("is `{}`, not `{attribute}`", word.text)),
                    None => refuted(visibility, format!("is not `{attribute}`")),
                }
            }
        }
    }

    fn restricts_caller(&self, ws: &Workspace, modifier: &str) -> bool {
        match self.member(ws, modifier) {
            Member::Found(found) => {
                let body = body_of(&found);
                // `onlyOwner` often does no more than call `_checkOwner()`.
                let calls = body.windows(3).filter(|run| {
                    run[1].depth == 1 && matches!(run[0].text, "{" | ";") && run[2].text == "("
                });
                let mut helpers = calls.map(|run| self.member(ws, run[1].text));
                requires_caller(&body)
                    || CALLER_MODIFIERS.contains(&modifier) && !ws.listing().contains(&found.file.name)
                    || helpers.any(|it| matches!(it, Member::Found(helper) if requires_caller(&body_of(&helper))))
            }
            Member::Unknown => CALLER_MODIFIERS.contains(&modifier),
            Member::Missing => false,
        }
    }

    fn member(&self, ws: &Workspace, name: &str) -> Member {
        self.symbol.parent().map_or(Member::Missing, |contract| {
            ws.member_at(&contract, name, self.located.pin.commit())
        })
    }
}

/// Whether `body` always starts by reverting for all callers but some: `require(msg.sender == owner)`,
/// `if (!isKeeper[msg.sender]) revert`. A test that shuts some callers out, or has a way round, is none.
fn requires_caller(body: &[CodeWord]) -> bool {
    let mut statements = (1..body.len())
        .filter(|at| body[*at].depth == 1 && matches!(body[at - 1].text, "{" | ";" | "}"));
    statements.any(|at| {
        let inside: Vec<&str> = body
            .iter()
            .skip(at + 2)
            .take_while(|it| it.depth > 1 && !(it.depth == 2 && it.text == ","))
            .map(|it| it.text)
            .collect();
        let mut then = body.iter().skip(at + 2 + inside.len() + 1).skip_while(|it| it.text == "{");
        match body[at].text {
            "require" => inside.split(|it| *it == "||").all(|test| singles_out(test, "==", false)),
            "if" if then.next().is_some_and(|it| it.text == "revert") => {
                inside.split(|it| *it == "&&").all(|test| singles_out(test, "!=", true))
            }
            _ => false,
        }
    })
}

/// Whether `test` compares the caller by `operator`, or looks the caller up with or without a `!`.
fn singles_out(test: &[&str], operator: &str, is_negated: bool) -> bool {
    let names_caller =
        test.contains(&"_msgSender") || test.windows(3).any(|run| run == ["msg", ".", "sender"]);
    let compares = test.iter().any(|it| matches!(*it, "==" | "!=" | "<" | ">" | "<=" | ">="));
    let is_lookup = !compares && (test.first() == Some(&"!")) == is_negated;
    let is_about_kind = test.iter().any(|it| matches!(*it, "origin" | "false" | "0" | "length"));
    names_caller && !is_about_kind && (test.contains(&operator) || is_lookup)
}

/// `onlyOwnerOf(id)` lets anyone call for what is their own; `onlyRole(ADMIN)` does not.
fn has_only_constants(header: &[CodeWord], modifier: &CodeWord) -> bool {
    let after = header.iter().skip_while(|it| it.start <= modifier.start);
    let mut arguments = after
        .take_while(|it| it.depth > 0 || it.text == "(")
        .filter(|it| it.kind == TokenKind::Identifier);
    arguments.all(|it| it.text.starts_with(char::is_uppercase))
}

fn are_alike(one: &str, other: &str) -> bool {
    let pairs = [["public", "external"], ["internal", "private"], ["view", "pure"]];
    pairs.iter().any(|pair| pair.contains(&one) && pair.contains(&other))
}

fn body_of(symbol: &Symbol) -> Vec<CodeWord<'_>> {
    words(symbol, Span::new(symbol.declaration().header.end, symbol.declaration().span.end))
}

/// The words at `span` of the symbol's file. A bracket has the depth of what is around it.
fn words(symbol: &Symbol, span: Span) -> Vec<CodeWord<'_>> {
    let (source, mut depth) = (symbol.file.text.slice(span), 0_usize);
    let word = |token: Token| {
        let text = token.text(source);
        depth = depth.saturating_sub(usize::from(matches!(text, ")" | "]" | "}")));
        let word = CodeWord { text, kind: token.kind, start: span.start + token.span.start, depth };
        depth += usize::from(matches!(text, "(" | "[" | "{"));
        word
    };
    SOLIDITY.code_tokens(source).map(word).collect()
}
