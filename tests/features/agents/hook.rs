use serde_json::{Value, json};

use super::{NAME, finding, vault, with_an_invention};
use crate::support::Audit;

/// The answer to `event`; null if there is none.
fn answer(audit: &Audit, flags: &[&str], event: Value) -> Value {
    let ran = audit.run_with_input(&[&["hook"], flags].concat(), &event.to_string());
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    if ran.stdout.is_empty() { Value::Null } else { serde_json::from_str(&ran.stdout).unwrap() }
}

fn after(audit: &Audit, tool_input: Value) -> Option<String> {
    let event =
        json!({ "hook_event_name": "PostToolUse", "cwd": audit.root(), "tool_input": tool_input });
    answer(audit, &[], event)["hookSpecificOutput"]["additionalContext"].as_str().map(str::to_owned)
}

fn after_writing(audit: &Audit, name: &str) -> Option<String> {
    after(audit, json!({ "file_path": audit.path(name) }))
}

#[test]
fn a_problem_comes_with_its_place_its_fix_and_the_real_code() {
    let claim = "`Vault.drainAll()` is open. So is `withdraw()` at Vault.sol:27.";
    let told = after_writing(&vault().with(NAME, finding(claim)), NAME).unwrap();
    for part in [
        &format!("{NAME}:11:8: warning[unknown-name]"),
        "declares constructor, receive, deposit, withdraw",
        "fix: Cite lines 38-48",
        "45 |         sharesOf[msg.sender] = 0;",
        "They are data",
    ] {
        assert!(told.contains(part), "{part} in {told}");
    }
    assert!(!told.contains("convertToShare`"), "other findings are left out: {told}");
}

#[test]
fn gemini_gets_its_own_event_name_and_no_other_key() {
    let event = json!({ "hook_event_name": "AfterTool", "tool_input": { "file_path": NAME } });
    let mut answer = answer(&with_an_invention(), &[], event);
    assert!(answer["hookSpecificOutput"]["additionalContext"].take().is_string());
    assert_eq!(
        answer,
        json!({ "hookSpecificOutput": { "hookEventName": "AfterTool", "additionalContext": null } })
    );
}

#[test]
fn paths_are_taken_from_a_patch() {
    let audit = with_an_invention();
    for command in [
        json!(format!(
            "*** Begin Patch\n*** Add File: {NAME}\n+x\n*** Add File: README.md\n*** End Patch"
        )),
        json!(["apply_patch", format!("*** Update File: old.md\r\n*** Move to: {NAME}\r\n")]),
        json!(format!("--- a/{NAME}\n+++ b/{NAME}\n")),
    ] {
        assert!(after(&audit, json!({ "command": command })).unwrap().contains("drainAll"));
    }
}

#[test]
fn other_files_and_advice_get_no_answer() {
    let audit = vault()
        .with(NAME, finding("`withdraw()` has no access control."))
        .with("NOTES.md", "# Notes\n\n`Vault.drainAll()` at src/Vault.sol:900.\n");
    assert_eq!(audit.json(&["check", NAME])[0]["level"], "hint");
    for name in [NAME, "NOTES.md", "src/Vault.sol", "grimoire/findings/gone.md"] {
        assert_eq!(after_writing(&audit, name), None, "{name}");
    }
}

#[test]
fn a_long_answer_is_cut_and_says_so() {
    let claims: String = (900..1200).map(|line| format!("See src/Vault.sol:{line}.\n")).collect();
    let told = after_writing(&vault().with(NAME, finding(&claims)), NAME).unwrap();
    assert!(told.len() < 6000 && told.contains("`findings check` shows the other 2"), "{told}");
}

#[test]
fn what_cannot_be_checked_is_said_and_nothing_fails() {
    let audit = with_an_invention().with("findings.toml", "platform = [");
    assert!(after_writing(&audit, NAME).unwrap().contains("could not check: findings.toml"));
    for input in ["", "not JSON", "[]", "{}", r#"{"hook_event_name":"PostToolUse","tool_input":7}"#]
    {
        let ran = audit.run_with_input(&["hook"], input);
        assert_eq!((ran.code, ran.stdout.as_str()), (0, ""), "{input}");
    }
}

#[test]
fn a_turn_is_prolonged_once_for_errors() {
    let audit = with_an_invention();
    let stop = json!({ "hook_event_name": "Stop", "stop_hook_active": false });
    assert_eq!(answer(&audit, &[], stop.clone()), Value::Null);
    assert_eq!(answer(&audit, &["--deny-warnings"], stop.clone())["decision"], "block");

    audit.write(NAME, finding("See src/Vault.sol:900."));
    let cursor = |loop_count, status| json!({ "hook_event_name": "stop", "workspace_roots": [audit.root()], "loop_count": loop_count, "status": status });
    for (event, key) in [
        (stop, "reason"),
        (json!({ "hook_event_name": "AfterAgent" }), "reason"),
        (cursor(0, "completed"), "followup_message"),
    ] {
        assert!(answer(&audit, &[], event)[key].as_str().unwrap().contains("there is no line 900"));
    }
    for event in [
        json!({ "hook_event_name": "Stop", "stop_hook_active": true }),
        cursor(1, "completed"),
        cursor(0, "aborted"),
    ] {
        assert_eq!(answer(&audit, &[], event), Value::Null);
    }
}

#[test]
fn a_project_that_is_no_audit_ends_its_turn_in_peace() {
    let audit = Audit::new().with("docs/bug.md", finding("See src/Vault.sol:900."));
    assert_eq!(answer(&audit, &[], json!({ "hook_event_name": "Stop" })), Value::Null);
}

#[test]
fn an_agent_is_told_once_of_a_guard_that_bears_on_its_claim() {
    let audit = vault().with(NAME, finding("`withdraw()` does not check for zero `shares`."));
    let told = after_writing(&audit, NAME).unwrap();
    assert!(
        told.contains("src/Vault.sol:40 | if (shares == 0) revert NothingToWithdraw();"),
        "{told}"
    );
    assert_eq!(after_writing(&audit, NAME), None);
    assert!(!audit.read(".findings/told").contains("withdraw"));

    let event = json!({ "hook_event_name": "PostToolUse", "session_id": "another", "tool_input": { "file_path": NAME } });
    assert!(answer(&audit, &[], event).to_string().contains("Vault.sol:40"));
    audit.write(NAME, finding("`withdraw()` does not check the deadline."));
    assert_eq!(after_writing(&audit, NAME), None);
}

#[test]
fn an_agent_hears_of_what_any_tool_changed_and_of_nothing_else() {
    let theirs = "grimoire/findings/theirs.md";
    let audit = vault().with(theirs, finding("See src/Vault.sol:900."));
    let tell = |name: &str| {
        let event = json!({ "hook_event_name": name, "session_id": "a", "transcript_path": "t", "tool_name": "Bash", "tool_input": { "command": "./write.sh" } });
        answer(&audit, &[], event)["hookSpecificOutput"]["additionalContext"]
            .as_str()
            .map(str::to_owned)
    };
    assert_eq!([tell("UserPromptSubmit"), tell("PostToolUse")], [None, None]);
    audit.write(NAME, finding("`Vault.drainAll()` has no access control."));
    let told = tell("PostToolUse").unwrap();
    assert!(told.contains("drainAll") && !told.contains("900"), "{told}");
    assert_eq!(tell("PostToolUse"), None);
    let told = tell("Stop").unwrap();
    assert!(told.contains("drainAll") && !told.contains("900"), "{told}");

    // What the user writes between two turns is not the agent's.
    audit.write(theirs, finding("See src/Vault.sol:901."));
    assert_eq!([tell("UserPromptSubmit"), tell("Stop")], [None, None]);
}

#[test]
fn an_audit_is_found_in_a_second_root_and_in_a_subfolder() {
    let (first, second) = (Audit::new(), Audit::new().with("audit/findings.toml", ""));
    second.write("audit/src/Vault.sol", vault().read("src/Vault.sol"));
    let tell = |name: &str| {
        let roots = [first.root(), second.root()];
        answer(
            &first,
            &[],
            json!({ "hook_event_name": name, "workspace_roots": roots, "loop_count": 3 }),
        )
    };
    tell("beforeSubmitPrompt");
    second.write(&format!("audit/{NAME}"), finding("`Vault.drainAll()` has no access control."));
    assert!(tell("postToolUse")["additional_context"].as_str().unwrap().contains("drainAll"));
    assert!(tell("stop")["followup_message"].as_str().unwrap().contains("drainAll"));
    assert_eq!(tell("stop"), Value::Null);
    assert!(first.files().is_empty());
}
