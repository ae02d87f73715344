//! Digests of the files that a run depended on, which tell whether its result still holds.

use std::collections::BTreeMap;
use std::sync::Arc;

use findings_code::solidity::{SOLIDITY, is_solidity};
use findings_workspace::{SourceFile, Workspace, history};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Needs;
use crate::layout::outranks_the_commit;
use crate::needs::{is_audited_code, is_dependency};

/// Digests by file name. That of an absent file is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inputs {
    /// What the PoC needs, and the files that a fix changed.
    used: BTreeMap<String, String>,
    /// The rest of the code. A file here counts while the finding cites it.
    others: BTreeMap<String, String>,
    /// The helpers and settings that came from a commit. One counts once the auditor has changed it,
    /// since the next run would take theirs.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    committed: BTreeMap<String, String>,
}

impl Inputs {
    /// The working copy as it is just before the test file `name` runs.
    pub fn take(ws: &Workspace, name: &str, needs: &Needs, cited: &[String]) -> Self {
        let entry = |name: &String| (name.clone(), digest(ws, name).to_string());
        let sources = ws.listing().files.iter().filter(|it| is_solidity(it));
        // A script can deploy a contract without naming it, as through a plugin.
        let unnamed = sources.clone().filter(|it| !is_solidity(name) && is_audited_code(ws, it));
        let used = BTreeMap::from_iter(needs.files.iter().chain(unnamed).map(entry));
        let others = sources.chain(cited).filter(|it| !used.contains_key(*it)).map(entry).collect();
        Self { used, others, committed: BTreeMap::new() }
    }

    /// The same, for a run that also depends on the files `more`.
    pub fn with<'n>(mut self, ws: &Workspace, more: impl Iterator<Item = &'n String>) -> Self {
        self.used.extend(more.map(|name| (name.clone(), digest(ws, name).to_string())));
        self
    }

    /// Those of a run of the file `poc` on a copy of `commit`: what the working copy gave to it.
    pub fn on_commit(&self, ws: &Workspace, poc: &str, commit: &str) -> Self {
        self.keeping(ws, |name, _| name == poc || outranks_the_commit(ws, commit, name))
    }

    /// If the code was that of `commit`, what can still change. `None` if it was not, or if that cannot
    /// be told.
    pub(crate) fn beside(
        &self,
        ws: &Workspace,
        poc: &str,
        cited: &[String],
        commit: &str,
    ) -> Option<Self> {
        for (name, then) in self.used.iter().chain(&self.others).filter(|it| it.0 != poc) {
            let is_audited = is_audited_code(ws, name);
            let is_the_same = match history::file_at(ws, commit, name) {
                _ if !is_audited && !is_dependency(ws, name) => true,
                Ok(Some(committed)) => digest_of(&committed) == *then,
                Ok(None) => !is_audited || !cited.contains(name),
                Err(_) => !is_audited,
            };
            if !is_the_same {
                return None;
            }
        }
        Some(self.keeping(ws, |name, then| {
            name == poc || is_dependency(ws, name) || digest_at(ws, commit, name) != then
        }))
    }

    /// The first file that is no longer as it was.
    pub(crate) fn changed(&self, ws: &Workspace, cited: &[String]) -> Option<&str> {
        let differs = |(name, then): &(&String, &String)| *digest(ws, name) != **then;
        let cited = cited.iter().filter_map(|name| self.others.get_key_value(name));
        let edited = self.committed.iter().filter(differs).find(|it| has_own_changes(ws, it.0));
        self.used.iter().chain(cited).find(differs).or(edited).map(|(name, _)| name.as_str())
    }

    /// `is_own` tells from a name and its digest whether the file is the working copy's, or a commit's.
    fn keeping(&self, ws: &Workspace, is_own: impl Fn(&str, &str) -> bool) -> Self {
        let (used, mut committed): (BTreeMap<_, _>, BTreeMap<_, _>) = self
            .used
            .clone()
            .into_iter()
            .partition(|(name, then)| !then.is_empty() && is_own(name, then));
        committed.retain(|name, _| !is_audited_code(ws, name));
        Self { used, others: BTreeMap::new(), committed }
    }
}

/// Whether the working copy's file is another than that of `HEAD`.
pub(crate) fn has_own_changes(ws: &Workspace, name: &str) -> bool {
    *digest(ws, name) != digest_at(ws, "HEAD", name)
}

/// Of the working copy's file. One that cannot be read has an empty digest.
fn digest(ws: &Workspace, name: &str) -> Arc<String> {
    ws.memo(name.to_owned(), |ws| ws.file(name).map(|file| digest_of(&file)).unwrap_or_default())
}

fn digest_at(ws: &Workspace, revision: &str, name: &str) -> String {
    history::version_of(ws, name, Some(revision)).map(|file| digest_of(&file)).unwrap_or_default()
}

/// Auditors annotate the code all day, so the comments and the layout of Solidity do not count.
fn digest_of(file: &SourceFile) -> String {
    let parts: Vec<&str> = if is_solidity(&file.name) {
        SOLIDITY.code_tokens(&file.text).map(|token| token.text(&file.text)).collect()
    } else {
        file.text.lines().collect()
    };
    short_digest(&parts.join("\n"))
}

pub fn short_digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..16])
}
