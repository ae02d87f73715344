//! Citations whose code has changed, or may change under them.

mod branch_link;
mod changed_code;
mod unreadable_commit;

use crate::Rule;

pub(super) const RULES: &[Rule] = &[changed_code::RULE, branch_link::RULE, unreadable_commit::RULE];
