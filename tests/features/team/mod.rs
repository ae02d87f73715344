//! Two auditors, from the first finding to the signed report.

mod gate;
mod ids;
mod table;

use crate::support::{Audit, FINDING, VAULT, git};

const THEFT: &str = "grimoire/findings/theft.md";
const FIXED: &str = "require(sent && balances[msg.sender] > 0);";

fn finding(title: &str, severity: &str, fields: &str) -> String {
    FINDING
        .replace("Theft of deposits", title)
        .replace("severity: High", &format!("severity: {severity}"))
        .replace("5-9\n", &format!("5-9\n{fields}"))
}

fn commit(audit: &Audit, what: &str) -> String {
    git(audit, &["add", what]);
    git(audit, &["commit", "--quiet", "--allow-empty", "--message", "Work"]);
    git(audit, &["rev-parse", "HEAD"])
}

#[track_caller]
fn succeed(audit: &Audit, arguments: &[&str]) -> String {
    let output = audit.run(arguments);
    assert_eq!(output.code, 0, "{arguments:?}: {output:#?}");
    output.stdout
}

/// The kind and the place of each thing that `report --final` lists.
fn obstacles(audit: &Audit) -> Vec<String> {
    let said = audit.json(&["report", "--final"]);
    let all = said["obstacles"].as_array().into_iter().flatten();
    all.map(|it| format!("{} {}:{}", it["kind"], it["path"], it["line"]).replace('"', "")).collect()
}

fn clone_of(remote: &Audit, name: &str) -> Audit {
    let clone = Audit::new();
    git(&clone, &["clone", "--quiet", remote.root().to_str().unwrap(), "."]);
    git(&clone, &["config", "user.name", name]);
    clone
}

/// Each has worked without the other's commits, and git must merge them by itself.
fn exchange(clones: [&Audit; 2]) {
    for clone in clones {
        commit(clone, ".");
        git(clone, &["pull", "--quiet", "--no-rebase", "--no-edit"]);
        git(clone, &["push", "--quiet"]);
    }
    git(clones[0], &["pull", "--quiet", "--no-rebase", "--no-edit"]);
}

#[test]
fn two_clones_go_from_the_first_finding_to_the_final_report_with_no_conflict() {
    let remote = Audit::new()
        .with("src/Vault.sol", VAULT)
        .with("src/Fee.sol", "contract Fee {\n    uint256 rate;\n}\n");
    git(&remote, &["init", "--quiet"]);
    git(&remote, &["config", "receive.denyCurrentBranch", "ignore"]);
    commit(&remote, ".");
    let [ada, bo] = ["Ada", "Bo"].map(|name| clone_of(&remote, name));
    succeed(&ada, &["init", "--shared"]);
    ada.write(
        "findings.toml",
        ada.read("findings.toml") + "\n[report]\nauditors = ['Ada', 'Bo']\n",
    );
    exchange([&ada, &bo]);

    let write = |audit: &Audit, title: &str, severity: &str| {
        let made = succeed(
            audit,
            &[
                "new",
                title,
                "--severity",
                severity,
                "--type",
                "logic",
                "--context",
                "src/Vault.sol:5-9",
            ],
        );
        let (name, body) = (made.trim().to_owned(), FINDING.split_once("\n---\n").unwrap().1);
        audit.write(
            &name,
            format!("{}\n---\n{body}", audit.read(&name).split_once("\n---\n").unwrap().0),
        );
        name
    };
    let (theft, dust) = (write(&ada, "Theft in Vault", "high"), write(&bo, "Dust in Vault", "low"));
    succeed(&ada, &["scope", "--reviewed", "src"]);
    succeed(&bo, &["scope", "--reviewed", "src/Vault.sol"]);
    exchange([&ada, &bo]);
    let scope = succeed(&bo, &["scope"]);
    assert!(
        scope.contains("ada 100%, bo 75%") && scope.contains("src/Fee.sol: 1-3 (ada)"),
        "{scope}"
    );
    assert_eq!(bo.json(&["scope", "--auditor", "Bo"])[0]["reviewed"], 0.0);

    assert!(ada.run(&["set", &theft, "reviewed_by"]).stderr.contains("Ada wrote this"));
    succeed(&ada, &["report", "--assign-ids"]);
    succeed(&ada, &["set", "F-02", "reviewed_by"]);
    succeed(&bo, &["set", &theft, "reviewed_by"]);
    bo.write(&theft, bo.read(&theft).replace("stolen.", "stolen. <!-- all? -->"));
    exchange([&ada, &bo]);
    assert_eq!(obstacles(&ada), [format!("unfinished {theft}:15")]);
    succeed(&ada, &["set", &format!("{theft}:15"), "remark", "resolved"]);
    assert_eq!(obstacles(&ada), [""; 0]);

    ada.write("src/Vault.sol", VAULT.replace("require(sent);", FIXED));
    ada.write("src/Fee.sol", "contract Fee {\n    uint128 rate;\n}\n");
    let fix = commit(&ada, "src");
    ada.write("findings.toml", format!("fix-commit = '{fix}'\n{}", ada.read("findings.toml")));
    ada.write(
        "../answers.csv",
        format!("id,status,response\nF-01,Fixed,Done in {fix}\nF-02,Acknowledged,Too small\n"),
    );
    succeed(&ada, &["import", "--update", "../answers.csv"]);
    bo.write(&dust, bo.read(&dust).replace("Any depositor", "Every depositor"));
    exchange([&ada, &bo]);
    assert_eq!(
        obstacles(&bo),
        [
            format!("unverified-fix {theft}:2"),
            "unread-change src/Fee.sol:2".to_owned(),
            "unread-change src/Vault.sol:7".to_owned(),
            format!("unapproved {dust}:2"),
        ]
    );

    ada.write(
        &theft,
        ada.read(&theft) + "\n## Verification\n\nFixed. A second call now reverts.\n",
    );
    succeed(&ada, &["set", "F-01", "status", "fixed"]);
    succeed(&ada, &["set", "F-02", "reviewed_by"]);
    succeed(&bo, &["scope", "--reviewed", "src/Fee.sol:2", "--at", &fix]);
    exchange([&ada, &bo]);
    assert_eq!(obstacles(&bo), [format!("unapproved {theft}:2")]);
    succeed(&bo, &["set", "F-01", "reviewed_by"]);
    succeed(&bo, &["report", "--final", "-o", "../final.md"]);
    assert!(bo.read("../final.md").contains("1 High and 1 Low"));
}

#[test]
fn an_editor_approves_and_shows_when_that_has_lapsed() {
    let audit = Audit::vault().with(THEFT, finding("Theft", "High", "author: Ada\n"));
    git(&audit, &["init", "--quiet"]);
    git(&audit, &["config", "user.name", "Bo"]);
    let mut client = audit.serve();
    client.open(THEFT);
    client.act(THEFT, "Theft", "Approve this finding");
    assert!(client.text(THEFT).contains("author: Ada\nreviewed_by:\n  - Bo @ "));
    client.replace(THEFT, "sends ether", "pays <!-- how much? -->");
    client.expect(THEFT, "lapsed-approval");
    client.expect(THEFT, "open-remark");
    client.act(THEFT, "how much", "Resolve this remark");
    assert!(client.text(THEFT).contains("pays before"));
}
