//! The Markdown inside a finding, reduced to what rules ask about.

use findings_text::{Span, Spanned};

/// A leaf block: blocks never overlap. A span has no list marker and no final line ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub kind: BlockKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    /// A `#` or underlined heading, or a bold line that stands for one (level 7).
    Heading {
        level: u8,
    },
    /// A paragraph outside any list or quote.
    Paragraph,
    /// The first paragraph of a list item.
    Item {
        numbered: bool,
    },
    /// A quoted paragraph, a later paragraph of a list item, or the rest of a block after a remark.
    Nested,
    /// A fence, or indented code.
    Code,
    Table,
    Html,
    /// A remark, or its part of a block.
    Comment,
}

impl BlockKind {
    /// Whether the block holds the author's sentences.
    pub const fn is_prose(self) -> bool {
        matches!(self, Self::Paragraph | Self::Item { .. } | Self::Nested | Self::Table)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fence {
    /// With the fence lines, without the final line ending.
    pub span: Span,
    /// The whole lines between the fence lines.
    pub code: Span,
    /// The first word after the opening fence, in lower case; perhaps empty.
    pub language: String,
    pub closed: bool,
}

/// A link or an image, bare or in Markdown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    /// With its brackets and its text.
    pub span: Span,
    pub url: Spanned,
    /// It is a line such as `[label]: address`, which serves the links that name that label.
    pub is_definition: bool,
}
