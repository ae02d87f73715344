//! What is pasted into a contest's form.

use crate::support::{Audit, FINDING};

const NAME: &str = "grimoire/findings/theft.md";

#[test]
fn the_lows_become_one_numbered_report() {
    let low = FINDING.replace("High\n", "Low\n");
    let audit = Audit::vault()
        .with(
            "grimoire/findings/a.md",
            low.replace("Theft of", "Loss of").replace("call.", "call, as in [[b]]."),
        )
        .with("grimoire/findings/b.md", &low);
    let qa = audit.run(&["export", "--to", "code4rena", "--severity", "low"]);
    assert!(
        qa.stdout.starts_with("# QA report\n\n| ID | Title |\n|---|---|\n| L-01 | Loss of"),
        "{qa:#?}"
    );
    assert!(qa.stdout.contains("as in L-02.\n\n## [L-02] Theft of"), "{qa:#?}");
    assert!(qa.stderr.contains("closing on 12 July 2026"), "{qa:#?}");
    assert_eq!(audit.run(&["export", "--to", "code4rena", "--qa"]).stdout, qa.stdout);
}

#[test]
fn each_input_of_the_form_comes_alone() {
    let audit =
        Audit::vault().with(NAME, format!("{FINDING}\n## Proof of Concept\n\nCall it twice.\n"));
    let field = |name| audit.run(&["export", NAME, "--to", "code4rena", "--field", name]).stdout;
    assert_eq!(field("title").trim(), "Theft of deposits via reentrancy in Vault.withdraw()");
    assert_eq!(
        ["severity", "poc"].map(|it| field(it).trim().to_owned()),
        ["High", "Call it twice."]
    );
    let body = field("body");
    assert!(
        body.starts_with("## Finding description and impact") && !body.contains("Proof"),
        "{body}"
    );
}

#[test]
fn no_optional_heading_is_empty_and_a_local_image_is_named() {
    let empty = "\n![run](run.png)\n\n## Details\n\n## Proof of Concept\n\n<!-- later -->\n\n## References\n";
    let audit = Audit::vault().with(NAME, format!("{FINDING}{empty}"));
    for platform in ["sherlock", "code4rena", "cantina", "codehawks", "hackenproof", "immunefi"] {
        let output = audit.run(&["export", "--to", platform]);
        let blocks = Vec::from_iter(output.stdout.trim().split("\n\n").chain(["#"]));
        for pair in
            blocks.windows(2).skip(1).filter(|it| it[0].starts_with('#') && it[1].starts_with('#'))
        {
            let is_asked_for =
                output.stderr.contains(&format!("\"{}\"", pair[0].trim_start_matches(['#', ' '])));
            assert!(
                is_asked_for
                    || pair[1]
                        .starts_with(&pair[0].split(' ').next().unwrap().replacen('#', "##", 1)),
                "{output:#?}"
            );
        }
        assert!(output.stderr.contains("upload it in the form"), "{output:#?}");
    }
}

#[test]
fn the_labels_of_links_to_code_are_kept() {
    let link = |label: &str, line: u8| {
        format!("[{label}](https://github.com/a/b/blob/abc1234/src/Vault.sol#L{line})\n")
    };
    let links = link("deposit", 4) + &link("withdraw", 5) + &link("the reset", 8);
    let audit = Audit::vault().with(
        NAME,
        format!("# Theft\n\n## Summary\n\nIt pays twice.\n\n## Code Snippet\n\n{links}"),
    );
    let output = audit.run(&["export", "--to", "cantina"]).stdout;
    assert!(
        ["[deposit]", "[withdraw]", "[the reset]"].iter().all(|it| output.contains(it)),
        "{output}"
    );
}

#[test]
fn the_names_beside_links_are_exported_with_them() {
    let link = "https://github.com/acme/vault/blob/04bf155/src/Vault.sol#L5-L9";
    for listed in [format!("[Vault.withdraw()]({link})"), format!("Vault.withdraw()\n{link}")] {
        let text = format!("# Theft\n\n## Summary\n\nText.\n\n## Code Snippet\n\n{listed}\n");
        let audit = Audit::vault().with("findings/a.md", text);
        let exported = audit.run(&["export", "findings/a.md", "--to", "sherlock"]).stdout;
        assert!(exported.contains(&listed), "{exported}");
    }
}
