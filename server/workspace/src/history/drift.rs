//! The fix review: what became of each piece of code that a finding cites.

use findings_syntax::{Citation, Finding};
use findings_text::diff;
use findings_text::{Lines, Text};

use super::trace::successor;
use super::{commit_of, hunks, pin_at, pin_of, trace};
use crate::symbols::code::{TokenId, token_id};
use crate::{
    Drift, HistoryError, Located, Pin, Place, Resolution, Trace, Workspace, is_place, outgoing,
};

#[derive(Default)]
pub struct FindingDrift<'f> {
    pub rows: Vec<DriftRow<'f>>,
    /// Why some citations have no row.
    pub unreadable: Vec<HistoryError>,
    /// Citations that have no row because nothing says which commit they mean.
    pub unpinned: usize,
    /// Citations of a file or of lines that the commit does not have.
    pub unresolved: Vec<&'f Citation>,
}

pub struct DriftRow<'f> {
    pub citation: &'f Citation,
    /// The code at the commit that the comparison starts from.
    pub before: Located,
    pub after: Trace,
}

/// Compares what `finding` cites at the revision `from` (else its pin) and at `to` (else the
/// working copy). Lines that are pinned to another commit are first followed to `from`.
pub fn drift<'f>(
    ws: &Workspace,
    finding: &'f Finding,
    from: Option<&str>,
    to: Option<&str>,
) -> FindingDrift<'f> {
    let mut drift = FindingDrift::default();
    let pin = pin_of(ws, finding);
    let is_audited =
        |citation: &&Citation| is_place(citation) && pin_at(ws, finding, citation.span) == pin;
    for citation in finding.citations.iter().filter(is_audited) {
        let own = citation.commit();
        let pins = [own.or(pin.as_deref()), from].into_iter().flatten();
        let mut attempts: Vec<Resolution> =
            pins.map(|pin| ws.resolve_in(finding, citation, Some(pin))).collect();
        let is_read = |attempt: &Resolution| {
            matches!(attempt, Resolution::Found(Located { pin: Pin::Read { .. }, .. }))
        };
        let Some(last) = attempts.len().checked_sub(1) else {
            drift.unpinned +=
                usize::from(ws.resolve_in(finding, citation, None).located().is_some());
            continue;
        };
        match attempts.swap_remove(attempts.iter().position(is_read).unwrap_or(last)) {
            Resolution::Found(Located { pin: Pin::Unreadable { why, .. }, .. }) => {
                drift.unreadable.push(why)
            }
            Resolution::Found(located)
                if located.pin != Pin::None && located.lines == located.valid_lines() =>
            {
                match compare(ws, citation, located, from, to) {
                    Ok(row) => drift.rows.push(row),
                    Err(why) => drift.unreadable.push(why),
                }
            }
            Resolution::Found(_) | Resolution::Missing { .. } | Resolution::Ambiguous(_)
                if citation.path.is_some() || citation.is_bare() =>
            {
                drift.unresolved.push(citation)
            }
            _ => {}
        }
    }
    drift
}

fn compare<'f>(
    ws: &Workspace,
    citation: &'f Citation,
    mut before: Located,
    from: Option<&str>,
    to: Option<&str>,
) -> Result<DriftRow<'f>, HistoryError> {
    let name = before.file.name.clone();
    let to = to.map(|to| commit_of(ws, &name, to)).transpose()?;
    if let Some(commit) = from.map(|from| commit_of(ws, &name, from)).transpose()?
        && let Trace { drift, place: Some(Place { file, lines }) } =
            trace(ws, &before, Some(&commit))
        && drift != Drift::Deleted
    {
        before = Located { file, lines, pin: Pin::Read { commit }, ..before };
    }
    Ok(DriftRow { citation, after: trace(ws, &before, to.as_deref()), before })
}

impl DriftRow<'_> {
    /// Where the code was and is: `src/Vault.sol:5-9 → 7-11`.
    pub fn description(&self) -> String {
        let now =
            self.place().filter(|now| now.label() != self.before.label()).map(|now| {
                match now.lines {
                    Some(lines) if now.file.name == self.before.file.name => format!(" → {lines}"),
                    _ => format!(" → {}", now.label()),
                }
            });
        let note = match self.changed_function() {
            Some(function) => format!(" (other code in {function} changed)"),
            None if self.after.drift == Drift::Reformatted => {
                " (only comments or layout)".to_owned()
            }
            None => String::new(),
        };
        format!("{}{}{note}", self.before.label(), now.unwrap_or_default())
    }

    /// Where the code is now.
    pub fn place(&self) -> Option<&Place> {
        self.after.place.as_ref().filter(|_| self.after.drift != Drift::Deleted)
    }

    /// The function around cited code that stayed the same, if the rest of it did not. A fix is
    /// often a line beside the cited ones.
    pub fn changed_function(&self) -> Option<String> {
        let (old, new) =
            (&self.before.file, &self.place().filter(|_| self.after.drift.is_same_code())?.file);
        if old.text == new.text {
            return None;
        }
        let function = old.outline().callables_in(self.before.lines?).next()?;
        let language = old.language_or_default();
        let code = |text: &str| -> Vec<TokenId> {
            language.code_tokens(text).map(|token| token_id(language, token.text(text))).collect()
        };
        let is_changed = successor(old, function, new).is_none_or(|now| {
            code(old.text.slice(function.span)) != code(new.text.slice(now.span))
                || old.nesting_on(function.lines) != new.nesting_on(now.lines)
        });
        is_changed.then(|| old.outline().qualified_name(function))
    }

    /// The hunks of a unified diff of the cited lines, numbered as in the files. It may be shared.
    pub fn diff(&self, ws: &Workspace) -> String {
        fn side(place: Option<(&Text, Option<Lines>)>) -> (usize, Vec<&str>) {
            let Some((text, lines)) = place else { return (0, Vec::new()) };
            let lines = lines.unwrap_or(Lines::new(1, text.line_count()));
            (lines.first, (lines.first..=lines.last).map(|line| text.line(line)).collect())
        }
        let before = outgoing::code(ws, &self.before.file);
        let after = self.place().map(|place| (outgoing::code(ws, &place.file), place.lines));
        let (old_first, old) = side(Some((&before.text, self.before.lines)));
        let (new_first, new) = side(after.as_ref().map(|(file, lines)| (&file.text, *lines)));
        let steps = diff::steps(&old, &new);
        let hunks = diff::hunks(steps, 3);
        hunks
            .iter()
            .map(|steps| hunks::written(steps, (old_first, &old), (new_first, &new)))
            .collect()
    }
}
