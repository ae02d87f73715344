//! Finds the file that bare lines, such as `line 42`, are in. Where two files would do, it says none.

use std::sync::Arc;

use findings_code::{has_outline, language_of};
use findings_syntax::{Citation, Finding, Origin, Role, Tie};
use findings_text::Span;

use super::NamedCode;
use crate::{Code, Located, Symbol, Workspace};

/// Each bare line is held against the citations of its finding, so only so many of those are.
const MOST_CITATIONS: usize = 256;
const MOST_FILES: usize = 12;
/// How far back in its paragraph, in bytes, the function that a line belongs to is looked for.
const REACH: usize = 400;

/// A file that the lines may be in.
#[derive(Clone)]
struct Candidate {
    located: Located,
    code: Arc<Code>,
}

impl Workspace<'_> {
    pub(super) fn resolve_bare(
        &self,
        finding: &Finding,
        citation: &Citation,
        pin: Option<&str>,
    ) -> Option<Located> {
        let file = match citation.tie {
            Tie::To(span) | Tie::After(span) => {
                self.file_named_by(finding, finding.citation_at(span.start)?, pin)?
            }
            Tie::Elsewhere => return None,
            Tie::None => {
                Located { certain: false, ..Search { ws: self, finding, citation, pin }.file()? }
            }
        };
        Some(Located { lines: citation.lines.map(|lines| lines.value), ..file })
    }

    /// A link's own commit holds for the lines that are given beside it.
    fn file_named_by(
        &self,
        finding: &Finding,
        citation: &Citation,
        pin: Option<&str>,
    ) -> Option<Located> {
        let own_pin = citation.commit();
        match citation.path {
            Some(_) => self
                .resolve_at(&Citation { symbol: None, ..citation.clone() }, own_pin.or(pin))
                .located(),
            None => self.resolve_in(finding, citation, pin).located(),
        }
    }
}

struct Search<'a> {
    ws: &'a Workspace<'a>,
    finding: &'a Finding,
    citation: &'a Citation,
    pin: Option<&'a str>,
}

impl<'a> Search<'a> {
    fn file(&self) -> Option<Located> {
        let cited = self.cited_paths();
        let home = self.home(&cited);
        let language = cited.iter().filter_map(|it| it.contract_file()).find_map(language_of);
        let language = language.unwrap_or_else(|| self.ws.audited_languages()[0]);
        let read = |span: &Span| NamedCode::read(self.finding.slice(*span), language);
        let beside: Vec<NamedCode> =
            self.citation.beside.iter().map(read).filter(|it| !it.is_nothing()).collect();
        if let Some(told) = self.by_what_is_beside(&beside, home.as_ref(), &cited) {
            return told.map(|it| it.located);
        }
        // A proof's lines may be those of its own test, and a block's margin may be another program's.
        let is_in_proof = self.finding.role_at(self.citation.span.start) == Some(Role::Poc);
        let is_in_block = self.citation.origin == Origin::Fence && !beside.is_empty();
        let function = self.names_before().map(|span| read(&span)).find_map(|name| {
            Some((self.declarers(&name), name)).filter(|(declarers, _)| !declarers.is_empty())
        });
        let lines = self.citation.lines?.value;
        if let Some((declarers, name)) = function
            && home.as_ref().is_none_or(|home| !name.occurs_in(&home.code))
        {
            return only(declarers.into_iter().filter(|it| name.is_at(&it.code, lines)))
                .map(|it| it.located);
        }
        home.filter(|_| !is_in_proof && !is_in_block).map(|it| it.located)
    }

    /// `None` if no file has what stands beside the lines; else the file, if that tells one.
    fn by_what_is_beside(
        &self,
        beside: &[NamedCode],
        home: Option<&Candidate>,
        cited: &[&Citation],
    ) -> Option<Option<Candidate>> {
        let lines = self.citation.lines?.value;
        let is_at = |file: &Candidate| beside.iter().any(|it| it.is_at(&file.code, lines));
        let declares =
            |file: &Candidate| beside.iter().any(|it| !it.declared_in(&file.code).is_empty());
        let has = |file: &Candidate| beside.iter().any(|it| it.occurs_in(&file.code));
        if beside.is_empty() {
            return None;
        }
        if let Some(home) = home.filter(|home| is_at(home)) {
            return Some(Some(home.clone()));
        }
        let mut files: Vec<Candidate> =
            home.cloned().into_iter().chain(self.files_of(cited)).collect();
        let own_count = files.len();
        files.extend(beside.iter().flat_map(|it| self.declarers(it)));
        let own_holder = only(files[..own_count].iter().filter(|file| has(file)).cloned());
        let told = only(files.iter().filter(|file| is_at(file)).cloned())
            .or_else(|| home.filter(|home| declares(home)).cloned())
            .or_else(|| only(files.iter().filter(|file| has(file)).cloned()))
            .or_else(|| own_holder.filter(declares));
        files.iter().any(has).then_some(told)
    }

    /// The file that the finding is about: the only one in the first of these that names any: the
    /// paragraph so far, the title and the location, the whole finding, its report, the scope.
    fn home(&self, cited: &[&Citation]) -> Option<Candidate> {
        let (finding, own) = (self.finding, self.citation.span);
        let paragraph =
            finding.block_at(own.start).map_or(own, |block| Span::new(block.span.start, own.start));
        let is_location = |it: &Citation| {
            it.origin == Origin::Context
                || finding.anchor().covers(it.span)
                || finding.is_location(it.span.start)
        };
        let is_outside_proof = |it: &Citation| {
            Role::makes_the_case(finding.role_at(it.span.start))
                && finding.role_at(it.span.start) != Some(Role::Poc)
        };
        let tests: [&dyn Fn(&Citation) -> bool; 3] =
            [&|it| paragraph.covers(it.span), &is_location, &is_outside_proof];
        for test in tests {
            let named: Vec<&Citation> = cited.iter().copied().filter(|it| test(it)).collect();
            if !named.is_empty() {
                // A file that is not here may be the one that is meant.
                let files: Option<Vec<_>> =
                    distinct_paths(&named).map(|it| self.file_of(it)).collect();
                return only(files?.into_iter());
            }
        }
        let name = match &finding.report_file {
            Some(path) => path.clone(),
            None => Option::clone(&self.ws.memo((), only_file_in_scope))?,
        };
        self.candidate(self.ws.resolve_path(self.ws.without_other_root(&name), self.pin).located()?)
    }

    fn cited_paths(&self) -> Vec<&'a Citation> {
        let all = self.finding.citations.iter().take(MOST_CITATIONS);
        all.filter(|it| it.contract_file().is_some() || (it.path.is_some() && it.lines.is_some()))
            .collect()
    }

    fn files_of(&self, cited: &[&Citation]) -> Vec<Candidate> {
        distinct_paths(cited).filter_map(|it| self.file_of(it)).collect()
    }

    fn file_of(&self, citation: &Citation) -> Option<Candidate> {
        self.candidate(self.ws.file_named_by(self.finding, citation, self.pin)?)
    }

    /// The files that implement a function or a contract of that name, in `name`'s owner if it has one.
    fn declarers(&self, name: &NamedCode) -> Vec<Candidate> {
        let mut symbols =
            name.name.map(|name| self.ws.declarations_named(name)).unwrap_or_default();
        symbols.retain(|symbol| {
            let kind = symbol.declaration().kind;
            (kind.is_callable() || kind.is_contract()) && symbol.is_implemented()
        });
        let is_owners =
            |symbol: &Symbol| name.is_owned_by(symbol.file.outline(), symbol.declaration());
        if symbols.iter().any(is_owners) {
            symbols.retain(is_owners);
        }
        symbols.dedup_by(|a, b| a.file.name == b.file.name);
        let files = symbols
            .iter()
            .take(MOST_FILES)
            .filter_map(|it| self.ws.resolve_path(&it.file.name, self.pin).located());
        files.filter_map(|located| self.candidate(located)).collect()
    }

    /// What stands in backticks before the lines in their paragraph, the nearest first.
    fn names_before(&self) -> impl Iterator<Item = Span> {
        let own = self.citation.span.start;
        let start = self.finding.block_at(own).map_or(own, |block| block.span.start);
        let near = Span::new(start.max(own.saturating_sub(REACH)), own);
        near.select(&self.finding.code_spans, |span| *span).iter().rev().copied()
    }

    fn candidate(&self, located: Located) -> Option<Candidate> {
        Some(Candidate { code: self.ws.code_of(&located)?, located })
    }
}

fn distinct_paths<'c>(cited: &[&'c Citation]) -> impl Iterator<Item = &'c Citation> {
    let mut seen = rustc_hash::FxHashSet::default();
    cited
        .iter()
        .copied()
        .filter(move |it| seen.insert(it.path.as_ref().map(|path| &path.value)))
        .take(MOST_FILES)
}

/// The one file among `files`, if all are the same.
fn only(mut files: impl Iterator<Item = Candidate>) -> Option<Candidate> {
    let first = files.next()?;
    files.all(|other| other.located.file.name == first.located.file.name).then_some(first)
}

fn only_file_in_scope(ws: &Workspace) -> Option<String> {
    let is_audited = |name: &&String| {
        has_outline(name) && ws.role_of(name).is_production() && ws.is_in_scope(name)
    };
    let mut files = ws.listing().files.iter().filter(is_audited);
    files.next().filter(|_| files.next().is_none()).cloned()
}
