//! Markdown to HTML that can run nothing and fetch nothing, whatever the Markdown holds.

pub(crate) mod code;
pub(crate) mod math;

use findings_syntax::slug;
use findings_text::html::escape;
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

pub(crate) use self::code::block as code_block;
use crate::diagrams::{self, Drawn};
use crate::markdown::shown::{self, Extent, note_number};

/// One text of a report.
pub(crate) fn blocks(text: &str, drawn: &Drawn) -> String {
    let mut writer = Writer { events: Vec::new(), code: None, lead: None, drawn };
    shown::events(text, Extent::OneText).into_iter().for_each(|event| writer.take(event));
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, writer.events.into_iter());
    html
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

struct Writer<'a> {
    events: Vec<Event<'a>>,
    /// The tag and the text of the code block that is open.
    code: Option<(String, String)>,
    /// What the next paragraph starts with: the number of its footnote.
    lead: Option<String>,
    drawn: &'a Drawn,
}

impl<'a> Writer<'a> {
    fn take(&mut self, event: Event<'a>) {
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
                format!(
                    "<sup><a href=\"#{}\">{}</a></sup>",
                    slug(&label),
                    escape(note_number(&label))
                )
                .into(),
            ),
            Event::Start(Tag::FootnoteDefinition(label)) => {
                self.lead = Some(format!("<sup>{}</sup> ", escape(note_number(&label))));
                Event::Html(format!("<div class=\"footnote\" id=\"{}\">", slug(&label)).into())
            }
            Event::Start(Tag::Paragraph) if self.lead.is_some() => {
                self.events.push(event);
                Event::InlineHtml(self.lead.take().unwrap_or_default().into())
            }
            Event::End(TagEnd::Paragraph) => return self.end_paragraph(),
            Event::Text(text) => match (&mut self.code, self.events.last()) {
                (Some((_, code)), _) => return code.push_str(&text),
                // An id is not broken at its hyphen.
                (_, Some(Event::Start(Tag::Link { dest_url, .. })))
                    if dest_url.starts_with('#') && !text.contains(' ') =>
                {
                    Event::InlineHtml(format!("<span class=\"id\">{}</span>", escape(&text)).into())
                }
                _ => Event::Text(text),
            },
            other => other,
        };
        self.events.push(event);
    }

    fn fenced(&self, info: &str, text: &str) -> String {
        let rendered = match self.drawn.get(text) {
            Some(url) if diagrams::is_mermaid(info) => {
                Some(format!("<p class=\"diagram\"><img src=\"{url}\" alt=\"\"></p>\n"))
            }
            _ if info.eq_ignore_ascii_case("math") => {
                math::typeset(text, true).ok().map(|it| format!("<p>{it}</p>\n"))
            }
            _ => None,
        };
        rendered.unwrap_or_else(|| code::fenced(info, text))
    }

    /// An image that is all of its paragraph becomes a figure, with its words below it.
    fn end_paragraph(&mut self) {
        let start =
            self.events.iter().rposition(|it| *it == Event::Start(Tag::Paragraph)).unwrap_or(0);
        let caption = match &self.events[start..] {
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
}

fn formula_or_code(formula: &str, mark: &str) -> String {
    let as_typed = |_| format!("<code>{mark}{}{mark}</code>", escape(formula.trim_matches('`')));
    math::typeset(formula, mark == "$$").unwrap_or_else(as_typed)
}

/// Whether the words of an image are its author's, and not what an editor puts there.
pub(crate) fn is_caption(words: &str) -> bool {
    let words = words.trim().to_lowercase();
    !["", "image", "img", "alt text"].contains(&words.as_str()) && !words.ends_with(".png")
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
