//! Starts a finding: its text from the active template, and a file name that is free.

use std::path::{Path, PathBuf};

use findings_syntax::{Severity, file_stem};

use crate::Workspace;

/// The longest name of a finding's file, without `.md`.
const LONGEST_STEM: usize = 57;

/// What is known of a finding before it is written.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub title: String,
    pub severity: Option<Severity>,
    /// Its `type`.
    pub kind: Option<String>,
    pub context: Vec<String>,
    pub author: Option<String>,
    /// The digest of the tag that it writes up.
    pub tag: Option<String>,
}

impl Workspace<'_> {
    /// Where a new finding goes, and its text.
    pub fn new_finding(&self, draft: &Draft) -> (PathBuf, String) {
        let settings = self.settings();
        let template =
            settings.templates().for_platform(settings.platform.as_deref().unwrap_or("grimoire"));
        let Draft { title, severity, kind, context, author, .. } = draft;
        let text = template.skeleton(title, *severity, kind.as_deref(), context, author.as_deref());
        (self.free_path(&self.findings_folder(), &draft.title, |_| false), text)
    }

    /// The folder in the settings; else a `findings` folder that is in use; else Grimoire's.
    pub fn findings_folder(&self) -> PathBuf {
        const GRIMOIRE: &str = "grimoire/findings";
        let is_in_use =
            |folder: &str| self.entry(folder).is_some() && !self.settings().excludes(folder);
        match &self.settings().folder {
            Some(folder) => self.path_of(folder),
            None if self.root().ends_with("findings") && self.entry(".git").is_none() => {
                self.root().to_owned()
            }
            None if self.entry(GRIMOIRE).is_none() && is_in_use("findings") => {
                self.path_of("findings")
            }
            None => self.path_of(GRIMOIRE),
        }
    }

    /// The folder that holds the audit's own files: `grimoire`, or else the findings folder.
    pub fn audit_folder(&self) -> PathBuf {
        let (findings, grimoire) = (self.findings_folder(), self.path_of("grimoire"));
        if findings.starts_with(&grimoire) { grimoire } else { findings }
    }

    /// The folder of the auditor's own texts for the report.
    pub fn report_folder(&self) -> PathBuf {
        let stated = self.settings().report.folder.as_ref().map(|folder| self.path_of(folder));
        stated.unwrap_or_else(|| self.beside_findings("report"))
    }

    /// The folder of that name next to the findings folder, and never outside the root.
    pub fn beside_findings(&self, name: &str) -> PathBuf {
        let findings = self.findings_folder();
        findings.parent().filter(|it| it.starts_with(self.root())).unwrap_or(self.root()).join(name)
    }

    /// A file in `folder` named after `title`, with `-2`, `-3`… where that exists or is `taken`.
    pub fn free_path(&self, folder: &Path, title: &str, taken: impl Fn(&Path) -> bool) -> PathBuf {
        let stem = file_stem(title);
        let mut path = folder.join(format!("{stem}.md"));
        let mut number = 1;
        while taken(&path)
            || self.document(&path).is_some()
            || self.entry(&self.name_of(&path)).is_some()
        {
            number += 1;
            let suffix = format!("-{number}");
            let kept: String = stem.chars().take(LONGEST_STEM - suffix.len()).collect();
            let kept = kept.trim_end_matches('-');
            path = folder.join(format!("{kept}{suffix}.md"));
        }
        path
    }
}
