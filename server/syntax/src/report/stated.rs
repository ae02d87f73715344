//! The comment in which a user states which lines of a report are its titles.

use findings_text::{Span, Text};

use super::unheaded::LineForm;
use crate::markdown::Markup;
use crate::{BlockKind, Doubt};

const MARKER: &str = "findings-titles:";
/// How every doubt ends.
pub(super) const REMEDY: &str = "to settle it, state the titles' form in a comment: `<!-- findings-titles: ### -->`, or `bold`, `list`, `summary`, `table`, `one`";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Titles {
    Headings(u8),
    Lines(&'static [LineForm]),
    Rows,
    /// The document is one finding.
    One,
}

impl Titles {
    pub fn stated(text: &Text, markup: &Markup) -> Option<Result<Self, Doubt>> {
        let comments = markup.blocks.iter().filter(|block| block.kind == BlockKind::Comment);
        let value = |span: Span| {
            let rest = text.slice(span).strip_prefix("<!--")?.trim_start().strip_prefix(MARKER)?;
            Some(rest.split_once("-->")?.0.trim())
        };
        let word = comments.into_iter().find_map(|block| value(block.span))?;
        Some(match word {
            "bold" => Ok(Self::Lines(&[LineForm::Bold])),
            "list" => Ok(Self::Lines(&[LineForm::BoldItem, LineForm::Item])),
            "summary" => Ok(Self::Lines(&[LineForm::Summary])),
            "table" => Ok(Self::Rows),
            "one" => Ok(Self::One),
            _ => (1..=6).find(|level| word == "#".repeat(usize::from(*level))).map(Self::Headings).ok_or_else(|| Doubt {
                span: text.span_of(word),
                message: format!("`{word}` is no form of titles; expected one to six `#`, `bold`, `list`, `summary`, `table` or `one`"),
            }),
        })
    }
}
