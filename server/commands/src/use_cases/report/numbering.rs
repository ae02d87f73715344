//! What `--assign-ids` and `--renumber` change before the report is written.

use anyhow::{Result, ensure};
use findings_report::report::{self, Renumbering, Rewritten};
use findings_text::page::{Button, Destination, Inline, code, link};
use findings_text::{CommandId, Page, inline, plural};
use findings_workspace::{Change, Workspace};
use serde_json::{Value, json};

use super::{Report, chosen};
use crate::audit::Audit;
use crate::{Context, Outcome};

#[derive(Default)]
pub(super) struct Numbered {
    pub change: Change,
    /// What would change, if ids that exist do.
    changes: Option<(Page, Value)>,
    done: Option<String>,
}

pub(super) fn plan(ctx: &Context, audit: &Audit, asked: &Report) -> Result<Numbered> {
    if !asked.assign_ids && !asked.renumber {
        return Ok(Numbered::default());
    }
    let (ws, findings) = (audit.workspace(), chosen(audit, &asked.filter).0);
    let auditor = ctx.machine.user_name(ws.root()).unwrap_or("auditor".to_owned());
    if !asked.renumber {
        let (change, count) = report::assign_ids(&ws, &findings, &auditor);
        return Ok(Numbered {
            change,
            changes: None,
            done: Some(format!("Assigned {}.", plural(count, "id"))),
        });
    }
    ensure!(asked.filter.is_empty(), "an extract cannot be renumbered; leave out the filters");
    let all = report::renumber(&ws, &findings, &auditor)?;
    let done = match all.ids.len() {
        0 => "The ids are in order already.".to_owned(),
        count => format!(
            "Renumbered {}, and rewrote {}.",
            plural(count, "finding"),
            plural(all.references.len(), "reference")
        ),
    };
    let changes = Some((page(ctx, &all), data(ctx, &all)));
    Ok(Numbered { change: all.change, changes, done: Some(done) })
}

impl Numbered {
    pub fn preview(self, asked: &Report) -> Outcome {
        let (mut page, data) = self.changes.unwrap_or_default();
        let paths = Vec::from_iter(asked.paths.iter().map(|it| it.display().to_string()));
        let button = Button::new("Renumber", CommandId::Renumber)
            .with("paths", paths)
            .with("confirmed", true);
        page.buttons((!self.change.steps.is_empty()).then_some(button));
        let text = page.text();
        Outcome::of_data(&data).page(page).text(text)
    }

    pub fn carry_out(self, ctx: &Context, ws: &Workspace) -> Result<()> {
        if let Some((page, _)) = self.changes.filter(|_| !self.change.steps.is_empty()) {
            ensure!(ctx.frontend.confirm(&page.text(), "Renumber?")?, "nothing was renumbered");
        }
        ctx.apply_privately(ws, &self.change)?;
        self.done.into_iter().for_each(|done| ctx.note(done));
        Ok(())
    }
}

fn page(ctx: &Context, all: &Renumbering) -> Page {
    let mut page = Page::new("New ids");
    page.heading(1, "New ids");
    if all.ids.is_empty() {
        page.paragraph("The ids are in order already.");
        return page;
    }
    let rows = all.ids.iter().map(|((file, finding), new)| -> [Inline; 3] {
        let old = finding.id.as_ref().map_or("none", |it| &it.value);
        [old.into(), new.as_str().into(), link(finding.title_line(), file.destination(finding))]
    });
    page.table(["Now", "New", "Finding"], rows);
    let place = |it: &Rewritten| {
        link(
            code(format!("{}:{}", ctx.display(&it.path), it.line)),
            Destination::new(&it.path, it.line),
        )
    };
    let rewritten = all
        .references
        .iter()
        .map(|it| inline![place(it), format!(": {} becomes {}", it.old, it.new)]);
    page.titled_list("References that are rewritten", rewritten);
    let left = all.left.iter().map(|it| {
        inline![place(it), format!(": {}; if it means ours, make it {}", it.old, it.new)]
    });
    page.titled_list("Ids that stay, as their lines speak of another audit", left);
    page
}

fn data(ctx: &Context, all: &Renumbering) -> Value {
    let ids = all.ids.iter().map(|((file, finding), new)| {
        let old = finding.id.as_ref().map(|it| &it.value);
        json!({ "path": ctx.display(&file.path), "line": finding.line(), "old": old, "new": new })
    });
    let rows = |all: &[Rewritten]| {
        let row = |it: &Rewritten| json!({ "path": ctx.display(&it.path), "line": it.line, "old": it.old, "new": it.new });
        Value::from_iter(all.iter().map(row))
    };
    json!({ "ids": Value::from_iter(ids), "references": rows(&all.references), "left": rows(&all.left) })
}
