use super::{gates, hazards, program_file, readiness};
use crate::Level;
use crate::testing::case;

#[test]
fn an_unlisted_asset_is_quiet_under_primacy() {
    let files = under_program!(
        "assets: [src/Vault.sol]\nprimacy_of_impact: [Critical]\n--- src/Router.sol",
        "---
asset: src/Router.sol
       ^^^^^^^^^^^^^^ covers only Critical smart contract impacts, and this one is High
program_impact: Theft of unclaimed yield
---
--- findings/rescued.md
---
asset: src/Router.sol
program_impact: Protocol insolvency
---"
    );
    assert_eq!(case(&gates::UNLISTED_ASSET, files).diagnostics()[0].1.level, Level::Warning);
}

#[test]
fn a_resemblance_is_advice_and_says_how_to_answer() {
    let files = under_program!(
        "known_issues: [{id: 7, title: Rounding favours the first depositor}]",
        "# The first depositor gains from rounding
  ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ record `same_as_7: yes (about 281aec)` or `no (about 281aec)` under `triage:`"
    );
    assert_eq!(case(&gates::KNOWN_ISSUE, files).diagnostics()[0].1.level, Level::Info);
}

#[test]
fn an_impact_gets_the_programs_wording_even_in_brackets() {
    let files = under_program!(
        "assets: [src]",
        "---
program_impact: [direct theft of any user funds]
                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ write the impact as the program does
---"
    );
    case(&gates::UNLISTED_IMPACT, files)
        .fixed("[\"Direct theft of any user funds, whether at-rest or in-motion, other than unclaimed yield\"]");
}

#[test]
fn the_severity_follows_the_impact() {
    let files = under_program!(
        "assets: [src]",
        "---
severity: Medium
          ^^^^^^ claim High, not Medium
likelihood: Low
program_impact: Temporary freezing of funds
---"
    );
    case(&readiness::IMPACT_SEVERITY_MISMATCH, files).fixed("severity: High");
}

#[test]
fn a_missing_program_file_is_said_in_the_finding() {
    case(
        &program_file::INVALID_PROGRAM,
        "--- findings.toml\nprogram = \"gone.yaml\"\n--- findings/a.md\n# Drain\n  ^^^^^ `gone.yaml` does not exist",
    );
}

#[test]
fn a_key_is_found_in_the_pocs_file_and_never_repeated() {
    let files = "--- test/Drain.t.sol
vm.createFork(\"https://mainnet.infura.io/v3/0123456789abcdefghij\");
--- findings/a.md
# Drain
## Proof of Concept
@test/Drain.t.sol
 ^^^^^^^^^^^^^^^^ line 1 of `test/Drain.t.sol` holds a key for mainnet.infura.io";
    assert!(!case(&hazards::POC_RPC_KEY, files).diagnostics()[0].1.message.contains("0123"));
}

#[test]
fn a_site_that_the_program_lists_may_be_asked() {
    let files = under_program!(
        "assets: [{url: 'https://app.acme.fi', category: web_app}]",
        "# Orders of others can be read
## Proof of Concept
```sh
curl https://app.acme.fi/orders/2
curl https://admin.acme.fi
     ^^^^^^^^^^^^^^^^^^^^^ production
```"
    );
    case(&hazards::POC_LIVE_TARGET, files);
}

#[test]
fn a_program_goes_stale_with_no_edit() {
    let fixture =
        findings_workspace::testing::Fixture::new(under_program!("assets: [src]", "# Theft"));
    let is_stale = || {
        let checked =
            crate::diagnostics_of(&fixture.workspace(), &fixture.path("findings/example.md"));
        checked.diagnostics.iter().any(|found| found.rule == "stale-program")
    };
    assert!(!is_stale());
    fixture.set_today("2026-09-01".parse().unwrap());
    assert!(is_stale());
}
