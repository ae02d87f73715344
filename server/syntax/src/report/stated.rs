//! The comments in which a user states which lines of a report are its titles.

use findings_text::{Edit, Span, Text};

use super::candidates::Candidate;
use super::selection::Selection;
use super::unheaded::LineForm;
use crate::markdown::Markup;
use crate::{BlockKind, Doubt};

/// Each is held against every line of the report, so only so many are read.
pub(super) const MOST_CORRECTIONS: usize = 200;
const MARKER: &str = "findings-titles:";

/// All that a document's comments state.
#[derive(Default)]
pub(super) struct Stated {
    /// The form of all its titles.
    pub titles: Option<Titles>,
    pub corrections: Vec<Correction>,
    /// The comments that could not be read.
    pub faults: Vec<Doubt>,
    /// The last of the comments.
    last: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Titles {
    Headings(u8),
    Lines(&'static [LineForm]),
    Rows,
    /// The document is one finding.
    One,
}

/// `also …` or `not …`: some lines are titles, or are none, however the rest is read.
pub(super) struct Correction {
    pub span: Span,
    pub is_title: bool,
    pub lines: Selection,
}

impl Stated {
    pub fn read(text: &Text, markup: &Markup) -> Self {
        let mut stated = Self::default();
        for block in markup.blocks.iter().filter(|block| block.kind == BlockKind::Comment) {
            let Some(words) = words_of(text.slice(block.span)) else { continue };
            let span = text.span_of(words);
            stated.last = Some(block.span);
            if stated.corrections.len() == MOST_CORRECTIONS {
                let message = format!(
                    "only {MOST_CORRECTIONS} such comments are read; give the titles one form instead"
                );
                stated.faults.push(Doubt::sure(span, message));
                break;
            }
            let expected = match words.split_once(' ') {
                Some((verdict @ ("also" | "not"), rest)) => match Selection::parse(rest) {
                    Some(lines) => {
                        stated.corrections.push(Correction {
                            span,
                            is_title: verdict == "also",
                            lines,
                        });
                        continue;
                    }
                    None => "a form and then `with ids`, `under \"Heading\"` or `\"Title\"`",
                },
                _ => match Titles::named(words) {
                    Some(titles) => {
                        stated.titles.get_or_insert(titles);
                        continue;
                    }
                    None => "one to six `#`, `bold`, `list`, `summary`, `table` or `one`",
                },
            };
            let message = format!("`{words}` is no form of titles; expected {expected}");
            stated.faults.push(Doubt::sure(span, message));
        }
        stated
    }

    /// For each of `all`, whether the user has said that it is a title. The last word counts.
    pub fn verdicts(&self, all: &[Candidate]) -> Vec<Option<bool>> {
        let mut verdicts = vec![None; all.len()];
        for correction in &self.corrections {
            correction.lines.members(all).for_each(|it| verdicts[it] = Some(correction.is_title));
        }
        verdicts
    }

    /// Writes further corrections below those that there are, or else at `top`.
    pub fn adding(&self, top: usize, more: &[(bool, Selection)]) -> Edit {
        let comment = |(is_title, lines): &(bool, Selection)| {
            format!("<!-- {MARKER} {} {lines} -->", if *is_title { "also" } else { "not" })
        };
        let comments = Vec::from_iter(more.iter().map(comment)).join("\n");
        match self.last {
            Some(last) => Edit::insert(last.end, format!("\n{comments}")),
            None => Edit::insert(top, format!("{comments}\n\n")),
        }
    }
}

impl Titles {
    fn named(word: &str) -> Option<Self> {
        Some(match word {
            "bold" => Self::Lines(&[LineForm::Bold]),
            "list" => Self::Lines(&[LineForm::BoldItem, LineForm::Item]),
            "summary" => Self::Lines(&[LineForm::Summary]),
            "table" => Self::Rows,
            "one" => Self::One,
            _ => Self::Headings((1..=6).find(|level| word == "#".repeat(usize::from(*level)))?),
        })
    }
}

fn words_of(comment: &str) -> Option<&str> {
    let rest = comment.strip_prefix("<!--")?.trim_start().strip_prefix(MARKER)?;
    Some(rest.split_once("-->")?.0.trim())
}
