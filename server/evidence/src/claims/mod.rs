//! What a finding says that a function does or lacks, held against the facts of that function.
//!
//! The code settles few claims, and one is called false only where every function that it could mean
//! refutes it. Beside the others we put the lines that bear on them most, and judge nothing.

mod about;
mod bearing;
mod members;
mod named;
mod overflow;
mod reading;
mod redundant;
mod shown;
mod topics;
mod verdict;

use findings_syntax::Finding;
use findings_text::Span;
use findings_workspace::functions::Functions;
use findings_workspace::{Usage, Workspace};

use self::about::ClaimReader;
pub use self::named::NamedFunction;
pub use self::shown::{Shown, ShownClaim};
use self::topics::claims_in;
use crate::{ReceiptRow, Subject};

/// The rows of the claims that are put so plainly that the code may settle them.
pub(crate) fn entries(ws: &Workspace, finding: &Finding, subject: &Subject) -> Vec<ReceiptRow> {
    let reader = ClaimReader::new(ws, finding, subject);
    let mut rows = reader.redundant_fixes();
    for claim in claims_in(finding).iter().filter(|it| it.may_be_settled()) {
        rows.extend(reader.assertions(claim));
        rows.extend(reader.absent_members(claim));
        rows.extend(reader.silent_overflow(claim));
    }
    rows
}

/// Every claim of `finding` about some function, with the lines that bear on it.
pub(crate) fn shown(ws: &Workspace, finding: &Finding, subject: &Subject) -> Vec<ShownClaim> {
    ClaimReader::new(ws, finding, subject).shown(claims_in(finding))
}

/// The functions that the name at `offset` means, each with the contract that it is named with, and the
/// span of that name.
pub fn functions_at<T>(
    ws: &Workspace,
    finding: &Finding,
    offset: usize,
    answer: impl FnOnce(Functions, Span, &[NamedFunction]) -> T,
) -> Option<T> {
    let subject = Subject::of(ws, finding);
    let reader = ClaimReader::new(ws, finding, &subject);
    let named = reader.named_in(finding.text.line_around(offset));
    let name = named
        .iter()
        .find(|it| it.is_marked && it.usage == Usage::Callable && it.span.touches(offset))?;
    Some(answer(reader.functions, name.span, &reader.meant_by(name)))
}
