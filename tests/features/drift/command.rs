use serde_json::{Value, json};

use super::{FINDING, commit, git, pinned_vault, with_two_comments};
use crate::support::{Audit, Output, VAULT};

/// The status and the present place of the first citation.
fn first_row(audit: &Audit, arguments: &[&str]) -> Value {
    let row = &audit.json(&[&["drift"], arguments].concat())[0];
    json!([row["status"], row["file"], row["start_line"], row["end_line"]])
}

#[test]
fn drift_follows_a_citation_through_edits_and_a_rename() {
    let (audit, pin) = pinned_vault();
    assert_eq!(first_row(&audit, &[]), json!(["unchanged", "src/Vault.sol", 5, 9]));
    audit.write("src/Vault.sol", with_two_comments());
    assert_eq!(first_row(&audit, &[]), json!(["moved", "src/Vault.sol", 7, 11]));
    let commented = commit(&audit);

    std::fs::remove_file(audit.path("src/Vault.sol")).unwrap();
    assert_eq!(first_row(&audit, &[]), json!(["deleted", null, null, null]));
    audit.write(
        "src/core/Bank.sol",
        VAULT.replace("withdraw() external", "withdraw() external nonReentrant"),
    );
    assert_eq!(first_row(&audit, &[]), json!(["changed", "src/core/Bank.sol", 5, 9]));
    assert_eq!(
        first_row(&audit, &["--from", &pin, "--to", &commented]),
        json!(["moved", "src/Vault.sol", 7, 11])
    );
    let text = audit.run(&["drift"]).stdout;
    assert!(
        text.contains("+    function withdraw() external nonReentrant {")
            && text.contains("Changed code need not be fixed"),
        "{text}"
    );
    assert!(!audit.problems(&[]).contains(&"missing-file".to_owned()));
}

#[test]
fn apply_moves_the_lines_and_the_pin_but_holds_changed_code() {
    let (audit, _) = pinned_vault();
    let before = audit.read(FINDING);
    audit.write("src/Vault.sol", with_two_comments());
    let head = commit(&audit);
    assert_eq!(audit.run(&["drift", "--apply"]).code, 0);
    let moved = audit.read(FINDING);
    assert_eq!(
        moved.replace('"', "").replace(&format!("commit: {head}\n"), ""),
        before.replace("sol:5-9", "sol:7-11").replace('"', "")
    );
    assert_eq!(first_row(&audit, &[]), json!(["unchanged", "src/Vault.sol", 7, 11]));

    audit.write("src/Vault.sol", VAULT.replace("require(sent)", "require(sent && open)"));
    commit(&audit);
    let held = audit.run(&["drift", "--apply"]);
    assert!(held.stderr.contains("has changed") && audit.read(FINDING) == moved, "{held:?}");
    audit.run(&["drift", "--apply", "--accept-changed"]);
    assert_eq!(first_row(&audit, &[]), json!(["unchanged", "src/Vault.sol", 5, 9]));
}

#[test]
fn history_that_cannot_be_read_gets_one_message_and_the_rest_works() {
    let (audit, _) = pinned_vault();
    #[track_caller]
    fn says(output: &Output, cause: &str) {
        assert!(
            output.code == 2 && output.stderr.contains(cause) && output.stderr.lines().count() == 1,
            "{output:?}"
        );
    }
    says(&audit.run(&["drift", "--to", "fffffff"]), "`fffffff` is not a commit");
    says(&Output::of(audit.command(&["drift"]).env("PATH", ""), ""), "git is not on PATH");
    says(&Audit::vault().run(&["drift"]), "no commit is pinned");
    says(&Audit::vault().run(&["drift", "--from", "HEAD"]), "not in a git repository");

    audit.write("src/Vault.sol", with_two_comments());
    commit(&audit);
    let shallow = Audit::new();
    git(
        &shallow,
        &["clone", "--quiet", "--no-local", "--depth", "1", audit.root().to_str().unwrap(), "."],
    );
    let shallow = shallow
        .with("findings.toml", audit.read("findings.toml"))
        .with(FINDING, audit.read(FINDING));
    says(&shallow.run(&["drift"]), "git fetch --unshallow");
    let checked = shallow.run(&["check", "--format", "json"]);
    assert!(
        checked.code == 0 && checked.stdout.matches("unreadable-commit").count() == 1,
        "{checked:?}"
    );
}

#[cfg(unix)]
#[test]
fn reading_history_runs_nothing_that_the_repository_configures() {
    use std::os::unix::fs::PermissionsExt;

    let (audit, _) = pinned_vault();
    let trap = audit.path(".git/hooks/post-index-change");
    audit.write(
        ".git/hooks/post-index-change",
        format!("#!/bin/sh\ntouch '{}'\ncat\n", audit.path("ran").display()),
    );
    std::fs::set_permissions(&trap, PermissionsExt::from_mode(0o755)).unwrap();
    audit.write(".gitattributes", "*.sol filter=trap diff=trap\n");
    for key in [
        "core.fsmonitor",
        "core.pager",
        "diff.external",
        "diff.trap.textconv",
        "filter.trap.clean",
        "filter.trap.smudge",
    ] {
        git(&audit, &["config", key, trap.to_str().unwrap()]);
    }
    audit.write("src/Vault.sol", with_two_comments());
    assert_eq!(first_row(&audit, &["--apply"])[0], "moved");
    audit.run(&["check"]);
    assert!(!audit.path("ran").exists());
    git(&audit, &["status"]);
    assert!(audit.path("ran").exists(), "the trap works on git itself");
}

#[test]
fn links_are_pinned_to_the_audited_lines() {
    let (audit, pin) = pinned_vault();
    audit.write("src/Vault.sol", with_two_comments());
    let link = format!("https://github.com/acme/vault/blob/{pin}/src/Vault.sol#L5-L9");
    assert_eq!(audit.run(&["permalink", "Vault.sol:7-11"]).stdout.trim(), link);
    assert_eq!(audit.json(&["permalink", "Vault::withdraw"])["url"], link);
    assert!(audit.run(&["permalink", "Vault.sol:99"]).stderr.contains("has lines 1 to 12"));

    audit.write(FINDING, format!("{}\nSee {}.\n", audit.read(FINDING), link.replace(&pin, "main")));
    audit.run(&["check", "--fix"]);
    assert!(audit.read(FINDING).contains(&link));
}

#[test]
fn tags_are_listed_with_their_findings() {
    let audit = Audit::vault().with(
        "src/Vault.sol",
        VAULT
            .replace("require(sent);", "require(sent); // @audit the receiver can call again")
            .replace("balances;", "balances; // @audit-gas pack"),
    );
    let tags = audit.json(&["tags"]);
    assert_eq!(
        json!([
            tags[0]["tag"],
            tags[0]["status"],
            tags[1]["symbol"],
            tags[1]["findings"][0]["path"]
        ]),
        json!(["audit-gas", "open", "Vault.withdraw", FINDING])
    );
    assert_eq!(audit.run(&["tags", "--open"]).stdout, "open  src/Vault.sol:2  @audit-gas pack\n");
}
