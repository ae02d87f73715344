//! Whether a finding seems to be about what a known issue or an exclusion is about.
//!
//! Shared words prove nothing, so a resemblance only ever raises a question.

use findings_platforms::program::Vocabulary;
use findings_syntax::{Finding, Role};
use findings_text::Span;

use crate::{GateResult, Remark};

/// A report says what it is about at its start.
const PARAGRAPHS: usize = 6;
const LONG_TEXT: usize = 20;
/// So that a hostile program file cannot fill the editor with questions.
const MOST_RESEMBLANCES: usize = 20;

/// What a finding says that it is about.
pub(super) struct Gist {
    title: (Span, Vocabulary),
    paragraphs: Vec<(Span, Vocabulary)>,
}

pub(super) struct Resemblance {
    pub span: Span,
    /// The words in common, quoted.
    pub words: String,
}

impl Gist {
    /// `subject` is the name of the affected file, which counts as part of the title.
    pub fn of(finding: &Finding, subject: &str) -> Self {
        let title = format!("{} {subject}", finding.title_text().unwrap_or_default());
        let described =
            finding.sections.iter().filter(|section| section.role.is_some_and(Role::describes));
        let mut places: Vec<Span> = described.map(|section| section.body).collect();
        if places.is_empty() {
            places.push(finding.preamble);
        }
        let paragraphs =
            places.into_iter().flat_map(|place| finding.prose_in(place)).take(PARAGRAPHS);
        Self {
            title: (finding.anchor(), Vocabulary::of(&title)),
            paragraphs: paragraphs
                .map(|span| (span, Vocabulary::of(finding.slice(span))))
                .collect(),
        }
    }

    pub fn resembles_issue(&self, issue: &Vocabulary) -> Option<Resemblance> {
        let (span, title) = &self.title;
        let words = issue.shared_words(title);
        let names_it = !issue.shared_names(title).is_empty() && words.len() >= 2;
        let half = words.len() * 2 >= issue.len().min(title.len());
        // A long text shares a few words with many a title by chance.
        let enough = if issue.len() > LONG_TEXT { 4 } else { 3 };
        let is_alike = names_it || (words.len() >= enough && half) || has_most_of(&words, issue);
        is_alike.then(|| Resemblance::new(*span, &words)).or_else(|| self.in_paragraph(issue))
    }

    /// An exclusion is often one name: of a contract, a role or a feature.
    pub fn resembles_exclusion(&self, exclusion: &Vocabulary) -> Option<Resemblance> {
        let (span, title) = &self.title;
        let names = [exclusion.shared_names(title), exclusion.proper_nouns_in(title)].concat();
        if names.is_empty() {
            self.resembles_issue(exclusion)
        } else {
            Some(Resemblance::new(*span, &names))
        }
    }

    fn in_paragraph(&self, term: &Vocabulary) -> Option<Resemblance> {
        self.paragraphs.iter().find_map(|(span, paragraph)| {
            let words = term.shared_words(paragraph);
            // A cosine of one third, without the square root.
            let is_close =
                words.len() >= 6 && 9 * words.len().pow(2) >= term.len() * paragraph.len();
            let has_most = words.len() >= 3 && has_most_of(&words, term);
            (is_close || has_most).then(|| Resemblance::new(*span, &words))
        })
    }
}

/// Those of `remarks` that are decided, and then the first of those that only raise a question.
pub(super) fn decided_first(remarks: impl Iterator<Item = Remark>) -> Vec<Remark> {
    let (mut decided, open): (Vec<_>, Vec<_>) =
        remarks.partition(|remark| remark.result != GateResult::Uncertain);
    decided.extend(open.into_iter().take(MOST_RESEMBLANCES));
    decided
}

fn has_most_of(shared: &[&str], term: &Vocabulary) -> bool {
    let is_all = !shared.is_empty() && shared.len() == term.len();
    is_all || (shared.len() >= 2 && shared.len() * 3 >= term.len() * 2)
}

impl Resemblance {
    fn new(span: Span, words: &[&str]) -> Self {
        const SHOWN: usize = 6;
        let quoted: Vec<_> = words.iter().take(SHOWN).map(|word| format!("\"{word}\"")).collect();
        Self { span, words: quoted.join(", ") }
    }
}
