//! A file that is not Unicode still reads, and never without a word on what was assumed.

use crate::support::{Audit, FINDING, VAULT};

const THEFT: &str = "grimoire/findings/theft.md";

fn with_stray_byte(text: &str) -> Vec<u8> {
    [text.as_bytes(), b"caf\xE9\n"].concat()
}

#[test]
fn each_kind_of_file_draws_the_warning() {
    for (name, text) in
        [(THEFT, FINDING), ("src/Vault.sol", &format!("{VAULT}// ")), ("findings.toml", "# ")]
    {
        let audit = Audit::vault().with(name, with_stray_byte(text));
        assert_eq!(audit.problems(&[]), ["legacy-encoding"], "{name}");
    }
}

#[test]
fn commands_that_carry_the_text_onward_pass_it_on() {
    let audit = Audit::vault()
        .with(THEFT, with_stray_byte(FINDING))
        .with("their.csv", with_stray_byte("title,text\nDust,"));
    for command in [&["export", "--to", "generic"][..], &["report"]] {
        let output = audit.run(command);
        assert!(
            output.stdout.contains("café") && output.stderr.contains("Windows-1252"),
            "{output:?}"
        );
    }
    assert!(audit.run(&["import", "their.csv"]).stderr.contains("their.csv is not Unicode"));
}

#[test]
fn an_open_file_draws_it_until_it_is_saved_as_unicode() {
    let audit = Audit::vault().with(THEFT, with_stray_byte(FINDING));
    let (mut client, decoded) = (audit.serve(), format!("{FINDING}café\n"));
    client.open_with(THEFT, &decoded);
    client.expect(THEFT, "legacy-encoding");
    audit.write(THEFT, decoded);
    client.expect_no(THEFT, "legacy-encoding");
}
