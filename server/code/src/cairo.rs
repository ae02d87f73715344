//! Cairo, from version 1 on.

use findings_text::{Text, paths, word_list};

use crate::{
    Basics, DeclarationKind, FileRole, Language, Names, Outline, ProjectLayout, Syntax, braces,
};

static NAMES: Names = Names {
    keywords: word_list!("cairo-keywords"),
    builtins: word_list!("cairo-builtins"),
    well_known: word_list!("cairo-well-known"),
};

pub(crate) struct Cairo;

impl Language for Cairo {
    fn basics(&self) -> &Basics {
        static BASICS: Basics = Basics {
            name: "cairo",
            extensions: &["cairo"],
            syntax: Syntax { separator: "::", has_at_sign: true, ..Syntax::LIKE_C },
            function_keyword: "fn",
            names: Some(&NAMES),
        };
        &BASICS
    }

    fn outline(&self, text: &Text) -> Outline {
        braces::outline(&Self, text, |words| {
            let kind = match *words.first()? {
                "mod" => DeclarationKind::Module,
                "trait" => DeclarationKind::Trait,
                "impl" => DeclarationKind::Implementation,
                "fn" => DeclarationKind::Function,
                "struct" => DeclarationKind::Struct,
                "enum" => DeclarationKind::Enum,
                "type" => DeclarationKind::Type,
                "const" if words.get(1) != Some(&"fn") => DeclarationKind::Variable,
                _ => return None,
            };
            Some((kind, 1))
        })
    }

    fn role_of(&self, name: &str) -> Option<FileRole> {
        let stem = paths::file_name(name).trim_end_matches(".cairo");
        stem.split('_').any(|it| matches!(it, "test" | "tests")).then_some(FileRole::Test)
    }

    fn folders(&self) -> &'static [(&'static str, FileRole)] {
        &[]
    }

    fn project_layout(&self) -> Option<&'static ProjectLayout> {
        Some(&ProjectLayout { marks: &["Scarb.toml"], output: &["target"], vendored: &["vendor"] })
    }
}
