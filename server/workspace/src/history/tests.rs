use findings_syntax::Citation;
use findings_text::Edit;
use findings_text::Text;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use super::{commit_address, file_at, permalink, pinned, reanchor, trace};
use crate::testing::Fixture;

const OLD: &str = "contract Pool {
    uint256 fee;
    function join(uint256 amount) external {
        require(amount > 0);
        shares[msg.sender] += amount;
    }
    function leave(uint256 amount) external {
        require(amount > 0);
        shares[msg.sender] -= amount;
        token.transfer(msg.sender, amount - fee);
    }
}";

fn history(now: &str) -> String {
    format!("--- src/Pool.sol @abc1234\n{OLD}\n{now}\n")
}

/// What became of those lines of `OLD`, given the files of the working copy.
fn traced(lines: &str, now: &str) -> String {
    let fixture = Fixture::new(&history(now));
    let ws = fixture.workspace();
    let citation = Citation::parse(&format!("src/Pool.sol:{lines}")).unwrap();
    let trace = trace(&ws, &ws.resolve_at(&citation, Some("abc1234")).located().unwrap(), None);
    format!("{:?} {}", trace.drift, trace.place.map(|place| place.label()).unwrap_or_default())
}

fn edited(from: &str, to: &str) -> String {
    assert!(OLD.contains(from));
    format!("--- src/Pool.sol\n{}", OLD.replacen(from, to, 1))
}

fn lines_of_old(lines: Lines) -> String {
    let text = Text::new(OLD);
    format!("{}\n", text.slice(text.lines_span(lines)))
}

#[test]
fn code_that_stays_the_same_is_unchanged_or_moved() {
    let noted = edited("    function leave", "    // @audit no pause\n    function leave");
    assert_eq!(traced("3-6", &noted), "Unchanged src/Pool.sol:3-6");
    assert_eq!(traced("9-10", &noted), "Moved src/Pool.sol:10-11");
    assert_eq!(traced("11", &noted), "Moved src/Pool.sol:12");
}

#[test]
fn comments_and_layout_change_no_code() {
    assert_eq!(
        traced("9", &edited("-= amount;", "-= amount; // @audit late")),
        "Reformatted src/Pool.sol:9"
    );
    assert_eq!(
        traced("10", &edited("(msg.sender, amount - fee)", "(\nmsg.sender,\namount - fee\n)")),
        "Reformatted src/Pool.sol:10-13"
    );
}

#[test]
fn edited_code_is_changed_and_removed_code_is_deleted() {
    assert_eq!(
        traced(
            "10",
            &edited(
                "token.transfer(msg.sender, amount - fee)",
                "emit Left();\ntoken.safeTransfer(msg.sender, amount)"
            )
        ),
        "Changed src/Pool.sol:11"
    );
    assert_eq!(
        traced("8-10", &edited("        shares[msg.sender] -= amount;\n", "")),
        "Changed src/Pool.sol:8-9"
    );
    assert_eq!(
        traced("9", &edited("        shares[msg.sender] -= amount;\n", "")),
        "Deleted src/Pool.sol"
    );
    let paid_first =
        OLD.replace("        token.transfer(msg.sender, amount - fee);\n", "").replace(
            "        shares[msg.sender] -=",
            "token.transfer(msg.sender, amount);\nshares[msg.sender] -=",
        );
    assert_eq!(traced("10", &format!("--- src/Pool.sol\n{paid_first}")), "Changed src/Pool.sol:9");
    assert_eq!(traced("9", "--- src/Other.sol\ncontract Other {}"), "Deleted ");
}

#[test]
fn a_line_is_not_taken_for_its_twin_in_another_function() {
    assert_eq!(traced("4", &edited(&lines_of_old(Lines::new(3, 6)), "")), "Deleted src/Pool.sol");
    let swapped = [Lines::new(1, 2), Lines::new(7, 11), Lines::new(3, 6), Lines::one(12)]
        .map(lines_of_old)
        .concat();
    assert_eq!(traced("4", &format!("--- src/Pool.sol\n{swapped}")), "Moved src/Pool.sol:9");
    assert_eq!(traced("8", &format!("--- src/Pool.sol\n{swapped}")), "Moved src/Pool.sol:4");
}

#[test]
fn code_is_followed_into_a_renamed_file_and_into_another() {
    let renamed = format!("--- src/core/Vault.sol\n{}", OLD.replace("Pool", "Vault"));
    assert_eq!(traced("9", &renamed), "Moved src/core/Vault.sol:9");
    let leave = lines_of_old(Lines::new(7, 11));
    assert_eq!(
        traced(
            "9-10",
            &format!("{}\n--- src/Exit.sol\ncontract Exit {{\n{leave}}}", edited(&leave, ""))
        ),
        "Moved src/Exit.sol:4-5"
    );

    let fixture = Fixture::new(&history(&renamed));
    let by_new_name = fixture
        .workspace()
        .resolve_at(&Citation::parse("src/core/Vault.sol:9").unwrap(), Some("abc1234"));
    assert_eq!(by_new_name.located().unwrap().label(), "src/Pool.sol:9");
}

#[test]
fn a_permalink_names_the_pinned_lines() {
    let settings = "--- findings.toml\nrepository = \"git@github.com:acme/pool.git\"\n";
    let fixture = Fixture::new(&format!(
        "{settings}{}",
        history(&edited("    uint256 fee;", "    // @audit\n    uint256 fee;\n    bool paused;"))
    ));
    let ws = fixture.workspace();
    let link = |line| {
        Some(
            permalink(
                &ws,
                &pinned(
                    &ws,
                    &ws.file("src/Pool.sol").unwrap(),
                    Some(Lines::one(line)),
                    Some("abc1234"),
                )?,
            )
            .map(|link| link.url),
        )
    };
    assert_eq!(
        link(7),
        Some(Ok("https://github.com/acme/pool/blob/abc1234/src/Pool.sol#L5".to_owned()))
    );
    assert_eq!(link(4), None, "that line is newer than the pin");
}

#[test]
fn a_commit_has_an_address_only_on_a_host_whose_links_are_known() {
    let address = |repository: &str| {
        let settings = format!("--- findings.toml\nrepository = \"https://{repository}\"\n");
        commit_address(&Fixture::new(&(settings + &history(""))).workspace(), "abc1234")
    };
    assert_eq!(
        address("github.com/acme/pool").unwrap(),
        "https://github.com/acme/pool/commit/abc1234"
    );
    assert_eq!(address("dev.azure.com/acme/dex/_git/pool"), None);
}

fn reanchored(finding: &str, now: &str, accept_changed: bool) -> String {
    let fixture = Fixture::new(&format!(
        "--- findings/a.md\n{finding}\n{}",
        history(&now.replacen(".sol\n", ".sol @def5678\n", 1))
    ));
    let finding = fixture.finding().1;
    match reanchor(
        &fixture.workspace(),
        finding,
        Anchoring { from: None, to: Some("def5678"), accept_changed },
    ) {
        Reanchored::Moved { edits, .. } => Edit::apply(&finding.text, &edits),
        Reanchored::Held(why) => why,
    }
}

#[test]
fn a_finding_moves_whole_or_not_at_all() {
    let finding = |commit: &str, file: &str, line: usize| {
        format!(
            "---\ncommit: {commit}\ncontext:\n  - {file}:{line}\n---\nSee [Pool#L{line}](https://github.com/acme/pool/blob/{commit}/{file}#L{line})."
        )
    };
    let before = finding("abc1234", "src/Pool.sol", 9);
    assert_eq!(
        reanchored(&before, &format!("--- src/v2/Pool.sol\n\n{OLD}"), false).trim_end(),
        finding("def5678", "src/v2/Pool.sol", 10)
    );
    let changed =
        edited("        shares[msg.sender] -= amount;", "\nshares[msg.sender] -= amount + fee;");
    assert_eq!(reanchored(&before, &changed, false), "the code at src/Pool.sol:9 has changed");
    assert_eq!(
        reanchored(&before, &changed, true).trim_end(),
        finding("def5678", "src/Pool.sol", 10).replace("\n---", "\naudited_commit: abc1234\n---")
    );
}

/// Few lines, so that most have twins.
const POOL: [&str; 8] = [
    "a += 1;",
    "require(a > b);",
    "b = pay(a, b);",
    "",
    "// note",
    "if (a > 1) { b = 0; }",
    "  a += 1;",
    "emit Paid(a);",
];

fn source(functions: &[(usize, Vec<usize>)]) -> String {
    let function = |(name, body): &(usize, Vec<usize>)| {
        format!(
            "function f{name}() external {{\n{}}}\n",
            body.iter().map(|line| format!("{}\n", POOL[*line])).collect::<String>()
        )
    };
    format!("contract C {{\n{}}}\n", functions.iter().map(function).collect::<String>())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn after_random_edits_a_moved_range_holds_the_same_text(
        bodies in prop::collection::vec(prop::collection::vec(0..POOL.len(), 1..7), 2..5),
        edits in prop::collection::vec((0..6_u8, 0..99_usize, 0..99_usize), 1..5),
    ) {
        let before: Vec<_> = bodies.into_iter().enumerate().collect();
        let mut after = before.clone();
        for (kind, a, b) in edits {
            let count = after.len();
            let body = &mut after[a % count].1;
            match kind {
                0 | 1 => body.insert(b % (body.len() + 1), a % POOL.len()),
                2 if !body.is_empty() => drop(body.remove(b % body.len())),
                3 => after.swap(a % count, b % count),
                4 if count > 1 => drop(after.remove(a % count)),
                _ => after.insert(a % count, (100 + count + 100 * b, vec![b % POOL.len()])),
            }
        }
        let fixture = Fixture::new(&format!("--- C.sol @abc1234\n{}--- C.sol\n{}", source(&before), source(&after)));
        let ws = fixture.workspace();
        let old = file_at(&ws, "abc1234", "C.sol").unwrap().unwrap();
        let count = old.text.line_count();
        for lines in (1..=count).flat_map(|first| (first..=count.min(first + 5)).map(move |last| Lines::new(first, last))) {
            let located = Located { file: old.clone(), lines: Some(lines), pin: Pin::Read { commit: "abc1234".into() }, certain: true };
            let Trace { drift, place } = trace(&ws, &located, None);
            let now = place.as_ref().and_then(|place| Some(place.file.text.slice(place.file.text.lines_span(place.lines?))));
            prop_assert_eq!(drift <= Drift::Moved, now == Some(old.text.slice(old.text.lines_span(lines))), "{} is {:?}", lines, drift);
            // Calling everything changed would pass that, so code in an untouched function must be found.
            let holder = old.outline().callables_in(lines).find(|function| function.lines.contains(lines.first) && function.lines.contains(lines.last));
            let is_untouched = holder.is_some_and(|function| source(&after).contains(old.text.slice(function.span)));
            prop_assert!(!is_untouched || drift <= Drift::Moved, "{} is {:?}", lines, drift);
        }
    }
}
