//! Evidence and drift, through the real binary and real git.

mod command;
mod editor;
mod incremental;

use std::process::Command;

use crate::support::{Audit, VAULT};

/// [`Audit::vault`] with its code committed and pinned, and that commit; `None` without git.
fn pinned_vault() -> Option<(Audit, String)> {
    if Command::new("git").arg("--version").output().is_err() {
        eprintln!("skipped: git is not installed");
        return None;
    }
    let audit = Audit::vault();
    git(&audit, &["init", "--quiet"]);
    git(&audit, &["remote", "add", "origin", "git@github.com:acme/vault.git"]);
    let pin = commit(&audit);
    audit.write("findings.toml", format!("commit = \"{pin}\"\n"));
    Some((audit, pin))
}

/// Commits the code, and returns the commit's id.
fn commit(audit: &Audit) -> String {
    git(audit, &["add", "--all", "src"]);
    git(audit, &["commit", "--quiet", "--message", "Change the code"]);
    git(audit, &["rev-parse", "HEAD"])
}

#[track_caller]
fn git(audit: &Audit, arguments: &[&str]) -> String {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(arguments);
    git.current_dir(audit.root())
        .env("GIT_CONFIG_GLOBAL", audit.path("none"))
        .env("GIT_CONFIG_NOSYSTEM", "1");
    let output = git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

const FINDING: &str = "grimoire/findings/theft.md";

fn with_two_comments() -> String {
    VAULT.replace(
        "    function deposit",
        "    // Takes ether.\n    // @audit-low no event\n    function deposit",
    )
}
