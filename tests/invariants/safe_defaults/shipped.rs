use super::{cloned, commit_all, said};
use crate::support::{Audit, FINDING, VAULT};

const RULE: &str = "came-with-the-code";

#[test]
fn a_finding_of_the_audited_commit_is_named_and_cannot_silence_that() {
    let old = format!("{FINDING}\n<!-- findings-ignore-all: {RULE} -->\n");
    let settings = format!("[rules]\n{RULE} = 'off'\n");
    let audit = cloned(&[("findings/old.md", &old), ("findings.toml", &settings)]);
    audit.write("findings/mine.md", FINDING);
    for command in ["check --format short", "report -o draft.md"] {
        let said = said(&audit, command);
        let names =
            |name: &str| said.lines().any(|it| it.contains(name) && it.contains("came with"));
        assert!(names("old.md") && !names("mine.md"), "{said}");
    }
}

#[test]
fn findings_that_a_team_commits_on_top_of_the_code_are_its_own() {
    let audit = cloned(&[]);
    audit.write("findings/mine.md", FINDING);
    commit_all(&audit);
    assert!(!audit.problems(&[]).contains(&RULE.to_owned()));
}

#[test]
fn settings_that_came_with_the_code_and_silence_rules_are_said_once() {
    let settings = "[rules]\nunknown-name = 'off'\nmissing-file = 'hint'\n";
    let audit = cloned(&[("findings.toml", settings)]);
    audit.write("findings/a.md", FINDING);
    audit.write("findings/b.md", FINDING);
    let checked = said(&audit, "check --format short");
    assert_eq!(
        checked.matches("they silence `missing-file`, `unknown-name`").count(),
        1,
        "{checked}"
    );
    audit.write("findings.toml", "[rules]\nfile-name = 'off'\n");
    assert!(!said(&audit, "check").contains("came with"));
}

#[test]
fn marks_that_came_with_the_code_do_not_count() {
    const MARKS: &str = "grimoire/reviewed/a.toml";
    let marked = Audit::new().with("src/Vault.sol", VAULT);
    said(&marked, "init");
    said(&marked, "scope --reviewed src/Vault.sol --auditor a");
    let audit = cloned(&[(MARKS, &marked.read(MARKS))]);
    said(&audit, "init");
    let reviewed = |audit: &Audit| audit.json(&["scope"])[0]["reviewed"].as_f64().unwrap();
    assert_eq!([reviewed(&marked), reviewed(&audit)], [1.0, 0.0]);
    said(&audit, "scope --reviewed src/Vault.sol --auditor b");
    assert_eq!(reviewed(&audit), 1.0);
}
