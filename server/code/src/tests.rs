//! The outline of each language but Solidity, which has tests of its own.

use findings_text::Text;
use proptest::prelude::*;

use crate::{language_tagged, languages};

#[track_caller]
fn check(language: &str, code: &str, expected: &[&str]) {
    for code in [code.to_owned(), format!("\u{feff}{}", code.replace('\n', "\r\n"))] {
        let text = Text::new(code);
        let outline = language_tagged(language).unwrap().outline(&text);
        let shown = outline.declarations.iter().map(|it| {
            let body = if it.kind.is_callable() && !it.has_body(&text) { ";" } else { "" };
            format!("{} {} {}{body}", it.kind.name(), outline.qualified_name(it), it.lines)
        });
        assert_eq!(Vec::from_iter(shown), expected);
        assert!(!outline.has_errors);
    }
}

#[test]
fn rust() {
    let code = "mod pool {\n#[derive(Clone)]\npub struct Pool<'a>(&'a str);\nimpl<'a> Pay for crate::Pool<'a> {\n\
                pub(crate) fn pay(&self) {\nfn inner() {} let _ = ('}', r#\"\"}\"#);\n}\n}\n}\ntrait Pay { fn pay(&self); }\nconst FEE: u8 = 1;";
    let expected = [
        "module pool 1-9",
        "struct pool::Pool 3",
        "impl pool::Pool 4-8",
        "function Pool::pay 5-7",
        "trait Pay 10",
        "function Pay::pay 10;",
        "variable FEE 11",
    ];
    check("rust", code, &expected);
}

#[test]
fn items_inside_an_address_a_script_and_cfg_if_are_outlined() {
    check(
        "move",
        "address 0x1 {\nmodule m { fun f() {} }\n}\nscript { fun main() {} }",
        &[
            "module 0x1 1-3",
            "module 0x1::m 2",
            "function m::f 2",
            "module script 4",
            "function script::main 4",
        ],
    );
    let code = "cfg_if::cfg_if! {\nif #[cfg(unix)] { fn a() {} }\nelse { fn b() {} }\n}\nfn c() {}";
    check("rust", code, &["function a 2", "function b 3", "function c 5"]);
}

#[test]
fn go() {
    let code = "package p\ntype Keeper struct {\nfee int `json:\"}\"`\n}\ntype Payer interface {\nPay(a int) error\n}\n\
                func (k *Keeper) Pay(a int) error {\nreturn nil\n}\nconst (\nA = 1\n)\nfunc New() {}\n";
    let expected = [
        "struct Keeper 2-4",
        "interface Payer 5-7",
        "function Payer.Pay 6;",
        "function Keeper.Pay 8-10",
        "variable A 12",
        "function New 14",
    ];
    check("go", code, &expected);
}

#[test]
fn vyper() {
    let code = "implements: ERC20\ninterface Token:\n    def pay(a: uint256): nonpayable\nfee: public(uint256)\n\n@external\n@view\n\
                def rate(\na: uint256\n) -> uint256:\n    \"\"\"\ndef no():\n\"\"\"\n    b: uint256 = a\n# note\n    return b\n\nevent Paid:\n    a: uint256\n";
    check(
        "vyper",
        code,
        &[
            "interface Token 2-3",
            "function Token.pay 3;",
            "variable fee 4",
            "function rate 6-16",
            "event Paid 18-19",
        ],
    );
}

#[test]
fn r#move() {
    let code = "module dex::pool;\nuse sui::{coin, sui};\npublic use fun pay as Pool.pay;\nconst E: vector<u8> = b\"}\";\npublic struct Pool has key {\nid: UID\n}\n\
                #[test_only]\npublic(package) fun pay<T>(a: u64) {\nif (a > 0) { abort 0 };\n}\nnative fun hash();\n";
    let expected = [
        "module pool 1-12",
        "variable pool::E 4",
        "struct pool::Pool 5-7",
        "function pool::pay 9-11",
        "function pool::hash 12;",
    ];
    check("move", code, &expected);
    check(
        "move",
        "module 0x1::a {\nspec f { }\nfun f() {}\n}",
        &["module a 1-4", "function a::f 3"],
    );
}

#[test]
fn cairo() {
    let code = "#[starknet::contract]\npub mod Pool {\ncomponent!(path: A, storage: a);\nimpl Own = A::Impl<State>;\n\
                impl PoolImpl<T, impl B: Has<T>> of IPool<T> {\nfn pay(self: @State, a: [u8; 2]) {\nassert(a, '}');\n}\n}\n}";
    check(
        "cairo",
        code,
        &[
            "module Pool 2-10",
            "impl Pool::Own 4",
            "impl Pool::PoolImpl 5-9",
            "function PoolImpl::pay 6-8",
        ],
    );
}

#[test]
fn a_signature_is_known_by_its_line() {
    for (language, line) in [
        ("rust", "pub(crate) async fn pay(a: u8)"),
        ("go", "func (k Keeper) pay("),
        ("move", "public entry fun pay<T>("),
        ("vyper", "def pay("),
    ] {
        let language = language_tagged(language).unwrap();
        let words = Vec::from_iter(language.tokens(line).map(|it| it.text(line)));
        assert_eq!(language.function_name(&words).map(|at| words[at]), Some("pay"));
    }
}

#[test]
fn a_broken_header_still_holds_its_name() {
    let outline = language_tagged("move").unwrap().outline(&Text::new("module {::pool"));
    assert!(outline.declarations.iter().all(|it| it.span.covers(it.name.span)));
}

const PIECES: &[&str] = &[
    "fn ", "fun ", "def ", "func ", "module ", "impl ", "const ", "a", "é", "r#", "::", ":", ";",
    "@", "#", "[", "]", "(", ")", "{", "}", "\"", "'", "`", "\\", "/*", "//", "\n", "    ",
];

proptest! {
    #[test]
    fn any_text_has_tokens_and_an_outline(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..24)) {
        let text = Text::new(pieces.concat());
        let squeezed = |text: &str| String::from_iter(text.split_whitespace());
        for language in languages() {
            prop_assert_eq!(squeezed(&String::from_iter(language.tokens(&text).map(|it| it.text(&text)))), squeezed(&text));
            prop_assert!(language.outline(&text).declarations.iter().all(|it| it.span.covers(it.name.span)));
        }
    }
}
