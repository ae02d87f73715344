//! Markdown to HTML that can run nothing and fetch nothing, whatever the Markdown holds.

mod code;
mod columns;
mod line_breaks;
pub(crate) mod math;

use findings_syntax::{Citation, slug};
use findings_text::html::escape;
use findings_text::paths;
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag, TagEnd, TextMergeWithOffset};

pub(crate) use self::code::block as code_block;
use crate::diagrams::{self, Drawn};
use crate::markdown::{self, NOTE_PREFIX};

/// The only tags of an author's that take effect, and only without attributes.
const FORMATTING: [&str; 9] = ["b", "i", "em", "strong", "sub", "sup", "code", "kbd", "ins"];

/// One text of a report.
pub(crate) fn blocks(text: &str, drawn: &Drawn) -> String {
    Writer { drawn: Some(drawn), ..Writer::default() }.write(text)
}

/// A whole report, for pandoc to make a Word file of.
pub(crate) fn for_word(report: &str, drawn: &Drawn) -> String {
    Writer { is_for_word: true, drawn: Some(drawn), ..Writer::default() }.write(report)
}

/// A title, with its code spans and nothing else. It stands inside links and headings.
pub(crate) fn title(markdown: &str) -> String {
    let has_spans = markdown.matches('`').count().is_multiple_of(2) && !markdown.contains("``");
    let piece = |(index, text): (usize, &str)| match index % 2 {
        0 => escape(&text.replace("\\_", "_")),
        _ => format!("<code>{}</code>", escape(text)),
    };
    if has_spans { markdown.split('`').enumerate().map(piece).collect() } else { escape(markdown) }
}

#[derive(Default)]
struct Writer<'a> {
    events: Vec<Event<'a>>,
    /// The tag and the text of the code block that is open.
    code: Option<(String, String)>,
    /// For each open link or image, whether it is written.
    links: Vec<bool>,
    /// The author's tags that are open. They end with their paragraph.
    formatting: Vec<&'static str>,
    /// What the next paragraph starts with: the number of its footnote.
    lead: Option<String>,
    /// The anchor that the template has set above the next heading.
    anchor: Option<String>,
    is_for_word: bool,
    drawn: Option<&'a Drawn>,
}

impl<'a> Writer<'a> {
    fn write(mut self, text: &str) -> String {
        // A footnote is one only where it is defined, and that may be under another section.
        let notes = text.split("[^").skip(1).filter_map(|it| Some(it.split_once(']')?.0));
        let notes =
            notes.filter(|it| it.starts_with(NOTE_PREFIX)).map(|it| format!("[^{it}]:\n\n"));
        let defined = String::from_iter(notes);
        let whole = format!("{defined}{}{text}", if defined.is_empty() { "" } else { "---\n\n" });
        let start = whole.len() - text.len();
        for (event, range) in
            TextMergeWithOffset::new(markdown::events(&whole)).filter(|it| it.1.start >= start)
        {
            let is_meant = event == Event::SoftBreak && !line_breaks::is_wrapped(&whole, range);
            self.take(if is_meant { Event::HardBreak } else { event.into_static() });
        }
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, self.events.into_iter());
        html
    }

    fn take(&mut self, event: Event<'a>) {
        match event {
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) => {}
            Event::End(_) | Event::Start(Tag::List(_) | Tag::CodeBlock(_)) => {
                self.close_formatting(0)
            }
            _ => {}
        }
        let event = match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                let info = if let CodeBlockKind::Fenced(info) = &kind { info } else { "" };
                self.code = Some((info.to_owned(), String::new()));
                return;
            }
            Event::End(TagEnd::CodeBlock) => {
                let (info, text) = self.code.take().unwrap_or_default();
                Event::Html(self.fenced(&info, &text).into())
            }
            Event::InlineMath(formula) => Event::InlineHtml(formula_or_code(&formula, "$").into()),
            Event::DisplayMath(formula) => {
                Event::InlineHtml(formula_or_code(&formula, "$$").into())
            }
            Event::TaskListMarker(is_done) => Event::InlineHtml(
                format!("<span class=\"task\">{}</span> ", if is_done { "☑" } else { "☐" }).into(),
            ),
            Event::Start(Tag::BlockQuote(Some(kind))) => {
                let name = format!("{kind:?}");
                Event::Html(
                    format!(
                        "<blockquote class=\"alert {}\"><p><b>{name}</b></p>\n",
                        name.to_lowercase()
                    )
                    .into(),
                )
            }
            Event::FootnoteReference(label) => Event::InlineHtml(
                format!("<sup><a href=\"#{}\">{}</a></sup>", slug(&label), note_number(&label))
                    .into(),
            ),
            Event::Start(Tag::FootnoteDefinition(label)) => {
                self.lead = Some(format!("<sup>{}</sup> ", note_number(&label)));
                Event::Html(
                    format!(
                        "<div class=\"footnote\" id=\"{}\" custom-style=\"Footnote Text\">",
                        slug(&label)
                    )
                    .into(),
                )
            }
            Event::Start(Tag::Paragraph) if self.lead.is_some() => {
                self.events.push(event);
                Event::InlineHtml(self.lead.take().unwrap_or_default().into())
            }
            Event::End(TagEnd::Paragraph) => return self.end_paragraph(),
            Event::End(TagEnd::Table) if self.is_for_word => {
                let start = self
                    .events
                    .iter()
                    .rposition(|it| matches!(it, Event::Start(Tag::Table(_))))
                    .unwrap_or(0);
                self.events
                    .insert(start + 1, Event::Html(columns::of(&self.events[start..]).into()));
                event
            }
            Event::InlineHtml(tag)
                if self.is_for_word && (tag.starts_with("<a id=") || &*tag == "</a>") =>
            {
                self.anchor = tag.split('"').nth(1).map(str::to_owned).or(self.anchor.take());
                return;
            }
            Event::Start(Tag::Heading { level, classes, attrs, .. }) => {
                Event::Start(Tag::Heading {
                    level,
                    id: self.anchor.take().map(Into::into),
                    classes,
                    attrs,
                })
            }
            Event::Text(text) => return self.text(&text),
            Event::InlineHtml(tag) if is_formatting(&tag) => return self.format(&tag),
            Event::Html(raw) | Event::InlineHtml(raw) => Event::Text(raw),
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
            Event::Start(Tag::Link { ref dest_url, .. } | Tag::Image { ref dest_url, .. }) => {
                let is_image = matches!(event, Event::Start(Tag::Image { .. }));
                let is_written = if is_image {
                    is_bitmap(dest_url) || dest_url.starts_with("data:image/svg+xml;base64,")
                } else {
                    is_web_address(dest_url)
                        || dest_url.starts_with(if self.is_for_word { "#" } else { "#finding-" })
                };
                self.links.push(is_written);
                return self.events.extend(is_written.then_some(event));
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                let is_written = self.links.pop() == Some(true);
                return self.events.extend(is_written.then_some(event));
            }
            other => other,
        };
        self.events.push(event);
    }

    fn fenced(&self, info: &str, text: &str) -> String {
        let picture = self.drawn.and_then(|drawn| drawn.get(text));
        let rendered = match picture {
            Some(url) if diagrams::is_mermaid(info) => {
                Some(format!("<p class=\"diagram\"><img src=\"{url}\" alt=\"\"></p>\n"))
            }
            _ if info.eq_ignore_ascii_case("math") => {
                math::typeset(text, true).ok().map(|it| format!("<p>{it}</p>\n"))
            }
            _ => None,
        };
        rendered.unwrap_or_else(|| code::fenced(info, text, self.is_for_word))
    }

    /// An image that is all of its paragraph becomes a figure, with its words below it.
    fn end_paragraph(&mut self) {
        let start =
            self.events.iter().rposition(|it| *it == Event::Start(Tag::Paragraph)).unwrap_or(0);
        let caption = match &self.events[start..] {
            [_] => return self.events.truncate(start),
            [_, Event::Start(Tag::Image { .. }), words @ .., Event::End(TagEnd::Image)]
                if words.iter().all(|it| !matches!(it, Event::Start(Tag::Image { .. }))) =>
            {
                words.to_vec()
            }
            _ => Vec::new(),
        };
        if caption.is_empty() {
            return self.events.push(Event::End(TagEnd::Paragraph));
        }
        self.events[start] = Event::Html("<figure class=\"picture\">".into());
        self.events.push(Event::Html("<figcaption>".into()));
        self.events.extend(caption);
        self.events.push(Event::Html("</figcaption></figure>\n".into()));
    }

    fn text(&mut self, text: &str) {
        if let Some((_, code)) = &mut self.code {
            return code.push_str(text);
        }
        let mut rest = text;
        while let Some((before, url, after)) = first_url(rest) {
            self.events.push(Event::Text(before.to_owned().into()));
            let label = Event::Text(shortened(url).into());
            if self.links.is_empty() {
                let link = Tag::Link {
                    link_type: LinkType::Autolink,
                    dest_url: url.to_owned().into(),
                    title: "".into(),
                    id: "".into(),
                };
                self.events.extend([Event::Start(link), label, Event::End(TagEnd::Link)]);
            } else {
                self.events.push(label);
            }
            rest = after;
        }
        self.events.push(Event::Text(rest.to_owned().into()));
    }

    fn format(&mut self, tag: &str) {
        match formatting_name(tag) {
            Some(name) if tag.starts_with("</") => {
                let open = self.formatting.iter().rposition(|open| *open == name);
                self.close_formatting(open.unwrap_or(self.formatting.len()));
            }
            Some(name) if self.formatting.contains(&name) => {}
            Some(name) => {
                self.formatting.push(name);
                self.events.push(Event::InlineHtml(format!("<{name}>").into()));
            }
            None => self.events.push(Event::HardBreak),
        }
    }

    fn close_formatting(&mut self, from: usize) {
        let closed = self.formatting.drain(from..).rev();
        self.events.extend(closed.map(|name| Event::InlineHtml(format!("</{name}>").into())));
    }
}

fn formula_or_code(formula: &str, mark: &str) -> String {
    let as_typed = |_| format!("<code>{mark}{}{mark}</code>", escape(formula.trim_matches('`')));
    math::typeset(formula, mark == "$$").unwrap_or_else(as_typed)
}

fn note_number(label: &str) -> String {
    escape(if label.starts_with(NOTE_PREFIX) {
        label.rsplit('-').next().unwrap_or(label)
    } else {
        label
    })
}

/// Whether the words of an image are its author's, and not what an editor puts there.
pub(crate) fn is_caption(words: &str) -> bool {
    let words = words.trim().to_lowercase();
    !["", "image", "img", "alt text"].contains(&words.as_str()) && !words.ends_with(".png")
}

/// The text before a bare address, the address, and the text after it.
fn first_url(text: &str) -> Option<(&str, &str, &str)> {
    let (start, _) = text.match_indices("http").find(|(at, _)| is_web_address(&text[*at..]))?;
    let word = text[start..].split(|c: char| c.is_whitespace() || "<>\"`".contains(c)).next()?;
    let closers = if word.contains('(') { ".,;:!?'*]" } else { ".,;:!?'*])" };
    let end = start + word.trim_end_matches(|c| closers.contains(c)).len();
    Some((&text[..start], &text[start..end], &text[end..]))
}

/// A link to code reads as the file and its lines.
fn shortened(url: &str) -> String {
    match Citation::parse(url).and_then(|citation| citation.path.zip(citation.lines)) {
        Some((path, lines)) => format!("{}:{}", paths::file_name(&path.value), lines.value),
        None => url.to_owned(),
    }
}

pub(crate) fn is_web_address(url: &str) -> bool {
    let starts =
        |scheme: &&str| url.get(..scheme.len()).is_some_and(|it| it.eq_ignore_ascii_case(scheme));
    ["https://", "http://", "mailto:"].iter().any(starts)
}

/// Whether `url` holds an image that can have no script in it.
pub(crate) fn is_bitmap(url: &str) -> bool {
    let kind = url.strip_prefix("data:image/").and_then(|rest| rest.split_once(";base64,"));
    kind.is_some_and(|(kind, _)| ["png", "jpeg", "gif", "webp"].contains(&kind))
}

pub(crate) fn is_formatting(tag: &str) -> bool {
    formatting_name(tag).is_some() || ["<br>", "<br/>", "<br />", "</br>"].contains(&tag)
}

fn formatting_name(tag: &str) -> Option<&'static str> {
    let name = tag.strip_prefix('<')?.strip_suffix('>')?;
    FORMATTING.into_iter().find(|known| *known == name.strip_prefix('/').unwrap_or(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blocks(text: &str) -> String {
        super::blocks(text, &Drawn::default())
    }

    #[test]
    fn raw_html_and_unsafe_addresses_are_text() {
        let html = blocks(
            "<script>a()</script>\n\n[b](javascript:c) ![d](https://e.example/f.png) <i onclick=g>",
        );
        assert_eq!(
            html,
            "<p>&lt;script&gt;a()&lt;/script&gt;\n</p>\n<p>b d &lt;i onclick=g&gt;</p>\n"
        );
    }

    #[test]
    fn an_open_tag_ends_with_its_paragraph() {
        assert_eq!(blocks("2<sup>128 </b>\n\nx"), "<p>2<sup>128 </sup></p>\n<p>x</p>\n");
    }

    #[test]
    fn a_bare_permalink_reads_as_its_place() {
        let url = "https://github.com/a/b/blob/abc1234/src/Till.sol#L4-L9";
        assert_eq!(
            blocks(&format!("(see {url}).")),
            format!("<p>(see <a href=\"{url}\">Till.sol:4-9</a>).</p>\n")
        );
    }

    #[test]
    fn a_wrapped_line_runs_on_and_a_short_one_breaks() {
        let full = "word ".repeat(16);
        assert_eq!(
            blocks(&format!("{full}\n{full}\n[2] short\nlast")).matches("<br />").count(),
            2
        );
    }

    #[test]
    fn a_title_keeps_only_its_code_spans() {
        assert_eq!(title("1. `a < b` <i> [c](d)"), "1. <code>a &lt; b</code> &lt;i&gt; [c](d)");
    }
}
