use crate::testing::{completed_line, completion_labels, hover};

fn with_fields(fields: &str) -> String {
    format!(
        "--- findings.toml\nprogram = \"program.yaml\"\n--- program.yaml\nplatform: immunefi\n\
         url: https://example.com/program\nretrieved: 2026-06-10\n\
         assets: [src, {{url: 'https://app.acme.fi', category: web_app, description: '![x](y)'}}]\n\
         impacts:\n- {{name: \"Fails to pay, but doesn't lose value\", severity: Low, category: smart_contract}}\n\
         - {{name: Site takeover, severity: Critical, category: web_app}}\npoc_required: [Critical]\n\
         --- findings/a.md\n---\ntitle: Drain\n{fields}\n---\n"
    )
}

const LOW: &str = "Fails to pay, but doesn't lose value";

#[test]
fn impacts_complete_from_the_program_with_the_assets_own_first() {
    assert_eq!(completion_labels(&with_fields("program_impact: $0")), ["Site takeover", LOW]);
    assert_eq!(
        completion_labels(&with_fields("asset: src/A.sol\nprogram_impact: $0")),
        [LOW, "Site takeover"]
    );
    for typed in ["program_impact:$0", "program_impact: Fails to$0", "program_impact: 'Fa$0'"] {
        assert_eq!(completed_line(&with_fields(typed), LOW), format!("program_impact: \"{LOW}\""));
    }
}

#[test]
fn assets_and_open_questions_complete() {
    assert_eq!(
        completed_line(&with_fields("asset:\n  - ht$0"), "https://app.acme.fi"),
        "  - https://app.acme.fi"
    );
    assert_eq!(
        completion_labels(&with_fields("triage:\n  exploit_holds: yes\n  $0")),
        ["impact_shown"]
    );
    assert_eq!(
        completed_line(&with_fields("triage:\n  exploit_holds: y$0"), "yes"),
        "  exploit_holds: yes"
    );
}

#[test]
fn hover_shows_the_clause_and_its_source() {
    let shown = hover(&with_fields("program_impact: site $0takeover"));
    assert!(
        shown.contains("**Critical, web and app**\n\n> Site takeover\n\nA PoC is required."),
        "{shown}"
    );
    assert!(shown.contains("https://example.com/program, 2026-06-10"), "{shown}");
    assert!(hover(&with_fields("asset: https://app.acme.fi/$0swap")).contains(r"!\[x\](y)"));
    assert!(
        hover(&with_fields("triage:\n  exploit_$0holds: yes")).contains("Does the exploit hold")
    );
    assert!(!hover(&with_fields("asset: lib/$0A.sol")).contains("Listed"));
}
