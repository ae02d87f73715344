//! Which Markdown files are findings. Every other one gets no diagnostics and no completions.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use findings_syntax::{Document, Doubt, Finding, ParseOptions, Problem, Shape, Status};
use findings_text::{GENERATED_MARK, SENT_MARK, Text, listed, paths, plural};

use crate::{ReadError, Settings, Snapshot, SourceFile, Workspace, report_texts, review_files};

/// The rule that reports what may have been missed.
pub const UNREAD_FINDINGS: &str = "unread-findings";
/// Ends the name of the file that keeps the text of an imported report outside its findings.
pub const REST_SUFFIX: &str = ".rest.md";
/// The folder, beside any finding, to which it is moved when it is dismissed.
pub const DISMISSED: &str = "dismissed";
const FINDINGS_FOLDERS: [&str; 2] = ["findings", "sigil-findings"];

#[derive(Debug)]
pub struct FindingFile {
    pub path: Arc<Path>,
    pub kind: FileKind,
    pub document: Document,
    /// Why the document is empty.
    pub unreadable: Option<ReadError>,
    /// It was named on the command line, so it is a finding wherever it lies.
    pub(crate) named: bool,
    /// What it was parsed under. A parse is built upon only while these hold.
    settings: Arc<Settings>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// One finding, or a report.
    Findings,
    /// A file of a report review, which has its own format.
    Review,
    /// One of Grimoire's cartography notes. It cites code as a finding does, but reports no flaw.
    Note,
    /// The auditor's own words for the report, such as its summary.
    ReportText,
}

impl FindingFile {
    pub fn text(&self) -> &Text {
        &self.document.text
    }

    /// Its findings, each with this file.
    pub fn findings(&self) -> impl Iterator<Item = (&Self, &Finding)> {
        self.document.findings.iter().map(move |finding| (self, &**finding))
    }

    /// One that lies in a `dismissed` folder is dismissed, whatever its fields say.
    pub fn status_of(&self, finding: &Finding) -> Status {
        match self.path.parent().is_some_and(|it| it.ends_with(DISMISSED)) {
            true => Status::Dismissed,
            false => Status::of(finding).unwrap_or_default(),
        }
    }

    /// The text that is held against the code: findings, what a report says around them, notes, and
    /// the documents of a review that argue for or against a finding.
    pub fn passages(&self) -> impl Iterator<Item = Filed<'_>> {
        let argues = ["ISSUE.md", "DISPUTE.md"].iter().any(|name| self.path.ends_with(name));
        let is_checked = self.kind != FileKind::Review || argues;
        let was_read =
            |it: &Finding| it.complaints.iter().all(|it| it.problem != Problem::LimitExceeded);
        let all = self.document.passages().map(move |passage| (self, &**passage));
        all.filter(move |(_, passage)| is_checked && was_read(passage))
    }
}

/// Whether we wrote `text`. A draft that comes back may have lost its comments.
fn is_generated(text: &str) -> bool {
    text.starts_with(GENERATED_MARK)
        || text.trim_end().rsplit('\n').take(4).any(|line| line.starts_with(SENT_MARK))
        || (text.trim_start().starts_with("# Security Review — ") && text.contains("#finding-"))
}

impl Snapshot {
    /// Parses the Markdown file at `path`, if it is a finding, a report or a review's file.
    pub fn admit(
        &self,
        path: &Path,
        text: Result<Text, ReadError>,
        named: bool,
    ) -> Option<FindingFile> {
        let file_name = path.file_name()?.to_string_lossy();
        let folders = self.folders_to(path);
        let name = paths::name_under(&self.root, path).unwrap_or_else(|| file_name.to_string());
        let settings = &self.settings;
        let set_aside = settings.excludes(&name)
            || !settings.may_read(&name)
            || folders.iter().any(|folder| folder == DISMISSED)
            || file_name.ends_with(".revised.md")
            || text.as_ref().is_ok_and(|text| is_generated(text));
        if is_companion(&file_name) || (set_aside && !named) {
            return None;
        }
        let in_folder = folders.iter().any(|folder| FINDINGS_FOLDERS.contains(&folder.as_str()));
        let by_place =
            (in_folder || settings.includes(&name)) && !file_name.eq_ignore_ascii_case("README.md");
        // The settings may be the audited repository's, and must not turn private notes into findings.
        let is_private = |text: &Text| {
            let is_placed = in_folder && settings.may_read(&name);
            paths::is_hidden(&name)
                && !is_placed
                && !Document::may_be_finding(text, settings.templates())
        };
        let text =
            text.and_then(|it| if is_private(&it) { Err(ReadError::Hidden) } else { Ok(it) });
        let (text, unreadable) = match text {
            Ok(text) => (text, None),
            Err(error) if named || by_place => (Text::default(), Some(error)),
            Err(_) => return None,
        };
        if unreadable.is_none() && report_texts::is_one(&self.workspace(), path) {
            return Some(FindingFile {
                kind: FileKind::ReportText,
                named,
                ..self.passage(path, text)
            });
        }
        let is_review = review_files::is_review_file(path, &text);
        let templates = settings.templates();
        let is_note = folders.ends_with(&["grimoire".into(), "cartography".into()]);
        let wanted = named || by_place || is_review || is_note;
        if !wanted && !Document::may_be_finding(&text, templates) {
            return None;
        }
        let expect_grimoire = in_folder
            && folders.iter().any(|folder| folder == "grimoire" || folder == "sigil-findings");
        let options = ParseOptions {
            templates,
            platform: settings.platform.as_deref(),
            expect_grimoire,
            expect_findings: named || by_place,
        };
        let mut document = match self.documents.get(path).and_then(|it| it.parsed()) {
            Some(old) if old.unreadable.is_none() && Arc::ptr_eq(&old.settings, settings) => {
                old.document.reparse(text, &options)
            }
            _ => Document::parse(text, &options),
        };
        if unreadable.is_some() {
            document.findings.clear();
        }
        let kind = match (is_review, is_note) {
            (true, _) => FileKind::Review,
            (_, true) => FileKind::Note,
            _ => FileKind::Findings,
        };
        (wanted || document.shape != Shape::Other).then(|| FindingFile {
            path: path.into(),
            kind,
            document,
            unreadable,
            named,
            settings: settings.clone(),
        })
    }

    /// The Markdown file at `path` as one passage, for what it refers to.
    pub(crate) fn passage(&self, path: &Path, text: Text) -> FindingFile {
        FindingFile {
            path: path.into(),
            kind: FileKind::Note,
            document: Document::passage(text, self.settings.templates()),
            unreadable: None,
            named: true,
            settings: self.settings.clone(),
        }
    }

    /// The folders between the root and `path`. What the folders above the root are called says
    /// nothing, unless the root is itself no more than the folder that a finding was opened in.
    fn folders_to(&self, path: &Path) -> Vec<String> {
        let shared = self.root.iter().zip(path).take_while(|(a, b)| a == b).count();
        let root_counts =
            path.parent() == Some(&self.root) && self.host.entry(&self.root.join(".git")).is_none();
        let folders = path.parent().into_iter().flatten().skip(shared - usize::from(root_counts));
        folders.map(|folder| folder.to_string_lossy().into_owned()).collect()
    }
}

impl Workspace<'_> {
    /// Where `document` may hold findings that were not read, unless the user has switched that off.
    pub fn doubts_of(&self, document: &Document) -> Vec<Doubt> {
        let settings = self.settings();
        let mut doubts = document.doubts(settings.templates());
        doubts.retain(|it| !settings.silences(document, UNREAD_FINDINGS, it.span.start));
        doubts
    }

    /// The same for the file of findings at `path`, kept until it changes.
    pub fn doubts_in(&self, path: &Path) -> Arc<Vec<Doubt>> {
        self.memo(path.to_owned(), |ws| {
            let file = ws.document(path).filter(|it| it.kind == FileKind::Findings);
            file.map(|it| ws.doubts_of(&it.document)).unwrap_or_default()
        })
    }
}

/// Names the rated findings of a report that are set aside, after the line of the first.
pub fn set_aside_in(document: &Document) -> Option<String> {
    let rated = Vec::from_iter(document.set_aside.iter().filter(|it| it.is_rated));
    let lines = Vec::from_iter(rated.iter().map(|it| document.text.line_of(it.span.start)));
    Some(format!(
        "{}: the heading above sets aside {}, which no listing or report has; see line{} {}",
        lines.first()?,
        plural(rated.len(), "rated finding"),
        if lines.len() == 1 { "" } else { "s" },
        listed(lines.iter().map(usize::to_string)),
    ))
}

/// Files that stand beside findings and speak of them.
pub(crate) fn is_companion(file_name: &str) -> bool {
    matches!(file_name, "_index.md" | ".scope-memo.md" | "Validation-Report.md")
        || file_name.ends_with(".red-team.md")
        || file_name.ends_with(REST_SUFFIX)
}

/// A finding, with its file.
pub type Filed<'a> = (&'a FindingFile, &'a Finding);

impl Workspace<'_> {
    /// Whether the file at `path` has been set aside.
    pub fn is_dismissed(&self, path: &Path) -> bool {
        paths::passes_through(&self.name_of(path), &[DISMISSED])
    }

    /// The Markdown file at `path` as one passage, whatever findings it holds or seems to.
    pub fn passage(&self, path: &Path, text: Text) -> FindingFile {
        self.snapshot.passage(path, text)
    }

    /// All that may refer to a finding: the documents, the dismissed findings, and the report's own texts.
    pub fn referrers(&self) -> Vec<Arc<FindingFile>> {
        let folder = self.name_of(&self.report_folder());
        // A summary may list the findings, where a report of its own tells them.
        let tells_findings = |file: &Arc<FindingFile>| {
            file.findings().any(|it| !it.1.sections.is_empty() && it.1.in_report)
        };
        let names = self
            .listing()
            .files
            .iter()
            .filter(|it| paths::under(&folder, it).is_some() && paths::is_markdown(it));
        let texts = names.filter_map(|name| self.file(name).ok()).filter(|file| {
            let is_read_whole =
                |it: &Arc<FindingFile>| tells_findings(it) || it.kind == FileKind::ReportText;
            !is_generated(&file.text) && !self.document(&file.path).is_some_and(is_read_whole)
        });
        let mut all =
            BTreeMap::from_iter(self.documents().map(|file| (file.path.clone(), file.clone())));
        let is_text = |file: &Arc<SourceFile>| !file.path.starts_with(self.findings_folder());
        let texts = texts.filter(is_text).map(|file| self.passage(&file.path, file.text.clone()));
        let dismissed = self.dismissed();
        let others = texts.map(Arc::new).chain(dismissed.iter().cloned());
        all.extend(others.map(|file| (file.path.clone(), file)));
        all.into_values().collect()
    }

    /// The findings that were set aside. They are in no listing, but keep their ids and fingerprints.
    pub fn dismissed(&self) -> Arc<Vec<Arc<FindingFile>>> {
        self.memo((), |ws| {
            let names = ws.listing().files.iter().filter(|name| paths::is_markdown(name));
            let admit = |name: &String| {
                let file = ws.file(name).ok()?;
                ws.snapshot.admit(&file.path, Ok(file.text.clone()), true).map(Arc::new)
            };
            names
                .filter(|name| paths::passes_through(name, &[DISMISSED]))
                .filter_map(admit)
                .collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    #[test]
    fn only_live_findings_are_documents() {
        let fixture = Fixture::new(
            "--- findings.toml\ninclude = [\"notes/*.md\"]\nexclude = [\"old\"]\n\
             --- README.md\n# Vault\n--- docs/design.md\n# Design\n--- notes/idea.md\nAn idea.\n\
             --- grimoire/findings/a.md\n--- grimoire/findings/_index.md\n--- grimoire/findings/README.md\n\
             --- grimoire/sigil-findings/a.red-team.md\n--- grimoire/sigil-findings/.scope-memo.md\n\
             --- grimoire/sigil-findings/dismissed/b.md\n--- old/findings/c.md\n\
             --- elsewhere/d.md\n---\ntitle: Drain\nseverity: High\ntype: dos\n---\n",
        );
        let ws = fixture.workspace();
        let names: Vec<_> = ws.documents().map(|file| ws.name_of(&file.path)).collect();
        assert_eq!(names, ["elsewhere/d.md", "grimoire/findings/a.md", "notes/idea.md"]);
    }
}
