use super::*;

#[test]
fn an_invented_name_is_wrong_whatever_is_said_of_it() {
    for (text, reason) in [
        ("`Till.drainAll()` has no access control.", "`Till` has no `drainAll`"),
        ("`drainAll()` lacks a check.", "no `drainAll`"),
        ("A check is missing in `drainAll()`, which should revert.", "no `drainAll`"),
        (
            "`drainAll()` is open.\n\n## Recommendation\n\nAdd `onlyOwner` to `drainAll()`.",
            "no `drainAll`",
        ),
        (
            "`drainAll()` is open.\n\n## Recommendation\n\nAdd a check to `drainAll()`.",
            "no `drainAll`",
        ),
        ("`Treasury.withdraw()` pays first.", "no `Treasury`"),
        ("`Gate.sol:withdraw()` pays first.", "`Till` declares one"),
    ] {
        assert_wrong(Kind::Name, text, reason);
    }
}

#[test]
fn a_name_that_is_itself_proposed_or_absent_is_not() {
    assert_quiet(
        Kind::Name,
        &[
            "There is no `pauseAll()` or `drainAll()` function.",
            "`Till` lacks a `drainAll()` function.",
            "`Till.drainAll()` does not exist.",
            "`withdraw()` is missing a call to `syncTotals()`.",
            "It should call `syncTotals()` first.",
            "The `AttackVault.receiveHook()` runs, as `UniswapV3Pool.observeAll()` does.",
        ],
    );
}

#[test]
fn a_name_that_may_be_in_a_missing_dependency_is_said_to_be_so() {
    let importer = "--- src/Pool.sol\nimport \"@oz/Base.sol\";\ncontract Pool is Base {}\n";
    let [(_, entry)] = &entries_with(importer, Kind::Name, "`drainAll()` is open.")[..] else {
        panic!()
    };
    assert_eq!(entry.status, Status::Unchecked);
    assert!(entry.reason.contains("not installed"), "{entry:?}");
}

fn status(files: &str, text: &str) -> Status {
    entries_with(files, Kind::Name, text).pop().expect(text).1.status
}

#[test]
fn a_name_is_verified_by_code_and_a_member_by_its_own_type() {
    assert_eq!(status("", "It calls `settleReserve()`."), Status::Unchecked);
    assert_eq!(status("", "It reads `Till.total`."), Status::Verified);
    assert_eq!(status("", "It calls `Till.Paid()`."), Status::Unchecked);
    let rust = "--- src/a.rs\nstruct State;\nstruct Pool;\nimpl Pool { fn apply() {} }\n#[derive(InitSpace)]\nstruct Other;\n";
    for text in ["In src/a.rs it calls `State::apply`.", "In src/a.rs it is `State::INIT_SPACE`."] {
        let (_, row) = entries_with(rust, Kind::Name, text).pop().unwrap();
        assert!(row.status == Status::Unchecked && row.faults.is_empty(), "{row:?}");
    }
}

#[test]
fn a_misremembered_name_is_wrong_though_a_package_is_absent() {
    let shop = "--- src/Shop.sol\nimport '@acme/A.sol';\ncontract Shop { function renewLockPosition() external {} }\n";
    assert_eq!(status(shop, "Then `renewLock()` is called."), Status::Wrong);
    assert_eq!(
        status(shop, "`renewLockPosition()` in the `Shopping` contract is open."),
        Status::Wrong
    );
    assert_eq!(status(shop, "Then `sweepSurplus()` is called."), Status::Unchecked);
    let anchor = "--- src/a.rs\nuse anchor_lang::prelude::*;\nfn go() {}\n";
    assert_eq!(
        status(anchor, "In src/a.rs it trusts `load_instruction_at_checked()`."),
        Status::Unchecked
    );
}

#[test]
fn a_tests_local_is_no_suggestion() {
    let test = "--- test/Till.t.sol\ncontract T { function f() public { uint closingHooks; } }\n";
    assert!(entries_with(test, Kind::Name, "It acts in the `closingHook`.")[0].1.faults.is_empty());
}
