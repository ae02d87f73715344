//! Finds the citations, PoC paths and wiki links in a block of text.

use findings_text::{Span, Spanned, Text};

use super::{bare, clean_path, link, qualified_name, strict_path};
use crate::markdown::Inlines;
use crate::{Citation, Link, Origin};

/// No path is longer than this, and the bound keeps the scan linear.
const MAX_WORD: usize = 1024;

/// The citations of a paragraph, a heading or a table, in order.
pub(crate) fn in_prose(text: &Text, span: Span, inline: &Inlines) -> Vec<Citation> {
    let (mut citations, mut taken) = (Vec::new(), Vec::new());
    for Link { span, url, .. } in &inline.links {
        let address = text.slice(url.span);
        let is_relative = !address.contains("://");
        let relative = || if is_relative { strict_path(text, address, true) } else { None };
        let citation = link::read(text, address).or_else(relative);
        // The text of a link to a file says the same again.
        taken.push(if citation.is_some() { *span } else { url.span });
        citations.extend(citation);
    }
    taken.sort();
    let linked: Vec<Span> = inline.links.iter().map(|link| link.span).collect();
    for word in words(text.slice(span)) {
        let at = text.span_of(word);
        // Code that was pasted without a fence still has its imports.
        let is_import = text[at.end..].starts_with("\";");
        if is_import || Span::any_holds(&taken, at.start) {
            continue;
        }
        let in_code = Span::any_holds(&inline.code_spans, at.start);
        let word = if in_code { word } else { without_emphasis(word) };
        let onward = text.slice(Span::new(text.span_of(word).start, span.end));
        let found = link::read(text, word.trim_end_matches(['.', ':']))
            .or_else(|| strict_path(text, word, in_code))
            .or_else(|| qualified_name(text, onward, in_code));
        // A file named in a link to some other page lies there, unless it is given with lines.
        let is_elsewhere = |it: &Citation| it.lines.is_none() && Span::any_holds(&linked, at.start);
        citations.extend(found.filter(|it| !is_elsewhere(it)));
    }
    citations.sort_by_key(|citation| citation.span);
    citations.extend(bare::in_prose(text, span, inline, &citations));
    citations.sort_by_key(|citation| citation.span);
    citations
}

/// The citations of a code block: links, and the paths and lines that say where the code is from.
pub(crate) fn in_code(text: &Text, span: Span) -> Vec<Citation> {
    let links = Inlines::of_code(text, span).links;
    let mut citations: Vec<Citation> =
        links.iter().filter_map(|it| link::read(text, text.slice(it.url.span))).collect();
    for line in text.lines_in(span).filter(|line| line.contains('.') && !line.contains("://")) {
        let note = line.trim_start_matches([' ', '\t', '/', '#', '*']);
        let labelled = ["File:", "file:", "FILE:", "Path:", "In ", "in ", "From ", "from "];
        let note =
            labelled.iter().find_map(|label| note.strip_prefix(label)).unwrap_or(note).trim();
        let first =
            words(note).next().filter(|word| note.starts_with(word) && !word.starts_with('@'));
        citations.extend(first.and_then(|word| strict_path(text, word, false)));
    }
    citations.sort_by_key(|citation| citation.span);
    citations.extend(bare::in_code(text, span, &citations));
    citations.iter_mut().for_each(|citation| citation.origin = Origin::Fence);
    citations.sort_by_key(|citation| citation.span);
    citations
}

/// `@test/Drain.t.sol` and `@poc test/Drain.t.sol`, but not `@audit`, `@>` or a person's handle.
pub(crate) fn poc_paths(text: &Text, span: Span) -> Vec<Spanned> {
    let mut paths = Vec::new();
    for line in text.lines_in(span).filter(|line| line.contains('@')) {
        let tokens = line.split(|c: char| c.is_whitespace() || "`*\"'(),;<>[]".contains(c));
        let mut after_tag = false;
        for (index, token) in tokens.filter(|token| !token.is_empty()).enumerate() {
            let written = token.strip_prefix('@').or(after_tag.then_some(token));
            after_tag = token.trim_end_matches(':').eq_ignore_ascii_case("@poc");
            let Some(written) = written.and_then(|it| it.split([':', '#']).next()) else {
                continue;
            };
            let path = written.trim_end_matches(['.', '!', '?']);
            let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
            let has_extension = name.rsplit_once('.').is_some_and(|(_, end)| {
                end.starts_with(|c: char| c.is_ascii_alphabetic()) && !super::DOMAINS.contains(&end)
            });
            // Within a sentence, `@scope/name` is a package.
            let is_path = has_extension || (index == 0 && name.len() < path.len());
            if is_path && !path.starts_with("audit-") && !path.starts_with("openzeppelin/") {
                paths.push(Spanned::new(clean_path(path), text.span_of(path)));
            }
        }
    }
    paths
}

pub(crate) fn wiki_links(text: &Text, span: Span, inline: &Inlines) -> Vec<Spanned> {
    let targets = text.slice(span).split("[[").skip(1).filter_map(|rest| {
        let (inside, _) =
            rest.split_once("]]").filter(|(inside, _)| !inside.contains(['\n', '[', ']']))?;
        // In a table, the bar before an alias is escaped.
        Some(inside.split(['|', '#']).next()?.trim_end_matches('\\').trim())
            .filter(|target| !target.is_empty())
    });
    // In backticks, only what has a folder is more likely a link than a nested array.
    let is_link = |link: &Spanned| {
        link.value.contains('/') || !Span::any_holds(&inline.code_spans, link.span.start)
    };
    targets.map(|target| text.spanned(target)).filter(is_link).collect()
}

/// The runs of characters that could be a citation.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_part = |c: char| match c {
        '_' | '-' | '.' | '/' | '\\' | '@' | ':' | '#' | '%' | '$' | '~' | '–' => true,
        // Chinese and Japanese put no space between a word and a file's name.
        _ => c.is_alphanumeric() && c < '\u{2E80}',
    };
    text.split(move |c| !is_part(c))
        .filter(|word| word.len() <= MAX_WORD && word.contains(['.', ':', '#']))
        .map(|word| word.rsplit_once("...").map_or(word, |(_, rest)| rest.trim_start_matches('/')))
        .map(|word| word.trim_start_matches([':', '#', '-', '–']))
        .map(|word| ["File:", "file:"].iter().find_map(|it| word.strip_prefix(it)).unwrap_or(word))
}

fn without_emphasis(word: &str) -> &str {
    let closed = word.trim_end_matches(['.', ':']);
    if closed.starts_with('_') && closed.ends_with('_') { closed.trim_matches('_') } else { word }
}
