//! The claims of a finding that a guard in the code seems to bear on. An agent is told of each once: it may
//! be right, and then there is nothing to mend.

use std::hash::BuildHasher;

use anyhow::Result;
use findings_evidence::{Shown, Status, receipt, shown_claims};
use findings_text::{Span, one_line};
use findings_workspace::{Change, Filed, FindingFile};
use rustc_hash::FxBuildHasher;

use crate::Context;
use crate::audit::Audit;

/// In the root. It holds a number for each claim, and none of its words.
const TOLD: &str = ".findings/told";
const MOST_REMEMBERED: usize = 4000;

pub(super) struct GuardedClaim<'a> {
    pub file: &'a FindingFile,
    pub span: Span,
    pub shown: Shown,
    key: String,
}

/// Those of `audit` that the agent of that `session` has not heard of.
pub(super) fn untold<'a>(ctx: &Context, audit: &'a Audit, session: &str) -> Vec<GuardedClaim<'a>> {
    let (ws, mut found) = (audit.workspace(), Vec::new());
    let told = ctx.read_text(&ws.root().join(TOLD)).unwrap_or_default();
    // This needs no receipt, so it runs while another thread makes that.
    let is_guarded = |(file, finding): &Filed| {
        shown_claims(&ws, file, finding).iter().any(|it| it.shown.has_telling_guard)
    };
    for (file, finding) in audit.passages().into_iter().filter(is_guarded) {
        for row in receipt(&ws, file, finding).with_code() {
            let words = one_line(finding.slice(row.span));
            let key = format!("{:016x}", FxBuildHasher.hash_one((session, &file.path, words)));
            let shown =
                row.shown.filter(|it| it.has_telling_guard && row.status == Status::Unchecked);
            let is_new = !told.contains(&key);
            found.extend(shown.filter(|_| is_new).map(|shown| GuardedClaim {
                file,
                span: row.span,
                shown: *shown,
                key,
            }));
        }
    }
    found
}

pub(super) fn remember(ctx: &Context, audit: &Audit, claims: &[GuardedClaim]) -> Result<()> {
    let root = audit.workspace().root();
    if claims.is_empty() {
        return Ok(());
    }
    ctx.state_folder(root)?;
    let told = ctx.read_text(&root.join(TOLD)).unwrap_or_default();
    let all = claims.iter().map(|claim| claim.key.as_str()).chain(told.lines());
    let lines = String::from_iter(all.take(MOST_REMEMBERED).flat_map(|key| [key, "\n"]));
    ctx.save(root, &Change::default().write(root.join(TOLD), lines, true))
}
