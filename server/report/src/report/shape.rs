//! What the firm chooses: the parts of the report, and the facts under each finding's title.

use findings_syntax::{Finding, Severity, key, slug};
use findings_text::{capitalized, listed, nearest, one_line, paths};
use findings_workspace::{Filed, Workspace, outgoing};

use super::texts::{self, Texts};
use super::{Entry, Fact, ReportPart};
use crate::Caveat;

/// Each part's name, anchor and title.
const PARTS: [(&str, &str, &str); 9] = [
    ("summary", "summary", "Summary"),
    (SEVERITIES, "severities", "Severities"),
    ("scope", "scope", "Scope"),
    ("modules", "module-map", "Module Map"),
    (FINDINGS, "findings", "Findings"),
    ("list", "findings-list", "Findings List"),
    ("conclusions", "module-conclusions", "Module Conclusions"),
    ("risks", "residual-risks", "Residual Risks"),
    ("disclaimer", "disclaimer", "Disclaimer"),
];
const SEVERITIES: &str = "severities";
pub(super) const FINDINGS: &str = "findings";

const FACTS: [&str; 10] = [
    key::SEVERITY,
    key::STATUS,
    key::CONFIDENCE,
    key::TYPE,
    "module",
    "labels",
    "location",
    "fix",
    "poc",
    key::BROKEN_INVARIANT,
];
/// Fields that firms often print, so that their absence from a report is worth a word.
const OFTEN_SHOWN: [&str; 4] = [key::LIKELIHOOD, key::IMPACT, key::DIFFICULTY, "author"];

#[derive(Debug, thiserror::Error)]
#[error(
    "`report.sections` in findings.toml names `{name}`, which is no part of a report, and there is no {file}; {hint}"
)]
pub struct UnknownPart {
    name: String,
    file: String,
    hint: String,
}

fn built_in(name: &str) -> Option<(&str, &str, &str)> {
    let name = slug(name.trim_end_matches(".md"));
    PARTS.into_iter().find(|it| it.0 == name || it.1 == name)
}

/// The file that an entry of `report.sections` names, from the report's folder, if it is no built-in part.
pub(super) fn own_file(ws: &Workspace, entry: &str) -> Option<String> {
    let file = if paths::is_markdown(entry) { entry.to_owned() } else { format!("{entry}.md") };
    let folder = texts::name(ws, "");
    let file = paths::endings(&folder).find_map(|it| paths::under(it, &file)).unwrap_or(&file);
    built_in(file).is_none().then(|| file.to_owned())
}

pub(super) fn shows(ws: &Workspace, part: &str) -> bool {
    match &ws.settings().report.sections {
        Some(entries) => entries.iter().any(|it| built_in(it).is_some_and(|it| it.0 == part)),
        None => part != SEVERITIES,
    }
}

pub(super) fn parts(texts: &mut Texts) -> Result<Vec<ReportPart>, UnknownPart> {
    let (ws, mut parts) = (texts.ws, Vec::<ReportPart>::new());
    let usual = PARTS.iter().map(|it| it.0.to_owned()).filter(|it| shows(ws, it)).collect();
    for entry in ws.settings().report.sections.clone().unwrap_or(usual) {
        let part = match own_file(ws, &entry) {
            Some(file) => own_part(texts, &entry, &file)?,
            None => {
                let Some((name, anchor, title)) = built_in(paths::file_name(&entry)) else {
                    continue;
                };
                ReportPart {
                    name: name.to_owned(),
                    anchor: anchor.to_owned(),
                    title: title.to_owned(),
                    text: None,
                }
            }
        };
        parts.extend(parts.iter().all(|it| it.anchor != part.anchor).then_some(part));
    }
    Ok(parts)
}

fn own_part(texts: &mut Texts, entry: &str, file: &str) -> Result<ReportPart, UnknownPart> {
    let stem = file.trim_end_matches(".md");
    let Some((title, text)) = texts.titled(file) else {
        let names = PARTS.map(|it| it.0);
        let hint = match nearest(entry, names) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("write that file, or choose from {}", listed(names)),
        };
        return Err(UnknownPart {
            name: entry.to_owned(),
            file: texts::name(texts.ws, file),
            hint,
        });
    };
    Ok(ReportPart {
        name: file.to_owned(),
        anchor: format!("part-{}", slug(stem)),
        title: title
            .unwrap_or_else(|| capitalized(&paths::file_name(stem).replace(['-', '_'], " "))),
        text: Some(text),
    })
}

pub(super) fn facts(ws: &Workspace, entry: &Entry, finding: &Finding) -> Vec<Fact> {
    let fact = |name: &str| {
        let listing = |is_empty: bool| (!is_empty).then(String::new);
        let (name, text) = match name {
            key::SEVERITY => (name, Some(Severity::name_of(entry.severity).to_owned())),
            key::STATUS => (name, Some(entry.status.label().to_owned())),
            key::CONFIDENCE => (name, entry.confidence.clone()),
            key::TYPE => (name, entry.kind.clone()),
            "module" | key::MODULE_ID => ("module", entry.module.clone()),
            "labels" => (name, Some(listed(&entry.labels)).filter(|it| !it.is_empty())),
            "location" | "locations" | key::CONTEXT => {
                ("location", listing(entry.locations.is_empty()))
            }
            "fix" | key::FIXED_IN => ("fix", listing(entry.fixes.is_empty())),
            "poc" => (name, listing(entry.runs.is_empty())),
            _ => (name, written(ws, finding, name)),
        };
        let label = if name == "poc" {
            "PoC result".to_owned()
        } else {
            capitalized(&name.replace(['_', '-'], " "))
        };
        Some(Fact { name: name.to_owned(), label, text: text? })
    };
    match &ws.settings().report.fields {
        Some(names) => names.iter().filter_map(|it| fact(it)).collect(),
        None => FACTS.into_iter().filter_map(fact).collect(),
    }
}

fn written(ws: &Workspace, finding: &Finding, key: &str) -> Option<String> {
    let values =
        finding.field(key)?.value.scalars().map(|it| one_line(&outgoing::markdown(ws, &it.value)));
    Some(listed(values)).filter(|it| !it.is_empty())
}

/// A field that is asked for and that no finding has, or one that findings have and nobody asked for.
pub(super) fn doubts(ws: &Workspace, findings: &[Filed]) -> Option<Caveat> {
    let is_used = |name: &&str| findings.iter().any(|it| it.1.field(name).is_some());
    let message = match &ws.settings().report.fields {
        Some(names) => {
            let unused = names.iter().map(String::as_str).filter(|it| !FACTS.contains(it) && !is_used(it));
            Some(listed(unused)).filter(|it| !it.is_empty()).map(|it| format!("`report.fields` names what no finding has: {it}"))
        }
        None => Some(listed(OFTEN_SHOWN.into_iter().filter(is_used)))
            .filter(|it| !it.is_empty())
            .map(|it| format!("the findings have fields that the report does not show: {it}; choose with `fields` under [report] in findings.toml")),
    };
    message.map(Caveat::general)
}
