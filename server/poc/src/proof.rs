//! What a finding offers as proof, and how much that shows. Nothing is run here.
//!
//! The score, triage, export and the choice between duplicates all ask this module, so that they
//! cannot disagree about a PoC.

use std::sync::Arc;

use findings_syntax::{Fence, Finding, Role};
use findings_text::{Span, WordList, name_parts, word_list};
use findings_workspace::{FindingFile, PathMatch, SourceFile, Workspace};

use crate::{PocOutcome, last_run, pocs};

static TEST_MARKS: WordList = word_list!("test-marks");
static PRINTING: WordList = word_list!("printing");
static ATTACHMENTS: WordList = word_list!("attachments");

/// At most this many of a finding's PoC files are read to rate it.
const MOST_FILES: usize = 8;

/// Ordered from the least proof to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    Absent,
    /// A scenario in words. Only the score, which reads the sentences, can tell that there is one.
    Written,
    /// Code whose last run failed.
    Failing,
    /// Code that checks no outcome, or that we cannot read.
    Coded,
    /// A test that checks or prints the outcome.
    Asserting,
    /// Code whose last run passed.
    Passing,
}

/// The text of a finding's PoC.
pub struct Proof<'a> {
    pub finding: &'a Finding,
    /// The bodies of its PoC sections.
    pub sections: Vec<Span>,
    /// The code blocks in those sections, and the tests that stand in any other.
    pub fences: Vec<&'a Fence>,
    /// Each with the reference to it.
    pub files: Vec<(Span, Arc<SourceFile>)>,
}

impl Strength {
    /// How much the code that `finding` offers shows.
    pub fn of_code(ws: &Workspace, file: &FindingFile, finding: &Finding) -> Self {
        match last_run(ws, file, finding).current() {
            PocOutcome::ExecutedPass => return Self::Passing,
            PocOutcome::ExecutedFail => return Self::Failing,
            _ => {}
        }
        let blocks = finding.code_blocks().filter(|(role, _)| Role::makes_the_case(*role));
        let inline = blocks.map(|(role, code)| Self::of_block(role, code));
        let paths = finding.poc_paths.iter().take(MOST_FILES);
        let in_files = paths.map(|path| Self::of_file(ws, &path.value));
        let attached = has_attachment(finding).then_some(Self::Coded);
        inline.chain(in_files).chain(attached).max().unwrap_or(Self::Absent)
    }

    pub fn is_code(self) -> bool {
        self > Self::Written
    }

    pub fn shows_outcome(self) -> bool {
        self >= Self::Asserting
    }

    fn of_block(role: Option<Role>, code: &str) -> Self {
        let is_test = is_test(role, code);
        if is_test && identifiers(code).any(checks_outcome) {
            Self::Asserting
        } else if is_test || (role == Some(Role::Poc) && code.contains('(')) {
            Self::Coded
        } else {
            Self::Absent
        }
    }

    /// A file that is there but cannot be read gets the benefit of the doubt.
    fn of_file(ws: &Workspace, path: &str) -> Self {
        match ws.find_path(path) {
            PathMatch::One(name) => ws
                .file(&name)
                .map_or(Self::Coded, |file| Self::of_block(Some(Role::Poc), &file.text)),
            PathMatch::None | PathMatch::OutsideRoot => Self::Absent,
            PathMatch::Several(_) | PathMatch::Unknown => Self::Coded,
        }
    }
}

impl<'a> Proof<'a> {
    pub fn of(ws: &Workspace, file: &FindingFile, finding: &'a Finding) -> Self {
        let files = pocs(ws, file, finding).into_iter();
        Self {
            finding,
            sections: finding.sections_of(Role::Poc).map(|section| section.body).collect(),
            fences: proving_fences(finding).collect(),
            files: files.filter_map(|poc| Some((poc.span, ws.file(&poc.name).ok()?))).collect(),
        }
    }

    /// Each block and file of code, with the tag of its language.
    pub fn code(&self) -> impl Iterator<Item = (&str, &str)> {
        let fences = self
            .fences
            .iter()
            .map(|fence| (fence.language.as_str(), self.finding.slice(fence.code)));
        fences.chain(self.files.iter().map(|(_, file)| (file.fence_tag(), file.text.as_str())))
    }

    /// All of it, prose too, in lower case.
    pub fn text(&self) -> String {
        let is_in_section = |span: &Span| self.sections.iter().any(|body| body.covers(*span));
        let elsewhere =
            self.fences.iter().map(|fence| fence.span).filter(|span| !is_in_section(span));
        let own =
            self.sections.iter().copied().chain(elsewhere).map(|span| self.finding.slice(span));
        let files = self.files.iter().map(|(_, file)| file.text.as_str());
        own.chain(files).collect::<Vec<_>>().join("\n").to_ascii_lowercase()
    }

    /// The links and images in its prose.
    pub fn links(&self) -> impl Iterator<Item = &str> {
        let links = self
            .finding
            .links
            .iter()
            .filter(|link| self.finding.role_at(link.span.start) == Some(Role::Poc));
        links.map(|link| link.url.value.as_str())
    }

    /// Whether some of it is hosted elsewhere, where we cannot read it.
    pub fn is_attached(&self) -> bool {
        has_attachment(self.finding)
    }
}

/// Whether `code`, in a section of that role, is a test and not a quotation.
pub fn is_test(role: Option<Role>, code: &str) -> bool {
    TEST_MARKS.iter().any(|mark| code.contains(mark))
        || (role == Some(Role::Poc) && identifiers(code).any(is_assertion))
}

/// The blocks of the PoC's section, and the tests in the sections that make the case.
pub(crate) fn proving_fences(finding: &Finding) -> impl Iterator<Item = &Fence> {
    finding.fences.iter().filter(|fence| match finding.role_at(fence.span.start) {
        Some(Role::Poc) => true,
        role => Role::makes_the_case(role) && is_test(role, finding.slice(fence.code)),
    })
}

/// Whether a call of the function `name` asserts something.
pub fn is_assertion(name: &str) -> bool {
    name.starts_with("assert")
        || matches!(name, "expect" | "expectRevert" | "expectEmit" | "expectCall")
}

/// Whether `name` prints, as `console2`, `log_named_uint` and `logBytes` do and `logic` does not.
pub fn is_printing(name: &str) -> bool {
    let first = name_parts(name).next().unwrap_or_default();
    name.starts_with(first) && PRINTING.contains(&first.trim_end_matches(char::is_numeric))
}

/// The words of `code`, in any language, that are longer than a letter.
pub fn identifiers(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| word.len() > 1)
}

fn checks_outcome(name: &str) -> bool {
    is_assertion(name) || is_printing(name) || name == "require"
}

/// A gist is taken for a PoC wherever it is linked, and an archive only in the PoC's section.
fn has_attachment(finding: &Finding) -> bool {
    finding.links.iter().any(|link| {
        let is_in_poc = finding.role_at(link.span.start) == Some(Role::Poc);
        link.url.value.starts_with("https://gist.")
            || (is_in_poc && ATTACHMENTS.iter().any(|sign| link.url.value.contains(sign)))
    })
}

#[cfg(test)]
mod tests {
    use findings_workspace::testing::Fixture;

    use super::*;

    fn strength(statement: &str) -> Strength {
        let fixture = Fixture::new(&format!(
            "--- findings/a.md\n# Theft\n## Proof of Concept\n```solidity\nfunction test_a() public {{ {statement} }}\n```"
        ));
        let (file, finding) = fixture.finding();
        Strength::of_code(&fixture.workspace(), file, finding)
    }

    #[test]
    fn a_name_that_only_starts_like_a_check_checks_nothing() {
        for call in ["logic.withdraw();", "printer.mint();", "requiredAmount = f();"] {
            assert_eq!(strength(call), Strength::Coded, "{call}");
        }
        for call in [
            "console2.log(a);",
            "emit log_named_uint(a);",
            "require(a);",
            "assertEq(a, b);",
            "vm.expectCall(a, b);",
        ] {
            assert_eq!(strength(call), Strength::Asserting, "{call}");
        }
    }
}
