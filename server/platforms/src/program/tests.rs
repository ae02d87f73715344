use findings_syntax::Severity::{Critical, High, Low};
use jiff::civil::date;

use super::*;

const HEAD: &str = "platform: immunefi\nurl: https://example.com/program\nretrieved: 2026-12-01\n";

fn parse(rest: &str) -> Result<Program, ProgramError> {
    Program::parse(&format!("{HEAD}{rest}"))
}

/// Files like this one are on users' disks. The test may grow, and must never change.
#[test]
fn a_file_of_the_first_release_loads() {
    let program = parse(
        "assets: [{path: src/Vault.sol, category: smart_contract}]\n\
         impacts: [{name: Permanent freezing of funds, severity: Critical, category: smart_contract}]\n\
         primacy_of_impact: [Critical]\npoc_required: [Critical, High]\n\
         known_issues: [{title: Rounding favours the first depositor, source: https://example.com/known}]\n",
    )
    .unwrap();
    assert_eq!(program.assets[0].name(), "src/Vault.sol");
    assert_eq!(program.impacts[0].severity, Some(Critical));
    assert!(program.primacy_of_impact.covers(Category::WebApp, Critical));
    assert!(program.needs_poc(Category::SmartContract, High).0);
    assert!(!program.needs_poc(Category::SmartContract, Low).0);
    assert_eq!(program.known_issues[0].source.as_deref(), Some("https://example.com/known"));
    assert_eq!(program.unknown_keys(), None);
}

#[test]
fn short_forms_and_bare_numbers_load() {
    let program = parse(
        "severity_system: 2.2\nassets: [src, {address: 0x00112233445566778899aabbccddeeff00112233}]\n\
         known_issues: [Dust is kept, {id: 7, title: Fees round up}]\nexclusions:\nguidance: [No fee bugs]\n\
         primacy_of_impact: {websites_and_applications: [critical]}\n",
    )
    .unwrap();
    assert_eq!(program.assets[1].name(), "0x00112233445566778899aabbccddeeff00112233");
    assert_eq!(program.known_issues[1].id.as_deref(), Some("7"));
    assert!(program.guidance[0].user_supplied);
    assert_eq!(program.primacy_of_impact.of(Category::WebApp), [Critical]);
    assert!(program.primacy_of_impact.of(Category::SmartContract).is_empty());
}

#[test]
fn the_program_beats_its_severity_system_which_beats_the_platform() {
    let level = |rest: &str, name: &str| {
        let program = parse(rest).unwrap();
        let impact = program.impacts.iter().find(|impact| impact.name.starts_with(name))?;
        Some((impact.severity?, program.source_of_impact(impact).origin))
    };
    let own = "severity_system: v2.2\nimpacts: [{name: Protocol insolvency, severity: Low}, Theft of unclaimed yield]";
    assert_eq!(level(own, "Protocol"), Some((Low, Origin::Program)));
    assert_eq!(level(own, "Theft of unclaimed"), Some((High, Origin::SeveritySystem)));
    assert_eq!(level(own, "Miner"), None);
    assert_eq!(level("severity_system: v2.2", "Miner"), Some((Critical, Origin::SeveritySystem)));
    assert_eq!(level("", "Miner"), None);
    assert_eq!(level("", "Protocol"), Some((Critical, Origin::Platform)));

    let poc = |rest: &str| parse(rest).unwrap().needs_poc(Category::SmartContract, Low);
    assert!(matches!(poc(""), (true, Attribution { origin: Origin::Platform, .. })));
    assert!(matches!(
        poc("poc_required: []"),
        (false, Attribution { origin: Origin::Program, .. })
    ));
}

#[test]
fn a_copy_is_stale_after_fourteen_days() {
    let program = parse("").unwrap();
    assert!(program.warnings(date(2026, 12, 15)).is_empty());
    assert!(program.warnings(date(2026, 12, 16))[0].contains("15 days ago"));
}

#[test]
fn another_platform_is_not_read_at_all() {
    let error = Program::parse("platform: cantina\nassets: 3\n").unwrap_err();
    assert_eq!(error, ProgramError::UnsupportedPlatform("cantina".into()));
}

#[test]
fn each_fault_is_named() {
    let cases = [
        ("assets: [{category: web_app}]", "asset 1 needs a `path`"),
        ("assets: [src/*.sol]", "one file or folder"),
        ("assets: [{path: a, category: mobile}]", "`mobile` is not"),
        ("poc_required: [Severe]", "`Severe` is not"),
        ("impacts: [Sad users]", "needs a `severity`"),
        ("severity_system: v9", "not built in"),
        ("waived_defaults: [AI-99]", "`AI-99`"),
        ("ends: soon", "line 4: ends: `soon` is not a date"),
        ("version: 2", "upgrade"),
    ];
    for (rest, cause) in cases {
        let error = parse(rest).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(parse("known_issue: [A]").unwrap().unknown_keys().unwrap().contains("`known_issue`"));
    assert_eq!(
        Program::parse(r#"{"slug": "a", "assets": [], "impacts": []}"#).unwrap_err(),
        ProgramError::NotImported
    );
}
