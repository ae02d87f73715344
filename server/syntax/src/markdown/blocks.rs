//! The leaf blocks and fences of some Markdown, from tree-sitter-md.

use std::cell::RefCell;
use std::ops::ControlFlow;

use findings_text::{Span, Text};
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::sketch::Sketch;
use crate::{Block, BlockKind, Fence};

/// Work is counted, not timed, so that a busy machine reads the same documents as an idle one.
/// tree-sitter reports once in a hundred steps.
const MAX_PROGRESS_REPORTS: usize = 20_000;
/// Real reports shrink to about a twenty-fifth, so one of the largest size that is read still fits.
const MAX_SKETCH: usize = 512 << 10;
pub(crate) const MAX_NESTING: usize = 100;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Markup {
    pub blocks: Vec<Block>,
    pub fences: Vec<Fence>,
    /// Where the parser had to recover.
    pub errors: Vec<Span>,
}

/// Why a text was not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Work,
    Nesting(Span),
}

impl Markup {
    /// Parses `span`, which starts at the start of a line and outside any block.
    pub fn parse(text: &Text, span: Span) -> Result<Self, Limit> {
        let sketch = Sketch::of(text, span, true);
        let markup = Self::from_sketch(text, &sketch)?;
        let is_fence = |&at: &usize| !markup.fences_in(Span::new(at, at + 1)).is_empty();
        if sketch.hollowed.iter().all(is_fence) {
            return Ok(markup);
        }
        Self::from_sketch(text, &Sketch::of(text, span, false))
    }

    /// Parses the pieces of `span` between `cuts`, each as if it were all the text.
    pub fn parse_apart(text: &Text, span: Span, cuts: &[usize]) -> Result<Self, Limit> {
        let cuts = span.select(cuts, |&at| Span::at(at)).iter().copied();
        let mut whole = Self::default();
        for (start, end) in
            std::iter::once(span.start).chain(cuts.clone()).zip(cuts.chain([span.end]))
        {
            let Self { blocks, fences, errors } = Self::parse(text, Span::new(start, end))?;
            whole.blocks.extend(blocks);
            whole.fences.extend(fences);
            whole.errors.extend(errors);
        }
        Ok(whole)
    }

    fn from_sketch(text: &Text, sketch: &Sketch) -> Result<Self, Limit> {
        let tree = (sketch.input.len() <= MAX_SKETCH).then(|| tree_of(&sketch.input)).flatten();
        BlockReader { text, sketch, markup: Self::default() }.read(&tree.ok_or(Limit::Work)?)
    }

    /// The blocks that start inside `span`.
    pub fn blocks_in(&self, span: Span) -> &[Block] {
        span.select(&self.blocks, |block| block.span)
    }

    /// The blocks of `span`. One that only partly lies there, as a list item does whose first line is a
    /// title, is cut to it.
    pub fn blocks_cut_to(&self, text: &Text, span: Span) -> Vec<Block> {
        let rest = &self.blocks[self.blocks.partition_point(|it| it.span.end <= span.start)..];
        let cut = |block: &Block| {
            let inside = Span::new(block.span.start.max(span.start), block.span.end.min(span.end));
            let is_tail = inside.start > block.span.start && block.kind != BlockKind::Table;
            Block {
                kind: if is_tail { BlockKind::Paragraph } else { block.kind },
                span: text.trim(inside),
            }
        };
        let inside = rest.iter().take_while(|it| it.span.start < span.end);
        inside.map(cut).filter(|it| !it.span.is_empty()).collect()
    }

    pub fn fences_in(&self, span: Span) -> &[Fence] {
        span.select(&self.fences, |fence| fence.span)
    }
}

impl Fence {
    /// Those of any Markdown.
    pub fn all(text: &Text) -> Vec<Self> {
        Markup::parse(text, text.span()).unwrap_or_default().fences
    }
}

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_md::LANGUAGE.into()).expect("the grammar's ABI is supported");
        parser
    });
    /// The last sketch and its tree. Typing within a line changes neither.
    static LAST: RefCell<Option<(String, Tree)>> = const { RefCell::new(None) };
}

fn tree_of(input: &str) -> Option<Tree> {
    // A whole report is spliced instead, and its tree takes megabytes.
    const LONGEST_KEPT: usize = 4 << 10;
    if input.len() > LONGEST_KEPT {
        return parse_tree(input);
    }
    LAST.with_borrow_mut(|last| {
        if last.as_ref().is_none_or(|(known, _)| known != input) {
            *last = Some((input.to_owned(), parse_tree(input)?));
        }
        last.as_ref().map(|(_, tree)| tree.clone())
    })
}

fn parse_tree(input: &str) -> Option<Tree> {
    let mut reports = 0;
    let mut count = |_: &ParseState| {
        reports += 1;
        if reports > MAX_PROGRESS_REPORTS {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    PARSER.with_borrow_mut(|parser| {
        // A parser that was stopped would otherwise resume the earlier text.
        parser.reset();
        let mut read = |at: usize, _| input.as_bytes().get(at..).unwrap_or_default();
        parser.parse_with_options(
            &mut read,
            None,
            Some(ParseOptions::new().progress_callback(&mut count)),
        )
    })
}

struct BlockReader<'a> {
    text: &'a Text,
    sketch: &'a Sketch,
    markup: Markup,
}

impl BlockReader<'_> {
    fn read(mut self, tree: &Tree) -> Result<Markup, Limit> {
        let mut cursor = tree.walk();
        // For each node above the cursor, how many quotes and list items enclose its children.
        let mut nesting = vec![0];
        let mut prose = BlockKind::Paragraph;
        loop {
            let node = cursor.node();
            let depth = nesting.last().copied().unwrap_or_default();
            if node.is_error() || node.is_missing() {
                self.markup.errors.push(self.span(node));
            }
            match node.kind() {
                "list_marker_dot" | "list_marker_parenthesis" => {
                    prose = BlockKind::Item { numbered: true }
                }
                "list_marker_minus" | "list_marker_plus" | "list_marker_star" => {
                    prose = BlockKind::Item { numbered: false };
                }
                _ => {}
            }
            let is_leaf = self.leaf(node, if depth == 0 { BlockKind::Paragraph } else { prose });
            if is_leaf || node.kind() == "block_quote" {
                prose = BlockKind::Nested;
            }
            if !is_leaf && cursor.goto_first_child() {
                if depth > MAX_NESTING {
                    let start = self.span(node).start;
                    return Err(Limit::Nesting(self.text.line_around(start)));
                }
                nesting
                    .push(depth + usize::from(matches!(node.kind(), "list_item" | "block_quote")));
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    self.markup.blocks.shrink_to_fit();
                    self.markup.fences.shrink_to_fit();
                    return Ok(self.markup);
                }
                nesting.pop();
            }
        }
    }

    /// Records `node` if it is a leaf block. `prose` is the kind that a paragraph has here.
    fn leaf(&mut self, node: Node, prose: BlockKind) -> bool {
        let name = node.kind();
        if !matches!(
            name,
            "paragraph"
                | "atx_heading"
                | "setext_heading"
                | "fenced_code_block"
                | "indented_code_block"
                | "pipe_table"
                | "html_block"
        ) {
            return false;
        }
        // A block is taken to the end of its line, though the parser may start another on that line.
        let (above, whole) =
            (self.markup.blocks.last().map_or(0, |block| block.span.end), self.span(node));
        let span = self.text.trim(Span::new(whole.start.max(above), whole.end.max(above)));
        let written = self.text.slice(span);
        let kind = match name {
            "atx_heading" | "setext_heading" if prose != BlockKind::Paragraph => BlockKind::Nested,
            "atx_heading" => BlockKind::Heading {
                level: written.bytes().take(6).take_while(|&b| b == b'#').count() as u8,
            },
            "setext_heading" => {
                BlockKind::Heading { level: if written.ends_with('=') { 1 } else { 2 } }
            }
            "fenced_code_block" => {
                self.fence(node, span);
                BlockKind::Code
            }
            "indented_code_block" => BlockKind::Code,
            "pipe_table" => BlockKind::Table,
            "html_block" if written.starts_with("<!--") => BlockKind::Comment,
            "html_block" => BlockKind::Html,
            _ if is_only_tags(written) => BlockKind::Html,
            _ => prose,
        };
        if node.has_error() {
            self.markup.errors.push(span);
        }
        if !span.is_empty() {
            self.markup.blocks.push(Block { kind, span });
        }
        true
    }

    fn fence(&mut self, node: Node, span: Span) {
        let mut cursor = node.walk();
        let mut delimiters = node
            .children(&mut cursor)
            .filter(|child| child.kind() == "fenced_code_block_delimiter");
        let closer = delimiters.nth(1).map(|closer| self.row(closer.start_position().row));
        let opener = self.text.lines_in(span).next().unwrap_or_default();
        let info = opener.trim_start_matches(['`', '~']).split_whitespace().next();
        let start = self.text.next_line_start(span.start);
        let end = closer.map_or_else(|| self.text.next_line_start(span.end), |line| line.start);
        self.markup.fences.push(Fence {
            span,
            code: Span::new(start, end.max(start)),
            language: info.unwrap_or_default().to_lowercase(),
            closed: closer.is_some(),
        });
    }

    /// A node ends on the row after its last, past that row's indentation and quote marks.
    fn span(&self, node: Node) -> Span {
        let (start, end) = (node.start_position(), node.end_position());
        let tail = self.sketch.input.get(node.end_byte() - end.column..node.end_byte());
        let spills = tail.unwrap_or_default().bytes().all(|b| b" \t>".contains(&b));
        let last = if spills && end.row > start.row { end.row - 1 } else { end.row };
        let first = self.row(start.row);
        let start = self.text.floor_char_boundary((first.start + start.column).min(first.end));
        self.text.trim(Span::new(start, self.row(last).end.max(start)))
    }

    fn row(&self, row: usize) -> Span {
        let rows = &self.sketch.rows;
        rows.get(row).copied().unwrap_or_else(|| Span::at(rows.last().map_or(0, |it| it.end)))
    }
}

/// `<details><summary>Test</summary>` holds none of the author's sentences; `<https://…>` may.
fn is_only_tags(paragraph: &str) -> bool {
    paragraph.starts_with('<')
        && paragraph.ends_with('>')
        && !paragraph.starts_with("<http")
        && paragraph.lines().all(|line| line.trim_start().starts_with('<'))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const LINES: &[&str] = &[
        "", "a", "# a", "```", "```a", "````", "~~~", "  ```", "    ```", "- ```", "> ```", "- a",
        "> a", "    a", "<!--", "-->", "---",
    ];

    proptest! {
        #[test]
        fn leaving_out_code_changes_no_block(lines in prop::collection::vec(prop::sample::select(LINES), 0..12)) {
            let text = Text::new(lines.join("\n"));
            let whole = Markup::from_sketch(&text, &Sketch::of(&text, text.span(), false));
            prop_assert_eq!(Markup::parse(&text, text.span()), whole);
        }
    }
}
