//! The report as a Word file. It is the Markdown report, so a firm's `report.md` shapes it too.
//!
//! docx-rs writes the body. It has no formulas or charts, so those are put in afterwards, and the whole is
//! packed with the styles, headers and footers of a reference document.

mod body;
mod chart;
mod formula;
mod inline;
mod package;
mod table;

use findings_syntax::Severity;

use self::package::Reference;
use crate::answers::AnswersError;
use crate::markdown::shown::{self, Extent};
use crate::report::Report;

/// The name of a firm's reference document.
pub(crate) const REFERENCE: &str = "reference.docx";

/// Turns an SVG into a PNG, and gives its width in the SVG's own pixels.
pub type Paint<'a> = &'a (dyn Fn(&[u8]) -> Option<(Vec<u8>, u32)> + Sync);

#[derive(Debug, thiserror::Error)]
pub enum WordError {
    #[error("{REFERENCE} cannot be read as a Word file; open it in Word and save it again")]
    Reference(#[from] AnswersError),
    #[error("cannot pack the Word file")]
    Packing(#[from] zip::result::ZipError),
}

pub(crate) fn write(
    report: &Report,
    markdown: &str,
    firms: Option<&[u8]>,
    paint: Paint,
) -> Result<Vec<u8>, WordError> {
    let reference =
        firms.map(Reference::read).transpose()?.unwrap_or_else(|| Reference::own(report));
    let events = shown::events(markdown, Extent::WholeReport);
    let body = body::write(report, &events, reference.text_width, paint);
    Ok(reference.packed(report, body)?)
}

/// As in the HTML.
const fn colour(severity: Option<Severity>) -> &'static str {
    match severity {
        Some(Severity::Critical) => "8C1230",
        Some(Severity::High) => "CB3327",
        Some(Severity::Medium) => "BD7000",
        Some(Severity::Low) => "2A6FB8",
        Some(Severity::Gas) => "2D7D68",
        Some(Severity::Informational) | None => "5F6B7E",
    }
}

/// The severity whose name is all of `words`.
fn severity_named(words: &str) -> Option<Severity> {
    Severity::ALL.into_iter().find(|it| it.name() == words.trim())
}
