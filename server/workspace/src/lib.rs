//! An immutable snapshot of one audit: its findings, its settings, its code and its history.
//!
//! A [`Snapshot`] holds the inputs. Questions go through a [`Workspace`], a view that notes what
//! was looked at, so that an answer can be kept until one of those things changes. Nothing here
//! does I/O of its own: what is loaded on demand comes through the [`Host`].

pub mod blanks;
mod change;
mod destination;
mod documents;
mod files;
mod finding_file;
pub mod functions;
pub mod history;
mod host;
mod left_out;
mod listing;
pub mod marks;
mod memo;
mod new_finding;
pub mod outgoing;
mod platform;
pub mod provenance;
pub mod quoting;
mod reads;
pub mod report_texts;
mod resolve;
mod review_files;
mod scope;
pub mod settings;
mod snapshot;
mod sources;
mod symbols;
pub mod team;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
mod view;

pub use change::{Caret, Change, Step};
pub use destination::{Listed, Target};
pub use files::SourceFile;
pub use finding_file::{
    DISMISSED, FileKind, Filed, FindingFile, REST_SUFFIX, UNREAD_FINDINGS, set_aside_in,
};
pub use history::{
    Anchoring, Checkout, Doubt, Drift, DriftRow, FindingDrift, FixReview, Hunk, NoPermalink,
    Permalink, Place, Reanchored, Trace, Unexplained, revision_in, short_commit,
};
pub use host::{Commit, EntryKind, HistoryError, Host, ReadError, Remote, Tree};
pub use listing::Listing;
pub use marks::{Marks, ReadLines};
pub use new_finding::Draft;
pub use platform::{CriteriaError, parse_program};
pub use resolve::*;
pub use review_files::REVIEWS;
pub use scope::*;
pub use settings::Settings;
pub use snapshot::Snapshot;
pub use symbols::*;
pub use view::Workspace;
