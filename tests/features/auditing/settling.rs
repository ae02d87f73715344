//! A group of duplicates, settled as one.

use serde_json::{Value, json};

use super::{THEFT, action_titles, editor, selecting, with};
use crate::support::{Audit, FINDING};

const SECOND: &str = "grimoire/findings/second.md";
const THIRD: &str = "grimoire/findings/third.md";

/// Three write-ups of one bug. [`THEFT`] has the PoC, so it is the one to keep.
fn audit() -> Audit {
    Audit::vault()
        .with(THEFT, format!("{FINDING}\n## Proof of Concept\n\n@test/Theft.t.sol\n"))
        .with("test/Theft.t.sol", "contract TheftTest { function testTheft() public {} }\n")
        .with(SECOND, FINDING.replace("Theft", "Loss") + "\nAdd a lock too.\n")
        .with(THIRD, FINDING.replace("Theft", "Draining") + "\nAdd a lock too.\n")
}

fn group(audit: &Audit) -> Vec<String> {
    let groups = audit.json(&["dupes"])["groups"].take();
    let members = groups[0].as_array().into_iter().flatten();
    members.map(|it| it["path"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_actions_agree_with_the_page() {
    let audit = audit();
    assert_eq!(group(&audit)[0], THEFT);
    let mut client = editor(&audit);
    [THEFT, SECOND].iter().for_each(|name| client.open(name));
    let of_other = action_titles(&mut client, SECOND, "Loss");
    assert!(of_other.contains(&format!("Merge this into {THEFT}")), "{of_other:#?}");
    let of_keeper = action_titles(&mut client, THEFT, "Theft");
    assert!(!of_keeper.iter().any(|it| it.starts_with("Merge this into")), "{of_keeper:#?}");
}

#[test]
fn one_is_taken_out_another_is_kept_and_the_rest_say_what_they_duplicate() {
    let audit = audit();
    let compared = audit.run(&["dupes", "--compare", SECOND, "--other", THIRD]).stdout;
    assert!(
        compared.lines().any(|it| it.contains("Loss") && it.contains("Draining")),
        "{compared}"
    );
    audit.json(&["dupes", "--take-out", THIRD]);
    assert_eq!(group(&audit), [THEFT, SECOND]);
    audit.json(&["dupes", "--keep", SECOND, "--decision", "dismiss"]);
    let dismissed = audit.read("grimoire/findings/dismissed/theft.md");
    assert!(dismissed.contains(&format!("\nduplicate_of: {SECOND}\n")), "{dismissed}");
    assert!(audit.path(THIRD).exists() && audit.path(SECOND).exists());
}

#[test]
fn a_button_of_the_page_merges_the_whole_group() {
    let audit = audit();
    let mut client = editor(&audit);
    let page = client.execute("findings.dupes", json!({}))["page"].take();
    assert_eq!(page["live"], true);
    let targets = page["targets"].as_array().unwrap();
    assert!(targets.iter().any(|it| it["location"]["uri"] == client.uri(THIRD)), "{targets:#?}");
    let merges = |it: &&Value| {
        it["command"] == "findings.keepDuplicate" && it["argument"]["decision"] == "merge"
    };
    client.execute(
        "findings.keepDuplicate",
        targets.iter().find(merges).unwrap()["argument"].clone(),
    );
    assert_eq!(audit.json(&["list"]).as_array().unwrap().len(), 1);
    assert!(audit.read(THEFT).contains("Add a lock too."));
}

#[test]
fn a_merge_into_an_open_finding_is_one_edit_that_is_then_saved() {
    let audit = audit();
    let mut client = editor(&audit);
    [THEFT, SECOND].iter().for_each(|name| client.open(name));
    let merge = json!({ "other": THEFT, "decision": "merge" });
    let reply =
        client.execute("findings.settleDuplicate", with(selecting(&client, SECOND, "Loss"), merge));
    let edit = client.take("workspace/applyEdit").to_string();
    assert!(edit.contains("\"rename\"") && edit.contains("Add a lock too"), "{edit}");
    let dismissed = client.uri("grimoire/findings/dismissed/second.md");
    let saved = reply["save"].as_array().unwrap();
    assert!(
        saved.contains(&json!(client.uri(THEFT))) && saved.contains(&json!(dismissed)),
        "{reply}"
    );
    assert!(reply["message"].as_str().unwrap().contains("Merged"), "{reply}");
}

#[test]
fn a_page_that_is_run_again_changes_nothing() {
    let audit = audit();
    let mut client = editor(&audit);
    let argument = json!({ "keep": THEFT, "decision": "dismiss", "quiet": true });
    let command = json!({ "command": "findings.keepDuplicate", "arguments": [argument] });
    let id = client.start("workspace/executeCommand", command);
    assert!(client.response(&id)["error"]["message"].as_str().unwrap().contains("quiet"));
    assert_eq!(group(&audit).len(), 3);
}
