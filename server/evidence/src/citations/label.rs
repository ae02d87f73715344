//! Judges a link whose label names another file, or other lines, than its address.

use findings_syntax::{Citation, Finding};
use findings_text::{Edit, paths};
use findings_workspace::{Located, Workspace};

use crate::{Certainty, Fault, Mistake};

pub(super) fn fault(
    ws: &Workspace,
    finding: &Finding,
    citation: &Citation,
    target: &Located,
) -> Option<Fault> {
    let (file, lines) = finding.labelled_place(citation);
    let fault =
        |span, message| Fault::new(Mistake::MislabelledLink, Certainty::Likely, span, message);
    let real = paths::file_name(&target.file.name);
    // "The call to `Pool.sol`" says what happens at the link.
    let is_only_a_place = finding.label_of(citation)?.split_whitespace().count() <= 3;
    // A label that is no file's name is a slip of the pen, or a contract's name, and misleads nobody.
    let other_file = file.filter(|it| {
        let named = paths::file_name(&it.value);
        is_only_a_place
            && !named.eq_ignore_ascii_case(real)
            && ws.listing().ending_with(named).next().is_some()
    });
    if let Some(named) = other_file {
        let message =
            format!("the label says `{}`, but the link leads to `{}`", named.value, target.label());
        return Some(
            fault(named.span, message)
                .fix(format!("Label it `{real}`"), [Edit::replace(named.span, real)]),
        );
    }
    let (said, linked) = (lines?, citation.lines?.value);
    let message =
        format!("the label says line {}, but the link leads to {real}:{linked}", said.value);
    let statement = ws
        .code_of(target)
        .zip(target.valid_lines())
        .map_or(linked, |(code, it)| code.statement_around(it));
    (!said.value.overlaps(statement)).then(|| {
        let relabel = [Edit::replace(said.span, said.style.write(linked))];
        let fault = fault(said.span, message).fix(format!("Label it {linked}"), relabel);
        let exists = Located { lines: Some(said.value), ..target.clone() }.valid_lines();
        let relink = exists
            .zip(citation.lines)
            .map(|(lines, it)| Edit::replace(it.span, it.style.write(lines)));
        match relink {
            Some(edit) => fault.fix(format!("Link to line {}", said.value), [edit]),
            None => fault,
        }
    })
}
