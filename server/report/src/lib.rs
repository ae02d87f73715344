//! Renders reports, and carries findings to and from other tools.
//!
//! Findings are full of attack payloads, so in every format their text stays text.

pub mod answers;
pub mod diagrams;
pub mod export;
mod form;
mod html;
mod images;
pub mod import;
mod markdown;
mod record;
pub mod report;
pub mod sarif;
mod word;

use std::path::PathBuf;

use findings_syntax::Finding;
use findings_workspace::FindingFile;

/// What the author should know before sending the result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caveat {
    /// The file and the line of the finding that it is about.
    pub about: Option<(PathBuf, usize)>,
    /// If it is about a finding, it follows "the finding".
    pub message: String,
}

impl Caveat {
    fn on(file: &FindingFile, finding: &Finding, message: String) -> Self {
        Self { about: Some((file.path.to_path_buf(), finding.line())), message }
    }

    fn general(message: String) -> Self {
        Self { about: None, message }
    }
}
