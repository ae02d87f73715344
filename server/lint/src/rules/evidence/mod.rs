//! What a finding says of the code, checked against the code.

mod false_claim;
mod lines;
mod mislabelled_link;
mod out_of_scope;
mod redundant_fix;
mod stale_snippet;
mod unchecked_code;
mod unknown_name;
mod unknown_reference;

use crate::Rule;

pub(super) const RULES: &[Rule] = &[
    unknown_name::RULE,
    stale_snippet::RULE,
    false_claim::RULE,
    redundant_fix::RULE,
    unchecked_code::RULE,
    lines::MISPLACED_LINES,
    mislabelled_link::RULE,
    lines::EMPTY_RANGE,
    out_of_scope::RULE,
    unknown_reference::RULE,
];
