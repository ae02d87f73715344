//! Variables and their types, as they are written.

use std::ops::Range;

use tree_sitter::Node;

use super::{TreeTokens, parts};

/// A state variable, a constant, a field, a parameter or a local.
#[derive(Debug)]
pub struct Variable {
    /// Empty for a parameter that has none.
    pub name: Box<str>,
    /// The token of the name.
    pub at: usize,
    pub type_: Type,
    pub is_constant: bool,
    pub is_immutable: bool,
    pub is_public: bool,
    /// Where a parameter or a local says that its data lies.
    pub location: Option<Location>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Storage,
    Memory,
    Calldata,
}

#[derive(Clone, Debug, Default)]
pub struct Type {
    /// What is left once every mapping and array is indexed: `Lib.Loan` in `Lib.Loan[]`.
    pub element: Range<usize>,
    /// How many mappings and arrays lie around the element.
    pub depth: usize,
    /// It is an array of a length that its type states.
    pub is_sized: bool,
}

impl Variable {
    pub(super) fn read(tree: TreeTokens, node: Node) -> Self {
        let (tokens, all) = (tree.tokens, tree.range(node));
        let name = tree.field(node, "name").map(|name| name.start);
        let type_ = node.child_by_field_name("type");
        let attributes = type_.map_or(all.start, |it| tree.range(it).end)..name.unwrap_or(all.end);
        let says = |word| tokens.words(attributes.clone()).any(|it| it == word);
        let locations = [
            ("storage", Location::Storage),
            ("memory", Location::Memory),
            ("calldata", Location::Calldata),
        ];
        Self {
            name: name.map_or("", |at| tokens.word(at)).into(),
            at: name.unwrap_or(all.start),
            type_: type_.map(|it| Type::read(tree, it)).unwrap_or_default(),
            is_constant: says("constant"),
            is_immutable: says("immutable"),
            is_public: says("public"),
            location: locations.into_iter().find_map(|(word, it)| says(word).then_some(it)),
        }
    }

    /// The parameters that `node` lists.
    pub(super) fn parameters(tree: TreeTokens, node: Node) -> Vec<Self> {
        parts(node).filter(|it| it.kind() == "parameter").map(|it| Self::read(tree, it)).collect()
    }

    /// Whether nothing can change it once the contract is deployed.
    pub const fn is_fixed(&self) -> bool {
        self.is_constant || self.is_immutable
    }

    /// Whether it is a parameter or a local that points into storage.
    pub fn is_pointer(&self) -> bool {
        self.location == Some(Location::Storage)
    }
}

impl Type {
    fn read(tree: TreeTokens, outermost: Node) -> Self {
        let (mut node, mut depth) = (outermost, 0);
        fn inner(node: Node) -> Option<Node> {
            let element = || node.named_child(0).filter(|it| it.kind() == "type_name");
            node.child_by_field_name("value_type").or_else(element)
        }
        while let Some(next) = inner(node) {
            (node, depth) = (next, depth + 1);
        }
        let (element, end) = (tree.range(node), tree.range(outermost).end);
        let is_dotted = node.named_child(0).is_some_and(|it| it.kind() == "user_defined_type");
        Self {
            element: if is_dotted { element } else { element.start..element.start + 1 },
            depth,
            is_sized: tree.tokens.before(end) == "]" && tree.tokens.before(end - 1) != "[",
        }
    }
}
