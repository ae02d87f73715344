//! The code, language by language. A language is read only when something asks about it, so an audit in
//! one pays nothing for the others that lie beside it.

use std::cmp::Reverse;
use std::sync::Arc;

use findings_code::{Language, language_or_default, languages};
use findings_text::paths;

use crate::{SourceFile, Workspace, history};

impl Workspace<'_> {
    /// The languages that the root has any file in.
    pub fn languages(&self) -> Arc<Vec<&'static dyn Language>> {
        self.memo((), |ws| {
            languages()
                .filter(|it| ws.listing().files.iter().any(|name| it.has_file(name)))
                .collect()
        })
    }

    /// The languages of the code in scope, the likeliest first. One with no outline counts only where
    /// there is no other. It is never empty.
    pub fn audited_languages(&self) -> Arc<Vec<&'static dyn Language>> {
        self.memo((), |ws| {
            let (usual, mut all) = (language_or_default([]), ws.languages().to_vec());
            if all.iter().any(|it| it.has_outline()) {
                all.retain(|it| it.has_outline());
            }
            if all.len() > 1 {
                let in_scope = |it: &'static dyn Language| {
                    ws.listing()
                        .files
                        .iter()
                        .filter(|name| it.has_file(name) && ws.is_in_scope(name))
                        .count()
                };
                let mut counted = Vec::from_iter(all.iter().map(|it| (in_scope(*it), *it)));
                counted.sort_by_key(|(count, it)| (*count == 0, *it != usual, Reverse(*count)));
                let is_any_in_scope = counted[0].0 > 0;
                all = counted
                    .into_iter()
                    .filter(|it| it.0 > 0 || !is_any_in_scope)
                    .map(|it| it.1)
                    .collect();
            }
            if all.is_empty() { vec![usual] } else { all }
        })
    }

    /// The files in `language` outside the dependencies, tests and mocks too, at `revision` or in the
    /// working copy.
    pub fn sources_in(
        &self,
        language: &'static dyn Language,
        revision: Option<&str>,
    ) -> Arc<Vec<Arc<SourceFile>>> {
        let read = |ws: &Workspace| {
            let listing = ws.listing();
            let others = listing.packages();
            let is_own = |name: &str| {
                language.has_file(name) && others.clone().all(|it| paths::under(it, name).is_none())
            };
            let names = match revision {
                Some(revision) => history::names_at(ws, revision, is_own),
                None => {
                    listing.files.iter().filter(|name| language.has_file(name)).cloned().collect()
                }
            };
            names.iter().filter_map(|name| history::version_of(ws, name, revision)).collect()
        };
        self.memo((language.name(), revision.map(str::to_owned)), |ws| {
            history::over_version(ws, revision, read)
        })
    }

    /// Those of [`Workspace::sources_in`] for each of the audited languages.
    pub fn audited_sources(&self, revision: Option<&str>) -> Vec<Arc<SourceFile>> {
        self.audited_languages()
            .iter()
            .flat_map(|it| self.sources_in(*it, revision).to_vec())
            .collect()
    }

    /// All the code of the working copy outside the dependencies, by name.
    pub fn sources(&self) -> Vec<Arc<SourceFile>> {
        let mut all = Vec::from_iter(
            self.languages().iter().flat_map(|it| self.sources_in(*it, None).to_vec()),
        );
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all
    }
}
