//! A function or a modifier: its header and its body.

use std::ops::Range;

use tree_sitter::Node;

use super::{Body, Tokens, TreeTokens, Variable, parts};
use crate::{Declaration, DeclarationKind};

#[derive(Debug)]
pub struct Function {
    pub name: Box<str>,
    pub line: usize,
    /// All of it, and the part before its body.
    pub tokens: Range<usize>,
    pub header: Range<usize>,
    pub is_modifier: bool,
    pub visibility: Visibility,
    pub mutability: Mutability,
    pub is_implemented: bool,
    /// False if the parser had to guess, so that what it seems to lack may be there.
    pub is_whole: bool,
    pub parameters: Vec<Variable>,
    pub returns: Vec<Variable>,
    /// Each with its arguments. A constructor's include the calls to its bases.
    pub modifiers: Vec<Range<usize>>,
    pub body: Body,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString)]
#[strum(const_into_str, serialize_all = "lowercase")]
pub enum Visibility {
    External,
    Public,
    Internal,
    Private,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString)]
#[strum(const_into_str, serialize_all = "lowercase")]
pub enum Mutability {
    Pure,
    View,
    NonPayable,
    Payable,
}

impl Function {
    pub(super) fn read(tree: TreeTokens, declaration: &Declaration, node: Node) -> Self {
        let mut function = Self::unread(tree.tokens, declaration);
        function.is_whole = !node.has_error();
        for part in parts(node) {
            let word = || tree.tokens.word(tree.range(part).start);
            match part.kind() {
                "parameter" => function.parameters.push(Variable::read(tree, part)),
                "return_type_definition" => function.returns = Variable::parameters(tree, part),
                // What `view` was called before Solidity 0.5.
                "modifier_invocation" if word() == "constant" => {
                    function.mutability = Mutability::View;
                }
                "modifier_invocation" => {
                    function.modifiers.push(tree.range(part));
                    function.body.add(tree.arguments_of(part));
                }
                "function_body" => function.body.read(tree, part),
                _ => {}
            }
        }
        function
    }

    /// What the words of its header say, which is all that is known if it does not parse.
    pub(super) fn unread(tokens: &Tokens, declaration: &Declaration) -> Self {
        let header = tokens.within(declaration.header);
        let attributes = || tokens.level(header.clone()).map(|at| tokens.word(at));
        let is_modifier = declaration.kind == DeclarationKind::Modifier;
        let is_inner = is_modifier || declaration.parent.is_none();
        // Before Solidity 0.5 a function was public unless it said otherwise.
        let unstated = if is_inner { Visibility::Internal } else { Visibility::Public };
        Self {
            name: declaration.name.value.as_str().into(),
            line: declaration.lines.first,
            tokens: tokens.within(declaration.span),
            is_modifier,
            visibility: attributes().find_map(|it| it.parse().ok()).unwrap_or(unstated),
            mutability: attributes()
                .find_map(|it| it.parse().ok())
                .unwrap_or(Mutability::NonPayable),
            is_implemented: tokens.word(header.end) == "{",
            is_whole: false,
            parameters: Vec::new(),
            returns: Vec::new(),
            modifiers: Vec::new(),
            body: Body::default(),
            header,
        }
    }

    /// Whether it can be called from outside once the contract is deployed.
    pub fn is_exposed(&self) -> bool {
        matches!(self.visibility, Visibility::Public | Visibility::External)
            && &*self.name != "constructor"
    }

    pub const fn is_view(&self) -> bool {
        matches!(self.mutability, Mutability::View | Mutability::Pure)
    }

    /// Whether it runs once, to set the contract up.
    pub fn is_setup(&self, tokens: &Tokens) -> bool {
        let once = |name| matches!(name, "initializer" | "reinitializer" | "onlyInitializing");
        matches!(&*self.name, "constructor" | "init")
            || self.name.trim_start_matches('_').starts_with("initialize")
            || self.modifiers.iter().any(|modifier| once(tokens.word(modifier.start)))
    }
}

impl Visibility {
    pub const fn name(self) -> &'static str {
        self.into_str()
    }
}

impl Mutability {
    pub const fn name(self) -> &'static str {
        self.into_str()
    }
}
