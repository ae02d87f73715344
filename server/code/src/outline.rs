//! The declarations of one source file.

use findings_text::{Lines, Span, Spanned, Text};

use crate::Language;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// In the order of the text, so a contract comes before its members.
    pub declarations: Vec<Declaration>,
    /// The parser had to recover, so declarations may be missing.
    pub has_errors: bool,
    /// Where it first had to, in Solidity. It is none if the parser ran out of time.
    pub first_error: Option<usize>,
    /// Its language writes `Vault::withdraw`, and not `Vault.withdraw`.
    pub(crate) has_paths: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub kind: DeclarationKind,
    /// For a constructor, `receive` or `fallback`, that keyword.
    pub name: Spanned,
    pub span: Span,
    pub lines: Lines,
    /// All before the body: the signature of a function, the `contract A is B` of a contract.
    pub header: Span,
    /// The index of the contract that declares it.
    pub parent: Option<usize>,
    /// The type that it is a method of, where that is named in its own signature.
    pub receiver: Option<String>,
    /// The names after `is`.
    pub bases: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(const_into_str, serialize_all = "snake_case")]
pub enum DeclarationKind {
    Contract,
    #[strum(serialize = "abstract contract")]
    AbstractContract,
    Interface,
    Library,
    /// Also a constructor, `receive` and `fallback`.
    Function,
    Modifier,
    /// A state variable or a constant.
    Variable,
    Event,
    Error,
    Struct,
    Enum,
    /// A user-defined value type.
    Type,
    Module,
    Trait,
    /// An `impl` block.
    #[strum(serialize = "impl")]
    Implementation,
    Macro,
}

impl Declaration {
    pub(crate) fn new(
        kind: DeclarationKind,
        name: Span,
        span: Span,
        header_end: usize,
        text: &Text,
    ) -> Self {
        let (name, lines, header) = (
            text.spanned(text.slice(name)),
            text.lines_of(span),
            text.trim(Span::new(span.start, header_end)),
        );
        Self { kind, name, span, lines, header, parent: None, receiver: None, bases: Vec::new() }
    }

    /// Whether it has a body, unlike a function of an interface. `text` is that of its file.
    pub fn has_body(&self, text: &Text) -> bool {
        !matches!(text.slice(Span::new(self.header.end, self.span.end)).trim(), "" | ";")
    }
}

impl DeclarationKind {
    /// Whether it holds functions, as a contract does.
    pub const fn is_contract(self) -> bool {
        matches!(
            self,
            Self::Contract
                | Self::AbstractContract
                | Self::Interface
                | Self::Library
                | Self::Module
                | Self::Trait
                | Self::Implementation
        )
    }

    pub const fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Modifier)
    }

    /// What an auditor calls it.
    pub const fn name(self) -> &'static str {
        self.into_str()
    }
}

impl Outline {
    /// Puts `declarations` in order, and gives each the innermost one around it as its parent.
    pub(crate) fn of(
        language: &dyn Language,
        mut declarations: Vec<Declaration>,
        has_errors: bool,
    ) -> Self {
        declarations.sort_by_key(|it| (it.span.start, std::cmp::Reverse(it.span.end)));
        let mut open = Vec::<(usize, Span)>::new();
        for (at, declaration) in declarations.iter_mut().enumerate() {
            while open.pop_if(|it| !it.1.covers(declaration.span)).is_some() {}
            declaration.parent = open.last().map(|it| it.0);
            open.extend(declaration.kind.is_contract().then_some((at, declaration.span)));
        }
        Self {
            declarations,
            has_errors,
            first_error: None,
            has_paths: language.basics().syntax.separator == "::",
        }
    }

    /// The name of the contract, the module or the type that `declaration` belongs to.
    pub fn owner_of<'a>(&'a self, declaration: &'a Declaration) -> Option<&'a str> {
        declaration
            .receiver
            .as_deref()
            .or(self.parent_of(declaration).map(|it| it.name.value.as_str()))
    }

    pub fn contracts(&self) -> impl Iterator<Item = &Declaration> {
        self.declarations.iter().filter(|declaration| declaration.kind.is_contract())
    }

    pub fn parent_of(&self, declaration: &Declaration) -> Option<&Declaration> {
        self.declarations.get(declaration.parent?)
    }

    /// The innermost declaration that holds `line`.
    pub fn enclosing(&self, line: usize) -> Option<&Declaration> {
        self.declarations.iter().rev().find(|declaration| declaration.lines.contains(line))
    }

    /// The functions and modifiers that share a line with `lines`.
    pub fn callables_in(&self, lines: Lines) -> impl Iterator<Item = &Declaration> {
        self.declarations
            .iter()
            .filter(move |found| found.kind.is_callable() && found.lines.overlaps(lines))
    }

    /// `lines`, with all of each function and modifier that they lie in.
    pub fn with_callables(&self, lines: Lines) -> Lines {
        self.callables_in(lines).map(|it| it.lines).fold(lines, Lines::join)
    }

    /// `Vault.withdraw`, or the bare name at the top level.
    pub fn qualified_name(&self, declaration: &Declaration) -> String {
        match self.owner_of(declaration) {
            Some(owner) => format!(
                "{owner}{}{}",
                if self.has_paths { "::" } else { "." },
                declaration.name.value
            ),
            None => declaration.name.value.clone(),
        }
    }
}
