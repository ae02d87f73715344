//! Rust.

use findings_text::{Text, WordList, paths, word_list};
use tree_sitter::Node;

use crate::grammar::{self, type_name};
use crate::syntax::string_length;
use crate::{
    Basics, Declaration, DeclarationKind, FileRole, Language, Names, Outline, ProjectLayout,
    Syntax, TokenKind,
};

static NAMES: Names = Names {
    keywords: word_list!("rust-keywords"),
    builtins: word_list!("rust-builtins"),
    well_known: word_list!("rust-well-known"),
};
static GENERATORS: WordList = word_list!("rust-generators");
const SYNTAX: Syntax = Syntax {
    nests_comments: true,
    quotes: b"",
    long_quotes: b"\"",
    separator: "::",
    has_at_sign: true,
    ..Syntax::LIKE_C
};

pub(crate) struct Rust;

impl Language for Rust {
    fn basics(&self) -> &Basics {
        static BASICS: Basics = Basics {
            name: "rust",
            extensions: &["rs"],
            syntax: SYNTAX,
            function_keyword: "fn",
            names: Some(&NAMES),
        };
        &BASICS
    }

    fn first_token(&self, text: &str) -> Option<(TokenKind, usize)> {
        let literal = character_length(text).or_else(|| raw_string_length(text));
        literal
            .map(|length| (TokenKind::String, length))
            .or_else(|| SYNTAX.first_token(text, |it| self.is_keyword(it)))
    }

    fn generates_names(&self, text: &str) -> bool {
        GENERATORS.iter().any(|it| text.contains(it))
    }

    fn outline(&self, text: &Text) -> Outline {
        grammar::outline(&Self, tree_sitter_rust::LANGUAGE.into(), &without_cfg_if(text), declared)
    }

    fn role_of(&self, name: &str) -> Option<FileRole> {
        let stem = paths::file_name(name).trim_end_matches(".rs");
        match stem.rsplit('_').next() {
            Some("test" | "tests" | "benchmarking") => Some(FileRole::Test),
            Some("mock" | "mocks") => Some(FileRole::Mock),
            _ => (stem == "build" && !paths::passes_through(name, &["src"]))
                .then_some(FileRole::Script),
        }
    }

    fn folders(&self) -> &'static [(&'static str, FileRole)] {
        &[
            ("benches", FileRole::Test),
            ("fuzz", FileRole::Test),
            ("trident-tests", FileRole::Test),
            ("examples", FileRole::Script),
        ]
    }

    fn project_layout(&self) -> Option<&'static ProjectLayout> {
        Some(&ProjectLayout { marks: &["Cargo.toml"], output: &["target"], vendored: &["vendor"] })
    }
}

/// `text` with blanks for all of each `cfg_if!` but the items in its branches, which the grammar does not read.
fn without_cfg_if(text: &Text) -> Text {
    if !text.contains("cfg_if!") {
        return text.clone();
    }
    let tokens = Vec::from_iter(<dyn Language>::code_tokens(&Rust, text));
    let words = Vec::from_iter(tokens.iter().map(|it| it.text(text)));
    let ((closers, _), mut plain) = (crate::closers(&words), text.to_string());
    let mut blank =
        |at: usize| plain.replace_range(tokens[at].span.range(), &" ".repeat(words[at].len()));
    for start in (0..words.len()).filter(|&at| words[at..].starts_with(&["cfg_if", "!", "{"])) {
        let has_path = start >= 2 && words[start - 1] == "::";
        let mut at = if has_path { start - 2 } else { start };
        while at <= closers[start + 2] {
            blank(at);
            at = if words[at] == "{" && at > start + 2 && closers[at] > at {
                closers[at]
            } else {
                at + 1
            };
        }
    }
    Text::new(plain)
}

/// `'a'` and `'\n'`, but not the lifetime `'a`.
fn character_length(text: &str) -> Option<usize> {
    let mut inside = text.strip_prefix('\'')?.chars();
    (inside.next()? == '\\' || inside.next()? == '\'')
        .then(|| string_length(text.as_bytes(), false))
}

/// `r#"…"#`
fn raw_string_length(text: &str) -> Option<usize> {
    let hashes = text.strip_prefix('r').or(text.strip_prefix("br"))?;
    let inside = hashes.trim_start_matches('#').strip_prefix('"')?;
    let closing = format!("\"{}", &hashes[..hashes.len() - inside.len() - 1]);
    Some(
        inside
            .find(&closing)
            .map_or(text.len(), |at| text.len() - inside.len() + at + closing.len()),
    )
}

fn declared(node: Node, text: &Text) -> Option<Declaration> {
    let kind = match node.kind() {
        "function_item" | "function_signature_item" => DeclarationKind::Function,
        "struct_item" | "union_item" => DeclarationKind::Struct,
        "enum_item" => DeclarationKind::Enum,
        "type_item" => DeclarationKind::Type,
        "const_item" | "static_item" => DeclarationKind::Variable,
        "trait_item" => DeclarationKind::Trait,
        "impl_item" => DeclarationKind::Implementation,
        "mod_item" => DeclarationKind::Module,
        "macro_definition" => DeclarationKind::Macro,
        _ => return None,
    };
    let name = node
        .child_by_field_name("name")
        .or_else(|| type_name(node.child_by_field_name("type")?))?;
    Some(grammar::declaration(kind, node, name, node.child_by_field_name("body"), text))
}
