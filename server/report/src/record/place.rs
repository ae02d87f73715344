//! The code that a finding is about, in a form that holds in another file or another tool.

use findings_syntax::{Citation, Finding, Origin, Role};
use findings_text::Lines;
use findings_text::markdown::code;
use findings_workspace::{Located, Workspace};
use rustc_hash::FxHashSet;

#[derive(Clone, Debug, Default)]
pub(crate) struct CitedPlace {
    /// As an entry of `context`.
    pub text: String,
    /// From the root; as cited, if it is not there.
    pub file: Option<String>,
    pub lines: Option<Lines>,
    /// The link that was cited; else a permalink, if one was made.
    pub url: Option<String>,
    pub located: Option<Located>,
}

impl CitedPlace {
    pub fn new(file: &str, lines: Option<Lines>) -> Self {
        let text = lines.map_or_else(|| file.to_owned(), |lines| format!("{file}:{lines}"));
        Self { text, file: Some(file.to_owned()), lines, ..Self::default() }
    }

    /// An entry of `context`, taken at its word.
    pub fn written(entry: &str) -> Option<Self> {
        Citation::parse(entry).map(|citation| Self::unresolved(&citation, entry))
    }

    pub fn cited(ws: &Workspace, finding: &Finding, citation: &Citation) -> Self {
        let written = Self::unresolved(citation, finding.slice(citation.span));
        let Some(located) = ws.resolve(finding, citation).located() else { return written };
        let found = Self::new(&located.file.name, located.lines);
        // A symbol outlives its lines, so an author's `path:symbol` is kept.
        let is_own = citation.origin == Origin::Context && citation.link.is_none();
        let text = if is_own { written.text } else { found.text };
        Self { text, url: written.url, located: Some(located), ..found }
    }

    fn unresolved(citation: &Citation, written: &str) -> Self {
        let is_elsewhere = citation.link.as_ref().is_some_and(|link| link.repository.is_empty());
        Self {
            text: written.to_owned(),
            file: citation.path.as_ref().filter(|_| !is_elsewhere).map(|path| path.value.clone()),
            lines: citation.lines.map(|lines| lines.value),
            url: citation.link.as_ref().map(|_| written.to_owned()),
            located: None,
        }
    }

    /// The places that a finding with no `context` names in its account of the flaw: those with
    /// lines; else the functions; else the files.
    pub(super) fn gathered(ws: &Workspace, finding: &Finding) -> Vec<Self> {
        let is_aside = |citation: &&Citation| {
            let role = finding.role_at(citation.span.start);
            matches!(role, Some(Role::Poc | Role::Recommendation | Role::Discussion))
        };
        let cited = finding.citations.iter().filter(|citation| !is_aside(citation));
        let ranked = cited.map(|citation| {
            let place = Self::cited(ws, finding, citation);
            let rank = (place.located.is_none(), citation.lines.is_none(), place.lines.is_none());
            (rank, place)
        });
        // A name that is not here may be anything, but a link or a path with lines is a place.
        let is_place = |place: &Self| {
            place.located.is_some()
                || place.url.is_some()
                || (place.lines.is_some() && place.file.is_some())
        };
        let ranked: Vec<_> = ranked.filter(|(_, place)| is_place(place)).collect();
        let best = ranked.iter().map(|(rank, _)| *rank).min();
        let mut seen = FxHashSet::default();
        let places = ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|it| it.1);
        places.filter(|it| it.file.is_none() || seen.insert((it.file.clone(), it.lines))).collect()
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.file.is_some() && (&self.file, self.lines) == (&other.file, other.lines)
    }

    /// `src/Vault.sol:40-52`
    pub fn label(&self) -> String {
        self.file.as_ref().map_or_else(|| self.text.clone(), |it| Self::new(it, self.lines).text)
    }

    /// A bare link, which GitHub shows as the code itself; else the path.
    pub fn markdown(&self) -> String {
        self.url.clone().unwrap_or_else(|| code(&self.label()))
    }
}
