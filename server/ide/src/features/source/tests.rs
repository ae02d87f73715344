use findings_evidence::tags_in;
use findings_workspace::{Draft, Snapshot, quoting};

use crate::testing::{action_titles, after_action, ask, hover};

const PINNED: &str = "--- findings.toml\ncommit = \"abc1234\"
--- src/Vault.sol @abc1234
contract Vault {
    function sweep() external {
        token.transfer(msg.sender, balance);
    }
}
";
const FINDING: &str = "--- findings/a.md\n---\ntitle: Anyone can sweep\nseverity: High\ncontext: [src/Vault.sol:3]\n---\n\n## Description\n\nIt pays the caller.\n";

fn working(tag: &str, line: &str) -> String {
    format!(
        "{PINNED}--- src/Vault.sol\ncontract Vault {{\n    function sweep() external {{\n        {tag}\n        {line}\n    }}\n}}\n"
    )
}

fn text_of(snapshot: &Snapshot, name: &str) -> String {
    snapshot.workspace().file(name).unwrap().text.to_string()
}

/// The workspace after a finding is made of the tag at the cursor, or else of the selection.
fn written_up(files: &str) -> Snapshot {
    ask(files, |at| {
        let (file, selected) = (at.source.as_ref().unwrap(), at.text.lines_of(at.span));
        let tag = findings_evidence::tag_on(at.ws, file, selected.first);
        let lines = tag.as_ref().map_or(selected, |tag| tag.lines);
        let title =
            tag.as_ref().map_or(quoting::working_title(file, lines), |tag| tag.title(at.ws, file));
        let draft =
            Draft { title, severity: tag.and_then(|tag| tag.severity()), ..Draft::default() };
        let mut snapshot = at.ws.fork();
        snapshot.simulate(&quoting::finding_on(at.ws, file, lines, draft));
        snapshot
    })
}

#[test]
fn each_cited_line_has_the_gravest_severity() {
    let low = FINDING.replace("a.md", "b.md").replace("High", "Low").replace("sol:3", "sol:2-4");
    let runs = ask(
        &(working("$0", "token.transfer(msg.sender, balance);") + FINDING + &low),
        super::cited_runs,
    );
    let runs: Vec<_> =
        runs.iter().map(|(lines, severity)| format!("{lines} {}", severity.unwrap())).collect();
    assert_eq!(runs, ["2-3 Low", "4 High", "5 Low"]);
}

#[test]
fn cited_lines_show_their_findings_where_they_are_now() {
    let files =
        working("// @audit anyone can sweep", "token.$0transfer(msg.sender, balance);") + FINDING;
    assert_eq!(hover(&files), "Cited by:\n\n- High: Anyone can sweep (`findings/a.md`)");
    let lenses = ask(&files, |at| {
        crate::lenses(at)
            .iter()
            .map(|lens| (at.text.line_of(lens.span.start), lens.title.clone()))
            .collect::<Vec<_>>()
    });
    assert_eq!(lenses, [(4, "High: Anyone can sweep".to_owned())]);
    assert_eq!(
        ask(&files, |at| crate::references(at)
            .iter()
            .map(|found| found.text.slice(found.span).to_owned())
            .collect::<Vec<_>>()),
        ["src/Vault.sol:3"]
    );
    assert!(action_titles(&files).is_empty());
}

#[test]
fn a_tag_becomes_a_finding_that_cites_the_pinned_lines() {
    let after = written_up(&working(
        "// @audit-high: anyone$0 can sweep.",
        "token.transfer(msg.sender, balance);",
    ));
    let text = text_of(&after, "grimoire/findings/anyone-can-sweep.md");
    assert!(text.starts_with("---\ntitle: Anyone can sweep\nseverity: High\n"), "{text}");
    assert!(
        text.contains("  - src/Vault.sol:3\n")
            && text.contains(
                "## Details\n\n```solidity\ntoken.transfer(msg.sender, balance);\n```\n\n##"
            ),
        "{text}"
    );
    let ws = after.workspace();
    assert_eq!(tags_in(&ws, &ws.file("src/Vault.sol").unwrap())[0].status(), "written-up");
}

#[test]
fn code_that_no_commit_has_is_quoted_and_given_no_line_number() {
    let after = written_up(&working("$0require(open);$0", "token.transfer(msg.sender, balance);"));
    let text = text_of(&after, "grimoire/findings/issue-in-vault-sweep.md");
    assert!(text.contains("  - src/Vault.sol\n") && text.contains("require(open);"), "{text}");
}

#[test]
fn cited_lines_are_quoted_as_they_were_at_the_pin() {
    let files = working("", "pay();") + &FINDING.replace("sol:3", "sol:$02-3");
    let text = text_of(&after_action(&files, "Insert the cited lines"), "findings/a.md");
    assert!(text.ends_with("caller.\n\n```solidity\nfunction sweep() external {\n    token.transfer(msg.sender, balance);\n```\n"), "{text}");
}

#[test]
fn a_snippet_gets_its_location_once() {
    let files = working("// @audit", "token.transfer(msg.sender, balance);")
        + FINDING
        + "\n```solidity\n@> token.transfer(msg.sender, $0balance);\n```\n";
    let text = text_of(&after_action(&files, "Add the location"), "findings/a.md");
    assert!(text.contains("```solidity\n// src/Vault.sol:3\n@> token"), "{text}");
    let titles =
        action_titles(&files.replace("```solidity\n", "```solidity\n// src/Vault.sol:3\n"));
    assert!(!titles.iter().any(|title| title.starts_with("Add the location")), "{titles:?}");
}
