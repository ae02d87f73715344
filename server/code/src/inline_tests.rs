//! The tests that Rust, Move and Cairo keep in the file of the code that they try.

use findings_text::Span;

use crate::Language;

/// Each item that an attribute marks as being for tests alone, with its attributes.
pub fn inline_tests(text: &str, language: &'static dyn Language) -> Vec<Span> {
    if !text.contains("#[") && !text.contains("#![") {
        return Vec::new();
    }
    let tokens = Vec::from_iter(language.code_tokens(text));
    let words = Vec::from_iter(tokens.iter().map(|token| token.text(text)));
    let (mut tests, mut at) = (Vec::new(), 0);
    while at < words.len() {
        let (start, mut is_test, mut is_inner) = (at, false, false);
        while let ["#", "[", ..] | ["#", "!", "[", ..] = words[at..] {
            let open = at + 1 + usize::from(words[at + 1] == "!");
            let close = end_of_item(&words, open, &["]"]);
            if is_for_tests(words.get(open + 1..close).unwrap_or_default()) {
                (is_test, is_inner) = (true, words[at + 1] == "!");
            }
            at = close + 1;
        }
        if is_test && at < words.len() {
            // Move's `module a::b;` holds the rest of its file.
            let end = end_of_item(&words, at, &[";", "}"]);
            let holds_the_rest = is_inner || (words[at] == "module" && words[end] == ";");
            at = if holds_the_rest { end_of_item(&words, at, &[]) } else { end };
            if words.get(at + 1) == Some(&";") {
                at += 1;
            }
            tests.push(tokens[start].span.join(tokens[at].span));
        }
        at += 1;
    }
    tests
}

/// `test`, `tokio::test`, `test_only`, `cfg(test)` and `cfg(all(test, …))`.
fn is_for_tests(attribute: &[&str]) -> bool {
    match attribute {
        ["cfg", "(", "test", ")"] => true,
        ["cfg", "(", "all", "(", conditions @ .., ")", ")"] => {
            conditions.split(|word| *word == ",").any(|it| it == ["test"])
                && !conditions.contains(&"any")
        }
        _ => {
            let path = attribute.iter().take_while(|word| !matches!(**word, "(" | "," | "="));
            matches!(path.last(), Some(&("test" | "test_only")))
        }
    }
}

/// The first of `ends` outside any brackets from `start` on; else the last word of the block around it.
/// A field or a variant ends with its comma.
fn end_of_item(words: &[&str], start: usize, ends: &[&str]) -> usize {
    let name = start + usize::from(words[start] == "pub");
    let is_member = !ends.is_empty() && matches!(words.get(name + 1), Some(&(":" | "," | "=>")));
    let mut depth = 0_usize;
    for (at, word) in words.iter().enumerate().skip(start) {
        match *word {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth == 0 => return at.saturating_sub(1).max(start),
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        if depth == 0 && (ends.contains(word) || (is_member && *word == ",")) {
            return at;
        }
    }
    words.len() - 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_an_attribute_keeps_for_tests_is_found_whole() {
        for (name, before, test, after) in [
            ("a.rs", "fn a() {} ", "#[cfg(test)] mod tests { fn b() { \"}\"; } }", " fn c() {}"),
            (
                "a.rs",
                "",
                "#[allow(x)] #[tokio::test] async fn b<A, B>() {}",
                " #[cfg(not(test))] fn c() {}",
            ),
            ("a.rs", "struct A { ", "#[cfg(all(test, unix))] pub b: u8,", " c: u8 }"),
            ("a.rs", "", "#[cfg(test)] use a::{b, c};", " #[cfg(any(test, unix))] fn c() {}"),
            ("a.rs", "", "#![cfg(test)] fn a() {} fn b() {}", ""),
            ("a.move", "module a::b { ", "#[test(a = @0x1), expected_failure] fun t() {}", " }"),
            ("a.move", "", "#[test_only] module a::b; fun t() {}", ""),
        ] {
            let code = [before, test, after].concat();
            let found = inline_tests(&code, crate::language_of(name).unwrap());
            assert_eq!(Vec::from_iter(found.iter().map(|it| &code[it.range()])), [test]);
        }
    }
}
