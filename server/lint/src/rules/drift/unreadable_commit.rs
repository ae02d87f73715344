//! A pin whose commit cannot be read.

use findings_syntax::key;
use findings_workspace::{Located, Pin, history, short_commit};

use crate::{Check, Context, Level, Rule, Sink};

pub(super) const RULE: Rule = Rule {
    id: "unreadable-commit",
    level: Level::Info,
    summary: "The pinned commit cannot be read, so citations are checked against the working copy.",
    why: "If the code has moved since that commit, cited lines lead to the wrong place and changes go unseen.",
    bad: "
--- findings.toml
commit = \"abc1234\"
--- src/Vault.sol
contract Vault {}
--- findings/vault.md
See src/Vault.sol:1.",
    good: "
--- src/Vault.sol @abc1234
contract Vault {}
--- findings/vault.md
See src/Vault.sol:1.",
    check: Check::Document(check),
};

/// Says it once for a file, however many citations it has.
fn check(ctx: &Context, out: &mut Sink) {
    for (_, finding) in ctx.file.findings() {
        let is_pinned = history::pin_of(ctx, finding).is_some();
        for citation in finding.citations.iter().filter(|citation| citation.path.is_some()) {
            let own = citation.link.as_ref().filter(|link| link.commit().is_some());
            // The commits of a fork or a mirror are not expected here.
            if own.map_or(is_pinned, |link| history::repository_of_link(ctx, link).is_some())
                && let Some(Located { pin: Pin::Unreadable { commit, why }, .. }) =
                    ctx.resolve(finding, citation).located()
            {
                let field = finding
                    .field(key::COMMIT)
                    .and_then(|field| field.value.scalar())
                    .map(|value| value.span);
                let span = own.map(|link| link.revision.span).or(field).unwrap_or(citation.span);
                out.report(
                    span,
                    format!(
                        "the working copy stands in for commit {}: {why}",
                        short_commit(&commit)
                    ),
                );
                return;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::case;

    #[test]
    fn it_is_said_once_and_not_of_a_mirror() {
        case(
            &RULE,
            "
--- A.sol
one
--- A.sol @abc1234
one
--- findings/a.md
---
commit: fffffff
        ^^^^^^^ `fffffff` is not a commit of this repository
context: [A.sol:1, A.sol]
---
--- findings/b.md
See https://github.com/mirror/vault/blob/fffffff/A.sol#L1.
",
        );
    }
}
