//! Running a PoC. A script stands in for Hardhat here; `.ci/run poc` runs the real tools.
#![cfg(unix)]

mod proving;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Audit, Client, FINDING, Output, VAULT, eventually};

const NAME: &str = "grimoire/findings/theft.md";
const PASSES: &str = "printf '  ✔ drains\\n\\n  1 passing (2ms)\\n'";
const FAILS: &str =
    "printf '  1 failing\\n\\n  1) Vault\\n  drains:\\n  \\033[31mError: denied\\n'; exit 1";
/// Leaves a child and a grandchild, whose ids it writes to `ids`.
const LINGERS: &str = "(sleep 600 & echo $! $$ > ids; mv ids $AUDIT; wait) & sleep 600";

fn audit(script: &str) -> Audit {
    let finding = FINDING
        .replace("## Recommendation", "## Proof of Concept\n\n@test/theft.js\n\n## Recommendation");
    let audit = Audit::vault()
        .with(NAME, finding)
        .with("hardhat.config.js", "")
        .with("test/theft.js", "it('drains')");
    install(&audit, script);
    audit
}

/// The script runs in a copy, and finds the root in `$AUDIT`.
fn install(audit: &Audit, script: &str) {
    let name = "node_modules/.bin/hardhat";
    audit.write(
        name,
        format!(
            "#!/bin/sh\nexport AUDIT='{}'\ntouch $AUDIT/ran\n{script}\n",
            audit.root().display()
        ),
    );
    fs::set_permissions(audit.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

fn last(audit: &Audit) -> Value {
    audit.json(&["poc", "--last", NAME])[0].take()
}

fn wait_for_start(audit: &Audit) {
    eventually("the PoC does not start", || audit.path("ids").exists());
}

fn survivors(audit: &Audit) -> usize {
    let is_alive = |id: &&str| {
        Command::new("sh")
            .args(["-c", "kill -0 $0", id])
            .stderr(Stdio::null())
            .status()
            .unwrap()
            .success()
    };
    audit.read("ids").split_whitespace().filter(is_alive).count()
}

#[test]
fn the_exit_status_tells_a_pass_from_a_failure_from_no_answer() {
    for (script, code, said) in [
        (PASSES, 0, "executed_pass"),
        (FAILS, 1, "failed  drains: denied"),
        ("echo '  0 passing'", 2, "not_runnable"),
    ] {
        let output = audit(script).run(&["poc", NAME]);
        assert!(output.code == code && output.stdout.contains(said), "{output:#?}");
    }
}

#[test]
fn a_missing_tool_is_no_failed_exploit_and_the_command_is_given() {
    let audit = audit("").with("foundry.toml", "").with("test/theft.sol", "");
    audit.write(NAME, audit.read(NAME).replace(".js", ".sol"));
    let output = Output::of(audit.command(&["poc", NAME]).env("PATH", ""), "");
    assert!(output.code == 2 && output.stderr.contains("install Foundry"), "{output:#?}");
    assert!(output.stdout.contains("FOUNDRY_TEST=test/theft.sol forge test"), "{output:#?}");
    assert_eq!(audit.problems(&[]), [""; 0]);
}

#[test]
fn a_result_stays_with_the_finding_until_the_code_changes() {
    let audit = audit(FAILS);
    assert_eq!(last(&audit)["outcome"], "not_inspected");
    assert!(audit.problems(&[]).is_empty() && !audit.path("ran").exists());
    audit.run(&["poc", NAME]);
    assert_eq!(audit.problems(&[]), ["poc-failed"]);
    assert!(audit.run(&["score"]).stdout.contains("drains: denied"));
    assert_eq!(audit.read(".findings/.gitignore"), "*\n");
    audit.write("src/Vault.sol", VAULT.replace("require(sent);", ""));
    assert_eq!(last(&audit)["stale"], true);
    assert!(
        audit.run(&["check"]).stdout.contains("src/Vault.sol has changed since the PoC failed")
    );
}

#[test]
fn a_failure_is_the_good_outcome_once_the_finding_is_fixed() {
    let audit = audit(FAILS);
    audit.write(NAME, audit.read(NAME).replace("type:", "status: fixed\ntype:"));
    let output = audit.run(&["poc", NAME]);
    assert!(output.code == 0 && output.stdout.contains("as it should"), "{output:#?}");
    assert_eq!(audit.problems(&[]), [""; 0]);
    assert!(!audit.run(&["score"]).stdout.contains("Mend the PoC"));
}

#[test]
fn a_pasted_test_asks_where_it_goes_and_the_answer_is_kept() {
    let suite = "describe('Vault', () => {\n  it('deposits', () => {});\n});\n";
    let audit = audit(&format!("grep -rq pasted test && {PASSES}")).with("test/vault.js", suite);
    let pasted = "```js\nit('drains', async () => { await pasted(); });\n```";
    audit.write(NAME, audit.read(NAME).replace("@test/theft.js", pasted));
    let output = audit.run(&["poc", NAME]);
    assert!(output.code == 2 && format!("{output:?}").contains("--into"), "{output:#?}");

    assert_eq!(audit.run(&["poc", NAME, "--into", "test/vault.js"]).code, 0);
    assert!(audit.read(NAME).contains("poc_into: test/vault.js"));
    assert_eq!(audit.run(&["poc", NAME]).code, 0);
    assert_eq!(audit.read("test/vault.js"), suite);
}

#[test]
fn the_run_of_another_user_in_the_same_folder_does_not_count() {
    let audit = audit(PASSES);
    let theirs = tempfile::tempdir().unwrap();
    assert_eq!(Output::of(audit.command(&["poc", NAME]).env("HOME", theirs.path()), "").code, 0);
    assert_eq!(last(&audit)["outcome"], "not_inspected");
    audit.run(&["poc", NAME]);
    assert_eq!(last(&audit)["outcome"], "executed_pass");
}

#[test]
fn a_test_name_reaches_the_framework_as_one_argument() {
    let audit = audit("echo \"$#\" > $AUDIT/count");
    audit.write(
        NAME,
        audit.read(NAME).replace("type:", "poc_test: a; touch injected $(touch injected)\ntype:"),
    );
    audit.run(&["poc", NAME]);
    assert_eq!((audit.read("count").trim(), audit.path("injected").exists()), ("4", false));
}

#[test]
fn the_auditor_can_start_a_poc_and_vouch_for_it() {
    let audit = Audit::vault().with("foundry.toml", "");
    assert!(audit.run(&["poc", NAME]).stderr.contains("names no PoC file"));
    let file = audit.json(&["poc", "--create", NAME])[0]["file"].take();
    assert!(audit.read(file.as_str().unwrap()).contains("import {Vault}"));
    assert_eq!(audit.run(&["poc", "--create", NAME]).code, 2);
    assert_eq!(
        audit.json(&["poc", "--statically-verified", NAME])[0]["outcome"],
        "statically_verified_not_executed"
    );
}

#[test]
fn the_time_limit_ends_every_process() {
    let audit = audit(LINGERS).with("findings.toml", "[poc]\ntimeout = 3\n");
    let row = audit.run(&["poc", NAME]);
    assert!(row.code == 2 && row.stderr.contains("stopped after 3 s"), "{row:#?}");
    assert_eq!(survivors(&audit), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_daemon_does_not_outlive_a_run_that_passed() {
    let audit = audit(&format!(
        "setsid sh -c 'echo $$ > $AUDIT/ids; exec sleep 600' &\nuntil [ -s $AUDIT/ids ]; do sleep 0.1; done\n{PASSES}"
    ));
    assert_eq!(audit.run(&["poc", NAME]).code, 0);
    assert_eq!(survivors(&audit), 0);
}

#[test]
fn nothing_outlives_us_even_when_we_are_killed() {
    let audit = audit(LINGERS);
    let mut child = audit.command(&["poc", NAME]).spawn().unwrap();
    wait_for_start(&audit);
    assert_eq!(survivors(&audit), 2);
    child.kill().unwrap();
    child.wait().unwrap();
    eventually("a process is left", || survivors(&audit) == 0);
}

#[test]
fn the_lens_runs_the_poc_and_the_reason_appears_on_the_finding() {
    let audit = audit(FAILS);
    let mut client = audit.serve();
    client.open(NAME);
    client.expect_no(NAME, "poc-failed");
    let lenses = client
        .request("textDocument/codeLens", json!({ "textDocument": { "uri": client.uri(NAME) } }));
    let lens = &lenses
        .as_array()
        .unwrap()
        .iter()
        .find(|lens| lens["command"]["title"] == "Run PoC")
        .unwrap()["command"];
    assert!(!audit.path("ran").exists());
    let reply = client.execute(lens["command"].as_str().unwrap(), lens["arguments"][0].clone());
    let listed = client.execute("findings.pocs", json!({}));
    assert_eq!(
        [&reply["status"], &listed["locations"]["items"][0]["result"]["run"]["status"]],
        [1, 1]
    );
    assert_eq!(reply["message"], "theft.js failed: drains: denied");
    assert_eq!(client.expect(NAME, "poc-failed")["range"], client.range(NAME, "test/theft.js"));

    // What is not saved was not tested.
    client.open("src/Vault.sol");
    client.replace("src/Vault.sol", "require(sent);", "");
    install(&audit, PASSES);
    client.act(NAME, "theft.js", "Run the PoC");
    client.diagnostics(NAME, |all| {
        all.iter().any(|found| {
            found["message"].as_str().unwrap().contains("has changed since the PoC passed")
        })
    });
}

#[test]
fn cancelling_ends_every_process_and_keeps_no_result() {
    let audit = audit(LINGERS);
    let mut client = audit.serve();
    client.open(NAME);
    let id = client.start(
        "workspace/executeCommand",
        json!({ "command": "findings.runPoc", "arguments": [{ "uri": client.uri(NAME) }] }),
    );
    let is_ours = |message: &&Value| message["params"]["value"]["title"] == "Running theft.js";
    let token = client.wait("progress", |client| {
        Some(client.received.iter().find(is_ours)?["params"]["token"].clone())
    });
    wait_for_start(&audit);
    client.notify("window/workDoneProgress/cancel", json!({ "token": token }));
    assert!(client.response(&id)["error"]["message"].as_str().unwrap().contains("cancelled"));
    assert_eq!((survivors(&audit), &last(&audit)["outcome"]), (0, &json!("not_inspected")));
}

#[test]
fn an_untrusted_workspace_runs_nothing_and_an_editor_that_does_not_say_is_asked() {
    let refusing = json!({ "capabilities": {}, "initializationOptions": { "trusted": false } });
    let silent = json!({ "capabilities": { "window": { "showMessage": {} } } });
    for (params, is_asked) in [(refusing, false), (silent, true)] {
        let audit = audit(PASSES);
        let mut client = Client::spawn(&audit);
        client.initialize(params);
        client.open(NAME);
        let id = client.start(
            "workspace/executeCommand",
            json!({ "command": "findings.runPoc", "arguments": [{ "uri": client.uri(NAME) }] }),
        );
        let response = client.response(&id);
        assert!(response["error"]["message"].as_str().unwrap().contains("trust this workspace"));
        assert!(!audit.path("ran").exists());
        let mut methods = client.received.iter().map(|it| &it["method"]);
        assert_eq!(methods.any(|it| it == "window/showMessageRequest"), is_asked);
    }
}

#[test]
fn no_solidity_test_is_started_for_a_finding_about_rust() {
    let audit = Audit::vault().with("foundry.toml", "").with("src/pool.rs", "fn swap() {}\n");
    audit.write(NAME, "---\ntitle: Theft\ncontext: [src/pool.rs:1]\n---\n");
    let before = audit.files();
    let refused = audit.run(&["poc", "--create", NAME]);
    assert!(refused.code == 2 && refused.stderr.contains("no Solidity"), "{refused:?}");
    assert_eq!(audit.files(), before);
}

#[test]
fn each_run_starts_from_the_projects_own_files_and_changes_none() {
    let script = format!(
        "grep -q old data.txt && ! ls left && echo new > data.txt && touch left && {PASSES}"
    );
    let audit = audit(&script).with("data.txt", "old");
    for _ in 0..2 {
        assert_eq!(audit.run(&["poc", NAME]).code, 0);
    }
    assert!(audit.read("data.txt") == "old" && !audit.path("left").exists());
}

#[test]
fn an_attempt_that_could_not_run_erases_nothing() {
    let audit = audit(PASSES);
    audit.run(&["poc", NAME]);
    install(&audit, "echo 'Error: no compiler'; exit 1");
    assert_eq!(audit.run(&["poc", NAME]).code, 2);
    assert_eq!(last(&audit)["outcome"], "executed_pass");
    assert!(audit.run(&["poc", "--last", NAME]).stdout.contains("later attempt could not be run"));
    assert!(audit.run(&["report"]).stdout.contains("Passes on the audited code"));

    audit.write("test/theft.js", "it('is broken'");
    audit.run(&["poc", NAME]);
    assert_eq!(last(&audit)["outcome"], "not_runnable");
    audit.write("test/theft.js", "it('drains')");
    assert_eq!(last(&audit)["outcome"], "executed_pass");
}
