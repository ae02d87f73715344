//! The outline of a document, its folds, and the search for findings by title.

use findings_syntax::Span;
use findings_workspace::{FindingFile, Workspace};

use crate::{Listed, OutlineItem};

pub fn outline(_file: &FindingFile) -> Vec<OutlineItem> {
    Vec::new()
}

pub fn folds(_file: &FindingFile) -> Vec<Span> {
    Vec::new()
}

pub fn search(_ws: &Workspace, _query: &str) -> Vec<Listed> {
    Vec::new()
}
