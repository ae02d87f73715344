//! What differs between Linux, macOS and Windows. Each test holds on all three.

use serde_json::json;

use crate::support::{Audit, FINDING, Output};

const NAME: &str = "grimoire/findings/theft.md";

/// `uri` as each editor spells it. Where there is no drive, they differ only in what is escaped.
fn spellings(uri: &str) -> Vec<String> {
    let rest = uri.strip_prefix("file:///").unwrap();
    match rest.split_once(":/") {
        Some((drive, path)) => [drive.to_lowercase(), drive.to_uppercase()]
            .iter()
            .flat_map(|drive| {
                [":", "%3A", "%3a"].map(|colon| format!("file:///{drive}{colon}/{path}"))
            })
            .collect(),
        None => vec![uri.to_owned(), uri.replace("/audit/", "/%61udit/")],
    }
}

#[test]
fn a_file_is_one_file_however_its_uri_is_spelt() {
    let audit = Audit::vault();
    let mut client = audit.serve();
    for (number, uri) in spellings(&client.uri(NAME)).into_iter().enumerate() {
        let line = 100 + number;
        let text = FINDING.replace("5-9", &line.to_string());
        let document = json!({ "uri": uri, "languageId": "markdown", "version": 1, "text": text });
        client.notify("textDocument/didOpen", json!({ "textDocument": document }));
        client.wait("the diagnostic, under the client's own spelling", |client| {
            let all = client.published.get(&uri)?["diagnostics"].as_array()?;
            all.iter()
                .any(|it| it["message"].as_str().unwrap().contains(&line.to_string()))
                .then_some(())
        });
        assert_eq!(
            client
                .request("workspace/symbol", json!({ "query": "Theft" }))
                .as_array()
                .unwrap()
                .len(),
            1
        );
        client.notify("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
    }
}

#[test]
fn a_path_in_the_wrong_case_is_missing_even_where_the_disk_has_it() {
    let audit = Audit::vault().with(NAME, FINDING.replace("src/Vault", "SRC/Vault"));
    assert_eq!(audit.problems(&[]), ["missing-file"]);
    assert!(audit.run(&["check"]).stdout.contains("src/Vault.sol"));
}

#[test]
fn paths_in_json_have_forward_slashes() {
    let audit = Audit::vault();
    let listed = audit.json(&["list", audit.path(NAME).to_str().unwrap()]);
    assert_eq!(listed[0]["citations"][0]["file"], "src/Vault.sol");
    assert_eq!(audit.json(&["list"])[0]["path"], NAME);
}

#[test]
fn a_browser_is_found_off_the_path_but_never_in_the_audited_code() {
    let browser = "Google/Chrome/Application/chrome.exe";
    let (audit, programs) =
        (Audit::vault().with("chrome.exe", ""), Audit::new().with(browser, "").with("own.exe", ""));
    let tried = |named: std::path::PathBuf| {
        let mut command = audit.command(&["report", "-o", "report.pdf"]);
        command.env("PATH", "").env("LOCALAPPDATA", programs.root()).env("CHROME_PATH", named);
        Output::of(&mut command, "").stderr.replace('\\', "/")
    };
    assert!(tried(programs.path("own.exe")).contains("own.exe made no PDF"));
    assert!(tried(audit.path("chrome.exe")).contains(&format!("{browser} made no PDF")));
}
