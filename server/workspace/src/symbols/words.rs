//! Every word of the code, from tokens alone: a name that is no word of it surely does not exist.

use std::sync::Arc;

use findings_syntax::Span;
use findings_syntax::solidity::{self, TokenKind};
use rustc_hash::FxHashMap;

use super::code::starts_word;
use crate::{SourceFile, Workspace, is_noise, paths};

/// The most that a word is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Usage {
    /// In a comment, a string or a file's name.
    Remark,
    Identifier,
    /// It is declared as a function or a modifier, or it is called.
    Callable,
    Contract,
}

pub(crate) struct Words {
    pub file: Arc<SourceFile>,
    /// Each word once, in the order of the alphabet.
    entries: Vec<(Span, Usage)>,
    /// The path of each `import`.
    pub imports: Vec<String>,
}

/// The words of all the Solidity outside the dependencies.
#[derive(Default)]
pub(crate) struct Vocabulary {
    pub words: FxHashMap<Box<str>, Word>,
    pub files: Vec<Arc<Words>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Word {
    pub usage: Usage,
    /// Whether it is used outside tests, mocks and scripts.
    pub is_audited: bool,
    pub letters: u32,
}

impl Workspace<'_> {
    pub(crate) fn words(&self, name: &str, revision: Option<&str>) -> Option<Arc<Words>> {
        let key = (name.to_owned(), revision.map(str::to_owned));
        (*self.memo(key, |ws| Some(Arc::new(Words::new(ws.version_of(name, revision)?))))).clone()
    }

    pub(crate) fn vocabulary(&self, revision: Option<&str>) -> Arc<Vocabulary> {
        let gather = |ws: &Workspace| {
            let mut vocabulary = Vocabulary::default();
            for words in
                ws.sources_at(revision).iter().filter_map(|file| ws.words(&file.name, revision))
            {
                let is_audited = !is_noise(&words.file.name);
                let stem = paths::file_name(&words.file.name)
                    .split('.')
                    .take(1)
                    .map(|stem| (stem, Usage::Remark));
                for (text, usage) in words.iter().chain(stem) {
                    vocabulary.add(text, usage, is_audited);
                }
                vocabulary.files.push(words);
            }
            vocabulary
        };
        self.memo(revision.map(str::to_owned), |ws| ws.over_version(revision, gather))
    }
}

impl Vocabulary {
    fn add(&mut self, text: &str, usage: Usage, is_audited: bool) {
        match self.words.get_mut(text) {
            Some(word) => {
                *word = Word {
                    usage: word.usage.max(usage),
                    is_audited: word.is_audited || is_audited,
                    ..*word
                }
            }
            None => drop(
                self.words.insert(text.into(), Word { usage, is_audited, letters: letters(text) }),
            ),
        }
    }
}

impl Words {
    fn new(file: Arc<SourceFile>) -> Self {
        let text = &file.text;
        let mut usages: FxHashMap<&str, Usage> = FxHashMap::default();
        let mut note = |word, usage: Usage| {
            let most = usages.entry(word).or_insert(usage);
            *most = usage.max(*most);
        };
        let (mut imports, mut in_import, mut previous) = (Vec::new(), false, "");
        for token in solidity::tokens(text) {
            let word = token.text(text);
            match (token.kind, previous) {
                (TokenKind::String, _) if in_import => {
                    imports.push(word.trim_matches(['"', '\'']).to_owned())
                }
                (TokenKind::Identifier, "contract" | "interface" | "library") => {
                    note(word, Usage::Contract)
                }
                (TokenKind::Identifier, "function" | "modifier") => note(word, Usage::Callable),
                (TokenKind::Identifier, _) => {
                    let is_called = text[token.span.end..].starts_with('(')
                        && !word.starts_with(char::is_uppercase);
                    note(word, if is_called { Usage::Callable } else { Usage::Identifier });
                }
                _ => {}
            }
            if matches!(token.kind, TokenKind::Comment | TokenKind::String) {
                split_words(word).for_each(|word| note(word, Usage::Remark));
            } else {
                in_import = word == "import" || (in_import && word != ";");
                previous = word;
            }
        }
        let mut entries: Vec<_> = usages.into_iter().collect();
        entries.sort_unstable();
        let entries =
            entries.into_iter().map(|(word, usage)| (text.span_of(word), usage)).collect();
        Self { file, entries, imports }
    }

    pub fn usage(&self, word: &str) -> Option<Usage> {
        let place = self
            .entries
            .binary_search_by(|(span, _)| self.file.text.slice(*span).cmp(word))
            .ok()?;
        Some(self.entries[place].1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Usage)> {
        self.entries.iter().map(|(span, usage)| (self.file.text.slice(*span), *usage))
    }
}

/// The runs of `text` that could be an identifier.
pub fn split_words(text: &str) -> impl Iterator<Item = &str> {
    let is_part = |character: char| character.is_ascii() && starts_word(character);
    text.split(move |character| !is_part(character))
        .filter(|word| word.starts_with(|first: char| !first.is_ascii_digit()))
}

/// A bit for each letter of `word`, to rule out at once what is not spelt like it.
pub(crate) fn letters(word: &str) -> u32 {
    word.bytes()
        .filter(u8::is_ascii_alphabetic)
        .fold(0, |bits, letter| bits | 1 << (letter.to_ascii_lowercase() - b'a'))
}
