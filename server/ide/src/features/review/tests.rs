use crate::testing::{after_action, ask, completed_line, completion_labels, hover};

const FOLDER: &str = "test/audit_review/acme";
const STATE: &str = "# Session State\n**Report:** report.md\n## Processed Findings\nH-01|Confirmed|High|High|4|High|High|a\n\
    ## Remaining Findings\n| ID | Title | Severity | Validity | Report Lines |\n|---|---|---|---|---|\n| M-01 | Dust is lost | Medium | - | 3-4 |\n";

fn review(state: &str, file: &str, text: &str) -> String {
    format!(
        "--- report.md\n1\n2\n3\n4\n--- src/Vault.sol\n1\n2\n--- {FOLDER}/STATE.md\n{state}\
         --- {FOLDER}/findings/H-01/POC.sol\n--- {FOLDER}/findings/H-01/ISSUE.md\n# Drain\n--- {FOLDER}/findings/{file}\n{text}\n"
    )
}

fn issue(text: &str) -> String {
    review(STATE, "H-01/ISSUE.md", &format!("# Drain\n{text}"))
}

fn state(old: &str, new: &str) -> String {
    review(&STATE.replace(old, new), "H-01/RESULT", "")
}

fn leads_to(files: &str) -> String {
    ask(files, |at| {
        let target = &crate::definition(at)[0];
        format!(
            "{}:{}",
            at.ws.name_of(&target.path).trim_start_matches(FOLDER),
            target.text.line_of(target.span.start)
        )
    })
}

#[test]
fn ids_lines_and_files_lead_to_what_they_name() {
    assert_eq!(leads_to(&state("H-01|", "H-0$01|")), "/findings/H-01/ISSUE.md:1");
    assert_eq!(leads_to(&state("3-4", "3$0-4")), "report.md:3");
    assert_eq!(leads_to(&issue("See `PO$0C.sol`.")), "/findings/H-01/POC.sol:1");
    assert_eq!(
        leads_to(&issue("## Affected Code\n- `src/Va$0ult.sol:2` - here")),
        "src/Vault.sol:2"
    );
    assert_eq!(
        leads_to(&review(STATE, "M-01/DUPLICATE.md", "**Duplicate Of:** H$0-01 - Drain")),
        "/findings/H-01/ISSUE.md:1"
    );
}

#[test]
fn a_severity_shows_the_steps() {
    assert!(hover(&issue("**Severity:** Hi$0gh")).contains("4.1 Privilege"));
    assert!(hover(&state("High|High|4", "High|Hi$0gh|4")).contains("4.1 Privilege"));
    assert_eq!(hover(&issue("High$0 in prose")), "");
}

#[test]
fn each_place_completes_with_its_own_words() {
    assert_eq!(completed_line(&issue("**Severity:**$0"), "Low"), "**Severity:** Low");
    assert_eq!(
        completed_line(&issue("**Severity:** High Me$0"), "→ Assessed: Medium"),
        "**Severity:** High → Assessed: Medium"
    );
    assert_eq!(
        completed_line(&issue("**Severity:** High → Assessed: L$0"), "Low"),
        "**Severity:** High → Assessed: Low"
    );
    assert_eq!(completed_line(&issue("**So$0"), "**Source:**"), "**Source:** ");
    assert_eq!(completed_line(&issue("## Im$0"), "## Impact"), "## Impact");
    assert_eq!(completion_labels(&issue("| Fix Recommendation | $0 | |")), ["0", "1", "2", "3"]);
    assert_eq!(completion_labels(&issue("## Affected Code\n- `$0")), ["src/Vault.sol"]);
    assert_eq!(
        completion_labels(&review(STATE, "M-01/DUPLICATE.md", "**Duplicate Of:** $0")),
        ["H-01 - Drain"]
    );
    assert!(completion_labels(&state("|a\n", "|a\nM-01|$0\n")).contains(&"Disputed".to_owned()));
}

#[test]
fn a_row_starts_its_document() {
    let after = after_action(&state("Dust", "Du$0st"), "Start DISPUTE.md for M-01");
    let text =
        after.workspace().file(&format!("{FOLDER}/findings/M-01/DISPUTE.md")).unwrap().text.clone();
    assert!(text.starts_with("# Dispute: Dust is lost\n\n**Source:** report, Finding M-01\n**Claimed Severity:** Medium\n"), "{}", text.as_str());
}
