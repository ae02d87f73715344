//! Moves a piece of an author's Markdown into a larger document without changing what it says.

mod line_breaks;
mod notes;
pub(crate) mod shown;

use findings_text::{Edit, Span, Text, one_line};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use pulldown_cmark::{CodeBlockKind, Event, OffsetIter, Options, Parser, Tag, TagEnd};

pub(crate) use self::notes::{NOTE_PREFIX, make_self_contained};

/// GitHub's.
pub(crate) const DIALECT: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_MATH);

pub(crate) fn events(text: &str) -> OffsetIter<'_> {
    Parser::new_ext(text, DIALECT).into_offset_iter()
}

/// As a viewer reads `text` that knows no formulas.
pub(crate) fn events_without_math(text: &str) -> OffsetIter<'_> {
    Parser::new_ext(text, DIALECT.difference(Options::ENABLE_MATH)).into_offset_iter()
}

/// The code spans and code blocks of `text`, in order.
pub(crate) fn code_in(text: &str) -> Vec<Span> {
    let code = events_without_math(text)
        .filter(|(it, _)| matches!(it, Event::Code(_) | Event::Start(Tag::CodeBlock(_))));
    code.map(|(_, range)| Span::new(range.start, range.end)).collect()
}

/// What follows the backticks of each fenced block, and its code.
pub(crate) fn fences(text: &str) -> Vec<(String, String)> {
    let (mut all, mut open) = (Vec::new(), None::<(String, String)>);
    for (event, _) in events(text) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                open = Some((info.into_string(), String::new()));
            }
            Event::Text(code) => open.iter_mut().for_each(|it| it.1.push_str(&code)),
            Event::End(TagEnd::CodeBlock) => all.extend(open.take()),
            _ => {}
        }
    }
    all
}

pub(crate) fn edited(text: &str, edits: &[Edit]) -> String {
    Edit::apply(&Text::new(text), edits)
}

/// The pieces that hold anything, with a blank line between them.
pub(crate) fn blocks(pieces: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let pieces: Vec<_> = pieces.into_iter().collect();
    let filled = pieces.iter().map(AsRef::as_ref).filter(|piece| !piece.trim().is_empty());
    filled.collect::<Vec<_>>().join("\n\n")
}

pub(crate) fn heading(level: usize, words: &str) -> String {
    // Marks at the end of a heading are dropped, unless more marks follow them.
    let closing = if words.ends_with(" #") { " #" } else { "" };
    format!("{} {words}{closing}", "#".repeat(level.clamp(1, 6)))
}

/// `text` fit to stand under a heading of that `level`: its own headings are deeper, and it leaves
/// no fence open to swallow what follows.
pub(crate) fn under(level: usize, text: &str) -> String {
    let (headings, mut edits) = (headings(text), Vec::from_iter(closing_fence(text)));
    let highest = headings.iter().map(|(own, _)| *own).min().unwrap_or(6);
    for (own, span) in headings.into_iter().filter(|_| highest <= level) {
        let written = text[span.range()].trim_end();
        let words = match written.rsplit_once('\n') {
            Some((underlined, _)) => one_line(underlined),
            None => written.trim_start_matches('#').trim_start().to_owned(),
        };
        let span = Span::new(span.start, span.start + written.len());
        edits.push(Edit::replace(span, heading(own + level + 1 - highest, &words)));
    }
    edited(text, &edits)
}

/// The level and the place of each.
pub(crate) fn headings(text: &str) -> Vec<(usize, Span)> {
    let headings = events(text).filter_map(|(event, range)| match event {
        Event::Start(Tag::Heading { level, .. }) => {
            Some((level as usize, Span::new(range.start, range.end)))
        }
        _ => None,
    });
    headings.collect()
}

/// A fence in a quote or a list ends with it, so only one at the margin can stay open.
fn closing_fence(text: &str) -> Option<Edit> {
    let is_fence =
        |event: &Event| matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))));
    let (_, range) =
        events(text).find(|(event, range)| is_fence(event) && range.end == text.len())?;
    let (block, margin) = (&text[range.start..], text[..range.start].rsplit('\n').next()?);
    let mark = block.chars().next()?;
    let marks = &block[..block.len() - block.trim_start_matches(mark).len()];
    let last = block.trim_end().rsplit_once('\n').map_or("", |(_, last)| last.trim_start());
    let is_open = !last.starts_with(marks) || last.contains(|c| c != mark);
    (is_open && margin.trim().is_empty())
        .then(|| Edit::insert(text.len(), format!("\n{margin}{marks}")))
}

/// `text` without the blank lines around it, nor the rule that parted it from the next finding.
pub(crate) fn trimmed(text: &str) -> &str {
    let lead = text.len() - text.trim_start().len();
    let mut text = text[text[..lead].rfind('\n').map_or(0, |at| at + 1)..].trim_end();
    loop {
        let (before, last) = text.rsplit_once("\n\n").unwrap_or(("", text));
        if !matches!(last.trim(), "---" | "***" | "___" | "\\clearpage" | "\\newpage") {
            return text;
        }
        text = before.trim_end();
    }
}

/// `url`, fit to stand in a link.
pub(crate) fn destination(url: &str) -> String {
    const UNFIT: &AsciiSet =
        &CONTROLS.add(b' ').add(b'<').add(b'>').add(b'(').add(b')').add(b'\\').add(b'|').add(b'`');
    utf8_percent_encode(url, UNFIT).to_string()
}

/// Each heading, and what stands under it.
pub(crate) fn sections(text: &str) -> impl Iterator<Item = (Span, Span)> + use<> {
    let (headings, length) = (headings(text), text.len());
    (0..headings.len()).map(move |at| {
        let (level, heading) = headings[at];
        let next = headings[at + 1..].iter().find(|(other, _)| *other <= level);
        (heading, Span::new(heading.end, next.map_or(length, |(_, span)| span.start)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_sink_together_and_code_is_left_alone() {
        let text = "# One\n\nTwo\n---\n\n```sh\n# comment\n```";
        assert_eq!(under(2, text), "### One\n\n#### Two\n\n```sh\n# comment\n```");
        assert_eq!(under(2, "#### Deep"), "#### Deep");
    }

    #[test]
    fn an_open_fence_is_closed() {
        assert_eq!(under(2, "````js\nx\n```"), "````js\nx\n```\n````");
        assert_eq!(under(2, "```"), "```\n```");
        assert_eq!(under(2, "> ```\n> x"), "> ```\n> x");
    }
}
