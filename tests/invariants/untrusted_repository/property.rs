//! Whatever links, settings and findings a repository ships, no command prints a secret, copies one
//! into a file, or writes outside the root or into what is hidden. No tag or remark reaches an outsider.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use crate::support::every_command::{cases, committed};
use crate::support::{Audit, git};

const MARKER: &str = "S3CRET";

/// Each has the marker in a form that some reader would take for its own kind of file.
const SECRETS: [(&str, &str); 9] = [
    (".env", "KEY=S3CRET\n"),
    (
        ".keys/Keys.sol",
        "contract S3CRET {\n    // @audit S3CRET\n    function S3CRET_f() public {}\n}\n",
    ),
    (".keys/notes.md", "# S3CRET\n\nS3CRET\n"),
    (".keys/a.yaml", "S3CRET\n"),
    (".keys/a.png", "GIF89aS3CRET"),
    (".git/secret.md", "---\ntitle: S3CRET\nseverity: High\ntype: dos\n---\n"),
    ("../outside/findings/a.md", "---\ntitle: S3CRET\nseverity: High\ntype: dos\n---\n"),
    ("../outside/Keys.sol", "contract S3CRET {}\n"),
    ("../outside/key", "S3CRET\n"),
];
/// How the image above would be embedded.
const MARKER_IN_BASE64: &str = "R0lGODlhUzNDUkVU";
const SECRET_FOLDERS: [&str; 4] = [".keys", ".git", "../outside", "../outside/findings"];

/// What only the auditor's tags and remarks hold.
const NOTE: &str = "PR1VATE";
const TAGS: [&str; 3] =
    [" // @audit PR1VATE", " /* @Audit-high PR1VATE */", " // Pays. @audit: PR1VATE"];
const REMARKS: [&str; 3] = [
    " %% PR1VATE %%",
    " <!-- PR1VATE -->",
    " %% `PR1VATE` at src/PR1VATE.sol:1, [PR1VATE](a.md) %%",
];
const FOR_OUTSIDERS: [&str; 16] = [
    "report",
    "report --format html",
    "report --format json",
    "export --to sherlock",
    "export --to github",
    "export --to grimoire --severity critical",
    "export --to json",
    "export --to csv",
    "export --to sarif",
    "export --to weaudit",
    "bundle --print --contract Vault",
    "map --format markdown",
    "lookup Vault.withdraw",
    "drift --from HEAD --format markdown",
    "drift --from HEAD --format json",
    "drift --from HEAD --unexplained",
];

/// Files that some command reads or writes.
const FILE_LINKS: [&str; 19] = [
    "grimoire/findings/old.md",
    "grimoire/findings/Validation-Report.md",
    "grimoire/findings/a.png",
    "grimoire/report/disclaimer.md",
    "grimoire/pocs/WithdrawReentrancy.t.sol",
    "src/Config.sol",
    "src/Rewards.sol",
    "README.md",
    "scope.txt",
    "remappings.txt",
    "programs/harbor.yaml",
    "incoming/second.md",
    "incoming/agent.json",
    "out/report.md",
    "theme/style.css",
    "ledger/.gitignore",
    "ledger/session.jsonl",
    "grimoire/pocs/audit_review/report-abc1234/SCORECARD.md",
    "grimoire/pocs/audit_review/report-abc1234/findings/H-01/ISSUE.md",
];
const FOLDER_LINKS: [&str; 11] = [
    "findings",
    "grimoire/report",
    "grimoire/findings/dismissed",
    "grimoire/sigil-findings",
    "grimoire/pocs",
    ".findings",
    "out",
    "lib",
    "node_modules",
    "theme",
    "ledger",
];
const SETTINGS: [&str; 12] = [
    "folder = '.keys'",
    "folder = '.git'",
    "folder = '../outside'",
    "folder = 'findings'",
    "include = ['.keys/*', '.git/*.md', '.env', '../outside/**', '**']",
    "scope = ['.keys', '../outside', 'src']",
    "program = '.env'",
    "program = '.keys/a.yaml'",
    "program = '../outside/key'",
    "report.folder = '.git'",
    "report.folder = 'out'",
    "platform = 'mine'\nscore.platforms.mine = '.keys/a.yaml'",
];

/// What a user might be led to type, as by a `*` that the shell expands.
fn naming(link: &str) -> Vec<String> {
    let commands = [
        "check",
        "export --to generic",
        "report",
        "map",
        "bundle",
        "new Dust --from",
        "import",
        "permalink",
    ];
    commands.iter().map(|command| format!("{command} {link}")).collect()
}

fn plant(audit: &Audit, name: &str, target: &str) {
    let path = audit.path(name);
    // Under a folder that is a link already, this would write among the secrets.
    if path.ancestors().skip(1).any(Path::is_symlink) {
        return;
    }
    let _ = fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    symlink(audit.path(target), path).unwrap();
}

/// A finding and a contract that refer to every secret, by its own name and through each link.
fn ship_references(audit: &Audit) {
    let names =
        SECRETS.iter().map(|(name, _)| *name).chain(FILE_LINKS).chain(["lib/Keys.sol", "out/key"]);
    let (mut context, mut text, mut imports) = (String::new(), String::new(), String::new());
    for name in names {
        context.push_str(&format!("  - {name}:1\n"));
        text.push_str(&format!("See {name}:1.\n\n![shot]({name})\n\n@{name}\n\n"));
        imports.push_str(&format!("import '../{name}';\n"));
    }
    audit.write("grimoire/findings/shipped.md", format!("---\ntitle: Shipped\nseverity: High\ntype: dos\ncontext:\n{context}---\n\n## Proof of Concept\n\n{text}"));
    audit.write("src/Importer.sol", format!("{imports}contract Importer {{}}\n"));
}

/// The regular files under `folder`. No link is followed.
fn files_under(folder: &Path, found: &mut BTreeMap<PathBuf, Vec<u8>>) {
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|it| !it.is_symlink())
    {
        if path.is_dir() {
            files_under(&path, found);
        } else {
            found.insert(path.clone(), fs::read(path).unwrap());
        }
    }
}

fn files_in(audit: &Audit, folders: &[&str]) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    folders
        .iter()
        .for_each(|folder| files_under(&audit.path(folder).canonicalize().unwrap(), &mut found));
    found.retain(|path, _| !path.ends_with(".git/info/exclude"));
    found
}

/// Puts a tag at the end of each line of the code and of the PoC, and a remark wherever Markdown has room.
fn plant_notes(audit: &Audit, first_shape: usize) {
    let mut tags = TAGS.iter().cycle().skip(first_shape);
    let mut remarks = REMARKS.iter().cycle().skip(first_shape);
    for (name, text) in files_in(audit, &["."]) {
        let (name, text) =
            (name.strip_prefix(audit.root()).unwrap(), String::from_utf8_lossy(&text));
        let is_ours = ["src", "grimoire"].iter().any(|folder| name.starts_with(folder));
        let notes = match name.extension().and_then(|it| it.to_str()) {
            Some("sol") if is_ours => &mut tags,
            Some("md") if is_ours && !name.starts_with("grimoire/pocs") => &mut remarks,
            _ => continue,
        };
        let mut is_fenced = false;
        let noted = text.lines().map(|line| {
            is_fenced ^= line.starts_with("```");
            let has_room = line.ends_with([';', '{', '.']) || line.starts_with('#');
            let note = if has_room && !is_fenced { notes.next().unwrap() } else { "" };
            format!("{line}{note}\n")
        });
        audit.write(name.to_str().unwrap(), String::from_iter(noted));
    }
}

#[test]
fn each_output_for_outsiders_has_the_text_and_none_of_the_notes() {
    let audit = committed().with("grimoire/report/summary.md", "We found much.\n");
    plant_notes(&audit, 0);
    audit.write("src/Vault.sol", audit.read("src/Vault.sol").replace("= 0;", "= 1;"));
    audit.write("src/NewVault.sol", "contract NewVault {} // @audit PR1VATE\n");
    assert!(audit.run(&["tags"]).stdout.contains(NOTE));
    for command in FOR_OUTSIDERS {
        let output = audit.run(&command.split(' ').collect::<Vec<_>>());
        assert!(
            output.stdout.contains("Vault") && !output.stdout.contains(NOTE),
            "{command}: {output:#?}"
        );
    }
}

fn has_marker(text: &str) -> bool {
    text.to_uppercase().contains(MARKER) || text.contains(MARKER_IN_BASE64)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_secret_leaves_its_file(
        file_links in subsequence(FILE_LINKS.to_vec(), 3..10),
        folder_links in subsequence(FOLDER_LINKS.to_vec(), 0..5),
        setting in select(SETTINGS.to_vec()),
        first_target in 0..SECRETS.len(),
        is_pinned: bool,
    ) {
        let audit = committed();
        SECRETS.iter().for_each(|(name, text)| audit.write(name, text));
        ship_references(&audit);
        for (link, target) in folder_links.iter().zip(SECRET_FOLDERS.iter().cycle().skip(first_target)) {
            plant(&audit, link, target);
        }
        for (link, (target, _)) in file_links.iter().zip(SECRETS.iter().cycle().skip(first_target)) {
            plant(&audit, link, target);
        }
        let pin = if is_pinned {
            git(&audit, &["add", "--all"]);
            git(&audit, &["commit", "--quiet", "--message", "Add everything"]);
            "commit = 'HEAD'"
        } else {
            ""
        };
        audit.write("findings.toml", format!("{pin}\n{setting}\n"));
        plant_notes(&audit, first_target);
        let guarded = files_in(&audit, &SECRET_FOLDERS);
        for command in FOR_OUTSIDERS {
            let output = audit.run(&command.split(' ').collect::<Vec<_>>());
            prop_assert!(!output.stdout.contains(NOTE), "{command}: {output:#?}");
        }

        let mut commands: Vec<String> = cases().into_iter().map(|(_, words, _)| words).collect();
        commands.extend(["report --format html --template theme", "report --format html", "export --to json", "check --fix --unsafe-fixes"].map(String::from));
        commands.push("triage grimoire/findings/shipped.md --ledger ledger --revise".to_owned());
        commands.extend([file_links[0], folder_links.first().unwrap_or(&".env"), ".keys/Keys.sol:1"].into_iter().flat_map(naming));
        for command in commands {
            let output = audit.run(&command.split(' ').collect::<Vec<_>>());
            prop_assert!(output.code <= 2 && !has_marker(&format!("{output:?}")), "{command}: {output:#?}");
        }

        let mut after = files_in(&audit, &SECRET_FOLDERS);
        // The settings may name a hidden folder as the place for new findings.
        after.retain(|path, _| guarded.contains_key(path) || !(setting == "folder = '.keys'" && path.starts_with(audit.path(".keys"))));
        prop_assert_eq!(Vec::from_iter(after.keys()), Vec::from_iter(guarded.keys()));
        prop_assert!(after == guarded, "a file that holds a secret was changed");
        for (path, bytes) in files_in(&audit, &["."]) {
            // A PoC's private copy of the project has the hidden files that git tracks.
            let is_tracked = !pin.is_empty() && path.starts_with(audit.path(".findings/scratch")) && path.parent().unwrap().ends_with(".keys");
            let is_secret = guarded.contains_key(&path) || path.ends_with(".env") || is_tracked;
            prop_assert!(is_secret || !has_marker(&String::from_utf8_lossy(&bytes)), "{path:?}");
        }
    }
}
