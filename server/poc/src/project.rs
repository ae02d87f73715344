//! Finds the Foundry, Hardhat or Ape project that a file belongs to.

use findings_text::{Text, paths};
use findings_workspace::Workspace;
use serde::Serialize;

use crate::Poc;

/// The files beside a project's configuration that also say how it is built.
const SETTINGS: [&str; 5] =
    ["foundry.toml", "remappings.txt", "tsconfig.json", "foundry.lock", "soldeer.lock"];
/// The same for the files that a workspace of packages keeps at its top.
const PACKAGE_LISTS: [&str; 5] =
    ["package.json", "package-lock.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display, strum::IntoStaticStr)]
#[strum(const_into_str)]
pub enum Framework {
    Foundry,
    Hardhat,
    Ape,
}

impl Framework {
    /// In the order of preference, for a project that has several.
    pub const ALL: [Self; 3] = [Self::Foundry, Self::Hardhat, Self::Ape];

    pub fn parse(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|framework| framework.name().eq_ignore_ascii_case(word))
    }

    pub const fn name(self) -> &'static str {
        self.into_str()
    }

    /// The names that its configuration file may have, the usual one first.
    pub const fn config_files(self) -> &'static [&'static str] {
        match self {
            Self::Foundry => &["foundry.toml"],
            Self::Hardhat => &[
                "hardhat.config.ts",
                "hardhat.config.js",
                "hardhat.config.cjs",
                "hardhat.config.cts",
                "hardhat.config.mjs",
                "hardhat.config.mts",
            ],
            Self::Ape => {
                &["ape-config.yaml", "ape-config.yml", "pyproject.toml", "brownie-config.yaml"]
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    pub framework: Framework,
    /// The name of its configuration file.
    pub config: String,
}

/// The folders that a framework writes, by their names from the root.
#[derive(Default)]
pub struct Build {
    /// Those for compiled contracts, where a project may also keep some that it has no source of.
    pub artifacts: Vec<String>,
    /// Those that hold nothing else than the framework's own files.
    pub caches: Vec<String>,
}

impl Project {
    /// The one that runs `poc`, which lies in the file `name` and is about the `cited` files; else why
    /// there is none, and the remedy.
    pub fn of(ws: &Workspace, poc: &Poc, name: &str, cited: &[String]) -> Result<Self, String> {
        let Some(usual) = poc.frameworks().first() else {
            return Err(format!(
                "{name} is no Foundry, Hardhat or Ape test, and only PoCs for Solidity projects are run; run it yourself"
            ));
        };
        let names = [name].into_iter().chain(cited.iter().map(String::as_str));
        let project = Self::find(ws, poc.frameworks(), names).ok_or_else(|| {
            format!(
                "no {} lies above {name} or the cited code; move the PoC into a {usual} project",
                usual.config_files()[0]
            )
        })?;
        if project.config.ends_with("brownie-config.yaml") {
            return Err(format!(
                "{name} is in a Brownie project, and Brownie is not run; run it yourself"
            ));
        }
        Ok(project)
    }

    /// The project of one of `frameworks` that holds the first of `names` that lies in any. Failing
    /// that, the only one under the root.
    pub fn find<'a>(
        ws: &Workspace,
        frameworks: &[Framework],
        names: impl IntoIterator<Item = &'a str>,
    ) -> Option<Self> {
        let mut all = Vec::new();
        for &framework in frameworks {
            let configs =
                framework.config_files().iter().flat_map(|file| ws.listing().ending_with(file));
            let is_its_own = |name: &&str| {
                !name.ends_with("pyproject.toml")
                    || ws.file(name).is_ok_and(|it| it.text.contains("[tool.ape"))
            };
            all.extend(
                configs
                    .filter(is_its_own)
                    .map(|config| Self { framework, config: config.to_owned() }),
            );
        }
        // The sort is stable, so the order of `frameworks` decides within one folder.
        all.sort_by_key(|project| std::cmp::Reverse(project.folder().len()));
        let holder =
            |name| all.iter().find(|project| paths::under(project.folder(), name).is_some());
        let only =
            all.first().filter(|first| all.iter().all(|other| other.folder() == first.folder()));
        names.into_iter().find_map(holder).or(only).cloned()
    }

    /// The name of its folder; empty for the root.
    pub fn folder(&self) -> &str {
        paths::parent(&self.config)
    }

    /// The name of the folder that holds its tests. It never leads out of the project.
    pub fn test_folder(&self, ws: &Workspace) -> String {
        let (key, usual) = match self.framework {
            Framework::Foundry => ("test", "test"),
            Framework::Hardhat => ("tests", "test"),
            Framework::Ape => ("", "tests"),
        };
        let mut stated = self.stated_folders(ws, key, Some("default")).into_iter();
        let is_inside = |name: &String| paths::under(self.folder(), name).is_some();
        stated.find(is_inside).unwrap_or_else(|| paths::join(self.folder(), usual))
    }

    /// The name of the folder in which forge looks for its contracts.
    pub(crate) fn source_folder(&self, ws: &Workspace) -> String {
        let [usual, hardhats] = ["src", "contracts"].map(|name| paths::join(self.folder(), name));
        let is_hardhats = !ws.listing().has_folder(&usual) && ws.listing().has_folder(&hardhats);
        let stated = self.stated_folders(ws, "src", Some("default")).pop();
        stated.unwrap_or(if is_hardhats { hardhats } else { usual })
    }

    /// The names of the files that say how it is built and with which packages, whether or not they exist.
    pub(crate) fn settings(&self) -> Vec<String> {
        let own = SETTINGS.iter().map(|file| paths::join(self.folder(), file));
        let folders = [""].into_iter().chain(paths::folders_above(&self.config));
        let lists = folders.flat_map(|it| PACKAGE_LISTS.map(|file| paths::join(it, file)));
        [self.config.clone()].into_iter().chain(own).chain(lists).collect()
    }

    pub fn build(&self, ws: &Workspace) -> Build {
        let folders = |key: &str, usual: &[&str]| {
            let usual = usual.iter().map(|name| paths::join(self.folder(), name));
            Vec::from_iter(usual.chain(self.stated_folders(ws, key, None)))
        };
        match self.framework {
            Framework::Foundry => Build {
                artifacts: folders("out", &["out"]),
                caches: folders("cache_path", &["cache"]),
            },
            Framework::Hardhat => {
                let config = self.config_text(ws);
                let mut usual = vec!["cache", "cache_hardhat"];
                // The bindings that these plugins make hold the bytecode.
                if ["typechain", "toolbox"].iter().any(|plugin| config.contains(plugin)) {
                    usual.extend(["typechain", "typechain-types", "types/ethers-contracts"]);
                }
                let mut caches = folders("cache", &usual);
                let bindings =
                    config.split_once("typechain:").and_then(|it| literal(it.1, "outDir"));
                caches.extend(bindings.and_then(|folder| self.name_of(ws, folder)));
                Build { artifacts: folders("artifacts", &["artifacts"]), caches }
            }
            Framework::Ape => {
                Build { artifacts: Vec::new(), caches: folders("", &[".build", ".pytest_cache"]) }
            }
        }
    }

    pub(crate) fn config_text(&self, ws: &Workspace) -> Text {
        ws.file(&self.config).map(|file| file.text.clone()).unwrap_or_default()
    }

    /// The name of what lies at `path` from its folder, if that is under the root.
    pub(crate) fn name_of(&self, ws: &Workspace, path: &str) -> Option<String> {
        let path = paths::normalize(&ws.path_of(self.folder()).join(path));
        paths::name_under(ws.root(), &path).filter(|name| !paths::is_within(name, self.folder()))
    }

    /// The folders that its configuration gives for `key`: in that one of Foundry's profiles, or in any.
    fn stated_folders(&self, ws: &Workspace, key: &str, profile: Option<&str>) -> Vec<String> {
        let config = self.config_text(ws);
        let table = config.parse::<toml::Table>().unwrap_or_default();
        let stated = match self.framework {
            Framework::Foundry => {
                let all =
                    table.get("profile").and_then(toml::Value::as_table).into_iter().flatten();
                let chosen = all.filter(|(name, _)| profile.is_none_or(|it| it == *name));
                chosen.filter_map(|(_, settings)| settings.get(key)?.as_str()).collect()
            }
            Framework::Hardhat => {
                Vec::from_iter(config.split_once("paths").and_then(|it| literal(it.1, key)))
            }
            Framework::Ape => Vec::new(),
        };
        stated.into_iter().filter_map(|folder| self.name_of(ws, folder)).collect()
    }
}

/// The value of `key` in the first object of `script`, as in `{ tests: "./spec" }`. Hardhat's
/// configuration is a program, so only a literal can be read.
fn literal<'s>(script: &'s str, key: &str) -> Option<&'s str> {
    let (_, value) = script.split('}').next()?.split_once(key)?;
    let quoted = value.trim_start_matches(['"', '\'']).trim_start().strip_prefix(':')?.trim_start();
    quoted.strip_prefix(['"', '\''])?.split(['"', '\'']).next()
}

#[cfg(test)]
mod tests {
    use findings_workspace::testing::Fixture;

    use super::*;

    fn test_folder(files: &str, name: &str) -> Option<String> {
        let fixture = Fixture::new(files);
        let ws = fixture.workspace();
        Project::find(&ws, &Framework::ALL, [name]).map(|project| project.test_folder(&ws))
    }

    #[test]
    fn the_test_folder_comes_from_the_configuration() {
        let foundry =
            "--- hardhat.config.js\n--- foundry.toml\n[profile.default]\ntest = './t/forge'\n";
        assert_eq!(test_folder(foundry, "A.sol").unwrap(), "t/forge");
        let hardhat =
            "--- app/hardhat.config.ts\nexport default { paths: { tests: \"./spec\" } }\n";
        assert_eq!(test_folder(hardhat, "A.sol").unwrap(), "app/spec");
        assert_eq!(test_folder("--- ape-config.yaml\n", "A.sol").unwrap(), "tests");
    }

    #[test]
    fn a_test_folder_outside_the_project_is_not_believed() {
        assert_eq!(
            test_folder("--- foundry.toml\nprofile.default.test = '../..'\n", "").unwrap(),
            "test"
        );
    }

    #[test]
    fn among_several_projects_only_the_holder_is_chosen() {
        let files = "--- app/foundry.toml\n--- b/foundry.toml\n";
        assert_eq!(test_folder(files, "b/src/B.sol").unwrap(), "b/test");
        assert_eq!(test_folder(files, "c/C.sol"), None);
    }
}
