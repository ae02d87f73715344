//! Markdown itself, before anything is known of findings.

mod blocks;
mod inline;
mod sketch;

pub(crate) use blocks::{Limit, MAX_NESTING, Markup};
pub(crate) use inline::{Inline, bold_label, heading_text, undress};
