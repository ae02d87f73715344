use super::*;
use crate::testing::Fixture;

/// Asks about the function `f` of the contract `A`, which may inherit it.
fn ask<T>(code: &str, question: impl FnOnce(Functions, &Symbol, &FunctionFacts) -> T) -> T {
    let fixture = Fixture::new(&format!("--- src/A.sol\npragma solidity ^0.8.0;\n{code}"));
    let ws = fixture.workspace();
    let contract = &ws.contracts_named("A")[0];
    let crate::Member::Found(f) = ws.member_at(contract, "f", None) else { panic!("no `f`") };
    let functions = Functions { ws: &ws, commit: None };
    question(functions, &f, &functions.facts(&f, Some(contract)).unwrap())
}

fn access(members: &str) -> Access {
    let state = "address boss; mapping(address => bool) crew; mapping(uint => address) holder; IRoles roles;";
    ask(&format!("contract A {{ {state} {members} }}"), |_, _, facts| facts.access)
}

fn names(facts: &FunctionFacts, kind: FactKind) -> String {
    Vec::from_iter(facts.of_kind(kind).map(|it| it.name.as_str())).join(" ")
}

#[test]
fn a_check_of_the_caller_on_every_path_restricts_a_function() {
    for members in [
        "function f() external { require(msg.sender == boss); }",
        "function f() external { if (boss != _msgSender() && !crew[msg.sender]) revert No(); }",
        "modifier gate { require(crew[msg.sender]); _; } function f() external gate {}",
        "function f() external { address who = msg.sender; g(who); } function g(address a) internal { require(a == boss); }",
        "function f() external { require(isBoss()); } function isBoss() internal view returns (bool) { return msg.sender == boss; }",
        "function f() external { if (roles.hasRole(1, msg.sender) == false) revert(); }",
        "function f() external { assembly { if iszero(eq(caller(), sload(0))) { revert(0, 0) } } }",
        "function f() external onlyRole(0) {}",
    ] {
        assert_eq!(access(members), Access::Restricted, "{members}");
    }
}

#[test]
fn a_check_that_anyone_may_pass_or_go_round_does_not() {
    for members in [
        "function f(uint id) external { require(holder[id] == msg.sender); }",
        "function f(uint id) external { address h = holder[id]; require(h == msg.sender); }",
        "function f(bool b) external { if (b) require(msg.sender == boss); }",
        "function f(bool b) external { if (b) return; require(msg.sender == boss); }",
        "function f() external { require(msg.sender == boss || block.timestamp > 9); }",
        "function f(bool b) external { b && g(); } function g() internal returns (bool) { require(msg.sender == boss); }",
        "function f() external { require(crew[msg.sender]); } function join() external { crew[msg.sender] = true; }",
        "function f() external onlyFriends {}",
        "function f() external { roles.checkRole(1, msg.sender); }",
    ] {
        assert_eq!(access(members), Access::Conditional, "{members}");
    }
}

#[test]
fn what_shuts_out_only_some_is_no_check_and_what_is_not_at_hand_is_unknown() {
    for members in [
        "function f() external { require(!crew[msg.sender]); require(msg.sender != boss); }",
        "function f() external { require(msg.sender == tx.origin); require(msg.sender.code.length == 0); }",
        "function f(IERC20 t) external { require(t.transferFrom(msg.sender, boss, 1)); }",
        "function f(address a) external { g(a); } function g(address a) internal { require(a == boss); }",
        "modifier onlyOwner { _; } function f() external onlyOwner {}",
    ] {
        assert_eq!(access(members), Access::Anyone, "{members}");
    }
    for members in
        ["function f() external whenLive {}", "function f() external { _mint(boss, 1); }"]
    {
        assert_eq!(access(members), Access::Unknown, "{members}");
    }
}

#[test]
fn an_heirs_override_runs_in_place_of_the_hook() {
    let code = "contract B { function f() external { hook(1); } function hook(uint) internal virtual {} }
        contract M is B { uint m; function hook(uint x) internal virtual override { super.hook(x); m = 1; } }
        contract N is B { uint n; function hook(uint x) internal virtual override { super.hook(x); n = 1; } }
        contract A is M, N { function hook(uint x) internal override(M, N) { super.hook(x); } }";
    assert_eq!(ask(code, |_, _, facts| names(facts, FactKind::Write)), "m n");
    assert_eq!(ask(code, |all, f, _| names(&all.facts(f, None).unwrap(), FactKind::Write)), "");
}

#[test]
fn steps_come_in_the_order_in_which_they_run() {
    let code = "library L { function bump(S storage s) internal { s.n++; } function bump(uint) internal {} }
        struct S { uint n; }
        contract A { using L for S; S s; uint[] all; bool busy;
            modifier lock { busy = true; _; delete busy; }
            function f(IERC20 t) external lock { S storage p = s; p.bump(); all.push(t.pull()); emit Done(); } }";
    let order =
        ask(code, |_, _, facts| Vec::from_iter(facts.steps.iter().map(|it| it.name.clone())));
    assert_eq!(order, ["lock", "busy", "L.bump", "s.n", "IERC20.pull", "all", "Done", "busy"]);
}

#[test]
fn an_internal_function_is_reached_through_entry_points_and_tests_do_not_count() {
    let code = "contract A { function f() internal {} function g() private { f(); }
            function open() external { g(); } function shut() external onlyOwner { f(); } }
--- test/A.t.sol
import '../src/A.sol'; contract T is A { function testIt() external { f(); } }";
    let (callers, ways) = ask(code, |all, f, _| {
        let ways = Vec::from_iter(all.ways_in(f).iter().map(|it| (it.name.clone(), it.access)));
        (Vec::from_iter(all.callers(f).iter().map(|it| it.name.clone())), ways)
    });
    assert_eq!(callers, ["A.g", "A.shut"]);
    assert_eq!(ways, [("A.shut".into(), Access::Restricted), ("A.open".into(), Access::Anyone)]);
}

#[test]
fn a_call_through_an_interface_is_a_call_of_what_stands_behind_it() {
    let code = "interface IA { function f() external; } contract A { function f() external {} }
        contract Other { function f() external {} }
        contract User { function use(IA a, Other o) external { a.f();\n o.f(); } }";
    assert_eq!(
        ask(code, |all, f, _| Vec::from_iter(all.callers(f).iter().map(|it| it.code.text.clone()))),
        ["a.f();"]
    );
}

#[test]
fn arithmetic_is_checked_unless_something_in_reach_can_wrap() {
    let is_checked = |body: &str| {
        let code = format!(
            "contract A {{ function f(uint a, uint8 b) external {{ {body} }} function g(uint a) internal {{ unchecked {{ a--; }} }} }}"
        );
        ask(&code, |_, _, facts| facts.checked_by.is_some())
    };
    assert!(
        ["a - 1;", "a + uint256(b);", "for (uint i; i < a;) { unchecked { ++i; } }"]
            .into_iter()
            .all(is_checked)
    );
    assert!(
        !["uint8(a);", "a << 2;", "g(a);", "assembly { a := sub(a, 1) }", "a.toInt();"]
            .into_iter()
            .any(is_checked)
    );
}

#[test]
fn calls_in_a_circle_come_to_an_end() {
    let chain = String::from_iter(
        (0..2000).map(|it| format!("function g{it}() internal {{ g{}(); }}", it + 1)),
    );
    let members = format!(
        "function f() external {{ f(); g0(); }} {chain} function g2000() internal {{ require(msg.sender == boss); }}"
    );
    assert_eq!(access(&members), Access::Unknown);
}
