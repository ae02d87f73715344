//! Reads an outline from tokens alone, in a language whose items start with a keyword and end with a
//! semicolon or a block in braces.

use findings_text::{Span, Text};

use crate::{Declaration, DeclarationKind, Language, Outline, Token, TokenKind};

/// `item` gives the kind of what a keyword starts, and which of the words of its header names it.
pub(crate) fn outline(
    language: &'static dyn Language,
    text: &Text,
    item: fn(&[&str]) -> Option<(DeclarationKind, usize)>,
) -> Outline {
    let tokens = Vec::from_iter(language.code_tokens(text));
    let words = Vec::from_iter(tokens.iter().map(|it| it.text(text)));
    let (closers, has_errors) = closers(&words);
    let (mut declarations, mut start, mut at) = (Vec::new(), 0, 0);
    while at < words.len() {
        let Some((kind, name)) = item(&words[at..]).filter(|it| is_name(tokens.get(at + it.1)))
        else {
            // An attribute, or a block of something else such as a macro's, holds no items.
            let is_attribute = words[at] == "[" && at > 0 && words[at - 1] == "#";
            let ends_item = is_attribute || matches!(words[at], ";" | "{" | "}");
            at = closers[at] + 1;
            start = if ends_item { at } else { start };
            continue;
        };
        let mut last = at;
        let ends_header =
            |word: &str| word == ";" || (word == "{" && kind != DeclarationKind::Variable);
        while last + 1 < words.len() && (last < at + name || !ends_header(words[last])) {
            last = (closers[last] + 1).min(words.len() - 1);
        }
        // `module a::b;` holds the rest of its file, but `mod b;` only names another.
        let holds_rest = words[last] == ";" && words[at] == "module";
        let end = if holds_rest { words.len() - 1 } else { closers[last] };
        let span = Span::new(tokens[start].span.start, tokens[end].span.end);
        let header_end =
            if words[last] == "{" || holds_rest { tokens[last].span.start } else { span.end };
        declarations.push(Declaration::new(kind, tokens[at + name].span, span, header_end, text));
        at = if kind.is_contract() { last } else { end } + 1;
        start = at;
    }
    Outline::of(language, declarations, has_errors)
}

/// A number names a block of Move's modules: `address 0x1 {`.
fn is_name(token: Option<&Token>) -> bool {
    token.is_some_and(|it| {
        matches!(it.kind, TokenKind::Identifier | TokenKind::Keyword | TokenKind::Number)
    })
}

/// For each opening bracket the place of its partner, and for any other word its own; and whether a
/// bracket has none.
pub fn closers(words: &[&str]) -> (Vec<usize>, bool) {
    let (mut closers, mut open, mut has_errors) =
        (Vec::from_iter(0..words.len()), Vec::new(), false);
    for (at, word) in words.iter().enumerate() {
        let partner = match *word {
            "(" | "[" | "{" => {
                open.push(at);
                continue;
            }
            ")" => "(",
            "]" => "[",
            "}" => "{",
            _ => continue,
        };
        match open.pop_if(|it| words[*it] == partner) {
            Some(opener) => closers[opener] = at,
            None => has_errors = true,
        }
    }
    (closers, has_errors || !open.is_empty())
}
