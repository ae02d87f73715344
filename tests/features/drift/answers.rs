//! The client's answers: how they are read, and how a returned table or draft is taken in.

use std::fs;

use serde_json::{Value, json};

use super::FINDING as NAME;
use crate::support::{Audit, FINDING};

fn answered() -> Audit {
    Audit::vault().with(NAME, FINDING.replace("type:", "id: F-01\ntype:"))
}

#[track_caller]
fn keeps_every_line(before: &str, after: &str) {
    let mut lines = after.lines();
    assert!(before.lines().all(|line| lines.any(|it| it == line)), "{after}");
}

/// The sheet that we would send now, with these columns added or filled in.
fn sheet_with(audit: &Audit, cells: &[(&str, &str)]) -> String {
    let sent = audit.run(&["export", "--to", "csv"]).stdout;
    let mut reader = csv::Reader::from_reader(sent.as_bytes());
    let mut names = Vec::from_iter(reader.headers().unwrap().iter().map(str::to_owned));
    let mut row =
        Vec::from_iter(reader.records().next().unwrap().unwrap().iter().map(str::to_owned));
    for (name, text) in cells {
        match names.iter().position(|it| it == name) {
            Some(at) => row[at] = (*text).to_owned(),
            None => {
                names.push((*name).to_owned());
                row.push((*text).to_owned());
            }
        }
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    [names, row].iter().for_each(|it| writer.write_record(it).unwrap());
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

#[track_caller]
fn take(audit: &Audit, name: &str, returned: &str) -> Value {
    audit.write(name, returned);
    audit.json(&["import", "--update", name])
}

/// The auditor's status and the client's, as the report has them.
fn statuses(audit: &Audit) -> Value {
    let entry = &audit.json(&["report"])["findings"][0];
    json!([entry["status"], entry["client_status"]])
}

#[test]
fn a_status_is_read_as_firms_write_it() {
    for (ending, expected) in [
        ("**Status:** Fixed in 1a2b3c4", json!(["Fixed", null])),
        ("**Status:** Partially fixed", json!(["Partially fixed", null])),
        ("**Status:** FALSE POSITIVE", json!(["Dismissed", null])),
        ("**Status:** BY DESIGN", json!(["Acknowledged", null])),
        ("## Response\n\nMitigated.", json!(["Open", "Fixed"])),
        ("## Response\n\nRisk accepted.", json!(["Acknowledged", "Acknowledged"])),
        ("**Team Response:** Fixed.", json!(["Open", "Fixed"])),
        ("**Acme:** Acknowledged, as the pool is small.", json!(["Acknowledged", "Acknowledged"])),
        (
            "## Response\n\nFixed.\n\n## Verification\n\nPartially fixed.",
            json!(["Partially fixed", "Fixed"]),
        ),
        ("## Response\n\nFixed fees are what we want.", json!(["Open", null])),
    ] {
        let audit = Audit::vault().with(NAME, format!("{FINDING}\n{ending}\n"));
        assert_eq!(statuses(&audit), expected, "{ending}");
    }
}

#[test]
fn the_clients_status_can_only_acknowledge_or_dispute() {
    for (ours, theirs, expected) in [
        ("open", "Done", json!(["Open", "Fixed"])),
        ("open", "Ack", json!(["Acknowledged", "Acknowledged"])),
        ("open", "Not an issue", json!(["Disputed", "Disputed"])),
        ("open", "Withdrawn", json!(["Disputed", "Disputed"])),
        ("open", "Fixed in the next release", json!(["Open", null])),
        ("partially-fixed", "Fixed", json!(["Partially fixed", "Fixed"])),
        ("fixed", "Not fixed", json!(["Fixed", "Open"])),
        ("fixed", "By design", json!(["Fixed", "Acknowledged"])),
    ] {
        let audit = answered();
        audit.run(&["set", NAME, "status", ours]);
        take(&audit, "back.csv", &sheet_with(&audit, &[("status", theirs)]));
        assert_eq!(statuses(&audit), expected, "{ours}, {theirs}");
    }
}

#[test]
fn the_report_says_that_a_fix_is_only_claimed_until_the_auditor_rules() {
    let (audit, claim) = (answered(), "The client reports a fix, which we have not verified");
    take(&audit, "back.csv", &sheet_with(&audit, &[("status", "Fixed")]));
    assert!(audit.run(&["report"]).stdout.contains(claim));
    audit.run(&["set", NAME, "status", "fixed"]);
    assert!(!audit.run(&["report"]).stdout.contains(claim));

    audit.write("back.csv", sheet_with(&audit, &[("status", "Not fixed")]));
    let said = audit.run(&["import", "--update", "back.csv"]).stderr;
    assert!(said.contains("the client now says otherwise"), "{said}");
}

#[test]
fn an_older_sheet_resets_nothing() {
    let audit = answered();
    let (untouched, first) = (sheet_with(&audit, &[]), sheet_with(&audit, &[("status", "Ack")]));
    let never_taken = sheet_with(&audit, &[("status", "Disputed")]);
    take(&audit, "1.csv", &first);
    take(&audit, "2.csv", &sheet_with(&audit, &[("status", "Fixed")]));
    let after = audit.read(NAME);
    assert_eq!(take(&audit, "0.csv", &untouched)["not_taken"], json!([]));
    for old in [first, never_taken] {
        let left = take(&audit, "old.csv", &old);
        assert!(left["not_taken"][0]["reason"].as_str().unwrap().contains("a later answer"));
    }
    assert_eq!(audit.read(NAME), after);
}

#[test]
fn a_late_response_stands_above_the_verification() {
    let audit = answered();
    audit.write(NAME, audit.read(NAME) + "\n## Verification\n\nThe lock is missing.\n");
    take(
        &audit,
        "back.csv",
        &sheet_with(&audit, &[("Notes", "We added it."), ("Commit", "1a2b3c4")]),
    );
    let after = audit.read(NAME);
    assert!(after.contains("fixed_in: 1a2b3c4\n"), "{after}");
    assert!(
        after.ends_with("## Response\n\nWe added it.\n\n## Verification\n\nThe lock is missing.\n")
    );
}

#[test]
fn a_broken_table_is_refused_with_its_line() {
    let audit = answered();
    let before = audit.read(NAME);
    for row in ["F-01,Fixed,\"We said", "F-01,Fixed,\"We said \"no\"\"", "F-01,Fixed,Yes, we did"] {
        audit.write("back.csv", format!("id,status,response\nF-02,Fixed,\n{row}\n"));
        let output = audit.run(&["import", "--update", "back.csv"]);
        assert!(output.code == 2 && output.stderr.contains("on line 3"), "{output:#?}");
    }
    assert_eq!(audit.read(NAME), before);
}

#[test]
fn an_untouched_draft_changes_nothing_beside_a_response_that_was_typed() {
    let audit = answered();
    audit.write(NAME, audit.read(NAME) + "\n## Response\n\nFixed.\n");
    let (before, draft) = (audit.read(NAME), audit.run(&["report"]).stdout);
    for ending in ["\n", "\r\n", "\r"] {
        assert_eq!(take(&audit, "back.md", &draft.replace('\n', ending))["not_taken"], json!([]));
        assert_eq!(audit.read(NAME), before);
    }
    take(&audit, "back.csv", &sheet_with(&audit, &[("Notes", "We also\0 log it.")]));
    assert_eq!(statuses(&audit), json!(["Open", "Fixed"]));
}

#[test]
fn a_finding_that_lost_its_title_is_no_answer_to_the_one_above() {
    let other =
        "---\nid: F-02\ntitle: Dust\nseverity: Low\n---\n\n## Description\n\nA wei is lost.\n";
    let audit = answered().with("grimoire/findings/dust.md", other);
    audit.write("back.md", audit.run(&["report"]).stdout.replace("### [F-02] Dust", "Dust"));
    let output = audit.run(&["import", "--update", "back.md"]);
    assert!(
        output.code == 2 && output.stderr.contains("put the title above it back"),
        "{output:#?}"
    );
}

#[test]
fn a_draft_that_lies_in_the_root_is_not_more_findings() {
    let audit = answered();
    let draft = audit.run(&["report"]).stdout;
    let lines = Vec::from_iter(draft.lines().filter(|line| !line.starts_with("<!--")));
    audit.write("first.md", draft.split_once('\n').unwrap().1);
    audit.write("both.md", lines.join("\n"));
    assert_eq!(audit.json(&["list"]).as_array().unwrap().len(), 1);

    // With neither its comments nor its title it is any report, and still takes no answer.
    audit.write("bare.md", lines[2..].join("\n"));
    take(&audit, "back.csv", "id,status\nF-01,Ack\n");
    assert!(audit.read(NAME).contains("status: acknowledged"));
}

#[test]
fn files_that_libreoffice_saved_give_their_answers_one_by_one() {
    let audit = Audit::fixture("vault-audit");
    audit.run(&["report", "--assign-ids"]);
    for name in ["draft.docx", "sheet.xlsx"] {
        audit.write(
            name,
            fs::read(Audit::repository().join("fixtures/returned").join(name)).unwrap(),
        );
    }
    let told = |more: &[&str]| {
        let all = audit.json(&[&["import", "--update", "draft.docx", "sheet.xlsx"], more].concat());
        let of_one = |it: &Value| {
            let changes = it["changes"].as_array().unwrap().iter().map(|it| it["new"].clone());
            (it["id"].as_str().unwrap().to_owned(), changes.collect())
        };
        let left = all["not_taken"].as_array().unwrap().iter().map(|it| it["text"].to_string());
        (
            Value::Object(all["updated"].as_array().unwrap().iter().map(of_one).collect()),
            Vec::from_iter(left),
        )
    };
    let comment =
        "We sweep every hour.\n\nAcme: Not an issue. The \"treasury\" is set once, at deployment.";
    assert_eq!(
        told(&["--id", "f-2"]),
        (json!({ "F-02": ["disputed", "disputed", comment] }), vec![])
    );
    let (taken, left) = told(&[]);
    assert_eq!(
        taken,
        json!({
            "F-01": ["fixed", "1a2b3c4", "Acme: Fixed in 1a2b3c4. We clear the shares first."],
            "F-03": ["fixed", "9f8e7d6", "We mint dead shares now.\n\nÜbrigens: 1 < 2 & so on"],
            "F-04": ["acknowledged", "acknowledged", "The pool is tiny."],
        })
    );
    assert!(
        left.len() == 2 && left[0].contains("some depositors lose part") && left[1] == "\"Low\""
    );
    assert_eq!(told(&[]), (json!({}), left));
}

#[test]
fn a_file_in_another_format_is_refused_with_the_remedy() {
    let whole = fs::read(Audit::repository().join("fixtures/returned/sheet.xlsx")).unwrap();
    for (name, bytes, remedy) in [
        ("back.xls", &b"\xd0\xcf\x11\xe0"[..], "save a spreadsheet as .xlsx or CSV"),
        ("back.xlsx", &whole[..whole.len() / 2], "open it and save it again"),
    ] {
        let output = answered().with(name, bytes).run(&["import", "--update", name]);
        assert!(output.code == 2 && output.stderr.contains(remedy), "{output:#?}");
    }
}

#[test]
fn a_response_in_a_field_reaches_the_report() {
    let fields = "status: dismissed\nresponse: It is by design.\ntype:";
    let audit = Audit::vault().with(NAME, FINDING.replace("type:", fields));
    let report = audit.run(&["report", "--status", "dismissed"]);
    assert!(report.stdout.contains("**Status:** Dismissed"), "{report:#?}");
    assert!(report.stdout.contains("#### Response\n\nIt is by design."), "{report:#?}");
}

#[test]
fn a_returned_table_updates_its_findings_once() {
    let audit = answered();
    let (before, answer) = (audit.read(NAME), "Fixed in 1a2b3c4.\n\n# We added a lock");
    audit.write("back.csv", sheet_with(&audit, &[("Client response", answer)]));

    let planned = audit.json(&["import", "--update", "--dry-run", "back.csv"]);
    let changes = planned["updated"][0]["changes"].as_array().unwrap();
    assert!(changes.contains(&json!({ "field": "client_status", "old": null, "new": "fixed" })));
    assert_eq!(audit.read(NAME), before);

    assert_eq!(audit.json(&["import", "--update", "back.csv"]), planned);
    let after = audit.read(NAME);
    keeps_every_line(&before, &after);
    assert!(after.contains("fixed_in: 1a2b3c4\n") && after.contains("We added a lock"), "{after}");
    assert_eq!(audit.json(&["list"]).as_array().unwrap().len(), 1);
    assert_eq!(audit.json(&["import", "--update", "back.csv"])["updated"], json!([]));
}

#[test]
fn a_returned_draft_gives_its_answers_and_none_of_its_edits() {
    let audit = answered();
    let (before, draft) = (audit.read(NAME), audit.run(&["report"]).stdout);
    audit.write("back.md", &draft);
    let untouched = audit.run(&["import", "--update", "back.md"]);
    assert!(untouched.stderr.is_empty() && audit.read(NAME) == before, "{untouched:#?}");

    let back = draft
        .replace("**Severity:** High", "**Severity:** Low")
        .replace("Any depositor can do this", "Nobody would do this")
        .replace(
            "external call.",
            "external call.\n\n#### Response\n\nAcknowledged. We pause first.",
        );
    audit.write("back.md", back);
    let output = audit.run(&["import", "--update", "back.md"]);
    let after = audit.read(NAME);
    keeps_every_line(&before, &after);
    assert!(after.contains("status: acknowledged") && !after.contains("Nobody"), "{after}");
    assert!(after.ends_with("## Response\n\nAcknowledged. We pause first.\n"), "{after}");
    assert!(output.stderr.contains("\"Low\" is not taken"), "{output:#?}");
    assert!(output.stderr.contains("Nobody would do this"), "{output:#?}");
}

#[test]
fn answers_to_another_audit_are_refused() {
    let audit = answered().with("back.csv", "id,status\nF-09,Fixed\n");
    let output = audit.run(&["import", "--update", "back.csv"]);
    assert!(output.code == 2 && output.stderr.contains("matched by id"), "{output:#?}");
}
