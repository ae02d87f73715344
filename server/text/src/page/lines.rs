//! A page as lines of text with marks on them, for an editor that has no browser.

use serde::Serialize;

use super::inline::Piece;
use super::{Block, Destination, Inline, Page, PageTarget};

/// A longer cell pushes the rest of its own row aside, and no other row.
const WIDEST_COLUMN: usize = 44;

#[derive(Default)]
pub struct PageLines {
    pub lines: Vec<String>,
    pub marks: Vec<Highlight>,
    /// The first and the last line of each part that starts closed.
    pub folds: Vec<[usize; 2]>,
    pub targets: Vec<PageTarget>,
}

/// Lines count from 0, and columns in bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Highlight {
    pub line: usize,
    pub start: usize,
    pub end: usize,
    pub style: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<usize>,
}

impl Page {
    pub fn lines(&self) -> PageLines {
        let mut shown = PageLines::default();
        shown.blocks(&self.blocks, &self.mentions);
        shown
    }
}

/// The parts of `text`, and whether each stood between backticks.
pub(super) fn code_runs(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let is_paired = text.matches('`').count().is_multiple_of(2);
    text.split(move |it| is_paired && it == '`').zip([false, true].into_iter().cycle())
}

/// The style of a line of a diff.
pub(super) fn change_of(language: &str, line: &str) -> Option<&'static str> {
    match line.bytes().next().filter(|_| language == "diff")? {
        b'+' => Some("added"),
        b'-' => Some("removed"),
        _ => None,
    }
}

impl PageLines {
    fn blocks(&mut self, blocks: &[Block], mentions: &[(String, Destination)]) {
        for block in blocks
            .iter()
            .filter(|it| !matches!(it, Block::Rule | Block::Picture(_) | Block::OutsideEditors(_)))
        {
            if !self.lines.is_empty() {
                self.lines.push(String::new());
            }
            self.block(block, mentions);
        }
    }

    fn block(&mut self, block: &Block, mentions: &[(String, Destination)]) {
        match block {
            Block::Heading(_, text) => self.line("", Some("heading"), text),
            Block::Paragraph(text) => self.line("", None, text),
            Block::Quote(text) => self.line("  │ ", Some("quiet"), text),
            Block::Facts(facts) => {
                self.columns(&Vec::from_iter(facts.iter().map(|it| vec![&it.0, &it.1])), false)
            }
            Block::Table(rows) => {
                self.columns(&Vec::from_iter(rows.iter().map(Vec::from_iter)), true)
            }
            Block::List { title, items } => {
                title.iter().for_each(|title| self.line("", Some("strong"), &title.into()));
                for item in items {
                    self.line("  - ", None, &item.text);
                    item.details.iter().for_each(|detail| self.line("      ", None, detail));
                }
            }
            Block::Code { language, code } => {
                for line in code.lines() {
                    self.lines.push("    ".to_owned());
                    self.marked(change_of(language, line).unwrap_or("code"), None, |it| {
                        it.write(line)
                    });
                }
            }
            Block::Markdown(markdown) => {
                markdown.lines().for_each(|line| self.mentioning(line, mentions))
            }
            Block::Buttons(buttons) => {
                self.line("", None, &Inline::join(buttons.iter().cloned(), ""))
            }
            Block::Fold { heading, inner, is_open, .. } => {
                let first = self.lines.len();
                self.line("", Some("heading"), heading);
                self.blocks(inner, mentions);
                self.folds.extend((!is_open).then_some([first, self.lines.len() - 1]));
            }
            Block::Rule | Block::Picture(_) | Block::OutsideEditors(_) => {}
        }
    }

    fn line(&mut self, lead: &str, style: Option<&'static str>, text: &Inline) {
        self.lines.push(lead.to_owned());
        match style {
            Some(style) => self.marked(style, None, |it| it.inline(text, lead.chars().count())),
            None => self.inline(text, lead.chars().count()),
        }
    }

    fn columns(&mut self, rows: &[Vec<&Inline>], has_header: bool) {
        let width_of = |cell: &Inline| {
            let mut alone = Self::default();
            alone.line("", None, cell);
            alone.width().min(WIDEST_COLUMN)
        };
        let widest =
            |column: usize| rows.iter().map(|row| width_of(row[column])).max().unwrap_or(0);
        let widths: Vec<usize> = (0..rows.first().map_or(1, Vec::len) - 1).map(widest).collect();
        for (at, row) in rows.iter().enumerate() {
            self.lines.push(String::new());
            for (column, cell) in row.iter().enumerate() {
                let start = self.width();
                if has_header && at == 0 {
                    self.marked("strong", None, |it| it.inline(cell, start));
                } else {
                    self.inline(cell, start);
                }
                if let Some(width) = widths.get(column) {
                    self.write(&" ".repeat((start + width).saturating_sub(self.width()) + 2));
                }
            }
        }
    }

    fn mentioning(&mut self, line: &str, mentions: &[(String, Destination)]) {
        self.lines.push(line.to_owned());
        let at = self.lines.len() - 1;
        if line.starts_with('#') {
            self.marks.push(Highlight {
                line: at,
                start: 0,
                end: line.len(),
                style: "heading",
                target: None,
            });
        }
        for (words, place) in mentions {
            // `A.sol:1` is not what `A.sol:12` mentions.
            let goes_on =
                |rest: &str| rest.starts_with(|it: char| it.is_alphanumeric() || it == '-');
            if let Some(start) =
                line.find(words).filter(|start| !goes_on(&line[start + words.len()..]))
            {
                let target = Some(PageTarget::Place(place.clone()).among(&mut self.targets));
                self.marks.push(Highlight {
                    line: at,
                    start,
                    end: start + words.len(),
                    style: "link",
                    target,
                });
            }
        }
    }

    fn inline(&mut self, text: &Inline, indent: usize) {
        for piece in &text.0 {
            match piece {
                Piece::Text(text) => code_runs(text).for_each(|(part, is_code)| {
                    if is_code {
                        self.marked("code", None, |it| it.write(part))
                    } else {
                        self.write(part)
                    }
                }),
                Piece::Code(code) => self.marked("code", None, |it| it.write(code)),
                Piece::ToHeading(heading) => self.marked("code", None, |it| it.write(heading)),
                Piece::Strong(inner) => self.marked("strong", None, |it| it.inline(inner, indent)),
                Piece::ByReader(inner, _) => self.inline(inner, indent),
                Piece::LineBreak => self.lines.push(" ".repeat(indent)),
                Piece::Toned(tone, inner) => self.marked(tone.name(), None, |it| {
                    it.write(tone.sign());
                    it.inline(inner, indent);
                }),
                Piece::Link(inner, place) => {
                    self.marked("link", Some(PageTarget::Place(place.clone())), |it| {
                        it.inline(inner, indent)
                    })
                }
                Piece::Button(button) => {
                    if self
                        .lines
                        .last()
                        .is_some_and(|line| !line.is_empty() && !line.ends_with(' '))
                    {
                        self.write(" ");
                    }
                    let label = format!("[{}]", button.label);
                    self.marked("button", Some(PageTarget::Command(button.clone())), |it| {
                        it.write(&label)
                    });
                }
            }
        }
    }

    /// Marks the first line of what `write` adds.
    fn marked(
        &mut self,
        style: &'static str,
        target: Option<PageTarget>,
        write: impl FnOnce(&mut Self),
    ) {
        let line = self.lines.len() - 1;
        let (start, target) =
            (self.lines[line].len(), target.map(|it| it.among(&mut self.targets)));
        write(self);
        self.marks.push(Highlight { line, start, end: self.lines[line].len(), style, target });
    }

    fn write(&mut self, text: &str) {
        if let Some(line) = self.lines.last_mut() {
            line.push_str(&text.replace(char::is_control, " "));
        }
    }

    fn width(&self) -> usize {
        self.lines.last().map_or(0, |line| line.chars().count())
    }
}
