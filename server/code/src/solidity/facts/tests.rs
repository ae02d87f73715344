use std::sync::OnceLock;

use findings_text::Text;

use super::*;

fn facts(code: &str) -> FileFacts {
    FileFacts::read(&Text::new(code), &OnceLock::new())
}

/// Each guard of a function with that body, with a `?` if some call can finish without it.
fn guards(body: &str) -> Vec<String> {
    let facts = facts(&format!("contract A {{ function f() public {{ {body} }} }}"));
    let statements = &facts.contracts[0].members.functions[0].body.statements;
    let show = |statement: &Statement| {
        let StatementKind::Guard(guard) = &statement.kind else { return None };
        let (not, doubt) =
            (if guard.must_be { "" } else { "not " }, if statement.always_runs { "" } else { "?" });
        Some(format!("{not}{}{doubt}", facts.tokens.quote(guard.condition.clone())))
    };
    statements.iter().filter_map(show).collect()
}

#[test]
fn every_form_of_guard_is_found() {
    assert_eq!(guards("require(a, 'x'); assert(b); if (c) revert No();"), ["a", "b", "not c"]);
    assert_eq!(
        guards("if (a) { emit E(); revert('x'); } else if (b) { throw; }"),
        ["not a", "not b"]
    );
    assert_eq!(guards("if (a) { x = 1; } else { revert(); }"), ["a"]);
    assert_eq!(
        guards("assembly { if iszero(a) { mstore(0, 1) revert(0, 4) } }"),
        ["not iszero(a)"]
    );
    assert!(guards("if (a) x = 1; /* require(b); */ s = 'require(c)';").is_empty());
}

#[test]
fn a_guard_that_some_path_goes_round_is_told_apart() {
    assert_eq!(guards("if (a) { require(b); } require(c);"), ["b?", "c"]);
    assert_eq!(guards("if (a) return; require(b);"), ["not a", "b?"]);
    assert_eq!(
        guards("for (;;) require(a); try x.f() { require(b); } catch { require(c); }"),
        ["a?", "b?", "c?"]
    );
    assert_eq!(guards("unchecked { require(a); }"), ["a"]);
}

#[test]
fn a_chain_keeps_to_the_text_where_the_grammar_does_not() {
    let facts = facts(
        "contract A { function f() public { uint[] memory m = a && b[i].c(); delete d[i]; (e, , g.h) = (k - 1).abs(); } }",
    );
    let found = Expressions::of(&facts.tokens, &facts.contracts[0].members.functions[0].body);
    let show = |chain: &Chain| {
        facts.tokens.quote(chain.tokens.clone()) + if chain.update.is_some() { "!" } else { "" }
    };
    assert_eq!(
        Vec::from_iter(found.chains.iter().map(show)),
        ["a", "b[i].c()", "i", "d[i]!", "i", "e!", "g.h!", "(k - 1).abs()", "k"]
    );
}

#[test]
fn a_function_beside_a_broken_one_is_read_whole() {
    let facts = facts(
        "contract A {\n function f() public { a. \n }\n function g(uint x) external gate(x) { require(x > 0); }\n}",
    );
    let functions = &facts.contracts[0].members.functions;
    let show = |it: &Function| (it.name.to_string(), it.is_whole, it.modifiers.len());
    assert_eq!(
        Vec::from_iter(functions.iter().map(show)),
        [("f".into(), false, 0), ("g".into(), true, 1)]
    );
}

#[test]
fn arithmetic_is_checked_only_if_no_older_compiler_is_admitted() {
    let is_checked =
        |range| facts(&format!("pragma solidity {range};")).checked_arithmetic.is_some();
    assert!(["0.8.20", "^0.8.0", ">=0.8.4 <0.9.0", "0.8.x", "= 0.8.1"].into_iter().all(is_checked));
    assert!(
        ![">=0.6.0 <0.9.0", "^0.7.6", "^0.7.0 || ^0.8.0", "<0.9.0"].into_iter().any(is_checked)
    );
    assert_eq!(facts("contract A {}").checked_arithmetic, None);
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let body = format!("{}require(a);{}", "if (x) {".repeat(5_000), "}".repeat(5_000));
    assert_eq!(guards(&body), ["a?"]);
}
