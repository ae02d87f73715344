//! Export and import, as commands and in the editor.

use serde_json::json;

use crate::support::Audit;

const THEFT: &str = "grimoire/findings/theft.md";

#[test]
fn the_text_goes_to_stdout_and_what_it_lacks_to_stderr() {
    let output = Audit::vault().run(&["export", THEFT, "--to", "cantina"]);
    assert_eq!(output.code, 0);
    assert!(
        output.stdout.contains("\n## Likelihood Explanation\n")
            && !output.stdout.contains("warning")
    );
    assert!(
        output.stderr.contains("theft.md:1 lacks")
            && output.stderr.contains("\"Likelihood Explanation\""),
        "{output:?}"
    );

    let output = Audit::vault().run(&["export", THEFT, "--to", "sherlok"]);
    assert!(output.code == 2 && output.stderr.contains("did you mean `sherlock`"), "{output:?}");
}

#[test]
fn importing_again_keeps_an_edited_and_renamed_finding() {
    let sent = Audit::vault().run(&["export", THEFT, "--to", "sherlock"]).stdout;
    let audit = Audit::vault();
    std::fs::remove_file(audit.path(THEFT)).unwrap();
    let planned = audit.run_with_input(&["import", "-", "--dry-run"], &sent).stdout;
    assert!(!audit.path(planned.trim()).exists());
    assert_eq!(audit.run_with_input(&["import", "-"], &sent).stdout, planned);
    assert_eq!(audit.problems(&[]), [""; 0]);

    let edited = audit.read(planned.trim()).replace("title: ", "title: Mine: ");
    std::fs::remove_file(audit.path(planned.trim())).unwrap();
    audit.write("grimoire/findings/mine.md", &edited);
    let again = audit.run_with_input(&["import", "-", "--format", "json"], &sent);
    assert_eq!(
        again.stdout.parse::<serde_json::Value>().unwrap(),
        json!({"created": [], "known": ["grimoire/findings/mine.md"]})
    );
    assert_eq!(audit.read("grimoire/findings/mine.md"), edited);
}

#[test]
fn our_own_report_can_be_imported() {
    let theft = Audit::vault().read(THEFT).replace("type:", "status: disputed\ntype:");
    let report = Audit::vault()
        .with(THEFT, &theft)
        .with("grimoire/findings/b.md", &theft)
        .run(&["report", "--assign-ids"])
        .stdout;
    let audit = Audit::vault();
    let created = audit.run_with_input(&["import", "-"], &report).stdout;
    let text = audit.read(created.lines().nth(1).unwrap());
    let fields = "severity: High\ntype: reentrancy\ncontext:\n  - src/Vault.sol:5-9\nid: F-02\nstatus: disputed\n";
    assert!(text.contains(fields) && text.contains("## Description\n\n- **Module:**"), "{text}");
}

#[test]
fn one_bad_file_does_not_stop_the_others() {
    let audit = Audit::vault()
        .with("bad.json", "{")
        .with("good.txt", "# Fees are lost\n\n## Description\nAll of them.\n");
    let output = audit.run(&["import", "bad.json", "good.txt"]);
    assert_eq!((output.code, output.stdout.as_str()), (2, "grimoire/findings/fees-are-lost.md\n"));
    assert!(output.stderr.contains("error: bad.json is not valid JSON"), "{output:?}");
}

#[cfg(unix)]
#[test]
fn no_link_brings_in_a_file_from_outside_the_root() {
    let finding =
        "# Leak\n\n## Description\n![a](shot.png)\n\n## Proof of Concept\n@test/Leak.t.sol\n";
    let audit = Audit::vault()
        .with("../key", "GIF89a hunter2")
        .with("test/keep", "")
        .with("grimoire/findings/leak.md", finding);
    for link in ["test/Leak.t.sol", "grimoire/findings/shot.png"] {
        std::os::unix::fs::symlink(audit.path("../key"), audit.path(link)).unwrap();
    }
    let output = audit.run(&["report"]);
    assert!(!output.stdout.contains("hunter2") && !output.stdout.contains("data:image"));
    assert_eq!(
        output.stderr.matches("which lies outside the root").count(),
        2,
        "{}",
        output.stderr
    );
}

#[test]
fn the_editor_copies_a_finding_and_previews_unsaved_text() {
    let audit = Audit::vault();
    let mut client = audit.serve();
    client.open(THEFT);
    client.replace(THEFT, "## Description\n", "## Description\n\nNot saved yet.\n");
    let uri = client.uri(THEFT);
    let asked = client.execute("findings.export", json!({"uri": uri}));
    assert!(
        asked["ask"]["choices"]
            .as_array()
            .unwrap()
            .contains(&json!({"value": "code4rena", "label": "Code4rena"}))
    );
    let copied = client.execute("findings.export", json!({"uri": uri, "to": "sherlock"}));
    assert!(copied["copy"].as_str().unwrap().contains("### Summary\n\nNot saved yet."));
    assert!(copied["message"].as_str().unwrap().contains("\"Attack Path\""));

    let page = &client.execute("findings.report", json!({"uri": uri}))["page"];
    assert!(page["html"].as_str().unwrap().contains("<p>Not saved yet.</p>"));
    assert!(page["markdown"].as_str().unwrap().contains("\nNot saved yet.\n"));
}

#[test]
fn a_csv_may_have_rows_above_its_header_and_loses_no_cell() {
    for csv in [
        "sep=;\r\ntitle;text\r\nDust;Lost.\r\n",
        "```csv\ntitle,text\nDust,Lost.\n```\n",
        "Acme findings;\r\n;\r\ntitle;text\r\nDust;Lost.\r\n",
    ] {
        let audit = Audit::vault().with("a.csv", csv);
        assert_eq!(
            audit.json(&["import", "a.csv"])["created"],
            json!(["grimoire/findings/dust.md"])
        );
        assert!(audit.read("grimoire/findings/dust.md").contains("Lost."));
    }
    for csv in ["title,text\nDust,Lost, for ever\n", "title,text,text\nDust,Lost,for ever\n"] {
        let output = Audit::vault().with("a.csv", csv).run(&["import", "a.csv"]);
        assert!(output.code == 2 && output.stderr.contains("cell 3 on line 2"), "{output:?}");
    }
}
