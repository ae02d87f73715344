//! Reads a draft in Markdown. What the client typed stays as typed, but for the marks of emphasis.

use findings_text::{GENERATED_MARK, SEAL_MARK, SENT_MARK, Text};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::passage::{Chapter, Kind, Passage, Unit};
use super::{AnswersError, draft, stamp};

/// What our template sets above each finding.
const ANCHOR: &str = "<a id=\"finding-";

pub(super) fn chapters(markdown: &str) -> Result<Vec<Chapter>, AnswersError> {
    let all = blocks(markdown);
    let swallows_ours = |passage: &Passage| {
        passage.text.contains(SENT_MARK) || passage.text.lines().any(|it| it.starts_with(ANCHOR))
    };
    for block in &all {
        if let Unit::Passage(passage) = block
            && swallows_ours(passage)
        {
            let line = passage.line.unwrap_or_default();
            return Err(AnswersError::Malformed(
                "draft",
                format!("the block that opens on line {line} is never closed; close it"),
            ));
        }
    }
    let mut chapters = draft::chapters(all);
    let stamp = markdown.rsplit_once(SENT_MARK).and_then(|(_, rest)| rest.split_once("-->"));
    stamp::hand_out(stamp.unwrap_or_default().0, &mut chapters)?;
    Ok(chapters)
}

pub(super) fn blocks(markdown: &str) -> Vec<Unit> {
    let text = Text::new(markdown.replace("\r\n", "\n").replace('\r', "\n"));
    let events = Parser::new_ext(&text, Options::ENABLE_TABLES).into_offset_iter();
    // A definition yields no event, and may be all that a client wrote.
    let mut definitions =
        Vec::from_iter(events.reference_definitions().iter().map(|(_, it)| it.span.clone()));
    definitions.sort_by_key(|span| std::cmp::Reverse(span.start));
    let mut reader = MarkdownReader::default();
    for (event, range) in events.chain([(Event::Rule, text.len()..text.len())]) {
        while let Some(span) = definitions.pop_if(|it| it.end <= range.start) {
            reader.end();
            reader.open =
                Passage::new(Kind::Paragraph, &text[span.clone()], Some(text.line_of(span.start)));
            reader.end();
        }
        if reader.open.text.is_empty() {
            reader.open.line = Some(text.line_of(range.start));
        }
        let is_in_a_word = || {
            text[..range.start].ends_with(char::is_alphanumeric)
                || text[range.end..].starts_with(char::is_alphanumeric)
        };
        match event {
            // `a*b*c` is arithmetic.
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) if is_in_a_word() => {
                reader.open.text += "*"
            }
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) if is_in_a_word() => {
                reader.open.text += "**"
            }
            Event::Start(Tag::Image { dest_url, .. }) if !dest_url.starts_with("data:") => {
                reader.open.links.push(dest_url.into_string())
            }
            event => reader.read(event),
        }
    }
    reader.blocks
}

#[derive(Default)]
struct MarkdownReader {
    blocks: Vec<Unit>,
    open: Passage,
    cells: Vec<Passage>,
    /// The next number of each list that is open; `None` for bullets.
    lists: Vec<Option<u64>>,
}

impl MarkdownReader {
    fn read(&mut self, event: Event) {
        match event {
            Event::Text(words) | Event::Html(words) => self.open.text += &words,
            Event::InlineHtml(tag) if !is_anchor(&tag) => self.open.text += &tag,
            Event::Code(code) => self.open.text += &findings_text::markdown::code(&code),
            Event::SoftBreak | Event::HardBreak => self.open.text.push('\n'),
            Event::Start(Tag::Link { dest_url, .. }) if !dest_url.starts_with('#') => {
                self.open.links.push(dest_url.into_string())
            }
            Event::Start(Tag::Heading { level, .. }) => self.start(Kind::Heading(level as usize)),
            Event::Start(Tag::CodeBlock(_)) => self.start(Kind::Code),
            Event::Start(Tag::List(first)) => {
                self.end();
                self.lists.push(first);
            }
            Event::End(TagEnd::List(_)) => drop(self.lists.pop()),
            Event::Start(Tag::Item) => {
                let number = self.lists.last_mut().and_then(Option::as_mut);
                self.open.marker =
                    number.as_ref().map_or("- ".to_owned(), |number| format!("{number}. "));
                number.into_iter().for_each(|number| *number += 1);
            }
            Event::End(TagEnd::TableCell) => self.cells.push(std::mem::take(&mut self.open)),
            Event::End(row @ (TagEnd::TableHead | TagEnd::TableRow)) => {
                let cells = std::mem::take(&mut self.cells);
                self.blocks.push(Unit::Row { cells, is_first: row == TagEnd::TableHead });
            }
            Event::Start(Tag::HtmlBlock | Tag::BlockQuote(_) | Tag::Table(_))
                if !self.open.text.is_empty() =>
            {
                self.end()
            }
            Event::End(
                TagEnd::Paragraph
                | TagEnd::Heading(_)
                | TagEnd::CodeBlock
                | TagEnd::HtmlBlock
                | TagEnd::Item,
            ) => self.end(),
            _ => {}
        }
    }

    fn start(&mut self, kind: Kind) {
        let line = self.open.line;
        self.end();
        self.open = Passage::new(kind, "", line);
    }

    fn end(&mut self) {
        let mut passage = std::mem::take(&mut self.open);
        let is_ours = [GENERATED_MARK, SENT_MARK, SEAL_MARK]
            .iter()
            .any(|mark| passage.text.starts_with(mark));
        let own = passage
            .text
            .split_once("-->")
            .filter(|_| is_ours)
            .map_or(&*passage.text, |(_, rest)| rest);
        passage.text =
            if passage.kind == Kind::Code { own.trim_end() } else { own.trim() }.to_owned();
        if !passage.text.is_empty() || !passage.links.is_empty() {
            self.blocks.push(Unit::Passage(passage));
        }
    }
}

/// Ours, or what pandoc makes of it.
fn is_anchor(tag: &str) -> bool {
    ["<a id=", "</a>", "<span id=", "</span>"].iter().any(|start| tag.starts_with(start))
}
