//! The review of someone else's report, in the files of the Ammalgam audit response toolkit.
//!
//! A finding's `RESULT` is the truth and `STATE.md` follows it, so a review that was cut off at any
//! point can be put right by reading it again. Nothing here writes: it returns the texts to write.

mod bans;
mod entry;
mod folder;
mod format;
mod grade;
mod index;
mod item;
mod next;
mod record;
mod scorecard;
mod scorecard_page;
mod sheet;
mod state;
mod status;

pub use self::status::{ItemStatus, ReviewStatus, briefing};

#[cfg(test)]
mod tests;

pub use self::bans::{Breach, breaches};
pub use self::entry::{ReviewEntry, StateLine};
pub use self::folder::Review;
pub use self::format::*;
pub use self::grade::{Grade, score_text};
use self::index::list;
pub use self::index::{IndexEntry, Similar, list_with_duplicates, stated_commit};
pub use self::item::{Item, Progress};
pub use self::record::{Judgement, Recorded};
pub use self::scorecard::{Category, Scorecard};
pub use self::sheet::{Row, Sheet, SheetField, SheetSection};
pub use self::state::{Header, State};
