//! The fix review as a page: an entry for each finding, and then the changes that none explains.

use findings_ide::features::drift::describe;
use findings_poc::fix::FixVerdict;
use findings_poc::{PocOutcome, Proved};
use findings_syntax::Status;
use findings_text::page::{Button, Destination, Inline, Tone, code, line_break, link, toned};
use findings_text::{Page, inline, listed, plural};
use findings_workspace::Drift::{Changed, Deleted, Moved, Unchanged};
use findings_workspace::{DriftRow, Unexplained, Workspace, short_commit};

use super::{Comparison, Drift, Entry, RUN_POCS};
use crate::Context;

pub(super) fn of(
    ctx: &Context,
    ws: &Workspace,
    asked: &Drift,
    comparison: &Comparison,
    unexplained: &[Unexplained],
) -> Page {
    let mut page = Page::marked("Drift");
    page.heading(1, "Drift");
    let to = asked.to.as_deref().map(short_commit);
    if comparison.0.iter().any(|it| it.poc.is_some()) {
        let button = Button::new("Run the PoCs on both versions", RUN_POCS);
        page.buttons([button.with("from", asked.from.clone()).with("to", asked.to.clone())]);
    }
    // In a fix review no finding may be passed over, whether it cites code or not.
    let is_listed = |it: &&Entry| {
        let is_reviewed = ws.settings().fix_commit.is_some()
            && it.filed.0.findings().any(|own| own.1.span == it.filed.1.span);
        is_reviewed || !it.drift.rows.is_empty() || !it.drift.unresolved.is_empty()
    };
    let mut entries = Vec::from_iter(comparison.0.iter().filter(is_listed));
    entries.sort_by_key(|it| it.review.hunks.is_empty());
    entries.into_iter().for_each(|it| entry(ctx, &mut page, it, to));
    if !unexplained.is_empty() {
        page.heading(2, "Changes that no finding explains");
        page.table(
            ["File", "Where", "Lines"],
            unexplained.iter().map(|it| {
                [
                    file_of(ws, it, to.is_none()),
                    it.name.as_ref().map_or(it.status.into(), code),
                    format!("+{} −{}", it.added, it.removed).into(),
                ]
            }),
        );
        page.paragraph(inline![code("findings drift --unexplained"), " shows their diffs."]);
    }
    page.rule();
    // A saved page outlives the warnings, so it names the gaps too.
    comparison
        .gaps()
        .iter()
        .for_each(|cause| page.paragraph(format!("Some citations are left out: {cause}.")));
    page.paragraph(inline![
        summary(comparison),
        " Changed code need not be fixed, and a fix may lie elsewhere."
    ]);
    page
}

pub(super) fn of_unexplained(ws: &Workspace, changes: &[Unexplained]) -> Page {
    let mut page = Page::marked("Unexplained changes");
    page.heading(1, format!("{} that no finding explains", plural(changes.len(), "change")));
    for change in changes {
        page.paragraph(inline![
            file_of(ws, change, false),
            ": ",
            change.name.as_ref().map_or(change.status.into(), code)
        ]);
        page.code_block("diff", &change.diff);
    }
    page
}

fn entry(
    ctx: &Context,
    page: &mut Page,
    Entry { filed, drift, review, poc }: &Entry,
    to: Option<&str>,
) {
    let from = drift.rows.first().and_then(|row| row.before.pin.commit()).map(short_commit);
    let status = Status::of(filed.1).unwrap_or_default();
    page.heading(2, filed.1.rated_heading());
    page.paragraph(inline![
        ctx.link_to(*filed),
        from.map(|it| inline![", since ", code(it)]),
        to.map(|it| inline![", at ", code(it)])
    ]);
    let commits = review
        .all_commits()
        .into_iter()
        .map(|it| inline![code(short_commit(&it.id)), " ", &it.subject]);
    let commits = (!review.all_commits().is_empty()).then(|| Inline::join(commits, line_break()));
    let mut rows = Vec::from_iter(&drift.rows);
    rows.sort_by_key(|row| (&row.before.file.name, row.before.lines));
    rows.dedup_by_key(|row| row.before.label());
    let cited = |row: &&DriftRow| {
        let tone = if row.after.drift.is_same_code() { Tone::Quiet } else { Tone::Doubtful };
        let now = row.place().filter(|_| to.is_none()).map(|it| it.destination());
        (toned(tone, row.after.drift.status()), link(describe(row), now))
    };
    let facts = [
        ("status", Some(status.label().into())),
        ("commits", commits),
        (
            "PoC",
            poc.as_ref().filter(|it| it.is_known()).map(|it| proved(it, !review.hunks.is_empty())),
        ),
    ];
    let facts = facts.into_iter().filter_map(|(name, value)| Some((Inline::from(name), value?)));
    let unresolved =
        drift.unresolved.iter().map(|it| ("not found".into(), code(filed.1.slice(it.span))));
    page.facts(facts.chain(rows.iter().map(cited)).chain(unresolved));
    if drift.rows.is_empty() && drift.unresolved.is_empty() {
        page.paragraph("It cites no lines, so no change can be tied to it.");
    }
    for (name, hunks) in &review.hunks {
        let header = if review.hunks.len() > 1 { format!("+++ {name}\n") } else { String::new() };
        page.code_block(
            "diff",
            header + &String::from_iter(hunks.iter().map(|it| it.text.as_str())),
        );
    }
    let others = [Status::Fixed, Status::PartiallyFixed, Status::Acknowledged, Status::Open]
        .into_iter()
        .filter(|it| *it != status);
    let place = format!("{}:{}", filed.0.path.display(), filed.1.line());
    page.buttons(others.map(|it| {
        let label = format!("Mark as {}", it.label().to_lowercase());
        Button::new(label, "findings.setStatus")
            .with("file", place.as_str())
            .with("value", it.name())
    }));
}

/// The runs differ by all that the client changed, so a failure is good news only beside a change to
/// the cited code.
fn proved(proved: &Proved, has_cited_code_changed: bool) -> Inline {
    let went = |outcome: PocOutcome, version: &str, reason: &Option<String>| {
        let reason = reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
        format!("{} {version}{reason}", outcome.words())
    };
    let before = went(proved.audited, "on the audited code", &proved.audited_reason);
    let after = match &proved.fixed_reason {
        Some(reason) if !proved.still_passing.is_empty() => format!("after the changes {reason}"),
        reason => went(proved.fixed, "after the changes", reason),
    };
    let (tone, doubt) = match (proved.fix, proved.fixed) {
        (FixVerdict::StopsTheExploit, _) if has_cited_code_changed => (Tone::Good, ""),
        (FixVerdict::StopsTheExploit, _) => (
            Tone::Doubtful,
            "; but the cited code has not changed, so see whether that is the flaw's fix",
        ),
        (FixVerdict::Unproven, PocOutcome::ExecutedFail) => {
            (Tone::Doubtful, "; that proves nothing until it passes on the audited code")
        }
        (FixVerdict::BreaksTests, _) | (_, PocOutcome::ExecutedPass) => (Tone::Bad, ""),
        _ => (Tone::Doubtful, ""),
    };
    toned(tone, format!("{before}, and {after}{doubt}"))
}

fn file_of(ws: &Workspace, change: &Unexplained, is_working_copy: bool) -> Inline {
    let now = change
        .line
        .filter(|_| is_working_copy)
        .map(|line| Destination::new(&ws.path_of(&change.file), line));
    link(
        code(change.line.map_or(change.file.clone(), |line| format!("{}:{line}", change.file))),
        now,
    )
}

/// `5 citations: 3 unchanged, 1 moved, 1 changed, 0 deleted.`
fn summary(comparison: &Comparison) -> String {
    let counts = [Unchanged, Moved, Changed, Deleted].map(|drift| {
        let count =
            comparison.rows().filter(|row| row.after.drift.status() == drift.status()).count();
        format!("{count} {}", drift.status())
    });
    format!("{}: {}.", plural(comparison.rows().count(), "citation"), listed(counts))
}
