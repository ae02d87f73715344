//! Finds contracts and their members by name. A file is parsed only when a lookup leads to it.

mod bases;
pub(crate) mod code;
mod imports;
mod line_index;
mod meant;
pub(crate) mod words;

use std::path::Path;
use std::sync::Arc;

use findings_code::solidity::SOLIDITY;
use findings_code::{Declaration, DeclarationKind};
use rustc_hash::FxHashMap;

pub use self::bases::Lineage;
pub use self::code::{Code, TokenId, token_id};
pub use self::imports::{ImportedDependencies, ImportedFile};
pub use self::meant::{cited_symbols, declarations_meant};
pub use self::words::{FileWords, Usage, Vocabulary, letters};
use crate::{SourceFile, Workspace, history};

/// A declaration and its file.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub file: Arc<SourceFile>,
    /// Its place in the file's outline.
    pub index: usize,
}

impl Symbol {
    pub fn declaration(&self) -> &Declaration {
        &self.file.outline().declarations[self.index]
    }

    /// Every declaration of `file`.
    pub fn all_in(file: &Arc<SourceFile>) -> impl Iterator<Item = Self> + Clone + use<> {
        let file = file.clone();
        (0..file.outline().declarations.len()).map(move |index| Self { file: file.clone(), index })
    }

    /// Those that hold functions, as a contract does.
    pub fn contracts_in(file: &Arc<SourceFile>) -> impl Iterator<Item = Self> + use<> {
        Self::all_in(file).filter(|it| it.declaration().kind.is_contract())
    }

    /// The contract, interface or library that `file` declares under `name`.
    pub(crate) fn contract_in(file: &Arc<SourceFile>, name: &str) -> Option<Self> {
        Self::contracts_in(file).find(|it| it.name() == name)
    }

    /// The contract that declares it.
    pub fn parent(&self) -> Option<Self> {
        Some(Self { index: self.declaration().parent?, file: self.file.clone() })
    }

    /// What this contract itself declares.
    pub fn members(&self) -> impl Iterator<Item = Self> + use<> {
        let contract = self.index;
        Self::all_in(&self.file).filter(move |member| member.declaration().parent == Some(contract))
    }

    /// Whether it has a body, unlike a function of an interface.
    pub fn is_implemented(&self) -> bool {
        self.declaration().has_body(&self.file.text)
    }

    /// Whether it only repeats a name that is declared elsewhere: an `impl` block, or a function of a trait
    /// or of an interface that has no body.
    pub fn is_second_hand(&self) -> bool {
        let kind = self.declaration().kind;
        kind == DeclarationKind::Implementation || (kind.is_callable() && !self.is_implemented())
    }

    /// Whether it is written `owner::name` or `owner.name`: by its type, its module or its file.
    pub fn belongs_to(&self, owner: &str) -> bool {
        let (outline, stem) = (self.file.outline(), Path::new(&self.file.name).file_stem());
        let mut above = std::iter::successors(outline.parent_of(self.declaration()), |it| {
            outline.parent_of(it)
        });
        outline.owner_of(self.declaration()) == Some(owner)
            || above.any(|it| it.name.value == owner)
            || stem.is_some_and(|it| it == owner)
    }

    /// The same declaration in the version of its file at `commit`, or in the working copy. One of a file that the commit lacks,
    /// such as a submodule's, stays as it is.
    pub fn at(&self, ws: &Workspace, commit: Option<&str>) -> Option<Self> {
        let renamed = || history::counterpart(ws, &self.file.name, None, commit);
        let then = history::version_of(ws, &self.file.name, commit).or_else(renamed);
        let Some(then) = then.filter(|then| !Arc::ptr_eq(then, &self.file)) else {
            return Some(self.clone());
        };
        let name = self.qualified_name();
        let namesakes = |file| Self::all_in(file).filter(|it| it.qualified_name() == name);
        namesakes(&then).nth(namesakes(&self.file).position(|it| it.index == self.index)?)
    }

    /// `Vault.withdraw`, or the bare name at the top level.
    pub fn qualified_name(&self) -> String {
        self.file.outline().qualified_name(self.declaration())
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.index == other.index && self.file.name == other.file.name
    }

    pub fn name(&self) -> &str {
        &self.declaration().name.value
    }
}

/// The answer to a lookup of a contract's member.
#[derive(Clone, Debug)]
pub enum Member {
    Found(Symbol),
    /// The contract and all its bases were read, and none declares it.
    Missing,
    /// A base could not be read.
    Unknown,
}

/// The names of the files that declare each contract.
struct ContractFiles(FxHashMap<String, Vec<String>>);

impl Workspace<'_> {
    /// Solidity's contracts, interfaces and libraries of that name. Tests and mocks give way to others,
    /// and the dependencies count when the code itself has none.
    pub fn contracts_named(&self, name: &str) -> Vec<Symbol> {
        self.contracts_at(name, None)
    }

    /// Every declaration of that name in the working copy, outside the dependencies if it has any.
    pub fn declarations_named(&self, name: &str) -> Vec<Symbol> {
        self.memo(name.to_owned(), |ws| ws.search_declarations(name)).to_vec()
    }

    fn search_declarations(&self, name: &str) -> Vec<Symbol> {
        let among = |files: &[Arc<FileWords>]| declared_among(self, files, name);
        let languages = self.audited_languages();
        let own = Vec::from_iter(
            languages.iter().flat_map(|it| among(&self.vocabulary(*it, None).files)),
        );
        production_first(
            self,
            if own.is_empty() { among(&self.imported_dependencies().files) } else { own },
        )
    }

    /// What `owner` has of that name, in the languages where a type's members may lie in any file.
    pub fn members_named(&self, owner: &str, name: &str, revision: Option<&str>) -> Vec<Symbol> {
        let mut found = Vec::new();
        for language in self.audited_languages().iter().filter(|it| **it != SOLIDITY) {
            let vocabulary = self.vocabulary(
                *language,
                revision.filter(|it| history::find_commit(self, it).is_ok()),
            );
            let named = declared_among(self, &vocabulary.files, name);
            found.extend(named.into_iter().filter(|it| it.belongs_to(owner)));
        }
        if !found.iter().all(Symbol::is_second_hand) {
            found.retain(|it| !it.is_second_hand());
        }
        production_first(self, found)
    }

    /// The member `name` of `contract` or of its bases, as they were at `revision` or are in the working copy.
    pub fn member_at(&self, contract: &Symbol, name: &str, revision: Option<&str>) -> Member {
        let declared_by =
            |contract: &Symbol| contract.members().find(|member| member.name() == name);
        if let Some(own) = declared_by(contract) {
            return Member::Found(own);
        }
        let lineage = self.lineage(contract, revision);
        match lineage.contracts.iter().find_map(declared_by) {
            Some(inherited) => Member::Found(inherited),
            None if lineage.is_complete => Member::Missing,
            None => Member::Unknown,
        }
    }

    /// To read a whole commit is slow, so the working copy says which of its files to read. One
    /// that the commit lacks, such as a submodule's, is taken from the working copy.
    pub(crate) fn contracts_at(&self, name: &str, revision: Option<&str>) -> Vec<Symbol> {
        let declared_in = |file: Arc<SourceFile>| Symbol::contract_in(&file, name);
        let at_revision = |file: &String| {
            let then = revision.and_then(|_| history::counterpart(self, file, None, revision));
            declared_in(then.or_else(|| history::version_of(self, file, None))?)
        };
        let among = |index: &ContractFiles| -> Vec<Symbol> {
            index.0.get(name).into_iter().flatten().filter_map(at_revision).collect()
        };
        let mut found = among(&self.memo((), |ws| {
            ws.over_all_sources(|ws| {
                index_contracts(
                    ws.sources_in(SOLIDITY, None)
                        .iter()
                        .filter_map(|file| ws.words(&file.name, None)),
                )
            })
        }));
        if let (true, Some(revision)) = (found.is_empty(), revision) {
            let namesakes = history::names_at(self, revision, |file| {
                SOLIDITY.has_file(file)
                    && Path::new(file).file_stem().is_some_and(|stem| stem == name)
            });
            found.extend(
                namesakes.iter().filter_map(|file| {
                    declared_in(history::version_of(self, file, Some(revision))?)
                }),
            );
        }
        if found.is_empty() {
            found =
                among(&self.memo((), |ws| {
                    index_contracts(ws.imported_dependencies().files.iter().cloned())
                }));
        }
        production_first(self, found)
    }
}

/// The declarations of `name` in `files`. A file whose code lacks that word is not parsed.
fn declared_among(ws: &Workspace, files: &[Arc<FileWords>], name: &str) -> Vec<Symbol> {
    let users = files.iter().filter(|words| words.usage(name) > Some(Usage::Remark));
    // One parse is worth a thread.
    let unparsed = Vec::from_iter(users.clone().filter(|words| !words.file.is_parsed()));
    ws.on_threads(unparsed.len(), &unparsed, |_, words| _ = words.file.outline());
    users.flat_map(|words| Symbol::all_in(&words.file)).filter(|it| it.name() == name).collect()
}

fn index_contracts(files: impl Iterator<Item = Arc<FileWords>>) -> ContractFiles {
    let mut index: FxHashMap<String, Vec<String>> = FxHashMap::default();
    for words in files {
        for name in words.contracts() {
            index.entry(name.to_owned()).or_default().push(words.file.name.clone());
        }
    }
    ContractFiles(index)
}

/// Drops the symbols of tests, mocks and the like, unless there are no others.
fn production_first(ws: &Workspace, mut symbols: Vec<Symbol>) -> Vec<Symbol> {
    if symbols.iter().any(|symbol| ws.role_of(&symbol.file.name).is_production()) {
        symbols.retain(|symbol| ws.role_of(&symbol.file.name).is_production());
    }
    symbols
}
