use super::*;
use crate::history;
use crate::testing::Fixture;

const CODE: &str = "
--- app/foundry.toml
--- app/src/Vault.sol
contract Vault is Base {
    function withdraw() external {}
}
--- app/src/Base.sol
contract Base {
    function pause() external {}
}
--- app/src/a/Math.sol
--- app/src/b/Math.sol
--- app/lib/oz/token/ERC20.sol
contract ERC20 {}
";

fn resolved(files: &str, citation: &str, pin: Option<&str>) -> String {
    let fixture = Fixture::new(files);
    match fixture.workspace().resolve_at(&Citation::parse(citation).unwrap(), pin) {
        Resolution::Found(found) => {
            let lines = found.lines.map(|lines| format!(":{lines}")).unwrap_or_default();
            format!("{}{lines}{}", found.file.name, if found.certain { "" } else { "?" })
        }
        Resolution::Missing { what: Absent::Symbol(_), .. } => "no symbol".into(),
        other => format!("{other:?}"),
    }
}

#[test]
fn a_path_is_tried_from_the_root_then_each_project_then_as_a_suffix() {
    for written in [
        "app/src/Vault.sol:2",
        "src/Vault.sol:2",
        "Vault.sol#L2",
        "/src/Vault.sol:2",
        "Vault.sol:withdraw",
    ] {
        assert_eq!(resolved(CODE, written, None), "app/src/Vault.sol:2", "{written}");
    }
    assert_eq!(resolved(CODE, "token/ERC20.sol", None), "app/lib/oz/token/ERC20.sol");
    assert_eq!(
        resolved(CODE, "Math.sol", None),
        r#"Ambiguous(["app/src/a/Math.sol", "app/src/b/Math.sol"])"#
    );
    assert_eq!(resolved(CODE, "ault.sol", None), "Missing { what: File, certain: true }");
}

#[test]
fn no_path_leaves_the_root() {
    for written in ["../secret.sol", "app/../../secret.sol", "/etc/passwd"] {
        assert_eq!(
            resolved(CODE, written, None),
            "Missing { what: OutsideRoot, certain: true }",
            "{written}"
        );
    }
}

#[test]
fn a_name_is_found_through_the_bases() {
    assert_eq!(resolved(CODE, "Vault::pause", None), "app/src/Base.sol:2");
    assert_eq!(resolved(CODE, "Vault::resume", None), "no symbol");
    assert_eq!(resolved(CODE, "Curve::kick", None), "Unknown");
}

#[test]
fn a_link_is_ours_by_its_remote_or_less_surely_by_its_path() {
    let files = format!("--- findings.toml\nrepository = \"git@github.com:acme/vault.git\"{CODE}");
    let link = |rest: &str| resolved(&files, &format!("https://github.com/{rest}"), None);
    assert_eq!(link("acme/vault/blob/main/app/src/Vault.sol#L2"), "app/src/Vault.sol:2");
    assert_eq!(link("acme/vault/blob/fix/fees/app/src/Vault.sol#L2"), "app/src/Vault.sol:2");
    assert_eq!(link("acme/vault/blob/main/src/Gone.sol"), "Missing { what: File, certain: true }");
    assert_eq!(link("mirror/vault/blob/main/src/Vault.sol#L2"), "app/src/Vault.sol:2?");
    assert_eq!(link("other/amm/blob/main/src/Pool.sol#L2"), "External");
}

#[test]
fn pinned_lines_mean_the_commit_and_are_followed_to_the_working_copy() {
    let files =
        "--- A.sol\nnote\none\ntwo\n--- A.sol @abc1234\none\ntwo\n--- Old.sol @abc1234\ngone\n";
    let fixture = Fixture::new(files);
    let ws = fixture.workspace();
    let located =
        ws.resolve_at(&Citation::parse("A.sol:2").unwrap(), Some("abc1234")).located().unwrap();
    assert_eq!(located.file.text.line(2), "two");
    assert_eq!(history::place_now(&ws, &located).unwrap().lines, Some(Lines::one(3)));
    assert_eq!(resolved(files, "Old.sol:1", Some("abc1234")), "Old.sol:1");
    assert_eq!(resolved(files, "A.sol:1", Some("fffffff")), "A.sol:1?");
    assert_eq!(
        resolved(files, "B.sol:1", Some("fffffff")),
        "Missing { what: File, certain: false }"
    );
}

#[test]
fn the_nearest_path_is_a_slip_away() {
    let fixture = Fixture::new(CODE);
    let nearest = |path| fixture.workspace().nearest_path(path);
    assert_eq!(nearest("src/Valut.sol").as_deref(), Some("app/src/Vault.sol"));
    assert_eq!(nearest("contracts/Vault.sol").as_deref(), Some("app/src/Vault.sol"));
    assert_eq!(nearest("src/Vault").as_deref(), Some("app/src/Vault.sol"));
    assert_eq!(nearest("src/Oracle.sol"), None);
}
