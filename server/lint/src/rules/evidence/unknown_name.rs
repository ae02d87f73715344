//! Names that the code does not have.

use crate::{Check, Level, Rule};

pub(super) const RULE: Rule = Rule {
    id: "unknown-name",
    level: Level::Warning,
    summary: "The text names a contract, a function or a variable that the code does not have.",
    why: "A judge or a client who searches for the name finds nothing, and starts to doubt the rest.",
    bad: "
--- src/Vault.sol
contract Vault { function accrue() external {} }
--- findings/interest.md
Anyone can call `accure()` twice in one block.",
    good: "
--- findings/interest.md
Anyone can call `accrue()` twice in one block.",
    check: Check::Evidence,
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Case, case};

    fn with_code(finding: &str) -> String {
        format!(
            "--- foundry.toml
--- src/Vault.sol
import {{Guarded}} from \"@acme/guards/Guarded.sol\";
contract Vault is Guarded {{
    uint256 totalShares;
    function withdraw(uint256 minAssets) external {{ _convertToShares(minAssets); }}
    function _convertToShares(uint256 assets) internal {{}}
}}
--- src/Router.sol
contract Router {{ function sweepDust() external {{}} }}
--- lib/guards/src/Guarded.sol
contract Guarded {{ function haltAll() external {{}} }}
--- test/Vault.t.sol
contract VaultTest {{ function withdrew() external {{}} }}
--- findings/a.md
# Shares are lost
{finding}"
        )
    }

    #[test]
    fn a_slip_gets_the_nearest_name() {
        case(
            &RULE,
            &with_code(
                "
It calls `_convertToShare` and lowers `totalShraes`.
          ^^^^^^^^^^^^^^^ did you mean `_convertToShares`?
                                       ^^^^^^^^^^^ did you mean `totalShares`?
Then wihtdraw() in `Valut.withdraw()` pays.
     ^^^^^^^^ `withdraw`
                    ^^^^^ `Vault`
",
            ),
        )
        .fixed("It calls `_convertToShares` and");
    }

    #[test]
    fn a_member_is_looked_for_in_its_contract_and_the_bases() {
        case(&RULE, &with_code("
`Vault.haltAll()` and `Vault::minAssets` are fine, but `Vault::hatlAll` is a slip.
                                                               ^^^^^^^ `Vault` has no `hatlAll`; did you mean `haltAll`?
Anyone may call `Vault.sweepDust()`.
                       ^^^^^^^^^ `Router` declares one
See src/Router.sol:withdraw too.
                   ^^^^^^^^ `src/Router.sol` has no `withdraw`
"));
    }

    #[test]
    fn a_call_that_is_like_nothing_is_sure_only_if_all_the_code_is_here() {
        let files = with_code("The owner calls `drainEverything()` first.");
        let level = |files: &str| Case::unchecked(&RULE, files).diagnostics()[0].1.level;
        assert_eq!(level(&files), Level::Warning);
        assert_eq!(
            level(&files.replace("lib/guards/src/Guarded", "lib/guards/src/Other")),
            Level::Info
        );
    }

    #[test]
    fn a_slip_beside_the_right_name_is_only_noted() {
        let level = |text: &str| Case::unchecked(&RULE, &with_code(text)).diagnostics()[0].1.level;
        assert_eq!(level("It lowers `totalShare`."), Level::Warning);
        assert_eq!(level("It reads `totalShares`, then lowers `totalShare`."), Level::Info);
    }

    #[test]
    fn names_that_need_not_exist_are_left_alone() {
        case(
            &RULE,
            &with_code(
                "
Both `Vaults` hold `totalShares1` and `lostAmount`, as `withdrew()` and `haltAll()` show.
There is no `rescueTokens()`, and `maxAssets` is unchecked. The token calls `onERC721Received()`.
Compound has `redeemUnderlying()` for it. Zeta's `settleDebt()` does too.
The attacker then runs `stealShares()`:
```solidity
function stealShares() external {}
```
## Proof of Concept
Run `withdraws()`.
## Recommendation
Call `_convertToShare()` from `Vault.withdrawAll()`.
",
            ),
        );
    }

    #[test]
    fn the_pinned_commit_has_its_own_names() {
        case(&RULE, "
--- findings.toml
commit = \"abc1234\"
--- Vault.sol @abc1234
contract Vault { function claimReward() external {} }
--- Vault.sol
contract Vault { function claimRewards() external {} }
--- findings/a.md
# Rewards are lost
`claimReward()` and `Vault::claimReward` became `Vault::claimRewards`, unlike `claimRewrad()`.
                                                                               ^^^^^^^^^^^ `claimReward`
");
    }
}
