//! Solidity.

mod facts;
mod foundry;
mod imports;
mod parse;
mod recover;
mod words;

use findings_text::Text;

pub use self::facts::*;
pub use self::words::{is_builtin, is_elementary_type};
use crate::syntax::string_length;
use crate::{
    Basics, DeclarationKind, FileRole, Import, ImportTarget, Language, Outline, ProjectLayout,
    Remapping, SourceTree, Syntax, Token, TokenKind,
};

pub(crate) struct Solidity;

/// The language, for what knows no other.
pub const SOLIDITY: &dyn Language = &Solidity;

/// The tokens of `text`, read as Solidity.
pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    <dyn Language>::tokens(&Solidity, text)
}

/// Whether the file of that name is Solidity.
pub fn is_solidity(name: &str) -> bool {
    name.ends_with(".sol")
}

impl Language for Solidity {
    fn basics(&self) -> &Basics {
        static BASICS: Basics = Basics {
            name: "solidity",
            extensions: &["sol"],
            syntax: Syntax::LIKE_C,
            function_keyword: "function",
            names: None,
        };
        &BASICS
    }

    fn is_keyword(&self, word: &str) -> bool {
        words::is_keyword(word)
    }

    fn first_token(&self, text: &str) -> Option<(TokenKind, usize)> {
        let (kind, length) = Syntax::LIKE_C.first_token(text, words::is_keyword)?;
        Some(match text.split_at(length) {
            ("hex" | "unicode", rest) if rest.starts_with(['"', '\'']) => {
                (TokenKind::String, length + string_length(rest.as_bytes(), false))
            }
            _ => (kind, length),
        })
    }

    fn function_name(&self, tokens: &[&str]) -> Option<usize> {
        matches!(tokens, ["function", _, _, ..]).then_some(1)
    }

    fn usual_spelling<'a>(&self, token: &'a str) -> &'a str {
        match token {
            "uint" => "uint256",
            "int" => "int256",
            other => other,
        }
    }

    fn is_builtin(&self, word: &str) -> bool {
        is_builtin(word)
    }

    fn declared_by(&self, keyword: &str) -> Option<DeclarationKind> {
        Some(match keyword {
            "contract" => DeclarationKind::Contract,
            "interface" => DeclarationKind::Interface,
            "library" => DeclarationKind::Library,
            "function" => DeclarationKind::Function,
            "modifier" => DeclarationKind::Modifier,
            _ => return None,
        })
    }

    fn outline(&self, text: &Text) -> Outline {
        Outline::of_solidity(text)
    }

    fn imports(&self, text: &Text) -> Vec<Import> {
        imports::read(text)
    }

    fn remappings(&self, tree: &dyn SourceTree, folder: &str) -> Vec<Remapping> {
        foundry::remappings(tree, folder)
    }

    fn package_folders(&self, read: &dyn Fn(&str) -> Option<Text>) -> Vec<String> {
        foundry::libraries(read)
    }

    fn find_import(&self, tree: &dyn SourceTree, importer: &str, path: &str) -> ImportTarget {
        imports::find(tree, importer, path)
    }

    fn project_layout(&self) -> Option<&'static ProjectLayout> {
        Some(&ProjectLayout {
            marks: &["foundry.toml", "hardhat.config.", "ape-config."],
            output: &[
                "out",
                "cache",
                "cache_forge",
                "cache_hardhat",
                "artifacts",
                "broadcast",
                "build",
                "typechain",
                "typechain-types",
            ],
            vendored: &[],
        })
    }

    fn role_of(&self, name: &str) -> Option<FileRole> {
        name.ends_with(".t.sol").then_some(FileRole::Test)
    }
}
