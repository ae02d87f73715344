//! Links that will move with their branch.

use findings_syntax::Finding;
use findings_workspace::{Place, history, short_commit};

use crate::{Check, Context, Fix, Level, Rule, Sink};

pub(super) const RULE: Rule = Rule {
    id: "branch-link",
    level: Level::Hint,
    summary: "A link to the audited code names a branch, not a commit.",
    why: "After the next push the link shows other lines, perhaps the fix.",
    bad: "
--- findings.toml
repository = \"https://github.com/acme/vault\"
commit = \"abc1234\"
--- src/Vault.sol
contract Vault {}
--- findings/vault.md
See https://github.com/acme/vault/blob/main/src/Vault.sol#L1.",
    good: "
--- findings/vault.md
See https://github.com/acme/vault/blob/abc1234/src/Vault.sol#L1.",
    check: Check::Finding(check),
};

fn check(ctx: &Context, finding: &Finding, out: &mut Sink) {
    for citation in &finding.citations {
        let Some(link) = citation
            .link
            .as_ref()
            .filter(|link| link.commit().is_none() && !is_release(&link.revision.value))
        else {
            continue;
        };
        let located = ctx.resolve(finding, citation).located().filter(|located| {
            located.lines == located.valid_lines() && history::may_pin(ctx, link)
        });
        let Some((located, (commit, pinned))) = located
            .and_then(|located| Some((located.clone(), history::committed(ctx, &located).ok()?)))
        else {
            continue;
        };
        let is_safe = pinned.lines == located.lines
            && history::repository_of_link(ctx, link).is_some()
            && history::doubt_about(ctx, &commit, &pinned).is_none();
        let edits = history::recite(
            ctx,
            finding,
            citation,
            &located.file.name,
            &Place { file: pinned.file, lines: pinned.lines },
            Some(&commit),
        );
        let title = format!("Pin the link to {}", short_commit(&commit));
        out.report(
            link.revision.span,
            format!("`{}` is a branch, so this link will move with it", link.revision.value),
        )
        .offer(Fix { is_safe, ..Fix::new(title, edits) });
    }
}

/// A tag such as `v1.2.0` does not move.
fn is_release(revision: &str) -> bool {
    revision.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit())
        && revision.contains('.')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::case;

    #[test]
    fn only_a_link_to_a_branch_of_ours_is_pinned() {
        case(
            &RULE,
            "
--- findings.toml
repository = \"https://github.com/acme/vault\"
commit = \"abc1234\"
--- src/A.sol @abc1234
one
--- src/A.sol
one
--- findings/a.md
# Links
https://github.com/acme/vault/blob/fix/fees/src/A.sol#L1
                                   ^^^ is a branch
https://github.com/acme/vault/blob/v1.2.0/src/A.sol#L1
https://github.com/mirror/vault/blob/main/src/A.sol#L1
",
        )
        .fixed("https://github.com/acme/vault/blob/abc1234/src/A.sol#L1\n");
    }
}
