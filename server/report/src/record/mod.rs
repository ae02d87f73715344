//! A finding with its dialect taken off. Everything that is exported, imported or reported passes
//! through this one shape.

mod place;
mod read;
mod references;
mod standalone;

use findings_syntax::{Role, Severity};
use findings_text::one_line;
use serde_json::{Map, Value};

pub(crate) use self::place::CitedPlace;
pub(crate) use self::read::Audience;
pub(crate) use self::references::{Peer, Peers, linked};
use crate::markdown;

/// The `type` of an imported finding whose source names none. Grimoire's format needs the field.
pub(crate) const UNCLASSIFIED: &str = "unclassified";

#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub id: Option<String>,
    /// One line of inline Markdown.
    pub title: String,
    pub severity: Option<Severity>,
    /// Its `type`.
    pub kind: Option<String>,
    /// The code that it is about.
    pub places: Vec<CitedPlace>,
    /// The places were gathered from the text, which therefore names them already.
    pub text_has_places: bool,
    /// How many more places the text names.
    pub unlisted: usize,
    /// The other keys of its frontmatter.
    pub fields: Map<String, Value>,
    pub parts: Vec<Part>,
    /// The parts are written in their own order, and not in a template's.
    pub keeps_order: bool,
    /// What its author should know before sending it. Each follows the finding's name.
    pub notes: Vec<String>,
}

/// A section.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Part {
    /// Empty for the text above the first heading.
    pub heading: String,
    pub role: Option<Role>,
    pub body: String,
}

impl Part {
    pub fn new(heading: &str, role: Role, body: impl Into<String>) -> Self {
        Self { heading: heading.to_owned(), role: Some(role), body: body.into() }
    }

    /// Under its own heading.
    pub fn written(&self, level: usize) -> String {
        let heading = (!self.heading.is_empty()).then(|| markdown::heading(level, &self.heading));
        markdown::blocks(heading.into_iter().chain([markdown::under(level, &self.body)]))
    }
}

impl Record {
    /// All its sections, with headings of that level.
    pub fn text(&self, level: usize) -> String {
        markdown::blocks(self.parts.iter().map(|part| part.written(level)))
    }

    /// The value of a field that is text, or each of a list's.
    pub fn values(&self, key: &str) -> Vec<String> {
        let items = match self.fields.get(key) {
            Some(Value::Array(items)) => items.as_slice(),
            lone => lone.map(std::slice::from_ref).unwrap_or_default(),
        };
        let texts = items.iter().filter_map(Value::as_str).map(one_line);
        texts.filter(|text| !text.is_empty()).collect()
    }

    pub fn field(&self, key: &str) -> Option<String> {
        Some(self.values(key).join(", ")).filter(|text| !text.is_empty())
    }

    /// Blank text sets nothing.
    pub fn set(&mut self, key: &str, text: &str) {
        if !text.trim().is_empty() {
            self.fields.insert(key.to_owned(), text.trim().into());
        }
    }
}
