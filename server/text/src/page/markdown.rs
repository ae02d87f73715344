//! A page as Markdown.

use super::inline::Piece;
use super::{Block, GENERATED_MARK, Inline, Page, stacked, strong, unfolded};
use crate::markdown::{self, Setting};

/// Two spaces end the line, or Markdown would run it into the next.
const LINE_BREAK: &str = "  \n";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Links {
    AsText,
    ToFiles,
}

impl Page {
    /// For an editor's hover, where a link can open a file.
    pub fn hover(&self) -> String {
        stacked(unfolded(&self.blocks).iter().filter_map(|it| written(it, Links::ToFiles)))
    }

    pub fn markdown(&self) -> String {
        let body = stacked(unfolded(&self.blocks).iter().filter_map(block));
        if self.is_marked { format!("{GENERATED_MARK}\n{body}") } else { body }
    }
}

pub(super) fn block(block: &Block) -> Option<String> {
    written(block, Links::AsText)
}

fn written(block: &Block, links: Links) -> Option<String> {
    let prose = |text: &Inline| inline(text, Setting::Prose, links);
    Some(match block {
        Block::Heading(level, heading) => format!("{} {}", "#".repeat(*level), prose(heading)),
        Block::Paragraph(text) => prose(text),
        Block::Facts(facts) => {
            let fact = |(label, value): &(Inline, Inline)| match crate::one_line(&label.text()) {
                label if label.is_empty() => prose(value),
                label => format!("{}: {}", prose(&strong(label)), prose(value)),
            };
            facts.iter().map(fact).collect::<Vec<_>>().join(LINE_BREAK)
        }
        Block::List { title, items } => {
            let mut lines = Vec::from_iter(title.iter().map(|title| prose(&strong(title)) + "\n"));
            for item in items {
                lines.push(format!("- {}", prose(&item.text)));
                lines.extend(item.details.iter().map(|detail| format!("  - {}", prose(detail))));
            }
            lines.join("\n")
        }
        Block::Table(rows) => {
            let row = |cells: &Vec<Inline>| {
                let cells: Vec<_> =
                    cells.iter().map(|cell| inline(cell, Setting::Cell, links)).collect();
                format!("| {} |", cells.join(" | "))
            };
            let mut lines: Vec<String> = rows.iter().map(row).collect();
            lines.insert(1, format!("|{}", "---|".repeat(rows[0].len())));
            lines.join("\n")
        }
        Block::Code { language, code } => markdown::fence(language, code),
        Block::Quote(text) => format!("> {}", prose(text)),
        Block::Rule => "---".to_owned(),
        Block::Markdown(markdown) => markdown.clone(),
        Block::Buttons(_) | Block::Picture(_) | Block::Fold { .. } | Block::OutsideEditors(_) => {
            return None;
        }
    })
}

fn inline(text: &Inline, setting: Setting, links: Links) -> String {
    let mut result = String::new();
    for piece in &text.0 {
        let written = match piece {
            Piece::Text(text) => markdown::escape(text, setting),
            Piece::Code(code) if setting == Setting::Cell => {
                markdown::code(code).replace('|', "\\|")
            }
            Piece::Code(code) => markdown::code(code),
            Piece::Strong(inner) => format!("**{}**", inline(inner, setting, links)),
            Piece::ToHeading(heading) => format!("[`{heading}`](#{heading})"),
            Piece::LineBreak => LINE_BREAK.to_owned(),
            Piece::Link(inner, to) if links == Links::ToFiles => {
                format!("[{}]({})", inline(inner, setting, links), to.url())
            }
            Piece::Link(inner, _) | Piece::Toned(_, inner) | Piece::ByReader(_, inner) => {
                inline(inner, setting, links)
            }
            Piece::Button(_) => String::new(),
        };
        // Backticks that touch would make one run, and close a different code span.
        if result.ends_with('`') && written.starts_with('`') {
            result.push(' ');
        }
        result.push_str(&written);
    }
    result
}
