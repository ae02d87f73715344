//! What an editor asks in place of a flag, and the answers that a page shows and changes.

use serde_json::{Value, json};

use super::{SOURCE, THEFT, editor, with};
use crate::support::{Audit, Client, FINDING, every_command, git};

const PROGRAM: &str = "platform: immunefi\nurl: https://example.com/program\nretrieved: 2026-01-01\n\
assets: [{path: src/Vault.sol, category: smart_contract}]\n\
impacts: [{name: 'Theft: of funds', severity: Critical, category: smart_contract}]\n";

/// The argument of the first button of `page` that runs `command` and has the `wanted` arguments.
fn button(page: &Value, command: &str, wanted: Value) -> Value {
    let is_it = |it: &&Value| {
        it["command"] == command && with(it["argument"].clone(), wanted.clone()) == it["argument"]
    };
    let found = page["targets"].as_array().unwrap().iter().find(is_it);
    found.unwrap_or_else(|| panic!("no {command} with {wanted}: {page:#}"))["argument"].clone()
}

fn page(client: &mut Client, command: &str, argument: &Value) -> Value {
    client.execute(command, argument.clone())["page"].take()
}

#[test]
fn triage_offers_the_program_and_its_impacts_and_lets_an_answer_be_changed() {
    let audit = Audit::vault().with("programs/vault.yaml", PROGRAM).with("ci.yaml", "on: push\n");
    let mut client = editor(&audit);
    let ask = client.execute("findings.triage", json!({ "file": THEFT }))["ask"].take();
    assert_eq!(
        ask["choices"],
        json!([{ "value": "programs/vault.yaml", "label": "programs/vault.yaml" }])
    );
    let source = json!({ "file": THEFT, "program": "programs/vault.yaml" });

    let choose =
        button(&page(&mut client, "findings.triage", &source), "findings.setImpact", json!({}));
    let impact =
        client.execute("findings.setImpact", choose.clone())["ask"]["choices"][0]["value"].take();
    client.execute("findings.setImpact", with(choose, json!({ "value": impact })));
    for (answer, shown) in
        [("yes", "<strong>Yes</strong>: I ran it"), ("no", "<strong>No</strong>")]
    {
        let wanted = json!({ "question": "exploit_holds", "answer": answer });
        let argument =
            button(&page(&mut client, "findings.triage", &source), "findings.answerTriage", wanted);
        client.execute("findings.answerTriage", with(argument, json!({ "reason": "I ran it" })));
        let body = page(&mut client, "findings.triage", &source)["view"]["body"].to_string();
        assert!(body.contains(shown) && body.contains("Critical, for"), "{body}");
    }
}

#[test]
fn the_answers_to_the_score_are_shown_and_can_be_changed() {
    let audit = Audit::vault().with("findings.toml", "platform = \"sherlock\"\n");
    audit.run(&["answer", "rule", THEFT, "AI-21", "--reason", "Named"]);
    audit.run(&["answer", "flag", THEFT, "symptom", "--reason", "It is the cause"]);
    let mut client = editor(&audit);
    let score = page(&mut client, "findings.score", &json!({ "paths": THEFT }));
    assert!(
        ["Named", "It is the cause"]
            .iter()
            .all(|it| score["view"]["body"].to_string().contains(it))
    );
    for command in ["findings.dismissInvalidator", "findings.answerFlag"] {
        client.execute(command, button(&score, command, json!({ "applies": true })));
    }
    assert!(!audit.read(THEFT).contains("Named") && !audit.read(THEFT).contains("It is the cause"));
}

#[test]
fn saving_asks_before_it_replaces_a_file_and_links_each_warning() {
    let audit = Audit::vault()
        .with(THEFT, FINDING.replace("Vault.sol:5-9", "Gone.sol:2"))
        .with("out.html", "Mine");
    let mut client = editor(&audit);
    let ask = client.execute("findings.saveReport", json!({ "output": "out.html" }))["ask"].take();
    assert_eq!((&ask["argument"], audit.read("out.html").as_str()), (&json!("force"), "Mine"));
    let reply =
        client.execute("findings.saveReport", json!({ "output": "out.html", "force": true }));
    assert!(reply["message"].as_str().unwrap().starts_with("Wrote out.html"), "{reply}");
    assert_eq!(reply["page"]["targets"][0]["location"]["uri"], client.uri(THEFT), "{reply}");
    assert_eq!(reply["page"]["live"], false);
}

#[test]
fn no_command_names_a_flag_in_an_editor() {
    for (name, _, arguments) in every_command::cases() {
        let audit = every_command::audit();
        let mut client = editor(&audit);
        let place = json!({ "uri": client.uri("grimoire/findings/untidy.md") });
        // With no argument, with its arguments, and once more when there is nothing left to do.
        let agreed = with(arguments, json!({ "confirmed": true }));
        for argument in [place, agreed.clone(), agreed] {
            let command = json!({ "command": format!("findings.{name}"), "arguments": [argument] });
            let id = client.start("workspace/executeCommand", command);
            let response = client.response(&id);
            let (reply, error) = (&response["result"], &response["error"]);
            let said = json!([
                error,
                reply["message"],
                reply["warnings"],
                reply["ask"]["prompt"],
                reply["notes"]
            ])
            .to_string();
            let mut words = said.split([' ', '`']);
            assert!(!words.any(|it| it.starts_with("--") && it.len() > 3), "{name}: {said}");
        }
    }
}

#[test]
fn a_deleted_heading_is_an_error_in_a_new_finding_and_comes_back_above_its_text() {
    let audit = Audit::vault();
    let mut client = editor(&audit);
    let reply = client.execute("findings.new", json!({ "title": "Dust", "severity": "" }));
    assert!(reply["snippet"].as_str().unwrap().contains("severity: $1\n"), "{reply}");
    let name = "grimoire/findings/dust.md";
    client.open(name);
    client.replace(name, "## Description", "The dust of each deposit stays.");
    assert_eq!(client.expect(name, "missing-section")["severity"], 1);
    client.act(name, "Dust", "Add the `Description`");
    assert!(client.text(name).contains("## Description\n\nThe dust of"), "{}", client.text(name));
    assert!(!client.text(name).contains("References"));
}

#[test]
fn under_a_pin_the_scope_names_an_edited_file_and_unmarking_clears_every_version() {
    let audit = Audit::vault();
    for words in ["init -q", "add src", "commit -qm Code"] {
        git(&audit, &Vec::from_iter(words.split(' ')));
    }
    audit.run(&["pin"]);
    audit.run(&["scope", "--reviewed", SOURCE]);
    assert!(!audit.run(&["scope"]).stdout.contains("working copy"));
    audit.write(
        SOURCE,
        audit.read(SOURCE).replacen("function withdraw(", "function withdraw(uint all", 1),
    );
    let shown = audit.run(&["scope"]).stdout;
    assert!(shown.contains("100%") && shown.contains("of the working copy is reviewed"), "{shown}");
    audit.run(&["scope", "--unreviewed", SOURCE]);
    assert_eq!(audit.json(&["scope"])[0]["reviewed"], 0.0);
}

#[test]
fn a_copy_offers_the_form_which_has_a_box_for_each_section() {
    let audit = Audit::vault();
    let mut client = editor(&audit);
    let offer =
        client.execute("findings.export", json!({ "paths": THEFT, "to": "sherlock" }))["offer"]
            .take();
    let form = page(&mut client, offer["command"].as_str().unwrap(), &offer["argument"]);
    let argument = button(&form, "findings.export", json!({ "field": "mitigation" }));
    let copied = client.execute("findings.export", argument)["copy"].take();
    let wanted = FINDING.split("## Recommendation").nth(1).unwrap().trim();
    assert_eq!(copied, wanted);
}
