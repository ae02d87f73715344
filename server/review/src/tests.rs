use findings_syntax::Severity;
use findings_text::{Edit, Text};
use findings_workspace::testing::Fixture;

use super::*;

const TABLE: &str = "| ID | Title | Severity | Validity | Report Lines |\n|---|---|---|---|---|\n";

fn state(processed: &str, remaining: &str) -> String {
    format!(
        "--- STATE.md\n# Session State\n\n**Report:** report.md\n\n## Processed Findings\n\n{processed}\n## Remaining Findings\n\n{TABLE}{remaining}"
    )
}

fn load(files: &str) -> Review {
    Review::load(&Fixture::new(files).workspace(), "").unwrap()
}

fn marks(id: &str, marks: [u8; 3]) -> String {
    let rows: String = DIMENSIONS
        .iter()
        .zip(marks)
        .map(|(dimension, mark)| format!("| {dimension} | {mark} | |\n"))
        .collect();
    format!("--- findings/{id}/ISSUE.md\n# A title\n{rows}")
}

fn saved(review: &Review) -> String {
    Edit::apply(&review.state.sheet.text, &review.state_edits())
}

const WORKED: &str = "A|Confirmed|High|High|4.33|High|High|a\nB|Confirmed (overstated)|Critical|Medium|3|High|Low|b\nC|Disputed|Medium|N/A|0|High|N/A|c\n";

#[test]
fn marks_count_unrounded_and_the_result_stands_in_for_them() {
    let with_marks = Scorecard::new(&load(
        &(state(WORKED, "") + &marks("A", [3, 2, 2]) + &marks("B", [2, 1, 3])),
    ));
    let rows: Vec<_> =
        with_marks.findings.iter().map(|found| (found.id.as_str(), found.contribution)).collect();
    assert_eq!(
        (with_marks.score, rows),
        (Some(59.05), vec![("C", 0.0), ("A", 24.76), ("B", 34.29)])
    );
    assert_eq!(Scorecard::new(&load(&state(WORKED, ""))).score, Some(59.03));
}

#[test]
fn an_understated_finding_weighs_by_its_assessed_severity_and_loses_a_point() {
    let card = Scorecard::new(&load(
        &(state("A|Confirmed|Low|High|5|High|High|a\n", "") + &marks("A", [3, 3, 3])),
    ));
    assert_eq!(
        (card.score, card.total_weight, card.findings[0].category),
        (Some(80.0), 4, Category::Understated)
    );
    assert!(card.page().markdown().contains("| Confirmed (severity understated) | 1 | 100.0% |"));
}

#[test]
fn no_weight_is_no_score() {
    let card = Scorecard::new(&load(&state(
        "A|Confirmed|Informational|Informational|5|High|High|a\n",
        "",
    )));
    assert_eq!(card.score, None);
    assert!(card.page().markdown().contains("N/A / 100** (no scored finding has any weight)"));
}

#[test]
fn what_the_auditor_disowned_is_set_apart() {
    let report = "--- report.md\n# Audit\n## [H-01] Drain\n**Validity:** Valid\n\nValidity checks are absent.\n## [H-02] Freeze\n| Validity | ❌ Invalid |\n";
    let results = "H-01|Confirmed|High|High|4|High|High|a\nH-02|Disputed|High|-|0|High|-|b\n";
    let card = Scorecard::new(&load(
        &(state(results, "| H-03 | Dust | Low | Invalid | 9-9 |\n") + report),
    ));
    let apart: Vec<_> =
        card.self_identified_invalid.iter().map(|found| found.title.as_str()).collect();
    assert_eq!((card.score, apart), (Some(80.0), vec!["Freeze", "Dust"]));
}

#[test]
fn a_bar_in_a_summary_survives_escaped_or_not() {
    for summary in [r"a \|\| b", "a||b"] {
        let line = format!("B|Duplicate|Low|N/A|0|N/A|N/A|{summary}|VALIDATION: BAN:x|dup:A\n");
        let entry = load(&state(&line, "")).items[0].entry().unwrap().clone();
        assert_eq!(
            (entry.summary.replace(' ', ""), entry.duplicate_of.as_deref(), entry.notes.len()),
            ("a||b".to_owned(), Some("A"), 1)
        );
        assert_eq!(load(&state(&format!("{entry}\n"), "")).items[0].entry(), Some(&entry));
    }
}

#[test]
fn the_state_follows_the_results_and_keeps_what_else_it_holds() {
    let results = "--- findings/A/RESULT\nA|Disputed|High|-|0|High|-|no\n--- findings/A/DISPUTE.md\n--- findings/A/POC.sol\n\
                   --- findings/C/RESULT\nC|Duplicate|Low|-|0|-|-|same|dup:A\n";
    let before = state(
        "A|IN_PROGRESS|||||||dispatched\nB|FAILED|out of memory\n",
        "| D | d | Low | - | 3-4 |\n| C | c | Low | - | 1-2 |\n\nAsk about D.\n",
    );
    for newline in ["\n", "\r\n"] {
        let mut fixture = Fixture::with_newline(&format!("{before}{results}"), newline);
        let after = saved(&Review::load(&fixture.workspace(), "").unwrap());
        let expected = state(
            "A|Disputed|High|N/A|0|High|N/A|no\nB|FAILED|out of memory\nC|Duplicate|Low|N/A|0|N/A|N/A|same|dup:A|MISSING:DUPLICATE.md\n",
            "| D | d | Low | - | 3-4 |\n\nAsk about D.\n",
        );
        let expected = expected.replace(
            "report.md\n",
            "report.md\n**Total Findings:** 4\n**Processed:** 2\n**Remaining:** 1\n",
        );
        assert_eq!(after, expected["--- STATE.md\n".len()..].replace('\n', newline));
        fixture.snapshot.set_overlay(&fixture.path("STATE.md"), Some(Text::new(after)));
        assert_eq!(Review::load(&fixture.workspace(), "").unwrap().state_edits(), []);
    }
}

#[test]
fn findings_in_progress_never_share_a_file() {
    let findings = [("H-01", "A"), ("H-02", "A"), ("M-01", "B"), ("L-01", "C"), ("L-02", "D")];
    let report: String = findings
        .iter()
        .map(|(id, file)| format!("## [{id}] A flaw\nSee src/{file}.sol:1.\n"))
        .collect();
    let rows: String =
        findings.iter().map(|(id, _)| format!("| {id} | A flaw | - | - | - |\n")).collect();
    let mut review = load(&format!("{}--- report.md\n# Audit\n{report}", state("", &rows)));
    assert_eq!(review.hand_out(3), [0, 2, 3]);
    assert_eq!(review.hand_out(3), [0; 0]);
    assert_eq!(review.hand_out(9), [4]);
    review.release("h-01").unwrap();
    assert_eq!(review.hand_out(9), [0]);
}

fn recorded(more: &str, judgement: &Judgement) -> Result<Recorded, String> {
    let fixture = Fixture::new(
        &(state("", "| A | Drain | High | - | 1-2 |\n| ../B | b | Low | - | 3-4 |\n") + more),
    );
    let review = Review::load(&fixture.workspace(), "").unwrap();
    assert!(
        review
            .record(&fixture.workspace(), &review.items[1], judgement)
            .unwrap_err()
            .contains("cannot name a folder")
    );
    review.record(&fixture.workspace(), &review.items[0], judgement)
}

#[test]
fn a_document_of_the_reviewer_is_completed_and_not_replaced() {
    let own = "--- findings/A/ISSUE.md\n# Mine\n\n**Severity:** High\n**Validity Confidence:** Low\n\n## Description\n\nMy words.\n";
    let judgement = Judgement {
        assessed: Some(Severity::Low),
        marks: Some([1, 2, 3]),
        summary: Some("Dust".to_owned()),
        ..Judgement::default()
    };
    let Recorded { document, entry } = recorded(own, &judgement).unwrap();
    assert_eq!(entry.to_string(), "A|Confirmed (overstated)|High|Low|3|Low|N/A|Dust");
    for part in [
        "# Mine\n",
        "High → Assessed: Low\n",
        "## Description\n\nMy words.\n\n## Quality",
        "| Reproduction Evidence | 2 |  |",
        "**Finding Score:** 3/5",
    ] {
        assert!(document.contains(part), "{part} in {}", document.as_str());
    }
}

#[test]
fn what_a_judgement_lacks_is_named() {
    let sure = Judgement { validity_confidence: Some(Confidence::High), ..Judgement::default() };
    for (status, remedy) in [
        (None, "say what A is"),
        (Some(Status::Confirmed), "--marks"),
        (Some(Status::Overstated), "lower --severity"),
        (Some(Status::Duplicate), "--of"),
    ] {
        let why = recorded("", &Judgement { status, ..sure.clone() }).unwrap_err();
        assert!(why.contains(remedy), "{why}");
    }
}

#[test]
fn a_heading_with_no_space_after_its_mark_is_read_whole() {
    for (heading, title) in [("#", ""), ("#État", "État"), ("#Theft", "Theft")] {
        let review = load(&format!("{}--- findings/A/ISSUE.md\n{heading}\n", state(WORKED, "")));
        assert_eq!(review.items[0].listed.title, title);
    }
}
