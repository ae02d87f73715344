use findings_workspace::testing::Fixture;

const POOL: &str = "contract Pool {
    uint total;
    function deposit(uint amount) external {
        require(amount > 0);
        total += amount; // Booked.
        emit Moved(amount);
    }
    function withdraw(
        address to,
        uint amount
    ) external {
        require(amount > 0);
        if (open) {
            send(to, amount
                - fee);
        }
        total -= amount;
    }
}
";

/// The lines that the fix removes and adds, with their numbers; or why it does not apply.
fn applied(cited: &str, diffs: &[&str]) -> String {
    let blocks: String = diffs.iter().map(|diff| format!("```diff\n{diff}\n```\n")).collect();
    // A diff's headers would start a file of the fixture.
    let mut fixture = Fixture::new(&format!("--- src/Pool.sol\n{POOL}--- findings/a.md\n# A\n"));
    let text = format!("# Theft\n## Description\nSee {cited}.\n## Recommendation\n{blocks}");
    fixture.snapshot.set_text(&fixture.path("findings/a.md"), findings_text::Text::new(text));
    let fixed = match super::apply(&fixture.workspace(), fixture.finding().1, None) {
        Ok(fixed) => fixed,
        Err(why) => return why,
    };
    let (old, new) = &fixed.files["src/Pool.sol"];
    let [old, new] = [old, new].map(|it| Vec::from_iter(it.text.as_str().split_inclusive('\n')));
    let steps = findings_text::diff::steps(&old, &new);
    let changes = steps.iter().flat_map(|step| step.iter_changes(&old, &new));
    let changes = changes.filter_map(|it| match (it.old_index(), it.new_index()) {
        (Some(at), None) => Some(format!("-{} {}", at + 1, it.value().trim())),
        (None, Some(at)) => Some(format!("+{} {}", at + 1, it.value().trim())),
        _ => None,
    });
    changes.chain(fixed.notes).collect::<Vec<_>>().join("\n")
}

#[test]
fn indentation_comments_marks_and_headers_do_not_count() {
    for diff in [
        "-total += amount;\n+total += 1;",
        "  +   total += 1;\n  -   total  +=  amount; // @audit",
        "--- a/src/Pool.sol\n+++ b/src/Pool.sol\n@@ -90,1 +90,1 @@\n-- total += amount;\n++ total += 1;",
        "function deposit(...) {\n  --- SKIP ---\n4     require(amount > 0);\n- 5: total += amount;\n+ // Why.\n+ total += 1;\n  [...]\n}",
    ] {
        assert_eq!(
            applied("it", &[diff]),
            "-5 total += amount; // Booked.\n+5 total += 1;",
            "{diff}"
        );
    }
}

#[test]
fn added_lines_go_beside_the_line_that_they_touch() {
    for (diff, expected) in [
        (
            "function withdraw(address to, uint amount) external {\n+ check();\n...\n}",
            "+12 check();",
        ),
        ("function withdraw(...) {\n...\n+ check();\n}", "+18 check();"),
        ("send(to, amount\n    - fee);\n+ check();", "+16 check();"),
        ("...\n+ check();\ntotal -= amount;", "+17 check();"),
        ("+ function pause() external {}", "+19 function pause() external {}"),
    ] {
        assert_eq!(applied("Pool.sol:17", &[diff]), expected, "{diff}");
    }
}

#[test]
fn a_brace_after_a_gap_closes_the_block_that_the_diff_means() {
    for (diff, expected) in [
        ("if (open) {\n...\n+ check();\n}", "+16 check();"),
        ("if (open) {\n...\n}\n+ check();", "+17 check();"),
        ("function withdraw(...) {\nif (open) {\n...\n}\n...\n+ check();\n}", "+18 check();"),
        ("function withdraw(...) {\n...\n}\n+ check();\n...\n}", "+17 check();"),
        ("function withdraw(...) {\n...\n}\n+ function pause() {}", "+19 function pause() {}"),
        ("function deposit(...) {\n...\n}\n+ uint paused;", "+8 uint paused;"),
    ] {
        assert_eq!(applied("Pool.sol", &[diff]), expected, "{diff}");
    }
}

#[test]
fn a_brace_that_may_close_several_blocks_is_not_guessed_at() {
    let code = "contract Pool {\n function pay() external {\n  if (a) {\n   b();\n  }\n  if (c) {\n   d();\n  }\n  e();\n }\n}\n";
    let apply = |end: &str| {
        let diff = format!("function pay() external {{\n...\n}}\n+ check();\n{end}");
        let finding =
            format!("# Theft\n## Description\nIt.\n## Recommendation\n```diff\n{diff}\n```");
        let fixture =
            Fixture::new(&format!("--- src/Pool.sol\n{code}--- findings/a.md\n{finding}\n"));
        super::apply(&fixture.workspace(), fixture.finding().1, None).map(|it| it.diff())
    };
    assert!(apply("...").unwrap_err().contains("equally well"));
    assert!(apply("e();").unwrap().contains("+  check();\n   e();"));
}

#[test]
fn functions_may_come_in_any_order_and_lines_may_move() {
    let diff = "function withdraw(...) {\n+ total -= amount;\nif (open) {\n...\n- total -= amount;\n}\nfunction deposit(uint amount) external {\n- require(amount > 0);";
    assert_eq!(
        applied("it", &[diff]),
        "-4 require(amount > 0);\n+11 total -= amount;\n-17 total -= amount;"
    );
}

#[test]
fn the_cited_function_decides_between_equal_places() {
    let diff = "- require(amount > 0);";
    assert_eq!(applied("Pool.sol:17", &[diff]), "-12 require(amount > 0);");
    assert!(
        applied("Pool.sol", &[diff])
            .contains("fits src/Pool.sol:4 and src/Pool.sol:12 equally well")
    );
}

#[test]
fn what_does_not_fit_says_why() {
    for (diff, why) in [
        ("- total *= amount;\n+ total = 0;", "removes `total *= amount;`"),
        ("function deposit(...) {\n...\n+ check();\n...\n}", "does not show where"),
        ("- total -= amount;\n- total += amount;", "in that order"),
        ("+ // Mind this.", "changes no code"),
    ] {
        assert!(
            applied("Pool.sol:5", &[diff]).contains(why),
            "{diff}: {}",
            applied("Pool.sol:5", &[diff])
        );
    }
    assert!(applied("it", &[]).contains("has no diff"));
}

#[test]
fn what_is_left_out_is_said() {
    let said =
        applied("it", &["- total += amount;\n+ total += 1;", "- total += amount;\n+ total += 2;"]);
    assert!(said.contains("+5 total += 1;\nthe diff on line 9 is left out"), "{said}");
    let said = applied("it", &["total += amount;\nunmarked();\n- emit Moved(amount);"]);
    assert!(
        said.ends_with("1 line of the diff had no mark and no match in src/Pool.sol"),
        "{said}"
    );
}

#[test]
fn an_added_line_is_indented_as_its_block_is() {
    for (diff, margin) in [("if (open) {\n+ check();", 12), ("total -= amount;\n+ check();", 8)] {
        let finding =
            format!("# Theft\n## Description\nIt.\n## Recommendation\n```diff\n{diff}\n```");
        let fixture =
            Fixture::new(&format!("--- src/Pool.sol\n{POOL}--- findings/a.md\n{finding}\n"));
        let fixed = super::apply(&fixture.workspace(), fixture.finding().1, None).unwrap();
        let text = &fixed.files["src/Pool.sol"].1.text;
        assert!(text.contains(&format!("\n{}check();", " ".repeat(margin))), "{}", text.as_str());
    }
}
