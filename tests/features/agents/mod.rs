//! Coding agents as users: the hook, the tools, setting up, and the language server.

mod hook;
mod language_server;
mod setting_up;
mod tools;

use crate::support::Audit;

const NAME: &str = "grimoire/findings/anyone-can-drain-the-vault.md";

/// A finding about the example audit's vault that says `claim`.
fn finding(claim: &str) -> String {
    format!(
        "---\ntitle: Anyone can drain the vault\nseverity: High\ntype: access-control\ncontext:\n  - src/Vault.sol:50-52\n---\n\n\
         ## Description\n\n{claim}\n\n## Recommendation\n\nRestrict it to the owner.\n"
    )
}

fn with_an_invention() -> Audit {
    vault().with(NAME, finding("`Vault.drainAll()` has no access control."))
}

fn vault() -> Audit {
    Audit::fixture("vault-audit")
}
