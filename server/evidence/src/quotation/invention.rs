//! Finds the statements of a block that the source does not have, and tells whether the block is
//! offered as the source: by a real signature, or by a citation beside it.

use std::ops::Range;
use std::sync::Arc;

use findings_code::{Declaration, FileRole};
use findings_text::{Span, has_identifier};
use findings_workspace::{Code, Located};

use super::block::Snippet;
use super::compare::{Alteration, likeness};
use super::lines::QuotedLine;
use super::{Quotation, SourceCandidate};
use crate::Subject;
use crate::sentence::Sentence;
use crate::stance::{Stance, quoted_part};

/// The most tokens of one part of the source, and the most lines of a block, that are searched for a
/// likeness.
const WIDEST_WINDOW: usize = 1500;
const MOST_COMPARED: usize = 24;

/// The statements of a block that are neither in the source nor reported as a difference from it.
#[derive(Default)]
pub(super) struct Unmatched {
    pub spans: Vec<Span>,
    /// How many statements the block has in all.
    pub statements: usize,
    pub standing: OfferedAs,
}

/// What the finding presents a block as.
#[derive(Default)]
pub(super) enum OfferedAs {
    /// A proposal, a test, or another program.
    OtherCode,
    #[default]
    Unsaid,
    /// The function of that name, whose signature is at the span.
    Function(Located, String, Span),
    /// The code that is cited beside it.
    Cited(Located),
}

impl Snippet<'_> {
    pub(super) fn unmatched(
        &self,
        quotations: &[Quotation],
        candidates: &[SourceCandidate],
        beside: Option<&Located>,
        subject: &Subject,
    ) -> Unmatched {
        let (text, end) = (&self.finding.text, quoted_part(self.finding, self.fence.span).end);
        let statements: Vec<usize> = (0..self.lines.len())
            .filter(|line| self.lines[*line].span.start < end && self.lines[*line].is_statement)
            .collect();
        let signature = self.real_signature(candidates, subject);
        let sources = quotations
            .iter()
            .map(|it| &it.source)
            .chain(beside)
            .chain(signature.as_ref().map(|it| &it.0));
        let windows: Vec<_> = sources.filter_map(|source| self.window(source)).collect();
        let is_reported =
            |span: Span| quotations.iter().flat_map(|it| &it.differences).any(|it| it.span == span);
        let is_quoted = |line: usize| {
            let quoted = &self.lines[line];
            quotations.iter().any(|it| it.matched.contains(&quoted.span))
                || is_reported(quoted.span)
                || Sentence::of(self.finding.slice(quoted.remark)).marks_an_edit()
                || candidates.iter().any(|SourceCandidate { code, .. }| {
                    // The source may have it in a comment.
                    code.find(&quoted.ids, 0..code.ids.len()).next().is_some()
                        || memchr::memmem::find(
                            code.file.text.as_bytes(),
                            text.slice(quoted.span).as_bytes(),
                        )
                        .is_some()
                })
        };
        let is_abridged = |line: usize| {
            let mut likenesses = windows.iter().filter_map(|(code, within)| {
                likeness(self.finding, &self.lines[line], code, within.clone())
            });
            likenesses.any(|it| it.change <= Alteration::Shortened && it.percent >= 40)
        };
        let others = statements.iter().copied().filter(|line| !is_quoted(*line));
        let unmatched = others
            .enumerate()
            .filter(|&(count, line)| count >= MOST_COMPARED || !is_abridged(line));
        let spans: Vec<Span> = unmatched.map(|(_, line)| self.lines[line].span).collect();
        // A second function in the block is often a dependency's, quoted to show what is called.
        let real_from = signature
            .as_ref()
            .map(|it| it.2)
            .or_else(|| quotations.first()?.matched.first().copied());
        let next_function = real_from.and_then(|real| {
            let later = self.lines.iter().filter(|line| line.span.start > real.start);
            later
                .filter(|line| self.function_started(line, subject).is_some())
                .map(|line| line.span)
                .find(|span| spans.contains(span))
        });
        let offered =
            next_function.map_or(spans.len(), |next| spans.partition_point(|it| *it < next));
        let standing = match (signature, beside) {
            _ if end <= self.lines[0].span.start => OfferedAs::OtherCode,
            _ if spans.is_empty() => OfferedAs::Unsaid,
            _ if self.is_other_code(quotations, spans.len(), subject) => OfferedAs::OtherCode,
            _ if offered == 0 => OfferedAs::Unsaid,
            (Some((function, name, at)), _) => OfferedAs::Function(function, name, at),
            (None, Some(cited)) if self.is_called_at(cited, subject) => OfferedAs::Unsaid,
            (None, Some(cited))
                if cited.file.language() == Some(subject.language) && cited.lines.is_some() =>
            {
                OfferedAs::Cited(cited.clone())
            }
            _ => OfferedAs::Unsaid,
        };
        Unmatched { spans, statements: statements.len(), standing }
    }

    /// The first function of the source whose signature the block has, with its name and its first line.
    fn real_signature(
        &self,
        candidates: &[SourceCandidate],
        subject: &Subject,
    ) -> Option<(Located, String, Span)> {
        self.lines.iter().enumerate().find_map(|(at, line)| {
            let name = self.function_started(line, subject)?;
            // `function redeem(` alone is any project's, so all lines up to the body must be there.
            let opens = |it: &QuotedLine| {
                let written = self.finding.slice(it.span);
                written.contains('{') || written.ends_with(':')
            };
            let header = self.lines[at..].split_inclusive(opens).next()?;
            candidates.iter().find_map(|SourceCandidate { located, code, .. }| {
                let starts_so = |it: &&Declaration| {
                    it.kind.is_callable()
                        && it.name.value == name
                        && it.has_body(&code.file.text)
                        && header.iter().all(|line| {
                            code.find(&line.ids, code.tokens_on(it.lines)).next().is_some()
                        })
                };
                let function = code.file.outline().declarations.iter().find(starts_so)?;
                Some((
                    Located { lines: Some(function.lines), ..located.clone() },
                    name.to_owned(),
                    line.span,
                ))
            })
        })
    }

    /// Whether the block starts a function that `cited` names, as it would a dependency's.
    fn is_called_at(&self, cited: &Located, subject: &Subject) -> bool {
        let (text, lines) = (&cited.file.text, cited.valid_lines());
        let started = self.lines.iter().find_map(|line| self.function_started(line, subject));
        started.zip(lines).is_some_and(|(name, lines)| {
            has_identifier(text.slice(text.lines_span(lines)), name)
                && self.ws.declarations_named(name).is_empty()
        })
    }

    /// The name of the function that `line` starts, if it starts one.
    fn function_started(&self, line: &QuotedLine, subject: &Subject) -> Option<&str> {
        let words = Vec::from_iter(line.tokens.iter().map(|it| self.finding.slice(it.span)));
        subject.language.function_name(&words).map(|at| words[at])
    }

    /// The tokens of the functions around `source`.
    fn window(&self, source: &Located) -> Option<(Arc<Code>, Range<usize>)> {
        let (code, lines) = (self.ws.code_of(source)?, source.valid_lines()?);
        let tokens = code.tokens_on(code.file.outline().with_callables(lines));
        Some((code, tokens.start..tokens.end.min(tokens.start + WIDEST_WINDOW)))
    }

    fn is_other_code(&self, quotations: &[Quotation], unmatched: usize, subject: &Subject) -> bool {
        let declares_new_contract = self.lines.iter().any(|line| {
            let words: Vec<&str> = line.tokens.iter().take(2).map(|it| self.finding.slice(it.span)).collect();
            matches!(words[..], [keyword, name] if subject.language.declared_by(keyword).is_some_and(|it| it.is_contract())
                && self.ws.contracts_named(name).is_empty())
        });
        let is_like_a_test =
            quotations.iter().any(|it| FileRole::of(&it.source.file.name).is_for_testing());
        self.stance() != Stance::Asserts
            || self.is_a_program(unmatched)
            || declares_new_contract
            || is_like_a_test
    }
}
