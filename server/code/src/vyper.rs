//! Vyper. Its outline is read from the indentation.

use findings_text::{Span, Text, word_list};

use crate::syntax::line_length;
use crate::{
    Basics, Declaration, DeclarationKind, Language, Names, Outline, Syntax, Token, TokenKind,
};

static NAMES: Names = Names {
    keywords: word_list!("vyper-keywords"),
    builtins: word_list!("vyper-builtins"),
    well_known: word_list!("vyper-well-known"),
};

pub(crate) struct Vyper;

impl Language for Vyper {
    fn basics(&self) -> &Basics {
        static BASICS: Basics = Basics {
            name: "vyper",
            extensions: &["vy", "vyi"],
            syntax: Syntax::LIKE_PYTHON,
            function_keyword: "def",
            names: Some(&NAMES),
        };
        &BASICS
    }

    /// Auditors also start a remark with `//`, which is a division only if code follows it.
    fn first_token(&self, text: &str) -> Option<(TokenKind, usize)> {
        match text.strip_prefix("//") {
            Some(rest) if rest.trim_start_matches(' ').starts_with(['@', '<']) => {
                Some((TokenKind::Comment, line_length(text)))
            }
            _ => Syntax::LIKE_PYTHON.first_token(text, |it| self.is_keyword(it)),
        }
    }

    fn outline(&self, text: &Text) -> Outline {
        let (lines, has_errors) = statements(text);
        let is_indented = |line: &&Vec<Token>| text.line_column(line[0].span.start).1 > 1;
        let (mut declarations, mut decorator, mut in_interface) = (Vec::new(), None, false);
        for (at, line) in lines.iter().enumerate() {
            let is_inner = is_indented(&line);
            if is_inner && !in_interface {
                continue;
            }
            let words = Vec::from_iter(line.iter().take(3).map(|it| it.text(text)));
            let start = decorator.take().unwrap_or(line[0].span.start);
            in_interface = is_inner || words[0] == "interface";
            let (kind, name) = match words[..] {
                ["@", ..] => {
                    decorator = Some(start);
                    continue;
                }
                ["def", _, "("] => (DeclarationKind::Function, 1),
                ["interface", _, ":"] => (DeclarationKind::Interface, 1),
                ["struct", _, ":"] => (DeclarationKind::Struct, 1),
                ["event", _, ":"] => (DeclarationKind::Event, 1),
                ["enum" | "flag", _, ":"] => (DeclarationKind::Enum, 1),
                [_, ":", _] if line[0].kind == TokenKind::Identifier => {
                    (DeclarationKind::Variable, 0)
                }
                _ => continue,
            };
            let body = lines[at + 1..].iter().take_while(|it| !is_inner && is_indented(it));
            let [header_end, end] =
                [line, body.last().unwrap_or(line)].map(|it| it[it.len() - 1].span.end);
            declarations.push(Declaration::new(
                kind,
                line[name].span,
                Span::new(start, end),
                header_end,
                text,
            ));
        }
        Outline::of(&Self, declarations, has_errors)
    }
}

/// The tokens of each statement, which runs on while a bracket is open; and whether one is left so.
fn statements(text: &Text) -> (Vec<Vec<Token>>, bool) {
    let (mut lines, mut depth, mut last) = (Vec::<Vec<Token>>::new(), 0_usize, Span::at(0));
    for token in <dyn Language>::code_tokens(&Vyper, text) {
        let is_on_new_line =
            text[last.end..token.span.start].contains(['\n', '\r']) && text.slice(last) != "\\";
        match lines.last_mut() {
            Some(line) if depth > 0 || !is_on_new_line => line.push(token),
            _ => lines.push(vec![token]),
        }
        depth = match token.text(text) {
            "(" | "[" | "{" => depth + 1,
            ")" | "]" | "}" => depth.saturating_sub(1),
            _ => depth,
        };
        last = token.span;
    }
    (lines, depth > 0)
}
