//! Markdown as the HTML and the Word file show it. Whatever it holds, the events can run nothing and fetch
//! nothing: HTML is text but for a few tags, and so is a link or an image with any other address.

use findings_syntax::Citation;
use findings_text::paths;
use pulldown_cmark::{Event, LinkType, Tag, TagEnd, TextMergeWithOffset};

use super::{NOTE_PREFIX, line_breaks};
use crate::html::{is_bitmap, is_web_address};

/// The only tags of an author's that take effect, and only without attributes.
const FORMATTING: [&str; 9] = ["b", "i", "em", "strong", "sub", "sup", "code", "kbd", "ins"];
/// The address of the image that stands for the chart of severities, in a whole report.
pub(crate) const CHART: &str = "chart:severities";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Extent {
    #[default]
    OneText,
    /// A template has put texts together. Its anchors become the ids of their headings.
    WholeReport,
}

/// An `InlineHtml` among them is one of the few tags, and is closed within its paragraph.
pub(crate) fn events(text: &str, extent: Extent) -> Vec<Event<'static>> {
    // A footnote is one only where it is defined, and that may be under another section.
    let notes = text.split("[^").skip(1).filter_map(|it| Some(it.split_once(']')?.0));
    let notes = notes.filter(|it| it.starts_with(NOTE_PREFIX)).map(|it| format!("[^{it}]:\n\n"));
    let defined = String::from_iter(notes);
    let whole = format!("{defined}{}{text}", if defined.is_empty() { "" } else { "---\n\n" });
    let (start, mut filter) = (whole.len() - text.len(), Filter { extent, ..Filter::default() });
    for (event, range) in
        TextMergeWithOffset::new(super::events(&whole)).filter(|it| it.1.start >= start)
    {
        let is_meant = event == Event::SoftBreak && !line_breaks::is_wrapped(&whole, range);
        filter.take(if is_meant { Event::HardBreak } else { event.into_static() });
    }
    filter.events
}

/// What a reader sees of a footnote's label.
pub(crate) fn note_number(label: &str) -> &str {
    if label.starts_with(NOTE_PREFIX) { label.rsplit('-').next().unwrap_or(label) } else { label }
}

#[derive(Default)]
struct Filter {
    extent: Extent,
    events: Vec<Event<'static>>,
    is_in_code: bool,
    /// For each open link or image, whether it is kept.
    links: Vec<bool>,
    /// The author's tags that are open.
    formatting: Vec<&'static str>,
    /// The anchor that the template has set above the next heading.
    anchor: Option<String>,
}

impl Filter {
    fn take(&mut self, event: Event<'static>) {
        match event {
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) => {}
            Event::End(_) | Event::Start(Tag::List(_) | Tag::CodeBlock(_)) => {
                self.close_formatting(0)
            }
            _ => {}
        }
        let is_whole = self.extent == Extent::WholeReport;
        let event = match event {
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                self.is_in_code = !self.is_in_code;
                event
            }
            Event::End(TagEnd::Paragraph)
                if self.events.last() == Some(&Event::Start(Tag::Paragraph)) =>
            {
                return drop(self.events.pop());
            }
            Event::InlineHtml(tag)
                if is_whole && (tag.starts_with("<a id=") || &*tag == "</a>") =>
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
            Event::Text(text) if !self.is_in_code => return self.text(&text),
            Event::InlineHtml(tag) if is_formatting(&tag) => return self.format(&tag),
            Event::Html(raw) | Event::InlineHtml(raw) => Event::Text(raw),
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
            Event::Start(Tag::Link { ref dest_url, .. } | Tag::Image { ref dest_url, .. }) => {
                let is_kept = if matches!(event, Event::Start(Tag::Image { .. })) {
                    is_bitmap(dest_url)
                        || dest_url.starts_with("data:image/svg+xml;base64,")
                        || (is_whole && &**dest_url == CHART)
                } else {
                    is_web_address(dest_url)
                        || dest_url.starts_with(if is_whole { "#" } else { "#finding-" })
                };
                self.links.push(is_kept);
                return self.events.extend(is_kept.then_some(event));
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                let is_kept = self.links.pop() == Some(true);
                return self.events.extend(is_kept.then_some(event));
            }
            other => other,
        };
        self.events.push(event);
    }

    fn text(&mut self, text: &str) {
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

pub(crate) fn is_formatting(tag: &str) -> bool {
    formatting_name(tag).is_some() || ["<br>", "<br/>", "<br />", "</br>"].contains(&tag)
}

fn formatting_name(tag: &str) -> Option<&'static str> {
    let name = tag.strip_prefix('<')?.strip_suffix('>')?;
    FORMATTING.into_iter().find(|known| *known == name.strip_prefix('/').unwrap_or(name))
}
