//! What stands inside a block: code spans, links and bold labels.

use findings_text::{Span, Spanned, Text};
use pulldown_cmark::{Event, LinkType, Parser, Tag};

use crate::Link;

/// A bold phrase longer than this is emphasis, not a label.
const MAX_LABEL: usize = 80;

#[derive(Default)]
pub(crate) struct Inlines {
    pub code_spans: Vec<Span>,
    pub links: Vec<Link>,
}

impl Inlines {
    pub fn of(text: &Text, span: Span) -> Self {
        let mut inline = Self::default();
        let source = text.slice(span);
        if source.contains(['`', '[', '<']) {
            // The letter keeps a line that starts with a tag from being taken as one HTML block.
            let lead = if source.starts_with('<') { "a" } else { "" };
            let input = [lead, source].concat();
            let events = Parser::new(&input).into_offset_iter();
            // `[^1]: words` is a footnote.
            let definitions = events.reference_definitions().iter();
            for (_, it) in definitions.filter(|(label, _)| !label.starts_with('^')) {
                let written = it.span.start.saturating_sub(lead.len())..it.span.end - lead.len();
                inline.add_link(text, &source[written], &it.dest, true);
            }
            for (event, range) in events {
                let range = range.start.saturating_sub(lead.len())..range.end - lead.len();
                inline.note(text, &event, source.get(range).unwrap_or(&source[..0]));
            }
        }
        // A badge's image ends before the link around it does.
        inline.links.sort_by_key(|link| link.url.span);
        inline.add_bare_links(text, source);
        inline
    }

    fn note(&mut self, text: &Text, event: &Event, written: &str) {
        match event {
            Event::Code(_) => self.code_spans.push(text.span_of(written.trim_matches('`').trim())),
            Event::InlineHtml(tag) if tag.starts_with("<img ") => {
                let source = tag.split_once("src=\"").and_then(|(_, rest)| rest.split('"').next());
                self.add_link(
                    text,
                    written,
                    source.filter(|it| !it.contains(':')).unwrap_or_default(),
                    false,
                );
            }
            Event::Start(
                Tag::Link { dest_url, link_type, .. } | Tag::Image { dest_url, link_type, .. },
            ) if !matches!(
                link_type,
                LinkType::Reference | LinkType::Collapsed | LinkType::Shortcut
            ) =>
            {
                self.add_link(text, written, dest_url, false);
            }
            _ => {}
        }
    }

    /// An address with escapes in it is left for the search for bare links.
    fn add_link(&mut self, text: &Text, written: &str, address: &str, is_definition: bool) {
        if !address.is_empty()
            && let Some(at) = written.rfind(address)
        {
            let url = text.spanned(&written[at..at + address.len()]);
            self.links.push(Link { span: text.span_of(written), url, is_definition });
        }
    }

    /// The links of text that is not Markdown.
    pub fn of_code(text: &Text, span: Span) -> Self {
        let mut inline = Self::default();
        inline.add_bare_links(text, text.slice(span));
        inline
    }

    fn add_bare_links(&mut self, text: &Text, source: &str) {
        let marked = self.links.len();
        let mut done = 0;
        for at in memchr::memmem::find_iter(source.as_bytes(), "http") {
            let rest = &source[at..];
            if at < done || !(rest.starts_with("https://") || rest.starts_with("http://")) {
                continue;
            }
            let start = text.span_of(rest).start;
            let links = &self.links[..marked];
            let next = links.partition_point(|link| link.url.span.end <= start);
            if links.get(next).is_none_or(|link| link.span.start > start) {
                let url = bare_url(rest);
                done = at + url.len();
                let url: Spanned = text.spanned(url);
                self.links.push(Link { span: url.span, url, is_definition: false });
            }
        }
        self.links.sort_by_key(|link| link.span);
    }
}

/// The address that `text` starts with, without the punctuation of the sentence around it.
fn bare_url(text: &str) -> &str {
    let mut open = 0_usize;
    let ends = |c: char| match c {
        '(' => {
            open += 1;
            false
        }
        ')' => open.checked_sub(1).map(|fewer| open = fewer).is_none(),
        _ => c.is_whitespace() || "<>[]\"`|，。）".contains(c),
    };
    let url = &text[..text.find(ends).unwrap_or(text.len())];
    url.trim_end_matches(['.', ',', ';', ':', '!', '?', '*', '_', '\'', '\\'])
}

/// The words of a `#` or underlined heading, without its marks and its anchors.
pub(crate) fn heading_text(heading: &str) -> &str {
    let mut words = if let Some((above, _)) = heading.rsplit_once(['\n', '\r']) {
        above.trim()
    } else {
        let words = heading.trim_start_matches('#').trim();
        words.trim_end_matches('#').strip_suffix(' ').unwrap_or(words).trim_end()
    };
    while let Some(tag) = ["<a ", "</a"].iter().find_map(|tag| words.strip_prefix(tag))
        && let Some((_, after)) = tag.split_once('>')
    {
        words = after.trim_start();
    }
    if let Some((before, _)) = words.split_once("<!--")
        && words.ends_with("-->")
    {
        words = before.trim_end();
    }
    words = words.strip_suffix("</a>").unwrap_or(words);
    if let Some((before, anchor)) = words.rsplit_once("<a ").or_else(|| words.rsplit_once("{#"))
        && anchor.ends_with(['>', '}'])
    {
        words = before.trim_end();
    }
    words
}

/// A heading or a label without the emphasis around it and its closing colon.
pub(crate) fn undress(words: &str) -> &str {
    words.trim_start_matches(['*', '_', ' ']).trim_end_matches(['*', '_', ':', '：', ' ', '\t'])
}

/// Splits `**Impact:** All funds` into the label with its marks and the rest.
pub(crate) fn bold_label(line: &str) -> Option<(&str, &str)> {
    let mark = ["**", "__"].into_iter().find(|mark| line.starts_with(mark))?;
    let window = &line[2..line.floor_char_boundary(MAX_LABEL).max(2)];
    let after = &line[window.find(mark).filter(|&length| length > 0)? + 4..];
    let after = after.trim_start_matches(['*', '_']);
    let rest = after.trim_start().strip_prefix([':', '：']).unwrap_or(after);
    let label = &line[..line.len() - rest.len()];
    let is_label =
        rest.trim().is_empty() || label.trim_end_matches(['*', '_', ' ']).ends_with([':', '：']);
    is_label.then(|| (label, rest.trim()))
}
