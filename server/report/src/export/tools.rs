//! Findings as the files of other tools: SARIF viewers and weAudit.

use findings_syntax::{Role, Severity, key, slug};
use findings_text::Lines;
use findings_workspace::{Filed, Workspace, history};
use serde_json::{Value, json};

use crate::record::{CitedPlace, Part, Record};
use crate::{markdown, sarif};

/// One rule for each finding, because viewers take the title and the severity from the rule.
pub(super) fn sarif(ws: &Workspace, findings: &[Filed], records: &[Record]) -> Value {
    let (mut rules, mut results) = (Vec::new(), Vec::new());
    // A viewer starts each path at the top of the repository, which may lie above the root.
    let prefix = history::tree(ws, "", "HEAD").map(|tree| tree.prefix.clone()).unwrap_or_default();
    let location = |file: &str, lines| location(&format!("{prefix}{file}"), lines);
    let mut ids = rustc_hash::FxHashSet::default();
    for (index, (&(file, finding), record)) in findings.iter().zip(records).enumerate() {
        let name = record.id.clone().unwrap_or_else(|| slug(&record.title));
        let id = if ids.insert(name.clone()) { name } else { format!("{name}/{}", index + 1) };
        let (level, score) = match record.severity {
            Some(Severity::Critical) => ("error", "9.5"),
            Some(Severity::High) => ("error", "8.0"),
            Some(Severity::Medium) => ("warning", "5.5"),
            Some(Severity::Low) => ("note", "2.0"),
            Some(Severity::Informational | Severity::Gas) | None => ("note", "0.0"),
        };
        let mut locations: Vec<Value> = record
            .places
            .iter()
            .filter_map(|place| Some(location(place.file.as_ref()?, lines(place))))
            .collect();
        if locations.is_empty() {
            locations.push(location(&ws.name_of(&file.path), Some(Lines::one(finding.line()))));
        }
        let text = record.text(2);
        rules.push(json!({
            "id": id,
            "shortDescription": { "text": record.title },
            "fullDescription": { "text": record.title },
            "help": { "text": text, "markdown": text },
            "properties": { "security-severity": score, "tags": ["security"] },
        }));
        let context: Value = record.places.iter().map(|place| place.text.as_str()).collect();
        results.push(json!({
            "ruleId": id,
            "ruleIndex": index,
            "level": level,
            "message": { "text": record.title, "markdown": text },
            "locations": locations,
            "properties": { "id": record.id, "severity": record.severity, "type": record.kind, "context": context, "fields": record.fields },
        }));
    }
    sarif::log(rules, results)
}

fn location(file: &str, lines: Option<Lines>) -> Value {
    sarif::location(
        file,
        lines.map(|lines| json!({ "startLine": lines.first, "endLine": lines.last })),
    )
}

fn lines(place: &CitedPlace) -> Option<Lines> {
    place.lines.filter(|lines| 1 <= lines.first && lines.first <= lines.last)
}

pub(super) fn weaudit(ws: &Workspace, records: &mut [Record], author: &str) -> Value {
    let remote =
        history::web_address(ws, "").map(|name| format!("https://{name}")).unwrap_or_default();
    let own = records.iter().find_map(|record| record.field(key::COMMIT));
    let commit = own.or(ws.settings().commit.clone()).unwrap_or_default();
    let entries: Value = records.iter_mut().map(|record| weaudit_entry(record, author)).collect();
    json!({
        "clientRemote": remote,
        "gitRemote": remote,
        "gitSha": commit,
        "treeEntries": entries,
        "auditedFiles": [],
        "partiallyAuditedFiles": [],
        "resolvedEntries": [],
    })
}

fn weaudit_entry(record: &mut Record, author: &str) -> Value {
    let locations = record.places.iter().filter_map(|place| {
        let whole = place.located.as_ref().map(|it| Lines::new(1, it.file.text.line_count().max(1)));
        let lines = lines(place).or(whole).unwrap_or(Lines::one(1));
        let (path, start, end) = (place.file.as_ref()?, lines.first - 1, lines.last - 1);
        Some(json!({ "path": path, "startLine": start, "endLine": end, "label": "", "description": "" }))
    });
    let locations: Vec<Value> = locations.collect();
    if locations.is_empty() {
        record.notes.push(
            "cites no code, and weAudit shows a finding at its code; add `context`".to_owned(),
        );
    }
    let field = |own: Role, belongs: fn(Option<Role>) -> bool| {
        let parts = record.parts.iter().filter(|part| belongs(part.role)).enumerate();
        let is_implied =
            |at: usize, part: &Part| at == 0 && part.role == Some(own) && !part.heading_says_more();
        markdown::blocks(parts.map(|(at, part)| {
            if is_implied(at, part) { markdown::under(2, &part.body) } else { part.written(2) }
        }))
    };
    let shown = weaudit_severity(record.severity);
    let mut details = json!({
        "severity": shown,
        "difficulty": record.field(key::DIFFICULTY).unwrap_or_default(),
        "type": weaudit_type(record.kind.as_deref()),
        "description": field(Role::Description, |role| !matches!(role, Some(Role::AttackPath | Role::Poc | Role::Recommendation))),
        "exploit": field(Role::AttackPath, |role| matches!(role, Some(Role::AttackPath | Role::Poc))),
        "recommendation": field(Role::Recommendation, |role| role == Some(Role::Recommendation)),
    });
    if let Some(own) = record.severity.filter(|own| own.name() != shown) {
        record.notes.push(format!("is {own}, which weAudit shows as {shown}"));
        details["exactSeverity"] = own.name().into();
    }
    if let Some(own) = record
        .kind
        .as_deref()
        .filter(|own| weaudit_type(Some(own)).is_empty() || *own != slug(weaudit_type(Some(own))))
    {
        details["exactType"] = own.into();
    }
    json!({ "label": record.title, "entryType": 0, "author": author, "locations": locations, "details": details })
}

/// Which of weAudit's types a finding of that `type` has; none if that is not plain.
pub(crate) fn weaudit_type(kind: Option<&str>) -> &'static str {
    const TYPES: [(&str, &[&str]); 14] = [
        ("Access Controls", &["access-control"]),
        ("Auditing and Logging", &[]),
        ("Authentication", &[]),
        ("Configuration", &[]),
        ("Cryptography", &[]),
        ("Data Exposure", &[]),
        ("Data Validation", &["input-validation", "validation"]),
        ("Denial of Service", &["dos"]),
        ("Error Reporting", &[]),
        ("Patching", &[]),
        ("Session Management", &[]),
        ("Testing", &[]),
        ("Timing", &["front-running", "race-condition"]),
        ("Undefined Behavior", &[]),
    ];
    let Some(kind) = kind.map(slug) else { return "" };
    let found =
        TYPES.iter().find(|(name, ours)| slug(name) == kind || ours.contains(&kind.as_str()));
    found.map_or("", |(name, _)| name)
}

pub(crate) fn weaudit_severity(severity: Option<Severity>) -> &'static str {
    match severity {
        Some(Severity::Critical) => "High",
        Some(Severity::Gas) => "Informational",
        Some(other) => other.name(),
        None => "Undetermined",
    }
}
