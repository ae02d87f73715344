//! Lists what could head a section: headings, bold lines and labels.

use findings_text::{Span, Text, WordList, word_list};
use rustc_hash::FxHashMap;

use crate::Status;
use crate::document::kept::OfBlock;
use crate::markdown::{bold_label, heading_text, undress};
use crate::template::key;
use crate::{Block, BlockKind, Role, Templates};

/// The level of a bold line or a label.
pub(crate) const LABEL: u8 = 7;
static RESPONSES: WordList = word_list!("responses");

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Heading<'a> {
    /// With its marks; for a label, without the text that follows it.
    pub span: Span,
    pub words: &'a str,
    pub key: String,
    pub level: u8,
    pub role: Option<Role>,
}

impl OfBlock for Heading<'_> {
    type With<'t> = Heading<'t>;

    fn span(&self) -> Span {
        self.span
    }

    fn words(&self) -> &str {
        self.words
    }

    fn moved<'t>(&self, words: &'t str, by: isize) -> Heading<'t> {
        let Self { span, key, level, role, .. } = self.clone();
        Heading { span: span.shifted(by), words, key, level, role }
    }
}

impl<'a> Heading<'a> {
    /// Every real heading of `blocks`, and the labels that have a role.
    pub fn all(text: &'a Text, blocks: &[Block], templates: &Templates) -> Vec<Self> {
        let mut headings = Vec::new();
        // Each finding of a report repeats the same ones.
        let mut known: FxHashMap<&str, (String, Option<Role>)> = FxHashMap::default();
        for block in blocks {
            match block.kind {
                BlockKind::Heading { level } => {
                    let words = undress(heading_text(text.slice(block.span)));
                    let read = || {
                        let mut shown = words.to_owned();
                        crate::remarks::take_from(&mut shown);
                        (key(&shown), templates.role_of(&shown))
                    };
                    let (key, role) = known.entry(words).or_insert_with(read).clone();
                    headings.push(Self { span: block.span, words, key, level, role });
                }
                // A label that follows a list with no blank line is parsed as part of its last item.
                BlockKind::Paragraph | BlockKind::Nested | BlockKind::Item { .. } => {
                    headings.extend(Self::labels(text, block, templates));
                }
                _ => {}
            }
        }
        headings
    }

    /// Those of `headings` that start inside `span`.
    pub fn within(headings: &[Self], span: Span) -> &[Self] {
        span.select(headings, |heading| heading.span)
    }

    /// The keys of `headings`, sorted, each once.
    pub fn keys(headings: &[Self]) -> Vec<String> {
        let mut keys: Vec<String> = headings.iter().map(|heading| heading.key.clone()).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// Whether `headings` have both an account of a flaw and its proof or its remedy.
    pub fn tell_and_answer(headings: &[Self]) -> bool {
        headings.iter().any(Self::tells) && headings.iter().any(Self::answers)
    }

    /// Whether `headings` have either.
    pub fn tell_or_answer(headings: &[Self]) -> bool {
        headings.iter().any(|it| it.tells() || it.answers())
    }

    /// "Issue" does, but "Issues" stands over several.
    pub fn tells(&self) -> bool {
        let is_plural = ["findings", "issues", "bugs"]
            .iter()
            .any(|it| self.words.to_ascii_lowercase().ends_with(it));
        matches!(self.role, Some(Role::Description | Role::RootCause | Role::Impact)) && !is_plural
    }

    /// "Tests" and "Fixes" are left out, as any README or changelog has them.
    pub fn answers(&self) -> bool {
        let stems = ["recom", "mitigat", "remediat", "proofof", "poc", "edfix"];
        let is_foreign = !self.key.is_ascii() && self.role == Some(Role::Recommendation);
        is_foreign || (self.role.is_some() && stems.iter().any(|stem| self.key.contains(stem)))
    }

    /// The labels that start their line, which rules out those of list items and quotes.
    fn labels(text: &'a Text, block: &Block, templates: &Templates) -> impl Iterator<Item = Self> {
        let lines = text.lines_in(block.span).filter(|line| {
            let before = &text[..text.span_of(line).start];
            before.is_empty() || before.ends_with(['\n', '\r', '\u{FEFF}'])
        });
        lines.filter_map(|line| Self::label(text, line.trim_end(), templates))
    }

    fn label(text: &Text, line: &'a str, templates: &Templates) -> Option<Self> {
        let (label, role) = match bold_label(line) {
            Some((label, "")) => (label, templates.role_of(undress(label))?),
            Some((label, rest)) => {
                let responds = RESPONSES.iter().any(|word| rest.starts_with(word))
                    || (templates.role_of(undress(label)).is_none()
                        && Status::opening(rest).is_some_and(|it| it != Status::Open));
                (
                    label,
                    templates.role_named(undress(label)).or(responds.then_some(Role::Discussion))?,
                )
            }
            None => {
                let name = line
                    .strip_suffix(':')
                    .filter(|it| it.chars().all(|c| c.is_alphabetic() || c == ' '))?;
                (line, templates.role_named(name)?)
            }
        };
        let (span, words) = (text.span_of(label), undress(label));
        Some(Self { span, words, key: key(words), level: LABEL, role: Some(role) })
    }
}
