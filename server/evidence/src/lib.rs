//! Holds what a finding says against the code: its citations, names, quoted code and claims, its
//! references to registries, and the `@audit` tags that wait for a finding.
//!
//! Doubt is an answer here. What cannot be told wrong is never reported as wrong.

mod citations;
mod claims;
mod entry;
mod names;
mod quotation;
mod receipt;
mod reference;
mod sentence;
mod stance;
mod tags;
mod terms;

use findings_code::solidity::SOLIDITY;
use findings_code::{Language, language_tagged};
use findings_syntax::Finding;
use findings_workspace::{Located, Workspace, history};

pub use self::citations::{holds_code_like, path_fix};
pub use self::claims::{NamedFunction, Shown, ShownClaim, functions_at};
pub use self::entry::{Certainty, Fault, Kind, Mistake, ReceiptRow, Status};
pub use self::quotation::{Quotation, quotations};
pub use self::receipt::{Receipt, Totals, receipt, shown_claims};
pub use self::reference::{Registry, RegistryEntry, RegistryId};
pub use self::tags::{Tag, tag_on, tags_in};

/// What follows the totals, so that "0 wrong" is not taken for more than it is.
pub const NOT_CHECKED: &str = "What the code computes was not checked.";

/// Why nothing could be held against the code.
const NO_SOURCE: &str = "there is no source code under the root";

/// Ends a message about something that the code lacks, while a dependency is missing.
const NOT_INSTALLED: &str = ", unless it is in a dependency that is not installed";

/// The code that one finding is about.
#[derive(Clone)]
struct Subject {
    /// The first few source files that it cites.
    files: Vec<Located>,
    /// The commit that it describes, if that can be read.
    commit: Option<String>,
    /// The likeliest of `languages`.
    language: &'static dyn Language,
    /// Those of the files that it cites, or else of the audit; and any other of the root's that its code
    /// blocks are tagged with.
    languages: Vec<&'static dyn Language>,
}

impl Subject {
    fn of(ws: &Workspace, finding: &Finding) -> Self {
        let files = ws.cited_files(finding);
        let cited_commit = files.iter().find_map(|located| located.pin.commit()).map(str::to_owned);
        let mut all = Vec::from_iter(files.iter().filter_map(|it| it.file.language()));
        // A script that is cited beside the code is mostly its test.
        all.sort_by_key(|it| !it.has_outline());
        if all.first().is_none_or(|it| !it.has_outline()) {
            all.extend(ws.audited_languages().iter());
            let is_about_tests = files.iter().all(|it| !ws.role_of(&it.file.name).is_production());
            all.sort_by_key(|it| is_about_tests && !it.has_outline());
        }
        let tagged = finding.fences.iter().filter_map(|it| language_tagged(&it.language));
        all.extend(tagged.filter(|it| it.has_outline() && ws.languages().contains(it)));
        let mut languages = Vec::new();
        for language in all {
            languages.extend((!languages.contains(&language)).then_some(language));
        }
        Self {
            commit: cited_commit
                .or_else(|| history::find_commit(ws, &history::pin_of(ws, finding)?).ok()),
            language: languages[0],
            languages,
            files,
        }
    }

    /// The same, as far as it is in `language`.
    fn in_language(&self, language: &'static dyn Language) -> Self {
        let files =
            self.files.iter().filter(|it| language.has_file(&it.file.name)).cloned().collect();
        Self { files, language, ..self.clone() }
    }

    /// Whether the code imports files that are not here, so that what it lacks may be in them. Other
    /// languages' packages are never here.
    fn lacks_imports(&self, ws: &Workspace) -> bool {
        if self.language == SOLIDITY {
            return !ws.imported_dependencies().missing.is_empty();
        }
        let language = self.language;
        *ws.memo(language.name(), |ws| {
            ws.sources_in(language, None).iter().any(|file| language.uses_packages(&file.text))
        })
    }
}

#[cfg(test)]
mod tests;
