//! Which code a name, a citation or a path means.

use std::path::Path;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use findings_code::is_source;
use findings_syntax::Citation;
use findings_text::{Lines, listed, nearest, starts_word};
use findings_workspace::functions::Functions;
use findings_workspace::{
    Absent, Located, Member, Place, Resolution, SourceFile, Symbol, Workspace,
};

use super::Position;
use crate::Context;

/// Some code of the working copy.
pub(crate) struct Meant {
    pub place: Place,
    /// Its declaration, if it was named.
    named: Option<Symbol>,
    /// The field of that declaration, which is then a struct.
    pub field: Option<String>,
    /// The contract that it was named with, which may only inherit it.
    pub heir: Option<Symbol>,
}

impl Meant {
    /// What was named, or else the innermost declaration that holds all the lines.
    pub fn symbol(&self) -> Option<Symbol> {
        let (lines, all) = (self.place.lines?, Symbol::all_in(&self.place.file));
        let holds = |it: &Symbol| it.declaration().lines.join(lines) == it.declaration().lines;
        self.named.clone().or_else(|| all.filter(holds).last())
    }

    pub fn name(&self) -> Option<String> {
        let (outline, first) = (self.place.file.outline(), self.place.lines?.first);
        let declaration =
            self.named.as_ref().map(Symbol::declaration).or(outline.enclosing(first))?;
        let field = self.field.iter().map(|field| format!(".{field}"));
        Some([outline.qualified_name(declaration)].into_iter().chain(field).collect())
    }

    const fn at(place: Place) -> Self {
        Self { place, named: None, field: None, heir: None }
    }

    fn of(symbol: Symbol) -> Self {
        let place = Place { file: symbol.file.clone(), lines: Some(symbol.declaration().lines) };
        Self { named: Some(symbol), ..Self::at(place) }
    }
}

/// The code that `written` means: a path from the working directory, a citation or a name. A name may be
/// declared in several contracts, and a function may be overloaded.
pub(crate) fn meant_by(ctx: &Context, ws: &Workspace, written: &str) -> Result<Vec<Meant>> {
    let position = Position::of(ctx, Path::new(written));
    if ctx.machine.is_file(&position.path) && position.path.starts_with(ws.root()) {
        let (file, lines) = position.code(ws)?;
        return Ok(vec![Meant::at(Place { file, lines: position.lines.and(Some(lines)) })]);
    }
    let name = written.trim_matches('`').split('(').next().unwrap_or_default();
    let path = Vec::from_iter(name.split(['.', ':']).filter(|it| !it.is_empty()));
    let is_name = !is_source(name)
        && path.iter().all(|it| it.starts_with(starts_word) && it.chars().all(starts_word));
    let found = match path[..] {
        [name] if !name.contains(['/', '\\']) => return declared_as(ws, name),
        [.., owner, member] if is_name => member_of(ws, owner, member),
        _ => Vec::new(),
    };
    if !found.is_empty() {
        return Ok(found);
    }
    // In a citation `Vault.fee` could be a file, but here a contract of that name settles it.
    let is_member = is_name && path.len() == 2 && !ws.contracts_named(path[0]).is_empty();
    let written = if is_member { &path.join("::") } else { written };
    let Located { file, lines, .. } = locate(ctx, ws, written)?;
    let is_name = Citation::parse(written).is_some_and(|it| it.lines.is_none());
    let named = Symbol::all_in(&file).find(|it| is_name && Some(it.declaration().lines) == lines);
    Ok(match named {
        Some(named) => overloads(&named).map(Meant::of).collect(),
        None => vec![Meant::at(Place { file, lines })],
    })
}

fn declared_as(ws: &Workspace, name: &str) -> Result<Vec<Meant>> {
    let mut symbols = ws.declarations_named(name);
    if symbols.iter().any(Symbol::is_implemented) {
        symbols.retain(Symbol::is_implemented);
    }
    let mut found = Vec::from_iter(symbols.into_iter().map(Meant::of));
    if found.is_empty() {
        found = fields(ws, name, |_| true);
    }
    if found.is_empty() { Err(undeclared(ws, name)) } else { Ok(found) }
}

/// A member of a contract or of its bases, a field of a struct, or what another language's type has.
fn member_of(ws: &Workspace, owner: &str, name: &str) -> Vec<Meant> {
    let contracts = ws.contracts_named(owner);
    let of_contract = |contract: &Symbol| match ws.member_at(contract, name, None) {
        Member::Found(member) => {
            let with_heir = |it| Meant { heir: Some(contract.clone()), ..Meant::of(it) };
            overloads(&member).map(with_heir).collect()
        }
        Member::Missing | Member::Unknown => Vec::new(),
    };
    let mut found = Vec::from_iter(contracts.iter().flat_map(of_contract));
    if contracts.is_empty() {
        found.extend(ws.members_named(owner, name, None).into_iter().map(Meant::of));
    }
    if found.is_empty() {
        found = fields(ws, name, |it| it.name() == owner || it.belongs_to(owner));
    }
    found
}

fn fields(ws: &Workspace, name: &str, is_meant: impl Fn(&Symbol) -> bool) -> Vec<Meant> {
    let field = |(structure, line): (Symbol, usize)| Meant {
        place: Place { file: structure.file.clone(), lines: Some(Lines::one(line)) },
        field: Some(name.to_owned()),
        ..Meant::of(structure)
    };
    Functions::fields_named(ws, name).into_iter().filter(|it| is_meant(&it.0)).map(field).collect()
}

fn overloads(named: &Symbol) -> impl Iterator<Item = Symbol> {
    Symbol::all_in(&named.file).filter(|it| {
        it.name() == named.name() && it.declaration().parent == named.declaration().parent
    })
}

/// The code in the working copy that a citation names.
fn locate(ctx: &Context, ws: &Workspace, written: &str) -> Result<Located> {
    let citation =
        Citation::parse(written).context("name some code, such as src/Vault.sol:12-20")?;
    let now = match ws.resolve_at(&citation, None) {
        Resolution::Found(located) => located,
        Resolution::Ambiguous(names) => {
            bail!("`{written}` may mean {}; give more of the path", names.join(" or "))
        }
        Resolution::Opaque { name, why } => bail!("{name} {why}"),
        Resolution::Missing { what: Absent::Symbol(file), .. } => {
            bail!("`{written}` is not in the code; {}", functions_of(&file))
        }
        _ => {
            bail!("`{written}` is not in the code under {}; check the name", ctx.display(ws.root()))
        }
    };
    let (name, length) = (&now.file.name, now.file.text.line_count());
    ensure!(
        now.lines == now.valid_lines(),
        "{name} has lines 1 to {length}; give a range within them"
    );
    Ok(now)
}

/// What to tell someone who named a function that `file` lacks.
pub(crate) fn functions_of(file: &SourceFile) -> String {
    const MOST: usize = 40;
    let callables = file.outline().declarations.iter().filter(|it| it.kind.is_callable());
    let mut names: Vec<&str> = callables.map(|it| it.name.value.as_str()).collect();
    names.dedup();
    let more = if names.len() > MOST { " and more" } else { "" };
    match names.as_slice() {
        [] => format!("{} declares no function", file.name),
        _ => format!("{} declares {}{more}", file.name, listed(names.iter().take(MOST))),
    }
}

fn undeclared(ws: &Workspace, name: &str) -> anyhow::Error {
    let vocabulary = ws.vocabulary(ws.audited_languages()[0], None);
    let meant = nearest(name, vocabulary.words.keys().map(|word| &**word))
        .filter(|meant| !ws.declarations_named(meant).is_empty());
    match meant {
        Some(meant) => anyhow!("the code declares no `{name}`; did you mean `{meant}`?"),
        None => anyhow!("the code declares no `{name}`; look up its contract to see what it has"),
    }
}
