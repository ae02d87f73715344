//! What must agree across a report: its ids, its groups and its summary.

mod counts;
mod ids;
mod misfiled;
mod sentences;

use crate::Rule;

pub(super) const RULES: &[Rule] = &[
    ids::DUPLICATE_ID,
    ids::ID_SEVERITY_MISMATCH,
    misfiled::MISFILED_FINDING,
    counts::COUNT_MISMATCH,
];
