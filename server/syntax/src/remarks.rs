//! What an author writes for nobody else: `<!-- comments -->` and Obsidian's `%% remarks %%`.
//!
//! Only a closed pair of marks within one section is a remark, so that two stray marks cannot hide
//! the text between them. What looks like a mark inside code is none. The checks and everything that
//! is sent go by this one reading.

use findings_text::{Edit, Span, Text};

use crate::markdown::{Inlines, Markup};
use crate::{Block, BlockKind};

const COMMENT: (&str, &str) = ("<!--", "-->");
const OBSIDIAN: (&str, &str) = ("%%", "%%");

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Remarks {
    /// With their marks, in order.
    pub closed: Vec<Span>,
    /// The opening marks that nothing closes in their section. What follows them is ordinary text.
    pub unclosed: Vec<Span>,
}

/// Where a section starts.
pub(crate) struct SectionStart {
    pub at: usize,
    /// It is one of a finding's known parts, such as its Impact.
    pub has_role: bool,
}

impl Remarks {
    /// Those of any Markdown, in which each heading starts a section.
    pub fn of(text: &Text) -> Self {
        if !may_be_in(text) {
            return Self::default();
        }
        let unread = |_| vec![Block { kind: BlockKind::Paragraph, span: text.span() }];
        let blocks = Markup::parse(text, text.span()).map_or_else(unread, |it| it.blocks);
        let headings = blocks.iter().filter(|it| matches!(it.kind, BlockKind::Heading { .. }));
        let boundaries = headings.map(|it| SectionStart { at: it.span.start, has_role: false });
        Self::read(text, text.span(), &blocks, &Vec::from_iter(boundaries))
    }

    /// Those in `span`, whose `blocks` and `boundaries` are in order.
    pub(crate) fn read(
        text: &Text,
        span: Span,
        blocks: &[Block],
        boundaries: &[SectionStart],
    ) -> Self {
        let code = code_in(text, blocks);
        let places_of = |mark: &str| {
            let all = text.slice(span).match_indices(mark).map(|(_, mark)| text.span_of(mark));
            Vec::from_iter(all)
        };
        let is_prose = |mark: &Span| !Span::any_holds(&code, mark.start);
        let (comment_ends, mut percents) = (places_of(COMMENT.1), places_of(OBSIDIAN.0));
        percents.retain(is_prose);
        let prose_comment_ends = Vec::from_iter(comment_ends.iter().copied().filter(is_prose));
        let mut openers = [places_of(COMMENT.0), percents.clone()].concat();
        openers.retain(|it| is_prose(it) && opens(text, *it));
        openers.sort_unstable();

        let mut remarks = Self::default();
        for opener in openers {
            if remarks.hides(opener.start) {
                continue;
            }
            let starts_comment_block = Span::latest(blocks, opener.start, |it| it.span)
                .is_some_and(|it| it.kind == BlockKind::Comment && it.span.start == opener.start);
            let closers = match text.slice(opener) {
                mark if mark == OBSIDIAN.0 => &percents,
                _ if starts_comment_block => &comment_ends,
                _ => &prose_comment_ends,
            };
            // `<!-->` is a whole comment.
            let closer = closers.get(closers.partition_point(|it| it.start < opener.start + 2));
            match closer.filter(|it| share_a_section(text, opener, **it, boundaries)) {
                Some(closer) => remarks.closed.push(opener.join(*closer)),
                None => remarks.unclosed.push(opener),
            }
        }
        remarks
    }

    /// Those that a person wrote for a person: not the comments that speak to us, nor empty ones.
    pub fn said(&self, text: &Text) -> impl Iterator<Item = Span> {
        self.closed.iter().copied().filter(|span| {
            let words = Self::words(text, *span);
            let first = words.split([' ', ':', '\r', '\n']).next().unwrap_or_default();
            let is_ours =
                words.lines().next() == Some("findings") || first.starts_with("findings-");
            !is_ours && words.contains(char::is_alphanumeric)
        })
    }

    /// What the remark at `span` says, without its marks.
    pub fn words(text: &Text, span: Span) -> &str {
        let inside = |(open, close)| text.slice(span).strip_prefix(open)?.strip_suffix(close);
        [COMMENT, OBSIDIAN].into_iter().find_map(inside).unwrap_or(text.slice(span)).trim()
    }

    /// Whether the byte at `offset` is part of one.
    pub fn hides(&self, offset: usize) -> bool {
        Span::any_holds(&self.closed, offset)
    }

    /// `blocks`, with each part that is a remark as a comment of its own.
    pub(crate) fn set_apart(&self, text: &Text, blocks: Vec<Block>) -> Vec<Block> {
        let mut pieces = Vec::with_capacity(blocks.len());
        for Block { kind, span } in blocks {
            let mut kind = if kind == BlockKind::Comment { BlockKind::Paragraph } else { kind };
            let mut rest = span;
            let later = &self.closed[self.closed.partition_point(|it| it.end <= span.start)..];
            for remark in later.iter().take_while(|it| it.start < span.end) {
                let hidden = Span::new(remark.start.max(span.start), remark.end.min(span.end));
                let before = text.trim(Span::new(rest.start, hidden.start));
                if !before.is_empty() {
                    pieces.push(Block { kind, span: before });
                    // What follows the remark is no new paragraph or heading.
                    kind = if kind == BlockKind::Table { kind } else { BlockKind::Nested };
                }
                pieces.push(Block { kind: BlockKind::Comment, span: hidden });
                rest = text.trim(Span::new(hidden.end, span.end));
            }
            pieces.extend((!rest.is_empty()).then_some(Block { kind, span: rest }));
        }
        pieces
    }
}

/// A test far cheaper than reading them.
pub(crate) fn may_be_in(text: &str) -> bool {
    [COMMENT.0, OBSIDIAN.0].iter().any(|mark| text.contains(mark))
}

/// Takes the remarks out of a title or a heading.
pub(crate) fn take_from(line: &mut String) {
    if may_be_in(line) {
        let text = Text::new(line.as_str());
        let cuts = Vec::from_iter(Remarks::of(&text).closed.into_iter().map(Edit::delete));
        *line = findings_text::one_line(&Edit::apply(&text, &cuts));
    }
}

/// Neither an escaped mark does, nor the end of `5%%`.
fn opens(text: &Text, mark: Span) -> bool {
    let before = &text[..mark.start];
    let is_percentage =
        text.slice(mark) == OBSIDIAN.0 && before.ends_with(|it: char| it.is_ascii_digit());
    !before.ends_with('\\') && !is_percentage
}

/// Marks on lines of their own are hardly stray. They may hold headings of the author's own, and the
/// whole of one section.
fn share_a_section(text: &Text, opener: Span, closer: Span, boundaries: &[SectionStart]) -> bool {
    let is_alone = |mark: Span| text.trim(text.line_around(mark.start)) == mark;
    let is_block = is_alone(opener) && is_alone(closer);
    let is_first = |it: &SectionStart| text.trim(Span::new(opener.end, it.at)).is_empty();
    let crossed = Span::new(opener.end, closer.start).select(boundaries, |it| Span::at(it.at));
    crossed.iter().all(|it| is_block && (!it.has_role || is_first(it)))
}

/// The code blocks and the code spans, in order.
fn code_in(text: &Text, blocks: &[Block]) -> Vec<Span> {
    let of_block = |block: &Block| match block.kind {
        BlockKind::Code => vec![block.span],
        _ if text.slice(block.span).contains('`') => Inlines::of(text, block.span).code_spans,
        _ => Vec::new(),
    };
    blocks.iter().flat_map(of_block).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hidden(markdown: &str) -> Vec<String> {
        let text = Text::new(markdown);
        Remarks::of(&text).closed.iter().map(|it| text.slice(*it).to_owned()).collect()
    }

    #[test]
    fn a_mark_in_code_is_none() {
        assert_eq!(
            hidden("A <!-- ask -->b `<!-- c -->`\n\n<!-- one\n\ntwo -->\n\n```\n<!-- d -->\n```"),
            ["<!-- ask -->", "<!-- one\n\ntwo -->"]
        );
        assert_eq!(
            hidden("A %%ask%%b `%%` 5%% c\n\n```mermaid\n%% d\n```\n%%\ne\n\n```\n%%\n```\n%% f"),
            ["%%ask%%", "%%\ne\n\n```\n%%\n```\n%%"]
        );
    }

    #[test]
    fn a_stray_mark_hides_nothing_and_takes_no_partner_from_the_next_section() {
        assert_eq!(hidden("a %% b\n\n# Next\n\nc %% d %% e <!-- f"), ["%% d %%"]);
        assert_eq!(hidden("%%\na\n\n# Old\n\nb\n%%"), ["%%\na\n\n# Old\n\nb\n%%"]);
    }
}
