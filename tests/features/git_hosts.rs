//! Links and pins in repositories as people have them. A link that may be dead is refused or flagged.

use crate::support::{Audit, FINDING, Output, VAULT, git};

const THEFT: &str = "grimoire/findings/theft.md";

/// Commits `files` in the repository at `folder`, which is made if need be, and returns the commit.
fn commit(audit: &Audit, folder: &str, files: &str) -> String {
    git(audit, &["init", "--quiet", folder]);
    git(audit, &["-C", folder, "add", files]);
    git(audit, &["-C", folder, "commit", "--quiet", "--allow-empty", "--message", "Add the code"]);
    git(audit, &["-C", folder, "rev-parse", "HEAD"])
}

fn cloned_from(remote: &str) -> (Audit, String) {
    let audit = Audit::vault();
    let head = commit(&audit, ".", "src");
    git(&audit, &["remote", "add", "origin", remote]);
    (audit, head)
}

fn permalink(audit: &Audit) -> Output {
    audit.run(&["permalink", "src/Vault.sol:5-9"])
}

#[test]
fn each_host_gets_its_own_shape_or_no_link() {
    for (remote, link, words) in [
        (
            "git@bitbucket.org:acme/till.git",
            "https://bitbucket.org/acme/till/src/ID/src/Vault.sol#lines-5:9",
            "",
        ),
        (
            "ssh://git@ssh.github.com:443/acme/till",
            "https://github.com/acme/till/blob/ID/src/Vault.sol#L5-L9",
            "",
        ),
        ("gh:acme/till", "https://github.com/acme/till/blob/ID/src/Vault.sol#L5-L9", ""),
        (
            "https://gitlab.acme.io/a/b/till",
            "https://gitlab.acme.io/a/b/till/-/blob/ID/src/Vault.sol#L5-L9",
            "",
        ),
        (
            "https://code.acme.io/a/till",
            "https://code.acme.io/a/till/blob/ID/src/Vault.sol#L5-L9",
            "may be dead",
        ),
        ("git@github.com-work:acme/till", "", "set `repository`"),
        ("https://me@dev.azure.com/acme/p/_git/till", "", "not supported"),
    ] {
        let (audit, head) = cloned_from(remote);
        git(&audit, &["config", "url.https://github.com/.insteadOf", "gh:"]);
        let output = permalink(&audit);
        assert_eq!(output.stdout.trim(), link.replace("ID", &head), "{remote}");
        assert!(
            output.stderr.contains(words) && output.stderr.is_empty() == words.is_empty(),
            "{output:?}"
        );
    }
}

#[test]
fn links_to_our_repository_are_checked_whatever_the_way_in() {
    for (remote, link) in [
        (
            "git@bitbucket.org:acme/till.git",
            "https://bitbucket.org/acme/till/src/ID/src/Vault.sol#lines-800:900",
        ),
        ("work:acme/till", "https://github.com/acme/till/blob/ID/src/Vault.sol#L800-L900"),
    ] {
        let (audit, head) = cloned_from(remote);
        audit.write(THEFT, format!("{FINDING}\nSee {}.\n", link.replace("ID", &head)));
        let checked = audit.run(&["check", "--format", "short"]);
        assert!(checked.code == 1 && checked.stdout.contains("invalid-line-range"), "{checked:?}");
    }
}

#[test]
fn a_commit_that_the_remote_may_lack_is_refused_or_flagged() {
    let (audit, _) = cloned_from("git@github.com:contest/till");
    git(&audit, &["update-ref", "refs/remotes/origin/main", "HEAD"]);
    assert_eq!(permalink(&audit).stderr, "");
    commit(&audit, ".", "grimoire");
    for output in
        [permalink(&audit), audit.run(&["export", "--to", "sherlock"]), audit.run(&["report"])]
    {
        assert!(output.code == 0 && output.stderr.contains("push it"), "{output:?}");
    }

    audit.write("findings.toml", "commit = '1234567'\n");
    let refused = permalink(&audit);
    assert!(
        refused.code == 2 && refused.stderr.contains("not a commit of this repository"),
        "{refused:?}"
    );
    audit.write(
        "findings.toml",
        "commit = '1234567'\nrepository = 'https://github.com/upstream/till'\n",
    );
    let flagged = permalink(&audit);
    assert!(
        flagged.stdout.contains("upstream/till/blob/1234567")
            && flagged.stderr.contains("may be dead"),
        "{flagged:?}"
    );
}

#[test]
fn the_outer_commit_pins_a_submodule() {
    for folder in ["code", "lib/code"] {
        let cited = format!("{folder}/src/Vault.sol:5-9");
        let audit = Audit::new()
            .with("../inner/src/Vault.sol", VAULT)
            .with(THEFT, FINDING.replace("src/Vault.sol:5-9", &cited));
        let inner = commit(&audit, "../inner", "src");
        git(&audit, &["init", "--quiet"]);
        git(
            &audit,
            &[
                "-c",
                "protocol.file.allow=always",
                "submodule",
                "--quiet",
                "add",
                audit.path("../inner").to_str().unwrap(),
                folder,
            ],
        );
        git(
            &audit,
            &["-C", folder, "remote", "set-url", "origin", "https://github.com/acme/inner"],
        );
        git(&audit, &["remote", "add", "origin", "https://github.com/acme/outer"]);
        let outer = commit(&audit, ".", "grimoire");
        audit.write(
            "findings.toml",
            format!("commit = '{outer}'\nrepository = 'https://github.com/acme/outer'\n"),
        );
        audit.write(&format!("{folder}/src/Vault.sol"), format!("// Moved down.\n{VAULT}"));
        commit(&audit, folder, "src");

        let link = audit.run(&["permalink", &format!("{folder}/src/Vault.sol:6-10")]);
        let expected = format!("https://github.com/acme/inner/blob/{inner}/src/Vault.sol#L5-L9\n");
        assert_eq!((link.stdout, link.stderr), (expected, String::new()));
        assert!(audit.run(&["drift"]).stdout.contains("1 moved"), "{:?}", audit.run(&["drift"]));
    }
}

#[test]
fn annotations_for_github_start_from_the_top_of_the_repository() {
    let audit = Audit::vault().with(".git/HEAD", "").with(THEFT, FINDING.replace(":5-9", ":5-90"));
    let output = Output::of(
        audit.command(&["check", "--format", "github"]).current_dir(audit.path("grimoire")),
        "",
    );
    assert!(output.stdout.contains("file=grimoire/findings/theft.md,"), "{output:?}");
}
