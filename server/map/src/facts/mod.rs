//! What one file says, before any name in it is resolved. Comments and strings say nothing.

mod body;
mod code;
mod types;

use std::ops::Range;

pub use body::{Body, Chain, Step};
pub use code::Code;
use findings_code::{Declaration, DeclarationKind};
use findings_workspace::{CountedLines, SourceFile};
pub use types::{Type, Variable};

pub struct Facts<'a> {
    pub code: Code<'a>,

    pub contracts: Vec<Contract<'a>>,
    /// What stands outside every contract.
    pub free: Members<'a>,
}

pub struct Contract<'a> {
    pub declaration: &'a Declaration,
    pub code_lines: usize,
    pub members: Members<'a>,
}

#[derive(Default)]
pub struct Members<'a> {
    /// Modifiers too.
    pub functions: Vec<Function<'a>>,
    pub state: Vec<Variable<'a>>,
    pub structs: Vec<(&'a str, Vec<Variable<'a>>)>,
    /// The path of each library in a `using` directive.
    pub usings: Vec<Range<usize>>,
    /// The expressions that initialise state or are passed to bases.
    pub initialisers: Body<'a>,
}

pub struct Function<'a> {
    pub name: &'a str,
    pub line: usize,
    /// It is `public` or `external`.
    pub is_exposed: bool,
    pub is_view: bool,
    pub is_payable: bool,
    pub is_implemented: bool,
    pub parameters: Vec<Variable<'a>>,
    pub returns: Vec<Variable<'a>>,
    /// Each with its arguments. A constructor's include the calls to its bases.
    pub modifiers: Vec<Range<usize>>,
    pub body: Body<'a>,
}

impl<'a> Facts<'a> {
    pub fn read(file: &'a SourceFile) -> Self {
        let (code, counted) = (Code::new(&file.text), CountedLines::of(file));
        let mut contracts: Vec<Contract> = Vec::new();
        let mut free = Members::default();
        let mut read_to = 0;
        for declaration in &file.outline().declarations {
            let tokens = code.tokens_of(declaration.span);
            if declaration.kind.is_contract() {
                free.usings.extend(usings(&code, read_to..tokens.start));
                read_to = tokens.end;
                contracts.push(Contract::read(
                    &code,
                    declaration,
                    counted.within(declaration.lines),
                ));
            } else if let Some(contract) = declaration.parent.and(contracts.last_mut()) {
                contract.members.add(&code, declaration);
            } else {
                free.add(&code, declaration);
            }
        }

        Self { code, contracts, free }
    }
}

impl<'a> Contract<'a> {
    fn read(code: &Code<'a>, declaration: &'a Declaration, code_lines: usize) -> Self {
        let header = code.tokens_of(declaration.header);
        let mut members =
            Members { usings: usings(code, code.inside(header.end)), ..Members::default() };
        for open in code.level(header).filter(|&at| code.word(at) == "(") {
            members.initialisers.read(code, code.inside(open));
        }
        Self { declaration, code_lines, members }
    }
}

impl<'a> Members<'a> {
    fn add(&mut self, code: &Code<'a>, declaration: &'a Declaration) {
        let header = code.tokens_of(declaration.header);
        match declaration.kind {
            DeclarationKind::Function | DeclarationKind::Modifier => {
                self.functions.push(Function::read(code, declaration));
            }
            DeclarationKind::Variable => {
                let name = code.tokens_of(declaration.name.span).end;
                self.state.push(Variable::read(code, header.start..name));
                self.initialisers.read(code, name..header.end);
            }
            DeclarationKind::Struct => {
                let fields = Variable::list(code, code.inside(header.end), ";");
                self.structs.push((&declaration.name.value, fields));
            }
            _ => {}
        }
    }
}

impl<'a> Function<'a> {
    fn read(code: &Code<'a>, declaration: &'a Declaration) -> Self {
        let header = code.tokens_of(declaration.header);
        let mut at = code.tokens_of(declaration.name.span).end;
        let is_modifier = declaration.kind == DeclarationKind::Modifier;
        let mut function = Self {
            name: &declaration.name.value,
            line: declaration.lines.first,
            // Before Solidity 0.5 a function was public unless it said otherwise.
            is_exposed: !is_modifier && declaration.name.value != "constructor",
            is_view: false,
            is_payable: false,
            is_implemented: code.word(header.end) == "{",
            parameters: Vec::new(),
            returns: Vec::new(),
            modifiers: Vec::new(),
            body: Body::default(),
        };
        if code.word(at) == "(" {
            function.parameters = Variable::list(code, code.inside(at), ",");
        }
        while at < header.end {
            let mut next = code.next(at);
            match code.word(at) {
                "internal" | "private" => function.is_exposed = false,
                "view" | "pure" | "constant" => function.is_view = true,
                "payable" => function.is_payable = true,
                "returns" => function.returns = Variable::list(code, code.inside(next), ","),
                _ if code.is_name(at) => {
                    next = types::path_end(code, at);
                    if code.word(next) == "(" {
                        function.body.read(code, code.inside(next));
                        next = code.next(next);
                    }
                    function.modifiers.push(at..next);
                }
                _ => {}
            }
            at = next;
        }
        if function.is_implemented {
            function.body.read(code, code.inside(header.end));
        }
        function
    }

    /// Whether it runs once, to set the contract up.
    pub fn is_setup(&self, code: &Code) -> bool {
        let once = |name| matches!(name, "initializer" | "reinitializer" | "onlyInitializing");
        matches!(self.name, "constructor" | "init")
            || self.name.trim_start_matches('_').starts_with("initialize")
            || self.modifiers.iter().any(|modifier| once(code.word(modifier.start)))
    }
}

fn usings(code: &Code, range: Range<usize>) -> Vec<Range<usize>> {
    let firsts = code.level(range).filter(|&at| code.word(at) == "using").flat_map(|at| match code
        .word(at + 1)
    {
        "{" => code.split(code.inside(at + 1), ",").iter().map(|path| path.start).collect(),
        _ => vec![at + 1],
    });
    firsts.map(|first| first..types::path_end(code, first)).collect()
}
