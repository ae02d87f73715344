//! Recommended changes that the code has already made.

use crate::{Check, Level, Rule};

pub(super) const RULE: Rule = Rule {
    id: "redundant-fix",
    level: Level::Warning,
    summary: "A recommended diff adds a statement that its function already has.",
    why: "If the code does what the fix asks, then either the bug is not there or the fix does not mend it. The statement must stand after the same line, or be the same guard at the top of the function. Only Solidity is checked.",
    bad: "
--- src/Vault.sol
contract Vault {
    function setFee(uint256 fee) external {
        if (fee > 2000) revert TooHigh();
    }
}
--- findings/fee.md
# The fee has no cap

See src/Vault.sol:2.

## Recommendation

```diff
 function setFee(uint256 fee) external {
+    require(fee <= 2000);
```",
    good: "
--- findings/fee.md
# The cap on the fee is too high

See src/Vault.sol:2.

## Recommendation

```diff
 function setFee(uint256 fee) external {
+    require(fee <= 500);
```",
    check: Check::Evidence,
};
