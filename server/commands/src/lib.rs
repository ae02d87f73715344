//! Each use case, written once: a function from typed arguments to an [`Outcome`].
//!
//! A front end turns what its user gave into a command's arguments, and the outcome into what its
//! user sees. It decides nothing, and drops no note. Nothing here does I/O of its own: the disk and
//! other programs are reached through a [`Machine`], and the user through a [`Frontend`].

mod arguments;
mod audit;
mod command;
mod context;
mod editor;
mod files;
mod frontend;
pub mod loading;
pub mod machine;
mod outcome;
mod position;
mod privacy;
mod seal;
mod tools;
mod use_cases;

pub use self::arguments::Format;
pub use self::command::{Definition, Runnable};
pub use self::context::Context;
pub use self::editor::{Cursor, EditorCommand, Shown, editor_commands};
pub use self::files::writable_folders;
pub use self::frontend::{FileUse, Frontend, NeedsConsent, Progress, Question, Unanswered, Unseen};
pub use self::machine::Machine;
pub use self::outcome::{Ending, Json, Note, NoteLevel, Outcome, Places, Printed, printable};
pub use self::seal::can_replace;
pub use self::tools::{Call, Tool, ToolEffect, ToolSet, tools};
pub use self::use_cases::{GROUPS, all};
