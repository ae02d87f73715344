//! What the firm chooses: the parts of the report, and the facts under each finding's title.

use findings_syntax::{Finding, Severity, Status, key, slug};
use findings_text::{capitalized, listed, nearest, one_line, paths};
use findings_workspace::{Filed, Workspace, history, outgoing, report_texts, short_commit};

use super::texts::Texts;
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
const OFTEN_SHOWN: [&str; 3] = [key::LIKELIHOOD, key::IMPACT, key::DIFFICULTY];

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
    Some(report_texts::file_of(ws, entry)).filter(|file| built_in(file).is_none())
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
            file: report_texts::name(texts.ws, file),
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
    let chosen =
        ws.settings().report.fields.as_ref().map(|all| all.iter().map(String::as_str).collect());
    let chosen: Vec<&str> = chosen.unwrap_or(FACTS.to_vec());
    // Without these, the status and the location would each say less than is true.
    let companion = |name: &str| match name {
        key::STATUS => {
            unverified_claim(entry, finding).map(|text| (key::CLIENT_STATUS, "Client", text))
        }
        "location" => own_commit(ws, finding).map(|text| (key::COMMIT, "Commit", text)),
        _ => None,
    };
    let with_companion = |own: Fact| {
        let more = companion(&own.name).filter(|it| !chosen.contains(&it.0));
        [own].into_iter().chain(more.map(|(name, label, text)| Fact {
            name: name.to_owned(),
            label: label.to_owned(),
            text,
        }))
    };
    chosen.iter().filter_map(|name| fact(name)).flat_map(with_companion).collect()
}

/// What to say if the client claims a fix on which the auditor has not ruled.
fn unverified_claim(entry: &Entry, finding: &Finding) -> Option<String> {
    let is_ruled = entry.status.has_fix() || entry.status == Status::Dismissed;
    let claim = entry.client_status.filter(|it| it.has_fix() && !is_ruled)?;
    let fix = if claim == Status::Fixed { "a fix" } else { "a partial fix" };
    let ours = if finding.verifications().is_empty() {
        "which we have not verified"
    } else {
        "which we do not confirm"
    };
    Some(format!("The client reports {fix}, {ours}"))
}

/// The commit that `finding` is about, if that is another than the audited one.
fn own_commit(ws: &Workspace, finding: &Finding) -> Option<String> {
    let audited = history::find_commit(ws, ws.settings().commit.as_ref()?).ok()?;
    let own = history::audited_id_of(ws, finding).filter(|own| *own != audited)?;
    Some(format!("`{}`, which is not the audited commit", short_commit(&own)))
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
