//! Duplicate and similar findings, through the real binary.

use serde_json::{Value, json};

use crate::support::{Audit, FINDING};

const THEFT: &str = "grimoire/findings/drain-by-reentry.md";
const CALL: &str = "grimoire/findings/pays-before-booking.md";
const PANEL: &str = "grimoire/findings/open-panel.md";
const ROUTES: &str = "grimoire/findings/open-routes.md";
const RULE: &str = "likely-duplicate";

fn finding(title: &str, severity: &str, kind: &str, context: &str, body: &str) -> String {
    format!(
        "---\ntitle: {title}\nseverity: {severity}\ntype: {kind}\ncontext:\n  - {context}\n---\n\n## Description\n\n{body}\n"
    )
}

/// Two write-ups of one bug, and two related bugs of different scope. No source is at hand.
fn audit() -> Audit {
    let theft = "`withdraw()` sends ETH to the caller before it lowers the balance, so a contract can re-enter and be paid again.\n\n\
        ## Details\n\n1. Deposit 1 ETH.\n2. Call `withdraw()`.\n3. Call it again from `receive()` until the vault is empty.\n\n\
        ## Proof of Concept\n\n@grimoire/pocs/Drain.t.sol\n\n## Recommendation\n\nLower the balance before sending.";
    let call = "The state is updated only after the external call, which lets the recipient drain the funds.\n\n\
        ## Recommendation\n\nFollow checks-effects-interactions.";
    let panel = "The route of the admin panel checks no role, so any visitor can open it.\n\n\
        ## Recommendation\n\nRequire the admin role on this route.";
    let routes = "No admin API route checks the caller's role, so any account can make itself an admin.\n\n\
        ## Proof of Concept\n\n@grimoire/pocs/promote.sh\n\n## Recommendation\n\nPut a role check in front of every admin route.";
    Audit::new()
        .with("findings.toml", "")
        .with(
            THEFT,
            finding(
                "Reentrancy in Vault.withdraw() empties the vault",
                "High",
                "reentrancy",
                "Vault.sol:142-158",
                theft,
            ),
        )
        .with(
            CALL,
            finding(
                "Vault.withdraw() makes an unguarded call that permits reentrancy",
                "High",
                "reentrancy",
                "Vault.sol:142-158",
                call,
            ),
        )
        .with(
            PANEL,
            finding(
                "Anyone can open the admin panel",
                "Critical",
                "access-control",
                "src/routes/admin.js:12",
                panel,
            ),
        )
        .with(
            ROUTES,
            finding(
                "Open admin API routes give away every privilege",
                "High",
                "access-control",
                "src/routes/admin.js:12-89",
                routes,
            ),
        )
}

fn named(path: &str) -> Value {
    json!({ "path": path, "line": 1 })
}

fn pairs(audit: &Audit) -> (usize, usize) {
    let answer = audit.json(&["dupes"]);
    (answer["groups"].as_array().unwrap().len(), answer["similar"].as_array().unwrap().len())
}

#[test]
fn four_findings_give_one_duplicate_pair_and_one_similar_pair() {
    let audit = audit();
    let answer = audit.json(&["dupes"]);
    assert_eq!(answer["groups"], json!([[named(THEFT), named(CALL)]]), "{answer:#}");
    let [similar] = answer["similar"].as_array().unwrap().as_slice() else { panic!("{answer:#}") };
    assert_eq!((&similar["a"], &similar["b"]), (&named(ROUTES), &named(PANEL)));
    assert_eq!(similar["reasons"][0], "shared lines admin.js:12");
    assert_eq!(answer["nearest"].as_array().unwrap().len(), 4);

    let text = audit.run(&["dupes"]).stdout;
    assert!(
        text.contains("shared function Vault.withdraw; shared lines Vault.sol:142-158"),
        "{text}"
    );
    assert!(
        text.starts_with("Compared 4 findings: 1 group of likely duplicates, 1 similar pair.\n"),
        "{text}"
    );
    assert!(!audit.path("grimoire/findings/dismissed").exists());
}

#[test]
fn a_single_finding_is_compared_with_the_whole_root() {
    let answer = audit().json(&["dupes", CALL]);
    assert_eq!(answer["groups"], json!([[named(THEFT), named(CALL)]]));
    assert_eq!((&answer["similar"], &answer["nearest"][1]), (&json!([]), &Value::Null));
    assert_eq!(pairs(&Audit::new().with("findings.toml", "")), (0, 0));
}

#[test]
fn resolving_dismisses_and_merges_and_loses_nothing() {
    let audit = audit();
    let before = [THEFT, CALL, PANEL].map(|name| audit.read(name));
    audit.write("grimoire/findings/dismissed/open-panel.md", "An earlier one.");
    let output = audit.run_with_input(&["dupes", "--resolve"], "d\nwhat\nm\n");
    assert!(output.code == 0 && output.stdout.contains("`what` is none"), "{output:#?}");

    let after = [
        THEFT,
        "grimoire/findings/dismissed/pays-before-booking.md",
        "grimoire/findings/dismissed/open-panel-2.md",
    ];
    let [theft, call, panel] = before;
    let marked = |text: String, kept: &str| {
        text.replacen("\n---\n", &format!("\nduplicate_of: {kept}\n---\n"), 1)
    };
    assert_eq!(
        after.map(|name| audit.read(name)),
        [theft, marked(call, THEFT), marked(panel, ROUTES)]
    );
    let merged = audit.read(ROUTES);
    for kept in [
        "severity: Critical",
        "context:\n  - src/routes/admin.js:12-89\n---",
        "any visitor",
        "@grimoire/pocs/promote.sh",
        "every admin route.\n\nRequire the admin role",
    ] {
        assert!(merged.contains(kept), "no {kept:?} in {merged}");
    }
    assert_eq!(audit.json(&["list"]).as_array().unwrap().len(), 2);
}

#[test]
fn no_answer_changes_nothing_and_a_ruling_is_not_asked_for_again() {
    let audit = audit();
    let before = audit.read(CALL);
    assert_eq!(audit.run_with_input(&["dupes", "--resolve"], "\n").code, 0);
    assert_eq!((pairs(&audit), audit.read(CALL)), ((1, 1), before));

    audit.run_with_input(&["dupes", "--resolve"], "n\nc\n");
    assert_eq!(pairs(&audit), (0, 1));
    assert!(audit.read(PANEL).ends_with(
        "## References\n\n[1] Related finding: Open admin API routes give away every privilege\n"
    ));
    assert!(!audit.run(&["dupes", "--resolve"]).stdout.contains("[m]erge"));
}

#[test]
fn several_findings_of_one_report_are_resolved_in_turn() {
    let stale = "The oracle's round is never checked for age, so borrowing uses a stale price.";
    let report = format!(
        "# Audit\n\n## [H-01] Stale oracle price\n\n{stale}\n\n## [H-02] Fees round to zero\n\nSmall swaps divide first and pay nothing.\n\n\
         ## [M-01] Oracle price is stale\n\n{stale}\n\n## [M-02] Stale price of the oracle\n\n{stale} Lenders bear the loss.\n\n\
         ## [M-03] Queue has no bound\n\nDust deposits exhaust the keeper's gas.\n"
    );
    let audit = Audit::new().with("findings.toml", "").with("report.md", report);
    let output = audit.run_with_input(&["dupes", "report.md", "--resolve"], "m\nm\n");
    let ids: Vec<_> = audit
        .json(&["list"])
        .as_array()
        .unwrap()
        .iter()
        .map(|row| format!("{} {}", row["id"], row["severity"]))
        .collect();
    assert_eq!(ids, [r#""H-02" "High""#, r#""M-02" "High""#, r#""M-03" "Medium""#], "{output:#?}");
    assert!(audit.read("dismissed/h-01-stale-oracle-price.md").contains(stale));
    assert_eq!(audit.read("report.md").matches("Merged from: ").count(), 2);
}

#[test]
fn the_editor_points_to_a_duplicate_as_it_is_typed_and_remembers_a_ruling() {
    let audit = audit();
    let copy = audit.read(THEFT).replace("empties", "drains");
    audit.write(CALL, "---\ntitle: Unwritten\n---\n");
    let mut client = audit.serve();
    client.open(CALL);
    client.expect_no(CALL, RULE);
    client.replace(CALL, "---\ntitle: Unwritten\n---\n", &copy);
    let diagnostic = client.expect(CALL, RULE);
    assert_eq!(
        (&diagnostic["severity"], &diagnostic["range"]["start"]["line"]),
        (&json!(3), &json!(1))
    );
    assert_eq!(diagnostic["relatedInformation"][0]["location"]["uri"], client.uri(THEFT));
    client.expect(THEFT, RULE);

    client.act(CALL, "drains", "Mark this as distinct");
    assert!(client.text(CALL).contains(&format!("distinct_from:\n  - {THEFT}\n")));
    client.expect_no(CALL, RULE);
    client.expect_no(THEFT, RULE);
}

#[test]
fn the_advice_does_not_flicker_while_you_type() {
    let audit = audit();
    let mut client = audit.serve();
    client.open(CALL);
    client.expect(CALL, RULE);
    client.replace(CALL, "title:", "id: F-01\ntitle:");
    let first = client.diagnostics(CALL, |_| true);
    let advice = first.iter().find(|it| it["code"] == RULE).unwrap();
    assert_eq!(advice["range"]["start"]["line"], 2);
}

#[test]
fn the_editor_shows_the_page_and_merges_a_similar_finding() {
    let audit = audit();
    let mut client = audit.serve();
    client.open(PANEL);
    client.expect_no(PANEL, RULE);
    let page = client.execute("findings.dupes", json!({}));
    let page = page["page"]["markdown"].as_str().unwrap();
    assert!(
        page.contains("**keep**: Reentrancy in Vault.withdraw()") && page.contains("## Similar"),
        "{page}"
    );
    client.act(PANEL, "Anyone", "Merge this into");
    assert!(audit.read(ROUTES).contains("any visitor can open it"));
    assert!(audit.read("grimoire/findings/dismissed/open-panel.md").contains("any visitor"));
}

#[test]
fn merging_keeps_the_words_of_a_heading() {
    let audit = audit();
    audit.write(CALL, audit.read(CALL) + "\n## Impact: every deposit is at risk\n\n## Recommendation: add a guard\n\nUse a lock.\n");
    audit.json(&["dupes", "--settle", CALL, "--other", THEFT, "--decision", "merge"]);
    let kept = audit.read(THEFT);
    for words in ["every deposit is at risk", "add a guard**\n\nUse a lock."] {
        assert_eq!(kept.matches(words).count(), 1, "{words}: {kept}");
    }
}

#[test]
fn either_of_two_findings_that_differ_only_in_length_can_be_merged_away() {
    let audit = Audit::vault().with(CALL, format!("{FINDING}\nOr lock it.\n"));
    let (mut client, shorter) = (audit.serve(), "grimoire/findings/theft.md");
    client.open(CALL);
    client.expect(CALL, RULE);
    let at = json!({ "textDocument": { "uri": client.uri(CALL) }, "range": client.range(CALL, "Theft"), "context": { "diagnostics": [] } });
    let offered = client.request("textDocument/codeAction", at).to_string();
    assert!(offered.contains(&format!("Merge {shorter} into this")), "{offered}");
    assert!(offered.contains(&format!("Merge this into {shorter}")), "{offered}");
}

#[test]
fn a_withdrawn_finding_is_never_the_keeper() {
    let audit = audit();
    assert_eq!(audit.json(&["dupes"])["groups"][0][0]["path"], THEFT);
    audit.write(THEFT, audit.read(THEFT).replacen("type:", "status: dismissed\ntype:", 1));
    assert_eq!(audit.json(&["dupes"])["groups"][0][0]["path"], CALL);
    let refused =
        audit.run(&["dupes", "--settle", CALL, "--other", THEFT, "--decision", "dismiss"]);
    assert!(refused.code == 2 && audit.path(CALL).exists(), "{refused:?}");
}

#[test]
fn one_file_among_many_gets_every_warning_and_is_told_of_the_advice_that_it_lacks() {
    let audit = audit();
    for name in [CALL, THEFT] {
        let fields = "id: F-01\nroot_cause_key: pays first\nseverity:";
        audit.write(name, audit.read(name).replace("severity:", fields));
    }
    let checked = || audit.run(&["check", CALL, "--format", "short"]);
    assert!(checked().stdout.contains(RULE));

    (0..110).for_each(|it| audit.write(&format!("grimoire/findings/{it}.md"), FINDING));
    let output = checked();
    assert!(output.stdout.contains("shared-id") && !output.stdout.contains(RULE), "{output:#?}");
    assert!(output.stderr.contains("Duplicates were not looked for"), "{output:#?}");

    audit.write("findings.toml", format!("[rules]\n{RULE} = \"warning\"\n"));
    assert!(checked().stdout.contains(RULE));
}
