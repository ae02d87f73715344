//! The files of code under audit, and an account of all the others.

use std::collections::BTreeMap;
use std::sync::Arc;

use findings_code::{FileRole, has_outline, is_source};
use findings_text::{listed, plural, shortened};

use super::ScopeSource;
use crate::{ReadError, SourceFile, Workspace};

#[derive(Default)]
pub struct ScopeFiles {
    pub files: Vec<Arc<SourceFile>>,
    /// Those that are in scope, and so would count.
    pub unreadable: Vec<(String, ReadError)>,
    /// How many files were left out for each reason.
    pub left_out: BTreeMap<LeftOut, usize>,
    /// The folders that were not entered, so that their files are not counted.
    pub packages: Vec<String>,
    pub output: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LeftOut {
    /// By the settings or a list, which is named.
    NotListed(String),
    Role(FileRole),
    /// It is in a language with no outline, and lies beside code in one that has.
    Tooling,
}

impl Workspace<'_> {
    /// The files of code under audit, in any language. The scripts and the settings that lie beside
    /// contracts count only if the scope is stated and has them.
    pub fn scope_files(&self) -> ScopeFiles {
        let listing = self.listing();
        let names = listing.files.iter().filter(|name| is_source(name));
        let scoped = Vec::from_iter(names.map(|name| (name, self.scope_of(name))));
        let has_contracts = scoped.iter().any(|(name, scope)| scope.is_in && has_outline(name));
        let mut all = ScopeFiles {
            packages: listing.packages().cloned().collect(),
            output: listing.output.clone(),
            ..ScopeFiles::default()
        };
        for (name, scope) in scoped {
            let (role, is_stated) = (self.role_of(name), scope.by != ScopeSource::Default);
            let reason = match scope.is_in {
                true if is_stated || has_outline(name) || !has_contracts => {
                    match self.file(name) {
                        Ok(file) => all.files.push(file),
                        Err(why) => all.unreadable.push((name.clone(), why)),
                    }
                    continue;
                }
                true => LeftOut::Tooling,
                false if role.is_production() => LeftOut::NotListed(scope.by.to_string()),
                false => LeftOut::Role(role),
            };
            *all.left_out.entry(reason).or_default() += 1;
        }
        all
    }
}

impl ScopeFiles {
    /// A sentence on each file that is missing from the scope though it belongs there.
    pub fn caveats(&self) -> impl Iterator<Item = String> {
        self.unreadable.iter().map(|(name, why)| format!("the scope lacks {name}, which {why}"))
    }

    /// A phrase for each reason.
    pub fn account(&self) -> Vec<String> {
        let counted = self.left_out.iter().map(|(reason, &count)| match reason {
            LeftOut::NotListed(by) => format!("{} left out by {by}", plural(count, "file")),
            LeftOut::Role(FileRole::Test) => plural(count, "test file"),
            LeftOut::Role(FileRole::Mock) => plural(count, "mock"),
            LeftOut::Role(FileRole::Interface) => plural(count, "interface"),
            LeftOut::Role(FileRole::Script) => plural(count, "script"),
            LeftOut::Role(FileRole::Dependency | FileRole::Production) => plural(count, "file"),
            LeftOut::Tooling => format!("{} in other languages", plural(count, "file")),
        });
        let folders = [("dependencies", &self.packages), ("build output", &self.output)];
        let folders =
            folders.into_iter().filter(|(_, names)| !names.is_empty()).map(|(kind, names)| {
                format!(
                    "{} of {kind} ({})",
                    plural(names.len(), "folder"),
                    shortened(&listed(names), 80)
                )
            });
        counted.chain(folders).collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    #[test]
    fn every_file_is_in_scope_or_is_counted() {
        let code = "--- foundry.toml\n--- src/A.sol\n--- src/lib/Fees.sol\n--- src/interfaces/I.sol\n--- tool.js\n\
                    --- test/A.t.sol\n--- test/B.t.sol\n--- lib/oz/C.sol\n--- out/A.json\n";
        let scope = Fixture::new(code).workspace().scope_files();
        assert_eq!(
            Vec::from_iter(scope.files.iter().map(|it| &it.name)),
            ["src/A.sol", "src/lib/Fees.sol"]
        );
        assert_eq!(
            scope.account(),
            [
                "2 test files",
                "1 interface",
                "1 file in other languages",
                "1 folder of dependencies (lib)",
                "1 folder of build output (out)"
            ]
        );
        let stated = Fixture::new(&format!("{code}--- scope.txt\nsrc/A.sol"));
        assert_eq!(stated.workspace().scope_files().account()[0], "2 files left out by scope.txt");
    }
}
