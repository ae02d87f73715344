//! A scratch audit, the binary run in it, and a client for its server.

mod agent;
mod audit;
mod client;
pub mod every_command;
pub mod generated;
mod git;

use std::time::{Duration, Instant};

pub use agent::Agent;
pub use audit::{Audit, Output};
pub use client::Client;
pub use git::git;

/// How long any wait may take.
const PATIENCE: Duration = Duration::from_secs(60);

/// A contract of ten lines, with `withdraw` on lines 5 to 9.
pub const VAULT: &str = "\
contract Vault {
    mapping(address => uint256) public balances;

    function deposit() external payable { balances[msg.sender] += msg.value; }
    function withdraw() external {
        (bool sent, ) = msg.sender.call{value: balances[msg.sender]}(\"\");
        require(sent);
        balances[msg.sender] = 0;
    }
}
";

/// A finding about [`VAULT`] at `src/Vault.sol` with nothing to report.
pub const FINDING: &str = "\
---
title: Theft of deposits via reentrancy in Vault.withdraw()
severity: High
type: reentrancy
context:
  - src/Vault.sol:5-9
---

## Description

`withdraw()` sends ether before it clears `balances`, so the receiver can call it again. Any depositor can do this, with no privileges. The severity is High because all deposits can be stolen.

## Recommendation

Clear the balance before the external call.
";

/// Waits until `holds`, and fails with `otherwise` if it never does.
#[track_caller]
pub fn eventually(otherwise: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "{otherwise}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A field of a process's status in `/proc`, such as `VmHWM`, in KiB; `None` where there is none.
pub fn memory_of(child: &std::process::Child, field: &str) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
    status.lines().find(|line| line.starts_with(field))?.split_whitespace().nth(1)?.parse().ok()
}

/// Starts `command`. Now and then Wine fails to, with Windows' code for an internal error, and only
/// that is tried again.
#[track_caller]
pub fn spawn(command: &mut std::process::Command) -> std::process::Child {
    match command.spawn() {
        Err(error) if cfg!(windows) && error.raw_os_error() == Some(1359) => command.spawn(),
        started => started,
    }
    .unwrap()
}
