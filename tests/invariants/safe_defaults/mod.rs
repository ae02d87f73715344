//! With default settings, nothing private is committed, nothing is taken for the auditor's that is not,
//! and nothing in scope is passed over.

mod git;
mod references;
mod scope;
mod shipped;

use crate::support::{Audit, VAULT, git};

/// A repository whose one commit has [`VAULT`] and `files`.
fn cloned(files: &[(&str, &str)]) -> Audit {
    let audit = Audit::new().with("src/Vault.sol", VAULT);
    files.iter().for_each(|(name, text)| audit.write(name, text));
    git(&audit, &["init", "--quiet"]);
    commit_all(&audit);
    audit
}

fn commit_all(audit: &Audit) {
    git(audit, &["add", "--all"]);
    git(audit, &["commit", "--quiet", "--message", "Add everything"]);
}

/// Runs a command that must do its job, and returns all that it said.
#[track_caller]
fn said(audit: &Audit, command: &str) -> String {
    let output = audit.run(&command.split(' ').collect::<Vec<_>>());
    assert!(output.code < 2, "{command}: {output:#?}");
    output.stdout + &output.stderr
}
