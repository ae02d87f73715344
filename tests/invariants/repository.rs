//! The repository keeps to its own documentation.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::Audit;

/// Each uses only those before it.
const CRATES: [&str; 17] = [
    "text",
    "syntax",
    "code",
    "platforms",
    "workspace",
    "evidence",
    "map",
    "poc",
    "score",
    "dupes",
    "triage",
    "review",
    "lint",
    "report",
    "commands",
    "ide",
    "app",
];

fn read(name: &str) -> String {
    fs::read_to_string(Audit::repository().join(name)).unwrap().replace("\r\n", "\n")
}

/// The path and the text of each Rust file under `folder`.
fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let entries = Audit::repository().join(folder).read_dir().unwrap();
    let of_entry = |path: PathBuf| match path.extension() {
        None => sources(&path),
        Some(extension) if extension == "rs" => {
            vec![(path.clone(), fs::read_to_string(path).unwrap())]
        }
        Some(_) => Vec::new(),
    };
    entries.flat_map(|entry| of_entry(entry.unwrap().path())).collect()
}

fn sources_of(name: &str) -> Vec<(PathBuf, String)> {
    sources(&Path::new("server").join(name).join("src"))
}

fn dependencies(name: &str) -> Vec<String> {
    let manifest: toml::Table =
        toml::from_str(&read(&format!("server/{name}/Cargo.toml"))).unwrap();
    manifest["dependencies"].as_table().unwrap().keys().cloned().collect()
}

#[test]
fn dependencies_point_one_way() {
    assert_eq!(Audit::repository().join("server").read_dir().unwrap().count(), CRATES.len());
    for (place, name) in CRATES.iter().enumerate() {
        for dependency in dependencies(name) {
            let is_allowed = match dependency.strip_prefix("findings-") {
                Some(ours) => CRATES[..place].contains(&ours),
                None => {
                    *name == "app"
                        || !["tokio", "tower-lsp", "rmcp", "notify", "tempfile"]
                            .contains(&dependency.as_str())
                }
            };
            assert!(is_allowed, "{name} must not use {dependency}");
        }
    }
}

#[test]
fn no_front_end_imports_another() {
    let front_ends = ["cli", "lsp", "mcp"];
    let pairs = front_ends.iter().chain(&["host"]).flat_map(|own| front_ends.map(|it| (own, it)));
    for (own, other) in pairs.filter(|(own, other)| *own != other) {
        for (path, text) in sources(&Path::new("server/app/src").join(own)) {
            assert!(!text.contains(&format!("{other}::")), "{} uses {other}", path.display());
        }
    }
}

#[test]
fn the_language_servers_files_import_each_other_in_no_circle() {
    let folder = Audit::repository().join("server/app/src/lsp");
    let mut imports = BTreeMap::<String, BTreeSet<String>>::new();
    for (path, text) in sources(&folder) {
        let module = path.strip_prefix(&folder).unwrap().iter().next().unwrap().to_str().unwrap();
        let paths = ["super::", "lsp::"].into_iter().flat_map(|start| text.split(start).skip(1));
        let ends = |path: &str| if path.starts_with('{') { '}' } else { ':' };
        let named =
            paths.flat_map(|it| it.split([ends(it), ';']).next().unwrap().split(['{', ',']));
        let own = imports.entry(module.trim_end_matches(".rs").to_owned()).or_default();
        own.extend(named.map(|it| it.trim().to_owned()));
    }
    // What imports nothing that is left is taken away, until only circles remain.
    while let Some(leaf) = imports
        .keys()
        .find(|own| imports[*own].iter().all(|it| it == *own || !imports.contains_key(it)))
    {
        imports.remove(&leaf.clone());
    }
    assert!(imports.is_empty(), "{imports:#?}");
}

#[test]
fn only_the_app_reaches_the_disk_and_other_programs() {
    for (path, text) in
        CRATES.iter().filter(|name| **name != "app").flat_map(|name| sources_of(name))
    {
        let product = text.split("#[cfg(test)]").next().unwrap();
        let has_io = ["std::fs", "std::process", "TcpStream"].iter().any(|it| product.contains(it));
        assert!(!has_io || path.ends_with("tests.rs"), "{} does I/O", path.display());
    }
}

#[test]
fn each_word_list_is_used_and_each_that_is_used_exists() {
    for name in CRATES {
        let mut used = BTreeSet::new();
        for (_, text) in sources_of(name) {
            let calls = text.split("word_list!(\"").skip(1);
            used.extend(calls.map(|call| call.split('"').next().unwrap().to_owned()));
        }
        let data =
            fs::read_to_string(Audit::repository().join(format!("server/{name}/data/words.toml")));
        let lists: toml::Table = toml::from_str(&data.unwrap_or_default()).unwrap();
        assert_eq!(used, lists.keys().cloned().collect(), "{name}");
    }
}

#[test]
fn the_architecture_page_lists_the_crates_in_their_order() {
    let page = read("docs/architecture.md");
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `server/")?.split('`').next());
    assert_eq!(rows.collect::<Vec<_>>(), CRATES);
}

#[test]
fn generated_pages_are_current() {
    let pages = [
        ("docs/rules.md", "rule --format markdown"),
        ("docs/settings.md", "schema --format markdown"),
        ("docs/findings.schema.json", "schema"),
        ("docs/fields.md", "schema fields --format markdown"),
        ("docs/commands.md", "schema commands --format markdown"),
    ];
    for (name, command) in pages {
        let fresh = Audit::new().run(&command.split(' ').collect::<Vec<_>>()).stdout;
        assert!(read(name) == fresh, "{name} is stale; run `cargo run -- {command} > {name}`");
    }
}

#[test]
fn the_editors_offer_only_commands_that_exist_and_the_docs_name_them_all() {
    let audit = Audit::new();
    let offered = crate::support::Client::spawn(&audit).initialize(json!({ "capabilities": {} }));
    let commands: Vec<String> = serde_json::from_value(
        offered["capabilities"]["executeCommandProvider"]["commands"].clone(),
    )
    .unwrap();
    let manifest: Value = serde_json::from_str(&read("editors/vscode/package.json")).unwrap();
    let in_vscode = manifest["contributes"]["commands"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["command"].as_str().unwrap());
    let extension = read("editors/vscode/src/extension.ts") + &read("editors/vscode/src/view.ts");
    let lua = read("editors/nvim/lua/findings/init.lua");
    let in_neovim = lua.split('\'').filter(|text| {
        text.starts_with("findings.") && !["findings.show", "findings.client"].contains(text)
    });
    for command in in_vscode
        .filter(|name| !extension.contains(&format!("registerCommand(\"{name}\"")))
        .chain(in_neovim)
    {
        assert!(commands.iter().any(|known| known == command), "the server has no {command}");
    }
    let page = read("docs/commands.md") + &read("docs/protocol.md");
    commands.iter().for_each(|command| {
        assert!(page.contains(&format!("`{command}`")), "the docs lack {command}")
    });
}

#[test]
fn the_readme_links_to_every_page() {
    let readme = read("README.md");
    for entry in Audit::repository().join("docs").read_dir().unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(
            !name.ends_with(".md") || readme.contains(&format!("(docs/{name})")),
            "README.md lacks docs/{name}"
        );
    }
}
