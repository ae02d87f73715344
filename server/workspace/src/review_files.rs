//! Tells the files of a report review from findings.

use std::path::Path;

pub(crate) fn is_review_file(path: &Path, _text: &str) -> bool {
    let names = ["STATE.md", "ISSUE.md", "DISPUTE.md", "DUPLICATE.md", "SCORECARD.md"];
    path.file_name().is_some_and(|file_name| names.iter().any(|name| file_name == *name))
}
