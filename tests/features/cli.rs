//! `check`, `list`, `init`, `new` and `rule`.

use serde_json::json;

use crate::support::{Audit, FINDING, Output, VAULT};

const THEFT: &str = "grimoire/findings/theft.md";

fn unquoted_title() -> String {
    FINDING.replace("title: Theft", "title: Vault: theft")
}

#[test]
fn the_example_audit_has_warnings_and_no_errors() {
    let output = Output::of(
        Audit::new().command(&["check", "fixtures/vault-audit"]).current_dir(Audit::repository()),
        "",
    );
    assert_eq!(output.code, 0, "{output:#?}");
    assert!(output.stdout.contains("warning[missing-poc-file]"), "{output:#?}");
}

#[test]
fn text_shows_the_line_with_a_caret_and_colour_only_when_wanted() {
    let audit =
        Audit::vault().with(THEFT, FINDING.replace("severity: High", "severity: \u{1b}[2JHihg"));
    assert!(!audit.run(&["check"]).stdout.contains('\u{1b}'));
    audit.write(THEFT, FINDING.replace("severity: High", "severity: Hihg"));
    let output = audit.run(&["check"]);
    assert_eq!(output.code, 1);
    assert!(
        output.stdout.contains(
            "--> grimoire/findings/theft.md:3:11\n  |\n3 | severity: Hihg\n  |           ^^^^\n"
        ),
        "{}",
        output.stdout
    );
    assert!(
        Output::of(audit.command(&["check"]).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR"), "")
            .stdout
            .contains("\u{1b}[")
    );
}

#[test]
fn each_format_places_the_diagnostic() {
    let audit = Audit::vault().with(THEFT, FINDING.replace("5-9", "9-5"));
    let mut row = audit.json(&["check"])[0].take();
    assert!(row["message"].take().is_string());
    let place = json!({ "path": THEFT, "line": 6, "column": 19, "end_line": 6, "end_column": 22, "rule": "invalid-line-range", "level": "error", "message": null });
    assert_eq!(row, place);
    let printed = |format| audit.run(&["check", "--format", format]).stdout;
    assert!(
        printed("short")
            .starts_with("grimoire/findings/theft.md:6:19: error[invalid-line-range]: ")
    );
    assert!(printed("github").starts_with("::error file=grimoire/findings/theft.md,line=6,endLine=6,col=19,endColumn=22,title=invalid-line-range::"));
    let sarif: serde_json::Value = serde_json::from_str(&printed("sarif")).unwrap();
    assert_eq!(
        sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["region"]["startColumn"],
        19
    );
}

#[test]
fn the_exit_code_tells_errors_from_failure() {
    let audit = Audit::vault().with("grimoire/findings/Bad Name.md", FINDING);
    assert_eq!(audit.run(&["check"]).code, 0);
    assert_eq!(audit.run(&["check", "--deny-warnings"]).code, 1);
    for (arguments, remedy) in [
        (&["check", "gone.md"][..], "check the path"),
        (&["check", "--platform", "sherlok"], "`sherlock`"),
        (&["list", "--root", "gone"], "name the audit's folder"),
    ] {
        let output = audit.run(arguments);
        assert!(output.code == 2 && output.stderr.contains(remedy), "{output:#?}");
    }
}

#[test]
fn fix_changes_only_what_it_must() {
    let dressed = |text: &str| {
        format!("\u{feff}{}", text.replace("High\n", "Hihg  \n").trim_end().replace('\n', "\r\n"))
    };
    let audit = Audit::vault().with(THEFT, dressed(&unquoted_title()));
    assert_eq!(audit.problems(&["--fix"]), ["invalid-severity"]);
    let fixed = audit.read(THEFT);
    assert_eq!(fixed.replace(['"', '\''], ""), dressed(&unquoted_title()));
    assert_eq!(audit.problems(&["--fix", "--unsafe-fixes"]), [""; 0]);
    assert_eq!(audit.read(THEFT), fixed.replace("Hihg", "High"));
}

#[cfg(unix)]
#[test]
fn a_file_that_cannot_be_written_is_left_whole_and_the_others_are_fixed() {
    use std::os::unix::fs::PermissionsExt;
    let audit = Audit::vault()
        .with(THEFT, unquoted_title())
        .with("grimoire/findings/locked.md", unquoted_title());
    for (name, mode) in [(THEFT, 0o600), ("grimoire/findings/locked.md", 0o444)] {
        std::fs::set_permissions(audit.path(name), PermissionsExt::from_mode(mode)).unwrap();
    }
    let output = audit.run(&["check", "--fix"]);
    assert!(output.code == 2 && output.stderr.contains("locked.md is read-only"), "{output:#?}");
    assert_eq!(audit.read("grimoire/findings/locked.md"), unquoted_title());
    assert_eq!(audit.problems(&[THEFT]), [""; 0]);
    assert_eq!(audit.path(THEFT).metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn the_root_is_found_from_any_working_directory() {
    let audit = Audit::vault().with(THEFT, FINDING.replace("5-9", "5-99"));
    let path_from = |folder: &str, arguments: &[&str]| {
        let output = Output::of(
            audit
                .command(&[&["check", "--format", "json"], arguments].concat())
                .current_dir(audit.path(folder)),
            "",
        );
        serde_json::from_str::<serde_json::Value>(&output.stdout).unwrap()[0]["path"].take()
    };
    assert_eq!(path_from("grimoire", &[]), "findings/theft.md");
    assert_eq!(path_from("..", &["audit"]), "audit/grimoire/findings/theft.md");
    assert_eq!(path_from("..", &[]), "audit/grimoire/findings/theft.md");
    let outside = path_from("src", &["../grimoire/findings/theft.md"]);
    assert_eq!(std::path::Path::new(outside.as_str().unwrap()), audit.path(THEFT));
}

#[test]
fn with_root_the_findings_may_lie_outside_it() {
    let audit = Audit::new()
        .with("code/src/Vault.sol", VAULT)
        .with("findings/theft.md", FINDING)
        .with("findings/note.md", "");
    assert_eq!(audit.problems(&["--root", "code", "findings/theft.md"]), [""; 0]);
    assert_eq!(audit.json(&["list", "--root", "code", "findings"]).as_array().unwrap().len(), 2);
}

#[test]
fn settings_set_levels_places_and_exclusions() {
    let audit = Audit::vault()
        .with("notes/Idea.md", FINDING)
        .with("drafts/empty.md", "")
        .with("old/findings/empty.md", "");
    audit.write("findings.toml", "folder = \"drafts\"\nexclude = [\"old\"]\nrulez = 1\n[rules]\nfile-name = \"error\"\nmissing-section = \"off\"\n");
    let rows = audit.json(&["check"]);
    let loud = rows
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["level"] == "error" || row["level"] == "warning");
    let said: Vec<_> = loud
        .map(|row| format!("{} {} {}", row["path"], row["rule"], row["level"]).replace('"', ""))
        .collect();
    assert_eq!(
        said,
        [
            "drafts/empty.md missing-frontmatter error",
            "findings.toml unknown-setting warning",
            "notes/Idea.md file-name error"
        ]
    );
    assert!(audit.run(&["list"]).stderr.contains("unknown key `rulez`; did you mean `rules`?"));
    assert_eq!(audit.run(&["new", "Fees"]).stdout, "drafts/fees.md\n");
}

#[test]
fn a_comment_suppresses_one_rule_in_one_place() {
    let context = "  - src/A.sol # findings-ignore: missing-file\n  - src/B.sol\n";
    let audit = Audit::vault().with(THEFT, FINDING.replace("  - src/Vault.sol:5-9\n", context));
    let rows = audit.json(&["check"]);
    let missing: Vec<_> = rows
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["rule"] == "missing-file")
        .map(|row| &row["line"])
        .collect();
    assert_eq!(missing, [7]);
}

#[test]
fn list_puts_critical_first_and_keeps_a_row_on_one_line() {
    let critical = FINDING
        .replace("severity: High", "severity: critical")
        .replace("Theft of deposits via reentrancy in Vault.withdraw()", r#""Tab\there""#);
    let audit = Audit::vault().with("grimoire/sigil-findings/z.md", critical);
    assert_eq!(
        audit.run(&["list", "--format", "tsv"]).stdout,
        "grimoire/sigil-findings/z.md\tTab here\tCritical\treentrancy\n\
         grimoire/findings/theft.md\tTheft of deposits via reentrancy in Vault.withdraw()\tHigh\treentrancy\n"
    );
    let cited = json!({ "text": "src/Vault.sol:5-9", "file": "src/Vault.sol", "start_line": 5, "end_line": 9, "status": "found" });
    assert_eq!(audit.json(&["list"])[0]["citations"], json!([cited]));
}

#[test]
fn init_and_new_never_overwrite() {
    let audit = Audit::new();
    assert_eq!(audit.run(&["init"]).code, 0);
    assert_eq!(audit.problems(&[]), [""; 0]);
    audit.write("findings.toml", "# mine\n");
    assert_eq!(
        (audit.run(&["init", "--platform", "sherlock"]).code, audit.read("findings.toml").as_str()),
        (0, "# mine\n")
    );
    let title = "../`Vault`: anyone drains it";
    for name in ["vault-anyone-drains-it.md", "vault-anyone-drains-it-2.md"] {
        assert_eq!(
            audit.run(&["new", title, "--severity", "high"]).stdout,
            format!("grimoire/findings/{name}\n")
        );
    }
    let listed = audit.json(&["list"]);
    assert_eq!((&listed[0]["title"], &listed[0]["severity"]), (&json!(title), &json!("High")));
}

#[test]
fn rule_explains_one_and_suggests_the_nearest() {
    let audit = Audit::new();
    assert!(audit.run(&["rule"]).stdout.contains("invalid-line-range"));
    assert_eq!(audit.json(&["rule", "missing-file"])["level"], "error");
    let output = audit.run(&["rule", "mising-file"]);
    assert!(
        output.code == 2 && output.stderr.contains("did you mean `missing-file`?"),
        "{output:#?}"
    );
}

#[test]
fn an_earlier_audit_that_came_with_the_code_is_kept_out() {
    let earlier = "# Findings\n\n## [H-01] Old flaw\n\nText.\n\n## [M-01] Older flaw\n\nText.\n";
    let audit = Audit::new().with("audits/[2024] v1.md", earlier).with(THEFT, FINDING);
    assert!(
        audit.run(&["report"]).stderr.contains("v1.md is a report of its own, and adds 2 findings")
    );
    for words in [&["init"][..], &["add", "audits"], &["commit", "-m", "Code"]] {
        crate::support::git(&audit, words);
    }
    audit.write("mine.md", earlier);
    assert!(audit.run(&["init"]).stderr.contains("v1.md came with the code"));
    let listed = audit.json(&["list"]);
    let paths: Vec<_> = listed.as_array().unwrap().iter().map(|row| &row["path"]).collect();
    assert_eq!(paths, [THEFT, "mine.md", "mine.md"]);
}
