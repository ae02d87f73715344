//! The report's score out of 100.

use findings_syntax::Severity;
use serde::Serialize;

use crate::entry::or_blank;
use crate::{DocumentKind, Item, Review, ReviewEntry, Status};

#[derive(Clone, Debug, Serialize)]
pub struct Scorecard {
    /// To two decimals. There is none when no scored finding has any weight.
    pub score: Option<f64>,
    pub report: String,
    pub commit: String,
    pub total: usize,
    pub total_weight: u32,
    /// Disputed first, then by assessed severity, and duplicates last.
    pub findings: Vec<Scored>,
    pub self_identified_invalid: Vec<Unscored>,
    pub unreviewed: Vec<Unscored>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Scored {
    pub id: String,
    pub title: String,
    pub category: Category,
    /// Its score is the one that counts: by the marks where there are any.
    #[serde(flatten)]
    pub entry: ReviewEntry,
    pub weight: u32,
    pub contribution: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Unscored {
    pub id: String,
    pub title: String,
    pub claimed: Option<Severity>,
    pub status: Option<Status>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Category {
    Accurate,
    Overstated,
    /// The format has no status for it, so it is told by the two severities.
    Understated,
    Disputed,
    Duplicate,
}

impl Category {
    fn of(entry: &ReviewEntry) -> Self {
        match (entry.status, entry.claimed.zip(entry.assessed)) {
            (Status::Disputed, _) => Self::Disputed,
            (Status::Duplicate, _) => Self::Duplicate,
            (_, Some((claimed, assessed))) if assessed < claimed => Self::Understated,
            (_, Some((claimed, assessed))) if assessed > claimed => Self::Overstated,
            (Status::Overstated, _) => Self::Overstated,
            (Status::Confirmed, _) => Self::Accurate,
        }
    }
}

impl Scorecard {
    pub fn new(review: &Review) -> Self {
        let (invalid, rest): (Vec<&Item>, Vec<&Item>) =
            review.items.iter().partition(|item| item.listed.is_self_invalid());
        let mut findings: Vec<Scored> = rest.iter().filter_map(|item| scored(item)).collect();
        findings.sort_by_key(|found| match found.category {
            Category::Disputed => (0, found.entry.claimed),
            Category::Duplicate => (2, found.entry.claimed),
            _ => (1, found.entry.assessed),
        });
        let total_weight: u32 = findings.iter().map(|found| found.weight).sum();
        let mut sum = 0.0;
        for found in &mut findings {
            let contribution = share(found.weight, total_weight) * found.entry.score / 5.0;
            sum += contribution;
            (found.contribution, found.entry.score) =
                (rounded(contribution), rounded(found.entry.score));
        }
        Self {
            score: (total_weight > 0).then(|| rounded(sum)),
            report: review.report_name().to_owned(),
            commit: review.state.sheet.value("Commit").to_owned(),
            total: review.items.len(),
            total_weight,
            findings,
            self_identified_invalid: invalid.into_iter().map(unscored).collect(),
            unreviewed: rest
                .into_iter()
                .filter(|item| item.entry().is_none())
                .map(unscored)
                .collect(),
        }
    }

    /// `59.05`
    pub fn score_text(&self) -> String {
        or_blank(self.score.map(|score| format!("{score:.2}")))
    }
}

fn scored(item: &Item) -> Option<Scored> {
    let mut entry = item.entry()?.clone();
    entry.claimed = entry.claimed.or(item.listed.severity);
    if entry.status.kind() == DocumentKind::Issue {
        let issue = item.documents.iter().find(|grade| grade.kind == DocumentKind::Issue);
        entry.assessed = entry.assessed.or(issue.and_then(|grade| grade.assessed));
        entry.score = issue
            .and_then(|grade| grade.score_for(entry.claimed, entry.assessed))
            .unwrap_or(entry.score);
    } else {
        entry.score = 0.0;
    }
    let weight = weight(entry.claimed).max(weight(entry.assessed));
    let title =
        if item.listed.title.is_empty() { &entry.summary } else { &item.listed.title }.clone();
    Some(Scored {
        id: entry.id.clone(),
        title,
        category: Category::of(&entry),
        entry,
        weight,
        contribution: 0.0,
    })
}

fn unscored(item: &Item) -> Unscored {
    let (listed, entry) = (&item.listed, item.entry());
    let claimed = entry.and_then(|entry| entry.claimed).or(listed.severity);
    Unscored {
        id: listed.id.clone(),
        title: listed.title.clone(),
        claimed,
        status: entry.map(|entry| entry.status),
    }
}

const fn weight(severity: Option<Severity>) -> u32 {
    match severity {
        Some(Severity::Critical) => 8,
        Some(Severity::High) => 4,
        Some(Severity::Medium) => 2,
        Some(Severity::Low) => 1,
        _ => 0,
    }
}

pub(crate) fn share(weight: u32, total: u32) -> f64 {
    100.0 * f64::from(weight) / f64::from(total.max(1))
}

fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}
