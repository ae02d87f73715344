//! Sentences that the code plainly refutes.

use crate::{Check, Level, Rule};

pub(super) const RULE: Rule = Rule {
    id: "false-claim",
    level: Level::Warning,
    summary: "The code settles that a sentence is false: who may call a function, its modifiers, visibility or events, a function that a contract inherits, or an overflow that would revert.",
    why: "A judge who opens the function sees the opposite, and reads no further. Only claims about Solidity are checked.",
    bad: "
--- src/Vault.sol
contract Vault {
    modifier onlyOwner() { require(msg.sender == owner); _; }
    function sweep() external onlyOwner {}
    function skim() external {}
}
--- findings/sweep.md
Anyone can call `sweep()`.",
    good: "
--- findings/sweep.md
Anyone can call `skim()`.",
    check: Check::Evidence,
};
