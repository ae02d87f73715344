//! Holds a statement that a sentence quotes in backticks against the source.

use std::ops::Range;
use std::sync::Arc;

use findings_code::{FileRole, TokenKind};
use findings_syntax::Finding;
use findings_text::{Span, WordList, word_list};
use findings_workspace::{Code, Located, Workspace};

use super::Misquote;
use super::compare::{Alteration, Nearest, likeness, spelling};
use super::lines::QuotedLine;
use super::operator::{files_with, is_operator, with_other_operator};
use crate::sentence::{Sentence, describes_code};
use crate::stance::{Mismatch, Offered, Stance};
use crate::{
    Certainty, Fault, Kind, Mistake, NO_SOURCE, NOT_INSTALLED, ReceiptRow, Status, Subject,
};

static CALLS_IT_CODE: WordList = word_list!("calls-it-code");
/// The most statements of one finding that are looked for, the most tokens of each, and the most
/// lines that each is compared with.
const MOST_STATEMENTS: usize = 100;
const MOST_TOKENS: usize = 80;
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
    /// It is only part of a statement, such as a condition.
    is_expression: bool,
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
        let is_expression = !(written.ends_with(';') || is_guard || is_assignment);
        let is_called_code = || {
            written.split(' ').any(|it| !it.is_empty() && is_operator(it))
                && Sentence::around(finding, span).has_near(2, |word| CALLS_IT_CODE.has(word))
        };
        if (is_expression && !is_called_code()) || written.contains("..") || written.contains('…')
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
        let is_offered = !is_assignment || written.ends_with(';') || is_guard || beside.is_some();
        let tokens: Vec<_> = subject.language.code_tokens(written).collect();
        let line = QuotedLine::of(&finding.text, span, written, &tokens, subject.language);
        (is_offered && line.weight > 0 && (3..=MOST_TOKENS).contains(&tokens.len()))
            .then_some(Self { ws, finding, subject, line, beside, is_expression })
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
                || self.is_expression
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
            return self.unchecked("only a comment of the source has it");
        }
        let stance = Stance::on(self.ws, self.finding, Offered::Statement(self.line.span));
        if stance == Stance::SetsApart || self.is_worked_example() {
            return self.unchecked(
                "it is not in the source, and may be proposed, imagined or another program's",
            );
        }
        if self.is_expression {
            return self.misquoted_expression(stance);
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
            Some((like, located, code)) if like.percent >= 70 && like.shares_names => {
                self.misquoted(Mismatch::Other, stance, located, code, like.tokens)
            }
            _ => {
                let doubt = if self.may_be_imported() { NOT_INSTALLED } else { "" };
                let level = Mismatch::other_if(doubt.is_empty()).level(stance);
                let message = format!("the source has no such statement{doubt}");
                let certainty = level.unwrap_or(Certainty::Hunch);
                let fault = Fault::new(Mistake::StaleSnippet, certainty, self.line.span, message);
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

    /// Authors turn a condition round to say when it fails, so only another slip of its operator counts.
    fn misquoted_expression(&self, stance: Stance) -> ReceiptRow {
        const OPPOSITES: [[&str; 2]; 5] =
            [["==", "!="], ["<", ">="], [">", "<="], ["<", ">"], ["<=", ">="]];
        let is_slip = |code: &Code, tokens: &Range<usize>| {
            let ours = self.line.tokens.iter().map(|it| self.finding.slice(it.span));
            let mut pairs = ours.zip(tokens.clone().map(|at| code.text_of(at)));
            !pairs.any(|(a, b)| OPPOSITES.contains(&[a, b]) || OPPOSITES.contains(&[b, a]))
        };
        match with_other_operator(self.ws, self.finding, &self.line, self.subject) {
            Some((located, code, tokens)) if is_slip(&code, &tokens) => {
                self.misquoted(Mismatch::Other, stance, &located, &code, tokens)
            }
            _ => {
                self.unchecked("it is not in the source as it is written, and may sum the code up")
            }
        }
    }

    fn misquoted(
        &self,
        mismatch: Mismatch,
        stance: Stance,
        file: &Located,
        code: &Code,
        tokens: Range<usize>,
    ) -> ReceiptRow {
        let (span, lines) = (self.line.span, code.lines_of(tokens.clone()));
        let certainty = mismatch.level(stance).unwrap_or(Certainty::Hunch);
        let difference = Misquote { span, lines, code: Some(spelling(code, tokens)), certainty };
        let row =
            ReceiptRow::faulted(Kind::Snippet, span, difference.fault(self.ws, self.finding, file));
        row.at(&Located { lines: Some(lines), ..file.clone() })
    }

    /// `total = 20 - 100`, code with its value after it (`total.add(amount) = 100 ether`), or a step of a
    /// story that calls a function with values: `deposit(5);`.
    fn is_worked_example(&self) -> bool {
        let value = self.finding.slice(self.line.span).rsplit_once(" = ").map(|(_, value)| value);
        let has_value = value.is_some_and(|it| {
            matches!(it, "true" | "false")
                || (it.starts_with(|c: char| c.is_ascii_digit()) && !it.ends_with(';'))
        });
        let numbers = self.line.tokens.iter().filter(|it| it.kind == TokenKind::Number).count();
        let has_operator =
            self.line.tokens.iter().any(|it| is_operator(self.finding.slice(it.span)));
        has_value || numbers > 1 || (numbers == 1 && !has_operator)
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

    fn files(&self) -> Vec<(Located, Arc<Code>)> {
        let beside = self.beside.iter().filter_map(|it| Some((it.clone(), self.ws.code_of(it)?)));
        beside.chain(files_with(self.ws, self.subject, &Vec::from_iter(self.names()))).collect()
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
        self.line.names(self.finding)
    }

    fn unchecked(&self, reason: &'static str) -> ReceiptRow {
        ReceiptRow::unchecked(Kind::Snippet, self.line.span, reason)
    }
}
