//! Answers are kept between edits, and must be those that a fresh check gives.

use findings_lint::{Diagnostic, check};
use findings_text::Text;
use findings_workspace::Snapshot;
use findings_workspace::testing::Fixture;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const VAULT: &str = "import \"./Base.sol\";
contract Vault is Base {
    uint256 totalShares;
    function deposit(uint256 assets) external {
        totalShares += convertToShares(assets);
    }

    function withdraw(uint256 shares) external {
        require(shares <= totalShares);
        totalShares -= shares;
        token.transfer(msg.sender, shares);
    }
}";
const BASE: &str = "contract Base {
    uint256 feeRate;
    function convertToShares(uint256 assets) public returns (uint256) {
        return assets * feeRate;
    }
}";
const PINNED: &str = "---
title: Shares are burnt too late
severity: High
commit: abc1234
context:
  - src/Vault.sol:9-11
  - src/Base.sol:convertToShares
---
## Description
`withdraw()` ignores `feeRate`, and `Vault::convertToShare` too.";
const REPORT: &str = "# Report
## [H-01] Deposits are mispriced
`deposit()` trusts `Vault::convertToShares` and `Vault::feeRate` (src/Vault.sol:5).
## [H-02] Withdrawals skip the fee
`withdraw()` lowers `totalShare` at src/Vault.sol:9-10:
```solidity
require(shares <= totalShares);
totalShares -= shares;
token.transfer(msg.sender, shares);
```
## [M-01] The rate is never set
Nothing calls `updateRate()` for src/Base.sol:2.";

const FILES: [(&str, &str); 5] = [
    ("src/Vault.sol", VAULT),
    ("src/Base.sol", BASE),
    ("findings/late.md", PINNED),
    ("report.md", REPORT),
    ("scope.txt", "src/Vault.sol\nsrc/Base.sol"),
];
const NEW_LINES: [&str; 7] = [
    "",
    "// @audit",
    "function updateRate() external {}",
    "uint256 totalShare;",
    "if (open) {",
    "token.",
    "See src/Vault.sol:7.",
];

fn fixture(texts: &[Vec<String>]) -> Fixture {
    let files: String = FILES
        .iter()
        .zip(texts)
        .map(|((name, _), lines)| format!("--- {name}\n{}", joined(lines)))
        .collect();
    Fixture::new(&format!(
        "--- src/Vault.sol @abc1234\n{VAULT}\n--- src/Base.sol @abc1234\n{BASE}\n{files}"
    ))
}

fn joined(lines: &[String]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn diagnostics(snapshot: &Snapshot) -> Vec<Diagnostic> {
    let ws = snapshot.workspace();
    ws.documents().flat_map(|file| check(&ws, file)).collect()
}

fn mapped(snapshot: &Snapshot) -> Vec<(String, usize)> {
    let map = findings_map::Map::of(&snapshot.workspace());
    map.contracts.iter().map(|contract| (contract.name.clone(), contract.code_lines)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn incremental_results_equal_a_fresh_check(edits in prop::collection::vec((0..7_usize, 0..4_u8, 0..99_usize, 0..NEW_LINES.len()), 1..8)) {
        let mut texts: Vec<Vec<String>> = FILES.iter().map(|(_, text)| text.lines().map(str::to_owned).collect()).collect();
        let mut live = fixture(&texts);
        prop_assert!(diagnostics(&live.snapshot).iter().any(|found| found.rule == "unknown-name"));
        for (file, kind, place, new) in edits {
            let file = file % FILES.len();
            let lines = &mut texts[file];
            let at = place % lines.len();
            match kind {
                0 if lines.len() > 1 => drop(lines.remove(at)),
                1 => lines[at] = lines[at].replace("hares", "hare").replace("-=", "+="),
                _ => lines.insert(at, NEW_LINES[new].to_owned()),
            }
            let path = live.path(FILES[file].0);
            live.snapshot.set_text(&path, Text::new(joined(lines)));
            let fresh = fixture(&texts);
            prop_assert_eq!(diagnostics(&live.snapshot), diagnostics(&fresh.snapshot));
            prop_assert_eq!(mapped(&live.snapshot), mapped(&fresh.snapshot));
        }
    }
}
