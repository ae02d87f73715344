//! The statements of a function, in the order of the text: which are guards, and which always run.

use std::ops::Range;

use tree_sitter::Node;

use super::{TreeTokens, Variable, parts};

#[derive(Debug, Default)]
pub struct Body {
    /// The arguments of its modifiers come first.
    pub statements: Vec<Statement>,
    pub locals: Vec<Local>,
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// Its own tokens: of an `if` or a loop, only the header.
    pub tokens: Range<usize>,
    /// The token after it and all that it holds.
    pub end: usize,
    /// No call of the function can finish without running it.
    pub always_runs: bool,
    pub is_unchecked: bool,
    pub is_assembly: bool,
}

#[derive(Debug)]
pub enum StatementKind {
    Plain,
    Guard(Guard),
    /// An `if` that is no guard, or a `switch`.
    Branch,
    /// With the part of its header that decides how long it runs, unless it is a bisection.
    Loop(Option<Range<usize>>),
    Emit,
    Revert,
    /// The `_` of a modifier.
    Placeholder,
}

/// A `require`, an `assert`, or an `if` that leaves the function one way.
#[derive(Debug)]
pub struct Guard {
    pub condition: Range<usize>,
    /// What the condition must be for the function to go on.
    pub must_be: bool,
    /// Otherwise the call reverts; if this is false, it returns.
    pub reverts: bool,
}

#[derive(Debug)]
pub struct Local {
    pub variable: Variable,
    /// Its type and its name.
    pub tokens: Range<usize>,
    /// The token after the last that can see it.
    pub scope_end: usize,
    pub value: Option<Range<usize>>,
}

/// What the statements around a node make of it.
#[derive(Clone, Copy)]
struct Nesting {
    is_conditional: bool,
    is_unchecked: bool,
    is_assembly: bool,
    scope_end: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Revert,
    Return,
}

/// It keeps a stack of its own, because generated code nests deeper than ours could.
struct BodyReader<'a, 't> {
    tree: TreeTokens<'a>,
    body: &'a mut Body,
    pending: Vec<(Node<'t>, Nesting)>,
    may_have_returned: bool,
}

impl Body {
    /// Adds an expression that stands outside any statement.
    pub(super) fn add(&mut self, tokens: Range<usize>) {
        self.statements.extend((!tokens.is_empty()).then_some(Statement {
            kind: StatementKind::Plain,
            end: tokens.end,
            tokens,
            always_runs: true,
            is_unchecked: false,
            is_assembly: false,
        }));
    }

    pub(super) fn read(&mut self, tree: TreeTokens, block: Node) {
        let top = Nesting {
            is_conditional: false,
            is_unchecked: false,
            is_assembly: false,
            scope_end: 0,
        };
        let mut reader =
            BodyReader { tree, body: self, pending: vec![(block, top)], may_have_returned: false };
        while let Some((node, nesting)) = reader.pending.pop() {
            reader.read(node, nesting);
        }
        self.statements.sort_by_key(|statement| statement.tokens.start);
        self.statements.shrink_to_fit();
    }

    /// The statement whose own tokens include `at`.
    pub fn statement_at(&self, at: usize) -> Option<&Statement> {
        let after = self.statements.partition_point(|it| it.tokens.start <= at);
        self.statements[..after].last().filter(|it| at < it.tokens.end)
    }
}

impl<'t> BodyReader<'_, 't> {
    fn read(&mut self, node: Node<'t>, nesting: Nesting) {
        let (tokens, all) = (self.tree.tokens, self.tree.range(node));
        let inner = Nesting { scope_end: all.end, ..nesting };
        let sometimes = Nesting { is_conditional: true, ..inner };
        match node.kind() {
            "statement" | "ERROR" if parts(node).all(is_statement) => {
                self.enter(parts(node), nesting);
            }
            "function_body" | "block_statement" | "yul_block" => {
                let is_unchecked = nesting.is_unchecked || tokens.word(all.start) == "unchecked";
                let statements = parts(node).filter(|it| it.kind() != "unchecked");
                self.enter(statements, Nesting { is_unchecked, ..inner });
            }
            "assembly_statement" => {
                let statements = parts(node).filter(|it| it.kind() != "assembly_flags");
                self.enter(statements, Nesting { is_assembly: true, ..inner });
            }
            "if_statement" | "yul_if_statement" => self.read_if(node, nesting),
            "for_statement" | "while_statement" | "do_while_statement" => {
                self.read_loop(node, nesting);
            }
            "try_statement" | "catch_clause" => {
                if let Some(attempt) = self.tree.field(node, "attempt") {
                    self.add(StatementKind::Plain, all.start..attempt.end, all.end, nesting);
                }
                self.declare(parts(node).filter(|it| it.kind() == "parameter"), None, inner);
                self.enter(parts(node).filter(|it| is_statement(*it)), sometimes);
            }
            "yul_switch_statement" | "yul_for_statement" | "yul_function_definition" => {
                let subject =
                    parts(node).find(|it| matches!(it.kind(), "yul_path" | "yul_function_call"));
                if let Some(subject) = subject {
                    self.add(StatementKind::Branch, self.tree.range(subject), all.end, sometimes);
                }
                self.enter(parts(node).filter(|it| it.kind() == "yul_block"), sometimes);
            }
            _ => self.read_simple(node, nesting),
        }
    }

    fn read_simple(&mut self, node: Node<'t>, nesting: Nesting) {
        let (tokens, all) = (self.tree.tokens, self.tree.range(node));
        self.declare_in(node, nesting);
        let exit = self.exit_of(node);
        let kind = match (tokens.word(all.start), tokens.word(all.start + 1)) {
            _ if exit == Some(Exit::Revert) => StatementKind::Revert,
            ("require" | "assert", "(") => {
                let arguments = tokens.split(tokens.inside(all.start + 1), ",");
                let condition = arguments.into_iter().next().unwrap_or_default();
                StatementKind::Guard(Guard { condition, must_be: true, reverts: true })
            }
            ("emit", _) => StatementKind::Emit,
            ("log1" | "log2" | "log3" | "log4", "(") if nesting.is_assembly => StatementKind::Emit,
            ("_", ";") => StatementKind::Placeholder,
            _ => StatementKind::Plain,
        };
        // After a `_` that not every path reaches, the function has run on some path without the rest.
        let leaves_early = exit == Some(Exit::Return)
            || matches!(kind, StatementKind::Placeholder) && nesting.is_conditional;
        self.add(kind, all.clone(), all.end, nesting);
        self.may_have_returned |= leaves_early;
    }

    fn read_if(&mut self, node: Node<'t>, nesting: Nesting) {
        let (tokens, all) = (self.tree.tokens, self.tree.range(node));
        let (condition, then, otherwise) = match parts(node).as_slice() {
            [condition, then] => (*condition, *then, None),
            [condition, then, otherwise] => (*condition, *then, Some(*otherwise)),
            _ => return self.add(StatementKind::Plain, all.clone(), all.end, nesting),
        };
        let condition = self.tree.range(condition);
        let exits = (self.exit_of(then), otherwise.and_then(|it| self.exit_of(it)));
        let is_gate = || self.last_in(then).is_some_and(|at| tokens.reads(at, &["_", ";"]));
        let guard = |must_be, reverts| StatementKind::Guard(Guard { condition, must_be, reverts });
        let kind = match exits {
            (Some(Exit::Revert), _) => guard(false, true),
            (_, Some(Exit::Revert)) => guard(true, true),
            (Some(Exit::Return), None) => guard(false, false),
            (None, Some(Exit::Return)) => guard(true, false),
            (None, None) if otherwise.is_none() && is_gate() => guard(true, false),
            _ => StatementKind::Branch,
        };
        self.add(kind, all.start..self.tree.range(then).start, all.end, nesting);
        let unless = |other: Option<Exit>| Nesting {
            is_conditional: nesting.is_conditional || other != Some(Exit::Revert),
            ..nesting
        };
        self.pending.extend(otherwise.map(|it| (it, unless(exits.0))));
        self.pending.push((then, unless(exits.1)));
    }

    fn read_loop(&mut self, node: Node<'t>, nesting: Nesting) {
        let (tokens, all) = (self.tree.tokens, self.tree.range(node));
        let Some(body) = node.child_by_field_name("body") else { return };
        let (inner, repeated) = (Nesting { scope_end: all.end, ..nesting }, self.tree.range(body));
        node.child_by_field_name("initial").into_iter().for_each(|it| self.declare_in(it, inner));
        let update = self.tree.field(node, "update").unwrap_or_default();
        let counts_down = tokens.level(update).any(|at| matches!(tokens.word(at), "--" | "-="));
        let bound = self.tree.field(node, if counts_down { "initial" } else { "condition" });
        let halves = |at: usize| {
            [["/", "2"], [">>", "1"], ["average", "("]].iter().any(|it| tokens.reads(at, it))
        };
        const LONGEST_BISECTION: usize = 400;
        let is_bisection =
            node.kind() != "for_statement" && repeated.clone().take(LONGEST_BISECTION).any(halves);
        let header = match node.kind() {
            "do_while_statement" => repeated.end..all.end.saturating_sub(1),
            _ => all.start..repeated.start,
        };
        self.add(StatementKind::Loop(bound.filter(|_| !is_bisection)), header, all.end, nesting);
        self.pending.push((body, Nesting { is_conditional: true, ..inner }));
    }

    /// Declares the locals of `statement`, if it is a declaration.
    fn declare_in(&mut self, statement: Node<'t>, nesting: Nesting) {
        if statement.kind() != "variable_declaration_statement" {
            return;
        }
        let declared = parts(statement).flat_map(|part| match part.kind() {
            "variable_declaration_tuple" => parts(part).collect(),
            _ => vec![part],
        });
        let value = self.tree.field(statement, "value");
        self.declare(declared.filter(|it| it.kind() == "variable_declaration"), value, nesting);
    }

    fn declare(
        &mut self,
        variables: impl Iterator<Item = Node<'t>>,
        value: Option<Range<usize>>,
        nesting: Nesting,
    ) {
        self.body.locals.extend(variables.map(|node| Local {
            variable: Variable::read(self.tree, node),
            tokens: self.tree.range(node),
            scope_end: nesting.scope_end,
            value: value.clone(),
        }));
    }

    /// How `statement` leaves the function, if its last step does.
    fn exit_of(&self, statement: Node) -> Option<Exit> {
        let (tokens, first) = (self.tree.tokens, self.last_in(statement)?);
        match (tokens.word(first), tokens.word(first + 1)) {
            ("revert" | "throw" | "invalid" | "_revert", "(" | ";") => Some(Exit::Revert),
            ("revert", _) if tokens.is_name(first + 1) => Some(Exit::Revert),
            ("return", _) | ("stop", "(") => Some(Exit::Return),
            _ => None,
        }
    }

    /// The first token of the last statement of `node`, however many blocks lie around it.
    fn last_in(&self, mut node: Node) -> Option<usize> {
        while matches!(
            node.kind(),
            "statement" | "block_statement" | "assembly_statement" | "yul_block"
        ) {
            node = parts(node).next_back()?;
        }
        Some(self.tree.range(node).start)
    }

    fn enter(&mut self, nodes: impl DoubleEndedIterator<Item = Node<'t>>, nesting: Nesting) {
        self.pending.extend(nodes.rev().map(|node| (node, nesting)));
    }

    fn add(&mut self, kind: StatementKind, tokens: Range<usize>, end: usize, nesting: Nesting) {
        self.body.statements.push(Statement {
            kind,
            tokens,
            end,
            always_runs: !nesting.is_conditional && !self.may_have_returned,
            is_unchecked: nesting.is_unchecked,
            is_assembly: nesting.is_assembly,
        });
    }
}

fn is_statement(node: Node) -> bool {
    node.kind().ends_with("statement") || node.kind() == "catch_clause"
}
