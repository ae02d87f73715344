//! From the code back to the findings that cite it.

use std::sync::Arc;

use findings_syntax::{Citation, Finding, Origin, Severity};
use findings_text::Lines;

use crate::{FileKind, FindingFile, Target, Workspace, history};

/// A citation of some lines of the working copy.
#[derive(Clone, Copy)]
pub struct Citing<'a> {
    pub file: &'a FindingFile,
    pub finding: &'a Finding,
    pub citation: &'a Citation,
    /// Where the cited code is now.
    pub lines: Lines,
}

impl Citing<'_> {
    /// The most severe first.
    pub fn one_of_each_finding(mut all: Vec<Self>) -> Vec<Self> {
        all.sort_by_key(|it| {
            (Severity::rank(it.finding.severity()), &it.file.path, it.citation.span)
        });
        all.dedup_by(|a, b| std::ptr::eq(a.finding, b.finding));
        all
    }

    pub fn target(&self) -> Target {
        Target { span: self.citation.span, ..Target::finding(self.file, self.finding) }
    }
}

/// The name of a file and its lines, with the places of the finding and of its citation.
struct CitedNow(Vec<(String, Lines, usize, usize)>);

impl<'a> Workspace<'a> {
    /// Every citation of lines that are now in the file of that name, in the order of those lines.
    pub fn citing(&self, name: &str) -> Vec<Citing<'a>> {
        let files = Vec::from_iter(self.documents().filter(|file| file.kind == FileKind::Findings));
        let cited = |ws: &Workspace, file: &&Arc<FindingFile>| {
            ws.memo(file.path.clone(), |ws| {
                ws.document(&file.path).map_or(CitedNow(Vec::new()), |file| ws.cited_now(file))
            })
        };
        let mut all = Vec::new();
        for (file, cited) in files.iter().zip(self.par_map(&files, cited)) {
            all.extend(cited.0.iter().filter(|entry| entry.0 == name).map(
                |&(_, lines, finding, citation)| {
                    let finding = &*file.document.findings[finding];
                    Citing { file, finding, citation: &finding.citations[citation], lines }
                },
            ));
        }
        all.sort_by_key(|citing| citing.lines);
        all
    }

    /// One citation of each finding that cites any of those lines.
    pub fn findings_citing(&self, name: &str, lines: Lines) -> Vec<Citing<'a>> {
        let mut all = self.citing(name);
        all.retain(|it| it.lines.overlaps(lines));
        Citing::one_of_each_finding(all)
    }

    fn cited_now(&self, file: &FindingFile) -> CitedNow {
        let mut cited = Vec::new();
        for (place, finding) in file.document.findings.iter().enumerate() {
            for (index, citation) in
                finding.citations.iter().enumerate().filter(|(_, citation)| is_place(citation))
            {
                let located = self
                    .resolve(finding, citation)
                    .located()
                    .filter(|located| located.valid_lines().is_some());
                let now = located.and_then(|located| history::place_now(self, &located));
                cited.extend(
                    now.and_then(|now| Some((now.file.name.clone(), now.lines?, place, index))),
                );
            }
        }
        CitedNow(cited)
    }
}

/// Whether `citation` points the reader at code, unlike a file or a function named in passing.
pub fn is_place(citation: &Citation) -> bool {
    citation.lines.is_some() || citation.link.is_some() || citation.origin == Origin::Context
}
