//! Keeps an outline useful while the file is broken.
//!
//! After a dangling `a.` or an unclosed brace the tree loses or stretches the declarations that
//! follow. Those that begin with a keyword are found again from the tokens.

use std::collections::BTreeMap;

use findings_text::{Span, Text};

use super::SOLIDITY;
use crate::{Declaration, DeclarationKind, Outline, Token, TokenKind};

impl Outline {
    /// Adds `trusted`, each in place of any declaration with its name at its place.
    pub(super) fn adopt(&mut self, trusted: Vec<Declaration>) {
        let all = self.declarations.drain(..).chain(trusted);
        let by_place: BTreeMap<_, _> = all.map(|found| (found.name.span.start, found)).collect();
        self.declarations.extend(by_place.into_values());
    }

    /// Gives each member its contract, and drops the locals that error recovery took for members.
    pub(super) fn link(&mut self) {
        let mut contract: Option<(usize, Span)> = None;
        let (mut index, mut callable_end) = (0, 0);
        self.declarations.retain_mut(|found| {
            let at = found.name.span.start;
            if found.kind == DeclarationKind::Variable && at < callable_end {
                return false;
            }
            if found.kind.is_contract() {
                contract = Some((index, found.span));
            } else {
                found.parent = contract.filter(|(_, span)| at < span.end).map(|(index, _)| index);
            }
            callable_end = if found.kind.is_callable() { found.span.end } else { 0 };
            index += 1;
            true
        });
    }
}

/// The declarations that begin with a keyword, read from the tokens alone.
pub(super) fn declarations(text: &Text) -> Vec<Declaration> {
    let code: Vec<Token> = SOLIDITY.code_tokens(text).collect();
    let starts: Vec<Start> = (0..code.len()).filter_map(|at| start(&code, at, text)).collect();
    let mut found = Vec::with_capacity(starts.len());
    let (mut next_start, mut next_contract) = (code.len(), code.len());
    for start in starts.iter().rev() {
        let limit = if start.kind.is_contract() { next_contract } else { next_start };
        found.extend(declaration(start, &code[start.first..limit], text));
        next_start = start.first;
        if start.kind.is_contract() {
            next_contract = start.first;
        }
    }
    found
}

struct Start {
    kind: DeclarationKind,
    first: usize,
    name: Token,
}

fn start(code: &[Token], at: usize, text: &str) -> Option<Start> {
    let word = |at: usize| code.get(at).map_or("", |token| token.text(text));
    let before = word(at.wrapping_sub(1));
    let (kind, first) = match word(at) {
        "contract" if before == "abstract" => (DeclarationKind::AbstractContract, at - 1),
        "contract" => (DeclarationKind::Contract, at),
        "interface" => (DeclarationKind::Interface, at),
        "library" => (DeclarationKind::Library, at),
        "function" if !is_yul_function(&code[at + 1..], text) => (DeclarationKind::Function, at),
        "modifier" => (DeclarationKind::Modifier, at),
        "event" => (DeclarationKind::Event, at),
        "error" if word(at + 2) == "(" => (DeclarationKind::Error, at),
        "struct" => (DeclarationKind::Struct, at),
        "enum" => (DeclarationKind::Enum, at),
        "constructor" | "receive" | "fallback" if word(at + 1) == "(" && before != "." => {
            return Some(Start { kind: DeclarationKind::Function, first: at, name: code[at] });
        }
        _ => return None,
    };
    let name = *code.get(at + 1).filter(|name| name.kind == TokenKind::Identifier)?;
    Some(Start { kind, first, name })
}

/// A function in assembly has no types and no visibility, so no keyword before its body.
fn is_yul_function(rest: &[Token], text: &str) -> bool {
    let telling = |token: &&Token| token.kind == TokenKind::Keyword || token.text(text) == "{";
    rest.iter().find(telling).is_some_and(|token| token.kind != TokenKind::Keyword)
}

/// `code` runs from the declaration to the next one, where it ends if its braces never close.
fn declaration(start: &Start, code: &[Token], text: &Text) -> Option<Declaration> {
    let header_length = code.iter().take_while(|t| !matches!(t.text(text), "{" | ";")).count();
    let mut depth = 0;
    let last = code[header_length..].iter().find(|token| {
        depth += i64::from(token.text(text) == "{") - i64::from(token.text(text) == "}");
        depth <= 0
    });
    let header = &code[..header_length];
    let span = code.first()?.span.join(last.or(code.last())?.span);
    Some(Declaration {
        bases: if start.kind.is_contract() { bases(header, text) } else { Vec::new() },
        ..Declaration::new(start.kind, start.name.span, span, header.last()?.span.end, text)
    })
}

fn bases(header: &[Token], text: &str) -> Vec<String> {
    let mut list = String::new();
    let mut depth = 0;
    let words = header.iter().map(|token| token.text(text));
    for word in words.skip_while(|&word| word != "is").skip(1).take_while(|&word| word != "layout")
    {
        match word {
            "(" => depth += 1,
            ")" => depth -= 1,
            _ if depth == 0 => list.push_str(word),
            _ => {}
        }
    }
    list.split_terminator(',').map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const GOOD: &str = "contract Till is Base(1, 2), Own {
    function pay() external {
        uint local = 1;
    }
    uint public owed;
    function take() external {
        assembly { function inner(a) -> b {} }
    }
}
library Sums { function add() internal {} }
";

    #[test]
    fn a_half_typed_statement_hides_no_function() {
        for typed in ["a.", "if (a) {", "f(", "\"open"] {
            let text = Text::new(GOOD.replace("= 1;", &format!("= 1; {typed}")));
            let outline = Outline::of_solidity(&text);
            assert!(outline.has_errors, "{typed}");
            assert_eq!(outline.qualified_name(outline.enclosing(7).unwrap()), "Till.take");
            assert_eq!(outline.qualified_name(outline.enclosing(10).unwrap()), "Sums.add");
            assert_eq!(outline.declarations[0].bases, ["Base", "Own"]);
        }
    }

    proptest! {
        #[test]
        fn any_edit_leaves_names_at_their_spans(at in 0..GOOD.len(), cut in 0..30_usize, typed in "[{}(;.\"é/* ]{0,3}") {
            let new = Text::new([&GOOD[..at], &typed, GOOD.get(at + cut..).unwrap_or("")].concat());
            for found in Outline::of_solidity(&new).declarations {
                let written = new.slice(found.name.span);
                prop_assert!(written == found.name.value || written == "function");
            }
        }
    }
}
