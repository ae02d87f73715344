//! What a firm chooses about its report.

use crate::support::{Audit, FINDING};

const NAME: &str = "grimoire/findings/theft.md";

fn headings(html: &str) -> Vec<String> {
    let numbered = html.split("<span class=\"index\">").skip(1);
    numbered.map(|it| it.split("</h2>").next().unwrap().replace("</span>", "")).collect()
}

#[test]
fn the_sections_are_those_that_the_firm_names() {
    let audit = Audit::vault()
        .with(
            "findings.toml",
            "[report]\nsections = ['about.md', 'findings', 'report/time-line.md', 'severities']",
        )
        .with("grimoire/report/about.md", "# Who we are\n\n## Team\n\nTwo of us.")
        .with("grimoire/report/time-line.md", "One week.")
        .with("grimoire/report/method.md", "We read it.");
    let html = audit.run(&["report", "--format", "html"]);
    assert_eq!(
        headings(&html.stdout),
        ["1 Who we are", "2 Findings", "3 Time line", "4 Severities"]
    );
    assert!(
        html.stderr.contains("method.md is not in the report")
            && !html.stderr.contains("own words")
    );
    let text = audit.run(&["report"]).stdout;
    assert!(
        text.contains("## Who we are\n\n### Team\n\nTwo of us.\n\n## Findings\n")
            && !text.contains("Scope"),
        "{text}"
    );

    audit.write("findings.toml", "[report]\nsections = ['sumary']");
    let refused = audit.run(&["report"]);
    assert!(
        refused.code == 2 && refused.stderr.contains("did you mean `summary`?"),
        "{refused:#?}"
    );
}

#[test]
fn a_block_that_is_emptied_leaves_the_contents_and_the_numbering() {
    let blocks = "{% block modules %}{% endblock %}{% block list %}{{ heading(5) }}{% endblock %}";
    let audit = Audit::vault()
        .with("firm/report.html", format!("{{% extends 'builtin/report.html' %}}{blocks}"))
        .with(
            "firm/report.md",
            "{% extends 'builtin/report.md' %}{% block modules %}{% endblock %}",
        );
    let html = audit.run(&["report", "--template", "firm", "--format", "html"]).stdout;
    assert_eq!(headings(&html)[..4], ["1 Summary", "2 Scope", "3 Findings", "4 Findings List"]);
    assert!(!html.contains("Module Map") && html.contains("What the severities mean"));
    assert!(!audit.run(&["report", "--template", "firm"]).stdout.contains("Module Map"));
}

#[test]
fn other_fields_are_shown_on_request() {
    let audit =
        Audit::vault().with(NAME, FINDING.replace("type:", "likelihood: Low\nfee: 3\ntype:"));
    let usual = audit.run(&["report"]);
    assert!(
        !usual.stdout.contains("Likelihood") && usual.stderr.contains("does not show: likelihood;"),
        "{usual:#?}"
    );
    audit.write("findings.toml", "[report]\nfields = ['likelihood', 'severity', 'autor']");
    let chosen = audit.run(&["report"]);
    assert!(
        chosen.stdout.contains("()\n\n- **Likelihood:** Low\n- **Severity:** High\n\n"),
        "{chosen:#?}"
    );
    assert!(chosen.stderr.contains("no finding has: autor"), "{chosen:#?}");
}

#[test]
fn excerpts_that_are_left_out_are_counted() {
    let places = String::from_iter((1..=9).map(|line| format!("  - src/Vault.sol:{line}\n")));
    let audit = Audit::vault()
        .with(NAME, FINDING.replace("  - src/Vault.sol:5-9\n", &(places + "status: fixed\n")));
    let report = audit.run(&["report"]).stdout;
    assert!(report.contains("6 more cited places"), "{report}");
}

#[test]
fn a_modules_conclusion_lists_the_findings_of_its_bases_and_ranks_none() {
    let audit = Audit::vault()
        .with(
            "findings.toml",
            "[map.modules]\nbase = ['Vault']\nheir = ['Heir']\nother = ['Other']\n",
        )
        .with("src/Middle.sol", "import './Vault.sol';\ncontract Middle is Vault {}")
        .with(
            "src/Heir.sol",
            "import './Middle.sol';\ncontract Heir is Middle { function f() external {} }",
        )
        .with("src/Other.sol", "contract Other { function f() external {} }");
    let report = audit.run(&["report"]).stdout;
    let of = |module: &str| {
        report.split(&format!("### {module}\n")).nth(1).unwrap().split("\n##").next().unwrap()
    };
    assert!(
        of("heir").contains("(High, open): Theft") && !of("other").contains("Theft"),
        "{report}"
    );
    assert!(!report.contains("Primary"));
}

#[test]
fn ids_may_spell_the_severity() {
    let audit = Audit::vault()
        .with("findings.toml", "[report]\nid-prefix = '{severity}-'")
        .with("grimoire/findings/a.md", FINDING.replace("type:", "id: H-04\ntype:"))
        .with("grimoire/findings/b.md", FINDING.replace("High\n", "Low\n"));
    audit.run(&["report", "--assign-ids"]);
    assert!(
        audit.read(NAME).contains("id: H-05")
            && audit.read("grimoire/findings/b.md").contains("id: L-01")
    );
}
