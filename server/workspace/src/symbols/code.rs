//! A file as bare tokens, so that code can be compared whatever its comments and layout.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use findings_code::Language;
use findings_text::{Lines, Span, starts_word};
use rustc_hash::FxBuildHasher;

use crate::{Located, SourceFile, Workspace, history};

/// Equal for tokens that mean the same.
pub type TokenId = u64;

pub struct Code {
    pub file: Arc<SourceFile>,
    pub ids: Vec<TokenId>,
    /// Where each of `ids` is in the file.
    pub spans: Vec<Span>,
    /// The places in `ids`, sorted by what stands there.
    places: OnceLock<Vec<u32>>,
}

impl Workspace<'_> {
    /// The tokens of the file of that name, at `revision` or in the working copy.
    pub fn code(&self, name: &str, revision: Option<&str>) -> Option<Arc<Code>> {
        let key = (name.to_owned(), revision.map(str::to_owned));
        (*self.memo(key, |ws| Some(Arc::new(Code::new(history::version_of(ws, name, revision)?)))))
            .clone()
    }

    /// The tokens of the version of the file that `located` is in.
    pub fn code_of(&self, located: &Located) -> Option<Arc<Code>> {
        self.code(&located.file.name, located.pin.commit())
    }
}

impl Code {
    pub fn new(file: Arc<SourceFile>) -> Self {
        let language = file.language_or_default();
        let (mut ids, mut spans): (Vec<_>, Vec<_>) = file
            .code_tokens()
            .map(|token| (token_id(language, token.text(&file.text)), token.span))
            .unzip();
        ids.shrink_to_fit();
        spans.shrink_to_fit();
        Self { file, ids, spans, places: OnceLock::new() }
    }

    /// The tokens that start on `lines`.
    pub fn tokens_on(&self, lines: Lines) -> Range<usize> {
        let span = self.file.text.lines_span(lines);
        let before = |offset: usize| self.spans.partition_point(|token| token.start < offset);
        before(span.start)..before(span.end.max(span.start))
    }

    pub fn ids_on(&self, lines: Lines) -> &[TokenId] {
        &self.ids[self.tokens_on(lines)]
    }

    /// The lines of `tokens`, which are not empty.
    pub fn lines_of(&self, tokens: Range<usize>) -> Lines {
        self.file.text.lines_of(self.spans[tokens.start].join(self.spans[tokens.end - 1]))
    }

    pub fn text_of(&self, token: usize) -> &str {
        self.file.text.slice(self.spans[token])
    }

    /// `lines` with the rest of the statements that they are part of.
    pub fn statement_around(&self, lines: Lines) -> Lines {
        const LONGEST: usize = 200;
        let own = self.tokens_on(lines);
        if own.is_empty() || self.file.language().is_none() {
            return lines;
        }
        let has_semicolons = self.file.language_or_default().basics().syntax.has_semicolons;
        let ends_line = |token: usize| {
            let next = self.spans.get(token + 1).map_or(self.file.text.len(), |it| it.start);
            let goes_on =
                token + 1 < self.ids.len() && matches!(self.text_of(token + 1), ")" | "]");
            self.file.text[self.spans[token].end..next].contains('\n') && !goes_on
        };
        let ends = |token: &usize| match self.text_of(*token) {
            ";" | "{" | "}" => true,
            "," | "(" | "[" | "." | "+" | "-" | "*" | "/" | "&&" | "||" | "=" => false,
            _ => !has_semicolons && ends_line(*token),
        };
        let start = (0..own.start).rev().take(LONGEST).find(ends).map_or(own.start, |end| end + 1);
        let end =
            (own.end - 1..self.ids.len()).take(LONGEST).find(ends).map_or(own.end, |end| end + 1);
        self.lines_of(start..end).join(lines)
    }

    /// Whether `lines` hold a word of code, and not only brackets, comments or nothing.
    pub fn has_words(&self, lines: Lines) -> bool {
        self.tokens_on(lines).any(|token| self.text_of(token).starts_with(starts_word))
    }

    /// Each place among the tokens `within` where `wanted` stands.
    pub fn find<'a>(
        &'a self,
        wanted: &'a [TokenId],
        within: Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> + 'a {
        let id_at = |place: &u32| self.ids.get(*place as usize);
        let places = self.places.get_or_init(|| {
            let mut places = Vec::from_iter(0..self.ids.len() as u32);
            places.sort_by_key(id_at);
            places
        });
        let first =
            places.partition_point(|it| (id_at(it), *it as usize) < (wanted.first(), within.start));
        let starts = places[first..].iter().take_while(move |it| id_at(it) == wanted.first());
        starts
            .map(|start| *start as usize..*start as usize + wanted.len())
            .take_while(move |found| found.end <= within.end)
            .filter(move |found| self.ids.get(found.clone()) == Some(wanted))
    }

    /// The place of `wanted`, if it has exactly one.
    pub fn find_only(&self, wanted: &[TokenId]) -> Option<Range<usize>> {
        let mut places = self.find(wanted, 0..self.ids.len());
        places.next().filter(|_| places.next().is_none())
    }
}

/// Formatters change the quotes of a string and spell `uint` out, and neither changes the code.
pub fn token_id(language: &dyn Language, text: &str) -> TokenId {
    let is_string = text.starts_with(['"', '\'']);
    let plain =
        if is_string { text.trim_matches(['"', '\'']) } else { language.usual_spelling(text) };
    FxBuildHasher.hash_one((plain, is_string))
}
