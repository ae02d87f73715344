//! Holds a statement that a sentence quotes in backticks against the source.

use std::ops::Range;
use std::sync::Arc;

use findings_code::{FileRole, TokenKind};
use findings_syntax::Finding;
use findings_text::{Span, WordList, word_list};
use findings_workspace::{Code, Located, Usage, Workspace};

use super::Misquote;
use super::compare::{Alteration, Nearest, likeness, spelling};
use super::lines::QuotedLine;
use crate::sentence::{Sentence, describes_code};
use crate::{
    Certainty, Fault, Kind, Mistake, NO_SOURCE, NOT_INSTALLED, ReceiptRow, Status, Subject,
};

static SCRIPT_WORDS: WordList = word_list!("script-words");
/// The most statements of one finding that are looked for, the most tokens of each, and the most files
/// and lines that each is compared with.
const MOST_STATEMENTS: usize = 100;
const MOST_TOKENS: usize = 80;
const MOST_FILES: usize = 24;
const MOST_LINES: usize = 64;

pub(crate) fn statement_entries(
    ws: &Workspace,
    finding: &Finding,
    subject: &Subject,
) -> Vec<ReceiptRow> {
    let spans = finding.code_spans.iter().filter(|span| describes_code(finding, span.start));
    let in_each = Vec::from_iter(subject.languages.iter().map(|it| subject.in_language(*it)));
    let statements = spans.filter_map(|span| Statement::read(ws, finding, &in_each[0], *span));
    let entry = |(count, statement): (usize, Statement)| match count {
        _ if !ws.listing().has_source() => statement.unchecked(NO_SOURCE),
        MOST_STATEMENTS.. => {
            statement.unchecked("the finding quotes too many statements to compare each")
        }
        _ => {
            let others = in_each[1..]
                .iter()
                .filter_map(|it| Statement::read(ws, finding, it, statement.line.span));
            let mut entries = others.map(|it| it.entry());
            entries.find(|it| it.status == Status::Verified).unwrap_or_else(|| statement.entry())
        }
    };
    statements.enumerate().map(entry).collect()
}

struct Statement<'a> {
    ws: &'a Workspace<'a>,
    finding: &'a Finding,
    subject: &'a Subject,
    line: QuotedLine,
    /// The lines that are cited beside it.
    beside: Option<Located>,
}

impl<'a> Statement<'a> {
    fn read(
        ws: &'a Workspace<'a>,
        finding: &'a Finding,
        subject: &'a Subject,
        span: Span,
    ) -> Option<Self> {
        let written = finding.slice(span);
        let is_guard = [
            "require(",
            "require (",
            "require!(",
            "assert(",
            "assert!(",
            "assert ",
            "if (",
            "if(",
            "emit ",
        ]
        .iter()
        .any(|it| written.starts_with(it));
        let is_assignment = [" = ", " := ", " += ", " -= "].iter().any(|it| written.contains(it));
        if !(written.ends_with(';') || is_guard || is_assignment)
            || written.contains("..")
            || written.contains('…')
        {
            return None;
        }
        let near = Span::new(span.start.saturating_sub(200), span.end + 200)
            .select(&finding.citations, |it| it.span);
        let citation = near.iter().find(|it| it.lines.is_some() && it.beside.contains(&span));
        let beside = citation
            .and_then(|it| ws.resolve(finding, it).located())
            .filter(|it| it.valid_lines().is_some());
        // With no semicolon and no line beside it, an assignment is mostly a formula.
        let is_offered = written.ends_with(';') || is_guard || beside.is_some();
        let tokens: Vec<_> = subject.language.code_tokens(written).collect();
        let line = QuotedLine::of(&finding.text, span, written, &tokens, subject.language);
        (is_offered && line.weight > 0 && (4..=MOST_TOKENS).contains(&tokens.len()))
            .then_some(Self { ws, finding, subject, line, beside })
    }

    fn entry(&self) -> ReceiptRow {
        let files = self.files();
        // A `require` is quoted without its message, and any statement without its semicolon.
        let is_closing =
            |token: &&findings_code::Token| matches!(self.finding.slice(token.span), ")" | ";");
        let ids = &self.line.ids[..self.line.ids.len()
            - self.line.tokens.iter().rev().take(2).take_while(is_closing).count()];
        let is_whole = |code: &Code, tokens: &Range<usize>| {
            tokens.end == code.ids.len()
                || matches!(code.text_of(tokens.end), ")" | ";" | "," | "{" | "(")
                || self.beside.is_some()
        };
        let exact = files.iter().find_map(|(located, code)| {
            let tokens = code.find(ids, 0..code.ids.len()).find(|it| is_whole(code, it))?;
            Some(Located { lines: Some(code.lines_of(tokens)), ..located.clone() })
        });
        if let Some(source) = exact {
            return ReceiptRow::verified(Kind::Snippet, self.line.span, "the source has it")
                .at(&source);
        }
        if files.iter().any(|(_, code)| code.file.text.contains(self.finding.slice(self.line.span)))
        {
            return ReceiptRow::verified(
                Kind::Snippet,
                self.line.span,
                "a comment of the source has it",
            );
        }
        let wording = self.wording();
        if wording.sets_apart()
            || wording.proposes()
            || wording.presents_other_code()
            || self.is_worked_example()
            || self.is_in_other_language()
        {
            return self.unchecked(
                "it is not in the source, and may be proposed, imagined or another program's",
            );
        }
        let likenesses = files
            .iter()
            .flat_map(|(located, code)| self.likenesses(code).map(move |it| (it, located, code)));
        match likenesses.max_by_key(|(it, ..)| (it.change <= Alteration::Shortened, it.percent)) {
            Some((like, ..)) if like.change <= Alteration::Shortened => {
                self.unchecked("it abridges a statement of the source")
            }
            Some((_, located, _)) if FileRole::of(&located.file.name).is_for_testing() => {
                self.unchecked("it is modelled on a test")
            }
            _ if self.beside.is_none() && wording.supposes() => {
                self.unchecked("it is not in the source, and may be imagined")
            }
            Some((like, located, code)) if like.percent >= 70 && like.shares_names => {
                let (lines, source) =
                    (code.lines_of(like.tokens.clone()), spelling(code, like.tokens));
                let difference = Misquote {
                    span: self.line.span,
                    lines,
                    code: Some(source),
                    is_sure: self.is_verbatim() || like.change == Alteration::Operator,
                };
                ReceiptRow::faulted(
                    Kind::Snippet,
                    self.line.span,
                    difference.fault(self.ws, self.finding, located),
                )
                .at(&Located { lines: Some(lines), ..located.clone() })
            }
            _ => {
                let (is_sure, doubt) = if self.may_be_imported() {
                    (false, NOT_INSTALLED)
                } else {
                    (self.is_verbatim(), "")
                };
                let fault = Fault::new(
                    Mistake::StaleSnippet,
                    Certainty::likely_if(is_sure),
                    self.line.span,
                    format!("the source has no such statement{doubt}"),
                );
                let fault = match &self.beside {
                    Some(cited @ Located { lines: Some(lines), .. }) => {
                        fault.shown_by(self.ws, cited, *lines, "the cited lines")
                    }
                    _ => fault,
                };
                ReceiptRow::faulted(Kind::Snippet, self.line.span, fault)
            }
        }
    }

    /// Whether it looks copied from the code. `require(balance > 0)` may only sum the code up.
    fn is_verbatim(&self) -> bool {
        let written = self.finding.slice(self.line.span);
        written.ends_with(';') || written.contains('"') || self.beside.is_some()
    }

    /// Its own sentence, or the one that leads to it if it stands alone.
    fn wording(&self) -> Sentence<'a> {
        let own = Sentence::around(self.finding, self.line.span);
        let is_alone = ![own.before, own.after].concat().contains(char::is_alphabetic);
        match self.finding.block_at(self.line.span.start) {
            Some(block) if is_alone => Sentence::leading_to(self.finding, block.span),
            _ => own,
        }
    }

    /// `total = 20 - 100`, or code with its value after it: `total.add(amount) = 100 ether`.
    fn is_worked_example(&self) -> bool {
        let value = self.finding.slice(self.line.span).rsplit_once(" = ").map(|(_, value)| value);
        let has_value = value.is_some_and(|it| {
            matches!(it, "true" | "false")
                || (it.starts_with(|c: char| c.is_ascii_digit()) && !it.ends_with(';'))
        });
        has_value || self.line.tokens.iter().filter(|it| it.kind == TokenKind::Number).count() > 1
    }

    fn is_in_other_language(&self) -> bool {
        let mut files = self.finding.citations.iter().filter_map(|it| it.contract_file());
        self.names().any(|name| SCRIPT_WORDS.contains(&name))
            || files.any(|path| {
                findings_code::language_of(path)
                    .is_none_or(|it| !self.subject.languages.contains(&it))
            })
    }

    /// Whether code is missing, and nothing ties the statement to the code that is here.
    fn may_be_imported(&self) -> bool {
        let declares = |located: &Located| {
            let mut all = located.file.outline().declarations.iter();
            all.any(|it| self.names().any(|name| name == it.name.value))
        };
        self.beside.is_none()
            && !self.subject.files.iter().any(declares)
            && self.subject.lacks_imports(self.ws)
    }

    /// The files that the finding cites, and those that have every name of the statement.
    fn files(&self) -> Vec<(Located, Arc<Code>)> {
        let revision = self.subject.commit.as_deref();
        let names: Vec<&str> = self.names().collect();
        let vocabulary = self.ws.vocabulary(self.subject.language, revision);
        let holders = vocabulary
            .files
            .iter()
            .filter(|words| names.iter().all(|name| words.usage(name) > Some(Usage::Remark)));
        let holders =
            holders.take(MOST_FILES).map(|words| Located::new(words.file.clone(), None, revision));
        let all = self.beside.iter().chain(&self.subject.files).cloned().chain(holders);
        all.filter_map(|located| self.ws.code_of(&located).map(|code| (located, code))).collect()
    }

    /// Compares it with the statements of `code` that use its longest known name.
    fn likenesses(&self, code: &Code) -> impl Iterator<Item = Nearest> {
        let mut names: Vec<usize> = (0..self.line.ids.len())
            .filter(|at| self.line.tokens[*at].kind == TokenKind::Identifier)
            .collect();
        names.sort_by_key(|at| std::cmp::Reverse(self.line.tokens[*at].span.len()));
        let id = names.into_iter().map(|at| self.line.ids[at]).find(|id| code.ids.contains(id));
        let uses = (0..code.ids.len()).filter(move |at| Some(code.ids[*at]) == id).take(MOST_LINES);
        let compare = |at: usize| {
            let statement = code.statement_around(code.lines_of(at..at + 1));
            // An `if` is quoted together with the statement under it.
            let with_next = code
                .statement_around(findings_text::Lines::new(statement.first, statement.last + 1));
            likeness(self.finding, &self.line, code, code.tokens_on(with_next))
        };
        uses.filter_map(compare).filter(|it| it.percent >= 50)
    }

    fn names(&self) -> impl Iterator<Item = &'a str> {
        let names = self.line.tokens.iter().filter(|it| it.kind == TokenKind::Identifier);
        names.map(|token| self.finding.slice(token.span))
    }

    fn unchecked(&self, reason: &'static str) -> ReceiptRow {
        ReceiptRow::unchecked(Kind::Snippet, self.line.span, reason)
    }
}
