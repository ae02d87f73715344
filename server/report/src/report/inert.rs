//! Rewrites an author's Markdown so that no viewer runs or fetches anything for it.
//!
//! Nothing is removed: a payload is the evidence, so it is escaped and shows as it was typed.

use findings_text::markdown::{fence, inline};
use findings_text::{Edit, Span};
use pulldown_cmark::{Event, LinkType, OffsetIter, Parser, Tag};

use crate::html::{is_bitmap, is_web_address};
use crate::markdown::shown::is_formatting;
use crate::markdown::{self, DIALECT, destination};

/// An escape can change how the text around it is read, so the result is read again.
const MOST_ROUNDS: usize = 12;

/// Gives the data URL of an image that a text names.
type Embed<'a> = &'a mut dyn FnMut(&str) -> Option<String>;

struct Defuser<'a> {
    embed: Embed<'a>,
    embedded: Vec<String>,
    notes: &'a mut Vec<String>,
}

/// What cannot be shown as it was meant is added to `notes`.
pub(super) fn inert(text: &str, embed: Embed, notes: &mut Vec<String>) -> String {
    let (mut current, mut defuser) =
        (unfolded(text), Defuser { embed, embedded: Vec::new(), notes });
    for _ in 0..MOST_ROUNDS {
        let mut edits = defuser.edits(&current, markdown::events(&current));
        if edits.is_empty() && current.contains('$') {
            edits = defuser.edits(&current, markdown::events_without_math(&current));
        }
        if edits.is_empty() {
            // A definition would also serve the references of every other finding in the report.
            let parser = Parser::new_ext(&current, DIALECT);
            let starts = parser.reference_definitions().iter().map(|(_, it)| it.span.start);
            edits = starts
                .filter_map(|at| Some(Edit::insert(at + current[at..].find('[')?, "\\")))
                .collect();
        }
        if edits.is_empty() {
            return current;
        }
        current = markdown::edited(&current, &edits);
    }
    defuser
        .notes
        .push("has Markdown that is too tangled to render, so it is shown as typed".to_owned());
    fence("text", text)
}

impl Defuser<'_> {
    fn edits(&mut self, text: &str, events: OffsetIter) -> Vec<Edit> {
        // What lies inside an image is read in the next round, if it is still there.
        let mut image_end = 0;
        let outer = events.filter(|(event, range)| {
            let is_outer = range.start >= image_end;
            if is_outer && matches!(event, Event::Start(Tag::Image { .. })) {
                image_end = range.end;
            }
            is_outer
        });
        outer
            .filter_map(|(event, range)| {
                self.edit(&event, &text[range.clone()], Span::new(range.start, range.end))
            })
            .collect()
    }

    fn edit(&mut self, event: &Event, written: &str, span: Span) -> Option<Edit> {
        match event {
            Event::InlineHtml(_) if is_formatting(written) => None,
            Event::Html(_) | Event::InlineHtml(_) => {
                let (start, tag) = (span.end - written.trim_start().len(), written.trim());
                match pasted_image(tag) {
                    Some(image) => Some(Edit::replace(Span::new(start, start + tag.len()), image)),
                    None => tag
                        .starts_with('<')
                        .then(|| Edit::replace(Span::new(start, start + 1), "&lt;")),
                }
            }
            Event::Start(Tag::Image { dest_url, link_type: LinkType::Inline, .. })
                if is_bitmap(dest_url) || self.embedded.iter().any(|it| *it == **dest_url) =>
            {
                None
            }
            Event::Start(Tag::Image { dest_url, title, .. }) => {
                Some(match self.image(written, dest_url, title) {
                    Some(shown) => Edit::replace(span, shown),
                    None => Edit::insert(span.start + 1, "\\"),
                })
            }
            Event::Start(Tag::Link { link_type: LinkType::Email, .. }) => None,
            Event::Start(Tag::Link { dest_url, link_type, .. })
                if !is_web_address(dest_url) && !dest_url.starts_with('#') =>
            {
                if *link_type == LinkType::Inline && !dest_url.is_empty() && !dest_url.contains(':')
                {
                    self.notes.push(format!("links to {dest_url}, which its reader cannot open"));
                }
                Some(Edit::insert(span.start, "\\"))
            }
            _ => None,
        }
    }

    /// A remote image would tell its host who opened the report, so it becomes a link.
    fn image(&mut self, written: &str, url: &str, title: &str) -> Option<String> {
        let alt = written.get(2..)?.rsplit_once("](").map_or("", |it| it.0);
        let words = [alt, title].into_iter().filter(|it| crate::html::is_caption(it));
        let caption = inline(&Vec::from_iter(words).join(": ")).replace('!', "&#33;");
        if is_web_address(url) {
            let name = if caption.is_empty() { String::new() } else { format!(": {caption}") };
            return Some(format!("[Image{name}]({})", destination(url)));
        }
        let data = (self.embed)(url)?;
        let shown = format!("![{caption}]({data})");
        self.embedded.push(data);
        Some(shown)
    }
}

/// The tag that GitHub writes for a pasted screenshot, as Markdown. A tag with any other attribute
/// is not one.
fn pasted_image(tag: &str) -> Option<String> {
    let attributes = tag.strip_prefix("<img ")?.strip_suffix('>')?.trim_end_matches(['/', ' ']);
    let (mut alt, mut source) = ("", None);
    let mut pieces = attributes.split_terminator('"');
    while let Some(name) = pieces.next() {
        match (name.trim(), pieces.next()?) {
            ("src=", value) => source = Some(value),
            ("alt=", value) => alt = value,
            ("width=" | "height=", _) => {}
            _ => return None,
        }
    }
    Some(format!("![{}]({})", inline(alt), destination(source?)))
}

/// Opens every `<details>`, because paper cannot, and makes its summary a bold line. A figure's caption
/// becomes an italic one.
fn unfolded(text: &str) -> String {
    const TAGS: [(&str, &str); 9] = [
        ("<figure>", ""),
        ("</figure>", ""),
        ("<figcaption>", "<i>"),
        ("</figcaption>", "</i>"),
        ("<details>", ""),
        ("<details open>", ""),
        ("</details>", ""),
        ("<summary>", "<b>"),
        ("</summary>", "</b>"),
    ];
    let edits = markdown::events(text).filter_map(|(event, range)| {
        let (span, written) = (Span::new(range.start, range.end), &text[range]);
        let is_html = matches!(event, Event::Html(_) | Event::InlineHtml(_));
        if !is_html || !TAGS.iter().any(|(tag, _)| written.contains(tag)) {
            return None;
        }
        let open =
            TAGS.iter().fold(written.to_owned(), |line, (tag, with)| line.replace(tag, with));
        let open = match event {
            // A tag alone on its line would start a block of HTML again.
            Event::Html(_) if ["<b>", "</b>", "<i>", "</i>"].contains(&open.trim()) => "\n",
            _ => open.trim_start_matches([' ', '\t']),
        };
        Some(Edit::replace(span, open))
    });
    markdown::edited(text, &edits.collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn defused(text: &str) -> String {
        inert(
            text,
            &mut |path| (path == "shot.png").then(|| "data:image/png;base64,AA".to_owned()),
            &mut Vec::new(),
        )
    }

    #[test]
    fn payloads_show_as_typed() {
        assert_eq!(defused("<script>\nsteal()\n</script>"), "&lt;script>\nsteal()\n&lt;/script>");
        assert_eq!(
            defused("A <img src=x onerror=go()> `<b a>`"),
            "A &lt;img src=x onerror=go()> `<b a>`"
        );
        assert_eq!(
            defused("[a](javascript:go()) [b](https://a.example)"),
            "\\[a](javascript:go()) [b](https://a.example)"
        );
    }

    #[test]
    fn remote_images_become_links_and_local_ones_are_embedded() {
        assert_eq!(
            defused("![trace](https://a.example/t.png)"),
            "[Image: trace](https://a.example/t.png)"
        );
        assert_eq!(
            defused("<img width=\"8\" alt=\"Image\" src=\"https://a.example/t\" />"),
            "[Image](https://a.example/t)"
        );
        assert_eq!(
            defused("![a](shot.png) ![b](gone.png)"),
            "![a](data:image/png;base64,AA) !\\[b](gone.png)"
        );
    }

    #[test]
    fn a_definition_that_is_left_serves_no_other_finding() {
        assert_eq!(defused("[1]: https://a.example"), "\\[1]: https://a.example");
    }

    #[test]
    fn a_folded_block_is_opened_and_its_fence_works() {
        let text = "<details>\n<summary>Test</summary>\n```js\n<a>\n```\n</details>";
        assert_eq!(defused(text).trim(), "<b>Test</b>\n```js\n<a>\n```");
    }

    const PIECES: &[&str] = &[
        "<",
        ">",
        "!",
        "[",
        "]",
        "(",
        ")",
        "\\",
        "`",
        "```",
        "\n",
        "\n\n",
        " ",
        "\t",
        "> ",
        "- ",
        "|",
        "x",
        "é",
        "[x]: ",
        "<script>",
        "<div>",
        "<!--",
        "<details>",
        "<img src=\"//a\">",
        "javascript:a",
        "https://a.example",
        "![x]",
        "[x](",
        "$",
        "[^x]",
    ];

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(3000))]
        #[test]
        fn nothing_live_is_left(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..24)) {
            let text = defused(&pieces.concat());
            for (event, range) in markdown::events(&text).chain(markdown::events_without_math(&text)) {
                let is_live = match event {
                    Event::Html(_) | Event::Start(Tag::Image { .. }) => true,
                    Event::InlineHtml(_) => !is_formatting(&text[range]),
                    Event::Start(Tag::Link { dest_url, .. }) => dest_url.starts_with("javascript:"),
                    _ => false,
                };
                prop_assert!(!is_live, "{:?}", text);
            }
        }
    }
}
