//! Code in other languages gets the checks that Solidity gets.

use serde_json::json;

use crate::support::{Audit, Client, FINDING, git};

const NAME: &str = "grimoire/findings/theft.md";

/// A file, how its `withdraw_all` is qualified, and its code. That function is on lines 5 to 9 or so,
/// `top_up_credit` is above it, and a tag is on line 1.
const SAMPLES: [(&str, &str, &str); 5] = [
    (
        "src/vault.rs",
        "Vault::",
        "// @audit pays first\npub struct Vault { credit: u64 }\nimpl Vault {\n    pub fn top_up_credit(&mut self) { self.credit += 1; }\n    pub fn withdraw_all(&mut self, owner: &Key) {\n        let amount = self.credit * RATE;\n        send_funds(owner, amount + BONUS);\n        self.credit = self.floor_value;\n    }\n}\n",
    ),
    (
        "x/vault.go",
        "Vault.",
        "// @audit pays first\npackage x\ntype Vault struct{ credit int }\nfunc (v *Vault) top_up_credit() { v.credit += 1 }\nfunc (v *Vault) withdraw_all(owner Key) {\n\tamount := v.credit * RATE\n\tsend_funds(owner, amount + BONUS)\n\tv.credit = v.floor_value\n}\n",
    ),
    (
        "contracts/Vault.vy",
        "Vault.",
        "# @audit pays first\ncredit: uint256\ndef top_up_credit():\n    self.credit += 1\ndef withdraw_all(owner: address):\n    amount: uint256 = self.credit * RATE\n    send_funds(owner, amount + BONUS)\n    self.credit = self.floor_value\n    log Paid(amount)\n",
    ),
    (
        "sources/vault.move",
        "vault::",
        "// @audit pays first\nmodule app::vault;\npublic struct Vault { credit: u64 }\npublic fun top_up_credit(v: &mut Vault) { v.credit = 1; }\npublic fun withdraw_all(v: &mut Vault, owner: address) {\n    let amount = v.credit * RATE;\n    send_funds(owner, amount + BONUS);\n    v.credit = v.floor_value;\n}\n",
    ),
    (
        "src/vault.cairo",
        "Vault::",
        "// @audit pays first\n#[starknet::contract]\nmod Vault {\n    fn top_up_credit(ref self: State) { self.credit.write(1); }\n    fn withdraw_all(self: @State, owner: Address) {\n        let amount = self.credit.read() * RATE;\n        send_funds(owner, amount + BONUS);\n        self.credit.write(self.floor_value);\n    }\n}\n",
    ),
];

fn audit(file: &str, code: &str, text: &str) -> Audit {
    let finding =
        FINDING.replace("src/Vault.sol", file).replace("Vault.withdraw()", "withdraw_all()");
    let (head, rest) =
        finding.split_once("`withdraw()` sends ether before it clears `balances`").unwrap();
    let text =
        rest.replace("## Recommendation", &format!("## Details\n\n{text}\n\n## Recommendation"));
    Audit::new()
        .with("findings.toml", "")
        .with(file, code)
        .with(NAME, format!("{head}It pays first{text}"))
}

fn quoted(code: &str) -> String {
    format!("```\n{}\n```", Vec::from_iter(code.lines().skip(4).take(5)).join("\n"))
}

#[test]
fn what_is_right_is_verified() {
    for (file, owner, code) in SAMPLES {
        let audit =
            audit(file, code, &format!("`{owner}withdraw_all()` pays.\n\n{}", quoted(code)));
        let receipt = audit.json(&["evidence"]);
        assert!(
            receipt.as_array().unwrap().iter().all(|it| it["status"] == "verified"),
            "{receipt:#}"
        );
        assert_eq!(
            audit.json(&["lookup", &format!("{owner}withdraw_all")])[0]["citation"],
            format!("{file}:5-9")
        );
        assert_eq!(audit.json(&["tags"]).as_array().unwrap().len(), 1, "{file}");
        assert_eq!(audit.json(&["scope"])[0]["sloc"], code.lines().count() - 1);
        let report = audit.run(&["report", "--format", "html"]).stdout;
        assert!(!report.contains("No source files"), "{file}");
    }
}

#[test]
fn what_is_wrong_is_reported() {
    for (file, owner, code) in SAMPLES {
        let header = code.lines().nth(4).unwrap();
        let ending = if file.ends_with("vy") || file.ends_with("go") { "" } else { ";" };
        for (text, rule) in [
            ("`withdarw_all()` pays.".to_owned(), "unknown-name"),
            (format!("`{owner}sweep_surplus()` pays."), "unknown-name"),
            (format!("It is in `top_up_credit()` at {file}:7."), "misplaced-lines"),
            (quoted(code).replace("+ BONUS", "- BONUS"), "stale-snippet"),
            (
                format!(
                    "```\n{header}\n  surplus = backlog * factor{ending}\n  total += surplus{ending}\n```"
                ),
                "stale-snippet",
            ),
        ] {
            assert_eq!(audit(file, code, &text).problems(&[]), [rule], "{file}: {text}");
        }
    }
}

#[test]
fn the_editor_completes_follows_and_marks_them() {
    for (file, _, code) in SAMPLES {
        let audit = audit(file, code, &format!("`withdraw_all()` at `{file}:`"));
        let (mut client, text) = (audit.serve(), audit.read(NAME));
        client.open(NAME);
        let place = |words: &str| {
            let before = &text[..text.rfind(words).unwrap() + words.len()];
            json!({ "line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().len() })
        };
        let document = json!({ "uri": client.uri(NAME) });
        let mut ask = |method, words: &str| {
            client
                .request(method, json!({ "textDocument": document, "position": place(words) }))
                .to_string()
        };
        assert!(
            ask("textDocument/completion", &format!("{file}:")[..]).contains("lines 5-9"),
            "{file}"
        );
        assert!(ask("textDocument/hover", "`withdraw").contains("owner"), "{file}");
        assert!(ask("textDocument/definition", "`withdraw").contains(file));
        let lenses = client.request(
            "textDocument/codeLens",
            json!({ "textDocument": { "uri": client.uri(file) } }),
        );
        assert!(lenses.to_string().contains("Theft of deposits"), "{file}");
    }
}

#[test]
fn drift_names_the_function_that_changed() {
    for (file, _, code) in SAMPLES {
        let audit = audit(file, code, "");
        audit.write(NAME, audit.read(NAME).replace(":5-9", ":6"));
        for arguments in
            [&["init", "--quiet"][..], &["add", file], &["commit", "--quiet", "--message", "Code"]]
        {
            git(&audit, arguments);
        }
        audit.write(file, code.replace("+ BONUS", ""));
        let row = &audit.json(&["drift", "--from", "HEAD"])[0];
        assert!(row["changed_function"].as_str().unwrap().ends_with("withdraw_all"), "{row}");
    }
}

#[test]
fn in_a_mixed_repository_each_language_knows_the_others_names() {
    let (file, _, code) = SAMPLES[0];
    let text = format!(
        "`withdraw_all()` and `relayMessage()` call it.\n\n{}\n\n## Rec",
        quoted(code).replacen("```", "```rust", 1)
    );
    let audit = Audit::vault()
        .with(file, code)
        .with("bot/relay.ts", "// @audit unsigned\nfunction relayMessage() {}\n")
        .with(NAME, FINDING.replace("## Rec", &text));
    let receipt = audit.json(&["evidence"]);
    assert!(
        receipt
            .as_array()
            .unwrap()
            .iter()
            .all(|it| it["status"] == "verified" || it["kind"] == "claim"),
        "{receipt:#}"
    );
    assert_eq!(audit.json(&["tags"]).as_array().unwrap().len(), 2);
}

#[test]
fn a_language_with_no_outline_has_its_words_and_its_snippets() {
    let code = SAMPLES[0].2;
    assert_eq!(audit("src/vault.sw", code, &quoted(code)).problems(&[]), [""; 0]);
    assert_eq!(
        audit("src/vault.sw", code, &quoted(code).replace("+ BONUS", "- BONUS")).problems(&[]),
        ["stale-snippet"]
    );
    assert_eq!(
        audit("src/vault.sw", code, "`withdarw_all()` pays.").problems(&[]),
        ["unknown-name"]
    );
}

#[test]
fn a_name_that_a_macro_may_have_made_is_unchecked() {
    let (file, _, code) = SAMPLES[0];
    let audit = audit(
        file,
        &format!("{code}paste! {{ fn [<sweep_ $name>]() {{}} }}"),
        "`sweep_surplus()` pays.",
    );
    assert_eq!(audit.problems(&[]), [""; 0]);
    assert!(
        audit.json(&["evidence"]).as_array().unwrap().iter().any(|it| it["status"] == "unchecked")
    );
}

#[test]
fn vendored_code_is_not_read_but_can_be_cited() {
    let (file, _, code) = SAMPLES[1];
    let audit = audit(file, code, "See vendor/a/b.go:1.")
        .with("go.mod", "")
        .with("vendor/a/b.go", "// @audit theirs\n");
    assert_eq!(audit.problems(&[]), [""; 0]);
    assert_eq!(
        [audit.json(&["tags"]), audit.json(&["scope"])].map(|it| it.as_array().unwrap().len()),
        [1, 1]
    );
}

#[test]
fn what_stays_with_solidity_says_so() {
    let (file, _, code) = SAMPLES[0];
    let audit = audit(file, code, "It pays.\n\n## Proof of Concept\n\n@tests/drain.rs")
        .with("tests/drain.rs", "#[test]\nfn drains() {}");
    for command in [&["map"][..], &["poc", NAME]] {
        let output = audit.run(command);
        assert!(output.code == 2 && format!("{output:?}").contains("Solidity"), "{output:#?}");
    }
}

#[test]
fn the_server_tells_its_clients_which_files_are_code() {
    let offered = Client::spawn(&Audit::new()).initialize(json!({ "capabilities": {} }));
    let extensions =
        offered["capabilities"]["experimental"]["findings"]["codeExtensions"].to_string();
    assert!(["sol", "vy", "circom"].iter().all(|it| extensions.contains(&format!("\"{it}\""))));
    assert!(!extensions.contains("\"md\""), "{extensions}");
}
