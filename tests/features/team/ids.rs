//! An id means one finding, until all are numbered afresh.

use super::{finding, succeed};
use crate::support::Audit;

fn name(stem: &str) -> String {
    format!("grimoire/findings/{stem}.md")
}

fn ids(audit: &Audit) -> String {
    let rows = audit.json(&["list", "--sort", "path"]);
    Vec::from_iter(rows.as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap_or("-")))
        .join(" ")
}

fn untidy() -> Audit {
    let with_words =
        |text: String, words: &str| text.replace("stolen.", &format!("stolen.\n\n{words}"));
    Audit::vault()
        .with(
            &name("a"),
            with_words(
                finding("Dust", "Low", "id: F-01\n"),
                "Unlike F-02 and [L-1](b.md), F-01 is small. <!-- or F-02? -->\n\n```\nF-02\n```",
            ),
        )
        .with(
            &name("b"),
            with_words(finding("Delay", "Medium", "id: L-1\n"), "A previous audit called it F-02."),
        )
        .with(&name("c"), "# [H-02] Lock of deposits\n\n## Summary\n\nIt follows from [[F-01]].\n")
        .with(&name("theft"), finding("Theft", "Critical", "id: F-02\n"))
        .with("grimoire/report/summary.md", "The audit rates F-02 highest, and then H-02.\n")
}

#[test]
fn a_deleted_findings_id_is_not_given_again() {
    let audit = Audit::vault().with(&name("a"), finding("Dust", "Low", ""));
    succeed(&audit, &["report", "--assign-ids"]);
    audit.remove(&name("a"));
    audit.write(&name("b"), finding("Delay", "Low", ""));
    succeed(&audit, &["report", "--assign-ids"]);
    assert_eq!(ids(&audit), "F-03 F-01");
    succeed(&audit, &["report", "--renumber"]);
    audit.write(&name("c"), finding("Lock", "Low", ""));
    succeed(&audit, &["report", "--assign-ids"]);
    assert_eq!(ids(&audit), "F-02 F-03 F-01");
}

#[test]
fn renumbering_shows_its_changes_and_keeps_what_each_reference_means() {
    let audit = untidy();
    succeed(&audit, &["set", &name("a"), "reviewed_by", "Bo"]);
    let before = audit.files();
    let shown = succeed(&audit, &["report", "--renumber", "--dry-run"]);
    assert!(
        shown.contains("summary.md:1: H-02 becomes F-02")
            && shown.contains("b.md:14: F-02; if it means ours"),
        "{shown}"
    );
    assert_eq!(audit.files(), before);

    assert!(audit.run(&["report", "--renumber"]).stderr.starts_with(&shown));
    assert_eq!(ids(&audit), "F-04 F-03 F-02 F-01");
    assert!(
        audit.read(&name("a")).contains(
            "Unlike F-01 and [F-03](b.md), F-04 is small. <!-- or F-01? -->\n\n```\nF-02\n"
        )
    );
    assert!(
        audit.read(&name("b")).contains("called it F-02")
            && audit.read(&name("c")).contains("[[F-04]]")
    );
    assert_eq!(
        audit.read("grimoire/report/summary.md"),
        "The audit rates F-01 highest, and then F-02.\n"
    );
    let rows = audit.json(&["list"]);
    assert_eq!([&rows[1]["severity"], &rows[3]["reviewed_by"][0]], ["High", "Bo"]);

    let after = audit.files();
    succeed(&audit, &["report", "--renumber"]);
    assert_eq!(audit.files(), after);
}

#[test]
fn a_reference_that_could_come_to_mean_another_finding_stops_it() {
    for (file, text, said) in [
        (
            "grimoire/report/risks.md",
            "F-03 stays open.".to_owned(),
            "risks.md:1 names F-03, which no finding has",
        ),
        (
            "grimoire/findings/d.md",
            finding("Twin", "Low", "id: F-02\n"),
            "names F-02, which is the id of",
        ),
    ] {
        let audit = untidy().with(file, text);
        let (before, refused) = (audit.files(), audit.run(&["report", "--renumber"]));
        assert!(refused.code == 2 && refused.stderr.contains(said), "{refused:#?}");
        assert_eq!(audit.files(), before);
    }
}

#[test]
fn an_answer_under_a_former_id_reaches_its_own_finding_or_none() {
    let audit = untidy();
    succeed(&audit, &["report", "--renumber"]);
    audit.write("old.csv", "id,title,response\nF-01,Dust via reentrancy in Vault.withdraw(),Too small\nF-02,Retitled,Who knows\nL-1,,Later\n");
    audit.run(&["import", "--update", "old.csv"]);
    let holders = |words: &str| {
        Vec::from_iter(
            ["a", "b", "c", "theft"].into_iter().filter(|it| audit.read(&name(it)).contains(words)),
        )
    };
    assert_eq!(
        [holders("Too small"), holders("Who knows"), holders("Later")],
        [vec!["a"], vec![], vec!["b"]]
    );
}
