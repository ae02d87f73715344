//! Starts a Foundry test for a finding. It compiles as it is, and cannot pass until it is written.

use std::sync::Arc;

use findings_code::has_outline;
use findings_code::solidity::{SOLIDITY, is_solidity, tokens};
use findings_syntax::{Finding, slug};
use findings_text::{capitalized, paths};
use findings_workspace::{FindingFile, SourceFile, Workspace};

use crate::{Framework, Project, cited_files};

/// Stands in for forge-std where the project does not have it.
const CHEATCODES: &str = "\
interface Vm {
    function deal(address account, uint256 balance) external;
    function prank(address sender) external;
    function warp(uint256 timestamp) external;
    function expectRevert(bytes calldata data) external;
    function assertEq(uint256 left, uint256 right) external pure;
    function skip(bool skipTest) external;
}
";
const VM: &str =
    "    Vm constant vm = Vm(address(uint160(uint256(keccak256(\"hevm cheat code\")))));\n\n";

/// The start of a new test, which imports the contracts that its finding cites.
pub(crate) struct Frame {
    /// With the licence and the pragma.
    pub imports: String,
    /// Up to where the contract's members go.
    pub opening: String,
}

/// Whether a test in Solidity can try the code that `finding` is about.
pub fn can_scaffold(ws: &Workspace, finding: &Finding) -> bool {
    let cited = cited_files(ws, finding);
    let code = if cited.iter().any(has_outline) { &cited } else { &ws.listing().files };
    code.iter().any(|name| is_solidity(name))
}

/// The text of a new test at `name`. `code` is a PoC to build it around, be it a whole file, some
/// functions or some statements.
pub fn scaffold(ws: &Workspace, finding: &Finding, name: &str, code: Option<&str>) -> String {
    let starts = code.map(top_level_words).unwrap_or_default();
    let has = |words: &[&str]| starts.iter().any(|word| words.contains(word));
    let body = match code.map(str::trim_end) {
        Some(code) if has(&["pragma", "import", "contract"]) => return format!("{code}\n"),
        Some(code) if has(&["function"]) => format!("{code}\n"),
        Some(code) => format!("    function test_exploit() public {{\n{code}\n    }}\n"),
        None => "    function setUp() public {}\n\n    function test_exploit() public {\n        \
                 // Replace this line with the attack, and assert the harm that it does.\n        \
                 vm.skip(true);\n    }\n"
            .to_owned(),
    };
    let Frame { imports, opening } = Frame::new(ws, finding, name);
    format!("{imports}{opening}{body}}}\n")
}

impl Frame {
    /// For a file at `name`.
    pub fn new(ws: &Workspace, finding: &Finding, name: &str) -> Self {
        let cited = cited_files(ws, finding);
        let project = Project::find(
            ws,
            &[Framework::Foundry],
            [name].into_iter().chain(cited.iter().map(String::as_str)),
        );
        let folder = project.as_ref().map_or("", Project::folder);
        let sources = cited.iter().filter(|cited| {
            is_solidity(cited) && *cited != name && paths::under(folder, cited).is_some()
        });
        let sources: Vec<_> = sources.filter_map(|name| ws.file(name).ok()).collect();
        let version = sources.first().and_then(|file| version_of(&file.text)).unwrap_or(">=0.8.0");
        // Files of different compiler versions cannot be imported together.
        let sources =
            sources.iter().filter(|file| version_of(&file.text).is_none_or(|own| own == version));

        let mut text =
            format!("// SPDX-License-Identifier: UNLICENSED\npragma solidity {version};\n");
        let has_std = has_forge_std(ws, folder);
        if has_std && !["0.8", "0.9"].iter().any(|new| version.contains(new)) {
            text.push_str("pragma experimental ABIEncoderV2;\n");
        }
        text.push('\n');
        let imports = imports(sources, folder, name);
        match (has_std, imports.is_empty()) {
            (true, _) => {
                text.push_str(&format!("import {{Test}} from \"forge-std/Test.sol\";\n{imports}\n"))
            }
            (false, true) => text.push_str(&format!("{CHEATCODES}\n")),
            (false, false) => text.push_str(&format!("{imports}\n{CHEATCODES}\n")),
        }
        let title = finding.title_text().unwrap_or("Proof of concept");
        let title = title.replace(|c: char| !c.is_ascii_graphic(), " ");
        let (base, cheatcodes) = if has_std { ("is Test ", "") } else { ("", VM) };
        let opening =
            format!("// {title}\ncontract {} {base}{{\n{cheatcodes}", contract_name(name));
        Self { imports: text, opening }
    }
}

/// A name for the PoC of `finding` that no file has: in Grimoire's folder for a finding that lies in
/// Grimoire's, else among the project's tests.
pub fn free_name(ws: &Workspace, file: &FindingFile, finding: &Finding) -> String {
    let own = ws.name_of(&file.path);
    let cited = cited_files(ws, finding);
    let project = Project::find(ws, &Framework::ALL, cited.iter().map(String::as_str));
    let folder = match project {
        Some(project) if !own.starts_with("grimoire/") => project.test_folder(ws),
        _ => "grimoire/pocs".to_owned(),
    };
    free_name_in(ws, &folder, &slug(finding.title_text().unwrap_or("poc")), "t.sol")
}

/// `folder/stem.ending`, with a number where a file has that name.
pub fn free_name_in(ws: &Workspace, folder: &str, stem: &str, ending: &str) -> String {
    let (mut name, mut number) = (paths::join(folder, &format!("{stem}.{ending}")), 1);
    while ws.entry(&name).is_some() {
        number += 1;
        name = paths::join(folder, &format!("{stem}-{number}.{ending}"));
    }
    name
}

/// The words of `code` that stand outside all braces.
fn top_level_words(code: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let words = tokens(code).map(|token| token.text(code)).filter(|word| {
        depth = (depth + usize::from(*word == "{")).saturating_sub(usize::from(*word == "}"));
        depth == 0
    });
    words.collect()
}

fn version_of(source: &str) -> Option<&str> {
    let mut code = SOLIDITY.code_tokens(source);
    let start = code.find(|token| token.text(source) == "solidity")?.span.end;
    let end = code.find(|token| token.text(source) == ";")?.span.start;
    Some(source[start..end].trim())
}

fn has_forge_std(ws: &Workspace, project: &str) -> bool {
    let importer = paths::join(project, "test/Poc.t.sol");
    ws.imported(&importer, "forge-std/Test.sol").is_some_and(|found| found.is_certain)
}

/// One line a file, naming its contracts. A name that is taken already is left out.
fn imports<'a>(
    sources: impl Iterator<Item = &'a Arc<SourceFile>>,
    project: &str,
    importer: &str,
) -> String {
    let mut taken = rustc_hash::FxHashSet::from_iter(["Test", "Vm"]);
    let mut lines = String::new();
    for file in sources {
        let names: Vec<&str> = file
            .outline()
            .contracts()
            .map(|found| found.name.value.as_str())
            .filter(|name| taken.insert(name))
            .collect();
        if !names.is_empty() {
            lines.push_str(&format!(
                "import {{{}}} from \"{}\";\n",
                names.join(", "),
                import_path(&file.name, project, importer)
            ));
        }
    }
    lines
}

/// Relative, so that editors can follow it. From outside the project forge finds only paths that
/// start at the project.
fn import_path(target: &str, project: &str, importer: &str) -> String {
    if paths::under(project, importer).is_none() {
        return paths::under(project, target).unwrap_or(target).to_owned();
    }
    let path = paths::relative(paths::parent(importer), target);
    if path.starts_with("../") { path } else { format!("./{path}") }
}

/// `StolenRefundPoc` for `stolen-refund.t.sol`.
pub(crate) fn contract_name(name: &str) -> String {
    let stem = paths::file_name(name).split('.').next().unwrap_or_default();
    let words = stem
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty() && !word.eq_ignore_ascii_case("poc"));
    let joined: String = words.take(5).map(capitalized).collect();
    format!("{}Poc", joined.trim_start_matches(|c: char| c.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use findings_workspace::testing::Fixture;

    use super::*;

    const AUDIT: &str = "--- app/foundry.toml\n--- app/src/Vault.sol\npragma solidity 0.8.24;\ncontract Vault {}\n\
        --- findings/a.md\n---\ntitle: 2 ways to drain\ncontext: [app/src/Vault.sol]\n---\n";

    fn made(more: &str, name: &str, code: Option<&str>) -> String {
        let fixture = Fixture::new(&format!("{AUDIT}{more}"));
        scaffold(&fixture.workspace(), fixture.finding().1, name, code)
    }

    #[test]
    fn it_imports_the_cited_contract_in_its_version_and_is_skipped() {
        let text = made("", "app/test/2-ways.t.sol", None);
        for part in [
            "pragma solidity 0.8.24;",
            "import {Vault} from \"../src/Vault.sol\";",
            "contract WaysPoc {",
            "interface Vm",
            "vm.skip(true);",
        ] {
            assert!(text.contains(part), "{part} in {text}");
        }
        assert!(made("", "grimoire/pocs/a.t.sol", None).contains("from \"src/Vault.sol\""));
    }

    #[test]
    fn forge_std_is_used_where_it_is_installed() {
        let text = made("--- app/lib/forge-std/src/Test.sol\n", "app/test/a.t.sol", None);
        assert!(
            text.contains("contract APoc is Test {") && !text.contains("interface Vm"),
            "{text}"
        );
    }

    #[test]
    fn inline_code_is_wrapped_only_as_far_as_it_needs() {
        let made = |code| made("", "app/test/a.t.sol", Some(code));
        assert_eq!(made("contract Mine {}"), "contract Mine {}\n");
        assert!(
            made("function test_a() public {}").ends_with("\nfunction test_a() public {}\n}\n")
        );
        assert!(
            made("vault.drain();").ends_with("test_exploit() public {\nvault.drain();\n    }\n}\n")
        );
    }

    #[test]
    fn a_new_name_is_free() {
        let fixture = Fixture::new(&format!("{AUDIT}--- app/test/2-ways-to-drain.t.sol\n"));
        let (file, finding) = fixture.finding();
        assert_eq!(
            free_name(&fixture.workspace(), file, finding),
            "app/test/2-ways-to-drain-2.t.sol"
        );
    }
}
