//! A page for a terminal.

use super::inline::Piece;
use super::{Block, Inline, Page, stacked, unfolded};

/// A longer cell pushes the rest of its own row aside, and no other row.
const WIDEST_COLUMN: usize = 80;

impl Page {
    pub fn text(&self) -> String {
        stacked(unfolded(&self.blocks).iter().filter_map(block))
    }
}

impl Inline {
    /// With no markup, and no control character but its line breaks.
    pub fn text(&self) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) | Piece::Code(text) => text.replace(char::is_control, " "),
            Piece::Strong(inner)
            | Piece::Link(inner, _)
            | Piece::Toned(_, inner)
            | Piece::ByReader(_, inner) => inner.text(),
            Piece::Button(_) => String::new(),
            Piece::ToHeading(heading) => (*heading).to_owned(),
            Piece::LineBreak => "\n".to_owned(),
        };
        self.0.iter().map(piece).collect()
    }
}

fn block(block: &Block) -> Option<String> {
    Some(match block {
        Block::Heading(level, heading) => {
            let (heading, mark) = (heading.text(), if *level == 1 { "=" } else { "-" });
            format!("{heading}\n{}", mark.repeat(heading.chars().count().min(WIDEST_COLUMN)))
        }
        Block::Paragraph(text) => text.text(),
        Block::Facts(facts) => {
            let mut rows = Vec::new();
            for (label, value) in facts {
                let mut label = label.text();
                rows.extend(
                    value
                        .text()
                        .split('\n')
                        .map(|line| vec![std::mem::take(&mut label), line.to_owned()]),
                );
            }
            columns(&rows)
        }
        Block::List { title, items } => {
            let mut lines = Vec::from_iter(title.iter().map(|title| Inline::from(title).text()));
            for item in items {
                lines.push(format!("  - {}", item.text.text()));
                lines.extend(item.details.iter().map(|detail| format!("      {}", detail.text())));
            }
            lines.join("\n")
        }
        Block::Table(rows) => {
            columns(&Vec::from_iter(rows.iter().map(|row| row.iter().map(Inline::text).collect())))
        }
        Block::Code { code, .. } => code.lines().map(|line| format!("    {line}\n")).collect(),
        Block::Quote(text) => format!("  | {}", text.text()),
        Block::Markdown(markdown) => markdown.clone(),
        Block::Rule
        | Block::Buttons(_)
        | Block::Picture(_)
        | Block::Fold { .. }
        | Block::OutsideEditors(_) => return None,
    })
}

fn columns(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let count = rows.first().map_or(0, Vec::len);
    let widths: Vec<_> =
        (0..count).map(|column| width(column).unwrap_or(0).min(WIDEST_COLUMN)).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  "));
        format!("{}\n", cells.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}
