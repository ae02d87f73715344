//! What a platform's judges would hold against a finding. The quality of the write-up is left to
//! the score, since it is never a fault.

mod answers;
mod claim;
mod invalidators;

use crate::Rule;

pub(super) const RULES: &[Rule] = &[
    invalidators::TRIGGERED,
    invalidators::SUSPECTED,
    claim::INFLATED_SEVERITY,
    claim::MISSING_POC,
    answers::INVALID_ANSWER,
    answers::INVALID_CRITERIA,
];
