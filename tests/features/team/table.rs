//! One table of the findings, and those that were dismissed.

use super::{THEFT, finding, succeed};
use crate::support::Audit;

const DUST: &str = "grimoire/findings/dust.md";
const TWIN: &str = "grimoire/findings/twin.md";

fn audit() -> Audit {
    let dust = "---\ntitle: '=Rounding loses a wei'\nseverity: Low\nid: F-02\nstatus: acknowledged\nauthor: Ada\ncontext: [src/Vault.sol:99]\n---\n\n## Description\n\nA fee is floored, unlike in [the theft](theft.md).\n";
    Audit::vault()
        .with(DUST, dust)
        .with(TWIN, finding("Theft of deposits", "Medium", "author: Bo\n"))
}

fn listed(audit: &Audit, arguments: &[&str]) -> String {
    let rows = audit.json(&[&["list"], arguments].concat());
    let stem = |row: &serde_json::Value| {
        row["path"].as_str().unwrap().replace("grimoire/findings/", "").replace(".md", "")
    };
    Vec::from_iter(rows.as_array().unwrap().iter().map(stem)).join(" ")
}

#[test]
fn the_table_is_filtered_and_sorted_and_holds_what_three_commands_say() {
    let audit = audit();
    assert_eq!(listed(&audit, &["--severity", "low,medium", "--status", "open"]), "twin");
    assert_eq!(listed(&audit, &["--sort", "author"]), "dust twin theft");
    assert_eq!(listed(&audit, &["--sort", "wrong"]), "dust theft twin");
    let sheet = succeed(&audit, &["list", "--format", "csv", "--sort", "group"]).replace('"', "");
    let rows = Vec::from_iter(sheet.lines().map(|it| Vec::from_iter(it.split(','))));
    let column = |name| {
        let at = rows[0].iter().position(|it| *it == name).unwrap();
        Vec::from_iter(rows[1..].iter().map(|row| row[at])).join("|")
    };
    assert_eq!(
        ["status", "author", "duplicate_group", "wrong_references"].map(column),
        ["open|open|acknowledged", "|Bo|Ada", "1|1|", "0|0|1"]
    );
    assert_eq!(
        column("score").split('|').nth(2).unwrap(),
        audit.json(&["score", DUST])[0]["score"].to_string()
    );
    assert!(column("title").ends_with("|'=Rounding loses a wei"));
}

#[test]
fn several_are_dismissed_with_a_reason_and_each_can_be_brought_back() {
    let audit = audit();
    let before = audit.files();
    succeed(&audit, &["dismiss", "F-02", TWIN, "--reason", "Known: see the README"]);
    assert_eq!(listed(&audit, &[]), "theft");
    for arguments in [&["--status", "dismissed"][..], &["grimoire/findings/dismissed"]] {
        assert_eq!(listed(&audit, arguments), "dismissed/twin dismissed/dust");
        assert!(
            succeed(&audit, &[&["list"], arguments].concat())
                .contains("dismissed: Known: see the README")
        );
    }
    assert!(audit.run(&["dismiss", "F-02"]).stderr.contains("dismissed already"));

    succeed(&audit, &["set", "F-02", "status", "acknowledged"]);
    assert_eq!(audit.read(DUST), before[std::path::Path::new(DUST)]);
    assert_eq!(listed(&audit, &[]), "theft dust");
}

#[test]
fn the_status_and_the_command_are_one_thing() {
    let (by_status, by_command, by_hand) = (audit(), audit(), audit());
    succeed(&by_status, &["set", THEFT, "status", "dismissed"]);
    succeed(&by_command, &["dismiss", THEFT]);
    assert_eq!(by_status.files(), by_command.files());
    by_hand.write(THEFT, finding("Theft", "High", "status: dismissed\n"));
    for audit in [by_command, by_hand] {
        assert!(succeed(&audit, &["report"]).contains("holds 2 findings: 1 Medium and 1 Low.\n"));
        assert!(listed(&audit, &["--status", "dismissed"]).ends_with("theft"));
    }
}

#[test]
fn a_folder_is_not_dismissed_by_a_slip() {
    let audit = audit();
    assert!(audit.run(&["dismiss", "grimoire/findings"]).stderr.contains("holds 3 findings"));
    assert_eq!(listed(&audit, &[]), "theft twin dust");
}
