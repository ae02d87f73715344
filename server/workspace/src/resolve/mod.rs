//! From a citation to the code that it means. Doubt is an answer: what cannot be told is
//! `Unknown`, and what is only likely is not `certain`.

mod path;

use std::sync::Arc;

use findings_syntax::{Citation, Finding, Lines, Origin, RepoLink};

pub use self::path::PathMatch;
use crate::{HistoryError, Member, ReadError, SourceFile, Symbol, Workspace, paths};

#[derive(Clone, Debug)]
pub enum Resolution {
    Found(Located),
    /// It names a folder, or a file that exists but cannot be read as text.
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
    /// The index is loading, or the name may belong to code that is not here.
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

impl Resolution {
    pub fn located(self) -> Option<Located> {
        match self {
            Self::Found(located) => Some(located),
            _ => None,
        }
    }
}

impl Located {
    /// The lines, if they run forward and all exist.
    pub fn valid_lines(&self) -> Option<Lines> {
        self.lines.filter(|lines| {
            1 <= lines.first
                && lines.first <= lines.last
                && lines.last <= self.file.text.line_count()
        })
    }
}

impl Workspace<'_> {
    /// What `citation`, one of `finding`'s, refers to.
    pub fn resolve(&self, finding: &Finding, citation: &Citation) -> Resolution {
        let own_pin = citation.link.as_ref().and_then(RepoLink::commit).map(str::to_owned);
        let pin = own_pin.or_else(|| self.pin_of(finding));
        self.resolve_at(citation, pin.as_deref())
    }

    /// What `citation` refers to if its lines are those of `pin`, or of the working copy.
    pub fn resolve_at(&self, citation: &Citation, pin: Option<&str>) -> Resolution {
        let Some(path) = &citation.path else { return self.resolve_name(citation) };
        let resolution = match &citation.link {
            Some(link) => self.resolve_link(link, &path.value, pin),
            None => self.resolve_path(&path.value, pin),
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

    fn resolve_link(&self, link: &RepoLink, path: &str, pin: Option<&str>) -> Resolution {
        let remote = format!("{}/{}", link.host, link.repository);
        let repositories =
            std::iter::once("").chain(self.listing().repositories.iter().map(String::as_str));
        let mut ours = repositories.filter(|folder| {
            self.remotes(folder).iter().any(|own| own.eq_ignore_ascii_case(&remote))
        });
        let repository = ours.next_back();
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
                // An untracked file or a submodule's is found in the working copy alone.
                Ok(_) => {}
                Err(why) => unreadable = Some(why),
            }
        }
        match found {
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
        let commit = self.tree(self.listing().repository_of(name), revision)?.commit.clone();
        let file = self.file_at(revision, name)?;
        Ok(file.map(|file| Located { file, lines: None, pin: Pin::Read { commit }, certain: true }))
    }

    /// `path:symbol`. A member that the file's contract inherits counts.
    fn find_in(&self, located: Located, symbol: &str, origin: Origin) -> Resolution {
        let outline = located.file.outline();
        if let Some(declaration) =
            outline.declarations.iter().find(|found| found.name.value == symbol)
        {
            return Resolution::Found(Located { lines: Some(declaration.lines), ..located });
        }
        let mut is_missing = paths::is_solidity(&located.file.name) && !outline.has_errors;
        for (index, _) in
            outline.declarations.iter().enumerate().filter(|(_, found)| found.kind.is_contract())
        {
            match self.member(&Symbol { file: located.file.clone(), index }, symbol) {
                Member::Found(member) => return found_symbol(&member),
                Member::Missing => {}
                Member::Unknown => is_missing = false,
            }
        }
        if is_missing && !located.file.text.contains(symbol) {
            Resolution::Missing {
                what: Absent::Symbol(located.file),
                certain: located.certain && origin == Origin::Context,
            }
        } else {
            Resolution::Found(located)
        }
    }

    /// `Contract::symbol`, in the working copy.
    fn resolve_name(&self, citation: &Citation) -> Resolution {
        let (Some(contract), Some(symbol)) = (&citation.contract, &citation.symbol) else {
            return Resolution::Unknown;
        };
        let contracts = self.contracts_named(&contract.value);
        let answers: Vec<Member> =
            contracts.iter().map(|contract| self.member(contract, &symbol.value)).collect();
        let mut found: Vec<&Symbol> = answers
            .iter()
            .filter_map(|answer| match answer {
                Member::Found(symbol) => Some(symbol),
                _ => None,
            })
            .collect();
        found.dedup_by_key(|symbol| symbol.file.name.clone());
        match (found.as_slice(), contracts.first()) {
            ([only], _) => found_symbol(only),
            ([_, ..], _) => {
                Resolution::Ambiguous(found.iter().map(|symbol| symbol.file.name.clone()).collect())
            }
            ([], Some(contract))
                if answers.iter().all(|answer| matches!(answer, Member::Missing)) =>
            {
                Resolution::Missing { what: Absent::Symbol(contract.file.clone()), certain: false }
            }
            ([], _) => Resolution::Unknown,
        }
    }
}

fn found_symbol(symbol: &Symbol) -> Resolution {
    let lines = Some(symbol.declaration().lines);
    Resolution::Found(Located { file: symbol.file.clone(), lines, pin: Pin::None, certain: true })
}

#[cfg(test)]
mod tests;
