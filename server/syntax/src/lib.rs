//! Text in, structure out: findings in every dialect, whole reports, and Solidity outlines.
//!
//! Broken text is ordinary input, so no parser here fails: each returns what it understood along
//! with its complaints. Every position is a byte range in the text that was parsed. Nothing here
//! reads a file or knows which files exist.

mod citation;
mod document;
mod edit;
pub mod encoding;
mod fields;
mod finding;
mod markdown;
mod model;
mod report;
mod rewrite;
pub mod solidity;
mod template;
mod text;
pub mod yaml;

pub use document::ParseOptions;
pub use edit::Edit;
pub use model::*;
pub use template::{Templates, slug};
pub use text::{Lines, Span, Spanned, Text};

/// The largest document that is parsed, in bytes.
pub const MAX_DOCUMENT: usize = 8 << 20;
/// The largest frontmatter that is parsed, in bytes.
pub const MAX_FRONTMATTER: usize = 64 << 10;
