//! Judges cited lines that run backwards or do not exist.

use findings_syntax::{Citation, CitedLines, Finding, LineStyle, Origin, Role};
use findings_text::{Lines, plural};
use findings_workspace::{Located, Pin, ReadError, Resolution, Workspace, short_commit};

use crate::{Certainty, Fault, Mistake};

pub(super) fn fault(
    ws: &Workspace,
    finding: &Finding,
    citation: &Citation,
    resolution: &Resolution,
) -> Option<Fault> {
    let cited = citation.lines?;
    let fault =
        |certainty, message| Fault::new(Mistake::InvalidLineRange, certainty, cited.span, message);
    let located = match resolution {
        // A test's output, or its PoC, speaks of a test file that the author has added to.
        Resolution::Found(located)
            if ws.role_of(&located.file.name).is_for_testing()
                && (citation.origin == Origin::Fence
                    || finding.role_at(citation.span.start) == Some(Role::Poc)) =>
        {
            return None;
        }
        Resolution::Found(located) => Some(located),
        Resolution::Opaque { name, why: ReadError::NotAFile } => {
            return Some(fault(
                Certainty::Certain,
                format!("`{name}` is a folder; expected lines of a file"),
            ));
        }
        // Another repository's link, or a tool's output, is not the author's to correct.
        _ if citation.link.is_some() || citation.origin == Origin::Fence => return None,
        _ if citation.is_bare() => {
            let (line, longest) = (cited.value.first.max(cited.value.last), longest_file(ws)?);
            let message = format!(
                "there is no line {line} in any file of the code; the longest has {longest}"
            );
            return (line > longest).then(|| fault(Certainty::Possible, message));
        }
        _ => None,
    };
    let (message, meant) = flaw(cited, located)?;
    let is_sure = located.is_none_or(|located| is_sure(ws, citation, located));
    let fault = fault(if is_sure { Certainty::Certain } else { Certainty::Likely }, message);
    // Either number may be the slip, so every fix is a guess.
    Some(match meant {
        Some(_) if cited.style == LineStyle::Gutter => fault,
        Some((title, lines)) => fault.fix(title, finding.renumber(citation, lines)),
        None => fault,
    })
}

/// The number of lines of the longest source file.
fn longest_file(ws: &Workspace) -> Option<usize> {
    *ws.memo((), |ws| {
        ws.over_all_sources(|ws| {
            let names =
                ws.listing().files.iter().filter(|name| findings_syntax::is_contract_file(name));
            names.filter_map(|name| Some(ws.file(name).ok()?.text.line_count())).max()
        })
    })
}

/// What is wrong, and the lines that may have been meant.
fn flaw(cited: CitedLines, located: Option<&Located>) -> Option<(String, Option<(String, Lines)>)> {
    let Lines { first, last } = cited.value;
    if last < first {
        let swap = (last > 0).then(|| ("Swap the line numbers".into(), Lines::new(last, first)));
        return Some((
            format!(
                "the range ends at line {last}, before line {first}; expected the lower number first"
            ),
            swap,
        ));
    }
    if first == 0 {
        return Some((
            "there is no line 0; lines count from 1".into(),
            Some(("Start at line 1".into(), Lines::new(1, last.max(1)))),
        ));
    }
    let located = located?;
    let count = located.file.text.line_count();
    let clamp = (first <= count)
        .then(|| (format!("End the range at line {count}"), Lines::new(first, count)));
    let past = if first <= count { last } else { first };
    let (name, length) = (&located.file.name, plural(count, "line"));
    (last > count).then(|| {
        (format!("there is no line {past}: `{name}` has {length}{}", version(&located.pin)), clamp)
    })
}

/// The words that say which version of a file was read.
pub(super) fn version(pin: &Pin) -> String {
    match pin {
        Pin::None => String::new(),
        Pin::Read { commit } => format!(" at commit {}", short_commit(commit)),
        Pin::Unreadable { .. } => {
            " in the working copy, which stands in for the pinned commit".into()
        }
    }
}

/// In the text, the name of a test or a dependency may as well be that of another project's.
fn is_sure(ws: &Workspace, citation: &Citation, located: &Located) -> bool {
    located.certain
        && match citation.origin {
            Origin::Context => true,
            Origin::Prose => ws.is_in_scope(&located.file.name),
            Origin::Fence => false,
        }
}
