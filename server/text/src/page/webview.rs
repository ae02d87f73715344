//! A page as HTML for an editor, which brings the style and follows each `data-target`.

use super::inline::Piece;
use super::{Block, Inline, Page, PageTarget, html};
use crate::html::escape;

#[derive(Default)]
pub struct Webview {
    pub body: String,
    pub targets: Vec<PageTarget>,
    /// Words that are links wherever they stand, each with its target.
    pub mentions: Vec<(String, usize)>,
}

impl Page {
    pub fn webview(&self) -> Webview {
        let mut view = Webview::default();
        view.body = view.blocks(&self.blocks);
        for (words, place) in &self.mentions {
            let target = PageTarget::Place(place.clone()).among(&mut view.targets);
            view.mentions.push((words.clone(), target));
        }
        view
    }

    /// As [`Page::webview`], for a page whose Markdown blocks the editor is given in another form.
    pub fn webview_without_markdown(&self) -> Webview {
        let blocks = self.blocks.iter().filter(|it| !matches!(it, Block::Markdown(_))).cloned();
        Self { blocks: blocks.collect(), mentions: self.mentions.clone(), ..Self::default() }
            .webview()
    }
}

fn tag(name: &str, inner: &str) -> String {
    format!("<{name}>{inner}</{}>", name.split(' ').next().unwrap_or(name))
}

impl Webview {
    fn blocks(&mut self, blocks: &[Block]) -> String {
        blocks.iter().map(|block| self.block(block)).collect()
    }

    fn block(&mut self, block: &Block) -> String {
        match block {
            Block::Heading(level, text) => self.tagged(&format!("h{level}"), text),
            Block::Paragraph(text) => self.tagged("p", text),
            Block::Quote(text) => self.tagged("blockquote", text),
            Block::Facts(facts) => {
                let fact = |(label, value): &(Inline, Inline)| {
                    self.tagged("dt", label) + &self.tagged("dd", value)
                };
                tag("dl", &facts.iter().map(fact).collect::<String>())
            }
            Block::List { title, items } => {
                let mut list = String::new();
                for item in items {
                    let text = self.inline(&item.text);
                    let details: String =
                        item.details.iter().map(|it| self.tagged("div", it)).collect();
                    list += &tag("li", &(text + &details));
                }
                let title = title.as_ref().map(|title| tag("h5", &escape(title)));
                title.unwrap_or_default() + &tag("ul", &list)
            }
            Block::Table(rows) => {
                let mut table = String::new();
                for (at, row) in rows.iter().enumerate() {
                    let cell = |cell| self.tagged(if at == 0 { "th" } else { "td" }, cell);
                    table += &tag("tr", &row.iter().map(cell).collect::<String>());
                }
                tag("div class=\"table\"", &tag("table", &table))
            }
            Block::Code { language, code } => {
                let line = |line: &str| {
                    let class = super::lines::change_of(language, line).unwrap_or_default();
                    tag(&format!("span class=\"{class}\""), &(escape(line) + "\n"))
                };
                tag("pre", &code.lines().map(line).collect::<String>())
            }
            Block::OutsideEditors(_) => String::new(),
            Block::Rule => "<hr>".to_owned(),
            Block::Markdown(markdown) => html::of_markdown(markdown),
            Block::Buttons(buttons) => {
                self.tagged("p class=\"buttons\"", &Inline::join(buttons.iter().cloned(), ""))
            }
            Block::Picture(picture) => {
                let first = self.targets.len();
                self.targets.extend(picture.places.iter().cloned().map(PageTarget::Place));
                tag(&format!("figure data-first=\"{first}\""), &picture.svg)
            }
            Block::Fold { heading, inner, is_open, .. } => {
                let name = if *is_open { "details open" } else { "details" };
                tag(name, &(self.tagged("summary", heading) + &self.blocks(inner)))
            }
        }
    }

    fn tagged(&mut self, name: &str, text: &Inline) -> String {
        tag(name, &self.inline(text))
    }

    fn inline(&mut self, text: &Inline) -> String {
        text.0.iter().map(|piece| self.piece(piece)).collect()
    }

    fn piece(&mut self, piece: &Piece) -> String {
        match piece {
            Piece::Text(text) => {
                let part = |(part, is_code)| {
                    if is_code { tag("code", &escape(part)) } else { escape(part) }
                };
                super::lines::code_runs(text).map(part).collect()
            }
            // A path may break after each of its folders.
            Piece::Code(code) => tag("code", &escape(code).replace('/', "/<wbr>")),
            Piece::ToHeading(heading) => tag("code", &escape(heading)),
            Piece::Strong(inner) => self.tagged("strong", inner),
            Piece::ByReader(inner, _) => self.inline(inner),
            Piece::LineBreak => "<br>".to_owned(),
            Piece::Toned(tone, inner) => tag(
                &format!("span class=\"{}\"", tone.name()),
                &(tone.sign().to_owned() + &self.inline(inner)),
            ),
            Piece::Link(inner, place) => {
                let target = PageTarget::Place(place.clone()).among(&mut self.targets);
                self.tagged(&format!("a href=\"#\" data-target=\"{target}\""), inner)
            }
            Piece::Button(button) => {
                let target = PageTarget::Command(button.clone()).among(&mut self.targets);
                tag(&format!("button data-target=\"{target}\""), &escape(&button.label))
            }
        }
    }
}
