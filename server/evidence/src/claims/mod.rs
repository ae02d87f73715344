//! Holds what a sentence says of a function against that function: who may call it, whether it is
//! guarded, its visibility and mutability, and whether it emits an event.
//!
//! A claim is called false only where every function that it could mean plainly refutes it.

mod function;
mod reading;

use findings_code::solidity::is_solidity;
use findings_syntax::Finding;
use findings_text::{Span, shortened};
use findings_workspace::{Located, Symbol, Workspace, history};

use self::function::{FunctionText, Truth};
use self::reading::Assertion;
use crate::names::Mention;
use crate::sentence::{Sentence, describes_code, uses_in_prose};
use crate::{Certainty, Fault, Kind, Mistake, ReceiptRow, Subject};

/// Each name's sentence is read word by word, so only so many names of one finding are.
const MOST_READ: usize = 400;

pub(crate) fn entries(
    ws: &Workspace,
    finding: &Finding,
    subject: &Subject,
    mentions: &[Mention],
) -> Vec<ReceiptRow> {
    let names = mentions.iter().filter(|it| !it.is_member && !it.is_in_phrase && it.owns.is_none());
    let judge = |mention: &Mention| {
        let (claim, span) = Assertion::about(finding, mention)?;
        let functions = functions_named(ws, finding, subject, mention);
        let answers: Vec<Truth> =
            functions.iter().map(|function| function.answer(ws, &claim)).collect();
        let first = functions.first()?;
        let entry = match &answers[0] {
            Truth::Refuted(refutation)
                if answers.iter().all(|it| matches!(it, Truth::Refuted(_))) =>
            {
                if refutation.modifier.as_ref().is_some_and(|it| is_discussed(finding, it, span)) {
                    return Some(ReceiptRow::unchecked(
                        Kind::Claim,
                        span,
                        "the finding itself discusses the modifier that would refute it",
                    ));
                }
                let (text, line) = (&first.located.file.text, refutation.line);
                let message = format!(
                    "`{}` {}: {}:{line} has `{}`",
                    finding.slice(mention.span),
                    refutation.truth,
                    first.located.file.name,
                    shortened(text.line(line).trim(), 120)
                );
                let fault = Fault::new(Mistake::FalseClaim, Certainty::Likely, span, message);
                ReceiptRow::faulted(
                    Kind::Claim,
                    span,
                    fault.shown_by(
                        ws,
                        &first.located,
                        findings_text::Lines::one(line),
                        "this refutes it",
                    ),
                )
            }
            _ if answers.iter().all(|it| matches!(it, Truth::Borne)) => {
                ReceiptRow::verified(Kind::Claim, span, "the function's header bears it out")
            }
            _ => {
                ReceiptRow::unchecked(Kind::Claim, span, "the function does not plainly refute it")
            }
        };
        Some(entry.at(&first.located))
    };
    names.take(MOST_READ).filter_map(judge).collect()
}

/// Every function with a body that `mention` could mean, in the version that the finding describes.
fn functions_named(
    ws: &Workspace,
    finding: &Finding,
    subject: &Subject,
    mention: &Mention,
) -> Vec<FunctionText> {
    let name = finding.slice(mention.span);
    let files: Vec<Located> = match mention.of {
        Some(citation) => Vec::from_iter(ws.resolve(finding, citation).located()),
        None => {
            let commit = subject.commit.as_deref();
            let at_pin = |symbol: Symbol| {
                Some(Located::new(
                    history::version_of(ws, &symbol.file.name, commit)?,
                    None,
                    commit,
                ))
            };
            let mut declarers = ws.declarations_named(name);
            declarers.dedup_by(|a, b| a.file.name == b.file.name);
            declarers.into_iter().filter_map(at_pin).collect()
        }
    };
    let in_file = |located: &Located| {
        let is_meant = |it: &Symbol| {
            it.name() == name && it.declaration().kind.is_callable() && it.is_implemented()
        };
        let symbols: Vec<Symbol> = Symbol::all_in(&located.file).filter(is_meant).collect();
        symbols.into_iter().map(|symbol| FunctionText::new(symbol, located)).collect::<Vec<_>>()
    };
    let is_read = |it: &&Located| is_solidity(&it.file.name) && !it.file.outline().has_errors;
    files.iter().filter(is_read).flat_map(in_file).collect()
}

/// Whether the finding speaks of `modifier` as a thing that is there, outside the claim at `claim`. The
/// flaw may then be in the modifier.
fn is_discussed(finding: &Finding, modifier: &str, claim: Span) -> bool {
    uses_in_prose(finding, modifier).any(|span| {
        !claim.covers(span)
            && describes_code(finding, span.start)
            && !Sentence::around(finding, span).sets_apart()
    })
}
