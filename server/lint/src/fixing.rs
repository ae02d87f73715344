//! Makes every fix in a file, round after round, until none is left.

use findings_syntax::{Edit, Span, Text};
use findings_workspace::{FindingFile, Workspace};

use crate::{Diagnostic, Fix, check};

/// Fixes that have not settled by now are undoing each other.
const MOST_ROUNDS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Safety {
    SafeOnly,
    /// Also the fixes that change what the finding claims.
    AllowUnsafe,
}

pub struct Fixed {
    pub text: Text,
    /// How many fixes were made.
    pub count: usize,
}

/// The text of `file` with all its fixes made, if it has any.
pub fn fix_all(ws: &Workspace, file: &FindingFile, safety: Safety) -> Option<Fixed> {
    let mut snapshot = ws.fork();
    let mut fixed = Fixed { text: file.text().clone(), count: 0 };
    for _ in 0..MOST_ROUNDS {
        let ws = snapshot.workspace();
        let diagnostics = check(&ws, ws.document(&file.path)?);
        let fixes = independent_fixes(&diagnostics, safety);
        let text = Text::new(Edit::apply(&fixed.text, fixes.iter().flat_map(|fix| &fix.edits)));
        if text == fixed.text {
            break;
        }
        snapshot.set_text(&file.path, text.clone());
        // A round that loses a finding is a bug in a fix, and the author must not pay for it.
        let left = snapshot
            .workspace()
            .document(&file.path)
            .map_or(0, |file| file.document.findings.len());
        if left < file.document.findings.len() {
            break;
        }
        fixed = Fixed { text, count: fixed.count + fixes.len() };
    }
    (fixed.count > 0).then_some(fixed)
}

impl Diagnostic {
    /// The fix that [`fix_all`] makes. Among several guesses it makes none.
    pub fn bulk_fix(&self, safety: Safety) -> Option<&Fix> {
        let bulk = || self.fixes.iter().filter(|fix| fix.is_bulk());
        let only_guess =
            || bulk().next().filter(|_| safety == Safety::AllowUnsafe && bulk().count() == 1);
        bulk().find(|fix| fix.is_safe).or_else(only_guess)
    }
}

/// Fixes that touch no text in common. The others wait for the next round.
fn independent_fixes(diagnostics: &[Diagnostic], safety: Safety) -> Vec<&Fix> {
    let extent = |fix: &Fix| fix.edits.iter().map(|edit| edit.span).reduce(Span::join);
    let fixes = diagnostics.iter().filter_map(|diagnostic| diagnostic.bulk_fix(safety));
    let mut fixes: Vec<(Span, &Fix)> = fixes.filter_map(|fix| Some((extent(fix)?, fix))).collect();
    fixes.sort_by_key(|(extent, _)| *extent);
    fixes.dedup_by(|next, kept| next.0.meets(kept.0));
    fixes.into_iter().map(|(_, fix)| fix).collect()
}
