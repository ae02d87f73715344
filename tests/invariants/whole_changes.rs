//! A change replaces only what was read or what we generated, and is made whole or not at all.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use serde_json::json;

use crate::support::{Audit, Client, FINDING, eventually};

const THEFT: &str = "grimoire/findings/theft.md";
const TWIN: &str = "grimoire/findings/twin.md";
const MERGE: [&str; 7] = ["dupes", "--settle", TWIN, "--other", THEFT, "--decision", "merge"];

fn twins() -> Audit {
    Audit::vault().with(TWIN, FINDING.replace("Clear the balance", "Use a lock, or clear it"))
}

/// Waits until a command has put its new copies beside the findings.
fn wait_for_copies(audit: &Audit, count: usize) {
    eventually("no copies were written", || copies(audit).len() >= count);
}

fn copies(audit: &Audit) -> Vec<PathBuf> {
    let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
    let inside = entries(audit.path("grimoire/findings")).flat_map(|it| entries(it.path()));
    let is_copy = |path: &PathBuf| fs::read(path).is_ok_and(|it| it.starts_with(b"---"));
    inside.map(|it| it.path()).filter(is_copy).collect()
}

#[test]
fn a_generated_file_is_replaced_until_it_is_edited() {
    let audit = Audit::fixture("stored-format-1");
    let review = "grimoire/pocs/audit_review/report-abc1234";
    for (command, name) in [
        (vec!["report", "-o", "notes.md"], "notes.md".to_owned()),
        (vec!["report", "-o", "notes.html"], "notes.html".to_owned()),
        (vec!["report", "-o", "notes.json"], "notes.json".to_owned()),
        (vec!["score", "--write"], "grimoire/findings/Validation-Report.md".to_owned()),
        (vec!["review", "scorecard", review], format!("{review}/SCORECARD.md")),
    ] {
        for _ in 0..2 {
            assert!(audit.run(&command).code < 2, "{command:?}");
        }
        let edited = audit.read(&name).replacen("High", "High, we think", 1);
        let with_no_digest = edited.lines().filter(|line| !line.contains("findings-sha256"));
        for users in [edited.clone(), Vec::from_iter(with_no_digest).join("\n")] {
            audit.write(&name, &users);
            let refused = audit.run(&command);
            assert!(refused.code == 2 && refused.stderr.contains("--force"), "{refused:?}");
            assert_eq!(audit.read(&name), users);
        }
        assert!(audit.run(&[&command[..], &["--force"]].concat()).code < 2);
        assert!(!audit.read(&name).contains("we think"));
    }
}

#[test]
#[cfg(unix)]
fn what_a_killed_run_leaves_is_private_and_ignored_and_the_next_run_removes_it() {
    use std::os::unix::fs::PermissionsExt;

    let audit = twins();
    let folder = fs::File::open(audit.path("grimoire/findings")).unwrap();
    folder.lock().unwrap();
    let mut command = audit.command(&MERGE).stderr(Stdio::null()).spawn().unwrap();
    wait_for_copies(&audit, 2);
    command.kill().and_then(|()| command.wait()).unwrap();
    drop(folder);

    let left = copies(&audit)[0].parent().unwrap().to_owned();
    assert_eq!(left.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    assert_eq!(fs::read_to_string(left.join(".gitignore")).unwrap(), "*\n");
    assert_eq!(audit.run(&["set", THEFT, "status", "fixed"]).code, 0);
    assert!(!left.exists());
}

#[test]
#[cfg(unix)]
fn two_who_dismiss_each_others_finding_at_once_leave_one_standing() {
    let audit = twins();
    let folder = fs::File::open(audit.path("grimoire/findings")).unwrap();
    folder.lock().unwrap();
    let runs = [(TWIN, THEFT), (THEFT, TWIN)].map(|(this, that)| {
        let mut command =
            audit.command(&["dupes", "--settle", this, "--other", that, "--decision", "dismiss"]);
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    });
    wait_for_copies(&audit, 2);
    drop(folder);
    let mut codes = runs.map(|mut run| run.wait().unwrap().code().unwrap());
    codes.sort_unstable();
    assert_eq!(codes, [0, 2]);
    assert_eq!(audit.json(&["list"]).as_array().unwrap().len(), 1);
}

#[test]
fn a_change_that_is_refused_for_one_file_changes_none() {
    let audit = twins().with("grimoire/findings/dismissed", "A file, where a folder is needed.");
    assert_eq!(audit.run(&MERGE).code, 2);
    assert_eq!(audit.read(THEFT), FINDING);
    assert_eq!(fs::read_dir(audit.path("grimoire/findings")).unwrap().count(), 3);
}

#[test]
#[cfg(unix)]
fn a_save_during_a_change_is_kept_and_the_change_is_taken_back() {
    for saved in [THEFT, TWIN] {
        let audit = twins();
        let before = [THEFT, TWIN]
            .map(|name| audit.read(name) + if name == saved { "Saved.\n" } else { "" });
        // While the folder is locked, the command waits with its new copies written.
        let folder = fs::File::open(audit.path("grimoire/findings")).unwrap();
        folder.lock().unwrap();
        let command = audit
            .command(&["report", "--assign-ids"])
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        wait_for_copies(&audit, 2);
        audit.write(saved, audit.read(saved) + "Saved.\n");
        drop(folder);

        let output = command.wait_with_output().unwrap();
        assert!(
            String::from_utf8_lossy(&output.stderr).contains("changed meanwhile"),
            "{output:?}"
        );
        assert_eq!([THEFT, TWIN].map(|name| audit.read(name)), before);
    }
}

#[test]
#[cfg(windows)]
fn a_file_that_another_program_has_open_is_waited_for() {
    const SET: [&str; 4] = ["set", THEFT, "status", "fixed"];
    let audit = Audit::vault();
    let reader = fs::File::open(audit.path(THEFT)).unwrap();
    let refused = audit.run(&SET);
    assert!(refused.code == 2 && refused.stderr.contains("close it"), "{refused:?}");
    assert_eq!(audit.read(THEFT), FINDING);

    let mut command = crate::support::spawn(audit.command(&SET).stdout(Stdio::null()));
    wait_for_copies(&audit, 1);
    std::thread::sleep(std::time::Duration::from_millis(200));
    drop(reader);
    assert!(command.wait().unwrap().success());
    assert!(audit.read(THEFT).contains("status: fixed"));
}

#[test]
fn a_change_that_the_editor_turns_down_leaves_the_disk_as_it_was() {
    let audit = twins();
    let twin = audit.read(TWIN);
    let cannot_rename = json!({ "capabilities": { "workspace": { "applyEdit": true } } });
    for (capabilities, why) in
        [(Client::ours(), "did not make the edit"), (cannot_rename, "first, then try again")]
    {
        let mut client = Client::spawn(&audit);
        client.initialize(capabilities);
        client.refuses_edits = true;
        client.open_with(TWIN, &format!("{twin}\nUnsaved.\n"));
        let arguments = json!([{ "settle": TWIN, "other": THEFT, "decision": "merge" }]);
        let id = client.start(
            "workspace/executeCommand",
            json!({ "command": "findings.settleDuplicate", "arguments": arguments }),
        );
        let response = client.response(&id);
        assert!(response["error"]["message"].as_str().unwrap().contains(why), "{response}");
        assert_eq!([audit.read(THEFT), audit.read(TWIN)], [FINDING, &twin]);
        assert!(!audit.path("grimoire/findings/dismissed").exists());
    }
}
