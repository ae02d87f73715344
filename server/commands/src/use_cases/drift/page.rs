//! The fix review as a page: an entry for each finding, and then the changes that none explains.

use findings_poc::fix::FixVerdict;
use findings_poc::{PocOutcome, Proved};
use findings_syntax::{Finding, Status};
use findings_text::page::{Button, Inline, Tone, code, line_break, link, toned};
use findings_text::{CommandId, Lines, Page, inline, listed, markdown, plural};
use findings_workspace::Drift::{Changed, Deleted, Moved, Unchanged};
use findings_workspace::{DriftRow, Located, Unexplained, Workspace, history, short_commit};

use super::{Comparison, Drift, Reviewed};
use crate::Context;
use crate::use_cases::answers::lines;

pub(super) fn of(
    ctx: &Context,
    ws: &Workspace,
    asked: &Drift,
    comparison: &Comparison,
    unexplained: &[Unexplained],
) -> Page {
    let mut page = Page::marked("Fix review");
    page.heading(1, "Fix review");
    let to = asked.to.as_deref();
    let from = asked.from.as_deref().or(ws.settings().commit.as_deref());
    let from = from.map_or("each finding's own commit".into(), |it| revision(ws, it));
    page.paragraph(inline![
        "This compares ",
        from,
        " with ",
        to.map_or("the working copy".into(), |it| revision(ws, it)),
        "."
    ]);
    let keeping_from = |button: Button| button.with("from", asked.from.clone());
    // With no commit, the settings would name one again.
    let keeping_to = |button: Button| match to {
        Some(to) => button.with("to", to),
        None => button.with("working_copy", true),
    };
    let has_pocs = comparison.0.iter().any(|it| it.poc.is_some());
    let choices = [
        keeping_from(Button::new("Choose the fix commit…", CommandId::Drift).with("choose", "to")),
        keeping_to(
            Button::new("Choose the audited commit…", CommandId::Drift).with("choose", "from"),
        ),
    ];
    let run = has_pocs.then(|| {
        keeping_to(keeping_from(Button::new(
            "Run the PoCs on both versions",
            CommandId::RunPocsOnFix,
        )))
    });
    page.buttons(choices.into_iter().chain(run));
    // In a fix review no finding may be passed over, whether it cites code or not.
    let is_listed = |it: &&Reviewed| {
        let is_reviewed = (ws.settings().fix_commit.is_some()
            || Status::of_client(it.filed.1).is_some())
            && it.filed.0.findings().any(|own| own.1.span == it.filed.1.span);
        is_reviewed || !it.drift.rows.is_empty() || !it.drift.unresolved.is_empty()
    };
    let mut entries = Vec::from_iter(comparison.0.iter().filter(is_listed));
    entries.sort_by_key(|it| it.review.hunks.is_empty());
    entries.into_iter().for_each(|it| entry(ctx, ws, &mut page, it));
    if !unexplained.is_empty() {
        page.heading(2, "Changes that no finding explains");
        let read = unexplained.iter().filter(|it| it.read).count();
        page.paragraph(format!("Marked as read: {read} of {}.", unexplained.len()));
        unexplained.iter().for_each(|it| change(ws, &mut page, it, to));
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

pub(super) fn of_unexplained(ws: &Workspace, asked: &Drift, changes: &[Unexplained]) -> Page {
    let mut page = Page::marked("Unexplained changes");
    page.heading(1, format!("{} that no finding explains", plural(changes.len(), "change")));
    changes.iter().for_each(|it| change(ws, &mut page, it, asked.to.as_deref()));
    page
}

/// With the commit's id, if `revision` is a name.
fn revision(ws: &Workspace, revision: &str) -> Inline {
    let id = history::find_commit(ws, revision).ok().filter(|id| !id.starts_with(revision));
    inline![code(short_commit(revision)), id.map(|id| inline![" (", code(short_commit(&id)), ")"])]
}

fn change(ws: &Workspace, page: &mut Page, change: &Unexplained, to: Option<&str>) {
    let Unexplained { file, name, status, added, removed, lines, .. } = change;
    let what = inline![
        ": ",
        name.as_ref().map_or((*status).into(), code),
        format!(", +{added} −{removed}")
    ];
    let places = lines.iter().map(|it| format!("{}:{it}", ws.path_of(file).display()));
    let (label, command, argument) = match change.read {
        true => ("Mark as not read", CommandId::MarkUnreviewed, "unreviewed"),
        false => ("Mark as read", CommandId::MarkReviewed, "reviewed"),
    };
    let button = Button::new(label, command).with(argument, Vec::from_iter(places)).with("at", to);
    page.paragraph(inline![
        file_of(ws, change, to),
        what,
        change.read.then(|| inline![", ", toned(Tone::Good, "read")])
    ]);
    if change.read {
        let mut hidden = Page::default();
        hidden.code_block("diff", &change.diff);
        page.outside_editors(hidden);
    } else {
        page.code_block("diff", &change.diff);
    }
    page.buttons([button]);
}

fn entry(
    ctx: &Context,
    ws: &Workspace,
    page: &mut Page,
    Reviewed { filed, drift, review, poc }: &Reviewed,
) {
    let (finding, status) = (filed.1, Status::of(filed.1).unwrap_or_default());
    let from = drift.rows.first().and_then(|row| row.before.pin.commit()).map(short_commit);
    page.heading(
        2,
        finding.severity().map_or(finding.heading(), |it| format!("{it}: {}", finding.heading())),
    );
    page.paragraph(inline![ctx.link_to(*filed), from.map(|it| inline![", since ", code(it)])]);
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
        let now = ws.destination(&row.before);
        (toned(tone, row.after.drift.status()), link(row.description(), now))
    };
    let facts = [
        ("status", Some(status.label().into())),
        ("client", claim(finding)),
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
        Button::new(label, CommandId::SetStatus)
            .with("file", place.as_str())
            .with("value", it.name())
    }));
}

/// What the client says of `finding`: their status, the fix that they name, and their words.
fn claim(finding: &Finding) -> Option<Inline> {
    let fixes =
        Some(finding.fixed_in()).filter(|it| !it.is_empty()).map(|it| format!(" ({})", listed(it)));
    let status =
        Status::of_client(finding).map(|it| format!("{}{}", it.label(), fixes.unwrap_or_default()));
    let said = status.into_iter().chain(finding.responses().into_iter().map(markdown::plain));
    Some(Vec::from_iter(said).join("\n")).filter(|it| !it.is_empty()).map(|it| lines(&it))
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

/// It leads to the working copy, which may lack the change.
fn file_of(ws: &Workspace, change: &Unexplained, to: Option<&str>) -> Inline {
    let then = |line| {
        Some(Located::new(history::version_of(ws, &change.file, to)?, Some(Lines::one(line)), to))
    };
    let now = change.line.and_then(then).and_then(|it| ws.destination(&it));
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
