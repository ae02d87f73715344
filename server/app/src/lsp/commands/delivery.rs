//! "Copy for platform", and the preview of the report.

use std::collections::BTreeMap;

use anyhow::Result;
use findings_report::export;
use findings_report::report::{self, Look};

use super::{Call, Command, Question, Reply};
use crate::cli::read_image;

pub(super) const COMMANDS: &[Command] = &[
    Command { name: "findings.export", run: copy },
    Command { name: "findings.report", run: preview },
];

fn copy(call: &Call) -> Result<Reply> {
    let (file, finding) = call.finding()?;
    let (own, mut targets) = (call.ws.platform(finding), export::targets(call.ws));
    // The audit's own platform is the likely answer, unless the finding only lives in Grimoire.
    targets.sort_by_key(|(name, _)| (name == "grimoire", name != own));
    let target = call.ask("to", Question::pick("Copy the finding for", targets.clone()).or(own))?;
    let exported = export::export(call.ws, &[(file, finding)], &target)?;
    let label =
        targets.iter().find(|(name, _)| *name == target).map_or(&target, |(_, label)| label);
    let notes: String =
        exported.notes.iter().map(|note| format!(" It {}.", note.message)).collect();
    Ok(Reply::Copy { text: exported.text, message: format!("Copied for {label}.{notes}") })
}

fn preview(call: &Call) -> Result<Reply> {
    let ws = call.ws;
    call.progress("Writing the report");
    let findings: Vec<_> =
        ws.findings().filter(|(file, _)| !report::is_own_text(ws, &file.path)).collect();
    let (report, _) = report::build(ws, &findings, 0, &|path| read_image(ws.root(), path));
    Ok(Reply::Html {
        title: format!("Security Review — {}", report.project),
        html: report.html(&Look::default(), &BTreeMap::new())?,
        markdown: report.markdown(&Look::default())?,
    })
}
