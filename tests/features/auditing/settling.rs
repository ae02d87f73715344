//! A group of duplicates, settled as one.

use serde_json::{Value, json};

use super::{THEFT, action_titles, editor, refusal, selecting, with};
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
fn a_button_merges_the_whole_group_once_confirmed_and_can_be_undone() {
    let audit = audit();
    let mut client = editor(&audit);
    let page = client.execute("findings.dupes", json!({}))["page"].take();
    assert_eq!(page["live"], true);
    let targets = page["targets"].as_array().unwrap();
    assert!(targets.iter().any(|it| it["location"]["uri"] == client.uri(THIRD)), "{targets:#?}");
    let merges = |it: &&Value| {
        it["command"] == "findings.keepDuplicate" && it["argument"]["decision"] == "merge"
    };
    let (before, argument) = (audit.files(), &targets.iter().find(merges).unwrap()["argument"]);
    let ask = client.execute("findings.keepDuplicate", argument.clone())["ask"].take();
    assert_eq!(ask["prompt"], "This moves 2 files and changes 1 file, and can be undone.");
    assert_eq!((&ask["choices"][0]["value"], audit.files()), (&json!(true), before.clone()));

    let agreed = with(argument.clone(), json!({ ask["argument"].as_str().unwrap(): true }));
    let reply = client.execute("findings.keepDuplicate", agreed);
    assert_eq!(audit.json(&["list"]).as_array().unwrap().len(), 1);
    assert!(audit.read(THEFT).contains("Add a lock too."));
    assert_eq!(reply["close"].as_array().unwrap().len(), 2);

    client.execute(reply["offer"]["command"].as_str().unwrap(), reply["offer"]["argument"].clone());
    assert_eq!(audit.files(), before);
    assert!(refusal(&mut client, "findings.undo", json!({})).contains("no decision to undo"));
}

#[test]
fn an_undo_leaves_what_was_written_since() {
    let audit = audit();
    let mut client = editor(&audit);
    client.execute(
        "findings.keepDuplicate",
        json!({ "keep": THEFT, "decision": "merge", "confirmed": true }),
    );
    audit.write(THEFT, audit.read(THEFT) + "\nMine.\n");
    let before = audit.files();
    assert!(refusal(&mut client, "findings.undo", json!({})).contains("nothing was undone"));
    assert_eq!(audit.files(), before);
}

#[test]
fn a_decision_is_saved_unless_the_file_had_unsaved_edits() {
    let audit = audit();
    let mut client = editor(&audit);
    [THEFT, SECOND].iter().for_each(|name| client.open(name));
    client.replace(SECOND, "Loss", "Total loss");
    let mut set = |name: &str| {
        client.execute("findings.setStatus", json!({ "file": name, "value": "fixed" }))
    };
    let (clean, dirty) = (set(THEFT), set(SECOND));
    assert_eq!([&clean["save"], &clean["warnings"]], [&json!([client.uri(THEFT)]), &json!([])]);
    assert_eq!(dirty["save"], json!([]));
    assert!(dirty["warnings"][0].as_str().unwrap().contains("not on disk yet"), "{dirty}");
}

#[test]
fn the_page_of_a_dismissed_finding_says_that_it_is_gone() {
    let audit = audit();
    let mut client = editor(&audit);
    let source = json!({ "uri": client.uri(SECOND), "quiet": true });
    assert!(client.execute("findings.score", source.clone())["page"].is_object());
    client.execute("findings.dismiss", json!({ "file": SECOND, "reason": "Known" }));
    assert!(refusal(&mut client, "findings.score", source).contains("second.md is gone"));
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
