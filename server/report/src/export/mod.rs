//! `findings export`: findings as text for a platform's form, or as another tool's file.

mod platform;
mod qa;
pub(crate) mod table;
pub(crate) mod tools;

use findings_syntax::slug;
use findings_text::nearest;
use findings_workspace::{Filed, Workspace};

pub use self::platform::{BODY, Input};
pub use self::qa::is_below_medium;
pub use self::table::sheet;
use crate::record::{Audience, Peers, Record};
use crate::{Caveat, form};
use findings_evidence::receipt;

/// The targets that are not templates, each with its label.
const OTHERS: [(&str, &str); 5] = [
    ("github", "GitHub"),
    ("json", "JSON"),
    ("sarif", "SARIF"),
    ("csv", "CSV"),
    ("weaudit", "weAudit"),
];

#[derive(Debug)]
pub struct Exported {
    pub text: String,
    /// For a platform, each submission as its form takes it.
    pub forms: Vec<Vec<Input>>,
    /// What is wrong in a finding, what the target asks for and it lacks, and what could not be carried over.
    pub notes: Vec<Caveat>,
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("there is no target `{name}`; {hint}")]
    UnknownTarget { name: String, hint: String },
    #[error(
        "a Grimoire file holds one finding, and there are {0}; name one, or split a report with `findings import`"
    )]
    Several(usize),
    #[error("cannot write the CSV: {0}")]
    Csv(#[from] csv::Error),
}

/// The name and the label of each target.
pub fn targets(ws: &Workspace) -> Vec<(String, String)> {
    let templates = ws.settings().templates().iter().filter(|it| !it.retired);
    let mut targets: Vec<_> = templates.map(|it| (it.name.clone(), it.label.clone())).collect();
    targets.dedup();
    targets.extend(OTHERS.map(|(name, label)| (name.to_owned(), label.to_owned())));
    targets
}

/// `author` is for weAudit, which files each entry under one. Findings below Medium become one QA report
/// if the user `wants_qa`, or if there are several and the platform takes them so.
pub fn export(
    ws: &Workspace,
    findings: &[Filed],
    target: &str,
    author: Option<&str>,
    wants_qa: bool,
) -> Result<Exported, ExportError> {
    let templates = ws.settings().templates();
    let served = templates.iter().find(|it| it.platforms.iter().any(|name| name == target));
    let template = templates.get(if target == "github" { "generic" } else { target }).or(served);
    let audience = match template {
        Some(template) if template.frontmatter => Audience::Colleague,
        _ => Audience::Outsider,
    };
    let asks = template.map(|it| platform::form_of(it)).unwrap_or_default();
    let has_qa = wants_qa
        || (asks.gathers_lows && findings.iter().filter(|it| is_below_medium(it)).count() > 1);
    let (mut lows, alone): (Vec<Filed>, Vec<Filed>) =
        findings.iter().partition(|it| has_qa && is_below_medium(it));
    lows.sort_by_key(|it| it.1.severity());
    let (findings, peers, mut forms) =
        (&[&alone[..], &lows].concat(), [Peers::default(), qa::peers(&lows)], Vec::new());
    let read =
        |(at, &filed)| Record::sent(ws, filed, audience, &peers[usize::from(at >= alone.len())]);
    let mut records: Vec<Record> = findings.iter().enumerate().map(read).collect();
    let first_auditor = ws.settings().report.auditors.first().map(|name| slug(name));
    let author =
        author.map(str::to_owned).or(first_auditor).unwrap_or_else(|| "auditor".to_owned());
    let text = match (template, target) {
        (Some(template), _) if template.frontmatter => match records.as_slice() {
            [only] => form::with_frontmatter(template, only),
            several => return Err(ExportError::Several(several.len())),
        },
        (Some(template), _) => {
            let write = |(record, &chosen)| platform::write(ws, chosen, template, target, record);
            let mut all = Vec::from_iter(records.iter_mut().zip(&alone).map(write));
            all.extend(
                (!lows.is_empty())
                    .then(|| qa::write(&mut records[alone.len()..], &qa::numbers(&lows))),
            );
            let texts: Vec<String>;
            (texts, forms) = all.into_iter().map(|it| (it.text, it.inputs)).unzip();
            texts.join("\n---\n\n")
        }
        (None, "json") => pretty(&table::json(ws, findings, &records)),
        (None, "csv") => table::csv(findings, &records)?,
        (None, "sarif") => pretty(&tools::sarif(ws, findings, &records)),
        (None, "weaudit") => pretty(&tools::weaudit(ws, &mut records, &author)),
        (None, _) => return Err(unknown(ws, target)),
    };
    let notes = findings.iter().zip(records).flat_map(|(&(file, finding), record)| {
        let objection = receipt(ws, file, finding).objection();
        let notes = objection.into_iter().chain(record.notes);
        notes.map(|message| Caveat::on(file, finding, message))
    });
    let how_to_save = (target == "weaudit").then(|| {
        Caveat::general(format!("save this as .vscode/{author}.weaudit, or export it for another author: weAudit shows only the entries of the author that a file is named after"))
    });
    let closed = template
        .zip(asks.closed)
        .map(|(it, why)| Caveat::general(format!("{} may take no submissions. {why}", it.label)));
    Ok(Exported { text, forms, notes: notes.chain(how_to_save).chain(closed).collect() })
}

fn pretty(value: &serde_json::Value) -> String {
    format!("{value:#}\n")
}

fn unknown(ws: &Workspace, name: &str) -> ExportError {
    let targets = targets(ws);
    let names: Vec<&str> = targets.iter().map(|(name, _)| name.as_str()).collect();
    let guess = nearest(name, names.iter().copied()).map(|it| format!("did you mean `{it}`? "));
    let hint = format!("{}choose from {}", guess.unwrap_or_default(), names.join(", "));
    ExportError::UnknownTarget { name: name.to_owned(), hint }
}
