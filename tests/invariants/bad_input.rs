//! Bad input, under a cap on memory and time: each gets a clear answer, and the other files are
//! still checked.

#![cfg(unix)]

use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::support::{Audit, FINDING, Output};

const THEFT: &str = "grimoire/findings/theft.md";
const BAD: &str = "grimoire/findings/bad.md";

/// An audit with one ordinary error, which must always be reported.
fn audit() -> Audit {
    Audit::vault().with(THEFT, FINDING.replace("5-9", "5-99"))
}

/// Runs the binary after `limits`, a shell's commands.
fn limited(audit: &Audit, limits: &str, arguments: &[&str]) -> Output {
    let script = format!("{limits}; exec \"$0\" \"$@\"");
    let mut shell = Command::new("sh");
    Output::of(
        shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_findings")])
            .args(arguments)
            .current_dir(audit.root()),
        "",
    )
}

/// Runs the binary with 2 GiB and a minute of CPU, in a debug build.
fn capped(audit: &Audit, arguments: &[&str]) -> Output {
    let output = limited(audit, "ulimit -d 2097152; ulimit -t 60", arguments);
    assert!(!output.stderr.contains("panicked"), "{arguments:?}: {}", output.stderr);
    output
}

/// The rule and the message of each diagnostic of the bad file.
#[track_caller]
fn said_of_bad(audit: &Audit) -> String {
    let rows: Vec<Value> =
        serde_json::from_str(&capped(audit, &["check", "--format", "json"]).stdout).unwrap();
    assert!(rows.iter().any(|row| row["path"] == THEFT && row["rule"] == "invalid-line-range"));
    assert!(rows.iter().all(|row| row["rule"] != "internal-error"));
    rows.iter()
        .filter(|row| row["path"] == BAD)
        .map(|row| format!("{} {}\n", row["rule"], row["message"]))
        .collect()
}

fn in_description(text: &str) -> String {
    FINDING.replace("## Recommendation", &format!("{text}\n\n## Recommendation"))
}

fn in_frontmatter(yaml: &str) -> String {
    FINDING.replace("type: reentrancy", &format!("type: reentrancy\n{yaml}"))
}

#[test]
fn what_is_past_a_limit_or_is_not_text_is_refused() {
    let cases: [(Vec<u8>, &str); 6] = [
        (vec![b'a'; (8 << 20) + 1], "limit-exceeded"),
        (in_frontmatter(&format!("notes: {}", "a ".repeat(40_000))).into(), "limit-exceeded"),
        (in_frontmatter(&format!("notes: {}", "[".repeat(40_000))).into(), "limit-exceeded"),
        (
            in_frontmatter(&format!("a: &a [{}]\nb: [{}]", "1,".repeat(4000), "*a,".repeat(4000)))
                .into(),
            "invalid-yaml",
        ),
        (b"\x7fELF\0\0\x01".to_vec(), "binary"),
        (FINDING.replace("5-9", "18446744073709551617").into(), "invalid-line-range"),
    ];
    for (contents, expected) in cases {
        let said = said_of_bad(&audit().with(BAD, contents));
        assert!(said.contains(expected), "expected {expected} in {said:.500}");
    }
}

#[test]
fn no_markdown_hangs_or_crashes_a_command() {
    let nested_list: String =
        (0..1000).map(|depth| format!("{}- a\n", "  ".repeat(depth))).collect();
    let texts = [
        ">".repeat(5000),
        nested_list,
        "- ".repeat(5000),
        "[".repeat(64_000),
        "*".repeat(64_000),
        "*a ".repeat(20_000),
        "word ".repeat(200_000),
        "`a` ".repeat(20_000),
        "Vault.sol:99 ".repeat(5000),
        "`withdraw()` (line 9) has no access control, as `x = y + 1;` at L12 shows. ".repeat(2000),
        format!("Vault.sol lines {}", "7, ".repeat(20_000)),
        format!("```\n{}```", "9: total = 0; // L12\n".repeat(5000)),
        "<!-- ".repeat(20_000),
        format!("```solidity\n{}\n```", "(".repeat(100_000)),
        "| a ".repeat(20_000),
        "## Details\n".repeat(3000),
    ];
    for text in texts {
        let audit = audit().with(BAD, in_description(&text));
        said_of_bad(&audit);
        for command in [
            &["check"][..],
            &["list"],
            &["evidence"],
            &["score"],
            &["dupes"],
            &["drift"],
            &["report", "-o", "out.html"],
            &["export", BAD, "--to", "sherlock"],
        ] {
            let output = capped(&audit, command);
            assert!(
                output.code < 2
                    || output.stderr.starts_with("error: ")
                    || output.stderr.starts_with("warning: "),
                "{text:.20} {command:?}: {output:?}"
            );
        }
    }
}

#[test]
fn nothing_outside_the_root_is_read() {
    let context = [
        "../secret.sol:1",
        "src/Link.sol:1",
        "src/out/secret.sol:1",
        "/etc/passwd:1",
        "src/Loop.sol:1",
    ];
    let audit = audit()
        .with("../secret.sol", "SECRET")
        .with("../secret.md", FINDING.replace("Theft", "SECRET"));
    audit.write(
        BAD,
        in_description("## Proof of Concept\n\n@src/Link.sol\n\n@../secret.sol")
            .replace("src/Vault.sol:5-9", &context.join("\n  - ")),
    );
    let links = [
        ("../../secret.sol", "src/Link.sol"),
        ("../..", "src/out"),
        ("Loop.sol", "src/Loop.sol"),
        (".", "src/again"),
        ("../../../secret.md", "grimoire/findings/link.md"),
    ];
    links.iter().for_each(|(target, link)| symlink(target, audit.path(link)).unwrap());
    assert_eq!(
        said_of_bad(&audit).matches("\"missing-file\"").count(),
        context.len(),
        "{}",
        said_of_bad(&audit)
    );
    for command in [
        &["check"][..],
        &["list"],
        &["map"],
        &["export", BAD, "--to", "generic"],
        &["report", "-o", "out.md"],
    ] {
        assert!(!format!("{:?}", capped(&audit, command)).contains("SECRET"), "{command:?}");
    }
    assert!(!audit.read("out.md").contains("SECRET"));
    let mut client = audit.serve();
    client.open(BAD);
    context.iter().for_each(|cited| {
        assert!(
            !client.hover(BAD, cited).contains("SECRET")
                && !client.hover(BAD, cited).contains("root:")
        )
    });
}

#[test]
fn nothing_is_written_outside_the_root() {
    let audit = Audit::new().with("findings.toml", "").with("../public/keep", "");
    symlink("../public", audit.path("grimoire")).unwrap();
    let output = audit.run(&["new", "Undisclosed"]);
    assert!(output.code == 2 && output.stderr.contains("leads outside the root"), "{output:#?}");
    assert!(!audit.path("../public/findings").exists());
}

#[test]
fn a_fifo_or_a_folder_in_place_of_a_file_is_named() {
    let audit = audit()
        .with(BAD, FINDING.replace("src/Vault.sol:5-9", "src/Pipe.sol:1\n  - src:1"))
        .with("grimoire/findings/folder.md/keep", "");
    assert!(
        Command::new("mkfifo")
            .args(["src/Pipe.sol", "grimoire/findings/pipe.md"])
            .current_dir(audit.root())
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(
        said_of_bad(&audit).matches("\"missing-file\"").count()
            + said_of_bad(&audit).matches("\"invalid-line-range\"").count(),
        2,
        "{}",
        said_of_bad(&audit)
    );
    assert_eq!(audit.problems(&["grimoire/findings/pipe.md"]), ["unreadable-file"]);
    assert!(audit.run(&["list"]).stderr.contains("pipe.md is left out: it is not a regular file"));
}

#[test]
fn a_file_that_may_not_be_read_is_named() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    let audit = audit().with(BAD, FINDING);
    std::fs::set_permissions(audit.path(BAD), PermissionsExt::from_mode(0o000)).unwrap();
    // Root may read anything, so the check is then run as nobody, from a copy that nobody can reach.
    let binary = audit.path("../findings");
    assert!(
        Command::new("cp")
            .arg(env!("CARGO_BIN_EXE_findings"))
            .arg(&binary)
            .status()
            .unwrap()
            .success()
    );
    std::fs::set_permissions(audit.path(".."), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = Command::new(binary);
    if audit.root().metadata().unwrap().uid() == 0 {
        command.uid(65534);
    }
    let output =
        Output::of(command.args(["check", "--format", "short"]).current_dir(audit.root()), "");
    assert!(
        output.stdout.contains("bad.md:1:1: error[unreadable-file]")
            && output.stdout.contains("invalid-line-range"),
        "{output:#?}"
    );
}

#[test]
fn broken_settings_stop_the_command_at_their_line() {
    for settings in [
        "# mine\nplatform = ".to_owned(),
        "\nexclude = 3".to_owned(),
        format!("\nscope = {}", "[".repeat(50_000)),
    ] {
        let output = capped(&audit().with("findings.toml", settings), &["check"]);
        assert!(
            output.code == 2 && output.stderr.starts_with("error: findings.toml:2:"),
            "{output:#?}"
        );
    }
}

#[test]
fn a_closed_pipe_changes_nothing() {
    let audit = audit();
    for (command, code) in [
        (&["check"][..], 1),
        (&["list", "--format", "json"], 0),
        (&["rule"], 0),
        (&["completions", "bash"], 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = audit.command(command).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{output:?}");
    }
}

#[test]
fn a_write_that_fails_midway_loses_nothing() {
    let small = FINDING.replace("title: Theft", "title: Vault: theft");
    let large = format!("{small}\n{}", "A long tail.\n".repeat(2000));
    let audit = Audit::vault().with(BAD, &large).with(THEFT, &small);
    let output = limited(&audit, "trap '' XFSZ; ulimit -f 8", &["check", "--fix"]);
    assert!(
        output.code == 2 && output.stderr.contains("bad.md, which is left as it was"),
        "{}",
        output.stderr
    );
    assert_eq!(audit.read(BAD), large);
    assert_ne!(audit.read(THEFT), small);
    assert_eq!(audit.path("grimoire/findings").read_dir().unwrap().count(), 2);
}

#[test]
fn no_shape_of_report_takes_long_to_infer() {
    let many = |piece: &dyn Fn(usize) -> String| (1..3000).map(piece).collect::<String>();
    let texts = [
        many(&|it| format!("## {}. Flaw number{it}\n\n", it % 200 + 1)),
        many(&|it| format!("## Part {it}\n### [H-{it}] Flaw number{it}\n\na\n\n")),
        many(&|it| format!("## Low Risk\n- **Flaw number{it}**\n")) + "## [H-1] A\n\na\n",
        many(&|it| {
            format!(
                "| Title | Severity |\n|-|-|\n| Flaw number{it} | Low |\n\n## [L-{it}] Other{it}\n\n# End\n"
            )
        }),
    ];
    for text in texts {
        assert!(capped(&audit().with("findings/r.md", text), &["list", "findings/r.md"]).code < 2);
    }
}
