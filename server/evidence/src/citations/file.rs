//! Judges a cited file that is not there.
//!
//! An entry of `context` is a claim about this code. A name in a sentence may be about another
//! protocol, a test that the author has locally or a file still to be written, so more evidence is
//! asked for there.

use findings_syntax::{Citation, Finding, Origin, Role};
use findings_text::{Edit, paths};
use findings_workspace::{Absent, ReadError, Resolution, Workspace, history};

use crate::{Certainty, Fault, Mistake};

pub(super) fn fault(
    ws: &Workspace,
    finding: &Finding,
    citation: &Citation,
    resolution: &Resolution,
) -> Option<Fault> {
    // A path in a code block is mostly an import or a tool's output.
    let path = citation.path.as_ref().filter(|_| citation.origin != Origin::Fence)?;
    let fault =
        |certainty, message| Fault::new(Mistake::MissingFile, certainty, path.span, message);
    let (what, is_certain) = match resolution {
        Resolution::Missing { what, certain } => (what, *certain),
        // A symbolic link that leads out of the root, leads nowhere or is refused.
        Resolution::Opaque { why: ReadError::OutsideRoot, .. } => (&Absent::OutsideRoot, true),
        Resolution::Opaque {
            why: why @ (ReadError::NotFound | ReadError::LinkToHidden | ReadError::Io(_)),
            name,
        } => {
            return Some(fault(Certainty::Likely, format!("`{name}` {why}")));
        }
        _ => return None,
    };
    let written = &path.value;
    let is_our_link = citation.link.is_some() && holds_code_like(ws, written);
    let certainty = match what {
        Absent::Symbol(_) => return None,
        _ if is_in_absent_package(ws, written) => return None,
        // Someone else's report may be imported before its code is here.
        _ if finding.is_imported() && !holds_code_like(ws, written) => return None,
        _ if citation.origin == Origin::Context || is_our_link => Certainty::Certain,
        Absent::File => certainty_in_text(ws, finding, citation, written)?,
        // A relative link of the Markdown, or an import, starts from somewhere else.
        Absent::OutsideRoot => return None,
    };
    let certainty = if is_certain { certainty } else { certainty.min(Certainty::Likely) };
    Some(match (what, ws.nearest_path(written)) {
        (Absent::OutsideRoot, _) => fault(
            certainty,
            format!("`{written}` leads outside the root; expected a path from the root"),
        ),
        (_, Some(meant)) => {
            fault(certainty, format!("there is no file `{written}`; did you mean `{meant}`?"))
                .fix(format!("Change to `{meant}`"), path_fix(ws, finding, citation, &meant))
        }
        (_, None) => {
            fault(certainty, format!("there is no file `{written}`; expected a path from the root"))
        }
    })
}

/// Whether the code imports a file of that name from a package that is not installed.
fn is_in_absent_package(ws: &Workspace, path: &str) -> bool {
    let missing = &ws.imported_dependencies().missing;
    missing.iter().any(|import| {
        !import.starts_with('.') && paths::file_name(import) == paths::file_name(path)
    })
}

/// The edit that makes `citation` name the file `name`, if it has a path.
pub fn path_fix(
    ws: &Workspace,
    finding: &Finding,
    citation: &Citation,
    name: &str,
) -> Option<Edit> {
    let in_repository = paths::under(history::repository_of(ws, name), name).unwrap_or(name);
    let written =
        if citation.link.is_some() { paths::url_encoded(in_repository) } else { name.to_owned() };
    Some(finding.respell(citation, citation.path.as_ref()?.span, &written))
}

/// How sure it is that a missing path in a sentence was meant to be one of this audit's files.
fn certainty_in_text(
    ws: &Workspace,
    finding: &Finding,
    citation: &Citation,
    path: &str,
) -> Option<Certainty> {
    if !holds_code_like(ws, path) {
        return None;
    }
    let folder = paths::parent(path);
    let is_in_our_folder = !folder.is_empty()
        && ws.listing().folders.iter().any(|ours| paths::ends_with(ours, folder));
    let role = finding.role_at(citation.span.start);
    let tells_of_other_files = matches!(
        role,
        Some(Role::Poc | Role::Recommendation | Role::References | Role::Discussion)
    );
    // A test may be the author's own, and a dependency may not be installed.
    let may_be_elsewhere = !ws.role_of(path).is_production() || path.starts_with('@');
    match finding.has_lines(citation) {
        true if !may_be_elsewhere => {
            Some(if is_in_our_folder { Certainty::Certain } else { Certainty::Likely })
        }
        _ if tells_of_other_files => None,
        true => is_in_our_folder.then_some(Certainty::Likely),
        false if may_be_elsewhere => None,
        false if is_in_our_folder => Some(Certainty::Likely),
        false => (citation.symbol.is_some() && ws.nearest_path(path).is_some())
            .then_some(Certainty::Possible),
    }
}

/// Whether the workspace has any file of the same kind as `path`. A judge who reads submissions may
/// have no code at all.
pub fn holds_code_like(ws: &Workspace, path: &str) -> bool {
    let extension = path.rfind('.').map_or("", |at| &path[at..]);
    *ws.memo(extension.to_owned(), |ws| {
        ws.listing().file_names().any(|name| name.ends_with(extension))
    })
}
