//! Text, and nothing of findings or code: spans and edits, words and phrases, pages, and the
//! escaping of whatever we write as Markdown or HTML.

pub mod diff;
mod edit;
pub mod encoding;
pub mod html;
pub mod markdown;
pub mod page;
pub mod paths;
pub mod phrases;
mod span;
mod text;
mod word_list;
mod words;

pub use self::edit::Edit;
pub use self::page::{CommandId, GENERATED_MARK, Page, SEAL_MARK, SENT_MARK};
pub use self::span::{Lines, Span, Spanned};
pub use self::text::Text;
pub use self::word_list::WordList;
pub use self::words::*;
