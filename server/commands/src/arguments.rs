//! Kinds of argument that several commands take. Each reads the same from a command line and from JSON.

use std::fmt;
use std::str::FromStr;

use findings_syntax::{Severity, Status};
use findings_text::listed;
use findings_workspace::Filed;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "htm")]
    Html,
    Pdf,
    /// Word
    Docx,
    /// One line for each problem
    Short,
    /// SARIF 2.1.0
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// File, title, severity and type, with no header
    Tsv,
    /// A table with a header, for a spreadsheet
    Csv,
    Mermaid,
}

impl Format {
    pub(crate) const OF_A_PAGE: &[Self] = &[Self::Text, Self::Json, Self::Markdown, Self::Html];
    pub(crate) const OF_A_LINE: &[Self] = &[Self::Text, Self::Json];

    /// The one of `formats` that `word` names.
    pub fn among(formats: &[Self], word: &str) -> Option<Self> {
        clap::ValueEnum::from_str(word, true).ok().filter(|format| formats.contains(format))
    }
}

/// As it is given to `--format`.
impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(clap::ValueEnum::to_possible_value(self).ok_or(fmt::Error)?.get_name())
    }
}

/// A value that users write as a word, in any of the spellings that findings may use for it.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(with = "String", inline, bound = "", description = "")]
pub(crate) struct Word<T>(pub T);

pub(crate) trait Spelt: Sized {
    fn read(word: &str) -> Option<Self>;

    /// What may be written, as it reads after "expected".
    fn expected() -> String;
}

impl<T: Spelt> FromStr for Word<T> {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        T::read(word).map(Self).ok_or_else(|| format!("expected {}", T::expected()))
    }
}

impl<'de, T: Spelt> Deserialize<'de> for Word<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let word = String::deserialize(deserializer)?;
        word.parse().map_err(|expected| serde::de::Error::custom(format!("`{word}`: {expected}")))
    }
}

impl Spelt for Severity {
    fn read(word: &str) -> Option<Self> {
        Self::parse(word)
    }

    fn expected() -> String {
        format!("one of {}", listed(Self::ALL))
    }
}

impl Spelt for Status {
    fn read(word: &str) -> Option<Self> {
        Self::parse(word)
    }

    fn expected() -> String {
        format!("one of {}", listed(Self::ALL.map(Self::name)))
    }
}

/// Lets JSON give one value where a list is taken.
pub(crate) fn one_or_many<'de, D: Deserializer<'de>, T: serde::de::DeserializeOwned>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    let list = match serde_json::Value::deserialize(deserializer)? {
        list @ serde_json::Value::Array(_) => list,
        one => vec![one].into(),
    };
    serde_json::from_value(list).map_err(serde::de::Error::custom)
}

#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Filter {
    /// Only findings of these severities, such as critical,high
    #[arg(long, value_delimiter = ',')]
    #[serde(deserialize_with = "one_or_many")]
    severity: Vec<Word<Severity>>,
    /// Only findings with these statuses: open, acknowledged, partially-fixed, fixed, disputed, dismissed
    #[arg(long, value_delimiter = ',')]
    #[serde(deserialize_with = "one_or_many")]
    status: Vec<Word<Status>>,
    /// Only the findings with these ids
    #[arg(long, value_delimiter = ',')]
    #[serde(deserialize_with = "one_or_many")]
    id: Vec<String>,
}

impl Filter {
    pub fn is_empty(&self) -> bool {
        self.severity.is_empty() && self.status.is_empty() && self.id.is_empty()
    }

    pub fn asks_for_dismissed(&self) -> bool {
        self.status.iter().any(|it| it.0 == Status::Dismissed)
    }

    /// As it is given to a command of the editor.
    pub fn arguments(&self) -> [(&'static str, Vec<&str>); 3] {
        [
            ("severity", self.severity.iter().map(|it| it.0.name()).collect()),
            ("status", self.status.iter().map(|it| it.0.name()).collect()),
            ("id", self.id.iter().map(String::as_str).collect()),
        ]
    }

    pub fn admits(&self, filed @ (_, finding): &Filed) -> bool {
        let has_severity = |wanted: &Word<Severity>| finding.severity() == Some(wanted.0);
        let has_status = |wanted: &Word<Status>| filed.0.status_of(finding) == wanted.0;
        (self.severity.is_empty() || self.severity.iter().any(has_severity))
            && (self.status.is_empty() || self.status.iter().any(has_status))
            && (self.id.is_empty() || self.id.iter().any(|id| finding.has_id(id)))
    }
}
