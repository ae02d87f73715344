//! Starting, listing and fixing findings.

use anyhow::{Context, Result, anyhow};
use findings_ide::{self as ide, Effect, Target};
use findings_lint::Level;
use findings_syntax::Severity;
use findings_workspace::{Change, Draft};
use serde_json::json;

use super::{Call, Command, Question, Reply};
use crate::cli::new;
use crate::lsp::{diagnostics, requests};

/// Makes the code action of that `title`, for one that reaches beyond the open file.
pub const APPLY_ACTION: &str = "findings.applyAction";

pub(super) const COMMANDS: &[Command] = &[
    Command { name: "findings.new", run: new_finding },
    Command { name: "findings.list", run: list_findings },
    Command { name: "findings.fixAll", run: fix_all },
    Command { name: APPLY_ACTION, run: apply_action },
];

fn new_finding(call: &Call) -> Result<Reply> {
    let title = call.ask(
        "title",
        Question::text("Title of the finding: where, how, and with what impact").or("New finding"),
    )?;
    let severity = call
        .text("severity")
        .map(new::severity)
        .transpose()
        .map_err(|expected| anyhow!("severity: {expected}"))?;
    let draft =
        Draft { title, severity, kind: call.text("type").map(str::to_owned), context: Vec::new() };
    let (path, text) = call.ws.new_finding(&draft);
    Ok(Reply::Change(Change::creating(path, text)))
}

/// The findings of every root, Critical first, each with the number of its problems.
fn list_findings(call: &Call) -> Result<Reply> {
    let mut rows = Vec::new();
    for snapshot in call.state.snapshots() {
        let ws = snapshot.workspace();
        for (file, finding) in ws.findings() {
            let checked = diagnostics::of(&ws, &file.path);
            let own = || {
                checked.diagnostics.iter().filter(|found| {
                    (finding.span.start..finding.span.end.max(1)).contains(&found.span.start)
                        || !finding.in_report
                })
            };
            let count = |level: Level| own().filter(|found| found.level == level).count();
            let row = json!({
                "location": requests::location(call.state, &Target::finding(file, finding)),
                "name": ws.name_of(&file.path),
                "id": finding.id.as_ref().map(|id| &id.value),
                "title": finding.title_text(),
                "severity": finding.severity(),
                "errors": count(Level::Error),
                "warnings": count(Level::Warning),
            });
            rows.push((Severity::rank(finding.severity()), row));
        }
    }
    rows.sort_by_key(|(rank, _)| *rank);
    let rows: Vec<_> = rows.into_iter().map(|(_, row)| row).collect();
    Ok(Reply::Data(json!({ "findings": rows, "platform": call.ws.settings().platform })))
}

fn fix_all(call: &Call) -> Result<Reply> {
    let file = call.at().ok().and_then(|at| at.file).context("open a finding first")?;
    Ok(match ide::fix_all_change(call.ws, file) {
        change if change.steps.is_empty() => {
            Reply::Message("There is nothing here that a safe fix mends.".to_owned())
        }
        change => Reply::Change(change),
    })
}

fn apply_action(call: &Call) -> Result<Reply> {
    let at = call.at()?;
    let actions = ide::actions(&at, &diagnostics::of(call.ws, at.path).diagnostics);
    match actions
        .into_iter()
        .find(|action| Some(action.title.as_str()) == call.text("title"))
        .map(|action| action.effect)
    {
        Some(Effect::Change(change)) => Ok(Reply::Change(change)),
        _ => Err(anyhow!("that action no longer applies here; ask for the actions again")),
    }
}
