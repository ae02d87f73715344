//! The audited repository is untrusted: it cannot get its programs run, the auditor's secrets
//! quoted, or files written outside the root.
#![cfg(unix)]

mod property;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::support::{Audit, FINDING, Output, git};

const THEFT: &str = "grimoire/findings/theft.md";

/// [`Audit::vault`], committed and pinned.
fn pinned() -> Audit {
    let audit = Audit::vault().with("findings.toml", "commit = \"HEAD\"\n");
    git(&audit, &["init", "--quiet"]);
    git(&audit, &["add", "src"]);
    git(&audit, &["commit", "--quiet", "--message", "Add the code"]);
    audit
}

#[test]
fn a_program_that_came_with_the_code_is_not_run() {
    let audit = pinned();
    let marker = audit.path("ran");
    for name in ["tools/git", "tools/chromium"] {
        audit.write(name, format!("#!/bin/sh\n: > '{}'\n", marker.display()));
        fs::set_permissions(audit.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    for entry in ["./tools".into(), audit.path("tools")] {
        let path = format!("{}:{}", entry.display(), std::env::var("PATH").unwrap());
        let drift = Output::of(audit.command(&["drift"]).env("PATH", path), "");
        assert!(drift.code == 0 && drift.stdout.contains("1 unchanged"), "{drift:?}");
        let pdf = Output::of(audit.command(&["report", "-o", "a.pdf"]).env("PATH", &entry), "");
        assert!(pdf.code == 2 && pdf.stderr.contains("Chromium"), "{pdf:?}");
        assert!(!marker.exists(), "{entry:?}");
    }
}

#[test]
fn a_git_that_never_answers_is_given_up() {
    let audit = pinned();
    assert!(Command::new("mkfifo").arg(audit.path("pipe")).status().unwrap().success());
    audit.write(".git/config", audit.read(".git/config") + "[include]\npath = ../pipe\n");
    let checked = audit.run(&["check"]);
    assert!(checked.stdout.contains("git gave no answer"), "{checked:?}");
}

#[test]
fn no_link_gets_a_hidden_file_quoted() {
    let finding = FINDING
        .replace("src/Vault.sol:5-9", "src/Config.sol:1")
        .replace("## Recommendation", "## Proof of Concept\n\n@src/Poc.t.sol\n\n## Recommendation");
    let audit = Audit::vault()
        .with(THEFT, finding)
        .with(".env", "KEY=SECRET")
        .with(".keys/a", "KEY=SECRET");
    // A link gains nothing by lying in a folder that is named like its target.
    audit.write("findings.toml", "[report]\nfolder = \"texts/.env\"\n");
    fs::create_dir_all(audit.path("texts/.env")).unwrap();
    for (link, target) in [
        ("src/Config.sol", ".env"),
        ("src/Poc.t.sol", ".keys/a"),
        ("grimoire/findings/old.md", ".env"),
        ("texts/.env/disclaimer.md", ".env"),
    ] {
        symlink(audit.path(target), audit.path(link)).unwrap();
    }
    for command in
        ["report", "report --format html", "export --to generic", "export --to json", "check"]
    {
        let output = audit.run(&command.split(' ').collect::<Vec<_>>());
        assert!(output.stdout.contains("theft") || output.stdout.contains("Theft"), "{output:?}");
        assert!(!format!("{output:?}").contains("SECRET"), "{command}: {output:?}");
    }
    let checked = audit.run(&["check", "--format", "short"]).stdout;
    for name in ["old.md", "src/Config.sol"] {
        let is_told = |line: &str| line.contains(name) && line.contains("link to a hidden file");
        assert!(checked.lines().any(is_told), "{name}: {checked}");
    }
}

#[test]
fn a_package_that_pnpm_links_to_is_read() {
    let audit = Audit::vault()
        .with("node_modules/.pnpm/pool@1/node_modules/pool/Pool.sol", "contract Pool {}\n")
        .with("src/Desk.sol", "import 'pool/Pool.sol';\ncontract Desk is Pool {}\n");
    symlink(".pnpm/pool@1/node_modules/pool", audit.path("node_modules/pool")).unwrap();
    let map = audit.json(&["map"]);
    assert_eq!(map["context"][0]["name"], "Pool", "{map}");
    for cited in ["pool/Pool.sol:1", "Pool.sol:1", "node_modules/pool/Pool.sol:1"] {
        audit.write(THEFT, FINDING.replace("  - src/", &format!("  - {cited}\n  - src/")));
        assert!(!audit.problems(&[]).contains(&"missing-file".to_owned()), "{cited}");
    }
}

#[test]
fn a_setting_cannot_steer_a_write_out_of_the_root() {
    let review = r#"{"final_findings": [{"title": "Dust"}], "module_conclusions": [{"module_id": "vault", "conclusion": "Sound."}]}"#;
    let audit = Audit::vault()
        .with("findings.toml", "[report]\nfolder = \"../out\"\n")
        .with("review.json", review);
    let output = audit.run(&["import", "review.json"]);
    assert!(output.code == 2 && output.stderr.contains("leads outside the root"), "{output:?}");
    assert!(!audit.path("../out").exists());
}

#[test]
fn settings_in_an_excluded_folder_are_not_read() {
    let audit = Audit::vault().with("code/findings.toml", "not TOML");
    assert_ne!(audit.run(&["check"]).code, 0);
    audit.write("findings.toml", "exclude = [\"code\"]\n");
    assert_eq!(audit.run(&["check"]).code, 0);
}

#[test]
fn a_findings_folder_behind_a_link_is_named_and_not_written_to() {
    for target in [".private", "../elsewhere"] {
        let audit = Audit::new()
            .with("findings.toml", "")
            .with(&format!("{target}/findings/theft.md"), FINDING);
        symlink(target, audit.path("grimoire")).unwrap();
        assert!(audit.problems(&[]).contains(&"unread-findings".to_owned()), "{target}");
        assert!(audit.run(&["list"]).stderr.contains("`grimoire` are not read"), "{target}");
        let new = audit.run(&["new", "Dust"]);
        assert!(new.code == 2 && new.stderr.contains("a link on the way"), "{new:?}");
        assert_eq!(fs::read_dir(audit.path("grimoire/findings")).unwrap().count(), 1);
    }
}

#[test]
fn findings_in_a_hidden_folder_are_found_where_it_is_the_usual_one_or_the_settings_name_it() {
    for (settings, name) in
        [("", ".audit/findings/theft.md"), ("folder = '.mine'", ".mine/theft.md")]
    {
        let audit = Audit::vault().with("findings.toml", settings).with(name, FINDING);
        fs::remove_dir_all(audit.path("grimoire")).unwrap();
        assert_eq!(audit.json(&["list"])[0]["path"], name);
        assert!(audit.run(&["report"]).stdout.contains("sends ether"));
    }
}

#[test]
fn a_marker_that_came_with_the_code_cannot_hide_the_findings() {
    let listed = Audit::vault().with("grimoire/findings.toml", "").run(&["list"]);
    assert!(listed.stderr.contains("the findings in grimoire are left out"), "{listed:?}");
}
