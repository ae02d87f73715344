//! References to findings that are not there.

use std::cell::LazyCell;
use std::sync::Arc;

use findings_syntax::{Finding, key};
use findings_text::{nearest, paths};
use findings_workspace::{Filed, FindingFile, Reference, ReferenceForm};

use crate::{Check, Context, Level, Rule, Sink};

pub(super) const DEAD_REFERENCE: Rule = Rule {
    id: "dead-reference",
    level: Level::Warning,
    summary: "An id, a link or a `[[name]]` refers to a finding that is not there.",
    why: "The reader is sent to a finding that was renamed, merged or dismissed. An id counts only if your findings have ids like it, and its line speaks of no other audit.",
    bad: "--- findings/a.md\n---\nid: F-01\n---\n--- findings/b.md\n---\nid: F-02\n---\nThis makes F-07 worse.",
    good: "--- findings/a.md\n---\nid: F-01\n---\n--- findings/b.md\n---\nid: F-02\n---\nThis makes F-01 worse.",
    check: Check::Across(|ctx, out| {
        ctx.file.findings().for_each(|it| dead_reference(ctx, it.1, out))
    }),
};

fn dead_reference(ctx: &Context, finding: &Finding, out: &mut Sink) {
    if finding.in_report {
        return;
    }
    let set_aside = LazyCell::new(|| ctx.dismissed());
    for reference in ctx.references((ctx.file, finding)).iter().filter(|it| it.target.is_none()) {
        let written = finding.slice(reference.span);
        let (message, meant) = match dismissed(ctx, &set_aside, reference.form, written) {
            Some(Some(kept)) => (format!("`{written}` was dismissed as a duplicate"), Some(kept)),
            Some(None) => (format!("`{written}` was dismissed"), None),
            None => (format!("there is no finding `{written}`"), alike(ctx, reference, written)),
        };
        let repoint = |meant| ctx.repoint((ctx.file, finding).into(), reference, meant);
        match meant.and_then(repoint) {
            Some(edit) => out
                .report(reference.span, format!("{message}; did you mean `{}`?", edit.text))
                .unsafe_fix(format!("Change to `{}`", edit.text), edit),
            None => {
                out.report(reference.span, format!("{message}; name another, or take this out"))
            }
        };
    }
}

/// If `written` names a finding of the dismissed `files`, the one that was kept in its stead.
fn dismissed<'a>(
    ctx: &Context<'a>,
    files: &[Arc<FindingFile>],
    form: ReferenceForm,
    written: &str,
) -> Option<Option<Filed<'a>>> {
    let (_, gone) = files.iter().flat_map(|file| file.findings()).find(|(file, finding)| {
        finding.id.as_ref().is_some_and(|id| id.value == written)
            || (form != ReferenceForm::Id
                && file.path.file_stem().is_some_and(|it| it == stem(written)))
    })?;
    let kept = gone.field_text(key::DUPLICATE_OF);
    Some(kept.and_then(|kept| ctx.findings().find(|it| findings_dupes::label(ctx, *it) == kept)))
}

fn alike<'a>(ctx: &Context<'a>, reference: &Reference, written: &str) -> Option<Filed<'a>> {
    if reference.form == ReferenceForm::Id {
        return None;
    }
    let stem_of = |(file, _): &Filed<'a>| file.path.file_stem()?.to_str();
    let stems = ctx.findings().filter_map(|it| stem_of(&it));
    let meant = nearest(stem(written), stems)?;
    ctx.findings().find(|it| stem_of(it) == Some(meant))
}

fn stem(written: &str) -> &str {
    paths::file_name(written).trim_end_matches(".md")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::case;

    fn audit(text: &str) -> String {
        format!(
            "--- notes/flow.md\n--- findings/stale-price.md\n---\nid: F-01\ntitle: Stale price\n---\n\
             --- findings/dismissed/old.md\n---\nid: F-03\ntitle: Old\nduplicate_of: findings/stale-price.md\n---\n\
             --- findings/z.md\n---\nid: F-02\ntitle: Z\n---\n{text}"
        )
    }

    #[test]
    fn what_is_there_or_may_be_something_else_is_left_alone() {
        let text = "F-1, [[stale-price|it]], [[Stale price]], [[F-01]], [it](stale-price.md#impact).\n\n\
                    [[flow]], [[write-poc]], a[[i]], [[1, 2]], ERC-20, H-01, `x = F-09`, [docs](../docs/a.md).\n\n\
                    It is F-09 of the previous audit.";
        case(&DEAD_REFERENCE, &audit(text));
    }

    #[test]
    fn each_form_is_checked() {
        case(&DEAD_REFERENCE, &audit("See F-07.\n    ^^^^ no finding"));
        case(&DEAD_REFERENCE, &audit("See [[stale-prise]].\n      ^^^^^^^^^^^"))
            .fixed("[[stale-price]]");
        case(&DEAD_REFERENCE, &audit("See [it](gone.md).\n         ^^^^^^^ no finding"));
    }

    #[test]
    fn a_duplicate_leads_to_the_finding_that_was_kept() {
        case(&DEAD_REFERENCE, &audit("See F-03.\n    ^^^^ as a duplicate")).fixed("See F-01.");
        case(&DEAD_REFERENCE, &audit("[it](old.md)\n     ^^^^^^")).fixed("[it](stale-price.md)");
    }
}
