//! Citations whose code has changed since the pin.

use findings_syntax::{Finding, Status};
use findings_workspace::{Drift, history, short_commit};

use crate::{Check, Context, Level, Rule, Sink};

pub(super) const RULE: Rule = Rule {
    id: "changed-code",
    level: Level::Info,
    summary: "The cited code has changed or gone since the pinned commit.",
    why: "It may be the client's fix, which needs a review. New comments and layout do not count, and a finding that is marked as fixed is left alone.",
    bad: "
--- findings.toml
commit = \"abc1234\"
--- src/Vault.sol @abc1234
contract Vault { function sweep() external {} }
--- src/Vault.sol
contract Vault { function sweep() external onlyOwner {} }
--- findings/sweep.md
Anyone can sweep the vault (src/Vault.sol:1).",
    good: "
--- src/Vault.sol
// @audit Anyone can call this.
contract Vault { function sweep() external {} }
--- findings/sweep.md
Anyone can sweep the vault (src/Vault.sol:1).",
    check: Check::Finding(check),
};

fn check(ctx: &Context, finding: &Finding, out: &mut Sink) {
    if Status::of(finding).is_some_and(Status::has_fix) {
        return;
    }
    let mut rows = history::drift(ctx, finding, None, None).rows;
    // In a fix review changes are expected, and one mark says that the finding is due.
    if ctx.settings().fix_commit.is_some() {
        rows.retain(|row| row.before.lines.is_some() && !row.after.drift.is_same_code());
        rows.truncate(1);
    }
    for row in rows {
        let commit = short_commit(row.before.pin.commit().unwrap_or_default());
        let span = row.citation.span;
        match (row.after.drift, row.place()) {
            // That something changed somewhere in a cited file is no news.
            (Drift::Changed, Some(now)) if let Some(lines) = now.lines => {
                let message =
                    format!("this code has changed since {commit}; it is now at {}", now.label());
                out.report(span, message).related(
                    &now.file.path,
                    now.file.text.trim(now.file.text.lines_span(lines)),
                    "the code now",
                );
            }
            (Drift::Deleted, _) => {
                out.report(span, format!("this code has been deleted since {commit}"));
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::case;

    #[test]
    fn only_code_that_changed_or_went_is_marked() {
        case(
            &RULE,
            "
--- A.sol @abc1234
uint constant FEE = 1;
uint constant CAP = 2;
error Gone();
--- A.sol
// @audit
uint constant FEE = 1; // @audit too low
uint constant CAP = 3;
--- findings/a.md
---
commit: abc1234
context: [A.sol, A.sol:1, A.sol:2, A.sol:3]
                          ^^^^^^^ changed since abc1234; it is now at A.sol:3
                                   ^^^^^^^ deleted
---
",
        );
    }
}
