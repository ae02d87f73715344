//! The text of any file under the root, read on demand. Unsaved text counts.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use findings_code::solidity::FileFacts;
use findings_code::{
    Declaration, Import, Language, Outline, Token, TokenKind, language_of, language_or_default,
    nesting,
};
use findings_text::{Lines, Text, paths};

use crate::reads::Input;
use crate::{EntryKind, ReadError, Snapshot, Workspace};

/// A cited file in any language, in the working copy or at a commit.
pub struct SourceFile {
    pub path: PathBuf,
    /// Its path from the root.
    pub name: String,
    pub text: Text,
    language: Option<&'static dyn Language>,
    outline: OnceLock<Outline>,
    imports: OnceLock<Arc<[Import]>>,
    facts: OnceLock<Box<FileFacts>>,
}

impl SourceFile {
    pub fn new(path: PathBuf, name: String, text: Text) -> Self {
        Self {
            path,
            language: language_of(&name),
            name,
            text,
            outline: OnceLock::new(),
            imports: OnceLock::new(),
            facts: OnceLock::new(),
        }
    }

    /// Its language, if it holds code.
    pub fn language(&self) -> Option<&'static dyn Language> {
        self.language
    }

    /// The language to split it into tokens by, which is near enough for any code.
    pub fn language_or_default(&self) -> &'static dyn Language {
        self.language.unwrap_or_else(|| language_or_default([]))
    }

    /// Its tokens that are no comments. In a language that we do not read, what looks like one may be code.
    pub(crate) fn code_tokens(&self) -> impl Iterator<Item = Token> {
        let has_comments = self.language().is_some();
        let tokens = self.language_or_default().tokens(&self.text);
        tokens.filter(move |token| !has_comments || token.kind != TokenKind::Comment)
    }

    /// The code on each line, with nothing between its tokens. A string of several lines has a part on each.
    /// Where indentation is code, a statement starts with a tab for each block around it.
    pub(crate) fn code_by_line(&self) -> Vec<String> {
        let mut lines = vec![String::new(); self.text.line_count()];
        for (line, depth) in nesting(&self.text, self.language_or_default()) {
            lines[line - 1] = "\t".repeat(depth);
        }
        for token in self.code_tokens() {
            let own = lines.iter_mut().skip(self.text.line_of(token.span.start) - 1);
            token.text(&self.text).lines().zip(own).for_each(|(part, line)| line.push_str(part));
        }
        lines
    }

    /// How deep each statement on those `lines` lies, where indentation is code.
    pub(crate) fn nesting_on(&self, lines: Lines) -> Vec<usize> {
        let all = nesting(&self.text, self.language_or_default()).into_iter();
        all.filter(|(line, _)| lines.contains(*line)).map(|(_, depth)| depth).collect()
    }

    /// Parsed on first use. It is empty unless its language has an outline.
    pub fn outline(&self) -> &Outline {
        // Nothing is kept from an earlier version, so that the editor agrees with a fresh check.
        self.outline
            .get_or_init(|| self.language().map(|it| it.outline(&self.text)).unwrap_or_default())
    }

    pub(crate) fn is_parsed(&self) -> bool {
        self.outline.get().is_some()
    }

    /// What it says as Solidity. Read on first use.
    pub fn facts(&self) -> &FileFacts {
        self.facts.get_or_init(|| Box::new(FileFacts::read(&self.text, &self.outline)))
    }

    pub fn imports(&self) -> &Arc<[Import]> {
        self.imports.get_or_init(|| {
            self.language().map(|it| it.imports(&self.text)).unwrap_or_default().into()
        })
    }

    /// The lines of `declaration` and of the comment right above it.
    pub fn with_comment(&self, declaration: &Declaration) -> Lines {
        const LONGEST: usize = 60;
        let starts = [self.language_or_default().basics().syntax.line_comment, "/*", "*", "#["];
        let is_comment = |line: &usize| {
            let line = self.text.line(*line).trim_start();
            starts.iter().any(|start| line.starts_with(start))
        };
        let Lines { first, last } = declaration.lines;
        Lines::new(
            (1..first).rev().take(LONGEST).take_while(is_comment).last().unwrap_or(first),
            last,
        )
    }

    /// The tag of a code fence that quotes this file.
    pub fn fence_tag(&self) -> &str {
        let extension = self.name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_plain = extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
        self.language().map(|it| it.name()).unwrap_or(if is_plain { extension } else { "" })
    }
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SourceFile({})", self.name)
    }
}

struct Loaded(Result<Arc<SourceFile>, ReadError>);

impl Workspace<'_> {
    /// The file of that name in the working copy.
    pub fn file(&self, name: &str) -> Result<Arc<SourceFile>, ReadError> {
        self.file_by_path(&self.path_of(name))
    }

    pub fn file_by_path(&self, path: &Path) -> Result<Arc<SourceFile>, ReadError> {
        let load = |ws: &Workspace, previous: Option<Arc<Loaded>>| {
            let previous = previous.and_then(|loaded| loaded.0.clone().ok());
            Loaded(ws.load(path, previous))
        };
        self.memo_from_previous(path.to_owned(), load).0.clone()
    }

    /// What has that name, if anything. Unlike the listing, it sees dependencies and new buffers.
    pub fn entry(&self, name: &str) -> Option<EntryKind> {
        let path = self.path_of(name);
        self.note(Input::file(&path));
        self.note(Input::Listing);
        if !path.starts_with(self.root()) {
            None
        } else if self.snapshot.overlays.contains_key(&*path) {
            Some(EntryKind::File)
        } else {
            self.snapshot.host.entry(&path)
        }
    }

    /// This root with the code as it is on disk. Markdown stays as it is in the editor.
    pub fn as_saved(&self) -> Snapshot {
        let mut saved = self.fork();
        let open = self.snapshot.overlays.keys().filter(|path| !paths::is_markdown(path));
        open.for_each(|path| saved.set_overlay(path, None));
        saved
    }

    /// The [`Text::caveat`] of the file at `path`, whose text is `text`. An editor hands us text that it
    /// has decoded, so for an open file the disk is asked.
    pub fn caveat_of(&self, path: &Path, text: &Text) -> Option<&'static str> {
        if !self.snapshot.overlays.contains_key(path) {
            return text.caveat();
        }
        *self.memo(path.to_owned(), |ws| {
            ws.note(Input::saved(path));
            ws.snapshot.host.read(path).ok()?.caveat()
        })
    }

    fn load(
        &self,
        path: &Path,
        previous: Option<Arc<SourceFile>>,
    ) -> Result<Arc<SourceFile>, ReadError> {
        self.note(Input::file(path));
        let name = paths::name_under(self.root(), path).ok_or(ReadError::OutsideRoot)?;
        if !self.settings().may_read(&name) {
            let exists = self.entry(&name).is_some();
            return Err(if exists { ReadError::Hidden } else { ReadError::NotFound });
        }
        let text = match self.snapshot.overlays.get(path) {
            Some(text) => text.clone(),
            None => self.snapshot.host.read(path)?,
        };
        let unchanged =
            previous.filter(|it| it.text == text && it.text.encoding() == text.encoding());
        Ok(unchanged.unwrap_or_else(|| Arc::new(SourceFile::new(path.to_owned(), name, text))))
    }
}
