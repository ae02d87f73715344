//! From a citation to the code that it means. Doubt is an answer: what cannot be told is
//! `Unknown`, and what is only likely is not `certain`.

mod bare;
mod citing;
mod ids;
mod moving;
mod named_code;
mod path;
mod references;
mod symbol;

use std::sync::Arc;

use findings_code::is_source;
use findings_syntax::{Citation, Finding, Origin, RepoLink};
use findings_text::{Lines, Span, Text, paths};

pub use self::citing::{Citing, is_place};
pub use self::moving::Moving;
pub use self::named_code::{NamedCode, lies_in};
pub use self::path::PathMatch;
pub use self::references::{Reference, ReferenceForm, Standpoint};
use crate::{HistoryError, ReadError, SourceFile, Workspace, history};

/// The most cited files of one finding that its names and its code are first looked for in.
const MOST_CITED_FILES: usize = 12;

#[derive(Clone, Debug)]
pub enum Resolution {
    Found(Located),
    /// It names a folder, or a file that exists but is not read: it is hidden, say, or binary.
    Opaque {
        name: String,
        why: ReadError,
    },
    /// The names of the files that it may mean.
    Ambiguous(Vec<String>),
    Missing {
        what: Absent,
        certain: bool,
    },
    /// A link to another repository.
    External,
    /// The index is loading, the name may belong to code that is not here, or bare lines could be in
    /// more than one file.
    Unknown,
}

#[derive(Clone, Debug)]
pub enum Absent {
    File,
    /// The path leads out of the root, so it was not looked for.
    OutsideRoot,
    /// The file or the contract is there, but the symbol is not in it.
    Symbol(Arc<SourceFile>),
}

#[derive(Clone, Debug)]
pub struct Located {
    /// The version of the file that the cited lines refer to.
    pub file: Arc<SourceFile>,
    /// As cited, so perhaps past the end or backwards; for a symbol, those of its declaration.
    pub lines: Option<Lines>,
    pub pin: Pin,
    /// False when the author may have meant another version or another repository's file. What is
    /// said of such a citation is a warning at most.
    pub certain: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pin {
    /// The file is the working copy.
    None,
    /// The file is that of this commit, given by its full id.
    Read { commit: String },
    /// A commit is pinned, but the working copy stands in for it.
    Unreadable { commit: String, why: HistoryError },
}

/// What one view has found for the citations of the last finding, since a dozen rules ask in turn. The
/// view's notes already hold all that these answers were made from.
#[derive(Default)]
pub(crate) struct Resolved {
    finding: (Text, Span),
    answers: Vec<Option<Resolution>>,
}

impl Resolved {
    fn of(&mut self, finding: &Finding) -> &mut [Option<Resolution>] {
        let ((text, span), count) = (&self.finding, finding.citations.len());
        if !std::ptr::eq(text.as_str(), finding.text.as_str())
            || *span != finding.span
            || self.answers.len() != count
        {
            *self =
                Self { finding: (finding.text.clone(), finding.span), answers: vec![None; count] };
        }
        &mut self.answers
    }
}

impl Resolution {
    pub fn located(self) -> Option<Located> {
        match self {
            Self::Found(located) => Some(located),
            _ => None,
        }
    }
}

impl Pin {
    /// The commit that was read; `None` for the working copy.
    pub fn commit(&self) -> Option<&str> {
        match self {
            Self::Read { commit } => Some(commit),
            _ => None,
        }
    }
}

impl Located {
    /// Code that is surely meant. `file` is that of `commit`, a full id, or else the working copy's.
    pub fn new(file: Arc<SourceFile>, lines: Option<Lines>, commit: Option<&str>) -> Self {
        let pin = commit.map_or(Pin::None, |commit| Pin::Read { commit: commit.to_owned() });
        Self { file, lines, pin, certain: true }
    }

    /// As it is cited: `src/Vault.sol:12-20`.
    pub fn label(&self) -> String {
        label(&self.file, self.lines)
    }

    /// The lines, if they run forward and all exist.
    pub fn valid_lines(&self) -> Option<Lines> {
        self.lines.filter(|lines| {
            1 <= lines.first
                && lines.first <= lines.last
                && lines.last <= self.file.text.line_count()
        })
    }
}

pub(crate) fn label(file: &SourceFile, lines: Option<Lines>) -> String {
    lines.map_or_else(|| file.name.clone(), |lines| format!("{}:{lines}", file.name))
}

impl Workspace<'_> {
    /// What `citation`, one of `finding`'s, refers to.
    pub fn resolve(&self, finding: &Finding, citation: &Citation) -> Resolution {
        let place = finding.citations.element_offset(citation);
        if let Some(known) = place.and_then(|at| self.resolved.borrow_mut().of(finding)[at].clone())
        {
            return known;
        }
        let own_pin = citation.commit().map(str::to_owned);
        let pin = own_pin.or_else(|| history::pin_at(self, finding, citation.span));
        let resolution = self.resolve_in(finding, citation, pin.as_deref());
        if let Some(at) = place {
            self.resolved.borrow_mut().of(finding)[at] = Some(resolution.clone());
        }
        resolution
    }

    /// As [`Workspace::resolve`], if the lines are those of `pin`, or of the working copy.
    pub fn resolve_in(
        &self,
        finding: &Finding,
        citation: &Citation,
        pin: Option<&str>,
    ) -> Resolution {
        if citation.is_bare() {
            self.resolve_bare(finding, citation, pin).map_or(Resolution::Unknown, Resolution::Found)
        } else {
            self.resolve_at(citation, pin)
        }
    }

    /// What `citation` refers to by itself. For bare lines that is unknown.
    pub fn resolve_at(&self, citation: &Citation, pin: Option<&str>) -> Resolution {
        let Some(path) = &citation.path else { return self.resolve_name(citation, pin) };
        let resolution = match &citation.link {
            Some(link) => self.resolve_link(link, &path.value, pin),
            None if citation.origin == Origin::Context => self.resolve_path(&path.value, pin),
            None => self.resolve_path(self.without_other_root(&path.value), pin),
        };
        match (resolution, &citation.symbol) {
            (Resolution::Found(located), Some(symbol)) if citation.lines.is_none() => {
                self.find_in(located, &symbol.value, citation.origin)
            }
            (Resolution::Found(located), _) => Resolution::Found(Located {
                lines: citation.lines.map(|lines| lines.value),
                ..located
            }),
            (other, _) => other,
        }
    }

    /// The citations of `finding` that give lines which exist, each with its code.
    pub fn cited_lines<'f>(
        &self,
        finding: &'f Finding,
    ) -> impl Iterator<Item = (&'f Citation, Located)> {
        finding.citations.iter().filter(|citation| citation.lines.is_some()).filter_map(
            |citation| {
                let located = self.resolve(finding, citation).located()?;
                located.valid_lines().map(|_| (citation, located))
            },
        )
    }

    /// The first few files of code that `finding` cites by their paths, each version once.
    pub fn cited_files(&self, finding: &Finding) -> Vec<Located> {
        let mut files: Vec<Located> = Vec::new();
        let by_path = finding.citations.iter().filter(|citation| citation.path.is_some());
        for located in by_path.filter_map(|citation| self.resolve(finding, citation).located()) {
            let is_new = files.iter().all(|seen| !Arc::ptr_eq(&seen.file, &located.file));
            if is_new && files.len() < MOST_CITED_FILES && is_source(&located.file.name) {
                files.push(Located { lines: None, ..located });
            }
        }
        files
    }

    fn resolve_link(&self, link: &RepoLink, path: &str, pin: Option<&str>) -> Resolution {
        if link.repository.is_empty() {
            return Resolution::External;
        }
        let repository = history::repository_of_link(self, link);
        // A branch's name may hold a `/`, and the root may be a folder inside the repository.
        let root_name = self.root().file_name().unwrap_or_default().to_string_lossy();
        let below_root = path.split_once(&format!("{root_name}/")).map(|(_, rest)| rest);
        let after_branch = path
            .split_once('/')
            .map(|(_, rest)| rest)
            .filter(|_| repository.is_some() && link.commit().is_none());
        let in_repository = repository.map(|folder| paths::join(folder, path));
        let mut attempts =
            [in_repository.as_deref(), Some(path), below_root, after_branch].into_iter().flatten();
        let found = attempts.find_map(|attempt| match self.resolve_path(attempt, pin) {
            Resolution::Missing { .. } => None,
            other => Some(other),
        });
        match (found, repository) {
            (Some(Resolution::Found(located)), None) => {
                Resolution::Found(Located { certain: false, ..located })
            }
            (Some(Resolution::Ambiguous(_)) | None, None) => Resolution::External,
            (Some(resolution), _) => resolution,
            (None, Some(_)) => self.resolve_path(path, pin),
        }
    }

    fn resolve_path(&self, path: &str, pin: Option<&str>) -> Resolution {
        let mut found = self.find_path(path);
        let mut unreadable = None;
        if let Some(revision) = pin {
            if !self.is_indexed() {
                return Resolution::Unknown;
            }
            match self.find_path_at(revision, path, &found) {
                Ok(PathMatch::One(name)) => match self.read_pinned(revision, &name) {
                    Ok(Some(located)) => return Resolution::Found(located),
                    Ok(None) => {}
                    Err(why) => unreadable = Some(why),
                },
                Ok(several @ PathMatch::Several(_)) => found = several,
                // The file may have been renamed since. If not, it is untracked or a submodule's,
                // and is found in the working copy alone.
                Ok(_) => {
                    if let PathMatch::One(name) = &found
                        && let Some(old) = history::counterpart(self, name, None, pin)
                        && let Ok(Some(located)) = self.read_pinned(revision, &old.name)
                    {
                        return Resolution::Found(located);
                    }
                }
                Err(why) => unreadable = Some(why),
            }
        }
        match found {
            // Cited code is quoted, and a finding that came with the repository could cite any file.
            PathMatch::One(name) if paths::is_hidden(&name) => {
                Resolution::Opaque { name, why: ReadError::Hidden }
            }
            PathMatch::One(name) => match self.file(&name) {
                Ok(file) => {
                    let unread = pin
                        .zip(unreadable)
                        .map(|(commit, why)| Pin::Unreadable { commit: commit.to_owned(), why });
                    Resolution::Found(Located {
                        file,
                        lines: None,
                        pin: unread.unwrap_or(Pin::None),
                        certain: pin.is_none(),
                    })
                }
                Err(why) => Resolution::Opaque { name, why },
            },
            PathMatch::Several(names) => Resolution::Ambiguous(names),
            PathMatch::None => {
                Resolution::Missing { what: Absent::File, certain: unreadable.is_none() }
            }
            PathMatch::OutsideRoot => {
                Resolution::Missing { what: Absent::OutsideRoot, certain: true }
            }
            PathMatch::Unknown => Resolution::Unknown,
        }
    }

    fn read_pinned(&self, revision: &str, name: &str) -> Result<Option<Located>, HistoryError> {
        let commit = history::commit_of(self, name, revision)?;
        let file =
            history::file_at(self, revision, name)?.filter(|file| !paths::is_hidden(&file.name));
        Ok(file.map(|file| Located::new(file, None, Some(&commit))))
    }
}

#[cfg(test)]
mod tests;
