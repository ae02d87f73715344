//! `findings set FILE:LINE reading`: says which lines of a report are its titles.

use std::path::Path;

use anyhow::{Context as _, Result, anyhow, bail};
use findings_syntax::{Decision, Document, Shape};
use findings_text::plural;
use findings_workspace::Change;
use serde_json::json;

use crate::audit::{Audit, Opening};
use crate::position::Position;
use crate::{Context, Outcome, Question};

pub(super) const FIELD: &str = "reading";
const CHOICES: [(&str, &str); 3] = [
    ("title", "This is a finding's title"),
    ("no-finding", "This is no finding"),
    ("other", "Take the other reading"),
];

pub(super) fn settle(ctx: &Context, given: &Path, value: Option<String>) -> Result<Outcome> {
    let position = Position::of_findings(ctx, given)?;
    let mut audits =
        Audit::open_all(ctx, std::slice::from_ref(&position.path), Opening::default())?;
    let shown = ctx.display(&position.path);
    let audit = audits.first_mut().context("there is no root; pass --root")?;
    let ws = audit.workspace();
    let file = ws
        .document(&position.path)
        .with_context(|| format!("{shown} is no Markdown file; name a report"))?;
    let value = ctx.ask("value", value, Question::pick("How is it to be read?", CHOICES))?;
    let decision = match (&*value, position.span(file.text())) {
        ("other", _) => Decision::OtherReading,
        ("title" | "no-finding", Some(line)) => {
            Decision::Line { at: line.start, is_title: value == "title" }
        }
        ("title" | "no-finding", None) => bail!("name a line of {shown}, as FILE:LINE"),
        _ => bail!("unknown value `{value}`; expected title, no-finding or other"),
    };
    let edit = file
        .document
        .settle(ws.settings().templates(), decision)
        .map_err(|why| anyhow!("{shown}: {why}"))?;
    let (before, change) = (count(&file.document), Change::editing(file, vec![edit]));
    ctx.apply(ws.root(), &change)?;
    audit.snapshot.simulate(&change);
    let after = audit.workspace().document(&position.path).map_or(0, |it| count(&it.document));
    let was =
        if before == after { "as before".to_owned() } else { format!("and was read as {before}") };
    ctx.note(format!("{shown} is now read as {}, {was}.", plural(after, "finding")));
    Ok(Outcome::of_data(
        &json!({ "path": shown, "field": FIELD, "value": value, "findings": after }),
    ))
}

fn count(document: &Document) -> usize {
    if document.shape == Shape::Report { document.findings.len() } else { 1 }
}
