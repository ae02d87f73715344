//! Whether a bounty report is eligible under its program, and ready to submit.
//!
//! It rejects only on evidence. What is missing or merely resembles a rule is `uncertain`, and what
//! only a person can decide is a question, whose answer the finding records. The workflow, its
//! verdicts and the ledger's events follow Free Triager's.

mod answers;
mod checklist;
mod gates;
pub mod hazards;
pub mod ledger;
mod page;
mod parts;
mod remark;
mod result;
mod revise;
pub mod selection;
mod verdict;

use std::cell::OnceCell;

use findings_platforms::program::Program;
use findings_syntax::Finding;
use findings_text::one_line;
use findings_workspace::{FindingFile, Workspace};
pub use page::in_words;

pub use self::answers::{Question, unreadable_answers};
pub use self::gates::{Gate, GateName, TESTED_LIVE};
pub use self::remark::{Check, CheckResult, GateResult, Remark, Todo, Weight};
pub use self::result::*;
pub use self::revise::{Revision, revise};

/// One finding under one program. Each gate can be asked alone, as the rules do.
pub struct Case<'a> {
    ws: &'a Workspace<'a>,
    file: &'a FindingFile,
    finding: &'a Finding,
    program: &'a Program,
    targets: OnceCell<Vec<gates::NamedAsset<'a>>>,
    choices: OnceCell<Vec<gates::Choice<'a>>>,
}

impl<'a> Case<'a> {
    pub fn new(
        ws: &'a Workspace<'a>,
        file: &'a FindingFile,
        finding: &'a Finding,
        program: &'a Program,
    ) -> Self {
        Self { ws, file, finding, program, targets: OnceCell::new(), choices: OnceCell::new() }
    }
}

/// The start of `text`, on one line.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 160;
    let line = one_line(text);
    if line.len() <= LONGEST {
        return line.trim_end_matches('.').to_owned();
    }
    let start = &line[..line.floor_char_boundary(LONGEST)];
    format!("{} …", start.rsplit_once(' ').map_or(start, |(words, _)| words))
}

#[cfg(test)]
mod tests;
