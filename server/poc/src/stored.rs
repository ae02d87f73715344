//! A run as it is kept in `.findings/`, with digests of the code that it ran on.
//!
//! Runs lie in a folder whose name only the user can know, so a file that the audited repository
//! ships is never read as one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use findings_code::solidity::{SOLIDITY, is_solidity};
use findings_syntax::{Finding, slug};
use findings_text::Text;
use findings_workspace::{SourceFile, Workspace};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Assembled, Poc, Verdict};

const FOLDER: &str = ".findings/poc";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    #[serde(flatten)]
    pub verdict: Verdict,
    /// The value of `poc_test`.
    pub test: Option<String>,
    /// As `2026-06-15`.
    pub date: String,
    #[serde(default)]
    pub inputs: Inputs,
    /// How many lines below the start of a pasted PoC the compiler found an error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error_line: Option<isize>,
}

/// The code that a run was on. Each has a result of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Version {
    WorkingCopy,
    /// By its full id.
    Commit(String),
    /// With the recommended diffs, of which this is a digest.
    Fixed(String),
}

impl Version {
    /// With the fix that `finding` recommends.
    pub fn fixed_by(finding: &Finding) -> Self {
        let diffs = crate::fix::diffs(finding).into_iter().map(|fence| finding.slice(fence.code));
        Self::Fixed(short_digest(&String::from_iter(diffs)))
    }
}

/// Digests by file name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inputs {
    /// The PoC, and what it imports at any depth, short of the dependencies.
    used: BTreeMap<String, String>,
    /// The rest of the code. A file here counts while the finding cites it.
    others: BTreeMap<String, String>,
}

impl Run {
    /// The name of the file that keeps the last run of `poc` on `version`.
    pub fn file_name(private_name: &str, poc: &Poc, version: &Version) -> String {
        let test = poc.test.as_ref().map(|test| format!(".{}", slug(test))).unwrap_or_default();
        let version = match version {
            Version::WorkingCopy => String::new(),
            Version::Commit(commit) => format!("@{commit}"),
            Version::Fixed(digest) => format!("@fix-{digest}"),
        };
        format!("{FOLDER}/{private_name}/{}{test}{version}.json", poc.name)
    }

    /// Whether anything has been run in this audit.
    pub fn any(ws: &Workspace) -> bool {
        ws.entry(FOLDER).is_some()
    }

    /// The last run of `poc` on the working copy.
    pub fn of(ws: &Workspace, poc: &Poc) -> Option<Arc<Self>> {
        Self::on(ws, poc, &Version::WorkingCopy)
    }

    /// The last run of `poc` on `version`. A damaged file is no run: it can be made again.
    pub fn on(ws: &Workspace, poc: &Poc, version: &Version) -> Option<Arc<Self>> {
        ws.entry(FOLDER)?;
        let name = Self::file_name(&ws.private_name()?, poc, version);
        let read = |ws: &Workspace| {
            let file = ws.file(&name).ok();
            file.and_then(|file| serde_json::from_str::<Arc<Self>>(&file.text).ok())
        };
        Option::clone(&ws.memo(name.clone(), read)).filter(|run| run.test == poc.test)
    }

    pub(crate) fn date(&self) -> Option<Date> {
        self.date.parse().ok()
    }
}

impl Inputs {
    /// For a run on a commit, only the PoC's own file can change.
    pub fn of_file(ws: &Workspace, poc: &Poc) -> Self {
        let own =
            poc.pasted.is_none().then(|| (poc.name.clone(), digest(ws, &poc.name).to_string()));
        Self { used: own.into_iter().collect(), others: BTreeMap::new() }
    }

    /// The code as it is now, to be taken just before the test file `name` runs.
    pub fn take(
        ws: &Workspace,
        name: &str,
        assembled: Option<&Assembled>,
        cited: &[String],
    ) -> Self {
        let pasted = assembled
            .map(|it| SourceFile::new(ws.path_of(name), name.to_owned(), Text::new(&*it.text)));
        let imports = pasted.iter().flat_map(|file| file.imports().iter());
        let imported =
            imports.filter_map(|import| Some(ws.imported(name, &import.path.value)?.name));
        let mut used: BTreeSet<String> = imported.filter(|it| ws.listing().contains(it)).collect();
        used.extend(ws.entry(name).map(|_| name.to_owned()));
        used.extend(ws.imported_by(used.clone()));
        let sources = ws.listing().files.iter().filter(|name| is_solidity(name));
        let others = sources.chain(cited).filter(|name| !used.contains(*name));
        let entry = |name: &String| (name.clone(), digest(ws, name).to_string());
        Self { used: used.iter().map(entry).collect(), others: others.map(entry).collect() }
    }

    /// If the code was that of `commit`, what can still change: the PoC, and the files that the commit
    /// lacks. `None` if it was not, or if that cannot be told.
    pub(crate) fn beside(
        &self,
        ws: &Workspace,
        poc: &Poc,
        cited: &[String],
        commit: &str,
    ) -> Option<Self> {
        let mut own = self.clone();
        for (name, then) in self.used.iter().chain(&self.others).filter(|it| *it.0 != poc.name) {
            match ws.file_at(commit, name).ok()? {
                Some(committed) if digest_of(&committed) == *then => {
                    own.used.remove(name);
                    own.others.remove(name);
                }
                Some(_) => return None,
                None if cited.contains(name) && ws.role_of(name).is_production() => return None,
                None => {}
            }
        }
        Some(own)
    }

    /// The first file that is no longer as it was.
    pub(crate) fn changed(&self, ws: &Workspace, cited: &[String]) -> Option<&str> {
        let mut all =
            self.used.iter().chain(cited.iter().filter_map(|name| self.others.get_key_value(name)));
        all.find(|(name, then)| *digest(ws, name) != **then).map(|(name, _)| name.as_str())
    }
}

/// Of the working copy's file. One that cannot be read has an empty digest.
fn digest(ws: &Workspace, name: &str) -> Arc<String> {
    ws.memo(name.to_owned(), |ws| ws.file(name).map(|file| digest_of(&file)).unwrap_or_default())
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

pub(crate) fn short_digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..16])
}
