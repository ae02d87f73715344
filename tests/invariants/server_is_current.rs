//! After any change on disk or in git, the running server says what a fresh command does.
#![cfg(unix)]

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Audit, Client, FINDING};

const THEFT: &str = "grimoire/findings/theft.md";

/// The URI and the message of each diagnostic.
fn checked(audit: &Audit, client: &Client) -> Vec<(String, Value)> {
    let rows = audit.json(&["check"]);
    let row = |row: &Value| (client.uri(row["path"].as_str().unwrap()), row["message"].clone());
    sorted(rows.as_array().unwrap().iter().map(row).collect())
}

fn published(client: &Client) -> Vec<(String, Value)> {
    let of_file = |(uri, params): (&String, &Value)| {
        Vec::from_iter(
            params["diagnostics"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| (uri.clone(), it["message"].clone())),
        )
    };
    sorted(client.published.iter().flat_map(of_file).collect())
}

fn sorted(mut all: Vec<(String, Value)>) -> Vec<(String, Value)> {
    all.sort_by_key(|(uri, message)| (uri.clone(), message.to_string()));
    all
}

fn shell(audit: &Audit, script: &str) {
    let mut shell = Command::new("sh");
    let git = "git() { command git -c user.name=Test -c user.email=test@example.com -c protocol.file.allow=always \"$@\"; }";
    shell.args(["-ec", &format!("{git}; {script}")]).current_dir(audit.root());
    let output = shell
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env_remove("GIT_DIR")
        .env_remove("GIT_INDEX_FILE")
        .output()
        .unwrap();
    assert!(output.status.success(), "{script}: {output:?}");
}

/// Runs each of `steps`, which must each change the diagnostics, beside one server.
fn follows(audit: &Audit, steps: &[&str]) {
    let mut client = audit.serve();
    let mut before = None;
    for step in [&[":"], steps].concat() {
        shell(audit, step);
        let fresh = checked(audit, &client);
        assert_ne!(before.replace(fresh.clone()).as_ref(), Some(&fresh), "`{step}` tests nothing");
        client.wait(&format!("after `{step}`: {fresh:#?}"), |client| {
            (published(client) == fresh).then_some(())
        });
        let (map, served) = (audit.run(&["map", "--format", "json"]), mapped(&mut client));
        assert_eq!(
            served,
            serde_json::from_str(&map.stdout).unwrap_or(Value::Null),
            "after `{step}`"
        );
    }
}

fn mapped(client: &mut Client) -> Value {
    let id = client.start(
        "workspace/executeCommand",
        json!({ "command": "findings.map", "arguments": [{ "format": "json", "uri": client.uri("findings.toml") }] }),
    );
    client.response(&id)["result"]["data"].take()
}

/// It has one diagnostic that never goes, so that a server which says nothing does not agree.
fn audit() -> Audit {
    Audit::vault().with("grimoire/findings/other.md", "---\ntitle: Other\n---\n")
}

const SHORTEN: &str = "head -n 4 src/Vault.sol > short; mv short src/Vault.sol";

#[test]
fn commits_and_refs() {
    follows(
        &audit().with("findings.toml", "commit = 'audit/v1'"),
        &[
            "git init -q; git add src; git commit -qm one",
            "git branch audit/v1",
            &format!("{SHORTEN}; git commit -qam two"),
            "git update-ref refs/heads/audit/v1 HEAD",
            "git pack-refs --all; git branch -D audit/v1",
            "rm -rf .git",
        ],
    );
}

#[test]
fn a_worktree_and_a_submodule() {
    let main = "mkdir ../main; mv src ../main; cd ../main; git init -q; git add src; git commit -qm one; cd ../audit";
    for (folder, add) in [
        ("code", "git -C ../main worktree add -q ../audit/code"),
        ("lib/code", "git init -q; git submodule -q add \"$PWD/../main\" lib/code"),
    ] {
        let audit = audit()
            .with("findings.toml", "commit = 'HEAD'")
            .with(THEFT, FINDING.replace("src/", &format!("{folder}/src/")));
        shell(&audit, &format!("{main}; {add}"));
        follows(
            &audit,
            &[&format!("cd {folder}; {SHORTEN}"), &format!("git -C {folder} commit -qam two")],
        );
    }
}

#[test]
fn files_that_lie_outside_the_indexed_folders() {
    let program = Audit::fixture("stored-format-1").read("programs/harbor.yaml");
    let audit = audit()
        .with("findings.toml", "program = '.config/deep/program.yaml'")
        .with("foundry.toml", "")
        .with("../program.yaml", program)
        .with("src/Desk.sol", "import 'pool/Pool.sol';\ncontract Desk is Pool {}\n")
        .with(
            THEFT,
            FINDING
                .replace("  - src/", "  - lib/pool/src/Pool.sol:2\n  - src/Linked.sol:2\n  - src/"),
        );
    follows(
        &audit,
        &[
            "mkdir -p .config/deep; cp ../program.yaml .config/deep",
            "echo broken > .config/deep/program.yaml",
            "mkdir -p lib/pool/src; echo 'contract Pool {}' > lib/pool/src/Pool.sol",
            "echo 'contract Pool2 is Pool {}' >> lib/pool/src/Pool.sol",
            "mkdir out; echo 'contract Linked {}' > out/Real.sol; ln -s ../out/Real.sol src/Linked.sol",
            "echo 'contract More {}' >> out/Real.sol",
            "mkdir -p .mine/findings; cp grimoire/findings/other.md .mine/findings",
            "echo \"folder = '.mine/findings'\" > findings.toml",
        ],
    );
}

#[test]
fn roots_that_come_and_go() {
    follows(
        &audit(),
        &[
            "touch grimoire/findings.toml",
            "rm grimoire/findings.toml",
            &format!(
                "cd ..; cp -r audit copy; rm -r audit; sleep 1; mv copy audit; cd audit; {SHORTEN}"
            ),
            "rm grimoire/findings/theft.md",
            "mkdir code; cp -r grimoire code; touch code/findings.toml",
            "echo \"exclude = ['code']\" > findings.toml",
        ],
    );
}

#[test]
fn a_fetch_reads_again_only_the_pin_that_it_moved() {
    use std::os::unix::fs::PermissionsExt;

    let pinned = |pin: &str| FINDING.replace("context:", &format!("commit: {pin}\ncontext:"));
    let audit = Audit::vault()
        .with("grimoire/findings/fixed.md", pinned("audited"))
        .with("grimoire/findings/moving.md", pinned("origin/next"));
    shell(&audit, "git init -q && git add src && git commit -qm One && git tag audited");
    let path = std::env::var("PATH").unwrap();
    let spy = Audit::new().with("log", "");
    let log = spy.path("log");
    spy.write("git", format!("#!/bin/sh\necho \"$@\" >> {log:?}\nPATH={path:?} exec git \"$@\"\n"));
    std::fs::set_permissions(spy.path("git"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = audit.command(&["server"]);
    command.env("PATH", spy.root());
    let mut client = Client::start_program(command, audit.root());
    client.initialize(Client::ours());
    client.expect("grimoire/findings/moving.md", "unreadable-commit");
    client.take("findings/changed");

    spy.write("log", "");
    shell(
        &audit,
        "git commit -q --allow-empty -m Two && git update-ref refs/remotes/origin/next HEAD",
    );
    client.expect_no("grimoire/findings/moving.md", "unreadable-commit");
    let asked = spy.read("log");
    assert!(asked.contains("origin/next") && !asked.contains("audited"), "{asked}");
}
