//! Finds duplicate and similar findings, and describes the changes that settle them.
//!
//! Two findings are alike by their wording, and more so where they cite the same code. [`Pool`]
//! compares a whole set at once, and [`closest`] answers for one finding as it is typed. Both only
//! propose: nothing is merged or moved until the auditor picks a [`Decision`].

mod cluster;
mod index;
mod keep;
mod live;
mod pair;
mod places;
mod pool;
mod profile;
mod settle;
mod terms;

use findings_syntax::slug;
use findings_workspace::{Filed, Workspace};
pub use keep::{are_as_good, is_withdrawn};
pub use live::{Closest, closest};
pub use pool::{Group, Match, Pool, Survey, group_of};
pub use settle::{Decision, Refusal, dismiss, restore, settle, take_out};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Likeness {
    /// Related, but deleting either would lose something.
    Similar,
    /// The same root cause, code and impact.
    Duplicate,
}

/// How one finding names another in a field: its file and, in a report, its id or its title. A line
/// would not do, because it changes with every edit above it.
pub fn label(ws: &Workspace, (file, finding): Filed) -> String {
    let name = ws.name_of(&file.path);
    match &finding.id {
        _ if !finding.in_report => name,
        Some(id) if !id.value.bytes().all(|byte| byte.is_ascii_digit()) => {
            format!("{name}#{}", id.value)
        }
        _ => format!("{name}#{}", slug(finding.title_text().unwrap_or_default())),
    }
}

/// Which of its file's findings it is.
pub fn position((file, finding): Filed) -> usize {
    file.document.findings.partition_point(|other| other.span.start < finding.span.start)
}

#[cfg(test)]
mod tests;
