//! Citations whose code has changed or may change under them, and code that waits for a citation.

mod branch_link;
mod changed_code;
mod unreadable_commit;
mod unwritten_tag;

use crate::Rule;

pub(super) const RULES: &[Rule] =
    &[changed_code::RULE, branch_link::RULE, unreadable_commit::RULE, unwritten_tag::RULE];
