//! Shows the map, one contract's part of it, or a review bundle.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use findings_audit::{Map, Style, View};

use super::{Call, Command, Question, Reply};

pub(super) const COMMANDS: &[Command] =
    &[Command { name: "findings.map", run: map }, Command { name: "findings.bundle", run: bundle }];

/// With `contract`, a name or `path:Name`, only that one.
fn map(call: &Call) -> Result<Reply> {
    let map = map_of(call)?;
    let view = View::new(&map).with_findings(call.ws);
    let markdown = match call.text("contract") {
        Some(name) => view.details(Style::Markdown, map.select(&[name.to_owned()])?),
        None => view.whole(Style::Markdown),
    };
    Ok(Reply::Page { title: "Map".to_owned(), markdown })
}

/// The bundle of `contract` under `label`; each is asked for where there is a choice.
fn bundle(call: &Call) -> Result<Reply> {
    let map = map_of(call)?;
    let view = View::new(&map);
    let with_code = map.contracts.iter().filter(|contract| contract.has_code());
    let choices = with_code.map(|contract| (contract.id.clone(), contract.id.clone()));
    let name = call.ask("contract", Question::pick("Contract to review", choices))?;
    let contract = map.select(std::slice::from_ref(&name))?[0];
    let mut bundles = view.bundles();
    bundles.retain(|bundle| bundle.boundary.is_none() && bundle.is_about(contract));
    if let [first, _, ..] = bundles.as_slice() {
        let labels = bundles
            .iter()
            .map(|bundle| (bundle.labels[0].to_string(), bundle.labels[0].to_string()));
        let label =
            call.ask("label", Question::pick("Review it as", labels).or(first.labels[0].name()))?;
        bundles.retain(|bundle| bundle.labels[0].name().eq_ignore_ascii_case(&label));
    }
    let bundle = bundles
        .first()
        .with_context(|| format!("`{name}` has no such bundle; the map shows its labels"))?;
    Ok(Reply::Page { title: "Review bundle".to_owned(), markdown: view.bundle(call.ws, bundle) })
}

fn map_of(call: &Call) -> Result<Arc<Map>> {
    ensure!(call.ws.is_indexed(), "the audit is still being read; try again in a moment");
    let map = Map::of(call.ws);
    ensure!(
        !map.contracts.is_empty() || !map.skipped.is_empty(),
        "no contract is in scope; put the code under the root, or set `scope` in findings.toml"
    );
    Ok(map)
}
