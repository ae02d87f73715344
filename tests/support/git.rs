//! Real git, which reads none of the user's configuration.

use std::process::Command;

use super::Audit;

/// The date is fixed, so the same files give the same commit.
#[track_caller]
pub fn git(audit: &Audit, arguments: &[&str]) -> String {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(arguments);
    git.current_dir(audit.root())
        .env("GIT_CONFIG_GLOBAL", audit.path("none"))
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .envs(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, "2026-01-01T00:00:00Z")));
    let output = git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").output();
    let output = output.expect("this test needs git on PATH");
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}
