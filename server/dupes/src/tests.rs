//! Comparing and settling, on findings given as text.

use findings_text::Text;
use findings_workspace::testing::Fixture;
use findings_workspace::{Snapshot, Step};

use super::*;

const STALE: &str = "The round's age is never checked, so borrowing uses a stale oracle price.";

fn groups(files: &str) -> Vec<Vec<usize>> {
    let fixture = Fixture::new(files);
    let ws = fixture.workspace();
    let findings: Vec<_> = ws.findings().collect();
    let survey = Pool::of(&ws, &findings).survey(&ws);
    survey.groups.iter().map(|group| group.members().collect()).collect()
}

/// The text of the second finding after the first is settled against it.
fn settled(files: &str, newline: &str, decision: Decision) -> Result<String, Refusal> {
    let fixture = Fixture::with_newline(files, newline);
    let ws = fixture.workspace();
    let findings: Vec<_> = ws.findings().collect();
    let change = settle(&ws, &findings[..1], findings[1], decision)?;
    let keeps = |step: &Step| matches!(step, Step::Rename { .. } | Step::Create { .. });
    assert_eq!(change.steps.iter().any(keeps), decision == Decision::Merge);
    let mut snapshot = ws.fork();
    snapshot.simulate(&change);
    Ok(snapshot.workspace().document(&findings[1].0.path).unwrap().text().to_string())
}

#[test]
fn a_template_and_a_quoted_function_make_no_duplicates() {
    let entry = |name: &str, title: &str, cause: &str| {
        format!(
            "--- findings/{name}.md\n# {title}\n\n### Summary\n\n{cause} See Pool.sol:10-14.\n\n\
             ```solidity\nfunction borrow(uint256 amount) external {{\n    debt[msg.sender] += amount * oracle.price() / SCALE;\n}}\n```\n\n\
             ### Internal pre-conditions\n\n_No response_\n\n### Tool used\n\nManual Review\n"
        )
    };
    let files = entry("a", "Stale price in borrow()", STALE)
        + &entry("b", "borrow() ignores the pause", "Loans go on during an emergency.")
        + &entry("c", "Small loans in borrow() are free", "The debt rounds down to zero.");
    assert_eq!(groups(&files), [[0; 0]; 0]);
}

#[test]
fn stock_text_about_other_lines_or_from_one_scanner_makes_no_duplicates() {
    let pair = |first: &str, second: &str| {
        let entry = |name, fields| {
            format!("--- findings/{name}.md\n---\ntitle: Stale price\n{fields}\n---\n\n{STALE}\n")
        };
        groups(&(entry("a", first) + &entry("b", second))).len()
    };
    assert_eq!(pair("context: [src/Pool.sol:10]", "context: [Pool.sol:11]"), 1);
    assert_eq!(pair("context: [Pool.sol:10]", "context: [Pool.sol:90]"), 0);
    assert_eq!(pair("tool: slither", "tool: aderyn"), 1);
    assert_eq!(pair("tool: slither", "tool: slither"), 0);
}

#[test]
fn a_key_joins_any_wording_and_the_surest_is_kept() {
    let entry = |name: &str, fields: &str| {
        format!(
            "--- findings/{name}.md\n---\ntitle: {name}\nroot_cause_key: index\n{fields}\n---\n"
        )
    };
    let files = entry("fees", "confidence: 60") + &entry("lenders", "confidence: 90");
    assert_eq!(groups(&files), [[1, 0]]);
    let third = entry("zeal", "confidence: 95\ndistinct_from: findings/fees.md");
    assert!(groups(&(files + &third)).iter().all(|group| group.len() == 2));
}

#[test]
fn lines_of_one_function_are_shared_code_where_the_source_is_at_hand() {
    let findings = format!(
        "--- findings/a.md\n# Old price\n\n{STALE} Pool.sol:3\n--- findings/b.md\n# Feed lags\n\nBorrowing trusts a stale feed at Pool.sol:30.\n"
    );
    let source = format!(
        "--- Pool.sol\ncontract Pool {{\nfunction borrow() external {{\n{}}}\n}}\n",
        "x += 1;\n".repeat(30)
    );
    let [blind, seeing] = [findings.clone(), findings + &source].map(|files| {
        let fixture = Fixture::new(&files);
        let ws = fixture.workspace();
        Pool::of(&ws, &ws.findings().collect::<Vec<_>>()).nearest(0).unwrap().1
    });
    assert!(seeing > blind * 1.3, "{seeing} against {blind}");
}

#[test]
fn a_family_larger_than_the_known_neighbours_is_one_group() {
    let entry = |number| format!("--- findings/{number}.md\n# Stale price\n\n{STALE}\n");
    let sizes: Vec<_> =
        groups(&(0..230).map(entry).collect::<String>()).iter().map(Vec::len).collect();
    assert_eq!(sizes, [230]);
}

#[test]
fn an_index_that_followed_edits_answers_as_a_fresh_one_after_a_save() {
    let words: Vec<&str> =
        "oracle stale round debt queue fee share epoch vote lock reward dust".split(' ').collect();
    let mut state = 7_usize;
    let mut next = |below: usize| {
        state = (state * 1103 + 12345) % 65521;
        state % below
    };
    let answers = |snapshot: &Snapshot| -> Vec<_> {
        let ws = snapshot.workspace();
        let answer = |own| {
            closest(&ws, own, Likeness::Similar)
                .map(|it| (label(&ws, it.other), it.kind, it.reasons))
        };
        ws.findings().map(answer).collect()
    };
    let fixture = Fixture::new("");
    let (mut snapshot, mut answered) = (fixture.snapshot.clone(), 0);
    for _ in 0..60 {
        let path = fixture.path(&format!("findings/{}.md", next(10)));
        let entries = (1..=next(4)).map(|number| {
            let body: Vec<_> = (0..8).map(|_| words[next(words.len())]).collect();
            format!(
                "## [H-0{number}] Loss\n\n{}\n\n## [L-0{number}] Kept\n\n{STALE}\n\n",
                body.join(" ")
            )
        });
        match entries.collect::<String>() {
            text if text.is_empty() => snapshot.set_document(&path, None),
            text => snapshot.set_text(&path, Text::new(text)),
        }
        let mut fresh = Fixture::new("").snapshot;
        snapshot
            .workspace()
            .documents()
            .for_each(|file| fresh.set_text(&file.path, file.text().clone()));
        assert_eq!(answers(&snapshot), answers(&fresh));
        answered += answers(&snapshot).iter().flatten().count();
    }
    assert!(answered > 100);
}

#[test]
fn a_merge_across_dialects_keeps_every_section_and_the_line_endings() {
    let files = "--- findings/a.md\nauditor\n\nHigh\n\n# Old price\n\n### Summary\n\nThe feed lags.\n\n\
        ### Root Cause\n\nNo age check.\n\n#### In depth\n\nNone at all.\n\n### Impact\n\nBad debt.\n\n\
        ### PoC\n\n```solidity\n# not a heading\n```\n\n### Mitigation\n\nCheck the age.\n\n<!-- findings\nstatus: open\n-->\n\
        --- findings/b.md\n---\ntitle: Stale price\nseverity: Low\n---\n\n## Description\n\nIt is old.\n\n## Recommendation\n\nCheck the age.\n";
    let expected = "---\ntitle: Stale price\nseverity: High\n---\n\n## Description\n\nIt is old.\n\nMerged from: Old price\n\n\
        **Summary**\n\nThe feed lags.\n\n**Root Cause**\n\nNo age check.\n\n**In depth**\n\nNone at all.\n\n**Impact**\n\nBad debt.\n\n\
        ## Proof of Concept\n\n```solidity\n# not a heading\n```\n\n## Recommendation\n\nCheck the age.\n";
    for newline in ["\n", "\r\n"] {
        assert_eq!(settled(files, newline, Decision::Merge), Ok(expected.replace('\n', newline)));
    }
}

#[test]
fn a_merge_that_would_garble_the_text_is_refused() {
    let merge = |first: &str| {
        settled(
            &format!("--- findings/a.md\n{first}\n--- findings/b.md\n# Other\n\nText.\n"),
            "\n",
            Decision::Merge,
        )
    };
    assert!(matches!(merge("# One\n\n```\ncode"), Err(Refusal::UnclosedFence(_))));
    let pinned = "---\ntitle: One\ncommit: abc1234\ncontext: [Pool.sol:3]\n---";
    assert!(matches!(merge(pinned), Err(Refusal::DifferentCommits(..))));
}

#[test]
fn findings_of_a_report_are_marked_by_id() {
    let report = "--- findings/all.md\n## [H-01] One\n\nText.\n\n## [H-02] Two\n\nMore.\n";
    let text = settled(report, "\n", Decision::Distinct).unwrap();
    assert!(
        text.contains("Text.\n\n<!-- findings\ndistinct_from:\n  - findings/all.md#H-02\n-->"),
        "{text}"
    );
    assert!(text.contains("all.md#H-01\n-->"), "{text}");
}
