//! Each tool's traps, and importing a second time.

use findings_report::import::{ImportSource, import};
use findings_text::Text;
use serde_json::{Value, json};

use crate::{TILL, assert_in_order, audit, imported};

fn slither(results: &[(&str, usize)]) -> String {
    let result = |(statement, line): &(&str, usize)| {
        json!({
            "check": "total-reset", "impact": "Medium", "confidence": "High", "id": line.to_string(),
            "description": format!("Till.pay() (src/Till.sol#{line}-5) resets:\n\t- {statement} (src/Till.sol#{line})\n"),
            "elements": [{"source_mapping": {"filename_relative": "src/Till.sol", "lines": [line, 5]}}],
        })
    };
    json!({"success": true, "error": null, "results": {"detectors": Value::from_iter(results.iter().map(result))}}).to_string()
}

fn sarif(tool: &str, id: &str, message: &str, region: &Value) -> String {
    let location = json!({"physicalLocation": {"artifactLocation": {"uri": "src/Till.sol"}, "region": region}});
    let result = json!({"ruleId": id, "level": "warning", "message": {"text": message}, "locations": [location]});
    json!({"version": "2.1.0", "runs": [{"tool": {"driver": {"name": tool}}, "results": [result]}]})
        .to_string()
}

fn aderyn(files: &[&str]) -> String {
    let bytes = format!("{}:30", TILL.find("function").unwrap());
    let instances = Value::from_iter(
        files.iter().map(|file| json!({"contract_path": file, "line_no": 3, "src": bytes})),
    );
    let issue = json!({"title": "`pay` is open", "description": "Anyone may call it.", "detector_name": "open-pay", "instances": instances});
    json!({"high_issues": {"issues": [issue]}, "low_issues": {"issues": []}}).to_string()
}

#[test]
fn a_later_run_of_slither_adds_only_the_new_result_though_lines_moved() {
    let mut snapshot = audit("");
    let (first, _) = imported(&mut snapshot, "s.json", &slither(&[("total = 0", 3)]));
    assert_eq!(first[0].0, "grimoire/sigil-findings/total-reset-in-till-pay.md");
    assert_in_order(
        &first[0].1,
        &["severity: Medium", "type: total-reset", "- src/Till.sol:3-5", "confidence: High"],
    );
    let (second, import) =
        imported(&mut snapshot, "s.json", &slither(&[("fee = 0", 4), ("total = 0", 4)]));
    assert_eq!((second.len(), import.known.len()), (1, 1));
    assert!(second[0].0.ends_with("pay-2.md") && second[0].1.contains("fee = 0"));
}

#[test]
fn a_warning_means_what_its_tool_means_by_it() {
    let lines = json!({"startLine": 3, "endLine": 5});
    for (tool, id, severity) in [
        ("Slither", "2-0-total-reset", "Low"),
        ("Aderyn", "open-pay", "High"),
        ("Other", "x", "Medium"),
    ] {
        let (created, _) = imported(&mut audit(""), "s.sarif", &sarif(tool, id, "Text.", &lines));
        assert_in_order(&created[0].1, &[&format!("severity: {severity}"), "- src/Till.sol:3-5"]);
    }
}

#[test]
fn a_tools_json_and_its_sarif_are_the_same_results() {
    let mut snapshot = audit("");
    imported(&mut snapshot, "s.json", &slither(&[("total = 0", 3)]));
    imported(&mut snapshot, "a.json", &aderyn(&["src/Till.sol"]));
    let message = "Till.pay() (src/Till.sol#3-5) resets:\n\t- total = 0 (src/Till.sol#3)\n";
    for again in [
        sarif("Slither", "1-0-total-reset", message, &json!({"startLine": 3})),
        sarif("Aderyn", "open-pay", "", &json!({"byteOffset": 9})),
    ] {
        assert_eq!(imported(&mut snapshot, "s.sarif", &again).0, []);
    }
}

#[test]
fn aderyns_offsets_are_bytes_of_the_file_as_it_is() {
    let code = format!("// ééééééééééééééééééééééééé\n{TILL}").replace('\n', "\r\n");
    let mut snapshot = findings_workspace::testing::Fixture::new("--- src/Till.sol\n").snapshot;
    snapshot.set_text(&snapshot.workspace().path_of("src/Till.sol"), Text::new(code.as_str()));
    let region = json!({"byteOffset": code.find("total = 0").unwrap(), "byteLength": 10});
    assert!(
        imported(&mut snapshot, "a.sarif", &sarif("Aderyn", "a", "Text.", &region)).0[0]
            .1
            .contains("- src/Till.sol:5\n")
    );

    let (created, import) = imported(
        &mut snapshot,
        "a.sarif",
        &sarif("Aderyn", "b", "Text.", &json!({"byteOffset": 9000})),
    );
    assert!(created[0].1.contains("- src/Till.sol\n") && import.notes[0].contains("without lines"));
}

#[test]
fn aderyn_adds_the_hits_in_new_files_only() {
    let mut snapshot = audit("");
    let (first, _) = imported(
        &mut snapshot,
        "a.json",
        &format!("Scanning\nSTDOUT START\n{}STDOUT END\n", aderyn(&["src/Till.sol", "src/B.sol"])),
    );
    assert_eq!(first.len(), 1);
    assert_in_order(
        &first[0].1,
        &["title: \"`pay` is open\"", "- src/B.sol:3\n", "- src/Till.sol:3-4\n"],
    );
    let (second, _) =
        imported(&mut snapshot, "a.json", &aderyn(&["src/Till.sol", "src/B.sol", "src/C.sol"]));
    assert!(second[0].1.contains("context:\n  - src/C.sol:3\ntool"), "{second:?}");
}

#[test]
fn a_dismissed_result_does_not_come_back() {
    let (first, _) = imported(&mut audit(""), "s.json", &slither(&[("total = 0", 3)]));
    let mut later = audit(&format!("--- grimoire/sigil-findings/dismissed/no.md\n{}", first[0].1));
    assert_eq!(imported(&mut later, "s.json", &slither(&[("total = 0", 3)])).0, []);
}

#[test]
fn weaudit_lines_paths_stubs_and_notes() {
    let location =
        json!({"path": "src\\Till.sol", "startLine": 2, "endLine": 4, "label": "The reset"});
    let details = json!({"severity": "Undetermined", "type": "Access Controls", "description": "Open.", "recommendation": "Short term, \nLong term, \n"});
    let entry = |kind: u8| json!({"label": "Open till", "entryType": kind, "author": "a", "locations": [location], "details": details});
    let file = json!({"treeEntries": [entry(1)], "resolvedEntries": [entry(0)]}).to_string();
    let (created, import) =
        imported(&mut audit("--- fork/src/Till.sol\n"), "fork/.vscode/a.weaudit", &file);
    assert_in_order(
        &created[0].1,
        &["severity:\n", "type: access-controls", "- fork/src/Till.sol:3-5", "Open.", "The reset"],
    );
    assert!(created[0].1.ends_with("## Recommendation\n") && !created[0].1.contains("status"));
    assert!(created.len() == 1 && import.notes[0].contains("is a note"));
}

#[test]
fn a_report_becomes_one_file_for_each_finding() {
    let report = "# Review\n\n## [H-01] Anyone can pay\n\n**Description:** See Till.sol:3.\n\n**Impact:** All is lost.\n\n**Recommendation:** Check.\n\n\
                  **Status:** Fixed\n\n---\n\n## [L-01] [Acknowledged] ../../Total is \u{1b}[31mprivate\n\n**Description:** Hidden. <!-- mine -->\n\n**Recommendation:** Show it.\n\n**Acme:** Acknowledged, with thanks.\n";
    let (created, _) = imported(&mut audit(""), "r.md", report);
    let pieces = [
        "title: Anyone can pay",
        "severity: High",
        "- src/Till.sol:3",
        "id: H-01",
        "status: fixed",
        "## Description",
        "## Impact",
        "## Recommendation",
    ];
    assert_in_order(&created[0].1, &pieces);
    assert!(created[0].1.ends_with("Check.\n"));
    assert_in_order(
        &created[1].1,
        &["status: acknowledged", "<!-- mine -->", "## Discussion\n\n**Acme:** Acknowledged"],
    );
    assert_eq!(created[1].0, "grimoire/findings/total-is-31mprivate.md");
}

#[test]
fn two_entrants_with_one_title_are_two_findings() {
    let mut snapshot = audit("");
    let entry = |text: &str| format!("# Missing check\n\n## Description\n{text}\n");
    let counts =
        [("1.md", "One."), ("2.md", "Two."), ("1.md", "One, revised."), ("copy.md", "Two.")]
            .map(|(name, text)| imported(&mut snapshot, name, &entry(text)).0.len());
    assert_eq!(counts, [1, 1, 0, 0]);
}

#[test]
fn a_reviews_findings_and_conclusions_are_imported() {
    let finding = json!({"title": "Open till", "root_cause_key": "k", "severity": "high", "confidence": 80, "module_id": "till", "location": ["src/Till.sol:3"], "description": "Open.", "fix": "Shut."});
    let review = json!({"final_findings": [finding], "module_conclusions": [{"module_id": "till", "summary": {"conclusion": "Unsafe."}}]});
    let (created, _) = imported(&mut audit(""), "r.json", &review.to_string());
    assert_eq!(
        created[0],
        ("grimoire/report/conclusions.md".to_owned(), "## till\n\nUnsafe.\n".to_owned())
    );
    assert_in_order(
        &created[1].1,
        &[
            "severity: High",
            "- src/Till.sol:3",
            "confidence: 80",
            "module_id: till",
            "Open.",
            "Shut.",
        ],
    );
}

#[test]
fn a_spreadsheet_may_move_add_and_separate_columns_its_own_way() {
    let (created, _) = imported(
        &mut audit(""),
        "a.csv",
        "Owner;Text;Severity;Title\r\nkim;Open.;Severe;'=Till\r\n;;;\r\n",
    );
    assert_eq!(created.len(), 1);
    assert_in_order(
        &created[0].1,
        &["title: \"=Till\"", "severity: Severe", "owner: kim", "Open."],
    );
}

#[test]
fn what_cannot_be_imported_is_named() {
    let snapshot = audit("");
    let ws = snapshot.workspace();
    let cases = [
        ("a.json", "{\"runs\": [", "not valid JSON"),
        ("a.json", "{\"name\": \"package\"}", "no format"),
        ("a.json", "{\"success\": false, \"error\": \"no solc\", \"results\": {}}", "no solc"),
        ("a.weaudit", "{\"treeEntries\": [{\"label\": \"a\"}]}", "entryType"),
        ("a.md", "", "no finding"),
    ];
    for (name, text, cause) in cases {
        let error = import(
            &ws,
            &findings_report::import::Ledger::of(&ws),
            &ImportSource {
                path: &ws.path_of(name),
                text,
                is_piped: name == "stdin",
                is_forced: false,
                read_image: &|_| Err(findings_workspace::ReadError::NotFound),
            },
        )
        .unwrap_err()
        .to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn two_findings_of_one_title_and_one_file_name_are_both_imported() {
    let text = |words: &str| format!("# Reentrancy in pay\n\n## Description\n\n{words}\n");
    for [first, second] in [["one/H-01.md", "two/H-01.md"], ["stdin", "stdin"]] {
        let mut snapshot = audit("");
        imported(&mut snapshot, first, &text("Funds are lost."));
        assert_eq!(
            imported(&mut snapshot, second, &text("The total is wrong.")).0.len(),
            1,
            "{second}"
        );
        assert_eq!(
            imported(&mut snapshot, second, &text("Funds are lost.")).0.len(),
            0,
            "{second}"
        );
    }
}
