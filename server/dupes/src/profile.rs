//! What is compared of one finding. It comes from the finding's own text alone, so it is read once
//! and kept while anything else is edited.

use findings_syntax::{Finding, key, slug};

use crate::places::Places;
use crate::terms::{self, Term};

#[derive(Debug)]
pub(crate) struct Profile {
    pub terms: Vec<Term>,
    pub places: Places,
    /// Its `type`, in kebab-case.
    pub kind: Option<String>,
    pub key: Option<String>,
    /// The scanner that it was imported from.
    pub tool: Option<String>,
    /// The labels of the findings that the auditor has ruled on.
    pub distinct: Vec<String>,
    pub related: Vec<String>,
}

impl Profile {
    pub fn of(finding: &Finding) -> Self {
        let filled = |key| finding.field_text(key).map(str::trim).filter(|text| !text.is_empty());
        Self {
            terms: terms::of(finding),
            places: Places::of(finding),
            kind: filled(key::TYPE).map(slug),
            key: filled(key::ROOT_CAUSE_KEY).map(str::to_owned),
            tool: filled("tool").map(str::to_owned),
            distinct: items(finding, key::DISTINCT_FROM),
            related: items(finding, key::RELATED),
        }
    }
}

pub(crate) fn items(finding: &Finding, key: &str) -> Vec<String> {
    let scalars = finding.field(key).into_iter().flat_map(|field| field.value.scalars());
    scalars.map(|item| item.value.clone()).collect()
}
