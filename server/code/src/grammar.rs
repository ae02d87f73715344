//! Reads an outline with a tree-sitter grammar.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use findings_text::{Span, Text};
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use crate::{Declaration, DeclarationKind, Language, Outline};

/// Several times what the largest file takes; only text that defeats error recovery meets it.
const DEADLINE: Duration = Duration::from_secs(5);

/// `None` if it takes too long.
pub(crate) fn parse(grammar: tree_sitter::Language, text: &str) -> Option<Tree> {
    let (mut parser, started) = (Parser::new(), Instant::now());
    parser.set_language(&grammar).expect("the grammar suits this tree-sitter");
    let mut in_time = |_: &ParseState| {
        if started.elapsed() < DEADLINE {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    parser.parse_with_options(
        &mut |at, _| text.as_bytes().get(at..).unwrap_or_default(),
        None,
        Some(ParseOptions::new().progress_callback(&mut in_time)),
    )
}

/// `declared` reads a node, if it declares anything. The bodies of functions are not entered.
pub(crate) fn outline(
    language: &'static dyn Language,
    grammar: tree_sitter::Language,
    text: &Text,
    declared: fn(Node, &Text) -> Option<Declaration>,
) -> Outline {
    let (tree, mut declarations) = (parse(grammar, text), Vec::new());
    let mut pending = Vec::from_iter(tree.iter().map(Tree::root_node));
    while let Some(node) = pending.pop() {
        let own = declared(node, text);
        if own.as_ref().is_none_or(|it| it.kind.is_contract()) {
            pending.extend(node.named_children(&mut node.walk()));
        }
        declarations.extend(own);
    }
    Outline::of(language, declarations, tree.is_none_or(|it| it.root_node().has_error()))
}

/// Its header ends at `body`, if it has one.
pub(crate) fn declaration(
    kind: DeclarationKind,
    node: Node,
    name: Node,
    body: Option<Node>,
    text: &Text,
) -> Declaration {
    let header_end = body.map_or(node.end_byte(), |it| it.start_byte());
    Declaration::new(kind, span_of(name), span_of(node), header_end, text)
}

pub(crate) fn span_of(node: Node) -> Span {
    Span::new(node.start_byte(), node.end_byte())
}

/// The name of the type that `node` spells, without its path, its arguments or a pointer.
pub(crate) fn type_name(mut node: Node) -> Option<Node> {
    while node.named_child_count() > 0 {
        node = node
            .child_by_field_name("type")
            .or(node.child_by_field_name("name"))
            .or(node.named_child(0))?;
    }
    Some(node)
}
