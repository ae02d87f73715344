//! Go.

use findings_text::{Text, word_list};
use tree_sitter::Node;

use crate::grammar::{self, span_of, type_name};
use crate::{
    Basics, Declaration, DeclarationKind, FileRole, Language, Names, Outline, ProjectLayout, Syntax,
};

static NAMES: Names = Names {
    keywords: word_list!("go-keywords"),
    builtins: word_list!("go-builtins"),
    well_known: word_list!("go-well-known"),
};

pub(crate) struct Go;

impl Language for Go {
    fn basics(&self) -> &Basics {
        static BASICS: Basics = Basics {
            name: "go",
            extensions: &["go"],
            syntax: Syntax { long_quotes: b"`", has_semicolons: false, ..Syntax::LIKE_C },
            function_keyword: "func",
            names: Some(&NAMES),
        };
        &BASICS
    }

    fn function_name(&self, tokens: &[&str]) -> Option<usize> {
        let name = match tokens {
            ["func", "(", ..] => tokens.iter().position(|it| *it == ")")? + 1,
            ["func", ..] => 1,
            _ => return None,
        };
        matches!(tokens.get(name + 1), Some(&("(" | "["))).then_some(name)
    }

    fn capitalises_functions(&self) -> bool {
        true
    }

    /// The path of any package but the standard library's starts with a host.
    fn uses_packages(&self, text: &str) -> bool {
        let imports = text.lines().take_while(|line| !line.starts_with("func "));
        let mut hosts = imports.filter_map(|line| line.split('"').nth(1)?.split_once('/'));
        hosts.any(|(host, _)| host.contains('.'))
    }

    fn generates_names(&self, text: &str) -> bool {
        text.contains("//go:generate")
    }

    fn outline(&self, text: &Text) -> Outline {
        grammar::outline(&Self, tree_sitter_go::LANGUAGE.into(), text, declared)
    }

    fn role_of(&self, name: &str) -> Option<FileRole> {
        match name.trim_end_matches(".go").rsplit(['_', '/']).next() {
            Some("test") => Some(FileRole::Test),
            Some("mock" | "mocks") => Some(FileRole::Mock),
            _ => None,
        }
    }

    fn folders(&self) -> &'static [(&'static str, FileRole)] {
        &[
            ("testdata", FileRole::Test),
            ("testutil", FileRole::Test),
            ("testutils", FileRole::Test),
            ("simulation", FileRole::Test),
        ]
    }

    fn project_layout(&self) -> Option<&'static ProjectLayout> {
        Some(&ProjectLayout { marks: &["go.mod"], output: &[], vendored: &["vendor"] })
    }
}

fn declared(node: Node, text: &Text) -> Option<Declaration> {
    let of_type = node.child_by_field_name("type");
    let members = || {
        of_type?
            .children(&mut node.walk())
            .find(|it| matches!(it.kind(), "{" | "field_declaration_list"))
    };
    let (kind, body) = match (node.kind(), of_type.map(|it| it.kind())) {
        ("function_declaration" | "method_declaration" | "method_elem", _) => {
            (DeclarationKind::Function, node.child_by_field_name("body"))
        }
        ("type_spec", Some("struct_type")) => (DeclarationKind::Struct, members()),
        ("type_spec", Some("interface_type")) => (DeclarationKind::Interface, members()),
        ("type_spec" | "type_alias", _) => (DeclarationKind::Type, None),
        ("const_spec" | "var_spec", _) => (DeclarationKind::Variable, None),
        _ => return None,
    };
    let receiver = node.child_by_field_name("receiver").and_then(type_name);
    // Its keyword is outside it, since one keyword may start a group.
    let is_alone = |it: &Node| {
        node.kind().ends_with("_spec") && it.start_position().row == node.start_position().row
    };
    let whole = node.parent().filter(is_alone).unwrap_or(node);
    Some(Declaration {
        receiver: receiver.map(|it| text.slice(span_of(it)).to_owned()),
        ..grammar::declaration(kind, whole, node.child_by_field_name("name")?, body, text)
    })
}
