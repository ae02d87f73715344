//! Keeps the text of an imported report that belongs to no finding.

use findings_syntax::{Document, Shape, file_stem};
use findings_text::Span;
use findings_workspace::{REST_SUFFIX, Step, Workspace};

use crate::markdown;

/// The file for the rest of `document`, unless there is no rest or a file has it already. `name` is the source's.
pub(super) fn kept(ws: &Workspace, document: &Document, name: &str) -> Option<Step> {
    let (text, findings) = (&document.text, &document.findings);
    let starts = [0].into_iter().chain(findings.iter().map(|it| it.span.end));
    let ends = findings.iter().map(|it| it.span.start).chain([text.len()]);
    let pieces = starts.zip(ends).map(|(start, end)| text.slice(Span::new(start, end.max(start))));
    let rest = markdown::blocks(pieces.map(|it| it.trim_matches(['\r', '\n', '\u{FEFF}']))) + "\n";
    if document.shape != Shape::Report || !rest.contains(char::is_alphanumeric) {
        return None;
    }
    let (folder, stem) = (ws.beside_findings("imported"), file_stem(name));
    let numbered = (1..).map(|number| match number {
        1 => folder.join(format!("{stem}{REST_SUFFIX}")),
        _ => folder.join(format!("{stem}-{number}{REST_SUFFIX}")),
    });
    for path in numbered {
        let name = ws.name_of(&path);
        if ws.entry(&name).is_none() {
            return Some(Step::Create { path, text: rest });
        } else if ws.file(&name).is_ok_and(|it| it.text.as_str() == rest) {
            break;
        }
    }
    None
}
