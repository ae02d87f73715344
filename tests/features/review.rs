//! Reviewing a report, from `init` to the scorecard.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Audit, VAULT};

const FOLDER: &str = "spec/audit_review/acme-unknown";
const REPORT: &str = "\
# Acme audit

## [H-01] Reentrancy in `withdraw` drains the vault

`withdraw` in src/Vault.sol:5-9 pays before it clears the balance.

## [C-01] The price can be set by anyone

See src/Oracle.sol:1.

## [M-01] Deposits of 0 || 1 wei are lost

See src/Vault.sol:4.

## [L-01] The owner can be zero

**Validity:** Invalid

See src/Owned.sol:1.
";

fn code(report: &str) -> Audit {
    let files = [
        ("foundry.toml", "[profile.default]\ntest = 'spec'\n"),
        ("src/Vault.sol", VAULT),
        ("src/Oracle.sol", "contract Oracle {}\n"),
        ("src/Owned.sol", "contract Owned {}\n"),
    ];
    files
        .into_iter()
        .fold(Audit::new(), |audit, (name, text)| audit.with(name, text))
        .with("acme.md", report)
}

fn started(report: &str) -> Audit {
    let audit = code(report);
    assert_eq!(audit.json(&["review", "init", "acme.md"])["folder"], FOLDER);
    audit
}

fn record(words: &str) -> Vec<&str> {
    ["review", "record", FOLDER]
        .into_iter()
        .chain(words.split(' '))
        .chain(["--confidence", "high"])
        .collect()
}

fn ids(rows: &Value) -> Vec<&str> {
    rows.as_array().unwrap().iter().map(|row| row["id"].as_str().unwrap()).collect()
}

fn many(count: usize) -> String {
    (1..=count)
        .map(|number| format!("## [M-{number}] Flaw {number}\n\nSee src/F{number}.sol:1.\n\n"))
        .collect()
}

#[test]
fn the_worked_example_scores_59_05() {
    let audit = started(REPORT);
    assert!(
        audit
            .read(&format!("{FOLDER}/STATE.md"))
            .contains("| M-01 | Deposits of 0 \\|\\| 1 wei are lost | Medium | - | 11-13 |")
    );
    assert_eq!(ids(&audit.json(&["review", "next", FOLDER])["findings"]), ["C-01", "H-01", "L-01"]);
    for words in [
        "H-01 confirmed --marks 3,2,2",
        "C-01 overstated --severity medium --marks 2,1,3",
        "L-01 disputed",
    ] {
        audit.json(&record(words));
    }
    assert_eq!(ids(&audit.json(&["review", "next", FOLDER])["findings"]), ["M-01"]);
    audit.json(&record("M-01 disputed"));

    let status = audit.run(&["review", "status", FOLDER]);
    assert!(status.code == 1 && status.stdout.contains("H-01 lacks POC.sol"), "{status:#?}");
    for id in ["H-01", "C-01", "M-01", "L-01"] {
        audit.write(&format!("{FOLDER}/findings/{id}/POC.sol"), "");
    }
    assert_eq!(audit.run(&["review", "status", FOLDER]).code, 0);
    assert_eq!(audit.problems(&[FOLDER]), [""; 0]);

    let scorecard = audit.json(&["review", "scorecard", FOLDER]);
    assert_eq!(
        (&scorecard["score"], ids(&scorecard["findings"])),
        (&json!(59.05), vec!["M-01", "H-01", "C-01"])
    );
    let text = audit.read(&format!("{FOLDER}/SCORECARD.md"));
    assert!(
        text.contains(
            "4 (3 scored, 1 self-identified invalid)  \n**Audit Quality Score: 59.05 / 100**"
        ),
        "{text}"
    );
}

#[test]
fn a_folder_of_the_toolkit_opens_as_it_is_and_forgets_no_label() {
    let state = "# Session State\n\n**Report:** /elsewhere/scan.md\n**Framework:** Hardhat\n**Total Findings:** 2\n\n## Processed Findings\n\n\
                 1|IN_PROGRESS|||||||dispatched\n\n## Remaining Findings\n\n| ID  | Title | Severity | Validity | Report Lines |\n| --- | --- | --- | --- | --- |\n| 2 | Noise | High | Invalid | 9-20 |\n";
    let audit = Audit::new()
        .with("r/STATE.md", state)
        .with("r/findings/1/RESULT", "1|Confirmed|Low|Low|4|High|High|a | b");
    audit.write("r/findings/2/RESULT", "2|Disputed|High|N/A|0|High|N/A|no\r\n");
    assert_eq!(
        audit.json(&["review", "status", "r"])["findings"][0]["missing"],
        json!(["ISSUE.md", "POC.ts"])
    );
    assert!(!audit.read("r/STATE.md").contains("Noise"));
    assert_eq!(audit.json(&["review", "scorecard", "r"])["score"], 80.0);
}

#[test]
fn an_outcome_is_replaced_only_on_request_and_no_words_are_lost() {
    let audit = started(REPORT);
    audit.json(&record("H-01 disputed --summary guarded"));
    assert!(audit.run(&record("H-01 duplicate --of C-01")).stderr.contains("pass --replace"));
    audit.json(&record("H-01 duplicate --of C-01 --replace"));
    assert!(audit.read(&format!("{FOLDER}/findings/H-01/DISPUTE.md.old1")).contains("guarded"));
    assert!(
        audit
            .read(&format!("{FOLDER}/findings/H-01/RESULT"))
            .ends_with("|dup:C-01|VALIDATION: WARN:dup-ref-unprocessed\n")
    );
    assert_eq!(audit.json(&["review", "init", "acme.md"])["created"], false);
    assert_eq!(audit.json(&["review", "status", FOLDER])["processed"], 1);
}

#[test]
fn reviewers_at_once_lose_nothing_and_share_no_finding() {
    let audit = started(&many(12));
    let at_once = |all: Vec<Vec<&str>>| {
        let children: Vec<_> = all
            .iter()
            .map(|words| {
                crate::support::spawn(
                    audit.command(words).stdout(Stdio::piped()).stderr(Stdio::null()),
                )
            })
            .collect();
        children
            .into_iter()
            .map(|child| String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap())
            .collect::<String>()
    };
    assert_eq!(at_once(vec![vec!["review", "next", FOLDER]; 4]).matches("folder:").count(), 3);
    let words: Vec<String> = (1..=12).map(|number| format!("M-{number} disputed")).collect();
    at_once(words.iter().map(|words| record(words)).collect());
    let state = audit.read(&format!("{FOLDER}/STATE.md"));
    assert!(
        state.matches("|Disputed|").count() == 12
            && state.contains("**Processed:** 12\n**Remaining:** 0\n"),
        "{state}"
    );
}

#[test]
fn a_record_that_is_killed_can_be_made_again() {
    let audit = started(&many(20));
    let start = std::time::Instant::now();
    audit.json(&record("M-20 confirmed --marks 3,3,3"));
    let whole_run = start.elapsed();
    // The kills are spread over the time that one run takes.
    for number in 1..20 {
        let words = format!("M-{number} confirmed --marks 3,3,3");
        let mut child = crate::support::spawn(
            audit.command(&record(&words)).stdout(Stdio::null()).stderr(Stdio::null()),
        );
        std::thread::sleep(whole_run * number / 20);
        child.kill().unwrap();
        child.wait().unwrap();
        audit.json(&record(&words));
    }
    let scorecard = audit.json(&["review", "scorecard", FOLDER]);
    assert_eq!((&scorecard["score"], ids(&scorecard["findings"]).len()), (&json!(100.0), 20));
}

#[test]
fn another_checkout_is_refused_and_left_alone() {
    let audit = code(REPORT);
    let git = |words: &str| crate::support::git(&audit, &Vec::from_iter(words.split(' ')));
    git("init");
    git("add .");
    git("commit -m audited");
    let audited = git("rev-parse HEAD");
    audit.write("acme.md", REPORT.replacen("\n\n", &format!("\n\nCommit: `{audited}`\n\n"), 1));
    audit.write("src/Oracle.sol", "contract Fixed {}\n");
    git("commit -am fixed");
    audit.write("src/Owned.sol", "contract Edited {}\n");

    let refused = audit.run(&["review", "init", "acme.md"]);
    assert!(
        refused.code == 2
            && refused.stderr.contains(&format!("git switch --detach {}", &audited[..8])),
        "{refused:#?}"
    );
    assert!(!audit.path("spec").exists());
    let forced = audit.run(&["review", "init", "acme.md", "--any-checkout"]);
    assert!(
        forced.stdout.trim().ends_with(&audited[..8])
            && forced.stderr.contains("src/Owned.sol has changes"),
        "{forced:#?}"
    );
    assert_eq!(
        (git("log -1 --format=%s"), audit.read("src/Owned.sol")),
        ("fixed".to_owned(), "contract Edited {}\n".to_owned())
    );
}

#[test]
fn a_review_can_be_done_in_the_editor() {
    let audit = code(REPORT);
    let mut client = audit.serve();
    client.open("acme.md");
    client.act("acme.md", "Acme", "Review this report");
    let (state, dispute) =
        (format!("{FOLDER}/STATE.md"), format!("{FOLDER}/findings/M-01/DISPUTE.md"));
    client.open(&state);
    client.expect_no(&state, "review-incomplete");
    client.act(&state, "M-01", "Start DISPUTE.md");
    client.open(&dispute);
    client.expect(&dispute, "review-incomplete");
    client.replace(&dispute, "Validity Confidence:**", "Validity Confidence:** High");

    let here = json!({ "uri": client.uri(&dispute) });
    let id = client.start(
        "workspace/executeCommand",
        json!({ "command": "findings.reviewRecord", "arguments": [here] }),
    );
    assert!(client.response(&id)["error"]["message"].as_str().unwrap().contains("save or reload"));
    fs::write(audit.path(&dispute), client.text(&dispute)).unwrap();
    assert_eq!(
        client.act(&dispute, "Dispute:", "Record this outcome")["message"],
        format!(
            "Recorded M-01 as Disputed. {FOLDER}/findings/M-01/POC.sol is still to be written."
        )
    );
    client.expect(&state, "review-outdated");
    client.close(&state);
    let page = client.execute("findings.reviewStatus", json!({}));
    assert!(page["page"]["markdown"].as_str().unwrap().contains("1 of 4 processed"), "{page}");
}

#[test]
fn a_likely_duplicate_is_noted_and_waits_for_its_original() {
    let twin = "## [M-02] The vault is drained by reentrancy in `withdraw`\n\n`withdraw` pays before it clears the balance.\n";
    for has_index in [true, false] {
        let audit = started(&format!("{REPORT}\n{twin}"));
        if !has_index {
            fs::remove_file(audit.path(&format!("{FOLDER}/REPORT_INDEX.json"))).unwrap();
        }
        let first = audit.json(&["review", "next", FOLDER, "--slots", "9"]);
        assert_eq!(ids(&first["findings"]), ["C-01", "H-01", "L-01"]);
        audit.json(&record("H-01 disputed"));
        let next = audit.run(&["review", "next", FOLDER, "--slots", "9"]).stdout;
        assert!(next.contains("may duplicate H-01 (Disputed)"), "{next}");
    }
}

#[test]
fn a_lost_state_is_made_again_with_its_results() {
    let audit = started(REPORT);
    audit.json(&record("H-01 disputed"));
    let state = format!("{FOLDER}/STATE.md");
    audit.write(&state, "");
    assert!(audit.run(&["review", "scorecard", FOLDER]).stderr.contains("lists no finding"));
    fs::remove_file(audit.path(&state)).unwrap();
    audit.json(&["review", "init", "acme.md"]);
    let status = audit.json(&["review", "status", FOLDER]);
    assert_eq!((&status["processed"], &status["remaining"]), (&json!(1), &json!(3)));
}

#[test]
fn html_in_a_title_is_text_in_the_state_and_the_scorecard() {
    let audit =
        started("## [H-01] <IMG src=x> is shown\n\nText.\n\n## [M-01] Fees round down\n\nText.\n");
    for id in ["H-01", "M-01"] {
        audit.json(&record(&format!("{id} disputed")));
    }
    audit.json(&["review", "scorecard", FOLDER]);
    for name in ["STATE.md", "SCORECARD.md"] {
        let text = audit.read(&format!("{FOLDER}/{name}"));
        assert!(text.contains(r"\<IMG") && !text.contains(" <IMG"), "{text}");
    }
}
