use super::*;

const SIGNATURE: &str = "function withdraw(uint256 amt) external nonReentrant {";
const INVENTED: &str =
    "    uint256 fee = amt / divisor;\n    treasury.collect(fee);\n    rewards.notify(fee);";

fn block(lead: &str, code: &str) -> String {
    format!("{lead}\n\n```solidity\n{code}\n```")
}

#[test]
fn a_block_that_is_offered_as_the_source_must_be_it() {
    let function = format!("{SIGNATURE}\n{INVENTED}\n}}");
    for lead in
        ["It pays:", "It should revert, but reads Chainlink:", "See https://example.org/docs:"]
    {
        assert_wrong(Kind::Snippet, &block(lead, &function), "not the code of `withdraw`");
    }
    assert_wrong(
        Kind::Snippet,
        &block("src/Till.sol:18-20", INVENTED),
        "not the code of src/Till.sol:18-20",
    );
}

#[test]
fn other_code_is_not_called_wrong() {
    let function = format!("{SIGNATURE}\n{INVENTED}\n}}");
    let commented =
        "uint256 legacyReserve = computeReserve(total);\nsettleReserve(legacyReserve, owner);";
    let of_dependency = format!(
        "{SIGNATURE}\n    total -= amt;\n}}\nfunction _inherited() internal {{\n{INVENTED}\n}}"
    );
    assert_quiet(
        Kind::Snippet,
        &[
            &block("It should be:", &function),
            &block("We suggest this.", &function),
            &block("Aave has:", &function),
            &block("An unrelated piece:", INVENTED),
            &block("It pays:", &format!("{SIGNATURE}\n{commented}\n}}")),
            &block("It pays:", &of_dependency),
            &block(
                "src/Till.sol:19",
                &format!("function transfer(uint256 value) internal {{\n{INVENTED}\n}}"),
            ),
            &block(
                "It pays:",
                &format!("function withdraw(\n    address to\n) external {{\n{INVENTED}\n}}"),
            ),
        ],
    );
}

#[test]
fn a_block_that_is_nowhere_is_unchecked() {
    let [(_, entry)] = &entries(Kind::Snippet, &block("It pays:", INVENTED))[..] else { panic!() };
    assert_eq!(
        (entry.status, entry.faults[0].problem.rule()),
        (Status::Unchecked, "unchecked-code")
    );
}

#[test]
fn a_statement_in_backticks_is_a_quote() {
    assert_wrong(
        Kind::Snippet,
        "It runs `require(bal[msg.sender] > amt, \"low\");` first.",
        "which has `require(bal[msg.sender] >= amt",
    );
    assert_wrong(Kind::Snippet, "It runs `bal[msg.sender] = 0;` last.", "");
    assert_wrong(
        Kind::Snippet,
        "It runs `treasury.collect(owner, fee);` last.",
        "no such statement",
    );
    assert_quiet(
        Kind::Snippet,
        &[
            "It runs `total -= amt;` and `require(bal[msg.sender] >= amt)`.",
            "It lacks `require(to != address(0), \"zero\");`.",
            "The correct update should be:\n\n`total -= amt + fee;`",
            "So `total += deposited = 100e18` (line 14 of Till.sol).",
            "With `owner = false` (line 7 of Till.sol) it reverts.",
            "In Till.sol the call `settleReserve(legacyReserve, owner);` is commented out.",
        ],
    );
}

#[test]
fn a_block_that_is_too_long_to_compare_is_not_verified() {
    let status = |rest: &str| {
        entries(Kind::Snippet, &block("It pays:", &format!("{SIGNATURE}{rest}")))[0].1.status
    };
    assert_eq!(status(""), Status::Verified);
    assert_eq!(status(&("\n".repeat(400) + INVENTED)), Status::Unchecked);
    assert_eq!(status(&format!("\npay({}fee);", "fee + ".repeat(70))), Status::Unchecked);
}

#[test]
fn one_changed_operator_is_caught_in_a_quote_of_one_line() {
    assert_wrong(
        Kind::Snippet,
        "It has:\n\n```solidity\nbal[msg.sender] += amt;\n```",
        "bal[msg.sender] -= amt;",
    );
    assert_wrong(
        Kind::Snippet,
        "The condition `bal[msg.sender] > amt` is too strict.",
        "bal[msg.sender] >= amt",
    );
    assert_quiet(
        Kind::Snippet,
        &[
            "It reverts on the condition `bal[msg.sender] < amt`.",
            "Suppose that `bal[msg.sender] > amt`.",
            "The line should have a plus:\n\n```solidity\nbal[msg.sender] += amt;\n```",
        ],
    );
}

#[test]
fn examples_copies_and_other_versions_are_no_misquotes() {
    let changed = "function deposit() external payable whenOpen {\n    bal[msg.sender] -= msg.value;\n    total += msg.value;\n}\n```";
    for text in [
        "The guest calls `withdraw(5);`.".to_owned(),
        format!("```solidity\n// BEFORE (VULNERABLE):\n{changed}"),
        format!("```solidity\n// v2: counted apart\n{changed}"),
        format!("Save this as `Mini.sol`\n\n```solidity\n{changed}"),
    ] {
        let rows = entries(Kind::Snippet, &text);
        assert!(
            matches!(&rows[..], [(_, row)] if row.status == Status::Unchecked),
            "{text}: {rows:?}"
        );
    }
    assert_wrong(Kind::Snippet, &format!("```solidity\n{changed}"), "+= msg.value");
    assert_quiet(
        Kind::Snippet,
        &[
            "```solidity\nrequire(bal[msg.sender] >= amt, \"l...\");\npayable(msg.sender).transfer(amt);\n```",
        ],
    );
}
