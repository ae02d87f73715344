//! What a Solidity file declares, and where; and the tokens of any piece of Solidity.

mod lexer;
mod outline;
mod parse;
mod recover;
mod words;

pub use lexer::{Token, TokenKind, tokens};
pub use outline::{Declaration, Kind, Outline};
pub use words::{is_builtin, is_elementary_type};
