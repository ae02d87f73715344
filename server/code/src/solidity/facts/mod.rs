//! What one Solidity file says, before any name in it is resolved. Comments and strings say nothing.
//!
//! Declarations and statements come from the syntax tree. Inside one expression the grammar's
//! precedence is wrong (`a && b[i]` is `(a && b)[i]` to it), so there the tokens are followed in order.

mod body;
mod expression;
mod function;
#[cfg(test)]
mod tests;
mod tokens;
mod variable;

use std::ops::Range;
use std::sync::OnceLock;

use findings_text::Text;
use tree_sitter::Node;

pub use self::body::{Body, Guard, Local, Statement, StatementKind};
pub use self::expression::{Chain, Expressions, Step, Update};
pub use self::function::{Function, Mutability, Visibility};
pub use self::tokens::Tokens;
use self::tokens::TreeTokens;
pub use self::variable::{Location, Type, Variable};
use super::parse::{outline_of, tree_of};
use crate::grammar::span_of;
use crate::{Declaration, DeclarationKind, Outline};

#[derive(Debug)]
pub struct FileFacts {
    pub tokens: Tokens,
    pub contracts: Vec<Contract>,
    /// What stands outside every contract.
    pub free: Members,
    /// The line of the `pragma` that admits only compilers which check arithmetic, if there is one.
    pub checked_arithmetic: Option<usize>,
}

#[derive(Debug)]
pub struct Contract {
    pub declaration: Declaration,
    pub members: Members,
}

#[derive(Debug, Default)]
pub struct Members {
    /// Modifiers too.
    pub functions: Vec<Function>,
    pub state: Vec<Variable>,
    pub structs: Vec<Struct>,
    /// The path of each library or function in a `using` directive.
    pub usings: Vec<Range<usize>>,
    /// The expressions that initialise state or are passed to bases.
    pub initialisers: Body,
}

#[derive(Debug)]
pub struct Struct {
    pub name: Box<str>,
    pub fields: Vec<Variable>,
}

impl FileFacts {
    /// The facts of `text`. If its `outline` is not known yet, the same parse gives it.
    pub fn read(text: &Text, outline: &OnceLock<Outline>) -> Self {
        let (tree, tokens) = (tree_of(text), Tokens::new(text));
        let outline = outline.get_or_init(|| outline_of(tree.as_ref(), text));
        let (mut contracts, mut free) = (Vec::<Contract>::new(), Members::default());
        if let Some(root) = tree.as_ref().map(tree_sitter::Tree::root_node) {
            let whole = TreeTokens::of_file(&tokens);
            free.read_usings(whole, root);
            for declaration in &outline.declarations {
                let span = declaration.span;
                let node = root.named_descendant_for_byte_range(span.start, span.end);
                let node = node.filter(|node| span_of(*node) == span && !node.is_error());
                if declaration.kind.is_contract() {
                    contracts.push(Contract::read(whole, declaration, node));
                    continue;
                }
                let contract = declaration.parent.and(contracts.last_mut());
                let members = contract.map_or(&mut free, |contract| &mut contract.members);
                match node {
                    Some(node) => members.add(whole, declaration, node),
                    None => members.add_alone(&tokens, text, declaration),
                }
            }
        }
        Self { checked_arithmetic: checked_arithmetic(&tokens), tokens, contracts, free }
    }
}

impl Contract {
    fn read(tree: TreeTokens, declaration: &Declaration, node: Option<Node>) -> Self {
        let mut members = Members::default();
        for part in node.into_iter().flat_map(parts) {
            match part.kind() {
                "contract_body" => members.read_usings(tree, part),
                "inheritance_specifier" => members.initialisers.add(tree.arguments_of(part)),
                _ => {}
            }
        }
        Self { declaration: declaration.clone(), members }
    }
}

impl Members {
    fn add(&mut self, tree: TreeTokens, declaration: &Declaration, node: Node) {
        match declaration.kind {
            DeclarationKind::Function | DeclarationKind::Modifier => {
                self.functions.push(Function::read(tree, declaration, node));
            }
            DeclarationKind::Variable => {
                self.state.push(Variable::read(tree, node));
                self.initialisers.add(tree.field(node, "value").unwrap_or_default());
            }
            DeclarationKind::Struct => {
                let fields = node.child_by_field_name("body").into_iter().flat_map(parts);
                self.structs.push(Struct {
                    name: declaration.name.value.as_str().into(),
                    fields: fields.map(|field| Variable::read(tree, field)).collect(),
                });
            }
            _ => {}
        }
    }

    /// Adds a declaration that an error elsewhere hides from the file's tree, from a tree of its own.
    fn add_alone(&mut self, tokens: &Tokens, text: &Text, declaration: &Declaration) {
        const OPENING: &str = "contract C{";
        let Some(alone) = tree_of(&format!("{OPENING}{}}}", text.slice(declaration.span))) else {
            return;
        };
        let body = alone.root_node().named_child(0).and_then(|it| it.child_by_field_name("body"));
        let tree = TreeTokens::of_part(tokens, declaration.span.start, OPENING.len());
        match body.and_then(|body| parts(body).next()).filter(|node| !node.is_error()) {
            Some(node) => self.add(tree, declaration, node),
            None if declaration.kind.is_callable() => {
                self.functions.push(Function::unread(tokens, declaration));
            }
            None => {}
        }
    }

    fn read_usings(&mut self, tree: TreeTokens, holder: Node) {
        let named = parts(holder).filter(|node| node.kind() == "using_directive").flat_map(parts);
        self.usings.extend(named.filter_map(|node| match node.kind() {
            "type_alias" => Some(tree.range(node)),
            "using_alias" => Some(tree.range(parts(node).next()?)),
            _ => None,
        }));
    }
}

/// The named children of `node`, without its comments.
fn parts(node: Node) -> std::vec::IntoIter<Node> {
    Vec::from_iter(node.named_children(&mut node.walk()).filter(|it| it.kind() != "comment"))
        .into_iter()
}

/// The grammar refuses `0.8.x`, so the pragma is read from its text.
fn checked_arithmetic(tokens: &Tokens) -> Option<usize> {
    let all = 0..tokens.count();
    let pragma = tokens.level(all.clone()).find(|&at| tokens.reads(at, &["pragma", "solidity"]))?;
    let end = (pragma..all.end).find(|&at| tokens.word(at) == ";")?;
    let is_checked = |range: &str| {
        let lowest = range.trim_start_matches(['^', '~', '=', '>', ' ']);
        let minor = lowest.strip_prefix("0.").and_then(|it| it.split(['.', ' ', '<']).next());
        minor.and_then(|it| it.parse::<u32>().ok()).is_some_and(|minor| minor >= 8)
    };
    tokens.quote(pragma + 2..end).split("||").all(is_checked).then(|| tokens.line(pragma))
}
