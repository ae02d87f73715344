//! Move, as Sui and Aptos have it.

use findings_text::{Text, word_list};

use crate::{
    Basics, DeclarationKind, FileRole, Language, Names, Outline, ProjectLayout, Syntax, braces,
};

static NAMES: Names = Names {
    keywords: word_list!("move-keywords"),
    builtins: word_list!("move-builtins"),
    well_known: word_list!("move-well-known"),
};

pub(crate) struct Move;

impl Language for Move {
    fn basics(&self) -> &Basics {
        static BASICS: Basics = Basics {
            name: "move",
            extensions: &["move"],
            syntax: Syntax {
                nests_comments: true,
                quotes: b"\"",
                separator: "::",
                has_at_sign: true,
                ..Syntax::LIKE_C
            },
            function_keyword: "fun",
            names: Some(&NAMES),
        };
        &BASICS
    }

    fn outline(&self, text: &Text) -> Outline {
        braces::outline(&Self, text, |words| {
            Some(match words {
                ["module", _, "::", ..] => (DeclarationKind::Module, 3),
                ["module", _, "{" | ";", ..] | ["address", _, "{", ..] => {
                    (DeclarationKind::Module, 1)
                }
                ["script", "{", ..] => (DeclarationKind::Module, 0),
                ["fun", _, "(" | "<", ..] => (DeclarationKind::Function, 1),
                ["struct", ..] => (DeclarationKind::Struct, 1),
                ["enum", ..] => (DeclarationKind::Enum, 1),
                ["const", ..] => (DeclarationKind::Variable, 1),
                _ => return None,
            })
        })
    }

    fn role_of(&self, name: &str) -> Option<FileRole> {
        ["_test.move", "_tests.move", ".spec.move"]
            .iter()
            .any(|it| name.ends_with(it))
            .then_some(FileRole::Test)
    }

    fn folders(&self) -> &'static [(&'static str, FileRole)] {
        &[]
    }

    fn project_layout(&self) -> Option<&'static ProjectLayout> {
        Some(&ProjectLayout { marks: &["Move.toml"], output: &["build"], vendored: &["deps"] })
    }
}
