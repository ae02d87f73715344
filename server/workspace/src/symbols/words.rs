//! Every word of the code, from tokens alone: a name that is no word of it surely does not exist.

use std::sync::Arc;

use findings_code::{Language, TokenKind};
use findings_text::{Span, paths, split_words};
use rustc_hash::FxHashMap;

use crate::{SourceFile, Workspace, history};

/// The most that a word is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Usage {
    /// In a comment or a string.
    Remark,
    /// Also the name of a file.
    Identifier,
    /// It is declared as a function or a modifier, or it is called.
    Callable,
    Contract,
}

pub struct FileWords {
    pub file: Arc<SourceFile>,
    /// Each word once, in the order of the alphabet.
    entries: Vec<(Span, Usage)>,
}

/// The words of all the code in one language, outside the dependencies.
#[derive(Default)]
pub struct Vocabulary {
    pub words: FxHashMap<Box<str>, Word>,
    pub files: Vec<Arc<FileWords>>,
    /// A macro in one of them makes up names, which are not among the words.
    pub has_generated: bool,
}

#[derive(Clone, Copy)]
pub struct Word {
    pub usage: Usage,
    /// Whether it is used outside tests, mocks and scripts.
    pub is_audited: bool,
    pub letters: u32,
}

impl Workspace<'_> {
    pub fn words(&self, name: &str, revision: Option<&str>) -> Option<Arc<FileWords>> {
        let key = (name.to_owned(), revision.map(str::to_owned));
        (*self.memo(key, |ws| {
            Some(Arc::new(FileWords::new(history::version_of(ws, name, revision)?)))
        }))
        .clone()
    }

    pub fn vocabulary(
        &self,
        language: &'static dyn Language,
        revision: Option<&str>,
    ) -> Arc<Vocabulary> {
        let gather = |ws: &Workspace| {
            let mut vocabulary = Vocabulary::default();
            for words in ws
                .sources_in(language, revision)
                .iter()
                .filter_map(|file| ws.words(&file.name, revision))
            {
                let is_audited = ws.role_of(&words.file.name).is_production();
                let stem = paths::file_name(&words.file.name)
                    .split('.')
                    .take(1)
                    .map(|stem| (stem, Usage::Identifier));
                for (text, usage) in words.iter().chain(stem) {
                    vocabulary.add(text, usage, is_audited);
                }
                vocabulary.has_generated |= language.generates_names(&words.file.text);
                vocabulary.files.push(words);
            }
            vocabulary
        };
        self.memo((language.name(), revision.map(str::to_owned)), |ws| {
            history::over_version(ws, revision, gather)
        })
    }

    pub fn usage_in_any_language(&self, word: &str) -> Option<Usage> {
        let usage =
            |it: &&'static dyn Language| Some(self.vocabulary(*it, None).words.get(word)?.usage);
        self.languages().iter().filter_map(usage).max()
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

impl FileWords {
    fn new(file: Arc<SourceFile>) -> Self {
        let text = &file.text;
        let mut usages: FxHashMap<&str, Usage> = FxHashMap::default();
        let mut note = |word, usage: Usage| {
            // The span of a contract's name is that of its declaration.
            if usage == Usage::Contract {
                usages.remove(word);
            }
            let most = usages.entry(word).or_insert(usage);
            *most = usage.max(*most);
        };
        let language = file.language_or_default();
        let mut previous = "";
        for token in language.tokens(text) {
            let word = token.text(text);
            if matches!(token.kind, TokenKind::Comment | TokenKind::String) {
                split_words(word).for_each(|word| note(word, Usage::Remark));
                continue;
            }
            if token.kind == TokenKind::Identifier {
                let is_called = text[token.span.end..].starts_with('(')
                    && (language.capitalises_functions() || !word.starts_with(char::is_uppercase));
                note(
                    word,
                    match language.declared_by(previous) {
                        Some(kind) if kind.is_contract() => Usage::Contract,
                        Some(_) => Usage::Callable,
                        None if is_called => Usage::Callable,
                        None => Usage::Identifier,
                    },
                );
            }
            previous = word;
        }
        let mut entries: Vec<_> = usages.into_iter().collect();
        entries.sort_unstable();
        let entries =
            entries.into_iter().map(|(word, usage)| (text.span_of(word), usage)).collect();
        Self { file, entries }
    }

    pub fn usage(&self, word: &str) -> Option<Usage> {
        let place = self
            .entries
            .binary_search_by(|(span, _)| self.file.text.slice(*span).cmp(word))
            .ok()?;
        Some(self.entries[place].1)
    }

    /// The names of the contracts that the file declares, in the order of the text.
    pub fn contracts(&self) -> impl Iterator<Item = &str> {
        let declared = self.entries.iter().filter(|(_, usage)| *usage == Usage::Contract);
        let mut spans = Vec::from_iter(declared.map(|(span, _)| *span));
        spans.sort_unstable();
        spans.into_iter().map(|span| self.file.text.slice(span))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Usage)> {
        self.entries.iter().map(|(span, usage)| (self.file.text.slice(*span), *usage))
    }
}

/// A bit for each letter of `word`, to rule out at once what is not spelt like it.
pub fn letters(word: &str) -> u32 {
    word.bytes()
        .filter(u8::is_ascii_alphabetic)
        .fold(0, |bits, letter| bits | 1 << (letter.to_ascii_lowercase() - b'a'))
}
