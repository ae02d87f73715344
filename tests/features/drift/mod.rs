//! Evidence and drift, through the real binary and real git.

mod answers;
mod command;
mod editor;
mod fixes;
mod scope;

use crate::support::{Audit, VAULT, git};

/// [`Audit::vault`] with its code committed and pinned, and that commit.
fn pinned_vault() -> (Audit, String) {
    let audit = Audit::vault();
    git(&audit, &["init", "--quiet"]);
    git(&audit, &["remote", "add", "origin", "git@github.com:acme/vault.git"]);
    let pin = commit(&audit);
    audit.write("findings.toml", format!("commit = \"{pin}\"\n"));
    (audit, pin)
}

/// Commits the code, and returns the commit's id.
fn commit(audit: &Audit) -> String {
    git(audit, &["add", "--all", "src"]);
    git(audit, &["commit", "--quiet", "--message", "Change the code"]);
    git(audit, &["rev-parse", "HEAD"])
}

const FINDING: &str = "grimoire/findings/theft.md";

fn with_two_comments() -> String {
    VAULT.replace(
        "    function deposit",
        "    // Takes ether.\n    // @audit-low no event\n    function deposit",
    )
}
