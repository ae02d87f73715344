//! Writes a revised copy of a report, and the list of its changes. It replaces no file.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use findings_text::{Page, plural};
use findings_triage::Revision;
use findings_workspace::{Change, Workspace};
use serde::Serialize;

use crate::Context;

#[derive(Serialize)]
pub(super) struct Revised {
    path: String,
    changes_path: String,
    #[serde(flatten)]
    pub revision: Revision,
    #[serde(skip)]
    pub absolute: PathBuf,
}

pub(super) fn write(
    ctx: &Context,
    ws: &Workspace,
    original: &Path,
    revision: Revision,
) -> Result<Revised> {
    let stem = original.file_stem().unwrap_or_default().to_string_lossy();
    let mut pairs = (1..u32::MAX).map(|copy| {
        let stem = if copy == 1 { stem.to_string() } else { format!("{stem}-{copy}") };
        ["revised.md", "changes.md"]
            .map(|ending| original.with_file_name(format!("{stem}.{ending}")))
    });
    let is_free = |pair: &[PathBuf; 2]| !pair.iter().any(|path| ctx.machine.exists(path));
    let [copy, changes] =
        pairs.find(is_free).context("there is no free name for the revised copy")?;
    let change = Change::default().create(copy.clone(), revision.text.as_str());
    ctx.apply_privately(
        ws,
        &change.create(changes.clone(), change_list(&stem, &revision).markdown()),
    )?;
    Ok(Revised {
        path: ctx.display(&copy),
        changes_path: ctx.display(&changes),
        revision,
        absolute: copy,
    })
}

fn change_list(stem: &str, revision: &Revision) -> Page {
    let mut page = Page::marked("Revision");
    page.heading(1, format!("The revision of {stem}"));
    let made: Vec<_> = revision.change_log.iter().map(|todo| &todo.change).collect();
    for (heading, items) in
        [("Changes made", made), ("Left to you", revision.remaining_risks.iter().collect())]
    {
        page.heading(2, heading);
        if items.is_empty() {
            page.paragraph("None.");
        }
        page.list(items);
    }
    page
}

impl Revised {
    pub fn describe(&self, page: &mut Page) {
        let changes = plural(self.revision.change_log.len(), "change");
        page.paragraph(format!(
            "Wrote {}, with {changes} (listed in {}).",
            self.path, self.changes_path
        ));
        page.list(self.revision.change_log.iter().map(|todo| &todo.change));
    }
}
