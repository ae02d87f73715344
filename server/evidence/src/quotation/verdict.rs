//! Says what is wrong with a compared block, and how to quote the source instead.

use findings_syntax::Finding;
use findings_text::{Edit, Span, dedented, plural, shortened};
use findings_workspace::{Located, Workspace, short_commit};

use super::invention::{OfferedAs, Unmatched};
use super::{ComparedBlock, Misquote};
use crate::{Certainty, Fault, Kind, Mistake, NO_SOURCE, ReceiptRow};

/// The most of a source line that a message shows, in bytes.
const LONGEST_SHOWN: usize = 120;

impl ComparedBlock {
    /// There is none for a block that holds no code, such as a formula or a log.
    pub fn entry(&self, ws: &Workspace, finding: &Finding) -> Option<ReceiptRow> {
        let Unmatched { spans, statements, standing } = &self.unmatched;
        let source = self.quotations.first().map(|it| &it.source);
        let entry = match (source, spans.len()) {
            (None, _) if *statements == 0 => return None,
            (Some(_), 0) if matches!(standing, OfferedAs::OtherCode) => ReceiptRow::unchecked(
                Kind::Snippet,
                self.span,
                "it is presented as another version of the code",
            ),
            _ if !ws.listing().has_source() => {
                return Some(ReceiptRow::unchecked(Kind::Snippet, self.span, NO_SOURCE));
            }
            (None, 0) => ReceiptRow::unchecked(
                Kind::Snippet,
                self.span,
                "it has too little code to tell where it is from",
            ),
            (Some(_), 0) if self.is_cut_short => ReceiptRow::unchecked(
                Kind::Snippet,
                self.span,
                "it is too long to be compared in full",
            ),
            (Some(_), 0) if self.quotations.iter().any(|it| it.has_excused_difference) => {
                ReceiptRow::unchecked(
                    Kind::Snippet,
                    self.span,
                    "it differs from the source, and may be meant to",
                )
            }
            (Some(_), 0) => ReceiptRow::verified(Kind::Snippet, self.span, "the source has it"),
            _ if matches!(standing, OfferedAs::OtherCode) => ReceiptRow::unchecked(
                Kind::Snippet,
                self.span,
                "it is presented as a proposal, a test or another program",
            ),
            _ => ReceiptRow::faulted(
                Kind::Snippet,
                self.span,
                self.invention(ws, finding).unwrap_or_else(|| self.doubt()),
            ),
        };
        let differences = self.quotations.iter().flat_map(|quotation| {
            quotation.differences.iter().map(|it| it.fault(ws, finding, &quotation.source))
        });
        let entry = entry.with(differences);
        Some(match (standing, source) {
            (OfferedAs::Function(source, ..) | OfferedAs::Cited(source), _) | (_, Some(source)) => {
                entry.at(source)
            }
            _ => entry,
        })
    }

    /// The fault of a block that is offered as the source, and is not.
    fn invention(&self, ws: &Workspace, finding: &Finding) -> Option<Fault> {
        let Unmatched { spans, statements, standing } = &self.unmatched;
        let (source, at, what, of) = match standing {
            OfferedAs::Function(source, name, at) => (
                source,
                *at,
                format!("`{name}` at {}", place(source)),
                statements.saturating_sub(1),
            ),
            OfferedAs::Cited(source) => (source, spans[0], place(source), *statements),
            _ => return None,
        };
        let is_most = 2 * spans.len() > of;
        // One added line may be an author's remark in code, and a citation may be for a part of the block.
        let differs_a_lot =
            is_most || (spans.len() > 1 && matches!(standing, OfferedAs::Function(..)));
        let first = shortened(finding.slice(spans[0]), LONGEST_SHOWN / 2);
        let message = match spans.len() - 1 {
            0 => format!("this is not the code of {what}, which has no `{first}`"),
            more => format!(
                "this is not the code of {what}, which has neither `{first}` nor {} of the block",
                plural(more, "other line")
            ),
        };
        let fault = Fault::new(Mistake::StaleSnippet, Certainty::Likely, at, message).shown_by(
            ws,
            source,
            source.lines?,
            "the source",
        );
        differs_a_lot.then(|| match self.requote(finding, source) {
            Some(edit) => fault.fix("Quote the source", [edit]),
            None => fault,
        })
    }

    /// Puts the source in the place of the whole block, unless that would lose something of the author's:
    /// a remark, a pointer, or a quote of other code.
    fn requote(&self, finding: &Finding, source: &Located) -> Option<Edit> {
        let (fence, lines) = (finding.fence_at(self.span.start)?, source.valid_lines()?);
        let (written, code) =
            (finding.slice(fence.code), source.file.text.slice(source.file.text.lines_span(lines)));
        let is_plain = finding.text.lines_in(fence.code).all(|line| {
            findings_syntax::MarginedLine::of(line).code_alone() == line.trim()
                && !line.contains(['@', '←'])
                && !line.contains("<-")
        });
        let is_one_quote = self
            .quotations
            .iter()
            .all(|it| it.source.lines.is_some_and(|quoted| quoted.overlaps(lines)))
            && written.matches("function ").count() <= 1;
        let is_at_margin = finding.text.line_column(fence.span.start).1 == 1;
        (is_plain
            && is_one_quote
            && is_at_margin
            && fence.language != "diff"
            && !code.contains("```"))
        .then(|| Edit::replace(fence.code, dedented(code) + "\n"))
    }

    fn doubt(&self) -> Fault {
        let spans = &self.unmatched.spans;
        let (at, message) = match (self.quotations.is_empty(), spans.len()) {
            (true, _) => {
                (self.span, "this code was not found in the source, so it is unchecked".to_owned())
            }
            (false, 1) => {
                (spans[0], "this line was not found in the source, so it is unchecked".to_owned())
            }
            (false, count) => (
                spans[0],
                format!(
                    "{count} lines of this block were not found in the source, so they are unchecked"
                ),
            ),
        };
        Fault::new(Mistake::UncheckedCode, Certainty::Possible, at, message)
    }
}

impl Misquote {
    pub(super) fn fault(&self, ws: &Workspace, finding: &Finding, file: &Located) -> Fault {
        let source = Located { lines: Some(self.lines), ..file.clone() };
        let fault = |message| {
            Fault::new(Mistake::StaleSnippet, self.certainty, self.span, message).shown_by(
                ws,
                file,
                self.lines,
                "the source",
            )
        };
        let written = finding.slice(self.span);
        let (fault, title, edit) = match &self.code {
            Some(code) => {
                let message = format!(
                    "this differs from {}, which has `{}`",
                    place(&source),
                    shortened(code, LONGEST_SHOWN)
                );
                (fault(message), "Quote the source", Edit::replace(self.span, code))
            }
            None => (
                fault(format!("the source has no such line after {}", place(&source))),
                "Remove the line",
                removal(finding, self.span),
            ),
        };
        // If the source wraps its lines otherwise, the fix could unbalance the quote's brackets.
        let keeps_the_quote =
            open_brackets(written) == open_brackets(&edit.text) && !edit.text.contains('`');
        if keeps_the_quote { fault.fix(title, [edit]) } else { fault }
    }
}

/// `src/Vault.sol:4 at abc1234`
fn place(source: &Located) -> String {
    let version = source.pin.commit().map(|commit| format!(" at {}", short_commit(commit)));
    source.label() + &version.unwrap_or_default()
}

fn open_brackets(code: &str) -> [isize; 3] {
    let count = |bracket| code.matches(bracket).count().cast_signed();
    [('(', ')'), ('[', ']'), ('{', '}')].map(|(open, close)| count(open) - count(close))
}

/// The whole line goes, unless the author has written a remark on it.
fn removal(finding: &Finding, code: Span) -> Edit {
    let (text, line) = (&finding.text, finding.text.line_of(code.start));
    let has_remark = text.trim(text.line_span(line)).end > code.end;
    Edit::delete(if has_remark {
        code
    } else {
        Span::new(text.line_start(line), text.line_start(line + 1))
    })
}
