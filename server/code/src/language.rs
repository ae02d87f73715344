//! The seam between the audited code's language and everything else.

use std::path::Path;

use findings_text::{Span, Text, WordList};

use crate::{
    DeclarationKind, FileRole, Import, ImportTarget, Outline, Remapping, SourceTree, Syntax, Token,
    TokenKind, cairo, go, move_lang, plain, rust, solidity, vyper,
};

/// Those whose declarations are read. The first is assumed where nothing tells the language.
const OUTLINED: [&dyn Language; 6] =
    [&solidity::Solidity, &rust::Rust, &go::Go, &vyper::Vyper, &move_lang::Move, &cairo::Cairo];

/// All that is needed to read a language's tokens.
pub struct Basics {
    /// As in the tag of a code fence.
    pub name: &'static str,
    /// Those of its files, without the dot.
    pub extensions: &'static [&'static str],
    pub syntax: Syntax,
    /// The word that starts the declaration of a function.
    pub function_keyword: &'static str,
    pub(crate) names: Option<&'static Names>,
}

/// The names that a language and its libraries define, as lists in `data/words.toml`.
pub struct Names {
    pub(crate) keywords: WordList,
    pub(crate) builtins: WordList,
    pub(crate) well_known: WordList,
}

/// How a project in one language is laid out.
pub struct ProjectLayout {
    /// A folder is a project if the name of one of its files starts with one of these.
    pub marks: &'static [&'static str],
    /// The folders beside that file which its tools write.
    pub output: &'static [&'static str],
    /// The folders beside it that hold copies of other people's code.
    pub vendored: &'static [&'static str],
}

/// No method fails: broken code and quoted fragments are ordinary input.
pub trait Language: Sync {
    fn basics(&self) -> &Basics;

    /// Whether `word` is reserved, or is an elementary type.
    fn is_keyword(&self, word: &str) -> bool {
        self.basics().names.is_some_and(|it| it.keywords.contains(&word))
    }

    /// Whether the language or its standard library defines `word`, so that no file needs to.
    fn is_builtin(&self, word: &str) -> bool {
        self.is_keyword(word) || self.basics().names.is_some_and(|it| it.builtins.contains(&word))
    }

    /// Whether `word` belongs to a library that an author may speak of though the code does not use it.
    fn is_well_known(&self, word: &str) -> bool {
        self.basics().names.is_some_and(|it| it.well_known.contains(&word))
    }

    /// The kind and the length in bytes of the token that `text` starts with.
    fn first_token(&self, text: &str) -> Option<(TokenKind, usize)> {
        self.basics().syntax.first_token(text, |word| self.is_keyword(word))
    }

    /// The usual spelling of a token that has several: `uint256` for `uint`.
    fn usual_spelling<'a>(&self, token: &'a str) -> &'a str {
        token
    }

    /// What the name after `keyword` is, if `keyword` starts a function, or a contract that others can inherit.
    fn declared_by(&self, keyword: &str) -> Option<DeclarationKind> {
        (keyword == self.basics().function_keyword).then_some(DeclarationKind::Function)
    }

    /// Which of a line's `tokens` is the name of the function that the line starts, if it starts one.
    fn function_name(&self, tokens: &[&str]) -> Option<usize> {
        let is_qualifier = |word: &&&str| self.is_builtin(word) || matches!(**word, "(" | ")");
        let lead = tokens
            .iter()
            .take_while(|it| **it != self.basics().function_keyword)
            .take_while(is_qualifier)
            .count();
        (tokens.get(lead) == Some(&self.basics().function_keyword) && tokens.len() > lead + 2)
            .then_some(lead + 1)
    }

    /// Whether the name of a function may start with a capital, so that `Name(` is a call and no cast.
    fn capitalises_functions(&self) -> bool {
        false
    }

    /// Whether `text` has a macro that makes up names, so that the code has some which no file spells.
    fn generates_names(&self, _text: &str) -> bool {
        false
    }

    /// Whether `text` uses a package that is not the project's own, and whose code is never read.
    fn uses_packages(&self, text: &str) -> bool {
        let mut roots = text
            .lines()
            .filter_map(|line| line.trim_start().strip_prefix("use ")?.split("::").next());
        roots.any(|root| !matches!(root, "crate" | "self" | "super" | "std" | "core" | "alloc"))
    }

    fn outline(&self, _text: &Text) -> Outline {
        Outline::default()
    }

    /// What the file at `name`, a path from the root, is for by the way that this language names files.
    fn role_of(&self, _name: &str) -> Option<FileRole> {
        None
    }

    /// The folders beside `test` and `mock` that hold something else than its deployed code.
    fn folders(&self) -> &'static [(&'static str, FileRole)] {
        crate::role::BESIDE_CONTRACTS
    }

    fn project_layout(&self) -> Option<&'static ProjectLayout> {
        None
    }

    /// Only those that lead to files which a project may hold.
    fn imports(&self, _text: &Text) -> Vec<Import> {
        Vec::new()
    }

    /// The remappings that one folder configures.
    fn remappings(&self, _tree: &dyn SourceTree, _folder: &str) -> Vec<Remapping> {
        Vec::new()
    }

    /// The folders in which a project says that it keeps its packages. `read` gives the text of a file
    /// in the project's folder.
    fn package_folders(&self, _read: &dyn Fn(&str) -> Option<Text>) -> Vec<String> {
        Vec::new()
    }

    /// What an import of `path` means in the file named `importer`.
    fn find_import(&self, _tree: &dyn SourceTree, _importer: &str, _path: &str) -> ImportTarget {
        ImportTarget::Absent
    }
}

impl PartialEq for dyn Language {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl dyn Language {
    pub fn name(&self) -> &'static str {
        self.basics().name
    }

    /// The tokens of `text`, comments included. Every byte but white space is in exactly one.
    pub fn tokens<'a>(&'static self, text: &'a str) -> impl Iterator<Item = Token> + use<'a> {
        let mut at = 0;
        std::iter::from_fn(move || {
            let rest =
                text[at..].trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
            let (kind, length) = self.first_token(rest)?;
            let start = text.len() - rest.len();
            at = start + length;
            Some(Token { kind, span: Span::new(start, at) })
        })
    }

    /// The tokens of `text` that are no comments.
    pub fn code_tokens<'a>(&'static self, text: &'a str) -> impl Iterator<Item = Token> + use<'a> {
        self.tokens(text).filter(|token| token.kind != TokenKind::Comment)
    }

    /// Whether its declarations are read, and not only its tokens.
    pub fn has_outline(&'static self) -> bool {
        OUTLINED.contains(&self)
    }

    /// Whether the file at `path` is in it.
    pub fn has_file(&self, path: impl AsRef<Path>) -> bool {
        path.as_ref()
            .extension()
            .is_some_and(|own| self.basics().extensions.iter().any(|it| own == *it))
    }
}

/// Every language, those with an outline first.
pub fn languages() -> impl Iterator<Item = &'static dyn Language> {
    OUTLINED.into_iter().chain(plain::ALL.iter().map(|it| it as &dyn Language))
}

/// The language of the file at `path`, if it holds code.
pub fn language_of(path: impl AsRef<Path>) -> Option<&'static dyn Language> {
    let extension = path.as_ref().extension()?.to_str()?;
    languages().find(|language| language.basics().extensions.contains(&extension))
}

/// The language that the tag of a code fence names.
pub fn language_tagged(tag: &str) -> Option<&'static dyn Language> {
    languages().find(|it| it.name() == tag || it.basics().extensions.contains(&tag))
}

/// The language of the first of the files `names` that has one; else the one that is assumed.
pub fn language_or_default<'a>(names: impl IntoIterator<Item = &'a str>) -> &'static dyn Language {
    names.into_iter().find_map(language_of).unwrap_or(OUTLINED[0])
}

/// Whether the file at `path` holds code.
pub fn is_source(path: impl AsRef<Path>) -> bool {
    language_of(path).is_some()
}

/// Whether the declarations of the file at `path` are read.
pub fn has_outline(path: impl AsRef<Path>) -> bool {
    OUTLINED.iter().any(|language| language.has_file(&path))
}
