//! One finding under review, and what its folder lacks.

use findings_poc::Poc;
use findings_workspace::{ReadError, Workspace};

use crate::{Grade, IndexEntry, RESULT_FILE, ReviewEntry, Row, STATE_FILE, StateLine, Status};

#[derive(Clone, Debug)]
pub struct Item {
    pub listed: IndexEntry,
    pub progress: Progress,
    /// The documents in its folder. There should be one.
    pub documents: Vec<Grade>,
    /// The name of its PoC, if that exists.
    pub poc: Option<String>,
    /// What is wrong with it, besides missing files. Each follows its id.
    pub problems: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    Remaining,
    Taken(StateLine),
}

impl Item {
    pub fn entry(&self) -> Option<&ReviewEntry> {
        match &self.progress {
            Progress::Taken(StateLine::Done(entry)) => Some(entry),
            _ => None,
        }
    }

    pub fn is_pending(&self) -> bool {
        self.progress == Progress::Taken(StateLine::Pending)
    }

    /// Its PoC, as a run knows it.
    pub fn runnable(&self) -> Option<Poc> {
        self.poc.clone().map(|name| Poc { name, ..Poc::default() })
    }

    /// The files that its result calls for and its folder lacks.
    pub fn missing(&self) -> &[String] {
        self.entry().map_or(&[], |entry| &entry.missing)
    }

    /// Its line under Processed Findings, unless that is a reviewer's own and cannot be read.
    pub(crate) fn line(&self) -> Option<String> {
        self.entry()
            .map(ReviewEntry::to_string)
            .or_else(|| self.is_pending().then(|| StateLine::pending(&self.listed.id)))
    }

    /// `STATE.md` may come from anywhere, and an id must not lead out of the review.
    pub fn has_folder(&self) -> bool {
        !self.listed.id.contains(['/', '\\', ':']) && !self.listed.id.trim_matches('.').is_empty()
    }

    /// Takes its progress from its result, and says whether it has that file.
    pub(crate) fn read_result(&mut self, ws: &Workspace, name: &str) -> bool {
        let read = match ws.file(name) {
            Err(ReadError::NotFound) => return false,
            Err(error) => Err(format!("it {error}")),
            Ok(file) => {
                let line = file
                    .text
                    .trim_start_matches('\u{feff}')
                    .trim()
                    .split(['\r', '\n'])
                    .next()
                    .unwrap_or_default();
                ReviewEntry::read(&Row::parse(&file.text, file.text.span_of(line)))
                    .map_err(|problem| problem.value)
            }
        };
        match read {
            Ok(entry) if entry.id != self.listed.id => self.problems.push(format!(
                "has the {RESULT_FILE} of {}; move that file, or correct it",
                entry.id
            )),
            Ok(mut entry) => {
                let noted =
                    self.entry().filter(|old| old.status == entry.status && entry.notes.is_empty());
                entry.notes.extend(noted.into_iter().flat_map(|old| old.notes.clone()));
                self.progress = Progress::Taken(StateLine::Done(entry));
            }
            Err(why) => self.problems.push(format!(
                "has a {RESULT_FILE} that cannot be read ({why}); correct it, or record it again"
            )),
        }
        true
    }

    pub(crate) fn check(&mut self, has_result: bool, poc: &str) {
        if self.documents.len() > 1 {
            let names: Vec<_> =
                self.documents.iter().map(|grade| grade.kind.layout().file_name).collect();
            self.problems.push(format!("has {}; keep one", names.join(" and ")));
        }
        match &mut self.progress {
            Progress::Taken(StateLine::Done(entry)) => {
                let kind = entry.status.kind();
                let document = self.documents.iter().find(|grade| grade.kind == kind);
                let wanted = [
                    (RESULT_FILE, has_result),
                    (kind.layout().file_name, document.is_some()),
                    (poc, self.poc.is_some() || entry.status == Status::Duplicate),
                ];
                entry.missing = wanted
                    .iter()
                    .filter(|(_, is_there)| !is_there)
                    .map(|(file, _)| (*file).to_owned())
                    .collect();
                let differs = document.and_then(|grade| grade.disagreement(entry));
                self.problems.extend(differs.map(|what| {
                    format!(
                        "is recorded with {what}, but its {} says otherwise; record it again",
                        kind.layout().file_name
                    )
                }));
            }
            Progress::Taken(StateLine::Unreadable(why)) => {
                self.problems.push(format!("has a line in {STATE_FILE} that cannot be read ({}); correct it, or release the finding", why.value));
            }
            _ => {}
        }
    }
}
