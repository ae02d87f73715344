use serde_json::json;

use super::{cloned, commit_all, said};
use crate::support::{Audit, Client, git};

const REPORT: &str =
    "# Audit\n\n## [H-01] Shares are minted twice\n\nText.\n\n## [M-01] Fees round down\n\nText.\n";

/// What `git add --all` would take.
fn offered(audit: &Audit) -> Vec<String> {
    let names = git(audit, &["ls-files", "--others", "--exclude-standard"]);
    names.lines().map(str::to_owned).collect()
}

#[test]
fn git_takes_nothing_that_tells_of_a_finding() {
    // The repository's own list outranks git's local one.
    let audit = cloned(&[(".gitignore", "!grimoire\n"), ("foundry.toml", "")]);
    audit.write("../theirs.md", REPORT);
    for command in
        ["init", "new Dust", "report -o draft.md", "bundle -o bundles", "review init ../theirs.md"]
    {
        said(&audit, command);
        assert_eq!(offered(&audit), ["findings.toml"], "{command}");
    }
}

#[test]
fn that_holds_without_init_in_an_editor_and_before_there_is_a_repository() {
    let audit = cloned(&[]);
    assert!(said(&audit, "new Dust").contains("Kept grimoire out of git"));
    assert!(!said(&audit, "new Rounding").contains("out of git"));
    assert_eq!(offered(&audit), [""; 0]);

    let audit = Audit::new();
    audit.serve().execute("findings.init", json!({}));
    said(&audit, "new Dust");
    git(&audit, &["init", "--quiet"]);
    assert_eq!(offered(&audit), ["findings.toml"]);
}

#[test]
fn it_holds_in_a_subfolder_of_a_worktree() {
    let audit = cloned(&[]);
    git(&audit, &["worktree", "add", "--quiet", "../tree"]);
    said(&audit, "init ../tree/src");
    said(&audit, "report --root ../tree/src -o ../tree/src/draft.md");
    let status = git(&audit, &["-C", "../tree", "status", "--porcelain"]);
    assert_eq!(status, "?? src/findings.toml");
}

#[test]
fn a_team_shares_once_and_each_clone_knows() {
    let audit = cloned(&[]);
    audit.write(".git/info/exclude", "/mine\n");
    for command in ["init", "new Dust", "init --shared", "init"] {
        said(&audit, command);
    }
    assert_eq!(audit.read(".git/info/exclude"), "/mine\n");
    commit_all(&audit);
    git(&audit, &["clone", "--quiet", ".", "../clone"]);
    said(&audit, "new Rounding --root ../clone");
    let status = git(&audit, &["-C", "../clone", "status", "--porcelain"]);
    assert_eq!(status, "?? grimoire/findings/rounding.md");
}

#[test]
fn the_audited_repository_cannot_say_that_the_team_shares() {
    let shared = Audit::new();
    said(&shared, "init --shared");
    let mark = shared.read("grimoire/.gitignore");
    let audit = cloned(&[("grimoire/.gitignore", &mark)]);
    said(&audit, "init");
    said(&audit, "new Dust");
    assert_eq!(offered(&audit), ["findings.toml"]);
}

#[test]
fn an_editor_that_sets_up_again_is_asked_whether_to_share() {
    let audit = cloned(&[]);
    said(&audit, "init");
    said(&audit, "new Dust");
    let (mut client, mut params) = (Client::spawn(&audit), Client::ours());
    params["capabilities"]["experimental"]["findings"] = json!({ "optionalQuestions": true });
    client.initialize(params);
    assert_eq!(client.execute("findings.init", json!({}))["ask"]["argument"], "git");
    client.execute("findings.init", json!({ "git": "shared" }));
    assert!(offered(&audit).contains(&"grimoire/findings/dust.md".to_owned()));
}

#[test]
fn init_says_why_git_gives_no_commit_and_still_keeps_the_findings_out() {
    let audit = cloned(&[]);
    let config = audit.read(".git/config");
    audit.write(".git/config", "not a setting");
    assert!(said(&audit, "init").contains("no commit is pinned"));
    said(&audit, "new Dust");
    audit.write(".git/config", config);
    assert_eq!(offered(&audit), ["findings.toml"]);
}
