//! A bounty program's terms, as a local file.
//!
//! The file is a stored format: keys may be added, and none may change its meaning. What the
//! program says beats its severity system, which beats the platform's defaults, and a program of
//! another platform is never read by Immunefi's rules.

mod forms;
pub mod import;
mod model;
mod place;
mod vocabulary;

use std::sync::Arc;

use findings_syntax::{Severity, yaml};
use findings_text::phrases::PhrasesBuilder;
use jiff::civil::Date;
use serde::Deserialize;
use sha2::{Digest, Sha256};

pub use self::model::*;
pub use self::place::{AssetPlace, Fit};
pub use self::vocabulary::Vocabulary;
use crate::criteria::{Criteria, standard_impacts};

/// The one platform that has an adapter.
pub const PLATFORM: &str = "immunefi";
/// Programs change their terms without notice, so an older copy draws a warning.
pub const FRESH_DAYS: i32 = 14;

const VERSION: u32 = 1;
const DEFAULT_SEVERITY_SYSTEM: &str = "v2.3";

/// Each message follows the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProgramError {
    #[error(
        "is a program on `{0}`, which has no adapter; only `immunefi` has one, and its rules are never applied to another platform"
    )]
    UnsupportedPlatform(String),
    #[error(
        "is Immunefi's JSON record; run `findings import` on it, and name the file that it writes"
    )]
    NotImported,
    #[error("is not a valid program ({0}); correct it, or import the program again")]
    Invalid(String),
    #[error("has `version: {0}`, which a later release wrote; upgrade findings")]
    TooNew(u32),
    #[error("{0}")]
    Unreadable(String),
}

/// The SHA-256 of `text`, in hexadecimal.
pub fn checksum(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

impl Program {
    pub fn parse(text: &str) -> Result<Self, ProgramError> {
        /// What decides whether the rest is ours to read.
        #[derive(Deserialize)]
        #[serde(expecting = "a map with `platform`, `url` and `retrieved`")]
        struct Head {
            platform: String,
            version: Option<u32>,
        }
        if serde_json::from_str(text).is_ok_and(|json| import::is_record(&json)) {
            return Err(ProgramError::NotImported);
        }
        let invalid = |error: yaml::Error| ProgramError::Invalid(error.to_string());
        let head: Head = yaml::from_str(text).map_err(invalid)?;
        if head.platform.is_empty() {
            return Err(ProgramError::Invalid("`platform` is empty".into()));
        }
        if !head.platform.eq_ignore_ascii_case(PLATFORM) {
            return Err(ProgramError::UnsupportedPlatform(head.platform));
        }
        if let Some(version) = head.version.filter(|version| *version > VERSION) {
            return Err(ProgramError::TooNew(version));
        }
        let mut program: Self = yaml::from_str(text).map_err(invalid)?;
        program.settle().map_err(ProgramError::Invalid)?;
        Ok(program)
    }

    /// What is wrong with this copy, short of an error. Each follows the file's name.
    pub fn warnings(&self, today: Date) -> Vec<String> {
        let age = (today - self.retrieved).get_days();
        let stale = (age > FRESH_DAYS).then(|| {
            format!(
                "was retrieved {age} days ago, on {}, and a copy older than {FRESH_DAYS} days may miss a change of terms; import it again from {}",
                self.retrieved, self.url
            )
        });
        let ended = self.ends.filter(|end| *end < today);
        let ended = ended.map(|end| format!("stopped taking reports on {end}"));
        stale.into_iter().chain(ended).collect()
    }

    /// The keys that this release does not read. A misspelt one would silently open a gate.
    pub fn unknown_keys(&self) -> Option<String> {
        let keys: Vec<_> = self.unknown.keys().map(|key| format!("`{key}`")).collect();
        (!keys.is_empty()).then(|| format!("has keys that are not read: {}", keys.join(", ")))
    }

    /// The platform's defaults, which hold wherever the program is silent.
    pub fn defaults(&self) -> Arc<Criteria> {
        Criteria::builtin(PLATFORM).expect("the platform's criteria are built in")
    }

    /// Whether a PoC is required, and who says so.
    pub fn needs_poc(&self, category: Category, severity: Severity) -> (bool, Attribution) {
        if let Some(levels) = &self.poc_required {
            return (levels.covers(category, severity), self.source(None, false));
        }
        let rule = &self.defaults().poc;
        let is_required = rule.required_from.is_some_and(|lowest| severity <= lowest);
        (is_required, Attribution::platform(&rule.source))
    }

    /// The source of a term: its own reference if it has one, else the program's page.
    pub fn source(&self, own: Option<&str>, is_user_supplied: bool) -> Attribution {
        if is_user_supplied {
            return Attribution {
                origin: Origin::UserSupplied,
                url: own.map(str::to_owned),
                retrieved: None,
            };
        }
        let url = Some(own.unwrap_or(&self.url).to_owned());
        Attribution { origin: Origin::Program, url, retrieved: Some(self.retrieved.to_string()) }
    }

    /// Who gives `impact` its severity.
    pub fn source_of_impact(&self, impact: &Impact) -> Attribution {
        match impact.origin {
            Origin::Program | Origin::UserSupplied => self.source(None, false),
            origin => {
                let version = self.severity_version().replace('.', "-");
                let url = format!(
                    "https://immunefi.com/immunefi-vulnerability-severity-classification-system-{version}/"
                );
                Attribution { origin, url: Some(url), retrieved: None }
            }
        }
    }

    /// The exclusions, then the user's guidance.
    pub fn restrictions(&self) -> impl Iterator<Item = &Clause> {
        self.exclusions.iter().chain(&self.guidance)
    }

    /// The standard impacts of the severity system in force.
    pub fn standard_impacts(&self) -> Option<Vec<Impact>> {
        let origin =
            if self.severity_system.is_some() { Origin::SeveritySystem } else { Origin::Platform };
        let list = standard_impacts(&format!("{PLATFORM}-{}", self.severity_version()))?;
        let own = list.into_iter().filter_map(|impact| {
            let category = Some(Category::parse(&impact.category)?);
            Some(Impact { name: impact.name, severity: Some(impact.severity), category, origin })
        });
        Some(own.collect())
    }

    fn severity_version(&self) -> String {
        let written = self.severity_system.as_deref().unwrap_or(DEFAULT_SEVERITY_SYSTEM);
        format!("v{}", written.trim_start_matches(['v', 'V']))
    }

    /// Checks what serde cannot, and fills in what the file leaves to the severity system.
    fn settle(&mut self) -> Result<(), String> {
        for (index, asset) in self.assets.iter_mut().enumerate() {
            asset.locate().map_err(|cause| format!("asset {} {cause}", index + 1))?;
        }
        self.settle_impacts()?;
        self.guidance.iter_mut().for_each(|clause| clause.user_supplied = true);
        let mut builder = PhrasesBuilder::default();
        for clause in self.exclusions.iter_mut().chain(&mut self.guidance) {
            clause.cue =
                clause.phrases.as_deref().map(|written| builder.cue(written)).transpose()?;
        }
        self.phrases = Some(builder.build()?);
        match self.waived_defaults.iter().find(|id| self.defaults().invalidator(id).is_none()) {
            Some(id) => Err(format!("`{id}` in `waived_defaults` is not one of Immunefi's rules")),
            None => Ok(()),
        }
    }

    fn settle_impacts(&mut self) -> Result<(), String> {
        if !self.impacts.is_empty() && self.impacts.iter().all(|impact| impact.severity.is_some()) {
            return Ok(());
        }
        let version = self.severity_version();
        let standard = self.standard_impacts().ok_or_else(|| {
            format!("severity system {version} is not built in, so `impacts` must list each impact with its severity")
        })?;
        if self.impacts.is_empty() {
            let is_used = |impact: &Impact| {
                self.assets.is_empty()
                    || self.assets.iter().any(|asset| impact.is_for(asset.category))
            };
            self.impacts = standard.into_iter().filter(is_used).collect();
            return Ok(());
        }
        for impact in self.impacts.iter_mut().filter(|impact| impact.severity.is_none()) {
            let is_it = |known: &&Impact| {
                known.name.eq_ignore_ascii_case(&impact.name)
                    && impact.category.is_none_or(|category| known.is_for(category))
            };
            let known = standard.iter().find(is_it).ok_or_else(|| {
                format!("the impact \"{}\" is not in severity system {version}, so it needs a `severity`", impact.name)
            })?;
            (impact.severity, impact.origin) = (known.severity, known.origin);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
