use super::*;

#[test]
fn a_claim_that_the_code_refutes_is_shown_the_line() {
    for (text, line) in [
        ("`sweep()` has no access control.", "Till.sol:25"),
        ("Anyone can call `Till.sweep`.", "Till.sol:25"),
        ("The `sweep` function can be called by anyone.", "Till.sol:25"),
        ("Missing access control in `sweep()` lets funds go.", "Till.sol:25"),
        ("`sweep()` lacks the `onlyOwner` modifier.", "Till.sol:25"),
        ("`withdraw()` has no reentrancy guard.", "Till.sol:17"),
        ("`withdraw()` emits no event.", "Till.sol:22"),
        ("`sweep()` is internal.", "Till.sol:25"),
        ("`deposit()` is a view function.", "Till.sol:12"),
        ("`deposit()` is not payable.", "Till.sol:12"),
    ] {
        assert_wrong(Kind::Claim, text, line);
    }
}

#[test]
fn a_claim_that_it_does_not_plainly_refute_is_left() {
    assert_quiet(
        Kind::Claim,
        &[
            "`deposit()` has no access control.",
            "`sweep()` has no reentrancy guard, and `sweep()` emits no event.",
            "`sweep()` is public.",
            "Anyone can call `sweep()` through the router.",
            "If anyone can call `sweep()`, all is lost.",
            "The `onlyOwner` modifier compares with an unset owner. Anyone can call `sweep()`.",
            "The transfer in `withdraw()` has no reentrancy guard.",
        ],
    );
}

const SHOP: &str = "--- src/Shop.sol
pragma solidity 0.8.20;
contract Stock { function count() public view returns (uint256) {} function _tidy() internal {} }
contract Shop is Stock {
    address keeper;
    uint256 float;
    uint256 fee;
    modifier onlyKeeper() { require(msg.sender == keeper); _; }
    function noteLoss(uint256 amount) external {
        require(msg.sender == keeper);
        float -= amount;
    }
    function setFee(uint256 to) external onlyKeeper {
        if (to > 2000) revert FeeTooHigh();
        _store(to);
    }
    function _store(uint256 to) internal {
        require(to != fee, 'same');
        fee = to;
    }
    function payTab(uint256 amount) external {
        float -= amount;
        fee = 0;
    }
    function round(uint256 amount) external { unchecked { float -= amount; } }
}
";

/// The rule and the message of each warning about a claim.
fn warnings(text: &str) -> Vec<String> {
    let faults = entries_with(SHOP, Kind::Claim, text).into_iter().flat_map(|(_, it)| it.faults);
    faults
        .filter(|it| it.refutes())
        .map(|it| format!("{} {}", it.problem.rule(), it.message))
        .collect()
}

fn diff(lines: &str) -> String {
    format!("See src/Shop.sol:8.\n\n## Recommendation\n\n```diff\n{lines}\n```")
}

#[test]
fn the_code_settles_callers_modifiers_members_and_overflows() {
    for (text, said) in [
        ("Anyone can call `noteLoss()`.", "Shop.sol:9 has `require(msg.sender == keeper);`"),
        ("The setFee function sets it. This function allows any user to call it.", "Shop.sol:12"),
        ("`payTab()` is guarded by `onlyKeeper`.", "has no `onlyKeeper`"),
        ("`Shop` has no `count()`, so the call reverts.", "inherits `count` from `Stock`"),
        ("There is no function `count` in the `Shop` contract.", "inherits `count`"),
        ("In `payTab()` the subtraction underflows and wraps around.", "pragma solidity 0.8.20"),
    ] {
        let found = warnings(text);
        assert!(matches!(&found[..], [only] if only.contains(said)), "{text}: {found:?}");
    }
}

#[test]
fn what_is_near_such_a_claim_draws_no_warning() {
    for text in [
        "`noteLoss()` has the `onlyKeeper` modifier.",
        "`_store()` is guarded by `onlyKeeper`.",
        "`noteLoss` is pure bookkeeping and moves no tokens.",
        "Anyone can call `_store()`.",
        "`Shop` has no `_tidy()`.",
        "`Shop` has no `count()` of its own, and should override it.",
        "In `payTab()` the subtraction underflows, and the wrong amount makes it revert.",
        "In `round()` the subtraction underflows and wraps around.",
        "`payTab()` sets it, and `round()` then underflows and wraps around.",
    ] {
        assert_eq!(warnings(text), [""; 0], "{text}");
    }
}

#[test]
fn a_diff_that_adds_what_its_function_has_is_redundant() {
    for (lines, place) in [
        (
            " function payTab(uint256 amount) external {\n     float -= amount;\n+    fee = 0;\n }",
            "Shop.sol:22",
        ),
        (
            " function setFee(uint256 to) external onlyKeeper {\n+    require(2000 >= to, 'cap');",
            "Shop.sol:13",
        ),
    ] {
        let found = warnings(&diff(lines));
        assert!(
            matches!(&found[..], [it] if it.starts_with("redundant-fix") && it.contains(place)),
            "{found:?}"
        );
    }
    for lines in [
        " function noteLoss(uint256 amount) external {\n     float -= amount;\n+    fee = 0;",
        "     float -= amount;\n+    fee = 0;",
        " function payTab(uint256 amount) external {\n+    fee = 0;\n     float -= amount;\n-    fee = 0;",
        " function payTab(uint256 amount) external {\n     float -= amount;\n+    fee = 0;\n     fee = 0;",
        " function setFee(uint256 to) external onlyKeeper {\n+    require(to < 2000);",
        " function setFee(uint256 to) external onlyKeeper {\n     _store(to);\n+    require(to <= 2000);",
    ] {
        assert_eq!(warnings(&diff(lines)), [""; 0], "{lines}");
    }
}

/// The lines that are shown for the last claim of a finding with that title and text.
fn shown(files: &str, title: &str, text: &str) -> (Vec<usize>, ReceiptRow) {
    let fixture =
        Fixture::new(&format!("{files}--- findings/a.md\n# {title}\n\n## Description\n\n{text}\n"));
    let (ws, (file, finding)) = (fixture.workspace(), fixture.finding());
    let row =
        receipt(&ws, file, finding).with_code().into_iter().rfind(|it| it.kind == Kind::Claim);
    let row = row.unwrap_or_else(|| panic!("{text} is no claim"));
    (row.shown.iter().flat_map(|it| &it.lines).map(|it| it.line).collect(), row)
}

#[test]
fn a_claim_is_shown_the_line_that_bears_on_it_most() {
    for (title, text, line) in [
        ("Bad", "`setFee()` does not check that the fee is below 2000.", 13),
        (
            "Bad",
            "`setFee()` sets the fee.\n\nIt never checks whether it is the same as before.",
            17,
        ),
        (
            "`noteLoss` is open",
            "An attacker can lower the float at will: there is no access control.",
            9,
        ),
        ("Bad", "`fee` is never reset to zero.", 22),
        (
            "Bad",
            "See src/Shop.sol:12-15.\n\n## Recommendation\n\nAdd a check that it is not too high.",
            13,
        ),
    ] {
        let (lines, row) = shown(SHOP, title, text);
        assert_eq!(
            (lines.first(), row.status),
            (Some(&line), Status::Unchecked),
            "{text}: {lines:?}"
        );
        assert!(lines.len() <= 5);
    }
}

#[test]
fn a_claim_about_another_language_is_listed_as_unchecked() {
    let rust = "--- src/lib.rs\npub fn set_fee(to: u64) { assert!(to < 9); }\n";
    let (lines, row) = shown(rust, "Bad", "`set_fee` does not check the fee.");
    assert_eq!((lines.len(), row.status), (0, Status::Unchecked));
    assert!(row.reason.contains("Solidity"));
}
