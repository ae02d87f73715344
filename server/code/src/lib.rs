//! What the audited code says: its tokens, its declarations, its imports, and what each file is for.
//!
//! Other crates ask a [`Language`], and do not know which one answers. Only what is about
//! Solidity alone, such as the map, the claims and the PoCs, uses [`solidity`] directly.

mod braces;
mod cairo;
mod go;
mod grammar;
mod imports;
mod inline_tests;
mod language;
mod move_lang;
mod nesting;
mod notes;
mod outline;
mod plain;
mod role;
mod rust;
pub mod solidity;
mod syntax;
#[cfg(test)]
mod tests;
mod token;
mod vyper;

pub use self::braces::closers;
pub use self::imports::{
    Import, ImportGraph, ImportTarget, Imported, Remapping, SourceTree, Visible,
};
pub use self::inline_tests::inline_tests;
pub use self::language::{
    Basics, Language, Names, ProjectLayout, has_outline, is_source, language_of,
    language_or_default, language_tagged, languages,
};
pub use self::nesting::nesting;
pub use self::notes::{Note, NoteLine, may_have_notes, note_cuts, notes_in};
pub use self::outline::{Declaration, DeclarationKind, Outline};
pub use self::role::FileRole;
pub use self::syntax::Syntax;
pub use self::token::{Token, TokenKind};
