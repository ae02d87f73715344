//! Makes a Solidity test file of a pasted PoC.

use findings_code::solidity::SOLIDITY;
use findings_code::{Declaration, DeclarationKind, FileRole};
use findings_text::{Edit, Span, paths};
use findings_workspace::{SourceFile, Symbol};
use rustc_hash::FxHashSet;

use super::host::Search;
use super::{Assembled, PastedBlock, Unplaced};
use crate::identifiers;
use crate::scaffold::{Frame, contract_name};

/// How the name of a function that forge runs starts.
const TEST_PREFIXES: [&str; 4] = ["test", "invariant", "statefulFuzz", "table"];

/// How tests join a test contract of the project's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    /// They are put into a copy of it, where they see all that it has.
    Inserted,
    /// They go into a new contract that inherits it, if that will compile.
    Inheriting,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Pragma,
    Import,
    /// An interface or a library too.
    Contract,
    /// What belongs inside a contract.
    Member,
}

/// A declaration or a directive that stands in no braces, with the comments above it.
#[derive(Clone)]
struct Item {
    kind: Kind,
    /// Of a contract or a function.
    name: Option<String>,
    block: PastedBlock,
}

/// The names of the tests that `code` itself declares.
pub(crate) fn tests_in(code: &str) -> Vec<String> {
    let words: Vec<&str> = SOLIDITY.code_tokens(code).map(|it| it.text(code)).collect();
    let is_test = |name: &str| TEST_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
    let declared = words.windows(2).filter(|pair| pair[0] == "function" && is_test(pair[1]));
    declared.map(|pair| pair[1].to_owned()).collect()
}

pub(super) fn assemble(search: &Search, manner: Manner) -> Result<Assembled, Unplaced> {
    let items = with_helpers(search);
    let of = |kind: Kind| items.iter().filter(move |item| item.kind == kind);
    let has_own_contract = !of(Kind::Member).any(|item| !tests_in(&item.block.code).is_empty());
    let mut file = Assembled::default();
    if has_own_contract && of(Kind::Import).chain(of(Kind::Pragma)).next().is_some() {
        let imports: Vec<&str> =
            of(Kind::Import).filter_map(|it| it.block.code.split(['"', '\'']).nth(1)).collect();
        file.name = search.free_name(&search.folder(&imports), None);
        items.iter().for_each(|item| file.push_block(&item.block));
        return Ok(file);
    }
    let host = match search.host() {
        Err(Unplaced::Unsaid) if has_own_contract && !names_a_test_contract(search, &items) => None,
        host => host?,
    };
    let contract = host.as_deref().and_then(|host| Some((host, test_contract(search, host)?)));
    match contract {
        Some((host, contract)) if manner == Manner::Inheriting && can_inherit(host, &items) => {
            file.name = search.free_name(paths::parent(&host.name), None);
            let pragma = host
                .text
                .lines()
                .find(|line| line.starts_with("pragma solidity"))
                .unwrap_or_default();
            file.push(&format!(
                "// SPDX-License-Identifier: UNLICENSED\n{pragma}\n\nimport \"./{}\";",
                paths::file_name(&host.name)
            ));
            of(Kind::Import)
                .filter(|it| is_new_import(host, it))
                .for_each(|item| file.push_block(&item.block));
            push_child(&mut file, contract, &items);
            push_all(&mut file, of(Kind::Contract));
        }
        Some((host, contract)) => insert(&mut file, host, contract, &items),
        None => {
            file.name = search.free_name(&search.folder(&[]), None);
            let frame = Frame::new(search.ws, search.finding, &file.name);
            file.push(&frame.imports);
            push_all(&mut file, of(Kind::Import).chain(of(Kind::Contract)));
            if of(Kind::Member).next().is_some() {
                file.push(&frame.opening);
                of(Kind::Member).for_each(|item| file.push_block(&item.block));
                file.push("}");
            }
        }
    }
    Ok(file)
}

/// Makes `file` a copy of `host` with the `items` in it. One of its functions gives way to its namesake.
fn insert(file: &mut Assembled, host: &SourceFile, contract: &Declaration, items: &[Item]) {
    let of = |kind: Kind| items.iter().filter(move |item| item.kind == kind);
    let is_replaced = |it: &&Declaration| contract.span.covers(it.span) && is_redeclared(it, items);
    let replaced = host.outline().declarations.iter().filter(is_replaced);
    let blank = |it: &Declaration| {
        Edit::replace(it.span, host.text.slice(it.span).replace(|c| c != '\n', " "))
    };
    let end = crate::closing_brace(host, contract);
    let blanks: Vec<Edit> = replaced.map(blank).collect();
    file.name.clone_from(&host.name);
    file.push(&Edit::apply(&findings_text::Text::new(&host.text[..end]), &blanks));
    let is_abstract = contract.kind == DeclarationKind::AbstractContract;
    if !is_abstract {
        of(Kind::Member).for_each(|item| file.push_block(&item.block));
        file.contract = of(Kind::Member).next().map(|_| contract.name.value.clone());
    }
    file.push(&host.text[end..]);
    // An import counts wherever it stands, and here it moves none of the host's lines.
    push_all(file, of(Kind::Import).filter(|it| is_new_import(host, it)).chain(of(Kind::Contract)));
    if is_abstract {
        push_child(file, contract, items);
    }
}

/// Adds a contract that inherits `base`, if there are members to put in it.
fn push_child(file: &mut Assembled, base: &Declaration, items: &[Item]) {
    let mut members = items.iter().filter(|item| item.kind == Kind::Member).peekable();
    if members.peek().is_some() {
        file.push(&format!("\ncontract {} is {} {{", contract_name(&file.name), base.name.value));
        members.for_each(|item| file.push_block(&item.block));
        file.push("}");
    }
}

fn push_all<'a>(file: &mut Assembled, items: impl Iterator<Item = &'a Item>) {
    for item in items {
        file.push("\n");
        file.push_block(&item.block);
    }
}

fn is_redeclared(declaration: &Declaration, items: &[Item]) -> bool {
    let is_namesake = |item: &Item| {
        item.kind == Kind::Member && item.name.as_ref() == Some(&declaration.name.value)
    };
    declaration.kind.is_callable() && items.iter().any(is_namesake)
}

/// A child can neither declare a function of its parent's again, nor use what is private there.
fn can_inherit(host: &SourceFile, items: &[Item]) -> bool {
    let used: FxHashSet<&str> =
        items.iter().flat_map(|item| identifiers(&item.block.code)).collect();
    let is_private =
        |it: &Declaration| identifiers(host.text.slice(it.header)).any(|word| word == "private");
    let is_in_the_way = |it: &Declaration| {
        is_redeclared(it, items) || (used.contains(it.name.value.as_str()) && is_private(it))
    };
    !host.outline().declarations.iter().any(is_in_the_way) && !host.text.contains("\n    using ")
}

fn is_new_import(host: &SourceFile, import: &Item) -> bool {
    !host.text.contains(import.block.code.trim())
}

/// Whether the PoC's own contract inherits one of the project's tests, which it then has to import.
fn names_a_test_contract(search: &Search, items: &[Item]) -> bool {
    let headers = items
        .iter()
        .filter(|it| it.kind == Kind::Contract)
        .filter_map(|it| it.block.code.split('{').next());
    let mut declared =
        headers.flat_map(identifiers).flat_map(|word| search.ws.contracts_named(word));
    declared.any(|it| FileRole::of(&it.file.name) == FileRole::Test)
}

/// The contract that the finding names, else the one with most tests, else the last with a `setUp`.
fn test_contract<'h>(search: &Search, host: &'h SourceFile) -> Option<&'h Declaration> {
    let contracts = || {
        host.outline().contracts().filter(|it| {
            matches!(it.kind, DeclarationKind::Contract | DeclarationKind::AbstractContract)
        })
    };
    let merit = |it: &&Declaration| {
        let code = host.text.slice(it.span);
        (tests_in(code).len(), code.contains("function setUp"))
    };
    let named = search
        .words()
        .find_map(|word| contracts().find(|it| it.name.value == word && merit(it) > (0, false)));
    named.or_else(|| contracts().max_by_key(merit))
}

/// The PoC's items, and those of the blocks beside it that it uses and the project does not declare.
fn with_helpers(search: &Search) -> Vec<Item> {
    let mut all = items(&search.pasted.block);
    let mut spare: Vec<Item> = search.pasted.beside.iter().flat_map(items).collect();
    let host = Vec::from_iter(search.host().ok().flatten().map(|it| it.name.clone()));
    let host = Vec::from_iter(search.ws.imported_by(host.clone()).into_iter().chain(host));
    loop {
        let is_needed = |item: &Item| {
            let Some(name) = &item.name else { return false };
            let is_used = name == "setUp"
                || all.iter().any(|it| identifiers(&it.block.code).any(|word| word == name));
            // A block that declares what the audited code or the host has is a quotation.
            let is_quoted = |it: &Symbol| {
                FileRole::of(&it.file.name) != FileRole::Test || host.contains(&it.file.name)
            };
            let is_known =
                name != "setUp" && search.ws.declarations_named(name).iter().any(is_quoted);
            is_used && !is_known && all.iter().all(|it| it.name != item.name)
        };
        let Some(at) = spare.iter().position(is_needed) else { return all };
        all.push(spare.remove(at));
    }
}

fn items(block: &PastedBlock) -> Vec<Item> {
    let code = block.code.as_str();
    let (mut items, mut words, mut depth, mut start) = (Vec::new(), Vec::new(), 0_usize, 0);
    let mut close = |words: &mut Vec<&str>, end: usize| {
        let blank = code[start..end].len() - code[start..end].trim_start().len();
        let first_line = code[start..start + blank].rfind('\n').map_or(start, |at| start + at + 1);
        let (kind, name) = match words.as_slice() {
            // A stray brace or `...` is what the author left of the file around the PoC.
            [] | ["}"] => (None, None),
            ["pragma", ..] => (Some(Kind::Pragma), None),
            ["import", ..] => (Some(Kind::Import), None),
            ["abstract", _, name, ..] | ["contract" | "interface" | "library", name, ..] => {
                (Some(Kind::Contract), Some(*name))
            }
            ["function" | "modifier" | "struct" | "event" | "error", name, ..] => {
                (Some(Kind::Member), Some(*name))
            }
            _ => (Some(Kind::Member), None),
        };
        let part = block.part(Span::new(first_line, end));
        items.extend(kind.map(|kind| Item { kind, name: name.map(str::to_owned), block: part }));
        words.clear();
        start = end;
    };
    for token in SOLIDITY.code_tokens(code) {
        let word = token.text(code);
        if words.is_empty() && word.chars().all(|it| it == '.' || it == '…') {
            close(&mut words, token.span.end);
            continue;
        }
        words.push(word);
        depth = (depth + usize::from(matches!(word, "{" | "(")))
            .saturating_sub(usize::from(matches!(word, "}" | ")")));
        if depth == 0 && (word == ";" || (word == "}" && !matches!(words[0], "import" | "using"))) {
            close(&mut words, token.span.end);
        }
    }
    close(&mut words, code.len());
    items
}
