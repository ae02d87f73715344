//! `findings import --update`

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use findings_report::answers::{self, Difference, NotTaken, Returned, Update};
use findings_syntax::{Finding, Status, id_key, key};
use findings_text::page::{Button, Inline, Item, Tone, line_break, link, toned};
use findings_text::{CommandId, Page, inline, one_line, plural};
use findings_workspace::{Filed, Snapshot};
use serde_json::json;

use crate::{Context, Format, Outcome};

/// Takes the answers in `files` to the findings with those `ids`, or to all.
pub(super) fn take(
    ctx: &Context,
    mut snapshot: Snapshot,
    files: &[PathBuf],
    ids: &[String],
    dry_run: bool,
) -> Result<Outcome> {
    let is_named = |finding: &Finding, id: &String| id_key(&name_of(finding)) == id_key(id);
    for id in ids {
        ensure!(
            snapshot.workspace().findings().any(|it| is_named(it.1, id)),
            "no finding has the id `{id}`; `findings list` shows them"
        );
    }
    let wanted = |(_, finding): Filed| ids.is_empty() || ids.iter().any(|id| is_named(finding, id));
    let button = |label: &str| {
        dry_run.then(|| {
            Button::new(label, CommandId::TakeAnswers)
                .with("files", json!(files))
                .with("confirmed", true)
        })
    };
    // Only an editor shows this as Markdown, and its page has room for what is not taken.
    let is_page = ctx.format == Some(Format::Markdown);
    let (mut page, mut rows, mut left, mut listed) =
        (Page::new("The client's answers"), Vec::new(), Vec::new(), Vec::new());
    for file in files {
        let (bytes, shown) = (ctx.read_input_bytes(file)?, file.display());
        let path = &ctx.named(if file == Path::new("-") { Path::new("stdin") } else { file });
        let ws = snapshot.workspace();
        let Update { change, findings, not_taken, notes } =
            answers::take(&ws, &Returned { path, bytes: &bytes }, &wanted)
                .map_err(|error| anyhow!("{shown} {error}"))?;
        notes.iter().for_each(|note| ctx.warn(format!("{shown} {note}")));
        for NotTaken { line, about, text, reason } in not_taken {
            let place = format!(
                "{}{}",
                ctx.display(path),
                line.map(|line| format!(":{line}")).unwrap_or_default()
            );
            let name = about.map(|(_, finding)| name_of(finding));
            if is_page {
                let about = about.map(|(file, finding)| {
                    inline![link(finding.heading(), file.destination(finding)), ": "]
                });
                listed.push(
                    Item::new(inline![about, lines(&text)])
                        .detail(toned(Tone::Quiet, format!("{place}: {reason}"))),
                );
            } else {
                let about = name.as_ref().map(|name| format!(" on {name}")).unwrap_or_default();
                ctx.warn(format!("{place}{about}: \"{}\" is not taken: {reason}", one_line(&text)));
            }
            left.push(json!({ "file": ctx.display(path), "line": line, "id": name, "text": text, "reason": reason }));
        }
        for (filed @ (file, finding), differences) in findings {
            page.heading(2, link(finding.heading(), file.destination(finding)));
            page.facts(differences.iter().map(|it| (it.field, described(it))));
            page.buttons(button("Take this answer").map(|it| it.with("id", name_of(finding))));
            let news = differences.iter().find_map(|it| match it.field {
                key::CLIENT_STATUS if it.new != Status::Fixed.name() => Some("says otherwise"),
                key::FIXED_IN => Some("names another fix"),
                _ => None,
            });
            if let Some(news) = news.filter(|_| Status::of(finding) == Some(Status::Fixed)) {
                ctx.warn(format!(
                    "{} is marked as fixed, but the client now {news}; look at it again",
                    ctx.place_of(filed)
                ));
            }
            let id = finding.id.as_ref().map(|id| &id.value);
            rows.push(json!({ "path": ctx.display(&file.path), "line": finding.line(), "id": id, "changes": differences }));
        }
        if !dry_run {
            ctx.apply(ws.root(), &change)?;
        }
        snapshot.simulate(&change);
    }
    let said = match (rows.len(), dry_run) {
        (0, _) => "There is no new answer to take.".to_owned(),
        (count, true) => format!("Would update {}.", plural(count, "finding")),
        (count, false) => format!("Updated {}.", plural(count, "finding")),
    };
    page.paragraph(&said);
    page.buttons(button("Take all answers").filter(|_| !rows.is_empty()));
    if !listed.is_empty() {
        page.heading(2, "Not taken");
        page.list(listed);
    }
    Ok(Outcome::of_data(&json!({ "created": [], "known": [], "updated": rows, "not_taken": left }))
        .page(page)
        .message(said))
}

fn name_of(finding: &Finding) -> String {
    finding.id.as_ref().map_or_else(|| finding.title_line(), |id| id.value.clone())
}

fn described(Difference { old, new, .. }: &Difference) -> Inline {
    old.as_ref().map_or_else(|| inline!["+ ", lines(new)], |old| format!("{old} → {new}").into())
}

pub(super) fn lines(text: &str) -> Inline {
    Inline::join(
        text.lines().filter(|line| !line.trim().is_empty()).map(Inline::from),
        line_break(),
    )
}
