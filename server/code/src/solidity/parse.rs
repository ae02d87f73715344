//! Reads an outline from the syntax tree.
//!
//! The grammar's errors include valid code, so they are never reported.

use findings_text::{Spanned, Text};
use tree_sitter::{Node, Tree};

use super::recover;
use crate::grammar::span_of;
use crate::{Declaration, DeclarationKind, Outline};

/// `None` if it takes too long.
pub(super) fn tree_of(text: &str) -> Option<Tree> {
    crate::grammar::parse(tree_sitter_solidity::LANGUAGE.into(), text)
}

/// The outline of `text`, or as much of it as can be made out.
pub(super) fn outline_of(tree: Option<&Tree>, text: &Text) -> Outline {
    let first_error = tree.and_then(first_error);
    let has_errors = tree.is_none() || first_error.is_some();
    let mut outline = Outline { has_errors, first_error, ..Outline::default() };
    if let Some(tree) = tree {
        outline.read(tree, text);
    }
    if outline.has_errors {
        outline.adopt(recover::declarations(text));
    }
    outline.link();
    outline.declarations.shrink_to_fit();
    outline
}

impl Outline {
    pub(super) fn of_solidity(text: &Text) -> Self {
        outline_of(tree_of(text).as_ref(), text)
    }

    fn read(&mut self, tree: &Tree, text: &Text) {
        let mut cursor = tree.walk();
        loop {
            let node = cursor.node();

            self.declarations.extend(declaration(node, text));
            let holds_declarations = matches!(
                node.kind(),
                "source_file"
                    | "contract_declaration"
                    | "interface_declaration"
                    | "library_declaration"
                    | "contract_body"
                    | "ERROR"
            );
            if holds_declarations && cursor.goto_first_child() {
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
            }
        }
    }
}

fn first_error(tree: &Tree) -> Option<usize> {
    let mut cursor = tree.walk();
    let mut found = cursor.node().is_error().then_some(0);
    while cursor.goto_first_child() {
        while !cursor.node().has_error() || cursor.node().kind() == "pragma_directive" {
            if !cursor.goto_next_sibling() {
                return found;
            }
        }
        found = Some(cursor.node().start_byte());
    }
    found
}

fn declaration(node: Node, text: &Text) -> Option<Declaration> {
    let is_abstract = || node.child(0).is_some_and(|first| first.kind() == "abstract");
    let kind = match node.kind() {
        "contract_declaration" if is_abstract() => DeclarationKind::AbstractContract,
        "contract_declaration" => DeclarationKind::Contract,
        "interface_declaration" => DeclarationKind::Interface,
        "library_declaration" => DeclarationKind::Library,
        "function_definition" | "constructor_definition" | "fallback_receive_definition" => {
            DeclarationKind::Function
        }
        "modifier_definition" => DeclarationKind::Modifier,
        "state_variable_declaration" | "constant_variable_declaration" => DeclarationKind::Variable,
        "event_definition" => DeclarationKind::Event,
        "error_declaration" => DeclarationKind::Error,
        "struct_declaration" => DeclarationKind::Struct,
        "enum_declaration" => DeclarationKind::Enum,
        "user_defined_type_definition" => DeclarationKind::Type,
        _ => return None,
    };
    let at = span_of(node.child_by_field_name("name").or_else(|| node.child(0))?);
    let name = match text.slice(at) {
        "" => return None,
        // Before Solidity 0.6 the fallback was a function with no name.
        "function" => Spanned::new("fallback", at),
        written => Spanned::new(written, at),
    };
    let span = span_of(node);
    let header_end = node.child_by_field_name("body").map_or(span.end, |body| body.start_byte());
    Some(Declaration {
        name,
        bases: if kind.is_contract() { bases(node, text) } else { Vec::new() },
        ..Declaration::new(kind, at, span, header_end, text)
    })
}

fn bases(contract: Node, text: &Text) -> Vec<String> {
    contract
        .named_children(&mut contract.walk())
        .filter_map(|child| child.child_by_field_name("ancestor"))
        .map(|ancestor| text.slice(span_of(ancestor)).split_whitespace().collect())
        .collect()
}

#[cfg(test)]
mod tests {
    use findings_text::Lines;

    use super::*;

    const SOURCE: &str = "pragma solidity 0.8.x;
import {A as B} from './A.sol';
uint256 constant WAD = 1e18;
abstract contract Till is B(1), Lib.Base {
    type Id is uint8;
    mapping(Id => uint) public owed; // function ghost() {}
    event Paid();
    error Late();
    struct Bill { uint due; }
    enum Stage { Open }
    modifier open() { _; }
    constructor() {}
    receive() external payable {}
    function pay(uint x) external
    {
        assembly { function inner() {} }
    }
}
interface ITill { function pay(uint x) external; }
";

    #[test]
    fn every_kind_of_declaration_is_found() {
        let text = Text::new(SOURCE);
        let outline = Outline::of_solidity(&text);
        let found: Vec<String> = outline
            .declarations
            .iter()
            .map(|found| format!("{} {}", found.kind.name(), outline.qualified_name(found)))
            .collect();
        assert_eq!(
            found.join(", "),
            "variable WAD, abstract contract Till, type Till.Id, variable Till.owed, \
             event Till.Paid, error Till.Late, struct Till.Bill, enum Till.Stage, \
             modifier Till.open, function Till.constructor, function Till.receive, \
             function Till.pay, interface ITill, function ITill.pay"
        );
        assert!(!outline.has_errors);
        assert_eq!(outline.declarations[1].bases, ["B", "Lib.Base"]);

        let pay = outline.enclosing(16).unwrap();
        assert_eq!(text.slice(pay.header), "function pay(uint x) external");
        assert_eq!(pay.lines, Lines::new(14, 17));
    }

    #[test]
    fn deep_nesting_does_not_overflow_the_stack() {
        let (open, close) = ("(".repeat(20_000), ")".repeat(20_000));
        let text = Text::new(format!("contract A {{ uint x = {open}1{close}; }}"));
        assert_eq!(Outline::of_solidity(&text).declarations.len(), 2);
    }
}
