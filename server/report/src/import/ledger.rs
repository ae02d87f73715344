//! Knows a finding that was imported before, however it has been edited, renamed or dismissed since.
//!
//! The fingerprint lives in the finding itself, so it travels with the file and needs no index.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use findings_syntax::key;
use findings_text::one_line;
use findings_workspace::{FileKind, FindingFile, Workspace};
use rustc_hash::{FxHashMap, FxHashSet};
use sha2::{Digest, Sha256};

use super::{Candidate, Import};

/// Neither half depends on line numbers, which move between two runs of a scanner.
pub(super) struct Fingerprint {
    /// Of what makes it the same finding after its source has changed.
    identity: String,
    /// Of all that it says.
    content: String,
    /// The identity that format 1 first gave it, which did not tell two sources of one name apart.
    former_identity: Option<String>,
}

impl Fingerprint {
    pub fn new(identity: &str, content: &str) -> Self {
        Self { identity: hash(identity), content: hash(content), former_identity: None }
    }

    /// Makes it the same finding as another only if both came from the file of that name. What is
    /// piped in has no name, and is the same only if it says the same.
    pub fn tie_to(&mut self, source: Option<&str>) {
        let tied = hash(&format!("{} {}", self.identity, source.unwrap_or(&self.content)));
        self.former_identity =
            Some(std::mem::replace(&mut self.identity, tied)).filter(|_| source.is_some());
    }
}

fn hash(text: &str) -> String {
    hex::encode(&Sha256::digest(one_line(text))[..5])
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.identity, self.content)
    }
}

/// The fingerprints and the ids that a root's findings have. It is read once for any number of sources.
#[derive(Default)]
pub struct Ledger {
    /// The file of each fingerprint.
    files: Vec<Arc<Path>>,
    by_identity: FxHashMap<String, Vec<usize>>,
    by_content: FxHashMap<String, Vec<usize>>,
    ids: FxHashMap<String, Vec<Arc<Path>>>,
}

impl Ledger {
    /// `ws` must hold all the findings of its root.
    pub fn of(ws: &Workspace) -> Self {
        let mut ledger = Self::default();
        ws.documents().for_each(|file| ledger.add(file));
        ws.dismissed().iter().for_each(|file| ledger.add_fingerprints(file));
        ledger
    }

    pub fn add(&mut self, file: &FindingFile) {
        for id in file.findings().filter_map(|(_, it)| it.id.as_ref()) {
            self.ids.entry(id.value.clone()).or_default().push(file.path.clone());
        }
        if file.kind == FileKind::Findings {
            self.add_fingerprints(file);
        }
    }

    fn add_fingerprints(&mut self, file: &FindingFile) {
        let written = file.findings().filter_map(|(_, it)| it.field_text(key::IMPORTED));
        for (identity, content) in
            written.flat_map(str::split_whitespace).filter_map(|it| it.split_once('-'))
        {
            self.by_identity.entry(identity.to_owned()).or_default().push(self.files.len());
            self.by_content.entry(content.to_owned()).or_default().push(self.files.len());
            self.files.push(file.path.clone());
        }
    }

    pub(super) fn has_id_outside(&self, id: &str, source: &Path) -> bool {
        self.ids.get(id).is_some_and(|files| files.iter().any(|it| **it != *source))
    }

    /// The candidates that are new. Each earlier finding answers for one candidate, and first for one
    /// that still says the same, so that a new result among its like is the one that is added.
    pub(super) fn sift(
        &self,
        ws: &Workspace,
        mut candidates: Vec<Candidate>,
        is_forced: bool,
        import: &mut Import,
    ) -> Vec<Candidate> {
        let mut claimed = FxHashSet::default();
        let passes: &[bool] = if is_forced { &[true] } else { &[true, false] };
        for &is_exact in passes {
            let mut left = FxHashMap::default();
            candidates.retain(|Candidate { fingerprint: own, .. }| {
                let (known, key) = if is_exact {
                    (&self.by_content, &own.content)
                } else {
                    (&self.by_identity, &own.identity)
                };
                let mut keys =
                    std::iter::once(key).chain(own.former_identity.as_ref().filter(|_| !is_exact));
                let found = keys.find_map(|key| {
                    let (key, entries) = known.get_key_value(key)?;
                    left.entry(key)
                        .or_insert_with(|| entries.iter())
                        .rfind(|it| claimed.insert(**it))
                });
                let Some(path) = found.map(|it| &self.files[*it]) else { return true };
                if !is_exact {
                    import.outdated.push(ws.name_of(path));
                }
                import.known.push(path.to_path_buf());
                false
            });
        }
        import.known.sort();
        import.known.dedup();
        import.outdated.dedup();
        candidates
    }
}
