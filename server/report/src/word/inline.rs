//! What stands in a paragraph of the Word file: words, links, pictures and formulas.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use docx_rs::{
    BookmarkStart, BuildXML, FieldCharType, Hyperlink, HyperlinkData, InstrPAGEREF, InstrText,
    Paragraph, ParagraphChild, Pic, Run, RunFonts, Shading, VertAlignType,
};
use findings_syntax::slug;
use pulldown_cmark::{Event, Tag, TagEnd};
use rustc_hash::FxHashMap;

use super::body::split;
use super::{Paint, chart, colour, formula, severity_named};
use crate::images;
use crate::markdown::shown::{CHART, note_number};
use crate::report::Report;

/// Drawings are measured in these units.
const PER_TWIP: u64 = 635;
const PER_PIXEL: u64 = 9525;
/// The tallest that a picture is shown, in twentieths of a point.
const TALLEST: u64 = 11_500;
/// The style of a run that stands for XML which docx-rs cannot write.
const STAND_IN: &str = "stand-in";

/// What the body refers to by a relationship, whose id is [`Attached::id`] of its place.
pub(super) enum Attached {
    Link(String),
    /// With the extension of its kind.
    Picture(&'static str, Vec<u8>),
    Chart(String),
}

impl Attached {
    pub fn id(place: usize) -> String {
        format!("findings{place}")
    }
}

pub(super) struct Inlines<'a> {
    report: &'a Report,
    /// Of the text, in twentieths of a point.
    pub width: usize,
    paint: Paint<'a>,
    attached: Vec<Attached>,
    /// In the order of their stand-ins.
    foreign: Vec<String>,
    /// Word takes only short names of letters and digits, so each anchor has a number.
    bookmarks: FxHashMap<String, usize>,
    marked: usize,
}

/// The marks that are open, as their tags would name them.
#[derive(Default)]
struct Look(Vec<String>);

impl<'a> Inlines<'a> {
    pub fn new(report: &'a Report, width: usize, paint: Paint<'a>) -> Self {
        let (attached, foreign, bookmarks) = Default::default();
        Self { report, width, paint, attached, foreign, bookmarks, marked: 0 }
    }

    pub fn add(&mut self, paragraph: Paragraph, events: &[Event]) -> Paragraph {
        self.add_with(paragraph, events, &|run| run)
    }

    /// Each run passes through `style`.
    pub fn add_with(
        &mut self,
        mut paragraph: Paragraph,
        mut events: &[Event],
        style: &dyn Fn(Run) -> Run,
    ) -> Paragraph {
        let (mut look, mut link) = (Look::default(), None::<Hyperlink>);
        let mut follows_severity_label = false;
        while let Some((event, rest)) = events.split_first() {
            let whole = std::mem::replace(&mut events, rest);
            let run = match event {
                Event::Text(text) => {
                    match severity_named(text).filter(|_| follows_severity_label) {
                        Some(severity) => {
                            paragraph = paragraph.add_run(Run::new().add_text(" "));
                            let badge = Run::new()
                                .add_text(format!("\u{A0}{severity}\u{A0}"))
                                .bold()
                                .color("FFFFFF");
                            badge.shading(Shading::new().fill(colour(Some(severity))))
                        }
                        None => {
                            follows_severity_label = &**text == "Severity:";
                            look.of(Run::new().add_text(text.replace('\n', " ")))
                        }
                    }
                }
                Event::Code(text) => look.of(code(text)),
                Event::SoftBreak => Run::new().add_text(" "),
                Event::HardBreak => Run::new().add_break(docx_rs::BreakType::TextWrapping),
                Event::TaskListMarker(is_done) => {
                    Run::new().add_text(if *is_done { "☑ " } else { "☐ " })
                }
                Event::InlineMath(text) => {
                    self.formula(text, false).unwrap_or_else(|| code(&format!("${text}$")))
                }
                Event::DisplayMath(text) => {
                    self.formula(text, true).unwrap_or_else(|| code(&format!("$${text}$$")))
                }
                Event::FootnoteReference(label) => {
                    let number = raised(Run::new().add_text(note_number(label)).style("Hyperlink"));
                    paragraph = paragraph
                        .add_hyperlink(self.link(&format!("#{}", slug(label))).add_run(number));
                    continue;
                }
                Event::Start(Tag::Image { dest_url, .. }) => {
                    let (words, rest) = split(whole);
                    events = rest;
                    let picture = if &**dest_url == CHART {
                        Some(self.chart())
                    } else {
                        self.picture(dest_url)
                    };
                    picture
                        .unwrap_or_else(|| Run::new().add_text(format!("[{}]", self::words(words))))
                }
                Event::Start(Tag::Link { dest_url, .. }) => {
                    link = Some(self.link(dest_url));
                    continue;
                }
                Event::End(TagEnd::Link) => {
                    paragraph = link.take().into_iter().fold(paragraph, Paragraph::add_hyperlink);
                    continue;
                }
                other => {
                    look.follow(other);
                    continue;
                }
            };
            match link.take() {
                Some(open) => link = Some(open.add_run(style(linked(run)))),
                None => paragraph = paragraph.add_run(style(run)),
            }
        }
        link.into_iter().fold(paragraph, Paragraph::add_hyperlink)
    }

    /// `paragraph`, as where links to `anchor` lead.
    pub fn marked(&mut self, mut paragraph: Paragraph, anchor: &str) -> Paragraph {
        self.marked += 1;
        let start = BookmarkStart::new(self.marked, self.bookmark(anchor));
        paragraph.children.insert(0, ParagraphChild::BookmarkStart(start));
        paragraph.add_bookmark_end(self.marked)
    }

    /// Adds `words` and the page of `anchor`, as one link. Whatever opens the file works the page out.
    pub fn with_page_of(
        &mut self,
        paragraph: Paragraph,
        anchor: &str,
        words: &[Event],
    ) -> Paragraph {
        let page = InstrText::PAGEREF(InstrPAGEREF::new(self.bookmark(anchor)).hyperlink());
        let field = [
            Run::new().add_tab(),
            Run::new().add_field_char(FieldCharType::Begin, false),
            Run::new().add_instr_text(page),
            Run::new().add_field_char(FieldCharType::Separate, false),
            Run::new().add_field_char(FieldCharType::End, false),
        ];
        let link = Hyperlink {
            children: Paragraph::new().add_run(Run::new().add_text(self::words(words))).children,
            ..self.link(&format!("#{anchor}"))
        };
        field.into_iter().fold(paragraph.add_hyperlink(link), Paragraph::add_run)
    }

    /// The image at `url`, which holds it. Many readers of Word files show nothing for an SVG.
    pub fn picture(&mut self, url: &str) -> Option<Run> {
        let bytes = STANDARD.decode(url.split_once(";base64,")?.1).ok()?;
        let (kind, bytes, shown_width) = match images::kind(&bytes)? {
            "svg+xml" => (self.paint)(&bytes).map(|(png, width)| ("png", png, Some(width)))?,
            kind => (kind, bytes, None),
        };
        let size = imagesize::blob_size(&bytes).ok()?;
        let (across, down) = (size.width.max(1) as u64, size.height.max(1) as u64);
        let natural = shown_width.map_or(across, u64::from) * PER_PIXEL;
        let width =
            natural.min(self.width as u64 * PER_TWIP).min(TALLEST * PER_TWIP * across / down);
        let picture = Pic::new_with_dimensions(Vec::new(), 1, 1)
            .id(self.attach(Attached::Picture(kind, bytes)));
        Some(Run::new().add_image(picture.size(width as u32, (width * down / across) as u32)))
    }

    pub fn formula(&mut self, latex: &str, is_block: bool) -> Option<Run> {
        Some(self.stand_in(formula::of(latex, is_block)?))
    }

    /// `xml` with what each stand-in stands for, and all that it refers to.
    pub fn finish(self, xml: &str) -> (String, Vec<Attached>) {
        let stand_in = String::from_utf8(Run::new().style(STAND_IN).build()).unwrap_or_default();
        let foreign = self.foreign.iter().map(String::as_str).chain([""]);
        (xml.split(&stand_in).zip(foreign).flat_map(<[&str; 2]>::from).collect(), self.attached)
    }

    fn chart(&mut self) -> Run {
        let id = self.attach(Attached::Chart(chart::part(&self.report.severities)));
        self.stand_in(chart::frame(&id, self.width as u64 * PER_TWIP, self.report.severities.len()))
    }

    fn stand_in(&mut self, xml: String) -> Run {
        self.foreign.push(xml);
        Run::new().style(STAND_IN)
    }

    fn attach(&mut self, attached: Attached) -> String {
        self.attached.push(attached);
        Attached::id(self.attached.len() - 1)
    }

    fn link(&mut self, address: &str) -> Hyperlink {
        let link = match address.strip_prefix('#') {
            Some(anchor) => HyperlinkData::Anchor { anchor: self.bookmark(anchor) },
            None => HyperlinkData::External {
                rid: self.attach(Attached::Link(address.to_owned())),
                path: String::new(),
            },
        };
        Hyperlink { link, history: None, children: Vec::new() }
    }

    fn bookmark(&mut self, anchor: &str) -> String {
        let next = self.bookmarks.len();
        format!("_Ref{}", self.bookmarks.entry(anchor.to_owned()).or_insert(next))
    }
}

impl Look {
    fn follow(&mut self, event: &Event) {
        let (name, opens) = match event {
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => {
                ("b", matches!(event, Event::Start(_)))
            }
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => {
                ("i", matches!(event, Event::Start(_)))
            }
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => {
                ("s", matches!(event, Event::Start(_)))
            }
            Event::InlineHtml(tag) => (tag.trim_matches(['<', '/', '>']), !tag.starts_with("</")),
            _ => return,
        };
        match self.0.iter().rposition(|it| it == name).filter(|_| !opens) {
            Some(at) => drop(self.0.remove(at)),
            None => self.0.extend(opens.then(|| name.to_owned())),
        }
    }

    fn of(&self, run: Run) -> Run {
        self.0.iter().fold(run, |mut run, name| match name.as_str() {
            "b" | "strong" => run.bold(),
            "i" | "em" => run.italic(),
            "s" => run.strike(),
            "ins" => run.underline("single"),
            "sup" => raised(run),
            "sub" => {
                run.run_property = run.run_property.vert_align(VertAlignType::SubScript);
                run
            }
            _ => run.style("VerbatimChar"),
        })
    }
}

pub(super) fn code(text: &str) -> Run {
    Run::new().add_text(text).style("VerbatimChar")
}

/// The style of code has a size of its own, which is too small in a heading.
pub(super) fn in_size_of_paragraph(mut run: Run) -> Run {
    match run.run_property.style.take_if(|it| it.val == "VerbatimChar") {
        Some(_) => run.fonts(RunFonts::new().ascii("Consolas").hi_ansi("Consolas")),
        None => run,
    }
}

pub(super) fn raised(mut run: Run) -> Run {
    run.run_property = run.run_property.vert_align(VertAlignType::SuperScript);
    run
}

/// A run has only one style, so code in a link has one that is both.
fn linked(run: Run) -> Run {
    match run.run_property.style.as_ref().map(|it| it.val.as_str()) {
        Some(STAND_IN) => run,
        Some(_) => run.style("CodeLink"),
        None => run.style("Hyperlink"),
    }
}

/// Whether `run` stands for a formula or a chart, and so must be left as it is.
pub(super) fn is_stand_in(run: &Run) -> bool {
    run.run_property.style.as_ref().is_some_and(|it| it.val == STAND_IN)
}

/// The text of `events`, with no markup.
pub(super) fn words(events: &[Event]) -> String {
    let each = events.iter().map(|event| match event {
        Event::Text(text)
        | Event::Code(text)
        | Event::InlineMath(text)
        | Event::DisplayMath(text) => text,
        Event::SoftBreak | Event::HardBreak => " ",
        _ => "",
    });
    each.collect()
}
