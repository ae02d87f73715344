//! Gives findings the ids that the client will quote. By default an id says nothing of the severity, so
//! it stays true when that changes.
//!
//! An id is never given twice, even once its finding is deleted. So the highest that each auditor has seen
//! are kept in a file of that auditor's own, which git merges.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use findings_syntax::{Finding, Severity, file_stem, id_key, key, split_id, yaml};
use findings_text::{Edit, paths};
use findings_workspace::{Change, Filed, SourceFile, Workspace};

const FOLDER: &str = "_ids";
const HEADER: &str = "# The highest ids that were given, so that none is given again.\n";

/// The highest number of each series.
#[derive(Default)]
pub(super) struct Numbering(BTreeMap<String, u64>);

/// Numbers those of `findings` that have no id, the most severe first, after the highest number that the
/// root has had. `ws` must hold all its findings. Also returns how many those are.
pub fn assign_ids(ws: &Workspace, findings: &[Filed], auditor: &str) -> (Change, usize) {
    let (dismissed, records) = (ws.dismissed(), records(ws));
    let all = ws.findings().chain(dismissed.iter().flat_map(|file| file.findings()));
    let recorded = records.iter().flat_map(|it| it.text.lines()).filter(|it| !it.starts_with('#'));
    let mut numbering =
        Numbering::after(all.filter_map(|it| Some(&*it.1.id.as_ref()?.value)).chain(recorded));

    let mut unnamed = Vec::from_iter(findings.iter().filter(|(_, finding)| finding.id.is_none()));
    unnamed.sort_by_key(|(_, finding)| Severity::rank(finding.severity()));
    let mut edits = BTreeMap::<_, (_, Vec<Edit>)>::new();
    for (file, finding) in &unnamed {
        let edit = finding.set_field(key::ID, &yaml::quote(&numbering.next(ws, finding)));
        edits.entry(&file.path).or_insert((file.text(), Vec::new())).1.push(edit);
    }
    let change = edits
        .into_iter()
        .fold(Change::default(), |change, (path, (text, edits))| change.edit(path, text, edits));
    if unnamed.is_empty() {
        return (change, 0);
    }
    let own = record_of(ws, auditor);
    let old = records.iter().find(|it| it.path == own).map(|it| &it.text);
    (change.replace(own, old, &numbering.written()), unnamed.len())
}

/// The most severe first, and then by id.
pub(super) fn in_report_order<'a>(findings: &[Filed<'a>]) -> Vec<Filed<'a>> {
    let mut findings = findings.to_vec();
    findings.sort_by_cached_key(|(_, finding)| {
        let id = finding.id.as_ref().map(|id| (id.value.len(), id.value.clone()));
        (Severity::rank(finding.severity()), id.is_none(), id)
    });
    findings
}

fn record_of(ws: &Workspace, auditor: &str) -> PathBuf {
    ws.findings_folder().join(FOLDER).join(format!("{}.txt", file_stem(auditor)))
}

fn records(ws: &Workspace) -> Vec<Arc<SourceFile>> {
    let folder = ws.name_of(&ws.findings_folder().join(FOLDER));
    let names = ws.listing().files.iter().filter(|it| paths::parent(it) == folder);
    names.filter_map(|name| ws.file(name).ok()).collect()
}

impl Numbering {
    fn after<'i>(ids: impl Iterator<Item = &'i str>) -> Self {
        let mut highest = BTreeMap::new();
        for (series, number) in ids.map(|id| split_id(id.trim())) {
            if let Ok(number) = number.parse::<u32>() {
                let known = highest.entry(id_key(series)).or_default();
                *known = u64::from(number).max(*known);
            }
        }
        Self(highest)
    }

    pub fn next(&mut self, ws: &Workspace, finding: &Finding) -> String {
        let letter = Severity::name_of(finding.severity())[..1].to_uppercase();
        let prefix = ws.settings().report.id_prefix.replace("{severity}", &letter);
        // A prefix may end with a digit, as `A1` does.
        let (series, lead) = split_id(&prefix);
        let highest = self.0.entry(id_key(series)).or_default();
        let own = highest.to_string().strip_prefix(lead).and_then(|it| it.parse::<u64>().ok());
        let id = format!("{prefix}{:02}", own.unwrap_or(0) + 1);
        *highest = split_id(&id).1.parse().unwrap_or(*highest);
        id
    }

    fn written(&self) -> String {
        let lines = self.0.iter().map(|(series, number)| format!("{series}-{number}\n"));
        HEADER.to_owned() + &String::from_iter(lines)
    }

    /// `change`, which also makes every auditor's record say this.
    pub fn recorded(&self, ws: &Workspace, change: Change, auditor: &str) -> Change {
        let all = records(ws);
        if all.is_empty() {
            return change.create(record_of(ws, auditor), self.written());
        }
        all.iter().fold(change, |change, it| {
            change.replace(it.path.clone(), Some(&it.text), &self.written())
        })
    }
}
