//! Markdown itself, before anything is known of findings.

mod blocks;
mod inline;
mod label;
mod lines;
mod margin;
mod sketch;

pub(crate) use blocks::{Limit, MAX_NESTING, Markup};
pub(crate) use inline::{Inlines, bold_label, heading_text, undress};

pub use label::Label;
pub use lines::{LineKind, MarkdownLine, markdown_lines, table_cells};
pub use margin::MarginedLine;
