//! A name or a piece of code that a finding puts at some lines, and where a file has it.

use findings_code::{Declaration, Language, Outline};
use findings_text::{Lines, has_identifier, split_words};

use crate::{Code, TokenId, token_id};

/// The most places of one piece of code that are looked at.
const MOST_PLACES: usize = 64;

pub struct NamedCode<'a> {
    pub written: &'a str,
    /// `withdraw`, if it is `withdraw`, `Vault.withdraw` or a call such as `vault.withdraw(1)`.
    pub name: Option<&'a str>,
    /// `Vault` or `vault` in those.
    pub owner: Option<&'a str>,
    /// Its tokens, if it is more than a name.
    ids: Vec<TokenId>,
}

impl<'a> NamedCode<'a> {
    pub fn read(written: &'a str, language: &'static dyn Language) -> Self {
        let words: Vec<&str> =
            language.code_tokens(written).map(|token| token.text(written)).collect();
        let words = words.strip_suffix(&[";"]).unwrap_or(&words);
        let declared = language.function_name(words).map(|name| &words[name..]);
        let words =
            declared.or(words.strip_prefix(&[language.basics().function_keyword])).unwrap_or(words);
        let head = &words[..words.iter().position(|word| *word == "(").unwrap_or(words.len())];
        let is_word = |word: &str| split_words(word).next() == Some(word);
        let is_path =
            head.iter().all(|word| is_word(word) || matches!(*word, "." | ":" | "::" | "#"))
                && !head.windows(2).any(|pair| pair.iter().all(|word| is_word(word)));
        let mut names = head.iter().copied().rev().filter(|word| is_path && is_word(word));
        // `require(x)` is code, and no call of a function that a file could declare.
        let has_arguments = words.len() > head.len() + 2;
        let name = names
            .next()
            .filter(|name| !(has_arguments && head.len() == 1 && language.is_builtin(name)));
        // Of `mint(to, ...)`, what stands before the cut is looked for.
        let cut = words
            .windows(2)
            .position(|pair| pair == [".", "."])
            .or_else(|| words.iter().position(|word| word.contains('…')));
        let words = &words[..cut.unwrap_or(words.len())];
        let is_code = words.len() >= 3 && (name.is_none() || words.len() > head.len() + 2);
        let ids = words.iter().filter(|_| is_code).map(|word| token_id(language, word)).collect();
        Self { written, name, owner: names.next(), ids }
    }

    /// Whether it is neither a name nor enough code to look for.
    pub fn is_nothing(&self) -> bool {
        self.name.is_none() && self.ids.is_empty()
    }

    /// The lines on which `code` has it, token for token.
    pub fn quoted_in(&self, code: &Code) -> Vec<Lines> {
        let places = code.find(&self.ids, 0..code.ids.len()).take(MOST_PLACES);
        places.map(|tokens| code.lines_of(tokens)).collect()
    }

    /// What `code` declares under its name. If the owner is a contract there, only that one's.
    pub fn declared_in<'c>(&self, code: &'c Code) -> Vec<&'c Declaration> {
        let outline = code.file.outline();
        let mut named: Vec<_> = outline
            .declarations
            .iter()
            .filter(|it| Some(it.name.value.as_str()) == self.name)
            .collect();
        let is_owners = |it: &&Declaration| self.is_owned_by(outline, it);
        if named.iter().any(is_owners) {
            named.retain(is_owners);
        }
        named
    }

    /// Whether the contract that it is written with is the one that holds `declaration`.
    pub fn is_owned_by(&self, outline: &Outline, declaration: &Declaration) -> bool {
        self.owner.is_some() && outline.owner_of(declaration) == self.owner
    }

    /// Whether `code` has it anywhere, in a comment even.
    pub fn occurs_in(&self, code: &Code) -> bool {
        self.is_named_in(&code.file.text) || !self.quoted_in(code).is_empty()
    }

    /// Whether `lines` of `code` hold it, or lie in it.
    pub fn is_at(&self, code: &Code, lines: Lines) -> bool {
        let (text, outline) = (&code.file.text, code.file.outline());
        // A function's first line stands for all of it.
        let stands_for = |header: Lines, other: Lines| {
            outline
                .callables_in(header)
                .any(|it| text.lines_of(it.header).overlaps(header) && it.lines.overlaps(other))
        };
        let holds = |found: Lines| {
            code.statement_around(found).overlaps(lines)
                || stands_for(lines, found)
                || stands_for(found, lines)
        };
        // `Deposit::apply` is not the `apply` of another type.
        let is_anothers = |it: &Declaration| {
            Some(it.name.value.as_str()) == self.name && !self.is_owned_by(outline, it)
        };
        let own = self.declared_in(code);
        let is_in_own = own.iter().any(|it| it.lines.overlaps(lines));
        if own.iter().any(|it| self.is_owned_by(outline, it))
            && !is_in_own
            && outline.callables_in(lines).any(is_anothers)
        {
            return false;
        }
        self.quoted_in(code).into_iter().any(holds)
            || self.declared_in(code).iter().any(|it| lies_in(lines, code.file.with_comment(it)))
            || self.is_named_in(text.slice(text.lines_span(code.statement_around(lines))))
            || self.is_private_twin_at(code, lines)
    }

    /// `withdraw` is also said of `_withdraw`, which does its work, and `total` of `_total`.
    fn is_private_twin_at(&self, code: &Code, lines: Lines) -> bool {
        let is_twin = |word: &str| self.name == Some(word.trim_matches('_'));
        let text = &code.file.text;
        let mut around = code.file.outline().callables_in(lines);
        around.any(|it| is_twin(&it.name.value) && lies_in(lines, it.lines))
            || split_words(text.slice(text.lines_span(lines))).any(is_twin)
    }

    pub fn is_named_in(&self, text: &str) -> bool {
        self.name.is_some_and(|name| has_identifier(text, name))
    }
}

/// Whether `lines` are those of `declaration`, of a part of it, or of a passage with it. To share its
/// closing brace is not enough.
pub fn lies_in(lines: Lines, declaration: Lines) -> bool {
    let shared =
        (lines.last.min(declaration.last) + 1).saturating_sub(lines.first.max(declaration.first));
    shared > 0 && 2 * shared >= lines.count().min(declaration.count())
}
