use findings_workspace::testing::Fixture;

use super::*;

const PROJECT: &str = "--- foundry.toml\n--- src/Jar.sol\ncontract Jar {}\n--- test/unit/Base.sol\nabstract contract Base { function setUp() public {} }\n\
    --- test/Jar.t.sol\npragma solidity ^0.8.0;\ncontract Mock {}\ncontract JarTest {\n    uint private key;\n    function setUp() public {}\n    function test_old() public {}\n}\n\
    --- test/jar.js\ndescribe('Jar', () => {\n  describe('open', () => {\n    it('old', () => {});\n  });\n});\n";
const TEST: &str = "function test_theft() public { new Thief(); }";

fn fixture(poc: &str) -> Fixture {
    Fixture::new(&format!("{PROJECT}--- findings/a.md\n# Theft\n## Proof of Concept\n{poc}\n"))
}

fn assembled(poc: &str) -> Result<Assembled, Unplaced> {
    let fixture = fixture(poc);
    let finding = fixture.finding().1;
    pasted(finding)[0].assemble(&fixture.workspace(), finding, None)
}

#[test]
fn a_function_goes_into_the_test_that_the_finding_names() {
    for naming in [
        "Add this to `test/Jar.t.sol`:",
        "Paste in Jar.t.sol.",
        "In `JarTest`:",
        "In [it](https://x.io/r/blob/main/test/Jar.t.sol):",
    ] {
        let file = assembled(&format!("{naming}\n```js\nimport 'x.sol';\n{TEST}\n```\n```solidity\ncontract Thief {{}}\ncontract Jar {{}}\n```")).unwrap();
        assert_eq!(
            (file.name.as_str(), file.contract.as_deref()),
            ("test/Jar.t.sol", Some("JarTest"))
        );
        let expected = format!(
            "function test_old() public {{}}\n{TEST}\n}}\n\nimport 'x.sol';\n\ncontract Thief {{}}\n"
        );
        assert!(file.text.ends_with(&expected), "{}", file.text);
        assert_eq!([6, 7, 12].map(|line| file.origin(line)), [None, Some(6), Some(9)]);
    }
}

#[test]
fn an_unnamed_test_is_not_guessed() {
    let poc = format!("```solidity\n{TEST}\n```");
    assert!(matches!(assembled(&poc), Err(Unplaced::Unsaid)));
    assert!(matches!(
        assembled(&format!("{poc}\n<!-- findings\npoc_into: test/Gone.sol\n-->")),
        Err(Unplaced::Absent(_))
    ));
    let own = assembled(&format!("{poc}\n<!-- findings\npoc_into: new\n-->")).unwrap();
    assert!(
        own.name == "test/theft.t.sol" && own.text.contains("contract TheftPoc"),
        "{}",
        own.text
    );
}

#[test]
fn its_own_set_up_replaces_the_hosts_and_an_abstract_host_gets_a_child() {
    let file = assembled(&format!(
        "Jar.t.sol\n```solidity\nfunction setUp() public {{ key = 1; }}\n{TEST}\n```"
    ))
    .unwrap();
    assert_eq!(file.text.matches("function setUp").count(), 1);
    let file = assembled(&format!("Base.sol\n```solidity\n{TEST}\n```")).unwrap();
    assert!(
        file.text.ends_with(&format!("contract BasePoc is Base {{\n{TEST}\n}}\n")),
        "{}",
        file.text
    );
}

#[test]
fn a_whole_file_goes_where_its_imports_resolve() {
    let file = assembled(&format!(
        "```solidity\nimport {{Base}} from './Base.sol';\ncontract A is Base {{ {TEST} }}\n```"
    ))
    .unwrap();
    assert_eq!(file.name, "test/unit/theft.t.sol");
}

#[test]
fn a_diff_gives_its_added_lines() {
    let file = assembled(&format!(
        "```diff\n+++ b/test/Jar.t.sol\n     function test_old() public {{}}\n+    {TEST}\n }}\n```"
    ))
    .unwrap();
    assert!(file.text.ends_with(&format!("{{}}\n    {TEST}\n}}\n")), "{}", file.text);
}

#[test]
fn a_kept_file_inherits_the_test_unless_it_needs_what_is_private() {
    let kept = |body: &str| {
        let fixture =
            fixture(&format!("Jar.t.sol\n```solidity\nfunction test_a() public {{ {body} }}\n```"));
        let finding = fixture.finding().1;
        pasted(finding)[0].as_a_file(&fixture.workspace(), finding).unwrap()
    };
    assert!(kept("").text.contains("import \"./Jar.t.sol\";\n\ncontract TheftPoc is JarTest {"));
    let copy = kept("key = 2;");
    assert!(copy.name == "test/theft.t.sol" && copy.text.contains("uint private key"));
}

#[test]
fn a_script_goes_into_the_suite_that_is_named_or_else_the_first() {
    let test = "it('steals', async () => {});";
    let text = |naming: &str| assembled(&format!("{naming}\n```js\n{test}\n```")).unwrap().text;
    assert!(text("Add to test/jar.js").ends_with(&format!("  }});\n{test}\n}});\n")));
    assert!(text("Add to `open` in jar.js").ends_with(&format!("{test}\n  }});\n}});\n")));
}

#[test]
fn a_test_contract_that_is_never_closed_may_end_in_any_character() {
    let poc = format!("In `test/Open.t.sol`:\n```solidity\n{TEST}\n```");
    let host =
        "--- test/Open.t.sol\ncontract OpenTest {\n    function setUp() public {}\n    uint é";
    assert!(assembled(&format!("{poc}\n{host}")).unwrap().text.contains(TEST));
}
