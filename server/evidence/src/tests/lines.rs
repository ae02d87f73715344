use super::*;

/// The lines of `Till.sol` that `text` is taken to cite.
fn cited(text: &str) -> String {
    let places = entries(Kind::Citation, text).into_iter().filter_map(|(_, entry)| entry.place);
    let own = places.filter(|place| place.file.name == "src/Till.sol");
    own.filter_map(|place| Some(place.lines?.to_string())).collect::<Vec<_>>().join(" ")
}

#[test]
fn lines_are_read_as_people_write_them() {
    let misread: Vec<_> = [
        ("`Till.sol:18, 20, 21-22`", "18 20 21-22"),
        ("`Till.sol:18,20`", "18 20"),
        ("`Till.sol` line 18", "18"),
        ("`src/Till.sol`, lines 18–20", "18-20"),
        ("`Till.sol` (lines 18, 20)", "18 20"),
        ("src/Till.sol: Lines 18, 20, 21", "18 20 21"),
        ("`Till.sol` L18, L20", "18 20"),
        ("(Till.sol L18-20)", "18-20"),
        ("`Till.sol:18–20`", "18-20"),
        ("`Till.sol:18+`", "18"),
        ("`src/Till.sol:L18`", "18"),
        ("`Till.sol:12`, `withdraw` at `:17-23`", "12 17-23"),
        ("Till.sol lines 18/20", "18 20"),
        ("`Till.sol:withdraw()` (lines 18-20)", "17-23 18-20"),
        ("Found in src/Till.sol [Line: 18](src/Till.sol#L18)", "18"),
        ("[Till.withdraw(uint256)](src/Till.sol#L17-L23)", "17-23"),
        ("(src/Till.sol#17-23)", "17-23"),
        ("`/Users/me/project/src/Till.sol:18`", "18"),
        ("It is in `Till.sol`.\n\nThe guard (line 18) is weak, as at L20.", "18 20"),
        ("`withdraw()` (line 18)", "18"),
        ("`Till.withdraw()` L18", "18"),
        ("Lines 17-23 (`withdraw`)", "17-23"),
        ("`withdraw`, L18/L20 and L21–L22", "18 20 21-22"),
        ("In `Till.sol`, see line 21: `total -= amt;`", "21"),
        ("**File:** src/Till.sol\n**Lines:** 18–20, 22", "18-20 22"),
        ("**File:** src/Till.sol\n**Line:** ~18", "18"),
        ("| File | Line |\n|---|---|\n| `Till.sol` | 18 |", "18"),
        ("| File | Where |\n|---|---|\n| `Till.sol` | L18-20 |", "18-20"),
        ("```solidity\n// Till.sol:21\ntotal -= amt;\n```", "21"),
        ("In `Till.sol`:\n\n```solidity\ntotal -= amt; // L21\n```", "21"),
        ("In `Till.sol`:\n\n```solidity\n// Line 21\ntotal -= amt;\n```", "21"),
        ("In `Till.sol`:\n\n```\n20 | bal[msg.sender] -= amt;\n21 | total -= amt;\n```", "20-21"),
        ("In `Till.sol`:\n\n```\n  20: bal[msg.sender] -= amt;\n→ 21: total -= amt;\n```", "20-21"),
        ("```\nTill.sol:21 — total -= amt;\n```", "21"),
    ]
    .into_iter()
    .map(|(text, lines)| (text, lines, cited(text), wrong(Kind::Citation, text)))
    .filter(|(_, lines, read, said)| lines != read || !said.is_empty())
    .collect();
    assert!(misread.is_empty(), "{misread:#?}");
}

#[test]
fn sizes_layers_and_ids_are_no_lines() {
    for text in [
        "`Till.sol` (420 lines)",
        "Till.sol (420 LOC)",
        "`Till.sol` bridges from L1 to L2.",
        "| File | Lines |\n|---|---|\n| `Till.sol` | 420 |",
        "`Till.sol`\n\n### L12: A second flaw",
        "`Till.sol`, as in [L10]",
    ] {
        assert_eq!(cited(text), "", "{text}");
    }
}

#[test]
fn a_line_whose_file_is_unsure_is_unchecked() {
    for text in [
        "Both `Till.sol` and `Gate.sol` are affected.\n\nSee line 20.",
        "`Gate.sol` copies line 20 of the upstream vault.",
        "In `Gate.sol`.\n\nhttps://example.org/address/0x1#code\nline 20:",
    ] {
        let (_, entry) = entries(Kind::Citation, text).pop().unwrap();
        assert_eq!(entry.status, Status::Unchecked, "{text}: {entry:?}");
    }
}

#[test]
fn lines_that_miss_their_subject_are_wrong() {
    for (text, reason) in [
        ("`withdraw()` (line 13)", "is at Till.sol:17-23, not at 13, which is in `deposit`"),
        ("[withdraw](src/Till.sol#L13)", "is at Till.sol:17-23"),
        ("In `Till.sol`, L13: `total -= amt;`", "is at Till.sol:21"),
        ("`withdraw()` in Gate.sol:3", "Gate.sol has no `withdraw`"),
        (
            "src/Till.sol:26\n```solidity\nbal[msg.sender] -= amt;\ntotal -= amt;\n```",
            "Till.sol:20-21",
        ),
        (
            "In `Till.sol`:\n\n```\n10: bal[msg.sender] -= amt;\n11: total -= amt;\n```",
            "Till.sol:20-21",
        ),
    ] {
        assert_wrong(Kind::Citation, text, reason);
    }
}

#[test]
fn what_only_stands_near_a_link_is_not_its_subject() {
    assert_quiet(
        Kind::Citation,
        &[
            "See this [link](src/Till.sol#L18).",
            "[Till](src/Till.sol#L18) pays first.",
            "When `total > 0`, [funds are sent](src/Till.sol#L26).",
            "`sweep()` omits a check for `bal[msg.sender]` (lines 25-27 of Till.sol).",
            "**File:** Gate.sol\n**Lines:** 2-4, called from `Till.withdraw` L18",
            "`withdraw()` does not call `deposit()` (line 20).",
        ],
    );
}

fn statuses(files: &str, text: &str) -> Vec<Status> {
    entries_with(files, Kind::Citation, text).into_iter().map(|(_, it)| it.status).collect()
}

/// The text of the first fix of the first fault of a citation.
fn fix(files: &str, text: &str) -> String {
    let mut faults =
        entries_with(files, Kind::Citation, text).into_iter().flat_map(|(_, it)| it.faults);
    faults.next().expect(text).fixes[0].0.clone()
}

#[test]
fn lines_are_verified_only_by_what_they_hold() {
    for (text, status) in [
        ("See Till.sol:19.", Status::Unchecked),
        ("`withdraw()` is unsafe.\n\nSee Till.sol:19.", Status::Verified),
        ("`withdraw()` is unsafe.\n\nSee Till.sol:26.", Status::Unchecked),
        (
            "`sweep()` is fine.\n\nThat `withdraw()` is unsafe can be seen from Till.sol:26 too.",
            Status::Unchecked,
        ),
        ("See Till.sol:21 for why `total` shrinks.", Status::Verified),
        (
            "See Till.sol:20, too.\n\nIt has:\n\n```solidity\nbal[msg.sender] -= amt;\ntotal -= amt;\n```",
            Status::Verified,
        ),
    ] {
        assert_eq!(statuses("", text), [status], "{text}");
    }
}

#[test]
fn lines_that_contradict_their_sentence_get_the_line_of_the_statement() {
    let file = "In src/Till.sol it goes wrong.\n\n";
    assert_eq!(
        fix("", &format!("{file}`withdraw()` makes the transfer on line 13.")),
        "Cite line 19"
    );
    assert_eq!(
        fix("", &format!("{file}`total` is lowered on line 18 of `withdraw()`.")),
        "Cite line 21"
    );
    let calls = "--- src/Shop.sol\ncontract Shop {\n function refund() external {\n  a = 1;\n  b = 2;\n  c = 3;\n  _send();\n }\n function _send() internal {}\n}\n";
    assert_eq!(
        fix(calls, "In src/Shop.sol it goes wrong.\n\n`refund()` calls `_send()` on line 3."),
        "Cite line 6"
    );
    assert_quiet(
        Kind::Citation,
        &[&format!("{file}`total` is not checked on line 18 of `withdraw()`.")],
    );
}

#[test]
fn a_closing_brace_or_another_types_function_is_not_the_function() {
    assert_wrong(Kind::Citation, "`deposit()` (Till.sol:15-21) takes it.", "is at Till.sol:12-15");
    assert_wrong(
        Kind::Citation,
        "See src/Till.sol.\n\n`withdraw()` (L7-9) pays.",
        "is at Till.sol:17-23",
    );
    let rust = "--- src/a.rs\nimpl Deposit {\n    fn apply() {}\n}\nimpl Receive {\n    fn apply() {}\n}\n";
    assert_eq!(statuses(rust, "`Deposit::apply` (src/a.rs:5) is wrong."), [Status::Wrong]);
    assert_eq!(statuses(rust, "`Deposit::apply` (src/a.rs:2) is wrong."), [Status::Verified]);
}

#[test]
fn a_block_must_be_from_the_lines_that_lead_into_it() {
    let block = "\n\n```solidity\nbal[msg.sender] -= amt;\ntotal -= amt;\n```";
    assert_wrong(
        Kind::Citation,
        &format!("src/Gate.sol:2-3{block}"),
        "src/Till.sol:20-21, not in Gate.sol",
    );
    assert_wrong(
        Kind::Citation,
        &format!("In `src/Till.sol:13-14` it is counted:{block}"),
        "is at Till.sol:20-21",
    );
}

#[test]
fn lines_of_the_working_copy_in_a_pinned_finding_get_those_of_the_pin() {
    let code = "contract Jar {\n    function fill() external {\n        level += 1;\n    }\n    function empty() external {\n        level = 0;\n    }\n}\n";
    let files = format!(
        "--- findings.toml\ncommit = \"abc1234\"\n--- src/Jar.sol @abc1234\n{code}--- src/Jar.sol\n// one\n// two\n// three\n{code}"
    );
    assert_eq!(
        fix(&files, "`fill()` (src/Jar.sol:5-7) is wrong."),
        "Cite 2-4, as at the pinned commit"
    );
    assert_eq!(statuses(&files, "`fill()` (src/Jar.sol:2-4) is wrong."), [Status::Verified]);
}

#[test]
fn a_label_must_name_the_place_that_its_link_leads_to() {
    assert_wrong(
        Kind::Citation,
        "See [Gate.sol#L19](src/Till.sol#L19).",
        "the label says `Gate.sol`",
    );
    assert_wrong(Kind::Citation, "See [line 13](src/Till.sol#L19).", "the label says line 13");
    assert_quiet(
        Kind::Citation,
        &["[Till.sol:17-23](src/Till.sol#L19)", "[the call to `Gate.sol`](src/Till.sol#L19)"],
    );
}

#[test]
fn a_file_of_an_absent_package_and_a_line_of_a_tests_log_are_unchecked() {
    let files = "--- src/Shop.sol\nimport '@acme/RateSource.sol';\n--- src/mocks/MockRateSource.sol\n--- test/Till.t.sol\n";
    assert_eq!(statuses(files, "It trusts `RateSource.sol:30-34`."), [Status::Unchecked]);
    assert_eq!(statuses(files, "```\n  Till.t.sol:41: failed\n```"), [Status::Unchecked]);
}
