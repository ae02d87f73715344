//! Which file an import means. Of the dependencies, only what is imported is ever read.

use findings_code::solidity::SOLIDITY;
use std::collections::BTreeSet;
use std::sync::Arc;

use findings_code::{ImportTarget, Language, Remapping, SourceTree, language_of};
use findings_text::{Text, paths, split_words};

use super::words::FileWords;
use crate::reads::Input;
use crate::{EntryKind, Listing, Workspace};

/// The file that an import leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportedFile {
    pub name: String,
    /// False if nothing that we read maps the import, and this file only has the likeliest name.
    pub is_certain: bool,
}

/// The files of the dependencies that the code imports, directly or not.
pub struct ImportedDependencies {
    pub files: Vec<Arc<FileWords>>,
    /// The paths of the imports that were not found. If there are none, what these files lack does not exist.
    pub missing: BTreeSet<String>,
}

impl Workspace<'_> {
    /// The file that an import of `path` means in the file named `importer`.
    pub fn imported(&self, importer: &str, path: &str) -> Option<ImportedFile> {
        let find = |ws: &Workspace| {
            let language = language_of(importer)?;
            match language.find_import(&Sources { ws, language }, importer, path) {
                ImportTarget::Found(name) => Some(ImportedFile { name, is_certain: true }),
                ImportTarget::Absent => None,
                ImportTarget::Unmapped => Some(ImportedFile {
                    name: ws.likeliest_import(importer, path)?,
                    is_certain: false,
                }),
            }
        };
        Option::clone(&self.memo((importer.to_owned(), path.to_owned()), find))
    }

    /// The files outside the dependencies that any of `importers` imports, directly or not.
    pub fn imported_by(&self, importers: impl IntoIterator<Item = String>) -> BTreeSet<String> {
        let mut pending = Vec::from_iter(importers);
        let mut reached = BTreeSet::new();
        while let Some(importer) = pending.pop() {
            let Ok(file) = self.file(&importer) else { continue };
            for import in file.imports().iter() {
                if let Some(ImportedFile { name, .. }) =
                    self.imported(&importer, &import.path.value)
                    && self.listing().contains(&name)
                    && reached.insert(name.clone())
                {
                    pending.push(name);
                }
            }
        }
        reached
    }

    pub fn imported_dependencies(&self) -> Arc<ImportedDependencies> {
        let follow = |ws: &Workspace| {
            let mut imported = ImportedDependencies { files: Vec::new(), missing: BTreeSet::new() };
            let mut pending = ws.sources_in(SOLIDITY, None).to_vec();
            let mut seen: BTreeSet<String> = pending.iter().map(|file| file.name.clone()).collect();
            while let Some(importer) = pending.pop() {
                for import in importer.imports().iter() {
                    let Some(found) = ws.imported(&importer.name, &import.path.value) else {
                        imported.missing.insert(import.path.value.clone());
                        continue;
                    };
                    if seen.insert(found.name.clone())
                        && let Some(words) = ws.words(&found.name, None)
                    {
                        pending.push(words.file.clone());
                        imported.files.push(words);
                    }
                }
            }
            imported
        };
        self.memo((), |ws| ws.over_all_sources(follow))
    }

    /// Among the files that share the longest ending with `path`, the one that has most of its words,
    /// then the one nearest to the importer.
    fn likeliest_import(&self, importer: &str, path: &str) -> Option<String> {
        let dependencies = self.dependency_listing();
        let listings: [&Listing; 2] = [self.listing(), &dependencies];
        let rank = |name: &&str| {
            let shared_words = split_words(path).filter(|word| name.contains(word)).count();
            let folders = name.split('/').zip(paths::parent(importer).split('/'));
            let shared_folders = folders.take_while(|(a, b)| a == b).count();
            (shared_words, shared_folders, std::cmp::Reverse(name.len()))
        };
        paths::endings(path).find_map(|ending| {
            let namesakes = listings.into_iter().flat_map(|listing| listing.ending_with(ending));
            namesakes.max_by_key(rank).map(str::to_owned)
        })
    }
}

/// The working copy, as a language sees it.
struct Sources<'a> {
    ws: &'a Workspace<'a>,
    language: &'static dyn Language,
}

impl SourceTree for Sources<'_> {
    fn existing(&self, name: &str) -> Option<String> {
        let name = paths::name_under(self.ws.root(), &self.ws.path_of(name))?;
        // Many files try the same absent places, and each try costs system calls.
        let is_unlisted = || *self.ws.memo(name.clone(), |ws| ws.entry(&name).is_some());
        (self.ws.listing().contains(&name) || is_unlisted()).then_some(name)
    }

    fn text(&self, name: &str) -> Option<Text> {
        // A file that is read is noted by all that depends on it, so none is tried in vain.
        let listing = self.ws.listing();
        if listing.has_folder(paths::parent(name)) && !listing.contains(name) {
            return None;
        }
        Some(self.ws.file(name).ok()?.text.clone())
    }

    fn folders_in(&self, folder: &str) -> Vec<String> {
        self.ws.note(Input::Listing);
        let entries = self.ws.snapshot.host.list(&self.ws.path_of(folder)).unwrap_or_default();
        let folders = entries
            .into_iter()
            .filter(|(name, kind)| *kind != EntryKind::File && !name.starts_with('.'));
        Vec::from_iter(BTreeSet::from_iter(folders.map(|(name, _)| name)))
    }

    fn remappings_in(&self, folder: &str) -> Arc<Vec<Remapping>> {
        let language = self.language;
        self.ws.memo((language.name(), folder.to_owned()), |ws| {
            language.remappings(&Sources { ws, language }, folder)
        })
    }

    fn project_of(&self, name: &str) -> Option<&str> {
        self.ws.listing().project_of(name)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    const POOLS: &str = "--- src/v1/Pool.sol\ncontract Pool { function old() public {} }\n\
        --- src/v2/Pool.sol\ncontract Pool { function young() public {} }\n\
        --- src/v2/Heir.sol\nimport {Pool as Base} from '@core/Pool.sol';\ncontract Heir is Base {}\n";

    fn imported(settings: &str) -> Option<(String, bool)> {
        let fixture = Fixture::new(&format!("{POOLS}{settings}"));
        let found = fixture.workspace().imported("src/v2/Heir.sol", "@core/Pool.sol")?;
        Some((found.name, found.is_certain))
    }

    #[test]
    fn a_remapping_decides_and_without_one_the_file_is_only_likely() {
        assert_eq!(
            imported("--- remappings.txt\n@core/=src/v1/"),
            Some(("src/v1/Pool.sol".into(), true))
        );
        assert_eq!(imported("--- remappings.txt\n@core/=lib/core/"), None);
        assert_eq!(imported(""), Some(("src/v2/Pool.sol".into(), false)));
    }

    #[test]
    fn a_base_is_the_one_that_is_imported() {
        let fixture = Fixture::new(&format!("{POOLS}--- remappings.txt\n@core/=src/v1/"));
        let ws = fixture.workspace();
        let lineage = ws.lineage(&ws.contracts_named("Heir")[0], None);
        let files: Vec<_> = lineage.contracts.iter().map(|it| it.file.name.as_str()).collect();
        assert_eq!(
            (files, lineage.is_complete),
            (vec!["src/v2/Heir.sol", "src/v1/Pool.sol"], true)
        );
    }

    #[test]
    fn foundry_takes_over_the_remappings_of_its_packages() {
        let fixture = Fixture::new(
            "--- foundry.toml\n[profile.default]\nlibs = ['vendor']\n--- src/A.sol\n\
             --- vendor/oz/foundry.toml\n--- vendor/oz/remappings.txt\n@oz/=contracts/\n--- vendor/oz/contracts/B.sol\n\
             --- vendor/up/foundry.toml\n--- vendor/up/remappings.txt\n@oz/=lib/oz/contracts/\n--- vendor/up/src/C.sol\n\
             --- vendor/up/lib/oz/contracts/B.sol\n--- vendor/up/lib/deep/src/D.sol",
        );
        let ws = fixture.workspace();
        for (importer, path, name) in [
            ("src/A.sol", "@oz/B.sol", "vendor/oz/contracts/B.sol"),
            ("vendor/up/src/C.sol", "@oz/B.sol", "vendor/oz/contracts/B.sol"),
            ("src/A.sol", "deep/D.sol", "vendor/up/lib/deep/src/D.sol"),
        ] {
            let found = ws.imported(importer, path).unwrap();
            assert_eq!((found.name.as_str(), found.is_certain), (name, true));
        }
        assert_eq!(ws.listing().dependencies, ["vendor"]);
    }
}
