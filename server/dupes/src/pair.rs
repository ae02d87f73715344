//! Compares two findings: how alike they are, what stands against calling them duplicates, and why.

use findings_syntax::Severity;
use findings_workspace::{Filed, Workspace};

use crate::cluster::Bond;
use crate::index::Index;
use crate::label;
use crate::profile::Profile;
use crate::terms::Term;

/// With fewer terms a finding is only begun, and equals every other that is.
const FEWEST_TERMS: usize = 5;
/// The similarity that two findings of one report must show. Its author meant them to differ and gave
/// them one style, and its minor notes are often stock text with one word changed.
const IN_ONE_REPORT: f32 = 0.8;

/// One finding of a pair.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    filed: Filed<'a>,
    profile: &'a Profile,
    weights: &'a [f32],
    functions: &'a [String],
}

#[derive(Clone, Copy)]
pub(crate) struct Pair<'a>(pub Side<'a>, pub Side<'a>);

/// What is known of a pair besides its similarity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Open,
    /// An equal `root_cause_key` settles it.
    SameKey,
    /// The auditor has marked them as distinct.
    Distinct,
    CrossReferenced,
    /// One says too little yet, or one scanner wrote both, in the same words for each instance.
    Incomparable,
    /// They cite no file in common, or their `context` fields no line.
    OtherCode,
    /// One states far more code to be affected.
    OtherScope,
}

impl<'a> Side<'a> {
    pub fn new(index: &'a Index, slot: usize, filed: Filed<'a>, functions: &'a [String]) -> Self {
        Self { filed, profile: &index.entry(slot).profile, weights: index.weights(slot), functions }
    }
}

impl Pair<'_> {
    /// From 0 to 1. Shared code only adds to what the wording shares, because one function often
    /// has several bugs; between findings of different types it adds nothing.
    pub fn similarity(&self) -> f32 {
        if self.has_same_key() {
            return 1.0;
        }
        let lift = |value: f32, by: f32| value + by * value * (1.0 - value);
        let wording = self.wording();
        match self.has_same_type() {
            None => lift(wording, self.code()),
            Some(true) => lift(lift(wording, self.code()), self.code() / 2.0),
            Some(false) => wording,
        }
    }

    /// The cosine of the two findings' terms.
    pub fn wording(&self) -> f32 {
        self.shared_terms().fold(0.0, |sum, (_, worth)| sum + worth).min(1.0)
    }

    pub fn standing(&self, ws: &Workspace) -> Relation {
        let (a, b) = (self.0.profile, self.1.profile);
        let is_marked = |list: fn(&Profile) -> &[String]| {
            [(a, self.1.filed), (b, self.0.filed)]
                .into_iter()
                .any(|(own, other)| !list(own).is_empty() && list(own).contains(&label(ws, other)))
        };
        if is_marked(|profile| &profile.distinct) {
            Relation::Distinct
        } else if is_marked(|profile| &profile.related) {
            Relation::CrossReferenced
        } else if self.has_same_key() {
            Relation::SameKey
        } else if a.terms.len().min(b.terms.len()) < FEWEST_TERMS
            || (a.tool.is_some() && a.tool == b.tool)
        {
            Relation::Incomparable
        } else if a.places.is_elsewhere(&b.places) && self.shared_functions().next().is_none() {
            Relation::OtherCode
        } else if self.differs_in_scope() {
            Relation::OtherScope
        } else {
            Relation::Open
        }
    }

    /// How a pair of that `standing`, which is that alike, counts towards being duplicates.
    pub fn bond(&self, standing: Relation, similarity: f32) -> Bond {
        let is_in_one_report = std::ptr::eq(self.0.filed.0, self.1.filed.0);
        let is_minor = |it: Side| it.filed.1.severity() >= Some(Severity::Informational);
        let is_one_style = is_in_one_report
            && (similarity < IN_ONE_REPORT || is_minor(self.0) || is_minor(self.1));
        match standing {
            Relation::Open if is_one_style => Bond::Doubted,
            Relation::Open => Bond::Free,
            Relation::SameKey => Bond::Forced,
            Relation::OtherCode | Relation::OtherScope => Bond::Doubted,
            Relation::Distinct | Relation::CrossReferenced | Relation::Incomparable => Bond::Barred,
        }
    }

    /// Whether the pair, which is that alike, is worth listing as similar. The same flaw in the
    /// same lines is related in whatever words.
    pub fn is_related(&self, ws: &Workspace, similarity: f32) -> bool {
        let least = ws.settings().dupes.similar;
        similarity >= least
            || (similarity >= least / 3.0
                && self.has_same_type() == Some(true)
                && self.0.profile.places.first_shared(&self.1.profile.places).is_some())
    }

    pub fn reasons(&self, standing: Relation) -> Vec<String> {
        let (a, b) = (self.0.profile, self.1.profile);
        let key = a.key.as_ref().filter(|_| self.has_same_key());
        let kind = a.kind.as_ref().filter(|_| self.has_same_type() == Some(true));
        let terms = self.telling_words();
        let caveat = match standing {
            Relation::CrossReferenced => Some("already cross-referenced".to_owned()),
            Relation::OtherCode => Some("but they cite different code".to_owned()),
            Relation::OtherScope => Some(format!(
                "but the scope differs: {} lines against {}",
                a.places.scope.max(b.places.scope),
                a.places.scope.min(b.places.scope)
            )),
            _ => None,
        };
        let reasons = [
            key.map(|key| format!("same root_cause_key {key}")),
            self.shared_functions().next().map(|name| format!("shared function {name}")),
            a.places.first_shared(&b.places).map(|lines| format!("shared lines {lines}")),
            kind.map(|kind| format!("same type {kind}")),
            (!terms.is_empty()).then(|| format!("shared terms {}", terms.join(", "))),
            caveat,
        ];
        reasons.into_iter().flatten().collect()
    }

    /// From 0 to 1. Other lines of the same function count half.
    fn code(&self) -> f32 {
        let lines = self.0.profile.places.overlap(&self.1.profile.places);
        let all = (self.0.functions.len() * self.1.functions.len()).max(1) as f32;
        lines.max(self.shared_functions().count() as f32 / all.sqrt() / 2.0)
    }

    fn has_same_key(&self) -> bool {
        self.0.profile.key.is_some() && self.0.profile.key == self.1.profile.key
    }

    fn has_same_type(&self) -> Option<bool> {
        Some(self.0.profile.kind.as_ref()? == self.1.profile.kind.as_ref()?)
    }

    /// One line against its whole function is no difference, and neither is a copy's wider range.
    fn differs_in_scope(&self) -> bool {
        const A_COPY: f32 = 0.85;
        let (a, b) = (self.0.profile.places.scope, self.1.profile.places.scope);
        let (narrow, broad) = (a.min(b), a.max(b));
        let is_one_function = !self.0.functions.is_empty() && self.0.functions == self.1.functions;
        narrow > 0
            && broad / 4 >= narrow
            && broad - narrow >= 30
            && !is_one_function
            && self.wording() < A_COPY
    }

    fn shared_functions(&self) -> impl Iterator<Item = &String> {
        self.0.functions.iter().filter(|name| self.1.functions.contains(name))
    }

    /// The first finding's terms that the second has too, with what each adds to the cosine.
    fn shared_terms(&self) -> impl Iterator<Item = (Term, f32)> {
        let (a, b) = (&self.0.profile.terms, &self.1.profile.terms);
        let (mut left, mut right) = (0, 0);
        std::iter::from_fn(move || {
            while left < a.len() && right < b.len() {
                let (own, theirs) = (left, right);
                left += usize::from(a[own].id <= b[theirs].id);
                right += usize::from(a[own].id >= b[theirs].id);
                if a[own].id == b[theirs].id {
                    return Some((a[own], self.0.weights[own] * self.1.weights[theirs]));
                }
            }
            None
        })
    }

    fn telling_words(&self) -> Vec<&str> {
        const MOST: usize = 4;
        let mut shared: Vec<_> = self.shared_terms().collect();
        shared.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut words: Vec<&str> = Vec::new();
        for word in shared.into_iter().map(|(term, _)| term.spelling(self.0.filed.1)) {
            if words.len() == MOST {
                break;
            }
            // The type has a reason of its own.
            let of_type = self.0.profile.kind.iter().flat_map(|kind| kind.split('-'));
            if !words.iter().copied().chain(of_type).any(|known| known.eq_ignore_ascii_case(word)) {
                words.push(word);
            }
        }
        words
    }
}
