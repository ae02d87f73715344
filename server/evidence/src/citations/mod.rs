//! Judges each cited file and each cited line. A qualified name is judged among the names.

mod file;
mod label;
mod placement;
mod range;
mod topic;

use findings_syntax::{Citation, Finding};
use findings_text::listed;
use findings_workspace::{Absent, Located, Pin, Resolution, Workspace};

pub use self::file::{holds_code_like, path_fix};
use self::placement::{Placement, Placing};
use self::topic::FindingNames;
use crate::quotation::ComparedBlock;
use crate::{Kind, ReceiptRow};

/// At most this many citations of one finding are held against what stands beside them, because each
/// is compared with the whole of its file.
const MOST_PLACED: usize = 400;

pub(crate) fn entries(
    ws: &Workspace,
    finding: &Finding,
    blocks: &[ComparedBlock],
) -> Vec<ReceiptRow> {
    let names = FindingNames::of(finding);
    let mut entries: Vec<ReceiptRow> = Vec::new();
    for (index, citation) in finding.citations.iter().enumerate() {
        if citation.path.is_none() && !citation.is_bare() {
            continue;
        }
        let resolution = ws.resolve(finding, citation);
        let fault = file::fault(ws, finding, citation, &resolution)
            .or_else(|| range::fault(ws, finding, citation, &resolution));
        let entry = match (&resolution, fault) {
            (Resolution::Found(located), Some(fault)) => {
                ReceiptRow::faulted(Kind::Citation, citation.span, fault).at(located)
            }
            (_, Some(fault)) => ReceiptRow::faulted(Kind::Citation, citation.span, fault),
            (Resolution::Found(located), None) if entries.len() < MOST_PLACED => {
                let placement =
                    Placing { ws, finding, index, citation, located }.judge(blocks, &names);
                found(citation, located, placement)
                    .with(label::fault(ws, finding, citation, located))
            }
            (Resolution::Found(located), None) => found(
                citation,
                located,
                Placement::Unknown("the finding has too many citations to compare each".into()),
            ),
            (other, None) => not_found(citation, other),
        };
        entries.push(entry);
    }
    entries
}

fn found(citation: &Citation, located: &Located, placement: Placement) -> ReceiptRow {
    let (kind, span) = (Kind::Citation, citation.span);
    let entry = match placement {
        Placement::Misplaced(fault) => ReceiptRow::faulted(kind, span, *fault),
        Placement::Unknown(reason) => ReceiptRow::unchecked(kind, span, reason),
        Placement::Holds(what) => ReceiptRow::verified(kind, span, format!("it holds {what}")),
        Placement::NothingSaid
            if matches!(located.pin, Pin::Unreadable { .. }) && citation.lines.is_some() =>
        {
            ReceiptRow::unchecked(
                kind,
                span,
                "the pinned commit cannot be read, and the working copy may have other lines",
            )
        }
        Placement::NothingSaid if citation.lines.is_some() => ReceiptRow::unchecked(
            kind,
            span,
            "nothing that the finding names or quotes was found at these lines",
        ),
        Placement::NothingSaid => ReceiptRow::verified(kind, span, "the file exists"),
    };
    entry.at(located)
}

fn not_found(citation: &Citation, resolution: &Resolution) -> ReceiptRow {
    let reason = match resolution {
        Resolution::Missing { what: Absent::Symbol(file), .. } => {
            let located = Located::new(file.clone(), None, None);
            return ReceiptRow::verified(Kind::Citation, citation.span, "the file exists")
                .at(&located);
        }
        Resolution::Missing { .. } => {
            "the file is not under the root, and may be another project's or a new one".into()
        }
        Resolution::Opaque { name, why } => format!("`{name}` {why}"),
        Resolution::Ambiguous(names) => {
            format!("it may mean any of {}", listed(names.iter().take(4)))
        }
        Resolution::External => "it leads to another repository".into(),
        _ if citation.is_bare() => "the text does not tell which file the lines are in".into(),
        _ => "the code is still being read".into(),
    };
    ReceiptRow::unchecked(Kind::Citation, citation.span, reason)
}
