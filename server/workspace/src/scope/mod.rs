//! Which source files are under audit: by the settings, else by a list that came with the code,
//! else by the places where dependencies, tests and scripts are kept.

mod files;
mod list;
mod readme;
mod size;

use std::fmt;

use findings_code::FileRole;
use findings_text::paths;

pub use self::files::{LeftOut, ScopeFiles};
use self::list::ScopeList;
pub(crate) use self::list::is_scope_list;
pub use self::size::{CountedLines, Size};
use crate::Workspace;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scoped {
    pub is_in: bool,
    pub by: ScopeSource,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ScopeSource {
    Settings,
    /// The name of a `scope.txt`, an `out_of_scope.txt` or a README.
    List(String),
    Default,
}

impl fmt::Display for ScopeSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Settings => "`scope` in findings.toml",
            Self::List(name) => name,
            Self::Default => "the default exclusions",
        })
    }
}

impl Workspace<'_> {
    /// What the file of that name is for. Only its place tells a dependency, so the project's own code is
    /// never one, whatever its folder is called.
    pub fn role_of(&self, name: &str) -> FileRole {
        let listing = self.listing();
        // Packages that were never installed are still cited.
        let is_packages = |folder: &str| {
            let is_usual = matches!(paths::file_name(folder), "lib" | "node_modules");
            (is_usual && !listing.has_folder(folder)) || listing.packages().any(|it| it == folder)
        };
        let is_dependency = paths::folders_above(name).any(is_packages);
        match FileRole::of(name) {
            role if is_dependency && !role.is_for_testing() => FileRole::Dependency,
            role => role,
        }
    }

    /// Whether the file of that name is under audit.
    pub fn is_in_scope(&self, name: &str) -> bool {
        self.scope_of(name).is_in
    }

    pub fn scope_of(&self, name: &str) -> Scoped {
        if let Some(is_in) = self.settings().in_scope(name) {
            return Scoped { is_in, by: ScopeSource::Settings };
        }
        let lists = self.memo((), ScopeList::all);
        let listed = lists.iter().find_map(|list| {
            Some(Scoped { is_in: list.has(name)?, by: ScopeSource::List(list.name.clone()) })
        });
        listed.unwrap_or_else(|| Scoped {
            is_in: self.role_of(name).is_production(),
            by: ScopeSource::Default,
        })
    }

    /// Whether code in scope imports the file of that name, directly or not. Contests often count
    /// what it inherits and the libraries that it uses.
    pub fn is_used_in_scope(&self, name: &str) -> bool {
        let follow = |ws: &Workspace| {
            let sources = ws.audited_sources(None);
            let names = sources.iter().map(|file| file.name.clone());
            ws.imported_by(
                names.filter(|name| ws.is_in_scope(name) && ws.role_of(name).is_production()),
            )
        };
        self.memo((), |ws| ws.over_all_sources(follow)).contains(name)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    const CODE: &str = "--- app/foundry.toml\n--- app/src/A.sol\n--- app/src/B.sol\n--- app/src/old/C.sol\n--- app/test/A.t.sol\n";

    fn in_scope(files: &str) -> String {
        let fixture = Fixture::new(&format!("{CODE}{files}"));
        let ws = fixture.workspace();
        let names: Vec<_> = ws
            .sources()
            .iter()
            .filter(|file| ws.is_in_scope(&file.name))
            .map(|file| findings_text::paths::file_name(&file.name).replace(".sol", ""))
            .collect();
        names.join(" ")
    }

    #[test]
    fn the_settings_come_before_a_list_and_a_list_before_the_defaults() {
        assert_eq!(in_scope(""), "A B C");
        assert_eq!(in_scope("--- app/scope.txt\n./src/B.sol\n# src/A.sol\ntest\\A.t.sol"), "B A.t");
        assert_eq!(
            in_scope("--- scope.txt\nsrc/B.sol\n--- findings.toml\nscope = [\"app/src/old\"]"),
            "C"
        );
    }

    #[test]
    fn a_list_takes_folders_globs_and_exclusions() {
        assert_eq!(in_scope("--- scope.txt\napp/src/*.sol"), "A B");
        assert_eq!(in_scope("--- app/scope.txt\nsrc/\n!src/old"), "A B");
        assert_eq!(in_scope("--- app/out_of_scope.txt\n./src/B.sol"), "A C");
    }

    #[test]
    fn a_readme_lists_the_scope_as_links_a_table_or_a_tree() {
        assert_eq!(
            in_scope(
                "--- README.md\n# Audit scope\n- [app/src/A.sol](app/src/A.sol)\n# Notes\nB.sol"
            ),
            "A"
        );
        assert_eq!(
            in_scope(
                "--- README.md\n# Scope\n### Files in scope\n| /src/B.sol | 12 |\n### Files out of scope\n| src/A.sol |"
            ),
            "B"
        );
        assert_eq!(
            in_scope(
                "--- app/README.md\n## Scope (contracts)\n```\nsrc/\n├── A.sol\n#-- old\n    └── C.sol\n```"
            ),
            "A C"
        );
        assert_eq!(
            in_scope(
                "--- app/README.md\n## Scope\nAll contracts in `src/old`.\n\n**Out of scope:** `src/A.sol`"
            ),
            "C"
        );
    }

    #[test]
    fn a_readme_that_lists_no_file_says_nothing() {
        assert_eq!(in_scope("--- README.md\n# The Scope Finance contest\nSee A.sol."), "A B C");
        assert_eq!(in_scope("--- README.md\n# Scope\nAll but `src/B.sol`, and Gone.sol."), "A C");
        assert_eq!(in_scope("--- scope.txt\ncontracts/Gone.sol"), "A B C");
    }

    fn by_readme(scope: &str) -> String {
        in_scope(&format!("--- app/README.md\n## Scope\n{scope}"))
    }

    #[test]
    fn an_exception_in_a_sentence_does_not_turn_the_list_below_into_exclusions() {
        let list = "\n\n**src/**\n- A.sol\n\nsrc/old:\n- C.sol";
        for (sentence, expected) in [
            ("The whole src folder is in scope, except for the mocks.", "A B C"),
            ("Everything in `src` is in scope, with the exception of B.sol.", "A C"),
            ("All our contracts are in scope, except for the libraries:", "A B C"),
            ("All contracts are in scope, except `B.sol`.", "A B C"),
            ("Gas savings are out of scope.", "A C"),
            ("Anything not listed below is out of scope.", "A C"),
            ("Everything is in scope, except for the following:", "B"),
            ("These files are out of scope:", "B"),
        ] {
            assert_eq!(by_readme(&format!("{sentence}{list}")), expected, "{sentence}");
        }
    }

    #[test]
    fn a_file_that_is_named_before_the_words_that_exclude_is_no_list_of_the_scope() {
        assert_eq!(by_readme("The old `C.sol` is out of scope."), "A B C");
    }
}
