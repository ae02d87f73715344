//! Imports the JSON that reviews of bundles write, and that `findings merge` merges.

use findings_map::{JsonFinding, JsonFindings, JsonFindingsError};
use findings_syntax::{Role, Severity};
use findings_text::markdown::fence;
use findings_text::one_line;
use findings_workspace::{Step, Workspace};
use serde_json::Value;

use super::{Candidate, Import, ImportError};
use crate::markdown;
use crate::record::{CitedPlace, Part, Record};

/// The keys that become the title, the context or a section.
const PLACED: [&str; 9] =
    ["id", "title", "severity", "type", "location", "context", "description", "evidence", "fix"];

pub(super) fn read(
    ws: &Workspace,
    json: &str,
    import: &mut Import,
) -> Result<Vec<Candidate>, ImportError> {
    let review = JsonFindings::parse(json).map_err(|error| match error {
        JsonFindingsError::Shape => ImportError::Unknown,
        other => ImportError::Malformed("review", other.to_string()),
    })?;
    let conclusions =
        markdown::blocks(review.module_conclusions.iter().filter_map(conclusion)) + "\n";
    if conclusions.len() > 1 {
        let name = findings_workspace::report_texts::name(
            ws,
            findings_workspace::report_texts::CONCLUSIONS,
        );
        match ws.file(&name) {
            Ok(file) if file.text.as_str() == conclusions => {}
            Ok(_) => import
                .notes
                .push(format!("{name} exists, so the review's conclusions are not imported")),
            Err(_) => import
                .change
                .steps
                .push(Step::Create { path: ws.path_of(&name), text: conclusions }),
        }
    }
    Ok(review.findings.iter().map(candidate).collect())
}

fn candidate(finding: &JsonFinding) -> Candidate {
    let key = finding.text("root_cause_key");
    let locations = finding.items("location").iter().chain(finding.items("context"));
    let others =
        finding.0.iter().filter(|(key, value)| !PLACED.contains(&key.as_str()) && *value != "");
    let mut record = Record {
        id: finding.text("id").map(str::to_owned),
        title: one_line(finding.text("title").or(key).unwrap_or_default()),
        severity: finding.text("severity").and_then(Severity::parse),
        kind: finding.text("type").map(str::to_owned),
        places: locations.filter_map(place).collect(),
        fields: others.map(|(key, value)| (key.clone(), value.clone())).collect(),
        ..Record::default()
    };
    record.set("severity", finding.text("severity").unwrap_or_default());
    for (key, heading, role) in [
        ("description", "Description", Role::Description),
        ("evidence", "Details", Role::Details),
        ("fix", "Recommendation", Role::Recommendation),
    ] {
        let body = markdown::blocks(finding.items(key).iter().map(prose));
        record.parts.extend((!body.is_empty()).then(|| Part::new(heading, role, body)));
    }
    let content = format!("{key:?} {}", record.text(2));
    let mut candidate = Candidate::written(record, "review");
    if let Some(key) = key {
        candidate.fingerprint = super::Fingerprint::new(&format!("review {key}"), &content);
    }
    candidate
}

/// A citation, or an object with a file and lines.
fn place(location: &Value) -> Option<CitedPlace> {
    let first = |keys: &[&str]| keys.iter().find_map(|key| location.get(key)).map(prose);
    let entry =
        match (first(&["file", "path"]), first(&["lines", "line", "start_line", "function"])) {
            (Some(file), Some(within)) => format!(
                "{file}:{within}{}",
                first(&["end_line"]).map(|last| format!("-{last}")).unwrap_or_default()
            ),
            (Some(file), None) => file,
            (None, _) => location.as_str().map_or_else(|| location.to_string(), str::to_owned),
        };
    CitedPlace::written(&one_line(&entry))
}

fn prose(value: &Value) -> String {
    match value {
        Value::String(text) => markdown::under(0, text.trim()),
        Value::Object(_) => fence("json", &format!("{value:#}")),
        Value::Array(items) => items.iter().map(prose).collect::<Vec<_>>().join("-"),
        other => other.to_string(),
    }
}

fn conclusion(module: &Value) -> Option<String> {
    let summary = module.get("summary").unwrap_or(module);
    let labelled = [
        ("primary_risk", "**Primary risk:** "),
        ("coverage_note", "**Coverage:** "),
        ("conclusion", ""),
    ];
    let said = labelled.iter().filter_map(|(key, label)| {
        Some(format!("{label}{}", summary[key].as_str().filter(|it| !it.is_empty())?))
    });
    let text = markdown::blocks(summary.as_str().map(str::to_owned).into_iter().chain(said));
    let heading = markdown::heading(2, &one_line(module["module_id"].as_str()?));
    (!text.is_empty()).then(|| format!("{heading}\n\n{}", markdown::under(2, &text)))
}
