//! A draft or a sheet with its format taken off: what it says about each finding, piece by piece.

use findings_syntax::{is_commit, key};
use findings_text::{WordList, word_list};
use findings_workspace::revision_in;
use sha2::{Digest, Sha256};

use super::stamp::Sent;

static RESPONSE_COLUMNS: WordList = word_list!("response-columns");
static FIX_COLUMNS: WordList = word_list!("fix-columns");
static FIX_FILLERS: WordList = word_list!("fix-fillers");

/// All that stands under one finding's title or in its row; or, with no id and no title, the rest.
#[derive(Default)]
pub(super) struct Chapter {
    /// In a draft, a finding with no id has its number here.
    pub id: String,
    pub title: String,
    pub passages: Vec<Passage>,
    /// The columns of its sheet; `None` in a draft.
    pub columns: Option<Vec<String>>,
    pub sent: Option<Sent>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Passage {
    pub kind: Kind,
    /// The words as a reader sees them, with code in backticks.
    pub text: String,
    /// The bullet or the number before them.
    pub marker: String,
    /// The addresses behind them.
    pub links: Vec<String>,
    pub line: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
    #[default]
    Paragraph,
    Heading(usize),
    Code,
    /// A value under the name of its column or its label, which is in lower case.
    Cell(String),
    /// A note in the margin, by that author.
    Comment(String),
    /// Word shows it as inserted, whole.
    Inserted,
    Picture,
}

/// What a file's reader gives: a passage, or a table's row.
pub(super) enum Unit {
    Passage(Passage),
    Row { cells: Vec<Passage>, is_first: bool },
}

impl Chapter {
    pub fn is_rest(&self) -> bool {
        self.id.is_empty() && self.title.is_empty()
    }
}

impl Passage {
    pub fn new(kind: Kind, text: impl Into<String>, line: Option<usize>) -> Self {
        Self { kind, text: text.into(), line, ..Self::default() }
    }

    pub fn column(&self) -> Option<&str> {
        let Kind::Cell(name) = &self.kind else { return None };
        Some(name)
    }

    /// It stays the same through what a spreadsheet or a word processor does unasked.
    pub fn digest(&self) -> u32 {
        let hasher = match self.column() {
            Some(name @ (key::STATUS | key::SEVERITY)) => {
                hashing(Sha256::new_with_prefix(name), &self.text.to_lowercase().replace('-', ""))
            }
            name => hashing(Sha256::new_with_prefix(name.unwrap_or_default()), &self.text),
        };
        short(hasher)
    }

    pub fn digest_of(text: impl Into<String>) -> u32 {
        Self::new(Kind::Paragraph, text, None).digest()
    }

    /// Its words, with the addresses that they do not show.
    pub fn whole(&self) -> String {
        let unseen = self.links.iter().filter(|link| !self.text.contains(link.as_str()));
        format!(
            "{}{}{}",
            self.marker,
            self.text,
            String::from_iter(unseen.map(|link| format!(" ({link})")))
        )
    }

    /// The commits and links in it, and whether it says no more than those.
    pub fn fixes(&self) -> (Vec<String>, bool) {
        let words = self.text.split(|it: char| it.is_whitespace() || ",;`()[]<>\"".contains(it));
        let words =
            words.map(|word| word.trim_end_matches(['.', ':'])).filter(|word| !word.is_empty());
        let is_fix = |word: &&str| {
            let is_number = word.strip_prefix('#').is_some_and(|it| it.parse::<u32>().is_ok());
            is_commit(word)
                || is_number
                || (crate::html::is_web_address(word) && !word.contains("%%"))
        };
        let (mut fixes, rest): (Vec<&str>, Vec<&str>) = words.partition(is_fix);
        // The words of a link are only its label.
        fixes.retain(|word| self.links.is_empty() || !word.starts_with('#'));
        fixes.extend(self.links.iter().map(String::as_str).filter(is_fix));
        let is_bare = !fixes.is_empty() && rest.iter().all(|word| FIX_FILLERS.has(word));
        (fixes.into_iter().map(str::to_owned).collect(), is_bare)
    }
}

/// Whether `fix`, which stands in a sentence, names a change and not just any page.
pub(super) fn names_a_change(fix: &str) -> bool {
    is_commit(revision_in(fix)) || ["/pull/", "/merge_requests/"].iter().any(|it| fix.contains(it))
}

pub(super) fn hashing(mut hasher: Sha256, text: &str) -> Sha256 {
    for piece in text.split(|it: char| it.is_whitespace() || it.is_control() || it == '`') {
        hasher.update(piece);
    }
    hasher
}

/// The first 24 bits.
pub(super) fn short(hasher: Sha256) -> u32 {
    let all = hasher.finalize();
    u32::from_be_bytes([0, all[0], all[1], all[2]])
}

/// The name of a column as we compare it.
pub(super) fn column_name(written: &str) -> String {
    findings_text::one_line(&written.to_lowercase().replace(['_', '-', ':', '*'], " "))
}

/// Whether a column or a heading of that name is there for the client's answer.
pub(super) fn asks_for_a_response(name: &str) -> bool {
    let words =
        Vec::from_iter(name.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()));
    words.len() <= 4 && words.iter().any(|word| RESPONSE_COLUMNS.has(word))
}

pub(super) fn is_fix_column(name: &str) -> bool {
    FIX_COLUMNS.has(name)
}
