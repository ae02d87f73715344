//! The keys of a program file.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::OnceLock;

use findings_syntax::Severity;
use findings_text::one_line;
use findings_text::phrases::{Cue, Phrases};
use jiff::civil::Date;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::{AssetPlace, Vocabulary, forms};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Program {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    pub platform: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub url: String,
    #[serde(with = "forms::date")]
    pub retrieved: Date,
    /// The last day of a competition.
    #[serde(default, with = "forms::optional_date", skip_serializing_if = "Option::is_none")]
    pub ends: Option<Date>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub severity_system: Option<String>,
    #[serde(default, skip_serializing_if = "forms::is_false")]
    pub pay_to_submit: bool,
    /// Whether a later report of the same bug is paid too, as in a competition.
    #[serde(default, skip_serializing_if = "forms::is_false")]
    pub pays_duplicates: bool,
    #[serde(default)]
    pub primacy_of_impact: Levels,
    /// Absent, the platform's default holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub poc_required: Option<Levels>,
    #[serde(default, deserialize_with = "forms::list")]
    pub assets: Vec<Asset>,
    #[serde(default, deserialize_with = "forms::list")]
    pub impacts: Vec<Impact>,
    #[serde(default, deserialize_with = "forms::list")]
    pub known_issues: Vec<KnownIssue>,
    /// Earlier audits, whose unfixed findings are known issues that the file does not list.
    #[serde(default, deserialize_with = "forms::list", skip_serializing_if = "Vec::is_empty")]
    pub audits: Vec<Clause>,
    #[serde(default, deserialize_with = "forms::list", skip_serializing_if = "Vec::is_empty")]
    pub exclusions: Vec<Clause>,
    /// The ids of the platform's default exclusions that this program sets aside.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waived_defaults: Vec<String>,
    #[serde(default, deserialize_with = "forms::list", skip_serializing_if = "Vec::is_empty")]
    pub poc_terms: Vec<Clause>,
    #[serde(default, deserialize_with = "forms::list", skip_serializing_if = "Vec::is_empty")]
    pub automation: Vec<Clause>,
    /// Prohibited activities and other rules, which only a person can check.
    #[serde(default, deserialize_with = "forms::list", skip_serializing_if = "Vec::is_empty")]
    pub terms: Vec<Clause>,
    /// What the user was told in private.
    #[serde(default, deserialize_with = "forms::list", skip_serializing_if = "Vec::is_empty")]
    pub guidance: Vec<Clause>,
    #[serde(flatten, skip_serializing)]
    pub(super) unknown: BTreeMap<String, IgnoredAny>,
    /// Finds the `phrases` of every restriction at once.
    #[serde(skip)]
    pub phrases: Option<Phrases>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", try_from = "String")]
pub enum Category {
    #[default]
    SmartContract,
    WebApp,
    BlockchainDlt,
}

/// Severities: the same for every category, or each category's own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Levels {
    Everywhere(Vec<Severity>),
    ByCategory(BTreeMap<Category, Vec<Severity>>),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Asset {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
    #[serde(default)]
    pub category: Category,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Its path, its URL and its address, read.
    #[serde(skip)]
    pub places: Vec<AssetPlace>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Impact {
    pub name: String,
    /// The file may leave it to the severity system; a parsed program always has it.
    #[serde(default, deserialize_with = "forms::severity")]
    pub severity: Option<Severity>,
    /// Absent, the impact counts in every category.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub category: Option<Category>,
    /// Who set its severity.
    #[serde(skip)]
    pub origin: Origin,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct KnownIssue {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// It is another researcher's report, which the program has not disclosed as a known issue.
    #[serde(default, skip_serializing_if = "forms::is_false")]
    pub earlier_report: bool,
    #[serde(default, skip_serializing_if = "forms::is_false")]
    pub user_supplied: bool,
    #[serde(skip)]
    pub(super) vocabulary: OnceLock<Vocabulary>,
}

/// One rule, in the program's words.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Clause {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The heading or the lead-in that it stands under.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub under: Option<String>,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub category: Option<Category>,
    /// The words by which a finding runs into it, written as a cue of the criteria.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phrases: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(default, skip_serializing_if = "forms::is_false")]
    pub user_supplied: bool,
    #[serde(skip)]
    pub cue: Option<Cue>,
    #[serde(skip)]
    pub(super) vocabulary: OnceLock<Vocabulary>,
}

/// Where a rule comes from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Attribution {
    pub origin: Origin,
    pub url: Option<String>,
    pub retrieved: Option<String>,
}

/// In order of precedence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    #[default]
    Program,
    SeveritySystem,
    Platform,
    UserSupplied,
}

impl Category {
    /// Reads our name for a category, or Immunefi's.
    pub fn parse(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let starts = [
            ("smart", Self::SmartContract),
            ("web", Self::WebApp),
            ("blockchain", Self::BlockchainDlt),
        ];
        starts.into_iter().find(|(start, _)| name.starts_with(start)).map(|(_, category)| category)
    }
}

impl fmt::Display for Category {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::SmartContract => "smart contract",
            Self::WebApp => "web and app",
            Self::BlockchainDlt => "blockchain",
        })
    }
}

impl Default for Levels {
    fn default() -> Self {
        Self::Everywhere(Vec::new())
    }
}

impl Levels {
    pub fn of(&self, category: Category) -> &[Severity] {
        match self {
            Self::Everywhere(levels) => levels,
            Self::ByCategory(levels) => levels.get(&category).map_or(&[], Vec::as_slice),
        }
    }

    pub fn covers(&self, category: Category, severity: Severity) -> bool {
        self.of(category).contains(&severity)
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Everywhere(levels) => levels.is_empty(),
            Self::ByCategory(levels) => levels.values().all(Vec::is_empty),
        }
    }
}

impl Asset {
    /// What a report selects it by.
    pub fn name(&self) -> &str {
        [&self.url, &self.address, &self.path]
            .into_iter()
            .flatten()
            .next()
            .map_or("", String::as_str)
    }

    pub(super) fn locate(&mut self) -> Result<(), &'static str> {
        if self.path.as_ref().is_some_and(|path| path.contains('*')) {
            return Err("has `*` in its path, which must name one file or folder");
        }
        let places = [
            self.path.as_deref().map(AssetPlace::path),
            self.url.as_deref().map(AssetPlace::parse),
            self.address.as_deref().map(AssetPlace::address),
        ];
        self.places = places.into_iter().flatten().collect();
        if self.places.is_empty() { Err("needs a `path`, a `url` or an `address`") } else { Ok(()) }
    }
}

impl Impact {
    pub fn is_for(&self, category: Category) -> bool {
        self.category.is_none_or(|own| own == category)
    }

    /// Its name on one line. Some of Immunefi's hold a list of examples.
    pub fn line(&self) -> String {
        one_line(&self.name)
    }
}

impl KnownIssue {
    pub fn vocabulary(&self) -> &Vocabulary {
        let text = || format!("{} {}", self.title, self.description.as_deref().unwrap_or_default());
        self.vocabulary.get_or_init(|| Vocabulary::of(&text()))
    }
}

impl Clause {
    pub fn vocabulary(&self) -> &Vocabulary {
        self.vocabulary.get_or_init(|| Vocabulary::of(&self.text))
    }
}

impl fmt::Display for Clause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(under) = &self.under {
            write!(f, "{under}: ")?;
        }
        f.write_str(&self.text)
    }
}

impl Attribution {
    pub fn platform(source: &crate::criteria::Source) -> Self {
        Self { origin: Origin::Platform, url: source.url.clone(), retrieved: source.date.clone() }
    }
}

impl fmt::Display for Attribution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.origin {
            Origin::Program => "the program",
            Origin::SeveritySystem => "the program's severity system",
            Origin::Platform => "Immunefi's default",
            Origin::UserSupplied => "supplied by you",
        })?;
        [&self.url, &self.retrieved]
            .into_iter()
            .flatten()
            .try_for_each(|part| write!(f, ", {part}"))
    }
}
