use findings_platforms::program::Program;
use serde_json::Value;

use super::{Setup, ready};
use crate::ledger::{Inputs, Ledger, LedgerRead, Phase};

/// The text of the ledger after a run of `setup` at that second.
fn run(setup: &Setup, earlier: Option<&str>, second: i64) -> String {
    let (program, triage) = (Program::parse(&setup.program).unwrap(), setup.triage());
    let at = jiff::Timestamp::from_second(second).unwrap();
    let reading = LedgerRead {
        at,
        report: &setup.report,
        program: &program,
        program_text: &setup.program,
        triage: &triage,
    };
    let inputs = Inputs {
        evidence_root: "/audit".into(),
        program_url: program.url.clone(),
        report_path: "/audit/report.md".into(),
        program_path: None,
        finding: None,
    };
    let mut ledger =
        earlier.map_or_else(|| Ledger::begin(inputs, &reading), |text| Ledger::read(text).unwrap());
    ledger.advance(&reading);
    Ledger::read(ledger.text()).unwrap().text().to_owned()
}

/// The phase and the status of each event after the first three.
fn tail(text: &str) -> Vec<String> {
    let events = text.lines().skip(3).map(|line| serde_json::from_str::<Value>(line).unwrap());
    events.map(|event| format!("{} {}", event["phase"], event["status"]).replace('"', "")).collect()
}

#[test]
fn a_session_stops_in_the_phase_that_decides() {
    let whole = run(&ready(), None, 9);
    assert_eq!(
        tail(&whole),
        [
            "eligibility_gate complete",
            "technical_validation complete",
            "verdict_and_improvement complete"
        ]
    );
    assert_eq!(
        tail(&run(&ready().answer("same_as_7: yes"), None, 9)),
        ["eligibility_gate terminal"]
    );
    assert_eq!(
        tail(&run(&ready().report("holds: yes", "holds: no"), None, 9))[1],
        "technical_validation terminal"
    );
}

#[test]
fn a_resumed_session_only_grows_and_obeys_the_fresh_program() {
    let waiting = run(&ready().poc(""), None, 9);
    assert_eq!(Ledger::read(&waiting).unwrap().pending(), Some(Phase::TechnicalValidation));
    let resumed = run(&ready(), Some(waiting.trim_end()), 5);
    assert!(resumed.starts_with(&waiting) && Ledger::read(&resumed).unwrap().is_complete());
    let narrowed = run(
        &ready().program("Permanent freezing of funds", "Protocol insolvency"),
        Some(&waiting),
        20,
    );
    assert_eq!(
        tail(&narrowed)[1..],
        ["technical_validation needs_information", "technical_validation terminal"]
    );
}

#[test]
fn a_faulty_ledger_is_refused_with_its_line() {
    let text = run(&ready(), None, 9);
    let lines: Vec<&str> = text.lines().collect();
    let changed = |line: usize, old: &str, new: &str| {
        let mut lines: Vec<String> = lines.iter().map(|line| (*line).to_owned()).collect();
        assert!(lines[line - 1].contains(old), "{old}");
        lines[line - 1] = lines[line - 1].replacen(old, new, 1);
        lines.join("\n")
    };
    let closed = run(&ready().answer("same_as_7: yes"), None, 9);
    let cases = [
        (text[..text.len() - 40].to_owned(), 6, "torn"),
        ([lines[0], lines[2], lines[1]].join("\n"), 2, "out of order"),
        (
            [lines[0], &lines[2].replace("\"seq\":3", "\"seq\":2")].join("\n"),
            2,
            "where `prior_art` was expected",
        ),
        (format!("{closed}{}", lines[4]), 5, "follows the end"),
        (changed(1, "dynamic", "oneshot"), 1, "`mode`"),
        (changed(1, "report_path", "path"), 1, "report_path"),
        (changed(2, "\"complete\"", "\"done\""), 2, "unknown variant"),
        (changed(2, "\"seq\"", "\"extra\":1,\"seq\""), 2, "unknown field"),
        (changed(3, "triage-", "other-"), 3, "`session_id`"),
        (changed(3, "\"continue\"", "\"terminal\""), 3, "does not agree"),
        (changed(4, "\"disposition\"", "\"other\""), 4, "lacks `disposition`"),
        (
            changed(5, "\"retrieved_at\":\"1970", "\"retrieved_at\":\"1969"),
            5,
            "read after the event before",
        ),
        (String::new(), 1, "empty"),
    ];
    for (text, line, cause) in cases {
        let fault = Ledger::read(&text).unwrap_err();
        assert!(fault.line == line && fault.cause.contains(cause), "{fault}, not {cause}");
    }
}
