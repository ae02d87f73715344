//! What a review's PoC must not do, as far as its tokens show. Whether it copies the logic under
//! test is for the reviewer to see.

use findings_code::Token;
use findings_code::solidity::SOLIDITY;
use findings_poc::{is_assertion, is_printing};
use findings_text::Span;
use findings_workspace::SourceFile;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breach {
    pub span: Span,
    /// What the PoC does, and what it should do instead.
    pub message: &'static str,
}

const LOGGING: &str = "logs a value; assert it instead";
const BARE_REVERT: &str = "expects any revert; name the reason or the selector";
const APPROXIMATE: &str = "asserts within a tolerance; assert the exact value";
const BOOLEAN: &str = "compares with a boolean literal; compare the values behind it";
const INTERNAL: &str = "calls an internal function; go through a public one";
const EMPTY: &str = "has an empty test; assert something in it";
const SEVERAL: &str = "asserts again in one exercise function; give each assertion its own";

/// The breaches in `poc`, which is Solidity, TypeScript or Python, in the order of the text.
pub fn breaches(poc: &SourceFile) -> Vec<Breach> {
    let is_python = poc.fence_tag() == "python";
    // Solidity's tokens serve for all three, once Python's comments are blanked.
    let source = if is_python { without_python_comments(&poc.text) } else { poc.text.to_string() };
    let code: Vec<Token> = SOLIDITY.code_tokens(&source).collect();
    let words: Vec<&str> = code.iter().map(|token| token.text(&source)).collect();
    let mut found = Vec::new();
    let mut exercise = Exercise::default();
    for (at, token) in code.iter().enumerate() {
        let previous = at.checked_sub(1).map_or("", |at| words[at]);
        let again = exercise.step(previous, &words[at..], is_python).then_some(SEVERAL);
        let messages = banned(&words[..at], &words[at..]).into_iter().chain(again);
        found.extend(messages.map(|message| Breach { span: token.span, message }));
    }
    found
}

fn banned(before: &[&str], rest: &[&str]) -> Option<&'static str> {
    let previous = before.last().copied().unwrap_or_default();
    Some(match (previous, rest) {
        (_, ["console" | "console2", ".", ..]) => LOGGING,
        ("emit", [event, ..]) if is_printing(event) => LOGGING,
        (_, ["print", "(", ..]) if previous != "." => LOGGING,
        (".", ["expectRevert" | "reverts", "(", ")", ..]) => BARE_REVERT,
        (".", ["reverted", ..]) if !before.iter().rev().take(6).any(|word| *word == "not") => {
            BARE_REVERT
        }
        (".", ["true" | "false", ..]) | ("==" | "is", ["True" | "False", ..]) => BOOLEAN,
        (_, ["closeTo" | "approximately" | "approx", "(", ..]) => APPROXIMATE,
        (_, [name, "(", ..]) if name.starts_with("assertApprox") && previous != "function" => {
            APPROXIMATE
        }
        (_, ["assertEq" | "equal" | "eq" | "strictEqual", "(", arguments @ ..])
            if has_boolean(arguments) =>
        {
            BOOLEAN
        }
        (".", [name, "(", ..]) if name.starts_with("exposed_") => INTERNAL,
        ("function" | "def", [name, "(", after @ ..])
            if name.starts_with("test") && is_empty(previous, after) =>
        {
            EMPTY
        }
        (_, ["it", "(", after @ ..]) if previous != "." && is_empty("function", after) => EMPTY,
        _ => return None,
    })
}

/// How far ahead a pattern looks, in tokens.
const REACH: usize = 64;

/// Whether a whole argument of the call that `arguments` continue is `true` or `false`.
fn has_boolean(arguments: &[&str]) -> bool {
    let mut depth = 0_isize;
    let inside = arguments.iter().take(REACH).map_while(|word| {
        depth += isize::from(matches!(*word, "(" | "[" | "{"))
            - isize::from(matches!(*word, ")" | "]" | "}"));
        (depth >= 0).then_some(if depth == 0 { *word } else { "" })
    });
    inside
        .collect::<Vec<_>>()
        .split(|word| *word == ",")
        .any(|argument| matches!(argument, ["true" | "false"]))
}

fn is_empty(keyword: &str, after: &[&str]) -> bool {
    let mut ahead = after.iter().copied().take(REACH);
    if keyword == "def" {
        ahead.any(|word| word == ")")
            && ahead.any(|word| word == ":")
            && ahead.next() == Some("pass")
    } else {
        ahead.find(|word| matches!(*word, "{" | ";")) == Some("{") && ahead.next() == Some("}")
    }
}

/// Counts the assertions of a function whose name starts with `exercise`.
#[derive(Default)]
struct Exercise {
    assertions: Option<usize>,
    depth: usize,
}

impl Exercise {
    /// Whether the first of `rest` is the second assertion of such a function.
    fn step(&mut self, previous: &str, rest: &[&str], is_python: bool) -> bool {
        match (previous, rest) {
            ("function" | "def" | "const", [name, ..])
                if name.trim_start_matches('_').starts_with("exercise") =>
            {
                *self = Self { assertions: Some(0), depth: 0 }
            }
            ("def", _) => self.assertions = None,
            (_, ["{", ..]) => self.depth += 1,
            (_, ["}", ..]) => {
                self.depth = self.depth.saturating_sub(1);
                self.assertions = self.assertions.filter(|_| is_python || self.depth > 0);
            }
            (_, [name, next, ..])
                if *name == "assert"
                    || (*next == "(" && is_assertion(name) && !is_cheatcode(previous, name)) =>
            {
                self.assertions = self.assertions.map(|count| count + 1);
                return self.assertions == Some(2);
            }
            _ => {}
        }
        false
    }
}

/// `vm.expectRevert(…)` prepares for the next call, and is not counted as an assertion of its own.
fn is_cheatcode(previous: &str, name: &str) -> bool {
    previous == "." && name.starts_with("expect")
}

/// With every byte in its place.
fn without_python_comments(source: &str) -> String {
    let blank = |text: &str| " ".repeat(text.len());
    let parts = source.split("\"\"\"").enumerate().map(|(index, part)| match index % 2 {
        0 => part
            .split_inclusive('\n')
            .map(|line| {
                line.find('#').map_or(line.to_owned(), |at| {
                    format!("{}{}\n", &line[..at], blank(&line[at + 1..]))
                })
            })
            .collect(),
        _ => blank(part),
    });
    parts.collect::<Vec<String>>().join("   ")
}

#[cfg(test)]
mod tests {
    use findings_workspace::testing::Fixture;

    use super::*;

    /// The carets of `file` mark its breaches.
    #[track_caller]
    fn check(name: &str, file: &str) {
        let fixture = Fixture::new(&format!("--- {name}{file}"));
        let found = breaches(&fixture.workspace().file(name).unwrap());
        let spans: Vec<Span> = found.iter().map(|breach| breach.span).collect();
        assert_eq!(
            spans,
            fixture.marks.iter().map(|mark| mark.span).collect::<Vec<_>>(),
            "{found:#?}"
        );
        assert!(
            found
                .iter()
                .zip(&fixture.marks)
                .all(|(breach, mark)| breach.message.contains(&mark.note)),
            "{found:#?}"
        );
    }

    #[test]
    fn solidity() {
        check(
            "POC.sol",
            r#"
function test_a() public { }
         ^^^^^^ empty
function exercise() external {
    // console.log(x);
    console2.log("vm.expectRevert()");
    ^^^^^^^^ logs
    vm.expectRevert(); vm.expectRevert(Denied.selector);
       ^^^^^^^^^^^^ any revert
    assertEq(vault.owed(true), 2);
    assertEq(harness.exposed_mint(1), true);
    ^^^^^^^^ boolean
    ^^^^^^^^ again
                     ^^^^^^^^^^^^ internal
}
function test_b() public { assertEq(a, b); assertApproxEqAbs(a, b, 1); }
                                           ^^^^^^^^^^^^^^^^^ tolerance
"#,
        );
    }

    #[test]
    fn typescript() {
        check(
            "POC.ts",
            r#"
it("a", async () => {});
^^ empty
await expect(a).to.be.reverted; await expect(a).to.be.revertedWith("no");
                      ^^^^^^^^ any revert
await expect(a).not.to.be.reverted;
expect(a).to.be.true;
                ^^^^ boolean
"#,
        );
    }

    #[test]
    fn python() {
        check(
            "POC.py",
            r#"
def test_a(vault):
    ^^^^^^ empty
    pass  # print(x)
def exercise():
    """Don't print(x)."""
    assert a == b
    assert c == True
    ^^^^^^ again
                ^^^^ boolean
def test_b():
    with ape.reverts():
             ^^^^^^^ any revert
"#,
        );
    }
}
