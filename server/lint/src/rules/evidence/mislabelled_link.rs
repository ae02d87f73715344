//! Links that lead elsewhere than their labels say.

use crate::{Check, Level, Rule};

pub(super) const RULE: Rule = Rule {
    id: "mislabelled-link",
    level: Level::Warning,
    summary: "A link's label names another file, or other lines, than its address.",
    why: "A judge reads the label and follows the link. If they differ, one of them is wrong.",
    bad: "
--- src/Vault.sol
contract Vault {
    function sweep() external {}
    function skim() external {}
}
--- findings/sweep.md
See [Vault.sol:3](src/Vault.sol#L2).",
    good: "
--- findings/sweep.md
See [Vault.sol:2](src/Vault.sol#L2).",
    check: Check::Evidence,
};
