//! Runs the tutorial's commands in one shell, and compares what they print with the page.

use std::path::Path;
use std::process::Command;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{Audit, Output};

/// The script that does what `page` says, and the transcript that the page shows for it. A comment
/// above a block makes it a file to save, or leaves it or one of its lines out where there is no forge.
fn steps(page: &str, has_forge: bool) -> (String, String) {
    let (mut script, mut shown) = (String::new(), String::new());
    let (mut events, mut comment) = (Parser::new(page), String::new());
    while let Some(event) = events.next() {
        match event {
            Event::Html(html) => comment = html.replace("<!--", "").replace("-->", ""),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                let Some(Event::Text(block)) = events.next() else { panic!("an empty block") };
                match std::mem::take(&mut comment).trim().split_once(": ") {
                    Some(("file", name)) => {
                        script += &format!("mkdir -p \"$(dirname {name})\"\n");
                        script += &format!("cat > {name} <<'END'\n{block}END\n");
                    }
                    Some(("needs", "forge")) if !has_forge => {}
                    note => {
                        assert_eq!(&*language, "console");
                        for line in block.lines().filter(|line| line.starts_with("$ ")) {
                            script += &format!("cat <<'END'\n{line}\nEND\n{}\n", &line[2..]);
                        }
                        let is_printed = |line: &&str| match note {
                            Some(("line that needs forge", start)) => {
                                has_forge || !line.starts_with(start)
                            }
                            _ => true,
                        };
                        shown.extend(block.split_inclusive('\n').filter(is_printed));
                    }
                }
            }
            _ => {}
        }
    }
    (script, shown)
}

fn walk(has_forge: bool) {
    let page = std::fs::read_to_string(Audit::repository().join("docs/tutorial.md")).unwrap();
    let (script, shown) = steps(&page, has_forge);
    let clone = Audit::new();
    std::os::unix::fs::symlink(Audit::repository().join("fixtures"), clone.path("fixtures"))
        .unwrap();
    let ours = Path::new(env!("CARGO_BIN_EXE_findings")).parent().unwrap();
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &format!("exec 2>&1\n{script}")])
        .current_dir(clone.root())
        .env("PATH", format!("{}:{}", ours.display(), std::env::var("PATH").unwrap()))
        .envs(["HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME"].map(|name| (name, clone.path("home"))))
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env_remove("CLICOLOR_FORCE");
    // The same author and date give the same commit ids.
    for role in ["AUTHOR", "COMMITTER"] {
        let fixed =
            [("NAME", "Test"), ("EMAIL", "test@example.com"), ("DATE", "2026-01-01T00:00:00Z")];
        shell.envs(fixed.map(|(key, value)| (format!("GIT_{role}_{key}"), value)));
    }
    let printed = Output::of(&mut shell, "").stdout;
    let is_shown = |line: &&str| has_forge || !line.contains("has a PoC with no result");
    let printed = String::from_iter(printed.split_inclusive('\n').filter(is_shown));
    assert!(printed == shown, "docs/tutorial.md is stale; its commands print:\n{printed}");
}

#[test]
fn its_commands_print_what_it_shows() {
    walk(false);
}

#[test]
#[ignore = "needs Foundry; `.ci/run poc` runs it"]
fn with_foundry_it_proves_the_fix() {
    walk(true);
}
