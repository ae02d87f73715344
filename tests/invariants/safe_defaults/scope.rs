use std::fs;

use super::{cloned, commit_all, said};
use crate::support::{FINDING, git};

const MATH: &str =
    "library FeeMath {\n    function fee() internal pure returns (uint) { return 1; }\n}\n";

#[test]
fn the_projects_own_lib_is_priced_and_its_changes_are_shown() {
    let files = [("foundry.toml", ""), ("src/lib/FeeMath.sol", MATH), ("lib/oz/Math.sol", MATH)];
    let audit = cloned(&files);
    said(&audit, "init");
    audit.write("grimoire/findings/theft.md", FINDING);
    let scope = said(&audit, "scope");
    assert!(
        scope.contains("src/lib/FeeMath.sol") && scope.contains("dependencies (lib)"),
        "{scope}"
    );
    audit.write("src/lib/FeeMath.sol", MATH.replace('1', "2"));
    let changes = said(&audit, "drift --unexplained");
    assert!(changes.contains("return 2;"), "{changes}");
}

#[test]
fn a_file_that_git_cannot_give_is_named_in_the_scope_and_the_report() {
    let audit = cloned(&[("src/FeeMath.sol", MATH)]);
    said(&audit, "init");
    let blob = git(&audit, &["rev-parse", "HEAD:src/FeeMath.sol"]);
    audit.write("src/FeeMath.sol", MATH.replace('1', "2"));
    commit_all(&audit);
    fs::remove_file(audit.path(&format!(".git/objects/{}/{}", &blob[..2], &blob[2..]))).unwrap();
    for command in ["scope", "report -o draft.md"] {
        let said = said(&audit, command);
        assert!(said.contains("the scope lacks src/FeeMath.sol"), "{said}");
    }
}

#[test]
fn sarif_paths_start_at_the_top_of_the_repository() {
    let audit = cloned(&[("core/src/Vault.sol", crate::support::VAULT)]);
    said(&audit, "init core");
    audit.write("core/grimoire/findings/theft.md", FINDING.replace(":5-9", ":5"));
    audit.write("core/grimoire/findings/wrong.md", FINDING.replace(":5-9", ":90"));
    let exported = audit.run(&["export", "--root", "core", "--to", "sarif"]).stdout;
    assert!(exported.contains("\"core/src/Vault.sol\""), "{exported}");
    let mut check = audit.command(&["check", "--format", "sarif"]);
    let checked = crate::support::Output::of(check.current_dir(audit.path("core")), "").stdout;
    assert!(checked.contains("\"core/grimoire/findings/wrong.md\""), "{checked}");

    audit.write("core/ours.sarif", exported);
    audit.remove("core/grimoire/findings");
    let created = audit.json(&["import", "core/ours.sarif", "--root", "core"])["created"][0].take();
    assert!(audit.read(created.as_str().unwrap()).contains("- src/Vault.sol:5"));
}
