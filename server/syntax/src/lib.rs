//! Text in, structure out: findings in every dialect, and whole reports.
//!
//! Broken text is ordinary input, so no parser here fails: each returns what it understood along
//! with its complaints. Every position is a byte range in the text that was parsed. Nothing here
//! reads a file or knows which files exist.

mod citation;
mod document;
mod fields;
mod finding;
mod markdown;
mod model;
mod remarks;
mod report;
mod rewrite;
mod template;
pub mod yaml;

pub use citation::is_contract_file;
pub use document::ParseOptions;
pub use fields::answer::{Answer, Reply};
pub use fields::registry::{FIELDS, FieldInfo, FieldUse, key};
pub use finding::id::{id_key, may_hold_id, split_id};
pub use finding::labels::{Bracketed, BracketedKind};
pub use finding::severity::is_label as is_severity_label;
pub use finding::status::{Status, is_commit};
pub use markdown::{Label, LineKind, MarginedLine, MarkdownLine, markdown_lines, table_cells};
pub use model::*;
pub use remarks::Remarks;
pub use report::second as second_reader;
pub use rewrite::MERGED_FROM;
pub use template::{Templates, file_stem, slug};

/// The largest document that is parsed, in bytes.
pub const MAX_DOCUMENT: usize = 8 << 20;
/// The largest frontmatter that is parsed, in bytes.
pub const MAX_FRONTMATTER: usize = 64 << 10;
