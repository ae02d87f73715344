//! The files of a report review, by their own format.

/// The start of a review whose one finding, `H-01`, has been taken.
macro_rules! state {
    ($counts:literal, $line:literal) => {
        concat!(
            "--- test/audit_review/acme/STATE.md\n# Session State\n\n**Total Findings:** 1\n",
            $counts,
            "\n\n## Processed Findings\n\n",
            $line,
            "\n"
        )
    };
}

/// The `ISSUE.md` of that finding.
macro_rules! issue {
    ($($text:literal),*) => {
        concat!("--- test/audit_review/acme/findings/H-01/ISSUE.md\n# Anyone can drain the vault\n\n", $($text),*)
    };
}

mod layout;
mod proof;
mod results;
#[cfg(test)]
mod tests;
mod values;

use crate::Rule;

pub(super) const RULES: &[Rule] = &[
    layout::RULE,
    values::INVALID_VALUE,
    values::WRONG_SCORE,
    results::OUTDATED,
    results::MISSING_ARTIFACT,
    proof::MISSING_CODE,
    proof::POC_FAILED,
    proof::BAN,
    proof::BANNED_CODE,
];
