//! Other people's reports: what is said when one may be misread, and what `import` makes of one.

use crate::support::{Audit, VAULT};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";

fn audit(report: &str) -> Audit {
    Audit::new()
        .with("findings.toml", "exclude = [\"in\"]\n")
        .with("src/Vault.sol", VAULT)
        .with("in/r.md", report)
}

#[test]
fn every_command_passes_a_doubt_on() {
    let report = "# Audit\n\n- High: 3\n\n## [H-1] Theft\n\nSee src/Vault.sol:6.\n\n## [H-2] Loss\n\nText.\n";
    let audit = audit(report).with("foundry.toml", "");
    assert!(audit.problems(&["in/r.md"]).contains(&"unread-findings".to_owned()));
    for command in
        ["list", "evidence", "score", "dupes", "report", "export --to csv", "review init", "import"]
    {
        let words: Vec<&str> = command.split(' ').chain(["in/r.md"]).collect();
        let said = audit.run(&words).stderr;
        assert_eq!(
            said.matches("r.md:3: the report counts 3 findings, and 2 were read").count(),
            1,
            "{command}: {said}"
        );
    }
    audit.write("in/r.md", format!("<!-- findings-titles: ## -->\n{report}"));
    assert!(!audit.run(&["list", "in/r.md"]).stderr.contains("unread"));
}

#[test]
fn a_house_has_its_own_words() {
    let settings = "[severity-words]\nSpicy = \"High\"\nMild = \"Low\"\n[section-labels]\n\"Our advice\" = \"recommendation\"\n";
    let report = "# Audit\n## Spicy\n### Theft\nText.\n\n**Our advice:** Call `settleAll()`.\n## Mild\n### Dust\nText.\n";
    let audit = audit(report).with("findings.toml", settings);
    let listed = audit.json(&["list", "in/r.md"]);
    assert_eq!([&listed[0]["severity"], &listed[1]["severity"]], ["High", "Low"]);
    assert_eq!(audit.problems(&["in/r.md"]), [""; 0]);
}

#[test]
fn what_import_writes_passes_check() {
    let quote: Vec<&str> = VAULT.lines().skip(4).take(4).collect();
    let report = format!(
        "## Major\n### 1. Theft\n**Severity:** Major\n\n```solidity\n{}\n```\n\n![flow](img/flow.png) ![key](../../key.png)\n\n\
         ## Gas Optimizations\n### 1. 缓存余额\nSee Other.sol:4.\n### [G-2] Pack it\nText.\n### [G-2] Pack the other\nMore.\n",
        quote.join("\n")
    );
    let audit = audit(&report).with("in/img/flow.png", PNG).with("../key.png", PNG);
    let said = audit.run(&["import", "in/r.md"]);
    assert!(
        said.stdout.contains("缓存余额.md") && said.stderr.contains("key.png, which"),
        "{said:#?}"
    );
    // The report's own slip is all that is left.
    assert_eq!(audit.problems(&[]), ["missing-file"]);
    let theft = audit.read("grimoire/findings/theft.md");
    assert!(
        theft.contains("- src/Vault.sol:5-8")
            && theft.contains("](images/theft-1.png)")
            && !theft.contains("Major"),
        "{theft}"
    );
    assert_eq!(std::fs::read(audit.path("grimoire/findings/images/theft-1.png")).unwrap(), PNG);
    assert!(audit.read("grimoire/findings/pack-the-other.md").contains("source_id: G-2"));
}

#[test]
fn a_row_keeps_its_table_when_it_gains_a_field() {
    let audit = audit(
        "# Audit\n## Findings\n| Title | Severity |\n|-|-|\n| Theft | High |\n| Dust | Low |\n",
    );
    assert_eq!(audit.run(&["report", "in/r.md", "--assign-ids"]).code, 0);
    let listed = audit.json(&["list", "in/r.md"]);
    assert!(listed[0]["id"].is_string() && listed[1]["title"] == "Dust", "{listed}");
}

const MIXED: &str = "# Audit of the till\n\nWe read it in May.\n\n## High\n\n### [H-1] Theft\n\nIt pays twice.\n\n### [H-2] Loss\n\nIt keeps fees.\n\n\
    ## Low\n\n| ID | Title |\n|-|-|\n| L-1 | No event |\n| L-2 | No cap |\n\n## False positives\n\n### [M-1] Reentry\n\nIt is guarded.\n";

#[test]
fn one_command_settles_a_doubt() {
    let audit = audit(&MIXED.replace('\n', "\r\n"));
    let said = audit.run(&["list", "in/r.md"]);
    assert!(said.stderr.contains("r.md:19: no finding has the id `L-1`"), "{said:#?}");
    assert!(
        said.stdout.contains("Set aside") && said.stderr.contains("sets aside 1 rated finding"),
        "{said:#?}"
    );

    let said = audit.run(&["set", "in/r.md:19", "reading", "title"]);
    assert!(said.stderr.contains("now read as 4 findings, and was read as 2"), "{said:#?}");
    let stated =
        format!("<!-- findings-titles: also table with ids -->\n\n{MIXED}").replace('\n', "\r\n");
    assert_eq!(audit.read("in/r.md"), stated);
    assert!(!audit.run(&["list", "in/r.md"]).stderr.contains("unread"));

    for (place, value, error) in [
        ("in/r.md:21", "title", "says so already"),
        ("in/r.md:2", "title", "cannot be a title"),
        ("in/r.md", "title", "as FILE:LINE"),
        ("in/r.md", "other", "the second reading is the same"),
    ] {
        assert!(
            audit.run(&["set", place, "reading", value]).stderr.contains(error),
            "{place} {value}"
        );
    }
    assert_eq!(audit.read("in/r.md"), stated);
}

#[test]
fn import_keeps_the_text_outside_the_findings_once() {
    let audit = audit(MIXED);
    for _ in 0..2 {
        audit.run(&["import", "in/r.md"]);
        assert_eq!(std::fs::read_dir(audit.path("grimoire/imported")).unwrap().count(), 1);
    }
    let rest = audit.read("grimoire/imported/r.rest.md");
    let kept = rest.clone()
        + &audit.read("grimoire/findings/theft.md")
        + &audit.read("grimoire/findings/loss.md");
    assert!(
        MIXED.lines().filter(|it| !it.starts_with("### [H")).all(|line| kept.contains(line)),
        "{kept}"
    );
    assert!(!rest.contains("It pays twice"));
    assert_eq!(audit.json(&["list"]).as_array().unwrap().len(), 2);
}

#[test]
fn import_keeps_the_order_of_a_finding_and_reads_labels_in_a_list() {
    let audit = audit(
        "# Audit\n\n## [H-1] Theft\n\n**Description**: It pays.\n\n**Recommendation**: Clear it.\n\n**Code Reference**:\n\nThe mended code.\n\n\
         **Proof of Concept**: Call twice.\n\n## [L-1] Dust\n\n- **Description**: A wei stays.\n  For good.\n- **Fix**: Sweep it.\n",
    );
    audit.run(&["import", "in/r.md"]);
    let body = |name: &str| audit.read(name).rsplit("---\n\n").next().unwrap().to_owned();
    let theft = body("grimoire/findings/theft.md");
    let headings = Vec::from_iter(theft.lines().filter_map(|it| it.strip_prefix("## ")));
    assert_eq!(headings, ["Description", "Recommendation", "Code Reference", "Proof of Concept"]);
    assert_eq!(
        body("grimoire/findings/dust.md"),
        "## Description\n\nA wei stays.\nFor good.\n\n## Recommendation\n\nSweep it.\n"
    );
    assert_eq!(audit.problems(&[]), [""; 0]);
}
