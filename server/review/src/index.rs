//! Lists the findings of the report under review.

use findings_code::FileRole;
use findings_dupes::Pool;
use findings_syntax::{Citation, Finding, Label, Role, Severity};
use findings_workspace::{FindingFile, Workspace};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

/// A finding as its auditor gave it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct IndexEntry {
    pub id: String,
    pub title: String,
    pub severity: Option<Severity>,
    /// The auditor's own label.
    pub validity: Option<String>,
    /// `12-40`
    pub report_lines: Option<String>,
    /// The code that it cites, as `file` or `file:lines`.
    pub places: Vec<String>,
    /// Its likely duplicates, the likeliest first; `None` until they have been looked for.
    pub similar: Option<Vec<Similar>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Similar {
    pub id: String,
    pub similarity: f32,
}

impl IndexEntry {
    /// Whether the auditor has disowned it.
    pub fn is_self_invalid(&self) -> bool {
        let label =
            self.validity.as_deref().unwrap_or_default().to_ascii_lowercase().replace('-', " ");
        ["invalid", "false positive", "not valid"].iter().any(|word| label.starts_with(word))
    }

    /// The files of its places, each once.
    pub fn files(&self) -> Vec<&str> {
        let mut seen = FxHashSet::default();
        self.places
            .iter()
            .filter_map(|place| place.split(':').next())
            .filter(|file| seen.insert(*file))
            .collect()
    }

    /// Its files, as a PoC's run wants them.
    pub fn cited(&self) -> Vec<String> {
        self.files().into_iter().map(str::to_owned).collect()
    }

    /// Takes from `other` what it does not know itself.
    pub(crate) fn complete_from(&mut self, other: &Self) {
        if self.title.is_empty() {
            self.title.clone_from(&other.title);
        }
        if self.places.is_empty() {
            self.places.clone_from(&other.places);
        }
        self.severity = self.severity.or(other.severity);
        self.validity = self.validity.take().or_else(|| other.validity.clone());
        self.report_lines = self.report_lines.take().or_else(|| other.report_lines.clone());
        self.similar = self.similar.take().or_else(|| other.similar.clone());
    }
}

/// As [`list`], with each finding's likely duplicates.
pub fn list_with_duplicates(ws: &Workspace, report: &FindingFile) -> Vec<IndexEntry> {
    const MOST: usize = 3;
    let (mut listed, findings) = (list(ws, report), report.findings().collect::<Vec<_>>());
    let pool = Pool::of(ws, &findings);
    for own in 0..listed.len() {
        let similar = pool
            .related(ws, own)
            .take(MOST)
            .map(|(other, similarity)| Similar { id: listed[other].id.clone(), similarity });
        listed[own].similar = Some(similar.collect());
    }
    listed
}

/// The findings of `report`, in its order. Each id is unique and can name a folder.
pub(crate) fn list(ws: &Workspace, report: &FindingFile) -> Vec<IndexEntry> {
    let mut uses: FxHashMap<String, usize> = FxHashMap::default();
    let listed = report.findings().enumerate().map(|(index, (_, finding))| {
        let written = finding.id.as_ref().map_or("", |id| id.value.as_str());
        let safe = written.replace(|c: char| !c.is_ascii_alphanumeric() && !"._".contains(c), "-");
        let mut id = match safe.trim_matches(['-', '.']) {
            "" => format!("F-{:02}", index + 1),
            id => id.to_owned(),
        };
        // Some file systems ignore letter case.
        while let count @ 2.. =
            *uses.entry(id.to_lowercase()).and_modify(|count| *count += 1).or_insert(1)
        {
            id = format!("{id}-{count}");
        }
        let lines = finding.text.lines_of(finding.text.trim(finding.span));
        IndexEntry {
            id,
            title: finding.title_text().unwrap_or_default().to_owned(),
            severity: finding.severity().map(|severity| severity.min(Severity::Informational)),
            validity: validity(finding),
            report_lines: Some(format!("{}-{}", lines.first, lines.last)),
            places: places(ws, finding),
            similar: None,
        }
    });
    listed.collect()
}

/// The commit that `report` says was audited: the first that it names above its findings, else the
/// one that most of its links pin.
pub fn stated_commit(report: &FindingFile) -> Option<String> {
    let findings = &report.document.findings;
    let head = &report.text()[..findings.first()?.span.start];
    let is_id = |word: &&str| {
        (7..=40).contains(&word.len())
            && word.bytes().all(|byte| byte.is_ascii_hexdigit())
            && !word.bytes().all(|byte| byte.is_ascii_digit())
    };
    let about_commits = head.lines().filter(|line| {
        let line = line.to_ascii_lowercase();
        line.contains("commit") && !line.contains("fix")
    });
    let named =
        about_commits.flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric())).find(is_id);
    let mut pins: FxHashMap<&str, usize> = FxHashMap::default();
    for commit in findings
        .iter()
        .flat_map(|finding| own_citations(finding))
        .filter_map(|citation| citation.commit())
    {
        *pins.entry(commit).or_default() += 1;
    }
    named
        .or_else(|| Some(pins.into_iter().max_by_key(|(commit, count)| (*count, *commit))?.0))
        .map(str::to_owned)
}

/// The value of a `Validity:` label, be it a field, a bold line, a bullet, a heading or a table row.
fn validity(finding: &Finding) -> Option<String> {
    let mut lines = finding.slice(finding.span).lines().filter(|line| !line.trim().is_empty());
    let label = lines.by_ref().map(Label::parse).find(|label| label.is("validity"))?;
    let value = [label.value]
        .into_iter()
        .chain(lines.next())
        .map(|text| text.trim_start_matches(|c: char| !c.is_alphabetic()))
        .find(|text| !text.is_empty())?;
    Some(
        value.split(|c: char| !c.is_alphabetic() && c != ' ' && c != '-').next()?.trim().to_owned(),
    )
}

/// A path that is not found here still tells which findings touch the same file.
fn places(ws: &Workspace, finding: &Finding) -> Vec<String> {
    let mut seen = FxHashSet::default();
    let places = own_citations(finding).filter_map(|citation| {
        match ws.resolve_at(citation, None).located() {
            Some(located) => Some(located.valid_lines().map_or_else(
                || located.file.name.clone(),
                |lines| format!("{}:{lines}", located.file.name),
            )),
            None => citation.path.as_ref().map(|path| path.value.clone()),
        }
    });
    let is_test =
        |place: &str| FileRole::of(place.split(':').next().unwrap_or(place)) == FileRole::Test;
    places.filter(|place| !is_test(place) && seen.insert(place.clone())).collect()
}

/// Without those of the discussion, which are often of the fix.
fn own_citations(finding: &Finding) -> impl Iterator<Item = &Citation> {
    finding
        .citations
        .iter()
        .filter(|citation| finding.role_at(citation.span.start) != Some(Role::Discussion))
}
