//! The receipt of a finding: every reference that it makes to the code, as verified, wrong or
//! unchecked. The diagnostics, the score, triage and export all read this one answer.

use std::fmt;
use std::iter::Sum;
use std::sync::Arc;

use findings_syntax::Finding;
use findings_workspace::{FindingFile, Workspace};

use crate::claims::ShownClaim;
use crate::{Fault, Kind, ReceiptRow, Status, Subject, citations, claims, names, quotation};

pub struct Receipt<'a> {
    ws: &'a Workspace<'a>,
    file: &'a FindingFile,
    finding: &'a Finding,
    kept: Arc<Kept<ReceiptRow>>,
}

/// The entries of a finding, when it had that fingerprint and started at `start`.
struct Kept<T> {
    fingerprint: u64,
    start: usize,
    entries: Vec<T>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub verified: usize,
    pub wrong: usize,
    pub unchecked: usize,
}

/// The claims of `finding` on which some code bears, whether or not it settles them.
pub fn shown_claims(ws: &Workspace, file: &FindingFile, finding: &Finding) -> Vec<ShownClaim> {
    let claims = keep(ws, file, finding, |ws, is_finding| {
        if is_finding { claims::shown(ws, finding, &Subject::of(ws, finding)) } else { Vec::new() }
    });
    let moved_by = finding.span.start.cast_signed() - claims.start.cast_signed();
    let moved = |it: ShownClaim| ShownClaim { span: it.span.shifted(moved_by), ..it };
    claims.entries.iter().cloned().map(moved).collect()
}

/// The receipt of `finding`, which is one of the passages of `file`.
pub fn receipt<'a>(
    ws: &'a Workspace<'a>,
    file: &'a FindingFile,
    finding: &'a Finding,
) -> Receipt<'a> {
    let kept = keep(ws, file, finding, |ws, is_finding| check(ws, finding, is_finding));
    Receipt { ws, file, finding, kept }
}

/// The answer of `make`, which is told whether the passage is a finding, until its text or the code changes.
#[track_caller]
fn keep<T: Send + Sync + 'static>(
    ws: &Workspace,
    file: &FindingFile,
    passage: &Finding,
    make: impl FnOnce(&Workspace, bool) -> Vec<T>,
) -> Arc<Kept<T>> {
    let (document, start, fingerprint) =
        (&file.document, passage.span.start, passage.fingerprint());
    let is_finding = document.finding_at(start).is_some_and(|it| it.span == passage.span);
    let siblings = if is_finding { &document.findings } else { &document.surroundings };
    let key = (file.path.clone(), is_finding, siblings.partition_point(|it| it.span.start < start));
    ws.memo_while(
        key,
        |kept: &Kept<T>| kept.fingerprint == fingerprint,
        |ws, _| Kept { fingerprint, start, entries: make(ws, is_finding) },
    )
}

/// Outside its findings a report speaks of tools, methods and other projects, so only its lines count.
fn check(ws: &Workspace, finding: &Finding, is_finding: bool) -> Vec<ReceiptRow> {
    let subject = Subject::of(ws, finding);
    let blocks = quotation::compare_blocks(ws, finding, &subject);
    let mut entries = citations::entries(ws, finding, &blocks);
    if is_finding {
        let mentions = names::mentions(ws, finding, subject.language);
        entries.extend(names::entries(ws, finding, &subject, &mentions));
        entries.extend(blocks.iter().filter_map(|block| block.entry(ws, finding)));
        entries.extend(quotation::statement_entries(ws, finding, &subject));
        entries.extend(claims::entries(ws, finding, &subject));
    } else {
        entries.retain(|entry| {
            finding.citation_at(entry.span.start).is_some_and(|it| finding.has_lines(it))
        });
    }
    entries.sort_by_key(|entry| entry.span);
    entries.shrink_to_fit();
    entries
}

impl Receipt<'_> {
    /// In the order of the text. A fault that the user has switched off leaves its entry unchecked.
    pub fn entries(&self) -> impl Iterator<Item = ReceiptRow> {
        self.kept.entries.iter().map(|entry| self.current(entry))
    }

    /// The entries, each claim with the code that bears on it, and among them the claims that nothing
    /// here can settle. Those are no references, so the totals leave them out.
    pub fn with_code(&self) -> Vec<ReceiptRow> {
        let claims = shown_claims(self.ws, self.file, self.finding);
        let mut rows = Vec::from_iter(self.entries());
        for ShownClaim { span, shown } in claims {
            match rows.iter_mut().find(|it| it.kind == Kind::Claim && it.span.meets(span)) {
                Some(judged) => judged.shown = Some(Box::new(shown)),
                None => rows.push(ReceiptRow::open(span, shown)),
            }
        }
        rows.sort_by_key(|row| row.span);
        rows
    }

    /// The entries that have a fault which the user has not switched off.
    pub fn faulted(&self) -> impl Iterator<Item = ReceiptRow> {
        let faulted = self.kept.entries.iter().filter(|entry| !entry.faults.is_empty());
        faulted.map(|entry| self.current(entry)).filter(|entry| !entry.faults.is_empty())
    }

    /// The faults that make an entry wrong, the gravest first.
    pub fn refutations(&self) -> Vec<Fault> {
        let mut faults: Vec<Fault> =
            self.faulted().flat_map(|entry| entry.faults).filter(Fault::refutes).collect();
        faults.sort_by_key(|fault| std::cmp::Reverse(fault.certainty));
        faults
    }

    /// What a verdict says of the finding's wrong references, if it has any: `has a wrong reference: …`.
    pub fn objection(&self) -> Option<String> {
        let faults = self.refutations();
        let first = faults.first()?;
        let line = self.finding.text.line_of(first.span.start);
        Some(match self.totals().wrong {
            1 => format!("has a wrong reference on line {line}: {}", first.message),
            count => format!("has {count} wrong references, as on line {line}: {}", first.message),
        })
    }

    pub fn totals(&self) -> Totals {
        let status = |entry: &ReceiptRow| match entry.status {
            Status::Wrong => self.current(entry).status,
            other => other,
        };
        self.kept.entries.iter().map(status).map(Totals::from).sum()
    }

    fn current(&self, kept: &ReceiptRow) -> ReceiptRow {
        let mut entry = kept.clone();
        entry.shift(self.finding.span.start.cast_signed() - self.kept.start.cast_signed());
        let is_off = |fault: &Fault| {
            self.ws.settings().silences(&self.file.document, fault.problem.rule(), fault.span.start)
        };
        let (off, on): (Vec<_>, Vec<_>) =
            std::mem::take(&mut entry.faults).into_iter().partition(is_off);
        if let Some(fault) = off.first() {
            entry.status = Status::Unchecked;
            entry.reason = format!("`{}` is switched off here", fault.problem.rule()).into();
        }
        entry.with(on)
    }
}

impl Totals {
    /// Those of all the passages of `file`.
    pub fn of(ws: &Workspace, file: &FindingFile) -> Self {
        file.passages().map(|(_, passage)| receipt(ws, file, passage).totals()).sum()
    }
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }
}

impl From<Status> for Totals {
    fn from(status: Status) -> Self {
        let one = |wanted| usize::from(status == wanted);
        Self {
            verified: one(Status::Verified),
            wrong: one(Status::Wrong),
            unchecked: one(Status::Unchecked),
        }
    }
}

impl Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, next| Self {
            verified: sum.verified + next.verified,
            wrong: sum.wrong + next.wrong,
            unchecked: sum.unchecked + next.unchecked,
        })
    }
}

/// `5 verified, 1 wrong, 2 unchecked`
impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} verified, {} wrong, {} unchecked", self.verified, self.wrong, self.unchecked)
    }
}
