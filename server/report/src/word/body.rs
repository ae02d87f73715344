//! The blocks of the report, as Word's paragraphs. Their styles have the names that pandoc gives them, which
//! firms' reference documents define.

use docx_rs::{
    AbstractNumbering, BuildXML, Document, IndentLevel, Level, LevelJc, LevelText, NumberFormat,
    Numbering, NumberingId, Paragraph, ParagraphBorder, ParagraphBorderPosition, ParagraphBorders,
    Run, Shading, SpecialIndentType, Start, Tab, TabLeaderType, TabValueType,
};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Tag};

use super::inline::{self, Inlines};
use super::{Paint, colour, table};
use crate::diagrams::is_mermaid;
use crate::html::code::{self, Line};
use crate::html::is_caption;
use crate::markdown::shown::note_number;
use crate::report::Report;

/// One step of indentation, in twentieths of a point.
const STEP: i32 = 360;
/// The width of a character of code.
const CHARACTER: i32 = 94;
/// Our lists are numbered from here, after any that a reference document has.
const FIRST_LIST: usize = 5000;
/// What lies deeper is written at this depth, so that no text can exhaust the stack or the page.
const DEEPEST: usize = 8;

pub(super) struct Body {
    /// Of the whole document, with an empty `sectPr`.
    pub xml: String,
    /// The XML of the lists' kinds, and of the lists.
    pub numbering: [String; 2],
    pub attached: Vec<inline::Attached>,
}

/// Where a block stands.
#[derive(Clone, Copy, Default)]
struct Within {
    /// How many lists and quotations are around it.
    depth: usize,
    style: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Cover,
    Contents,
    Parts,
}

struct Writer<'a> {
    report: &'a Report,
    inlines: Inlines<'a>,
    document: Document,
    stage: Stage,
    /// The first number of each list; `None` for bullets.
    lists: Vec<(Option<u64>, usize)>,
    /// What the next paragraph starts with: a bullet or a number, or the number of its footnote.
    marker: Option<Marker>,
}

enum Marker {
    Item { list: usize },
    Note(String),
}

pub(super) fn write(report: &Report, events: &[Event], width: usize, paint: Paint) -> Body {
    let inlines = Inlines::new(report, width, paint);
    let mut writer = Writer {
        report,
        inlines,
        document: Document::new(),
        stage: Stage::Cover,
        lists: Vec::new(),
        marker: None,
    };
    writer.blocks(events, Within::default());
    let each = writer.lists.iter().zip(FIRST_LIST..);
    let kinds =
        each.clone().flat_map(|(&(first, depth), id)| kind_of_list(id, first, depth).build());
    let lists = each.flat_map(|(_, id)| Numbering::new(id, id).build());
    let numbering =
        [kinds.collect(), lists.collect()].map(|it| String::from_utf8(it).unwrap_or_default());
    let xml = String::from_utf8(writer.document.build()).unwrap_or_default();
    let (xml, attached) = writer.inlines.finish(&table::with_header_rows(&xml));
    Body { xml, numbering, attached }
}

/// What lies inside the element that `events` start with, and what follows it.
pub(super) fn split<'e, 'a>(events: &'e [Event<'a>]) -> (&'e [Event<'a>], &'e [Event<'a>]) {
    let mut depth = 0;
    let end = events.iter().position(|event| {
        depth +=
            i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        depth == 0
    });
    match end {
        Some(0) => (&[], &events[1..]),
        Some(end) => (&events[1..end], &events[end + 1..]),
        None => (events.get(1..).unwrap_or_default(), &[]),
    }
}

/// What lies inside each of the elements that `events` consist of.
pub(super) fn children<'e, 'a>(
    mut events: &'e [Event<'a>],
) -> impl Iterator<Item = &'e [Event<'a>]> {
    std::iter::from_fn(move || {
        let (inner, rest) = events.first().map(|_| split(events))?;
        events = rest;
        Some(inner)
    })
}

fn is_block(event: &Event) -> bool {
    matches!(
        event,
        Event::Rule
            | Event::Start(
                Tag::Paragraph
                    | Tag::Heading { .. }
                    | Tag::BlockQuote(_)
                    | Tag::CodeBlock(_)
                    | Tag::List(_)
                    | Tag::Table(_)
                    | Tag::FootnoteDefinition(_)
            )
    )
}

impl Writer<'_> {
    fn blocks(&mut self, mut events: &[Event], within: Within) {
        while let Some(first) = events.first() {
            if !is_block(first) {
                // The text of a list's item, which has no paragraph around it.
                let (text, rest) =
                    events.split_at(events.iter().position(is_block).unwrap_or(events.len()));
                self.paragraph(text, Within { style: within.style.or(Some("Compact")), ..within });
                events = rest;
                continue;
            }
            let (inner, rest) = split(events);
            events = rest;
            let deeper = |style| Within { depth: within.depth + 1, style };
            match first {
                Event::Start(Tag::BlockQuote(_) | Tag::List(_)) if within.depth >= DEEPEST => {
                    self.flattened(inner, within)
                }
                Event::Start(Tag::Heading { level, id, .. }) => {
                    self.heading(*level, id.as_deref(), inner)
                }
                Event::Start(Tag::BlockQuote(kind)) => {
                    let within = deeper(Some("BlockText"));
                    if let Some(kind) = kind {
                        let name = self
                            .begin(within)
                            .add_run(Run::new().add_text(format!("{kind:?}")).bold());
                        self.add(name.keep_next(true));
                    }
                    self.blocks(inner, within);
                }
                Event::Start(Tag::CodeBlock(kind)) => {
                    let info = if let CodeBlockKind::Fenced(info) = kind { info } else { "" };
                    self.fenced(info, &inline::words(inner), within);
                }
                Event::Start(Tag::List(first)) => self.list(*first, inner, deeper(within.style)),
                Event::Start(Tag::Table(alignments)) => {
                    let table =
                        table::of(&mut self.inlines, alignments, inner, indentation(within));
                    self.document = std::mem::take(&mut self.document).add_table(table);
                    self.add(Paragraph::new().style("AfterTable"));
                }
                Event::Start(Tag::FootnoteDefinition(label)) => {
                    self.marker = Some(Marker::Note(label.to_string()));
                    self.blocks(inner, Within { style: Some("FootnoteText"), ..within });
                }
                Event::Rule => self.add(Paragraph::new().style("Rule")),
                _ => self.paragraph(inner, within),
            }
        }
    }

    /// A paragraph for each stretch of text.
    fn flattened(&mut self, events: &[Event], within: Within) {
        let is_edge = |event: &Event| {
            is_block(event) || matches!(event, Event::Start(Tag::Item | Tag::TableCell))
        };
        for text in events.split(is_edge).filter(|it| !inline::words(it).is_empty()) {
            self.paragraph(text, within);
        }
    }

    fn add(&mut self, paragraph: Paragraph) {
        self.document = std::mem::take(&mut self.document).add_paragraph(paragraph);
    }

    /// An empty paragraph, with its marker if one waits.
    fn begin(&mut self, within: Within) -> Paragraph {
        let usual = if self.stage == Stage::Cover { "Cover" } else { "BodyText" };
        let paragraph = Paragraph::new().style(within.style.unwrap_or(usual));
        match self.marker.take() {
            Some(Marker::Item { list }) => {
                paragraph.numbering(NumberingId::new(list), IndentLevel::new(0))
            }
            Some(Marker::Note(label)) => {
                let number =
                    inline::raised(Run::new().add_text(format!("{} ", note_number(&label))));
                self.inlines.marked(paragraph.add_run(number), &findings_syntax::slug(&label))
            }
            None if within.depth > 0 => {
                paragraph.indent(Some(indentation(within)), None, None, None)
            }
            None => paragraph,
        }
    }

    fn paragraph(&mut self, events: &[Event], within: Within) {
        let is_picture = matches!(events.first(), Some(Event::Start(Tag::Image { .. })))
            && split(events).1.is_empty();
        let caption =
            Some(split(events).0).filter(|it| is_picture && is_caption(&inline::words(it)));
        let style = if is_picture {
            Some(if caption.is_some() { "CaptionedFigure" } else { "Figure" })
        } else {
            within.style
        };
        let paragraph = self.begin(Within { style, ..within });
        let paragraph = self.inlines.add(paragraph, events);
        self.add(paragraph);
        if let Some(words) = caption {
            self.paragraph(words, Within { style: Some("ImageCaption"), ..within });
        }
    }

    /// The title is the cover's, and the contents lie between the cover and the first heading with an anchor.
    fn heading(&mut self, level: HeadingLevel, anchor: Option<&str>, events: &[Event]) {
        let (level, before) = (level as usize - 1, self.stage);
        self.stage = match (before, anchor) {
            (Stage::Cover, None) if level == 0 => Stage::Cover,
            (Stage::Cover, None) => Stage::Contents,
            _ => Stage::Parts,
        };
        let style = match self.stage {
            Stage::Cover => "Title".to_owned(),
            Stage::Contents => "TOCHeading".to_owned(),
            Stage::Parts => format!("Heading{}", level.max(1)),
        };
        let mut paragraph = Paragraph::new().style(&style);
        if self.stage != before {
            paragraph = paragraph.page_break_before(true);
        }
        if let Some(finding) = self.report.findings.iter().find(|it| anchor == Some(&it.anchor)) {
            let line = ParagraphBorder::new(ParagraphBorderPosition::Top)
                .size(18)
                .space(8)
                .color(colour(finding.severity));
            paragraph.property =
                paragraph.property.set_borders(ParagraphBorders::with_empty().set(line));
        }
        let paragraph = self.inlines.add_with(paragraph, events, &inline::in_size_of_paragraph);
        let paragraph = match anchor {
            Some(anchor) => self.inlines.marked(paragraph, anchor),
            None => paragraph,
        };
        self.add(paragraph);
    }

    fn list(&mut self, first: Option<u64>, items: &[Event], within: Within) {
        let list = FIRST_LIST + self.lists.len();
        self.lists.push((first, within.depth));
        for item in children(items) {
            match (self.stage, item.first()) {
                (Stage::Cover, _) => self.blocks(item, Within { depth: 0, style: Some("Cover") }),
                (Stage::Contents, Some(Event::Start(Tag::Link { dest_url, .. })))
                    if dest_url.starts_with('#') =>
                {
                    let (words, rest) = split(item);
                    self.entry_of_contents(&dest_url[1..], words, within.depth);
                    self.blocks(rest, within);
                }
                _ => {
                    // A list may open an item of another, whose marker still waits.
                    if self.marker.is_some() {
                        self.paragraph(&[], within);
                    }
                    self.marker = Some(Marker::Item { list });
                    self.blocks(item, within);
                }
            }
        }
        self.marker = None;
    }

    fn entry_of_contents(&mut self, anchor: &str, words: &[Event], depth: usize) {
        let edge =
            Tab::new().val(TabValueType::Right).leader(TabLeaderType::Dot).pos(self.inlines.width);
        let paragraph =
            Paragraph::new().style(if depth > 1 { "TOC2" } else { "TOC1" }).add_tab(edge);
        let paragraph = self.inlines.with_page_of(paragraph, anchor, words);
        self.add(paragraph);
    }

    fn fenced(&mut self, info: &str, text: &str, within: Within) {
        let picture = self.report.diagrams.get(text).filter(|_| is_mermaid(info));
        let shown = match picture {
            Some(url) => self.inlines.picture(url),
            None if info.eq_ignore_ascii_case("math") => self.inlines.formula(text, true),
            None => None,
        };
        if let Some(run) = shown {
            let paragraph = self.begin(Within { style: Some("Figure"), ..within });
            return self.add(paragraph.add_run(run));
        }
        let (language, caption) = code::language_and_caption(info);
        if !caption.is_empty() || self.marker.is_some() {
            let paragraph = self.begin(within).add_run(inline::code(caption));
            self.add(paragraph.keep_next(true));
        }
        let lines = code::lines(text, &language);
        for (at, line) in lines.iter().enumerate() {
            // A few lines are never left alone at the top or the foot of a page.
            let left = lines.len() - 1 - at;
            let paragraph = line_of_code(line, indentation(within));
            self.add(if left > 0 && (at < 2 || left < 3) {
                paragraph.keep_next(true)
            } else {
                paragraph
            });
        }
    }
}

fn indentation(within: Within) -> i32 {
    STEP * within.depth as i32
}

/// A long line wraps under its own indentation.
fn line_of_code(line: &Line, left: i32) -> Paragraph {
    let hang = CHARACTER * (line.indent as i32 + 2);
    let mut paragraph = Paragraph::new().style("SourceCode").indent(
        Some(left + hang),
        Some(SpecialIndentType::Hanging(hang)),
        None,
        None,
    );
    let fill = line.class.map(|class| match class {
        "added" => "E2F6E7",
        "removed" => "FDE8E7",
        _ => "FFF4CF",
    });
    if let Some(fill) = fill {
        paragraph.property = paragraph.property.shading(Shading::new().fill(fill));
    }
    line.pieces.iter().fold(paragraph, |paragraph, (class, text)| {
        let style = match *class {
            Some("comment") => "CommentTok",
            Some("string") => "StringTok",
            Some("number") => "DecValTok",
            Some("type") => "DataTypeTok",
            Some("keyword") => "KeywordTok",
            Some(_) => "FunctionTok",
            None => "VerbatimChar",
        };
        paragraph.add_run(Run::new().add_text(text).style(style))
    })
}

fn kind_of_list(id: usize, first: Option<u64>, depth: usize) -> AbstractNumbering {
    let (format, marker) = match first {
        Some(_) => ("decimal", "%1."),
        None => ("bullet", if depth % 2 == 1 { "•" } else { "–" }),
    };
    let start = Start::new(first.unwrap_or(1) as usize);
    let level = Level::new(
        0,
        start,
        NumberFormat::new(format),
        LevelText::new(marker),
        LevelJc::new("left"),
    );
    let hanging = Some(SpecialIndentType::Hanging(STEP));
    AbstractNumbering::new(id).add_level(level.indent(
        Some(STEP * depth as i32),
        hanging,
        None,
        None,
    ))
}
